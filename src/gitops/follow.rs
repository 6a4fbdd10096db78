//! Renders the entries, then what their objects declare, and so on.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use memchr::memmem;
use serde_json::Value;

use super::checkout::{Checkout, SECRET_TYPE};
use super::declared::{self, Controller};
use super::entries;
use super::flux::kustomization;
use super::inventory::{ClusterView, Inventory};
use super::request::Request;
use super::unit::{Recipe, Rendered, Unit};
use crate::engine::{Exemption, Gap, qualified};
use crate::kube::{Depth, Identity, ObjectId, Render};
use crate::renderers::helm::Release;
use crate::renderers::kept::Keeping;
use crate::renderers::manifests;
use crate::renderers::remote::Store;
use crate::report::audit::{Declaration, EMPTY, EXEMPT};
use crate::report::patches::is_ours;
use crate::system::boundary::{Boundary, real};
use crate::system::{folder, parallel};
use crate::yaml::Budget;

/// A chart could declare a release of itself under ever new names.
const MAX_WAVES: usize = 64;

/// A unit with its render, or with the reason why it has none.
pub struct Done {
    pub unit: Unit,
    pub render: Result<Render>,
    pub release: Option<Release>,
    /// The kind and name of each of its objects that was rendered in turn.
    pub followed: BTreeSet<(String, String)>,
    /// It lies outside what the user asked for.
    pub is_context: bool,
    /// How many of the releases that it declares are exempt, and so not rendered.
    pub exempt: usize,
    /// Its render was kept from an earlier run, without its Secrets' values.
    pub is_redacted: bool,
    /// The checksum of all that decides a chart's render.
    pub kept_as: Option<String>,
}

impl Done {
    pub fn new(unit: Unit, render: Result<Render>) -> Self {
        Self {
            unit,
            render,
            release: None,
            followed: BTreeSet::new(),
            is_context: false,
            exempt: 0,
            is_redacted: false,
            kept_as: None,
        }
    }
}

/// An object of Flux or Argo CD that a render holds, and that is yet to be rendered in turn.
struct Pending {
    object: Value,
    namespace: Option<String>,
    file: Option<PathBuf>,
    cluster: String,
    /// The place in `done` of the render that holds it.
    parent: usize,
}

/// The state of the walk from the entries to all that they deploy.
struct Follower<'f> {
    request: &'f Request,
    exemptions: &'f [Exemption],
    checkout: &'f Checkout,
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
    checkout: &Checkout,
    request: &Request,
    exemptions: &[Exemption],
    store: &Store,
) -> Result<(Vec<Done>, Vec<Gap>)> {
    // What a pinned source deploys is no entry in the working tree either.
    checkout.reads_pins.set(false);
    let entries::Entries { mut units, gaps, written } = entries::find(path, checkout, &request.release)?;
    checkout.reads_pins.set(true);
    let (inventories, seen, pending, done) = Default::default();
    let bootstraps = units.iter().filter_map(|unit| unit.declared_by.clone()).collect();
    let mut follower =
        Follower { request, exemptions, checkout, inventories, seen, bootstraps, pending, done, gaps };
    for _ in 0..MAX_WAVES {
        let (before, count) = (follower.done.len(), units.len());
        let boundary = &follower.checkout.boundary;
        let rendered = parallel::map(
            &units,
            |done| format!("rendered {} of {}", before + done, before + count),
            |unit| render_for_following(unit, store, boundary),
        );
        for (unit, rendered) in units.into_iter().zip(rendered) {
            follower.take_in(unit, rendered);
        }
        units = follower.next_wave(store);
    }
    let Follower { mut done, mut gaps, .. } = follower;
    gaps.extend(units.iter().map(|unit| {
        Gap::new("release", &unit.name, format!("it lies deeper than the limit of {MAX_WAVES} levels"))
    }));
    if request.vary.is_none() {
        let mut undeployed = never_deployed(&written, &done);
        undeployed.retain(|gap| gaps.iter().all(|known| !known.name.ends_with(&gap.name)));
        gaps.extend(undeployed);
    }
    drop_entries_that_are_declared(&mut done, &checkout.boundary);
    if real(path) == checkout.root() {
        // A Kustomization of Kustomizations that nothing deploys was put there by a bootstrap.
        for Done { unit, .. } in &mut done {
            unit.is_root |=
                unit.deployed_by.iter().filter(|deployer| deployer.kind == "Kustomization").count() > 1;
        }
    }
    Ok((done, gaps))
}

