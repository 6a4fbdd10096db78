//! The strings that may name an object in a way that no row describes.

use crate::kube::{Field, Groups, Index, Kind, Object};

/// A string in which an object's name stands, such as the value of `--secret-name`.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub at: Field<'a>,
    /// The variable, key or preceding argument that it is the value of.
    pub label: &'a str,
}

/// Containers' settings, annotations and the specs that may name anything, by each name that stands in them.
pub fn by_name<'a>(index: &Index<'a>) -> Groups<&'a str, Mention<'a>> {
    let mut unread: Vec<Mention<'a>> = Vec::new();
    for object in index.objects {
        unread.extend(object.annotations().map(|at| Mention { at, label: "" }));
        if spec_may_name_anything(object) {
            unread.push(Mention { at: object.spec(), label: "" });
        }
        let Some(template) = object.pod_template() else { continue };
        let pod = template.get("spec");
        for container in pod.get("containers").items().chain(pod.get("initContainers").items()) {
            add_settings(container, &mut unread);
        }
    }

    let mut found: Groups<&'a str, Mention<'a>> = Groups::default();
    while let Some(mention) = unread.pop() {
        for name in mention.at.str().unwrap_or_default().split(ends_a_name) {
            if !name.is_empty() {
                found.entry(name).or_default().push(mention);
            }
        }
        for item in mention.at.items() {
            unread.push(Mention { at: item, label: mention.label });
        }
        for (key, value) in mention.at.entries() {
            if !is_bookkeeping(key) {
                unread.push(Mention { at: value, label: key });
            }
        }
    }
    found
}

/// True of unknown kinds, and of those with more references than the rows describe.
fn spec_may_name_anything(object: &Object<'_>) -> bool {
    match object.kind {
        _ if object.row.is_none() => true,
        Kind::Monitor | Kind::Ingress => true,
        Kind::Workload => false,
        // An operator's resource, from which it generates pods.
        kind => kind.has_pods(),
    }
}

/// A container's command, arguments and variables.
fn add_settings<'a>(container: Field<'a>, mentions: &mut Vec<Mention<'a>>) {
    let mut previous = "";
    for argument in container.get("command").items().chain(container.get("args").items()) {
        mentions.push(Mention { at: argument, label: previous });
        previous = argument.str().unwrap_or_default();
    }
    for variable in container.get("env").items() {
        let label = variable.get("name").str().unwrap_or_default();
        mentions.push(Mention { at: variable.get("value"), label });
    }
}

fn ends_a_name(c: char) -> bool {
    !c.is_ascii_alphanumeric() && !matches!(c, '-' | '.')
}

/// Labels and Helm's annotations repeat names without referring to anything.
fn is_bookkeeping(key: &str) -> bool {
    let holds_labels =
        key.as_bytes().last_chunk::<6>().is_some_and(|end| end.eq_ignore_ascii_case(b"labels"));
    holds_labels || key.starts_with("meta.helm.sh")
}
