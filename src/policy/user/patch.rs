//! Turns the patch of a user's policy into edits of one place.

use anyhow::{Result, bail};
use json_patch::PatchOperation;
use json_patch::jsonptr::PointerBuf;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::expression::Expression;
use super::value::to_json;
use crate::api::cel::Meter;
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

/// One step of a JSON Patch. Its paths start at `self`.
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
    let mut edits = Vec::new();
    let mut copied_bytes = 0;
    for operation in patch {
        let Operation { op, origin, .. } = operation;
        let target = format!("{base}{}", operation.path);
        if place.object.kind == Kind::Secret && !is_open_in_a_secret(*op, &target) {
            bail!(
                "{origin}: in a Secret, a patch may only add, replace or remove labels, annotations, `type` and `immutable`"
            );
        }
        let mut value = operation.evaluate(scope, meter)?;
        let mut path = operation.path.to_string();
        if matches!(op, Op::Add) {
            value = with_parents(&trial["self"], &mut path, value);
        }
        if matches!(op, Op::Copy)
            && let Some(source) = trial.pointer(&format!("{SELF}{}", operation.from))
        {
            copied_bytes += source.to_string().len();
        }
        if copied_bytes > MAX_COPIED_BYTES {
            bail!("{origin}: the patch copies more than the limit of {} KiB", MAX_COPIED_BYTES >> 10);
        }
        let applies = json_patch::patch_unsafe(&mut trial, &[operation.under(SELF, &path, &value)?]).is_ok();
        match (applies, op) {
            (true, Op::Test) => {}
            (true, _) => {
                let operation = operation.under(&base, &path, &value)?;
                edits.push(Edit { object: place.object.id, operation, is_secret: false });
            }
            (false, Op::Test) => return Ok(Err(format!("the patch's test of {target} does not hold"))),
            (false, _) => return Ok(Err(format!("the patch at {origin} does not apply to {target}"))),
        }
    }
    let mut identity = IDENTITY.iter().filter_map(|part| part.strip_prefix(&base));
    if identity.any(|pointer| is_changed(place, &trial, pointer)) {
        bail!(
            "{}: a patch may not change an object's apiVersion, kind, name or namespace, nor make a list of it",
            patch[0].origin
        );
    }
    if !is_changed(place, &trial, "") {
        return Ok(Err(
            "the patch changes nothing here; make `when` false for what is already right".to_owned()
        ));
    }
    Ok(Ok(edits))
}

/// Whether the patched copy differs from the place, at a pointer within it.
fn is_changed(place: Field<'_>, trial: &Value, pointer: &str) -> bool {
    let patched = trial.pointer(&format!("{SELF}{pointer}")).map(Data::from);
    patched.as_ref() != place.json().pointer(pointer)
}

/// Even a `test` would give a value away.
fn is_open_in_a_secret(op: Op, path: &str) -> bool {
    matches!(op, Op::Add | Op::Replace | Op::Remove)
        && OPEN_IN_A_SECRET.iter().any(|part| path.starts_with(part))
}

/// Shortens the `path` of an `add` to where its parents are missing, and wraps `value` in them.
fn with_parents(place: &Value, path: &mut String, mut value: Value) -> Value {
    while let Some(end) = path.rfind('/') {
        let has_parent = end == 0 || place.pointer(&path[..end]).is_some_and(|parent| !parent.is_null());
        if has_parent {
            break;
        }
        let key: String = yaml::steps(&path.split_off(end)).map(String::from).collect();
        value = if key == "-" { json!([value]) } else { json!({key: value}) };
    }
    value
}

impl Operation {
    fn evaluate(&self, scope: &cel::Context<'_, '_>, meter: &Meter) -> Result<Value> {
        let Some(expression) = &self.expression else { return Ok(self.value.clone()) };
        to_json(&expression.evaluate(scope, meter)?).map_err(|cause| expression.error(cause))
    }

    /// As JSON Patch writes it, with its paths below `root`.
    fn under(&self, root: &str, path: &str, value: &Value) -> serde_json::Result<PatchOperation> {
        let (path, from) = (format!("{root}{path}"), format!("{root}{}", self.from));
        serde_json::from_value(json!({"op": self.op, "path": path, "from": from, "value": value}))
    }

    pub fn removes_self(&self) -> bool {
        matches!(self.op, Op::Remove) && self.path.is_empty()
    }
}
