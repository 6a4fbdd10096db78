//! Renders all that a request names, and checks each render with the others of its cluster as context.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use anyhow::{Result, bail};

use super::checker::{Checker, is_own_chart};
use super::checkout::Checkout;
use super::clusters::Clusters;
use super::comparison::{Comparison, Reached, are_alike, counterparts};
use super::follow::{Done, make_whole};
use super::request::Request;
use super::unit::{Recipe, Unit};
use super::{base, users};
use crate::engine::{Gap, Plan};
use crate::kube::Render;
use crate::renderers::chart_recipe::ChartRecipe;
use crate::renderers::kept::{Keeping, KeptRenders};
use crate::renderers::manifests;
use crate::renderers::remote::{Remote, Store};
use crate::report::audit::{Audit, COMPLETE};
use crate::report::count;
use crate::report::redact::Private;
use crate::system::boundary::Boundary;
use crate::system::parallel;

/// Adds to `audit`.
pub fn audit<'p>(request: &Request, plan: &'p Plan, audit: &mut Audit<'p>) -> Result<()> {
    let mut store = Store::new(request.is_offline, request.limits)?;
    store.kube_version.clone_from(&request.release.kube_version);
    store.api_versions.clone_from(&request.release.api_versions);
    store.kept = request.base.as_ref().map(|_| KeptRenders::new(request.limits));
    let checked = audit_paths(request, plan, &store, audit);
    parallel::show("");
    let has_own_chart = checked?;
    let mut flags = request.flags.iter().map(|(flag, _)| *flag).chain(request.vary.map(|_| "--vary"));
    if !has_own_chart
        && let Some(flag) =
            flags.find(|flag| ["--values", "--set", "--set-string", "--release", "--vary"].contains(flag))
    {
        bail!("{flag} is for a chart that no HelmRelease or Application deploys, and there is none");
    }
    Ok(())
}

/// Returns whether there was a chart that nothing deploys.
fn audit_paths<'p>(request: &Request, plan: &'p Plan, store: &Store, audit: &mut Audit<'p>) -> Result<bool> {
    if let Some(remote) = &request.remote {
        audit_remote_chart(remote, request, plan, store, audit)?;
        return Ok(true);
    }
    let mut has_own_chart = false;
    for path in &request.paths {
        has_own_chart |= audit_path(path, request, plan, store, audit)?;
    }
    Ok(has_own_chart)
}

fn audit_remote_chart<'p>(
    remote: &Remote,
    request: &Request,
    plan: &'p Plan,
    store: &Store,
    audit: &mut Audit<'p>,
) -> Result<()> {
    if request.base.is_some() {
        bail!("--base compares two revisions of a checkout, so it does not go with a remote chart");
    }
    let name = remote.chart.clone().unwrap_or(remote.url.clone());
    let recipe = ChartRecipe { release: request.release.clone(), ..ChartRecipe::remote(remote.clone()) };
    let boundary = Boundary::of_working_folder();
    let rendered = recipe.render(store, &boundary, Keeping::Never);
    let mut unit = Unit::new(name.clone(), name.clone(), Recipe::chart(recipe));
    unit.namespace = Some(request.release.namespace.clone());
    audit.private.extend(private_values(&unit));
    let done = match rendered {
        Ok(chart) => {
            audit.gaps.extend(chart.gaps);
            let render = manifests::parse(&manifests::stream_name(&name), chart.output.bytes);
            Done { release: chart.release, ..Done::new(unit, render) }
        }
        Err(cause) => Done::new(unit, Err(cause)),
    };
    let path = Path::new(&name);
    check_all(&mut Checker::new(request, plan, store, path, boundary, audit), vec![done])
}

fn audit_path<'p>(
    path: &Path,
    request: &Request,
    plan: &'p Plan,
    store: &Store,
    audit: &mut Audit<'p>,
) -> Result<bool> {
    let checkout = Checkout::at(Boundary::of(path), request.layout.clone(), Some(request.limits));
    let snapshot =
        request.base.as_ref().map(|name| base::snapshot(name, &checkout.boundary, request)).transpose()?;
    let (all, gaps) = users::render_all(path, &checkout, request, &plan.exemptions, store)?;
    audit.gaps.extend(gaps);
    // A search of values follows no release, so it has not read all that the path leads to.
    if request.vary.is_none() {
        audit.extent.paths.extend(Boundary::of_working_folder().within(path));
    }
    for done in &all {
        audit.private.extend(private_values(&done.unit));
        if !done.is_context {
            audit.gaps.extend_from_slice(&done.unit.gaps);
        }
    }
    let has_own_chart = all.iter().any(|done| is_own_chart(&done.unit));
    let boundary = checkout.boundary.clone();
    let mut checker = Checker::new(request, plan, store, path, boundary, audit);
    match snapshot.map(|snapshot| checkout.as_of(snapshot)) {
        None => check_all(&mut checker, all)?,
        Some(earlier) => {
            let before = base::render(path, &earlier, request, &plan.exemptions, store)?;
            check_change(&mut checker, before, all)?;
        }
    }
    Ok(has_own_chart)
}

