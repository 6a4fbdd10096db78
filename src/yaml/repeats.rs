//! Keys that a map has more than once. The last value counts, and the others are kept here.

use foldhash::HashMap;

use super::data::Data;
use super::name::Name;

/// A map in which a repeated key has lost a value.
#[derive(Debug)]
pub struct Repeats {
    /// The map's JSON Pointer.
    pub pointer: String,
    /// In the order written.
    pub(super) repeats: Vec<Repeat>,
}

/// One later use of a key, and the value that it replaced.
#[derive(Debug)]
pub(super) struct Repeat {
    /// Among the map's entries as written.
    pub position: usize,
    pub key: Name,
    pub replaced: Data,
}

impl Repeats {
    /// Every entry that was written, in order. `map` is the value that they were read as.
    pub fn as_written<'d>(&'d self, map: &'d Data) -> Vec<(&'d str, &'d Data)> {
        let mut firsts = map.pairs().iter();
        let mut repeats = self.repeats.iter().peekable();
        let mut entries: Vec<(&str, &Data)> = Vec::new();
        let mut latest: HashMap<&str, usize> = HashMap::default();
        loop {
            let (key, value) = match repeats.next_if(|repeat| repeat.position == entries.len()) {
                Some(repeat) => {
                    if let Some(&earlier) = latest.get(repeat.key.as_str()) {
                        entries[earlier].1 = &repeat.replaced;
                    }
                    (repeat.key.as_str(), &map[repeat.key.as_str()])
                }
                None => match firsts.next() {
                    Some((key, value)) => (key.as_str(), value),
                    None => return entries,
                },
            };
            latest.insert(key, entries.len());
            entries.push((key, value));
        }
    }
}
