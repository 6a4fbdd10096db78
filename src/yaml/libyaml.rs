//! A safe face for libyaml's event parser.

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;
use std::mem::MaybeUninit;

#[allow(clippy::unsafe_removed_from_name)]
use unsafe_libyaml as sys;

use super::ReadError;
use super::event::{Event, Events, Quoting, Token};

/// Owns one libyaml parser, and its latest event.
pub struct Parser<'text> {
    /// A raw pointer, not a `Box`: the parser points at itself, so it must neither move nor be
    /// claimed as unique.
    raw: *mut sys::yaml_parser_t,
    text: PhantomData<&'text str>,
    /// The latest, which holds the text that is lent.
    event: Option<sys::yaml_event_t>,
}

impl<'text> Parser<'text> {
    pub fn new(text: &'text str) -> Self {
        let raw = Box::into_raw(Box::new(MaybeUninit::<sys::yaml_parser_t>::uninit())).cast();
        // SAFETY: `raw` is a live allocation that `initialize` fills. That call cannot fail, as
        // the crate aborts when memory runs out. `text` outlives the parser.
        unsafe {
            let _ = sys::yaml_parser_initialize(raw);
            sys::yaml_parser_set_encoding(raw, sys::YAML_UTF8_ENCODING);
            sys::yaml_parser_set_input_string(raw, text.as_ptr(), text.len() as u64);
        }
        Self { raw, text: PhantomData, event: None }
    }

    fn free_event(&mut self) {
        if let Some(event) = &mut self.event {
            // SAFETY: a successful parse filled it. This zeroes it, so that a second call frees nothing.
            unsafe { sys::yaml_event_delete(event) };
        }
    }

    fn error(&self) -> ReadError {
        // SAFETY: the parser is initialised, and its messages are null or static C strings.
        let (parser, problem, context) = unsafe {
            let parser = &*self.raw;
            (parser, lent(parser.problem.cast()), lent(parser.context.cast()))
        };
        let offset = if parser.error == sys::YAML_READER_ERROR {
            parser.problem_offset
        } else if problem == Some("found unexpected end of stream") {
            // Where the unclosed quote opens says more than where the text ends.
            parser.context_mark.index
        } else {
            parser.problem_mark.index
        };
        let cause: Vec<&str> = problem.into_iter().chain(context).collect();
        ReadError::new(offset as usize, cause.join(" "))
    }
}

impl Events for Parser<'_> {
    #[inline]
    fn next(&mut self) -> Result<Event<'_>, ReadError> {
        loop {
            self.free_event();
            let mut event = MaybeUninit::<sys::yaml_event_t>::uninit();
            // SAFETY: a successful parse initialises `event`.
            let event = unsafe {
                if sys::yaml_parser_parse(self.raw, event.as_mut_ptr()).fail {
                    return Err(self.error());
                }
                event.assume_init()
            };
            if matches!(event.type_, sys::YAML_STREAM_START_EVENT | sys::YAML_DOCUMENT_START_EVENT) {
                self.event = Some(event);
            } else {
                // SAFETY: it is as the parser left it, and is not freed while `self` is borrowed.
                return Ok(unsafe { view(self.event.insert(event)) });
            }
        }
    }
}

impl Drop for Parser<'_> {
    fn drop(&mut self) {
        self.free_event();
        // SAFETY: `raw` came from `Box::into_raw` in `new`, and is freed nowhere else.
        unsafe {
            sys::yaml_parser_delete(self.raw);
            drop(Box::from_raw(self.raw.cast::<MaybeUninit<sys::yaml_parser_t>>()));
        }
    }
}

/// # Safety
/// `event` must be as `yaml_parser_parse` left it, so that its type names the live union field.
#[inline]
unsafe fn view(event: &sys::yaml_event_t) -> Event<'_> {
    // SAFETY: each arm reads the union field of its own event type.
    let (token, anchor, tag) = unsafe {
        match event.type_ {
            sys::YAML_SCALAR_EVENT => {
                let scalar = &event.data.scalar;
                let bytes = std::slice::from_raw_parts(scalar.value, scalar.length as usize);
                let quoting = match scalar.style {
                    sys::YAML_PLAIN_SCALAR_STYLE => Quoting::Plain,
                    sys::YAML_SINGLE_QUOTED_SCALAR_STYLE => Quoting::Single,
                    sys::YAML_DOUBLE_QUOTED_SCALAR_STYLE => Quoting::Double,
                    _ => Quoting::Block,
                };
                (Token::Scalar(as_text(bytes), quoting), lent(scalar.anchor), lent(scalar.tag))
            }
            sys::YAML_ALIAS_EVENT => {
                (Token::Alias(lent(event.data.alias.anchor).unwrap_or_default()), None, None)
            }
            sys::YAML_SEQUENCE_START_EVENT => {
                let start = &event.data.sequence_start;
                let flow = start.style == sys::YAML_FLOW_SEQUENCE_STYLE;
                (Token::List { flow }, lent(start.anchor), None)
            }
            sys::YAML_MAPPING_START_EVENT => {
                let start = &event.data.mapping_start;
                let flow = start.style == sys::YAML_FLOW_MAPPING_STYLE;
                (Token::Map { flow }, lent(start.anchor), None)
            }
            sys::YAML_SEQUENCE_END_EVENT | sys::YAML_MAPPING_END_EVENT => (Token::Close, None, None),
            _ => (Token::End, None, None),
        }
    };
    Event { token, span: event.start_mark.index as usize..event.end_mark.index as usize, anchor, tag }
}

/// # Safety
/// `text` must be null or point at a C string that lives for `'e`.
unsafe fn lent<'e>(text: *const u8) -> Option<&'e str> {
    if text.is_null() {
        return None;
    }
    // SAFETY: by the caller's promise.
    Some(as_text(unsafe { CStr::from_ptr(text.cast::<c_char>()) }.to_bytes()))
}

/// libyaml writes UTF-8, except where a tag's percent escapes spell something else.
fn as_text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap_or("\u{fffd}")
}
