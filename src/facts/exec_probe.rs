//! What an exec probe calls, where it runs a client that a product row describes.

use super::listener::{Address, is_loopback};
use super::pod::{Container, Pod};
use super::probe::PROBE_KINDS;
use super::product::{ClientRow, Product};
use super::store::Facts;
use crate::kube::Field;

/// A slice of one item of the probe's command.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    pub at: Field<'a>,
}

/// An exec probe whose command is a client that we know.
pub struct ExecProbe<'a> {
    pub kind: &'static str,
    pub exec: Field<'a>,
    pub product: &'a str,
    pub row: &'a ClientRow,
    pub program: Word<'a>,
    /// The word that holds the port, or the URL that implies it.
    pub address: Option<Word<'a>>,
    pub port: u16,
    /// `None` for a client that negotiates it, or secures the connection in another way.
    pub tls: Option<bool>,
}

/// Where a client's arguments send it.
struct Destination<'a> {
    /// The word that holds the port, or the URL that implies it.
    address: Option<Word<'a>>,
    host: &'a str,
    port: u16,
    tls: Option<bool>,
}

impl Word<'_> {
    /// The whole item, with `new` in this word's place.
    pub fn replaced_by(self, new: &str) -> String {
        let whole = self.at.str().unwrap_or_default();
        let start = self.text.as_ptr().addr() - whole.as_ptr().addr();
        [&whole[..start], new, &whole[start + self.text.len()..]].concat()
    }

    pub fn is_in_script(self) -> bool {
        self.at.str() != Some(self.text)
    }
}

/// The container's exec probes that are shown to call their own pod.
pub fn all<'a>(facts: &'a Facts<'a>, pod: &'a Pod<'a>, container: &Container<'a>) -> Vec<ExecProbe<'a>> {
    let products = &facts.context.products;
    let mut probes =
        Vec::from_iter(PROBE_KINDS.iter().filter_map(|kind| read(products, container.field, kind)));
    if !probes.is_empty() {
        // A probe runs with the container's variables.
        let settings = facts.settings(pod, container.field);
        probes.retain(|probe| !probe.row.elsewhere.iter().any(|name| settings.has_variable(name)));
    }
    probes
}

fn read<'a>(products: &'a [Product], container: Field<'a>, kind: &'static str) -> Option<ExecProbe<'a>> {
    let exec = container.at(&[kind, "exec"]).present()?;
    let words = words_of(exec);
    let mut calls =
        words.iter().enumerate().filter_map(|(index, word)| Some((index, client(products, word)?)));
    let (index, (product, row)) = calls.next()?;
    // Of several calls, one may be another's fallback.
    if calls.next().is_some() {
        return None;
    }
    let (before, rest) = words.split_at(index);
    let call = rest.split(|word| ["|", "||", "&&"].contains(&word.text)).next()?;
    let mut variables = before.iter().filter(|word| !word.text.starts_with('-'));
    if variables.any(|word| aims_elsewhere(row, word)) || call.iter().any(|word| aims_elsewhere(row, word)) {
        return None;
    }
    let takes_url = row.address.is_empty() && row.port.is_empty();
    let Destination { address, host, port, tls } =
        if takes_url { by_url(call)? } else { by_flags(row, call)? };
    if !["", "0.0.0.0"].contains(&host) && !is_loopback(host) {
        return None;
    }
    Some(ExecProbe { kind, exec, product, row, program: *call.first()?, address, port, tls })
}

fn words_of(exec: Field<'_>) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    for at in exec.get("command").items() {
        for word in at.str().unwrap_or_default().split_whitespace() {
            words.push(Word { text: word.trim_matches(['"', '\'', ';']), at });
        }
    }
    words
}

/// The name and the row of the client that a word names.
fn client<'a>(products: &'a [Product], word: &Word<'_>) -> Option<(&'a str, &'a ClientRow)> {
    let program = word.text.rsplit('/').next()?;
    for product in products {
        if let Some(row) = &product.client
            && row.programs.iter().any(|name| name == program)
        {
            return Some((&product.name, row));
        }
    }
    None
}

