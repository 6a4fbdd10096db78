//! The manual's picture and links. tests/e2e/test_manual.py runs its commands.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use regex::Regex;

use crate::support::root;

#[test]
fn the_picture_shows_what_check_prints() {
    let mut check = Command::new(env!("CARGO_BIN_EXE_kubemend"));
    check.current_dir(root()).env_clear().env("CLICOLOR_FORCE", "1").args(["check", "examples/broken.yaml"]);
    let printed = String::from_utf8(check.assert().code(1).get_output().stdout.clone()).unwrap();
    let picture =
        anstyle_svg::Term::new().render_svg(&format!("$ kubemend check examples/broken.yaml\n{printed}"));
    let path = root().join("docs/finding.svg");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &picture).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == picture, "docs/finding.svg is stale: run scripts/picture");
}

fn anchors(page: &Path) -> Vec<String> {
    let mut anchors = Vec::new();
    for line in fs::read_to_string(page).unwrap().lines().filter(|line| line.starts_with('#')) {
        let mut anchor = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        anchor.retain(|character| character.is_alphanumeric() || character == '-');
        anchors.push(anchor);
    }
    anchors
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut pages: Vec<PathBuf> = Vec::new();
    for folder in [root(), &root().join("docs")] {
        pages.extend(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    }
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    let link = Regex::new(r"\]\(([^)#:]*)(?:#([^)]+))?\)").unwrap();
    let mut broken = Vec::new();
    for page in &pages {
        for found in link.captures_iter(&fs::read_to_string(page).unwrap()) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let anchor = found.get(2).map(|anchor| anchor.as_str().to_owned());
            if !target.exists() || anchor.is_some_and(|anchor| !anchors(&target).contains(&anchor)) {
                broken.push(format!("{}: {}", page.display(), &found[0]));
            }
        }
    }
    assert!(pages.len() > 1 && broken.is_empty(), "{broken:#?}");
}
