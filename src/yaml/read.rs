//! From events to a value and its tree, with Kubernetes' rules for duplicate keys, aliases and
//! merge keys.

use std::ops::Range;

use foldhash::HashMap;

use super::budget::{Budget, Tally};
use super::data::{Data, Map};
use super::event::{Event, Events, Quoting, Token};
use super::name::Name;
use super::repeats::{Repeat, Repeats};
use super::tree::{Anchor, Entry, Key, Node, Shape, Tree};
use super::{ReadError, child_pointer, scalar};

/// The most maps with repeated keys that a document remembers, as each costs work at every level above it.
const MAX_OVERRIDDEN: usize = 64;
/// Enough for the stacks of most documents, which then never grow.
const USUAL_STACK_SIZE: usize = 32;

/// Reads the first document. Without `with_tree`, the tree holds no nodes.
pub fn read(events: impl Events, with_tree: bool, budget: &Budget) -> Result<(Data, Tree), ReadError> {
    let mut reader = Reader {
        events,
        with_tree,
        tally: Tally::new(budget),
        anchors: Vec::new(),
        anchored: Vec::new(),
        anchor_ids: HashMap::default(),
        overridden: Vec::new(),
        names: Vec::with_capacity(USUAL_STACK_SIZE),
        values: Vec::with_capacity(USUAL_STACK_SIZE),
        nodes: Vec::new(),
    };
    let (found, span) = reader.next(Place::Root, 0)?;
    if found != Found::End {
        reader.events.next()?;
    }
    let root =
        reader.nodes.pop().unwrap_or(Node { span, anchor: None, shape: Shape::Scalar(Quoting::Plain) });
    let tree = Tree { root, anchors: reader.anchors, overridden: reader.overridden };
    Ok((reader.values.pop().unwrap_or_default(), tree))
}

/// Where the next node stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Root,
    Key,
    Value,
    Item { flow: bool },
}

/// What reading the next node gave.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Found {
    /// It is now the last of `values`, and of `nodes`.
    Value,
    /// The same, for `<<`.
    MergeKey,
    /// A key that is mere text, now the last of `names`.
    Name,
    /// What go-yaml takes for no item.
    Nothing,
    End,
}

/// An anchor's value, and what each alias of it costs.
struct Anchored {
    value: Data,
    bytes: usize,
    height: usize,
}

/// What is read waits on stacks for its collection to end, which is quicker than handing it up.
struct Reader<'r, E> {
    events: E,
    with_tree: bool,
    tally: Tally<'r>,
    anchors: Vec<Anchor>,
    /// `None` while the anchored node is still open.
    anchored: Vec<Option<Anchored>>,
    anchor_ids: HashMap<String, usize>,
    /// Their JSON Pointers start at the node that is being read.
    overridden: Vec<Repeats>,
    names: Vec<Name>,
    values: Vec<Data>,
    /// Empty without `with_tree`.
    nodes: Vec<Node>,
}

