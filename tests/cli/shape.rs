use serde_json::{Value, json};

use crate::support::{Sandbox, fixture, run};

const CRON_JOB: &str = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: a}\n";

#[test]
fn the_clusters_version_comes_from_the_flag_or_from_argo_cd() {
    let under_argo = |version: &str, args: &[&str]| {
        Sandbox::new().env("KUBE_VERSION", version).run(&[&["--no-comments"], args].concat(), CRON_JOB).ok()
    };
    assert_eq!(under_argo("v1.25.0-gke.1", &[]), CRON_JOB.replace("v1beta1", "v1"));
    assert_eq!(under_argo("1.30", &["--assume=kubernetes=1.24"]), CRON_JOB);
    assert_eq!(under_argo("latest", &[]), CRON_JOB);
}

#[test]
fn the_filter_sees_into_large_documents() {
    let filler = "    filler\n".repeat(200);
    let map = format!(
        "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:\n  file: |\n{filler}  debug: on\n"
    );
    assert_eq!(run(&["--no-comments"], &map).ok(), map.replace("debug: on", "debug: \"on\""));

    let rules = "apiVersion: monitoring.coreos.com/v1\nkind: PrometheusRule\nspec:\n  note: |\n";
    run(&[], &format!("{rules}{filler}  groups: a: b\n")).fails_with("<stdin>:205:");

    let prose = format!("openAPIV3Schema:\n        description: |-\n{}", "          Prose.\n".repeat(200));
    let render = fixture("value-type/mends-custom-resource").replace("openAPIV3Schema:\n", &prose);
    assert!(render.len() > 3000);
    assert_eq!(run(&["--no-comments"], &render).ok(), render.replace("keep: '7'", "keep: 7"));
}

#[test]
fn a_custom_resource_is_judged_by_a_definition_in_the_context_and_by_nothing_else() {
    let render = fixture("value-type/mends-custom-resource");
    let (definition, resource) = render.rsplit_once("---\n").unwrap();
    assert_eq!(run(&[], resource).ok(), resource);
    let sandbox = Sandbox::new().file("crd.yaml", definition);
    assert_eq!(
        sandbox.run(&["--no-comments", "--context=crd.yaml"], resource).ok(),
        resource.replace("'7'", "7")
    );
}

/// With enough prose in its CRD's schema that the schema is skimmed.
fn with_a_large_definition(render: &str) -> String {
    let prose =
        format!("openAPIV3Schema:\n          description: |-\n{}", "            Prose.\n".repeat(200));
    render.replace("openAPIV3Schema:\n", &prose)
}

#[test]
fn a_skimmed_definition_keeps_the_defaults_that_its_rules_read() {
    let render = with_a_large_definition(&fixture("invalid-value/holds-rules-of-a-definition"))
        .replace(
            "min: {type: integer, default: 1}",
            "min:\n                  type: integer\n                  default: 1",
        )
        .replace("self.min <=", "!has(self.min) || self.min <=");
    let definition = render.split("---\n").next().unwrap();
    let errors = |max: u8| {
        let thing = format!(
            "apiVersion: example.test/v1\nkind: Thing\nmetadata: {{name: a}}\nspec: {{max: {max}}}\n"
        );
        report(&format!("{definition}---\n{thing}"))["findings"].as_array().unwrap().len()
    };
    assert_eq!((errors(0), errors(1)), (1, 0));
}

#[test]
fn a_rule_that_cannot_be_evaluated_is_counted_as_not_checked() {
    let render = fixture("invalid-value/healthy-rules-of-a-definition")
        .replace("self * 2.0 <= 2.0", "math.abs(self) > 9.0");
    for render in [with_a_large_definition(&render), render] {
        let report = report(&render);
        assert_eq!(report["findings"], json!([]));
        assert_eq!(
            report["coverage"]["notChecked"],
            json!([
                {"kind": "CRD rule", "name": "Thing defaulted", "reason": "a rule for ratio uses a part of CEL that kubemend lacks"},
            ])
        );
    }
}

#[test]
fn the_report_of_a_lost_separator_hides_the_lost_objects_credentials() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n    - name: a\n      image: a\n      \
        env: [{name: DB_PASSWORD, value: hunter2}]\n";
    let report =
        report(&format!("{pod}apiVersion: v1\nkind: ServiceAccount\nmetadata: {{name: a}}\n")).to_string();
    assert!(report.contains("DB_PASSWORD") && !report.contains("hunter2"), "{report}");
}

fn report(render: &str) -> Value {
    serde_json::from_str(&run(&["check", "--format=json"], render).stdout).unwrap()
}
