//! `kubemend check`

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::mending::{Input, Purpose};
use super::options::FailOn;
use super::status::Status;
use super::{mending, output};
use crate::finding::Severity;
use crate::report::{self, audit::Audit};

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
    Github,
    Junit,
    Markdown,
}

#[derive(Args)]
pub struct Arguments {
    /// How to print the findings
    #[arg(long, default_value = "text")]
    format: Format,
    /// Write all findings to the file that --baseline names
    #[arg(long)]
    update_baseline: bool,
    /// For the pre-commit hook, whose stdin is empty and would pass
    #[arg(long = "no-stdin", requires = "paths", hide = true)]
    _no_stdin: bool,
    #[command(flatten)]
    input: Input,
    /// Report only what has been broken since this revision, such as origin/main
    #[arg(long, value_name = "REV", requires = "render", conflicts_with_all = ["vary", "update_baseline"], help_heading = "Rendering")]
    base: Option<String>,
    /// Also look for faults under the values that users of the chart may set
    #[arg(long, requires = "render", help_heading = "Rendering")]
    vary: bool,
    /// The most renders of each chart that --vary may take
    #[arg(long, value_name = "N", default_value = "300", requires = "vary", help_heading = "Rendering")]
    max_renders: std::num::NonZeroUsize,
    /// The most seconds that --vary may search each chart
    #[arg(long, value_name = "SECONDS", requires = "vary", help_heading = "Rendering")]
    max_time: Option<std::num::NonZeroU32>,
}

pub fn run(arguments: Arguments) -> Result<Status> {
    let vary = arguments.vary.then_some(arguments.max_renders.get());
    let purpose = Purpose {
        vary,
        most_time: arguments.max_time.map(|seconds| std::time::Duration::from_secs(seconds.get().into())),
        base: arguments.base,
        traces: true,
        updates_baseline: arguments.update_baseline,
        ..Purpose::default()
    };
    mending::with_audit(arguments.input, purpose, |options, plan, audit| {
        let entries = report::entries(audit);
        let printed = match arguments.format {
            // The errors on stderr say all there is.
            Format::Text
                if entries.is_empty() && audit.parts.is_empty() && audit.new_failures().next().is_some() =>
            {
                Ok(())
            }
            Format::Text => {
                output::print_styled(&report::text::render(audit, &entries, output::terminal_width()))
            }
            Format::Json => output::print(report::json::render(audit, &entries).as_bytes()),
            Format::Sarif => output::print(report::sarif::render(audit, &entries).as_bytes()),
            Format::Github => output::print(report::github::render(audit, &entries).as_bytes()),
            Format::Junit => output::print(
                report::junit::render(audit, &entries, plan.active().map(|(policy, _)| policy.id()))
                    .as_bytes(),
            ),
            Format::Markdown => output::print(report::markdown::render(audit).as_bytes()),
        };
        output::keeping_status(printed, status(options.fail_on.unwrap_or(FailOn::Error), audit))
    })
}

/// Every new finding counts, mendable or not: nothing has been mended yet. No objects count as a warning.
pub fn status(level: FailOn, audit: &Audit<'_>) -> Status {
    let severities = audit.new_verdicts().map(|verdict| verdict.finding.severity);
    Status::failing_if(level.trips(severities.chain(audit.has_no_objects().then_some(Severity::Warning))))
}
