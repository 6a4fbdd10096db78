//! Checks one render in its context, and traces its findings to their lines.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::Instant;

use anyhow::Result;

use super::doubts::Doubter;
use super::follow::Done;
use super::request::Request;
use super::unit::{Recipe, Unit};
use crate::chart::line;
use crate::chart::remarks::Remarks;
use crate::chart::scratch::Chart;
use crate::chart::trace::{Case, Tracer};
use crate::chart::trials::Trials;
use crate::chart::unused::{self, Scope, Unused};
use crate::engine::{Gap, Outcome, Plan, Verdict};
use crate::facts::Context;
use crate::finding::Severity;
use crate::kube::Render;
use crate::policy::{REGENERATED_SECRET, UNUSED_VALUE};
use crate::renderers::helm::Release;
use crate::renderers::remote::Store;
use crate::renderers::{manifests, values};
use crate::report::audit::{Audit, Failure, Origin, Part};
use crate::report::fingerprint;
use crate::system::boundary::{Boundary, real};
use crate::system::folder;

/// For the lines and cures of one release, without `--vary`.
const MOST_RENDERS_TO_TRACE: usize = 100;

pub struct Checker<'c, 'p> {
    pub request: &'c Request,
    pub plan: &'p Plan,
    pub store: &'c Store,
    pub path: &'c Path,
    pub boundary: Boundary,
    /// Under `--base`, the faults that the base has.
    pub old_faults: Option<HashSet<Fault>>,
    pub audit: &'c mut Audit<'p>,
}

/// It stays the same when its object moves to another release.
type Fault = (String, bool);

fn fault(unit: &Unit, outcome: &Outcome<'_>, verdict: &Verdict<'_>) -> Fault {
    let scope = format!("{}\0{}", unit.cluster, unit.namespace.as_deref().unwrap_or_default());
    (fingerprint::of(&scope, outcome, verdict).fingerprint, verdict.finding.severity == Severity::Error)
}

pub fn is_own_chart(unit: &Unit) -> bool {
    unit.declared_by.is_none() && unit.local_chart().is_some()
}

