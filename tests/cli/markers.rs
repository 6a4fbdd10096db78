//! Plants a marker in each place where a credential can enter, and looks for it wherever it could leave.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::support::{BROKEN, RELEASE, Sandbox};

const SEED: [u8; 32] = [7; 32];
/// A word, a token and a number, as each is hidden by other rules.
const SHAPES: [&str; 3] = ["[a-z]{9,14}", "[a-z]{3}[A-Z]{3}[0-9]{2}[a-z0-9]{4,8}", "[1-9][0-9]{8,11}"];
const COMMANDS: [&[&str]; 9] = [
    &["check", "--report=report.json", "--baseline=known.yaml", "--update-baseline"],
    &["check"],
    &["check", "--format=sarif"],
    &["check", "--format=github"],
    &["check", "--format=junit"],
    &["check", "--format=markdown"],
    &["diff"],
    &["patches", "--objects=objects.yaml"],
    &["graph"],
];
const WRITTEN: [&str; 4] = ["report.json", "known.yaml", "objects.yaml", "arguments.log"];
const DATABASE: &str = "---\napiVersion: v1\nkind: Service\nmetadata: {name: shop-db}\nspec:\n  selector: {app: db}\n  ports: [{name: postgres, port: 5432}]\n";
const SECRET: &str = "---\napiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n";

/// Runs `check` on a marker of each shape.
fn for_markers(check: impl Fn(&str)) {
    let mut runner =
        TestRunner::new_with_rng(Config::default(), TestRng::from_seed(RngAlgorithm::ChaCha, &SEED));
    for shape in SHAPES {
        check(&shape.new_tree(&mut runner).unwrap().current());
    }
}

fn planted(text: &str, marker: &str) -> String {
    text.replace("MARKER64", &BASE64_STANDARD.encode(marker)).replace("MARKER", marker)
}

/// A fault that quotes the marker, as if a template had copied it there.
fn with_copy() -> String {
    BROKEN.replace("port: http", "port: x-MARKER")
}

/// Lines right after the fault, where excerpts and diffs show them.
fn beside_fault(lines: &str) -> String {
    format!("{BROKEN}          {lines}\n{DATABASE}")
}

#[track_caller]
fn assert_kept_in(sandbox: &Sandbox, input: &[&str], marker: &str, place: &str) {
    let mut said = String::new();
    for command in COMMANDS {
        let ran = sandbox.run(&[command, input, &["--unsafe-fixes"]].concat(), "");
        said += &(ran.stdout + &ran.stderr);
    }
    for name in WRITTEN.into_iter().filter(|name| sandbox.path(name).exists()) {
        said += &sandbox.read(name);
    }
    // Otherwise the place was never shown, and the test proves nothing.
    assert!(said.contains("<hidden>"), "{place}\n{said}");
    let encoded = BASE64_STANDARD.encode(marker);
    let leaks: Vec<&str> =
        said.lines().filter(|line| line.contains(marker) || line.contains(&encoded)).collect();
    assert!(leaks.is_empty(), "{place}\n{leaks:#?}");
}

fn assert_all_kept(renders: &[String]) {
    for_markers(|marker| {
        for render in renders {
            let sandbox = Sandbox::new().file("in.yaml", &planted(render, marker));
            assert_kept_in(&sandbox, &["in.yaml"], marker, render);
            let filtered = sandbox.run(&["--unsafe-fixes"], &planted(render, marker));
            assert!(!filtered.stderr.contains(marker), "{filtered:?}");
        }
    });
}

#[test]
fn from_a_secret_whole_or_malformed() {
    let bodies = [
        "stringData: {word: 'MARKER'}",
        "data: {word: MARKER64}",
        "  stringData:\n    word: MARKER",
        "  labels:\n    stringData: {word: MARKER}",
        "stringData:\nword: MARKER",
        "stringData: [MARKER]",
        "stringData:\n  word: {MARKER}",
        "stringData:\n  url: postgres://shop:MARKER@db/shop",
        "stringData:\n  config: |\n    user: shop\n    password: MARKER",
    ];
    assert_all_kept(&bodies.map(|body| format!("{}{SECRET}{body}\n", with_copy())));
}

