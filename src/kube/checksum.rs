//! A checksum in hexadecimal, for names, annotations, fingerprints and caches.

use ring::digest::{Context, Digest, SHA256, digest};

pub fn sha256(text: &str) -> String {
    hexadecimal(digest(&SHA256, text.as_bytes()))
}

fn hexadecimal(digest: Digest) -> String {
    digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A checksum of several parts. It covers where each ends, so `ab, c` differs from `a, bc`.
#[derive(Clone)]
pub struct Checksum(Context);

impl Default for Checksum {
    fn default() -> Self {
        Self(Context::new(&SHA256))
    }
}

impl Checksum {
    pub fn add(&mut self, part: &[u8]) {
        self.0.update(&(part.len() as u64).to_le_bytes());
        self.0.update(part);
    }

    pub fn text(self) -> String {
        hexadecimal(self.0.finish())
    }
}
