//! JSON Pointers, as text.

use smol_str::SmolStr;

/// The steps of a JSON Pointer, unescaped.
pub fn steps(pointer: &str) -> impl Iterator<Item = SmolStr> {
    // On texts this short, a set of one is searched faster than a character.
    pointer.split(['/']).skip(1).map(|step| {
        if step.contains('~') { step.replace("~1", "/").replace("~0", "~").into() } else { step.into() }
    })
}

/// `pointer` with one more step.
pub fn child_pointer(pointer: &str, step: &str) -> String {
    let mut child = pointer.to_owned();
    push_step(&mut child, step);
    child
}

pub fn push_step(pointer: &mut String, step: &str) {
    pointer.push('/');
    if step.contains(['~', '/']) {
        pointer.push_str(&step.replace('~', "~0").replace('/', "~1"));
    } else {
        pointer.push_str(step);
    }
}