/// Even a render that fails may quote these.
fn private_values(unit: &Unit) -> Vec<Private> {
    let mut private = unit.declared_by.as_ref().map(|declared| declared.secrets.clone()).unwrap_or_default();
    if let Recipe::Chart(chart) = &unit.recipe {
        private.extend(chart.credentials());
    }
    private
}

fn check_all(checker: &mut Checker<'_, '_>, all: Vec<Done>) -> Result<()> {
    let plan = checker.plan;
    let clusters = Clusters::new(&all, Vec::new(), plan);
    note_incomplete_clusters(checker, &clusters, &all);
    for (done, picks) in all.into_iter().zip(&clusters.surroundings) {
        match done {
            Done { is_context: true, render, .. } => checker.audit.unchecked.extend(render),
            Done { unit, render: Err(cause), .. } => checker.fail(unit, cause, false),
            done => {
                let context = clusters.context(&done.unit, picks, &plan.context.others, plan);
                checker.check(done, context)?;
            }
        }
    }
    Ok(())
}

fn note_incomplete_clusters(checker: &mut Checker<'_, '_>, clusters: &Clusters, all: &[Done]) {
    if !checker.plan.context.is_complete {
        return;
    }
    for name in BTreeSet::from_iter(all.iter().map(|done| done.unit.cluster.as_str())) {
        let unrendered = clusters.unrendered_in(name);
        if unrendered > 0 {
            let reason = format!("{} of it went unrendered", count(unrendered, "source"));
            checker.audit.gaps.push(Gap::new(COMPLETE, name, reason));
        }
    }
}

/// Checks only what the change reaches, and keeps only the findings that the base lacks.
fn check_change(checker: &mut Checker<'_, '_>, mut base: Vec<Done>, mut head: Vec<Done>) -> Result<()> {
    let plan = checker.plan;
    make_differing_whole(checker, &mut base, &mut head);
    let comparison = Comparison::new(&base, &head, plan);
    note_incomplete_clusters(checker, comparison.clusters(), &head);
    let reached = comparison.reached(&base, &head);
    for release in &reached {
        let name = match *release {
            Reached::Rendered { head: place, .. } => &head[place].unit.name,
            Reached::Gone { base: earlier } => &base[earlier].unit.name,
        };
        checker.audit.changes.push(comparison.change(name, release));
    }
    make_whole(
        &mut head,
        reached.iter().filter_map(|release| release.head()).collect(),
        checker.store,
        &checker.boundary,
    );
    checker.old_faults = Some(HashSet::new());
    for release in &reached {
        let Some(earlier) = release.base() else { continue };
        // One that is still redacted is the same as in the change.
        let whole = match release.head() {
            Some(place) if base[earlier].is_redacted => &head[place],
            _ => &base[earlier],
        };
        if let Ok(render) = &whole.render {
            let unit = &base[earlier].unit;
            checker.note_old_faults(unit, render.clone(), comparison.context_before(unit, earlier, plan))?;
        }
    }
    for done in &base {
        checker.audit.private.extend(private_values(&done.unit));
    }
    let mut by_place: Vec<Option<&Reached>> = head.iter().map(|_| None).collect();
    for release in &reached {
        match *release {
            Reached::Rendered { head: place, .. } => by_place[place] = Some(release),
            Reached::Gone { base: earlier } => {
                let unit = base[earlier].unit.clone();
                let context = comparison.context_after(&unit, release, plan);
                checker.check(
                    Done::new(Unit { recipe: Recipe::Files(Vec::new()), ..unit }, Ok(Render::default())),
                    context,
                )?;
            }
        }
    }
    for ((done, reached), earlier) in head.into_iter().zip(by_place).zip(&comparison.counterparts) {
        match (done, reached) {
            (Done { unit, render: Err(cause), .. }, _) => {
                checker.fail(unit, cause, earlier.is_some_and(|earlier| base[earlier].render.is_err()))
            }
            (done, Some(reached)) => {
                let context = comparison.context_after(&done.unit, reached, plan);
                checker.check(done, context)?;
            }
            (done, None) => checker.audit.unchecked.extend(done.render),
        }
    }
    Ok(())
}

/// A render that was kept without its Secrets' values will do only if the change leaves it as it is.
fn make_differing_whole(checker: &Checker<'_, '_>, base: &mut [Done], head: &mut [Done]) {
    let (mut differing, mut alike) = (Vec::new(), HashSet::new());
    for (place, earlier) in counterparts(base, head).into_iter().enumerate() {
        if let Some(earlier) = earlier
            && have_one_render(&base[earlier], &head[place])
        {
            alike.insert(earlier);
        } else {
            differing.push(place);
        }
    }
    make_whole(head, differing, checker.store, &checker.boundary);
    let differing = (0..base.len()).filter(|place| !alike.contains(place)).collect();
    make_whole(base, differing, checker.store, &checker.boundary);
}

/// Two redacted renders may differ in what is hidden.
fn have_one_render(one: &Done, other: &Done) -> bool {
    one.kept_as == other.kept_as && are_alike(one, other)
}
