//! Replaces one file, if it is still what it was taken to be.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use mopup_base::paths;
use mopup_core::{IoResultExt, Result, bail};
use mopup_history::Content;

use crate::trees::is_present;

/// The new content is written beside it first, so that nothing slow lies between the check and the change.
pub fn rewrite(path: &Path, from: &Content, to: &Content) -> Result<()> {
    if paths::resolve_parent(path) != path {
        bail!("a link now stands in the place of one of its folders");
    }
    let draft = path.with_file_name(format!(".mopup-writing-{}", std::process::id()));
    let replace = || {
        if let Some(mode) = to.mode {
            write(&draft, to, mode).cannot("write", path)?;
        }
        let is_same = Content::at(path, from.bytes.len() as u64).is_ok_and(|now| now == *from);
        if !is_same || (from.mode.is_none() && is_present(path)?) {
            bail!("it changed while mopup was at work, or a folder has taken its place");
        }
        match to.mode {
            Some(_) => mopup_os::fs::replace(&draft, path).cannot("write", path),
            None => fs::remove_file(path).cannot("delete", path),
        }
    };
    replace().inspect_err(|_| _ = fs::remove_file(&draft))
}

fn write(draft: &Path, content: &Content, mode: u32) -> io::Result<()> {
    draft.parent().map(fs::create_dir_all).transpose()?;
    if content.is_link() {
        return mopup_os::fs::symlink(paths::from_bytes(&content.bytes), draft);
    }
    let mut file = fs::File::create_new(draft)?;
    mopup_os::fs::set_permission_bits(draft, mode & 0o777)?;
    file.write_all(&content.bytes)
}
