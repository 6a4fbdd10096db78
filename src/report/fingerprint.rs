//! What stays the same about a finding when lines move, documents are reordered or a chart's version changes.

use super::baseline::Known;
use crate::engine::{Outcome, Verdict, qualified};
use crate::kube::{sha256, split_api_version};
use crate::yaml::{Data, push_step, steps};

/// 80 bits, so that no two findings of a baseline share a fingerprint.
const FINGERPRINT_DIGITS: usize = 20;
/// The hash that Kustomize appends to a generated name has this length, and only these characters.
const KUSTOMIZE_HASH_LENGTH: usize = 10;
const KUSTOMIZE_HASH_CHARACTERS: &str = "2456789bcdfghkmt";

pub fn of(scope: &str, outcome: &Outcome<'_>, verdict: &Verdict<'_>) -> Known {
    let place = &verdict.finding.place;
    let render = outcome.render_of(place.object);
    let (identity, value) = (render.identity(place.object), render.value(place.object));
    let name = qualified(identity.namespace.as_deref(), &lasting_name(&identity.name, value));
    let (policy, object) = (verdict.policy.id().to_owned(), format!("{} {name}", identity.kind));
    let path = lasting_path(value, &place.pointer);
    let parts = [scope, &policy, split_api_version(&identity.api_version).0, &object, &path];
    let fingerprint = sha256(&parts.join("\0"))[..FINGERPRINT_DIGITS].to_owned();
    Known { scope: scope.to_owned(), object, policy, path, fingerprint, ..Known::default() }
}

/// Without the version that a Job's name often holds, or the hash that Kustomize's generators add.
fn lasting_name(name: &str, object: &Data) -> String {
    let labels = &object["metadata"]["labels"];
    let versions = [
        labels["helm.sh/chart"].as_str().and_then(chart_version),
        labels["chart"].as_str().and_then(chart_version),
        labels["app.kubernetes.io/version"].as_str(),
    ];
    let mut name = name.to_owned();
    for version in versions.into_iter().flatten().filter(|version| version.contains('.')) {
        let version = version.trim_start_matches('v');
        name = name.replace(version, "*").replace(&version.replace('.', "-"), "*");
    }
    match name.rsplit_once('-') {
        Some((stem, last)) if is_kustomize_hash(last) => format!("{stem}-*"),
        _ => name,
    }
}

/// `1.2.3` from `shop-1.2.3`.
fn chart_version(label: &str) -> Option<&str> {
    let mut tails = label.match_indices('-').map(|(at, _)| &label[at + 1..]);
    tails.find(|tail| {
        tail.contains('.') && tail.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
    })
}

fn is_kustomize_hash(word: &str) -> bool {
    word.len() == KUSTOMIZE_HASH_LENGTH && word.chars().all(|c| KUSTOMIZE_HASH_CHARACTERS.contains(c))
}

/// With each list item called by its name, where it has one.
fn lasting_path(mut value: &Data, pointer: &str) -> String {
    let mut path = String::new();
    for step in steps(pointer) {
        let Some(item) = value.item(&step) else {
            value = &value[step.as_str()];
            push_step(&mut path, &step);
            continue;
        };
        value = item;
        let name = ["name", "port", "host", "path"].iter().find_map(|key| item[*key].as_str());
        push_step(&mut path, name.unwrap_or(&step));
    }
    path
}
