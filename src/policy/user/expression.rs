//! Compiles CEL. The library finds unknown names only when it runs, so we look for them here.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};
use cel::common::ast::{CallExpr, EntryExpr, Expr, LiteralValue, SelectExpr};
use cel::{Context, IdedExpr};

use super::functions::GraphFunction;
use crate::api::cel::{Meter, environment, instrument};
use crate::yaml::nearest;

const MAX_SOURCE_BYTES: usize = 4096;
const PARSER_STACK_BYTES: usize = 128 << 20;
const MAX_DEPTH: usize = 64;
const VARIABLES: [&str; 4] = ["object", "self", "variables", "releaseNamespace"];
const TYPES: [&str; 10] =
    ["int", "uint", "double", "bool", "string", "bytes", "list", "map", "null_type", "type"];
/// Identifiers that only qualify a function's name, as in `optional.of`.
const QUALIFIERS: [&str; 2] = ["optional", "strings"];

/// A compiled expression of a user's policy.
pub struct Expression {
    tree: IdedExpr,
    /// The file, line and column that it was written at.
    origin: String,
}

impl Expression {
    pub fn evaluate(&self, context: &Context<'_, '_>, meter: &Meter) -> Result<cel::Value> {
        meter.refill();
        let result = context.resolve(&self.tree);
        meter.check().map_err(|cause| self.error(cause))?;
        result.map_err(|error| self.error(format!("{error}{}", hint(&error))))
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("{}: {cause}", self.origin)
    }
}

fn hint(error: &cel::ExecutionError) -> &'static str {
    if matches!(error, cel::ExecutionError::NoSuchKey(_)) {
        "; guard a field that may be absent with has(a.b) or a.?b"
    } else if error.to_string().contains("null_type") {
        "; a value is null, so test it with `!= null` first"
    } else {
        ""
    }
}

/// Compiles the expressions of one policy.
pub struct Compiler {
    in_scope: Vec<String>,
    /// The names under `variables`.
    declared: Vec<String>,
    functions: BTreeSet<GraphFunction>,
    /// The kinds that `lookup` is asked for. `*` is one that is computed.
    pub looked_up: Vec<String>,
    /// Some expression reads more of the render than `self`.
    pub sees_around: bool,
}

impl Compiler {
    pub fn new(has_container: bool) -> Self {
        let mut in_scope = VARIABLES.map(str::to_owned).to_vec();
        if has_container {
            in_scope.push("container".to_owned());
        }
        Self {
            in_scope,
            declared: Vec::new(),
            functions: BTreeSet::new(),
            looked_up: Vec::new(),
            sees_around: false,
        }
    }

    /// Makes `variables.<name>` known to the expressions that follow.
    pub fn declare(&mut self, name: &str) {
        self.declared.push(name.to_owned());
    }

    pub fn into_functions(self) -> BTreeSet<GraphFunction> {
        self.functions
    }

    pub fn compile(&mut self, source: &str, origin: String) -> Result<Expression, String> {
        if source.len() > MAX_SOURCE_BYTES {
            return Err(format!("the expression is past the limit of {MAX_SOURCE_BYTES} bytes"));
        }
        if source.trim().is_empty() {
            return Err("the expression is empty; quote one that starts with `!`, which YAML reads as a tag"
                .to_owned());
        }
        // The parser recurses further than a default stack holds before any depth can be checked.
        std::thread::scope(|scope| {
            let parser = std::thread::Builder::new()
                .stack_size(PARSER_STACK_BYTES)
                .spawn_scoped(scope, || self.parse(source));
            let tree =
                parser.map_err(|error| error.to_string())?.join().map_err(|_| "the CEL parser failed")??;
            Ok(Expression { tree, origin })
        })
    }

    fn parse(&mut self, source: &str) -> Result<IdedExpr, String> {
        let program = environment().compile(source).map_err(|errors| first_syntax_error(&errors))?;
        let mut tree = program.expression().clone();
        self.check(&mut tree, 0)?;
        Ok(tree)
    }

    /// Also wraps whatever can grow in a call to the meter.
    fn check(&mut self, node: &mut IdedExpr, depth: usize) -> Result<(), String> {
        if depth > MAX_DEPTH {
            return Err(format!("the expression nests deeper than the limit of {MAX_DEPTH} levels"));
        }
        let scope_before = self.in_scope.len();
        for child in self.check_node(&mut node.expr, depth)? {
            self.check(child, depth + 1)?;
        }
        self.in_scope.truncate(scope_before);
        instrument(node);
        Ok(())
    }

