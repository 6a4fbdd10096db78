//! What stays the same about a finding when lines move, documents are reordered or a chart's version changes.

use super::baseline::Known;
use crate::engine::{Outcome, Verdict, qualified};
use crate::kube::{sha256, split_api_version};
use crate::yaml::{Data, child_pointer, steps};

pub fn of(scope: &str, outcome: &Outcome<'_>, verdict: &Verdict<'_>) -> Known {
    let place = &verdict.finding.place;
    let render = outcome.render_of(place.object);
    let (identity, value) = (render.identity(place.object), render.value(place.object));
    let name = qualified(identity.namespace.as_deref(), &lasting_name(&identity.name, value));
    let (policy, object) = (verdict.policy.id().to_owned(), format!("{} {name}", identity.kind));
    let path = lasting_path(value, &place.pointer);
    let parts = [scope, &policy, split_api_version(&identity.api_version).0, &object, &path];
    let fingerprint = sha256(&parts.join("\0"))[..20].to_owned();
    Known { scope: scope.to_owned(), object, policy, path, fingerprint, ..Known::default() }
}

/// Without the version that a Job's name often holds, or the hash that Kustomize's generators add.
fn lasting_name(name: &str, object: &Data) -> String {
    let label = |key: &str| object["metadata"]["labels"][key].as_str().unwrap_or_default();
    let of_chart = |key: &str| {
        let mut tails = label(key).match_indices('-').map(|(at, _)| &label(key)[at + 1..]);
        tails.find(|tail| {
            tail.contains('.') && tail.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
        })
    };
    let versions = [of_chart("helm.sh/chart"), of_chart("chart"), Some(label("app.kubernetes.io/version"))];
    let mut name = name.to_owned();
    for version in versions.into_iter().flatten().filter(|version| version.contains('.')) {
        let version = version.trim_start_matches('v');
        name = name.replace(version, "*").replace(&version.replace('.', "-"), "*");
    }
    let is_hash = |word: &str| word.len() == 10 && word.chars().all(|c| "2456789bcdfghkmt".contains(c));
    name.rsplit_once('-')
        .filter(|(_, last)| is_hash(last))
        .map_or(name.clone(), |(stem, _)| format!("{stem}-*"))
}

/// With each list item called by its name, where it has one.
fn lasting_path(mut value: &Data, pointer: &str) -> String {
    steps(pointer).fold(String::new(), |path, step| {
        let Some(item) = value.item(&step) else {
            value = &value[step.as_str()];
            return child_pointer(&path, &step);
        };
        value = item;
        let name = ["name", "port", "host", "path"].iter().find_map(|key| item[*key].as_str());
        child_pointer(&path, name.unwrap_or(&step))
    })
}
