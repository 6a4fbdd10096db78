//! The CEL functions that follow the graph.
//!
//! A CEL function cannot borrow, so each is answered from a table that is filled beforehand, and
//! only if the policy calls it.

use std::collections::HashMap;
use std::sync::Arc;

use cel::extractors::Arguments;
use cel::{Context, ExecutionError, Value};

use super::value::{to_cel, visible};
use crate::facts::{PortPurpose, Target};
use crate::infer::Served;
use crate::kube::{Kind, Object, ObjectId};
use crate::links::Graph;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GraphFunction {
    Services,
    Pods,
    Certificate,
    Lookup,
}

/// Where `lookup` keeps the objects that are cluster-wide.
const ANY_NAMESPACE: &str = "*";

/// The object that a function is asked about.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Question {
    kind: String,
    namespace: String,
    name: String,
    /// Empty, except for `certificate`.
    port: String,
}

type Answers<'a> = HashMap<Question, Vec<&'a Object<'a>>>;

impl Question {
    fn about<'a>(graph: &Graph<'a>, object: &Object<'a>) -> Self {
        Self {
            kind: object.kind_name.to_owned(),
            namespace: graph.namespace(object).unwrap_or_default().to_owned(),
            name: object.name.to_owned(),
            port: String::new(),
        }
    }

    /// What a call's arguments ask. `None` if the first is no object, or another is no text or number.
    fn of_call(arguments: &[Value]) -> Option<Self> {
        let (object, rest) = arguments.split_first()?;
        let metadata = entry(object, "metadata")?;
        let mut question = Self {
            kind: String::new(),
            namespace: entry(metadata, "namespace").and_then(text).unwrap_or_default(),
            name: entry(metadata, "name").and_then(text).unwrap_or_default(),
            port: String::new(),
        };
        if let [kind, name, namespace @ ..] = rest {
            question.kind = text(kind)?;
            question.name = text(name)?;
            if let [namespace] = namespace {
                question.namespace = text(namespace)?;
            }
        } else {
            question.kind = text(entry(object, "kind")?)?;
            if let [port] = rest {
                question.port = text(port)?;
            }
        }
        Some(question)
    }
}

fn entry<'v>(value: &'v Value, key: &str) -> Option<&'v Value> {
    let Value::Map(map) = value else { return None };
    map.map.get(&cel::objects::Key::from(key.to_owned()))
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.to_string()),
        Value::Int(number) => Some(number.to_string()),
        _ => None,
    }
}

impl GraphFunction {
    pub const ALL: [Self; 4] = [Self::Services, Self::Pods, Self::Certificate, Self::Lookup];

    pub fn signature(self) -> &'static str {
        match self {
            Self::Services => "services(object)",
            Self::Pods => "pods(object)",
            Self::Certificate => "certificate(object, port)",
            Self::Lookup => "lookup(object, kind, name[, namespace])",
        }
    }

    pub fn name(self) -> &'static str {
        self.signature().split('(').next().unwrap_or_default()
    }

    pub fn takes(self, arguments: usize) -> bool {
        match self {
            Self::Services | Self::Pods => arguments == 1,
            Self::Certificate => arguments == 2,
            Self::Lookup => arguments == 3 || arguments == 4,
        }
    }

    pub fn install<'a>(self, graph: &'a Graph<'a>, context: &mut Context<'_, '_>) -> anyhow::Result<()> {
        let answers = match self {
            Self::Services => services(graph),
            Self::Pods => pods(graph),
            Self::Certificate => certificates(graph),
            Self::Lookup => by_identity(graph),
        };
        let table = as_cel(graph, answers);
        context.add_function(self.name(), move |Arguments(arguments): Arguments| {
            self.call(&table, &arguments)
        })?;
        Ok(())
    }

    fn call(
        self,
        table: &HashMap<Question, Vec<Value>>,
        arguments: &[Value],
    ) -> Result<Value, ExecutionError> {
        let Some(question) = Question::of_call(arguments) else {
            let cause = format!("call it as {}, with an object of the render", self.signature());
            return Err(ExecutionError::function_error(self.name(), cause));
        };
        let anywhere =
            Question { namespace: ANY_NAMESPACE.to_owned(), port: String::new(), ..question.clone() };
        let found = table.get(&question).or(table.get(&anywhere)).cloned().unwrap_or_default();
        Ok(match self {
            Self::Services | Self::Pods => Value::List(Arc::new(found)),
            Self::Certificate | Self::Lookup => found.into_iter().next().unwrap_or(Value::Null),
        })
    }
}

