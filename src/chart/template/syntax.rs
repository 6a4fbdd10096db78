//! The actions of a Go template. Any text can be read: what makes no sense is passed over.

use std::iter::Peekable;
use std::sync::LazyLock;
use std::vec::IntoIter;

use regex::Regex;

/// Deeper brackets and longer pipelines are read as plain lists of arguments.
const MAX_DEPTH: usize = 32;

static TOKEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let (text, field) = (r#""(?:[^"\\\n]|\\.)*"|`[^`]*`"#, r"(?:\.\w+)*");
    Regex::new(&format!(
        r"(?s)-?\}}\}}|/\*.*?\*/|{text}|\){field}|:=|[(|=]|\$\w*{field}|-?\w[\w.]*|\.\w+{field}|\."
    ))
    .ok()
});

/// One `{{ … }}`.
pub struct Action<'t> {
    /// The text between it and the action before.
    pub after: &'t str,
    pub line: usize,
    pub keyword: Keyword,
    /// The variables to the left of `:=` or `=`.
    pub variables: Vec<&'t str>,
    /// With `=`, which changes a variable of an outer block.
    pub reassigns: bool,
    pub expression: Expression<'t>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    None,
    If,
    With,
    Range,
    Define,
    Else,
    ElseIf,
    ElseWith,
    End,
}

#[derive(Debug)]
pub enum Expression<'t> {
    Nothing,
    Dot,
    Variable(&'t str),
    /// With the names that follow it, as `.a.b`.
    Field(Box<Expression<'t>>, &'t str),
    Text(&'t str),
    /// A number, `true`, `false` or `nil`.
    Constant(&'t str),
    /// `a | f b` is `f b a`. A method has no name, and is its own first argument.
    Call(&'t str, Vec<Expression<'t>>),
}

type Tokens<'t> = Peekable<IntoIter<&'t str>>;

pub fn actions(template: &str) -> Vec<Action<'_>> {
    let (mut actions, mut rest, mut line) = (Vec::new(), template, 1);
    while let Some((after, inside)) = rest.split_once("{{") {
        line += after.matches('\n').count();
        let (tokens, length) = tokens(inside);
        actions.push(action(after, line, tokens));
        line += inside[..length].matches('\n').count();
        rest = &inside[length..];
    }
    actions
}

/// Those before the closing braces, and the length with these.
fn tokens(inside: &str) -> (Vec<&str>, usize) {
    let mut tokens = Vec::new();
    for token in TOKEN.iter().flat_map(|pattern| pattern.find_iter(inside)) {
        let text = token.as_str();
        if text == "}}" || text == "-}}" {
            return (tokens, token.end());
        }
        if !text.starts_with("/*") {
            tokens.push(text);
        }
    }
    (tokens, inside.len())
}

fn action<'t>(after: &'t str, line: usize, mut tokens: Vec<&'t str>) -> Action<'t> {
    let (keyword, length) = match tokens[..] {
        ["else", "if", ..] => (Keyword::ElseIf, 2),
        ["else", "with", ..] => (Keyword::ElseWith, 2),
        ["else", ..] => (Keyword::Else, 1),
        ["if", ..] => (Keyword::If, 1),
        ["with", ..] => (Keyword::With, 1),
        ["range", ..] => (Keyword::Range, 1),
        ["define" | "block", ..] => (Keyword::Define, 1),
        ["end", ..] => (Keyword::End, 1),
        _ => (Keyword::None, 0),
    };
    tokens.drain(..length);
    let (mut variables, mut reassigns) = (Vec::new(), false);
    if let Some(sign) = tokens.iter().take(3).position(|token| *token == ":=" || *token == "=") {
        variables.extend(tokens.drain(..=sign));
        reassigns = variables.pop() == Some("=");
    }
    let expression = pipeline(&mut tokens.into_iter().peekable(), 0);
    Action { after, line, keyword, variables, reassigns, expression }
}

/// Up to its closing bracket, and with the fields that follow that.
fn pipeline<'t>(tokens: &mut Tokens<'t>, depth: usize) -> Expression<'t> {
    let (mut operands, mut piped, mut pipes) = (Vec::new(), None, 0);
    while let Some(token) = tokens.next() {
        match token {
            "(" if depth < MAX_DEPTH => operands.push(pipeline(tokens, depth + 1)),
            "|" if pipes < MAX_DEPTH => {
                piped = Some(command(std::mem::take(&mut operands), piped));
                pipes += 1;
            }
            "(" | "|" | ":=" | "=" => {}
            _ if !token.starts_with(')') => operands.push(operand(token)),
            _ if depth > 0 => return with_fields(command(operands, piped), &token[1..]),
            _ => {}
        }
    }
    command(operands, piped)
}

fn command<'t>(mut operands: Vec<Expression<'t>>, piped: Option<Expression<'t>>) -> Expression<'t> {
    operands.extend(piped);
    match operands[..] {
        [] => Expression::Nothing,
        [_] => operands.remove(0),
        [Expression::Call(name, ref arguments), ..] if arguments.is_empty() => {
            Expression::Call(name, operands.split_off(1))
        }
        _ => Expression::Call("", operands),
    }
}

fn operand(token: &str) -> Expression<'_> {
    if token == "." {
        return Expression::Dot;
    }
    if token.starts_with(['"', '`']) {
        return Expression::Text(&token[1..token.len() - 1]);
    }
    if token.starts_with('.') {
        return with_fields(Expression::Dot, token);
    }
    if token.starts_with('$') {
        let (variable, fields) = token.split_at(token.find('.').unwrap_or(token.len()));
        return with_fields(Expression::Variable(variable), fields);
    }
    if token.starts_with(char::is_alphabetic) && !["true", "false", "nil"].contains(&token) {
        return Expression::Call(token, Vec::new());
    }
    Expression::Constant(token)
}

fn with_fields<'t>(holder: Expression<'t>, fields: &'t str) -> Expression<'t> {
    if fields.is_empty() { holder } else { Expression::Field(Box::new(holder), fields) }
}