    /// Checks one node, and returns the children that are left to check.
    fn check_node<'e>(&mut self, expr: &'e mut Expr, depth: usize) -> Result<Vec<&'e mut IdedExpr>, String> {
        let mut children: Vec<&mut IdedExpr> = Vec::new();
        match expr {
            Expr::Ident(name) => self.check_identifier(name)?,
            Expr::Select(select) => {
                self.check_selection(select)?;
                children.push(&mut select.operand);
            }
            Expr::Call(call) => {
                self.note_lookup(call);
                if let Some(qualifier) = self.qualifier(call) {
                    self.check_function(&format!("{qualifier}.{}", call.func_name), call.args.len())?;
                } else {
                    self.check_function(&call.func_name, call.args.len())?;
                    children.extend(call.target.as_deref_mut());
                }
                children.extend(&mut call.args);
            }
            Expr::Comprehension(each) => {
                // The loop's variables are not yet in scope in its range.
                self.check(&mut each.iter_range, depth + 1)?;
                self.in_scope.extend([each.iter_var.clone(), each.accu_var.clone()]);
                self.in_scope.extend(each.iter_var2.clone());
                children =
                    vec![&mut each.accu_init, &mut each.loop_cond, &mut each.loop_step, &mut each.result];
            }
            Expr::List(list) => children.extend(&mut list.elements),
            Expr::Map(map) => {
                for entry in &mut map.entries {
                    if let EntryExpr::MapEntry(entry) = &mut entry.expr {
                        children.extend([&mut entry.key, &mut entry.value]);
                    }
                }
            }
            Expr::Struct(_) => {
                return Err("there are no message types; write a map, such as {'key': value}".to_owned());
            }
            Expr::Literal(_) | Expr::Unspecified => {}
        }
        Ok(children)
    }

    fn check_identifier(&mut self, name: &str) -> Result<(), String> {
        if name == "object" || name == "container" {
            self.sees_around = true;
        }
        if self.is_in_scope(name) || TYPES.contains(&name) {
            return Ok(());
        }
        Err(format!("unknown variable `{name}`{}", nearest(name, &self.in_scope)))
    }

    fn is_in_scope(&self, name: &str) -> bool {
        self.in_scope.iter().any(|known| known == name)
    }

    fn check_selection(&self, select: &SelectExpr) -> Result<(), String> {
        let field = &select.field;
        let is_variable = matches!(&select.operand.expr, Expr::Ident(name) if name == "variables");
        if is_variable && !self.declared.contains(field) {
            return Err(format!("unknown variable `variables.{field}`{}", nearest(field, &self.declared)));
        }
        Ok(())
    }

    /// The `optional` of `optional.of(x)`, unless a loop's variable has that name.
    fn qualifier(&self, call: &CallExpr) -> Option<String> {
        let Expr::Ident(name) = &call.target.as_ref()?.expr else { return None };
        if QUALIFIERS.contains(&name.as_str()) && !self.is_in_scope(name) { Some(name.clone()) } else { None }
    }

    /// Keeps the kind that a call of `lookup` asks for, without its group.
    fn note_lookup(&mut self, call: &CallExpr) {
        if call.func_name != GraphFunction::Lookup.name() {
            return;
        }
        let Some(argument) = call.args.get(1) else { return };
        let kind = match &argument.expr {
            Expr::Literal(LiteralValue::String(text)) => text.inner(),
            _ => "*",
        };
        self.looked_up.extend(kind.split('.').next().map(str::to_owned));
    }

    fn check_function(&mut self, name: &str, arguments: usize) -> Result<(), String> {
        if let Some(function) = GraphFunction::ALL.into_iter().find(|function| function.name() == name) {
            self.functions.insert(function);
            self.sees_around = true;
            if !function.takes(arguments) {
                return Err(format!("call it as {}", function.signature()));
            }
            return Ok(());
        }
        let is_operator = !name.starts_with(|c: char| c.is_ascii_alphabetic());
        // A precision in `format` could ask for any amount of memory.
        if is_operator || (name != "format" && is_standard_function(name)) {
            return Ok(());
        }
        Err(format!(
            "unknown function `{name}`{}",
            nearest(name, GraphFunction::ALL.map(GraphFunction::name))
        ))
    }
}

/// The library has no way to list its functions, but it refuses to redefine one.
fn is_standard_function(name: &str) -> bool {
    Context::with_env(environment()).add_function(name, || true).is_err()
}

fn first_syntax_error(errors: &cel::ParseErrors) -> String {
    let Some(error) = errors.errors.first() else { return String::new() };
    let (line, column) = error.pos;
    format!("invalid CEL at line {line}, column {column} of the expression: {}", error.msg)
}
