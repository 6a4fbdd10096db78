//! Only what is whole is edited: no encrypted file, no part of a build, nothing on an empty render.

use crate::support::{BROKEN, RELEASE, Sandbox, run};

const SEAL: &str = "sops:\n  mac: ENC[AES256_GCM,data:AAAA,type:str]\n";
const SERVICE: &str = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  selector: {app: web}\n  ports: [{name: web, port: 80, targetPort: old}]\n";
const UPDATE: [&str; 3] = ["check", "--baseline=known.yaml", "--update-baseline"];

#[test]
fn an_encrypted_file_is_never_edited() {
    let sealed = format!("{BROKEN}{SEAL}");
    assert_eq!(run(&[], &sealed).ok(), sealed);
    let beside_sealed = format!("{BROKEN}---\napiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\n{SEAL}");
    for file in [sealed, beside_sealed] {
        let sandbox = Sandbox::new().file("web.yaml", &file).file("service.yaml", SERVICE);
        assert!(sandbox.run(&["fix", "--no-comments", "."], "").stderr.contains("encrypted with SOPS"));
        assert_eq!(
            [sandbox.read("web.yaml"), sandbox.read("service.yaml")],
            [file, SERVICE.replace("old", "web")]
        );
    }
    let release = format!("{RELEASE}{SEAL}");
    let sandbox = Sandbox::new().chart_that_renders(BROKEN).file("apps/shop.yaml", &release);
    assert!(
        sandbox.run(&["patches", "--render", "--write", "apps"], "").stderr.contains("encrypted with SOPS")
    );
    assert_eq!(sandbox.read("apps/shop.yaml"), release);
}

fn with_overlay(name: &str, overlay: &str) -> Sandbox {
    Sandbox::new()
        .file("base/kustomization.yaml", "resources: [web.yaml, service.yaml]")
        .file("base/web.yaml", BROKEN)
        .file("base/service.yaml", SERVICE)
        .file("prod/ports.txt", "kind: Deployment\nmetadata: {name: web}")
        .file(name, overlay)
}

/// Whether `fix` on the base edits the Deployment, whose fault is its own, and the Service, whose fault is not.
fn edited(sandbox: &Sandbox) -> [bool; 2] {
    sandbox.run(&["fix", "base"], "").ok();
    [sandbox.read("base/web.yaml") != BROKEN, sandbox.read("base/service.yaml") != SERVICE]
}

#[test]
fn a_base_is_mended_only_where_every_build_has_the_fault() {
    let overlays = [
        ("", [true, true]),
        ("images: [{name: web, newTag: '2'}]", [true, true]),
        ("namePrefix: eu-", [true, false]),
        ("patches: [{target: {kind: Service}, patch: '[]'}]", [true, false]),
        ("patches: [{path: ports.txt}]", [false, false]),
        ("patches: [{target: {name: web}, patch: '[]'}]", [false, false]),
        ("replacements: [{path: ports.txt}]", [false, false]),
    ];
    for (change, wanted) in overlays {
        let sandbox = with_overlay("prod/kustomization.yaml", &format!("resources: [../base]\n{change}"));
        assert_eq!(edited(&sandbox), wanted, "{change}");
    }
    let hidden = with_overlay(".ci/kustomization.yaml", "resources: [../base]\ncommonLabels: {a: b}");
    assert!(
        hidden
            .run(&["fix", "base/web.yaml"], "")
            .stderr
            .contains(".ci/kustomization.yaml builds on its file")
    );
    assert_eq!(hidden.run(&["fix", "base", "--fail-on=error"], "").status, 1);
    let flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec:\n  path: base\n  sourceRef: {name: flux-system}\n  patches: [{target: {kind: Deployment}, patch: '[]'}]\n";
    assert_eq!(edited(&with_overlay("clusters/a.yaml", flux)), [false, false]);
}

#[test]
fn an_empty_render_erases_nothing() {
    let sandbox =
        Sandbox::new().chart_that_renders(BROKEN).file("apps/shop.yaml", RELEASE).file("objects.txt", "mine");
    let (write, update) =
        (["patches", "--render", "--write", "apps"], [&UPDATE[..], &["--render", "apps"]].concat());
    sandbox.run(&update, "").ok();
    sandbox.run(&write, "").ok();
    let before = [sandbox.read("apps/shop.yaml"), sandbox.read("known.yaml")];
    assert!(before[0].contains("kubemend/v1") && before[1].contains("probe-port"));
    let sandbox = sandbox.file(".render", "Please log in").program("kustomize", "true");
    assert_eq!(sandbox.run(&write, "").status, 1);
    sandbox.run(&update, "").ok();
    sandbox.run(&UPDATE, "").fails_with("is left as it is");
    sandbox.run(&["patches", "--objects=objects.txt"], "").fails_with("is left as it is");
    assert_eq!([sandbox.read("apps/shop.yaml"), sandbox.read("known.yaml")], before);
}

