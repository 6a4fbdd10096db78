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
