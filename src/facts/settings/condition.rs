//! Whether a product row's condition holds for a container.

use serde_json::Value;
use wildmatch::WildMatch;

use super::{Scope, Setting};
use crate::facts::product::{Condition, parse_version};

/// In rising order, so that "all" is the least and "any" the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    No,
    /// No, but only because nothing is set.
    Unset,
    Unknown,
    Yes,
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

impl<'a> Scope<'_, 'a> {
    pub fn holds(&self, condition: &Condition) -> bool {
        self.weigh(condition, &mut None) == Truth::Yes
    }

    /// Adds the settings that decide it to `deciding`.
    pub fn test(&self, condition: &Condition, deciding: &mut Vec<Setting<'a>>) -> Truth {
        self.weigh(condition, &mut Some(deciding))
    }

    /// Without `deciding`, it stops once the outcome is clear, and may say `Unset` for `No`.
    fn weigh(&self, condition: &Condition, deciding: &mut Option<&mut Vec<Setting<'a>>>) -> Truth {
        let Condition {
            setting,
            is,
            default,
            image,
            command,
            versions,
            pod_label,
            mounts,
            address_has,
            always,
            all,
            any,
            not,
        } = condition;
        let mut truth = always.map_or(Truth::Yes, Truth::from);
        let mut and = |part: Truth| truth = truth.min(part);
        if !setting.is_empty() {
            let found = self.first(setting);
            and(found.as_ref().map_or(default.map_or(Truth::Unset, Truth::from), |found| compare(found, is)));
            deciding.iter_mut().for_each(|all| all.extend(found.clone()));
        }
        if !image.is_empty() {
            let (name, _) = self.settings.image;
            let matches = |pattern: &String| {
                // Compiling a pattern costs more than all else here, and few come close.
                let comes_close = || pattern.split(['*', '?']).all(|part| name.contains(part));
                pattern == name
                    || pattern.contains('*') && comes_close() && WildMatch::new(pattern).matches(name)
            };
            and(image.iter().any(matches).into());
        }
        if !command.is_empty() {
            let mut programs = self.settings.words.iter().filter(|word| !word.starts_with('-'));
            and(programs.any(|path| command.iter().any(|name| path.rsplit('/').next() == Some(name))).into());
        }
        if let Some(range) = versions {
            let version = self.settings.image.1.and_then(parse_version);
            and(version.map_or(Truth::Unknown, |version| range.matches(&version).into()));
        }
        if let Some(key) = pod_label {
            and(self.settings.pod.labels.get(key).is_some().into());
        }
        if let Some(path) = mounts {
            let found = self.settings.mounts.iter().find(|mount| mount.provides(path));
            and(if found.is_some() { Truth::Yes } else { Truth::Unset });
            let setting =
                || found.map(|mount| Setting::new(format!("the mount of {path}"), None, mount.name));
            deciding.iter_mut().for_each(|all| all.extend(setting()));
        }
        if let Some(word) = address_has {
            and(self.address.split_whitespace().any(|own| own == word).into());
        }
        let may_stop = deciding.is_none();
        let has_failed = |truth: Truth| may_stop && truth <= Truth::Unset;
        for part in all {
            if !has_failed(truth) {
                truth = truth.min(self.weigh(part, deciding));
            }
        }
        if !any.is_empty() && !has_failed(truth) {
            let best = any.iter().fold(Truth::No, |best, part| match best {
                Truth::Yes if may_stop => best,
                _ => best.max(self.weigh(part, deciding)),
            });
            truth = truth.min(best);
        }
        if let Some(part) = not.as_ref().filter(|_| !has_failed(truth)) {
            truth = truth.min(match self.weigh(part, deciding) {
                Truth::Yes => Truth::No,
                Truth::Unknown => Truth::Unknown,
                Truth::No | Truth::Unset => Truth::Yes,
            });
        }
        truth
    }

    /// Where to point when no setting decides.
    pub fn container(&self) -> crate::kube::Field<'a> {
        self.settings.container.get("image")
    }
}

fn compare(setting: &Setting<'_>, wanted: &[Value]) -> Truth {
    let Some(value) = &setting.value else { return Truth::Unknown };
    if wanted.is_empty() {
        return (!value.is_empty()).into();
    }
    if value.contains(['$', '{']) {
        return Truth::Unknown;
    }
    let is_any = |words: &[&str]| words.iter().any(|word| value.eq_ignore_ascii_case(word));
    let is_off = is_any(&["false", "f", "0", "no", "off", ""]);
    let is_on = is_any(&["true", "t", "1", "yes", "on"]) || setting.detached && !is_off;
    // Such as a list with one switch for each address.
    if wanted.iter().any(Value::is_boolean) && !is_on && !is_off {
        return Truth::Unknown;
    }
    let matches = |wanted: &Value| match wanted {
        Value::Bool(true) => is_on,
        Value::Bool(false) => is_off,
        Value::String(word) => is_any(&[word]),
        other => is_any(&[&other.to_string()]),
    };
    wanted.iter().any(matches).into()
}
