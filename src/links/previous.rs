//! The render that is installed, beside the one that is to replace it. It resolves no reference of
//! the new render: an object that only it has is being deleted.

use super::graph::Graph;
use super::link::{Link, Named, PortLink, State};
use crate::kube::{Object, PREVIOUS, may_be_same};

/// Each mark that names an object's owner in a cluster.
const OWNER_MARKS: [&str; 3] =
    ["meta.helm.sh/release-name", "kustomize.toolkit.fluxcd.io/name", "argocd.argoproj.io/tracking-id"];

impl<'a> Graph<'a> {
    /// The object of a finding's place, which may lie in the previous render.
    pub fn object(&self, id: usize) -> &'a Object<'a> {
        match self.previous {
            Some(previous) if id >= PREVIOUS => &previous.objects[id - PREVIOUS],
            _ => &self.objects[id],
        }
    }

    /// The installed object that an upgrade changes into this one. `None` if it is created anew.
    pub fn installed_self(&self, object: &'a Object<'a>) -> Option<&'a Object<'a>> {
        if is_made_anew(object) {
            return None;
        }
        let mut namesakes = self.previous?.named(object.name).iter().copied();
        namesakes.find(|installed| {
            self.are_one_object(installed, object) && !installed.is_hook() && !installed.is_context
        })
    }

    fn are_one_object(&self, one: &Object<'a>, other: &Object<'a>) -> bool {
        // A built-in kind may have moved to another API group.
        let is_same_group =
            one.group() == other.group() || [one, other].iter().any(|object| object.group() == "extensions");
        let is_same_place = one.is_cluster_wide() || may_be_same(self.namespace(one), self.namespace(other));
        one.kind_name == other.kind_name && !one.name.is_empty() && is_same_group && is_same_place
    }

    /// Whether the upgrade deletes an object of the previous render.
    pub fn deletes(&self, installed: &'a Object<'a>) -> bool {
        // The API server takes no object without a name.
        if installed.name.is_empty() {
            return false;
        }
        let mut namesakes = self.named(installed.name).iter();
        // Another release's object is deleted if no release has it now.
        if namesakes.any(|object| {
            (installed.is_context || !object.is_context) && self.are_one_object(installed, object)
        }) {
            return false;
        }
        !outlives_its_release(installed) && self.is_of_this_release(installed)
    }

    /// A dump also holds what others have installed, and what controllers have made.
    fn is_of_this_release(&self, installed: &'a Object<'a>) -> bool {
        if !installed.is_from_a_dump() {
            return true;
        }
        let Some(mark) = owner(installed) else { return false };
        let rendered = self.objects.iter().filter(|object| !object.is_context);
        rendered.filter_map(|object| self.installed_self(object)).any(|other| owner(other) == Some(mark))
    }

    /// The installed object that a reference names, if the upgrade deletes it.
    pub fn deleted_target(&self, named: &Named<'a>) -> Option<&'a Object<'a>> {
        let mut namesakes = self.previous?.named(named.name).iter().copied();
        namesakes.find(|installed| {
            let is_there =
                installed.is_cluster_wide() || may_be_same(self.namespace(installed), named.namespace);
            installed.kind_name == named.kind && is_there && self.deletes(installed)
        })
    }

    /// The links of the same row in the installed referrer.
    fn installed_links(&self, link: &Link<'a>) -> Vec<&'a Link<'a>> {
        let (Some(previous), Some(installed)) = (self.previous, self.installed_self(link.from())) else {
            return Vec::new();
        };
        previous.links_from(installed).iter().filter(|other| std::ptr::eq(other.row, link.row)).collect()
    }

    /// What the same selector picks in the installed render, unless that stays in the cluster unrendered.
    pub fn selected_before(&self, link: &Link<'a>) -> Option<&'a Object<'a>> {
        let written = link.selected()?.field.json();
        let mut links = self.installed_links(link).into_iter();
        let earlier =
            links.find(|other| other.selected().is_some_and(|selected| selected.field.json() == written))?;
        let mut targets = earlier.targets.iter().map(|target| target.object());
        targets.find(|target| !target.is_hook() && !is_kept(target) && self.is_of_this_release(target))
    }

    /// The same port of the same reference in the installed render, if it resolves there.
    pub fn reached_before(&self, link: &Link<'a>, port: &PortLink<'a>) -> Option<&'a PortLink<'a>> {
        let name = link.named().map(|named| named.name);
        let links = self
            .installed_links(link)
            .into_iter()
            .filter(|other| other.named().map(|named| named.name) == name);
        links
            .flat_map(|other| &other.ports)
            .find(|earlier| earlier.wanted == port.wanted && earlier.state == State::Resolved)
    }
}

/// It stays in the cluster when it is no longer rendered.
pub fn outlives_its_release<'a>(object: &'a Object<'a>) -> bool {
    object.is_hook() || object.is_from_crds_folder() || is_kept(object)
}

fn is_made_anew<'a>(object: &'a Object<'a>) -> bool {
    object.is_hook()
        || object.annotation("argocd.argoproj.io/hook").exists()
        || has_sync_option(object, "Force=true")
        || has_mark(object, "kustomize.toolkit.fluxcd.io/force", "enabled")
}

fn is_kept<'a>(object: &'a Object<'a>) -> bool {
    object
        .annotation("helm.sh/resource-policy")
        .str()
        .is_some_and(|policy| policy.trim().eq_ignore_ascii_case("keep"))
        || has_mark(object, "kustomize.toolkit.fluxcd.io/prune", "disabled")
        || has_sync_option(object, "Prune=false")
}

fn has_mark<'a>(object: &'a Object<'a>, key: &str, value: &str) -> bool {
    object.mark(key).and_then(|mark| mark.str()).is_some_and(|written| written.eq_ignore_ascii_case(value))
}

fn has_sync_option<'a>(object: &'a Object<'a>, option: &str) -> bool {
    let options = object.annotation("argocd.argoproj.io/sync-options").str().unwrap_or_default();
    options.split(',').any(|written| written.trim() == option)
}

/// The release, Kustomization or Application. Argo CD's mark goes on to name the object itself.
fn owner<'a>(installed: &'a Object<'a>) -> Option<&'a str> {
    if installed.root().at(&["metadata", "ownerReferences"]).exists() {
        return None;
    }
    OWNER_MARKS.iter().find_map(|key| installed.mark(key)?.str()?.split(':').next())
}