/// A gap for each of the written Kustomizations and Applications that no render holds.
fn never_deployed(written: &[(String, String, PathBuf)], done: &[Done]) -> Vec<Gap> {
    let (mut names, mut files) = (HashSet::new(), HashSet::new());
    for declared in done.iter().filter_map(|done| done.unit.declared_by.as_ref()) {
        names.insert((&declared.kind, &declared.name));
        if let Some(file) = &declared.file {
            files.insert((&declared.kind, file.clone()));
        }
    }
    let mut gaps = Vec::new();
    for (kind, name, file) in written {
        if !names.contains(&(kind, name)) && !files.contains(&(kind, folder::shown(file))) {
            gaps.push(Gap::new(kind, name, "nothing that was rendered deploys it"));
        }
    }
    gaps
}

/// What the controllers read from a render must not be redacted.
fn render_for_following(unit: &Unit, store: &Store, boundary: &Boundary) -> Result<Rendered> {
    const READ_BY_CONTROLLERS: [&str; 4] = ["fluxcd.io/", "argoproj.io/v1", SECRET_TYPE, "argocd-cm"];
    let rendered = unit.render(store, boundary, Keeping::Redacted)?;
    if rendered.is_redacted && READ_BY_CONTROLLERS.iter().any(|word| mentions(&rendered, word)) {
        return unit.render(store, boundary, Keeping::Whole);
    }
    Ok(rendered)
}

fn mentions(rendered: &Rendered, word: &str) -> bool {
    rendered.streams.iter().any(|(_, bytes)| memmem::find(bytes, word.as_bytes()).is_some())
}

/// Renders anew those of `all` at these places that were kept without their Secrets' values.
pub fn make_whole(all: &mut [Done], mut places: Vec<usize>, store: &Store, boundary: &Boundary) {
    places.retain(|place| all[*place].is_redacted);
    let units = Vec::from_iter(places.iter().map(|place| &all[*place].unit));
    let renders = parallel::map(
        &units,
        |done| format!("rendered {done} of {} again", units.len()),
        |unit| unit.render(store, boundary, Keeping::Whole),
    );
    for (place, rendered) in places.into_iter().zip(renders) {
        let done = &mut all[place];
        done.is_redacted = false;
        done.render = rendered.and_then(|mut rendered| {
            done.release = rendered.release;
            let (name, bytes) = rendered.streams.pop().unwrap_or_default();
            manifests::parse(&name, bytes)
        });
    }
}

/// Only rendering shows what a chart of Applications deploys, and by then that has been taken for an entry.
fn drop_entries_that_are_declared(all: &mut Vec<Done>, boundary: &Boundary) {
    if !all.iter().any(is_plain_entry) {
        return;
    }
    let mut used = BTreeSet::new();
    for done in all.iter().filter(|done| done.unit.declared_by.is_some()) {
        used.extend(done.unit.reach(boundary));
    }
    all.retain(|done| !is_deployed_by_another(done, &used, boundary));
    for done in all.iter_mut().filter(|done| is_plain_entry(done)) {
        if let (Ok(render), Recipe::Files(files)) = (&mut done.render, &done.unit.recipe) {
            let declared = files.iter().filter(|file| used.contains(&real(file)));
            let declared: HashSet<String> = declared.map(|file| done.unit.shown(file)).collect();
            *render = render.without_streams(|name| declared.contains(name));
        }
    }
}

/// Nothing declares it, and it declares nothing.
fn is_plain_entry(done: &Done) -> bool {
    done.unit.declared_by.is_none() && done.followed.is_empty()
}

fn is_deployed_by_another(done: &Done, used: &BTreeSet<PathBuf>, boundary: &Boundary) -> bool {
    if is_plain_entry(done) {
        let reach = done.unit.reach(boundary);
        if !reach.is_empty() {
            return reach.is_subset(used);
        }
    }
    is_unreadable_and_used(done, used)
}

/// What deploys such a file fails for it too.
fn is_unreadable_and_used(done: &Done, used: &BTreeSet<PathBuf>) -> bool {
    done.unit.declared_by.is_none()
        && done.render.is_err()
        && used.contains(&real(Path::new(&done.unit.name)))
}

