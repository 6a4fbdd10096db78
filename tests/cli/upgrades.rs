use std::fs;

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox, fixture, root};

fn previous(name: &str) -> String {
    fs::read_to_string(root().join("fixtures").join(name).join("previous.yaml")).unwrap()
}

fn upgrade(previous: &str, args: &[&str], render: &str) -> Ran {
    let sandbox = Sandbox::new().file("previous.yaml", previous);
    sandbox.run(&[args, &["--previous", "previous.yaml", "--namespace", "prod"]].concat(), render)
}

fn merged(target: &Value, patch: &Value) -> Value {
    let Some(entries) = patch.as_object() else { return patch.clone() };
    let mut result = target.as_object().cloned().unwrap_or_default();
    for (key, value) in entries {
        result.insert(key.clone(), merged(&target[key], value));
    }
    result.retain(|_, value| !value.is_null());
    Value::Object(result)
}

#[test]
fn each_change_gets_the_api_servers_verdict() {
    let text = fs::read_to_string(root().join("tests/updates/examples.yaml")).unwrap();
    let mut table: serde_yaml::Value = serde_yaml::from_str(&text).unwrap();
    table.apply_merge().unwrap();
    let table = serde_json::to_value(table).unwrap();
    let mut misjudged = Vec::new();
    for example in table["examples"].as_array().unwrap() {
        let mut installed = merged(&json!({"metadata": {"name": "a"}}), &example["object"]);
        if let Some(patch) = example.get("installed") {
            installed = merged(&installed, patch);
        }
        for verdict in ["refused", "accepted"] {
            for change in example[verdict].as_array().into_iter().flatten() {
                let args = ["check", "--format", "json", "--select", "immutable-field"];
                let ran = upgrade(&installed.to_string(), &args, &merged(&installed, change).to_string());
                if ran.findings().is_empty() != (verdict == "accepted") {
                    misjudged.push(format!("{} {change} is {verdict}", installed["kind"]));
                }
            }
        }
    }
    assert!(misjudged.is_empty(), "{misjudged:#?}");
}

#[test]
fn the_filter_stops_before_a_loss_unless_it_is_told_not_to() {
    let name = "upgrade-loss/holds-renamed-claim";
    let (installed, render) = (previous(name), fixture(name));
    let stopped = upgrade(&installed, &[], &render);
    assert!(stopped.status == 1 && stopped.stdout.is_empty(), "{stopped:?}");
    assert!(stopped.stderr.contains("upgrade-loss"), "{stopped:?}");
    for args in [["--fail-on", "never"], ["--ignore", "upgrade-loss"]] {
        assert_eq!(upgrade(&installed, &args, &render).ok(), render);
    }
}

#[test]
fn an_empty_previous_render_is_a_first_install_and_an_error_message_is_not() {
    let render = fixture("immutable-field/mends-selector");
    let ran = upgrade("", &[], &render);
    assert!(ran.stdout == render && ran.stderr.contains("counts as a first install"), "{ran:?}");
    upgrade("Error: release not found\n", &[], &render).fails_with("no Kubernetes object");
}

#[test]
fn no_format_shows_a_regenerated_password() {
    let name = "regenerated-secret/holds-password";
    let with_password = |text: &str, password: &str| {
        let secret: Vec<&str> = text.lines().skip_while(|line| *line != "data:").take(2).collect();
        text.replace(secret[1].rsplit(' ').next().unwrap(), password)
    };
    let installed = with_password(&previous(name), "b2xkLWNhbmFyeQ==");
    let render = with_password(&fixture(name), "bmV3LWNhbmFyeQ==");
    for format in ["text", "json", "sarif", "junit", "github", "markdown"] {
        let ran = upgrade(&installed, &["check", "--format", format], &render);
        let told = ran.stdout + &ran.stderr;
        assert!(told.contains("regenerated-secret"), "{told}");
        assert!(!told.contains("LWNhbmFyeQ") && !told.contains("-canary"), "{told}");
    }
}

#[test]
fn a_reference_that_resolved_before_is_an_error() {
    let settings = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n---\n";
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: app}\nspec:\n  containers:\n    \
               - {name: app, image: 'app:1', envFrom: [{configMapRef: {name: settings}}]}\n";
    let args = ["check", "--format", "json"];
    assert_eq!(upgrade(pod, &args, pod).findings(), Vec::<Value>::new());
    let findings = upgrade(&format!("{settings}{pod}"), &args, pod).findings();
    assert_eq!((findings.len(), &findings[0]["severity"]), (1, &json!("error")));
}

#[test]
fn an_object_of_another_release_is_a_clash() {
    let settings = |release: &str, annotations: &str| {
        format!(
            "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n  namespace: prod\n  \
             labels: {{app.kubernetes.io/instance: {release}}}\n  annotations: {{{annotations}}}\n"
        )
    };
    let sandbox = Sandbox::new().file("live.yaml", &settings("blog", "meta.helm.sh/release-name: blog"));
    let args = ["check", "--format", "json", "--context", "live.yaml"];
    assert_eq!(sandbox.run(&args, &settings("blog", "")).findings(), Vec::<Value>::new());
    let findings = sandbox.run(&args, &settings("shop", "")).findings();
    assert!(findings[0]["message"].as_str().unwrap().contains("belongs to the release \"blog\""));
}

#[test]
fn our_own_repair_is_withheld_if_the_upgrade_would_fail_on_it() {
    let job = "apiVersion: batch/v1\nkind: Job\nmetadata: {name: seed}\nspec:\n  template:\n    spec:\n      \
               restartPolicy: Never\n      containers:\n        - name: app\n          image: app:1\n          \
               ports: [{name: web, containerPort: 8080}]\n          livenessProbe: {httpGet: {port: http}}\n";
    let args = ["--unsafe-fixes"];
    assert_ne!(upgrade("", &args, job).ok(), job);
    assert_eq!(upgrade(job, &args, job).ok(), job);
}
