//! Follows values through `with`, `range` and variables, and notes how and under what conditions each is used.

use std::collections::HashMap;
use std::rc::Rc;

use super::syntax::{self, Action, Expression, Keyword};
use crate::renderers::values::Key;

/// In a key, any item of a list or map.
pub const ITEM: &str = "*";
/// Past these limits a use keeps fewer conditions or candidates, which only makes proposals weaker.
const MOST_CONDITIONS: usize = 16;
const MOST_CANDIDATES: usize = 16;
const MOST_STEPS: usize = 32;

/// One place where a template uses a value.
#[derive(Debug, Clone)]
pub struct Use {
    /// Empty for all of `.Values`.
    pub key: Key,
    pub how: How,
    pub line: usize,
    /// What makes the template come here, as far as values decide it.
    pub conditions: Rc<[Condition]>,
    /// The YAML key that it directly follows.
    pub field: Option<String>,
    /// Other text stands before it on its line.
    pub is_inline: bool,
    pub is_in_a_helper: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum How {
    /// Only for whether it is set.
    Tested,
    Compared(String),
    Required,
    /// `has_keys` if the loop names a key or an index too.
    Ranged {
        has_keys: bool,
    },
    Printed,
    /// By `toYaml` or its like.
    Serialized,
    /// To a function or helper, which may do anything with it.
    Passed,
    /// As the fallback of `default`, behind what is never empty.
    Fallback,
    /// Under `default true`, which takes `false` for unset.
    TrueByDefault,
}

impl How {
    /// Whether all that lies within the value may reach the render.
    pub fn takes_all(&self) -> bool {
        matches!(self, Self::Ranged { .. } | Self::Printed | Self::Serialized | Self::Passed)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Condition {
    pub key: Key,
    pub wanted: Wanted,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Wanted {
    Set,
    Unset,
    Text(String),
}

/// What holds between an opening action and its `end`.
#[derive(Default)]
struct Block<'t> {
    /// The values that the dot may be.
    dot: Vec<Key>,
    conditions: Rc<[Condition]>,
    /// What holds in its `else`.
    otherwise: Vec<Condition>,
    /// Each with what it hides of an outer block's.
    declared: Vec<(&'t str, Option<Vec<Key>>)>,
    is_in_a_helper: bool,
}

#[derive(Default)]
struct Walk<'t> {
    block: Block<'t>,
    outer: Vec<Block<'t>>,
    variables: HashMap<&'t str, Vec<Key>>,
    line: usize,
    field: Option<&'t str>,
    is_inline: bool,
    uses: Vec<Use>,
}

pub fn uses_in(template: &str) -> Vec<Use> {
    let mut walk = Walk::default();
    for action in syntax::actions(template) {
        walk.pass_text(action.after);
        walk.line = action.line;
        walk.take(&action);
    }
    walk.uses
}

impl<'t> Walk<'t> {
    fn pass_text(&mut self, text: &'t str) {
        if let Some((_, last_line)) = text.rsplit_once('\n') {
            self.is_inline = !last_line.trim().is_empty();
        } else {
            self.is_inline |= !text.trim().is_empty();
        }
        if !text.trim().is_empty() {
            let before_colon =
                text.trim_end_matches([' ', '\t', '\r', '\n', '|', '-', '"']).strip_suffix(':');
            self.field = before_colon.and_then(|text| text.rsplit(char::is_whitespace).next());
        }
    }

    fn take(&mut self, action: &Action<'t>) {
        match action.keyword {
            Keyword::None if action.variables.is_empty() => {
                self.consume(&action.expression, How::Printed);
                if !matches!(action.expression, Expression::Nothing) {
                    self.field = None;
                }
            }
            Keyword::None => {
                let values = self.evaluate(&action.expression);
                self.assign(action, values);
            }
            Keyword::If | Keyword::With | Keyword::Range => self.open(action, Vec::new()),
            Keyword::Else | Keyword::ElseIf | Keyword::ElseWith => {
                let otherwise = std::mem::take(&mut self.block.otherwise);
                self.close();
                self.open(action, otherwise);
            }
            Keyword::Define => {
                self.consume(&action.expression, How::Passed);
                let helper = Block { is_in_a_helper: true, ..Block::default() };
                self.outer.push(std::mem::replace(&mut self.block, helper));
            }
            Keyword::End => self.close(),
        }
    }

    /// `earlier` rules out the branches before this one.
    fn open(&mut self, action: &Action<'t>, earlier: Vec<Condition>) {
        let within = Block {
            dot: self.block.dot.clone(),
            conditions: self.block.conditions.clone(),
            is_in_a_helper: self.block.is_in_a_helper,
            ..Block::default()
        };
        self.outer.push(std::mem::replace(&mut self.block, within));
        self.add_conditions(&earlier);
        let mut values = self.evaluate(&action.expression);
        self.block.otherwise = [earlier, self.conditions(&action.expression, false)].concat();
        self.block.otherwise.truncate(MOST_CONDITIONS);
        if action.keyword == Keyword::Range {
            self.note(&values, How::Ranged { has_keys: action.variables.len() > 1 });
            values = below(&values, &[ITEM]);
        } else {
            self.note(&values, How::Tested);
        }
        self.add_conditions(&self.conditions(&action.expression, true));
        if matches!(action.keyword, Keyword::With | Keyword::ElseWith | Keyword::Range) {
            self.block.dot.clone_from(&values);
        }
        self.assign(action, values);
    }

    fn close(&mut self) {
        let Some(outer) = self.outer.pop() else { return };
        for (name, hidden) in std::mem::replace(&mut self.block, outer).declared.into_iter().rev() {
            self.variables.insert(name, hidden.unwrap_or_default());
        }
    }

    fn add_conditions(&mut self, more: &[Condition]) {
        self.block.conditions =
            self.block.conditions.iter().chain(more).take(MOST_CONDITIONS).cloned().collect();
    }

    /// Of two variables, the first is a loop's key.
    fn assign(&mut self, action: &Action<'t>, values: Vec<Key>) {
        let Some((name, keys)) = action.variables.split_last() else { return };
        if action.reassigns {
            // Which of its values the variable has at a use is beyond this reading.
            self.note(&values, How::Passed);
            return;
        }
        for key in keys {
            self.block.declared.push((key, self.variables.remove(key)));
        }
        self.block.declared.push((name, self.variables.insert(name, values)));
    }

    fn note(&mut self, values: &[Key], how: How) {
        for key in values {
            self.uses.push(Use {
                key: key.clone(),
                how: how.clone(),
                line: self.line,
                conditions: self.block.conditions.clone(),
                field: self.field.map(str::to_owned),
                is_inline: self.is_inline,
                is_in_a_helper: self.block.is_in_a_helper,
            });
        }
    }

    fn consume(&mut self, expression: &Expression<'_>, how: How) {
        let values = self.evaluate(expression);
        self.note(&values, how);
    }

    /// The values that the expression may stand for. Those that it uses up are noted.
    fn evaluate(&mut self, expression: &Expression<'_>) -> Vec<Key> {
        match expression {
            Expression::Field(holder, fields) => with_fields(&self.evaluate(holder), fields),
            Expression::Call(name, arguments) => {
                let mut values = self.call(name, arguments);
                values.truncate(MOST_CANDIDATES);
                values
            }
            Expression::Text("Values") => {
                self.note(&[Key::new()], How::Passed);
                Vec::new()
            }
            _ => self.named_by(expression),
        }
    }

    /// Without calls.
    fn named_by(&self, expression: &Expression<'_>) -> Vec<Key> {
        match expression {
            Expression::Dot => self.block.dot.clone(),
            Expression::Variable(name) => self.variables.get(name).cloned().unwrap_or_default(),
            Expression::Field(holder, fields) => with_fields(&self.named_by(holder), fields),
            _ => Vec::new(),
        }
    }

    fn call(&mut self, name: &str, arguments: &[Expression<'_>]) -> Vec<Key> {
        match (name, arguments) {
            ("default", [fallback, given]) => return self.call_default(fallback, given),
            ("and" | "or" | "coalesce" | "toString" | "lower" | "deepCopy", _) => {
                return self.hand_on(arguments, How::Tested);
            }
            ("required", _) => return self.hand_on(arguments, How::Required),
            ("index" | "get", [holder, steps @ ..]) => return self.index(holder, steps),
            ("hasKey", [holder, steps @ ..]) => {
                let values = self.index(holder, steps);
                self.note(&values, How::Tested);
            }
            ("eq" | "ne", [value, Expression::Text(text)] | [Expression::Text(text), value]) => {
                self.consume(value, How::Compared((*text).to_owned()));
            }
            _ => {
                for argument in arguments {
                    self.consume(argument, how_it_takes(name));
                }
            }
        }
        Vec::new()
    }

    /// For a function whose result is one of its arguments.
    fn hand_on(&mut self, arguments: &[Expression<'_>], how: How) -> Vec<Key> {
        let mut values = Vec::new();
        for argument in arguments {
            values.extend(self.evaluate(argument));
        }
        self.note(&values, how);
        values
    }

    fn call_default(&mut self, fallback: &Expression<'_>, given: &Expression<'_>) -> Vec<Key> {
        let (fallbacks, values) = (self.evaluate(fallback), self.evaluate(given));
        self.note(&fallbacks, if is_never_empty(given) { How::Fallback } else { How::Tested });
        let is_true = matches!(fallback, Expression::Constant("true") | Expression::Text("true"));
        self.note(&values, if is_true { How::TrueByDefault } else { How::Tested });
        [values, fallbacks].concat()
    }

    fn index(&mut self, holder: &Expression<'_>, steps: &[Expression<'_>]) -> Vec<Key> {
        let mut values = self.evaluate(holder);
        for step in steps {
            self.consume(step, How::Passed);
            if let Expression::Text(name) = step {
                values = below(&values, &[name]);
            } else {
                self.note(&values, How::Passed);
                values = below(&values, &[ITEM]);
            }
        }
        values
    }

    /// One way to make the expression true, or false.
    fn conditions(&self, expression: &Expression<'_>, holds: bool) -> Vec<Condition> {
        let Expression::Call(name, arguments) = expression else {
            return self.condition(expression, if holds { Wanted::Set } else { Wanted::Unset });
        };
        match (*name, &arguments[..], holds) {
            ("not" | "empty", [inner], _) => self.conditions(inner, !holds),
            ("and", _, true) | ("or", _, false) => {
                arguments.iter().flat_map(|inner| self.conditions(inner, holds)).collect()
            }
            ("and" | "or", [first, ..], _) => self.conditions(first, holds),
            ("eq", [value, Expression::Constant("true")], _) => self.conditions(value, holds),
            ("eq", [value, Expression::Text(text)] | [Expression::Text(text), value], true)
            | ("ne", [value, Expression::Text(text)] | [Expression::Text(text), value], false) => {
                self.condition(value, Wanted::Text((*text).to_owned()))
            }
            _ => Vec::new(),
        }
    }

    fn condition(&self, expression: &Expression<'_>, wanted: Wanted) -> Vec<Condition> {
        match &self.named_by(expression)[..] {
            [key] if !key.iter().any(|step| step == ITEM) => vec![Condition { key: key.clone(), wanted }],
            _ => Vec::new(),
        }
    }
}

fn how_it_takes(function: &str) -> How {
    match function {
        "not" | "empty" => How::Tested,
        "quote" | "squote" | "int" | "upper" | "b64enc" | "printf" | "print" | "indent" | "nindent" => {
            How::Printed
        }
        "toYaml" | "toJson" | "toPrettyJson" | "toRawJson" => How::Serialized,
        _ => How::Passed,
    }
}

fn is_never_empty(expression: &Expression<'_>) -> bool {
    match expression {
        Expression::Text(text) => !text.is_empty(),
        Expression::Constant(constant) => !["false", "nil", "0"].contains(constant),
        Expression::Field(_, fields) => {
            fields.starts_with(".Release.Name") || fields.starts_with(".Chart.Name")
        }
        Expression::Call("printf", _) => true,
        Expression::Call("include", arguments) => {
            matches!(arguments.first(), Some(Expression::Text(name)) if name.ends_with("fullname"))
        }
        _ => false,
    }
}

/// Helpers get their context under many names, so whatever has `Values` counts as the top.
fn with_fields(holders: &[Key], fields: &str) -> Vec<Key> {
    let steps: Vec<&str> = fields.split('.').skip(1).filter(|step| *step != "AsMap").collect();
    match steps.iter().position(|step| *step == "Values") {
        Some(top) => below(&[Key::new()], &steps[top + 1..]),
        None => below(holders, &steps),
    }
}

fn below(holders: &[Key], steps: &[&str]) -> Vec<Key> {
    let mut keys = Vec::new();
    for holder in holders {
        keys.push(
            holder
                .iter()
                .map(String::as_str)
                .chain(steps.iter().copied())
                .take(MOST_STEPS)
                .map(str::to_owned)
                .collect(),
        );
    }
    keys
}
