//! Credentials that show by their look: in a URL, a connection string, a flag or a line of a config file.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::names::{is_credential, may_be_credential};

pub const HIDDEN: &str = "<hidden>";

/// The byte ranges of a text that are to be hidden.
pub type Spans = Vec<Range<usize>>;

/// A sentence without the credentials that show by their look.
pub fn credentials_in(sentence: &str) -> String {
    replaced(sentence, in_sentence(sentence))
}

pub fn in_sentence(text: &str) -> Spans {
    let mut spans = logins(text);
    spans.extend(assignments(text));
    spans.extend(tokens_in_paths(text));
    spans
}

/// Also `password: x` and `--password x`, which in a sentence may be mere words.
pub fn in_value(text: &str) -> Spans {
    static ENTRY: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let entry = r#"([\w.-]+)\\?["']?[ \t]*(?::[ \t"'\\]|=[ \t]|[ \t]=)[ \t]*\\?["']?([^\s"'\\{\[|>](?:[^\n"'\\,}]|\\[^n"])*)"#;
        Regex::new(entry).ok()
    });
    let mut spans = in_sentence(text);
    if !text.contains([' ', '\t', '"']) {
        return spans;
    }
    for found in ENTRY.iter().flat_map(|entry| entry.captures_iter(text)) {
        if let Some(value) = found.get(2)
            && (is_credential(&found[1]) || is_variable(&found[1]) && may_be_credential(&found[1]))
            && !is_no_secret(value.as_str())
        {
            spans.push(value.start()..value.start() + value.as_str().trim_end().len());
        }
    }
    let mut previous = "";
    for word in pieces(text, |c| c.is_whitespace() || "\"'".contains(c)) {
        if announces_credential(previous)
            && !text[word.clone()].starts_with('-')
            && !is_no_secret(&text[word.clone()])
        {
            spans.push(word.clone());
        }
        previous = &text[word];
    }
    spans
}

/// As in a ConfigMap that fills a container's environment.
pub fn is_variable(key: &str) -> bool {
    !key.contains(|c: char| c.is_ascii_lowercase())
}

/// Whether the next word of a command or header is a credential.
pub fn announces_credential(word: &str) -> bool {
    let is_flag = word.starts_with('-') && !word.contains('=');
    word == "Bearer" || is_flag && (is_credential(word) || word.ends_with("pass"))
}

/// `scheme://user:password@host`, `https://token@host` and `user:password@tcp(host)`.
fn logins(text: &str) -> Spans {
    let mut spans = Spans::new();
    if !text.contains('@') {
        return spans;
    }
    for word in pieces(text, |c| c.is_whitespace() || "\"`".contains(c)) {
        let mut starts: Vec<usize> =
            text[word.clone()].match_indices("://").map(|(at, mark)| word.start + at + mark.len()).collect();
        if starts.is_empty() {
            starts.push(word.start);
        }
        for (index, &start) in starts.iter().enumerate() {
            let end = starts.get(index + 1).copied().unwrap_or(word.end);
            let login = login(&text[word.start..start], &text[start..end]);
            spans.extend(login.map(|span| start + span.start..start + span.end));
        }
    }
    spans
}

/// Within `address`, which stands after `scheme`.
fn login(scheme: &str, address: &str) -> Option<Range<usize>> {
    let address = address.split("@sha256:").next()?;
    // A password may hold `@` and `/` too, so it runs to the last `@`.
    let at = address.rfind('@')?;
    let user_end = address[..at].find(':').unwrap_or(at);
    let (user, password) = (&address[..user_end], &address[(user_end + 1).min(at)..at]);
    if scheme.is_empty() && user_end == at && is_oracle_address(&address[at + 1..]) {
        return Some(user.find('/')? + 1..at).filter(|span| !is_no_secret(&address[span.clone()]));
    }
    let is_web = is_one_of(scheme, &["http", "https", "oci"]);
    // In `host:8080/a@b` and `host:5432/db?user=a@b` the digits are a port.
    let is_port = password
        .split_once('/')
        .is_some_and(|(port, path)| port.parse::<u16>().is_ok() && (is_web || path.contains('?')));
    if is_port || user.contains('?') || user.contains('/') && !scheme.is_empty() {
        return None;
    }
    // Here a token is as often the user as the password.
    let takes_token =
        is_web || user_end == at && is_one_of(scheme, &["redis", "rediss", "nats", "ws", "wss"]);
    if takes_token && !is_no_secret(&address[..at]) {
        Some(0..at)
    } else if is_no_secret(password) {
        None
    } else {
        Some(user_end + 1..at)
    }
}

/// What follows `user/password@`, as against the revision in `owner/repository@v4`.
fn is_oracle_address(address: &str) -> bool {
    let after_host = address.split_once(':').map_or("", |(_, rest)| rest);
    let port = after_host.split(['/', ':']).next().unwrap_or_default();
    address.starts_with("//") || address.starts_with('(') || port.parse::<u16>().is_ok()
}

/// `scheme` is all of a word up to and with its `://`.
fn is_one_of(scheme: &str, names: &[&str]) -> bool {
    names.iter().any(|name| scheme.to_lowercase().ends_with(&format!("{name}://")))
}

/// A chat service's webhook has its token as a part of its URL's path.
fn tokens_in_paths(text: &str) -> Spans {
    let mut spans = Spans::new();
    if !text.contains("://") {
        return spans;
    }
    for word in pieces(text, |c| c.is_whitespace() || "\"'`".contains(c)) {
        let Some(scheme_end) = text[word.clone()].find("://") else { continue };
        let start = word.start + scheme_end;
        for part in pieces(&text[start..word.end], |c| "/?#".contains(c)).into_iter().skip(2) {
            let span = start + part.start..start + part.end;
            if looks_drawn_at_random(&text[span.clone()]) {
                spans.push(span);
            }
        }
    }
    spans
}

