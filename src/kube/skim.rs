//! Reads a stream's documents. A CRD's schemas are most of a large render and nothing refers into
//! them, so they can wait until an object of their kind asks for them.

use crate::yaml::{Budget, Data, Document, ReadError, Skip};

/// A smaller document costs next to nothing, and reading it finds its syntax errors.
const SMALLEST_SKIMMED_BYTES: usize = 1024;
const DEFINITION: &str = "CustomResourceDefinition";
const SCHEMAS: Skip = Skip { key: "openAPIV3Schema", count_unneeded: blank_schemas };

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth<'k> {
    Everything,
    /// CRD schemas read as null, unless CRDs are among these kinds, which rows and policies look into.
    Needed(&'k [String]),
}

/// The errors, each with its document's index. Reading stops at the first that is past a limit.
pub fn read(documents: &mut [Document], depth: Depth<'_>, budget: &Budget) -> Vec<(usize, ReadError)> {
    let is_definition = |kind: &String| kind == "*" || kind.eq_ignore_ascii_case(DEFINITION);
    let skims = matches!(depth, Depth::Needed(kinds) if !kinds.iter().any(is_definition));
    let mut errors: Vec<(usize, ReadError)> = Vec::new();
    for (index, document) in documents.iter_mut().enumerate() {
        let skip = (skims && is_large_definition(document.text())).then_some(&SCHEMAS);
        errors.extend(document.read_skipping(skip, budget).err().map(|error| (index, error)));
        if errors.last().is_some_and(|(_, error)| error.past_limit) {
            break;
        }
    }
    errors
}

/// A guess from the text. Once the rest is parsed, `count_unneeded` confirms it.
fn is_large_definition(text: &str) -> bool {
    text.len() >= SMALLEST_SKIMMED_BYTES
        && memchr::memmem::find(text.as_bytes(), b"\nkind: ")
            .is_some_and(|start| text[start..].split_ascii_whitespace().nth(1) == Some(DEFINITION))
}

fn blank_schemas(value: &Data) -> usize {
    if value["kind"] != DEFINITION {
        return 0;
    }
    let spec = &value["spec"];
    let holders = spec["versions"].items().iter().map(|version| &version["schema"]);
    let is_blank = |holder: &&Data| holder.get(SCHEMAS.key).is_some_and(Data::is_null);
    holders.chain([&spec["validation"]]).filter(is_blank).count()
}
