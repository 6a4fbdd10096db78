mod generate;
mod properties;
mod reading;
mod routine;
mod splicing;

use super::{Budget, Document, Encoding, ReadError, split};

fn try_read(text: &str) -> Result<Document, ReadError> {
    let mut document = split(text.to_owned(), Encoding::Utf8).remove(0);
    document.read(&Budget::default()).map(|()| document)
}

fn read(text: &str) -> Document {
    try_read(text).unwrap_or_else(|error| panic!("{error:?} in\n{text}"))
}
