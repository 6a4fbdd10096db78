//! What must not outlive the process. On a signal, children end and temporary folders go.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

/// The child processes and temporary folders that exist at the moment.
pub struct Leftovers {
    /// Each leads a process group of its own.
    pub children: Vec<u32>,
    pub folders: Vec<PathBuf>,
    is_watched: bool,
}

static LEFTOVERS: Mutex<Leftovers> =
    Mutex::new(Leftovers { children: Vec::new(), folders: Vec::new(), is_watched: false });

/// A signal waits for as long as this is held, so what is done meanwhile is done whole.
pub fn hold() -> Result<MutexGuard<'static, Leftovers>> {
    let mut leftovers = lock();
    if !leftovers.is_watched {
        #[cfg(unix)]
        watch_signals()?;
        leftovers.is_watched = true;
    }
    Ok(leftovers)
}

pub fn lock() -> MutexGuard<'static, Leftovers> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
fn watch_signals() -> Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ])?;
    std::thread::spawn(move || {
        // A file that is past the size limit then fails its write, as on a full disk.
        let Some(signal) = signals.forever().find(|signal| *signal != SIGXFSZ) else { return };
        // The lock is never given back, so no other thread can make more.
        let leftovers = lock();
        for child in &leftovers.children {
            end_group(*child);
            // Until it is waited for, it may still be writing, and it stays behind as a zombie.
            if let Some(child) = pid(*child) {
                let _ = rustix::process::waitpid(Some(child), rustix::process::WaitOptions::empty());
            }
        }
        for folder in &leftovers.folders {
            let _ = std::fs::remove_dir_all(folder);
        }
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    });
    Ok(())
}

/// Ends a child, and what it has started in turn.
#[cfg(unix)]
pub fn end_group(child: u32) {
    use rustix::process::{Signal, kill_process_group};

    if let Some(group) = pid(child) {
        // It fails only if all of them have ended already.
        let _ = kill_process_group(group, Signal::KILL);
    }
}

#[cfg(unix)]
fn pid(child: u32) -> Option<rustix::process::Pid> {
    rustix::process::Pid::from_raw(i32::try_from(child).ok()?)
}