#[test]
fn the_filter_says_that_its_input_is_empty() {
    let ran = run(&[], "");
    assert!(ran.status == 0 && ran.stderr.contains("holds no Kubernetes object"));
    assert_eq!(run(&["--fail-on=warning"], "# nothing").status, 1);
    assert_eq!(Sandbox::new().env("ARGOCD_APP_NAME", "shop").run(&[], "").status, 1);
    run(&["check", "--no-stdin"], "").fails_with("<PATH>");
}

fn entries_after(sandbox: &Sandbox, args: &[&str]) -> usize {
    sandbox.run(&[&UPDATE[..], args].concat(), "").ok();
    sandbox.read("known.yaml").matches("fingerprint").count()
}

#[test]
fn an_update_keeps_the_entries_of_other_files() {
    let healthy = BROKEN.replace("port: http", "port: web");
    let sandbox = Sandbox::new().file("prod/web.yaml", BROKEN).file("test/web.yaml", &healthy);
    assert_eq!([entries_after(&sandbox, &["prod"]), entries_after(&sandbox, &["test"])], [1, 1]);
    let sandbox = sandbox.file("prod/web.yaml", "");
    assert_eq!(entries_after(&sandbox, &["prod/web.yaml", "test"]), 1);
    assert_eq!(entries_after(&sandbox.file("prod/web.yaml", &healthy), &["prod"]), 0);
}

#[test]
fn an_update_keeps_the_entries_of_other_clusters_and_values() {
    let sandbox = Sandbox::new()
        .chart_that_renders(BROKEN)
        .file("clusters/a/shop.yaml", RELEASE)
        .file("clusters/b/shop.yaml", RELEASE);
    assert_eq!(entries_after(&sandbox, &["--render", "clusters"]), 2);
    assert_eq!(entries_after(&sandbox, &["--render", "shop", "--set=mode=ha"]), 3);
    let sandbox = sandbox.file(".render", &BROKEN.replace("port: http", "port: web"));
    assert_eq!(entries_after(&sandbox, &["--render", "shop"]), 3);
    assert_eq!(entries_after(&sandbox, &["--render", "shop", "--set=mode=ha"]), 2);
    assert_eq!(entries_after(&sandbox, &["--render", "clusters/a"]), 1);
    std::fs::remove_dir_all(sandbox.path("clusters/b")).unwrap();
    assert_eq!(entries_after(&sandbox, &["--render", "clusters"]), 0);
}

#[test]
fn validate_mode_is_honoured_or_refused() {
    let sandbox = Sandbox::new().file(".kubemend.yaml", "mode: validate").file("web.yaml", BROKEN);
    let ran = sandbox.run(&[], BROKEN);
    assert!(ran.status == 1 && ran.stdout.is_empty() && ran.stderr.contains("probe-port"), "{ran:?}");
    assert_eq!(sandbox.run(&["--fail-on=never"], BROKEN).ok(), BROKEN);
    sandbox
        .run(&["fix", "web.yaml"], "")
        .fails_with(".kubemend.yaml:1:7: `mode: validate` asks for no edits");
    sandbox.run(&["patches", "--render", "--write", "."], "").fails_with("asks for no edits");
}

#[test]
fn a_moved_field_keeps_its_comments() {
    let healthy = BROKEN.replace("port: http", "port: web");
    let moves = [
        (
            "  # agreed\n  priorityClassName: high  # with ops\n",
            "      # agreed\n      priorityClassName: high  # with ops\n",
        ),
        (
            "  nodeSelector: # fast\n    # by disk\n    disk: ssd # only\n",
            "      nodeSelector: # fast\n        # by disk\n        disk: ssd # only\n",
        ),
        (
            "  tolerations:\n    - key: a # first\n      operator: Exists\n",
            "      tolerations:\n        - key: a # first\n          operator: Exists\n",
        ),
    ];
    for (misplaced, moved) in moves {
        let input = healthy.replace("\nspec:\n", &format!("\nspec:\n{misplaced}"));
        assert_eq!(run(&["--unsafe-fixes", "--no-comments"], &input).ok(), format!("{healthy}{moved}"));
    }
}
