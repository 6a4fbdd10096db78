//! What an exec probe calls, where it runs a client that a product row describes.

use super::listener::{Address, is_loopback};
use super::pod::Container;
use super::probe::PROBE_KINDS;
use super::product::{ClientRow, Product};
use crate::kube::Field;

/// A slice of one item of the probe's command.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    pub at: Field<'a>,
}

pub struct ExecProbe<'a> {
    pub kind: &'static str,
    pub exec: Field<'a>,
    pub product: &'a str,
    pub row: &'a ClientRow,
    pub program: Word<'a>,
    /// The word that holds the port, or the URL that implies it.
    pub address: Option<Word<'a>>,
    pub port: u16,
    /// `None` for a client that negotiates it.
    pub tls: Option<bool>,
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

pub fn all<'a>(products: &'a [Product], container: &Container<'a>) -> Vec<ExecProbe<'a>> {
    PROBE_KINDS.iter().filter_map(|kind| read(products, container.field, kind)).collect()
}

fn read<'a>(products: &'a [Product], container: Field<'a>, kind: &'static str) -> Option<ExecProbe<'a>> {
    let exec = container.at(&[kind, "exec"]).present()?;
    let split = |at: Field<'a>| {
        let words = at.str().unwrap_or_default().split_whitespace();
        words.map(move |word| Word { text: word.trim_matches(['"', '\'', ';']), at })
    };
    let words: Vec<Word<'a>> = exec.get("command").items().flat_map(split).collect();
    let mut calls = words.iter().enumerate().filter_map(|(index, word)| {
        let program = word.text.rsplit('/').next()?;
        let runs = |row: &&ClientRow| row.programs.iter().any(|own| own == program);
        products.iter().find_map(|product| Some((index, product, product.client.as_deref().filter(runs)?)))
    });
    // Of several calls, one may be another's fallback.
    let (index, product, row) = calls.next().filter(|_| calls.next().is_none())?;
    let count = words[index..].iter().take_while(|word| !["|", "||", "&&"].contains(&word.text)).count();
    let own = &words[index..index + count];
    let variables = container.get("env").items().filter_map(|variable| variable.get("name").str());
    let mut names = own.iter().map(|word| name_of(word.text)).chain(variables);
    if names.any(|name| row.elsewhere.iter().any(|other| other == name)) {
        return None;
    }
    let (address, host, port, tls) = destination(row, own)?;
    let is_own_pod = ["", "0.0.0.0"].contains(&host) || is_loopback(host);
    is_own_pod.then_some(ExecProbe {
        kind,
        exec,
        product: &product.name,
        row,
        program: own[0],
        address,
        port,
        tls,
    })
}

fn name_of(word: &str) -> &str {
    word.split('=').next().unwrap_or_default()
}

/// Go's flags take one dash or two.
fn is_flag(word: &str, flag: &str) -> bool {
    word.starts_with('-') && name_of(word).trim_start_matches('-') == flag.trim_start_matches('-')
}

fn value<'a>(words: &[Word<'a>], flags: &[String]) -> Option<Word<'a>> {
    let index = words.iter().position(|word| flags.iter().any(|flag| is_flag(word.text, flag)))?;
    match words[index].text.split_once('=') {
        Some((_, text)) => Some(Word { text, ..words[index] }),
        None => words.get(index + 1).copied(),
    }
}

/// The word that holds the port, the host, the port, and whether it speaks TLS.
type Destination<'a> = (Option<Word<'a>>, &'a str, u16, Option<bool>);

fn destination<'a>(row: &ClientRow, words: &[Word<'a>]) -> Option<Destination<'a>> {
    // A variable or a joined flag, such as `-p6380`, may hold what we look for.
    let is_opaque = |word: &Word<'a>| {
        word.text.contains(['$', '`', '{'])
            || word.text.contains("port=") && !word.text.starts_with('-')
            || row.port.iter().any(|flag| word.text.starts_with(flag.as_str()) && !is_flag(word.text, flag))
    };
    let by_flag = row
        .tls
        .as_ref()
        .map(|flag| words.iter().any(|word| is_flag(word.text, flag) && !word.text.ends_with("false")));
    if row.address.is_empty() && row.port.is_empty() {
        let mut urls =
            words.iter().filter(|word| word.text.starts_with("http://") || word.text.starts_with("https://"));
        let url = *urls.next().filter(|url| urls.next().is_none() && !url.text.contains('@'))?;
        let (tls, authority) = (url.text.starts_with("https"), url.text.split('/').nth(2)?);
        let (host, port) = authority.rsplit_once(':').unwrap_or((authority, if tls { "443" } else { "80" }));
        Some((Some(url), host, port.parse().ok()?, Some(tls)))
    } else if words.iter().any(is_opaque) || words.iter().any(|word| word.text.contains("://")) {
        None
    } else if let Some(word) = value(words, &row.address) {
        let address = Address::parse(word.text);
        Some((Some(word), address.host, address.port?, by_flag))
    } else {
        let written = value(words, &row.port);
        let port = written.map_or(row.default_port, |word| word.text.parse().ok())?;
        Some((written, value(words, &row.host).map_or("", |word| word.text), port, by_flag))
    }
}