fn looks_drawn_at_random(part: &str) -> bool {
    const SHORTEST_TOKEN: usize = 20;
    let has_long_run = part.split(['-', '_', ':']).any(|run| run.len() >= SHORTEST_TOKEN);
    has_long_run
        && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
        && part.contains(|c: char| c.is_ascii_uppercase())
        && part.contains(|c: char| c.is_ascii_lowercase())
}

/// `name=value`, as in a flag, a query, `--set` and many connection strings.
fn assignments(text: &str) -> Spans {
    let mut spans = Spans::new();
    for (at, _) in text.match_indices('=') {
        if spans.last().is_some_and(|last| at < last.end) {
            continue;
        }
        let name = text[..at]
            .rsplit(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c))
            .next()
            .unwrap_or_default();
        let is_in_query = text[..at - name.len()].ends_with(['?', '&']);
        let is_signature = is_in_query && (name == "sig" || name.to_lowercase().ends_with("signature"));
        if !is_signature && !may_be_credential(name) {
            continue;
        }
        let rest = &text[at + 1..];
        let (start, length) = match rest.chars().next() {
            Some(quote @ ('"' | '\'')) if rest[1..].contains(quote) => (at + 2, rest[1..].find(quote)),
            // Between the semicolons of a connection string, a password may hold spaces.
            _ if text[..at - name.len()].ends_with(';') => (at + 1, rest.find([';', '"', '`', '\n'])),
            _ => (
                at + 1,
                rest.find(|c: char| c.is_whitespace() || "\"'`;".contains(c) || is_in_query && c == '&'),
            ),
        };
        let value = &text[start..length.map_or(text.len(), |length| start + length)];
        let is_key_file = value.starts_with('/') && value.contains('.') && name.ends_with("key");
        if !is_key_file && !is_no_secret(value) {
            spans.push(start..start + value.len());
        }
    }
    spans
}

/// Nothing, a switch, a sample of `--vary`, or a variable that stands for the credential.
pub fn is_no_secret(value: &str) -> bool {
    if ["sample-one", "sample-two", "sample-of-your-own"].contains(&value) {
        return true;
    }
    let is_variable =
        value.starts_with("$(") && value.ends_with(')') || value.starts_with("${") && value.ends_with('}');
    is_variable || ["", "true", "false", "null", "~", HIDDEN].contains(&value)
}

/// Where the text lies between separators.
pub fn pieces(text: &str, is_separator: impl Fn(char) -> bool) -> Spans {
    let (mut spans, mut start) = (Spans::new(), 0);
    for (at, c) in text.char_indices().filter(|(_, c)| is_separator(*c)) {
        spans.push(start..at);
        start = at + c.len_utf8();
    }
    spans.push(start..text.len());
    spans.retain(|span| !span.is_empty());
    spans
}

/// Spans that touch get one mark, which gives away no length.
pub fn replaced(text: &str, mut spans: Spans) -> String {
    spans.sort_by_key(|span| span.start);
    let (mut shown, mut from) = (String::new(), None);
    for span in spans {
        if from.is_none_or(|from| span.start > from) {
            shown += &text[from.unwrap_or(0)..span.start];
            shown += HIDDEN;
        }
        from = from.max(Some(span.end));
    }
    shown + &text[from.unwrap_or(0)..]
}

#[cfg(test)]
mod tests {
    use super::{in_value, replaced};

    fn shown(text: &str) -> String {
        replaced(text, in_value(text))
    }

    #[test]
    fn a_credential_is_hidden_and_the_rest_of_its_text_stays() {
        let forms = [
            "postgres://shop:?@db:5432/shop",
            "redis://:?@cache",
            "nats://?@queue",
            "https://?@git.example/a/b",
            "shop:?@tcp(db:3306)/shop",
            "shop/?@db:1521/shop",
            "sqlplus shop/?@//db/shop",
            "Server=db;Password=?;User=shop",
            "host=db password='?' user=shop",
            "jdbc:mysql://db/shop&password=?&ssl=true",
            "run --api-key=? --port 80",
            "run --password ? --port 80",
            "user: shop\npassword: ?\n",
            r#"{"clientSecret":"?","port":80}"#,
            "curl -H 'X: Bearer ?'",
        ];
        for form in forms {
            assert_eq!(shown(&form.replace('?', "s3cr3t")), form.replace('?', "<hidden>"));
        }
        assert_eq!(
            shown("a=b;Pwd=two words;c=d mysql://a:12/3@db"),
            "a=b;Pwd=<hidden>;c=d mysql://a:<hidden>@db"
        );
        assert_eq!(
            shown("https://chat.example/services/T01/B02/k3JxQ9mZp2LwR7vYt5NcH8aB"),
            "https://chat.example/services/T01/B02/<hidden>"
        );
        assert_eq!(shown("amqp://a:p@s/s@mq/v,amqp://a:b@mq"), "amqp://a:<hidden>@mq/v,amqp://a:<hidden>@mq");
    }

    #[test]
    fn what_only_looks_like_one_stays() {
        let texts = [
            "example.com/shop:1.0@sha256:abc",
            "http://shop:8080/users/a@b.example",
            "ssh://git@git.example/a",
            "git@git.example:a/b",
            "admin@db:1521 actions/checkout@v4",
            "https://git.example/Shop/Charts/raw/0123456789abcdef0123456789abcdef01234567/README.md",
            "postgres://shop:$(PASSWORD)@db",
            "--tls-private-key=/tls/tls.key",
            "auth.existingSecret=shop valkey.port=80 automountToken=true",
        ];
        for text in texts {
            assert_eq!(shown(text), text);
        }
    }
}
