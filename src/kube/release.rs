//! Which release an object belongs to. Releases are boundaries: nothing is re-aimed across one.

use super::index::Index;
use super::kinds::Kind;
use super::object::Object;

const INSTANCE: &str = "app.kubernetes.io/instance";

/// Labels that all objects of a release share.
pub const RELEASE_LABELS: [&str; 4] = [INSTANCE, "app.kubernetes.io/managed-by", "release", "heritage"];

// These keep the cost of comparing two names constant, however long they are and however large the render is.
const MOST_WORDS: usize = 12;
const MOST_PREFIXES_TRIED: usize = 2;
const MOST_NAMES_TRIED: usize = 16;

impl<'a> Object<'a> {
    /// The release that its labels name.
    pub fn release(&'a self) -> Option<&'a str> {
        if let Some(release) = self.annotation("meta.helm.sh/release-name").str() {
            return Some(release);
        }
        let labels = self.labels();
        if let Some(instance) = labels.get(INSTANCE).str() {
            // kubebuilder's scaffold writes each object's own name there.
            let is_scaffold = labels.get("app.kubernetes.io/managed-by").str() == Some("kustomize")
                || !self.name.starts_with(instance) && self.name.ends_with(instance);
            if !is_scaffold {
                return Some(instance);
            }
        }
        // On a monitor, `release` is the label by which a Prometheus picks it.
        if self.kind == Kind::Monitor { None } else { labels.get("release").str() }
    }

    /// What a template may have put before a name: the release, or the start of this object's name.
    pub fn prefixes(&'a self) -> impl Iterator<Item = &'a str> {
        splits(self.name).map(|(prefix, _)| prefix).chain([self.name]).chain(self.release())
    }
}

/// Each way to cut a name at a dash.
fn splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    name.match_indices('-').take(MOST_WORDS).map(|(at, _)| name.split_at(at))
}

/// Whether a name starts with `prefix` and a dash.
fn has_prefix(name: &str, prefix: &str) -> bool {
    name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with('-'))
}

impl<'a> Index<'a> {
    /// Whether the two names have the prefixes of two copies of one chart, which the input both holds.
    pub fn names_another_copy(&self, wanted: &str, other: &str) -> bool {
        let distinct = splits(wanted).filter(|(ours, _)| !has_prefix(other, ours));
        for (ours, _) in distinct.take(MOST_PREFIXES_TRIED) {
            let start = format!("{ours}-");
            for (theirs, _) in splits(other).filter(|(theirs, _)| !wanted.starts_with(theirs)) {
                for name in self.names_from(&start).take(MOST_NAMES_TRIED) {
                    if self.share_a_kind(name, &format!("{theirs}{}", &name[ours.len()..])) {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// Whether some kind has an object of each name.
    fn share_a_kind(&self, name: &str, other_name: &str) -> bool {
        let others = self.named(other_name);
        self.named(name).iter().any(|object| others.iter().any(|other| other.kind_name == object.kind_name))
    }

    /// By their Applications or labels, or because `other` has the prefix of a second copy of `object`.
    pub fn are_of_two_releases(&self, object: &'a Object<'a>, other: &'a Object<'a>) -> bool {
        if let (Some(one), Some(another)) = (object.deployer, other.deployer)
            && one != another
            && [one, another].iter().any(|deployer| deployer.kind == "Application")
        {
            return true;
        }
        if let (Some(one), Some(another)) = (object.release(), other.release()) {
            return one != another;
        }
        for theirs in splits(other.name).map(|(prefix, _)| prefix).chain([other.name]) {
            if has_prefix(object.name, theirs) || theirs == object.name {
                continue;
            }
            for (_, rest) in splits(object.name).filter(|(ours, _)| !has_prefix(other.name, ours)) {
                let copies = self.named(&format!("{theirs}{rest}"));
                if copies
                    .iter()
                    .any(|copy| copy.kind_name == object.kind_name && self.are_neighbours(copy, other))
                {
                    return true;
                }
            }
        }
        false
    }
}
