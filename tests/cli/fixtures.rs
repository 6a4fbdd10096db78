use std::fs;

use crate::support::{BROKEN, Sandbox, root, run};

#[test]
fn our_fixtures_and_the_example_policies_pass() {
    for folder in ["fixtures", "policies/examples"] {
        run(&["test", root().join(folder).to_str().unwrap()], "").ok();
    }
}

#[test]
fn every_policy_mends_holds_back_and_meets_a_healthy_look_alike_byte_for_byte() {
    // These need Helm and a chart, and mend nothing. tests/e2e/test_chart_faults.py has their cases.
    let of_charts = ["template-error", "unused-value"];
    let listed = run(&["explain"], "").ok();
    let ids: Vec<&str> =
        listed.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(ids.contains(&"probe-port"), "{listed}");
    for id in ids.into_iter().filter(|id| !of_charts.contains(id)) {
        let mut kinds = Vec::new();
        for folder in
            fs::read_dir(root().join("fixtures").join(id)).unwrap().map(|entry| entry.unwrap().path())
        {
            let read = |name: &str| fs::read_to_string(folder.join(name)).ok();
            let (input, findings) = (read("input.yaml").unwrap(), read("findings.txt").unwrap());
            let sandbox = Sandbox::new()
                .env("KUBEMEND_REPORT", "report.json")
                .file(".kubemend.yaml", &read("config.yaml").unwrap_or_default())
                .file("previous.yaml", &read("previous.yaml").unwrap_or_default());
            assert_eq!(sandbox.run(&[], &input).ok(), read("expected.yaml").unwrap_or(input), "{folder:?}");
            assert_each_finding_says_what_to_do(&sandbox.read("report.json"));
            let kind = folder.file_name().unwrap().to_str().unwrap().split('-').next().unwrap().to_owned();
            let has = |state: &str| findings.contains(&format!("{state} {id} "));
            let is_as_named = match kind.as_str() {
                "mends" => has("mended"),
                "holds" => !has("mended") && findings.lines().count() > 1,
                _ => !findings.contains(&format!(" {id} ")),
            };
            assert!(is_as_named, "{folder:?} has the findings {findings}");
            assert!(findings.starts_with("version: 2\n"), "{folder:?} pins no reasons");
            kinds.push(kind);
        }
        assert!(["mends", "holds", "healthy"].iter().all(|kind| kinds.iter().any(|own| own == kind)), "{id}");
    }
}

fn assert_each_finding_says_what_to_do(report: &str) {
    let report: serde_json::Value = serde_json::from_str(report).unwrap();
    for finding in report["findings"].as_array().unwrap() {
        let help = finding["help"].as_str().unwrap_or_default();
        assert!(finding["repair"].is_object() || !help.is_empty(), "{finding}");
        assert!(!help.contains("<hidden>"), "{finding}");
    }
}

#[test]
fn a_fixture_fails_on_other_output_or_other_findings() {
    let sandbox = Sandbox::new()
        .file("t/edits/input.yaml", BROKEN)
        .file("t/finds/input.yaml", BROKEN)
        .file("t/finds/expected.yaml", &BROKEN.replace("port: http", "port: web"))
        .file("t/finds/findings.txt", "");
    let ran = sandbox.run(&["test", "t"], "");
    assert_eq!(ran.status, 1);
    insta::assert_snapshot!(ran.stdout);
    assert!(sandbox.run(&["test", "t", "--update"], "").ok().ends_with("2 passed, 0 failed\n"));
    assert_eq!(sandbox.read("t/finds/findings.txt"), "mended probe-port Deployment/web\n");
}

#[test]
fn a_policy_beside_the_fixtures_is_loaded_whatever_its_name() {
    let policy = "version: 1\npolicies: [{id: mine, summary: s, match: {kinds: [deployment]}, when: 'true'}]";
    let sandbox = Sandbox::new().file("t/mine.yaml", policy).file("t/a/input.yaml", BROKEN);
    sandbox.run(&["test", "t", "--update", "--select", "mine"], "").ok();
    assert_eq!(sandbox.read("t/a/findings.txt"), "error mine Deployment/web\n");
}
