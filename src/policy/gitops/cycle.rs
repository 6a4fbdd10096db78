//! HelmReleases or Kustomizations whose `dependsOn` lead in a circle, so that none is ever applied.

use foldhash::{HashMap, HashSet};

use crate::finding::Finding;
use crate::kube::{Object, ObjectId, group};
use crate::links::{Absent, Graph, Link};

const MOST_NAMES: usize = 6;

type Waits<'a> = (&'a Link<'a>, &'a Object<'a>);

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut all: Vec<Waits<'a>> = Vec::new();
    for link in graph.links().iter().filter(|link| link.row.absent == Absent::Declared && link.made.is_none())
    {
        let target = link.target().map(|target| target.object());
        all.extend(
            target.filter(|target| target.kind_name == link.from().kind_name).map(|target| (link, target)),
        );
    }
    let stuck = stuck_for_ever(&all);
    let (mut findings, mut walked) = (Vec::new(), HashSet::default());
    for (link, _) in &all {
        let (mut path, mut at) = (Vec::new(), link.from());
        while let Some(&(link, target)) = stuck.get(&at.id)
            && walked.insert(at.id)
        {
            path.push(link);
            at = target;
        }
        // The walk may also have run into an earlier one.
        let Some(start) = path.iter().position(|link| link.from() == at) else { continue };
        findings.extend((0..path.len() - start).filter_map(|member| finding(&path[start..], member)));
    }
    findings
}

/// Each object that never stops waiting, with one reason for that.
fn stuck_for_ever<'a>(all: &[Waits<'a>]) -> HashMap<ObjectId, Waits<'a>> {
    let waiters = group(all.iter().map(|(link, target)| (target.id, link.from().id)));
    let mut open: HashMap<ObjectId, usize> = HashMap::default();
    for (link, _) in all {
        *open.entry(link.from().id).or_default() += 1;
    }
    let mut ready = Vec::from_iter(waiters.keys().copied().filter(|id| !open.contains_key(id)));
    while let Some(id) = ready.pop() {
        for &waiter in waiters.get(&id).into_iter().flatten() {
            let count = open.entry(waiter).or_default();
            *count -= 1;
            if *count == 0 {
                ready.push(waiter);
            }
        }
    }
    let mut stuck = HashMap::default();
    for &(link, target) in all {
        if open.get(&target.id).is_some_and(|count| *count > 0) {
            stuck.entry(link.from().id).or_insert((link, target));
        }
    }
    stuck
}

fn finding(cycle: &[&Link<'_>], member: usize) -> Option<Finding> {
    let around = cycle.iter().cycle().skip(member).take(cycle.len() + 1);
    let mut names = Vec::from_iter(around.take(MOST_NAMES).map(|link| link.from().name));
    if cycle.len() >= MOST_NAMES {
        names.push("…");
    }
    let link = cycle[member];
    let message = format!("the {} waits for itself: {}", link.from().kind_name, names.join(" → "));
    Some(Finding::error(link.named()?.field, message).help("take one of these dependsOn away"))
}
