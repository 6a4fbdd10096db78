//! Runs `helm` or `kustomize`, with no shell, within limits of time and output.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::temporary::{self, TempFolder};
use super::{cleanup, files};
use crate::report::command_line;

/// Of a failed program's message.
const MOST_MESSAGE_BYTES: usize = 16 << 10;

/// What one run of a renderer may take.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub max_bytes: u64,
    pub timeout: Duration,
}

/// Every user of the machine can read a program's arguments, so values go through stdin or a temporary file.
pub struct Invocation {
    program: &'static str,
    arguments: Vec<OsString>,
    variables: Vec<(&'static str, OsString)>,
}

/// The program ran and failed. Its message may quote any input, so it goes to stderr and into no report.
#[derive(Debug, Clone)]
pub struct Refusal {
    program: &'static str,
    pub message: String,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} failed", self.program)
    }
}

impl std::error::Error for Refusal {}

impl Invocation {
    pub fn new(program: &'static str, command: &[&str]) -> Self {
        Self { program, arguments: command.iter().map(OsString::from).collect(), variables: Vec::new() }
    }

    pub fn switch(mut self, name: &str, is_on: bool) -> Self {
        if is_on {
            self.arguments.push(format!("--{name}").into());
        }
        self
    }

    /// Each value is joined to its flag, so that none can become a flag itself.
    pub fn flag<V: Into<OsString>>(mut self, name: &str, values: impl IntoIterator<Item = V>) -> Self {
        for value in values {
            self.arguments.push(OsString::from_iter([format!("--{name}=").into(), value.into()]));
        }
        self
    }

    /// They come last, behind `--`.
    pub fn operands<V: Into<OsString>>(mut self, operands: impl IntoIterator<Item = V>) -> Self {
        self.arguments.push("--".into());
        self.arguments.extend(operands.into_iter().map(Into::into));
        self
    }

    pub fn variable(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    /// Returns its stdout.
    pub fn run(&self, stdin: &[u8], limits: Limits) -> Result<Vec<u8>> {
        let folder = TempFolder::new()?;
        let input = folder.path().join("stdin");
        temporary::write(&input, stdin)?;
        let mut command = Command::new(self.program);
        command.args(&self.arguments).envs(self.variables.iter().cloned());
        // What it leaves in its own temporary folder, such as a clone, then goes with ours.
        command.env("TMPDIR", folder.path());
        command.stdin(File::open(input)?).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut output = Running::start(self.program, command)?.finish(limits)?;
        if !output.status.success() {
            output.stderr.truncate(MOST_MESSAGE_BYTES);
            let message = String::from_utf8_lossy(&output.stderr).trim().to_owned();
            bail!(Refusal { program: self.program, message });
        }
        Ok(output.stdout)
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments: Vec<_> = self.arguments.iter().map(|word| word.to_string_lossy()).collect();
        f.write_str(&command_line([self.program].into_iter().chain(arguments.iter().map(AsRef::as_ref))))
    }
}

/// A child. When this is dropped it ends, with all that it has started.
struct Running {
    program: &'static str,
    child: Child,
}

#[derive(Clone, Copy)]
enum Stream {
    Stdout,
    Stderr,
}

type Drained = (Stream, std::io::Result<Vec<u8>>);

impl Running {
    fn start(program: &'static str, mut command: Command) -> Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut leftovers = cleanup::hold()?;
        let child = match command.spawn() {
            Err(error) if error.kind() == ErrorKind::NotFound => bail!("--render needs `{program}` on PATH"),
            child => child.with_context(|| format!("cannot run {program}"))?,
        };
        leftovers.children.push(child.id());
        Ok(Self { program, child })
    }

    fn finish(mut self, limits: Limits) -> Result<std::process::Output> {
        const PAUSE: Duration = Duration::from_millis(1);
        const LONG_PAUSE: Duration = Duration::from_millis(50);
        let (program, started) = (self.program, Instant::now());
        let (sender, receiver) = mpsc::channel();
        drain(Stream::Stdout, self.child.stdout.take(), limits, sender.clone());
        drain(Stream::Stderr, self.child.stderr.take(), limits, sender);
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        while started.elapsed() < limits.timeout {
            match receiver.recv_timeout(LONG_PAUSE) {
                Ok((stream, bytes)) => {
                    let bytes = bytes.with_context(|| format!("cannot read the output of {program}"))?;
                    if bytes.len() as u64 > limits.max_bytes {
                        bail!("the output of {program} is past the size limit; raise that with --max-size");
                    }
                    match stream {
                        Stream::Stdout => stdout = bytes,
                        Stream::Stderr => stderr = bytes,
                    }
                }
                // What the child has left running may be holding the pipes open.
                Err(RecvTimeoutError::Timeout) => drop(self.status()?),
                Err(RecvTimeoutError::Disconnected) => match self.status()? {
                    Some(status) => return Ok(std::process::Output { status, stdout, stderr }),
                    None => std::thread::sleep(PAUSE),
                },
            }
        }
        let seconds = limits.timeout.as_secs();
        bail!("{program} ran past the time limit of {seconds} s; raise that with --render-timeout")
    }

    /// Once the child has ended, so does the rest of its group.
    fn status(&mut self) -> Result<Option<ExitStatus>> {
        let status = self.child.try_wait()?;
        if status.is_some() {
            self.end();
        }
        Ok(status)
    }

    fn end(&mut self) {
        let id = self.child.id();
        let mut leftovers = cleanup::lock();
        if leftovers.children.contains(&id) {
            #[cfg(unix)]
            cleanup::end_group(id);
            let _ = self.child.kill();
            let _ = self.child.wait();
            leftovers.children.retain(|child| *child != id);
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.end();
    }
}

/// Reads a pipe to its end or its limit, on a thread of its own.
fn drain(stream: Stream, pipe: Option<impl Read + Send + 'static>, limits: Limits, to: Sender<Drained>) {
    if let Some(pipe) = pipe {
        std::thread::spawn(move || to.send((stream, files::read_some(pipe, limits.max_bytes))));
    }
}
