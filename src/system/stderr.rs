//! Gets a message to the user. Helm hides a post-renderer's stderr, Helm 4 even on failure, so
//! under Helm the message also goes to Helm's own stderr, or to the terminal.

use std::io::Write;

use crate::report::redact;

/// Whether a message tells of a failure, which decides how it gets past Helm.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum News {
    Progress,
    Failure,
}

/// Values that are private to a run must be hidden already. This hides those that show by their look.
pub fn tell(message: &str, news: News) {
    if message.is_empty() {
        return;
    }
    let message = &redact::credentials_in(message);
    // With nowhere left to complain to, a failed write can only be let go.
    let _ = std::io::stderr().write_all(message.as_bytes());
    #[cfg(unix)]
    let _ = relay::relay(message, news);
}

#[cfg(unix)]
mod relay {
    use std::fs::{self, File};
    use std::io::{IsTerminal, Read, Write};
    use std::os::unix::fs::{FileTypeExt, MetadataExt};

    use super::News;

    pub fn relay(message: &str, news: News) -> Option<()> {
        let is_plugin = std::env::var_os("HELM_PLUGIN_DIR").is_some();
        // Helm 3 quotes the stderr of a post-renderer that fails.
        if std::io::stderr().is_terminal() || news == News::Failure && !is_plugin {
            return None;
        }
        let helm = find_helm()?;
        let path = format!("/proc/{helm}/fd/2");
        if file_id(&path).is_some() && file_id(&path) == file_id("/proc/self/fd/2") {
            return None;
        }
        let is_stream = fs::metadata(&path)
            .is_ok_and(|metadata| metadata.file_type().is_fifo() || metadata.file_type().is_char_device());
        // In a log file that Helm does not append to, it would write over what we do.
        let of_helm = if is_stream || appends(helm) == Some(true) { open_to_append(&path) } else { None };
        let mut sink = of_helm.or_else(|| open_to_append("/dev/tty"))?;
        sink.write_all(message.as_bytes()).ok()
    }

    /// Its device and inode.
    fn file_id(path: &str) -> Option<(u64, u64)> {
        let metadata = fs::metadata(path).ok()?;
        Some((metadata.dev(), metadata.ino()))
    }

    fn open_to_append(path: &str) -> Option<File> {
        File::options().append(true).open(path).ok()
    }

    /// Whether Helm has opened its stderr for appending. `None` if `/proc` does not tell.
    fn appends(helm: u32) -> Option<bool> {
        const O_APPEND: u32 = 0o2000;
        let info = fs::read_to_string(format!("/proc/{helm}/fdinfo/2")).ok()?;
        let flags =
            u32::from_str_radix(info.lines().find_map(|line| line.strip_prefix("flags:"))?.trim(), 8).ok()?;
        Some(flags & O_APPEND != 0)
    }

    /// Our parent, or the parent of the script that wraps us.
    fn find_helm() -> Option<u32> {
        let parent = std::os::unix::process::parent_id();
        let (name, grandparent) = process(parent)?;
        if is_helm(&name) {
            return Some(parent);
        }
        let (name, _) = process(grandparent)?;
        if is_helm(&name) { Some(grandparent) } else { None }
    }

    fn is_helm(name: &str) -> bool {
        name == "helm" || name.strip_prefix("helm").is_some_and(|rest| rest.starts_with(['3', '4', '-', '_']))
    }

    /// A file in `/proc` states no size. With this much room, one read takes all of `stat`.
    const STAT_BYTES: usize = 1024;

    /// A process's name, and its parent.
    fn process(id: u32) -> Option<(String, u32)> {
        if cfg!(target_os = "linux") {
            // `PID (NAME) STATE PARENT …`, where the name may hold anything.
            let mut stat = String::with_capacity(STAT_BYTES);
            File::open(format!("/proc/{id}/stat")).ok()?.read_to_string(&mut stat).ok()?;
            let (name, rest) = stat.split_once('(')?.1.rsplit_once(") ")?;
            return Some((name.to_owned(), rest.split(' ').nth(1)?.parse().ok()?));
        }
        let listed = std::process::Command::new("ps")
            .args(["-o", "ppid=,comm=", "-p", &id.to_string()])
            .output()
            .ok()?;
        let listed = String::from_utf8(listed.stdout).ok()?;
        let (parent, path) = listed.trim().split_once(' ')?;
        Some((path.trim().rsplit('/').next()?.to_owned(), parent.parse().ok()?))
    }
}
