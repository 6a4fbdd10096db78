//! A container's variables: its own, over those that `envFrom` imports. Many containers may import one
//! large ConfigMap, so that part is read and searched once.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::Setting;
use super::key::{self, Key};
use crate::facts::datum::Datum;
use crate::kube::{Object, ObjectId};

/// Names a test of variables, whose result for the imported ones is kept.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum VariableQuery {
    Words(*const Key),
    InlineFiles,
    ConfigPaths,
    Tls,
}

/// Variables in their order, with tables to look them up.
#[derive(Default)]
struct Table<'a> {
    /// Each with `key::fold` of its name.
    all: Vec<(String, Setting<'a>)>,
    by_name: HashMap<String, usize>,
    by_folded: HashMap<String, usize>,
    searched: RefCell<HashMap<VariableQuery, Rc<[usize]>>>,
}

impl<'a> Table<'a> {
    fn import(sources: &[(&'a Object<'a>, &'a str)]) -> Self {
        let mut table = Self::default();
        for &(object, prefix) in sources {
            for datum in Datum::all(object) {
                let name = format!("{prefix}{}", datum.key);
                table.set(Setting::new(name, datum.text().map(String::from), datum.at));
            }
        }
        table
    }

    fn named(&self, name: &str) -> Option<&Setting<'a>> {
        Some(&self.all[*self.by_name.get(name)?].1)
    }

    fn folded(&self, name: &str) -> Option<&Setting<'a>> {
        Some(&self.all[*self.by_folded.get(name)?].1)
    }

    /// The positions of the variables that pass `test`, worked out once for each `search`.
    fn positions(&self, search: VariableQuery, test: impl Fn(&str, &Setting<'a>) -> bool) -> Rc<[usize]> {
        let mut searched = self.searched.borrow_mut();
        let positions = searched.entry(search).or_insert_with(|| {
            (0..self.all.len()).filter(|&index| test(&self.all[index].0, &self.all[index].1)).collect()
        });
        Rc::clone(positions)
    }

    fn set(&mut self, setting: Setting<'a>) {
        if let Some(&index) = self.by_name.get(&setting.name) {
            self.all[index].1 = setting;
            return;
        }
        let folded = key::fold(&setting.name);
        self.by_name.insert(setting.name.clone(), self.all.len());
        self.by_folded.insert(folded.clone(), self.all.len());
        self.all.push((folded, setting));
    }
}

/// The variables of each `envFrom` that has been read, for containers to share.
#[derive(Default)]
pub struct Imports<'a>(RefCell<HashMap<Sources<'a>, Rc<Table<'a>>>>);

/// The objects that `envFrom` names, each with its prefix.
type Sources<'a> = Vec<(ObjectId, &'a str)>;

/// All variables of one container.
pub struct Variables<'a> {
    imported: Rc<Table<'a>>,
    /// Those of `env`, and those that its script sets.
    stated: Table<'a>,
}

impl<'a> Variables<'a> {
    pub fn importing(imports: &Imports<'a>, sources: &[(&'a Object<'a>, &'a str)]) -> Self {
        let asked = sources.iter().map(|(object, prefix)| (object.id, *prefix)).collect();
        let mut tables = imports.0.borrow_mut();
        let imported = tables.entry(asked).or_insert_with(|| Rc::new(Table::import(sources)));
        Self { imported: Rc::clone(imported), stated: Table::default() }
    }

    pub fn set(&mut self, setting: Setting<'a>) {
        self.stated.set(setting);
    }

    pub fn is_empty(&self) -> bool {
        self.stated.all.is_empty() && self.imported.all.is_empty()
    }

    pub fn named(&self, name: &str) -> Option<&Setting<'a>> {
        self.stated.named(name).or_else(|| self.imported.named(name))
    }

    pub fn is_imported(&self, name: &str) -> bool {
        self.imported.named(name).is_some()
    }

    /// The last whose name folds to this.
    pub fn folded(&self, name: &str) -> Option<&Setting<'a>> {
        self.stated.folded(name).or_else(|| self.imported.folded(name))
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        let imported = self.imported.all.iter().filter(|(_, setting)| self.is_in_force(setting));
        imported.chain(&self.stated.all).filter_map(|(_, setting)| setting.value.as_deref())
    }

    /// Those that pass `test`, each with its folded name. One `search` must always come with one test.
    pub fn search(
        &self,
        search: VariableQuery,
        test: impl Fn(&str, &Setting<'a>) -> bool,
    ) -> impl Iterator<Item = (&str, &Setting<'a>)> {
        let positions = self.imported.positions(search, &test);
        let imported = (0..positions.len()).map(move |at| &self.imported.all[positions[at]]);
        let imported = imported.filter(|(_, setting)| self.is_in_force(setting));
        let stated = self.stated.all.iter().filter(move |(folded, setting)| test(folded, setting));
        imported.chain(stated).map(|(folded, setting)| (folded.as_str(), setting))
    }

    fn is_in_force(&self, imported: &Setting<'a>) -> bool {
        !self.stated.by_name.contains_key(&imported.name)
    }
}
