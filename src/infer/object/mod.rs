//! Which object a name meant.

mod certificates;
mod credentials;
mod makers;
mod misplaced;
mod names;
mod search;
mod service_port;
mod services;
mod webhooks;

use super::candidates::Guess;
use crate::links::{Graph, Known, Link, Named};
use search::{Candidates, ObjectSearch};

pub use certificates::has_own_bundle;
pub use makers::{maker_at_run_time, maker_may_be_operator, writes_key};

pub fn guess<'a>(graph: &'a Graph<'a>, link: &'a Link<'a>, named: Named<'a>) -> Guess<'a, Known<'a>> {
    let search = ObjectSearch { graph, link, named };
    let mut candidates = Candidates::default();
    misplaced::weigh(&search, &mut candidates);
    match named.kind {
        "Service" => services::weigh(&search, &mut candidates),
        _ => credentials::weigh(&search, &mut candidates),
    }
    search.decide(candidates)
}