impl<'p> Checker<'_, 'p> {
    pub fn note_old_faults(&mut self, unit: &Unit, render: Render, context: Context) -> Result<()> {
        let outcome = self.plan.run_in(context, render)?;
        let old = self.old_faults.get_or_insert_default();
        for (fingerprint, is_error) in outcome.verdicts.iter().map(|verdict| fault(unit, &outcome, verdict)) {
            // An error that has become a warning is not new either.
            old.extend([(fingerprint.clone(), false), (fingerprint, is_error)]);
        }
        Ok(())
    }

    pub fn check(&mut self, done: Done, context: Context) -> Result<()> {
        let Done { unit, render, mut release, followed, .. } = done;
        let mut outcome = self.plan.run_in(context.clone(), render?)?;
        outcome.coverage.gaps.retain(|gap| !followed.contains(&(gap.kind.clone(), gap.name.clone())));
        self.drop_old_faults(&unit, &mut outcome);
        if let (None, Recipe::Chart(chart), false) = (&release, &unit.recipe, outcome.verdicts.is_empty()) {
            release = chart.copy(self.store, unit.boundary(&self.boundary)).ok().map(|(release, _)| release);
        }
        let origin = Origin {
            scope: unit.scope(),
            name: Some(unit.name.clone()),
            declared_by: unit.declared_by.clone(),
            command: self.command(&unit, &[]),
            is_whole_scope: unit.declared_by.is_some() || is_own_chart(&unit),
            sources: self.sources(&unit),
            ..Origin::default()
        };
        let mut part = Part { origin, ..Part::of(outcome) };
        if self.request.writes_patches
            && let (Some(release), Some(declared)) = (&release, &mut part.origin.declared_by)
            && declared.kind == "HelmRelease"
            && declared.doubt.is_none()
        {
            let doubter =
                Doubter { plan: self.plan, outcome: &part.outcome, release, limits: self.request.limits };
            declared.doubt = doubter.doubt(declared);
        }
        match (release, &unit.recipe) {
            (Some(release), _) if self.request.traces => return self.trace(&unit, part, release, context),
            (_, Recipe::Overlay(..)) => {
                let outcome = &part.outcome;
                part.traces =
                    outcome.verdicts.iter().map(|own| line::in_base(outcome, own, &self.boundary)).collect()
            }
            _ => {}
        }
        self.audit.parts.push(part);
        Ok(())
    }

    fn drop_old_faults(&self, unit: &Unit, outcome: &mut Outcome<'_>) {
        let Some(old) = &self.old_faults else { return };
        let mut verdicts = std::mem::take(&mut outcome.verdicts);
        // Neither render is the installed one, so a chart's `lookup` has kept no Secret alike.
        verdicts.retain(|verdict| {
            verdict.policy.id() != REGENERATED_SECRET && !old.contains(&fault(unit, outcome, verdict))
        });
        outcome.verdicts = verdicts;
    }

    fn sources(&self, unit: &Unit) -> HashMap<String, String> {
        let within = |path: &Path| self.boundary.within(path).unwrap_or_default();
        // Without the name of a remote cluster, which follows its folder.
        let cluster = unit.cluster.split(" (").next().unwrap_or_default().to_owned();
        let source = |path: &Path| if unit.declared_by.is_some() { cluster.clone() } else { within(path) };
        match &unit.recipe {
            Recipe::Files(files) => files.iter().map(|file| (unit.shown(file), source(file))).collect(),
            // The name of what nothing declares is its path.
            _ => HashMap::from([(manifests::stream_name(&unit.name), source(Path::new(&unit.name)))]),
        }
    }

    pub fn fail(&mut self, unit: Unit, cause: anyhow::Error, is_old: bool) {
        let kind = match (&unit.declared_by, &unit.recipe) {
            (Some(declared), _) => &declared.kind,
            (_, Recipe::Chart(_)) => "chart",
            (_, Recipe::Overlay(..)) => "kustomization",
            (_, Recipe::Impossible(reason, _)) if !reason.is_empty() => "helmfile",
            _ => "unreadable file",
        };
        let gap = Gap::new(kind, unit.name.trim_start_matches(&format!("{kind} ")), format!("{cause:#}"));
        self.audit.gaps.push(gap.clone());
        let (scope, name, declared_by) = (unit.scope(), unit.name, unit.declared_by);
        self.audit.failures.push(Failure { name, scope, declared_by, gap, cause, is_old });
    }

    fn trace(&mut self, unit: &Unit, mut part: Part<'p>, release: Release, context: Context) -> Result<()> {
        let vary = self.request.vary.filter(|_| is_own_chart(unit));
        let checks_values = self.request.base.is_none() && self.plan.runs(UNUSED_VALUE);
        if part.outcome.verdicts.is_empty() && vary.is_none() && !checks_values {
            self.audit.parts.push(part);
            return Ok(());
        }
        let original = unit.local_chart().map(AsRef::as_ref);
        let chart = Chart::open(&release.chart, original);
        let most = vary.unwrap_or(MOST_RENDERS_TO_TRACE);
        let trials = Trials {
            plan: self.plan,
            context,
            name: unit.name.clone(),
            limits: self.request.limits,
            most,
            spent: Cell::new(1),
            deadline: self.request.most_time.map(|time| Instant::now() + time),
        };
        let tracer = Tracer { trials: &trials, chart: &chart, baseline: self.audit.baseline.as_ref() };
        // An archive's path holds its version.
        if is_own_chart(unit) && original.is_some_and(Path::is_file) {
            part.origin.scope.clone_from(&chart.name);
        }
        part.origin.shown_by = vary.map(|_| Vec::new());
        let (remarks, mut remarked) =
            (Remarks { trials: &trials, chart: &chart, origin: &part.origin }, Vec::new());
        if checks_values {
            let scope = match (&unit.declared_by, vary) {
                (Some(_), _) => Scope::Misspelt,
                (None, None) => Scope::Given,
                (None, Some(_)) => Scope::All,
            };
            for unused in unused::find(&trials, &chart, &release, scope) {
                remarked.extend(remarks.of_unused(&unused, self.where_set(&unused, unit)));
            }
        }
        remarked.extend(vary.and_then(|_| remarks.of_second_render(&release, &part.outcome.original)));
        if !part.outcome.verdicts.is_empty() || vary.is_some() {
            part.origin.user_values = tracer.user_values(&release);
        }
        let (mut cases, mut gaps) = (vec![Case::new(part, release)], Vec::new());
        if vary.is_some() {
            let varied = tracer.vary(&cases[0], |flags| self.command(unit, flags))?;
            cases.extend(varied.cases);
            remarked.extend(varied.crashes);
            gaps = varied.gaps;
        }
        tracer.trace(&mut cases);
        self.audit.trials =
            vary.map(|_| self.audit.trials.unwrap_or(0) + trials.spent.get()).or(self.audit.trials);
        let has_several = self.request.paths.len() > 1 || Some(real(self.path).as_path()) != original;
        self.audit.gaps.extend(gaps.into_iter().map(|gap| {
            if has_several { Gap { name: format!("{} of {}", gap.name, unit.name), ..gap } } else { gap }
        }));
        self.audit.parts.extend(cases.into_iter().map(|case| case.part));
        self.audit.remarks.extend(remarked);
        Ok(())
    }

    /// The file and line of a value, if the user has it on disk.
    fn where_set(&self, unused: &Unused, unit: &Unit) -> Option<(String, usize)> {
        if !unused.is_given {
            return values::written_at(&unit.local_chart()?.join("values.yaml"), None, &[], &unused.key);
        }
        if let Some(declared) = &unit.declared_by {
            let file = Path::new(declared.file.as_deref()?);
            let places: [&[&str]; 2] = [&["spec", "values"], &["spec", "source", "helm", "valuesObject"]];
            return places
                .iter()
                .find_map(|above| values::written_at(file, Some(declared.place), above, &unused.key));
        }
        let mut files = self.request.flags.iter().rev().filter(|(flag, _)| *flag == "--values");
        files.find_map(|(_, file)| values::written_at(Path::new(file), None, &[], &unused.key))
    }

    fn command(&self, unit: &Unit, more: &[(&'static str, String)]) -> Vec<String> {
        let path = if unit.declared_by.is_some() { folder::shown(self.path) } else { unit.name.clone() };
        let path = if path.starts_with('-') { format!("./{path}") } else { path };
        let is_replaced = |flag: &str| {
            ["--release", "--namespace"].contains(&flag) && more.iter().any(|(own, _)| *own == flag)
        };
        let flags = self.request.flags.iter().filter(|(flag, _)| !is_replaced(flag)).chain(more);
        let flags = flags.flat_map(|(flag, value)| [(*flag).to_owned(), value.clone()]);
        let flags = flags.chain(self.request.base.iter().map(|base| format!("--base={base}")));
        ["kubemend", "check", "--render", &path].map(str::to_owned).into_iter().chain(flags).collect()
    }
}
