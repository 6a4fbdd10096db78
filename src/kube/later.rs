//! Text that something else completes after kubemend has run.

use super::object::Object;

/// By Flux or envsubst, or by the chart that this render is the source of.
pub fn is_filled_in_later(text: &str) -> bool {
    text.contains('{') && (text.contains("${") || text.contains("{{") && text.contains("}}"))
}

impl<'a> Object<'a> {
    /// Whether a text of this object is not final: as anywhere, or by one of Kustomize's `vars`,
    /// which it expands after its functions have run.
    pub fn awaits_a_value_in(&'a self, text: &str) -> bool {
        is_filled_in_later(text) || text.contains("$(") && self.is_in_kustomize_build()
    }
}
