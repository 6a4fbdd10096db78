use crate::support::{BROKEN, Sandbox, run};

fn alias_bomb() -> String {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(", "));
    std::iter::once("a0: &a0 x\n".to_owned()).chain((1..12).map(level)).collect()
}

#[test]
fn each_limit_is_named_and_cannot_be_passed_over() {
    let past = [
        ("---\n".repeat(500_001), "past the limit of 500000 documents"),
        (
            format!("a: {}{{k: [{}]}}{}", "{<<: ".repeat(150), "1,".repeat(9_000), "}".repeat(150)),
            "aliases expand past the limit",
        ),
        (alias_bomb(), "aliases expand past the limit of 64 MiB"),
        ("a: ".to_owned() + &"[".repeat(100_000), "deeper than the limit of 200 levels"),
        (
            format!("{{\"a\": {}{}}}", "[".repeat(100_000), "]".repeat(100_000)),
            "deeper than the limit of 200 levels",
        ),
        (format!("a: [{}]", "1,".repeat(3_400_000)), "past the limit of 3355443 keys and values"),
    ];
    for (input, limit) in past {
        run(&["--pass-unreadable"], &input).fails_with(limit);
    }
}

#[test]
fn the_size_limit_can_be_moved() {
    run(&["--max-size", "100"], BROKEN)
        .fails_with("past the size limit of 100 bytes; raise it with --max-size");
    run(&["--max-size", "1KiB"], BROKEN).ok();
    run(&["--max-size", "much"], BROKEN).fails_with("`much` is no size");
}

#[test]
fn our_own_files_have_limits_too() {
    Sandbox::new()
        .file(".kubemend.yaml", &alias_bomb())
        .run(&[], "")
        .fails_with("aliases expand past the limit of 1 MiB");
    Sandbox::new()
        .file("p.yaml", &"#".repeat(2 << 20))
        .run(&["--policy", "p.yaml"], "")
        .fails_with("past the limit of 1 MiB");
}

#[test]
fn an_embedded_file_that_cannot_be_read_is_no_evidence() {
    let files = serde_json::json!({
        "a.yaml": alias_bomb(), "b.json": "[".repeat(100_000), "c.hcl": "a = ".to_owned() + &"[".repeat(100_000),
        "d.hcl": "a = ".to_owned() + &"!-".repeat(50_000), "e.conf": "a {".repeat(100_000), "f.hcl": "a = \"".to_owned() + &"${\"".repeat(50_000),
    });
    let doubling: String =
        (1..60).map(|n| format!("            - {{name: V{n}, value: $(V{0})$(V{0})}}\n", n - 1)).collect();
    let render = format!(
        "{BROKEN}          image: nats\n          env:\n            - {{name: V0, value: x}}\n{doubling}          volumeMounts: [{{name: c, mountPath: /c}}]\n      \
         volumes: [{{name: c, configMap: {{name: c}}}}]\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: c}}\ndata: {files}\n"
    );
    assert!(run(&["--no-comments"], &render).ok() == render.replace("port: http", "port: web"));
}

#[test]
fn a_dump_of_a_cluster_may_be_one_large_list() {
    let item = format!(
        "- {{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}, sizes: [{}]}}\n",
        "1,".repeat(1_000)
    );
    let dump = format!("apiVersion: v1\nkind: List\nitems:\n{}", item.repeat(1_100));
    Sandbox::new().file("dump.yaml", &dump).run(&["--context=dump.yaml"], BROKEN).ok();
}

#[test]
fn a_baseline_may_have_many_findings() {
    let entry = |n: usize| {
        format!(
            "  - {{object: Deployment web-{n}, policy: probe-port, path: /{}, fingerprint: f{n}, from: a}}\n",
            "p".repeat(100)
        )
    };
    let baseline = format!("version: 1\nfindings:\n{}", (0..8_000).map(entry).collect::<String>());
    let sandbox = Sandbox::new().file("known.yaml", &baseline);
    sandbox.run(&["check", "--baseline=known.yaml", "--update-baseline"], BROKEN).ok();
    assert_eq!(sandbox.read("known.yaml").matches("fingerprint").count(), 8_001);
}