#[test]
fn from_a_place_with_a_credentials_name() {
    let lines = [
        "env: [{name: DB_PASSWORD, value: MARKER}]",
        "env: [{name: API_TOKEN, value: [MARKER]}]",
        "env: [{name: SECRET_KEY, valeu: x, value: {a: MARKER}}]",
        "args: [--password, MARKER]",
        "args: [--client-secret=MARKER]",
        "password: MARKER",
        "    httpHeaders: [{name: Authorization, value: Basic MARKER}]",
    ];
    let mut renders = lines.map(beside_fault).to_vec();
    renders.push(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {db-pass: MARKER, size: 1}\n".to_owned(),
    );
    assert_all_kept(&renders);
}

#[test]
fn from_a_url_or_connection_string() {
    let values = [
        "postgres://shop:MARKER@shop-db:5433/shop",
        "http://MARKER@shop-db:5433",
        "http://shop-db:5433/?token=MARKER",
        "shop:MARKER@tcp(shop-db:5433)/shop",
        "Host=shop-db:5433;Password=MARKER;",
    ];
    assert_all_kept(
        &values.map(|value| beside_fault(&format!("env: [{{name: DATABASE, value: '{value}'}}]"))),
    );
}

#[test]
fn from_the_context() {
    for_markers(|marker| {
        let sandbox = Sandbox::new()
            .file("in.yaml", &planted(&with_copy(), marker))
            .file("dump.yaml", &planted(&format!("{SECRET}data: {{word: MARKER64}}"), marker));
        assert_kept_in(&sandbox, &["in.yaml", "--context=dump.yaml"], marker, "context");
    });
}

/// With a `helm` that copies the marker into a fault, and one that fails and quotes it.
fn assert_kept_by_renders(files: &[(&str, &str)], input: &[&str]) {
    for_markers(|marker| {
        let mut sandbox = Sandbox::new().chart_that_renders(&planted(&with_copy(), marker));
        for (name, text) in files {
            sandbox = sandbox.file(name, &planted(text, marker));
        }
        let input: Vec<String> = input.iter().map(|word| planted(word, marker)).collect();
        let input: Vec<&str> = input.iter().map(String::as_str).chain(["--render", "--offline"]).collect();
        assert_kept_in(&sandbox, &input, marker, &format!("{files:?}"));
        let failing = sandbox.program("helm", &format!("echo 'cannot use {marker} here' >&2; exit 1"));
        let ran = failing.run(&[&["check"], &input[..]].concat(), "");
        assert!(ran.status == 2 && ran.stderr.contains("cannot use <hidden> here"), "{ran:?}");
    });
}

#[test]
fn from_set_or_a_values_file() {
    assert_kept_by_renders(&[], &["shop", "--set=replicas=2,auth.password=MARKER"]);
    assert_kept_by_renders(&[], &["shop", "--set=env[0].name=API_KEY", "--set=env[0].value=MARKER"]);
    assert_kept_by_renders(&[("mine.txt", "auth: {token: MARKER}")], &["shop", "--values=mine.txt"]);
}

#[test]
fn from_a_release_of_a_repository() {
    let by_path = format!(
        "{RELEASE}  valuesFrom: [{{kind: Secret, name: db, valuesKey: word, targetPath: motto}}]\n{SECRET}data: {{word: MARKER64}}"
    );
    let whole = format!(
        "{RELEASE}  valuesFrom: [{{kind: Secret, name: db}}]\n{SECRET}stringData: {{values.yaml: 'motto: MARKER'}}"
    );
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: shop}\nspec:\n  source:\n    repoURL: https://example.com/ours\n    path: shop\n    helm: {parameters: [{name: db.password, value: 'MARKER'}]}\n";
    for release in [&by_path, &whole, application] {
        assert_kept_by_renders(&[("apps/shop.yaml", release)], &["apps"]);
    }
}

