//! A container's variables: its own, over those that `envFrom` imports. Many containers may import one
//! large ConfigMap, so that part is read and searched once.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::Setting;
use super::key::{self, Key};
use crate::facts::mount::Datum;
use crate::kube::{Object, ObjectId};

/// Names a test of variables, whose result for the imported ones is kept.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Search {
    Words(*const Key),
    InlineFiles,
    ConfigPaths,
    Tls,
}

#[derive(Default)]
struct Table<'a> {
    /// Each with `key::fold` of its name.
    all: Vec<(String, Setting<'a>)>,
    by_name: HashMap<String, usize>,
    by_folded: HashMap<String, usize>,
    searched: RefCell<HashMap<Search, Rc<[usize]>>>,
}

impl<'a> Table<'a> {
    fn set(&mut self, setting: Setting<'a>) {
        if let Some(&index) = self.by_name.get(&setting.name) {
            return self.all[index].1 = setting;
        }
        let folded = key::fold(&setting.name);
        self.by_name.insert(setting.name.clone(), self.all.len());
        self.by_folded.insert(folded.clone(), self.all.len());
        self.all.push((folded, setting));
    }
}

#[derive(Default)]
pub struct Imports<'a>(RefCell<HashMap<Sources<'a>, Rc<Table<'a>>>>);

/// The objects that `envFrom` names, each with its prefix.
type Sources<'a> = Vec<(ObjectId, &'a str)>;

pub struct Variables<'a> {
    imported: Rc<Table<'a>>,
    own: Table<'a>,
}

impl<'a> Variables<'a> {
    pub fn importing(imports: &Imports<'a>, sources: &[(&'a Object<'a>, &'a str)]) -> Self {
        let read = || {
            let mut table = Table::default();
            for &(object, prefix) in sources {
                for datum in Datum::all(object) {
                    table.set(Setting::new(
                        format!("{prefix}{}", datum.key),
                        datum.text().map(String::from),
                        datum.at,
                    ));
                }
            }
            Rc::new(table)
        };
        let asked = sources.iter().map(|(object, prefix)| (object.id, *prefix)).collect();
        Self {
            imported: Rc::clone(imports.0.borrow_mut().entry(asked).or_insert_with(read)),
            own: Table::default(),
        }
    }

    pub fn set(&mut self, setting: Setting<'a>) {
        self.own.set(setting);
    }

    pub fn is_empty(&self) -> bool {
        self.own.all.is_empty() && self.imported.all.is_empty()
    }

    pub fn named(&self, name: &str) -> Option<&Setting<'a>> {
        [&self.own, &self.imported]
            .into_iter()
            .find_map(|table| Some(&table.all[*table.by_name.get(name)?].1))
    }

    /// The last whose name folds to this.
    pub fn folded(&self, name: &str) -> Option<&Setting<'a>> {
        [&self.own, &self.imported]
            .into_iter()
            .find_map(|table| Some(&table.all[*table.by_folded.get(name)?].1))
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        let imported = self.imported.all.iter().filter(|(_, setting)| self.is_in_force(setting));
        imported.chain(&self.own.all).filter_map(|(_, setting)| setting.value.as_deref())
    }

    /// Those that pass `test`, each with its folded name. One `search` must always come with one test.
    pub fn search(
        &self,
        search: Search,
        test: impl Fn(&str, &Setting<'a>) -> bool,
    ) -> impl Iterator<Item = (&str, &Setting<'a>)> {
        let Table { all, searched, .. } = &*self.imported;
        let run = || (0..all.len()).filter(|&index| test(&all[index].0, &all[index].1)).collect();
        let found = Rc::clone(searched.borrow_mut().entry(search).or_insert_with(run));
        let imported =
            (0..found.len()).map(move |at| &all[found[at]]).filter(|(_, own)| self.is_in_force(own));
        let own = self.own.all.iter().filter(move |(folded, setting)| test(folded, setting));
        imported.chain(own).map(|(folded, setting)| (folded.as_str(), setting))
    }

    fn is_in_force(&self, imported: &Setting<'a>) -> bool {
        !self.own.by_name.contains_key(&imported.name)
    }
}
