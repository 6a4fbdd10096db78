//! Turns the patch of a user's policy into edits of one place.

use anyhow::{Result, bail};
use json_patch::PatchOperation;
use json_patch::jsonptr::PointerBuf;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::expression::Expression;
use super::meter::Meter;
use super::value::to_json;
use crate::kube::{Edit, Field, Kind};
use crate::yaml::{self, Data};

/// Each `copy` can double what it copies.
const MAX_COPIED_BYTES: usize = 256 << 10;
const IDENTITY: [&str; 5] = ["/apiVersion", "/kind", "/metadata/name", "/metadata/namespace", "/items"];
const OPEN_IN_A_SECRET: [&str; 4] = ["/metadata/labels", "/metadata/annotations", "/type", "/immutable"];
/// The patch is tried on a copy of the place alone, kept under this key.
const SELF: &str = "/self";

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Op {
    Add,
    Remove,
    Replace,
    Move,
    Copy,
    Test,
}

/// Its paths start at `self`.
pub struct Operation {
    pub op: Op,
    pub path: PointerBuf,
    pub from: PointerBuf,
    pub value: Value,
    pub expression: Option<Expression>,
    pub origin: String,
}

/// The outer error is the policy's own; the inner one says why this place is not mended.
pub fn edits(
    patch: &[Operation],
    place: Field<'_>,
    scope: &cel::Context<'_, '_>,
    meter: &Meter,
) -> Result<Result<Vec<Edit>, String>> {
    let base = place.place().pointer;
    let mut trial = json!({"self": place.json()});
    let (mut edits, mut copied) = (Vec::new(), 0);
    for operation in patch {
        let Operation { op, origin, .. } = operation;
        let target = format!("{base}{}", operation.path);
        if place.object.kind == Kind::Secret && !is_open_in_a_secret(*op, &target) {
            bail!(
                "{origin}: in a Secret, a patch may only add, replace or remove labels, annotations, `type` and `immutable`"
            );
        }
        let value = match &operation.expression {
            Some(expression) => {
                to_json(&expression.evaluate(scope, meter)?).map_err(|cause| expression.error(cause))?
            }
            None => operation.value.clone(),
        };
        let mut path = format!("{SELF}{}", operation.path);
        let value = if matches!(op, Op::Add) { with_parents(&trial, &mut path, value) } else { value };
        let from = format!("{SELF}{}", operation.from);
        copied += trial
            .pointer(&from)
            .filter(|_| matches!(op, Op::Copy))
            .map_or(0, |source| source.to_string().len());
        if copied > MAX_COPIED_BYTES {
            bail!("{origin}: the patch copies more than the limit of {} KiB", MAX_COPIED_BYTES >> 10);
        }
        let under = |root: &str| {
            let [path, from] = [&path, &from].map(|own| format!("{root}{}", &own[SELF.len()..]));
            serde_json::from_value::<PatchOperation>(
                json!({"op": op, "path": path, "from": from, "value": value}),
            )
        };
        match (json_patch::patch_unsafe(&mut trial, &[under(SELF)?]), op) {
            (Ok(()), Op::Test) => {}
            (Ok(()), _) => {
                edits.push(Edit { object: place.object.id, operation: under(&base)?, is_secret: false })
            }
            (Err(_), Op::Test) => return Ok(Err(format!("the patch's test of {target} does not hold"))),
            (Err(_), _) => return Ok(Err(format!("the patch at {origin} does not apply to {target}"))),
        }
    }
    let is_changed = |pointer: &str| {
        trial.pointer(&format!("{SELF}{pointer}")).map(Data::from).as_ref() != place.json().pointer(pointer)
    };
    if IDENTITY.iter().filter_map(|part| part.strip_prefix(&base)).any(is_changed) {
        bail!(
            "{}: a patch may not change an object's apiVersion, kind, name or namespace, nor make a list of it",
            patch[0].origin
        );
    }
    Ok(if is_changed("") {
        Ok(edits)
    } else {
        Err("the patch changes nothing here; make `when` false for what is already right".to_owned())
    })
}

/// Even a `test` would give a value away.
fn is_open_in_a_secret(op: Op, path: &str) -> bool {
    matches!(op, Op::Add | Op::Replace | Op::Remove)
        && OPEN_IN_A_SECRET.iter().any(|part| path.starts_with(part))
}

/// Shortens the `path` of an `add` to where its parents are missing, and wraps `value` in them.
fn with_parents(trial: &Value, path: &mut String, mut value: Value) -> Value {
    while let Some(end) = path
        .rfind('/')
        .filter(|end| *end > SELF.len() && trial.pointer(&path[..*end]).is_none_or(Value::is_null))
    {
        let key: String = yaml::steps(&path.split_off(end)).map(String::from).collect();
        value = if key == "-" { json!([value]) } else { json!({key: value}) };
    }
    value
}

impl Operation {
    pub fn removes_self(&self) -> bool {
        matches!(self.op, Op::Remove) && self.path.is_empty()
    }
}
