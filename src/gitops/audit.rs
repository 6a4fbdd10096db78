//! Renders all that a request names, and checks each render with the others of its cluster as context.

use std::cell::Cell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Result, bail};
use serde_json::Value;

use super::follow::Done;
use super::request::Request;
use super::unit::{Recipe, Unit};
use super::{users, variants};
use crate::chart::line;
use crate::chart::scratch::Chart;
use crate::chart::trace::{Case, Tracer};
use crate::chart::trials::Trials;
use crate::engine::{Gap, Outcome, Plan};
use crate::facts::Context;
use crate::kube::{Group, Render, group};
use crate::renderers::helm::Release;
use crate::renderers::remote::Store;
use crate::renderers::{manifests, values};
use crate::report::audit::{Audit, Failure, Origin, Part};
use crate::report::patches::{self, Format};
use crate::report::redact::{self, Private, Redaction};
use crate::system::boundary::{Boundary, real};
use crate::system::{folder, parallel};

/// For the lines and cures of one release, without `--vary`.
const MOST_RENDERS_TO_TRACE: usize = 100;

/// Adds to `audit`.
pub fn audit<'p>(request: &Request, plan: &'p Plan, audit: &mut Audit<'p>) -> Result<()> {
    let store = Store::new(request.is_offline, request.limits)?;
    let checked = audit_paths(request, plan, &store, audit);
    parallel::show("");
    let has_own_chart = checked?;
    let mut flags = request.flags.iter().map(|(flag, _)| *flag).chain(request.vary.map(|_| "--vary"));
    if !has_own_chart
        && let Some(flag) = flags.find(|flag| ["--values", "--set", "--release", "--vary"].contains(flag))
    {
        bail!("{flag} is for a chart that no HelmRelease or Application deploys, and there is none");
    }
    Ok(())
}

/// Returns whether there was a chart that nothing deploys.
fn audit_paths<'p>(request: &Request, plan: &'p Plan, store: &Store, audit: &mut Audit<'p>) -> Result<bool> {
    let mut has_own_chart = false;
    for path in &request.paths {
        let (all, gaps) = users::render_all(path, request, &plan.exemptions, store)?;
        audit.gaps.extend(gaps);
        // A search of values follows no release, so it has not read all that the path leads to.
        if request.vary.is_none() {
            audit.extent.paths.extend(Boundary::of_working_folder().within(path));
        }
        let contexts = contexts(&all, plan);
        let mut checker = Checker { request, plan, path, boundary: Boundary::of(path), audit };
        for done in all {
            has_own_chart |= is_own_chart(&done.unit);
            checker.audit.private.extend(private_values(&done.unit));
            if !done.is_context {
                let context = contexts[&done.unit.cluster].clone();
                checker.check(done, context)?;
            }
        }
    }
    Ok(has_own_chart)
}

/// Even a render that fails may quote these.
fn private_values(unit: &Unit) -> Vec<Private> {
    let mut private = unit.declared_by.as_ref().map(|declared| declared.secrets.clone()).unwrap_or_default();
    if let Recipe::Chart(chart) = &unit.recipe {
        let given = chart.release.values_over(chart.defaults.clone().unwrap_or_else(values::none));
        let credentials = redact::credentials_among(&given).into_iter();
        private.extend(credentials.map(|text| Private { text, is_credential: true }));
    }
    private
}

fn patches_of(outcome: &Outcome<'_>) -> Vec<Value> {
    let entry =
        patches::render(outcome, Format::Flux, &Redaction::default()).post_renderer.unwrap_or_default();
    manifests::items(&entry["kustomize"]["patches"]).cloned().collect()
}

fn is_own_chart(unit: &Unit) -> bool {
    unit.declared_by.is_none() && unit.local_chart().is_some()
}

fn contexts(done: &[Done], plan: &Plan) -> HashMap<String, Context> {
    let context = |(cluster, members): (&String, Group<&Done>)| {
        let mut others = Render::default();
        for (own, render) in members
            .iter()
            .filter(|_| members.len() > 1)
            .filter_map(|own| Some((own, own.render.as_ref().ok()?)))
        {
            others.include(render, own.unit.namespace.as_deref());
        }
        others.include(&plan.context.others, None);
        let is_complete = plan.context.is_complete && members.iter().all(|own| own.render.is_ok());
        (cluster.clone(), Context { others: Rc::new(others), is_complete, ..plan.context.clone() })
    };
    group(done.iter().map(|own| (&own.unit.cluster, own))).into_iter().map(context).collect()
}

struct Checker<'c, 'p> {
    request: &'c Request,
    plan: &'p Plan,
    path: &'c Path,
    boundary: Boundary,
    audit: &'c mut Audit<'p>,
}

