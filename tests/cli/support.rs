use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use tempfile::TempDir;

pub const BROKEN: &str = "\
# Source: shop/templates/web.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          ports:
            - {name: web, containerPort: 8080}
          readinessProbe:
            httpGet:
              port: http
";

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn fixture(name: &str) -> String {
    fs::read_to_string(root().join("fixtures").join(name).join("input.yaml")).unwrap()
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{self:?}");
        self.stdout
    }

    /// A failure leaves stdout empty.
    #[track_caller]
    pub fn fails_with(&self, message: &str) {
        assert!(self.status == 2 && self.stdout.is_empty() && self.stderr.contains(message), "{self:?}");
    }

    pub fn findings(&self) -> Vec<serde_json::Value> {
        serde_json::from_str::<serde_json::Value>(&self.stdout).unwrap()["findings"]
            .as_array()
            .unwrap()
            .clone()
    }
}

/// An empty working folder and environment.
pub struct Sandbox {
    folder: TempDir,
    env: Vec<(String, String)>,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), env: Vec::new() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn file(self, name: &str, text: &str) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn process(&self, args: &[&str]) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_kubemend"));
        command.args(args).current_dir(self.folder.path()).env_clear().envs(self.env.iter().cloned());
        command
    }

    pub fn run(&self, args: &[&str], stdin: &str) -> Ran {
        self.run_in("", args, stdin)
    }

    pub fn run_in(&self, folder: &str, args: &[&str], stdin: &str) -> Ran {
        let mut command = Command::from_std(self.process(args));
        let output = command.current_dir(self.path(folder)).write_stdin(stdin).output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

pub fn run(args: &[&str], stdin: &str) -> Ran {
    Sandbox::new().run(args, stdin)
}

pub const RELEASE: &str = "\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop, namespace: prod}
spec:
  chart:
    spec: {chart: shop, sourceRef: {kind: GitRepository, name: flux-system}}
";

/// Stand-ins for links and renderers. Each program notes its arguments in `arguments.log`.
#[cfg(unix)]
impl Sandbox {
    pub fn link(self, name: &str, target: &str) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
        self
    }

    /// The script finds the sandbox in `$TOP`.
    pub fn program(self, name: &str, script: &str) -> Self {
        let top = self.path("").display().to_string();
        let path = format!(".bin/{name}");
        let sandbox = self.file(
            &format!("{path}.sh"),
            &format!("#!/bin/sh\necho \"$@\" >>\"$TOP/arguments.log\"\n{script}\n"),
        );
        // Another thread's child could inherit a file that we have open for writing, which then cannot run.
        let mut install = std::process::Command::new("install");
        assert!(
            install
                .arg(sandbox.path(&format!("{path}.sh")))
                .arg(sandbox.path(&path))
                .status()
                .unwrap()
                .success()
        );
        sandbox.env("PATH", &format!("{top}.bin:/usr/bin:/bin")).env("TOP", &top)
    }

    /// The chart `shop`, and a `helm` that prints `render` for it.
    pub fn chart_that_renders(self, render: &str) -> Self {
        self.file("shop/Chart.yaml", "name: shop\n")
            .file(".render", render)
            .program("helm", "cat \"$TOP/.render\"")
    }
}
