//! The command line: options and commands.

mod baseline;
mod changes;
mod check;
mod commands;
mod config;
mod diff;
#[cfg(test)]
mod docs;
mod explain;
mod filter;
mod fix;
mod graph;
mod input;
mod mending;
mod options;
mod output;
mod patches;
mod plan;
mod previous;
mod rendering;
mod restraint;
mod status;
mod test;
mod unused;
mod walk;

pub use commands::run;
