//! A name that no object has.

use foldhash::HashSet;
use serde_json::Value;

use super::rename::{as_written, rename};
use super::stray;
use super::verdict::{Grounds, conclude, name_help, subject};
use crate::api::fields::Stakes;
use crate::facts::Witness;
use crate::finding::{Finding, Proof, Severity, TargetOrigin};
use crate::infer::{Guess, Strength, object, settle_rivals};
use crate::kube::{Field, Kind, SYSTEM_NAMESPACE, may_be_same};
use crate::links::{Absent, Graph, Known, Link, Named, State};
use crate::policy::workloads::statefulset_service;

type Dangling<'a> = (&'a Link<'a>, Named<'a>);

pub fn findings<'a>(graph: &'a Graph<'a>, dangling: &[Dangling<'a>]) -> Vec<(&'a str, Finding)> {
    let (mut findings, mut told) = (Vec::new(), HashSet::default());
    for rivals in dangling.chunk_by(|(one, _), (other, _)| compete_for_targets(one, other)) {
        let guesses =
            rivals.iter().map(|&(link, named)| (named.name, named.field, object::guess(graph, link, named)));
        for (&(link, named), guess) in rivals.iter().zip(settle_rivals(guesses.collect())) {
            let Some(finding) = finding(graph, link, named, guess) else { continue };
            // With nothing to mend, once is enough for all the variables that one Secret would fill.
            if finding.proposal.is_some() || told.insert((link.from().id, named.kind, named.name)) {
                findings.push((link.policy(), finding));
            }
        }
    }
    findings
}

fn compete_for_targets<'a>(one: &Link<'a>, other: &Link<'a>) -> bool {
    one.row.exclusive && one.from() == other.from() && one.row.policy == other.row.policy
}

fn finding<'a>(
    graph: &'a Graph<'a>,
    link: &'a Link<'a>,
    named: Named<'a>,
    guess: Guess<'a, Known<'a>>,
) -> Option<Finding> {
    if statefulset_service::is_unused_service_name(graph, named.field) {
        return None;
    }
    let deleted = graph.deleted_target(&named);
    let may_be_built_in = named.kind == "Service" && named.namespace == Some(SYSTEM_NAMESPACE);
    let is_all_in_sight =
        graph.context.is_complete && !may_be_built_in || has_its_kind_in_sight(graph, link, named);
    let is_proved = (is_all_in_sight || deleted.is_some()) && !link.is_optional() && link.targets.is_empty();
    if !is_proved && link.row.absent == Absent::Declared {
        return None;
    }
    let stray = if guess.choice().is_none() { stray::find(graph, link, named) } else { None };
    if !is_proved && stray.is_none() && !is_worth_telling(graph, link, named, &guess) {
        return None;
    }
    let is_shown = guess.choice().is_some_and(|choice| choice.strength <= Strength::Misplaced);
    if !is_shown && !named.lacks_namespace && object::maker_at_run_time(graph, named) {
        return None;
    }
    let fault = if named.lacks_namespace {
        "but not its namespace"
    } else if !link.targets.is_empty() {
        "which is empty"
    } else if deleted.is_some() {
        "which the upgrade deletes"
    } else if is_proved {
        "which does not exist"
    } else {
        "which is not in the render"
    };
    let message =
        format!("{} names the {} {}, {fault}", subject(link), named.kind, Value::from(as_written(named)));
    // The API server does not look into annotations.
    let is_rejected = named.lacks_namespace && link.row.to.namespace.is_some();
    let is_certain =
        is_rejected || is_proved && (deleted.is_some() || !object::maker_may_be_operator(graph, named));
    let severity = if is_certain { Severity::Error } else { Severity::Warning };
    let finding = Finding::new(severity, field_at_fault(link, named, &guess), message).because(
        deleted
            .map(|deleted| Witness::new(deleted.name_field(), "this is installed, and no longer rendered")),
    );
    if let Some(stray) = stray {
        return Some(stray::moved(finding, named, stray));
    }
    let proof = if is_rejected {
        Proof::Refused
    } else if is_certain || link.state == State::Broken || has_miscased_kind(named, &guess) {
        Proof::NoSuchTarget
    } else {
        Proof::Absent
    };
    let origin = match guess.choice().and_then(|choice| choice.meant.made) {
        None => TargetOrigin::Rendered,
        Some(made) if made.provider.confirmed => TargetOrigin::Provided,
        Some(_) => TargetOrigin::Unconfirmed,
    };
    let grounds = Grounds { proof, stakes: link.row.stakes, origin };
    let by_hand = if named.lacks_namespace {
        "add the namespace".to_owned()
    } else if link.targets.is_empty() {
        name_help(graph, named.kind)
    } else {
        format!("correct the name, or fill the {}", named.kind)
    };
    Some(conclude(link, finding, guess, grounds, &by_hand, |choice| rename(graph, link, named, choice.meant)))
}

