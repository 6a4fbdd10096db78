//! The API server will refuse this change to the installed object.

use super::commands;
use crate::api::update::{self, UpdateRefusal};
use crate::facts::Witness;
use crate::finding::{Change, Finding, Proof, Proposal};
use crate::infer::Strength;
use crate::kube::{Field, Kind, Object, Pointer, Selector, sha256};
use crate::links::Graph;

const SELECTOR: &str = "/spec/selector";
const CLAIM_TEMPLATES: &str = "/spec/volumeClaimTemplates";
const HELM_3_CLEARS_IT: &str = "Helm 3 clears the class all the same, as the installed render has the null too. \
    There, set the class that `kubectl get pvc` shows.";
/// A Job's name becomes the value of a label.
const LONGEST_NAME: usize = 63;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for object in graph.objects.iter().filter(|object| !object.is_context) {
        let Some(installed) = graph.installed_self(object) else { continue };
        let upgrade = Upgrade { graph, installed, object };
        for refusal in update::refusals(installed, object) {
            findings.push(upgrade.finding(&refusal));
        }
        findings.extend(upgrade.clears_default_class());
    }
    findings
}

fn field<'a>(object: &'a Object<'a>, pointer: &str) -> Field<'a> {
    Pointer::try_from(pointer.to_owned()).unwrap_or_default().get(object.root())
}

fn null_class<'a>(claim: &'a Object<'a>) -> Option<Field<'a>> {
    let (_, class) = claim.spec().entries().find(|(key, _)| *key == "storageClassName")?;
    if class.exists() { None } else { Some(class) }
}

/// An object, and its installed self.
struct Upgrade<'a> {
    graph: &'a Graph<'a>,
    installed: &'a Object<'a>,
    object: &'a Object<'a>,
}

impl<'a> Upgrade<'a> {
    fn finding(&self, refusal: &UpdateRefusal<'a>) -> Finding {
        let name = refusal.field.trim_start_matches('/').replace('/', ".").replace("~1", "/");
        let message = match refusal.because {
            Some(reason) => format!("the API server refuses this change to {name}, as {reason}"),
            None => format!("{name} differs from the installed one, and the API server refuses that change"),
        };
        let first = &refusal.differences[0];
        let was = field(self.installed, first);
        let says = if was.exists() {
            "this is what is installed"
        } else {
            "the installed one has no such field here"
        };
        let finding = Finding::error(field(self.object, first), message).because([Witness::new(was, says)]);
        let kept = match refusal.field {
            SELECTOR => self.keep_selector(),
            CLAIM_TEMPLATES => self.keep_claim_labels(refusal),
            _ => None,
        };
        if let Some(change) = kept {
            return finding
                .based_on(Strength::Chain)
                .proposing(change.propose(Proof::Refused, Strength::Chain));
        }
        let finding = finding.help(self.way_past(refusal));
        match self.rename(refusal) {
            Some(proposal) => finding.proposing(proposal),
            None => finding,
        }
    }

    fn way_past(&self, refusal: &UpdateRefusal<'a>) -> String {
        if let Some(patch) = refusal.patch {
            let command = commands::kubectl(self.graph, "patch", self.object);
            return format!(
                "run `{command} --type merge --patch '{patch}'`, then upgrade. That destroys nothing"
            );
        }
        // With another selector it would not know them again.
        let keeps_its_pods = self.object.kind_name == "StatefulSet"
            && update::refusals(self.installed, self.object).iter().all(|other| other.field != SELECTOR);
        format!(
            "keep the installed value, or {}",
            commands::recreation(self.graph, self.object, keeps_its_pods)
        )
    }

    /// If the new pods still match it, and no other workload's do.
    fn keep_selector(&self) -> Option<Change> {
        let (was, is) = (field(self.installed, SELECTOR).present()?, field(self.object, SELECTOR).present()?);
        let (selector, pod) = (Selector::of(was), self.graph.pod_of(self.object)?);
        if pod.runs_to_completion() || !selector.matches(&pod.labels) {
            return None;
        }
        let picked = self.graph.select_pods(&selector, self.graph.namespace(self.object));
        if picked.iter().any(|other| other.owner.name != self.object.name && !other.runs_to_completion()) {
            return None;
        }
        Some(Change::new(
            "the selector stays as it is installed, which the new pods still match",
            is.replace(was.json().to_json()),
        ))
    }

    /// If nothing but labels differs. The claims that exist would keep theirs anyway.
    fn keep_claim_labels(&self, refusal: &UpdateRefusal<'a>) -> Option<Change> {
        let mut templates: Vec<&str> = Vec::new();
        for difference in &refusal.differences {
            templates.push(difference.split_once("/metadata/labels")?.0);
        }
        templates.dedup();
        let mut edits = Vec::new();
        for template in templates {
            let installed = field(self.installed, template).at(&["metadata", "labels"]).json().to_json();
            let metadata = field(self.object, template).get("metadata");
            if metadata.get("labels").exists() && !installed.is_null() {
                edits.extend(metadata.get("labels").replace(installed));
            } else {
                edits.extend(metadata.merge(serde_json::json!({"labels": installed})));
            }
        }
        Some(Change::new("the claim template keeps the labels that it is installed with", edits))
    }

    /// Nothing refers to a Job or a binding by its name, so a new one can take its place.
    fn rename(&self, refusal: &UpdateRefusal<'a>) -> Option<Proposal> {
        let risk = match (self.object.kind, self.object.kind_name) {
            (Kind::Binding, _) => "its subjects get the new role, and lose the old one",
            (Kind::Workload, "Job") => "the installed Job is deleted with its logs, and the new one runs",
            _ => return None,
        };
        let suffix = &sha256(&field(self.object, refusal.field).json().to_string())[..6];
        let name = self.object.name;
        let start =
            name[..name.floor_char_boundary(LONGEST_NAME - suffix.len() - 1)].trim_end_matches(['-', '.']);
        Some(Change::replacing("the name", self.object.name_field(), format!("{start}-{suffix}")).offer(risk))
    }

    /// The cluster gives a claim with no class its default one, and a null then asks to take that away.
    fn clears_default_class(&self) -> Option<Finding> {
        if self.object.kind_name != "PersistentVolumeClaim" {
            return None;
        }
        let class = null_class(self.object)?;
        let was = self.installed.spec().get("storageClassName");
        if was.exists() && !self.installed.is_from_a_dump() {
            return None;
        }
        let message = "a null storageClassName clears the default class that the claim was given, which the API server refuses";
        let change = match was.str() {
            Some(name) => Change::new("the claim names the class that it was given", class.replace(name)),
            None if null_class(self.installed).is_some() => {
                Change::new("the null storageClassName is gone", class.remove()).noting(HELM_3_CLEARS_IT)
            }
            None => Change::new("the null storageClassName is gone", class.remove()),
        };
        let finding =
            Finding::warning(class, message).because([Witness::new(was, "this claim is installed")]);
        Some(finding.proposing(change.propose(Proof::Contradiction, Strength::Chain)))
    }
}
