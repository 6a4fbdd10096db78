use crate::support::{BROKEN, Ran, Sandbox, fixture};

/// A policy on Deployments, whose other keys are `rest`.
fn policy(id: &str, rest: &str) -> String {
    let rest: String = rest.lines().map(|line| format!("    {line}\n")).collect();
    format!("  - id: {id}\n    summary: s\n    match: {{kinds: [Deployment]}}\n{rest}")
}

fn run(policies: &[String], args: &[&str]) -> Ran {
    let sandbox = Sandbox::new().file("p.yaml", &format!("version: 1\npolicies:\n{}", policies.concat()));
    sandbox.env("KUBEMEND_POLICY", "p.yaml").env("KUBEMEND_IGNORE", "probe-port").run(args, BROKEN)
}

fn setting(id: &str, path: &str, when: &str, value: &str) -> String {
    policy(
        id,
        &format!("when: \"{when}\"\nrepair:\n  patch: [{{op: add, path: {path}, expression: \"{value}\"}}]"),
    )
}

#[test]
fn a_mistake_is_reported_at_load_with_file_and_line() {
    let mistakes = [
        (
            "when: size(service(object)) > 0",
            "p.yaml:6:11: unknown function `service`; did you mean `services`?",
        ),
        ("when: false && object.kind.shout()", "p.yaml:6:11: unknown function `shout`"),
        ("when: objekt.kind == 'x'", "p.yaml:6:11: unknown variable `objekt`; did you mean `object`?"),
        ("when: variables.x", "unknown variable `variables.x`"),
        ("when: object.kind ==", "p.yaml:6:11: invalid CEL"),
        ("when: certificate(object) == null", "call it as certificate(object, port)"),
        (
            "when: 'true'\nmesage: x",
            "p.yaml:7:5: policies[0]: unknown field `mesage`; did you mean `message`?",
        ),
        ("when: 'true'\nrepair: {patch: [{op: add, path: /a}]}", "take either `value` or `expression`"),
        ("when: 'true'\nrepair: {patch: [{op: remove, path: a}]}", "p.yaml:7:41: this is no JSON Pointer"),
    ];
    for (rest, message) in mistakes {
        run(&[policy("mine", rest)], &["explain"]).fails_with(message);
    }
    run(&[policy("mine", "when: 'true'"), policy("mine", "when: 'true'")], &["explain"])
        .fails_with("p.yaml:7:9: the id `mine` is taken");
}

#[test]
fn a_failure_at_run_time_names_the_policy_the_object_and_the_line() {
    run(&[policy("mine", "when: object.spec.replicas > 1")], &[])
        .fails_with("the policy mine failed: on Deployment web: p.yaml:6:11: No such key: replicas");
    run(&[policy("mine", "variables: {r: object.spec.replicas}\nwhen: variables.r > 1")], &[])
        .fails_with("p.yaml:6:20: No such key: replicas");
    run(&[setting("mine", "/metadata/name", "true", "'other'")], &[])
        .fails_with("may not change an object's apiVersion, kind, name or namespace");
}

#[test]
fn numbers_are_ints_and_missing_parents_are_created() {
    let port = "object.spec.template.spec.containers[0].ports[0].containerPort + 1";
    let output = run(&[setting("mine", "/spec/a/b/-", "!has(object.spec.a)", port)], &["--no-comments"]).ok();
    assert_eq!(output, format!("{BROKEN}  a:\n    b:\n      - 8081\n"));
}

#[test]
fn a_policy_that_never_settles_is_named() {
    let counting = setting("counting", "/spec/replicas", "true", "object.spec.?replicas.orValue(0) + 1");
    run(&[counting], &[]).fails_with("the policy counting never settles");
}

#[test]
fn repairs_that_contradict_are_both_withheld() {
    let wanting =
        |id: &str, replicas: &str| setting(id, "/spec/replicas", "!has(object.spec.replicas)", replicas);
    let ran = run(&[wanting("two", "2"), wanting("three", "3")], &[]);
    assert_eq!(ran.stderr.matches("wants another value in the same place").count(), 2);
    assert_eq!(ran.ok(), BROKEN);
}

#[test]
fn repairs_that_create_one_map_land_in_turn() {
    let labelling = |key: &str| {
        setting(
            key,
            &format!("/metadata/labels/{key}"),
            &format!("!object.metadata.?labels.?{key}.hasValue()"),
            "'x'",
        )
    };
    let output = run(&[labelling("a"), labelling("b")], &["--no-comments"]).ok();
    assert_eq!(
        output,
        BROKEN.replace("  name: web\nspec", "  name: web\n  labels:\n    a: x\n    b: x\nspec")
    );
}

#[test]
fn a_users_policy_gets_patches_and_reports() {
    let policies = [setting("mine", "/spec/replicas", "!has(object.spec.replicas)", "2")];
    assert!(run(&policies, &["patches"]).ok().contains("{op: add, path: /spec/replicas, value: 2}"));
    assert_eq!(run(&policies, &["check", "--format", "json"]).findings()[0]["policy"], "mine");
}

#[test]
fn an_expression_that_would_run_away_is_stopped() {
    let ten = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
    let loops = format!("{}true{}", format!("{ten}.all(x, ").repeat(12), ")".repeat(12));
    let doubling = format!("size(['aaaaaaaaaaaaaaaa']{}) > 0", ".map(x, x + x)".repeat(45));
    let nesting = format!("size([1]{}) > 0", ".map(x, [x, x])".repeat(45));
    for when in [loops, doubling, nesting] {
        run(&[policy("mine", &format!("when: \"{when}\""))], &[]).fails_with("past the cost limit");
    }
    run(&[policy("mine", &format!("when: {}1 > 0", "1 + ".repeat(900)))], &[]).fails_with("limit");
    run(&[policy("mine", &format!("when: {}true{}", "(".repeat(2000), ")".repeat(2000)))], &[])
        .fails_with("limit");
}

