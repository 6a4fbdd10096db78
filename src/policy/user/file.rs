//! The format of a policy file, and the checks that it passes when it is loaded.

use anyhow::{Result, anyhow, bail};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::expression::{Compiler, Expression};
use super::patch::{Op, Operation};
use super::rule::{Places, Rule, Text};
use crate::facts::names::is_dns_label;
use crate::facts::product::Product;
use crate::finding::Severity;
use crate::infer::Safety;
use crate::kube::KindRow;
use crate::links::{Provider, Reference, RowFile};
use crate::policy::definition::{self, Description, Mode, Policy};
use crate::yaml::OwnFile;

const MAX_PATH_STEPS: usize = 32;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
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

#[derive(Deserialize)]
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

fn even_null<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(from).map(Some)
}

pub struct PolicyFile {
    pub policies: Vec<Policy>,
    pub products: Vec<Product>,
    pub rows: RowFile,
}

pub fn load(file: &OwnFile) -> Result<PolicyFile> {
    let written: Written = file.parse()?;
    file.require_version(written.version)?;
    for (index, product) in written.products.iter().enumerate() {
        product.validate().map_err(|cause| file.error(&format!("/products/{index}"), cause))?;
    }
    let rows = RowFile { kinds: written.kinds, references: written.references, provides: written.provides };
    rows.validate().map_err(|(pointer, cause)| file.error(&pointer, cause))?;
    let policies = written
        .policies
        .into_iter()
        .enumerate()
        .map(|(index, policy)| Loader { file, pointer: format!("/policies/{index}") }.policy(policy));
    Ok(PolicyFile { policies: policies.collect::<Result<_>>()?, products: written.products, rows })
}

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
        let places = Places::parse(written.matching.each.as_deref())
            .map_err(|cause| self.error("/match/each", &cause))?;
        if written.matching.kinds.is_empty() && !places.are_in_pods() {
            bail!(self.error(
                "/match",
                "`kinds` is missing; it can only be left out with `each: containers` or `each: probes`"
            ));
        }
        if written.matching.api_groups.iter().any(|group| group.contains('/') || group == "v1") {
            bail!(self.error(
                "/match/apiGroups",
                "an API group has no version: write `apps`, or \"\" for the core group"
            ));
        }
        let mut compiler = Compiler::new(places.are_in_pods());
        let mut variables = Vec::new();
        for (name, source) in &written.variables {
            variables.push((
                name.clone(),
                self.compile(&mut compiler, &crate::yaml::child_pointer("/variables", name), source)?,
            ));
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
        let repair =
            written.repair.unwrap_or(WrittenRepair { safety: None, summary: None, patch: Vec::new() });
        let operations = repair
            .patch
            .into_iter()
            .enumerate()
            .map(|(index, operation)| self.operation(&mut compiler, index, operation));
        let patch = operations.collect::<Result<_>>()?;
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
            safety: if repair.safety == Some(WrittenSafety::Unsafe) {
                Safety::risking("")
            } else {
                Safety::Safe
            },
            summary: repair.summary.unwrap_or_else(|| written.summary.clone()),
            patch,
            functions: compiler.into_functions(),
        };
        let WrittenPolicy { id, summary, explanation, symptom, mode, .. } = written;
        let mut description = Description::new(id, summary);
        (description.mode, description.symptom, description.explanation) = (mode, symptom, explanation);
        Ok(Policy::new(description, definition::Rule::User(Box::new(rule))))
    }

    fn operation(
        &self,
        compiler: &mut Compiler,
        index: usize,
        written: WrittenOperation,
    ) -> Result<Operation> {
        let within = format!("/repair/patch/{index}");
        let pointer = |key: &str, text: &str| {
            if text.matches('/').count() > MAX_PATH_STEPS {
                bail!(self.error(
                    &format!("{within}/{key}"),
                    &format!("the path is past the limit of {MAX_PATH_STEPS} steps")
                ));
            }
            let parsed = json_patch::jsonptr::PointerBuf::parse(text);
            parsed.map_err(|_| {
                self.error(
                    &format!("{within}/{key}"),
                    "this is no JSON Pointer: it must be empty or start with `/`, and write `~` as `~0`",
                )
            })
        };
        let takes_value = matches!(written.op, Op::Add | Op::Replace | Op::Test);
        if usize::from(written.value.is_some()) + usize::from(written.expression.is_some())
            != usize::from(takes_value)
        {
            bail!(self.error(&within, "`add`, `replace` and `test` take either `value` or `expression`; the other operations take neither"));
        }
        if written.from.is_some() != matches!(written.op, Op::Move | Op::Copy) {
            bail!(self.error(&within, "`move` and `copy` need `from`; the other operations take none"));
        }
        let expression =
            written.expression.map(|source| self.compile(compiler, &format!("{within}/expression"), &source));
        Ok(Operation {
            op: written.op,
            path: pointer("path", &written.path)?,
            from: pointer("from", &written.from.unwrap_or_default())?,
            value: written.value.unwrap_or_default(),
            expression: expression.transpose()?,
            origin: self.file.position(&format!("{}{within}", self.pointer)),
        })
    }
}
