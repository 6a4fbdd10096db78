//! Resolves the members that a link names: keys, volumes, listeners.

use super::link::{Link, MemberLink, Outside, State};
use super::made::Made;
use super::reference::Members;
use crate::facts::names::{is_placeholder, within};
use crate::kube::{Field, Object, is_filled_in_later};

/// A member's name, and where it stands.
type Member<'a> = (&'a str, Field<'a>);

/// The members that an object, or what it makes, has for a link. `None` if it may have others.
pub fn members_of<'a>(
    link: &Link<'a>,
    object: &'a Object<'a>,
    made: Option<&'a Made<'a>>,
    of: &Members,
) -> Option<Vec<Member<'a>>> {
    match (made, of) {
        (Some(made), Members::Keys) if !made.row.more_keys => {
            let keys = made.row.keys.as_ref()?;
            Some(keys.iter().map(|key| (key.as_str(), object.name_field())).collect())
        }
        (Some(_), _) => None,
        (None, Members::Keys) => keys(object),
        (None, Members::Volumes) => volumes(object),
        (None, Members::Ports) => port_names(link.at),
        (None, Members::At(path)) => {
            Some(path.each(object.root()).into_iter().filter_map(named_by).collect())
        }
    }
}

fn named_by(field: Field<'_>) -> Option<Member<'_>> {
    Some((field.str()?, field))
}

fn keys<'a>(object: &'a Object<'a>) -> Option<Vec<Member<'a>>> {
    let root = object.root();
    let mut keys = Vec::new();
    for section in ["data", "stringData", "binaryData"] {
        keys.extend(root.get(section).entries());
    }
    // An empty one is there for a controller to fill, as a token's is.
    let is_token = root.get("type").str() == Some("kubernetes.io/service-account-token");
    if keys.is_empty() || is_token { None } else { Some(keys) }
}

/// A pod's volumes, with those that a StatefulSet adds for its claim templates.
fn volumes<'a>(workload: &'a Object<'a>) -> Option<Vec<Member<'a>>> {
    let mut volumes = Vec::new();
    for volume in workload.pod_template()?.at(&["spec", "volumes"]).items() {
        volumes.extend(named_by(volume.get("name")));
    }
    for claim in workload.spec().get("volumeClaimTemplates").items() {
        volumes.extend(named_by(claim.at(&["metadata", "name"])));
    }
    Some(volumes)
}

/// Of the container in which a place lies.
fn port_names(place: Field<'_>) -> Option<Vec<Member<'_>>> {
    let pod = place.object.pod_template()?.get("spec");
    let pointer = place.place().pointer;
    let mut containers = pod.get("containers").items().chain(pod.get("initContainers").items());
    let container = containers.find(|container| within(&pointer, &container.place().pointer).is_some())?;
    // With no image it may be a patch, and leave its ports to the base.
    container.get("image").present()?;
    Some(container.get("ports").items().filter_map(|port| named_by(port.get("name"))).collect())
}

/// With `may_have_more`, the target has members that the input does not show, so none is judged.
pub fn resolve<'a>(link: &Link<'a>, is_optional: bool, may_have_more: bool) -> Vec<MemberLink<'a>> {
    let (Some(row), Some(target)) = (&link.row.member, link.targets.first()) else { return Vec::new() };
    let places = link.member_places();
    let members = if places.is_empty() || may_have_more {
        None
    } else {
        members_of(link, target.object(), link.made, &row.of)
    };
    let mut links = Vec::with_capacity(places.len());
    for (at, field) in places {
        let wanted = field.str().unwrap_or_default();
        let state = match &members {
            Some(members) => state_among(members, wanted, &row.of, is_optional),
            None => State::Outside(Outside::Unseen),
        };
        links.push(MemberLink { at, field, wanted, state });
    }
    links
}

fn state_among(members: &[Member<'_>], wanted: &str, of: &Members, is_optional: bool) -> State {
    if members.iter().any(|(name, _)| *name == wanted) {
        return State::Resolved;
    }
    if is_filled_in_later(wanted) || members.iter().any(|(name, _)| is_filled_in_later(name)) {
        return State::Outside(Outside::FilledInLater);
    }
    if *of == Members::Volumes && is_placeholder(wanted) {
        return State::Outside(Outside::FilledInLater);
    }
    // Digits are a number in quotes, which needs no declaration.
    if *of == Members::Ports && wanted.bytes().all(|byte| byte.is_ascii_digit()) {
        return State::Outside(Outside::Unseen);
    }
    if is_optional { State::Outside(Outside::Optional) } else { State::Broken }
}
