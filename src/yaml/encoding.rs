//! Bytes to text and back without loss.

use std::borrow::Cow;

/// A byte that is not UTF-8 is held as this private-use code point plus its value.
const RAW_BYTE: u32 = 0x10_FF00;

/// How a stream's text was stored, so that it can be written back the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    /// UTF-8 with stray bytes, which Kubernetes reads as U+FFFD and we must write back.
    DamagedUtf8,
    Utf16 {
        big_endian: bool,
    },
}

impl Encoding {
    /// The text keeps its byte order mark.
    pub fn decode(bytes: Vec<u8>) -> Result<(String, Self), &'static str> {
        let (text, encoding) = match bytes.as_slice() {
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
                return Err("the text is UTF-32, which Kubernetes does not read; save it as UTF-8");
            }
            [0xFF, 0xFE, ..] => decode_utf16(&bytes, false)?,
            [0xFE, 0xFF, ..] => decode_utf16(&bytes, true)?,
            [1..=0x7F, 0, ..] | [0, 1..=0x7F, ..] => {
                return Err("the text looks like UTF-16 with no byte order mark; save it as UTF-8");
            }
            _ => match String::from_utf8(bytes) {
                Ok(text) => (text, Self::Utf8),
                Err(damaged) => (hold_raw_bytes(damaged.as_bytes()), Self::DamagedUtf8),
            },
        };
        if !text.contains('\n') && text.trim_end().contains('\r') {
            return Err("lines end in a bare carriage return, where Kubernetes splits no \
                        documents; save the text with LF or CRLF");
        }
        Ok((text, encoding))
    }

    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        match self {
            Self::Utf8 => text.as_bytes().into(),
            Self::Utf16 { big_endian: true } => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Self::Utf16 { big_endian: false } => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::DamagedUtf8 => {
                let mut bytes = Vec::with_capacity(text.len());
                for c in text.chars() {
                    match raw_byte(c) {
                        Some(byte) => bytes.push(byte),
                        None => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
                    }
                }
                bytes.into()
            }
        }
    }
}

/// Text from damaged UTF-8, with U+FFFD for each stray byte.
pub fn as_kubernetes_reads(held: &str) -> String {
    let mut text = String::with_capacity(held.len());
    for chunk in Encoding::DamagedUtf8.encode(held).utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER));
    }
    text
}

/// The stray byte that `c` stands for in damaged UTF-8.
fn raw_byte(c: char) -> Option<u8> {
    u8::try_from(u32::from(c).checked_sub(RAW_BYTE)?).ok()
}

fn decode_utf16(bytes: &[u8], big_endian: bool) -> Result<(String, Encoding), &'static str> {
    let (pairs, []) = bytes.as_chunks::<2>() else {
        return Err("the UTF-16 text ends in the middle of a character");
    };
    let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    let text = text.map_err(|_| "the UTF-16 text has an unpaired surrogate")?;
    Ok((text, Encoding::Utf16 { big_endian }))
}

/// The character that stands for a stray byte.
fn held(byte: u8) -> Option<char> {
    char::from_u32(RAW_BYTE + u32::from(byte))
}

fn hold_raw_bytes(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match raw_byte(c) {
                // A real character from our range is held byte by byte, so that it comes back.
                Some(_) => text.extend(c.encode_utf8(&mut [0; 4]).bytes().filter_map(held)),
                None => text.push(c),
            }
        }
        text.extend(chunk.invalid().iter().copied().filter_map(held));
    }
    text
}