#[test]
fn from_the_address_of_a_repository() {
    let release = RELEASE.replace("GitRepository", "HelmRepository")
        + "---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\nmetadata: {name: flux-system}\nspec: {url: 'https://bot:MARKER@charts.example'}\n";
    for_markers(|marker| {
        let sandbox = Sandbox::new()
            .file("apps/shop.yaml", &planted(&release, marker))
            .file(
                "apps/web/kustomization.yaml",
                &planted("resources: ['https://MARKER@git.example/a/b//c']", marker),
            )
            .program("helm", "[ \"$1\" = repo ] || { cat \"$HELM_REPOSITORY_CONFIG\" >&2; exit 1; }")
            .program("kustomize", "exit 1");
        assert_kept_in(&sandbox, &["--render", "--offline", "apps"], marker, "offline");
        assert_kept_in(&sandbox, &["--render", "apps"], marker, "online");
        assert!(sandbox.read("arguments.log").contains("source/shop"));
    });
}

#[test]
fn into_a_command_that_reproduces_or_a_written_patch() {
    for_markers(|marker| {
        let script =
            format!("if grep -q '\"on\":true'; then cat <<'END'\n{BROKEN}END\nelse cat \"$TOP/.render\"; fi");
        let healthy = BROKEN.replace("port: http", "port: web");
        let sandbox = Sandbox::new()
            .chart_that_renders(&healthy)
            .file("shop/values.yaml", "'on': false")
            .file("shop/templates/switch.yaml", "{{ if .Values.on }}{{ end }}")
            .program("helm", &script);
        let set = format!("--set=auth.password={marker}");
        for format in ["text", "json", "sarif", "github", "junit", "markdown"] {
            let ran = sandbox.run(
                &["check", "--render", "--vary", "--max-renders=12", "shop", &set, "--format", format],
                "",
            );
            assert!(ran.stdout.contains("auth.password=") && !ran.stdout.contains(marker), "{ran:?}");
        }
        let render = planted(&format!("{}{SECRET}data: {{word: MARKER64}}", with_copy()), marker);
        let sandbox = Sandbox::new().chart_that_renders(&render).file("apps/shop.yaml", RELEASE);
        let ran = sandbox.run(&["patches", "--render", "--write", "--unsafe-fixes", "apps"], "");
        assert!(!sandbox.read("apps/shop.yaml").contains(marker) && !ran.stderr.contains(marker), "{ran:?}");
    });
}

#[test]
fn from_a_file_that_is_not_ours_or_a_command_that_is_wrong() {
    let texts = [
        "https://bot:MARKER@git.example",
        "MARKER: 1",
        "version: MARKER",
        "- MARKER",
        "version: 1\nfindings: xMARKER",
    ];
    for_markers(|marker| {
        for text in texts {
            let sandbox = Sandbox::new().file("file", &planted(text, marker));
            for flag in ["--config=file", "--policy=file", "--baseline=file"] {
                let ran = sandbox.run(&["check", flag], BROKEN);
                assert!(
                    ran.status == 2 && ran.stderr.contains("file:") && !ran.stderr.contains(marker),
                    "{ran:?}"
                );
            }
        }
        for word in ["auth.password=MARKER", "--set=password=a,MARKER"] {
            let ran = Sandbox::new().run(&["check", "--render", &planted(word, marker), "."], "");
            assert!(ran.status == 2 && !ran.stderr.contains(marker), "{ran:?}");
        }
    });
}

#[test]
fn a_private_value_hides_no_word_of_a_sentence() {
    let plain = Sandbox::new().chart_that_renders(BROKEN);
    let values = "a: 1\nb: In\nc: in\nd: error\ne: container\nf: readinessProbe\ng: the\n";
    let secret =
        format!("{BROKEN}{SECRET}stringData: {{password: container, token: 'the port', pin: '1'}}\n");
    let private = Sandbox::new().chart_that_renders(&secret).file("mine.txt", values);
    let page = |sandbox: &Sandbox, flags: &[&str]| {
        let page =
            sandbox.run(&[&["check", "--render", "shop", "--format=markdown"], flags].concat(), "").stdout;
        page.replace("2 objects", "1 object").replace(" --values mine.txt", "")
    };
    assert!(page(&plain, &[]).contains("1 error and 0 warnings in 1 object"));
    assert_eq!(page(&private, &["-f", "mine.txt"]), page(&plain, &[]));
}
