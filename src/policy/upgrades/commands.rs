//! The commands that get an upgrade past a refusal, and what each destroys.

use crate::kube::{Kind, Object};
use crate::links::Graph;

/// Such as `kubectl delete deployment.apps shop --namespace prod`.
pub fn kubectl<'a>(graph: &Graph<'a>, verb: &str, object: &Object<'a>) -> String {
    let mut resource = object.kind_name.to_ascii_lowercase();
    if !object.group().is_empty() {
        resource = format!("{resource}.{}", object.group());
    }
    let mut command = format!("kubectl {verb} {} {}", quoted(&resource), quoted(object.name));
    if let Some(namespace) = graph.namespace(object)
        && !object.is_cluster_wide()
    {
        command += &format!(" --namespace {}", quoted(namespace));
    }
    command
}

/// A name comes from the render, and must stay one word of the command.
fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

/// How to have the object created anew.
pub fn recreation<'a>(graph: &Graph<'a>, object: &'a Object<'a>, keeps_its_pods: bool) -> String {
    let delete = kubectl(graph, "delete", object);
    if keeps_its_pods {
        return format!(
            "run `{delete} --cascade=orphan`, then upgrade. Its pods and claims stay as they are, and it adopts them"
        );
    }
    let loss = match (object.kind, object.kind_name) {
        (_, "Job") => "That removes its pods and their logs, and the Job runs again",
        (_, "StatefulSet") => {
            "That stops its pods until the new ones are ready. Its claims stay, unless its retention policy deletes them"
        }
        (Kind::Workload, _) => "That stops its pods until the new ones are ready",
        (Kind::Service, _) => "That gives up its addresses, and any load balancer with them",
        (Kind::Binding, _) => "Its subjects lose their rights in between",
        (Kind::Definition, _) => "That DELETES every object of its kind, so back them up first",
        (_, "PersistentVolumeClaim") => {
            "That DELETES its data, unless its volume's reclaim policy is Retain, so back it up first"
        }
        (_, "PersistentVolume") => "That may DELETE its data, unless its reclaim policy is Retain",
        _ => "What needs it fails in between",
    };
    format!("run `{delete}`, then upgrade. {loss}")
}
