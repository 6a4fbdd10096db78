//! Renders the entries, then what their objects declare, and so on.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde_json::Value;

use super::checkout::Checkout;
use super::declared::{self, Controller};
use super::inventory::{ClusterView, Inventory};
use super::request::Request;
use super::unit::{Recipe, Rendered, Unit};
use super::{entries, flux};
use crate::engine::{Exemption, Gap, qualified};
use crate::kube::{Depth, Identity, Render};
use crate::renderers::helm::Release;
use crate::renderers::remote::Store;
use crate::report::audit::{Declaration, EMPTY, EXEMPT};
use crate::report::patches::is_ours;
use crate::system::boundary::{Boundary, real};
use crate::system::{folder, parallel};
use crate::yaml::{Budget, Data};

/// A chart could declare a release of itself under ever new names.
const MAX_WAVES: usize = 64;

pub struct Done {
    pub unit: Unit,
    pub render: Result<Render>,
    pub release: Option<Release>,
    /// The kind and name of each of its objects that was rendered in turn.
    pub followed: BTreeSet<(String, String)>,
    /// It lies outside what the user asked for.
    pub is_context: bool,
}

struct Pending {
    object: Value,
    namespace: Option<String>,
    file: Option<PathBuf>,
    cluster: String,
}

struct Follower<'f> {
    request: &'f Request,
    exemptions: &'f [Exemption],
    checkout: Checkout,
    inventories: HashMap<String, Inventory>,
    /// The objects that each cluster has declared.
    seen: HashSet<(String, Option<String>, Value)>,
    /// Those that were rendered from their files at the start.
    bootstraps: Vec<Declaration>,
    pending: Vec<Pending>,
    done: Vec<Done>,
    gaps: Vec<Gap>,
}

pub fn from(
    path: &Path,
    request: &Request,
    exemptions: &[Exemption],
    store: &Store,
) -> Result<(Vec<Done>, Vec<Gap>)> {
    let checkout = Checkout::at(Boundary::of(path));
    let entries::Entries { mut units, gaps, written } = entries::find(path, &checkout, &request.release)?;
    let checkout = checkout.with_pinned_revisions(request.limits);
    let (inventories, seen, pending, done) = Default::default();
    let bootstraps = units.iter().filter_map(|unit| unit.declared_by.clone()).collect();
    let mut follower =
        Follower { request, exemptions, checkout, inventories, seen, bootstraps, pending, done, gaps };
    for _ in 0..MAX_WAVES {
        let (before, count) = (follower.done.len(), units.len());
        let progress = |done: usize| format!("rendered {} of {}", before + done, before + count);
        let boundary = &follower.checkout.boundary;
        let rendered = parallel::map(&units, progress, |unit| unit.render(store, boundary));
        units.into_iter().zip(rendered).for_each(|(unit, rendered)| follower.take_in(unit, rendered));
        units = follower.next_wave();
    }
    let Follower { mut done, mut gaps, checkout, .. } = follower;
    gaps.extend(units.iter().map(|unit| {
        Gap::new("release", &unit.name, format!("it lies deeper than the limit of {MAX_WAVES} levels"))
    }));
    let declared = || done.iter().filter_map(|own| own.unit.declared_by.as_ref());
    let was_reached = |(kind, name, file): &(String, String, PathBuf)| {
        declared()
            .any(|own| own.kind == *kind && (own.name == *name || own.file == Some(folder::shown(file))))
    };
    let unreached = written.iter().filter(|own| !was_reached(own) && request.vary.is_none());
    let unreached: Vec<Gap> = unreached
        .map(|(kind, name, _)| Gap::new(kind, name, "nothing that was rendered deploys it"))
        .collect();
    gaps.extend(
        unreached
            .into_iter()
            .filter(|gap| gaps.iter().all(|own| !own.name.ends_with(&gap.name)))
            .collect::<Vec<Gap>>(),
    );
    drop_entries_that_are_declared(&mut done, &checkout.boundary);
    Ok((done, gaps))
}

/// Only rendering shows what a chart of Applications deploys, and by then that has been taken for an entry.
fn drop_entries_that_are_declared(done: &mut Vec<Done>, boundary: &Boundary) {
    let is_entry = |own: &Done| own.unit.declared_by.is_none() && own.followed.is_empty();
    let used: BTreeSet<PathBuf> = done
        .iter()
        .filter(|own| own.unit.declared_by.is_some())
        .flat_map(|own| own.unit.reach(boundary))
        .collect();
    done.retain(|own| !is_entry(own) || used.is_empty() || !own.unit.reach(boundary).is_subset(&used));
    for own in done.iter_mut().filter(|own| is_entry(own) && matches!(own.unit.recipe, Recipe::Files(_))) {
        if let Ok(render) = &mut own.render {
            *render = render.without_streams(|name| used.contains(&real(Path::new(name))));
        }
    }
}

