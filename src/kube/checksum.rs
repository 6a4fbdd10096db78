//! A checksum in hexadecimal, for names, annotations and fingerprints.

use ring::digest::{SHA256, digest};

pub fn sha256(text: &str) -> String {
    digest(&SHA256, text.as_bytes()).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
