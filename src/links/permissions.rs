//! What a pod's account is allowed to do, by the links of each binding.

use super::link::{Link, Named};
use crate::facts::{Pod, Target};
use crate::kube::{Field, Groups, Index, Kind, Object, may_be_same, members};

pub const WRITING_VERBS: [&str; 3] = ["create", "patch", "update"];

/// An account that a binding gives a role to.
struct Subject<'a> {
    account: Named<'a>,
    binding: &'a Object<'a>,
    role: &'a Object<'a>,
}

/// By the account's name, as the account itself need not be in the render.
pub struct Subjects<'a>(Groups<&'a str, Subject<'a>>);

impl<'a> Subjects<'a> {
    /// `links` are in the order of their objects.
    pub fn new(links: &[Link<'a>]) -> Self {
        let mut by_account: Groups<&'a str, Subject<'a>> = Groups::default();
        for of_object in links.chunk_by(|one, other| one.from() == other.from()) {
            let binding = of_object[0].from();
            if binding.kind != Kind::Binding {
                continue;
            }
            let Some(role) = of_object.iter().find_map(bound_role) else { continue };
            for &account in of_object.iter().filter_map(Link::named) {
                if account.kind == "ServiceAccount" {
                    by_account.entry(account.name).or_default().push(Subject { account, binding, role });
                }
            }
        }
        Self(by_account)
    }

    pub fn permission(
        &self,
        index: &Index<'a>,
        pod: &Pod<'a>,
        verb: &str,
        resource: &str,
    ) -> Option<Field<'a>> {
        let account = pod.spec.get("serviceAccountName").str().or(pod.spec.get("serviceAccount").str());
        let (resource, api_group) = resource.split_once('.').unwrap_or((resource, ""));
        for subject in members(&self.0, &account.unwrap_or("default")) {
            if !is_in_namespace_of(index, subject.account, pod) {
                continue;
            }
            // Only a ClusterRoleBinding grants anything on the kinds that configure the cluster.
            if api_group.ends_with(".k8s.io") && !subject.binding.is_cluster_wide() {
                continue;
            }
            for rule in subject.role.root().get("rules").items() {
                if lists(rule, "verbs", verb)
                    && lists(rule, "resources", resource)
                    && lists(rule, "apiGroups", api_group)
                {
                    return Some(rule);
                }
            }
        }
        None
    }
}

fn bound_role<'a>(link: &Link<'a>) -> Option<&'a Object<'a>> {
    let target = link.target().map(Target::object).or(link.written_alike)?;
    if target.kind == Kind::Role { Some(target) } else { None }
}

/// Under Kustomize, a subject may still name the namespace that the account has left.
fn is_in_namespace_of<'a>(index: &Index<'a>, account: Named<'a>, pod: &Pod<'a>) -> bool {
    let namespace = account.stated_namespace;
    may_be_same(namespace, index.namespace(pod.owner))
        || pod.owner.previous_namespaces().any(|previous| Some(previous) == namespace)
}

/// Whether one of a rule's lists holds `wanted`, or `*`.
fn lists(rule: Field<'_>, list: &str, wanted: &str) -> bool {
    rule.get(list).items().any(|item| *item.json() == wanted || *item.json() == "*")
}
