//! `kubemend diff`

use anyhow::Result;

use super::mending::{Input, Purpose};
use super::status::Status;
use super::{mending, output};
use crate::report;
use crate::system::stderr::{self, News};

pub fn run(input: Input) -> Result<Status> {
    mending::with_audit(input, Purpose::default(), |_, _, audit| {
        let diff: String =
            audit.outcomes().map(|outcome| report::diff::render(outcome, audit.redaction())).collect();
        let printed = output::print_styled(&diff);
        stderr::tell(&report::summary::of_left(audit), News::Progress);
        output::keeping_status(printed, Status::failing_if(!diff.is_empty()))
    })
}
