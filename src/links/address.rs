//! The addresses of Services that stand in a text: a variable, a flag, a script or a config file.

/// A text with more is a list of peers or a dashboard, and each mend in it would take a round.
const MOST_IN_ONE_TEXT: usize = 64;

/// A host that may be a Service's, such as `db.shop:5432`. Each part is a slice of the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Address<'t> {
    pub scheme: Option<&'t str>,
    pub host: &'t str,
    pub name: &'t str,
    pub namespace: Option<&'t str>,
    /// `host:port`, or the host alone.
    pub whole: &'t str,
    pub port: Option<u16>,
    /// It ends in `.svc`, so it can be nothing but a Service.
    pub is_qualified: bool,
    /// It follows `://` or `@`, so it is a host, and no image or user.
    pub is_in_url: bool,
}

fn ends_a_word(c: char) -> bool {
    !c.is_ascii_alphanumeric() && !matches!(c, '-' | '.' | '_')
}

/// The addresses in a text that pass `is_wanted`, each once.
pub fn all<'t>(text: &'t str, is_wanted: impl Fn(&Address<'t>) -> bool) -> Vec<Address<'t>> {
    let mut found: Vec<Address<'t>> = Vec::new();
    for address in scan(text) {
        if is_wanted(&address) && found.iter().all(|known| known.whole != address.whole) {
            found.push(address);
        }
        if found.len() == MOST_IN_ONE_TEXT {
            break;
        }
    }
    found
}

/// The text with `new` wherever `old` is the whole of an address.
pub fn replaced(text: &str, old: &Address<'_>, new: &str) -> String {
    let mut result = String::new();
    let mut copied = 0;
    for address in scan(text).filter(|address| address.whole == old.whole) {
        let start = offset(address.whole, text);
        result.push_str(&text[copied..start]);
        result.push_str(new);
        copied = start + old.whole.len();
    }
    result + &text[copied..]
}

/// Each address in a text, but for those in comments.
fn scan(text: &str) -> impl Iterator<Item = Address<'_>> {
    text.lines()
        .filter(|line| !line.trim_start().starts_with(['#', ';']))
        .flat_map(|line| line.split(ends_a_word))
        .filter(|word| word.starts_with(|c: char| c.is_ascii_lowercase()))
        .filter_map(move |host| around(host, text))
}

/// Where a slice of `text` starts in it.
fn offset(slice: &str, text: &str) -> usize {
    slice.as_ptr().addr() - text.as_ptr().addr()
}

/// The address whose host is this slice of `text`.
pub fn around<'t>(host: &'t str, text: &'t str) -> Option<Address<'t>> {
    let start = offset(host, text);
    let before = &text[..start];
    let after = &text[start + host.len()..];
    if is_part_of_a_name(before, after) || is_user(after) || host.contains('_') {
        return None;
    }

    let mut labels = host.split('.');
    let (name, namespace, zone) = (labels.next()?, labels.next(), labels.next());
    if zone.is_some_and(|zone| zone != "svc") {
        return None;
    }

    let mut end = start + host.len();
    let mut port = None;
    if let Some(digits) = word_after_colon(after)
        && let Ok(number @ 1..) = digits.parse::<u16>()
    {
        port = Some(number);
        end += ":".len() + digits.len();
    }
    let scheme = before.strip_suffix("://").and_then(|rest| rest.rsplit(ends_a_word).next());
    Some(Address {
        scheme,
        host,
        name,
        namespace,
        whole: &text[start..end],
        port,
        is_qualified: zone.is_some(),
        is_in_url: scheme.is_some() || before.ends_with('@'),
    })
}

/// Whether a variable, a template or a path around a word may supply the rest of its name.
fn is_part_of_a_name(before: &str, after: &str) -> bool {
    let is_in_path = before.ends_with('/') && !before.ends_with("://");
    is_in_path
        || before.ends_with(['}', ')', '$', '%', '*', '\\'])
        || after.starts_with(['$', '{', '%', '*', '\\'])
}

/// In `user@host` and `user:password@host`, the user is no host.
fn is_user(after: &str) -> bool {
    match word_after_colon(after) {
        Some(password) => after[":".len() + password.len()..].starts_with('@'),
        None => after.starts_with('@'),
    }
}

fn word_after_colon(text: &str) -> Option<&str> {
    text.strip_prefix(':')?.split(ends_a_word).next()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<&str> {
        let addresses =
            all(text, |address| address.port.is_some() || address.is_in_url || address.is_qualified);
        addresses.iter().map(|address| address.whole).collect()
    }

    #[test]
    fn it_finds_hosts_and_leaves_what_only_looks_like_one() {
        assert_eq!(
            found("--db=postgres://app:1234@db.shop:5432/x,cache:6379"),
            ["db.shop:5432", "cache:6379"]
        );
        assert_eq!(found("http://web.shop.svc.cluster.local:$PORT"), ["web.shop.svc.cluster.local"]);
        for text in ["# http://web:80", "$(NAME)web:80", "repo/web:80", "web:1.2", "db-0.db.shop.svc:1", "é"]
        {
            assert_eq!(found(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn it_replaces_whole_addresses_only() {
        let text = "web:80 web:8080 my-web:80\n# web:80\nhttp://web:80/";
        let old = all(text, |_| true)[0];
        assert_eq!(replaced(text, &old, "web:81"), "web:81 web:8080 my-web:80\n# web:80\nhttp://web:81/");
    }
}
