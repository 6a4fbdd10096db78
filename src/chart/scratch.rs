//! A scratch copy of a chart, with its subcharts unpacked. The user's own is never written to.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::renderers::chart_files::{self, MAX_DEPTH, dependencies, name_of};
use crate::renderers::manifests::{self, text};
use crate::renderers::values;
use crate::report::audit::Trace;
use crate::system::folder;

pub struct Chart {
    pub name: String,
    pub folder: PathBuf,
    /// Its values.yaml, with the comments.
    pub values_text: String,
    /// Where the user has it. `None` inside an archive.
    pub original: Option<PathBuf>,
    /// Each under the name that its parent gives it.
    subcharts: Vec<(String, Chart)>,
}

/// A template of a chart.
pub struct Template {
    /// As in Helm's `# Source:`.
    pub name: String,
    pub copy: PathBuf,
    pub original: Option<PathBuf>,
}

impl Chart {
    /// `original` is the folder that the user would edit.
    pub fn open(copy: &Path, original: Option<&Path>) -> Self {
        Self::read(copy.to_owned(), original.map(Path::to_owned), 0)
    }

    fn read(folder: PathBuf, original: Option<PathBuf>, depth: usize) -> Self {
        let original = original.filter(|path| path.is_dir());
        let (listed, mut subcharts) = (dependencies(&folder), Vec::new());
        let below = if depth < MAX_DEPTH { chart_files::subcharts(&folder) } else { Vec::new() };
        for path in below {
            let name = name_of(&path);
            let mut keys = Vec::new();
            for dependency in listed.iter().filter(|dependency| dependency["name"] == name) {
                keys.push(text(&dependency["alias"]).unwrap_or(&name));
            }
            if keys.is_empty() {
                keys.push(&name);
            }
            let original = original
                .as_ref()
                .zip(path.file_name())
                .map(|(parent, step)| parent.join("charts").join(step));
            for key in keys {
                subcharts.push((key.to_owned(), Self::read(path.clone(), original.clone(), depth + 1)));
            }
        }
        let values_text = text_of(&folder.join("values.yaml"));
        Self { name: name_of(&folder), folder, values_text, original, subcharts }
    }

    /// The user's folder if there is one, which also has what `.helmignore` leaves out of the copy.
    pub fn fullest_folder(&self) -> &Path {
        self.original.as_deref().unwrap_or(&self.folder)
    }

    /// Its own, over those of its subcharts.
    pub fn defaults(&self) -> Value {
        let mut defaults = values::none();
        for (key, subchart) in &self.subcharts {
            defaults[key] = subchart.defaults();
        }
        if let Ok(Value::Object(mut declared)) = values::read_values(&self.folder.join("values.yaml")) {
            // A parent that lists a subchart's key with nothing below it keeps the subchart's values.
            declared.retain(|key, value| !value.is_null() || defaults[key].is_null());
            values::merge(&mut defaults, &declared.into());
        }
        defaults
    }

    /// Whether its values.yaml offers a key of this name as `# name:`.
    pub fn has_in_a_comment(&self, name: &str) -> bool {
        let mut comments = self.values_text.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
        comments.any(|comment| comment.trim_start_matches(['#', ' ']).starts_with(&format!("{name}:")))
    }

    /// The keys that switch its subcharts on, at any depth.
    pub fn conditions(&self) -> Vec<values::Key> {
        let mut conditions = Vec::new();
        for dependency in dependencies(&self.folder) {
            let paths = text(&dependency["condition"]).into_iter().flat_map(|paths| paths.split(','));
            conditions.extend(paths.map(|path| path.trim().split('.').map(str::to_owned).collect()));
        }
        for (key, subchart) in &self.subcharts {
            conditions
                .extend(subchart.conditions().into_iter().map(|below| [vec![key.clone()], below].concat()));
        }
        conditions
    }

    pub fn has_subchart(&self, key: &str) -> bool {
        self.subcharts.iter().any(|(name, _)| name == key)
    }

    /// The chart that holds the template of this name, and the key of its values.
    pub fn holder(&self, template: &str) -> (&Self, values::Key) {
        let within = template.split_once('/').and_then(|(_, rest)| rest.strip_prefix("charts/"));
        for (key, subchart) in &self.subcharts {
            if let Some(within) = within
                && within.starts_with(&format!("{key}/"))
            {
                let (chart, below) = subchart.holder(within);
                return (chart, [vec![key.clone()], below].concat());
            }
        }
        (self, Vec::new())
    }

    pub fn template(&self, name: &str) -> Option<Template> {
        self.templates().into_iter().find(|template| template.name == name)
    }

    /// Every file that may be rendered, in subcharts too.
    pub fn templates(&self) -> Vec<Template> {
        self.templates_as(&self.name)
    }

    fn templates_as(&self, prefix: &str) -> Vec<Template> {
        let mut templates = Vec::new();
        for copy in folder::list(&self.folder).unwrap_or_default().files {
            let Ok(path) = copy.strip_prefix(&self.folder) else { continue };
            if path.components().count() > 1
                && !["charts", "ci", "tests"].iter().any(|top| path.starts_with(top))
            {
                let original = self.original.as_ref().map(|folder| folder.join(path));
                templates.push(Template { name: format!("{prefix}/{}", path.display()), original, copy });
            }
        }
        for (key, subchart) in &self.subcharts {
            templates.extend(subchart.templates_as(&format!("{prefix}/charts/{key}")));
        }
        templates
    }
}

impl Template {
    /// As a report cites and shows a line of it.
    pub fn trace(&self, line: Option<usize>) -> Trace {
        let text = self.text();
        let written = line.and_then(|line| text.lines().nth(line.checked_sub(1)?));
        Trace {
            file: self.original.as_deref().map(folder::shown),
            line,
            written: written.map(str::to_owned),
            ..Trace::default()
        }
    }

    /// Empty for a file that is no text.
    pub fn text(&self) -> String {
        text_of(&self.copy)
    }
}

fn text_of(file: &Path) -> String {
    String::from_utf8(manifests::bytes(file).unwrap_or_default()).unwrap_or_default()
}
