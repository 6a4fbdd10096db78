//! Limits for a whole input, so that many small documents cannot add up to more.

use std::cell::Cell;

use super::ReadError;

const MIB: usize = 1 << 20;
/// No input is this large. The cap keeps the sums below from overflowing.
const HIGHEST_MAX_BYTES: u64 = 1 << 40;
pub const DEFAULT_MAX_BYTES: u64 = 64 << 20;
/// Sets the limit on values, which is low enough to be reached within two seconds.
const BYTES_PER_VALUE: u64 = 20;
/// Reading recurses, so this bounds the stack.
const MAX_DEPTH: usize = 200;
/// The most that one value takes in memory, beside its text.
const VALUE_BYTES: usize = 128;

/// How many values an input may still hold, and how much its aliases may still copy.
pub struct Budget {
    copy_mib: usize,
    copied: Cell<usize>,
    max_values: u64,
    values: Cell<u64>,
}

impl Default for Budget {
    fn default() -> Self {
        Self::for_input(DEFAULT_MAX_BYTES)
    }
}

impl Budget {
    /// A higher size limit also allows more values and aliases.
    pub fn for_input(max_bytes: u64) -> Self {
        let max_bytes = max_bytes.clamp(DEFAULT_MAX_BYTES, HIGHEST_MAX_BYTES);
        let max_values = max_bytes / BYTES_PER_VALUE;
        let copy_mib = (max_bytes / MIB as u64) as usize;
        Self { copy_mib, copied: Cell::new(0), max_values, values: Cell::new(0) }
    }

    /// For a text that has been within the limit on values once, however high the user has set that.
    pub(super) fn for_reading_again() -> Self {
        Self { max_values: u64::MAX, ..Self::default() }
    }

    /// Small, since a render may embed many files and each has a budget of its own.
    pub fn for_embedded_file() -> Self {
        Self { copy_mib: 1, ..Self::default() }
    }

    /// For the memory that an anchor, alias or merge key takes.
    pub(super) fn spend_on_copy(&self, bytes: usize, offset: usize) -> Result<(), ReadError> {
        self.copied.set(self.copied.get().saturating_add(bytes));
        if self.copied.get() > self.copy_mib * MIB {
            return Err(ReadError::limit(
                offset,
                format!("aliases expand past the limit of {} MiB", self.copy_mib),
            ));
        }
        Ok(())
    }
}

/// What one document has taken so far.
pub(super) struct Tally<'b> {
    pub budget: &'b Budget,
    /// Of memory, at most.
    pub bytes: usize,
    pub deepest: usize,
}

impl<'b> Tally<'b> {
    pub fn new(budget: &'b Budget) -> Self {
        Self { budget, bytes: 0, deepest: 0 }
    }

    #[inline]
    pub fn count(&mut self, depth: usize, text_bytes: usize, offset: usize) -> Result<(), ReadError> {
        self.count_copy(depth, VALUE_BYTES + text_bytes, offset)
    }

    #[inline]
    pub fn count_copy(&mut self, depth: usize, bytes: usize, offset: usize) -> Result<(), ReadError> {
        self.bytes += bytes;
        self.deepest = self.deepest.max(depth);
        self.budget.values.set(self.budget.values.get() + 1);
        let is_within = self.budget.values.get() <= self.budget.max_values && depth <= MAX_DEPTH;
        if is_within { Ok(()) } else { Err(self.refusal(offset)) }
    }

    #[cold]
    fn refusal(&self, offset: usize) -> ReadError {
        let Budget { values, max_values, .. } = self.budget;
        let cause = if values.get() > *max_values {
            format!("the input is past the limit of {max_values} keys and values; --max-size raises it")
        } else {
            format!("nesting is deeper than the limit of {MAX_DEPTH} levels")
        };
        ReadError::limit(offset, cause)
    }
}
