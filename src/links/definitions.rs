//! Resolves the names that objects of a third kind define. It needs every other link first.

use foldhash::HashMap;

use super::definition_row::DefinitionRow;
use super::link::{DefinitionLink, Link, Outside, State};
use crate::facts::Facts;
use crate::kube::{Field, Groups, ObjectId, is_filled_in_later, members};

/// The lists of definitions: by the target that they are for, or under `None` if they are for any.
type Lists<'a> = Groups<Option<ObjectId>, Field<'a>>;

pub fn resolve_all<'a>(facts: &Facts<'a>, links: &mut [Link<'a>]) {
    let mut by_row: HashMap<*const DefinitionRow, Lists<'a>> = HashMap::default();
    for position in 0..links.len() {
        let reference = links[position].row;
        let Some(row) = &reference.definition else { continue };
        let lists = by_row.entry(std::ptr::from_ref(row)).or_insert_with(|| index_lists(facts, links, row));
        links[position].definition = resolve(facts, &links[position], row, lists).map(Box::new);
    }
}

fn index_lists<'a>(facts: &Facts<'a>, links: &[Link<'a>], row: &DefinitionRow) -> Lists<'a> {
    let mut lists = Lists::default();
    if !row.same_target {
        for object in facts.objects.iter().filter(|object| row.is_given_by(object)) {
            lists.entry(None).or_default().push(row.list.get(object.root()));
        }
        return lists;
    }
    for link in links.iter().filter(|link| row.is_given_by(link.from())) {
        if link.named().is_some()
            && let Some(target) = link.target()
        {
            lists.entry(Some(target.object().id)).or_default().push(row.list.get(link.from().root()));
        }
    }
    lists
}

/// `None` if there is nothing to look for.
fn resolve<'a>(
    facts: &Facts<'a>,
    link: &Link<'a>,
    row: &DefinitionRow,
    lists: &Lists<'a>,
) -> Option<DefinitionLink<'a>> {
    let target = if row.same_target { Some(link.target()?.object().id) } else { None };
    let lists = members(lists, &target);
    let field = row.at.get(link.at);
    let offered = lists.iter().flat_map(|list| list.items());
    let first_list = lists.first().copied();

    let Some(wanted) = field.str().filter(|name| !name.is_empty()) else {
        let is_default = row.default_when.as_ref()?;
        let found = offered.filter(|definition| is_default.holds(*definition)).collect();
        return Some(DefinitionLink { field, state: State::Resolved, found, first_list });
    };
    let mut found = Vec::new();
    let mut is_open = is_filled_in_later(wanted);
    for definition in offered {
        let name = definition.get("name").str().unwrap_or_default();
        is_open |= is_filled_in_later(name);
        if name == wanted {
            found.push(definition);
        }
    }
    let state = if !found.is_empty() {
        State::Resolved
    } else if is_open {
        State::Outside(Outside::FilledInLater)
    } else if lists.is_empty() && !facts.context.is_complete {
        State::Outside(Outside::Unseen)
    } else {
        State::Broken
    };
    Some(DefinitionLink { field, state: state.silenced_if(row.silent), found, first_list })
}
