use crate::support::{Sandbox, run};

const CERTIFICATE: &str = "\
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: web}
spec:
  secretName: web-tls
  issuerRef: {kind: ClusterIssuer, name: letsencrypt}
";
const ISSUER: &str = "apiVersion: cert-manager.io/v1\nkind: ClusterIssuer\nmetadata: {name: letsencrypt}\n";
const READER: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: example.test/web:1.0
          env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: db, key: dbPassword}}}]
";
const DUMP: &str = "\
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Secret, metadata: {name: db, namespace: shop}, stringData: {db-password: hunter2}}
  - apiVersion: v1
    kind: Pod
    metadata: {name: stranger, namespace: shop}
    spec: {containers: [{name: a, livenessProbe: {tcpSocket: {port: gone}}}]}
";

#[test]
fn complete_makes_an_error_of_what_neither_input_nor_context_has() {
    assert!(run(&["check", "--format", "json"], CERTIFICATE).findings().is_empty());
    let sandbox = Sandbox::new().file("cluster/issuer.yaml", ISSUER);
    let check =
        |input: &str| sandbox.run(&["check", "--format=json", "--complete", "--context=cluster"], input);
    assert!(check(CERTIFICATE).findings().is_empty());
    let misspelt = check(&CERTIFICATE.replace("letsencrypt", "letsencript"));
    assert_eq!((misspelt.status, &misspelt.findings()[0]["severity"]), (1, &"error".into()));
}

#[test]
fn the_context_is_evidence_and_is_never_printed_or_reported_on() {
    let sandbox = Sandbox::new()
        .file("dump.yaml", DUMP)
        .file(".kubemend.yaml", "context: [dump.yaml]\nnamespace: shop\n");
    assert_eq!(sandbox.run(&["--no-comments"], READER).ok(), READER.replace("dbPassword", "db-password"));
    assert_eq!(sandbox.run(&["check", "--format=json"], READER).findings().len(), 1);
    for command in ["check", "diff", "graph", "patches"] {
        let shown = sandbox.run(&[command], READER).stdout;
        assert!(!["hunter2", "stranger", "dump.yaml"].iter().any(|word| shown.contains(word)), "{shown}");
    }
    assert_eq!(sandbox.read("dump.yaml"), DUMP);
}

#[test]
fn the_input_replaces_its_older_self_in_the_context() {
    let render = format!(
        "{READER}---\napiVersion: v1\nkind: Secret\nmetadata: {{name: db}}\nstringData: {{dbPassword: x}}\n"
    );
    let sandbox = Sandbox::new().file("dump.yaml", DUMP).env("KUBEMEND_CONTEXT", "dump.yaml");
    assert!(sandbox.run(&["check", "--format=json", "-n", "shop"], &render).findings().is_empty());
}

#[test]
fn a_context_that_cannot_be_read_stops_the_run() {
    let sandbox = Sandbox::new().file("bad.yaml", "kind: [\n").file("dump.yaml", DUMP);
    sandbox.run(&["--context=bad.yaml"], READER).fails_with("in the context: bad.yaml:2");
    sandbox.run(&["--context=absent.yaml"], READER).fails_with("cannot read absent.yaml");
    sandbox.run(&["--context=-"], READER).fails_with("--context takes a file or folder");
    sandbox.run(&["--context=dump.yaml", "--report=dump.yaml"], READER).fails_with("is part of the context");
}

#[test]
fn explain_knows_the_everyday_messages() {
    let messages = [
        ("CreateContainerConfigError", "config-reference"),
        ("Error: couldn't find key password in Secret shop/db", "config-reference"),
        ("FailedMount", "config-reference"),
        ("FailedGetScale", "scale-target"),
        ("pods is forbidden: User \"system:serviceaccount:shop:web\" cannot list resource", "rbac-binding"),
        ("no such host", "service-address"),
        ("Readiness probe failed: Get \"http://10.0.0.1:8443/\": EOF", "probe-scheme"),
        ("Liveness probe failed: HTTP probe failed with statuscode: 401", "probe-auth"),
    ];
    for (message, policy) in messages {
        let shown = run(&["explain", message], "").ok();
        assert!(shown.contains(&format!("## {policy}\n")), "{message}: {shown}");
    }
}

#[test]
fn explain_does_not_guess() {
    for message in [
        "CrashLoopBackOff",
        "OOMKilled",
        "Back-off restarting failed container",
        "UPGRADE FAILED: context deadline exceeded",
        "Failed to pull image \"example.com/shop:1\": 401 Unauthorized",
        "pods \"web\" is forbidden: exceeded quota: compute",
        "0/3 nodes are available: 3 Insufficient memory",
    ] {
        run(&["explain", message], "").fails_with("no policy's fault is known to give that message");
    }
    for message in ["error[probe-port]", "Readiness probe failed: connection refused"] {
        assert!(run(&["explain", message], "").ok().starts_with("## probe-port"));
    }
}
