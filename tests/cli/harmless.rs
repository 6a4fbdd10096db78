//! No default edit does what the gate's third question forbids. This judges from outside, by the
//! objects that go in and come out, and shares no code or row with the gate.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{Sandbox, root};

/// Where absent means everything.
const LIMITS: [&str; 6] =
    ["resourceNames", "from", "to", "loadBalancerSourceRanges", "namespaceSelector", "objectSelector"];
const ROUTES: [&str; 6] = ["Ingress", "HTTPRoute", "GRPCRoute", "VirtualService", "IngressRoute", "Route"];

fn objects(text: &str) -> Option<Vec<Value>> {
    let documents =
        serde_yaml::Deserializer::from_str(text).map(|document| Value::deserialize(document).ok());
    Some(documents.collect::<Option<Vec<Value>>>()?.into_iter().filter(Value::is_object).collect())
}

/// Every value in an object, maps and lists too, by its pointer.
fn parts(value: &Value) -> BTreeMap<String, &Value> {
    let (mut found, mut open) = (BTreeMap::new(), vec![(String::new(), value)]);
    while let Some((pointer, value)) = open.pop() {
        for (key, child) in value.as_object().into_iter().flatten() {
            open.push((format!("{pointer}/{}", key.replace('/', "~1")), child));
        }
        for (index, child) in value.as_array().into_iter().flatten().enumerate() {
            open.push((format!("{pointer}/{index}"), child));
        }
        found.insert(pointer, value);
    }
    found
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn key(pointer: &str) -> &str {
    pointer.rsplit('/').next().unwrap()
}

fn workloads(all: &[Value]) -> impl Iterator<Item = &Value> {
    all.iter().filter(|object| object["spec"]["template"]["spec"].is_object())
}

/// The workloads whose pods have these labels.
fn picked<'v>(labels: &Value, all: &'v [Value]) -> Vec<&'v Value> {
    let Some(labels) = labels.as_object().filter(|labels| !labels.is_empty()) else { return Vec::new() };
    let has_them = |workload: &&Value| {
        labels.iter().all(|(key, value)| workload["spec"]["template"]["metadata"]["labels"][key] == *value)
    };
    workloads(all).filter(has_them).collect()
}

fn selector(object: &Value) -> &Value {
    match object["kind"].as_str() {
        Some("Service") => &object["spec"]["selector"],
        Some("NetworkPolicy") => &object["spec"]["podSelector"]["matchLabels"],
        Some("PodDisruptionBudget") => &object["spec"]["selector"]["matchLabels"],
        _ => &Value::Null,
    }
}

/// The names of the Services that a route leads to.
fn backends(route: &Value) -> BTreeSet<String> {
    let is_backend = |pointer: &str| {
        ["/service/name", "/serviceName", "/destination/host", "/to/name"]
            .iter()
            .any(|end| pointer.ends_with(end))
            || key(pointer) == "name"
                && ["/backendRefs/", "/services/", "/alternateBackends/"]
                    .iter()
                    .any(|list| pointer.contains(list))
    };
    let is_route = ROUTES.iter().any(|kind| route["kind"] == *kind);
    let names = parts(route).into_iter().filter(|(pointer, _)| is_route && is_backend(pointer));
    names.filter_map(|(_, name)| text(name)).collect()
}

/// Each workload and container port that a port of a Service leads to.
fn fronted(service: &Value, port: &Value, all: &[Value]) -> BTreeSet<(String, String)> {
    let target = if port["targetPort"].is_null() { &port["port"] } else { &port["targetPort"] };
    let mut found = BTreeSet::new();
    for workload in picked(&service["spec"]["selector"], all) {
        for declared in parts(workload).into_values().filter(|part| part["containerPort"].is_number()) {
            if (declared["name"] == *target || declared["containerPort"] == *target)
                && declared["protocol"] == port["protocol"]
            {
                found.insert((
                    workload["metadata"]["name"].to_string(),
                    declared["containerPort"].to_string(),
                ));
            }
        }
    }
    found
}

fn service_ports(service: &Value) -> impl Iterator<Item = &Value> {
    service["spec"]["ports"].as_array().filter(|_| service["kind"] == "Service").into_iter().flatten()
}

/// `forbidden` has the pointers of the fields that the API server refuses beside another.
fn dropped(old: &Value, new: &Value, forbidden: &[String]) -> Option<String> {
    let (was, is) = (parts(old), parts(new));
    let remaining: BTreeSet<String> = is.values().filter_map(|value| text(value)).collect();
    for (pointer, value) in was.iter().filter(|(pointer, _)| !is.contains_key(*pointer)) {
        if LIMITS.contains(&key(pointer))
            && !value.is_null()
            && !is.keys().any(|other| key(other) == key(pointer) && !was.contains_key(other))
        {
            return Some(format!("without {pointer}, more is admitted"));
        }
        let Some(written) = text(value) else { continue };
        let mut holder = pointer.as_str();
        while !is.contains_key(holder) {
            holder = holder.rsplit_once('/').unwrap().0;
        }
        let has_new_key =
            is[holder].as_object().is_some_and(|map| map.keys().any(|key| was[holder].get(key).is_none()));
        let is_retyped = std::mem::discriminant(is[holder]) != std::mem::discriminant(was[holder]);
        let is_excused =
            key(pointer) == "caBundle" || forbidden.iter().any(|field| pointer.starts_with(field));
        if !remaining.contains(&written) && !has_new_key && !is_retyped && !is_excused {
            return Some(format!("{pointer} is dropped"));
        }
    }
    None
}

