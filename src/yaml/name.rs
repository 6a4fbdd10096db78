//! A map's key. A render repeats a few hundred of them, so they share their text.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ops::Deref;
use std::sync::Arc;

use foldhash::fast::FixedState;

const SLOTS: usize = 1024;

thread_local! {
    /// The latest name of each hash.
    static RECENT: RefCell<Vec<Option<Name>>> = RefCell::new(vec![None; SLOTS]);
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Name(Arc<Box<str>>);

impl Name {
    pub fn new(text: &str) -> Self {
        RECENT.with_borrow_mut(|recent| {
            match &mut recent[FixedState::default().hash_one(text) as usize % SLOTS] {
                Some(known) if known.as_str() == text => known.clone(),
                slot => slot.insert(Self(Arc::new(text.into()))).clone(),
            }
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
