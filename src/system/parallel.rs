//! Runs renderers on all cores, and shows on a terminal how far they are.

use std::io::{IsTerminal, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::yaml::printable;

/// The results, in the order of `items`. `progress` words the number that are done.
pub fn map<T: Sync, R: Send + Sync>(
    items: &[T],
    progress: impl Fn(usize) -> String + Sync,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        for _ in 0..cores.min(items.len()) {
            scope.spawn(|| {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(item) = items.get(index) else { break };
                    let _ = results[index].set(work(item));
                    let count = done.fetch_add(1, Ordering::Relaxed) + 1;
                    show(&format!("kubemend: {}", printable(&progress(count))));
                }
            });
        }
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// In place of the last such line. An empty one clears it.
pub fn show(line: &str) {
    let mut stderr = std::io::stderr().lock();
    if stderr.is_terminal() {
        let _ = write!(stderr, "\r\x1b[K{line}");
    }
}
