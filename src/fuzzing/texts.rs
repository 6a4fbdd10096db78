//! Every reader of a short text gets the same one.

use std::path::Path;

use crate::api::custom::{format, pattern};
use crate::api::syntax::Syntax;
use crate::facts::image_reference;
use crate::renderers::settings::{self, Typing};
use crate::renderers::sourceignore::SourceIgnore;
use crate::renderers::{helmignore, schema, values};
use crate::report::redact;

const SYNTAXES: [Syntax; 10] = [
    Syntax::Host,
    Syntax::LabelKey,
    Syntax::ExtendedResource,
    Syntax::PortName,
    Syntax::RelativePath,
    Syntax::Share,
    Syntax::Cidr,
    Syntax::Schedule,
    Syntax::Quantity,
    Syntax::EncodedJsonMap,
];
const FORMATS: [&str; 6] = ["cidr", "uri", "date", "date-time", "duration", "hostname"];
/// Longer ones only cost the time to compile them.
const LONGEST_PATTERN: usize = 40;

pub fn read(bytes: &[u8]) {
    let text = &String::from_utf8_lossy(bytes);
    crate::chart::fuzzing::read(text);
    read_as_settings(text);
    read_as_ignore_file(text);
    let _ = schema::obstacle(bytes, true);
    redact::credentials_in(text);
    image_reference::is_valid(text);
    for syntax in SYNTAXES {
        syntax.admits(text);
    }
    for name in FORMATS {
        format::admits(name, text);
    }
    if text.len() <= LONGEST_PATTERN {
        pattern::matches(text, "a-1");
    }
}

fn read_as_settings(text: &str) {
    let mut given = values::none();
    for setting in settings::parse(text, Typing::Guessed).unwrap_or_default() {
        setting.apply(&mut given);
        setting.scalars();
    }
}

fn read_as_ignore_file(text: &str) {
    let (top, file) = (Path::new("/top"), Path::new("/top/templates/web.yaml"));
    if let Ok(rules) = helmignore::Rules::parse(text) {
        rules.ignore(Path::new("templates/web.yaml"), false);
    }
    if let Ok(rules) = SourceIgnore::default().with(top, text) {
        rules.ignores(file);
    }
}
