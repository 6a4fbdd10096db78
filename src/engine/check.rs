//! One round's findings, and which of their repairs may land.

use anyhow::{Context as _, Result};
use foldhash::{HashMap, HashSet};

use super::coverage::{self, Coverage};
use super::exempt::Exemptions;
use super::plan::Plan;
use super::verdict::{Fate, Verdict};
use crate::facts::Context;
use crate::finding::Finding;
use crate::infer::Safety;
use crate::kube::{Edit, Object, ObjectId, Render, group};
use crate::links::Graph;
use crate::policy::{Mode, Policy, dangling};

const MOST_COPIES: usize = 8;

pub fn verdicts<'p>(plan: &'p Plan, context: &Context, render: &Render) -> Result<Vec<Verdict<'p>>> {
    Ok(check(plan, context, render, false)?.0)
}

pub fn with_coverage<'p>(
    plan: &'p Plan,
    context: &Context,
    render: &Render,
) -> Result<(Vec<Verdict<'p>>, Coverage)> {
    check(plan, context, render, true)
}

fn check<'p>(
    plan: &'p Plan,
    context: &Context,
    render: &Render,
    counts: bool,
) -> Result<(Vec<Verdict<'p>>, Coverage)> {
    let objects = context.objects(render, &plan.rows.kinds);
    let graph = Graph::new(&objects, context, &plan.rows);
    let exemptions = Exemptions { listed: &plan.exemptions, policies: &plan.policies, graph: &graph, render };
    let mut verdicts = judge(plan, &exemptions)?;
    let copies = copies(&graph);
    for copy in 0..copies.values().map(|(_, count)| *count).max().unwrap_or(0).min(MOST_COPIES) {
        add_hidden_faults(plan, context, render, &copies, copy, &mut verdicts)?;
    }
    Ok((verdicts, if counts { coverage::of(&graph, &exemptions) } else { Coverage::default() }))
}

/// For each object that is there several times, its place among them and their number. Empty unless
/// two of them differ.
fn copies<'a>(graph: &'a Graph<'a>) -> HashMap<ObjectId, (usize, usize)> {
    let own = || graph.objects.iter().filter(|object| !object.is_context);
    let place = |object: &'a Object<'a>| {
        let all = graph.copies(object);
        (all.len() > 1).then(|| (object.id, (all.partition_point(|other| other.id < object.id), all.len())))
    };
    if own().any(|object| graph.has_rival(object)) {
        own().filter_map(place).collect()
    } else {
        HashMap::default()
    }
}

/// Where a folder holds two environments, one's object can satisfy the other's reference. So each is
/// checked alone: the first copies of all objects together, then the second copies, and so on.
fn add_hidden_faults<'p>(
    plan: &'p Plan,
    context: &Context,
    render: &Render,
    copies: &HashMap<ObjectId, (usize, usize)>,
    copy: usize,
    verdicts: &mut Vec<Verdict<'p>>,
) -> Result<()> {
    const DOUBT: &str = "the input has objects twice, and they differ";
    let mut objects = context.objects(render, &plan.rows.kinds);
    for (id, _) in copies.iter().filter(|(_, (place, count))| *place != copy.min(count - 1)) {
        objects[*id] = Object::blank(*id);
    }
    let graph = Graph::new(&objects, context, &plan.rows);
    let alone = judge(
        plan,
        &Exemptions { listed: &plan.exemptions, policies: &plan.policies, graph: &graph, render },
    )?;
    let known: HashSet<_> = verdicts.iter().map(|own| (own.policy.id(), own.finding.place.clone())).collect();
    for Verdict { policy, finding, .. } in alone {
        if !known.contains(&(policy.id(), finding.place.clone())) {
            // An object that is there once may belong to another copy.
            let is_sure = copies.get(&finding.place.object).is_some_and(|(place, _)| *place == copy);
            let finding = finding.doubting((!is_sure).then_some(DOUBT));
            verdicts.push(Verdict { policy, finding, fate: Fate::Withheld(DOUBT.to_owned()) });
        }
    }
    Ok(())
}

