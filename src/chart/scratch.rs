//! A scratch copy of a chart, with its subcharts unpacked. The user's own is never written to.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::renderers::chart_files::{self, MAX_DEPTH, dependencies, name_of};
use crate::renderers::manifests::{self, text};
use crate::renderers::values;
use crate::system::folder;

pub struct Chart {
    pub name: String,
    pub folder: PathBuf,
    /// Where the user has it. `None` inside an archive.
    original: Option<PathBuf>,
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
            let uses = listed.iter().filter(|dependency| dependency["name"] == name);
            let mut keys: Vec<&str> =
                uses.map(|dependency| text(&dependency["alias"]).unwrap_or(&name)).collect();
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
        Self { name: name_of(&folder), folder, original, subcharts }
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
        if let Ok(mut own) = values::read_values(&self.folder.join("values.yaml")) {
            // A parent that lists a subchart's key with nothing below it keeps the subchart's values.
            own.as_object_mut()
                .into_iter()
                .for_each(|own| own.retain(|key, value| !value.is_null() || defaults[key].is_null()));
            values::merge(&mut defaults, &own);
        }
        defaults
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
        self.subcharts.iter().any(|(own, _)| own == key)
    }

    /// The chart that holds the template of this name, and the key of its values.
    pub fn holder(&self, template: &str) -> (&Self, values::Key) {
        let within = template.split_once('/').and_then(|(_, rest)| rest.strip_prefix("charts/"));
        let found = self.subcharts.iter().find_map(|(key, subchart)| {
            let (chart, below) = subchart.holder(within.filter(|rest| rest.starts_with(&format!("{key}/")))?);
            Some((chart, [vec![key.clone()], below].concat()))
        });
        found.unwrap_or((self, Vec::new()))
    }

    /// Every file that may be rendered, in subcharts too.
    pub fn templates(&self) -> Vec<Template> {
        self.templates_as(&self.name)
    }

    fn templates_as(&self, prefix: &str) -> Vec<Template> {
        let files = folder::list(&self.folder).unwrap_or_default().files.into_iter();
        let own = files.filter_map(|copy| {
            let path = copy.strip_prefix(&self.folder).ok()?;
            let is_below = path.components().count() > 1
                && !["charts", "ci", "tests"].iter().any(|own| path.starts_with(own));
            let original = self.original.as_ref().map(|folder| folder.join(path));
            is_below.then(|| Template {
                name: format!("{prefix}/{}", path.display()),
                original,
                copy: copy.clone(),
            })
        });
        let below = self
            .subcharts
            .iter()
            .flat_map(|(key, chart)| chart.templates_as(&format!("{prefix}/charts/{key}")));
        own.chain(below).collect()
    }
}

impl Template {
    /// Empty for a file that is no text.
    pub fn text(&self) -> String {
        String::from_utf8(manifests::bytes(&self.copy).unwrap_or_default()).unwrap_or_default()
    }
}
