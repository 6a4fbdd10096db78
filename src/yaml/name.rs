//! A map's key. A render repeats a few hundred of them, so they share their text.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::ops::Deref;
use std::sync::Arc;

use foldhash::HashSet;

/// The keys of ConfigMaps and CRDs are seldom repeated, and would pile up.
const MOST_REMEMBERED: usize = 1792;

thread_local! {
    static RECENT: RefCell<HashSet<Name>> = RefCell::default();
}

/// A key whose text is shared with other keys that are spelt alike.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Name(Arc<Box<str>>);

impl Name {
    pub fn new(text: &str) -> Self {
        RECENT.with_borrow_mut(|recent| {
            if let Some(known) = recent.get(text) {
                return known.clone();
            } else if recent.len() == MOST_REMEMBERED {
                recent.clear();
            }
            let name = Self(Arc::new(text.into()));
            recent.insert(name.clone());
            name
        })
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        &self.0
    }
}
