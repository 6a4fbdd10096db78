//! The only door to files, temporary folders and child processes. A test holds the rest of the code to that.

pub mod boundary;
mod cleanup;
pub mod files;
pub mod folder;
pub mod git;
pub mod parallel;
pub mod program;
pub mod save;
pub mod stderr;
pub mod temporary;
