//! The ConfigMaps and Secrets that a container mounts, and the files that they become.

use super::names::within;
use super::pod::Pod;
use super::sources::Sources;
use crate::kube::{Field, Kind, Object};

/// One ConfigMap or Secret at one path of a container.
#[derive(Clone, Copy)]
pub struct Mount<'a> {
    pub kind: Kind,
    /// The field that names the ConfigMap or Secret.
    pub name: Field<'a>,
    pub volume_name: &'a str,
    pub path: &'a str,
    sub_path: Option<&'a str>,
    /// The volume's `secret` or `configMap`, or one source of a projected volume.
    source: Field<'a>,
}

impl<'a> Mount<'a> {
    pub fn all(pod: &Pod<'a>, container: Field<'a>) -> Vec<Self> {
        let mut mounts = Vec::new();
        for mount in container.get("volumeMounts").items() {
            let (Some(volume_name), Some(path)) = (mount.get("name").str(), mount.get("mountPath").str())
            else {
                continue;
            };
            let volume = pod.volumes().find(|volume| volume.get("name").str() == Some(volume_name));
            for (kind, source, name) in volume.into_iter().flat_map(Self::sources_of) {
                let (path, sub_path) = (path.trim_end_matches('/'), mount.get("subPath").str());
                mounts.push(Self { kind, name, volume_name, path, sub_path, source });
            }
        }
        mounts
    }

    /// The Secrets that the pod's running containers mount.
    pub fn secrets(pod: &Pod<'a>) -> impl Iterator<Item = Self> {
        let mounts = pod.containers.iter().flat_map(|container| Self::all(pod, container.field));
        mounts.filter(|mount| mount.kind == Kind::Secret)
    }

    /// What init containers mount that also share a scratch volume with `container`, and so can hand it on.
    pub fn handed_to(pod: &Pod<'a>, container: Field<'a>) -> Vec<(Field<'a>, Self)> {
        let mut handed = Vec::new();
        for init in pod.spec.get("initContainers").items() {
            if init != container && share_a_scratch_volume(pod, init, container) {
                handed.extend(Self::all(pod, init).into_iter().map(|mount| (init, mount)));
            }
        }
        handed
    }

    /// The ConfigMaps and Secrets behind a volume: kind, source and the field that names it.
    pub fn sources_of(volume: Field<'a>) -> Vec<(Kind, Field<'a>, Field<'a>)> {
        let mut sources = Vec::new();
        for holder in std::iter::once(volume).chain(volume.at(&["projected", "sources"]).items()) {
            for (kind, key) in [(Kind::Secret, "secret"), (Kind::ConfigMap, "configMap")] {
                let source = holder.get(key);
                let name = source.get("secretName").present().unwrap_or(source.get("name"));
                if name.str().is_some() {
                    sources.push((kind, source, name));
                }
            }
        }
        sources
    }

    pub fn source_name(&self) -> &'a str {
        self.name.str().unwrap_or_default()
    }

    pub fn object(&self, sources: Sources<'a>) -> Option<&'a Object<'a>> {
        sources.named_by(self.kind, self.name)
    }

    /// The keys that are mounted, if the volume picks some.
    pub fn picked_keys(&self) -> Option<Vec<&'a str>> {
        if !self.picks_items() {
            return self.sub_path.map(|key| vec![key]);
        }
        let keys = self.source.get("items").items().filter_map(|item| item.get("key").str());
        Some(keys.filter(|key| self.path_of(key).is_some()).collect())
    }

    fn picks_items(&self) -> bool {
        self.source.get("items").items().next().is_some()
    }

    /// Where a key of the ConfigMap or Secret appears in the container.
    pub fn path_of(&self, key: &str) -> Option<String> {
        let picked = self.source.get("items").items().find(|item| item.get("key").str() == Some(key));
        let relative = if self.picks_items() { picked?.get("path").str()? } else { key };
        match self.sub_path {
            None => Some(format!("{}/{relative}", self.path)),
            Some(sub_path) => Some(format!("{}{}", self.path, within(relative, sub_path)?)),
        }
    }

    /// Whether `path`, a file or a folder, is filled from this mount.
    pub fn provides(&self, path: &str) -> bool {
        let path = path.trim_end_matches('/');
        let Some(keys) = self.picked_keys() else { return within(path, self.path).is_some() };
        keys.into_iter().filter_map(|key| self.path_of(key)).any(|file| within(&file, path).is_some())
    }
}

fn share_a_scratch_volume<'a>(pod: &Pod<'a>, one: Field<'a>, other: Field<'a>) -> bool {
    for name in mounted_volumes(one) {
        if mounted_volumes(other).any(|other_name| other_name == name) && is_scratch_volume(pod, name) {
            return true;
        }
    }
    false
}

fn mounted_volumes<'a>(container: Field<'a>) -> impl Iterator<Item = &'a str> {
    container.get("volumeMounts").items().filter_map(|mount| mount.get("name").str())
}

fn is_scratch_volume(pod: &Pod<'_>, name: &str) -> bool {
    let mut volumes = pod.volumes();
    volumes.any(|volume| volume.get("name").str() == Some(name) && volume.get("emptyDir").exists())
}
