//! The rows of `policies/api/updates.yaml`, whose head describes them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

use crate::kube::{Object, Pointer};

/// Fields that the API server lets an update change only in some ways, or not at all.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct UpdateRow {
    kinds: Vec<String>,
    pub at: Vec<String>,
    #[serde(default)]
    pub except: Vec<String>,
    #[serde(default)]
    pub rule: Rule,
    #[serde(default)]
    pub was: Condition,
    #[serde(default)]
    pub is: Condition,
    /// The cluster adds to the field, so what only a dump has there is no change.
    #[serde(default)]
    pub filled_in: bool,
    /// Why it is refused, if the field itself may change.
    pub because: Option<String>,
    /// A merge patch of the installed object after which the change is accepted.
    pub patch: Option<String>,
}

/// How an update may change a field.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Rule {
    #[default]
    Frozen,
    SetOnce,
    StaysIfAbsent,
    Grows,
    Extended,
    /// A CRD must keep the version in which its objects are stored.
    KeepsStoredVersion,
}

/// The values that each of some fields may have.
#[derive(Default, Deserialize)]
pub struct Condition(BTreeMap<Pointer, Vec<Value>>);

/// The value that some fields count as when they are not written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AbsentRow {
    at: Vec<String>,
    #[serde(default)]
    kinds: Vec<String>,
    is: Value,
}

static UPDATES: LazyLock<Vec<UpdateRow>> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/updates.json"))).unwrap_or_default()
});
static ABSENT: LazyLock<Vec<AbsentRow>> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/absent.json"))).unwrap_or_default()
});

impl UpdateRow {
    pub fn of(object: &Object<'_>) -> impl Iterator<Item = &'static Self> {
        // Another project's kind may have the name of a built-in one.
        let is_built_in = !object.group().contains('.') || object.group().ends_with(".k8s.io");
        UPDATES.iter().filter(move |row| is_built_in && row.kinds.iter().any(|kind| kind == object.kind_name))
    }

    pub fn excepts(&self, pointer: &str) -> bool {
        self.except.iter().any(|path| {
            let mut steps = pointer.split('/');
            path.split('/').all(|wanted| steps.next().is_some_and(|step| wanted == "*" || wanted == step))
        })
    }
}

impl Condition {
    pub fn holds<'a>(&self, object: &'a Object<'a>) -> bool {
        for (path, allowed) in &self.0 {
            let value = path.get(object.root()).json();
            let is_unset = value.is_null() || *value == "";
            if !allowed
                .iter()
                .any(|wanted| if is_unset { wanted.is_null() } else { wanted == "*" || value == wanted })
            {
                return false;
            }
        }
        true
    }
}

/// What the server takes an absent field for, where a row says. Null is like no other value.
pub fn value_when_absent(kind: &str, pointer: &str) -> Option<&'static Value> {
    let mut rows =
        ABSENT.iter().filter(|row| row.kinds.is_empty() || row.kinds.iter().any(|other| other == kind));
    rows.find(|row| row.at.iter().any(|end| ends_with(pointer, end))).map(|row| &row.is)
}

/// The step `probe` stands for each kind of probe.
fn ends_with(pointer: &str, end: &str) -> bool {
    let mut steps = pointer.rsplit('/');
    end.rsplit('/').all(|wanted| {
        steps.next().is_some_and(|step| {
            wanted == "*" || wanted == step || wanted == "probe" && step.ends_with("Probe")
        })
    })
}
