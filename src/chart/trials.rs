//! Renders one chart again and again, within a number of renders.

use std::cell::Cell;
use std::time::Instant;

use anyhow::{Result, anyhow, bail};

use crate::engine::{Outcome, Plan};
use crate::facts::Context;
use crate::kube::{Depth, Render};
use crate::renderers::helm::Release;
use crate::renderers::manifests::stream_name;
use crate::system::parallel;
use crate::system::program::Limits;
use crate::yaml::Budget;

pub struct Trials<'p> {
    pub plan: &'p Plan,
    pub context: Context,
    pub name: String,
    pub limits: Limits,
    pub most: usize,
    pub spent: Cell<usize>,
    /// No render starts after it.
    pub deadline: Option<Instant>,
}

impl<'p> Trials<'p> {
    pub fn left(&self) -> usize {
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return 0;
        }
        self.most.saturating_sub(self.spent.get())
    }

    /// As many of them as the limit allows, from the first.
    pub fn render(&self, releases: &[Release]) -> Vec<Result<Vec<u8>>> {
        let releases = &releases[..releases.len().min(self.left())];
        let (before, name) = (self.spent.replace(self.spent.get() + releases.len()), &self.name);
        let limits = self.limits;
        parallel::map(
            releases,
            |done| format!("{name}: render {}", before + done),
            |release| release.render(limits),
        )
    }

    pub fn read(&self, bytes: Vec<u8>, depth: Depth) -> Result<Render> {
        let mut render = Render::default();
        let unreadable =
            render.read(&stream_name(&self.name), bytes, depth, &Budget::for_input(self.limits.max_bytes));
        if let Some(first) = unreadable.map_err(|cause| anyhow!(cause))?.first() {
            bail!("{first}");
        }
        Ok(render)
    }

    pub fn check(&self, release: &Release, bytes: Vec<u8>, depth: Depth) -> Result<Outcome<'p>> {
        let context = Context { namespace: Some(release.namespace.clone()), ..self.context.clone() };
        self.plan.run_in(context, self.read(bytes, depth)?)
    }
}
