//! `--baseline` and `--update-baseline`

use serde_json::Value;

use crate::support::{BROKEN, Sandbox, run};

const CHECK: [&str; 2] = ["check", "--baseline=known.yaml"];

fn with_baseline(render: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&[&CHECK[..], &["--update-baseline"]].concat(), render).ok();
    sandbox
}

#[test]
fn a_known_finding_passes_and_is_still_mended() {
    let sandbox = with_baseline(BROKEN);
    assert!(
        sandbox.run(&CHECK, BROKEN).ok().starts_with("No new faults in 1 object, beside 1 in the baseline.")
    );
    assert_eq!(sandbox.run(&["--baseline=known.yaml"], BROKEN).ok(), run(&[], BROKEN).ok());
    let sandbox = sandbox.file(".kubemend.yaml", "policies: {probe-port: report}\nfailOn: error\n");
    assert_eq!(sandbox.run(&[], BROKEN).status, 1);
    assert_eq!(sandbox.run(&["--baseline=known.yaml"], BROKEN).ok(), BROKEN);
}

#[test]
fn a_new_finding_fails_and_one_that_is_gone_is_reported() {
    let ran = with_baseline(BROKEN).run(&CHECK, &BROKEN.replace("name: web\nspec", "name: shop\nspec"));
    assert_eq!(ran.status, 1);
    assert!(
        ran.stdout.contains("No longer found, but in the baseline: probe-port at Deployment web "),
        "{ran:?}"
    );
}

#[test]
fn a_fingerprint_outlasts_moves_and_new_versions() {
    let of_version = |version: &str| {
        let head = format!(
            "name: web-{}\n  labels: {{helm.sh/chart: my-shop-{version}}}\nspec",
            version.replace('.', "-")
        );
        BROKEN.replace("name: web\nspec", &head)
    };
    let moved =
        of_version("2.0.0").replace("      containers:\n", "      containers:\n        - {name: sidecar}\n");
    let later = format!("apiVersion: v1\nkind: Namespace\nmetadata: {{name: a}}\n---\n{moved}");
    assert!(!with_baseline(&of_version("1.2.3")).run(&CHECK, &later).ok().contains("No longer"));
}

#[test]
fn the_file_is_sorted_and_reads_however_it_is_saved() {
    let other = BROKEN.replace("name: web\nspec", "name: api\nspec").replace("app: web", "app: api");
    let (sandbox, both) = (with_baseline(&format!("{BROKEN}---\n{other}")), format!("{other}---\n{BROKEN}"));
    let written = sandbox.read("known.yaml");
    assert_eq!(written, with_baseline(&both).read("known.yaml"));
    assert!(
        written.contains("version: 1\nfindings:\n  - object: \"Deployment api\"\n    policy: probe-port\n"),
        "{written}"
    );
    sandbox.file("known.yaml", &format!("\u{feff}{}", written.replace('\n', "\r\n"))).run(&CHECK, &both).ok();
}

#[test]
fn sarif_has_the_fingerprint_and_a_place_for_stdin() {
    let sandbox = with_baseline(BROKEN);
    let sarif: Value =
        serde_json::from_str(&sandbox.run(&[&CHECK[..], &["--format=sarif"]].concat(), BROKEN).ok()).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    assert!(
        sandbox.read("known.yaml").contains(result["partialFingerprints"]["kubemend/v1"].as_str().unwrap())
    );
    assert_eq!(result["baselineState"], "unchanged");
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "shop/templates/web.yaml"
    );
}

#[test]
fn a_file_that_is_no_baseline_is_neither_read_nor_replaced() {
    run(&CHECK, BROKEN).fails_with("known.yaml does not exist");
    run(&["check", "--update-baseline"], BROKEN).fails_with("needs --baseline FILE");
    let later = Sandbox::new().file("known.yaml", "version: 2\nfindings: []\n");
    later.run(&CHECK, BROKEN).fails_with("known.yaml:1:10: this kubemend reads version 1");
    let manifest = Sandbox::new().file("known.yaml", BROKEN);
    manifest
        .run(&[&CHECK[..], &["--update-baseline"]].concat(), BROKEN)
        .fails_with("replaces only a baseline");
    assert_eq!(manifest.read("known.yaml"), BROKEN);
}

#[test]
fn an_update_keeps_the_entries_of_a_policy_that_did_not_run() {
    let sandbox = with_baseline(BROKEN);
    let before = sandbox.read("known.yaml");
    sandbox.run(&[&CHECK[..], &["--update-baseline", "--select=inject-ca"]].concat(), BROKEN).ok();
    assert_eq!(sandbox.read("known.yaml"), before);
}
