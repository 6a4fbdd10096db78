//! The kubelet gives each container `NAME_PORT=tcp://…` for every Service of its namespace, and the container
//! takes that for a setting of its own.

use serde_json::json;

use crate::facts::settings::Scope;
use crate::facts::{Container, Pod, Witness};
use crate::finding::{Change, Finding};
use crate::kube::{Kind, Object};
use crate::links::Graph;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (pod, container) in graph.containers() {
        if pod.generated || pod.spec.get("enableServiceLinks").text().as_deref() == Some("false") {
            continue;
        }
        for (variable, reader) in port_settings(graph, pod, container) {
            findings.extend(collision(graph, pod, container, variable, reader));
        }
    }
    findings
}

/// The variables that the container would take for a port's number, each with what shows that.
fn port_settings<'a>(
    graph: &'a Graph<'a>,
    pod: &'a Pod<'a>,
    container: &Container<'a>,
) -> Vec<(&'a str, Witness<'a>)> {
    let mut found = Vec::new();
    for product in graph.context.products.iter() {
        let mut variables =
            product.port_variables.iter().filter(|name| linked_service(graph, pod, name).is_some());
        let Some(variable) = variables.next() else { continue };
        let settings = graph.settings(pod, container.field);
        if product.when.as_ref().is_some_and(|when| Scope::new(&settings, product).holds(when)) {
            let reads =
                Witness::new(container.field.get("image"), format!("{} reads {variable}", product.name));
            found.push((variable.as_str(), reads.by_row(&product.name)));
        }
    }
    for word in container.field.get("command").items().chain(container.field.get("args").items()) {
        for variable in ports_with_a_default(word.str().unwrap_or_default()) {
            found.push((variable, Witness::new(word, format!("this takes {variable} for a number"))));
        }
    }
    found
}

/// Each NAME_PORT of a script's `${NAME_PORT:-8080}`.
fn ports_with_a_default(script: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for rest in script.split("${").skip(1) {
        let inside = rest.split('}').next().unwrap_or_default();
        if let Some((name, default)) = inside.split_once(":-").or(inside.split_once(":="))
            && name.ends_with("_PORT")
            && default.parse::<u16>().is_ok()
        {
            names.push(name);
        }
    }
    names
}

/// The Service for which the kubelet sets this variable. One with no cluster IP gets none.
fn linked_service<'a>(graph: &'a Graph<'a>, pod: &Pod<'a>, variable: &str) -> Option<&'a Object<'a>> {
    let name = variable.strip_suffix("_PORT")?.to_ascii_lowercase().replace('_', "-");
    let mut namesakes = graph.named(&name).iter().copied();
    let object =
        namesakes.find(|object| object.kind == Kind::Service && graph.are_neighbours(object, pod.owner))?;
    let service = graph.service(object)?;
    if service.is_headless() || service.is_alias() { None } else { Some(object) }
}

fn collision<'a>(
    graph: &'a Graph<'a>,
    pod: &'a Pod<'a>,
    container: &Container<'a>,
    variable: &str,
    reader: Witness<'a>,
) -> Option<Finding> {
    let service = linked_service(graph, pod, variable)?;
    let settings = graph.settings(pod, container.field);
    if settings.has_variable(variable) || settings.imports_unseen_variables() {
        return None;
    }
    if [format!("unset {variable}"), format!("{variable}=")].iter().any(|text| settings.contains(text)) {
        return None;
    }
    let message = format!(
        "for {service}, container \"{}\" gets {variable}=tcp://…, and takes it for a setting",
        container.name
    );
    let change = Change::new(
        "the pod no longer gets variables for Services",
        pod.spec.merge(json!({"enableServiceLinks": false})),
    );
    let finding = Finding::warning(container.field.get("name"), message)
        .because([reader, Witness::new(service.name_field(), "the variable is named after this")]);
    Some(finding.proposing(change.offer("a container may find another Service by its variables")))
}
