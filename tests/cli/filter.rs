use std::fs::File;
use std::io::Write;
use std::process::Stdio;

use crate::support::{BROKEN, Sandbox, fixture, run};

const UNREADABLE: &str =
    "---\n# Source: shop/templates/bad.yaml\napiVersion: v1\nkind: ConfigMap\ndata:\n  a: b: c\n";

#[test]
fn only_the_mended_value_changes_and_stderr_says_so() {
    let ran = run(&["--no-comments"], BROKEN);
    assert_eq!(
        ran.stderr,
        "kubemend: mended[probe-port] Deployment web: readinessProbe now calls port \"web\", not \"http\"\n"
    );
    assert_eq!(ran.ok(), BROKEN.replace("port: http", "port: web"));
}

#[test]
fn input_without_objects_passes_through() {
    for text in ["", "\n", "# only a comment", "---\n---\nnull\n", "Pulled: example.com/chart\n"] {
        assert_eq!(run(&[], text).ok(), text);
    }
}

#[test]
fn an_unreadable_document_fails_with_its_place_unless_it_may_pass() {
    let input = format!("{BROKEN}{UNREADABLE}");
    run(&[], &input).fails_with(
        "<stdin>:23:7: mapping values are not allowed in this context (in shop/templates/bad.yaml)",
    );
    assert_eq!(
        run(&["--pass-unreadable", "--no-comments"], &input).ok(),
        input.replace("port: http", "port: web")
    );
    let from_helm_4 = "kind: X\nmetadata:\n  annotations:\n    postrenderer.helm.sh/postrender-filename: 'a/b.yaml'\nx: .inf\n";
    run(&[], from_helm_4).fails_with("(in a/b.yaml)");
}

#[test]
fn fail_on_counts_what_is_left_and_keeps_stdout_empty() {
    run(&["--fail-on", "warning"], BROKEN).ok();
    let dormant = fixture("monitor-port/holds-ambiguous-two-metrics-ports");
    assert_eq!(run(&["--fail-on", "error"], &dormant).ok(), dormant);
    let ran = run(&["--fail-on", "warning"], &dormant);
    assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
    assert!(ran.stderr.contains("warning[monitor-port]"));
}

#[test]
fn check_counts_mendable_findings_too() {
    let statuses =
        [&["check"][..], &["check", "--fail-on", "never"], &["check", "--ignore", "probe-port"], &["diff"]];
    assert_eq!(statuses.map(|args| run(args, BROKEN).status), [1, 0, 0, 1]);
}

#[test]
fn the_report_is_written_beside_the_output_or_nothing_is() {
    let sandbox = Sandbox::new();
    sandbox.run(&["--report", "report.json"], BROKEN).ok();
    assert_eq!(sandbox.read("report.json"), run(&["check", "--format", "json"], BROKEN).stdout);
    sandbox.run(&["--report", "missing/report.json"], BROKEN).fails_with("cannot write missing/report.json");
}

#[test]
fn anchored_probes_are_mended_together() {
    let text =
        BROKEN.replace("readinessProbe:", "readinessProbe: &probe") + "          livenessProbe: *probe\n";
    assert_eq!(run(&["--no-comments"], &text).ok(), text.replace("port: http", "port: web"));
}

#[test]
fn an_anchor_that_a_healthy_container_shares_is_left_alone() {
    let other = "        - name: other\n          ports: [{name: http, containerPort: 9090}]\n          readinessProbe: *probe\n";
    let text = BROKEN.replace("readinessProbe:", "readinessProbe: &probe") + other;
    let ran = run(&[], &text);
    assert!(ran.stderr.contains("through a YAML anchor"), "{ran:?}");
    assert_eq!(ran.ok(), text);
}

#[test]
fn later_rounds_are_located_in_the_original_input() {
    let input = fixture("route-backend/mends-name-and-port-both-stale");
    let findings = run(&["check", "--format", "json"], &input).findings();
    let lines: Vec<&str> = findings
        .iter()
        .map(|finding| input.lines().nth(finding["line"].as_u64().unwrap() as usize - 1).unwrap().trim())
        .collect();
    assert_eq!(lines, ["name: shop", "number: 8080"]);
}

fn status_with_stdout(args: &[&str], input: &str, stdout: Stdio) -> Option<i32> {
    let sandbox = Sandbox::new();
    let mut child =
        sandbox.process(args).stdin(Stdio::piped()).stdout(stdout).stderr(Stdio::null()).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait().unwrap().code()
}

#[test]
fn a_closed_pipe_is_no_success_and_hides_no_failing_status() {
    assert_eq!(status_with_stdout(&[], BROKEN, Stdio::piped()), Some(2));
    assert_eq!(status_with_stdout(&["check"], BROKEN, Stdio::piped()), Some(1));
    assert_eq!(status_with_stdout(&["patches"], BROKEN, Stdio::piped()), Some(2));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_failure() {
    for args in [&[][..], &["check"], &["diff"]] {
        assert_eq!(status_with_stdout(args, BROKEN, File::create("/dev/full").unwrap().into()), Some(2));
    }
    run(&["--report", "/dev/full"], BROKEN).fails_with("No space left on device");
}

#[test]
fn an_error_names_a_character_that_looks_like_a_space() {
    run(&[], &BROKEN.replace("    spec:", "\tspec:")).fails_with("has a tab where YAML needs spaces");
    run(&[], &BROKEN.replace("      labels:", "\u{a0}     labels:"))
        .fails_with("has a no-break space (U+00A0)");
}

#[test]
fn a_certificate_gains_over_a_hundred_names() {
    let render = fixture("certificate-dns-names/mends-after-stale-service");
    let documents: Vec<&str> = render.split("---\n").collect();
    let caller = |index: usize| {
        let service = documents[2].replace("guard-webhook", &format!("hook{index}"));
        let hook = format!(
            "{{name: a.example.com, clientConfig: {{service: {{name: hook{index}, namespace: shop}}}}}}"
        );
        let head = documents[5]
            .split("webhooks:")
            .next()
            .unwrap()
            .replace("name: guard", &format!("name: hook{index}"));
        format!("---\n{service}---\n{head}webhooks: [{hook}]\n")
    };
    let mended = run(&["-n", "shop"], &(render.clone() + &(0..120).map(caller).collect::<String>())).ok();
    assert!((0..120).all(|index| mended.contains(&format!("    - hook{index}.shop.svc\n"))));
}

#[test]
fn a_tls_host_fits_the_rule_that_repeats_it_with_a_trailing_dot() {
    let render = fixture("route-tls/holds-host-in-no-rule")
        .replace("store.example.com", "shop.example.com")
        .replace("shop.example.com", "shop.example.com.");
    // The API server refuses such a host, which is invalid-value's to say.
    assert!(
        Sandbox::new().run(&["check", "--format=json", "--select=route-tls"], &render).findings().is_empty()
    );
}
