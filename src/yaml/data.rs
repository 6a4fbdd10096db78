//! A value as it was read. It is JSON in a third of the memory of `serde_json::Value`, and quicker to
//! search, which decides the cost of a large render. What is to be changed or built is a `Value`.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Index;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use serde::{Serialize, Serializer};
use serde_json::{Number, Value};
use smol_str::SmolStr;

use super::name::Name;
use super::steps;

/// Up to here, comparing keys beats hashing one.
const MOST_UNINDEXED_KEYS: usize = 16;

/// A JSON value, for reading only.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Data {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(SmolStr),
    Array(Box<[Data]>),
    Object(Map),
}

pub type Pair = (Name, Data);

/// It keeps the order of its keys, but is equal to one with another order.
#[derive(Debug, Clone)]
pub enum Map {
    Small(Box<[Pair]>),
    Indexed(Box<Indexed>),
}

/// A large map, with the place of each key.
#[derive(Debug, Clone)]
pub struct Indexed {
    pairs: Box<[Pair]>,
    places: HashMap<Name, usize>,
}

impl Indexed {
    #[inline(never)]
    fn place(&self, key: &str) -> Option<usize> {
        self.places.get(key).copied()
    }
}

impl Map {
    /// A later pair replaces the value of an earlier one, which `on_repeat` gets with the later's position.
    pub fn new(given: impl ExactSizeIterator<Item = Pair>, mut on_repeat: impl FnMut(usize, Pair)) -> Self {
        let mut index = if given.len() > MOST_UNINDEXED_KEYS { Some(HashMap::default()) } else { None };
        let mut pairs: Vec<Pair> = Vec::with_capacity(given.len());
        for (position, (key, value)) in given.enumerate() {
            let place = match &mut index {
                Some(index) => *index.entry(key.clone()).or_insert(pairs.len()),
                None => pairs.iter().position(|(name, _)| *name == key).unwrap_or(pairs.len()),
            };
            match pairs.get_mut(place) {
                Some(earlier) => on_repeat(position, (key, std::mem::replace(&mut earlier.1, value))),
                None => pairs.push((key, value)),
            }
        }
        match index {
            Some(places) => Self::Indexed(Box::new(Indexed { pairs: pairs.into(), places })),
            None => Self::Small(pairs.into()),
        }
    }

    pub fn pairs(&self) -> &[Pair] {
        match self {
            Self::Small(pairs) => pairs,
            Self::Indexed(indexed) => &indexed.pairs,
        }
    }

    #[inline]
    fn place(&self, key: &str) -> Option<usize> {
        match self {
            Self::Small(pairs) => pairs.iter().position(|(name, _)| name.as_str() == key),
            Self::Indexed(indexed) => indexed.place(key),
        }
    }

    #[inline]
    pub fn get(&self, key: &str) -> Option<&Data> {
        Some(&self.pairs()[self.place(key)?].1)
    }

    fn get_mut(&mut self, key: &str) -> Option<&mut Data> {
        let place = self.place(key)?;
        match self {
            Self::Small(pairs) => Some(&mut pairs[place].1),
            Self::Indexed(indexed) => Some(&mut indexed.pairs[place].1),
        }
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        if self.pairs().len() != other.pairs().len() {
            return false;
        }
        // Most equal maps have one order too, which spares the look-up.
        self.pairs().iter().zip(other.pairs()).all(|((key, value), (other_key, other_value))| {
            if key == other_key { value == other_value } else { other.get(key) == Some(value) }
        })
    }
}

impl Eq for Map {}

impl Hash for Map {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.pairs().iter().fold(0, |all, pair| all ^ FixedState::default().hash_one(pair)));
    }
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.pairs().iter().map(|(key, value)| (key.as_str(), value)))
    }
}

impl Data {
    pub const NULL: &Self = &Self::Null;

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_string(&self) -> bool {
        matches!(self, Self::String(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self, Self::Array(_))
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub fn as_u64(&self) -> Option<u64> {
        if let Self::Number(number) = self { number.as_u64() } else { None }
    }

    /// Empty unless it is a list.
    pub fn items(&self) -> &[Self] {
        if let Self::Array(items) = self { items } else { &[] }
    }

    /// Empty unless it is a map.
    pub fn pairs(&self) -> &[Pair] {
        if let Self::Object(map) = self { map.pairs() } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        if let Self::Object(map) = self { map.get(key) } else { None }
    }

    /// The item that a step of a pointer names, if this is a list.
    pub fn item(&self, step: &str) -> Option<&Self> {
        self.items().get(step.parse::<usize>().ok()?)
    }

    pub fn pointer(&self, pointer: &str) -> Option<&Self> {
        steps(pointer).try_fold(self, |parent, step| parent.get(&step).or_else(|| parent.item(&step)))
    }

    pub fn pointer_mut(&mut self, pointer: &str) -> Option<&mut Self> {
        steps(pointer).try_fold(self, |parent, step| match parent {
            Self::Array(items) => items.get_mut(step.parse::<usize>().ok()?),
            Self::Object(map) => map.get_mut(&step),
            _ => None,
        })
    }

    pub fn to_json(&self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(truth) => Value::Bool(*truth),
            Self::Number(number) => Value::Number(number.clone()),
            Self::String(text) => text.as_str().into(),
            Self::Array(items) => items.iter().map(Self::to_json).collect(),
            Self::Object(map) => {
                map.pairs().iter().map(|(key, value)| (key.as_str(), value.to_json())).collect()
            }
        }
    }
}

impl From<&Value> for Data {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Number(number) => Self::Number(number.clone()),
            Value::String(text) => Self::String(text.into()),
            Value::Array(items) => Self::Array(items.iter().map(Self::from).collect()),
            Value::Object(map) => Self::Object(Map::new(
                map.iter().map(|(key, value)| (Name::new(key), value.into())),
                |_, _| {},
            )),
        }
    }
}

/// Null where the key is absent.
impl Index<&str> for Data {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.get(key).unwrap_or(Self::NULL)
    }
}

impl PartialEq<&str> for Data {
    fn eq(&self, text: &&str) -> bool {
        self.as_str() == Some(text)
    }
}

impl PartialEq<Value> for Data {
    fn eq(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Null, Value::Null) => true,
            (Self::Bool(one), Value::Bool(other)) => one == other,
            (Self::Number(one), Value::Number(other)) => one == other,
            (Self::String(one), Value::String(other)) => one == other,
            (Self::Array(items), Value::Array(other)) => items.iter().eq(other),
            (Self::Object(map), Value::Object(other)) => {
                map.pairs().len() == other.len()
                    && other.iter().all(|(key, value)| map.get(key).is_some_and(|found| found == value))
            }
            _ => false,
        }
    }
}

impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_json().fmt(f)
    }
}
