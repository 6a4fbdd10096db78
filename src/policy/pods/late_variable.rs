//! A variable uses `$(NAME)` before NAME is defined, and the kubelet leaves that text as it is.

use foldhash::HashMap;

use crate::facts::{Pod, Witness};
use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::kube::Field;
use crate::links::Graph;

/// To order more would take long, and no container has them.
const MOST_MOVED: usize = 64;

struct Variable<'a> {
    name: &'a str,
    at: Field<'a>,
    /// The positions of the variables that its value names.
    uses: Vec<usize>,
}

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for pod in graph.pods().iter().filter(|pod| !pod.generated) {
        for container in pod.all_containers() {
            findings.extend(check_container(graph, pod, container));
        }
    }
    findings
}

/// The names in `$(NAME)`. `$$` escapes a dollar sign.
fn references(value: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for unescaped in value.split("$$") {
        for rest in unescaped.split("$(").skip(1) {
            names.extend(rest.split_once(')').map(|(name, _)| name));
        }
    }
    names
}

fn read(env: Field<'_>) -> Vec<Variable<'_>> {
    let mut first_positions: HashMap<&str, usize> = HashMap::default();
    for (position, at) in env.items().enumerate() {
        first_positions.entry(at.get("name").str().unwrap_or_default()).or_insert(position);
    }
    let mut variables = Vec::new();
    for at in env.items() {
        let named = references(at.get("value").str().unwrap_or_default());
        let uses = named.iter().filter_map(|name| first_positions.get(name).copied()).collect();
        variables.push(Variable { name: at.get("name").str().unwrap_or_default(), at, uses });
    }
    variables
}

fn check_container<'a>(graph: &'a Graph<'a>, pod: &'a Pod<'a>, container: Field<'a>) -> Option<Finding> {
    let env = container.get("env");
    if !env.items().any(|variable| variable.get("value").str().is_some_and(|value| value.contains("$("))) {
        return None;
    }
    let variables = read(env);
    let (user, defined) = first_late_use(&variables)?;
    let settings = graph.settings(pod, container);
    if settings.imports_variable(defined.name) {
        return None;
    }
    let message = format!(
        "{} uses $({}) before that is defined, so it keeps those very characters",
        user.name, defined.name
    );
    let mut finding = Finding::error(user.at.get("name"), message)
        .because([Witness::new(defined.at.get("name"), "this comes later")]);
    if settings.imports_unseen_variables() {
        finding = finding.doubting("an envFrom that is not in the render may define it earlier");
    }
    let Some(order) = to_move_to_the_end(&variables) else {
        return Some(finding.help("define each variable once, and before those that use it"));
    };
    let moved = order.iter().map(|&position| variables[position].at.json().to_json());
    let mut edits = container.append("env", moved.collect());
    for (position, variable) in variables.iter().enumerate().rev() {
        if order.contains(&position) {
            edits.extend(variable.at.remove());
        }
    }
    let change = Change::new(format!("{} now comes after the variables that it uses", user.name), edits);
    Some(finding.proposing(change.propose(Proof::Contradiction, Strength::Misplaced)))
}

fn first_late_use<'v, 'a>(variables: &'v [Variable<'a>]) -> Option<(&'v Variable<'a>, &'v Variable<'a>)> {
    for (position, variable) in variables.iter().enumerate() {
        if let Some(&later) = variable.uses.iter().find(|&&used| used > position) {
            return Some((variable, &variables[later]));
        }
    }
    None
}

/// The variables that use a later one, and those that use these, each after all that it uses. `None` if they
/// form a circle, or if one's name stands twice, as the order then decides its value.
fn to_move_to_the_end(variables: &[Variable<'_>]) -> Option<Vec<usize>> {
    let mut waiting: Vec<usize> = Vec::new();
    for (position, variable) in variables.iter().enumerate() {
        if !variable.uses.iter().any(|used| *used > position || waiting.contains(used)) {
            continue;
        }
        if waiting.len() == MOST_MOVED
            || is_repeated(variables, variable.name)
            || variable.uses.iter().any(|&used| is_repeated(variables, variables[used].name))
        {
            return None;
        }
        waiting.push(position);
    }
    let mut order = Vec::new();
    while !waiting.is_empty() {
        let next = waiting.iter().position(|&position| {
            variables[position].uses.iter().all(|used| *used == position || !waiting.contains(used))
        })?;
        order.push(waiting.remove(next));
    }
    Some(order)
}

fn is_repeated(variables: &[Variable<'_>], name: &str) -> bool {
    variables.iter().filter(|variable| variable.name == name).count() > 1
}
