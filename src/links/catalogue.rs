//! What a dangling reference could have meant: the objects near it, real or yet to be made, and
//! the places that mention each.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::made::{Made, Providers};
use crate::facts::names::words;
use crate::kube::{Field, Groups, Index, Kind, Namespace, Object, group, may_be_same, members};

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
        let namespace = index.namespace(object).filter(|_| !object.is_cluster_wide());
        Self { object, made: None, kind: object.kind_name, name: object.name, namespace }
    }

    pub fn made(made: &'a Made<'a>) -> Option<Self> {
        let object = made.maker.filter(|_| !made.is_pattern())?;
        Some(Self {
            object,
            made: Some(made),
            kind: &made.row.kind,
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

pub struct Catalogue<'a> {
    all: Vec<Known<'a>>,
    by_kind: Groups<&'a str, usize>,
    by_namespace: Groups<(&'a str, Namespace<'a>), usize>,
    /// For each kind, once it is asked for.
    by_word: HashMap<&'a str, OnceCell<Groups<SmolStr, usize>>>,
}

/// Whatever has pods is listed as a Pod too, for selectors.
fn listings<'a>(known: &Known<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let has_pods = known.made.is_none() && known.object.kind.has_pods() && known.kind != "Pod";
    std::iter::once(known.kind).chain(has_pods.then_some("Pod"))
}

impl<'a> Catalogue<'a> {
    pub fn new(index: &Index<'a>, providers: &'a Providers<'a>) -> Self {
        let real = index
            .objects
            .iter()
            .filter(|object| !index.is_folded(object))
            .map(|object| Known::real(index, object));
        let all: Vec<Known<'a>> = providers.all.iter().filter_map(Known::made).chain(real).collect();
        let listed = || {
            all.iter().enumerate().flat_map(|(at, known)| listings(known).map(move |kind| (kind, known, at)))
        };
        let by_kind = group(listed().map(|(kind, _, at)| (kind, at)));
        Self {
            by_namespace: group(listed().map(|(kind, known, at)| ((kind, known.namespace), at))),
            by_word: by_kind.keys().map(|kind| (*kind, OnceCell::new())).collect(),
            by_kind,
            all,
        }
    }

    /// The objects of a kind in a namespace, and whether that is all of them. In a crowd, it is those
    /// that share a word with one of `names`.
    pub fn nearby(&self, kind: &'a str, namespace: Namespace<'a>, names: &[&str]) -> (Vec<Known<'a>>, bool) {
        let lists = match namespace {
            None => [members(&self.by_kind, &kind), &[]],
            _ => [namespace, None].map(|namespace| members(&self.by_namespace, &(kind, namespace))),
        };
        let Some(by_word) = self.by_word.get(kind).filter(|_| lists[0].len() + lists[1].len() > CROWD) else {
            return (lists.concat().into_iter().map(|at| self.all[at]).collect(), true);
        };
        let by_word = by_word.get_or_init(|| {
            let listed = members(&self.by_kind, &kind).iter();
            group(listed.flat_map(|&at| words(self.all[at].name).into_iter().map(move |word| (word, at))))
        });
        let sharing = names.iter().flat_map(|name| words(name)).map(|word| members(by_word, &word));
        let found: BTreeSet<usize> = sharing.filter(|list| list.len() <= CROWD).flatten().copied().collect();
        (
            found
                .into_iter()
                .map(|at| self.all[at])
                .filter(|known| may_be_same(known.namespace, namespace))
                .collect(),
            false,
        )
    }
}

/// A string that may name an object in a way that no row describes.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub at: Field<'a>,
    /// The variable, key or preceding argument that it is the value of.
    pub label: &'a str,
}

/// Containers' settings, annotations and the specs that may name anything, by each name that stands in them.
pub fn mentions<'a>(index: &Index<'a>) -> Groups<&'a str, Mention<'a>> {
    let mut open: Vec<Mention<'a>> = Vec::new();
    for object in index.objects {
        open.extend(object.annotations().map(|at| Mention { at, label: "" }));
        if object.row.is_none()
            || matches!(object.kind, Kind::Monitor | Kind::Ingress)
            || object.kind != Kind::Workload && object.kind.has_pods()
        {
            open.push(Mention { at: object.spec(), label: "" });
        }
        let pod = object.pod_template().into_iter().map(|template| template.get("spec"));
        for container in
            pod.flat_map(|spec| spec.get("containers").items().chain(spec.get("initContainers").items()))
        {
            let words = container.get("command").items().chain(container.get("args").items());
            let labels = std::iter::once("").chain(words.clone().map(|word| word.str().unwrap_or_default()));
            open.extend(words.zip(labels).map(|(at, label)| Mention { at, label }));
            let variable = |own: Field<'a>| Mention {
                at: own.get("value"),
                label: own.get("name").str().unwrap_or_default(),
            };
            open.extend(container.get("env").items().map(variable));
        }
    }
    let mut found = Vec::new();
    while let Some(mention @ Mention { at, label }) = open.pop() {
        let names = at
            .str()
            .unwrap_or_default()
            .split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '.'));
        found.extend(names.filter(|name| !name.is_empty()).map(|name| (name, mention)));
        open.extend(at.items().map(|at| Mention { at, label }));
        let naming = at.entries().filter(|(key, _)| {
            !key.as_bytes().last_chunk::<6>().is_some_and(|end| end.eq_ignore_ascii_case(b"labels"))
                && !key.starts_with("meta.helm.sh")
        });
        open.extend(naming.map(|(label, at)| Mention { at, label }));
    }
    group(found)
}
