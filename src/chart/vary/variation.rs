//! One change that a user may make to a chart's release.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::renderers::helm::Release;
use crate::renderers::settings::Setting;
use crate::renderers::values::{Key, ValuesFile};

/// Variations, by their places in the list of all.
pub type Set = BTreeSet<usize>;

/// A flag of ours, and its value.
pub type Flag = (&'static str, String);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    /// A file of the chart's `ci/` folder.
    File,
    Name,
    Choice,
    Api,
    Port,
    On,
    /// It fills an empty value with what Kubernetes takes there.
    Sample,
    /// It fills one as a comment in values.yaml does.
    Example,
    /// It fills one with something made up, of a likely shape.
    Guess,
    Off,
}

impl Family {
    /// Such a change seldom hides the fault of another, so any number can share a render.
    pub fn is_passive(self) -> bool {
        matches!(self, Self::Port | Self::Sample | Self::Example | Self::Guess)
    }

    /// What it holds may name things that a user would bring along.
    pub fn is_made_up(self) -> bool {
        matches!(self, Self::Example | Self::Guess)
    }
}

#[derive(Debug)]
pub enum Change {
    Set(Key, Value),
    /// Its path as the user has it, and its values.
    File(String, ValuesFile),
    Release(String),
    Namespace(String),
    Api(String),
}

/// What about a value may not be as the templates expect.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    None,
    /// It is a list, map or text as it should be, but may hold the wrong things.
    Content,
    /// As where `false` stands for a map that is not set.
    Type,
}

/// One way to the lines that read a value.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Way {
    /// The variation itself, and those that lead there.
    pub needs: Set,
    /// Those that would lead away.
    pub spoilers: Set,
}

#[derive(Debug)]
pub struct Variation {
    pub change: Change,
    pub family: Family,
    pub doubt: Doubt,
    pub is_of_subchart: bool,
    /// The likeliest first. There is at least one.
    pub ways: Vec<Way>,
    /// Those that read it.
    pub templates: BTreeSet<String>,
}

impl Variation {
    pub fn key(&self) -> &[String] {
        if let Change::Set(key, _) = &self.change { key } else { &[] }
    }

    pub fn value(&self) -> &Value {
        if let Change::Set(_, value) = &self.change { value } else { &Value::Null }
    }

    pub fn apply(&self, release: &mut Release) {
        match &self.change {
            Change::Set(..) => release.settings.extend(self.settings()),
            Change::File(_, file) => release.files.push(file.clone()),
            Change::Release(name) => release.name.clone_from(name),
            Change::Namespace(name) => release.namespace.clone_from(name),
            Change::Api(version) => release.api_versions.push(version.clone()),
        }
    }

    /// Just what its flags give, so that a command can repeat the render.
    fn settings(&self) -> Vec<Setting> {
        let mut settings = Setting::new(self.key(), self.value().clone()).scalars();
        for setting in settings.iter_mut().filter(|setting| setting.value.is_f64()) {
            setting.value = setting.value.to_string().into();
        }
        settings
    }

    /// The flags of ours that make it, each with its value.
    pub fn flags(&self) -> Vec<Flag> {
        let flag = match &self.change {
            Change::Set(..) => return self.flags_that_set(),
            Change::File(path, _) => ("--values", path.clone()),
            Change::Release(name) => ("--release", name.clone()),
            Change::Namespace(name) => ("--namespace", name.clone()),
            Change::Api(version) => ("--api-versions", version.clone()),
        };
        vec![flag]
    }

    fn flags_that_set(&self) -> Vec<Flag> {
        let (settings, mut flags) = (self.settings(), Vec::new());
        for flag in ["--set", "--set-string"] {
            let given = settings.iter().filter(|setting| setting.flag() == flag);
            let line = Vec::from_iter(given.map(Setting::to_string)).join(",");
            if !line.is_empty() {
                flags.push((flag, line));
            }
        }
        flags
    }

    pub fn labels(&self) -> Vec<String> {
        let mut labels = Vec::new();
        for (flag, value) in self.flags() {
            labels.push(if flag == "--set" { value } else { format!("{flag}={value}") });
        }
        labels
    }

    /// Its labels, without what a sample holds.
    pub fn name(&self) -> String {
        if self.family == Family::Sample || self.family.is_made_up() {
            return self.key().join(".");
        }
        self.labels().join(" ")
    }
}
