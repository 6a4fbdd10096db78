//! One round's findings, and which of their repairs may land.

use anyhow::{Context as _, Result};
use foldhash::{HashMap, HashSet};

use super::coverage::{self, Coverage};
use super::exempt::Exemptions;
use super::gate::{self, Repair};
use super::plan::Plan;
use super::repeats::drop_repeats;
use super::upgrade;
use super::verdict::{Fate, Verdict};
use crate::facts::Context;
use crate::finding::Finding;
use crate::kube::{Edit, Object, ObjectId, Render, group};
use crate::links::Graph;
use crate::policy::{Mode, Policy, dangling};

/// Each copy costs a check of the whole render.
const MOST_COPIES: usize = 8;
const HAS_COPIES: &str = "the input has objects twice, and they differ";

/// Of an object that is there several times: its place among them, and their number.
type Copies = HashMap<ObjectId, (usize, usize)>;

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
    let installed = context.previous_objects(&plan.rows.kinds);
    let previous = context.previous.as_ref().map(|_| Graph::new(&installed, context, &plan.rows));
    let objects = context.objects(render, &plan.rows.kinds);
    let mut graph = Graph::new(&objects, context, &plan.rows);
    graph.previous = previous.as_ref();
    let exemptions = Exemptions { listed: &plan.exemptions, policies: &plan.policies, graph: &graph, render };
    let mut verdicts = judge(plan, &exemptions, findings(plan, &exemptions)?);
    let copies = copies(&graph);
    let most = copies.values().map(|(_, count)| *count).max().unwrap_or(0);
    for copy in 0..most.min(MOST_COPIES) {
        add_hidden_faults(plan, context, render, &copies, copy, &mut verdicts)?;
    }
    Ok((verdicts, if counts { coverage::of(&graph, &exemptions) } else { Coverage::default() }))
}

/// Empty unless two copies of some object differ.
fn copies<'a>(graph: &'a Graph<'a>) -> Copies {
    let mut copies = Copies::default();
    let rendered = graph.objects.iter().filter(|object| !object.is_context);
    if !rendered.clone().any(|object| graph.has_rival(object)) {
        return copies;
    }
    for object in rendered {
        let all = graph.copies(object);
        if all.len() > 1 {
            copies.insert(object.id, (all.partition_point(|other| other.id < object.id), all.len()));
        }
    }
    copies
}

/// Where a folder holds two environments, one's object can satisfy the other's reference. So each is
/// checked alone: the first copies of all objects together, then the second copies, and so on.
fn add_hidden_faults<'p>(
    plan: &'p Plan,
    context: &Context,
    render: &Render,
    copies: &Copies,
    copy: usize,
    verdicts: &mut Vec<Verdict<'p>>,
) -> Result<()> {
    let mut objects = context.objects(render, &plan.rows.kinds);
    for (&id, &(place, count)) in copies {
        if place != copy.min(count - 1) {
            objects[id] = Object::blank(id);
        }
    }
    let graph = Graph::new(&objects, context, &plan.rows);
    let exemptions = Exemptions { listed: &plan.exemptions, policies: &plan.policies, graph: &graph, render };
    let known: HashSet<_> =
        verdicts.iter().map(|verdict| (verdict.policy.id(), verdict.finding.place.clone())).collect();
    let mut hidden = Vec::new();
    for (policy, finding) in findings(plan, &exemptions)? {
        if !known.contains(&(policy.id(), finding.place.clone())) {
            // An object that is there once may belong to another copy.
            let is_sure = copies.get(&finding.place.object).is_some_and(|(place, _)| *place == copy);
            hidden.push((policy, if is_sure { finding } else { finding.doubting(HAS_COPIES) }));
        }
    }
    for verdict in judge(plan, &exemptions, hidden) {
        verdicts.push(Verdict { fate: Fate::Withheld(HAS_COPIES.to_owned()), ..verdict });
    }
    Ok(())
}

/// What the active policies find in the objects that are not exempt from them.
fn findings<'p>(plan: &'p Plan, exemptions: &Exemptions<'_, '_>) -> Result<Vec<(&'p Policy, Finding)>> {
    let graph = exemptions.graph;
    let mut dangling = group(dangling::findings(graph, |id| plan.follows_links_for(id)));
    let (mut all, mut warned) = (Vec::new(), HashSet::default());
    for (policy, _) in plan.active() {
        let mut findings = policy
            .check(graph, dangling.remove(policy.id()).unwrap_or_default().into_vec())
            .with_context(|| format!("the policy {} failed", policy.id()))?;
        reach_equal_copies(graph, &mut findings);
        // By identity, so that the order of documents does not decide which repair lands first.
        findings.sort_by_key(|finding| {
            let object = graph.object(finding.place.object);
            (object.kind_name, object.namespace, object.name)
        });
        let mut seen = HashSet::default();
        for finding in findings {
            let object = graph.object(finding.place.object);
            if object.is_context
                || !object.is_previous && graph.is_folded(object)
                || exemptions.cover(object, policy.id())
            {
                continue;
            }
            if !seen.insert((finding.place.clone(), finding.message.clone())) {
                continue;
            }
            all.push((policy, without_context(graph, finding)));
            if let Some(warning) = exemptions.unknown_id(object)
                && warned.insert((object.id, object.is_previous))
            {
                all.push((policy, warning));
            }
        }
    }
    Ok(all)
}

