//! What the slow checks last found, kept for the next session that starts.

use std::path::Path;
use std::time::SystemTime;

use mopup_base::time::{DAY, Timestamp};
use mopup_base::{paths, store};
use mopup_git::Checkout;
use serde::{Deserialize, Serialize};

use super::Fault;
use crate::{Context, Result, worktrees};

/// A session start reads every fault that is kept. `mopup doctor` lists them all.
const MOST_KEPT: usize = 20;

/// Enough of a file's state to tell that it has changed. A missing file has one too.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(Option<(u64, Option<SystemTime>, SystemTime)>);

impl Stamp {
    pub fn of(path: &Path) -> Self {
        let found = path.symlink_metadata().ok();
        Self(found.map(|file| (file.len(), file.modified().ok(), mopup_os::fs::changed_at(&file))))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Checkup {
    #[serde(skip)]
    key: String,
    /// When the checks began.
    pub at: Timestamp,
    faults: Vec<(Fault, Option<Stamp>)>,
}
mopup_base::stored!(Checkup, in "checkups", version 1);

impl Checkup {
    /// Of mopup's own hooks and timer, as they apply in `project`.
    pub fn of_setup(context: &Context, project: &Path) -> Self {
        Self::load(
            context,
            &["setup", &paths::encode(&context.dirs.claude), &paths::encode(project)],
        )
    }

    pub fn of_checkout(context: &Context, checkout: &Checkout) -> Self {
        Self::load(context, &["checkout", &paths::encode(&checkout.root)])
    }

    /// Of the objects, which all checkouts of a repository share.
    pub fn of_objects(context: &Context, checkout: &Checkout) -> Self {
        Self::load(context, &["objects", &worktrees::key(&checkout.common_dir)])
    }

    pub fn has_faults(&self) -> bool {
        !self.faults.is_empty()
    }

    /// One that cannot be read is as good as none: the checks run again.
    fn load(context: &Context, subject: &[&str]) -> Self {
        let key = store::key(subject);
        let known: Option<Self> = context.store().slot(&key).load_strictly().ok().flatten();
        Self { key, ..known.unwrap_or_default() }
    }

    pub fn renew(mut self, context: &Context, began: Timestamp, faults: &[Fault]) -> Result<()> {
        let stamped = |fault: &Fault| (fault.clone(), stamp_of(fault));
        (self.at, self.faults) = (began, faults.iter().take(MOST_KEPT).map(stamped).collect());
        context.store().slot(&self.key).save(&self)
    }

    /// Its faults, but for those whose file has changed since.
    pub(crate) fn standing_faults(self) -> impl Iterator<Item = Fault> {
        let standing = self.faults.into_iter().filter(|(fault, then)| stamp_of(fault) == *then);
        standing.map(|(fault, _)| fault)
    }

    /// Forgets the places where nobody has worked for a week.
    pub fn expire(context: &Context) -> Result<()> {
        context.store().expire(|checkup: &Self, _| !checkup.at.is_within(7 * DAY))
    }
}

fn stamp_of(fault: &Fault) -> Option<Stamp> {
    fault.path.as_ref().map(|path| Stamp::of(&paths::decode(path)))
}
