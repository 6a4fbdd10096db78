//! `check --format markdown`

use crate::support::{BROKEN, run};

fn page(render: &str) -> String {
    run(&["check", "--format=markdown"], render).stdout
}

#[test]
fn it_has_the_fault_the_symptom_and_the_diff() {
    insta::assert_snapshot!(page(BROKEN));
}

#[test]
fn a_name_stays_text() {
    let page = page(&BROKEN.replace("name: web\nspec", "name: '<img> [a](b) @all ```'\nspec"));
    assert!(
        page.contains(r"in Deployment \<img\> \[a\](b) @&#8203;all \`\`\`") && page.contains("\n````diff\n"),
        "{page}"
    );
}

#[test]
fn a_secrets_value_is_hidden_wherever_it_stands() {
    let secret = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: key}\ndata: {word: aHVudGVyMg==}\n";
    let page = page(&(BROKEN.replace("port: http", "port: hunter2") + secret));
    assert!(page.contains("- port: <hidden>") && !page.contains("hunter2"), "{page}");
}

#[test]
fn a_secrets_value_is_hidden_when_it_is_cut_short() {
    let secret = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: key}\nstringData: {word: acme-internal-billing}\n";
    assert!(
        page(&(BROKEN.replace("port: http", "port: acme-internal-b") + secret))
            .contains("- port: <hidden>\n")
    );
}

#[test]
fn an_address_stays_text() {
    let page = page(&BROKEN.replace("port: http", "port: https://www.example.com/login"));
    assert!(page.contains("https&#8203;://www&#8203;.example.com/login"), "{page}");
}
