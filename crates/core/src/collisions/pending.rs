//! What the checker saw before a command ran, kept for the poster.
//!
//! Reading the command again afterwards would mislead: `cd` has moved the folder, and globs no
//! longer match what was removed.

use std::path::PathBuf;

use bstr::ByteSlice;
use mopup_base::store::Slot;
use mopup_base::time::Timestamp;
use mopup_base::{paths, store};
use mopup_git::{Checkout, Head, stash_entries};
use mopup_shell::GitOp;
use serde::{Deserialize, Serialize};

use crate::commands::{Command, Written};
use crate::history::Watch;
use crate::protocol::{Call, Writer};
use crate::{Context, Result};

#[derive(Serialize, Deserialize)]
pub(crate) struct Pending {
    pub started: Timestamp,
    #[serde(default)]
    pub writer: Option<Writer>,
    /// Encoded absolute paths.
    pub files: Vec<String>,
    pub checkouts: Vec<Visited>,
    pub may_write_unseen: bool,
    #[serde(default)]
    pub watch: Option<Watch>,
}
mopup_base::stored!(Pending, in "calls", version 1);

/// A checkout in which the command runs or writes.
#[derive(Serialize, Deserialize)]
pub(crate) struct Visited {
    #[serde(with = "paths::lossless")]
    pub root: PathBuf,
    pub head: Option<Head>,
    pub commits: bool,
    /// How long HEAD's reflog was, if the command may make commits.
    #[serde(default)]
    pub reflog_bytes: Option<u64>,
    /// The stash's entries, if the command adds to them.
    pub stash: Option<Vec<String>>,
}

fn reflog(checkout: &Checkout) -> PathBuf {
    checkout.git_dir.join("logs/HEAD")
}

impl Visited {
    /// The commits that have been made there since. With no reflog to read, HEAD is taken for one if it has moved.
    pub fn new_commits(&self, checkout: &Checkout) -> Vec<String> {
        let Some(known) = self.reflog_bytes.and_then(|it| usize::try_from(it).ok()) else {
            return Vec::new();
        };
        let made = |line: &[u8]| {
            let (fields, what) = line.split_once_str("\t")?;
            let is_new = ["commit", "cherry-pick", "revert", "am"]
                .iter()
                .any(|it| what.starts_with(it.as_bytes()))
                || what.contains_str(": Merge made by");
            Some(fields.split_str(" ").nth(1)?.to_str_lossy().into_owned()).filter(|_| is_new)
        };
        match std::fs::read(reflog(checkout)).ok().filter(|_| self.head.is_some()) {
            Some(log) => {
                log.get(known..).unwrap_or_default().lines().filter_map(made).take(100).collect()
            }
            None => Vec::from_iter(
                checkout
                    .head()
                    .ok()
                    .filter(|now| self.commits && self.head.as_ref() != Some(now))
                    .and_then(|it| it.commit),
            ),
        }
    }
}

impl Pending {
    pub fn before(command: &Command, written: &[Written], watch: Watch) -> Self {
        let Command { context, event, .. } = command;
        let operations: Vec<_> = command.git_operations().collect();
        let mut checkouts: Vec<_> =
            operations.iter().map(|(checkout, _)| checkout.clone()).collect();
        let areas =
            written.chunk_by(|one, other| one.file.area.checkout == other.file.area.checkout);
        checkouts.extend(areas.filter_map(|files| files[0].file.area.checkout.clone()));
        checkouts.extend(Checkout::containing(&event.cwd));
        checkouts.sort_by(|one, other| one.root.cmp(&other.root));
        checkouts.dedup();
        let visit = |checkout: Checkout| {
            let does = |is_it: fn(&GitOp) -> bool| {
                operations.iter().any(|(place, git)| *place == checkout && is_it(&git.op))
            };
            let stashes = does(|op| matches!(op, GitOp::StashPush { .. }));
            Visited {
                head: checkout.head().ok(),
                commits: does(|op| matches!(op, GitOp::Commit { .. })),
                reflog_bytes: does(|op| {
                    matches!(op, GitOp::Commit { .. } | GitOp::Replay { .. } | GitOp::Merge { .. })
                })
                .then(|| reflog(&checkout).metadata().map_or(0, |found| found.len())),
                stash: stashes.then(|| context.or_warn(stash_entries(&checkout.root))).flatten(),
                root: checkout.root.clone(),
            }
        };
        Self {
            started: Timestamp::now(),
            writer: Some(event.writer.clone()),
            files: written.iter().map(|written| paths::encode(&written.file.path())).collect(),
            checkouts: checkouts.into_iter().map(visit).collect(),
            may_write_unseen: command.reading.may_write_unseen,
            watch: Some(watch),
        }
    }

    fn slot<'a>(context: &'a Context, writer: &Writer, call: &Call, text: &str) -> Slot<'a, Self> {
        context.store().slot(&store::key(&[&writer.key(), &call.id, text]))
    }

    pub fn save(&self, &Command { context, event, call, text, .. }: &Command) -> Result<()> {
        match self.checkouts.is_empty() && self.watch.as_ref().is_none_or(Watch::is_idle) {
            true => Ok(()),
            false => Self::slot(context, &event.writer, call, text).save_lazily(self),
        }
    }

    pub fn take(context: &Context, by: &Writer, call: &Call, text: &str) -> Result<Option<Self>> {
        let slot = Self::slot(context, by, call, text);
        let pending = slot.load()?;
        slot.remove().map(|()| pending)
    }
}