impl Follower<'_> {
    fn take_in(&mut self, mut unit: Unit, rendered: Result<Rendered>) {
        if let Ok(rendered) = &rendered {
            let named = |gap: &Gap| Gap { name: format!("{} of {}", gap.name, unit.name), ..gap.clone() };
            unit.gaps.extend(rendered.gaps.iter().map(named));
        }
        let release = rendered.as_ref().ok().and_then(|own| own.release.clone());
        let render = rendered.and_then(|own| self.read(&unit, own));
        let mut followed = BTreeSet::new();
        if let Ok(render) = &render {
            let is_empty = render.object_count() == 0
                && (unit.declared_by.is_some() || !matches!(unit.recipe, Recipe::Files(_)));
            self.gaps.extend(is_empty.then(|| Gap::new(EMPTY, &unit.name, "it gives no objects")));
            self.inventories.entry(unit.cluster.clone()).or_default().add(render, unit.namespace.as_deref());
            let declaring = render
                .values()
                .map(Data::to_json)
                .enumerate()
                .filter(|(_, object)| Controller::of(object).is_some());
            for (id, object) in declaring.filter(|_| self.request.vary.is_none()) {
                let Identity { kind, namespace, name, .. } = render.identity(id);
                followed.insert((kind.clone(), qualified(namespace.as_deref(), &name)));
                let namespace = namespace.or(unit.namespace.clone());
                let file = match unit.recipe {
                    _ if unit.snapshot.is_some() => None,
                    Recipe::Files(_) => Some(render.file(id)),
                    // An annotation can say anything.
                    Recipe::Overlay(..) => {
                        render.template(id).filter(|file| self.checkout.boundary.holds(Path::new(file)))
                    }
                    _ => None,
                };
                let exempts = |own: &Exemption| {
                    own.policies.is_empty()
                        && own.kind.is_some()
                        && own.matches(&kind, &name, namespace.as_deref(), file)
                };
                let is_it =
                    |own: &Declaration| (&own.cluster, &own.kind, &own.name) == (&unit.cluster, &kind, &name);
                if self.exemptions.iter().any(exempts) {
                    self.gaps.push(Gap::new(&kind, qualified(namespace.as_deref(), &name), EXEMPT));
                } else if !self.bootstraps.iter().any(is_it)
                    && self.seen.insert((unit.cluster.clone(), namespace.clone(), object.clone()))
                {
                    self.pending.push(Pending {
                        object,
                        namespace,
                        file: file.map(PathBuf::from),
                        cluster: unit.cluster.clone(),
                    });
                }
            }
        }
        self.done.push(Done { unit, render, release, followed, is_context: false });
    }

    fn read(&mut self, unit: &Unit, rendered: Rendered) -> Result<Render> {
        let (mut render, budget) = (Render::default(), Budget::for_input(self.request.limits.max_bytes));
        if rendered.streams.iter().map(|(_, bytes)| bytes.len() as u64).sum::<u64>()
            > self.request.limits.max_bytes
        {
            bail!("its render is past the size limit; raise that with --max-size");
        }
        for (name, bytes) in rendered.streams {
            let unreadable = render
                .read(&name, bytes, Depth::Everything, &budget)
                .map_err(|cause| anyhow!("{name}: {cause}"))?;
            match unreadable.first() {
                None => {}
                Some(first) if self.request.passes_unreadable && !first.past_limit => {
                    self.gaps.push(Gap::new("unreadable file", name, first.to_string()))
                }
                // A stray file is no reason to leave the others unchecked.
                Some(first) if unit.declared_by.is_none() && matches!(unit.recipe, Recipe::Files(_)) => {
                    let unit = Unit::new(name, unit.cluster.clone(), Recipe::Impossible(String::new()));
                    self.done.push(Done {
                        unit,
                        render: Err(anyhow!("{first}")),
                        release: None,
                        followed: BTreeSet::new(),
                        is_context: false,
                    });
                }
                Some(first) => bail!("{first}"),
            }
        }
        Ok(render)
    }

    fn view<'s>(&'s self, pending: &'s Pending) -> ClusterView<'s> {
        ClusterView {
            checkout: &self.checkout,
            inventory: &self.inventories[&pending.cluster],
            namespace: pending.namespace.as_deref(),
        }
    }

    /// A Kustomization waits for its variables while anything else may bring them, and a HelmRelease for all.
    fn next_wave(&mut self) -> Vec<Unit> {
        let wait = |pending: &Pending| {
            let mut lacking = Vec::new();
            flux::variables(&pending.object["spec"], self.view(pending), &mut lacking);
            if Controller::of(&pending.object) == Some(Controller::HelmRelease) {
                usize::MAX
            } else {
                lacking.len()
            }
        };
        let waits: Vec<usize> = self.pending.iter().map(wait).collect();
        let mut is_ready = waits.iter().map(|own| Some(own) == waits.iter().min());
        let ready: Vec<Pending> = self.pending.extract_if(.., |_| is_ready.next() == Some(true)).collect();
        let mut units: Vec<Unit> = ready
            .iter()
            .flat_map(|own| declared::units(&own.object, own.file.as_deref(), &own.cluster, self.view(own)))
            .collect();
        for unit in &mut units {
            if let Recipe::Chart(chart) = &mut unit.recipe {
                let (release, given) = (&mut chart.release, &self.request.release);
                release.post_renderers.retain(|own| self.request.applies_own_patches || !is_ours(own));
                release.api_versions.extend_from_slice(&given.api_versions);
                release.kube_version = release.kube_version.take().or(given.kube_version.clone());
            }
        }
        units
    }
}
