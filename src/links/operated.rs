//! The custom resource whose operator a selector's words point to.

use super::graph::Graph;
use super::link::Selected;
use crate::kube::{Kind, Object};

/// They stand in many API groups, and in many labels.
const COMMON_WORDS: [&str; 4] = ["apps", "kubernetes", "monitoring", "operator"];
const SHORTEST_WORD: usize = 4;

impl<'a> Graph<'a> {
    /// Such as one of the group `ceph.rook.io`, for `app: rook-ceph-mgr`.
    pub fn operator_named_by(&'a self, selected: &Selected<'a>) -> Option<&'a Object<'a>> {
        let mut words = Vec::new();
        for (key, value) in &selected.selector.labels.pairs {
            words.extend(key.split(['.', '/', '-']).chain(value.split(['.', '-'])));
        }
        words.retain(|word| word.len() >= SHORTEST_WORD && !COMMON_WORDS.contains(word));
        self.all(Kind::Custom).iter().copied().find(|object| {
            selected.looks_in(self.namespace(object))
                && object.group().split(['.', '-']).any(|word| words.contains(&word))
                && self.rows.may_run_pods(object)
                && !self.context.has_rendered(object)
        })
    }
}
