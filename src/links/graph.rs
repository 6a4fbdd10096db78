//! A render's facts and links together. It is built anew for each round of mends.

use std::cell::OnceCell;
use std::ops::Deref;

use super::catalogue::{Catalogue, Known};
use super::link::{Link, PortLink};
use super::made::Providers;
use super::mentions::{self, Mention};
use super::namespace;
use super::permissions::{Subjects, WRITING_VERBS};
use super::reference::Reference;
use super::resolve::{self, Resolver};
use super::rows::Rows;
use crate::facts::{Context, Facts, Pod, Target, TargetPort};
use crate::kube::{Field, Groups, Index, Namespace, Object, ObjectId, Selector, members};
use crate::yaml::Data;

/// What every policy reads: the objects, their facts and the links between them, each worked out on
/// first use.
pub struct Graph<'a> {
    facts: Facts<'a>,
    pub rows: &'a Rows,
    /// The render that is installed, if the user has given it.
    pub previous: Option<&'a Graph<'a>>,
    providers: OnceCell<Providers<'a>>,
    links: OnceCell<Links<'a>>,
    catalogue: OnceCell<Catalogue<'a>>,
    mentions: OnceCell<Groups<&'a str, Mention<'a>>>,
    subjects: OnceCell<Subjects<'a>>,
}

/// Every link of a render. The indexes hold positions in `all`.
struct Links<'a> {
    /// In the order of their objects.
    all: Vec<Link<'a>>,
    /// For each object and one more, where its links start.
    starts: Vec<usize>,
    /// Those of which something dangles.
    dangling: Vec<usize>,
    by_target: OnceCell<Groups<ObjectId, usize>>,
    /// By the port that is reached: the position of the link, and of the port within it.
    by_port: OnceCell<Groups<*const Data, (usize, usize)>>,
}

impl<'a> Links<'a> {
    fn new(all: Vec<Link<'a>>, object_count: usize) -> Self {
        let mut starts = Vec::with_capacity(object_count + 1);
        let mut dangling = Vec::new();
        for (position, link) in all.iter().enumerate() {
            starts.resize(link.from().id + 1, position);
            if !link.from().is_context && has_dangling_part(link) {
                dangling.push(position);
            }
        }
        starts.resize(object_count + 1, all.len());
        Self { all, starts, dangling, by_target: OnceCell::new(), by_port: OnceCell::new() }
    }

    fn index_targets(&self) -> Groups<ObjectId, usize> {
        let mut by_target: Groups<ObjectId, usize> = Groups::default();
        for (position, link) in self.all.iter().enumerate() {
            for target in link.targets.iter() {
                if target.object() != link.from() {
                    by_target.entry(target.object().id).or_default().push(position);
                }
            }
        }
        by_target
    }

    fn index_ports(&self) -> Groups<*const Data, (usize, usize)> {
        let mut by_port: Groups<*const Data, (usize, usize)> = Groups::default();
        for (link_position, link) in self.all.iter().enumerate() {
            for (port_position, port) in link.ports.iter().enumerate() {
                for reached in port.reached.iter() {
                    by_port.entry(reached.at.address()).or_default().push((link_position, port_position));
                }
            }
        }
        by_port
    }
}

fn has_dangling_part(link: &Link<'_>) -> bool {
    link.state.dangles()
        || link.ports.iter().any(|port| port.state.dangles())
        || link.members.iter().any(|member| member.state.dangles())
        || link.definition.as_ref().is_some_and(|definition| definition.state.dangles())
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
            previous: None,
            providers: OnceCell::new(),
            links: OnceCell::new(),
            catalogue: OnceCell::new(),
            mentions: OnceCell::new(),
            subjects: OnceCell::new(),
        }
    }

    pub(super) fn providers(&'a self) -> &'a Providers<'a> {
        self.providers.get_or_init(|| Providers::new(self, self.rows))
    }

    fn indexed(&'a self) -> &'a Links<'a> {
        self.links.get_or_init(|| {
            let all = Resolver::new(self, self.rows, self.providers()).all();
            Links::new(all, self.objects.len())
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
        let links = self.indexed();
        let by_target = links.by_target.get_or_init(|| links.index_targets());
        members(by_target, &object.id).iter().map(|&at| &self.links()[at])
    }

    /// The links that name this very object.
    pub fn links_naming(&'a self, known: Known<'a>) -> impl Iterator<Item = &'a Link<'a>> + Clone {
        self.links_to(known.object).filter(move |link| {
            link.named().is_some_and(|named| named.kind == known.kind)
                && link.made.is_none_or(|made| made.name == known.name)
        })
    }

    /// The links that reach a port, each with the port as it asks for it.
    pub fn callers(
        &'a self,
        port: &TargetPort<'a>,
    ) -> impl Iterator<Item = (&'a Link<'a>, &'a PortLink<'a>)> + Clone + use<'a> {
        let links = self.indexed();
        let by_port = links.by_port.get_or_init(|| links.index_ports());
        let callers = members(by_port, &port.at.address()).iter();
        callers.map(|&(link, port)| (&self.links()[link], &self.links()[link].ports[port]))
    }

    /// The first rule that lets a pod use `verb` on a resource, such as `secrets` or `jobs.batch`.
    pub fn permission(&'a self, pod: &Pod<'a>, verb: &str, resource: &str) -> Option<Field<'a>> {
        self.subjects.get_or_init(|| Subjects::new(self.links())).permission(self, pod, verb, resource)
    }

    pub fn may_write(&'a self, pod: &Pod<'a>, resource: &str) -> bool {
        WRITING_VERBS.iter().any(|verb| self.permission(pod, verb, resource).is_some())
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
        match known.made {
            Some(made) => made.kind == kind,
            None => resolve::is_of_kind(self.rows, row, kind, known.object),
        }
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
        self.mentions.get_or_init(|| mentions::by_name(self)).get(name).map_or(&[], |group| group)
    }
}
