//! Files as git names them, by mode and object: in raw diffs, and for the index.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use mopup_base::program::Program;
use mopup_base::{Result, paths};

use crate::runner::{nul_separated, records};

/// One side of a [`Difference`]. Both fields are all zeros where there is no file.
#[derive(Clone, Debug, PartialEq, Eq)]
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

/// Has `git` put `entries`, each a path with its mode and object, into the index.
pub fn stage<'a>(git: Program, entries: impl Iterator<Item = (&'a Path, &'a Side)>) -> Result<()> {
    let record = |(path, Side { mode, id }): (&Path, &Side)| {
        let name = paths::decode(&paths::encode_with_slashes(path));
        [format!("{mode} {id}\t").into_bytes(), nul_separated([name])].concat()
    };
    let input: Vec<_> = entries.flat_map(record).collect();
    if input.is_empty() {
        return Ok(());
    }
    git.args(["update-index", "-z", "--index-info"]).stdin(input).succeed()
}

/// Runs `command`: `diff`, `diff-files`, `diff-index` or `diff-tree`, and its arguments.
pub fn differences(git: Program, command: &[&str]) -> Result<Vec<Difference>> {
    let options = ["--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=dirty"];
    let output = git.args(&command[..1]).args(options).args(&command[1..]).arg("--").stdout()?;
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
