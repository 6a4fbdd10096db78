//! A checkout's content leads to no file outside it.

use crate::support::{BROKEN, RELEASE, Ran, Sandbox};

/// The checkout `repo`, beside files that it must not reach.
fn checkout() -> Sandbox {
    let outside = BROKEN.replace("name: web\nspec", "name: outside\nspec");
    Sandbox::new()
        .file("repo/.git/config.yaml", &outside)
        .file("repo/web.yaml", BROKEN)
        .file("out/web.yaml", &outside)
        .file("out/empty.yaml", "")
        .file("out/Chart.yaml", "name: private\n")
        .file("repo/shop/Chart.yaml", "name: shop\n")
        .program("helm", "true")
        .program("kustomize", "true")
}

fn check(sandbox: &Sandbox, args: &[&str]) -> Ran {
    sandbox.run_in("repo", &[&["check"], args].concat(), "")
}

#[track_caller]
fn assert_not_rendered(sandbox: &Sandbox, path: &str, message: &str) {
    let ran = check(sandbox, &["--render", "--offline", path]);
    assert!(ran.status == 2 && ran.stderr.contains(message), "{ran:?}");
    assert!(!sandbox.path("arguments.log").exists(), "{}", sandbox.read("arguments.log"));
}

#[test]
fn a_found_config_reads_only_inside_and_a_named_one_anywhere() {
    for line in [
        "policy: [../out/empty.yaml]",
        "context: [../out]",
        "context: [link]",
        "baseline: .git/config.yaml",
        "context: [/dev/stdin]",
    ] {
        let sandbox = checkout().file("repo/.kubemend.yaml", line).link("repo/link", "../out/web.yaml");
        check(&sandbox, &["web.yaml"]).fails_with("is outside the checkout");
    }
    let sandbox = checkout().file("repo/.kubemend.yaml", "context: [../out/web.yaml]");
    assert_eq!(check(&sandbox, &["web.yaml", "--config=.kubemend.yaml"]).status, 1);
    assert_eq!(check(&sandbox, &["web.yaml", "--context=../out/web.yaml"]).status, 1);
    check(&checkout().link("repo/.kubemend.yaml", "../out/empty.yaml"), &["web.yaml"]).fails_with("outside");
}

#[test]
fn a_functions_config_and_a_fixtures_are_the_checkouts_too() {
    for spec in ["report: ../out/new.json", "config: ../out/empty.yaml", "context: [../out]"] {
        let list = format!(
            "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems: []\nfunctionConfig: {{apiVersion: kubemend/v1, spec: {{{spec}}}}}\n"
        );
        checkout().run_in("repo", &[], &list).fails_with("is outside the checkout");
    }
    let sandbox = checkout()
        .file("repo/tests/a/input.yaml", BROKEN)
        .file("repo/tests/a/config.yaml", "context: [../../../out]");
    assert!(sandbox.run_in("repo", &["test", "tests"], "").stdout.contains("is outside the checkout"));
}

#[test]
fn a_folders_link_out_is_named_and_neither_read_nor_written() {
    for target in ["../out/web.yaml", ".git/config.yaml"] {
        let sandbox = checkout().link("repo/link.yaml", target);
        let before = sandbox.read("repo/link.yaml");
        let ran = check(&sandbox, &["."]);
        assert!(
            ran.stdout.contains("1 linked file (link.yaml)") && !ran.stdout.contains("Deployment outside"),
            "{ran:?}"
        );
        sandbox.run_in("repo", &["fix", "."], "").ok();
        assert_eq!(sandbox.read("repo/link.yaml"), before);
    }
}

#[test]
fn a_typed_path_may_be_anywhere_but_follows_no_link_out() {
    let sandbox = checkout()
        .link("repo/file", "../out/empty.yaml")
        .link("repo/folder", "../out")
        .link("repo/new", "../out/new");
    assert_eq!(check(&sandbox, &["../out/web.yaml", "--report=../out/report.json"]).status, 1);
    let links: [&[&str]; 7] = [
        &["folder/"],
        &["folder/web.yaml"],
        &["--render", "shop", "--values=file"],
        &["web.yaml", "--report=file"],
        &["web.yaml", "--report=new"],
        &["web.yaml", "--report=folder/new"],
        &["web.yaml", "--baseline=file", "--update-baseline"],
    ];
    for args in links {
        check(&sandbox, args).fails_with("leads to nothing inside its checkout");
    }
    assert!(sandbox.read("out/empty.yaml").is_empty() && !sandbox.path("out/new").exists());
}