fn aims_elsewhere(row: &ClientRow, word: &Word<'_>) -> bool {
    if row.elsewhere.iter().any(|name| name == name_of(word.text)) {
        return true;
    }
    if is_one_of(word, &row.host) || is_one_of(word, &row.port) {
        return false;
    }
    row.connection_keys.iter().any(|key| word.text == key || word.text.contains(&format!("{key}=")))
}

fn by_url<'a>(call: &[Word<'a>]) -> Option<Destination<'a>> {
    let mut urls =
        call.iter().filter(|word| word.text.starts_with("http://") || word.text.starts_with("https://"));
    let url = *urls.next()?;
    if urls.next().is_some() || url.text.contains('@') {
        return None;
    }
    let tls = url.text.starts_with("https");
    let authority = url.text.split('/').nth(2)?;
    let (host, port) = authority.rsplit_once(':').unwrap_or((authority, if tls { "443" } else { "80" }));
    Some(Destination { address: Some(url), host, port: port.parse().ok()?, tls: Some(tls) })
}

fn by_flags<'a>(row: &ClientRow, call: &[Word<'a>]) -> Option<Destination<'a>> {
    if call.iter().any(|word| is_opaque(row, word)) {
        return None;
    }
    let tls = speaks_tls(row, call);
    if let Some(word) = value(call, &row.address) {
        let Address { host, port, .. } = Address::parse(word.text);
        return Some(Destination { address: Some(word), host, port: port?, tls });
    }
    let address = value(call, &row.port);
    let port = match address {
        Some(word) => word.text.parse().ok()?,
        None => row.default_port?,
    };
    let host = value(call, &row.host).map_or("", |word| word.text);
    Some(Destination { address, host, port, tls })
}

/// A variable, a URL or joined flags, such as `-p6380` or `-qh`, may hold the host or the port.
fn is_opaque(row: &ClientRow, word: &Word<'_>) -> bool {
    let text = word.text;
    if text.contains(['$', '`', '{'])
        || text.contains("://")
        || text.contains("port=") && !text.starts_with('-')
    {
        return true;
    }
    if is_one_of(word, &row.host) || is_one_of(word, &row.port) {
        return false;
    }
    let is_short = text.starts_with('-') && !text.starts_with("--");
    row.host.iter().chain(&row.port).any(|flag| match flag.strip_prefix('-') {
        Some(letter) if letter.len() == 1 => is_short && text.contains(letter),
        _ => text.starts_with(flag.as_str()),
    })
}

fn speaks_tls(row: &ClientRow, call: &[Word<'_>]) -> Option<bool> {
    if row.secured_by.iter().any(|flag| is_switched_on(call, flag)) {
        return None;
    }
    Some(is_switched_on(call, row.tls.as_ref()?))
}

fn is_switched_on(call: &[Word<'_>], flag: &str) -> bool {
    let Some(word) = call.iter().rfind(|word| is_flag(word.text, flag)) else { return false };
    let value = word.text.split_once('=').map_or("true", |(_, value)| value);
    !["false", "f", "0"].iter().any(|off| value.eq_ignore_ascii_case(off))
}

/// The value of the last of these flags.
fn value<'a>(call: &[Word<'a>], flags: &[String]) -> Option<Word<'a>> {
    let index = call.iter().rposition(|word| is_one_of(word, flags))?;
    match call[index].text.split_once('=') {
        Some((_, text)) => Some(Word { text, ..call[index] }),
        None => call.get(index + 1).copied(),
    }
}

fn is_one_of(word: &Word<'_>, flags: &[String]) -> bool {
    flags.iter().any(|flag| is_flag(word.text, flag))
}

/// Go's flags take one dash or two.
fn is_flag(word: &str, flag: &str) -> bool {
    word.starts_with('-') && name_of(word).trim_start_matches('-') == flag.trim_start_matches('-')
}

fn name_of(word: &str) -> &str {
    word.split('=').next().unwrap_or_default()
}
