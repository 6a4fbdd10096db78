//! Users' own rows, and what else reads the links.

use serde_json::Value;

use crate::support::{BROKEN, Sandbox, root, run};

fn example(file: &str) -> String {
    std::fs::read_to_string(root().join("policies/examples/backup-target").join(file)).unwrap()
}

#[test]
fn a_row_alone_gives_a_repair_an_edge_and_an_id() {
    let sandbox = Sandbox::new().file("rows.yaml", &example("policy.yaml"));
    let with_rows =
        |args: &[&str], input: &str| sandbox.run(&[args, &["--policy", "rows.yaml"]].concat(), input);
    let mended = with_rows(&[], &example("mends/input.yaml")).ok();
    assert!(mended.contains(
        "# kubemend(backup-target): the Service \"store\" is now \"shop-store\"\n    service: shop-store\n"
    ));
    assert_eq!(with_rows(&["graph"], &mended).ok(), "Backup shop-nightly\n└─ names → Service shop-store\n");
    assert!(with_rows(&["explain", "backup-target"], "").ok().contains("Our Backup CRD."));
    let input = example("mends/input.yaml");
    assert_eq!(with_rows(&["--ignore", "backup-target"], &input).ok(), input);
}

#[test]
fn a_mistaken_row_is_refused_with_its_file_and_line() {
    let mistakes = [
        (
            "stakes: traffic",
            "stakes: trafic",
            "rows.yaml:8:13: references[0].stakes: unknown variant `trafic`; did you mean `traffic`?",
        ),
        ("name: /spec", "name: spec", "`spec/target/service` is no path"),
        ("name: /spec/target", "name: /spec/*", "rows.yaml:7:5: only `each` may hold `*`"),
        ("{kind: Service, ", "{", "rows.yaml:7:5: `to` needs the target's `kind`"),
        ("kind: Service", "kind: service", "rows.yaml:7:16: a kind starts with a capital"),
        ("example.com,", "example.com/v1,", "rows.yaml:6:5: an API group has no version"),
        ("policy: backup-target", "policy: Backup", "rows.yaml:4:13: an id is made of"),
    ];
    for (right, wrong, message) in mistakes {
        let sandbox = Sandbox::new().file("rows.yaml", &example("policy.yaml").replace(right, wrong));
        let ran = sandbox.run(&["--policy", "rows.yaml"], BROKEN);
        assert!(
            ran.status == 2 && ran.stderr.contains("rows.yaml:") && ran.stderr.contains(message),
            "{wrong}: {}",
            ran.stderr
        );
    }
}

#[test]
fn a_users_provider_and_kind_rows_count_like_ours() {
    let rows = "version: 1\nkinds: [{group: example.com, kind: CloneSet, is: workload}]\nprovides:\n\
                - {source: s, from: {kind: Backup}, makes: {kind: Service, name: store}}\n";
    let sandbox = Sandbox::new().file("rows/a.yaml", &example("policy.yaml")).file("rows/b.yaml", rows);
    let input = example("mends/input.yaml");
    assert_eq!(sandbox.run(&["--policy", "rows"], &input).ok(), input);
    let clone_set = BROKEN.replace("apps/v1", "example.com/v1").replace("Deployment", "CloneSet");
    assert!(sandbox.run(&["--policy", "rows"], &clone_set).ok().contains("port: web"));
}

#[test]
fn graph_marks_a_dangling_link_whose_policy_is_ignored() {
    assert!(run(&["graph", "--ignore", "probe-port"], BROKEN).ok().contains("✗ probe-port"));
}

#[test]
fn a_users_policy_replaces_the_built_in_one_of_its_id() {
    let policy =
        "version: 1\npolicies: [{id: probe-port, summary: Mine., match: {kinds: [Service]}, when: 'true'}]";
    assert_eq!(Sandbox::new().file("p.yaml", policy).run(&["--policy", "p.yaml"], BROKEN).ok(), BROKEN);
}

#[test]
fn lookup_respects_scope_and_group_and_takes_a_namespace() {
    let input = "{apiVersion: v1, kind: ConfigMap, metadata: {name: asker, namespace: a}}\n---\n\
        {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: reader}}\n---\n\
        {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: fn, namespace: a}}\n---\n\
        {apiVersion: v1, kind: Secret, metadata: {name: key, namespace: b}}\n";
    let finds = |arguments: &str| {
        let policy = format!(
            "version: 1\npolicies: [{{id: p, summary: s, match: {{kinds: [ConfigMap]}}, when: \"lookup(object, {arguments}) != null\"}}]"
        );
        let status = Sandbox::new()
            .file("p.yaml", &policy)
            .run(&["check", "--policy", "p.yaml", "-n", "c"], input)
            .status;
        assert!(status < 2, "{arguments}");
        status == 1
    };
    assert!(finds("'ClusterRole', 'reader'"));
    assert!(!finds("'Service', 'fn'") && finds("'Service.serving.knative.dev', 'fn'"));
    assert!(!finds("'Secret', 'key'") && finds("'Secret', 'key', 'b'"));
}

#[test]
fn a_finding_names_its_product_row_and_explain_shows_it() {
    let input =
        std::fs::read_to_string(root().join("fixtures/probe-mtls/mends-etcd-flags/input.yaml")).unwrap();
    let report: Value = serde_json::from_str(&run(&["check", "--format", "json"], &input).stdout).unwrap();
    assert_eq!(report["findings"][0]["products"], serde_json::json!(["etcd"]));
    assert!(run(&["check"], &input).stdout.contains("`kubemend explain etcd`"));
    assert!(
        run(&["explain", "etcd"], "")
            .ok()
            .contains("it demands a client certificate depending on `--client-cert-auth`")
    );
}

#[test]
fn an_object_of_a_dump_is_never_edited_while_its_owner_is_in_sight() {
    let owned =
        BROKEN.replacen("metadata:\n", "metadata:\n  ownerReferences: [{kind: Shop, name: main}]\n", 1);
    let dump = format!("{owned}---\n{{apiVersion: example.com/v1, kind: Shop, metadata: {{name: main}}}}\n");
    let ran = run(&[], &dump);
    assert!(ran.stderr.contains("belongs to Shop main"), "{}", ran.stderr);
    assert_eq!(ran.stdout, dump);
    assert!(run(&[], &owned).ok().contains("port: web"));
}

#[test]
fn a_row_that_starts_at_a_service_selects_by_its_own_labels_and_kind() {
    let rows = "version: 1\nreferences:\n- {policy: peers, source: s, from: {kind: Service}, \
                to: {kind: Service, labels: /metadata/annotations}, stakes: traffic, verb: mirrors}\n";
    let input = "apiVersion: v1\nkind: Service\nmetadata: {name: shop, annotations: {role: copy}}\n---\n\
                 apiVersion: v1\nkind: Service\nmetadata: {name: spare, labels: {role: copy}}\n";
    let graph = Sandbox::new().file("rows.yaml", rows).run(&["graph", "--policy", "rows.yaml"], input).ok();
    assert!(graph.contains("mirrors → Service spare"), "{graph}");
}