/// A reference resolves to the first of equal copies, but the last one applied is what the cluster gets.
fn reach_equal_copies<'a>(graph: &'a Graph<'a>, findings: &mut [Finding]) {
    let mut covered: HashSet<(ObjectId, String)> = HashSet::default();
    for proposal in findings.iter().flat_map(|finding| &finding.proposal) {
        for edit in proposal.change.edits.iter().filter(|edit| graph.is_repeat(&graph.objects[edit.object])) {
            covered.insert((edit.object, edit.path().to_owned()));
        }
    }
    for proposal in findings.iter_mut().flat_map(|finding| &mut finding.proposal) {
        let mut mirrored = Vec::new();
        for edit in proposal.change.edits.iter().filter(|edit| !graph.is_repeat(&graph.objects[edit.object]))
        {
            for copy in graph.copies(&graph.objects[edit.object]) {
                if graph.is_repeat(copy)
                    && !copy.is_context
                    && !covered.contains(&(copy.id, edit.path().to_owned()))
                {
                    mirrored.push(Edit { object: copy.id, ..edit.clone() });
                }
            }
        }
        proposal.change.edits.extend(mirrored);
    }
}

/// The context is neither shown nor edited.
fn without_context(graph: &Graph<'_>, mut finding: Finding) -> Finding {
    finding.evidence.retain(|evidence| !graph.object(evidence.place.object).is_context);
    let edits = finding.proposal.iter().flat_map(|proposal| &proposal.change.edits);
    match edits.map(|edit| &graph.objects[edit.object]).find(|edited| edited.is_context) {
        Some(other) => Finding { proposal: None, ..finding }
            .help(format!("change {other} yourself, as kubemend does not edit what is only context")),
        None => finding,
    }
}

fn judge<'p>(
    plan: &'p Plan,
    exemptions: &Exemptions<'_, '_>,
    mut findings: Vec<(&'p Policy, Finding)>,
) -> Vec<Verdict<'p>> {
    let repairs = gate::judge(exemptions.graph, &mut findings);
    let mut verdicts = Vec::new();
    for ((policy, finding), repair) in findings.into_iter().zip(repairs) {
        let fate = match reason_to_withhold(exemptions, policy, &finding, repair.as_ref()) {
            Some(reason) => Fate::Withheld(reason),
            None => fate_by_mode(repair.as_ref(), plan.mode_of(policy)),
        };
        verdicts.push(Verdict { policy, finding, repair, fate });
    }
    drop_repeats(exemptions.graph.objects, &mut verdicts);
    verdicts
}

/// What stands in a repair's way, however safe it is.
fn reason_to_withhold(
    exemptions: &Exemptions<'_, '_>,
    policy: &Policy,
    finding: &Finding,
    repair: Option<&Repair>,
) -> Option<String> {
    let graph = exemptions.graph;
    for edit in repair.into_iter().flat_map(|repair| &repair.edits) {
        let edited = &graph.objects[edit.object];
        if let Some(owner) = graph.owner(edited) {
            return Some(format!("{edited} belongs to {owner}, which would undo the edit"));
        }
        if edited.id != finding.place.object && exemptions.cover(edited, policy.id()) {
            return Some(format!("it would edit {edited}, which is exempt"));
        }
        if exemptions.unknown_id(edited).is_some() {
            return Some(format!("{edited} is exempt from a policy that is unknown"));
        }
    }
    if policy.is_built_in()
        && let Some(object) = repair.and_then(|repair| upgrade::refused_after(graph, &repair.edits))
    {
        return Some(format!("the API server would refuse that change to the installed {object}"));
    }
    let mut witnesses = finding.evidence.iter().map(|evidence| graph.object(evidence.place.object));
    let doubled = witnesses.find(|witness| {
        !witness.is_previous && witness.id != finding.place.object && graph.has_rival(witness)
    })?;
    Some(format!("the input has {doubled} twice, and the two differ"))
}

fn fate_by_mode(repair: Option<&Repair>, mode: Mode) -> Fate {
    match (repair, mode) {
        (Some(_), Mode::Report) => Fate::ReportOnly,
        (Some(repair), Mode::Mend) if !repair.is_safe() => Fate::NeedsUnsafeFixes,
        (Some(repair), _) if repair.edits.is_empty() => Fate::Withheld("it would change nothing".to_owned()),
        _ => Fate::Open,
    }
}
