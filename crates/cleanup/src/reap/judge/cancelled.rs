//! A teammate or a background command that is cancelled, or a session that is parked. It needs no dead owner, and the guards hold.

use mopup_core::config::Settings;

use mopup_core::config::process_kind::Kind;
use mopup_core::ledger::is_tool_shell;
use mopup_os::Process;

use super::guards::Guard;
use super::{Case, Judge, Reason};
use crate::reap::facts::{Activity, Facts};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cancellation {
    /// It was picked for being idle, perhaps unasked. Every guard holds.
    AsIdle,
    /// An idle session, whose servers may be busy with nothing but their own upkeep.
    Parked,
    /// A person named it, so it may be at work or in use.
    ByName,
    /// The same, and they have overruled `mopup keep` and `reap.protect`.
    Forced,
}

impl Cancellation {
    pub(super) fn is_by_name(self) -> bool {
        matches!(self, Self::ByName | Self::Forced)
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
    if how == Cancellation::Parked {
        judge.check_may_be_parked(root, &case)?;
    } else if how == Cancellation::AsIdle {
        judge.check_not_in_use(&case, &|other| !case.members.contains(&other))?;
        // The teammate's own hooks tell whether it is working, and nothing tells for what it started.
        let jobs = case.members[1..].iter().copied();
        judge.check_not_working(jobs.filter(|&job| !judge.is_recognised(root, false, job)))?;
    }
    Ok(case.members)
}

impl Judge<'_> {
    fn check_may_be_parked(&self, client: &Process, case: &Case) -> Guard {
        let facts = self.facts;
        let session = facts.sessions.get(&client.pid).ok_or(Reason::Guarded(Kind::Client))?;
        let below = facts.table.descendants(client.pid);
        let is_task = |pid: u32| facts.commands.get(&pid).is_some_and(|it| is_tool_shell(&it.argv));
        if facts.is_busy_session(client.pid)
            || below.iter().any(|it| is_task(it.pid) || facts.is_busy_session(it.pid))
        {
            return Err(Reason::Working);
        }
        if session.has_crons {
            return Err(Reason::HasCrons);
        }
        self.check_not_in_use(case, &|other| !case.members.contains(&other))?;
        let is_server = |pid: u32| {
            let mut between = facts.table.ancestors(pid).take_while(|it| it.pid != client.pid);
            between.all(|it| facts.only_wraps(it.pid)) || self.is_recognised(client, false, pid)
        };
        // What a server has started counts if it is at work now. It is not watched for long.
        let has_done_nothing =
            |pid: &u32| matches!(facts.working.get(pid), Some(Activity::Watched { .. }));
        let jobs = case.members[1..].iter().copied().filter(|&pid| !is_server(pid));
        self.check_not_working(jobs.filter(|pid| !has_done_nothing(pid)))
    }
}
