use serde_json::{Value, json};

use crate::support::{BROKEN, Ran, Sandbox, fixture, run};

const COMMANDS: [&[&str]; 11] = [
    &["check"],
    &["check", "--format", "json"],
    &["check", "--format", "sarif"],
    &["check", "--format", "github"],
    &["check", "--format", "junit"],
    &["diff"],
    &["patches"],
    &["patches", "--format", "flux"],
    &["graph"],
    &["graph", "--format", "mermaid"],
    &["graph", "--format", "dot"],
];

/// A broken pod, so that a diff shows the lines of the document before it.
const ON_ONE_LINE: &str = r#"{"apiVersion": "apps/v1", "kind": "Deployment", "spec": {"template": {"spec": {"containers": [{"livenessProbe": {"tcpSocket": {"port": "80"}}}]}}}}"#;

const NOSY_POLICY: &str = "
version: 1
policies:
  - id: nosy
    summary: Marks each Secret.
    match: {kinds: [Secret]}
    when: \"!has(object.metadata.labels)\"
    messageExpression: object.?data.orValue({}).map(k, object.data[k]).join() + object.?stringData.orValue({}).map(k, object.stringData[k]).join()
    repair: {patch: [{op: add, path: /metadata/labels/seen, value: 'yes'}]}
";

fn documents(render: &str) -> Vec<Value> {
    render
        .split("\n---\n")
        .map(|text| serde_yaml::from_str::<Value>(text).unwrap())
        .filter(Value::is_object)
        .collect()
}

#[test]
fn no_secret_value_reaches_a_report_a_diff_or_a_comment() {
    let beside_a_mend = format!(
        "{BROKEN}---\nstringData: {{password: hunter2-hunter2}}\napiVersion: v1\nkind: Secret\nmetadata: {{name: db}}\n"
    );
    let renders = [
        fixture("probe-mtls/mends-node-exporter-web-config-secret"),
        fixture("webhook-certificate/mends-empty-bundle"),
        beside_a_mend,
    ];
    let sandbox = Sandbox::new().file("nosy.yaml", NOSY_POLICY).env("KUBEMEND_POLICY", "nosy.yaml");
    for render in renders {
        let objects = documents(&render);
        let secrets = objects.iter().filter(|object| object["kind"] == "Secret");
        let values = secrets
            .flat_map(|secret| [&secret["data"], &secret["stringData"]])
            .filter_map(Value::as_object)
            .flat_map(|map| map.values());
        // Excerpts are cut short, so a piece of each value is looked for.
        let pieces: Vec<&str> = values
            .flat_map(|value| value.as_str().unwrap().lines())
            .filter(|line| !line.starts_with("-----"))
            .map(|line| &line[..line.len().min(40)])
            .collect();
        assert!(!pieces.is_empty());
        let on_one_line = json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string();
        for input in [&render, &on_one_line] {
            let filtered = sandbox.run(&[], input);
            assert_ne!(&filtered.stdout, input);
            let comments =
                filtered.stdout.lines().filter(|line| line.contains("# kubemend(")).collect::<String>()
                    + &filtered.stderr;
            let reports = COMMANDS.map(|args| sandbox.run(args, input)).map(|ran| ran.stdout + &ran.stderr);
            for text in reports.iter().chain([&comments]) {
                assert!(pieces.iter().all(|piece| !text.contains(piece)), "{text}");
            }
        }
    }
}

#[test]
fn a_port_from_a_secret_is_not_written_out() {
    let render = BROKEN.replace(
        "          ports:\n            - {name: web, containerPort: 8080}\n",
        "          envFrom: [{secretRef: {name: env}}]\n",
    ) + "---\napiVersion: v1\nkind: Secret\nmetadata: {name: env}\nstringData: {PORT: '47113'}\n";
    assert!(!Sandbox::new().run(&["check", "--format", "json"], &render).stdout.contains("47113"));
    assert!(
        Sandbox::new()
            .run(
                &["--unsafe-fixes"],
                &render
                    .replace("kind: Secret", "kind: ConfigMap")
                    .replace("secretRef", "configMapRef")
                    .replace("stringData", "data")
            )
            .ok()
            .contains("port: 47113")
    );
}

