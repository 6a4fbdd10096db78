//! nginx's scopes, flattened: one `nginx.listen` stanza for each address at which a server answers
//! a client that names none, and the directives that servers inherit under `nginx.http`.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value, json};

use super::tokens::{self, MAX_DEPTH, Token};
use crate::facts::names::suggests_tls;

const INHERITED: [&str; 4] = ["ssl", "ssl_verify_client", "ssl_certificate", "ssl_reject_handshake"];
/// Inherited values are copied into every stanza.
const MAX_VALUE_BYTES: usize = 256;
/// nginx's own statuses for a client with no certificate, and for plain HTTP on a TLS port.
const REFUSALS: [(&str, &str); 2] = [("496", "answers_496"), ("497", "answers_497")];
/// Where a server with no `listen` listens: as root, and as any other user.
const IMPLIED_PORTS: [&str; 2] = ["80", "8000"];

type Directives = Map<String, Value>;

/// A `server` block.
#[derive(Default)]
struct Server<'t> {
    listens: Vec<Listen<'t>>,
    directives: Directives,
    /// It has a statement that ends in a semicolon, unlike a `server` block in another format.
    has_statements: bool,
    /// It passes bytes on, TLS and all.
    is_stream: bool,
    /// An included file may hold the old `ssl on`.
    may_hide_tls: bool,
}

/// A `listen` directive.
struct Listen<'t> {
    /// `host:port`, or the port alone.
    address: String,
    options: Vec<&'t str>,
    is_implied: bool,
}

impl<'t> Listen<'t> {
    fn new(address: &str, options: &[&'t str]) -> Self {
        let is_host_alone =
            address.ends_with(']') || !address.contains([':', '$', '{']) && address.contains('.');
        let address = if is_host_alone { format!("{address}:80") } else { address.to_owned() };
        Self { address, options: options.to_vec(), is_implied: false }
    }

    fn port(&self) -> &str {
        self.address.rsplit(':').next().unwrap_or_default()
    }

    fn has(&self, option: &str) -> bool {
        self.options.contains(&option)
    }

    fn is_default(&self) -> bool {
        self.has("default_server") || self.has("default")
    }
}

pub fn read(text: &str) -> Option<Value> {
    let mut scopes: Vec<&str> = Vec::new();
    let mut words: Vec<&str> = Vec::new();
    let mut http = Directives::new();
    let mut servers: Vec<Server<'_>> = Vec::new();
    for token in tokens::split(text, "{};") {
        match token {
            Token::Word(word) => {
                words.push(word);
                continue;
            }
            Token::Mark('{') if scopes.len() < MAX_DEPTH => {
                scopes.push(words.first().copied().unwrap_or_default());
                if matches!(scopes[..], ["server"] | ["http", "server"]) {
                    servers.push(Server::default());
                }
            }
            Token::Mark('}') => {
                scopes.pop()?;
            }
            Token::Mark(';') => match scopes[..] {
                // A file of conf.d is included in the `http` scope.
                [] | ["http"] => read_http_directive(&mut http, &words),
                ["server"] | ["http", "server"] => servers.last_mut()?.read(&words),
                ["server", ..] | ["http", "server", ..] => servers.last_mut()?.has_statements = true,
                _ => {}
            },
            Token::Mark(_) => return None,
        }
        words.clear();
    }
    servers.retain(|server| server.has_statements && !server.is_stream);
    for server in &mut servers {
        server.imply_listens();
    }
    let listens = stanzas(&servers);
    if listens.is_empty() && http.is_empty() {
        return None;
    }
    Some(json!({"nginx": {"listen": listens, "http": http}}))
}

fn read_http_directive(http: &mut Directives, words: &[&str]) {
    match words {
        ["include", pattern] if pattern.ends_with("conf.d/*.conf") => {
            http.insert("includes_conf_d".into(), true.into());
        }
        _ => read_inherited(http, words),
    }
}

fn read_inherited(directives: &mut Directives, words: &[&str]) {
    match words {
        [name, value] if INHERITED.contains(name) && value.len() <= MAX_VALUE_BYTES => {
            directives.insert((*name).into(), (*value).into());
        }
        // A scope with any `error_page` inherits none, so each one speaks for both refusals.
        ["error_page", codes @ .., page] => {
            for (code, key) in REFUSALS {
                let answers = directives.entry(key).or_insert(false.into());
                if codes.contains(&code) && is_success(codes, page) {
                    *answers = true.into();
                }
            }
        }
        _ => {}
    }
}

/// A local page keeps the error's status, unless `=` replaces it. Any other is a redirect.
fn is_success(codes: &[&str], page: &str) -> bool {
    match codes.last().and_then(|code| code.strip_prefix('=')) {
        Some(status) => !status.starts_with(['4', '5']),
        None => !page.starts_with(['/', '@']),
    }
}

impl<'t> Server<'t> {
    fn read(&mut self, words: &[&'t str]) {
        self.has_statements = true;
        match words {
            ["listen", address, options @ ..] => self.listens.push(Listen::new(address, options)),
            // In an HTTP server, this is only valid inside a location.
            ["proxy_pass", _] => self.is_stream = true,
            ["include", file] if !file.ends_with("mime.types") && !file.ends_with("_params") => {
                self.directives.insert("include".into(), true.into());
                self.may_hide_tls |= suggests_tls(file);
            }
            _ => read_inherited(&mut self.directives, words),
        }
    }

    fn imply_listens(&mut self) {
        if self.listens.is_empty() {
            self.listens =
                IMPLIED_PORTS.map(|port| Listen { is_implied: true, ..Listen::new(port, &[]) }).into();
        }
        // These are UDP.
        self.listens.retain(|listen| !listen.has("quic"));
    }
}

/// A probe sends no server name, so the default server of its address answers it: the one that is
/// marked so, or else the first.
fn stanzas(servers: &[Server<'_>]) -> Vec<Value> {
    let mut defaults: Vec<(&Server<'_>, &Listen<'_>)> = Vec::new();
    let mut by_address: HashMap<&str, usize> = HashMap::new();
    // `ssl` holds for the whole socket.
    let mut tls_ports: HashSet<&str> = HashSet::new();
    for server in servers {
        for listen in &server.listens {
            if listen.has("ssl") {
                tls_ports.insert(listen.port());
            }
            let address = listen.address.trim_start_matches("0.0.0.0:").trim_start_matches("*:");
            match by_address.get(address) {
                Some(&index) if listen.is_default() => defaults[index] = (server, listen),
                Some(_) => {}
                None => {
                    by_address.insert(address, defaults.len());
                    defaults.push((server, listen));
                }
            }
        }
    }
    defaults
        .iter()
        .map(|(server, listen)| stanza(server, listen, tls_ports.contains(listen.port())))
        .collect()
}

fn stanza(server: &Server<'_>, listen: &Listen<'_>, is_tls_port: bool) -> Value {
    let mut stanza = server.directives.clone();
    let speaks_tls = is_tls_port || stanza.get("ssl").is_some_and(|switch| switch == "on");
    let ssl = if !speaks_tls && server.may_hide_tls { json!("unknown") } else { json!(speaks_tls) };
    stanza.insert("ssl".into(), ssl);
    stanza.insert("address".into(), json!(listen.address));
    stanza.insert("implied".into(), json!(listen.is_implied));
    stanza.insert("proxy_protocol".into(), json!(listen.has("proxy_protocol")));
    Value::Object(stanza)
}
