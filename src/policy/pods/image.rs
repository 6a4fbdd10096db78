//! An image reference that the kubelet cannot parse.

use crate::facts::image_reference::is_valid;
use crate::facts::names::is_placeholder;
use crate::finding::{Change, Finding, Proof, Proposal};
use crate::infer::Strength;
use crate::kube::Field;
use crate::links::Graph;
use crate::policy::shape::template_residue;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for pod in graph.pods().iter().filter(|pod| !pod.generated) {
        for container in pod.all_containers() {
            findings.extend(check_image(container.get("image")));
        }
    }
    findings
}

fn check_image(at: Field<'_>) -> Option<Finding> {
    let image = at.str()?;
    // OpenShift's triggers fill in a blank one.
    if is_valid(image) || image.trim().is_empty() || at.object.awaits_a_value_in(image) {
        return None;
    }
    // `ko` replaces its own references when it builds.
    if image.starts_with("ko://") || template_residue::mends(at, image) {
        return None;
    }
    let finding = Finding::error(at, "the image is no valid reference, so the pod stays in InvalidImageName");
    if let Some(proposal) = cure(at, image) {
        return Some(finding.proposing(proposal));
    }
    let finding = finding.help(advice(image));
    let is_one_word = !image.contains(['/', ':']) && image.contains(char::is_uppercase);
    if is_placeholder(image) || is_one_word {
        return Some(finding.doubting("a later step may replace it"));
    }
    Some(finding)
}

fn cure(at: Field<'_>, image: &str) -> Option<Proposal> {
    let bare = image.trim();
    let bare = bare.strip_prefix("https://").or(bare.strip_prefix("http://")).unwrap_or(bare);
    let mut same_image = bare.replace(":@sha256:", "@sha256:").replace("@@", "@");
    if !same_image.contains('@') {
        same_image = same_image.replace(":sha256:", "@sha256:");
    }
    if is_valid(&same_image) {
        return Some(
            Change::replacing("the image", at, same_image).propose(Proof::Contradiction, Strength::Misplaced),
        );
    }
    let without_gaps = same_image.trim_start_matches('/').replace("//", "/");
    if image.contains("://") || !is_valid(&without_gaps) {
        return None;
    }
    let risk = "a registry or folder may be missing there, and without it the name is someone else's image";
    Some(Change::replacing("the image", at, without_gaps).offer(risk))
}

fn advice(image: &str) -> &'static str {
    if image.starts_with(':') {
        "set the chart's value for the repository"
    } else if image.ends_with([':', '@']) {
        "set the chart's value for the tag"
    } else {
        "write it as in example.com/shop/web:1.2, with the name in lower case and a tag of letters, digits, `_`, `.` and `-`"
    }
}
