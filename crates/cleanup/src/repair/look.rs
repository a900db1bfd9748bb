//! Asks git about a checkout that may be damaged, and changes nothing.

use std::ffi::OsStr;
use std::path::PathBuf;

use bstr::ByteSlice;
use mopup_base::paths;
use mopup_core::Result;
use mopup_git as git;
use mopup_git::{Checkout, records};

/// One side of a [`Difference`]. Both fields are all zeros where there is no file.
#[derive(Clone, Debug)]
pub struct Side {
    pub mode: String,
    pub id: String,
}

impl Side {
    pub fn is_absent(&self) -> bool {
        self.mode == "000000"
    }

    pub fn is_regular(&self) -> bool {
        self.mode.starts_with("100")
    }
}

#[derive(Clone, Debug)]
pub struct Difference {
    pub path: PathBuf,
    pub old: Side,
    pub new: Side,
    /// git's letter, such as `M`.
    pub status: char,
}

/// Runs `diff-files`, `diff-index` or `diff-tree`.
pub fn differences(
    checkout: &Checkout,
    command: &str,
    args: &[impl AsRef<OsStr>],
) -> Result<Vec<Difference>> {
    let options = ["--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=dirty"];
    let output =
        git::for_a_look(checkout).arg(command).args(options).args(args).arg("--").stdout()?;
    let records: Vec<_> = records(&output).collect();
    let read = |[head, path]: &[&[u8]; 2]| {
        let fields: Vec<_> = head.to_str().ok()?.strip_prefix(':')?.split(' ').collect();
        let [old_mode, new_mode, old_id, new_id, status] = fields.try_into().ok()?;
        let side = |mode: &str, id: &str| Side { mode: mode.to_owned(), id: id.to_owned() };
        let (old, new) = (side(old_mode, old_id), side(new_mode, new_id));
        Some(Difference { path: paths::from_bytes(path), old, new, status: status.chars().next()? })
    };
    Ok(records.as_chunks().0.iter().filter_map(read).collect())
}
