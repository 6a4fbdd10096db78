//! The names and signatures of X.509 certificates. Dates are never looked at: we have no clock.

use x509_parser::error::X509Error;
use x509_parser::extensions::GeneralName;
use x509_parser::pem::Pem;
use x509_parser::prelude::{FromDer, X509Certificate};

/// No Secret can hold more.
const MAX_BUNDLE_BYTES: usize = 1 << 20;
/// Bounds the signatures that are checked for one chain.
const MAX_SIGNATURE_CHECKS: usize = 32;
/// 2048 bits, the shortest RSA key that the verifier takes.
const MIN_RSA_KEY_BYTES: usize = 256;

/// One or more certificates, as DER. A serving certificate comes first in its chain.
#[derive(Debug, Clone)]
pub struct Bundle(Vec<Vec<u8>>);

impl Bundle {
    /// `None` if the text holds no certificate that can be read.
    pub fn from_pem(text: &[u8]) -> Option<Self> {
        if text.len() > MAX_BUNDLE_BYTES {
            return None;
        }
        let mut certificates = Vec::new();
        for block in Pem::iter_from_buffer(text).map_while(Result::ok) {
            if block.parse_x509().is_ok() {
                certificates.push(block.contents);
            }
        }
        if certificates.is_empty() { None } else { Some(Self(certificates)) }
    }

    fn certificates(&self) -> impl Iterator<Item = X509Certificate<'_>> {
        self.0
            .iter()
            .filter_map(|der| X509Certificate::from_der(der).ok())
            .map(|(_, certificate)| certificate)
    }

    /// Of the first certificate. Go ignores the common name.
    pub fn dns_names(&self) -> Vec<String> {
        let Some(leaf) = self.certificates().next() else { return Vec::new() };
        let Ok(Some(alternative_names)) = leaf.subject_alternative_name() else { return Vec::new() };
        let mut dns_names = Vec::new();
        for name in &alternative_names.value.general_names {
            if let GeneralName::DNSName(name) = name {
                dns_names.push((*name).to_owned());
            }
        }
        dns_names
    }

    /// Whether this chain leads to one of `roots`. `None` if we cannot check a signature.
    pub fn is_trusted_by(&self, roots: &Self) -> Option<bool> {
        let chain: Vec<X509Certificate<'_>> = self.certificates().collect();
        let signers: Vec<X509Certificate<'_>> = roots.certificates().chain(self.certificates()).collect();
        let mut open = vec![chain.first()?];
        let mut reached = vec![false; signers.len()];
        let mut checks = 0;
        while let Some(certificate) = open.pop() {
            if roots.0.iter().any(|root| root == certificate.as_raw()) {
                return Some(true);
            }
            for (signer, reached) in signers.iter().zip(&mut reached) {
                if *reached || signer.subject() != certificate.issuer() {
                    continue;
                }
                checks += 1;
                if checks > MAX_SIGNATURE_CHECKS {
                    return None;
                }
                match certificate.verify_signature(Some(signer.public_key())) {
                    Ok(()) => {
                        *reached = true;
                        open.push(signer);
                    }
                    Err(X509Error::SignatureVerificationError) if is_checkable(signer) => {}
                    Err(_) => return None,
                }
            }
        }
        Some(false)
    }
}

/// The verifier reports a short RSA key, which Go accepts, as a bad signature.
fn is_checkable(signer: &X509Certificate<'_>) -> bool {
    use x509_parser::public_key::PublicKey;
    !matches!(signer.public_key().parsed(), Ok(PublicKey::RSA(key)) if key.modulus.len() < MIN_RSA_KEY_BYTES)
}
