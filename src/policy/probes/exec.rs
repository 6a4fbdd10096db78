//! An exec probe's client calls the wrong port, or with the wrong scheme.

use crate::facts::exec_probe::{self, ExecProbe};
use crate::facts::{Container, Listener, Pod, Witness};
use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::kube::{Edit, Port};
use crate::links::Graph;

/// An exec probe whose command calls its own pod.
struct ClientCall<'a> {
    pod: &'a Pod<'a>,
    container: &'a Container<'a>,
    probe: ExecProbe<'a>,
}

fn calls<'a>(graph: &'a Graph<'a>) -> Vec<ClientCall<'a>> {
    let mut calls = Vec::new();
    for (pod, container) in graph.containers() {
        for probe in exec_probe::all(graph, pod, container) {
            calls.push(ClientCall { pod, container, probe });
        }
    }
    calls
}

pub fn check_port<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for call in calls(graph) {
        if graph.listener(call.pod, call.probe.port, true).is_none() {
            findings.extend(call.left_default(graph).or_else(|| call.services_port(graph)));
        }
    }
    findings
}

pub fn check_scheme<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    calls(graph).iter().filter_map(|call| call.wrong_scheme(graph)).collect()
}

/// Whether the product that a listener belongs to listens on `port` unless it is told otherwise.
fn is_products_default(graph: &Graph<'_>, listener: &Listener<'_>, port: u16) -> bool {
    if listener.left_ports.contains(&port) {
        return true;
    }
    for product in graph.context.products.iter() {
        if Some(product.name.as_str()) == listener.origin.product
            && product.listeners.iter().any(|row| row.default_port == [port])
        {
            return true;
        }
    }
    false
}

impl<'a> ClientCall<'a> {
    fn finding(&self, fault: &str) -> Finding {
        let Self { container, probe, .. } = self;
        let at = probe.address.unwrap_or(probe.program).at;
        let mut finding =
            Finding::error(at, format!("{} of container \"{}\" {fault}", probe.kind, container.name));
        finding.products.insert(probe.product.to_owned());
        finding
    }

    fn wrong_scheme(&self, graph: &'a Graph<'a>) -> Option<Finding> {
        let listener = graph.listener(self.pod, self.probe.port, true)?;
        let tls = listener.tls.clone()?;
        if self.probe.tls? == tls.holds {
            return None;
        }
        let (spoken, heard) = if tls.holds { ("plain text", "TLS") } else { ("TLS", "plain text") };
        let mut finding =
            self.finding(&format!("speaks {spoken} to a port that speaks {heard}")).because([tls.witness]);
        if !tls.holds {
            finding = finding.doubting("nothing else shows that the port speaks plain text");
        } else if listener.demands_certificate(true).is_none()
            && let Some(edits) = self.switch_on_tls()
        {
            let change = Change::new(format!("{} now speaks TLS", self.probe.kind), edits);
            let risk = "like the kubelet's own probes, it does not verify the certificate";
            return Some(finding.proposing(change.offer(risk)));
        }
        Some(finding.help("set the client's TLS flags yourself, as the render does not determine them"))
    }

    /// It calls a product's default port, which a setting has moved or switched off.
    fn left_default(&self, graph: &'a Graph<'a>) -> Option<Finding> {
        let (port, listeners) = (self.probe.port, graph.listeners(self.pod, self.container));
        let of_product = listeners.iter().find(|listener| is_products_default(graph, listener, port))?;
        for other in &self.pod.containers {
            if other.name != self.container.name && other.declared(Port::Number(port)).is_some() {
                return None;
            }
        }
        let moved = listeners.iter().find(|listener| self.takes_its_place(listener, listeners.len()));
        let mut finding = self
            .finding(&format!("calls port {port}, which the server's settings have moved or switched off"))
            .based_on(Strength::Chain)
            .because([moved.unwrap_or(of_product).origin.clone()]);
        if graph.may_listen_on(self.pod, port) {
            finding = finding.doubting("another setting or a sidecar may serve that port");
        }
        let Some(moved) = moved else {
            return Some(
                finding.doubting("no listener has taken its place").help("call a port that is open"),
            );
        };
        let mut change = self.move_to(moved.port)?;
        if let Some(declared) = self.container.declared(Port::Number(port)) {
            if self.pod.declared(Port::Number(moved.port)).is_none() {
                change.edits.extend(declared.at.get("containerPort").replace(moved.port));
            }
            change =
                change.risking("the container declares the old port, and what leads there moves with it");
        }
        Some(finding.proposing(change.propose(Proof::Contradiction, Strength::Chain)))
    }

