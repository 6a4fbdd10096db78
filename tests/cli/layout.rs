//! The layout that docs/development.md describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use regex::Regex;

use crate::support::root;

type Module = Vec<String>;

/// Each module's code, without comments, strings and tests.
fn sources() -> BTreeMap<Module, String> {
    let noise = Regex::new(r#"(?s)'"'|//[^\n]*|"(?:[^"\\]|\\.)*""#).unwrap();
    let files = walkdir::WalkDir::new(root().join("src")).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        let relative = path.strip_prefix(root().join("src")).unwrap().with_extension("");
        let module = relative
            .iter()
            .map(|step| step.to_str().unwrap().to_owned())
            .filter(|step| step != "mod" && step != "lib");
        (module.collect::<Module>(), noise.replace_all(&fs::read_to_string(path).unwrap(), "").into_owned())
    };
    files
        .filter(|path| path.is_file())
        .map(read)
        .filter(|(module, _)| !module.contains(&"tests".to_owned()))
        .collect()
}

/// The paths of one `use` tree, such as `a::{b, c::d}`.
fn expand(tree: &str) -> Vec<Module> {
    let steps = |path: &str| {
        path.split("::")
            .map(str::trim)
            .filter(|step| !["", "self"].contains(step))
            .map(String::from)
            .collect::<Module>()
    };
    match tree.split_once('{') {
        None => vec![steps(tree)],
        Some((head, list)) => list
            .split([',', '}'])
            .filter(|item| !item.trim().is_empty())
            .map(|item| [steps(head), steps(item)].concat())
            .collect(),
    }
}

fn absolute(module: &Module, path: Module) -> Module {
    let up = path.iter().take_while(|step| *step == "super").count();
    if path[0] == "crate" { path[1..].to_vec() } else { [&module[..module.len() - up], &path[up..]].concat() }
}

/// The file that defines an item, through re-exports.
fn home(sources: &BTreeMap<Module, String>, path: &[String]) -> Module {
    let length = (0..=path.len()).rfind(|length| sources.contains_key(&path[..*length])).unwrap();
    let module = path[..length].to_vec();
    let reexports =
        sources[&module].split(';').filter_map(|statement| statement.trim().strip_prefix("pub use "));
    let found = reexports.flat_map(expand).find(|own| own.last() == path.get(length));
    found.map_or(module.clone(), |own| home(sources, &absolute(&module, own)))
}

fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let sources = sources();
    let paths = Regex::new(r"\b(?:crate|super)(?:::\w+)*(?:::\{[^}]*\}|::\w+)").unwrap();
    let children = Regex::new(r"\bmod (\w+);").unwrap();
    let of = |(module, code): (&Module, &String)| {
        let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let named = paths
            .find_iter(code)
            .flat_map(|found| expand(found.as_str()))
            .map(|path| home(&sources, &absolute(module, path)));
        // A parent that calls into its child imports it, with no `use`.
        let logic: String =
            code.split(';').filter(|statement| !statement.trim().starts_with("pub use")).collect();
        let called = children.captures_iter(code).filter(|child| logic.contains(&format!("{}::", &child[1])));
        let called = called.map(|child| [&module[..], &[child[1].to_owned()]].concat());
        (module.clone(), named.chain(called).filter(|other| other != module).collect())
    };
    sources.iter().map(of).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut left = imports();
    assert!(left[&vec!["finding".to_owned()]].contains(&vec!["infer".to_owned(), "clue".to_owned()]));
    while let Some(leaf) = left
        .iter()
        .find(|(_, used)| used.iter().all(|other| !left.contains_key(other)))
        .map(|(own, _)| own.clone())
    {
        left.remove(&leaf);
    }
    let in_use: Vec<&Module> =
        left.keys().filter(|own| left.values().any(|used| used.contains(*own))).collect();
    assert!(left.is_empty(), "a circle runs through some of {in_use:?}");
}

#[test]
fn a_module_imports_only_those_above_it() {
    let order = [
        "yaml",
        "kube",
        "api",
        "facts",
        "links",
        "infer",
        "finding",
        "policy",
        "engine",
        "report",
        "system",
        "renderers",
        "chart",
        "gitops",
        "cli",
        "fuzzing",
    ];
    let rank = |module: &Module| order.iter().position(|name| module.first().is_some_and(|own| own == name));
    for (module, used) in imports().iter().filter(|(module, _)| rank(module).is_some()) {
        assert!(used.iter().all(|other| rank(other) <= rank(module)), "{module:?} imports {used:?}");
    }
}

#[test]
fn only_the_system_module_opens_files_or_starts_processes() {
    let doors = Regex::new(
        r"\bfs\b|\bprocess::(?:\{|\*|Command)|\bstd::(?:\{|os\b)|\b(?:Tcp|Udp)\w+::|\b(?:tempfile|walkdir|rustix|signal_hook)\b|\.(?:read_dir|unpack_in)\(",
    )
    .unwrap();
    let sources = sources();
    assert!(doors.is_match(&sources[&vec!["system".to_owned(), "files".to_owned()]]));
    for (module, code) in &sources {
        let path = module.join("::");
        let is_for_tests = path.ends_with("tests") || ["cli::docs", "fuzzing"].contains(&path.as_str());
        let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        if !path.starts_with("system") && !is_for_tests {
            assert_eq!(doors.find(code).map(|door| door.as_str()), None, "in {path}");
        }
    }
}
