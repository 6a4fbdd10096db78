//! The files under `docs/` that are generated. The tests fail when one is stale.

use std::collections::BTreeSet;
use std::path::Path;

use crate::facts::product::{self, Product};
use crate::links::{Reference, Rows, Trait};
use crate::policy::{self, Description};
use crate::report::explain::{by_subject, in_full};

fn assert_current(name: &str, generated: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, generated).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == generated,
        "docs/{name} is stale: run `UPDATE_DOCS=1 cargo test docs`"
    );
}

fn manual(policies: &[&Description]) -> String {
    let mut index = "# Policies\n\n<!-- Generated from policies/*.yaml by `UPDATE_DOCS=1 cargo test docs`. -->\n\n\
                     `kubemend explain POLICY` prints the same text. The messages under each symptom are those that it\n\
                     recognises; an ellipsis stands for a part that varies. A repair that is called unsafe is not\n\
                     made by default: see `--unsafe-fixes`.\n\n| Subject | Policy | Fault |\n|---|---|---|\n".to_owned();
    let mut sections = String::new();
    for (subject, members) in by_subject(policies) {
        sections += &format!("\n## {}\n", subject.title());
        for (position, policy) in members.iter().enumerate() {
            let title = if position == 0 { subject.title() } else { "" };
            index += &format!("| {title} | [`{0}`](#{0}) | {1} |\n", policy.id, policy.summary);
            // The policy's heading goes one level down, below its subject's.
            sections += &format!("\n#{}", in_full(policy));
        }
    }
    index + &sections
}

#[test]
fn the_page_of_policies_is_current() {
    let policies = policy::built_in().unwrap();
    assert_current(
        "policies.md",
        &manual(&policies.iter().map(|policy| &*policy.description).collect::<Vec<_>>()),
    );
}

fn reference_line(row: &Reference) -> String {
    let from = match row.from.part {
        Some(Trait::Probe) => "every probe".to_owned(),
        Some(Trait::Container) => "every container".to_owned(),
        Some(Trait::Pod) => "every pod's spec".to_owned(),
        Some(Trait::Template) => "every pod template".to_owned(),
        None => {
            let group =
                row.from.group.first().filter(|group| group.contains('.') && !group.ends_with(".k8s.io"));
            row.from.kind.join(", ") + &group.map_or(String::new(), |group| format!(" ({group})"))
        }
    };
    let to = &row.to;
    let field = to
        .name
        .as_ref()
        .map(|name| &name.at)
        .or(to.selector.as_ref())
        .or(to.labels.as_ref())
        .or(row.port.as_ref().map(|port| port.first_form().at))
        .or(row.member.as_ref().map(|member| &member.at));
    let field = field.map(ToString::to_string).unwrap_or_default();
    let mut paths: Vec<String> = row.each.iter().map(|each| format!("`{each}{field}`")).collect();
    if paths.is_empty() && !field.is_empty() {
        paths.push(format!("`{field}`"));
    }
    let kind = to.kind.as_ref().map_or("its own pods".to_owned(), |kind| match &kind.among[..] {
        [] => kind.default.clone().unwrap_or_default(),
        among => among.join(", "),
    });
    let part = row.member.as_ref().map(|member| member.noun());
    let part = part.or((row.port.is_some() || row.from.part == Some(Trait::Probe)).then_some("port"));
    let defined = row.definition.as_ref().map(|definition| definition.noun.as_str());
    let part = Vec::from_iter(part.into_iter().chain(defined)).join(" and a ");
    let policies: BTreeSet<String> = row.policies().map(|id| format!("`{id}`")).collect();
    let (part, policies) =
        (if part.is_empty() { part } else { format!("; a {part}") }, Vec::from_iter(policies));
    format!("| {from} | {} | {kind}{part} | {} |\n", paths.join("<br>"), policies.join(", "))
}

#[test]
fn the_table_of_references_is_current() {
    let head = "# References that are followed\n\n\
                <!-- Generated from policies/references/ by `UPDATE_DOCS=1 cargo test docs`. -->\n\n\
                [References](references.md) tells how to add one.\n\n| From | At | To | Policy |\n|---|---|---|---|\n";
    let rows = Rows::built_in().unwrap();
    let makers: BTreeSet<(&str, &str)> = (rows.provides.all().filter_map(|row| row.from.as_ref()))
        .flat_map(|from| from.kind.iter().map(|kind| (from.group[0].as_str(), kind.as_str())))
        .collect();
    let makers = Vec::from_iter(makers);
    let by_group = makers.chunk_by(|one, other| one.0 == other.0).map(|kinds| {
        let names: Vec<&str> = kinds.iter().map(|(_, kind)| *kind).collect();
        format!(
            "| {} | {} |\n",
            Some(kinds[0].0).filter(|group| !group.is_empty()).unwrap_or("core"),
            names.join(", ")
        )
    });
    let providers = "\n## Providers\n\nA Secret or other object that one of these makes counts as present, as does what every cluster has.\n\n\
                     | Group | Kinds |\n|---|---|\n";
    let mut lines: Vec<String> = rows.references.all().map(reference_line).collect();
    lines.dedup();
    let lines = lines.concat();
    assert_current("followed.md", &format!("{head}{lines}{providers}{}", by_group.collect::<String>()));
}

#[test]
fn every_built_in_row_is_valid() {
    let rows = Rows::built_in().unwrap();
    rows.references.all().for_each(|row| assert_eq!(row.validate(), Ok(()), "{row:?}"));
    rows.provides.all().for_each(|row| assert_eq!(row.validate(), Ok(()), "{row:?}"));
}

#[test]
fn the_config_schema_is_current() {
    assert_current("kubemend.schema.json", &super::config::schema());
}

#[test]
fn the_page_of_products_names_every_row_and_each_row_is_valid() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/products.md")).unwrap();
    for row @ Product { name, .. } in &product::built_in().unwrap() {
        assert_eq!(row.validate(), Ok(()), "{name}");
        assert!(page.contains(&format!("`{name}`")), "docs/products.md lacks {name}");
    }
}
