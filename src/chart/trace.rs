//! Traces a chart's findings to their lines and cures, and adds those that other values show.

use std::collections::BTreeSet;

use anyhow::Result;

use super::cure::CureSearch;
use super::fault::Fault;
use super::remarks::Remarks;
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

/// What `--vary` has found.
pub struct Varied<'p> {
    pub cases: Vec<Case<'p>>,
    pub crashes: Vec<Part<'p>>,
    pub gaps: Vec<Gap>,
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
    ) -> Result<Varied<'p>> {
        let vary::Searched { found, gaps } =
            vary::search(self.trials, self.chart, &base.release, base.faults.clone());
        let mut varied = Varied { cases: Vec::new(), crashes: Vec::new(), gaps };
        for vary::Found { release, rendered, faults, labels, flags, crash } in found {
            let origin =
                Origin { command: command(&flags), shown_by: Some(labels), ..base.part.origin.clone() };
            if let Some(crash) = crash {
                let remarks = Remarks { trials: self.trials, chart: self.chart, origin: &base.part.origin };
                varied.crashes.extend(remarks.of_crash(&crash, origin));
                continue;
            }
            let outcome = self.trials.check(&release, rendered, Depth::Everything)?;
            let mut case = Case::new(Part { origin, ..Part::of(outcome) }, release);
            let outcome = &mut case.part.outcome;
            let mut verdicts = std::mem::take(&mut outcome.verdicts);
            verdicts.retain(|verdict| faults.contains(&Fault::of(outcome, verdict)));
            outcome.verdicts = verdicts;
            varied.cases.push(case);
        }
        Ok(varied)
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
