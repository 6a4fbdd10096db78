use crate::support::{BROKEN, Sandbox, fixture, run};

fn mends(sandbox: &Sandbox, args: &[&str], input: &str) -> bool {
    sandbox.run(args, input).ok() != input
}

fn with_config(config: &str) -> Sandbox {
    Sandbox::new().file(".kubemend.yaml", config)
}

#[test]
fn flags_beat_variables_which_beat_the_file_which_beats_argo() {
    let input = fixture("webhook-replica-ca/mends-percona-with-cert-manager")
        .replace("    namespace: databases\n", "");
    let namespace = |sandbox: &Sandbox, args: &[&str]| {
        let output = sandbox.run(args, &input).ok();
        output.lines().find_map(|line| line.strip_prefix("  namespace: ")).map(str::to_owned)
    };
    let sandbox =
        Sandbox::new().env("KUBE_API_VERSIONS", "v1,cert-manager.io/v1").env("HELM_NAMESPACE", "stale");
    assert_eq!(namespace(&sandbox, &[]), None);
    assert!(sandbox.run(&[], &input).stderr.contains("pass --namespace"));
    let sandbox = sandbox.env("ARGOCD_APP_NAMESPACE", "argo");
    assert_eq!(namespace(&sandbox, &[]).unwrap(), "argo");
    let sandbox =
        sandbox.file(".kubemend.yaml", "version: 1\nnamespace: file\n").env("KUBEMEND_NAMESPACE", "");
    assert_eq!(namespace(&sandbox, &[]).unwrap(), "file");
    let sandbox = sandbox.env("KUBEMEND_NAMESPACE", "variable");
    assert_eq!(namespace(&sandbox, &[]).unwrap(), "variable");
    assert_eq!(namespace(&sandbox, &["-n", "flag"]).unwrap(), "flag");
}

#[test]
fn a_policy_can_mend_report_or_be_off() {
    let reporting = with_config("policies: {probe-port: report}");
    assert!(!mends(&reporting, &["--unsafe-fixes"], BROKEN));
    assert_eq!(reporting.run(&["check"], BROKEN).status, 1);
    let off = with_config("policies:\n  probe-port: off\n");
    assert_eq!(off.run(&["check"], BROKEN).status, 0);
    assert!(mends(&off, &["--select", "probe-port"], BROKEN));
    assert!(!mends(&Sandbox::new(), &["--select", "inject-ca,probe-mtls"], BROKEN));
}

#[test]
fn unsafe_repairs_can_be_allowed_for_one_policy_and_taken_back() {
    let input = fixture("webhook-replica-ca/mends-kruise-game");
    assert!(mends(&with_config("policies: {webhook-replica-ca: mend-unsafe}"), &[], &input));
    assert!(!mends(&with_config("policies: {probe-port: mend-unsafe}"), &[], &input));
    assert!(!mends(&with_config("unsafeFixes: true").env("KUBEMEND_UNSAFE_FIXES", "false"), &[], &input));
}

#[test]
fn an_exemption_needs_all_of_its_parts_to_match() {
    let is_exempt =
        |exemption: &str| !mends(&with_config(&format!("exempt: [{exemption}]")), &["-n", "shop"], BROKEN);
    for exemption in [
        "{kind: Deployment, name: w*}",
        "{namespace: shop}",
        "{template: '*/web.yaml', policies: [probe-port]}",
    ] {
        assert!(is_exempt(exemption), "{exemption}");
    }
    for exemption in [
        "{kind: Deployment, name: db}",
        "{namespace: other}",
        "{template: '*/db.yaml'}",
        "{name: web, policies: [inject-ca]}",
    ] {
        assert!(!is_exempt(exemption), "{exemption}");
    }
}

#[test]
fn an_annotation_exempts_an_object_or_its_pods() {
    let on_object = |ids: &str| {
        BROKEN.replace(
            "  name: web\nspec",
            &format!("  name: web\n  annotations: {{kubemend/ignore: '{ids}'}}\nspec"),
        )
    };
    let on_pods =
        BROKEN.replace("      labels:", "      annotations: {kubemend/ignore: probe-port}\n      labels:");
    for input in ["inject-ca, probe-port", "inject-ca probe-port", "all", "ALL"]
        .map(on_object)
        .into_iter()
        .chain([on_pods])
    {
        assert!(!mends(&Sandbox::new(), &[], &input));
    }
    assert!(mends(&Sandbox::new(), &[], &on_object("inject-ca")));
    for (unknown, said) in
        [("probe-prot", "did you mean `probe-port`?"), ("theirs", "the unknown policy `theirs`")]
    {
        let ran = run(&[], &on_object(unknown));
        assert!(ran.stderr.contains("warning[") && ran.stderr.contains(said), "{ran:?}");
        assert_eq!(ran.ok(), on_object(unknown));
    }
}

#[test]
fn a_mistake_names_its_line_and_the_nearest_word() {
    let fails = |config: &str, message: &str| with_config(config).run(&[], BROKEN).fails_with(message);
    fails(
        "version: 1\nnamespce: x\n",
        ".kubemend.yaml:2:1: unknown field `namespce`; did you mean `namespace`?",
    );
    fails(
        "policies:\n  probe-prot: off\n",
        ".kubemend.yaml:2:15: unknown policy `probe-prot`; did you mean `probe-port`?",
    );
    fails("policies:\n  probe-port: reprot\n", "did you mean `report`?");
    fails("exempt: [{reason: x}]", ".kubemend.yaml:1:10: an exemption needs `kind`");
    run(&["-n", "prod", "check"], BROKEN).fails_with("options go after the command");
    fails("version: 2\n", ".kubemend.yaml:1:10: this kubemend reads version 1");
    run(&["--assume", "certmanager"], BROKEN).fails_with("did you mean `cert-manager`?");
    run(&["--assume", "prometheus-operator=new"], BROKEN).fails_with("`new` is no version");
    run(&["-n", "a\nb"], BROKEN).fails_with("`a\\nb` is no namespace");
}

#[test]
fn the_config_is_found_above_the_working_folder_within_a_checkout() {
    let sandbox = with_config("ignore: [probe-port]").file("deploy/web.yaml", BROKEN);
    let status = |sandbox: &Sandbox| {
        sandbox
            .process(&["check", "web.yaml"])
            .current_dir(sandbox.path("deploy"))
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!(status(&sandbox), Some(1));
    assert_eq!(status(&sandbox.file(".git/HEAD", "")), Some(0));
}

#[test]
fn exclude_passes_over_files_of_the_input_and_none_of_the_context() {
    let ingress = "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: shop},
  spec: {defaultBackend: {service: {name: other, port: {number: 80}}}}}";
    let sandbox = Sandbox::new()
        .file(".kubemend.yaml", "exclude: [drafts, '**/dumps/**']")
        .file("drafts/web.yaml", BROKEN)
        .file("route.yaml", ingress)
        .file(
            "dumps/all.yaml",
            "{apiVersion: v1, kind: Service, metadata: {name: other}, spec: {ports: [{port: 81}]}}",
        );
    assert!(sandbox.run(&["check", "."], "").ok().starts_with("No faults in 1 object."));
    assert!(sandbox.run(&["check", ".", "--context=dumps"], "").stdout.contains("route-backend"));
    sandbox.file(".kubemend.yaml", "exclude: ['a[']").run(&["check", "."], "").fails_with(".kubemend.yaml:1");
}
