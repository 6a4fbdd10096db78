//! `--patches` and `--report-only`. tests/e2e/test_user_patches.py compares the results with Kustomize's.

use crate::support::{BROKEN, Ran, Sandbox, run};

const HEALTHY: &str = "\
# Source: shop/templates/web.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web   # the shop
spec:
  replicas: 1
  template:
    spec:
      containers:
        - name: web
          image: 'shop:1'
          env:
            - {name: LEVEL, value: \"1\"}
          envFrom: [{configMapRef: {name: settings}}]
";
const SETTINGS: &str = "\
---
# Source: shop/templates/settings.yaml
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {mode:   fast}
";
const SCALE: &str = "\
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: replace, path: /spec/replicas, value: 3}
";

fn patch(kustomization: &str, render: &str) -> Ran {
    Sandbox::new().file("k.yaml", kustomization).run(&["--patches", "k.yaml", "--select=probe-port"], render)
}

/// A kustomization with one entry.
fn entry(target: &str, patch: &str) -> String {
    format!("patches:\n  - target: {target}\n    patch: |\n      {}\n", patch.replace('\n', "\n      "))
}

#[test]
fn only_the_patched_values_change() {
    let render = format!("{HEALTHY}{SETTINGS}");
    assert_eq!(patch(SCALE, &render).ok(), render.replace("replicas: 1", "replicas: 3"));

    let merge = "kind: Deployment\nmetadata: {name: any}\nspec: {template: {spec: {containers: \
                 [{name: web, env: [{name: DEBUG, value: on}, {name: LEVEL, value: 2}]}]}}}";
    let patched = patch(&entry("{name: web}", merge), &render).ok();
    let env = &serde_yaml::from_str::<serde_json::Value>(patched.strip_suffix(SETTINGS).unwrap()).unwrap()["spec"]
        ["template"]["spec"]["containers"][0]["env"];
    assert_eq!(*env, serde_json::json!([{"name": "DEBUG", "value": "on"}, {"name": "LEVEL", "value": "2"}]));
    assert!(patched.starts_with(HEALTHY.split_once("- {name: LEVEL").unwrap().0), "{patched}");
}

#[test]
fn a_value_that_replaces_a_quoted_one_is_a_string() {
    let render =
        "apiVersion: example.com/v1\nkind: Shop\nmetadata: {name: a}\nspec: {level: 'info', port: http}\n";
    let merge = entry("{}", "{kind: Shop, metadata: {name: a}, spec: {level: 3, port: 80}}");
    assert_eq!(patch(&merge, render).ok(), render.replace("info", "3").replace("http", "80"));
}

#[test]
fn an_item_that_moves_keeps_its_text_and_comments() {
    let head = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n";
    let one = "  # the first\n  - name: one\n    args:\n    - |\n      run\n";
    let two = "  # the second\n  - name: 'two'\n    env:\n";
    let (a, b) = ("    - {name: A, value: a} # why\n", "    - name: B # so\n      value: \"b\"\n");
    let merge = entry(
        "{}",
        "{kind: Pod, metadata: {name: a}, spec: {containers: [{name: two, env: [{name: C}, {name: B, value: z}, {name: D}]}]}}",
    );
    let render = format!("{head}{one}{two}{a}{b}");
    let wanted = format!("{head}{two}    - name: C\n{}    - name: D\n{a}{one}", b.replace('b', "z"));
    assert_eq!(patch(&merge, &render).ok(), wanted);
    assert_eq!(patch(&merge, &render.replace('\n', "\r\n")).ok(), wanted.replace('\n', "\r\n"));
}

#[test]
fn a_deleted_object_takes_its_document_or_item_along() {
    let delete = |name: &str| {
        entry(&format!("{{name: {name}}}"), "{kind: Any, metadata: {name: any}, $patch: delete}")
    };
    let render = format!("{HEALTHY}{SETTINGS}");
    assert_eq!(patch(&delete("settings"), &render).ok(), HEALTHY);
    assert_eq!(patch(&delete("web"), &render).ok(), SETTINGS);
    assert_eq!(patch(&delete("web"), &format!("\u{feff}{render}")).ok(), format!("\u{feff}\n{SETTINGS}"));
    assert_eq!(patch(&delete("'.*'"), &render).ok(), "");

    let item =
        |name: &str| format!("- {{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}}} # {name}\n");
    let list = |items: &str| format!("apiVersion: v1\nkind: List\nitems:\n{items}");
    assert_eq!(patch(&delete("a|c"), &list(&["a", "b", "c"].map(item).concat())).ok(), list(&item("b")));
}

#[test]
fn a_reference_follows_a_new_name() {
    let rename = entry("{kind: ConfigMap}", "- {op: replace, path: /metadata/name, value: options}");
    let render = format!("{HEALTHY}{SETTINGS}");
    assert_eq!(patch(&rename, &render).ok(), render.replace("name: settings", "name: options"));
}

#[test]
fn a_patch_under_an_anchor_changes_one_place() {
    let render = "---\n# Source: a.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, labels: &all {app: a}}\ndata: *all\n";
    let patched = patch(&entry("{}", "- {op: replace, path: /metadata/labels/app, value: b}"), render).ok();
    let object: serde_json::Value = serde_yaml::from_str(&patched).unwrap();
    assert_eq!([&object["metadata"]["labels"]["app"], &object["data"]["app"]], ["b", "a"]);
    assert!(patched.starts_with("---\n# Source: a.yaml\n"), "{patched}");
}

#[test]
fn a_patch_reaches_into_the_schema_of_a_large_definition() {
    let render = format!(
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: a.example.com\nspec:\n  \
         versions:\n    - name: v1\n      schema:\n        openAPIV3Schema:\n          type: array\n          description: {}\n",
        "x".repeat(2000)
    );
    let operation = "- {op: replace, path: /spec/versions/0/schema/openAPIV3Schema/type, value: object}";
    assert_eq!(patch(&entry("{}", operation), &render).ok(), render.replace("array", "object"));
}

#[test]
fn every_command_judges_the_patched_render() {
    let port = "/spec/template/spec/containers/0/readinessProbe/httpGet/port";
    let set_port = |name: &str| entry("{}", &format!("- {{op: replace, path: {port}, value: {name}}}"));
    let sandbox = Sandbox::new().file("cure.yaml", &set_port("web")).file("harm.yaml", &set_port("http"));
    let healthy = BROKEN.replace("port: http", "port: web");
    let with = |command: &str, file: &str, render: &str| {
        sandbox.run(&[command, "--select=probe-port", "--patches", file], render)
    };
    assert_eq!(with("check", "cure.yaml", BROKEN).status, 0);
    assert_eq!(with("diff", "cure.yaml", BROKEN).ok(), "");
    assert_eq!(with("check", "harm.yaml", &healthy).status, 1);
    assert!(with("diff", "harm.yaml", &healthy).stdout.contains("-              port: http\n"));
    assert!(with("patches", "harm.yaml", &healthy).ok().contains(port));
    assert_eq!(with("--no-comments", "harm.yaml", &healthy).ok(), healthy);
}

#[test]
fn files_apply_in_order_from_a_flag_a_variable_or_the_config() {
    let by_path = "patches: [{path: more/five.yaml, target: {}}]";
    let five = "- {op: test, path: /spec/replicas, value: 3}\n- {op: add, path: /spec/replicas, value: 5}\n";
    let sandbox =
        || Sandbox::new().file("a.yaml", SCALE).file("k/b.yaml", by_path).file("k/more/five.yaml", five);
    let wanted = HEALTHY.replace("replicas: 1", "replicas: 5");
    let select = "--select=probe-port";
    assert_eq!(sandbox().run(&[select, "--patches=a.yaml", "--patches=k/b.yaml"], HEALTHY).ok(), wanted);
    assert_eq!(sandbox().env("KUBEMEND_PATCHES", "a.yaml,k/b.yaml").run(&[select], HEALTHY).ok(), wanted);
    assert_eq!(
        sandbox().file(".kubemend.yaml", "patches: [a.yaml, k/b.yaml]").run(&[select], HEALTHY).ok(),
        wanted
    );
    sandbox().run(&["--patches=k/b.yaml"], HEALTHY).fails_with(
        "k/more/five.yaml:1:3: cannot patch Deployment web: the test of /spec/replicas does not hold",
    );
}

#[test]
fn a_target_that_matches_nothing_is_pointed_out() {
    let ran = patch(&SCALE.replace("Deployment", "Deploy"), HEALTHY);
    assert_eq!(ran.stderr, "kubemend: warning: k.yaml:2:5: the patch's target matches no object\n");
    assert_eq!(ran.ok(), HEALTHY);
}

#[test]
fn errors_name_file_line_and_cause() {
    let merge = |body: &str| entry("{}", &format!("kind: Deployment\nmetadata: {{name: web}}\n{body}"));
    let alone = |object: &str| {
        entry("null", &format!("{{apiVersion: apps/v1, kind: Deployment, metadata: {object}}}"))
    };
    let doubling =
        "- {op: copy, from: /spec, path: /spec/a}\n- {op: copy, from: /spec, path: /spec/b}\n".repeat(40);
    for (kustomization, message) in [
        (
            format!("{SCALE}namePrefix: p-"),
            "k.yaml:5:13: kubemend applies only the `patches` of a kustomization, not `namePrefix`",
        ),
        ("resources: [a.yaml, b.yaml]".to_owned(), "k.yaml:1:1: `resources` may name only the render"),
        ("patchesJson6902: [{path: a}]".to_owned(), "does not apply `patchesJson6902`"),
        (HEALTHY.to_owned(), "expected a kustomization"),
        (String::new(), "expected a kustomization"),
        ("patches: [{target: {}}]".to_owned(), "k.yaml:1:11: an entry of `patches` needs either"),
        ("patches: [{path: gone.yaml}]".to_owned(), "k.yaml:1:18: cannot read gone.yaml"),
        (SCALE.replace("kind", "kinds"), "k.yaml:2:21: `target` has no such key; did you mean `kind`?"),
        (SCALE.replace("Deployment", "'*'"), "k.yaml:2:20: `kind` is no regular expression"),
        (SCALE.replace("{kind: Deployment}", "null"), "k.yaml:2:5: a JSON 6902 patch needs a `target`"),
        (SCALE.replace("kind: Deployment", "labelSelector: a in b"), "`labelSelector` is no selector"),
        (entry("{}", "- op: put"), "k.yaml:3:5: line 1 of the patch: `op` must be one of"),
        (
            entry("{}", "- {op: add, path: /a/b, value: 1}"),
            "cannot patch Deployment web: it has no map or list at /a",
        ),
        (entry("{}", "- {op: remove, path: /kind}"), "the patch leaves Deployment web without /kind"),
        (entry("{}", "[{op: remove, path: /spec}]"), "a patch that starts with `[` must be JSON"),
        (entry("{}", &doubling), "the patches copy more than 8 MiB"),
        (
            merge("spec: [1]"),
            "line 3 of the patch: cannot patch Deployment web at /spec: the patch has a list where",
        ),
        (
            merge("spec: {template: {spec: {containers: [{image: a}]}}}"),
            "the item lacks `name`, its merge key",
        ),
        (alone("{name: api}"), "line 1 of the patch: the render has no Deployment api to patch"),
        (alone("{name: web, namespace: prod}"), "to match Deployment web, state no namespace"),
    ] {
        patch(&kustomization, HEALTHY).fails_with(message);
    }
}

#[test]
fn no_error_shows_a_value() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {word: swordfish}\n";
    for failing in ["- {op: test, path: /stringData/word, value: swordfish2}", "swordfish", "a: [swordfish"] {
        let ran = patch(&entry("{}", failing), secret);
        assert!(ran.status == 2 && !ran.stderr.contains("swordfish"), "{ran:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_path_stays_inside_the_checkout() {
    let sandbox = Sandbox::new()
        .file("outside.yaml", "- {op: remove, path: /spec/replicas}")
        .file("repo/.git/HEAD", "")
        .file("repo/up.yaml", "patches: [{path: ../outside.yaml, target: {}}]")
        .file("repo/linked.yaml", "patches: [{path: link.yaml, target: {}}]")
        .link("repo/link.yaml", "../outside.yaml");
    for file in ["up.yaml", "linked.yaml"] {
        sandbox.run_in("repo", &["--patches", file], HEALTHY).fails_with("is outside the checkout");
    }
}

#[test]
fn a_command_that_cannot_honour_an_option_refuses_it() {
    let sandbox = Sandbox::new().file("k.yaml", SCALE).file("web.yaml", BROKEN);
    sandbox.run(&["fix", "web.yaml", "--patches=k.yaml"], "").fails_with("does not take --patches");
    sandbox.run(&["fix", "web.yaml", "--report-only"], "").fails_with("--report-only asks for no edits");
    sandbox.run(&["check", "--render", ".", "--patches=k.yaml"], "").fails_with("does not go with --render");
    sandbox.run(&["--patches=k.yaml", "--report=k.yaml"], BROKEN).fails_with("would be overwritten");
    assert_eq!([sandbox.read("web.yaml"), sandbox.read("k.yaml")], [BROKEN, SCALE]);
}

#[test]
fn report_only_passes_the_render_on_and_tells_the_mends() {
    let ran = run(&["--report-only"], BROKEN);
    assert!(ran.stderr.starts_with("kubemend: would mend[probe-port] Deployment web: "), "{ran:?}");
    assert_eq!(ran.ok(), BROKEN);

    let unreadable = format!("{BROKEN}---\nkind: [\n");
    assert_eq!(run(&["--report-only"], &unreadable).ok(), unreadable);
}

#[test]
fn report_only_tells_of_a_stop_and_keeps_the_patches() {
    let sandbox = Sandbox::new()
        .file("k.yaml", SCALE)
        .file(".kubemend.yaml", "policies: {probe-port: report}\nfailOn: error");
    let ran = sandbox.run(&["--report-only", "--patches=k.yaml"], BROKEN);
    assert!(ran.stderr.contains("without --report-only the run would stop, as --fail-on trips"), "{ran:?}");
    assert_eq!(ran.ok(), format!("{BROKEN}  replicas: 3\n"));
}
