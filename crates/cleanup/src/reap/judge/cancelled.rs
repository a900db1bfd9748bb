//! A teammate or a background command that is cancelled. It needs no dead owner, and the guards hold.

use mopup_core::config::Settings;

use super::{Case, Judge, Reason};
use crate::reap::facts::Facts;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cancellation {
    /// It was picked for being idle, perhaps unasked. Every guard holds.
    AsIdle,
    /// A person named it, so it may be at work or in use.
    ByName,
    /// The same, and they have overruled `mopup keep` and `reap.protect`.
    Forced,
}

impl Cancellation {
    pub(super) fn is_by_name(self) -> bool {
        self != Self::AsIdle
    }
}

/// The processes that end with `pid`, parents first, or the reason why none does.
pub fn judge_cancellation(
    facts: &Facts,
    settings: &Settings,
    pid: u32,
    how: Cancellation,
) -> Result<Vec<u32>, Reason> {
    let judge = Judge::new(facts, settings, Some(how));
    let root = facts.table.get(pid).ok_or(Reason::Unknown("anything about it"))?;
    judge.check_may_be_signalled(pid)?;
    if how != Cancellation::Forced {
        judge.check_not_held(pid)?;
    }
    // Only the members of a case count for the guards below.
    let case = Case { root: pid, reason: Reason::NotIdle, members: judge.tree(root).members };
    if how == Cancellation::AsIdle {
        judge.check_not_in_use(&case, &|other| !case.members.contains(&other))?;
        // The teammate's own hooks tell whether it is working, and nothing tells for what it started.
        let jobs = case.members[1..].iter().copied();
        judge.check_not_working(jobs.filter(|&job| !judge.is_recognised(root, false, job)))?;
    }
    Ok(case.members)
}
