//! A glance at the index, which spares most worktrees a run of `git ls-files`.

use std::fs;

use bstr::ByteSlice;

use crate::checkout::Checkout;

/// Version 2 has no room for `skip-worktree`.
const HEADER: &[u8] = b"DIRC\0\0\0\x02";
/// Where the parts of an entry begin, with SHA-1.
const MODE_AT: usize = 24;
const FLAGS_AT: usize = 60;
const NAME_AT: usize = 62;
const SUBMODULE_MODE: u32 = 0o160_000;

/// Whether the index is of the usual kind, with no flagged entry and no submodule. In doubt, no.
pub(super) fn is_plain(checkout: &Checkout) -> bool {
    let config = fs::read(checkout.common_dir.join("config"));
    let is_sha1 = config.is_ok_and(|config| !config.contains_str("sha256"));
    let index = fs::read(checkout.git_dir.join("index")).unwrap_or_default();
    // A split index keeps its entries in the file that its `link` extension names.
    is_sha1 && after_plain_entries(&index).is_some_and(|rest| !rest.contains_str("link"))
}

fn after_plain_entries(index: &[u8]) -> Option<&[u8]> {
    let (count, mut rest) = index.strip_prefix(HEADER)?.split_first_chunk()?;
    for _ in 0..u32::from_be_bytes(*count) {
        let mode = u32::from_be_bytes(*rest.get(MODE_AT..)?.first_chunk()?);
        let flags = u16::from_be_bytes(*rest.get(FLAGS_AT..)?.first_chunk()?);
        let name_length = rest.get(NAME_AT..)?.find_byte(0)?;
        // With no flag set, the field is the length of the name.
        if mode == SUBMODULE_MODE || usize::from(flags) != name_length {
            return None;
        }
        rest = rest.get((NAME_AT + name_length + 1).next_multiple_of(8)..)?;
    }
    Some(rest)
}
