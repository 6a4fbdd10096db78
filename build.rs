//! Bundles `policies/` as tables of JSON. The binary parses only the entries that a render needs.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=policies");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let api = files("policies/api")?;
    for list in ["added", "removed", "updates", "absent", "fields", "gitops"] {
        fs::write(out.join(format!("{list}.json")), serde_json::to_vec(&Vec::from_iter(rows(&api, list)))?)?;
    }

    let charts = files("policies/charts")?;
    fs::write(out.join("samples.json"), serde_json::to_vec(&Vec::from_iter(rows(&charts, "samples")))?)?;

    let policies = files("policies")?;
    let policies =
        policies.iter().map(|file| (file["id"].as_str(), file["mode"].to_string(), file.to_string()));
    fs::write(out.join("policies.rs"), array(policies))?;
    fs::write(out.join("products.rs"), array(rows(&files("policies/products")?, "products").map(product)))?;

    let references = files("policies/references")?;
    fs::write(out.join("kinds.json"), serde_json::to_vec(&Vec::from_iter(rows(&references, "kinds")))?)?;
    let ports = references.iter().find_map(|file| file.get("ports")).ok_or("no file has `ports`")?;
    fs::write(out.join("ports.json"), ports.to_string())?;
    for list in ["references", "provides"] {
        let rows = rows(&references, list).map(|row| (starts(&row["from"]), row.to_string()));
        fs::write(out.join(format!("{list}.rs")), array(rows))?;
    }

    fs::write(out.join("rules.rs"), array(rules_by_type(&files("policies/api/rules")?)))?;

    let schemas = fs::read_to_string("policies/api/schemas.txt")?;
    fs::write(
        out.join("schemas.rs"),
        array(schemas.lines().skip(2).filter_map(|line| line.split_once(' '))),
    )?;
    Ok(())
}

/// As a Rust expression.
fn array(entries: impl Iterator<Item = impl Debug>) -> String {
    format!("&{:?}", Vec::from_iter(entries))
}

fn rows<'f>(files: &'f [Value], list: &'f str) -> impl Iterator<Item = &'f Value> {
    files.iter().flat_map(move |file| file[list].as_array().into_iter().flatten())
}

/// Each type's rows, as src/api/row.rs reads them.
fn rules_by_type(files: &[Value]) -> impl Iterator<Item = (&str, String)> {
    let mut by_type: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
    let mut groups = Vec::from_iter(rows(files, "rules"));
    // The first row that refuses a value speaks, and some of the OpenAPI's enums are too wide.
    groups.sort_by_key(|group| group["source"] == "/openapi/v3");
    for group in groups {
        for name in group["of"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            let written = group["rows"].as_array().into_iter().flatten();
            by_type.entry(name).or_default().extend(written.flat_map(rule_for_each_field));
        }
    }
    by_type.into_iter().map(|(name, rules)| (name, Value::from(rules).to_string()))
}

/// A row may list several fields. The key that is none of its settings is its demand.
fn rule_for_each_field(row: &Value) -> Vec<Value> {
    const SETTINGS: [&str; 8] =
        ["field", "where", "when", "unless", "except", "evenEmpty", "liftedIn", "says"];
    let mut rule = json!({});
    for (key, value) in row.as_object().into_iter().flatten() {
        if SETTINGS.contains(&key.as_str()) {
            rule[key] = value.clone();
        } else {
            rule["demand"][key] = value.clone();
        }
    }
    let Some(fields) = row["field"].as_array() else { return vec![rule] };
    let mut rules = Vec::new();
    for field in fields {
        rule["field"] = field.clone();
        rules.push(rule.clone());
    }
    rules
}

/// What recognises the product, and then the parts that src/facts/product.rs leaves for later.
fn product(row: &Value) -> [String; 4] {
    let mut row = row.clone();
    let source = std::mem::replace(&mut row["source"], json!(""));
    let mut take = |key: &str| row.as_object_mut().and_then(|row| row.remove(key));
    let (server, listeners) = (take("server").unwrap_or_default(), take("listeners").unwrap_or(json!([])));
    [row, source, server, listeners].map(|part| part.to_string())
}

/// As src/links/table.rs finds a row without parsing it.
fn starts(from: &Value) -> String {
    match (&from["kind"], from["trait"].as_str()) {
        (Value::String(kind), _) => kind.clone(),
        (Value::Array(kinds), _) => Vec::from_iter(kinds.iter().filter_map(Value::as_str)).join(" "),
        (_, Some("probe")) => "<probe>".to_owned(),
        (_, Some(_)) => "<workload>".to_owned(),
        (_, None) => "<cluster>".to_owned(),
    }
}

fn files(folder: &str) -> Result<Vec<Value>, Box<dyn Error>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    paths.sort();
    paths
        .iter()
        .map(|path| read(path).map_err(|error| format!("{}: {error}", path.display()).into()))
        .collect()
}

fn read(path: &Path) -> Result<Value, Box<dyn Error>> {
    let mut file: serde_yaml::Value = serde_yaml::from_str(&fs::read_to_string(path)?)?;
    // One pass leaves the merge key of a row that is itself merged.
    file.apply_merge()?;
    file.apply_merge()?;
    Ok(serde_json::to_value(file)?)
}
