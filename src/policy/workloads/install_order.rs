//! An object needs a CRD, a webhook's server or a Namespace that the first install does not have in time.

use foldhash::{HashMap, HashSet};

use crate::api::schema::is_built_in_group;
use crate::facts::Witness;
use crate::finding::{Change, Finding};
use crate::infer::Strength;
use crate::kube::{Field, Kind, Object, resource_of};
use crate::links::{Call, Graph};

/// By group and kind, the first of the custom resources that Helm creates with the release.
type Resources<'a> = HashMap<(&'a str, &'a str), &'a Object<'a>>;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::from_iter(unused_namespace(graph));
    let mut resources = Resources::default();
    for object in graph.objects.iter().filter(|object| object.group().contains('.') && is_templated(object)) {
        let first = resources.entry((object.group(), object.kind_name)).or_insert(object);
        if (object.name, object.namespace) < (first.name, first.namespace) {
            *first = object;
        }
    }
    for definition in graph.all(Kind::Definition) {
        findings.extend(late_definition(graph, definition, &resources));
    }
    let mut told = HashSet::default();
    for call in graph.calls().filter(|call| is_templated(call.caller)) {
        if !told.contains(&call.caller.id)
            && let Some(finding) = unready_webhook(graph, call, &resources)
        {
            told.insert(call.caller.id);
            findings.push(finding);
        }
    }
    findings
}

/// Helm creates it in one go with the rest of its release.
fn is_templated<'a>(object: &'a Object<'a>) -> bool {
    !object.is_context && !object.is_hook() && object.chart_of_template().is_some()
}

fn late_definition<'a>(
    graph: &'a Graph<'a>,
    definition: &'a Object<'a>,
    resources: &Resources<'a>,
) -> Option<Finding> {
    let spec = definition.spec();
    let resource = resources.get(&(spec.get("group").str()?, spec.at(&["names", "kind"]).str()?))?;
    if definition.is_context || definition.chart_of_template() != resource.chart_of_template() {
        return None;
    }
    let is_also_in_crds =
        graph.named(definition.name).iter().any(|copy| copy.is_context || copy.is_from_crds_folder());
    if is_also_in_crds || graph.installed_self(definition).is_some() {
        return None;
    }
    let message = format!(
        "the first `helm install` fails, as Helm looks the kind {} up before it creates this chart's CRD",
        resource.kind_name
    );
    let finding = Finding::warning(resource.root().get("kind"), message)
        .because([Witness::new(definition.name_field(), "this is a template, and not in crds/")]);
    Some(finding.help("install the CRD first, or move it to the chart's crds/ folder"))
}

fn unready_webhook<'a>(graph: &'a Graph<'a>, call: Call<'a>, resources: &Resources<'a>) -> Option<Finding> {
    let server = call.service?.pods.first()?.owner;
    if !is_templated(server) || graph.installed_self(server).is_some() {
        return None;
    }
    let mut webhooks = call.caller.root().get("webhooks").items();
    let webhook = webhooks.find(|webhook| webhook.get("clientConfig") == call.link.at)?;
    let is_narrowed = ["namespaceSelector", "objectSelector", "matchConditions"]
        .iter()
        .any(|key| has_content(webhook.get(key)));
    if webhook.get("failurePolicy").str() == Some("Ignore") || is_narrowed {
        return None;
    }
    let mut admitted =
        Vec::from_iter(resources.values().filter(|resource| is_admitted_by(webhook, resource)));
    admitted.retain(|resource| resource.chart_of_template() == server.chart_of_template());
    let resource = admitted.into_iter().min_by_key(|resource| resource.kind_name)?;
    let message = format!(
        "the first `helm install` may fail, as this webhook must admit {resource} before {server} is ready"
    );
    let finding = Finding::warning(webhook.get("name"), message)
        .because([Witness::new(resource.name_field(), "Helm creates this without waiting")]);
    Some(finding.help(
        "make that object a post-install hook and install with --wait, or put it in a release of its own",
    ))
}

fn has_content(field: Field<'_>) -> bool {
    field.items().next().is_some() || field.entries().any(|(_, value)| value.exists())
}

fn is_admitted_by(webhook: Field<'_>, resource: &Object<'_>) -> bool {
    if is_built_in_group(resource.group()) {
        return false;
    }
    let plural = resource_of(resource.kind_name);
    webhook.get("rules").items().any(|rule| {
        rule.get("apiGroups").strings().any(|group| group == resource.group())
            && rule.get("operations").strings().any(|operation| matches!(operation, "CREATE" | "*"))
            && rule.get("resources").strings().any(|name| name.starts_with('*') || name == plural)
    })
}

/// The render's only Namespace is empty, and its objects stand in one of a like name that nothing creates.
fn unused_namespace<'a>(graph: &'a Graph<'a>) -> Option<Finding> {
    let rendered = graph.objects.iter().filter(|object| !object.is_context && !graph.is_repeat(object));
    let mut namespaces =
        rendered.clone().filter(|object| object.kind_name == "Namespace" && object.api_version == "v1");
    let created = namespaces.next()?;
    if namespaces.next().is_some()
        || rendered.clone().any(|object| graph.namespace(object) == Some(created.name))
    {
        return None;
    }
    let strays = rendered.filter(|object| {
        object
            .namespace
            .is_some_and(|used| differ_by_a_prefix(used, created.name) && !namespace_exists(graph, used))
    });
    let stray = strays.min_by_key(|object| (object.namespace, object.kind_name, object.name))?;
    let used = stray.namespace?;
    let message = format!(
        "nothing is in this Namespace, and nothing in the render creates \"{used}\", where {stray} is"
    );
    let change = Change::replacing("the Namespace", created.name_field(), used);
    let finding = Finding::warning(created.name_field(), message)
        .based_on(Strength::Likeness)
        .because([Witness::new(stray.root().at(&["metadata", "namespace"]), "this needs its Namespace")]);
    Some(finding.proposing(
        change.offer("an upgrade deletes the old Namespace, and an uninstall the new one with all in it"),
    ))
}

/// As `shop-system` and `system` do.
fn differ_by_a_prefix(one: &str, other: &str) -> bool {
    one.strip_suffix(other).or(other.strip_suffix(one)).is_some_and(|prefix| prefix.ends_with('-'))
}

fn namespace_exists(graph: &Graph<'_>, name: &str) -> bool {
    name.starts_with("kube-")
        || name == "default"
        || graph.context.namespace.as_deref() == Some(name)
        || graph.named(name).iter().any(|object| object.kind_name == "Namespace")
}
