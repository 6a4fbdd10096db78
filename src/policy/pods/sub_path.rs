//! A mount's `subPath` is no file of its ConfigMap or Secret, so the container gets an empty folder there.

use crate::facts::names::{self, within};
use crate::facts::{Mount, Pod, Witness};
use crate::finding::{Change, Finding, Proof};
use crate::infer::{Strength, object};
use crate::kube::Field;
use crate::links::{Graph, Members, members_of};

/// A file of a volume, and where its name stands.
type File<'a> = (&'a str, Field<'a>);

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for pod in graph.pods().iter().filter(|pod| !pod.generated) {
        for container in pod.all_containers() {
            for mount in container.get("volumeMounts").items() {
                findings.extend(check_mount(graph, pod, container, mount));
            }
        }
    }
    findings
}

fn check_mount<'a>(
    graph: &'a Graph<'a>,
    pod: &'a Pod<'a>,
    container: Field<'a>,
    mount: Field<'a>,
) -> Option<Finding> {
    let at = mount.get("subPath");
    let wanted = at.str()?.trim_start_matches("./").trim_end_matches('/');
    if wanted.is_empty() || wanted == "." || wanted.starts_with(['/']) || wanted.starts_with("..") {
        return None;
    }
    let volume = pod.volumes().find(|volume| volume.get("name").json() == mount.get("name").json())?;
    let files = files_of(graph, volume)?;
    let is_there =
        files.iter().any(|(file, _)| within(file, wanted).is_some() || pod.owner.awaits_a_value_in(file));
    if is_there || pod.owner.awaits_a_value_in(wanted) {
        return None;
    }
    let message =
        format!("the subPath \"{wanted}\" is no file of the volume, so an empty folder is mounted there");
    let mut unused = files.clone();
    unused.retain(|(file, _)| {
        let mut mounts = container.get("volumeMounts").items();
        !mounts.any(|other| {
            other.get("name").json() == mount.get("name").json() && other.get("subPath").str() == Some(file)
        })
    });
    let mounted_as = mount.get("mountPath").str()?.rsplit('/').next()?;
    let named_by_path = unused.iter().find(|(file, _)| *file == mounted_as);
    let Some(&(file, key)) = named_by_path.or_else(|| sole_lookalike(&unused, wanted)) else {
        // Beside a mount that works, it belongs to a feature that is off.
        if unused.len() < files.len() {
            return None;
        }
        return Some(Finding::warning(at, message).help("name one of its keys, or drop the mount"));
    };
    let change = Change::replacing("the subPath", at, file);
    let finding = if named_by_path.is_some() {
        Finding::error(at, message)
            .because([Witness::new(key, "the mount's path ends in this name")])
            .based_on(Strength::Agreement)
            .proposing(change.propose(Proof::ClosedReference, Strength::Agreement))
    } else {
        Finding::warning(at, message)
            .because([Witness::new(key, "this name is alike")])
            .based_on(Strength::Likeness)
            .proposing(change.propose(Proof::ClosedReference, Strength::Likeness))
    };
    Some(finding)
}

fn sole_lookalike<'f, 'a>(files: &'f [File<'a>], wanted: &str) -> Option<&'f File<'a>> {
    let mut alike =
        files.iter().filter(|(file, _)| stem(file) == stem(wanted) || names::is_misspelling(file, wanted));
    let first = alike.next()?;
    if alike.next().is_none() { Some(first) } else { None }
}

/// `None` unless all of the volume's files are known.
fn files_of<'a>(graph: &'a Graph<'a>, volume: Field<'a>) -> Option<Vec<File<'a>>> {
    let sources = Mount::sources_of(volume);
    if sources.is_empty() || sources.len() < volume.at(&["projected", "sources"]).items().count() {
        return None;
    }
    let mut files = Vec::new();
    for (_, source, name) in sources {
        if source.get("items").items().next().is_some() {
            for path in source.get("items").items().map(|item| item.get("path")) {
                files.push((path.str()?.trim_start_matches("./"), path));
            }
            continue;
        }
        let mut links = graph.links_from(volume.object).iter();
        let link = links.find(|link| link.named().is_some_and(|named| named.field == name))?;
        let named = *link.named()?;
        let is_also_made =
            graph.known_as(named.name).any(|known| known.made.is_some() && known.kind == named.kind);
        if link.is_optional() || is_also_made || object::maker_at_run_time(graph, named) {
            return None;
        }
        files.extend(members_of(link, link.target()?.object(), None, &Members::Keys)?);
    }
    Some(files)
}

/// The letters of a file's name, without its extension.
fn stem(file: &str) -> String {
    names::letters(file.rsplit_once('.').map_or(file, |(stem, _)| stem)).collect()
}
