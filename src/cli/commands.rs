//! The commands, and how a process runs one.

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

use super::input::NoInput;
use super::mending::Input;
use super::options::Options;
use super::status::Status;
use super::{changes, check, config, diff, explain, filter, fix, graph, output, patches, test};
use crate::system::stderr;
use crate::yaml::printable;

const FAILURE: u8 = 2;
const EXAMPLES: &str = "\
With no command, kubemend is a filter: a render on stdin, the mended render on stdout.

Examples:
  helm install web ./chart -n prod --post-renderer kubemend --post-renderer-args --namespace=prod
  kustomize build overlay | kubemend | kubectl apply -f -
  helm template web ./chart -n prod | kubemend check -n prod
  kubemend check --render --vary ./chart";

/// Mends the broken references in a Kubernetes render, and leaves all else byte for byte.
#[derive(Parser)]
#[command(name = "kubemend", bin_name = "kubemend", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Report the faults in a render, and change nothing
    Check(check::Arguments),
    /// Show what a change to a GitOps repository breaks, and its rendered diff
    Changes(changes::Arguments),
    /// Show what the filter would change
    Diff(Input),
    /// Mend files in place, as one render
    Fix(fix::Arguments),
    /// Print the mends as Kustomize or Flux patches
    Patches(patches::Arguments),
    /// Draw the wiring, with broken references marked
    Graph(graph::Arguments),
    /// List the policies, explain one or a product, or find the one behind an error message
    Explain(explain::Arguments),
    /// Run the fixtures of user policies
    Test(test::Arguments),
    /// Print the JSON Schema of .kubemend.yaml
    Schema,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the process's arguments name, and returns its exit status.
pub fn run() -> ExitCode {
    std::panic::set_hook(Box::new(|panic| {
        stderr::tell(
            &format!("kubemend: internal error, please report it: {}\n", printable(&panic.to_string())),
            stderr::News::Failure,
        );
    }));
    match std::panic::catch_unwind(dispatch) {
        Ok(Ok(Status::Clean)) => ExitCode::SUCCESS,
        Ok(Ok(Status::Findings)) => ExitCode::FAILURE,
        Ok(Ok(Status::Incomplete)) => ExitCode::from(FAILURE),
        Ok(Err(error)) => {
            let message = match error.downcast_ref::<clap::Error>() {
                Some(usage) => usage.to_string(),
                None if error.is::<NoInput>() => {
                    format!("error: {error}\n\n{}", Cli::command().render_help())
                }
                None => format!("kubemend: error: {}\n", printable(&format!("{error:#}"))),
            };
            stderr::tell(&message, stderr::News::Failure);
            ExitCode::from(FAILURE)
        }
        Err(_) => ExitCode::from(FAILURE),
    }
}

fn dispatch() -> Result<Status> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let legacy_config = config::take_legacy_plugin_config(&mut arguments);
    let cli = match Cli::try_parse_from(arguments) {
        Err(asked) if !asked.use_stderr() => {
            return output::print_help(&asked.render().ansi().to_string()).map(|()| Status::Clean);
        }
        Err(error)
            if error.kind() == ErrorKind::ArgumentConflict
                && error.get(ContextKind::InvalidSubcommand).is_some() =>
        {
            return Err(clap::Error::raw(
                error.kind(),
                "options go after the command, as in `kubemend check -n prod`\n",
            )
            .into());
        }
        parsed => parsed?,
    };
    match cli.command {
        None => filter::run(cli.options, legacy_config.as_deref()),
        Some(Command::Check(arguments)) => check::run(arguments),
        Some(Command::Changes(arguments)) => changes::run(arguments),
        Some(Command::Diff(input)) => diff::run(input),
        Some(Command::Fix(arguments)) => fix::run(arguments),
        Some(Command::Patches(arguments)) => patches::run(arguments),
        Some(Command::Graph(arguments)) => graph::run(arguments),
        Some(Command::Explain(arguments)) => explain::run(arguments),
        Some(Command::Test(arguments)) => test::run(&arguments),
        Some(Command::Schema) => output::print(config::schema().as_bytes()).map(|()| Status::Clean),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "kubemend", &mut script);
            output::print(&script).map(|()| Status::Clean)
        }
    }
}
