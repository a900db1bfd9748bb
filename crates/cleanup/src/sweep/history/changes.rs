//! Fingerprints of the changes between commits, many to one run of git.

use std::collections::HashMap;
use std::path::PathBuf;

use bstr::ByteSlice;
use mopup_base::program::Program;
use mopup_base::{paths, store};
use mopup_core::{Result, bail};
use mopup_git as git;

use crate::sweep::Repository;

/// Changes to adjacent lines conflict, so a clean rebase keeps one line of context, and no more.
const PATCH: [&str; 6] =
    ["-p", "-U1", "--full-index", "--no-ext-diff", "--no-textconv", "--no-color"];

/// The change from one commit to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Change<'a> {
    pub from: &'a str,
    pub to: &'a str,
}

/// What can be told of a change without reading a file.
#[derive(Clone, Debug)]
pub(super) struct Outline {
    pub paths: Vec<PathBuf>,
    /// Stands for the changed files' names, modes and contents, before and after.
    pub exact: String,
}

fn diff_tree(repository: &Repository, changes: &[Change]) -> Program {
    let pairs = changes.iter().map(|change| format!("{} {}", change.to, change.from));
    let options = ["--stdin", "--always", "-r", "--no-renames", "--ignore-submodules=none"];
    repository.git().arg("diff-tree").args(options).stdin_lines(pairs)
}

fn is_commit_id(line: &[u8]) -> bool {
    matches!(line.len(), 40 | 64) && line.iter().all(u8::is_ascii_hexdigit)
}

/// The outline of each change that is not empty.
pub(super) fn outlines<'a>(
    repository: &Repository,
    changes: &[Change<'a>],
) -> Result<HashMap<Change<'a>, Outline>> {
    let output = diff_tree(repository, changes).args(["--raw", "-z"]).stdout()?;
    let mut sections: Vec<Vec<&[u8]>> = Vec::new();
    let mut records = git::records(&output);
    while let Some(record) = records.next() {
        match sections.last_mut() {
            Some(section) if record.starts_with(b":") => {
                section.extend([record, records.next().unwrap_or_default()]);
            }
            _ => sections.push(Vec::new()),
        }
    }
    if sections.len() != changes.len() {
        bail!("git could not compare some of the commits");
    }
    let outline = |section: &[&[u8]]| Outline {
        paths: section.iter().skip(1).step_by(2).map(|name| paths::from_bytes(name)).collect(),
        exact: store::key(section),
    };
    let pairs = changes.iter().zip(&sections).filter(|(_, section)| !section.is_empty());
    Ok(pairs.map(|(change, section)| (*change, outline(section))).collect())
}

/// A fingerprint of each change's patch that survives a clean rebase. Unlike git's patch id, it
/// minds white space. A change whose files a partial clone lacks is left out.
pub(super) fn patches<'a>(
    repository: &Repository,
    changes: &[Change<'a>],
) -> Result<HashMap<Change<'a>, String>> {
    let mut found = HashMap::new();
    let mut batches: Vec<_> = changes.chunks(200).collect();
    while let Some(batch) = batches.pop() {
        let output = diff_tree(repository, batch).args(PATCH).output()?;
        let prints = fingerprints(&output.stdout);
        if output.succeeded() && prints.len() == batch.len() {
            found.extend(batch.iter().copied().zip(prints));
        } else if batch.len() > 1 {
            batches.extend(batch.chunks(batch.len().div_ceil(2)));
        }
    }
    Ok(found)
}

/// Whether two changes with the same patch also make it in the same places of `paths`. If they do,
/// their results differ just as their beginnings did.
pub(super) fn are_parallel(
    repository: &Repository,
    one: Change,
    other: Change,
    paths: &[PathBuf],
) -> bool {
    let across = [Change { from: one.from, to: other.from }, Change { from: one.to, to: other.to }];
    let only = git::literals_if_few(paths);
    let output = diff_tree(repository, &across).args(PATCH).arg("--").args(only).stdout();
    output.is_ok_and(
        |output| matches!(&fingerprints(&output)[..], [before, after] if before == after),
    )
}

fn fingerprints(output: &[u8]) -> Vec<String> {
    let mut sections: Vec<Vec<&[u8]>> = Vec::new();
    let mut objects: &[u8] = b"";
    for line in output.split_str("\n").filter(|line| !line.is_empty()) {
        match sections.last_mut() {
            _ if is_commit_id(line) => sections.push(Vec::new()),
            _ if line.starts_with(b"index ") => objects = line,
            Some(section) if line.starts_with(b"Binary files ") => section.push(objects),
            Some(section) if line.starts_with(b"@@ ") => section.push(b"@@"),
            Some(section) => section.push(line),
            None => {}
        }
    }
    sections.iter().map(|section| store::key(section)).collect()
}
