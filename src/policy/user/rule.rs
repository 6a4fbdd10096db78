//! Runs a user's policy over a graph.

use std::collections::BTreeSet;

use anyhow::{Context as _, Result, bail};
use serde_json::Value;

use super::expression::Expression;
use super::functions::GraphFunction;
use super::patch::{self, Operation};
use super::value::{map_of, to_cel, visible};
use crate::api::cel::{Meter, environment};
use crate::facts::PROBE_KINDS;
use crate::finding::{Change, Finding, Proof, Proposal, Severity};
use crate::infer::Strength;
use crate::kube::{Edit, Field, Kind, Object, Pointer};
use crate::links::Graph;

/// A user's policy, compiled.
pub struct Rule {
    pub(super) kinds: Vec<String>,
    /// Those that it matches, and those that it looks up.
    pub kinds_read: Vec<String>,
    /// So what it does in one place cannot change what it finds in another.
    pub(super) sees_only_self: bool,
    pub(super) api_groups: Vec<String>,
    pub(super) places: Places,
    pub(super) severity: Severity,
    pub(super) variables: Vec<(String, Expression)>,
    pub(super) when: Expression,
    pub(super) message: Text,
    /// As its author says.
    pub is_safe: bool,
    pub(super) summary: String,
    pub(super) patch: Vec<Operation>,
    pub(super) functions: BTreeSet<GraphFunction>,
}

/// The places inside an object that `self` stands for in turn.
pub enum Places {
    Path(Pointer),
    Containers,
    Probes,
}

/// A finding's message.
pub enum Text {
    Fixed(String),
    Computed(Expression),
}

impl Places {
    pub fn parse(each: Option<&str>) -> Result<Self, String> {
        match each.unwrap_or_default() {
            "containers" => Ok(Self::Containers),
            "probes" => Ok(Self::Probes),
            path if path.is_empty() || path.starts_with('/') => {
                Pointer::try_from(path.to_owned()).map(Self::Path)
            }
            _ => Err("`each` is `containers`, `probes`, or a path such as /spec/endpoints/*".to_owned()),
        }
    }

    pub fn are_in_pods(&self) -> bool {
        !matches!(self, Self::Path(_))
    }

    /// Each place, with the container that it lies in.
    fn within<'a>(&self, object: &'a Object<'a>) -> Vec<(Field<'a>, Option<Field<'a>>)> {
        if let Self::Path(path) = self {
            return path.each(object.root()).into_iter().map(|field| (field, None)).collect();
        }
        let Some(template) = object.pod_template() else { return Vec::new() };
        let pod = template.get("spec");
        let mut places = Vec::new();
        for container in pod.get("containers").items().chain(pod.get("initContainers").items()) {
            if matches!(self, Self::Probes) {
                places.extend(PROBE_KINDS.map(|kind| (container.get(kind), Some(container))));
            } else {
                places.push((container, Some(container)));
            }
        }
        places.retain(|(field, _)| field.exists());
        places
    }
}

/// An empty list stands for any name, as `*` does.
fn is_listed(listed: &[String], name: &str) -> bool {
    listed.is_empty() || listed.iter().any(|entry| entry.eq_ignore_ascii_case(name) || entry == "*")
}

impl Rule {
    pub fn check<'a>(&self, graph: &'a Graph<'a>) -> Result<Vec<Finding>> {
        let matched: Vec<&'a Object<'a>> =
            graph.objects.iter().filter(|object| self.matches(object)).collect();
        if matched.is_empty() {
            return Ok(Vec::new());
        }
        let mut root = cel::Context::with_env(environment());
        let meter = Meter::install(&mut root)?;
        for function in &self.functions {
            function.install(graph, &mut root)?;
        }
        root.add_variable_from_value("releaseNamespace", graph.release_namespace.unwrap_or_default());
        let mut findings = Vec::new();
        for object in matched {
            let found = self.check_object(graph, object, &root, &meter);
            findings.extend(found.with_context(|| format!("on {object}"))?);
        }
        Ok(findings)
    }

    fn check_object<'a>(
        &self,
        graph: &Graph<'a>,
        object: &'a Object<'a>,
        root: &cel::Context<'_, '_>,
        meter: &Meter,
    ) -> Result<Vec<Finding>> {
        let seen = visible(graph, object);
        let mut of_object = root.new_inner_scope();
        of_object.add_variable_from_value("object", to_cel(&seen));
        let mut places = self.places.within(object);
        if self.removes_alone() {
            // From the end, each index still holds once the later items are gone.
            places.reverse();
        }
        let mut findings = Vec::new();
        for (place, container) in places {
            let seen_place = seen.pointer(&place.place().pointer).unwrap_or(&Value::Null);
            let seen_container = container.map_or(Value::Null, |container| container.json().to_json());
            let mut scope = of_object.new_inner_scope();
            scope.add_variable_from_value("self", to_cel(seen_place));
            scope.add_variable_from_value("container", to_cel(&seen_container));
            findings.extend(self.check_place(place, &mut scope, meter)?);
        }
        Ok(findings)
    }

    /// Whether its patch only removes `self`, so that it needs no new round between two places.
    fn removes_alone(&self) -> bool {
        self.sees_only_self && matches!(&self.patch[..], [only] if only.removes_self())
    }

    fn matches(&self, object: &Object<'_>) -> bool {
        is_listed(&self.kinds, object.kind_name)
            && is_listed(&self.api_groups, object.group())
            && (!self.places.are_in_pods() || object.kind == Kind::Workload)
    }

    fn check_place(
        &self,
        place: Field<'_>,
        scope: &mut cel::Context<'_, '_>,
        meter: &Meter,
    ) -> Result<Option<Finding>> {
        // As in an admission policy, a variable that fails is only an error where it is needed.
        let mut variables = Vec::new();
        let mut failure = None;
        scope.add_variable_from_value("variables", map_of([]));
        for (name, expression) in &self.variables {
            match expression.evaluate(scope, meter) {
                Ok(value) => variables.push((name.clone(), value)),
                Err(error) if failure.is_none() => failure = Some((name, error)),
                Err(_) => {}
            }
            scope.add_variable_from_value("variables", map_of(variables.clone()));
        }
        self.evaluate(place, scope, meter).map_err(|error| match failure {
            Some((name, cause)) if error.to_string().contains(&format!("No such key: {name}")) => cause,
            _ => error,
        })
    }

    fn evaluate(
        &self,
        place: Field<'_>,
        scope: &cel::Context<'_, '_>,
        meter: &Meter,
    ) -> Result<Option<Finding>> {
        match self.when.evaluate(scope, meter)? {
            cel::Value::Bool(true) => {}
            cel::Value::Bool(false) => return Ok(None),
            _ => bail!(self.when.error("`when` must give true or false")),
        }
        let message = match &self.message {
            Text::Fixed(text) => text.clone(),
            Text::Computed(expression) => match expression.evaluate(scope, meter)? {
                cel::Value::String(text) => text.to_string(),
                _ => bail!(expression.error("`messageExpression` must give a string")),
            },
        };
        let finding = Finding::new(self.severity, place, message);
        if self.patch.is_empty() {
            return Ok(Some(finding));
        }
        let edits = patch::edits(&self.patch, place, scope, meter)?;
        Ok(Some(finding.or_help(edits.map(|edits| self.proposal(edits)))))
    }

    /// It needs no grounds, as the gate takes its author's word.
    fn proposal(&self, edits: Vec<Edit>) -> Proposal {
        Change::new(self.summary.clone(), edits)
            .alone(self.removes_alone())
            .propose(Proof::None, Strength::Sole)
    }
}