    /// Whether a listener stands in for the port that the probe calls.
    fn takes_its_place(&self, listener: &Listener<'a>, listener_count: usize) -> bool {
        let is_the_only_one = listener_count == 1 && listener.speaks_tls() == self.probe.tls;
        (is_the_only_one || listener.left_ports.contains(&self.probe.port)) && self.pod.may_show(listener)
    }

    /// It calls the Service's number, which only the Service translates.
    fn services_port(&self, graph: &'a Graph<'a>) -> Option<Finding> {
        let (pod, port) = (self.pod, self.probe.port);
        let service_port = graph.services_of(pod).find_map(|service| service.port(Port::Number(port)))?;
        let meant = pod.resolve(service_port.target)?;
        self.container.declared(Port::Number(meant))?;
        if pod.declared(Port::Number(port)).is_some() || graph.may_listen_on(pod, port) {
            return None;
        }
        let mut finding = self
            .finding(&format!("calls port {port}, but the container listens on {meant}"))
            .because([Witness::new(service_port.at, "that is the Service's port, which leads to this one")])
            .based_on(Strength::Misplaced);
        // A client's default, unlike a number that was written, may be an undeclared listener's too.
        if !self.probe.address.is_some_and(|word| word.text.contains(&port.to_string())) {
            finding = finding.doubting("the container may listen on the default port all the same");
        }
        Some(finding.proposing(self.move_to(meant)?.propose(Proof::UndeclaredPort, Strength::Misplaced)))
    }

    fn move_to(&self, port: u16) -> Option<Change> {
        let ExecProbe { kind, address, program, row, port: old, .. } = self.probe;
        let edits = match address {
            Some(word) if word.text.contains("://") => {
                let mut parts: Vec<String> = word.text.splitn(4, '/').map(str::to_owned).collect();
                let authority = parts.get_mut(2)?;
                *authority = format!("{}:{port}", authority.trim_end_matches(&format!(":{old}")));
                word.at.replace(word.replaced_by(&parts.join("/")))
            }
            Some(word) => word
                .at
                .replace(word.replaced_by(&format!("{}{port}", word.text.strip_suffix(&old.to_string())?))),
            None if program.is_in_script() => self.with_flags(&[row.port.first()?, &port.to_string()]),
            // Flags after a subcommand such as `ping` would be its arguments.
            None => {
                let mut items =
                    Vec::from_iter(self.probe.exec.get("command").items().map(|item| item.json().to_json()));
                let after = 1 + self.probe.exec.get("command").items().position(|item| item == program.at)?;
                items.splice(after..after, [row.port.first()?.as_str().into(), port.to_string().into()]);
                self.probe.exec.get("command").replace(items)
            }
        };
        Some(Change::new(format!("{kind} now calls port {port}, not {old}"), edits))
    }

    fn with_flags(&self, flags: &[&str]) -> Vec<Edit> {
        match self.probe.program {
            word if word.is_in_script() => {
                word.at.replace(word.replaced_by(&format!("{} {}", word.text, flags.join(" "))))
            }
            _ => self.probe.exec.append("command", flags.iter().map(|&flag| flag.into()).collect()),
        }
    }

    fn switch_on_tls(&self) -> Option<Vec<Edit>> {
        let (row, unverified) = (self.probe.row, self.probe.row.unverified.as_deref()?);
        if let Some(flag) = &row.tls {
            return Some(self.with_flags(&[flag, unverified]));
        }
        let url = self.probe.address.filter(|url| url.text.contains(&format!(":{}", self.probe.port)))?;
        let secure = url.text.replacen("http:", "https:", 1);
        if !url.is_in_script() {
            return Some([url.at.replace(secure), self.with_flags(&[unverified])].concat());
        }
        let script = url.replaced_by(&secure);
        let program = self.probe.program.text;
        Some(url.at.replace(script.replacen(program, &format!("{program} {unverified}"), 1)))
    }
}
