//! A render's facts and links together. It is built anew for each round of mends.

use std::cell::OnceCell;
use std::ops::Deref;

use super::catalogue::{self, Catalogue, Known, Mention};
use super::link::{Link, PortLink};
use super::made::Providers;
use super::namespace;
use super::reference::Reference;
use super::resolve::{self, Resolver};
use super::rows::Rows;
use crate::facts::{Context, Facts, Target, TargetPort};
use crate::kube::{Groups, Index, Namespace, Object, ObjectId, Selector, group, members};
use crate::yaml::Data;

pub struct Graph<'a> {
    facts: Facts<'a>,
    pub rows: &'a Rows,
    providers: OnceCell<Providers<'a>>,
    links: OnceCell<Links<'a>>,
    catalogue: OnceCell<Catalogue<'a>>,
    mentions: OnceCell<Groups<&'a str, Mention<'a>>>,
}

struct Links<'a> {
    /// In the order of their objects.
    all: Vec<Link<'a>>,
    /// For each object and one more, where its links start.
    starts: Vec<usize>,
    /// Those of which something dangles.
    dangling: Vec<usize>,
    by_target: OnceCell<Groups<ObjectId, usize>>,
    by_port: OnceCell<Groups<*const Data, (usize, usize)>>,
}

impl<'a> Deref for Graph<'a> {
    type Target = Facts<'a>;

    fn deref(&self) -> &Facts<'a> {
        &self.facts
    }
}

impl<'a> Graph<'a> {
    pub fn new(objects: &'a [Object<'a>], context: &'a Context, rows: &'a Rows) -> Self {
        let mut index = Index::new(objects);
        index.release_namespace = context.namespace.as_deref().or_else(|| namespace::infer(&index, rows));
        Self {
            facts: Facts::new(index, context),
            rows,
            providers: OnceCell::new(),
            links: OnceCell::new(),
            catalogue: OnceCell::new(),
            mentions: OnceCell::new(),
        }
    }

    pub(super) fn providers(&'a self) -> &'a Providers<'a> {
        self.providers.get_or_init(|| Providers::new(self, self.rows))
    }

    fn indexed(&'a self) -> &'a Links<'a> {
        self.links.get_or_init(|| {
            let all = Resolver::new(self, self.rows, self.providers()).all();
            let dangles = |link: &Link<'a>| {
                let parts =
                    link.ports.iter().map(|port| port.state).chain(link.members.iter().map(|own| own.state));
                parts.chain([link.state]).any(|state| state.dangles())
            };
            let dangling =
                (0..all.len()).filter(|&at| !all[at].from().is_context && dangles(&all[at])).collect();
            let mut starts = Vec::with_capacity(self.objects.len() + 1);
            all.iter().enumerate().for_each(|(at, link)| starts.resize(link.from().id + 1, at));
            starts.resize(self.objects.len() + 1, all.len());
            Links { by_target: OnceCell::new(), by_port: OnceCell::new(), starts, dangling, all }
        })
    }

    pub fn links(&'a self) -> &'a [Link<'a>] {
        &self.indexed().all
    }

    /// The links whose object, or one of whose ports or members, dangles.
    pub fn dangling(&'a self) -> impl Iterator<Item = &'a Link<'a>> {
        self.indexed().dangling.iter().map(|&at| &self.links()[at])
    }

    pub fn links_from(&'a self, object: &Object<'a>) -> &'a [Link<'a>] {
        let Links { all, starts, .. } = self.indexed();
        &all[starts[object.id]..starts[object.id + 1]]
    }

    /// Also those that lead to what the object makes.
    pub fn links_to(&'a self, object: &Object<'a>) -> impl Iterator<Item = &'a Link<'a>> + Clone + use<'a> {
        let by_target = self.indexed().by_target.get_or_init(|| {
            group(self.links().iter().enumerate().flat_map(|(at, link)| {
                let others = link.targets.iter().filter(|target| target.object() != link.from());
                others.map(move |target| (target.object().id, at))
            }))
        });
        members(by_target, &object.id).iter().map(|&at| &self.links()[at])
    }

    /// The links that name this very object.
    pub fn links_naming(&'a self, known: Known<'a>) -> impl Iterator<Item = &'a Link<'a>> + Clone {
        let names_it = move |link: &&'a Link<'a>| {
            link.named().is_some_and(|named| named.kind == known.kind)
                && link.made.is_none_or(|made| made.name == known.name)
        };
        self.links_to(known.object).filter(names_it)
    }

    pub fn callers(
        &'a self,
        port: &TargetPort<'a>,
    ) -> impl Iterator<Item = (&'a Link<'a>, &'a PortLink<'a>)> + Clone + use<'a> {
        let by_port = self.indexed().by_port.get_or_init(|| {
            group(self.links().iter().enumerate().flat_map(|(at, link)| {
                let ports = link.ports.iter().enumerate();
                ports.flat_map(move |(index, port)| {
                    port.reached.iter().map(move |own| (own.at.address(), (at, index)))
                })
            }))
        });
        let callers = members(by_port, &port.at.address()).iter();
        callers.map(|&(link, port)| (&self.links()[link], &self.links()[link].ports[port]))
    }

    /// What a selector would pick.
    pub fn select(
        &'a self,
        kind: &str,
        selector: &Selector<'a>,
        namespaces: &[Namespace<'a>],
    ) -> Vec<Target<'a>> {
        resolve::select(self, kind, selector, namespaces)
    }

    pub fn is_of_kind(&self, row: &Reference, kind: &str, known: Known<'a>) -> bool {
        known.made.map_or_else(
            || resolve::is_of_kind(self.rows, row, kind, known.object),
            |made| made.row.kind == kind,
        )
    }

    /// The objects of a kind in a namespace, and whether that is all of them. In a crowd, it is those
    /// that share a word with one of `names`.
    pub fn nearby(
        &'a self,
        kind: &'a str,
        namespace: Namespace<'a>,
        names: &[&str],
    ) -> (Vec<Known<'a>>, bool) {
        self.catalogue.get_or_init(|| Catalogue::new(self, self.providers())).nearby(kind, namespace, names)
    }

    /// All that has this name or will be made with it, of any kind and in any namespace.
    pub fn known_as(&'a self, name: &str) -> impl Iterator<Item = Known<'a>> + use<'a> {
        let real = self.named(name).iter().map(|object| Known::real(self, object));
        self.providers().named(name).filter_map(Known::made).chain(real)
    }

    pub fn made_by(&'a self, maker: &Object<'a>) -> impl Iterator<Item = Known<'a>> + use<'a> {
        self.providers().made_by(maker).iter().filter_map(Known::made)
    }

    /// The strings that hold this name, in any spec or annotation.
    pub fn mentions_of(&'a self, name: &str) -> &'a [Mention<'a>] {
        self.mentions.get_or_init(|| catalogue::mentions(self)).get(name).map_or(&[], |group| group)
    }
}
