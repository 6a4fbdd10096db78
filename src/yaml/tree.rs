//! Where each value of a document is written.

use std::ops::Range;

use super::data::Map;
use super::event::Quoting;
use super::name::Name;
use super::repeats::Repeats;
use super::steps;

/// The nodes of a document as they are written, before aliases and repeated keys are resolved.
#[derive(Debug)]
pub struct Tree {
    pub root: Node,
    pub(super) anchors: Vec<Anchor>,
    pub(super) overridden: Vec<Repeats>,
}

/// An `&name`, and where its value is written.
#[derive(Debug)]
pub(super) struct Anchor {
    pub name: String,
    pub span: Range<usize>,
}

/// One value as it is written.
#[derive(Debug)]
pub struct Node {
    /// From its anchor or tag to its last character, so without the comments that follow.
    pub span: Range<usize>,
    pub(super) anchor: Option<usize>,
    pub(super) shape: Shape,
}

/// What a node is. An alias holds the index of its anchor.
#[derive(Debug)]
pub(super) enum Shape {
    Scalar(Quoting),
    /// A block that was stepped over. Like a block scalar, it takes in its last line end.
    Skipped,
    Alias(usize),
    List {
        items: Vec<Node>,
        flow: bool,
    },
    Map {
        entries: Vec<Entry>,
        flow: bool,
    },
}

/// A key of a map, with its value.
#[derive(Debug)]
pub(super) struct Entry {
    pub key: Key,
    pub key_span: Range<usize>,
    pub value: Node,
}

/// The key of an entry.
#[derive(Debug)]
pub(super) enum Key {
    Name(Name),
    /// `<<`, with each map that it brings in and that map's anchor. The last map wins.
    Merge(Vec<(Option<usize>, Map)>),
}

impl Entry {
    pub fn name(&self) -> Option<&str> {
        match &self.key {
            Key::Name(name) => Some(name),
            Key::Merge(_) => None,
        }
    }

    fn sets(&self, name: &str) -> bool {
        match &self.key {
            Key::Name(key) => key.as_str() == name,
            Key::Merge(maps) => maps.iter().any(|(_, map)| map.get(name).is_some()),
        }
    }
}

/// One step down a path.
pub(super) struct Step<'t> {
    pub node: &'t Node,
    /// The key, or for a list item the item itself.
    pub head: Range<usize>,
    pub in_flow: bool,
}

impl Node {
    /// Every entry of a map as written, dead duplicates included. A merge key is named `<<`.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Node)> {
        let entries = match &self.shape {
            Shape::Map { entries, .. } => entries.as_slice(),
            _ => &[],
        };
        entries.iter().map(|entry| (entry.name().unwrap_or("<<"), &entry.value))
    }

    pub fn items(&self) -> &[Node] {
        match &self.shape {
            Shape::List { items, .. } => items,
            _ => &[],
        }
    }

    pub fn is_alias(&self) -> bool {
        matches!(self.shape, Shape::Alias(_))
    }

    pub(super) fn is_block_collection(&self) -> bool {
        matches!(self.shape, Shape::List { flow: false, .. } | Shape::Map { flow: false, .. })
    }

    /// Whether the span already takes in the end of its last line.
    pub(super) fn ends_with_line(&self) -> bool {
        match &self.shape {
            Shape::Scalar(Quoting::Block) | Shape::Skipped => true,
            Shape::List { items, flow: false } => items.last().is_some_and(Self::ends_with_line),
            Shape::Map { entries, flow: false } => {
                entries.last().is_some_and(|entry| entry.value.ends_with_line())
            }
            _ => false,
        }
    }

    fn step(&self, step: &str) -> Option<Step<'_>> {
        match &self.shape {
            Shape::Map { entries, flow } => {
                let entry = entries.iter().rfind(|entry| entry.sets(step))?;
                Some(Step { node: &entry.value, head: entry.key_span.clone(), in_flow: *flow })
            }
            Shape::List { items, flow } => {
                let node = if step == "-" { items.last() } else { items.get(step.parse::<usize>().ok()?) }?;
                Some(Step { node, head: node.span.clone(), in_flow: *flow })
            }
            _ => None,
        }
    }
}

impl Tree {
    /// The nodes on the way to `pointer`, as far as they are written out.
    pub(super) fn path(&self, pointer: &str) -> Vec<Step<'_>> {
        let mut path: Vec<Step<'_>> = Vec::new();
        for step in steps(pointer) {
            match path.last().map_or(&self.root, |last| last.node).step(&step) {
                Some(next) => path.push(next),
                None => break,
            }
        }
        path
    }

    /// The node at `pointer`, or its nearest written ancestor.
    pub fn node(&self, pointer: &str) -> &Node {
        self.path(pointer).last().map_or(&self.root, |step| step.node)
    }

    /// The bytes to point a reader at: a scalar itself, or the key of anything longer.
    pub fn locate(&self, pointer: &str) -> Range<usize> {
        match self.path(pointer).pop() {
            None => self.root.span.clone(),
            Some(Step { node, head, .. }) => match node.shape {
                Shape::Scalar(Quoting::Block) | Shape::List { .. } | Shape::Map { .. } => head,
                _ if node.span.is_empty() => head,
                _ => node.span.clone(),
            },
        }
    }

    /// Where each anchored value is written.
    pub fn anchored_spans(&self) -> impl Iterator<Item = Range<usize>> {
        self.anchors.iter().map(|anchor| anchor.span.clone())
    }
}
