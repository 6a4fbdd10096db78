//! Traces a chart's findings to their lines and cures, and adds those that other values show.

use std::collections::BTreeSet;

use anyhow::Result;

use super::cure::CureSearch;
use super::fault::Fault;
use super::scratch::Chart;
use super::trials::Trials;
use super::{line, vary};
use crate::engine::Gap;
use crate::kube::Depth;
use crate::renderers::helm::Release;
use crate::renderers::{manifests, values};
use crate::report::audit::{Origin, Part};
use crate::report::baseline::Baseline;
use crate::report::fingerprint;

pub struct Tracer<'t, 'p> {
    pub trials: &'t Trials<'p>,
    pub chart: &'t Chart,
    pub baseline: Option<&'t Baseline>,
}

/// A part, the release that it was rendered from, and all its faults, reported or not.
pub struct Case<'p> {
    pub part: Part<'p>,
    release: Release,
    faults: BTreeSet<Fault>,
}

impl<'p> Case<'p> {
    pub fn new(part: Part<'p>, release: Release) -> Self {
        Self { faults: Fault::all(&part.outcome), part, release }
    }
}

impl<'p> Tracer<'_, 'p> {
    /// `command` makes the one that shows a variant, from its flags.
    pub fn vary(
        &self,
        base: &Case<'p>,
        command: impl Fn(&[(&'static str, String)]) -> Vec<String>,
    ) -> Result<(Vec<Case<'p>>, Vec<Gap>)> {
        let (found, gaps) = vary::search(self.trials, self.chart, &base.release, base.faults.clone());
        let case = |found: vary::Found| {
            let outcome = self.trials.check(&found.release, found.rendered, Depth::Everything)?;
            let origin = Origin {
                command: command(&found.flags),
                shown_by: Some(found.labels),
                ..base.part.origin.clone()
            };
            let mut case = Case::new(Part { origin, ..Part::of(outcome) }, found.release);
            let outcome = &mut case.part.outcome;
            let verdicts = std::mem::take(&mut outcome.verdicts);
            outcome.verdicts = verdicts
                .into_iter()
                .filter(|verdict| found.faults.contains(&Fault::of(outcome, verdict)))
                .collect();
            Ok(case)
        };
        Ok((found.into_iter().map(case).collect::<Result<_>>()?, gaps))
    }

    /// All lines come before any cure, as they cost fewer renders.
    pub fn trace(&self, cases: &mut [Case<'p>]) {
        for Case { part, release, .. } in cases.iter_mut() {
            let verdicts = part.outcome.verdicts.iter();
            part.traces = verdicts
                .map(|verdict| line::in_chart(self.trials, self.chart, release, &part.outcome, verdict))
                .collect();
        }
        for Case { part: Part { outcome, origin, traces }, release, faults } in cases {
            let search = CureSearch {
                chart: self.chart,
                release,
                outcome,
                faults,
                shown_by: origin.shown_by.as_deref().unwrap_or_default(),
            };
            for (verdict, trace) in outcome.verdicts.iter().zip(traces) {
                if !self
                    .baseline
                    .is_some_and(|known| known.knows(&fingerprint::of(&origin.scope, outcome, verdict)))
                {
                    trace.fixed_by = search.cure(self.trials, verdict);
                }
            }
        }
    }

    /// What the user's values hold and the chart's own do not. Settings are left to show in commands.
    pub fn user_values(&self, release: &Release) -> Vec<String> {
        let defaults = self.chart.defaults();
        let given = Release { settings: Vec::new(), ..release.clone() }.values_over(values::none());
        let mut texts = Vec::new();
        for (key, value) in values::nodes(&given) {
            if !value.is_object() && values::get(&defaults, &key) != value {
                let scalars = values::scalars(value).into_iter().filter(|scalar| !scalar.is_boolean());
                texts.extend(scalars.filter_map(manifests::scalar_text));
            }
        }
        texts
    }
}
