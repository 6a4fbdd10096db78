//! Finds the path of a value by its address. Fields carry no path, since few ever need one.

use std::cell::{Cell, OnceCell};

use foldhash::HashMap;
use smol_str::ToSmolStr;

use crate::yaml::{Data, push_step};

/// An object that is asked more often gets an index.
const MOST_SEARCHES: u8 = 16;
/// Enough for most pointers, so that building one allocates once.
const USUAL_POINTER_BYTES: usize = 64;

type Parents<'a> = HashMap<*const Data, (&'a Data, Step<'a>)>;

/// Finds the JSON Pointers of values within one object.
#[derive(Default)]
pub struct Paths<'a> {
    searches: Cell<u8>,
    parents: OnceCell<Box<Parents<'a>>>,
}

/// One step from a value to a child of it.
#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

impl<'a> Paths<'a> {
    pub fn pointer(&self, root: &'a Data, mut value: &'a Data) -> String {
        let mut upwards = Vec::new();
        if self.searches.get() < MOST_SEARCHES {
            self.searches.set(self.searches.get() + 1);
            search(root, value, &mut upwards);
        } else {
            let parents = self.parents.get_or_init(|| Box::new(parents(root)));
            while let Some(&(parent, step)) = parents.get(&std::ptr::from_ref(value)) {
                upwards.push(step);
                value = parent;
            }
        }
        let mut pointer = String::with_capacity(USUAL_POINTER_BYTES);
        for step in upwards.iter().rev() {
            match step {
                Step::Key(key) => push_step(&mut pointer, key),
                Step::Index(index) => push_step(&mut pointer, &index.to_smolstr()),
            }
        }
        pointer
    }
}

fn children(parent: &Data) -> impl Iterator<Item = (Step<'_>, &Data)> {
    let keyed = parent.pairs().iter().map(|(key, child)| (Step::Key(key), child));
    keyed.chain(parent.items().iter().enumerate().map(|(index, child)| (Step::Index(index), child)))
}

fn search<'a>(within: &'a Data, value: &Data, upwards: &mut Vec<Step<'a>>) -> bool {
    if std::ptr::eq(within, value) {
        return true;
    }
    let found = children(within).find(|(_, child)| search(child, value, upwards));
    upwards.extend(found.map(|(step, _)| step));
    found.is_some()
}

fn parents(root: &Data) -> Parents<'_> {
    let (mut parents, mut open) = (Parents::default(), vec![root]);
    while let Some(parent) = open.pop() {
        for (step, child) in children(parent) {
            parents.insert(std::ptr::from_ref(child), (parent, step));
            open.push(child);
        }
    }
    parents
}
