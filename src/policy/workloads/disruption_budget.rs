//! A budget selects pods, but also a Job's, or not those of the workload that it is named after.

use crate::facts::{Pod, Witness};
use crate::finding::Finding;
use crate::kube::Kind;
use crate::links::{Graph, Link};

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let links = graph.all(Kind::Budget).iter().flat_map(|budget| graph.links_from(budget));
    links.filter_map(|link| counts_a_job(link).or_else(|| misses_its_namesake(graph, link))).collect()
}

fn pods<'a>(link: &Link<'a>) -> impl Iterator<Item = &'a Pod<'a>> {
    link.targets.iter().filter_map(|target| target.pod())
}

fn counts_a_job(link: &Link<'_>) -> Option<Finding> {
    let spec = link.from().spec();
    // Only a plain `minAvailable` can be worked out without asking each pod's owner for its scale.
    if !spec.get("maxUnavailable").exists() && !spec.get("minAvailable").json().is_string() {
        return None;
    }
    let job = pods(link).find(|pod| pod.runs_to_completion() && !pod.owner.is_hook())?;
    let message = format!(
        "the budget also selects the pods of {}, so it blocks every drain while they exist",
        job.owner
    );
    let finding = Finding::warning(link.selected()?.field, message)
        .because([Witness::new(job.owner.name_field(), "a Job has no scale to compute the budget from")]);
    Some(finding.help("give the workload's pods a label that the Job's lack, and select that"))
}

fn misses_its_namesake<'a>(graph: &'a Graph<'a>, link: &Link<'a>) -> Option<Finding> {
    let budget = link.from();
    let namesake = graph.find(Kind::Workload, graph.namespace(budget), budget.name)?;
    if pods(link).any(|pod| pod.owner.name == namesake.name) {
        return None;
    }
    let message =
        format!("the budget selects the pods of {}, and not those of {namesake}", pods(link).next()?.owner);
    let finding = Finding::warning(link.selected()?.field, message);
    Some(
        finding
            .because([Witness::new(namesake.name_field(), "this has the budget's own name")])
            .help(format!("select the pods of {namesake}, or rename the budget if it is right as it is")),
    )
}
