//! Splices repairs into their documents. Each lands whole or not at all.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::choose::Chosen;
use super::gate::Repair;
use super::{Fate, Verdict};
use crate::kube::{Edit, Render, apply, group};
use crate::yaml::{Comment, Data, Document};

/// Each retry reads the whole document again, so their number is bounded.
const RETRIED_BYTES: usize = 1 << 20;
const FEWEST_RETRIES: usize = 24;

#[derive(Clone, Copy)]
struct Landing<'r> {
    chosen: &'r Chosen,
    verdict: &'r Verdict<'r>,
    repair: &'r Repair,
}

pub fn land(
    render: &mut Render,
    verdicts: &mut [Verdict<'_>],
    chosen: &[Chosen],
    comments: bool,
) -> Result<()> {
    // All repairs of one document take one splice, which keeps hundreds of them linear.
    let mut by_document: BTreeMap<usize, Vec<Landing<'_>>> = BTreeMap::new();
    let mut landings = Vec::new();
    for chosen in chosen {
        let verdict = &verdicts[chosen.verdict];
        let Some(repair) = &verdict.repair else { continue };
        let landing = Landing { chosen, verdict, repair };
        by_document.entry(render.home(repair.edits[0].object).0).or_default().push(landing);
        landings.push(landing);
    }
    let mut refused = BTreeMap::new();
    for (document, batch) in &by_document {
        let mut retries = (RETRIED_BYTES / render.document(*document).text().len()).max(FEWEST_RETRIES);
        land_batch(render, batch, comments, &mut retries, &mut refused);
    }
    for landing in landings.iter().filter(|landing| !refused.contains_key(&landing.chosen.verdict)) {
        add_objects(render, landing, comments)?;
    }
    for Chosen { verdict, twins } in chosen {
        let fate = refused.get(verdict).map_or(Fate::Mended, |reason| Fate::Withheld((*reason).to_owned()));
        for &index in twins.iter().chain([verdict]) {
            verdicts[index].fate = fate.clone();
        }
    }
    Ok(())
}

fn add_objects(render: &mut Render, landing: &Landing<'_>, with_comments: bool) -> Result<()> {
    let comment = if with_comments { Some(landing.verdict.comment()) } else { None };
    for object in &landing.repair.additions {
        render.add_object(landing.repair.edits[0].object, object, comment.as_deref()).with_context(|| {
            format!("the object that {} adds did not read back as intended", landing.verdict.policy.id())
        })?;
    }
    Ok(())
}

/// Returns the edits that landed. Those of one document land together or not at all.
pub fn without_comments(render: &mut Render, edits: Vec<Edit>) -> Vec<Edit> {
    let mut landed = Vec::new();
    for (index, edits) in group(edits.into_iter().map(|edit| (render.home(edit.object).0, edit))) {
        if let Some(Ok(document)) =
            patched(render, index, &edits).map(|value| render.document(index).rewritten(&value, &[]))
        {
            render.replace_document(index, document);
            landed.extend(edits.into_vec());
        }
    }
    landed.sort_by_key(|edit| edit.object);
    landed
}

/// A document's value after these edits.
fn patched<'e>(render: &Render, index: usize, edits: impl IntoIterator<Item = &'e Edit>) -> Option<Data> {
    let mut document = render.document(index).value().clone();
    for (object, edits) in group(edits.into_iter().map(|edit| (edit.object, edit))) {
        apply(document.pointer_mut(render.home(object).1)?, &edits)?;
    }
    Some(document)
}

/// If the batch is refused, its halves are tried, until the repairs at fault stand alone.
fn land_batch(
    render: &mut Render,
    batch: &[Landing<'_>],
    comments: bool,
    retries: &mut usize,
    refused: &mut BTreeMap<usize, &'static str>,
) {
    match splice(render, batch, comments) {
        Ok(documents) => {
            for (index, document) in documents {
                render.replace_document(index, document);
            }
        }
        Err(reason) if batch.len() == 1 || *retries == 0 => {
            refused.extend(batch.iter().map(|landing| (landing.chosen.verdict, reason)))
        }
        Err(_) => {
            *retries -= 1;
            for half in batch.chunks(batch.len().div_ceil(2)) {
                land_batch(render, half, comments, retries, refused);
            }
        }
    }
}

fn splice(
    render: &Render,
    batch: &[Landing<'_>],
    with_comments: bool,
) -> Result<Vec<(usize, Document)>, &'static str> {
    let mut wanted: BTreeMap<usize, (Vec<&Edit>, Vec<Comment>)> = BTreeMap::new();
    let mut settled: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    for landing in batch {
        let (index, base) = render.home(landing.repair.edits[0].object);
        settled
            .entry(index)
            .or_default()
            .extend(landing.repair.settled_keys.iter().map(|key| format!("{base}{key}")));
        let mut commented = Vec::new();
        for edit in &landing.repair.edits {
            let (index, base) = render.home(edit.object);
            let (edits, comments) = wanted.entry(index).or_default();
            edits.push(edit);
            if with_comments && !commented.contains(&edit.object) {
                commented.push(edit.object);
                // A value that is written makes a better place for the comment than one that is gone.
                let written = landing
                    .repair
                    .edits
                    .iter()
                    .find(|other| other.object == edit.object && other.value().is_some());
                comments.push(Comment {
                    pointer: format!("{base}{}", written.unwrap_or(edit).path()),
                    text: landing.verdict.comment(),
                });
            }
        }
    }
    let mut documents = Vec::new();
    for (index, (edits, comments)) in wanted {
        let value = patched(render, index, edits).ok_or("its patch does not apply")?;
        let keys = settled.get(&index).map_or(&[][..], Vec::as_slice);
        documents
            .push((index, render.document(index).without_overridden(keys)?.rewritten(&value, &comments)?));
    }
    Ok(documents)
}
