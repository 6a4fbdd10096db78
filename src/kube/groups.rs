//! Values grouped by a key.

use std::hash::Hash;
use std::ops::Deref;

use foldhash::HashMap;
use indexmap::IndexMap;

pub type Groups<K, V> = HashMap<K, Group<V>>;
/// For keys that are costly to hash, such as selectors: it keeps their hashes while it grows.
pub type Cache<K, V> = IndexMap<K, V, foldhash::fast::RandomState>;

/// Most groups have one member, which then needs no allocation.
pub enum Group<V> {
    One(V),
    Many(Vec<V>),
}

impl<V> Default for Group<V> {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl<V> Group<V> {
    pub fn push(&mut self, member: V) {
        *self = match std::mem::take(self) {
            Self::Many(none) if none.is_empty() => Self::One(member),
            Self::One(first) => Self::Many(vec![first, member]),
            Self::Many(mut all) => {
                all.push(member);
                Self::Many(all)
            }
        };
    }

    pub fn into_vec(self) -> Vec<V> {
        match self {
            Self::One(only) => vec![only],
            Self::Many(all) => all,
        }
    }
}

impl<V> Deref for Group<V> {
    type Target = [V];

    fn deref(&self) -> &[V] {
        match self {
            Self::One(only) => std::slice::from_ref(only),
            Self::Many(all) => all,
        }
    }
}

impl<'g, V> IntoIterator for &'g Group<V> {
    type Item = &'g V;
    type IntoIter = std::slice::Iter<'g, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

pub fn group<K: Hash + Eq, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Groups<K, V> {
    let mut groups: Groups<K, V> = HashMap::default();
    for (key, value) in pairs {
        groups.entry(key).or_default().push(value);
    }
    groups
}

pub fn members<'g, K: Hash + Eq, V>(groups: &'g Groups<K, V>, key: &K) -> &'g [V] {
    groups.get(key).map_or(&[], Deref::deref)
}
