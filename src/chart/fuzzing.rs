//! The readers of a chart's texts, for the fuzzer.

use super::crash::Crash;
use super::template::uses_in;
use super::vary::samples::examples;

pub fn read(text: &str) {
    let lines = text.split('\n').count();
    for found in uses_in(text) {
        assert!((1..=lines).contains(&found.line), "a use must lie in the template");
    }
    examples::in_comments(text);
    Crash::of(text);
}
