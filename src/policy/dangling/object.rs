//! A name that no object has.

use foldhash::HashSet;
use serde_json::Value;

use super::stray;
use super::verdict::{conclude, subject};
use crate::facts::names::is_placeholder;
use crate::finding::{Change, Finding, NEEDS_NAMESPACE, Severity};
use crate::infer::{Case, Guess, Strength, object, settle_rivals};
use crate::kube::{Kind, may_be_same};
use crate::links::{Absent, Graph, Known, Link, Named, Speaks, Stakes, State, Syntax};

pub fn findings<'a>(graph: &'a Graph<'a>, dangling: &[(&'a Link<'a>, Named<'a>)]) -> Vec<(&'a str, Finding)> {
    let are_rivals = |(one, _): &(&Link<'a>, Named<'a>), (other, _): &(&Link<'a>, Named<'a>)| {
        one.row.exclusive && one.from() == other.from() && one.row.policy == other.row.policy
    };
    let (mut findings, mut told) = (Vec::new(), HashSet::default());
    for rivals in dangling.chunk_by(are_rivals) {
        let guesses =
            rivals.iter().map(|&(link, named)| (named.name, named.field, object::guess(graph, link, named)));
        for (&(link, named), guess) in rivals.iter().zip(settle_rivals(guesses.collect())) {
            // With nothing to mend, once is enough for all the variables that one Secret would fill.
            let is_news = |finding: &Finding| {
                finding.repair.is_some() || told.insert((link.from().id, named.kind, named.name))
            };
            findings.extend(
                finding(graph, link, named, guess).filter(is_news).map(|finding| (link.policy(), finding)),
            );
        }
    }
    findings
}

fn finding<'a>(
    graph: &'a Graph<'a>,
    link: &'a Link<'a>,
    named: Named<'a>,
    guess: Guess<'a, Known<'a>>,
) -> Option<Finding> {
    let is_broken = link.state == State::Broken;
    let is_optional = link.is_optional();
    let is_proved = graph.context.is_complete && !is_optional && link.targets.is_empty();
    let stray = stray::find(graph, link, named).filter(|_| guess.choice().is_none());
    let is_worth_telling = is_proved
        || stray.is_some()
        || match &guess {
            Guess::None(_) if is_broken => {
                !object::has_own_bundle(&graph.calls_from(link.from())) || named.kind == "Service"
            }
            Guess::None(vetoed) => {
                !vetoed.is_empty() && link.row.stakes == Stakes::Traffic && link.row.exclusive
                    || is_expected(graph, link, named)
            }
            Guess::One(_) | Guess::Several(_) => true,
        };
    let is_shown = guess.choice().is_some_and(|choice| choice.strength <= Strength::Misplaced);
    if !is_worth_telling || !is_shown && !named.lacks_namespace && object::maker_at_run_time(graph, named) {
        return None;
    }
    let written = named
        .stated_namespace
        .map_or(named.name.to_owned(), |namespace| format!("{namespace}/{}", named.name));
    let fault = match named.lacks_namespace {
        true => "but not its namespace",
        false if !link.targets.is_empty() => "which is empty",
        false if is_proved => "which does not exist",
        false => "which is not in the render",
    };
    let message =
        format!("{} names the {} {}, {fault}", subject(link), named.kind, Value::from(written.as_str()));
    let is_named_right = guess
        .choice()
        .is_some_and(|choice| choice.meant.name == named.name && choice.meant.kind == named.kind);
    let at = link
        .row
        .to
        .namespace
        .as_ref()
        .filter(|_| is_named_right)
        .map_or(named.field, |path| path.get(link.at));
    // The API server does not look into annotations.
    let is_rejected = named.lacks_namespace && link.row.to.namespace.is_some();
    let severity = if is_rejected || is_proved && !object::maker_may_be_operator(graph, named) {
        Severity::Error
    } else {
        Severity::Warning
    };
    let case = Case { stakes: link.row.stakes, is_closed: false, is_number: false, is_rejected };
    let finding = Finding::new(severity, at, message);
    if let Some(stray) = stray {
        return Some(stray::moved(finding, named, stray));
    }
    Some(conclude(link, finding, guess, case, |choice| rename(graph, link, named, choice.meant, &written)))
}

/// Whether the reference plainly means something of its own release. A render with no workload
/// where it looks, such as a chart of CRDs, calls another's.
fn is_expected<'a>(graph: &'a Graph<'a>, link: &Link<'a>, named: Named<'a>) -> bool {
    let has_prefix = || {
        link.from().release().is_some_and(|release| {
            named.name.strip_prefix(release).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        })
    };
    link.row.absent == Absent::Warn
        && !link.is_optional()
        && link.targets.is_empty()
        && (link.row.speaks == Some(Speaks::Webhook)
            || has_prefix() && !object::maker_may_be_operator(graph, named))
        && graph
            .all(Kind::Workload)
            .iter()
            .any(|workload| may_be_same(graph.namespace(workload), named.namespace))
}

fn rename<'a>(
    graph: &Graph<'a>,
    link: &Link<'a>,
    named: Named<'a>,
    meant: Known<'a>,
    written: &str,
) -> Result<Change, String> {
    let to = &link.row.to;
    let syntax = link.row.syntax();
    let stated =
        named.stated_namespace.filter(|namespace| !is_placeholder(namespace) && *namespace != meant.name);
    let is_elsewhere = !may_be_same(meant.namespace, graph.namespace(link.from()))
        && (to.namespace.is_some() || syntax != Syntax::Name);
    let states_namespace = named.stated_namespace.is_some() || named.lacks_namespace || is_elsewhere;
    let namespace =
        states_namespace.then(|| meant.namespace.or(stated).ok_or(NEEDS_NAMESPACE)).transpose()?;
    let new = namespace.map_or(meant.name.to_owned(), |namespace| format!("{namespace}/{}", meant.name));
    if let Some(old) = named.address() {
        let zone = old.host.splitn(3, '.').nth(2).into_iter();
        let host: Vec<&str> = [meant.name].into_iter().chain(namespace).chain(zone).collect();
        return Ok(Change::readdressing(named.field, &old, &(host.join(".") + &old.whole[old.host.len()..])));
    }
    let text = match (syntax, namespace) {
        (Syntax::NamespacedName, _) => new.clone(),
        (Syntax::ServiceHost, Some(namespace)) => {
            let domain = named
                .field
                .str()
                .and_then(|host| host.split_once(".svc"))
                .map_or(".cluster.local", |(_, domain)| domain);
            format!("{}.{namespace}.svc{domain}", meant.name)
        }
        _ => meant.name.to_owned(),
    };
    let mut edits = named.field.merge(text.into());
    edits.extend(
        to.namespace.iter().zip(namespace).flat_map(|(path, namespace)| path.set(link.at, namespace.into())),
    );
    if let Some(kind) = to.kind.as_ref().filter(|_| meant.kind != named.kind) {
        edits.extend(kind.at.iter().flat_map(|path| path.set(link.at, meant.kind.into())));
        let versioned = kind.api_version.iter().filter(|_| meant.made.is_none());
        edits.extend(versioned.flat_map(|path| path.set(link.at, meant.object.api_version.into())));
    }
    let kind = if meant.kind == named.kind { String::new() } else { format!("the {} ", meant.kind) };
    Ok(Change::new(
        format!("the {} {} is now {kind}{}", named.kind, Value::from(written), Value::from(new)),
        edits,
    ))
}
