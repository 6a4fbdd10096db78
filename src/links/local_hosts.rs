//! The hosts that a pod resolves without asking DNS, and that are therefore no Services.

use foldhash::{HashMap, HashSet};

use super::address::Address;
use super::link::Link;
use super::rows::Rows;
use crate::kube::{Groups, Kind, Object, ObjectId, members};

/// A host name that means something only within one pod.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum LocalHost<'a> {
    /// One of the pod's `hostAliases`, which holds for any port.
    Alias(&'a str),
    /// A name that a config file defines, such as nginx's upstream. It is never written with a port.
    Defined(&'a str),
}

/// The local hosts of everything that reads one object's texts.
pub struct LocalHosts<'a>(HashSet<LocalHost<'a>>);

impl<'a> LocalHosts<'a> {
    pub fn contains(&self, address: &Address<'a>) -> bool {
        self.0.contains(&LocalHost::Alias(address.host))
            || (address.port.is_none() && self.0.contains(&LocalHost::Defined(address.host)))
    }
}

/// The objects that use ConfigMaps, and the hosts that each finds defined in them.
pub struct ConfigUsers<'a> {
    rows: &'a Rows,
    by_config_map: Groups<ObjectId, &'a Object<'a>>,
    defined_for_user: Groups<ObjectId, &'a str>,
}

impl<'a> ConfigUsers<'a> {
    pub fn new(rows: &'a Rows, links: &[Link<'a>]) -> Self {
        let mut users = Self { rows, by_config_map: Groups::default(), defined_for_user: Groups::default() };
        let mut defined_in: HashMap<ObjectId, Vec<&'a str>> = HashMap::default();
        for link in links {
            let Some(target) = link.target() else { continue };
            let (user, config_map) = (link.from(), target.object());
            if config_map.kind != Kind::ConfigMap {
                continue;
            }
            // The links of one user follow each other.
            let known = users.by_config_map.entry(config_map.id).or_default();
            if known.last() == Some(&user) {
                continue;
            }
            known.push(user);
            for name in defined_in.entry(config_map.id).or_insert_with(|| defined_hosts(rows, config_map)) {
                users.defined_for_user.entry(user.id).or_default().push(name);
            }
        }
        users
    }

    pub fn is_used(&self, config_map: &Object<'a>) -> bool {
        self.by_config_map.contains_key(&config_map.id)
    }

    /// For a workload its own, and for a ConfigMap those of all its users.
    pub fn local_hosts(&self, object: &'a Object<'a>) -> LocalHosts<'a> {
        let mut hosts = HashSet::default();
        hosts.extend(defined_hosts(self.rows, object).into_iter().map(LocalHost::Defined));
        for reader in members(&self.by_config_map, &object.id).iter().chain([&object]) {
            hosts.extend(members(&self.defined_for_user, &reader.id).iter().copied().map(LocalHost::Defined));
            let Some(template) = reader.pod_template() else { continue };
            for alias in template.at(&["spec", "hostAliases"]).items() {
                hosts.extend(alias.get("hostnames").strings().map(LocalHost::Alias));
            }
        }
        LocalHosts(hosts)
    }
}

/// The names that an object's texts define, by the `definedBy` of its rows.
fn defined_hosts<'a>(rows: &Rows, object: &'a Object<'a>) -> Vec<&'a str> {
    let mut names = Vec::new();
    for row in rows.references.of(object) {
        let Some(name_field) = &row.to.name else { continue };
        for keyword in &name_field.defined_by {
            for at in row.places(object) {
                names.extend(blocks_named_after(keyword, name_field.at.get(at).str().unwrap_or_default()));
            }
        }
    }
    names
}

/// Each NAME in `keyword NAME {`.
fn blocks_named_after<'t>(keyword: &str, text: &'t str) -> Vec<&'t str> {
    let mut names = Vec::new();
    // Most texts lack the word, and this search is much the quickest.
    if !text.contains(keyword) {
        return names;
    }
    for before_brace in text.split('{') {
        let mut words =
            before_brace.rsplit([' ', '\t', '\r', '\n', ';', '}']).filter(|word| !word.is_empty());
        if let Some(name) = words.next()
            && words.next() == Some(keyword)
        {
            names.push(name);
        }
    }
    names
}