impl<'p> Checker<'_, 'p> {
    fn check(&mut self, Done { unit, render, release, followed, .. }: Done, context: Context) -> Result<()> {
        self.audit.gaps.extend_from_slice(&unit.gaps);
        let render = match render {
            Ok(render) => render,
            Err(cause) => {
                self.fail(unit, cause);
                return Ok(());
            }
        };
        let context = Context { namespace: unit.namespace.clone().or(context.namespace), ..context };
        let mut outcome = self.plan.run_in(context.clone(), render)?;
        outcome.coverage.gaps.retain(|gap| !followed.contains(&(gap.kind.clone(), gap.name.clone())));
        let origin = Origin {
            scope: unit.declared_by.as_ref().map_or(unit.cluster.clone(), ToString::to_string),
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
            declared.doubt = self.misfit(&unit, &part.outcome, release, &context);
        }
        match (release, &unit.recipe) {
            (Some(release), _) if self.request.traces => return self.trace(&unit, part, release, context),
            (_, Recipe::Overlay(..)) => {
                part.traces = part
                    .outcome
                    .verdicts
                    .iter()
                    .map(|own| line::in_base(&part.outcome, own, &self.boundary))
                    .collect()
            }
            _ => {}
        }
        self.audit.parts.push(part);
        Ok(())
    }

    /// Why the patches for this render may not fit another that Flux makes of the release.
    fn misfit(
        &self,
        unit: &Unit,
        outcome: &Outcome<'_>,
        release: &Release,
        context: &Context,
    ) -> Option<String> {
        let wanted = patches_of(outcome);
        if wanted.is_empty() {
            return None;
        }
        for (when, variant) in variants::of(release) {
            let render = variant.render(self.request.limits);
            let render =
                render.and_then(|bytes| manifests::parse(&manifests::stream_name(&unit.name), bytes));
            let Ok(other) = render.and_then(|render| self.plan.run_in(context.clone(), render)) else {
                return Some(format!("its chart fails {when}, so its patches cannot be tested"));
            };
            let needed = patches_of(&other);
            if !wanted.iter().all(|patch| needed.contains(patch)) {
                return Some(format!("it needs other patches {when}"));
            }
        }
        None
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

    fn fail(&mut self, unit: Unit, cause: anyhow::Error) {
        let kind = match (&unit.declared_by, &unit.recipe) {
            (Some(declared), _) => &declared.kind,
            (_, Recipe::Chart(_)) => "chart",
            (_, Recipe::Overlay(..)) => "kustomization",
            _ => "unreadable file",
        };
        self.audit.gaps.push(Gap::new(
            kind,
            unit.name.trim_start_matches(&format!("{kind} ")),
            format!("{cause:#}"),
        ));
        self.audit.failures.push(Failure { name: unit.name, declared_by: unit.declared_by, cause });
    }

    fn trace(&mut self, unit: &Unit, mut part: Part<'p>, release: Release, context: Context) -> Result<()> {
        let vary = self.request.vary.filter(|_| is_own_chart(unit));
        if part.outcome.verdicts.is_empty() && vary.is_none() {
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
        };
        let tracer = Tracer { trials: &trials, chart: &chart, baseline: self.audit.baseline.as_ref() };
        // An archive's path holds its version.
        if is_own_chart(unit) && original.is_some_and(Path::is_file) {
            part.origin.scope.clone_from(&chart.name);
        }
        part.origin.user_values = tracer.user_values(&release);
        part.origin.shown_by = vary.map(|_| Vec::new());
        let (mut cases, mut gaps) = (vec![Case::new(part, release)], Vec::new());
        if vary.is_some() {
            let variants;
            (variants, gaps) = tracer.vary(&cases[0], |flags| self.command(unit, flags))?;
            cases.extend(variants);
        }
        tracer.trace(&mut cases);
        self.audit.trials =
            vary.map(|_| self.audit.trials.unwrap_or(0) + trials.spent.get()).or(self.audit.trials);
        let has_several = self.request.paths.len() > 1 || Some(real(self.path).as_path()) != original;
        self.audit.gaps.extend(gaps.into_iter().map(|gap| {
            if has_several { Gap { name: format!("{} of {}", gap.name, unit.name), ..gap } } else { gap }
        }));
        self.audit.parts.extend(cases.into_iter().map(|case| case.part));
        Ok(())
    }

    fn command(&self, unit: &Unit, more: &[(&'static str, String)]) -> Vec<String> {
        let path = if unit.declared_by.is_some() { folder::shown(self.path) } else { unit.name.clone() };
        let path = if path.starts_with('-') { format!("./{path}") } else { path };
        let is_replaced = |flag: &str| {
            ["--release", "--namespace"].contains(&flag) && more.iter().any(|(own, _)| *own == flag)
        };
        let flags = self.request.flags.iter().filter(|(flag, _)| !is_replaced(flag)).chain(more);
        let flags = flags.flat_map(|(flag, value)| [(*flag).to_owned(), value.clone()]);
        ["kubemend", "check", "--render", &path].map(str::to_owned).into_iter().chain(flags).collect()
    }
}
