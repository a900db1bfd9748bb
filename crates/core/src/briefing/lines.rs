//! The wording that all briefings share.

use std::path::Path;

use mopup_base::text::list_paths;

const MOST_LINES: usize = 12;
pub(super) const MOST_FILES: usize = 8;

/// The first few of `lines`, and how many more there are.
pub fn shortened(mut lines: Vec<String>) -> String {
    if lines.len() > MOST_LINES {
        let more = lines.split_off(MOST_LINES).len();
        lines.push(format!("- and {more} more; see `mopup claims`"));
    }
    lines.join("\n")
}

/// What a writer has written, claimed and claimed exclusively. Empty if there is nothing.
pub fn doings<P: AsRef<Path>>(files: &[P], claimed: &[P], exclusive: &[P]) -> String {
    let doings = [("wrote", files), ("claims", claimed), ("has an exclusive claim on", exclusive)];
    let doings = doings.into_iter().filter(|(_, paths)| !paths.is_empty());
    let phrases = doings.map(|(verb, paths)| format!("{verb} {}", list_paths(paths, MOST_FILES)));
    phrases.collect::<Vec<_>>().join("; ")
}
