//! Writes a rescue's ref with one `git fast-import`, which needs neither the index nor an identity.
//!
//! mopup gives that commit no tree. The names below are for reading rescues of version 1.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bstr::ByteSlice;
use mopup_base::{paths, text};
use mopup_git::{self as git, Checkout, c_quoted, in_checkout, in_repository};

use super::Rescue;
use crate::Result;

/// The folder of a rescue's tree that holds the files as they were on disk.
pub const FILES: &str = "files";
/// The folder that holds their staged versions.
pub const STAGED: &str = "staged";

/// git allows no `.git` in a tree, so that name gets this in front. So does a name that begins with it.
const ESCAPE: u8 = b'%';

/// An index entry that differs from HEAD.
pub struct StagedFile {
    pub path: PathBuf,
    pub mode: String,
    pub object: String,
}

pub fn staged_files(checkout: &Checkout, deadline: Duration) -> Result<Vec<StagedFile>> {
    let git = in_checkout(checkout).deadline(deadline);
    let staged = git::differences(git, &["diff", "--cached", "--diff-filter=AMT"])?.into_iter();
    Ok(staged
        .map(|it| StagedFile { path: it.path, mode: it.new.mode, object: it.new.id })
        .collect())
}

/// The tree of a rescue's commit.
#[derive(Default)]
pub struct Import {
    commands: Vec<u8>,
}

impl Import {
    pub fn add_staged(&mut self, file: &StagedFile) {
        let place = path_in_tree(STAGED, &file.path);
        self.commands.extend(format!("M {} {} {place}\n", file.mode, file.object).bytes());
    }

    /// Commits it under the rescue's ref, which for an empty tree and one parent is just that parent.
    /// `parents` are safe from `git gc` while that ref lasts.
    pub fn commit(
        self,
        repository: &Path,
        rescue: &Rescue,
        parents: &[String],
        deadline: Duration,
    ) -> Result<()> {
        let mut stream = match parents {
            // A commit of its own would only clutter `git log --all`.
            [only] if self.commands.is_empty() => {
                format!("reset {}\nfrom {only}\n", rescue.git_ref()).into_bytes()
            }
            _ => self.into_commit(rescue, parents),
        };
        stream.extend(b"\ndone\n");
        in_repository(repository)
            .args(["-c", "pack.compression=1", "-c", "core.ignoreCase=false"])
            .args(["fast-import", "--quiet", "--force", "--done"])
            .stdin(stream)
            .deadline(deadline)
            .succeed()
    }

    fn into_commit(self, rescue: &Rescue, parents: &[String]) -> Vec<u8> {
        let message = format!("mopup rescue: {}\n", text::cut(&rescue.reason, 300));
        let mut header = format!(
            "commit {}\ncommitter mopup <mopup@localhost> {} +0000\ndata {}\n{message}",
            rescue.git_ref(),
            rescue.at.0 / 1_000,
            message.len(),
        );
        for (number, parent) in parents.iter().enumerate() {
            header += &format!("{} {parent}\n", if number == 0 { "from" } else { "merge" });
        }
        header += "deleteall\n";
        let mut stream = self.commands;
        stream.splice(0..0, header.bytes());
        stream
    }
}

fn path_in_tree(folder: &str, path: &Path) -> String {
    let mut bytes = Vec::from(folder);
    for name in path.iter().map(|name| name.as_encoded_bytes()) {
        bytes.push(b'/');
        if name.eq_ignore_ascii_case(b".git") || name.first() == Some(&ESCAPE) {
            bytes.push(ESCAPE);
        }
        bytes.extend(name);
    }
    c_quoted(&bytes)
}

/// Where a path below [`FILES`] or [`STAGED`] came from.
pub fn path_in_checkout(in_tree: &[u8]) -> PathBuf {
    let unescaped = |name: &[u8]| paths::from_bytes(name.strip_prefix(&[ESCAPE]).unwrap_or(name));
    in_tree.split_str("/").map(unescaped).collect()
}
