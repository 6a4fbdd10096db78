//! The form of an image reference. Read: distribution/reference, regexp.go and normalize.go (0965666).

const LONGEST_TAG: usize = 128;
const SHORTEST_DIGEST: usize = 32;

/// Whether the kubelet can parse `[HOST/]NAME[:TAG][@DIGEST]`.
pub fn is_valid(reference: &str) -> bool {
    let (named, digest) =
        reference.split_once('@').map_or((reference, None), |(name, rest)| (name, Some(rest)));
    let path = match named.split_once('/') {
        Some((host, path)) if is_host(host) => path,
        _ => named,
    };
    let (path, tag) = path.split_once(':').map_or((path, None), |(path, tag)| (path, Some(tag)));
    path.split('/').all(is_path_step) && tag.is_none_or(is_tag) && digest.is_none_or(is_digest)
}

fn is_host(text: &str) -> bool {
    let (name, port) = match text.rsplit_once(':') {
        Some((name, port)) if !port.ends_with(']') => (name, port),
        _ => (text, "0"),
    };
    let is_ipv6 = name.starts_with('[') && name.ends_with(']');
    (is_ipv6 || name.split('.').all(is_host_label))
        && !port.is_empty()
        && port.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_host_label(label: &str) -> bool {
    !label.is_empty()
        && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
        && label.trim_matches('-') == label
}

fn is_path_step(step: &str) -> bool {
    step.starts_with(is_lowercase_or_digit)
        && step.ends_with(is_lowercase_or_digit)
        && step.split(is_lowercase_or_digit).all(is_separator)
}

fn is_lowercase_or_digit(c: char) -> bool {
    c.is_ascii_lowercase() || c.is_ascii_digit()
}

fn is_separator(text: &str) -> bool {
    matches!(text, "." | "_" | "__") || text.bytes().all(|byte| byte == b'-')
}

fn is_tag(tag: &str) -> bool {
    tag.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        && tag.len() <= LONGEST_TAG
        && tag.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-'))
}

fn is_digest(digest: &str) -> bool {
    let Some((algorithm, hex)) = digest.split_once(':') else { return false };
    let has_its_length = if algorithm == "sha256" { hex.len() == 64 } else { hex.len() >= SHORTEST_DIGEST };
    algorithm.starts_with(|c: char| c.is_ascii_alphabetic())
        && algorithm.chars().all(|c| c.is_ascii_alphanumeric() || "-_+.".contains(c))
        && has_its_length
        && hex.bytes().all(|byte| byte.is_ascii_hexdigit())
}