impl Follower<'_> {
    fn take_in(&mut self, mut unit: Unit, rendered: Result<Rendered>) {
        let (mut release, mut is_redacted, mut kept_as) = (None, false, None);
        if let Ok(rendered) = &rendered {
            for gap in &rendered.gaps {
                unit.gaps.push(Gap { name: format!("{} of {}", gap.name, unit.name), ..gap.clone() });
            }
            release = rendered.release.clone();
            is_redacted = rendered.is_redacted;
            kept_as = rendered.kept_as.clone();
        }
        let render = rendered.and_then(|rendered| self.read(&unit, rendered));
        let mut done = Done { release, is_redacted, kept_as, ..Done::new(unit, render) };
        if let Ok(render) = done.render.as_ref().cloned() {
            let unit = &done.unit;
            if render.object_count() == 0
                && (unit.declared_by.is_some() || !matches!(unit.recipe, Recipe::Files(_)))
            {
                self.gaps.push(Gap::new(EMPTY, &unit.name, "it gives no objects"));
            }
            let inventory = self.inventories.entry(unit.cluster.clone()).or_default();
            if !is_redacted {
                inventory.add(&render, unit.namespace.as_deref());
            }
            if self.request.vary.is_none() {
                for id in 0..render.object_count() {
                    self.follow(&mut done, &render, id);
                }
            }
        }
        self.done.push(done);
    }

    /// Notes an object of a render, if it declares another.
    fn follow(&mut self, done: &mut Done, render: &Render, id: ObjectId) {
        let (object, unit) = (render.value(id), &done.unit);
        let [api_version, kind] = ["apiVersion", "kind"].map(|key| object[key].as_str().unwrap_or_default());
        if Controller::of_kind(api_version, kind).is_none() {
            return;
        }
        let Identity { kind, namespace, name, .. } = render.identity(id);
        done.followed.insert((kind.clone(), qualified(namespace.as_deref(), &name)));
        let namespace = namespace.or(unit.namespace.clone());
        let file = match unit.recipe {
            Recipe::Files(_) => Some(render.file(id)),
            Recipe::Overlay(..) => render.template(id),
            _ => None,
        };
        let is_exempt = self.exemptions.iter().any(|exemption| {
            exemption.policies.is_empty()
                && exemption.kind.is_some()
                && exemption.matches(&kind, &name, namespace.as_deref(), file)
        });
        if is_exempt {
            self.gaps.push(Gap::new(&kind, qualified(namespace.as_deref(), &name), EXEMPT));
            done.exempt += 1;
            return;
        }
        let is_bootstrap = self.bootstraps.iter().any(|bootstrap| {
            bootstrap.cluster == unit.cluster && bootstrap.kind == kind && bootstrap.name == name
        });
        if is_bootstrap || !self.seen.insert((unit.cluster.clone(), namespace.clone(), object.to_json())) {
            return;
        }
        // The name of the file may come from an annotation, which can say anything.
        let file = file
            .map(PathBuf::from)
            .filter(|file| unit.snapshot.is_none() && self.checkout.boundary.holds(file));
        let (cluster, parent) = (unit.cluster.clone(), self.done.len());
        self.pending.push(Pending { object: object.to_json(), namespace, file, cluster, parent });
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
                    let unit = Unit::new(name, unit.cluster.clone(), Recipe::Impossible(String::new(), None));
                    self.done.push(Done::new(unit, Err(anyhow!("{first}"))));
                }
                Some(first) => bail!("{first}"),
            }
        }
        Ok(render)
    }

    fn view<'s>(&'s self, pending: &'s Pending) -> ClusterView<'s> {
        ClusterView {
            checkout: self.checkout,
            inventory: &self.inventories[&pending.cluster],
            namespace: pending.namespace.as_deref(),
        }
    }

    /// A Kustomization waits for its variables while anything else may bring them, and a HelmRelease for all.
    fn wait_of(&self, pending: &Pending) -> usize {
        if Controller::of(&pending.object) == Some(Controller::HelmRelease) {
            return usize::MAX;
        }
        let mut lacking = Vec::new();
        kustomization::variables(&pending.object["spec"], self.view(pending), &mut lacking);
        lacking.len()
    }

    /// The units of the pending objects that have the least to wait for.
    fn next_wave(&mut self, store: &Store) -> Vec<Unit> {
        let waits: Vec<usize> = self.pending.iter().map(|pending| self.wait_of(pending)).collect();
        let shortest = waits.iter().min();
        let mut is_ready = waits.iter().map(|wait| Some(wait) == shortest);
        let ready: Vec<Pending> = self.pending.extract_if(.., |_| is_ready.next() == Some(true)).collect();
        let mut units: Vec<Unit> = ready.iter().flat_map(|pending| self.units(pending)).collect();
        for unit in &mut units {
            if let Recipe::Chart(chart) = &mut unit.recipe {
                chart
                    .release
                    .post_renderers
                    .retain(|renderer| self.request.applies_own_patches || !is_ours(renderer));
                store.describe_cluster(&mut chart.release);
            }
        }
        units
    }

    fn units(&self, pending: &Pending) -> Vec<Unit> {
        let parent = &self.done[pending.parent].unit;
        let mut units =
            declared::units(&pending.object, pending.file.as_deref(), &pending.cluster, self.view(pending));
        for unit in &mut units {
            unit.deployed_by.extend_from_slice(&parent.deployed_by);
            unit.reads_secrets |= parent.reads_secrets;
            if let (Recipe::Generated(_), Some(set), Some(application)) =
                (&parent.recipe, &parent.declared_by, &mut unit.declared_by)
            {
                (application.file, application.line) = (set.file.clone(), set.line);
            }
        }
        units
    }
}
