//! A chart's `.helmignore`, as Helm 3.19 and 4.2 apply it.

use std::path::Path;

use anyhow::{Context, Result, bail};
use globset::{GlobBuilder, GlobMatcher};

pub const FILE_NAME: &str = ".helmignore";
const HIDDEN_TEMPLATES: &str = "templates/.?*";

/// The rules of one `.helmignore`.
pub struct Rules(Vec<Rule>);

/// One line of a `.helmignore`.
struct Rule {
    glob: GlobMatcher,
    is_negated: bool,
    is_for_folders: bool,
    /// Without a slash, it matches the last step of a path.
    is_for_names: bool,
}

impl Rules {
    pub fn parse(text: &str) -> Result<Self> {
        let mut rules = Vec::new();
        let lines = text.trim_start_matches('\u{feff}').lines().chain([HIDDEN_TEMPLATES]);
        for (index, line) in lines.map(str::trim).enumerate() {
            if !line.is_empty() && !line.starts_with('#') {
                rules.push(Rule::parse(line).with_context(|| format!("{FILE_NAME}:{}", index + 1))?);
            }
        }
        Ok(Self(rules))
    }

    /// `path` starts at the top of the chart.
    pub fn ignore(&self, path: &Path, is_folder: bool) -> bool {
        // Unlike git's, a negated rule takes nothing back: it ignores all that it does not match.
        self.0.iter().any(|rule| rule.matches(path, is_folder) != rule.is_negated)
    }
}

impl Rule {
    fn parse(line: &str) -> Result<Self> {
        if line.contains("**") {
            bail!("Helm takes no `**`");
        }
        let pattern = line.strip_prefix('!').unwrap_or(line);
        let pattern = pattern.strip_suffix('/').unwrap_or(pattern);
        // Braces are plain characters to Helm.
        let escaped = pattern.trim_start_matches('/').replace('{', "\\{").replace('}', "\\}");
        let Ok(glob) = GlobBuilder::new(&escaped).literal_separator(true).backslash_escape(true).build()
        else {
            bail!("the pattern is malformed");
        };
        Ok(Self {
            glob: glob.compile_matcher(),
            is_negated: line.starts_with('!'),
            is_for_folders: line.ends_with('/'),
            is_for_names: !pattern.contains('/'),
        })
    }

    fn matches(&self, path: &Path, is_folder: bool) -> bool {
        if self.is_for_folders && !is_folder {
            return false;
        }
        match path.file_name() {
            Some(name) if self.is_for_names => self.glob.is_match(name),
            _ => self.glob.is_match(path),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Rules;

    #[test]
    fn rules_match_names_paths_and_folders() {
        let rules = Rules::parse("# notes\n*.md\n/top.txt\nci/*.yaml\nbuild/\n").unwrap();
        for path in ["README.md", "docs/a.md", "top.txt", "ci/a.yaml", "templates/.swp"] {
            assert!(rules.ignore(path.as_ref(), false), "{path}");
        }
        for path in ["files/top.txt", "ci/deep/a.yaml", "build", "templates/a.yaml"] {
            assert!(!rules.ignore(path.as_ref(), false), "{path}");
        }
        assert!(rules.ignore("files/build".as_ref(), true));
        assert!(Rules::parse("*.txt\n!a.txt").unwrap().ignore("Chart.yaml".as_ref(), false));
    }
}
