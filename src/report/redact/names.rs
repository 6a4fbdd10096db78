//! Which names are those of credentials.

use crate::facts::names::{letters, names_a_credential};

/// A name that ends in one of these tells where a credential is or how it is used.
const ABOUT_A_CREDENTIAL: [&str; 19] = [
    "url",
    "uri",
    "host",
    "addr",
    "address",
    "port",
    "endpoint",
    "ref",
    "ttl",
    "type",
    "timeout",
    "length",
    "header",
    "namespace",
    "valkey",
    "topologykey",
    "passwordkey",
    "pullsecret",
    "tlssecret",
];
const SURE_ENDS: [&str; 12] = [
    "password",
    "passwd",
    "passphrase",
    "pwd",
    "token",
    "apikey",
    "accesskey",
    "privatekey",
    "licensekey",
    "encryptionkey",
    "clientsecret",
    "authorization",
];

/// For a variable, a flag or a chart's value, where `SECRET` or `key` is likely to be the thing itself.
pub fn may_be_credential(name: &str) -> bool {
    const FURTHER_ENDS: [&str; 4] = ["credential", "basicauth", "passwords", "apikeys"];
    let is_abbreviated =
        name.rsplit(['_', '-', '.']).next().is_some_and(|word| word.eq_ignore_ascii_case("pw"));
    if is_credential(name) || is_abbreviated || FURTHER_ENDS.iter().any(|end| ends_with_letters(name, end)) {
        return true;
    }
    if !names_a_credential(name) {
        return false;
    }
    let name: String = letters(name).collect();
    !name.starts_with("existing") && !ABOUT_A_CREDENTIAL.iter().any(|end| name.ends_with(end))
}

/// For a field of any object, where `secret` and `key` mostly refer to something.
pub fn is_credential(name: &str) -> bool {
    SURE_ENDS.iter().any(|end| ends_with_letters(name, end))
}

/// Whatever their case, and whatever parts them.
fn ends_with_letters(name: &str, end: &str) -> bool {
    let mut from_the_end = name.bytes().rev().filter(u8::is_ascii_alphanumeric);
    end.bytes()
        .rev()
        .all(|wanted| from_the_end.next().is_some_and(|byte| byte.to_ascii_lowercase() == wanted))
}
