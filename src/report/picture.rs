//! The wiring as a terminal tree, Mermaid or DOT.

use std::collections::BTreeSet;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::audit::Audit;
use super::wiring::{self, Edge, Fault, Node, Wiring};
use crate::engine::Plan;
use crate::finding::Severity;
use crate::kube::ObjectId;
use crate::yaml::printable;

const RED: &str = "#c62828";
const PALE_RED: &str = "#ffebee";

/// How the wiring is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Tree,
    Mermaid,
    Dot,
}

pub fn render(audit: &Audit<'_>, plan: &Plan, format: Format) -> String {
    let wiring = wiring::of(audit, plan);
    match format {
        Format::Tree => tree(&wiring),
        Format::Mermaid => mermaid(&wiring),
        Format::Dot => dot(&wiring),
    }
}

fn label(edge: &Edge) -> String {
    const MOST_PORTS: usize = 3;
    let mut ports: Vec<&str> = edge.ports.iter().map(String::as_str).take(MOST_PORTS).collect();
    if edge.ports.len() > MOST_PORTS {
        ports.push("…");
    }
    format!("{} {}", edge.verb, ports.join(", ")).trim_end().to_owned()
}

fn tree(wiring: &Wiring) -> String {
    let reached: BTreeSet<ObjectId> = wiring.values().flat_map(|node| node.edges.keys().copied()).collect();
    let mut tree = TreeWriter { wiring, shown: BTreeSet::new(), text: String::new() };
    // Nodes on a cycle are reached from no root, so all get a second turn.
    for id in wiring.keys().filter(|id| !reached.contains(id)).chain(wiring.keys()) {
        if !tree.shown.contains(id) {
            tree.node(*id, "");
        }
    }
    tree.text
}

/// Writes the tree. An object's branches are shown the first time that it is reached.
struct TreeWriter<'w> {
    wiring: &'w Wiring,
    shown: BTreeSet<ObjectId>,
    text: String,
}

impl TreeWriter<'_> {
    fn node(&mut self, id: ObjectId, margin: &str) {
        const DEEPEST_MARGIN: usize = 200;
        let Node { kind, name, edges, faults } = &self.wiring[&id];
        let (bold, dim, red) = (Style::new().bold(), Style::new().dimmed(), AnsiColor::Red.on_default());
        let _ = write!(self.text, "{} {bold}{}{bold:#}", printable(kind), printable(name));
        let mut left = faults.len() + edges.len();
        if margin.len() > DEEPEST_MARGIN || !self.shown.insert(id) {
            let _ = writeln!(
                self.text,
                "{}",
                if left > 0 { format!(" {dim}(as above){dim:#}") } else { String::new() }
            );
            return;
        }
        self.text.push('\n');
        for Fault { policy, severity, message } in faults {
            left -= 1;
            let style = if *severity == Severity::Error { red } else { AnsiColor::Yellow.on_default() };
            let _ = writeln!(
                self.text,
                "{margin}{}{style}✗ {policy}: {}{style:#}",
                branch(left).0,
                printable(message)
            );
        }
        for (to, edge) in edges {
            left -= 1;
            let (fork, below) = branch(left);
            let (style, arrow) = if edge.is_broken { (red, "✗") } else { (dim, "→") };
            let _ = write!(self.text, "{margin}{fork}{style}{} {arrow}{style:#} ", printable(&label(edge)));
            self.node(*to, &format!("{margin}{below}"));
        }
    }
}

/// What starts a branch's line, and the lines below it, when `left` more branches follow.
fn branch(left: usize) -> (&'static str, &'static str) {
    if left == 0 { ("└─ ", "   ") } else { ("├─ ", "│  ") }
}

/// Kind, name, and a line for each policy that found a fault.
fn node_lines(node: &Node) -> Vec<String> {
    let policies: BTreeSet<String> = node.faults.iter().map(|fault| format!("✗ {}", fault.policy)).collect();
    [node.kind.clone(), node.name.clone()].into_iter().chain(policies).map(|line| printable(&line)).collect()
}

fn edges(wiring: &Wiring) -> impl Iterator<Item = (ObjectId, ObjectId, &Edge)> {
    wiring.iter().flat_map(|(from, node)| node.edges.iter().map(|(to, edge)| (*from, *to, edge)))
}

fn escaped_for_mermaid(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if character.is_alphanumeric() || " -_.,/✗…".contains(character) {
            escaped.push(character);
        } else {
            let _ = write!(escaped, "#{};", u32::from(character));
        }
    }
    escaped
}

fn mermaid(wiring: &Wiring) -> String {
    let mut text =
        format!("flowchart LR\n  classDef broken stroke:{RED},stroke-width:2px,fill:{PALE_RED},color:#000\n");
    for (id, node) in wiring {
        let lines: Vec<String> = node_lines(node).iter().map(|line| escaped_for_mermaid(line)).collect();
        let _ = writeln!(
            text,
            "  n{id}[\"{}\"]{}",
            lines.join("<br>"),
            if node.faults.is_empty() { "" } else { ":::broken" }
        );
    }
    for (index, (from, to, edge)) in edges(wiring).enumerate() {
        let _ = writeln!(
            text,
            "  n{from} {}|\"{}\"| n{to}",
            if edge.is_broken { "-.-x" } else { "-->" },
            escaped_for_mermaid(&label(edge))
        );
        if edge.is_broken {
            let _ = writeln!(text, "  linkStyle {index} stroke:{RED},stroke-width:2px");
        }
    }
    text
}

fn escaped_for_dot(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

fn dot(wiring: &Wiring) -> String {
    let mut text = String::from(
        "digraph wiring {\n  rankdir=LR\n  nodesep=0.2\n  node [shape=box, style=\"rounded,filled\", fillcolor=\"#f5f5f5\", fontname=Helvetica, fontsize=11]\n  \
         edge [fontname=Helvetica, fontsize=10, color=\"#616161\"]\n",
    );
    for (id, node) in wiring {
        let lines: Vec<String> = node_lines(node).iter().map(|line| escaped_for_dot(line)).collect();
        let style = if node.faults.is_empty() {
            String::new()
        } else {
            format!(", color=\"{RED}\", fillcolor=\"{PALE_RED}\", penwidth=2")
        };
        let _ = writeln!(text, "  n{id} [label=\"{}\"{style}]", lines.join("\\n"));
    }
    for (from, to, edge) in edges(wiring) {
        let style = if edge.is_broken {
            format!(", color=\"{RED}\", fontcolor=\"{RED}\", style=dashed")
        } else {
            String::new()
        };
        let _ = writeln!(text, "  n{from} -> n{to} [label=\"{}\"{style}]", escaped_for_dot(&label(edge)));
    }
    text + "}\n"
}
