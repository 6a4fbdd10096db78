//! The places in a render that show something.

use crate::kube::Field;

/// A field, and what it shows.
#[derive(Clone)]
pub struct Witness<'a> {
    pub at: Field<'a>,
    pub says: String,
    /// The product row that it is read by.
    pub product: Option<&'a str>,
    /// Why it may not show what it seems to.
    pub doubt: Option<&'static str>,
}

impl<'a> Witness<'a> {
    pub fn new(at: Field<'a>, says: impl Into<String>) -> Self {
        Self { at, says: says.into(), product: None, doubt: None }
    }

    pub fn by_row(self, product: &'a str) -> Self {
        Self { product: Some(product), ..self }
    }
}

/// A yes or no, with the field that shows it.
#[derive(Clone)]
pub struct Fact<'a> {
    pub holds: bool,
    pub witness: Witness<'a>,
}

impl<'a> Fact<'a> {
    pub fn new(holds: bool, at: Field<'a>, says: impl Into<String>) -> Self {
        Self { holds, witness: Witness::new(at, says) }
    }
}