#[test]
fn the_context_does_not_eat_the_render() {
    Sandbox::new().run(&["--context=/dev/stdin"], BROKEN).fails_with("stdin is for the render");
}

#[test]
fn a_chart_takes_in_nothing_from_outside() {
    for (link, target) in
        [("note", "../../out/web.yaml"), ("charts/a", "../../../out"), ("token", "../.git/config.yaml")]
    {
        assert_not_rendered(
            &checkout().link(&format!("repo/shop/{link}"), target),
            "shop",
            "leads to nothing inside",
        );
    }
    assert_not_rendered(&checkout().link("repo/shop/a/again", ".."), "shop", "leads in a circle");
    let depending = "name: shop\ndependencies: [{name: private, repository: 'file://../../out'}]\n";
    let sandbox = checkout().file("repo/shop/Chart.yaml", depending).file("repo/apps/shop.yaml", RELEASE);
    assert_not_rendered(&sandbox, "apps", "its dependency private is outside the checkout");
}

#[test]
fn a_kustomization_loads_nothing_from_outside() {
    let kustomizations = [
        "resources: [../../out]",
        "Resources: [../../out/web.yaml]",
        "resources: [link]",
        "resources: ['file:///srv/git//base']",
        "components: [../../out]",
        "configMapGenerator: [{name: a, files: [key=../../out/web.yaml]}]",
        "secretGenerator: [{name: a, envs: [../.git/config.yaml]}]",
        "patches: [{path: link}]",
        "openapi: {path: ../../out/web.yaml}",
        "transformers: [plugin.txt]",
        "generators: ['{kind: ConfigMapGenerator, files: [../../out/web.yaml]}']",
    ];
    for kustomization in kustomizations {
        let sandbox = checkout()
            .file("repo/app/kustomization.yaml", kustomization)
            .file("repo/app/plugin.txt", "kind: PatchTransformer\npath: ../../out/web.yaml")
            .link("repo/app/link", "../../out/web.yaml");
        assert_not_rendered(&sandbox, "app", "which is outside the checkout");
    }
}

#[test]
fn offline_builds_nothing_that_names_a_url() {
    let kustomizations = [
        "transformers: [inner]",
        "transformers: [plugin.txt]",
        "validators: ['https://git.example/a/b']",
        "configMapGenerator: [{name: a, files: ['key=HTTP://files.example/a']}]",
    ];
    for kustomization in kustomizations {
        let sandbox = checkout()
            .file("repo/app/kustomization.yaml", kustomization)
            .file("repo/app/inner/kustomization.yaml", "resources: ['http://files.example/a']")
            .file("repo/app/plugin.txt", "kind: PatchTransformer\npath: http://files.example/a");
        assert_not_rendered(&sandbox, "app", "--offline rules out");
    }
}

#[test]
fn an_annotation_does_not_lead_patches_into_a_file_outside() {
    let annotation = "annotations: {postrenderer.helm.sh/postrender-filename: ../out/shop.yaml}";
    let sandbox = checkout()
        .file("out/shop.yaml", RELEASE)
        .file("repo/app/kustomization.yaml", "resources: []")
        .file("built.yaml", &RELEASE.replace("namespace: prod", &format!("namespace: prod, {annotation}")))
        .program("kustomize", "cat \"$TOP/built.yaml\"")
        .program("helm", "cat \"$TOP/repo/web.yaml\"");
    let ran = sandbox.run_in("repo", &["patches", "--render", "--write", "app"], "");
    assert!(ran.stderr.contains("is no HelmRelease in a file"), "{ran:?}");
    assert_eq!(sandbox.read("out/shop.yaml"), RELEASE);
}
