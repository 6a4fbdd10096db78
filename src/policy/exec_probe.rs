//! An exec probe's client calls the wrong port, or with the wrong scheme.

use crate::facts::exec_probe::{self, ExecProbe};
use crate::facts::{Container, Listener, Pod, Witness};
use crate::finding::{Change, Finding};
use crate::infer::Strength;
use crate::kube::{Edit, Port};
use crate::links::Graph;

struct Call<'a> {
    pod: &'a Pod<'a>,
    container: &'a Container<'a>,
    probe: ExecProbe<'a>,
}

fn calls<'a>(graph: &'a Graph<'a>) -> impl Iterator<Item = Call<'a>> {
    graph.containers().flat_map(|(pod, container)| {
        let probes = exec_probe::all(&graph.context.products, container);
        probes.into_iter().map(move |probe| Call { pod, container, probe })
    })
}

pub fn check_port<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let unanswered = calls(graph).filter(|call| graph.listener(call.pod, call.probe.port, true).is_none());
    unanswered.filter_map(|call| call.left_default(graph).or_else(|| call.services_port(graph))).collect()
}

pub fn check_scheme<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let check = |call: Call<'a>| {
        let listener = graph.listener(call.pod, call.probe.port, true)?;
        let tls = listener.tls.clone().filter(|tls| call.probe.tls.is_some_and(|own| own != tls.holds))?;
        let (spoken, heard) = if tls.holds { ("plain text", "TLS") } else { ("TLS", "plain text") };
        let finding =
            call.finding(&format!("speaks {spoken} to a port that speaks {heard}")).because([tls.witness]);
        Some(
            match call.switch_on_tls().filter(|_| tls.holds && listener.demands_certificate(true).is_none()) {
                Some(edits) => {
                    let change = Change::new(format!("{} now speaks TLS", call.probe.kind), edits);
                    finding.repair(
                        change.unsafe_as("like the kubelet's own probes, it does not verify the certificate"),
                    )
                }
                None => finding
                    .doubting((!tls.holds).then_some("nothing else shows that the port speaks plain text"))
                    .help("the render does not determine the client's TLS flags"),
            },
        )
    };
    calls(graph).filter_map(check).collect()
}

impl<'a> Call<'a> {
    fn finding(&self, fault: &str) -> Finding {
        let Self { container, probe, .. } = self;
        let at = probe.address.unwrap_or(probe.program).at;
        let mut finding =
            Finding::error(at, format!("{} of container \"{}\" {fault}", probe.kind, container.name));
        finding.products.insert(probe.product.to_owned());
        finding
    }

    /// It calls a product's default port, which a setting has moved or switched off.
    fn left_default(&self, graph: &'a Graph<'a>) -> Option<Finding> {
        let (port, listeners) = (self.probe.port, graph.listeners(self.pod, self.container));
        let has_it_by_default = |listener: &&Listener<'a>| {
            let rows = graph
                .context
                .products
                .iter()
                .filter(|row| Some(row.name.as_str()) == listener.origin.product);
            rows.flat_map(|row| row.listeners.iter()).any(|row| row.default_port == [port])
        };
        let other = listeners.iter().find(has_it_by_default)?;
        let stands_in = |listener: &&Listener<'a>| {
            let is_its_only = listeners.len() == 1 && listener.speaks_tls() == self.probe.tls;
            (is_its_only || listener.left_ports.contains(&port)) && self.pod.may_show(listener)
        };
        let moved = listeners.iter().find(stands_in);
        let is_declared_beside = |own: &Container<'a>| {
            own.name != self.container.name && own.declared(Port::Number(port)).is_some()
        };
        if self.pod.containers.iter().any(is_declared_beside) {
            return None;
        }
        let finding = self
            .finding(&format!("calls port {port}, which the server's settings have moved or switched off"))
            .based_on(Strength::Chain)
            .because([moved.unwrap_or(other).origin.clone()])
            .doubting(
                graph
                    .may_listen_on(self.pod, port)
                    .then_some("another setting or a sidecar may serve that port"),
            );
        let Some(moved) = moved else {
            return Some(
                finding.doubting(Some("no listener has taken its place")).help("call a port that is open"),
            );
        };
        let mut change = self.move_to(moved.port)?;
        if let Some(declared) = self.container.declared(Port::Number(port)) {
            let follows = self.pod.declared(Port::Number(moved.port)).is_none();
            change
                .edits
                .extend(declared.at.get("containerPort").replace(moved.port).into_iter().filter(|_| follows));
            change =
                change.risking("the container declares the old port, and what leads there moves with it");
        }
        Some(finding.repair(change.safe()))
    }

    /// It calls the Service's number, which only the Service translates.
    fn services_port(&self, graph: &'a Graph<'a>) -> Option<Finding> {
        let (pod, port) = (self.pod, self.probe.port);
        let front = graph.services_of(pod).find_map(|service| service.port(Port::Number(port)))?;
        let meant =
            pod.resolve(front.target).filter(|own| self.container.declared(Port::Number(*own)).is_some())?;
        if pod.declared(Port::Number(port)).is_some() || graph.may_listen_on(pod, port) {
            return None;
        }
        let finding = self.finding(&format!("calls port {port}, but the container listens on {meant}"));
        let finding =
            finding.because([Witness::new(front.at, "that is the Service's port, which leads to this one")]);
        // A client's default, unlike a number that was written, may be an undeclared listener's too.
        let is_written = self.probe.address.is_some_and(|word| word.text.contains(&port.to_string()));
        let doubt = (!is_written).then_some("the container may listen on the default port all the same");
        Some(finding.based_on(Strength::Misplaced).doubting(doubt).repair(self.move_to(meant)?.safe()))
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