fn harm(before: &[Value], after: &[Value], forbidden: &[String]) -> Option<String> {
    for (old, new) in before.iter().zip(after) {
        let (had, has) = (picked(selector(old), before).len(), picked(selector(new), after).len());
        if had > 0 && has > had {
            return Some("a selector picks more".to_owned());
        }
        if old == new {
            continue;
        }
        if let Some(harm) = dropped(old, new, forbidden) {
            return Some(harm);
        }
        for (pointer, value) in
            parts(old).into_iter().filter(|(pointer, _)| ["mode", "defaultMode"].contains(&key(pointer)))
        {
            let is_ambiguous = value.as_str().is_some_and(|digits| !digits.starts_with('0'));
            if is_ambiguous && new.pointer(&pointer).is_some_and(Value::is_number) {
                return Some(format!("{pointer} may mean something else"));
            }
        }
        if old["apiVersion"] != new["apiVersion"]
            && [json!({}), json!({"matchLabels": {}})].contains(&new["spec"]["selector"])
        {
            return Some("an empty selector now picks everything".to_owned());
        }
        if backends(new).len() < backends(old).len() {
            return Some("two backends have become one".to_owned());
        }
        for name in backends(new).difference(&backends(old)) {
            if before.iter().any(|other| other["kind"] == old["kind"] && backends(other).contains(name)) {
                return Some(format!("another route has {name}"));
            }
            for service in after
                .iter()
                .filter(|object| object["kind"] == "Service" && object["metadata"]["name"] == **name)
            {
                if picked(selector(service), after).len() > 1 {
                    return Some(format!("{name} leads to several workloads"));
                }
            }
        }
        for (was, is) in service_ports(old).zip(service_ports(new)) {
            let mut others = before
                .iter()
                .flat_map(|other| service_ports(other).map(move |port| fronted(other, port, before)));
            if text(&was["targetPort"]) != text(&is["targetPort"])
                && others.any(|taken| !taken.is_disjoint(&fronted(new, is, after)))
            {
                return Some("another Service fronts that port".to_owned());
            }
        }
    }
    None
}

#[test]
fn no_default_edit_of_any_fixture_widens_drops_joins_takes_or_changes_a_meaning() {
    let mut judged = 0;
    for entry in walkdir::WalkDir::new(root().join("fixtures")).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if !path.ends_with("input.yaml") {
            continue;
        }
        let input = fs::read_to_string(&path).unwrap();
        let config = fs::read_to_string(path.with_file_name("config.yaml")).unwrap_or_default();
        let sandbox = Sandbox::new()
            .file(".kubemend.yaml", &config.replace("unsafeFixes: true", "").replace("mend-unsafe", "mend"))
            .file(
                "previous.yaml",
                &fs::read_to_string(path.with_file_name("previous.yaml")).unwrap_or_default(),
            );
        let output = sandbox.run(&["--fail-on", "never"], &input).ok();
        if output == input {
            continue;
        }
        let (Some(before), Some(after)) = (objects(&input), objects(&output)) else { continue };
        let findings = fs::read_to_string(path.with_file_name("findings.txt")).unwrap();
        let conflicts = findings.lines().filter(|line| line.contains(" conflicting-field "));
        let forbidden: Vec<String> =
            conflicts.map(|line| line.split(' ').nth(3).unwrap().to_owned()).collect();
        assert_eq!(harm(&before, &after, &forbidden), None, "{path:?}");
        judged += 1;
    }
    assert!(judged > 150, "only {judged} fixtures get a default edit");
}

#[test]
fn the_judge_sees_each_kind_of_harm() {
    let pods = |name: &str| {
        let ports = json!([{"name": "http", "containerPort": 8080}]);
        let template = json!({"metadata": {"labels": {"app": "shop", "track": name}}, "spec": {"containers": [{"ports": ports}]}});
        json!({"kind": "Deployment", "metadata": {"name": name}, "spec": {"template": template}})
    };
    let service = |name: &str, selector: Value, target: &str| json!({"kind": "Service", "metadata": {"name": name}, "spec": {"selector": selector, "ports": [{"port": 80, "targetPort": target}]}});
    let route = |names: [&str; 2]| json!({"kind": "HTTPRoute", "spec": {"rules": [{"backendRefs": names.map(|name| json!({"name": name}))}]}});
    let (live, all) = (json!({"track": "live"}), json!({"app": "shop"}));
    let around = [
        pods("live"),
        pods("test"),
        service("live", live.clone(), "http"),
        service("all", all.clone(), "none"),
    ];
    let edits = [
        (
            json!({"rules": [{"resourceNames": ""}]}),
            json!({"rules": [{}]}),
            "without /rules/0/resourceNames, more is admitted",
        ),
        (json!({"secret": {"name": "x"}}), json!({"secret": {}}), "/secret/name is dropped"),
        (json!({"mode": "400"}), json!({"mode": 400}), "/mode may mean something else"),
        (route(["stable", "live"]), route(["live", "live"]), "two backends have become one"),
        (route(["a", "a"]), route(["all", "all"]), "all leads to several workloads"),
        (service("s", live.clone(), "x"), service("s", all, "x"), "a selector picks more"),
        (service("s", live.clone(), "admin"), service("s", live, "http"), "another Service fronts that port"),
    ];
    for (old, new, wanted) in edits {
        let (before, after) = ([&around[..], &[old]].concat(), [&around[..], &[new]].concat());
        assert_eq!(harm(&before, &after, &[]).as_deref(), Some(wanted));
    }
}
