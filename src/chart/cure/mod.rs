//! Looks for one or two values that remove a finding, and proves them by rendering again.

mod candidates;
mod case;

use std::collections::BTreeMap;

pub use case::CureSearch;

use super::fault::Fault;
use super::vary::MARK;
use crate::engine::{Outcome, Verdict};
use crate::kube::{Depth, Render};
use crate::links::{Graph, State};
use crate::renderers::helm::Release;
use crate::renderers::values;

const MOST_SINGLES: usize = 8;
const MOST_PAIRS: usize = 4;
/// Fixed, so that the number of cores changes no result.
const AT_ONCE: usize = 4;

/// What a render with one more setting shows.
enum Effect {
    Cures,
    /// It changes an object of the finding, but is not enough.
    Helps,
    None,
}

impl CureSearch<'_, '_> {
    pub fn cure(&self, verdict: &Verdict<'_>) -> Vec<String> {
        let mut singles = candidates::likeliest_first(self, verdict);
        singles.retain(|setting| self.may_suggest(setting));
        let alone: Vec<Vec<String>> =
            singles.into_iter().take(MOST_SINGLES).map(|setting| vec![setting]).collect();
        let mut helpful = Vec::new();
        if let Some(cure) = self.first_cure(verdict, &alone, &mut helpful) {
            return cure;
        }
        let mut pairs = Vec::new();
        for (index, second) in helpful.iter().enumerate() {
            for first in helpful[..index].iter().filter(|first| key_of(first) != key_of(second)) {
                pairs.push(vec![first.clone(), second.clone()]);
            }
        }
        pairs.truncate(MOST_PAIRS);
        self.first_cure(verdict, &pairs, &mut Vec::new()).unwrap_or_default()
    }

    fn may_suggest(&self, setting: &str) -> bool {
        let value = &setting[key_of(setting).len()..];
        if value.contains(MARK) || self.made_up.iter().any(|number| value.contains(number)) {
            return false;
        }
        self.shown_by.iter().all(|shown| key_of(shown) != key_of(setting))
    }

    fn first_cure(
        &self,
        verdict: &Verdict<'_>,
        tries: &[Vec<String>],
        helpful: &mut Vec<String>,
    ) -> Option<Vec<String>> {
        for batch in tries.chunks(AT_ONCE) {
            let releases: Vec<Release> =
                batch.iter().map(|settings| self.release.clone().with_settings(settings)).collect();
            for (settings, rendered) in batch.iter().zip(self.trials.render(&releases)) {
                let Ok(bytes) = rendered else { continue };
                let Ok(after) = self.trials.check(self.release, bytes, Depth::Everything) else { continue };
                match self.effect(verdict, &after) {
                    Effect::Cures => return Some(settings.clone()),
                    Effect::Helps => helpful.extend_from_slice(settings),
                    Effect::None => {}
                }
            }
        }
        None
    }

    fn effect(&self, verdict: &Verdict<'_>, after: &Outcome<'_>) -> Effect {
        let fault = Fault::of(self.outcome, verdict);
        if !self.keeps_the_feature(verdict, &fault, &after.original) {
            return Effect::None;
        }
        let left = Fault::all(after);
        if !left.contains(&fault) && left.is_subset(self.faults) && !self.strands_a_reference(after) {
            return Effect::Cures;
        }
        for object in verdict.finding.places().map(|place| place.object) {
            if after.original.values().all(|now| now != self.outcome.render_of(object).value(object)) {
                return Effect::Helps;
            }
        }
        if after.original.object_count() > self.outcome.original.object_count() {
            Effect::Helps
        } else {
            Effect::None
        }
    }

    /// Less of a render means that the feature was merely switched off.
    fn keeps_the_feature(&self, verdict: &Verdict<'_>, fault: &Fault, after: &Render) -> bool {
        let mut removed_by_repair = 0;
        for edit in verdict.edits().iter().filter(|edit| edit.value().is_none()) {
            if let Some(removed) = self.outcome.render_of(edit.object).value(edit.object).pointer(edit.path())
            {
                removed_by_repair += values::scalars(&removed.to_json()).len();
            }
        }
        let sizes = size_by_template(after);
        for (part, size) in size_by_template(&self.outcome.original) {
            if sizes.get(&part).is_none_or(|now| now + removed_by_repair < size) {
                return false;
            }
        }
        let holder = verdict.finding.place.pointer.rsplit_once('/').map_or("", |(holder, _)| holder);
        (0..after.object_count()).any(|id| {
            after.template(id).unwrap_or_default() == fault.template
                && after.value(id).pointer(holder).is_some()
        })
    }

    /// A number that no container declares is no finding, yet a Service whose port has moved away has lost it.
    fn strands_a_reference(&self, after: &Outcome<'_>) -> bool {
        let (before, now) = (self.references(self.outcome), self.references(after));
        before.iter().any(|(reference, resolves)| *resolves && now.get(reference) == Some(&false))
    }

    /// Whether each resolves, by its template, kind and field.
    fn references(&self, outcome: &Outcome<'_>) -> BTreeMap<[String; 3], bool> {
        let (render, rows) = (&outcome.original, &self.trials.plan.rows);
        let objects = render.objects(&rows.kinds);
        let graph = Graph::new(&objects, &outcome.context, rows);
        let mut references = BTreeMap::new();
        for link in graph.links() {
            let mut states = vec![(link.at, link.state)];
            states.extend(link.ports.iter().map(|port| (port.field, port.state)));
            states.extend(link.members.iter().map(|member| (member.field, member.state)));
            for (field, state) in states {
                let place = field.place();
                let template = render.template(place.object).unwrap_or_default();
                let reference = [template.to_owned(), field.object.kind_name.to_owned(), place.pointer];
                *references.entry(reference).or_insert(true) &= state == State::Resolved;
            }
        }
        references
    }
}

fn key_of(setting: &str) -> &str {
    setting.split('=').next().unwrap_or_default()
}

/// How many scalars the objects of each template and kind hold.
fn size_by_template(render: &Render) -> BTreeMap<(Option<&str>, &str), usize> {
    let mut sizes = BTreeMap::new();
    for (id, object) in render.values().enumerate() {
        *sizes.entry((render.template(id), object["kind"].as_str().unwrap_or_default())).or_default() +=
            values::scalars(&object.to_json()).len();
    }
    sizes
}
