//! `kubemend changes`

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::mending::{Input, Purpose};
use super::options::FailOn;
use super::status::Status;
use super::{check, mending, output};
use crate::report;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    /// One comment for a pull request
    Markdown,
}

#[derive(Args)]
pub struct Arguments {
    /// How to print the findings and the diff
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    input: Input,
    /// The revision that the change is for, such as origin/main
    #[arg(long, value_name = "REV", requires = "render", help_heading = "Rendering")]
    base: String,
}

pub fn run(arguments: Arguments) -> Result<Status> {
    let purpose = Purpose { base: Some(arguments.base), traces: true, ..Purpose::default() };
    mending::with_audit(arguments.input, purpose, |options, _, audit| {
        let printed = match arguments.format {
            Format::Text => {
                let findings = report::text::render(audit, &report::entries(audit), output::terminal_width());
                output::print_styled(&(findings + &report::changes::render(audit)))
            }
            Format::Markdown => output::print(report::markdown::of_change(audit).as_bytes()),
        };
        output::keeping_status(printed, check::status(options.fail_on.unwrap_or(FailOn::Error), audit))
    })
}
