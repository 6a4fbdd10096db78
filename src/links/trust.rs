//! What the links show of cert-manager's Certificates: who signs them, and who trusts them.

use super::graph::Graph;
use super::link::Link;
use crate::facts::Target;
use crate::kube::{Kind, Namespace, Object, may_be_same};

pub const INJECT_FROM: &str = "cert-manager.io/inject-ca-from";
pub const INJECT_FROM_SECRET: &str = "cert-manager.io/inject-ca-from-secret";

/// Issuers may sign for each other in a circle, so the way to the root needs a bound.
const LONGEST_CHAIN: usize = 8;

/// The CA that a Certificate's Secret gets as `ca.crt`.
#[derive(Clone, Copy, PartialEq)]
pub enum Authority<'a> {
    /// A self-signed Certificate of the render, perhaps the very one that was asked about.
    Root(&'a Object<'a>),
    /// An issuer of the render that signs with a key of its own.
    Private(&'a Object<'a>),
    /// ACME: publicly trusted, with no `ca.crt`, and for public names only.
    Public,
    Unknown,
}

impl<'a> Graph<'a> {
    /// The first object of a kind that the links of `from` lead to.
    fn follow(
        &'a self,
        from: &'a Object<'a>,
        kind: Kind,
        to: fn(&Link<'a>) -> Option<Target<'a>>,
    ) -> Option<&'a Object<'a>> {
        self.links_from(from).iter().filter_map(to).map(Target::object).find(|object| object.kind == kind)
    }

    /// The Certificate that writes a Secret.
    pub fn writer(&'a self, namespace: Namespace<'a>, secret: &str) -> Option<&'a Object<'a>> {
        let made =
            self.providers().named(secret).filter(|made| may_be_same(made.namespace.as_deref(), namespace));
        made.filter_map(|made| made.maker).find(|maker| maker.kind == Kind::Certificate)
    }

    pub fn issuer(&'a self, certificate: &'a Object<'a>) -> Option<&'a Object<'a>> {
        self.follow(certificate, Kind::Issuer, Link::target)
    }

    /// The Certificate whose key a CA issuer signs with.
    pub fn signing_certificate(&'a self, issuer: &'a Object<'a>) -> Option<&'a Object<'a>> {
        self.follow(issuer, Kind::Certificate, |link| link.targets.first().copied())
    }

    /// The Certificate that a caller's `inject-ca-from` names.
    pub fn injected(&'a self, caller: &'a Object<'a>) -> Option<&'a Object<'a>> {
        self.follow(caller, Kind::Certificate, Link::target)
    }

    pub fn authority(&'a self, mut certificate: &'a Object<'a>) -> Authority<'a> {
        for _ in 0..LONGEST_CHAIN {
            let Some(issuer) = self.issuer(certificate) else { break };
            match self.signing_certificate(issuer) {
                Some(signer) => certificate = signer,
                None if issuer.spec().get("selfSigned").exists() => return Authority::Root(certificate),
                None if issuer.spec().get("acme").exists() => return Authority::Public,
                None => return Authority::Private(issuer),
            }
        }
        Authority::Unknown
    }

    /// `None` if the render does not show.
    pub fn have_one_authority(&'a self, one: &'a Object<'a>, other: &'a Object<'a>) -> Option<bool> {
        if one == other {
            return Some(true);
        }
        match (self.authority(one), self.authority(other)) {
            (Authority::Root(one), Authority::Root(other)) => return Some(one == other),
            (Authority::Private(one), Authority::Private(other)) if one == other => return Some(true),
            _ => {}
        }
        // Both may name one issuer that the render lacks.
        let name_one_issuer = one.spec().get("issuerRef").json() == other.spec().get("issuerRef").json();
        if name_one_issuer && self.issuer(one).is_none() { Some(true) } else { None }
    }
}
