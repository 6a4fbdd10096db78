use std::fs;

use crate::support::{BROKEN, Sandbox, fixture};

fn names(sandbox: &Sandbox) -> Vec<String> {
    let mut names: Vec<String> = fs::read_dir(sandbox.path(""))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn a_folder_is_one_render_and_its_other_yaml_is_no_error() {
    let service = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  selector: {app: web}\n  ports: [{name: web, port: 80, targetPort: old}]\n";
    let patch = BROKEN.replace("          ports:\n            - {name: web, containerPort: 8080}\n", "");
    let sandbox = Sandbox::new()
        .file("web.yaml", BROKEN)
        .file("net/service.yml", service)
        .file("kustomization.yaml", "resources: [web.yaml]\npatches:\n  - path: patch.yaml\n")
        .file("patch.yaml", &patch)
        .file("values.yaml", "kind: Deployment\nname: {{ not yaml\n")
        .file("notes.txt", "{");
    let files: Vec<_> = sandbox
        .run(&["check", "--format", "json", "."], "")
        .findings()
        .iter()
        .map(|finding| finding["file"].clone())
        .collect();
    assert_eq!(files, ["./net/service.yml", "./web.yaml"]);
    sandbox.run(&["fix", "--no-comments", "."], "").ok();
    assert_eq!(sandbox.read("net/service.yml"), service.replace("old", "web"));
    assert_eq!(sandbox.read("patch.yaml"), patch);
    assert_eq!(sandbox.read("web.yaml"), BROKEN);
}

#[test]
fn a_template_gets_a_message_that_says_to_render_first() {
    let sandbox = Sandbox::new()
        .file("chart/Chart.yaml", "name: shop\n")
        .file("chart/templates/web.yaml", BROKEN)
        .file("loose.yaml", "apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ .Release.Name }}\n");
    sandbox
        .run(&["fix", "chart"], "")
        .fails_with("chart/templates/web.yaml: this is a template of a chart, so render it first");
    sandbox.run(&["check", "loose.yaml"], "").fails_with("this looks like a template, so render it first");
    sandbox.run(&["check", "absent.yaml"], "").fails_with("cannot read absent.yaml");
}

#[test]
fn fix_changes_no_file_if_any_part_fails() {
    let sandbox = Sandbox::new()
        .file("a.yaml", BROKEN)
        .file("b.yaml", &BROKEN.replace("  name: web\nspec", "  name: other\nspec"));
    let mut permissions = fs::metadata(sandbox.path("b.yaml")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.path("b.yaml"), permissions).unwrap();
    sandbox.run(&["fix", "."], "").fails_with("b.yaml: the file is read-only");
    assert_eq!(sandbox.read("a.yaml"), BROKEN);
    assert_eq!(names(&sandbox), ["a.yaml", "b.yaml"]);
}

#[test]
#[cfg(unix)]
fn fix_keeps_permissions_and_symlinks() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new().file("real.txt", BROKEN);
    fs::set_permissions(sandbox.path("real.txt"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.txt", sandbox.path("link.yaml")).unwrap();
    sandbox.run(&["fix", "--no-comments", ".", "link.yaml"], "").ok();
    assert!(sandbox.path("link.yaml").is_symlink());
    assert_eq!(sandbox.read("real.txt"), BROKEN.replace("port: http", "port: web"));
    assert_eq!(fs::metadata(sandbox.path("real.txt")).unwrap().permissions().mode() & 0o777, 0o640);
}

/// A file size limit stands in for a disk that fills up, and also sends a signal in mid-write.
#[test]
#[cfg(unix)]
fn a_write_that_is_cut_short_leaves_no_half_written_file() {
    let large = format!("{BROKEN}{}", "# padding\n".repeat(1000));
    let sandbox = Sandbox::new().file("a.yaml", BROKEN).file("b.yaml", &large);
    let mut limited = std::process::Command::new("sh");
    limited
        .args(["-c", "ulimit -f 4; exec \"$0\" fix .", env!("CARGO_BIN_EXE_kubemend")])
        .current_dir(sandbox.path(""));
    assert_eq!(limited.output().unwrap().status.code(), Some(2));
    assert_eq!((sandbox.read("a.yaml"), sandbox.read("b.yaml")), (BROKEN.to_owned(), large));
    assert_eq!(names(&sandbox), ["a.yaml", "b.yaml"]);
}

#[test]
fn a_report_never_overwrites_the_input() {
    let sandbox = Sandbox::new().file("web.yaml", BROKEN);
    sandbox.run(&["check", ".", "--report", "web.yaml"], "").fails_with("web.yaml is part of the input");
    sandbox.run(&["patches", "web.yaml", "--objects", "./web.yaml"], "").fails_with("is part of the input");
    assert_eq!(sandbox.read("web.yaml"), BROKEN);
}

#[test]
fn two_environments_in_one_folder_do_not_mend_each_other() {
    let staging = fixture("monitor-server-name/mends-kustomize-placeholder");
    let sandbox = Sandbox::new()
        .file("a.yaml", &staging)
        .file("b.yaml", &staging.replace("metrics.batch-queue.svc", "other.batch-queue.svc"));
    assert!(sandbox.run(&["fix", "."], "").stderr.contains("twice, and the two differ"));
    assert_eq!(sandbox.read("a.yaml"), staging);
}

#[test]
fn input_with_no_object_gets_a_warning() {
    assert!(
        Sandbox::new()
            .run(&["check"], "Error: chart not found")
            .stderr
            .contains("holds no Kubernetes object")
    );
}

#[cfg(unix)]
#[test]
fn fix_refuses_what_is_no_regular_file() {
    Sandbox::new().run(&["fix", "/dev/stdin"], BROKEN).fails_with("/dev/stdin is no regular file");
}

/// The report is written between reading and saving, so a pipe in its place holds the run there.
#[cfg(unix)]
#[test]
fn fix_writes_nothing_if_a_file_changes_meanwhile() {
    let many: Vec<String> = (0..200).map(|index| BROKEN.replace("web\n", &format!("web{index}\n"))).collect();
    let sandbox = Sandbox::new().file("web.yaml", &many.join("---\n"));
    let mut command = sandbox.process(&["fix", "web.yaml", "--report=/dev/stdout"]);
    let mut running =
        command.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(running.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    let sandbox = sandbox.file("web.yaml", "edited");
    let ended = running.wait_with_output().unwrap();
    assert!(
        String::from_utf8_lossy(&ended.stderr).contains("web.yaml changed while kubemend ran"),
        "{ended:?}"
    );
    assert_eq!((ended.status.code(), sandbox.read("web.yaml").as_str()), (Some(2), "edited"));
}
