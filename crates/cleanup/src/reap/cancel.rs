//! Ends a cancelled teammate or background command, as far as the judge allows.

use mopup_base::journal::Logged;
use mopup_core::config::Settings;
use mopup_core::processes::keep;
use mopup_core::{Context, Error, Result, failure};
use mopup_os::{Process, ProcessId, Table};

use super::judge::{Cancellation, check_not_held, judge_cancellation};
use super::signatures::Signatures;
use super::{Finding, Focus, Member, Plan, Reason, Trigger, act, gather};
use crate::destroy::processes::Ending;

/// Why the user wants `root` or something below it kept, if they do. It spares the roster a full
/// look at the machine.
pub fn reason_to_keep(
    context: &Context,
    settings: &Settings,
    table: &Table,
    root: &Process,
) -> Result<Option<&'static str>> {
    let marked = keep::marked_in(context, table)?;
    let signatures = Signatures::new(&settings.reap.signatures);
    let is_marked = |pid| marked.contains(&pid);
    let is_protected = |pid| {
        signatures.read(context.system.argv(pid).unwrap_or_default(), "").is_protected(settings)
    };
    Ok(check_not_held(table, root.pid, is_marked, is_protected).err().map(|reason| match reason {
        Reason::Marked => "it is marked by `mopup keep`",
        _ => "it matches reap.protect",
    }))
}

/// For a person who has picked it. Returns the bytes freed.
pub fn end_left_behind(context: &Context, finding: &Finding) -> Result<u64> {
    if !finding.can_be_ended_by_name() {
        return Err(failure!("{} was left alone: {}", finding.id.pid, finding.reason));
    }
    cancel(context, context.require_settings()?, &finding.id, Cancellation::ByName)?;
    let is_gone = |member: &&Member| matches!(context.system.identify(member.pid), Ok(None));
    let gone: Vec<_> = finding.members.iter().filter(is_gone).collect();
    let freed: u64 = gone.iter().filter_map(|member| member.memory_bytes).sum();
    let entry = act::entry(Logged::Ended, finding, Trigger::ByHand).with("died", true);
    context.log(entry.with("processes", gone.len()).with("freed_bytes", freed));
    Ok(freed)
}

/// A tree that the judge has passed.
pub struct Condemned {
    plan: Plan,
    members: Vec<u32>,
}

impl Condemned {
    /// The inner error is the judge's reason to keep it. A root that has exited has no members.
    pub fn judge(
        context: &Context,
        settings: &Settings,
        root: &ProcessId,
        how: Cancellation,
    ) -> Result<Result<Self, Reason>> {
        let signatures = Signatures::new(&settings.reap.signatures);
        let mut facts = gather::gather(context, &signatures, Focus::Process(root.pid), &[])?;
        let is_there = facts.table.find(root).is_some() && facts.details.contains_key(&root.pid);
        let mut ruling = if is_there {
            judge_cancellation(&facts, settings, root.pid, how)
        } else {
            Ok(Vec::new())
        };
        if ruling == Err(Reason::NotWatched) {
            gather::watch(context, &mut facts, &[root.pid])
                .iter()
                .try_for_each(|it| it.save(context))?;
            ruling = judge_cancellation(&facts, settings, root.pid, how);
        }
        let plan = Plan { findings: Vec::new(), facts, signatures, watched: Vec::new() };
        Ok(ruling.map(|members| Self { plan, members }))
    }

    pub fn memory_bytes(&self) -> u64 {
        self.members.iter().filter_map(|pid| self.plan.facts.details.get(pid)?.memory_bytes).sum()
    }

    pub fn processes(&self) -> usize {
        self.members.len()
    }

    /// An error says what still runs.
    pub fn end(&self, context: &Context, settings: &Settings) -> Result<()> {
        let endings =
            self.plan.end(context, settings, &[self.plan.targets(self.members.clone())]).concat();
        endings
            .iter()
            .find_map(Ending::problem)
            .map_or(Ok(()), |problem| Err(Error::Failed(problem)))
    }
}

/// An error says what still runs, and why.
pub fn cancel(
    context: &Context,
    settings: &Settings,
    root: &ProcessId,
    how: Cancellation,
) -> Result<()> {
    let ruling = Condemned::judge(context, settings, root, how)?;
    ruling
        .map_err(|reason| failure!("{} was left alone: {reason}", root.pid))?
        .end(context, settings)
}
