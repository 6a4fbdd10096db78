//! From dangling links to findings. It serves every policy that has a reference row.

mod definition;
mod member;
mod object;
mod port;
mod port_edit;
mod rename;
mod reselect;
mod selector;
mod stray;
mod verdict;

use crate::finding::Finding;
use crate::links::{Absent, Graph};

/// The findings of the policies that are wanted, each with its policy's id.
pub fn findings<'a>(graph: &'a Graph<'a>, is_wanted: impl Fn(&str) -> bool) -> Vec<(&'a str, Finding)> {
    let (mut findings, mut names, mut ports) = (Vec::new(), Vec::new(), Vec::new());
    for link in graph.dangling().filter(|link| link.row.policies().any(&is_wanted)) {
        if link.row.absent == Absent::Usual && link.state.dangles() {
            findings.extend(verdict::of_usual_absence(graph, link).map(|finding| (link.policy(), finding)));
            continue;
        }
        if let Some(named) = link.named()
            && link.state.dangles()
            && is_wanted(link.policy())
        {
            names.push((link, *named));
        }
        // If it is the selector that is wrong, the port must stay as it is.
        match link.selected().and_then(|selected| selector::finding(graph, link, selected)) {
            Some(finding) => findings.push((link.policy(), finding)),
            None => {
                ports.extend(link.ports.iter().filter(|port| port.state.dangles()).map(|port| (link, port)))
            }
        }
        findings.extend(definition::finding(link).map(|finding| (link.row.policy.as_str(), finding)));
        for finding in member::findings(graph, link) {
            findings.push((link.row.policy.as_str(), finding));
        }
    }
    findings.extend(object::findings(graph, &names));
    findings.extend(port::findings(graph, ports));
    findings.retain(|(policy, _)| is_wanted(policy));
    findings
}
