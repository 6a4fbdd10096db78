//! Finds what a selector may match without looking at everything.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::kube::{Groups, Labels, Namespace, Selector, members};

/// Members are numbered in the order in which they were added.
#[derive(Default)]
pub struct LabelIndex<'a> {
    by_label: HashMap<&'a str, Groups<Cow<'a, str>, usize>>,
    by_namespace: Groups<Namespace<'a>, usize>,
    runtime_keys: &'static [&'static str],
    count: usize,
}

impl<'a> LabelIndex<'a> {
    pub fn add(&mut self, namespace: Namespace<'a>, labels: &Labels<'a>) {
        for (key, value) in &labels.pairs {
            self.by_label.entry(key).or_default().entry(value.clone()).or_default().push(self.count);
        }
        self.by_namespace.entry(namespace).or_default().push(self.count);
        if !labels.runtime_keys.is_empty() {
            self.runtime_keys = labels.runtime_keys;
        }
        self.count += 1;
    }

    pub fn with_label(&self, key: &str, value: &str) -> &[usize] {
        self.by_label.get(key).and_then(|values| values.get(value)).map_or(&[], |group| group)
    }

    /// The members that have the selector's rarest label, or else lie in `namespace`. The caller
    /// still has to match each. An unknown namespace narrows nothing.
    pub fn narrow(&self, selector: &Selector<'a>, namespace: Namespace<'a>) -> Vec<usize> {
        let indexed = selector.required().filter(|(key, _)| !self.runtime_keys.contains(key));
        let by_label = indexed.map(|(key, values)| {
            let lists = values.iter().map(move |value| self.with_label(key, value));
            (lists.clone().map(<[usize]>::len).sum::<usize>(), lists)
        });
        let near = namespace.map(|_| [namespace, None].map(|own| members(&self.by_namespace, &own)));
        let mut found: Vec<usize> = match (by_label.min_by_key(|(size, _)| *size), near) {
            (Some((size, lists)), near)
                if near.is_none_or(|[own, unknown]| size <= own.len() + unknown.len()) =>
            {
                lists.flatten().copied().collect()
            }
            (_, Some(near)) => near.concat(),
            (_, None) => return (0..self.count).collect(),
        };
        found.sort_unstable();
        found.dedup();
        found
    }
}
