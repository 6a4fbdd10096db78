//! Tests of the binary, as a user or a host calls it.

#![allow(clippy::unwrap_used)]

mod annotate;
mod baseline;
#[cfg(unix)]
mod boundary;
mod config;
mod confined;
mod context;
mod coverage;
mod crowds;
mod files;
mod filter;
mod fixtures;
mod formats;
mod function;
mod harmless;
mod layout;
mod limits;
mod manual;
mod markdown;
#[cfg(unix)]
mod markers;
mod messages;
#[cfg(unix)]
mod processes;
mod released;
mod rendering;
mod rows;
mod secrecy;
mod shape;
mod support;
mod upgrades;
mod user_patches;
mod user_policies;
#[cfg(unix)]
mod whole;
