//! Reads a stream's documents. A CRD's schemas are most of a large render and nothing refers into
//! them, so they can wait until an object of their kind asks for them.

use crate::yaml::{Budget, Data, Document, ReadError, Skip};

/// A smaller document costs next to nothing, and reading it finds its syntax errors.
const SMALLEST_SKIMMED_BYTES: usize = 1024;
const DEFINITION: &str = "CustomResourceDefinition";
const SCHEMAS: Skip = Skip { key: "openAPIV3Schema", count_unneeded: blank_schemas };

/// How much of a stream is parsed at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth<'k> {
    Everything,
    /// CRD schemas read as null, unless CRDs are among these kinds, which rows and policies look into.
    Needed(&'k [String]),
}

/// The errors, each with its document's index. Reading stops at the first that is past a limit.
pub fn read(documents: &mut [Document], depth: Depth<'_>, budget: &Budget) -> Vec<(usize, ReadError)> {
    let skims = match depth {
        Depth::Everything => false,
        Depth::Needed(kinds) => {
            !kinds.iter().any(|kind| kind == "*" || kind.eq_ignore_ascii_case(DEFINITION))
        }
    };
    let mut errors = Vec::new();
    for (index, document) in documents.iter_mut().enumerate() {
        let skip = if skims && is_large_definition(document.text()) { Some(&SCHEMAS) } else { None };
        let Err(error) = document.read_skipping(skip, budget) else { continue };
        let is_past_limit = error.past_limit;
        errors.push((index, error));
        if is_past_limit {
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
    holders
        .chain([&spec["validation"]])
        .filter(|holder| holder.get(SCHEMAS.key).is_some_and(Data::is_null))
        .count()
}
