//! The objects that providers will make.

use wildmatch::WildMatch;

use super::provider::{Makes, Provider};
use super::rows::Rows;
use super::table::CLUSTER;
use crate::kube::{
    Field, Groups, Index, Kind, Namespace, Object, ObjectId, group, is_filled_in_later, may_be_same,
};

/// Kubernetes allows no longer name, so no pattern needs a longer start.
const LONGEST_NAME: usize = 253;

/// An object that is in no render, but that a provider row says may exist.
pub struct Made<'a> {
    /// Absent for what every cluster has.
    pub maker: Option<&'a Object<'a>>,
    pub provider: &'a Provider,
    /// The provider's `makes`.
    pub row: &'a Makes,
    pub kind: String,
    /// It may be a pattern, with `*` for anything and a last `#` for a number.
    pub name: String,
    /// `None` is any.
    pub namespace: Option<String>,
}

impl Made<'_> {
    pub fn is_pattern(&self) -> bool {
        self.name.contains('*') || self.name.ends_with('#')
    }

    /// The name up to its first wildcard.
    fn fixed_start(&self) -> &str {
        self.name.split(['*', '#']).next().unwrap_or_default()
    }

    pub(super) fn may_be(&self, kind: &str, namespace: Namespace<'_>, name: &str) -> bool {
        if self.kind != kind || !may_be_same(self.namespace.as_deref(), namespace) {
            return false;
        }
        if !self.is_pattern() {
            return self.name == name;
        }
        let Some(before_number) = self.name.strip_suffix('#') else {
            return WildMatch::new(&self.name).matches(name);
        };
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        stem.len() < name.len() && WildMatch::new(before_number).matches(stem)
    }

    /// Whether it is its maker over again, in another namespace.
    fn is_copy(&self) -> bool {
        self.maker.is_some_and(|maker| maker.kind_name == self.kind && maker.name == self.name)
    }
}

/// All that the providers of one input make, indexed by name.
pub struct Providers<'a> {
    /// In the order of their makers.
    pub all: Vec<Made<'a>>,
    by_name: Groups<String, usize>,
    patterns_by_start: Groups<String, usize>,
    /// The objects that a provider only writes keys into, by name.
    pub(super) written_into: Groups<String, Made<'a>>,
    /// Few inputs have such a provider, and every link to a Service asks.
    any_overwrites: bool,
}

impl<'a> Providers<'a> {
    pub fn new(index: &Index<'a>, rows: &'a Rows) -> Self {
        let mut found = Vec::new();
        for provider in rows.provides.starting_at(CLUSTER) {
            found.extend(made_at(index, provider, None));
        }
        for object in index.objects {
            for provider in rows.provides.of(object) {
                for place in provider.places(object) {
                    found.extend(made_at(index, provider, Some(place)));
                }
            }
        }
        let (written_into, all): (Vec<Made<'a>>, Vec<Made<'a>>) =
            found.into_iter().partition(|made| made.row.only_keys);
        let (mut names, mut starts) = (Vec::new(), Vec::new());
        for (position, made) in all.iter().enumerate() {
            if made.is_pattern() {
                starts.push((made.fixed_start().to_owned(), position));
            } else {
                names.push((made.name.clone(), position));
            }
        }
        Self {
            any_overwrites: all.iter().any(|made| made.row.overwrites),
            all,
            by_name: group(names),
            patterns_by_start: group(starts),
            written_into: group(written_into.into_iter().map(|made| (made.name.clone(), made))),
        }
    }

    pub fn made_by(&self, maker: &Object<'a>) -> &[Made<'a>] {
        &self.all[self.count_made_before(maker.id)..self.count_made_before(maker.id + 1)]
    }

    fn count_made_before(&self, id: ObjectId) -> usize {
        self.all.partition_point(|made| made.maker.is_none_or(|maker| maker.id < id))
    }

    /// Whether something writes keys into an object that the input has.
    pub fn write_into(&self, kind: &str, namespace: Namespace<'_>, name: &str) -> bool {
        self.only_write_into(kind, namespace, name)
            || self.matching(kind, namespace, name).any(|made| !made.is_copy())
    }

    /// Whether something that does not make that object adds keys to it.
    pub fn only_write_into(&self, kind: &str, namespace: Namespace<'_>, name: &str) -> bool {
        self.written_into.get(name).into_iter().flatten().any(|made| made.may_be(kind, namespace, name))
    }

    /// Whether something replaces the ports and selector of one of these, if it is a Service.
    pub fn overwrite_any(&self, index: &Index<'a>, objects: impl Iterator<Item = &'a Object<'a>>) -> bool {
        if !self.any_overwrites {
            return false;
        }
        objects.filter(|object| object.kind == Kind::Service).any(|service| {
            self.matching("Service", index.namespace(service), service.name).any(|made| made.row.overwrites)
        })
    }

    /// In any namespace.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Made<'a>> + use<'_, 'a> {
        self.by_name.get(name).into_iter().flatten().map(|&position| &self.all[position])
    }

    pub fn find(&self, kind: &str, namespace: Namespace<'_>, name: &str) -> Option<&Made<'a>> {
        self.matching(kind, namespace, name).next()
    }

    /// Exact names come before patterns.
    fn matching(&self, kind: &str, namespace: Namespace<'_>, name: &str) -> impl Iterator<Item = &Made<'a>> {
        let starts = name.char_indices().take(LONGEST_NAME).map(|(end, _)| &name[..end]).chain([name]);
        let positions = starts.filter_map(|start| self.patterns_by_start.get(start)).flatten();
        let patterns = positions.map(|&position| &self.all[position]);
        self.named(name).chain(patterns).filter(move |made| made.may_be(kind, namespace, name))
    }
}

/// What a row makes at one place of its maker. What every cluster has comes from no place.
fn made_at<'a>(index: &Index<'a>, provider: &'a Provider, place: Option<Field<'a>>) -> Vec<Made<'a>> {
    let row = &provider.makes;
    let maker = place.map(|place| place.object);
    let namespace = namespace_at(index, row, place);
    let mut made = Vec::new();
    for name in row.names_at(place) {
        for kind in row.kind.iter().filter_map(|kind| kind.fill(place)) {
            made.push(Made { maker, provider, row, kind, name: name.clone(), namespace: namespace.clone() });
        }
    }
    made
}

/// The namespace that the row states, or else the maker's. `None` is any.
fn namespace_at<'a>(index: &Index<'a>, row: &Makes, place: Option<Field<'a>>) -> Option<String> {
    let stated = row.namespace.as_ref().and_then(|template| template.fill(place));
    let namespace = match (stated, place) {
        (Some(stated), _) => stated,
        (None, Some(place)) if !place.object.is_cluster_wide() => index.namespace(place.object)?.to_owned(),
        (None, _) => return None,
    };
    if namespace == "*" || is_filled_in_later(&namespace) { None } else { Some(namespace) }
}
