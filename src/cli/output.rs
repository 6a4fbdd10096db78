//! Stdout.

use std::io::{BufWriter, ErrorKind, Write};

use anyhow::{Context, Result};

use super::status::Status;

/// For output that is only of use whole, so that even a closed pipe is a failure.
pub fn print(bytes: &[u8]) -> Result<()> {
    print_pieces([bytes])
}

pub fn print_pieces(pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<()> {
    let mut stdout = BufWriter::with_capacity(256 << 10, std::io::stdout().lock());
    let written = pieces.into_iter().try_for_each(|piece| stdout.write_all(piece.as_ref()));
    written.and_then(|()| stdout.flush()).context("cannot write to stdout")
}

/// With colours if the terminal and `NO_COLOR` allow them.
pub fn print_styled(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).context("cannot write to stdout")
}

/// For `--help` and `explain`, of which a reader such as `head` may want only the start.
pub fn print_help(text: &str) -> Result<()> {
    match print_styled(text) {
        Err(error) if is_closed_pipe(&error) => Ok(()),
        printed => printed,
    }
}

/// The width to wrap prose at, if stdout is a terminal.
pub fn terminal_width() -> Option<usize> {
    /// Longer lines are hard to read.
    const WIDEST: usize = 100;
    let (width, _) = terminal_size::terminal_size_of(std::io::stdout())?;
    Some(WIDEST.min(width.0.into()))
}

/// A reader that has seen enough, such as `head`, does not change a failing status into another.
pub fn keeping_status(printed: Result<()>, status: Status) -> Result<Status> {
    match printed {
        Err(error) if !is_closed_pipe(&error) || status == Status::Clean => Err(error),
        _ => Ok(status),
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
