//! A container's image, as the patterns of product rows see it.

use wildmatch::WildMatch;

use crate::facts::product::split_image;

/// The parts of an image reference by which a product is recognised.
pub struct Image<'a> {
    /// The last part of its repository.
    name: &'a str,
    /// The part before that. An image that has none is one of Docker's official ones, under `library`.
    owner: &'a str,
    pub tag: Option<&'a str>,
}

impl<'a> Image<'a> {
    pub fn parse(reference: &'a str) -> Self {
        let (name, tag) = split_image(reference);
        let parts: Vec<&str> = reference.split('/').collect();
        let owner = match parts[..] {
            [host, _] if host.contains(['.', ':']) || host == "localhost" => "library",
            [.., owner, _] => owner,
            _ => "library",
        };
        Self { name, owner, tag }
    }

    /// A pattern is `name` or `owner/name`. It names no registry, so that a mirror matches too.
    pub fn is(&self, pattern: &str) -> bool {
        match pattern.split_once('/') {
            Some((owner, name)) => matches(name, self.name) && matches(owner, self.owner),
            None => matches(pattern, self.name),
        }
    }
}

fn matches(pattern: &str, text: &str) -> bool {
    if !pattern.contains('*') {
        return pattern == text;
    }
    // Compiling a pattern costs more than all else here, and few come close.
    pattern.split(['*', '?']).all(|part| text.contains(part)) && WildMatch::new(pattern).matches(text)
}