#[test]
fn a_loop_over_a_map_takes_its_keys_in_order() {
    let keys = "{'e': 1, 'b': 1, 'f': 1, 'a': 1, 'd': 1, 'c': 1}.map(key, key).join()";
    assert!(
        run(&[setting("mine", "/spec/a", "!has(object.spec.a)", keys)], &[]).ok().ends_with("  a: abcdef\n")
    );
}

#[test]
fn removing_many_items_of_one_list_settles() {
    let policy = "version: 1\npolicies:\n  - {id: mine, summary: s, match: {kinds: [Service], each: /spec/ports/*}, when: self.port > 1,\n     \
                  repair: {patch: [{op: remove, path: ''}]}}";
    let service = |count: u16| {
        format!(
            "apiVersion: v1\nkind: Service\nspec:\n  ports:\n{}",
            (1..=count).map(|port| format!("  - port: {port}\n")).collect::<String>()
        )
    };
    assert_eq!(
        Sandbox::new()
            .file("p.yaml", policy)
            .run(&["--policy", "p.yaml", "--no-comments"], &service(20))
            .ok(),
        service(1)
    );
}

#[test]
fn a_patch_cannot_grow_without_bound() {
    let copies: Vec<String> =
        (0..30).map(|n| format!("{{op: copy, from: /spec, path: /spec/c{n}}}")).collect();
    run(&[policy("mine", &format!("when: 'true'\nrepair: {{patch: [{}]}}", copies.join(", ")))], &[])
        .fails_with("copies more than the limit of 256 KiB");
    run(&[policy("mine", "when: object.kind.matches(r'(\\pL{100}){100}')")], &[])
        .fails_with("past the cost limit");
}

#[test]
fn a_product_row_that_would_misfire_is_refused() {
    let rows = [
        ("{address: listen, clientCertificate: {is: strict}}", "`is` and `default` need a `setting`"),
        ("{address: listen, tls: true}", "such as {always: true}"),
        ("{address: ':7443'}", "write `defaultPort`"),
        ("{defaultPort: 80}", "needs `when`"),
        ("{address: listen, when: {image: corp.example/quill}}", "with no registry or tag"),
    ];
    for (listener, message) in rows {
        let file =
            format!("version: 1\nproducts:\n  - {{name: mine, source: docs, listeners: [{listener}]}}");
        let ran = Sandbox::new().file("p.yaml", &file).run(&["--policy", "p.yaml"], BROKEN);
        ran.fails_with(message);
        ran.fails_with("p.yaml:3:");
    }
}

#[test]
fn a_row_names_the_ports_of_an_injected_sidecar() {
    let render = fixture("monitor-port/healthy-podmonitor-linkerd-port").replace("linkerd-admin", "agent");
    let row = "{name: agent, source: docs, injects: {names: [agent], numbers: [9400], range: [9500, 9502]}}";
    let sandbox = Sandbox::new().file("p.yaml", &format!("version: 1\nproducts: [{row}]"));
    assert_eq!(sandbox.run(&["check", "--format=json"], &render).findings()[0]["policy"], "monitor-port");
    assert!(sandbox.run(&["check", "--format=json", "--policy=p.yaml"], &render).findings().is_empty());
    assert!(
        sandbox.run(&["explain", "agent", "--policy=p.yaml"], "").ok().contains("agent, 9400, 9500 to 9502.")
    );
}

#[test]
fn a_range_of_injected_ports_counts_from_either_end() {
    let render = fixture("monitor-port/healthy-podmonitor-linkerd-port")
        .replace("port: linkerd-admin", "portNumber: 9501");
    for (range, findings) in [("[9500, 9502]", 0), ("[9502, 9500]", 0), ("[9504, 9502]", 1)] {
        let file =
            format!("version: 1\nproducts: [{{name: agent, source: docs, injects: {{range: {range}}}}}]");
        let ran =
            Sandbox::new().file("p.yaml", &file).run(&["check", "--format=json", "--policy=p.yaml"], &render);
        assert_eq!(ran.findings().len(), findings, "{range}");
    }
}

#[test]
fn many_edits_to_one_list_settle() {
    let with_items = |items: &[String]| {
        format!(
            "apiVersion: example.com/v1\nkind: Box\nmetadata: {{name: a}}\nitems:\n{}copies: []\n",
            items.concat()
        )
    };
    let items: Vec<String> =
        (0..300).map(|index| format!("- {}{index} # kept\n", ["a", "b"][index % 2])).collect();
    let policy = |when: &str, operation: &str| {
        let head =
            "version: 1\npolicies:\n- id: ours\n  summary: S.\n  match: {kinds: [Box], each: /items/*}";
        Sandbox::new()
            .file("p.yaml", &format!("{head}\n  when: \"{when}\"\n  repair: {{patch: [{operation}]}}\n"))
    };
    let mend =
        |sandbox: Sandbox| sandbox.run(&["--policy=p.yaml", "--no-comments"], &with_items(&items)).ok();
    let kept: Vec<String> = items.iter().step_by(2).cloned().collect();
    assert_eq!(mend(policy("self.startsWith('b')", "{op: remove, path: ''}")), with_items(&kept));
    // This one depends on the other items, so they go one by one.
    assert_eq!(mend(policy("size(object.items) > 298", "{op: remove, path: ''}")), with_items(&items[2..]));
}
