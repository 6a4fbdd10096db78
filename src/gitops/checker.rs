//! Checks one render in its context, and traces its findings to their lines.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use serde_json::Value;

use super::doubts::Doubter;
use super::follow::Done;
use super::request::{PLAIN_HTTP, Request};
use super::unit::{Recipe, Unit};
use crate::chart::inspect::{Inspected, Inspector};
use crate::chart::line;
use crate::chart::remarks::Remarks;
use crate::chart::scratch::Chart;
use crate::chart::trials::Trials;
use crate::chart::values_files::ValuesPlace;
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
    /// Under `--base`, the values that the base gives each release, by its cluster and name.
    old_values: HashMap<(String, String), Value>,
    pub audit: &'c mut Audit<'p>,
}

/// It stays the same when its object moves to another release.
type Fault = (String, bool);

fn fault(unit: &Unit, outcome: &Outcome<'_>, verdict: &Verdict<'_>) -> Fault {
    let scope = format!("{}\0{}", unit.cluster, unit.namespace.as_deref().unwrap_or_default());
    (fingerprint::of(&scope, outcome, verdict).fingerprint, verdict.finding.severity == Severity::Error)
}

/// A chart that the user has named, and that no HelmRelease or Application deploys.
pub fn is_own_chart(unit: &Unit) -> bool {
    unit.declared_by.is_none() && unit.snapshot.is_none() && matches!(unit.recipe, Recipe::Chart(_))
}

impl<'c, 'p> Checker<'c, 'p> {
    pub fn new(
        request: &'c Request,
        plan: &'p Plan,
        store: &'c Store,
        path: &'c Path,
        boundary: Boundary,
        audit: &'c mut Audit<'p>,
    ) -> Self {
        Self { request, plan, store, path, boundary, old_faults: None, old_values: HashMap::new(), audit }
    }

    pub fn note_old_faults(&mut self, unit: &Unit, render: Render, context: Context) -> Result<()> {
        let outcome = self.plan.run_in(context, render)?;
        self.old_values.insert((unit.cluster.clone(), unit.name.clone()), unit.given_values());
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
        let needs_its_chart = !outcome.verdicts.is_empty() || self.checks_values(&unit);
        if let (None, Recipe::Chart(chart), true) = (&release, &unit.recipe, needs_its_chart) {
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
            (Some(release), _) if self.request.traces => return self.inspect(&unit, part, release, context),
            (_, Recipe::Overlay(..)) => {
                for verdict in &part.outcome.verdicts {
                    part.traces.push(line::in_base(&part.outcome, verdict, &self.boundary));
                }
            }
            _ => {}
        }
        self.audit.parts.push(part);
        Ok(())
    }

    fn old_values_of(&self, unit: &Unit) -> Option<&Value> {
        self.old_values.get(&(unit.cluster.clone(), unit.name.clone()))
    }

    fn checks_values(&self, unit: &Unit) -> bool {
        self.plan.runs(UNUSED_VALUE) && self.old_values_of(unit).is_none_or(|old| *old != unit.given_values())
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
        let Recipe::Files(files) = &unit.recipe else {
            // The name of what nothing declares is its path.
            return HashMap::from([(
                manifests::stream_name(&unit.name),
                self.source(unit, Path::new(&unit.name)),
            )]);
        };
        files.iter().map(|file| (unit.shown(file), self.source(unit, file))).collect()
    }

    /// The path that leads to it from the top of the checkout.
    fn source(&self, unit: &Unit, path: &Path) -> String {
        if unit.declared_by.is_none() {
            return self.boundary.within(path).unwrap_or_default();
        }
        // Without the name of a remote cluster, which follows its folder.
        unit.cluster.split(" (").next().unwrap_or_default().to_owned()
    }

