//! A link: one reference, and what it resolves to.

use std::rc::Rc;

use super::address::{self, Address};
use super::made::Made;
use super::port_row::PortForm;
use super::reference::{Content, Reference};
use crate::facts::{Container, Probe, Target, TargetPort};
use crate::kube::{Field, Kind, Namespace, Object, Pointer, Port, Selector, may_be_same, resource_of};
use crate::yaml::Data;

/// What became of looking for an object, a port or a member.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Resolved,
    /// It could only have resolved in sight, and does not.
    Broken,
    /// The input has its target twice, with different content.
    Ambiguous,
    /// It finds nothing, and its row is `silent`, so only a check that reads the link can judge that.
    Unmatched,
    Outside(Outside),
}

/// Why a reference cannot be judged from the input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outside {
    /// Its target may be in the cluster.
    Absent,
    Optional,
    /// It, or what it would match, holds `${…}`.
    FilledInLater,
    /// Its target may have ports or members that we cannot see.
    Unseen,
    /// It leads out of the cluster, or gathers from all over it.
    Elsewhere,
    /// Nothing ever follows it.
    Unused,
}

impl State {
    pub(super) fn silenced_if(self, is_silent: bool) -> Self {
        if is_silent && self.dangles() { Self::Unmatched } else { self }
    }

    /// Whether it is worth asking what was meant.
    pub fn dangles(self) -> bool {
        matches!(self, Self::Broken | Self::Outside(Outside::Absent))
    }
}

/// One reference in one object, such as an Ingress's backend, and what it leads to.
pub struct Link<'a> {
    pub row: &'a Reference,
    /// The place that the row's `each` found.
    pub at: Field<'a>,
    pub wanted: Wanted<'a>,
    pub state: State,
    /// For what a provider makes, the maker. Links with equal selectors share them.
    pub targets: Rc<[Target<'a>]>,
    pub made: Option<&'a Made<'a>>,
    /// For a name such as `${APP}-role`, the object whose name is written the same.
    pub written_alike: Option<&'a Object<'a>>,
    /// Empty until the link has a target.
    pub ports: Box<[PortLink<'a>]>,
    pub members: Box<[MemberLink<'a>]>,
    pub definition: Option<Box<DefinitionLink<'a>>>,
}

/// What a reference asks for.
pub enum Wanted<'a> {
    Named(Named<'a>),
    Selected(Selected<'a>),
    /// The referrer itself, as when a probe names a port of its pod.
    Referrer,
}

/// A target that is asked for by name.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub field: Field<'a>,
    pub kind: &'a str,
    pub name: &'a str,
    pub stated_namespace: Option<&'a str>,
    /// Where it looks. `None` is anywhere.
    pub namespace: Namespace<'a>,
    /// It needs a namespace of its own, and states none.
    pub lacks_namespace: bool,
    pub holds: Option<Content>,
    /// Where the field is a text, the slice of it that is the host.
    pub(super) host: Option<&'a str>,
}

impl<'a> Named<'a> {
    /// The part of the field that it is, where that is a text. It is read anew, to keep links small.
    pub fn address(&self) -> Option<Address<'a>> {
        address::around(self.host?, self.field.str()?)
    }

    /// Its kind as a Role names it.
    pub fn resource(&self) -> String {
        resource_of(self.kind)
    }
}

/// The targets that a selector asks for.
pub struct Selected<'a> {
    pub field: Field<'a>,
    pub kind: &'a str,
    pub selector: Selector<'a>,
    /// Where it looks. `None` is anywhere.
    pub namespaces: Vec<Namespace<'a>>,
}

/// A port that a link asks of its targets, and the ports that it reaches.
pub struct PortLink<'a> {
    /// The place that the port row's `each` found.
    pub at: Field<'a>,
    pub field: Field<'a>,
    /// The way in which it is written. Absent for a probe, and where a default stands in.
    pub form: Option<PortForm<'a>>,
    pub wanted: Option<Port<'a>>,
    pub protocol: &'a str,
    pub probe: Option<(&'a Container<'a>, &'a Probe<'a>)>,
    pub state: State,
    pub reached: Rc<[TargetPort<'a>]>,
}

