//! A key, volume or listener that the target lacks.

use serde_json::Value;

use super::verdict::{Grounds, conclude, subject};
use crate::finding::{Change, Finding, Proof};
use crate::infer::{Strength, member, object, settle_rivals};
use crate::links::{Graph, Link, MemberLink, Members};

pub fn findings<'a>(graph: &'a Graph<'a>, link: &'a Link<'a>) -> Vec<Finding> {
    let dangling: Vec<&'a MemberLink<'a>> =
        link.members.iter().filter(|member| member.state.dangles()).collect();
    let Some(row) = &link.row.member else { return Vec::new() };
    if dangling.is_empty() {
        return Vec::new();
    }
    let guesses =
        dangling.iter().map(|member| (member.wanted, member.field, member::guess(graph, link, member)));
    let owner = match link.named() {
        Some(named) => format!("{} {}", named.kind, named.name),
        None if row.of == Members::Ports => "that container".to_owned(),
        None => "its pod".to_owned(),
    };
    let is_written_to = link.named().is_some_and(|named| object::maker_at_run_time(graph, *named));
    // A volume that a pod lacks gets it refused, while a key only stops it from starting.
    let proof = if row.of == Members::Volumes { Proof::Refused } else { Proof::ClosedReference };
    let grounds = Grounds::new(proof, link.row.stakes);
    let what = format!("the {}", row.noun());
    let by_hand = format!("correct the name, or add {what} to {owner}");
    let mut findings = Vec::new();
    for (member, guess) in dangling.iter().zip(settle_rivals(guesses.collect())) {
        let is_its_key = is_written_to
            && link.named().is_some_and(|named| object::writes_key(graph, *named, member.wanted));
        // What such an object starts with is a placeholder, and no stand-in for being the only key.
        let resembles_a_key = guess.choice().is_some_and(|choice| choice.strength < Strength::Sole);
        if is_its_key || is_written_to && !resembles_a_key {
            continue;
        }
        let message =
            format!("{} names {what} {}, which {owner} lacks", subject(link), Value::from(member.wanted));
        let finding = Finding::error(member.field, message);
        let finding = conclude(link, finding, guess, grounds, &by_hand, |choice| {
            Ok(Change::replacing(&what, member.field, choice.meant))
        });
        findings.push(if is_written_to {
            finding.doubting("a workload may add it at run time")
        } else {
            finding
        });
    }
    findings
}
