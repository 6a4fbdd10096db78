//! JSON Pointers, as text.

/// The steps of a JSON Pointer, unescaped.
pub fn steps(pointer: &str) -> impl Iterator<Item = String> {
    pointer.split('/').skip(1).map(|step| {
        if step.contains('~') { step.replace("~1", "/").replace("~0", "~") } else { step.to_owned() }
    })
}

/// `pointer` with one more step.
pub fn child_pointer(pointer: &str, step: &str) -> String {
    match step.contains(['~', '/']) {
        true => [pointer, "/", &step.replace('~', "~0").replace('/', "~1")].concat(),
        false => [pointer, "/", step].concat(),
    }
}
