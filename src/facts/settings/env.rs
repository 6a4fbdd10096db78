//! A container's environment, as the kubelet assembles it.

use std::cell::Cell;

use super::Setting;
use super::variables::{Imports, Variables};
use crate::facts::datum::Datum;
use crate::facts::sources::Sources;
use crate::kube::{Field, Kind};

/// For all of one container's expansions together, since variables can double each other.
const MAX_EXPANDED_BYTES: usize = 256 << 10;

/// The variables of one container, from `env` and `envFrom`.
pub struct Env<'a> {
    pub variables: Variables<'a>,
    /// Some variables come from an object that is not in the render.
    pub incomplete: bool,
    expanded_bytes: Cell<usize>,
}

/// Text with its variables filled in.
pub struct Expanded {
    pub text: String,
    pub from_secret: bool,
}

impl<'a> Env<'a> {
    pub fn of(sources: Sources<'a>, imports: &Imports<'a>, container: Field<'a>) -> Self {
        let mut imported = Vec::new();
        let mut incomplete = false;
        for from in container.get("envFrom").items() {
            let secret = sources.named_by(Kind::Secret, from.get("secretRef").get("name"));
            match secret.or_else(|| sources.named_by(Kind::ConfigMap, from.get("configMapRef").get("name"))) {
                Some(object) => imported.push((object, from.get("prefix").str().unwrap_or_default())),
                None => incomplete = true,
            }
        }
        let variables = Variables::importing(imports, &imported);
        let mut env = Self { variables, incomplete, expanded_bytes: Cell::default() };
        for variable in container.get("env").items() {
            let Some(name) = variable.get("name").str() else { continue };
            let setting = env.read_variable(sources, name, variable);
            env.variables.set(setting);
        }
        env
    }

    fn read_variable(&self, sources: Sources<'a>, name: &str, variable: Field<'a>) -> Setting<'a> {
        let from = variable.get("valueFrom");
        if !from.exists() {
            let value = variable.get("value");
            let Expanded { text, from_secret } = self.expand(&value.text().unwrap_or_default(), false);
            return Setting { from_secret, ..Setting::new(name, Some(text), value) };
        }
        let of_secret = referred_datum(sources, Kind::Secret, from.get("secretKeyRef"));
        match of_secret.or_else(|| referred_datum(sources, Kind::ConfigMap, from.get("configMapKeyRef"))) {
            Some(datum) => Setting::new(name, datum.text().map(String::from), datum.at),
            None => Setting::new(name, None, variable),
        }
    }

    /// Fills in `$(NAME)` as Kubernetes does, or `$NAME` and `${NAME}` as a shell does. What the
    /// render does not show stays as it is.
    pub fn expand(&self, text: &str, as_shell: bool) -> Expanded {
        let mut expanded = Expanded { text: String::new(), from_secret: false };
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('$') {
            expanded.text.push_str(before);
            if let Some((name, after_name)) = reference(after, as_shell)
                && let Some(variable) = self.variables.named(name)
                && let Some(value) = &variable.value
                && self.may_expand(value)
            {
                expanded.from_secret |= variable.from_secret;
                expanded.text.push_str(value);
                rest = after_name;
            } else {
                expanded.text.push('$');
                rest = after.strip_prefix('$').unwrap_or(after);
            }
        }
        expanded.text.push_str(rest);
        expanded
    }

    /// Counts the value against the container's limit.
    fn may_expand(&self, value: &str) -> bool {
        self.expanded_bytes.set(self.expanded_bytes.get() + value.len());
        self.expanded_bytes.get() <= MAX_EXPANDED_BYTES
    }
}

fn referred_datum<'a>(sources: Sources<'a>, kind: Kind, reference: Field<'a>) -> Option<Datum<'a>> {
    Datum::find(sources.named_by(kind, reference.get("name"))?, reference.get("key").str()?)
}

/// The name that follows a dollar sign, and the text after it.
fn reference(text: &str, as_shell: bool) -> Option<(&str, &str)> {
    if !as_shell {
        let (name, rest) = split_name(text.strip_prefix('(')?, "_.-");
        return Some((name, rest.strip_prefix(')')?));
    }
    let Some(in_braces) = text.strip_prefix('{') else { return Some(split_name(text, "_")) };
    let (name, rest) = split_name(in_braces, "_");
    Some((name, rest.strip_prefix('}')?))
}

/// A name is made of letters, digits and `punctuation`.
fn split_name<'t>(text: &'t str, punctuation: &str) -> (&'t str, &'t str) {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !punctuation.contains(c));
    text.split_at(end.unwrap_or(text.len()))
}
