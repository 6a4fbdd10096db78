//! The files that Flux leaves out of a git source. Read in fluxcd/pkg, sourceignore.

use std::path::Path;

use anyhow::{Context, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::manifests;
use crate::system::folder;

/// The rules of a source, the weakest first.
#[derive(Debug, Clone, Default)]
pub struct SourceIgnore(Vec<Gitignore>);

impl SourceIgnore {
    /// From each `.sourceignore` below the top of a source.
    pub fn read(top: &Path) -> Result<Self> {
        let mut files = folder::find(top, &[".sourceignore"]);
        files.sort_by_key(|file| file.components().count());
        let mut rules = Self::default();
        for file in files {
            let lines = String::from_utf8_lossy(&manifests::bytes(&file)?).into_owned();
            rules = rules.with(file.parent().unwrap_or(top), &lines).with_context(|| folder::shown(&file))?;
        }
        Ok(rules)
    }

    pub fn with(mut self, folder: &Path, lines: &str) -> Result<Self> {
        let mut builder = GitignoreBuilder::new(folder);
        for (index, line) in lines.trim_start_matches('\u{feff}').lines().enumerate() {
            builder.add_line(None, line).with_context(|| format!("line {}", index + 1))?;
        }
        self.0.push(builder.build()?);
        Ok(self)
    }

    pub fn ignores(&self, file: &Path) -> bool {
        for rules in self.0.iter().rev().filter(|rules| file.starts_with(rules.path())) {
            let matched = rules.matched_path_or_any_parents(file, false);
            if !matched.is_none() {
                return matched.is_ignore();
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::SourceIgnore;

    #[test]
    fn a_later_rule_takes_back_an_earlier() {
        let rules = SourceIgnore::default().with(Path::new("/top"), "/*\r\n!/apps/\r\n").unwrap();
        let rules = rules.with(Path::new("/top/apps"), "drafts/\n").unwrap();
        let ignored = ["/top/docs/a.yaml", "/top/apps/a.yaml", "/top/apps/drafts/a.yaml", "/other/a.yaml"]
            .map(|file| rules.ignores(Path::new(file)));
        assert_eq!(ignored, [true, false, true, false]);
    }
}
