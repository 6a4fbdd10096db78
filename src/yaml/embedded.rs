//! A value from `policies/`, which build.rs has embedded as JSON. Few runs need any one of them, so
//! it is parsed when it is first used. A user's file gives the value itself.

use std::cell::OnceCell;
use std::ops::Deref;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

/// A `T` that may still be JSON text.
#[derive(Debug)]
pub struct Embedded<T> {
    json: &'static str,
    value: OnceCell<Box<T>>,
}

impl<T> Embedded<T> {
    pub fn json(json: &'static str) -> Self {
        Self { json, value: OnceCell::new() }
    }
}

impl<T> From<T> for Embedded<T> {
    fn from(value: T) -> Self {
        Self { json: "", value: Box::new(value).into() }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Embedded<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        T::deserialize(from).map(Self::from)
    }
}

impl<T: Default> Default for Embedded<T> {
    fn default() -> Self {
        T::default().into()
    }
}

impl<T: DeserializeOwned + Default> Deref for Embedded<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.get_or_init(|| {
            let parsed = serde_json::from_str(self.json);
            // Tests use every embedded value.
            debug_assert!(parsed.is_ok(), "{:?} in {}", parsed.as_ref().err(), self.json);
            parsed.unwrap_or_default()
        })
    }
}
