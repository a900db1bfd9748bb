//! Tracked files that are empty on disk and not in the index.

use std::ffi::OsStr;
use std::path::PathBuf;

use bstr::ByteSlice;
use mopup_core::checkout::Checkout;
use mopup_core::git::{self, records};
use mopup_core::health::{Fault, Stamp, repair_command};
use mopup_core::program::Program;
use mopup_core::text::quote_path;
use mopup_core::time::MINUTE;
use mopup_core::{Result, paths};

#[derive(Clone, Debug)]
pub struct Truncated {
    /// Relative to the checkout.
    pub path: PathBuf,
    pub blob: String,
    /// False if git cannot read the blob.
    pub has_content: bool,
    pub stamp: Stamp,
}

impl Truncated {
    pub fn fault(&self, checkout: &Checkout) -> Fault {
        let path = checkout.root.join(&self.path);
        let problem = format!("the tracked file {} is cut to zero bytes", quote_path(&path));
        Fault::new("truncated-file", problem, repair_command(checkout)).at(&path)
    }
}

/// git for a look: it fetches nothing, and starts no file monitor that would outlive it.
pub fn looking(checkout: &Checkout) -> Program {
    let git = git::git(&checkout.root).args(["-c", "core.fsmonitor=false"]);
    git.env("GIT_NO_LAZY_FETCH", "1").deadline(MINUTE)
}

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
    let output = looking(checkout).arg(command).args(options).args(args).arg("--").stdout()?;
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

pub fn find(checkout: &Checkout) -> Result<Vec<Truncated>> {
    let mut changed = differences(checkout, "diff-files", &[] as &[&str])?;
    let conflicted: std::collections::HashSet<_> =
        changed.iter().filter(|file| file.status == 'U').map(|file| file.path.clone()).collect();
    changed.retain(|file| {
        let on_disk = checkout.root.join(&file.path).symlink_metadata();
        (file.status == 'M' && file.old.is_regular() && !conflicted.contains(&file.path))
            && on_disk.is_ok_and(|found| found.is_file() && found.len() == 0)
    });
    if changed.is_empty() {
        return Ok(Vec::new());
    }
    let empty = looking(checkout).args(["hash-object", "--stdin"]).stdin("").text()?;
    changed.retain(|file| file.old.id != empty);
    let ids: String = changed.iter().map(|file| format!("{}\n", file.old.id)).collect();
    let sizes =
        looking(checkout).args(["cat-file", "--batch-check=%(objectsize)"]).stdin(ids).output()?;
    let mut sizes = sizes.stdout.lines();
    let describe = |file: Difference| Truncated {
        has_content: sizes.next().is_some_and(|size| size.to_str_lossy().parse::<u64>().is_ok()),
        stamp: Stamp::of(&checkout.root.join(&file.path)),
        path: file.path,
        blob: file.old.id,
    };
    Ok(changed.into_iter().map(describe).collect())
}
