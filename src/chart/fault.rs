//! Tells whether two renders of a chart have the same fault, whatever their objects are named.

use std::collections::BTreeSet;

use super::crash::Crash;
use crate::engine::{Outcome, Verdict};
use crate::policy::TEMPLATE_ERROR;
use crate::yaml::{child_pointer, steps};

/// Lists whose items a chart names alike under any values.
const NAMED_LISTS: [&str; 3] = ["/ports", "/env", "/volumeMounts"];

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fault {
    pub policy: String,
    pub template: String,
    path: String,
}

impl Fault {
    pub fn of(outcome: &Outcome<'_>, verdict: &Verdict<'_>) -> Self {
        let place = &verdict.finding.place;
        let render = outcome.render_of(place.object);
        let (mut path, mut value) = (String::new(), render.value(place.object));
        for step in steps(&place.pointer) {
            let item = value.item(&step);
            let name = match item {
                None => step.as_str(),
                Some(item) if NAMED_LISTS.iter().any(|list| path.ends_with(list)) => {
                    item["name"].as_str().unwrap_or("*")
                }
                Some(_) => "*",
            };
            path = child_pointer(&path, name);
            value = item.unwrap_or(&value[step.as_str()]);
        }
        Self {
            policy: verdict.policy.id().to_owned(),
            template: render.template(place.object).unwrap_or_default().to_owned(),
            path,
        }
    }

    /// `number` tells apart the crashes that Helm words alike.
    pub fn of_crash(crash: &Crash, number: usize) -> Self {
        let path = format!("{} {number}", crash.expression.as_deref().unwrap_or_default());
        Self { policy: TEMPLATE_ERROR.to_owned(), template: crash.template.clone(), path }
    }

    pub fn all(outcome: &Outcome<'_>) -> BTreeSet<Self> {
        outcome.verdicts.iter().map(|verdict| Self::of(outcome, verdict)).collect()
    }
}
