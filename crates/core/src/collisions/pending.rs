//! What the checker saw before a command ran, kept for the poster.
//!
//! Reading the command again afterwards would mislead: `cd` has moved the folder, and globs no
//! longer match what was removed.

use std::path::PathBuf;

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
    /// The stash's entries, if the command adds to them.
    pub stash: Option<Vec<String>>,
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
                stash: stashes.then(|| context.or_warn(stash_entries(&checkout.root))).flatten(),
                root: checkout.root.clone(),
            }
        };
        Self {
            started: Timestamp::now(),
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
