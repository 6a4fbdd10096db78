//! Which release an object belongs to. Releases are boundaries: nothing is re-aimed across one.

use super::index::Index;
use super::kinds::Kind;
use super::object::Object;

const INSTANCE: &str = "app.kubernetes.io/instance";

/// Labels that all objects of a release share.
pub const RELEASE_LABELS: [&str; 4] = [INSTANCE, "app.kubernetes.io/managed-by", "release", "heritage"];

impl<'a> Object<'a> {
    /// The release that its labels name.
    pub fn release(&'a self) -> Option<&'a str> {
        let labels = self.labels();
        // kubebuilder's scaffold writes each object's own name there.
        let is_scaffold = |instance: &&str| {
            labels.get("app.kubernetes.io/managed-by").str() == Some("kustomize")
                || !self.name.starts_with(instance) && self.name.ends_with(instance)
        };
        // On a monitor, `release` is the label by which a Prometheus picks it.
        let legacy = labels.get("release").str().filter(|_| self.kind != Kind::Monitor);
        let instance = labels.get(INSTANCE).str().filter(|instance| !is_scaffold(instance));
        self.annotation("meta.helm.sh/release-name").str().or(instance).or(legacy)
    }

    /// What a template may have put before a name: the release, or the start of this object's name.
    pub fn prefixes(&'a self) -> impl Iterator<Item = &'a str> {
        splits(self.name).map(|(prefix, _)| prefix).chain([self.name]).chain(self.release())
    }
}

/// Each way to cut a name at a dash.
fn splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    const MOST_WORDS: usize = 12;
    name.match_indices('-').take(MOST_WORDS).map(|(at, _)| name.split_at(at))
}

impl<'a> Index<'a> {
    /// Whether the two names have the prefixes of two copies of one chart, which the input both holds.
    pub fn names_another_copy(&self, wanted: &str, other: &str) -> bool {
        const MOST_LOOKED_AT: usize = 16;
        let differ = |ours: &&str| !other.starts_with(&format!("{ours}-"));
        splits(wanted).map(|(ours, _)| ours).filter(differ).take(2).any(|ours| {
            let start = format!("{ours}-");
            splits(other).filter(|(theirs, _)| !wanted.starts_with(theirs)).any(|(theirs, _)| {
                let has_copy = |name: &&str| {
                    let copies = self.named(&format!("{theirs}{}", &name[ours.len()..]));
                    self.named(name)
                        .iter()
                        .any(|own| copies.iter().any(|copy| copy.kind_name == own.kind_name))
                };
                self.names_from(&start).take(MOST_LOOKED_AT).any(|name| has_copy(&name))
            })
        })
    }

    /// By their Applications or labels, or because `other` has the prefix of a second copy of `own`.
    pub fn are_of_two_releases(&self, own: &'a Object<'a>, other: &'a Object<'a>) -> bool {
        if let (Some(one), Some(another)) = (own.deployer, other.deployer)
            && one != another
            && [one, another].iter().any(|deployer| deployer.kind == "Application")
        {
            return true;
        }
        if let (Some(one), Some(another)) = (own.release(), other.release()) {
            return one != another;
        }
        let theirs = splits(other.name).map(|(prefix, _)| prefix).chain([other.name]);
        theirs.filter(|prefix| !own.name.starts_with(&format!("{prefix}-")) && *prefix != own.name).any(
            |theirs| {
                splits(own.name).filter(|(ours, _)| !other.name.starts_with(&format!("{ours}-"))).any(
                    |(_, rest)| {
                        let copies = self.named(&format!("{theirs}{rest}"));
                        copies
                            .iter()
                            .any(|copy| copy.kind_name == own.kind_name && self.are_neighbours(copy, other))
                    },
                )
            },
        )
    }
}
