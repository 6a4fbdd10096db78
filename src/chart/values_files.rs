//! Where the user has written a release's values.

use std::path::PathBuf;

use crate::renderers::helm::Release;
use crate::renderers::values;
use crate::system::folder;

/// A place in a file that holds values.
pub struct ValuesPlace {
    pub file: PathBuf,
    /// For a HelmRelease or Application, its place among the objects of the file.
    pub object: Option<usize>,
    pub above: &'static [&'static str],
}

/// The file and line of a value. `places` has the strongest first, and a flag beats all.
pub fn line_of(places: &[ValuesPlace], release: &Release, path: &[String]) -> Option<(String, usize)> {
    for key in release.settings.iter().map(|setting| setting.key()) {
        if path.starts_with(&key) {
            return None;
        }
    }
    for place in places {
        let above = place.above.iter().map(|step| (*step).to_owned());
        let whole: Vec<String> = above.chain(path.iter().cloned()).collect();
        if let Some(line) = values::line_in(&place.file, place.object, &whole) {
            return Some((folder::shown(&place.file), line));
        }
    }
    None
}
