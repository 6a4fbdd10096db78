//! Evaluates a CRD's `x-kubernetes-validations`, as the server does for a new object.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use cel::common::ast::{EntryExpr, Expr, LiteralValue};
use cel::objects::Opaque;
use cel::parser::PrattParser;
use cel::{Context, ExecutionError, IdedExpr, Value};

use super::node::Node;
use super::{format, functions};
use crate::api::cel::{Meter, environment, instrument};
use crate::api::refusal::{Allowed, Class, Refusal};
use crate::api::rules::holds_placeholder;
use crate::kube::Field;
use crate::yaml::Data;

/// Parsing and evaluating both recurse.
const MAX_DEPTH: u16 = 64;
const MOST_NODES: usize = 4096;

thread_local! {
    /// A CRD repeats its rules, and each round of mends asks again.
    static COMPILED: RefCell<HashMap<String, Option<Rc<IdedExpr>>>> = RefCell::default();
}

pub fn check<'a>(nodes: &[Node<'a>], refusals: &mut Vec<Refusal<'a>>, unchecked: &mut Vec<String>) {
    if nodes.is_empty() {
        return;
    }
    let mut root = Context::with_env(environment());
    let Ok(meter) = functions::install(&mut root).and_then(|()| Meter::install(&mut root)) else {
        return unchecked.push("its CRD's rules cannot be evaluated".to_owned());
    };
    for &node in nodes {
        let mut scope = root.new_inner_scope();
        scope.add_variable_from_value("self", to_cel(node));
        for rule in node.schema["x-kubernetes-validations"].items() {
            match holds(rule, node, &scope, &meter) {
                Ok(true) => {}
                Ok(false) => refusals.push(refusal(rule, node)),
                Err(reason) => unchecked.push(format!("a rule for {} {reason}", node.key)),
            }
        }
    }
}

