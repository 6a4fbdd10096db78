//! The weighing of candidates, and each guesser on a render of a few lines.

use super::candidates::{Candidates, Guess};
use super::clue::Clue;
use super::veto::Veto;
use super::{member, object, port, selector};
use crate::facts::Context;
use crate::kube::{Depth, Render};
use crate::links::{Graph, Rows};
use crate::yaml::Budget;

fn outcome<T>(guess: Guess<'_, T>, name: impl Fn(&T) -> String) -> String {
    match guess {
        Guess::One(choice) => format!("{} on {:?}", name(&choice.meant), choice.strength),
        Guess::Several(_) => "several".to_owned(),
        Guess::None(vetoed) => {
            format!("none{}", vetoed.first().map_or(String::new(), |witness| format!(": {}", witness.says)))
        }
    }
}

fn read(documents: &[String]) -> Render {
    let (mut render, text) = (Render::default(), documents.join("\n---\n"));
    render.read("input", text.into_bytes(), Depth::Everything, &Budget::default()).unwrap();
    render
}

fn weighed(candidates: &[(&'static str, &[Clue], Option<Veto>)]) -> String {
    let (render, rows) = (read(&["{apiVersion: v1, kind: Pod}".to_owned()]), Rows::default());
    let object = &render.objects(&rows.kinds)[0];
    let mut all = Candidates::default();
    for (name, clues, veto) in candidates {
        clues.iter().for_each(|clue| all.of(*name).support(clue.clone(), object.root()));
        veto.iter().for_each(|veto| all.of(*name).veto(*veto, object.root()));
    }
    outcome(all.decide(), |name| (*name).to_owned())
}

#[test]
fn weaker_clues_only_break_a_tie() {
    let many_weak: &[Clue] = &[Clue::Misspelling, Clue::LikeName(90), Clue::Only];
    assert_eq!(weighed(&[("a", &[Clue::SameName], None), ("b", many_weak, None)]), "a on Agreement");
    assert_eq!(weighed(&[("a", &[Clue::SameName], None), ("b", &[Clue::SameNumber], None)]), "several");
    assert_eq!(
        weighed(&[("a", &[Clue::SameName], None), ("b", &[Clue::SameNumber, Clue::Only], None)]),
        "b on Agreement"
    );
}

#[test]
fn a_claim_gives_way_to_proof_and_a_clash_of_tls_does_not() {
    assert_eq!(weighed(&[("a", &[Clue::ContainersPort], Some(Veto::Claimed))]), "a on Misplaced");
    assert_eq!(weighed(&[("a", &[Clue::SameName], Some(Veto::Claimed))]), format!("none: {}", Veto::Claimed));
    assert_eq!(
        weighed(&[("a", &[Clue::ListenerAnswers], Some(Veto::CrossesTls))]),
        format!("none: {}", Veto::CrossesTls)
    );
}

#[test]
fn the_runner_up_of_a_vetoed_candidate_is_not_taken() {
    let guess = weighed(&[("a", &[Clue::SameName], Some(Veto::Claimed)), ("b", &[Clue::LikeName(50)], None)]);
    assert_eq!(guess, format!("none: {}", Veto::Claimed));
}

/// What the guesser of its shape makes of the first link that dangles. Each document is one line.
fn guessed(documents: &[String]) -> String {
    let render = read(documents);
    let (rows, context) =
        (Rows::built_in().unwrap(), Context { namespace: Some("shop".to_owned()), ..Context::default() });
    let objects = render.objects(&rows.kinds);
    let graph = Graph::new(&objects, &context, &rows);
    let link = graph.dangling().next().unwrap();
    let port = link.ports.iter().find(|port| port.state.dangles());
    match (link.members.iter().find(|member| member.state.dangles()), port, link.named()) {
        (Some(key), ..) => outcome(member::guess(&graph, link, key), |name| (*name).to_owned()),
        (_, Some(port), _) => {
            outcome(port::Guesser::default().guess(&graph, link, port), |offer| offer.number.to_string())
        }
        (.., Some(named)) => outcome(object::guess(&graph, link, *named), ToString::to_string),
        _ => outcome(selector::guess(&graph, link, link.selected().unwrap()).unwrap(), |target| {
            target.object().to_string()
        }),
    }
}

fn object(kind: &str, metadata: &str, rest: &str) -> String {
    let api = match kind {
        "Ingress" => "networking.k8s.io/v1",
        "ServiceMonitor" => "monitoring.coreos.com/v1",
        _ => "v1",
    };
    format!("{{apiVersion: {api}, kind: {kind}, metadata: {{{metadata}}}, {rest}}}")
}

fn ingress(metadata: &str, service: &str, port: &str) -> String {
    object(
        "Ingress",
        metadata,
        &format!("spec: {{defaultBackend: {{service: {{name: {service}, port: {{{port}}}}}}}}}"),
    )
}

fn service(metadata: &str, ports: &str) -> String {
    object("Service", metadata, &format!("spec: {{ports: [{ports}]}}"))
}

#[test]
fn an_object_is_guessed_within_its_release_alone() {
    let route = ingress("name: red-edge, labels: {release: red}", "web", "number: 80");
    let ours = service("name: red-web, labels: {release: red}", "{port: 80}");
    let other = service("name: blue-web, labels: {release: blue}", "{port: 80}");
    assert_eq!(guessed(&[route.clone(), ours, other.clone()]), "Service red-web on Agreement");
    assert_eq!(guessed(&[route, other]), "none");
}

#[test]
fn releases_with_no_labels_are_told_apart_by_their_prefixes() {
    let routes = ["red", "blue"]
        .map(|release| ingress(&format!("name: {release}-edge"), &format!("{release}-web"), "number: 80"));
    assert_eq!(guessed(&[&routes[..], &[service("name: blue-web", "{port: 80}")]].concat()), "none");
}

fn guessed_port(ports: &str) -> String {
    guessed(&[ingress("name: edge", "web", "number: 8080"), service("name: web", ports)])
}

#[test]
fn a_port_is_guessed_from_the_other_layer_but_never_into_another_protocol() {
    assert_eq!(
        guessed_port("{name: ui, port: 81}, {name: api, port: 82, targetPort: 8080}"),
        "82 on Misplaced"
    );
    assert_eq!(
        guessed_port("{name: redis, port: 82, targetPort: 8080}"),
        "none: this is for a protocol other than HTTP"
    );
    assert_eq!(guessed_port("{name: ui, port: 81}, {name: api, port: 82}"), "several");
}

fn guessed_key(wanted: &str) -> String {
    let volume =
        format!("spec: {{volumes: [{{name: a, secret: {{secretName: db, items: [{{key: {wanted}}}]}}}}]}}");
    guessed(&[
        object("Pod", "name: web", &volume),
        object("Secret", "name: db", "data: {db-user: YQ==, db-password: YQ==}"),
    ])
}

#[test]
fn a_member_is_guessed_from_its_spelling_or_its_words() {
    assert_eq!(guessed_key("dbPassword"), "db-password on Misplaced");
    assert_eq!(guessed_key("password"), "db-password on Likeness");
    assert_eq!(guessed_key("db-host"), "none");
}

fn guessed_beside(metadata: &str) -> String {
    let monitor = object(
        "ServiceMonitor",
        "name: watch",
        "spec: {selector: {matchLabels: {app: web}}, endpoints: [{port: metrics}]}",
    );
    guessed(&[monitor, service(metadata, "{name: metrics, port: 9090}")])
}

#[test]
fn a_selector_is_guessed_from_another_namespace_but_not_from_a_sibling_component() {
    assert_eq!(guessed_beside("name: web, namespace: other, labels: {app: web}"), "Service web on Misplaced");
    assert_eq!(guessed_beside("name: db, labels: {app: db}"), "none");
}
