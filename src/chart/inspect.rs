//! All that more renders of a chart can tell: each finding's line, cause and cure, and what other values show.

use std::collections::BTreeSet;

use anyhow::Result;

use super::cure::CureSearch;
use super::fault::Fault;
use super::reading::Reading;
use super::remarks::Remarks;
use super::scratch::Chart;
use super::trials::Trials;
use super::unused::{self, Scope, Unused};
use super::values_files::{self, ValuesPlace};
use super::vary::Flag;
use super::{cause, line, vary};
use crate::engine::Gap;
use crate::kube::Depth;
use crate::renderers::helm::Release;
use crate::renderers::{manifests, values};
use crate::report::audit::{Cause, Origin, Part};
use crate::report::baseline::Baseline;
use crate::report::fingerprint;

pub struct Inspector<'i, 'p> {
    pub trials: &'i Trials<'p>,
    pub chart: &'i Chart,
    pub baseline: Option<&'i Baseline>,
    pub values_places: &'i [ValuesPlace],
    pub checks_values: bool,
    /// A key among these is not reported, as the change did not bring it.
    pub old_values: &'i serde_json::Value,
    /// Makes the command that shows a variant, from its flags.
    pub command: &'i dyn Fn(&[Flag]) -> Vec<String>,
}

#[derive(Default)]
pub struct Inspected<'p> {
    /// The user's own first.
    pub parts: Vec<Part<'p>>,
    pub remarks: Vec<Part<'p>>,
    pub gaps: Vec<Gap>,
}

/// A part, and the release that it was rendered from.
struct Case<'p> {
    part: Part<'p>,
    release: Release,
    /// With those that are not reported.
    faults: BTreeSet<Fault>,
    made_up: Vec<String>,
}

impl<'p> Inspector<'_, 'p> {
    pub fn inspect(&self, mut part: Part<'p>, release: Release) -> Result<Inspected<'p>> {
        let mut inspected = Inspected::default();
        let is_search = self.trials.is_search;
        let reading = Reading::of(self.chart, &release.values_over(values::none()));
        if is_search {
            part.origin.shown_by = Some(Vec::new());
        }
        if is_search || !part.outcome.verdicts.is_empty() {
            part.origin.user_values = self.user_values(&release);
        }
        let remarks = Remarks {
            plan: self.trials.plan,
            context: &self.trials.context,
            chart: self.chart,
            origin: part.origin.clone(),
        };
        if self.checks_values {
            let scope = match part.origin.declared_by {
                Some(_) => Scope::Shared,
                None if is_search => Scope::All,
                None => Scope::Given,
            };
            let proofs = unused::find(self.trials, self.chart, &reading, &release, scope);
            for unused in proofs.proved.iter().filter(|unused| self.is_new(unused)) {
                inspected.remarks.extend(remarks.of_unused(unused, self.where_set(unused, &release)));
            }
            for unused in proofs.untried.iter().filter(|unused| self.is_new(unused)) {
                let reason =
                    "it may have no effect, but the limit on renders was reached before that was proved";
                inspected.gaps.push(Gap::new("doubtful value", unused.key.join("."), reason));
            }
        }
        let faults = Fault::all(&part.outcome);
        let mut cases = vec![Case { part, release, faults, made_up: Vec::new() }];
        if is_search {
            let base = &cases[0];
            inspected.remarks.extend(remarks.of_second_render(
                self.trials,
                &base.release,
                &base.part.outcome.original,
            ));
            let searched =
                vary::search(self.trials, self.chart, &reading, &base.release, base.faults.clone());
            inspected.gaps.extend(searched.gaps);
            for found in searched.found {
                let (command, shown_by) = ((self.command)(&found.flags), Some(found.labels.clone()));
                let origin = Origin { command, shown_by, ..remarks.origin.clone() };
                match &found.crash {
                    Some(crash) => inspected.remarks.extend(remarks.of_crash(crash, origin)),
                    None => cases.push(self.case_of(found, origin)?),
                }
            }
        }
        self.trace(&mut cases, &reading);
        inspected.parts = cases.into_iter().map(|case| case.part).collect();
        Ok(inspected)
    }

    fn case_of(&self, found: vary::Found, origin: Origin) -> Result<Case<'p>> {
        let mut outcome = self.trials.check(&found.release, found.rendered, Depth::Everything)?;
        let faults = Fault::all(&outcome);
        let mut verdicts = std::mem::take(&mut outcome.verdicts);
        verdicts.retain(|verdict| found.faults.contains(&Fault::of(&outcome, verdict)));
        outcome.verdicts = verdicts;
        Ok(Case {
            part: Part { origin, ..Part::of(outcome) },
            release: found.release,
            faults,
            made_up: found.made_up,
        })
    }

    /// All lines come before any cause or cure, as they cost fewer renders.
    fn trace(&self, cases: &mut [Case<'p>], reading: &Reading) {
        for Case { part, release, .. } in cases.iter_mut() {
            for verdict in &part.outcome.verdicts {
                part.traces.push(line::in_chart(self.trials, self.chart, release, &part.outcome, verdict));
            }
        }
        for Case { part, release, faults, made_up } in
            cases.iter_mut().filter(|case| !case.part.traces.is_empty())
        {
            let (is_variant, defaults) = (part.is_variant(), self.chart.defaults());
            let Part { outcome, origin, traces } = part;
            let shown_by = origin.shown_by.as_deref().unwrap_or_default();
            let cures = CureSearch {
                trials: self.trials,
                defaults: &defaults,
                reading,
                release,
                outcome,
                faults,
                shown_by,
                made_up,
            };
            for (verdict, trace) in outcome.verdicts.iter().zip(traces) {
                if self
                    .baseline
                    .is_some_and(|known| known.knows(&fingerprint::of(&origin.scope, outcome, verdict)))
                {
                    continue;
                }
                if !is_variant
                    && let Some(path) = cause::find(self.trials, release, &defaults, outcome, verdict)
                {
                    let place = values_files::line_of(self.values_places, release, &path);
                    trace.cause = Some(Cause { key: path.join("."), place });
                }
                trace.fixed_by = cures.cure(verdict);
            }
        }
    }

    fn is_new(&self, unused: &Unused) -> bool {
        !values::has(self.old_values, &unused.key)
    }

    /// The file and line of a value, if the user has it on disk.
    fn where_set(&self, unused: &Unused, release: &Release) -> Option<(String, usize)> {
        if unused.is_given {
            return values_files::line_of(self.values_places, release, &unused.key);
        }
        let file = self.chart.original.as_ref()?.join("values.yaml");
        values_files::line_of(
            &[ValuesPlace { file, object: None, above: &[] }],
            &Release::default(),
            &unused.key,
        )
    }

    /// What the user's values hold and the chart's own do not. Settings are left to show in commands.
    fn user_values(&self, release: &Release) -> Vec<String> {
        let defaults = self.chart.defaults();
        let given = Release { settings: Vec::new(), ..release.clone() }.values_over(values::none());
        let mut texts = Vec::new();
        for (_, value) in values::overrides(&given, &defaults) {
            let scalars = values::scalars(value).into_iter().filter(|scalar| !scalar.is_boolean());
            texts.extend(scalars.filter_map(manifests::scalar_text));
        }
        texts
    }
}