    pub fn fail(&mut self, unit: Unit, cause: anyhow::Error, is_old: bool) {
        if self.request.vary.is_some() && is_own_chart(&unit) {
            self.audit.remarks.extend(self.crash_of(&unit, &cause));
        }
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

    fn crash_of(&self, unit: &Unit, cause: &anyhow::Error) -> Option<Part<'p>> {
        let Recipe::Chart(recipe) = &unit.recipe else { return None };
        let (release, _) = recipe.copy(self.store, &self.boundary).ok()?;
        let chart = Chart::open(&release.chart, unit.local_chart().map(AsRef::as_ref));
        let origin = Origin {
            scope: unit.scope(),
            name: Some(unit.name.clone()),
            command: self.command(unit, &[]),
            ..Origin::default()
        };
        Remarks { plan: self.plan, context: &self.plan.context, chart: &chart, origin }.of_failure(cause)
    }

    fn inspect(&mut self, unit: &Unit, mut part: Part<'p>, release: Release, context: Context) -> Result<()> {
        let vary = if is_own_chart(unit) { self.request.vary } else { None };
        let checks_values = self.checks_values(unit);
        let has_values = release.values_over(values::none()) != values::none();
        if part.outcome.verdicts.is_empty() && vary.is_none() && !(checks_values && has_values) {
            self.audit.parts.push(part);
            return Ok(());
        }
        let original = unit.local_chart().map(AsRef::as_ref);
        let chart = Chart::open(&release.chart, original);
        // An archive's path holds its version.
        if is_own_chart(unit) && original.is_none_or(Path::is_file) {
            part.origin.scope.clone_from(&chart.name);
        }
        let trials = Trials {
            plan: self.plan,
            context,
            name: unit.name.clone(),
            limits: self.request.limits,
            most: vary.unwrap_or(MOST_RENDERS_TO_TRACE),
            spent: Cell::new(1),
            deadline: self.request.most_time.map(|time| Instant::now() + time),
            is_search: vary.is_some(),
        };
        let inspector = Inspector {
            trials: &trials,
            chart: &chart,
            baseline: self.audit.baseline.as_ref(),
            values_places: &self.values_places(unit),
            checks_values,
            old_values: self.old_values_of(unit).unwrap_or(&Value::Null),
            command: &|flags| self.command(unit, flags),
        };
        let Inspected { parts, remarks, mut gaps } = inspector.inspect(part, release)?;
        if vary.is_some() {
            *self.audit.trials.get_or_insert(0) += trials.spent();
        }
        if self.request.paths.len() > 1 || original.is_some_and(|chart| real(self.path) != chart) {
            for gap in &mut gaps {
                gap.name = format!("{} of {}", gap.name, unit.name);
            }
        }
        self.audit.gaps.extend(gaps);
        self.audit.parts.extend(parts);
        self.audit.remarks.extend(remarks);
        Ok(())
    }

    /// The strongest first.
    fn values_places(&self, unit: &Unit) -> Vec<ValuesPlace> {
        let mut places = Vec::new();
        if let Some(declared) = &unit.declared_by {
            for above in [&["spec", "values"][..], &["spec", "source", "helm", "valuesObject"]] {
                let file = declared.file.as_ref().map(PathBuf::from);
                places.extend(file.map(|file| ValuesPlace { file, object: Some(declared.place), above }));
            }
            return places;
        }
        for (_, file) in self.request.flags.iter().rev().filter(|(flag, _)| *flag == "--values") {
            places.push(ValuesPlace { file: file.into(), object: None, above: &[] });
        }
        places
    }

    /// The words of the command that shows the unit, with `more` flags.
    fn command(&self, unit: &Unit, more: &[(&'static str, String)]) -> Vec<String> {
        let path = if unit.declared_by.is_some() { folder::shown(self.path) } else { unit.name.clone() };
        let path = if path.starts_with('-') { format!("./{path}") } else { path };
        let mut words = Vec::from(["kubemend", "check", "--render", &path].map(str::to_owned));
        let mut flags = self.request.flags.clone();
        flags.retain(|(flag, _)| {
            !["--release", "--namespace"].contains(flag) || more.iter().all(|(other, _)| other != flag)
        });
        for (flag, value) in flags.iter().chain(more) {
            words.push((*flag).to_owned());
            if *flag != PLAIN_HTTP {
                words.push(value.clone());
            }
        }
        words.extend(self.request.base.iter().map(|base| format!("--base={base}")));
        words
    }
}
