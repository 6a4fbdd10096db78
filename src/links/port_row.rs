//! The `port` of a reference row: where a port is written, and where it is looked up.

use serde::Deserialize;

use super::when::When;
use crate::api::fields::Stakes;
use crate::kube::{Pointer, Port};

/// How a reference names a port of its target.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct PortRow {
    pub policy: Option<String>,
    pub stakes: Option<Stakes>,
    pub each: Option<Pointer>,
    at: Pointer,
    layer: Layer,
    #[serde(default)]
    takes: Takes,
    /// Other ways to write it. Of those that are written, the first counts.
    #[serde(default)]
    or: Vec<OtherForm>,
    pub default: Option<u16>,
    #[serde(default)]
    pub required: bool,
    /// A name goes into a regular expression as it is.
    #[serde(default)]
    pub pattern: bool,
    /// A target's port usually has one such reference, so a repair does not take another's.
    #[serde(default)]
    pub exclusive: bool,
    /// Nothing is reported or guessed if it finds no port.
    #[serde(default)]
    pub silent: bool,
    /// TCP, unless this field says otherwise.
    pub protocol: Option<Pointer>,
    pub scheme: Option<Pointer>,
    pub path: Option<Pointer>,
    /// The name and number under which the referrer offers the port in turn. The number is the default.
    pub own_name: Option<Pointer>,
    pub own_number: Option<Pointer>,
}

/// An item of `or`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct OtherForm {
    at: Pointer,
    layer: Layer,
    #[serde(default)]
    takes: Takes,
    #[serde(default)]
    when: When,
    /// It counts only for an Ingress whose IngressClass is in sight and has these values.
    when_ingress_class: Option<When>,
}

/// One way to write the port, as an Ingress has `port.name` and `port.number`.
#[derive(Clone, Copy)]
pub struct PortForm<'a> {
    pub at: &'a Pointer,
    pub layer: Layer,
    pub takes: Takes,
    pub when: Option<&'a When>,
    pub when_ingress_class: Option<&'a When>,
}

/// Among which ports a name or number is looked up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Layer {
    /// A Service's port.
    Service,
    /// A Service's `targetPort`, as it is written.
    TargetPort,
    /// A pod's port. A number need not be declared.
    Container,
    /// A port that a container declares.
    Declared,
    /// A port of a Service that selects the pod, or the port that it leads to.
    Fronting,
}

/// What a port field may hold.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Takes {
    Name,
    Number,
    /// A number in a string, as in an annotation.
    Digits,
    #[default]
    Either,
}

impl Takes {
    /// The port as a field of this type reads it. `None` if it has the wrong type.
    pub fn read(self, written: Port<'_>) -> Option<Port<'_>> {
        match (self, written) {
            (Self::Digits, _) => written.digits().map(Port::Number),
            (Self::Name, Port::Number(_)) | (Self::Number, Port::Name(_)) => None,
            _ => Some(written),
        }
    }
}

impl PortForm<'_> {
    pub fn is_on_pods(self) -> bool {
        self.layer != Layer::Service
    }
}

impl PortRow {
    pub fn first_form(&self) -> PortForm<'_> {
        PortForm { at: &self.at, layer: self.layer, takes: self.takes, when: None, when_ingress_class: None }
    }

    pub fn forms(&self) -> impl Iterator<Item = PortForm<'_>> + Clone {
        let others = self.or.iter().map(|form| PortForm {
            at: &form.at,
            layer: form.layer,
            takes: form.takes,
            when: Some(&form.when),
            when_ingress_class: form.when_ingress_class.as_ref(),
        });
        std::iter::once(self.first_form()).chain(others)
    }
}