/// A named part that a link asks of its target, such as a key of a Secret.
pub struct MemberLink<'a> {
    pub at: Field<'a>,
    pub field: Field<'a>,
    pub wanted: &'a str,
    pub state: State,
}

/// A name that objects of a third kind define, and the definitions that apply.
pub struct DefinitionLink<'a> {
    pub field: Field<'a>,
    pub state: State,
    pub found: Vec<Field<'a>>,
    /// The first of the lists in which it was looked for.
    pub first_list: Option<Field<'a>>,
}

impl<'a> Link<'a> {
    pub fn from(&self) -> &'a Object<'a> {
        self.at.object
    }

    pub fn named(&self) -> Option<&Named<'a>> {
        match &self.wanted {
            Wanted::Named(named) => Some(named),
            _ => None,
        }
    }

    pub fn selected(&self) -> Option<&Selected<'a>> {
        match &self.wanted {
            Wanted::Selected(selected) => Some(selected),
            _ => None,
        }
    }

    pub fn is_optional(&self) -> bool {
        self.row.to.optional.as_ref().is_some_and(|path| path.get(self.at).is_true())
    }

    pub fn address(&self) -> Option<Address<'a>> {
        self.named()?.address()
    }

    /// The policy that answers for its object.
    pub fn policy(&self) -> &'a str {
        let is_key_pair = self.named().is_some_and(|named| named.holds == Some(Content::KeyPair));
        match &self.row.key_pair_policy {
            Some(policy) if is_key_pair => policy,
            _ => &self.row.policy,
        }
    }

    /// The object in the input that it names, not one that a provider makes.
    pub fn target(&self) -> Option<Target<'a>> {
        if self.made.is_some() { None } else { self.targets.first().copied() }
    }

    /// The name of the variable that it fills.
    pub fn variable(&self) -> Option<&'a str> {
        if self.at.get("valueFrom").exists() { self.at.get("name").str() } else { None }
    }

    /// Of the container that it stands in.
    pub fn container_name(&self) -> Option<&'a str> {
        let pointer = self.at.place().pointer;
        let start = pointer.to_ascii_lowercase().find("containers/")? + "containers/".len();
        let end = pointer[start..].find('/').map_or(pointer.len(), |length| start + length);
        self.from().value.pointer(&pointer[..end])?.get("name")?.as_str()
    }

    /// Whether the two are one path of one route, repeated for another host.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        self.from() == other.from()
            && self.from().kind == Kind::Ingress
            && self.ingress_path() == other.ingress_path()
    }

    /// The `path` beside the Ingress backend that it stands in.
    fn ingress_path(&self) -> Option<&'a Data> {
        let pointer = self.at.place().pointer;
        let (rule, _) = pointer.rsplit_once("/backend")?;
        self.from().value.pointer(rule)?.get("path")
    }

    /// The ports that it asks for, also while it has no target.
    pub fn port_places(&self) -> Vec<Field<'a>> {
        if let Some(address) = self.address() {
            return if address.port.is_some() { vec![self.at] } else { Vec::new() };
        }
        let Some(row) = &self.row.port else { return Vec::new() };
        let mut places = self.places_of(row.each.as_ref());
        places.retain(|place| place.json().is_object());
        places
    }

    /// The members that it asks for, also while it has no target.
    pub fn member_places(&self) -> Vec<(Field<'a>, Field<'a>)> {
        let Some(row) = &self.row.member else { return Vec::new() };
        let places = self.places_of(row.each.as_ref());
        places.into_iter().map(|at| (at, row.at.get(at))).filter(|(_, field)| field.str().is_some()).collect()
    }

    fn places_of(&self, each: Option<&Pointer>) -> Vec<Field<'a>> {
        match each {
            Some(path) => path.each(self.at),
            None => vec![self.at],
        }
    }
}

impl<'a> Selected<'a> {
    pub fn looks_in(&self, namespace: Namespace<'a>) -> bool {
        self.namespaces.iter().any(|searched| may_be_same(*searched, namespace))
    }
}
