//! CEL's environment, and a bound on the work of one evaluation. The library has no budget of its own,
//! so each loop and each value that can grow is routed through a function that charges for its size.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use cel::common::ast::{CallExpr, Expr};
use cel::objects::Key;
use cel::{Context, Env, ExecutionError, IdedExpr, Value};

/// In list items, map entries and 16-byte pieces of text.
const MAX_COST: usize = 100_000;
const TEXT_UNIT: usize = 16;
/// `replace` and `join` repeat their argument before we can charge for the result.
const MAX_REPEATED_BYTES: usize = 128;
/// What compiling any pattern costs, and what each Unicode class adds to one.
const PATTERN_COST: usize = 20;
const CLASS_COST: usize = 100;
const UNICODE_CLASSES: [&str; 4] = [r"\p", r"\P", r"\w", r"\W"];
/// Names that no expression can spell.
const CHARGE: &str = "kubemend charge";
const ITERATE: &str = "kubemend iterate";
const PATTERN: &str = "kubemend pattern";
const REPEATED: &str = "kubemend repeated";

pub fn environment() -> Arc<Env> {
    static SHARED: OnceLock<Arc<Env>> = OnceLock::new();
    Arc::clone(SHARED.get_or_init(|| {
        let mut env = Env::stdlib().with_optional_support(true);
        // The extension adds nothing that the standard library has, so this cannot fail.
        let _ = env.add_extension(cel::extensions::strings);
        Arc::new(env)
    }))
}

/// The cost of the evaluation so far. Its clones share it.
#[derive(Clone, Default)]
pub struct Meter(Arc<AtomicUsize>);

impl Meter {
    pub fn install(context: &mut Context<'_, '_>) -> anyhow::Result<Self> {
        let meter = Self::default();
        let for_values = meter.clone();
        context.add_function(CHARGE, move |value: Value| for_values.charge(size(&value), value))?;
        let for_loops = meter.clone();
        context.add_function(ITERATE, move |value: Value| for_loops.charge(size(&value), in_order(value)))?;
        let for_patterns = meter.clone();
        context
            .add_function(PATTERN, move |value: Value| for_patterns.charge(pattern_cost(&value), value))?;
        context.add_function(REPEATED, limit_repeated)?;
        Ok(meter)
    }

    fn charge(&self, cost: usize, value: Value) -> Result<Value, ExecutionError> {
        self.0.fetch_add(cost.min(MAX_COST + 1), Ordering::Relaxed);
        self.check().map_err(|cause| ExecutionError::function_error("cost", cause))?;
        Ok(value)
    }

    pub fn refill(&self) {
        self.0.store(0, Ordering::Relaxed);
    }

    pub fn check(&self) -> Result<(), String> {
        if self.0.load(Ordering::Relaxed) > MAX_COST {
            return Err(format!("the expression is past the cost limit of {MAX_COST}"));
        }
        Ok(())
    }
}

fn limit_repeated(argument: Value) -> Result<Value, ExecutionError> {
    if matches!(&argument, Value::String(text) if text.len() > MAX_REPEATED_BYTES) {
        let cause = format!("the argument is past the limit of {MAX_REPEATED_BYTES} bytes");
        return Err(ExecutionError::function_error("replace or join", cause));
    }
    Ok(argument)
}

fn size(value: &Value) -> usize {
    1 + match value {
        Value::List(items) => items.iter().map(size).sum(),
        Value::Map(map) => map.map.values().map(size).sum(),
        Value::String(text) => text.len() / TEXT_UNIT,
        Value::Bytes(bytes) => bytes.len() / TEXT_UNIT,
        _ => 0,
    }
}

/// A loop over a map runs over its keys, in an order that would change from run to run.
fn in_order(range: Value) -> Value {
    let Value::Map(map) = &range else { return range };
    let mut keys: Vec<&Key> = map.map.keys().collect();
    keys.sort();
    Value::List(Arc::new(keys.into_iter().map(Value::from).collect()))
}

/// A pattern is compiled at each call, which takes longer with counted repeats and Unicode classes.
fn pattern_cost(pattern: &Value) -> usize {
    let Value::String(text) = pattern else { return 0 };
    let mut cost = text.len() / TEXT_UNIT + 1;
    for class in UNICODE_CLASSES {
        cost += CLASS_COST * text.matches(class).count();
    }
    for count in text.split('{').skip(1).filter_map(repeat_count) {
        cost = cost.saturating_mul(count.max(1));
    }
    cost.saturating_add(PATTERN_COST)
}

/// The 5 of `a{2,5}`, from the text after the opening brace.
fn repeat_count(after_brace: &str) -> Option<usize> {
    let bounds = after_brace.split('}').next()?;
    bounds.rsplit(',').find_map(|number| number.trim().parse().ok())
}

fn wrap(node: &mut IdedExpr, function: &str) {
    let inner = IdedExpr { id: node.id, expr: std::mem::take(&mut node.expr) };
    node.expr = Expr::Call(CallExpr { func_name: function.to_owned(), target: None, args: vec![inner] });
}

/// Routes a node through the meter, if it loops or can grow.
pub fn instrument(node: &mut IdedExpr) {
    let grows = match &mut node.expr {
        Expr::Comprehension(each) => {
            wrap(&mut each.iter_range, ITERATE);
            false
        }
        Expr::List(list) => !list.elements.is_empty(),
        Expr::Map(_) => true,
        Expr::Call(call) => {
            instrument_arguments(call);
            result_grows(call)
        }
        _ => false,
    };
    if grows {
        wrap(node, CHARGE);
    }
}

fn instrument_arguments(call: &mut CallExpr) {
    let (argument, function) = match call.func_name.as_str() {
        "join" => (call.args.first_mut(), REPEATED),
        "replace" => (call.args.get_mut(1), REPEATED),
        "matches" => {
            if let Some(text) = &mut call.target {
                wrap(text, CHARGE);
            }
            (call.args.last_mut(), PATTERN)
        }
        _ => return,
    };
    if let Some(argument) = argument {
        wrap(argument, function);
    }
}

fn result_grows(call: &CallExpr) -> bool {
    match call.func_name.as_str() {
        // A loop's accumulator is paid for item by item.
        "_+_" => !call.args.first().is_some_and(is_accumulator),
        "replace" | "join" | "split" | "quote" | "services" | "pods" | "lookup" => true,
        _ => false,
    }
}

fn is_accumulator(node: &IdedExpr) -> bool {
    matches!(&node.expr, Expr::Ident(name) if name.starts_with('@'))
}