/// A namespace with nothing of the kind may get it from outside the repository, as from Terraform.
fn has_its_kind_in_sight<'a>(graph: &'a Graph<'a>, link: &Link<'a>, named: Named<'a>) -> bool {
    if link.row.absent != Absent::Declared || !graph.context.gitops.all_are_declared {
        return false;
    }
    let (nearby, is_all) = graph.nearby(named.kind, named.namespace, &[named.name]);
    named.kind == link.from().kind_name || !is_all || nearby.iter().any(|known| known.made.is_none())
}

/// No cluster has a `Statefulset`.
fn has_miscased_kind<'a>(named: Named<'a>, guess: &Guess<'a, Known<'a>>) -> bool {
    guess.choice().is_some_and(|choice| {
        choice.meant.kind != named.kind && choice.meant.kind.eq_ignore_ascii_case(named.kind)
    })
}

/// The name, unless that is right and the namespace is wrong.
fn field_at_fault<'a>(link: &Link<'a>, named: Named<'a>, guess: &Guess<'a, Known<'a>>) -> Field<'a> {
    match (guess.choice(), &link.row.to.namespace) {
        (Some(choice), Some(namespace))
            if choice.meant.name == named.name && choice.meant.kind == named.kind =>
        {
            namespace.get(link.at)
        }
        _ => named.field,
    }
}

/// An absent target is usually in the cluster, so it takes a sign that this one is not.
fn is_worth_telling<'a>(
    graph: &'a Graph<'a>,
    link: &Link<'a>,
    named: Named<'a>,
    guess: &Guess<'a, Known<'a>>,
) -> bool {
    let Guess::None(vetoed) = guess else { return true };
    if link.state == State::Broken {
        return named.kind == "Service" || !object::has_own_bundle(&graph.calls_from(link.from()));
    }
    if !vetoed.is_empty() && link.row.stakes == Stakes::Traffic && link.row.exclusive {
        return true;
    }
    is_expected(graph, link, named)
}

/// Whether the reference plainly means something of its own release.
fn is_expected<'a>(graph: &'a Graph<'a>, link: &Link<'a>, named: Named<'a>) -> bool {
    if link.row.absent != Absent::Warn || link.is_optional() || !link.targets.is_empty() {
        return false;
    }
    if named.kind == "Secret" && !is_the_charts_own_secret(graph, link, named) {
        return false;
    }
    if !link.row.by_api_server
        && (!starts_with_release(link, named.name) || object::maker_may_be_operator(graph, named))
    {
        return false;
    }
    // A render with no workload where the reference looks, such as a chart of CRDs, calls another's.
    graph.all(Kind::Workload).iter().any(|workload| may_be_same(graph.namespace(workload), named.namespace))
}

fn starts_with_release(link: &Link<'_>, name: &str) -> bool {
    let rest = link.from().release().and_then(|release| name.strip_prefix(release));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

/// People name a Secret of their own after the release, but seldom just as the chart names its workload.
/// One of that name may still be a hook, or a hook's work.
fn is_the_charts_own_secret<'a>(graph: &Graph<'a>, link: &Link<'a>, named: Named<'a>) -> bool {
    named.name == link.from().name
        && Some(named.name) != link.from().release()
        && !graph.context.may_lack_hooks
}
