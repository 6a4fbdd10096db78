//! A name that no object defines, such as a subset that no DestinationRule has.

use crate::facts::Witness;
use crate::finding::Finding;
use crate::links::Link;

/// Only a warning, and with no guess: one more defining object may be in the cluster.
pub fn finding(link: &Link<'_>) -> Option<Finding> {
    let (row, definition) = (link.row.definition.as_ref()?, link.definition.as_ref()?);
    if !definition.state.dangles() {
        return None;
    }
    let (kinds, noun, name) = (row.kind.join(" or "), &row.noun, definition.field.json());
    let (message, says) = match link.target() {
        Some(target) if row.same_target => {
            let target = target.object();
            (
                format!("no {kinds} gives {target} the {noun} {name}"),
                format!("these are the {}'s {noun}s", target.kind_name),
            )
        }
        _ => (format!("no {kinds} defines the {noun} {name}"), "these are defined".to_owned()),
    };
    let witness = definition.first_list.map(|list| Witness::new(list, says));
    let help = format!("correct the name, or add the {noun} to a {kinds}");
    Some(Finding::warning(definition.field, message).because(witness).help(help))
}
