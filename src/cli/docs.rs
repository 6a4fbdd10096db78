//! The files under `docs/` that are generated. The tests fail when one is stale.

use std::collections::BTreeSet;
use std::path::Path;

use clap::{Arg, CommandFactory};

use super::commands::Cli;
use crate::facts::product;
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
    let providers = providers.to_owned() + &by_group.collect::<String>();
    assert_current("followed.md", &format!("{head}{lines}{providers}{}", products()));
}

fn products() -> String {
    let mut table = "\n## Products\n\nThe [product rows](products.md). `kubemend explain NAME` shows one, with its source.\n\n\
                     | Its facts were | Rows |\n|---|---|\n"
        .to_owned();
    let (mut run, mut read, mut unconfirmed) = (Vec::new(), Vec::new(), Vec::new());
    for row in product::built_in().unwrap() {
        assert_eq!(row.validate(), Ok(()), "{}", row.name);
        let names = match row.confirmed {
            false => &mut unconfirmed,
            true if row.source.contains("Run:") => &mut run,
            true => &mut read,
        };
        names.push(format!("`{}`", row.name));
    }
    for (how, mut names) in [("seen in a run", run), ("only read", read), ("not confirmed", unconfirmed)] {
        names.sort();
        table += &format!("| {how} | {} |\n", names.join(", "));
    }
    table
}

fn option_line(option: &Arg, long: &str) -> String {
    let short = option.get_short().map(|short| format!("`-{short}`, ")).unwrap_or_default();
    let value = option
        .get_value_names()
        .filter(|_| option.get_action().takes_values() && !option.is_require_equals_set());
    let value = value.map(|names| format!(" {}", names[0])).unwrap_or_default();
    let variable = option.get_env().map(|name| format!("`{}`", name.display())).unwrap_or_default();
    let schema: serde_json::Value = serde_json::from_str(&super::config::schema()).unwrap();
    let mut keys = schema["properties"].as_object().unwrap().keys();
    let key = keys.find(|key| option.get_env().is_some() && key.to_lowercase() == long.replace('-', ""));
    let key = key.map(|key| format!("`{key}`")).unwrap_or_default();
    let mut help = option.get_help().unwrap().to_string();
    if let [default] = option.get_default_values()
        && !value.is_empty()
    {
        help += &format!(" [default: {}]", default.display());
    }
    format!("| {short}`--{long}{value}` | {variable} | {key} | {help} |\n")
}

#[test]
fn the_page_of_options_is_current() {
    let mut cli = Cli::command();
    cli.build();
    let mut sections: indexmap::IndexMap<&str, String> = indexmap::IndexMap::new();
    for option in cli.find_subcommand("check").unwrap().get_arguments().filter(|option| !option.is_hide_set())
    {
        if let Some(long) = option.get_long().filter(|long| *long != "help") {
            *sections.entry(option.get_help_heading().unwrap_or("General")).or_default() +=
                &option_line(option, long);
        }
    }
    let mut page = "# Options\n\n<!-- Generated from the code by `UPDATE_DOCS=1 cargo test docs`. -->\n\n\
                    These are the options of `check`. The filter, which is `kubemend` with no command, takes those that have a\n\
                    variable. `kubemend COMMAND --help` lists any other command's. [Configuration](configuration.md) tells which setting wins.\n"
        .to_owned();
    for (heading, lines) in sections {
        page += &format!("\n## {heading}\n\n| Flag | Variable | Key | Meaning |\n|---|---|---|---|\n{lines}");
    }
    assert_current("options.md", &page);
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
