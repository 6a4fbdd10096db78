//! The samples of well-known values: the rows of `policies/charts/samples.yaml`.

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

use super::shape::has_shape;
use crate::chart::reading::Reading;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    names: Vec<String>,
    fields: Vec<String>,
    value: Value,
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/samples.json"))).unwrap_or_default()
});

/// By the field that the value lands in, or else by its name.
pub fn find(key: &[String], default: &Value, reading: &Reading) -> Option<&'static Value> {
    let fitting: Vec<&Row> = ROWS.iter().filter(|row| has_shape(default, &row.value)).collect();
    let mut lands_elsewhere = false;
    for read in reading.reads_of(key).iter().filter(|read| read.place.how.takes_all()) {
        let Some(field) = &read.place.field else { continue };
        if let Some(row) = fitting.iter().find(|row| row.fields.contains(field)) {
            return Some(&row.value);
        }
        lands_elsewhere = true;
    }
    let name = key.last()?.to_lowercase();
    let row = fitting.iter().find(|row| row.names.iter().any(|end| name.ends_with(&end.to_lowercase())))?;
    // As `podAffinity` does, whose name only ends like a field's.
    if lands_elsewhere && !row.value.is_string() {
        return None;
    }
    Some(&row.value)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::ROWS;
    use crate::api::schema::{Schema, Type};

    fn fits(schema: Schema<'_>, value: &Value) -> bool {
        match (schema.kind(), value) {
            (Type::List(item), Value::Array(items)) => items.iter().all(|each| fits(item, each)),
            (Type::Map(item), Value::Object(map)) => map.values().all(|each| fits(item, each)),
            (Type::Object(_), Value::Object(map)) => {
                map.iter().all(|(name, below)| schema.field(name).is_some_and(|field| fits(field, below)))
            }
            (Type::String | Type::Quantity, Value::String(_)) | (Type::Integer, Value::Number(_)) => true,
            _ => false,
        }
    }

    #[test]
    fn every_sample_has_the_type_of_its_fields() {
        let holders = json!([
            ["v1", "Pod", "/metadata"],
            ["v1", "Pod", "/spec"],
            ["v1", "Pod", "/spec/containers/0"],
            ["v1", "Pod", "/spec/volumes/0/secret"],
            ["v1", "Service", "/spec"],
            ["v1", "PersistentVolumeClaim", "/spec"],
            ["networking.k8s.io/v1", "Ingress", "/spec"],
        ]);
        let holders: Vec<[String; 3]> = serde_json::from_value(holders).unwrap();
        assert!(!ROWS.is_empty());
        for row in ROWS.iter() {
            for field in &row.fields {
                let mut schemas = holders.iter().filter_map(|[version, kind, path]| {
                    Schema::of_kind(version, kind)?.at(&format!("{path}/{field}"))
                });
                assert!(fits(schemas.next().unwrap(), &row.value), "{field}");
            }
        }
    }
}
