//! What the names of keys tell: which are for others, and which was meant.

use crate::renderers::values::{self, Key};

/// Other charts and tools read these.
const SHARED: [&str; 4] = ["global", "tags", "exports", "enabled"];
/// Names up to these lengths may differ in no letter, or in one, to count as a slip. Longer ones may in two.
const SHORT_NAME: usize = 3;
const MIDDLING_NAME: usize = 8;

/// A name with such a start only holds a YAML anchor.
pub fn is_for_others(key: &[String]) -> bool {
    let name = &key[key.len() - 1];
    if name == "global" || key.len() == 1 && SHARED.contains(&name.as_str()) {
        return true;
    }
    ["x-", "_", "."].iter().any(|start| name.starts_with(start))
}

/// The sibling of `key` among `names` whose name is nearest to its own.
pub fn one_slip_from<'n>(key: &[String], names: impl IntoIterator<Item = &'n String>) -> Option<Key> {
    let (name, above) = key.split_last()?;
    let most_slips = usize::from(name.len() > SHORT_NAME) + usize::from(name.len() > MIDDLING_NAME);
    let mut near = Vec::new();
    for other in names {
        if other == name || other.len().abs_diff(name.len()) > most_slips {
            continue;
        }
        let slips = strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
        if slips <= most_slips {
            near.push((slips, other));
        }
    }
    Some(values::child(above, near.into_iter().min()?.1))
}

/// The one of `keys` that is `key` with a map more or less above it.
pub fn at_another_level<'k>(key: &[String], keys: impl IntoIterator<Item = &'k Key>) -> Option<Key> {
    let mut moved =
        keys.into_iter().filter(|other| has_one_more_map(key, other) || has_one_more_map(other, key));
    match (moved.next(), moved.next()) {
        (Some(only), None) => Some(only.clone()),
        _ => None,
    }
}

fn has_one_more_map(longer: &[String], shorter: &[String]) -> bool {
    longer.len() == shorter.len() + 1
        && (0..shorter.len())
            .any(|gap| longer[..gap] == shorter[..gap] && longer[gap + 1..] == shorter[gap..])
}
