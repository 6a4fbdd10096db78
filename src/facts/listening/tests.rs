//! Every built-in product row, on the examples of `tests/products`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::facts::product::{self, Product};
use crate::facts::settings::Scope;
use crate::facts::{Container, Context, Facts, Listener, Pod, Witness, exec_probe};
use crate::fuzzing;
use crate::kube::{Depth, Index};
use crate::links::Rows;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Example {
    about: String,
    container: Option<Value>,
    /// The text of each mounted file, by its path.
    #[serde(default)]
    files: BTreeMap<String, String>,
    #[serde(default)]
    volumes: Vec<Value>,
    #[serde(default)]
    objects: Vec<Value>,
    expect: Vec<String>,
    /// For `scripts/e2e`, which compares the real server with `expect`.
    #[serde(default, rename = "run")]
    _run: Value,
}

fn examples() -> BTreeMap<String, Vec<Example>> {
    let mut all: BTreeMap<String, Vec<Example>> = BTreeMap::new();
    for file in [
        include_str!("../../../tests/products/examples.yaml"),
        include_str!("../../../tests/products/run.yaml"),
    ] {
        for (row, examples) in serde_yaml::from_str::<BTreeMap<String, Vec<Example>>>(file).unwrap() {
            all.entry(row).or_default().extend(examples);
        }
    }
    all
}

impl Example {
    fn render(&self) -> String {
        let mut objects = self.objects.clone();
        if let Some(mut container) = self.container.clone() {
            let mut volumes = self.volumes.clone();
            let mut mounts = container["volumeMounts"].as_array().cloned().unwrap_or_default();
            for (index, (path, text)) in self.files.iter().enumerate() {
                let name = format!("file-{index}");
                objects.push(json!({
                    "apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": {"file": text},
                }));
                volumes.push(json!({"name": name, "configMap": {"name": name}}));
                mounts.push(json!({"name": name, "mountPath": path, "subPath": "file"}));
            }
            container["name"] = json!("main");
            container["volumeMounts"] = json!(mounts);
            objects.push(json!({
                "apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "example"},
                "spec": {"template": {"spec": {"containers": [container], "volumes": volumes}}},
            }));
        }
        objects.iter().map(|object| format!("---\n{object}\n")).collect()
    }

    /// All that the rows say of the example, each with the name of the row that says it.
    fn facts(&self) -> Vec<(String, String)> {
        let render = fuzzing::render(self.render().as_bytes(), Depth::Everything).unwrap();
        let context = Context { products: product::built_in().unwrap().into(), ..Context::default() };
        let rows = Rows::built_in().unwrap();
        let objects = render.objects(&rows.kinds);
        let facts = Facts::new(Index::new(&objects), &context);
        let mut found = Vec::new();
        for (pod, container) in facts.containers() {
            for listener in facts.listeners(pod, container) {
                let tls = listener.tls.iter().map(|fact| &fact.witness);
                let prefix = listener.prefix.iter().map(|prefix| &prefix.witness);
                let rows = Vec::from_iter(
                    tls.chain(prefix).chain([&listener.origin]).filter_map(|witness| witness.product),
                );
                found.push((rows.join(" "), describe(listener)));
            }
            for probe in exec_probe::all(&facts, pod, container) {
                let scheme = probe.tls.map_or("", |tls| if tls { " tls" } else { " plain" });
                found.push((probe.product.to_owned(), format!("calls {}{scheme}", probe.port)));
            }
            for product in context.products.iter() {
                let others = other_facts(&facts, product, pod, container);
                found.extend(others.into_iter().map(|fact| (product.name.clone(), fact)));
            }
        }
        found
    }
}

fn describe(listener: &Listener<'_>) -> String {
    let mut words = vec![marked(&listener.port.to_string(), &listener.origin)];
    if listener.loopback {
        words.push("loopback".to_owned());
    }
    if let Some(tls) = &listener.tls {
        words.push(marked(if tls.holds { "tls" } else { "plain" }, &tls.witness));
    }
    if listener.also_plain {
        words.push("also-plain".to_owned());
    }
    words.extend(listener.demands_certificate(true).map(|witness| marked("client-certificate", witness)));
    words.extend(listener.password.iter().map(|witness| marked("password", witness)));
    words.extend(listener.token.iter().map(|token| marked("token", &token.witness)));
    words.extend(listener.self_signed.iter().map(|signed| marked("self-signed", &signed.witness)));
    words.extend(listener.prefix.iter().map(|prefix| marked(&prefix.path, &prefix.witness)));
    words.join(" ")
}

fn marked(word: &str, witness: &Witness<'_>) -> String {
    if witness.doubt.is_some() { format!("{word}?") } else { word.to_owned() }
}

/// What a row's `installed`, `replicaCa`, `portVariables` and `injects` say.
fn other_facts<'a>(
    facts: &'a Facts<'a>,
    product: &Product,
    pod: &'a Pod<'a>,
    container: &Container<'a>,
) -> Vec<String> {
    let mut found = Vec::new();
    if let Some(version) = facts.installed().version(&product.name) {
        found.push(format!("installed {version}"));
    }
    if let Some(row) = &product.replica_ca {
        let settings = facts.settings(pod, container.field);
        let scope = Scope::new(&settings, product);
        if product.when.iter().chain(&row.when).all(|when| scope.holds(when)) {
            found.push("mints a CA".to_owned());
        }
    }
    if !product.port_variables.is_empty() {
        let settings = facts.settings(pod, container.field);
        if product.when.iter().all(|when| Scope::new(&settings, product).holds(when)) {
            found.push(format!("reads {}", product.port_variables.join(" ")));
        }
    }
    for probe in &container.probes {
        if product.injects.as_ref().is_some_and(|ports| ports.contains(probe.port)) {
            found.push(format!("injected {}", probe.port).replace('"', ""));
        }
    }
    found
}

#[test]
fn each_example_gives_what_it_expects() {
    let mut wrong = Vec::new();
    for (row, examples) in examples() {
        for example in examples {
            let found: Vec<String> = example.facts().into_iter().map(|(_, fact)| fact).collect();
            if found != example.expect {
                wrong.push(format!("{row}, {}: {found:?}, not {:?}", example.about, example.expect));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_row_has_an_example_that_rests_on_it() {
    let mut examples = examples();
    for Product { name, .. } in product::built_in().unwrap() {
        let of_row = examples.remove(&name).unwrap_or_default();
        let mut facts = of_row.iter().flat_map(Example::facts);
        assert!(facts.any(|(rows, _)| rows.split(' ').any(|row| row == name)), "no example rests on {name}");
    }
    assert_eq!(Vec::from_iter(examples.into_keys()), [""; 0], "these examples have no row");
}

#[test]
fn image_patterns_name_repositories() {
    for product in product::built_in().unwrap() {
        for pattern in product.conditions().iter().flat_map(|condition| &condition.image) {
            // Bitnami publishes under `bitnami`, `bitnamilegacy` and `bitnamisecure`.
            let exact = pattern.strip_prefix("bitnami*/").unwrap_or(pattern);
            assert!(!exact.contains(['*', '?']), "{}: {pattern}", product.name);
        }
    }
}
