//! Finds what a selector may match without looking at everything.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use crate::kube::{Groups, Labels, Namespace, Selector, members};

/// Pods or Services by label and by namespace. Members are numbered in the order in which they were added.
#[derive(Default)]
pub struct LabelIndex<'a> {
    by_label: HashMap<&'a str, Groups<Cow<'a, str>, usize>>,
    by_namespace: Groups<Namespace<'a>, usize>,
    /// Labels that controllers add, which a member may have although it is not listed under them.
    runtime_keys: HashSet<&'static str>,
    count: usize,
}

impl<'a> LabelIndex<'a> {
    pub fn add(&mut self, namespace: Namespace<'a>, labels: &Labels<'a>) {
        for (key, value) in &labels.pairs {
            self.by_label.entry(key).or_default().entry(value.clone()).or_default().push(self.count);
        }
        self.by_namespace.entry(namespace).or_default().push(self.count);
        self.runtime_keys.extend(labels.runtime_keys);
        self.count += 1;
    }

    pub fn with_label(&self, key: &str, value: &str) -> &[usize] {
        self.by_label.get(key).and_then(|values| values.get(value)).map_or(&[], |group| group)
    }

    /// The members that have the selector's rarest label, or else lie in `namespace`. The caller
    /// still has to match each. An unknown namespace narrows nothing.
    pub fn narrow(&self, selector: &Selector<'a>, namespace: Namespace<'a>) -> Vec<usize> {
        let mut lists = self.lists_of_rarest_label(selector);
        if namespace.is_some() {
            let nearby = vec![members(&self.by_namespace, &namespace), members(&self.by_namespace, &None)];
            if lists.as_ref().is_none_or(|by_label| total_length(by_label) > total_length(&nearby)) {
                lists = Some(nearby);
            }
        }
        let Some(lists) = lists else { return (0..self.count).collect() };
        let mut found = lists.concat();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// One list for each value that the selector allows for that label.
    fn lists_of_rarest_label(&self, selector: &Selector<'a>) -> Option<Vec<&[usize]>> {
        let mut rarest: Option<Vec<&[usize]>> = None;
        for (key, values) in selector.required() {
            if self.runtime_keys.contains(key) {
                continue;
            }
            let lists: Vec<&[usize]> = values.iter().map(|value| self.with_label(key, value)).collect();
            if rarest.as_ref().is_none_or(|rarest| total_length(&lists) < total_length(rarest)) {
                rarest = Some(lists);
            }
        }
        rarest
    }
}

fn total_length(lists: &[&[usize]]) -> usize {
    lists.iter().map(|list| list.len()).sum()
}