fn judge<'p>(plan: &'p Plan, exemptions: &Exemptions<'_, '_>) -> Result<Vec<Verdict<'p>>> {
    let (graph, objects) = (exemptions.graph, exemptions.graph.objects);
    let follows_links = |id: &str| plan.active().any(|(policy, _)| policy.id() == id && policy.follows_links);
    let mut dangling = group(dangling::findings(graph, follows_links));
    let (mut verdicts, mut warned) = (Vec::new(), HashSet::default());
    for (policy, mode) in plan.active() {
        let mut findings = policy
            .check(graph, dangling.remove(policy.id()).unwrap_or_default().into_vec())
            .with_context(|| format!("the policy {} failed", policy.id()))?;
        reach_equal_copies(graph, &mut findings);
        // By identity, so that the order of documents does not decide which repair lands first.
        findings.sort_by_key(|finding| {
            let object = &objects[finding.place.object];
            (object.kind_name, object.namespace, object.name)
        });
        let mut seen = HashSet::default();
        for finding in findings {
            let object = &objects[finding.place.object];
            if object.is_context
                || graph.is_folded(object)
                || exemptions.cover(object, policy.id())
                || !seen.insert((finding.place.clone(), finding.message.clone()))
            {
                continue;
            }
            verdicts.push(verdict(policy, *mode, finding, exemptions));
            let warning = exemptions.unknown_id(object).filter(|_| warned.insert(object.id));
            verdicts.extend(warning.map(|finding| Verdict { policy, finding, fate: Fate::Open }));
        }
    }
    Ok(verdicts)
}

/// A reference resolves to the first of equal copies, but the last one applied is what the cluster gets.
fn reach_equal_copies<'a>(graph: &'a Graph<'a>, findings: &mut [Finding]) {
    let edits = findings.iter().flat_map(|finding| &finding.repair).flat_map(|repair| &repair.edits);
    let covered: HashSet<(ObjectId, String)> = edits
        .filter(|edit| graph.is_repeat(&graph.objects[edit.object]))
        .map(|edit| (edit.object, edit.path().to_owned()))
        .collect();
    for repair in findings.iter_mut().filter_map(|finding| finding.repair.as_mut()) {
        let mut mirrored = Vec::new();
        for edit in repair.edits.iter().filter(|edit| !graph.is_repeat(&graph.objects[edit.object])) {
            let repeats = graph
                .copies(&graph.objects[edit.object])
                .iter()
                .filter(|copy| graph.is_repeat(copy) && !copy.is_context);
            let missed = repeats.filter(|copy| !covered.contains(&(copy.id, edit.path().to_owned())));
            mirrored.extend(missed.map(|copy| Edit { object: copy.id, ..edit.clone() }));
        }
        repair.extend(mirrored);
    }
}

fn verdict<'p>(
    policy: &'p Policy,
    mode: Mode,
    mut finding: Finding,
    exemptions: &Exemptions<'_, '_>,
) -> Verdict<'p> {
    let (graph, objects) = (exemptions.graph, exemptions.graph.objects);
    finding.evidence.retain(|evidence| !objects[evidence.place.object].is_context);
    let edits = finding.repair.iter().flat_map(|repair| &repair.edits);
    if let Some(other) = edits.map(|edit| &objects[edit.object]).find(|edited| edited.is_context) {
        finding = Finding { repair: None, ..finding }
            .help(format!("the cure lies in {other}, which is only context"));
    }
    let mut fate = first_fate(&finding, mode);
    let mut witnesses = finding.evidence.iter().map(|evidence| &objects[evidence.place.object]);
    if let Some(doubled) =
        witnesses.find(|witness| witness.id != finding.place.object && graph.has_rival(witness))
    {
        fate = Fate::Withheld(format!("the input has {doubled} twice, and the two differ"));
    }
    for edited in finding.repair.iter().flat_map(|repair| &repair.edits).map(|edit| &objects[edit.object]) {
        if let Some(owner) = graph.owner(edited) {
            fate = Fate::Withheld(format!("{edited} belongs to {owner}, which would undo the edit"));
        } else if edited.id != finding.place.object && exemptions.cover(edited, policy.id()) {
            fate = Fate::Withheld(format!("it would edit {edited}, which is exempt"));
        } else if exemptions.unknown_id(edited).is_some() {
            fate = Fate::Withheld(format!("{edited} is exempt from a policy that is unknown"));
        }
    }
    Verdict { policy, finding, fate }
}

fn first_fate(finding: &Finding, mode: Mode) -> Fate {
    match (&finding.repair, mode) {
        (Some(_), Mode::Report) => Fate::ReportOnly,
        (Some(repair), Mode::Mend) if repair.safety != Safety::Safe => Fate::NeedsUnsafeFixes,
        (Some(repair), _) if repair.edits.is_empty() => Fate::Withheld("it would change nothing".to_owned()),
        _ => Fate::Open,
    }
}