impl<E: Events> Reader<'_, E> {
    #[inline(always)]
    fn next(&mut self, place: Place, depth: usize) -> Result<(Found, Range<usize>), ReadError> {
        let Event { token, mut span, anchor, tag } = self.events.next()?;
        let mut found = Found::Value;
        match token {
            Token::End if place == Place::Root => return Ok((Found::End, span)),
            Token::Close if matches!(place, Place::Key | Place::Item { .. }) => {
                return Ok((Found::End, span));
            }
            // In `[a, !, b]` go-yaml reads `!,` as the tag of the next item.
            _ if place == (Place::Item { flow: true }) && span.len() == 1 && tag == Some("!") => {
                return Ok((Found::Nothing, span));
            }
            Token::Scalar(text, quoting) if place == Place::Key => {
                if scalar::is_merge_key(text, quoting, tag) {
                    found = Found::MergeKey;
                } else if anchor.is_none() && tag.is_none() && scalar::is_surely_text(text, quoting) {
                    self.tally.count(depth, text.len(), span.start)?;
                    self.names.push(Name::new(text));
                    return Ok((Found::Name, span));
                }
            }
            _ => {}
        }
        let opened = anchor.map(|name| {
            self.anchor_ids.insert(name.to_owned(), self.anchors.len());
            self.anchors.push(Anchor { name: name.to_owned(), span: 0..0 });
            self.anchored.push(None);
            (self.anchors.len() - 1, self.tally.bytes, std::mem::take(&mut self.tally.deepest))
        });
        self.tally.count(depth, 0, span.start)?;
        match token {
            Token::Scalar(text, quoting) => {
                self.tally.bytes += text.len();
                let value = scalar::resolve(text, quoting, tag);
                self.values.push(value.map_err(|cause| ReadError::new(span.start, cause))?);
                self.place_node(&span, || Shape::Scalar(quoting));
            }
            Token::Alias(name) => {
                let id = self.anchor_ids.get(name).copied();
                self.alias(id, &span, depth)?;
            }
            Token::List { flow } => span.end = self.list(flow, span.clone(), depth)?,
            Token::Map { flow } => span.end = self.map(flow, span.clone(), depth)?,
            Token::Close | Token::End => {
                return Err(ReadError::new(span.start, "did not find expected node content"));
            }
        }
        if let Some((id, bytes_before, deepest_before)) = opened {
            let (bytes, height) = (self.tally.bytes - bytes_before, self.tally.deepest - depth);
            self.tally.deepest = self.tally.deepest.max(deepest_before);
            self.keep_anchored(id, span.clone(), bytes, height)?;
        }
        Ok((found, span))
    }

    #[inline(always)]
    fn place_node(&mut self, span: &Range<usize>, shape: impl FnOnce() -> Shape) {
        if self.with_tree {
            self.nodes.push(Node { span: span.clone(), anchor: None, shape: shape() });
        }
    }

    fn keep_anchored(
        &mut self,
        id: usize,
        span: Range<usize>,
        bytes: usize,
        height: usize,
    ) -> Result<(), ReadError> {
        self.tally.budget.spend_on_copy(bytes, span.start)?;
        self.anchored[id] = self.values.last().map(|value| Anchored { value: value.clone(), bytes, height });
        self.anchors[id].span = span;
        if let Some(node) = self.nodes.last_mut() {
            node.anchor = Some(id);
        }
        Ok(())
    }

    fn alias(&mut self, id: Option<usize>, span: &Range<usize>, depth: usize) -> Result<(), ReadError> {
        let id =
            id.ok_or_else(|| ReadError::new(span.start, "found an alias with no anchor in this document"))?;
        let Some(Anchored { value, bytes, height }) = &self.anchored[id] else {
            return Err(ReadError::new(span.start, "found an alias inside its own anchor"));
        };
        self.tally.budget.spend_on_copy(*bytes, span.start)?;
        self.tally.count_copy(depth + height, *bytes, span.start)?;
        self.values.push(value.clone());
        self.place_node(span, || Shape::Alias(id));
        Ok(())
    }

    /// Gives its end. That of a flow collection takes in the bracket.
    fn list(&mut self, flow: bool, mut span: Range<usize>, depth: usize) -> Result<usize, ReadError> {
        let (first, first_node) = (self.values.len(), self.nodes.len());
        loop {
            let (index, known) = (self.values.len() - first, self.overridden.len());
            match self.next(Place::Item { flow }, depth + 1)? {
                (Found::Nothing, _) => {}
                (Found::End, closer) => {
                    span.end = if flow && !closer.is_empty() { closer.end } else { span.end };
                    break;
                }
                (_, item) => span.end = item.end,
            }
            for map in &mut self.overridden[known..] {
                map.pointer.insert_str(0, &format!("/{index}"));
            }
        }
        let values = self.values.drain(first..).collect();
        self.values.push(Data::Array(values));
        let items = self.nodes.drain(first_node..).collect();
        self.place_node(&span, || Shape::List { items, flow });
        Ok(span.end)
    }

    fn map(&mut self, flow: bool, mut span: Range<usize>, depth: usize) -> Result<usize, ReadError> {
        let (first_name, first_value) = (self.names.len(), self.values.len());
        let first_overridden = self.overridden.len();
        let (mut entries, mut has_merged) = (Vec::new(), false);
        loop {
            let bytes_before = self.tally.bytes;
            let (found, key_span) = match self.next(Place::Key, depth + 1)? {
                (Found::End, closer) => {
                    span.end = if flow && !closer.is_empty() { closer.end } else { span.end };
                    break;
                }
                key => key,
            };
            let known = self.overridden.len();
            let (_, value_span) = self.next(Place::Value, depth + 1)?;
            span.end = value_span.end.max(key_span.end);
            let merged = match found {
                Found::Name => None,
                Found::MergeKey => Some(self.merge(self.tally.bytes - bytes_before, value_span.start)?),
                _ => {
                    let name = key_name(&self.take_key(), key_span.start)?;
                    self.names.push(name);
                    None
                }
            };
            has_merged |= merged.is_some();
            if self.overridden.len() > first_overridden {
                self.place_overridden(first_overridden..known, merged.is_some());
            }
            if let Some(value) = self.nodes.pop() {
                let key = merged.map(Key::Merge).or_else(|| self.names.last().cloned().map(Key::Name));
                entries.extend(key.map(|key| Entry { key, key_span, value }));
            }
        }
        let mut repeats = Vec::new();
        let given = self.names.drain(first_name..).zip(self.values.drain(first_value..));
        let map =
            Map::new(given, |position, (key, replaced)| repeats.push(Repeat { position, key, replaced }));
        let has_lost = repeats.iter().any(|repeat| map.get(&repeat.key) != Some(&repeat.replaced));
        // To override a merged key is what merging is for.
        if has_lost && !has_merged && self.overridden.len() < MAX_OVERRIDDEN {
            self.overridden.push(Repeats { pointer: String::new(), repeats });
        }
        self.values.push(Data::Object(map));
        entries.shrink_to_fit();
        self.place_node(&span, || Shape::Map { entries, flow });
        Ok(span.end)
    }

    /// Puts the repeats within the entry just read below its key. Of the map's `earlier` ones, those
    /// within a value that this entry replaces are lost with that value.
    #[cold]
    fn place_overridden(&mut self, earlier: Range<usize>, is_merge: bool) {
        let within = self.overridden.split_off(earlier.end);
        if is_merge {
            return;
        }
        let Some(name) = self.names.last() else { return };
        let step = child_pointer("", name);
        for map in self.overridden.split_off(earlier.start) {
            if !map.pointer.strip_prefix(&step).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')) {
                self.overridden.push(map);
            }
        }
        for mut map in within {
            map.pointer.insert_str(0, &step);
            self.overridden.push(map);
        }
    }

    /// Of a key that was read as a value, from below its own value.
    fn take_key(&mut self) -> Data {
        if self.with_tree {
            self.nodes.swap_remove(self.nodes.len() - 2);
        }
        self.values.swap_remove(self.values.len() - 2)
    }

    /// Replaces a merge key and its value with the pairs that they bring in.
    fn merge(&mut self, bytes: usize, offset: usize) -> Result<MergedMaps, ReadError> {
        self.take_key();
        self.tally.budget.spend_on_copy(bytes, offset)?;
        let maps = merged_maps(self.values.pop().unwrap_or_default(), self.nodes.last())
            .ok_or_else(|| ReadError::new(offset, "a merge key needs a map or a list of maps"))?;
        for (name, value) in maps.iter().flat_map(|(_, map)| map.pairs()).cloned() {
            self.names.push(name);
            self.values.push(value);
        }
        Ok(maps)
    }
}

fn key_name(key: &Data, offset: usize) -> Result<Name, ReadError> {
    match key {
        Data::String(name) => Ok(Name::new(name)),
        Data::Bool(_) | Data::Number(_) => Ok(Name::new(&key.to_string())),
        Data::Null => Err(ReadError::new(offset, "found an empty or null key")),
        _ => Err(ReadError::new(offset, "found a map or list as a key")),
    }
}

/// The maps that a `<<` brings in, each with its anchor if it has one.
type MergedMaps = Vec<(Option<usize>, Map)>;

fn merged_maps(value: Data, node: Option<&Node>) -> Option<MergedMaps> {
    match value {
        Data::Array(values) => {
            let listed = values.into_vec().into_iter().enumerate().rev();
            listed
                .map(|(index, value)| merged_map(value, node.and_then(|list| list.items().get(index))))
                .collect()
        }
        value => Some(vec![merged_map(value, node)?]),
    }
}

fn merged_map(value: Data, written: Option<&Node>) -> Option<(Option<usize>, Map)> {
    match (value, written.map(|node| &node.shape)) {
        (Data::Object(map), Some(Shape::Alias(anchor))) => Some((Some(*anchor), map)),
        (Data::Object(map), _) => Some((None, map)),
        _ => None,
    }
}
