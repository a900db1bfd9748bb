//! What is mounted in a folder. A bind mount looks like any other folder, but its files are not the
//! folder's own.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use mopup_base::{paths, store};
use mopup_core::Result;

/// Only Linux has this list, and only Linux has bind mounts.
const MOUNTS: &str = "/proc/self/mountinfo";
const PLACE_FIELD: usize = 4;

/// The mount points at or below `root`, relative to it.
pub(super) fn mounts_in(root: &Path) -> Result<Vec<PathBuf>> {
    let listing = store::read_bytes(MOUNTS.as_ref())?.unwrap_or_default();
    let inside = |line: &[u8]| {
        let place = line.split_str(" ").nth(PLACE_FIELD)?;
        let place = place.replace(r"\040", " ").replace(r"\011", "\t").replace(r"\012", "\n");
        let place = paths::from_bytes(&place.replace(r"\134", r"\"));
        let relative = place.strip_prefix(root).ok()?;
        Some(if place == root { ".".into() } else { relative.to_owned() })
    };
    Ok(listing.lines().filter_map(inside).collect())
}
