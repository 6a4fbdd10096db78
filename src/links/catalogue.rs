//! What a dangling reference could have meant: the objects near it, real or yet to be made.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::made::{Made, Providers};
use crate::facts::names::words;
use crate::kube::{Groups, Index, Namespace, Object, may_be_same, members};

/// Among more neighbours of one kind than this, only those that share a rarer word are looked at.
const CROWD: usize = 128;

/// An object of the input, or one that a provider makes.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    /// Itself, or its maker.
    pub object: &'a Object<'a>,
    pub made: Option<&'a Made<'a>>,
    pub kind: &'a str,
    pub name: &'a str,
    pub namespace: Namespace<'a>,
}

impl<'a> Known<'a> {
    pub fn real(index: &Index<'a>, object: &'a Object<'a>) -> Self {
        let namespace = if object.is_cluster_wide() { None } else { index.namespace(object) };
        Self { object, made: None, kind: object.kind_name, name: object.name, namespace }
    }

    pub fn made(made: &'a Made<'a>) -> Option<Self> {
        if made.is_pattern() {
            return None;
        }
        Some(Self {
            object: made.maker?,
            made: Some(made),
            kind: &made.kind,
            name: &made.name,
            namespace: made.namespace.as_deref(),
        })
    }
}

impl PartialEq for Known<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, self.name, self.namespace) == (other.kind, other.name, other.namespace)
    }
}

impl std::fmt::Display for Known<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.kind, self.name)
    }
}

/// Every known object, indexed for the search for candidates. The indexes hold positions in `all`.
pub struct Catalogue<'a> {
    all: Vec<Known<'a>>,
    by_kind: Groups<&'a str, usize>,
    by_namespace: Groups<(&'a str, Namespace<'a>), usize>,
    /// For each kind, once it is asked for.
    by_word: HashMap<&'a str, OnceCell<Groups<SmolStr, usize>>>,
}

impl<'a> Catalogue<'a> {
    pub fn new(index: &Index<'a>, providers: &'a Providers<'a>) -> Self {
        let mut all: Vec<Known<'a>> = providers.all.iter().filter_map(Known::made).collect();
        for object in index.objects {
            if !index.is_folded(object) {
                all.push(Known::real(index, object));
            }
        }

        let mut by_kind: Groups<&'a str, usize> = Groups::default();
        let mut by_namespace: Groups<(&'a str, Namespace<'a>), usize> = Groups::default();
        for (position, known) in all.iter().enumerate() {
            by_kind.entry(known.kind).or_default().push(position);
            by_namespace.entry((known.kind, known.namespace)).or_default().push(position);
            // Whatever has pods is listed as a Pod too, for selectors.
            if known.made.is_none() && known.object.kind.has_pods() && known.kind != "Pod" {
                by_kind.entry("Pod").or_default().push(position);
                by_namespace.entry(("Pod", known.namespace)).or_default().push(position);
            }
        }
        let by_word = by_kind.keys().map(|kind| (*kind, OnceCell::new())).collect();
        Self { all, by_kind, by_namespace, by_word }
    }

    /// The objects of a kind in a namespace, and whether that is all of them. In a crowd, it is those
    /// that share a word with one of `names`.
    pub fn nearby(&self, kind: &'a str, namespace: Namespace<'a>, names: &[&str]) -> (Vec<Known<'a>>, bool) {
        let (placed, unplaced) = match namespace {
            None => (members(&self.by_kind, &kind), &[][..]),
            Some(_) => {
                (members(&self.by_namespace, &(kind, namespace)), members(&self.by_namespace, &(kind, None)))
            }
        };
        if placed.len() + unplaced.len() <= CROWD {
            return (placed.iter().chain(unplaced).map(|&position| self.all[position]).collect(), true);
        }
        let mut found = self.sharing_a_rare_word(kind, names);
        found.retain(|known| may_be_same(known.namespace, namespace));
        (found, false)
    }

    fn sharing_a_rare_word(&self, kind: &'a str, names: &[&str]) -> Vec<Known<'a>> {
        let Some(by_word) = self.by_word.get(kind) else { return Vec::new() };
        let by_word = by_word.get_or_init(|| self.index_words(kind));
        let mut positions: BTreeSet<usize> = BTreeSet::new();
        for word in names.iter().flat_map(|name| words(name)) {
            let sharing = members(by_word, &word);
            if sharing.len() <= CROWD {
                positions.extend(sharing);
            }
        }
        positions.into_iter().map(|position| self.all[position]).collect()
    }

    fn index_words(&self, kind: &'a str) -> Groups<SmolStr, usize> {
        let mut by_word: Groups<SmolStr, usize> = Groups::default();
        for &position in members(&self.by_kind, &kind) {
            for word in words(self.all[position].name) {
                by_word.entry(word).or_default().push(position);
            }
        }
        by_word
    }
}
