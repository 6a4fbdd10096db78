//! The addresses of Services that stand in a text: a variable, a flag, a script or a config file.

/// A text with more is a list of peers or a dashboard, and each mend in it would take a round.
const MOST_IN_ONE_TEXT: usize = 64;

/// Each part is a slice of the text.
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

fn is_of_a_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '.' | '_')
}

/// Those that pass `is_wanted`, each once.
pub fn all<'t>(text: &'t str, is_wanted: impl Fn(&Address<'t>) -> bool) -> Vec<Address<'t>> {
    let mut found: Vec<Address<'t>> = Vec::new();
    for (_, address) in scan(text).filter(|(_, address)| is_wanted(address)) {
        if found.len() == MOST_IN_ONE_TEXT {
            break;
        } else if found.iter().all(|known| known.whole != address.whole) {
            found.push(address);
        }
    }
    found
}

/// The text with `new` wherever `old` is the whole of an address.
pub fn replaced(text: &str, old: &Address<'_>, new: &str) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for (start, _) in scan(text).filter(|(_, address)| address.whole == old.whole) {
        result.extend([&text[done..start], new]);
        done = start + old.whole.len();
    }
    result + &text[done..]
}

/// Each address and its offset, but for those in comments.
fn scan(text: &str) -> impl Iterator<Item = (usize, Address<'_>)> {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with(['#', ';']));
    let words = lines.flat_map(|line| line.split(|c: char| !is_of_a_word(c)));
    let hosts = words.filter(|word| word.starts_with(|c: char| c.is_ascii_lowercase()));
    hosts.filter_map(move |host| Some((offset(host, text), around(host, text)?)))
}

fn offset(slice: &str, text: &str) -> usize {
    slice.as_ptr().addr() - text.as_ptr().addr()
}

/// The address whose host is this slice of `text`.
pub fn around<'t>(host: &'t str, text: &'t str) -> Option<Address<'t>> {
    let start = offset(host, text);
    let (before, after) = (&text[..start], &text[start + host.len()..]);
    let scheme = before.strip_suffix("://").and_then(|rest| rest.rsplit(|c: char| !is_of_a_word(c)).next());
    // A variable, a path or a template may supply the rest of the name.
    let is_partial = before.ends_with(['}', ')', '$', '%', '*', '\\'])
        || before.ends_with('/') && scheme.is_none()
        || after.starts_with(['$', '{', '%', '*', '\\']);
    let written = after.strip_prefix(':').and_then(|rest| rest.split(|c: char| !is_of_a_word(c)).next());
    let port = written.and_then(|digits| digits.parse::<u16>().ok()).filter(|port| *port > 0);
    let mut labels = host.split('.');
    let (name, namespace, zone) = (labels.next()?, labels.next(), labels.next());
    // In `user:password@host`, the user is no host.
    let is_user =
        written.is_some_and(|word| after[word.len() + 1..].starts_with('@')) || after.starts_with('@');
    if is_partial || is_user || zone.is_some_and(|zone| zone != "svc") || host.contains('_') {
        return None;
    }
    let length = host.len() + written.filter(|_| port.is_some()).map_or(0, |digits| digits.len() + 1);
    Some(Address {
        scheme,
        host,
        name,
        namespace,
        whole: &text[start..start + length],
        port,
        is_qualified: zone.is_some(),
        is_in_url: scheme.is_some() || before.ends_with('@'),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<&str> {
        let telling = |own: &Address<'_>| own.port.is_some() || own.is_in_url || own.is_qualified;
        all(text, telling).iter().map(|own| own.whole).collect()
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
