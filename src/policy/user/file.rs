//! The format of a policy file, and the checks that it passes when it is loaded.

use anyhow::{Result, anyhow, bail};
use indexmap::IndexMap;
use json_patch::jsonptr::PointerBuf;
use serde::Deserialize;
use serde_json::Value;

use super::expression::{Compiler, Expression};
use super::patch::{Op, Operation};
use super::rule::{Places, Rule, Text};
use crate::facts::names::is_dns_label;
use crate::facts::product::Product;
use crate::finding::Severity;
use crate::kube::KindRow;
use crate::links::{Provider, Reference, RowFile};
use crate::policy::definition::{self, Description, Mode, Policy};
use crate::yaml::{OwnFile, child_pointer};

const MAX_PATH_STEPS: usize = 32;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenFile {
    version: u32,
    #[serde(default)]
    policies: Vec<WrittenPolicy>,
    #[serde(default)]
    products: Vec<Product>,
    #[serde(default)]
    kinds: Vec<KindRow>,
    #[serde(default)]
    references: Vec<Reference>,
    #[serde(default)]
    provides: Vec<Provider>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct WrittenPolicy {
    id: String,
    summary: String,
    #[serde(default)]
    explanation: String,
    #[serde(default)]
    symptom: String,
    #[serde(default)]
    mode: Mode,
    severity: Option<Severity>,
    #[serde(rename = "match")]
    matching: Matching,
    #[serde(default)]
    variables: IndexMap<String, String>,
    when: String,
    message: Option<String>,
    message_expression: Option<String>,
    repair: Option<WrittenRepair>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Matching {
    #[serde(default)]
    kinds: Vec<String>,
    #[serde(default)]
    api_groups: Vec<String>,
    each: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRepair {
    safety: Option<WrittenSafety>,
    summary: Option<String>,
    patch: Vec<WrittenOperation>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum WrittenSafety {
    Safe,
    Unsafe,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenOperation {
    op: Op,
    path: String,
    from: Option<String>,
    #[serde(default, deserialize_with = "even_null")]
    value: Option<Value>,
    expression: Option<String>,
}

/// `value: null` is a value, unlike no `value` at all.
fn even_null<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(from).map(Some)
}

/// All that one of the user's files adds.
pub struct PolicyFile {
    pub policies: Vec<Policy>,
    pub products: Vec<Product>,
    pub rows: RowFile,
}

pub fn load(file: &OwnFile) -> Result<PolicyFile> {
    let written: WrittenFile = file.parse()?;
    file.require_version(written.version)?;
    for (index, product) in written.products.iter().enumerate() {
        product.validate().map_err(|cause| file.error(&format!("/products/{index}"), cause))?;
    }
    let rows = RowFile { kinds: written.kinds, references: written.references, provides: written.provides };
    rows.validate().map_err(|(pointer, cause)| file.error(&pointer, cause))?;
    let mut policies = Vec::new();
    for (index, policy) in written.policies.into_iter().enumerate() {
        let loader = Loader { file, pointer: format!("/policies/{index}") };
        policies.push(loader.policy(policy)?);
    }
    Ok(PolicyFile { policies, products: written.products, rows })
}

/// Loads the policy at `pointer` of a file, so that each error names its line.
struct Loader<'f> {
    file: &'f OwnFile,
    pointer: String,
}

impl Loader<'_> {
    fn error(&self, within: &str, cause: &str) -> anyhow::Error {
        self.file.error(&format!("{}{within}", self.pointer), cause)
    }

    fn compile(&self, compiler: &mut Compiler, within: &str, source: &str) -> Result<Expression> {
        let origin = self.file.position(&format!("{}{within}", self.pointer));
        compiler.compile(source, origin.clone()).map_err(|cause| anyhow!("{origin}: {cause}"))
    }

    fn policy(&self, written: WrittenPolicy) -> Result<Policy> {
        if !is_dns_label(&written.id) {
            bail!(self.error("/id", "an id is made of lower-case letters, digits and dashes"));
        }
        let places = self.places(&written.matching)?;
        let mut compiler = Compiler::new(places.are_in_pods());
        let mut variables = Vec::new();
        for (name, source) in &written.variables {
            let expression = self.compile(&mut compiler, &child_pointer("/variables", name), source)?;
            variables.push((name.clone(), expression));
            compiler.declare(name);
        }
        let message = match (written.message, written.message_expression) {
            (Some(_), Some(_)) => {
                bail!(self.error("/message", "give `message` or `messageExpression`, not both"))
            }
            (_, Some(source)) => {
                Text::Computed(self.compile(&mut compiler, "/messageExpression", &source)?)
            }
            (message, None) => Text::Fixed(message.unwrap_or_else(|| written.summary.clone())),
        };
        let when = self.compile(&mut compiler, "/when", &written.when)?;
        let repair = written.repair.unwrap_or_default();
        let mut patch = Vec::new();
        for (index, operation) in repair.patch.into_iter().enumerate() {
            patch.push(self.operation(&mut compiler, index, operation)?);
        }
        let rule = Rule {
            kinds_read: [&written.matching.kinds[..], &compiler.looked_up].concat(),
            sees_only_self: !compiler.sees_around,
            kinds: written.matching.kinds,
            api_groups: written.matching.api_groups,
            places,
            severity: written.severity.unwrap_or(Severity::Error),
            variables,
            when,
            message,
            is_safe: repair.safety != Some(WrittenSafety::Unsafe),
            summary: repair.summary.unwrap_or_else(|| written.summary.clone()),
            patch,
            functions: compiler.into_functions(),
        };
        let mut description = Description::new(written.id, written.summary);
        description.mode = written.mode;
        description.symptom = written.symptom;
        description.explanation = written.explanation;
        Ok(Policy::new(description, definition::Rule::User(Box::new(rule))))
    }

    fn places(&self, matching: &Matching) -> Result<Places> {
        let places =
            Places::parse(matching.each.as_deref()).map_err(|cause| self.error("/match/each", &cause))?;
        if matching.kinds.is_empty() && !places.are_in_pods() {
            let cause =
                "`kinds` is missing; it can only be left out with `each: containers` or `each: probes`";
            bail!(self.error("/match", cause));
        }
        if matching.api_groups.iter().any(|group| group.contains('/') || group == "v1") {
            let cause = "an API group has no version: write `apps`, or \"\" for the core group";
            bail!(self.error("/match/apiGroups", cause));
        }
        Ok(places)
    }

    fn path(&self, within: &str, text: &str) -> Result<PointerBuf> {
        if text.matches('/').count() > MAX_PATH_STEPS {
            bail!(self.error(within, &format!("the path is past the limit of {MAX_PATH_STEPS} steps")));
        }
        let cause = "this is no JSON Pointer: it must be empty or start with `/`, and write `~` as `~0`";
        PointerBuf::parse(text).map_err(|_| self.error(within, cause))
    }

    fn operation(
        &self,
        compiler: &mut Compiler,
        index: usize,
        written: WrittenOperation,
    ) -> Result<Operation> {
        let within = format!("/repair/patch/{index}");
        let values_given = usize::from(written.value.is_some()) + usize::from(written.expression.is_some());
        let values_taken = usize::from(matches!(written.op, Op::Add | Op::Replace | Op::Test));
        if values_given != values_taken {
            let cause = "`add`, `replace` and `test` take either `value` or `expression`; \
                         the other operations take neither";
            bail!(self.error(&within, cause));
        }
        if written.from.is_some() != matches!(written.op, Op::Move | Op::Copy) {
            bail!(self.error(&within, "`move` and `copy` need `from`; the other operations take none"));
        }
        let path = self.path(&format!("{within}/path"), &written.path)?;
        let from = self.path(&format!("{within}/from"), &written.from.unwrap_or_default())?;
        let expression = match &written.expression {
            Some(source) => Some(self.compile(compiler, &format!("{within}/expression"), source)?),
            None => None,
        };
        Ok(Operation {
            op: written.op,
            path,
            from,
            value: written.value.unwrap_or_default(),
            expression,
            origin: self.file.position(&format!("{}{within}", self.pointer)),
        })
    }
}