/// The error is the rest of a sentence about the rule.
fn holds(rule: &Data, node: Node<'_>, scope: &Context<'_, '_>, meter: &Meter) -> Result<bool, &'static str> {
    let source = rule["rule"].as_str().unwrap_or_default();
    if source.contains("oldSelf") {
        // Without `optionalOldSelf`, it is about a change, and says nothing of a new object.
        return if rule["optionalOldSelf"].is_true() {
            Err("depends on what is installed")
        } else {
            Ok(true)
        };
    }
    let expression = compiled(source).ok_or("uses a part of CEL that kubemend lacks")?;
    meter.refill();
    let outcome = scope.resolve(&expression);
    meter.check().map_err(|_| "is too costly")?;
    match outcome {
        Ok(Value::Bool(true)) => Ok(true),
        _ if reads_a_placeholder(node.at, source) => Err("reads a value that is filled in later"),
        Ok(Value::Bool(false)) => Ok(false),
        // The server refuses an object on which a rule fails. It makes up a name first, though, and it
        // may never reach the absent field if it can read a URL that we cannot.
        Err(ExecutionError::NoSuchKey(_)) if !node.at.object.name.is_empty() && !source.contains("isURL") => {
            Ok(false)
        }
        _ => Err("cannot be evaluated"),
    }
}

fn reads_a_placeholder(at: Field<'_>, source: &str) -> bool {
    // A rule that loops over a map reads fields that it does not name.
    let loops = [".all(", ".exists", ".filter(", ".map("].iter().any(|call| source.contains(call));
    holds_placeholder(at)
        || at.items().any(|item| reads_a_placeholder(item, source))
        || at.entries().any(|(key, value)| {
            at.object.awaits_a_value_in(key)
                || (loops || source.contains(key)) && reads_a_placeholder(value, source)
        })
}

fn refusal<'a>(rule: &'a Data, node: Node<'a>) -> Refusal<'a> {
    let (mut at, mut key) = (node.at, node.key);
    if let Some(path) = rule["fieldPath"].as_str().filter(|path| !path.contains('[')) {
        for step in path.split('.').skip(1) {
            (at, key) = (at.get(step), step);
        }
    }
    let words = rule["message"].as_str().or(rule["rule"].as_str()).unwrap_or_default();
    let demand = format!("breaks a rule of its CRD: {}", Vec::from_iter(words.split_whitespace()).join(" "));
    Refusal::new(at, key, Class::Invalid, Allowed::Rule(demand.into()))
}

fn compiled(source: &str) -> Option<Rc<IdedExpr>> {
    COMPILED.with_borrow_mut(|compiled| {
        compiled.entry(source.to_owned()).or_insert_with(|| compile(source)).clone()
    })
}

fn compile(source: &str) -> Option<Rc<IdedExpr>> {
    let parser = PrattParser::new()
        .enable_optional_syntax(true)
        .max_recursion_depth(MAX_DEPTH)
        .max_expression_node_count(MOST_NODES);
    let mut expression = parser.parse(source).ok()?;
    adapt(&mut expression, 0)?;
    Some(Rc::new(expression))
}

/// Routes calls to our functions and to the meter. `None` if a function is missing.
fn adapt(node: &mut IdedExpr, depth: u16) -> Option<()> {
    if depth > MAX_DEPTH {
        return None;
    }
    let mut children: Vec<&mut IdedExpr> = Vec::new();
    match &mut node.expr {
        Expr::Select(select) => {
            select.field = unescaped(&select.field);
            children.push(&mut select.operand);
        }
        Expr::Call(call) => {
            let name = call.func_name.as_str();
            // A pattern that is computed could be compiled anew for each item of a list.
            if name == "matches" && !matches!(call.args.last()?.expr, Expr::Literal(LiteralValue::String(_)))
            {
                return None;
            }
            if name == "_?._"
                && let Expr::Literal(LiteralValue::String(field)) = &mut call.args.last_mut()?.expr
            {
                *field = unescaped(field.inner()).into();
            } else if functions::OURS.contains(&name) {
                call.args.splice(0..0, call.target.take().map(|target| *target));
                call.func_name = functions::private(name);
            } else if name.starts_with(|c: char| c.is_ascii_alphabetic())
                && !functions::OF_THE_LIBRARY.contains(&name)
            {
                return None;
            }
            children.extend(call.target.as_deref_mut().into_iter().chain(&mut call.args));
        }
        Expr::Comprehension(each) => children.extend([
            &mut each.iter_range,
            &mut each.accu_init,
            &mut each.loop_cond,
            &mut each.loop_step,
            &mut each.result,
        ]),
        Expr::List(list) => children.extend(&mut list.elements),
        Expr::Map(map) => {
            for entry in &mut map.entries {
                let EntryExpr::MapEntry(entry) = &mut entry.expr else { return None };
                children.extend([&mut entry.key, &mut entry.value]);
            }
        }
        Expr::Struct(_) | Expr::Unspecified => return None,
        Expr::Ident(_) | Expr::Literal(_) => {}
    }
    for child in children {
        adapt(child, depth + 1)?;
    }
    instrument(node);
    Some(())
}

/// A rule spells `namespace` as `__namespace__`, and `x-y` as `x__dash__y`.
fn unescaped(field: &str) -> String {
    let mut name = String::new();
    for (index, part) in field.split("__").enumerate() {
        name.push_str(match part {
            _ if index % 2 == 0 => part,
            "dash" => "-",
            "dot" => ".",
            "slash" => "/",
            "underscores" => "__",
            reserved_word => reserved_word,
        });
    }
    name
}

/// A time or bytes. A rule can find it there, and one that does more with it cannot be evaluated.
#[derive(Debug, PartialEq, Eq)]
struct Unread(String);

impl Opaque for Unread {
    fn runtime_type_name(&self) -> &str {
        "kubemend.Unread"
    }
}

fn to_cel(node: Node<'_>) -> Value {
    match node.value {
        Data::Null => Value::Null,
        Data::Bool(truth) => Value::Bool(*truth),
        Data::Number(number) => match number.as_i64() {
            Some(integer) if node.schema["type"] != "number" => Value::Int(integer),
            _ => Value::Float(number.as_f64().unwrap_or_default()),
        },
        Data::String(text) => match (node.schema["format"].as_str(), format::nanoseconds(text)) {
            (Some("duration"), Some(nanoseconds)) => Value::Int(nanoseconds),
            (Some("duration" | "date" | "date-time" | "byte"), _) => {
                Value::Opaque(Arc::new(Unread(text.to_string())))
            }
            _ => text.as_str().into(),
        },
        Data::Array(_) => Value::List(Arc::new(node.items().map(to_cel).collect())),
        Data::Object(_) => {
            // A property that is null is absent, but an entry of a map is not.
            let has_properties = node.schema["properties"].is_object();
            let fields = node.fields().filter(|field| !(has_properties && field.value.is_null()));
            fields.map(|field| (field.key.to_owned(), to_cel(field))).collect::<HashMap<_, _>>().into()
        }
    }
}
