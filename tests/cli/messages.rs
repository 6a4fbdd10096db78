//! What findings, `explain` and `--help` say.

use crate::support::{BROKEN, Sandbox, fixture, run};

#[track_caller]
fn assert_says(input: &str, flags: &[&str], wanted: &str) {
    let said = run(&[&["check"], flags].concat(), input).stdout;
    assert!(said.contains(wanted), "{said}");
}

#[test]
fn a_part_of_a_pod_is_not_taken_for_its_workload() {
    let apart = fixture("workload-selector/mends-anti-affinity-misses-its-pods");
    assert_says(&apart, &[], "an anti-affinity term of the Deployment selects no pod");
    let spread = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: shop}\nspec:\n  \
                  selector: {matchLabels: {app: shop, tier: web}}\n  template:\n    \
                  metadata: {labels: {app: shop, tier: web}}\n    spec:\n      \
                  containers: [{name: main, image: shop}]\n      topologySpreadConstraints:\n      \
                  - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, \
                  labelSelector: {matchLabels: {app: shop, tier: webs}}}\n";
    assert_says(spread, &["--complete"], "a topology spread constraint of the Deployment selects no pod");
    let hook = fixture("probe-port/holds-hook-names-another-containers-port");
    assert_says(&hook, &[], "a lifecycle hook of container \"main\" names the port");
    let annotated = fixture("monitor-port/mends-pod-annotation-service-number");
    assert_says(&annotated, &[], "the annotation prometheus.io/port of the StatefulSet names port 80");
}

#[test]
fn a_repeated_entry_whose_key_is_a_default_is_not_called_null() {
    let input = fixture("duplicate-entry/holds-keys-equal-by-default");
    assert_says(&input, &[], "ports has two entries with the same port and protocol");
}

#[test]
fn a_conversion_is_promised_only_where_there_is_one() {
    let policy = "{apiVersion: policy/v1beta1, kind: PodSecurityPolicy, metadata: {name: strict}}";
    assert_says(policy, &[], "migrate it by hand: Pod Security Admission replaces it");
    let budget = policy.replace("PodSecurityPolicy", "PodDisruptionBudget");
    assert_says(&budget, &[], "to have it converted");
}

#[test]
fn a_rule_that_a_later_kubernetes_lifts_names_the_flag_that_settles_it() {
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: web}, \
               spec: {containers: [{name: main, image: web, env: [{name: 1st, value: a}]}]}}";
    assert_says(pod, &[], "pass --assume kubernetes=VERSION");
}

#[test]
fn a_probe_that_cannot_be_mended_is_not_put_down_to_a_feature_that_is_off() {
    let input = BROKEN.replace("name: web, containerPort: 8080", "name: redis, containerPort: 6379");
    assert_says(&input, &[], "nothing else in the render fits; name a port of the container");
}

#[test]
fn the_flag_that_writes_a_missing_baseline_works_as_it_is_given() {
    let sandbox = Sandbox::new();
    let said = sandbox.run(&["check", "--baseline", "known.yaml"], BROKEN).stderr;
    sandbox.run(&["check", "--baseline", "known.yaml", said.split('`').nth(1).unwrap()], BROKEN).ok();
    assert!(sandbox.read("known.yaml").contains("probe-port"));
}

#[test]
fn explain_lists_policies_by_subject_with_the_users_last() {
    let policy = "version: 1\npolicies: [{id: a-rule, summary: Ours., match: {kinds: [Pod]}, when: 'true'}]";
    let listed = Sandbox::new().file("p.yaml", policy).run(&["explain", "--policy=p.yaml"], "").ok();
    assert!(listed.starts_with("Probes:\n  probe-auth "), "{listed}");
    let (_, last) = listed.split_once("Your own policies:\n").unwrap();
    assert_eq!(Vec::from_iter(last.split_whitespace()), ["a-rule", "Ours."]);
    assert!(!run(&["explain"], "").ok().contains("Your own"));
}

#[test]
fn help_groups_the_options() {
    for args in [&["--help"][..], &["check", "--help"]] {
        let help = run(args, "").ok();
        let (_, limits) = help.split_once("\nLimits:\n").unwrap();
        assert!(limits.contains("--max-size") && !limits.contains("--namespace <"), "{help}");
    }
}

#[test]
fn a_reader_may_close_the_pipe_on_help() {
    for args in [&["--help"][..], &["check", "--help"], &["explain"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Sandbox::new().process(args).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}