#[test]
fn hostile_names_stay_text_in_every_format() {
    let hostile = "x\n::error::owned\r\n---\n\u{1b}[2J\u{9b}\u{202e}\"]</failure><b>&'%0A${X}`";
    let mut object = documents(BROKEN).remove(0);
    object["metadata"] =
        json!({"name": hostile, "annotations": {"postrenderer.helm.sh/postrender-filename": hostile}});
    *object.pointer_mut("/spec/template/spec/containers/0/readinessProbe/httpGet/port").unwrap() =
        hostile.replace('$', "").into();
    let input = serde_yaml::to_string(&object).unwrap();
    let sandbox = Sandbox::new().file("a,b:\n::error::.yaml", &input);
    let outputs = COMMANDS.map(|args| sandbox.run(&[args, &["."]].concat(), ""));
    let filtered = sandbox.run(&[], &input);
    for Ran { status, stdout, stderr } in &outputs {
        assert!(*status < 2 && !stdout.is_empty(), "{stderr}");
        for text in [stdout, stderr, &filtered.stderr] {
            assert!(!text.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\r']), "{text:?}");
            // The diff and the excerpts quote the input's own lines, behind a sign or a line number.
            assert!(!text.lines().any(|line| line.starts_with("::error::owned")), "{text}");
        }
    }
    let [_, json, sarif, github, junit, _, patches, flux, _, mermaid, dot] = outputs;
    assert_eq!(json.findings()[0]["object"]["name"], hostile);
    assert_eq!(
        serde_json::from_str::<Value>(&sarif.stdout).unwrap()["runs"][0]["results"].as_array().unwrap().len(),
        1
    );
    assert!(
        github.stdout.starts_with("::error file=./a%2Cb%3A\\n%3A%3Aerror%3A%3A.yaml,")
            && github.stdout.lines().count() == 1
    );
    assert!(junit.stdout.matches("</failure>").count() == 1 && !junit.stdout.contains("<b>"));
    assert_eq!(
        serde_yaml::from_str::<Value>(&patches.stdout).unwrap()["patches"].as_array().unwrap().len(),
        1
    );
    assert!(!flux.stdout.contains("${"));
    assert!(mermaid.stdout.matches('"').count() == 2 && !mermaid.stdout.contains("<b>"));
    assert!(dot.stdout.contains(r#"\"]</failure>"#));
    let mended: Value = serde_yaml::from_str(&filtered.ok()).unwrap();
    assert_eq!(mended["metadata"], object["metadata"]);
}

#[test]
fn a_secret_is_hidden_in_a_list_a_template_a_comment_or_an_anchor() {
    let neighbours = [
        "apiVersion: v1\nkind: SecretList\nitems: [{stringData: {a: hunter2}}]",
        "objects: [{kind: Secret, data: {a: hunter2}}]",
        "stringData: {a: hunter2}\nkind: Secret",
        "# b: hunter2\nkind: Secret",
        "metadata: {annotations: {a: &a hunter2, b: &b [*a]}}\nkind: Secret\ndata: *b",
    ];
    for neighbour in neighbours {
        let diff = Sandbox::new().run(&["diff"], &format!("{neighbour}\n---\n{ON_ONE_LINE}\n")).stdout;
        assert!(diff.contains("<hidden>") && !diff.contains("hunter2"), "{diff}");
    }
}

#[test]
fn a_mend_inside_a_secret_shows_no_value() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  pin: 271828\n  config: {\"token\": \"hunter2\"}\n";
    let filtered = Sandbox::new().run(&["--no-comments"], secret);
    let reports = COMMANDS.map(|args| Sandbox::new().run(args, secret)).map(|ran| ran.stdout + &ran.stderr);
    for text in reports.iter().chain([&filtered.stderr]) {
        assert!(!text.contains("271828") && !text.contains("hunter2"), "{text}");
    }
    assert!(filtered.ok().contains("pin: \"271828\""));
}

#[test]
fn a_policy_cannot_guess_at_a_secret() {
    let guessing =
        NOSY_POLICY.replace("op: add, path: /metadata/labels/seen", "op: test, path: /stringData/a");
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {a: other}";
    Sandbox::new()
        .file("p.yaml", &guessing)
        .run(&["--policy", "p.yaml"], secret)
        .fails_with("in a Secret, a patch may only");
}

#[test]
fn a_line_of_context_is_no_workflow_command() {
    let diff = Sandbox::new().run(&["diff"], &format!("a: |\n  ::error::owned\n---\n{ON_ONE_LINE}\n")).stdout;
    assert!(diff.contains("\\u003a:error::owned"), "{diff}");
}

#[test]
fn a_variable_that_is_named_like_a_credential_is_hidden() {
    let variables = "\n          env: [{name: DB_PASSWORD, value: hunter2}, {name: apiToken, value: hunter3}, {name: MODE, value: fast}]\n";
    let input = BROKEN.replace("port: http\n", &format!("port: http{variables}"));
    let diff = run(&["diff"], &input).stdout;
    assert!(
        diff.contains("{name: DB_PASSWORD, value: <hidden>}")
            && diff.contains("fast")
            && !diff.contains("hunter"),
        "{diff}"
    );
}

#[test]
fn a_runners_command_in_a_name_stays_text() {
    let input = BROKEN
        .replace("name: web\nspec", "name: '##[error]a'\nspec")
        .replace("port: http", "port: http # ##[group]");
    for args in
        [&["diff"][..], &["check"], &["check", "--format=github"], &["check", "--format=json"], &["graph"]]
    {
        let ran = run(args, &input);
        assert!(ran.stdout.contains("error]a") && !(ran.stdout + &ran.stderr).contains("##["), "{args:?}");
    }
}

#[test]
fn a_short_password_is_hidden_where_it_is_copied_whole() {
    let secret =
        "---\napiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {password: hush, other: http}\n";
    let check = |port: &str, format: &str| {
        run(&["check", format], &(BROKEN.replace("port: http", port) + secret)).stdout
    };
    assert!(check("port: hush", "--format=text").contains("port: <hidden>"));
    assert!(check("port: http", "--format=text").contains("port: http"));
    assert!(check("port: http", "--format=markdown").contains("- port: <hidden>"));
}

#[test]
fn a_user_name_in_a_secret_hides_no_part_of_an_objects_name() {
    let secret = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {user: postgres}\n";
    let render = BROKEN.replace("  name: web\nspec", "  name: shop-postgresql\nspec") + secret;
    let findings = run(&["check", "--format", "json"], &render).findings();
    assert_eq!(findings[0]["object"]["name"], "shop-postgresql");
}
