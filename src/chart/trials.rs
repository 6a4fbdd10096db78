//! Renders one chart again and again, within a number of renders.

use std::cell::Cell;
use std::io::IsTerminal;
use std::time::Instant;

use anyhow::{Result, anyhow, bail};

use crate::engine::{Outcome, Plan};
use crate::facts::Context;
use crate::kube::{Depth, Render};
use crate::renderers::helm::Release;
use crate::renderers::manifests::stream_name;
use crate::system::parallel;
use crate::system::program::Limits;
use crate::system::stderr::{self, News};
use crate::yaml::{Budget, printable};

/// A log gets a line of progress after this many renders.
const RENDERS_FOR_A_LINE: usize = 50;

pub struct Trials<'p> {
    pub plan: &'p Plan,
    pub context: Context,
    pub name: String,
    pub limits: Limits,
    pub most: usize,
    pub spent: Cell<usize>,
    /// No render starts after it.
    pub deadline: Option<Instant>,
    /// A search takes long enough to say how far it is.
    pub is_search: bool,
}

impl<'p> Trials<'p> {
    pub fn left(&self) -> usize {
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return 0;
        }
        self.most.saturating_sub(self.spent.get())
    }

    pub fn spent(&self) -> usize {
        self.spent.get()
    }

    /// Of the renders that are allowed.
    pub fn share(&self, percent: usize) -> usize {
        self.most.saturating_mul(percent) / 100
    }

    pub fn tell(&self, news: &str) {
        parallel::show("");
        stderr::tell(
            &format!("kubemend: {}\n", printable(&format!("{}: {news}", self.name))),
            News::Progress,
        );
    }

    /// As many of them as the limit allows, from the first.
    pub fn render(&self, releases: &[Release]) -> Vec<Result<Vec<u8>>> {
        let releases = &releases[..releases.len().min(self.left())];
        let (before, name) = (self.spent.replace(self.spent.get() + releases.len()), &self.name);
        let limits = self.limits;
        let progress = format!("{name}: render");
        let renders = parallel::map(
            releases,
            |done| format!("{progress} {}", before + done),
            |release| release.render(limits),
        );
        let is_due = before / RENDERS_FOR_A_LINE < self.spent() / RENDERS_FOR_A_LINE;
        if self.is_search && is_due && !std::io::stderr().is_terminal() {
            self.tell(&format!("{} of at most {} renders", self.spent(), self.most));
        }
        renders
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
