//! Whether a product row's condition holds for a container.

use serde_json::Value;

use super::key::Key;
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

/// What the outcome of a condition rests on.
#[derive(Default)]
pub struct Grounds<'a> {
    /// The first setting that has a say in it.
    pub setting: Option<Setting<'a>>,
    /// It rests on a file or on the lack of a setting, so that a setting which we cannot read may change it.
    pub can_be_overridden: bool,
}

impl<'a> Grounds<'a> {
    fn add(&mut self, other: Self) {
        self.setting = self.setting.take().or(other.setting);
        self.can_be_overridden |= other.can_be_overridden;
    }
}

impl<'a> Scope<'_, 'a> {
    pub fn holds(&self, condition: &Condition) -> bool {
        self.weigh(condition, Truth::Unset, &mut Grounds::default()) == Truth::Yes
    }

    pub fn test(&self, condition: &Condition) -> (Truth, Grounds<'a>) {
        let mut grounds = Grounds::default();
        let truth = self.weigh(condition, Truth::No, &mut grounds);
        (truth, grounds)
    }

    /// It stops once the outcome has sunk to `settled`, as most conditions fail at their first part.
    fn weigh(&self, condition: &Condition, settled: Truth, grounds: &mut Grounds<'a>) -> Truth {
        let mut truth = self.test_container(condition);
        if truth > settled && !condition.setting.is_empty() {
            truth = truth.min(self.test_setting(condition, grounds));
        }
        if let Some(path) = &condition.mounts {
            truth = truth.min(self.test_mount(path, grounds));
        }
        for part in &condition.all {
            if truth > settled {
                truth = truth.min(self.weigh(part, settled, grounds));
            }
        }
        if truth > settled && !condition.any.is_empty() {
            truth = truth.min(self.weigh_any(&condition.any, settled, grounds));
        }
        if truth > settled
            && let Some(part) = &condition.not
        {
            truth = truth.min(match self.weigh(part, settled, grounds) {
                Truth::Yes => Truth::No,
                Truth::Unknown => Truth::Unknown,
                Truth::No | Truth::Unset => Truth::Yes,
            });
        }
        truth
    }

    /// One part that holds is enough, and is then the only ground.
    fn weigh_any(&self, parts: &[Condition], settled: Truth, grounds: &mut Grounds<'a>) -> Truth {
        let mut best = Truth::No;
        let mut of_all = Grounds::default();
        for part in parts {
            let mut of_part = Grounds::default();
            best = best.max(self.weigh(part, settled, &mut of_part));
            if best == Truth::Yes {
                grounds.add(of_part);
                return best;
            }
            of_all.add(of_part);
        }
        grounds.add(of_all);
        best
    }

    /// The parts that no setting can change.
    fn test_container(&self, condition: &Condition) -> Truth {
        let settings = self.settings;
        if condition.always == Some(false) {
            return Truth::No;
        }
        if !condition.image.is_empty() && !condition.image.iter().any(|pattern| settings.image.is(pattern)) {
            return Truth::No;
        }
        if !condition.command.is_empty() && !condition.command.iter().any(|name| settings.starts(name)) {
            return Truth::No;
        }
        if condition.pod_label.as_ref().is_some_and(|key| settings.pod.labels.get(key).is_none()) {
            return Truth::No;
        }
        if let Some(wanted) = &condition.address_has
            && !self.address.split_whitespace().any(|word| word == wanted)
        {
            return Truth::No;
        }
        let Some(range) = &condition.versions else { return Truth::Yes };
        match settings.image.tag.and_then(parse_version) {
            Some(version) => range.matches(&version).into(),
            None => Truth::Unknown,
        }
    }

    fn test_setting(&self, condition: &Condition, grounds: &mut Grounds<'a>) -> Truth {
        let Some((setting, is_outranked)) = self.first_and_rank(&condition.setting) else {
            grounds.can_be_overridden = true;
            return condition.default.map_or(Truth::Unset, Truth::from);
        };
        let truth = match &condition.lists {
            Some(item) => lists(&setting, item),
            None => compare(&setting, &condition.is),
        };
        // Where any value will do, it does not matter which of the settings has it.
        let can_be_overridden = self.can_be_overridden(&setting) || is_outranked && !condition.is.is_empty();
        grounds.add(Grounds { setting: Some(setting), can_be_overridden });
        truth
    }

    /// The first that is set, and whether another would go before it.
    fn first_and_rank(&self, keys: &[Key]) -> Option<(Setting<'a>, bool)> {
        keys.iter().enumerate().find_map(|(rank, key)| Some((self.get(key)?, rank > 0)))
    }

    fn test_mount(&self, path: &str, grounds: &mut Grounds<'a>) -> Truth {
        let Some(mount) = self.settings.mounts.iter().find(|mount| mount.provides(path)) else {
            return Truth::Unset;
        };
        let setting = Setting::new(format!("the mount of {path}"), None, mount.name);
        grounds.add(Grounds { setting: Some(setting), can_be_overridden: false });
        Truth::Yes
    }
}

fn lists(setting: &Setting<'_>, wanted: &str) -> Truth {
    match &setting.value {
        Some(list) => list.split(',').any(|item| item.trim() == wanted).into(),
        None => Truth::Unknown,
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
    for wanted in wanted {
        let matches = match wanted {
            Value::Bool(wanted) => match as_switch(value, setting.detached) {
                Some(is_on) => is_on == *wanted,
                None => return Truth::Unknown,
            },
            Value::String(word) => value.eq_ignore_ascii_case(word),
            other => value.eq_ignore_ascii_case(&other.to_string()),
        };
        if matches {
            return Truth::Yes;
        }
    }
    Truth::No
}

/// The word after a switch may be an argument of its own, and the switch is then on.
fn as_switch(value: &str, detached: bool) -> Option<bool> {
    match value.to_ascii_lowercase().as_str() {
        "false" | "f" | "0" | "no" | "off" | "" => Some(false),
        "true" | "t" | "1" | "yes" | "on" => Some(true),
        _ if detached => Some(true),
        _ => None,
    }
}