/// Each answer is sorted by name, and each object is converted once.
fn as_cel<'a>(graph: &'a Graph<'a>, answers: Answers<'a>) -> HashMap<Question, Vec<Value>> {
    let mut converted: HashMap<ObjectId, Value> = HashMap::new();
    let mut table = HashMap::new();
    for (question, mut objects) in answers {
        objects.sort_by_key(|object| (object.name, object.kind_name, object.namespace, object.id));
        objects.dedup();
        let mut values = Vec::new();
        for object in objects {
            values
                .push(converted.entry(object.id).or_insert_with(|| to_cel(&visible(graph, object))).clone());
        }
        table.insert(question, values);
    }
    table
}

/// A kind is written bare, or as `Kind.group`. A bare name means the kind that we know by it, if any.
fn by_identity<'a>(graph: &'a Graph<'a>) -> Answers<'a> {
    let mut answers = Answers::new();
    for object in graph.objects {
        let mut question = Question::about(graph, object);
        if object.is_cluster_wide() {
            question.namespace = ANY_NAMESPACE.to_owned();
        }
        if graph.rows.kinds.is_meant_by(object.kind_name, object.group()) {
            answers.entry(question.clone()).or_default().push(object);
        }
        question.kind = format!("{}.{}", object.kind_name, object.group());
        answers.entry(question).or_default().push(object);
    }
    answers
}

/// The Services that an object refers to, and those that select a workload's pods.
fn services<'a>(graph: &'a Graph<'a>) -> Answers<'a> {
    let mut answers = Answers::new();
    for link in graph.links() {
        let referrer = link.from();
        for target in link.targets.iter() {
            let (asker, service) = match target {
                Target::Service(service) if service.object != referrer => (referrer, service.object),
                Target::Pod(pod) if referrer.kind == Kind::Service && link.selected().is_some() => {
                    (pod.owner, referrer)
                }
                _ => continue,
            };
            answers.entry(Question::about(graph, asker)).or_default().push(service);
        }
    }
    answers
}

/// The workloads whose pods an object selects.
fn pods<'a>(graph: &'a Graph<'a>) -> Answers<'a> {
    let mut answers = Answers::new();
    for link in graph.links() {
        if link.selected().is_none() || link.from().kind == Kind::Workload {
            continue;
        }
        for pod in link.targets.iter().filter_map(|target| target.pod()) {
            answers.entry(Question::about(graph, link.from())).or_default().push(pod.owner);
        }
    }
    answers
}

/// The Certificate that each port of a Service or pod serves, by the port's name and by its number.
fn certificates<'a>(graph: &'a Graph<'a>) -> Answers<'a> {
    let mut answers = Answers::new();
    let targets = graph.services().iter().map(Target::Service).chain(graph.pods().iter().map(Target::Pod));
    for port in targets.flat_map(Target::ports) {
        let served = Served::on(graph, &port, port.role().unwrap_or(PortPurpose::Web));
        let Some(certificate) = served.as_ref().and_then(Served::certificate) else { continue };
        for written in port.name.map(str::to_owned).into_iter().chain([port.number.to_string()]) {
            let question = Question { port: written, ..Question::about(graph, port.target.object()) };
            answers.entry(question).or_default().push(certificate);
        }
    }
    answers
}
