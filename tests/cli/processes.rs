//! What a renderer is given, what it may take, and what it leaves. Shell scripts stand in for Helm.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::{BROKEN, RELEASE, Sandbox};

const CHECK: [&str; 3] = ["check", "--render", "shop"];
/// Lists the files of the chart that it is given, and keeps its stdin.
const LISTING_HELM: &str = "for chart; do :; done; cd \"$chart\"; find . -type f | sort >\"$TOP/files.log\"; cat >\"$TOP/stdin.log\"";
/// Starts a child of its own, which holds a pipe open for as long as it lives.
const LINGERING_HELM: &str = "sleep 600 >\"$TOP/pipe\" & wait";

fn with_helm(script: &str) -> Sandbox {
    let sandbox =
        Sandbox::new().file("shop/Chart.yaml", "name: shop\n").file("tmp/.keep", "").program("helm", script);
    let temporary = sandbox.path("tmp").display().to_string();
    sandbox.env("TMPDIR", &temporary)
}

fn temporary_folders(sandbox: &Sandbox) -> Vec<std::path::PathBuf> {
    let entries = std::fs::read_dir(sandbox.path("tmp")).unwrap().map(|entry| entry.unwrap().path());
    entries.filter(|path| path.is_dir()).collect()
}

fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder =
        tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

#[test]
fn a_signal_ends_the_renderer_and_takes_the_private_folders() {
    for (name, number) in [("-TERM", 15), ("-INT", 2), ("-HUP", 1)] {
        let sandbox = with_helm(LINGERING_HELM);
        assert!(Command::new("mkfifo").arg(sandbox.path("pipe")).status().unwrap().success());
        let mut running = sandbox.process(&CHECK).stderr(Stdio::null()).spawn().unwrap();
        let mut pipe = std::fs::File::open(sandbox.path("pipe")).unwrap();
        let folders = temporary_folders(&sandbox);
        assert!(!folders.is_empty());
        assert!(folders.iter().all(|folder| folder.metadata().unwrap().permissions().mode() & 0o077 == 0));
        let kill = format!("kill {name} {}", running.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(running.wait().unwrap().signal(), Some(number));
        assert!(temporary_folders(&sandbox).is_empty());
        // The pipe ends with the last process that holds it.
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(std::io::copy(&mut pipe, &mut std::io::sink()).is_ok()));
        assert_eq!(receiver.recv_timeout(Duration::from_secs(300)), Ok(true));
    }
}

#[test]
fn a_renderer_is_stopped_at_the_limits_of_time_and_size() {
    let sandbox = with_helm("sleep 600");
    sandbox
        .run(&[&CHECK[..], &["--render-timeout=1"]].concat(), "")
        .fails_with("helm ran past the time limit of 1 s");
    assert!(temporary_folders(&sandbox).is_empty());
    for script in ["yes", "yes >&2"] {
        with_helm(script)
            .run(&[&CHECK[..], &["--max-size=1MiB"]].concat(), "")
            .fails_with("past the size limit");
    }
}

#[test]
fn what_a_renderer_leaves_running_does_not_hold_up_the_run() {
    let sandbox = with_helm("sleep 600 & cat \"$TOP/.render\"").file(".render", BROKEN);
    assert_eq!(sandbox.run(&["diff", "--render", "shop"], "").status, 1);
}

#[test]
fn only_a_public_integer_is_an_argument() {
    let sandbox = with_helm(LISTING_HELM).file("mine.yaml", "%YAML 1.1\n---\nlist: [{a: 1}]\n");
    sandbox
        .run(
            &[&CHECK[..], &["-f", "mine.yaml", "--set=size=2,motto=word,list[0].b=c,pin.password=73310042"]]
                .concat(),
            "",
        )
        .ok();
    assert_eq!(
        sandbox.read("arguments.log").split(' ').filter(|word| word.starts_with("--set")).collect::<Vec<_>>(),
        ["--set=size=2"]
    );
    assert_eq!(
        sandbox.read("stdin.log"),
        r#"{"size":2,"motto":"word","list":[{"a":1,"b":"c"}],"pin":{"password":"73310042"}}"#
    );
}

#[test]
fn helm_gets_no_ignored_file_and_offline_no_schema_that_names_a_url() {
    let schema = br#"{"properties": {"a": {"$ref": "https://schemas.example/a.json"}}}"#;
    let sandbox = with_helm(LISTING_HELM)
        .file("shop/.helmignore", "build/\n*.md\n")
        .file("shop/README.md", "")
        .file(
            "shop/values.schema.json",
            r##"{"$schema": "http://json-schema.org/draft-07/schema#", "$ref": "#/a"}"##,
        )
        .file("shop/charts/disk/values.schema.json", r#"{"$ref": "file:///srv/a.json"}"#)
        .link("shop/build/out", "/nowhere");
    let packed =
        archive(&[("db/Chart.yaml", b"name: db"), ("db/a.md", b""), ("db/values.schema.json", schema)]);
    std::fs::write(sandbox.path("shop/charts/db.tgz"), packed).unwrap();
    let offline =
        "./Chart.yaml\n./charts/db.unpacked/Chart.yaml\n./charts/db.unpacked/a.md\n./values.schema.json\n";
    assert!(sandbox.run(&[&CHECK[..], &["--offline"]].concat(), "").ok().contains("2 values schemas"));
    assert_eq!(sandbox.read("files.log"), offline);
    sandbox.run(&CHECK, "").ok();
    assert!(
        sandbox.read("files.log").contains("db.unpacked/values.schema.json")
            && !sandbox.read("files.log").contains("disk")
    );
}

#[test]
fn one_bad_chart_does_not_stop_the_others() {
    let sandbox = Sandbox::new()
        .chart_that_renders(BROKEN)
        .file("bad/Chart.yaml", "name: bad\n")
        .file("bad/charts/a.tgz", "no archive");
    let ran = sandbox.run(&["check", "--render", ".", "--format=json"], "");
    assert!(
        ran.status == 2 && ran.stderr.contains("cannot render bad") && ran.findings().len() == 1,
        "{ran:?}"
    );
}

#[test]
fn the_cache_takes_only_a_chart_and_a_bad_entry_is_replaced() {
    let release = RELEASE
        .replace("sourceRef: {kind: GitRepository", "version: 1.0.0, sourceRef: {kind: HelmRepository")
        + "---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\nmetadata: {name: flux-system}\nspec: {url: 'https://charts.example'}\n";
    let helm = "for word; do case $word in --destination=*) cp \"$TOP/.served\" \"${word#*=}/shop.tgz\";; esac; done";
    let sandbox = with_helm(helm).file("apps/shop.yaml", &release).file(".served", "<html>Please log in");
    let cache = sandbox.path("cache").display().to_string();
    let sandbox = sandbox.env("XDG_CACHE_HOME", &cache);
    let check = |flags: &[&str]| sandbox.run(&[&["check", "--render", "apps"], flags].concat(), "");
    assert!(
        check(&[]).stderr.contains("cannot read what helm pull has downloaded")
            && !sandbox.path("cache").exists()
    );
    let chart = archive(&[("shop/Chart.yaml", b"name: shop")]);
    std::fs::write(sandbox.path(".served"), &chart).unwrap();
    check(&[]).ok();
    let entry =
        std::fs::read_dir(sandbox.path("cache/kubemend/charts/v1")).unwrap().next().unwrap().unwrap().path();
    std::fs::write(&entry, &chart[..chart.len() - 4]).unwrap();
    assert!(check(&["--offline"]).stderr.contains("is not in the cache"));
    check(&[]).ok();
    assert_eq!(std::fs::read(entry).unwrap(), chart);
}
