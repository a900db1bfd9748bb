//! Processes that are only likely abandoned, and those that a dead session left and no pass will end.

use mopup_base::text::quote;
use mopup_core::ledger::Client;
use mopup_core::{Context, Error, Result, failure};

use super::{Item, Subject, id_of, is_waiting};
use crate::destroy;
use crate::reap::{self, Finding, Focus, Trigger, Verdict};

/// Every such tree, decided or not.
pub fn process_items(context: &Context) -> Result<Vec<Item>> {
    Ok(items_of(reap::plan(context, context.settings(), Focus::Leftovers, &[])?.findings))
}

/// Those of `findings` that a dead session left, and about which nobody has decided.
pub fn left_behind(context: &Context, findings: &[Finding]) -> Vec<Finding> {
    let items = items_of(findings.iter().filter(|it| it.is_left_behind()).cloned().collect());
    let waiting = items.into_iter().filter(|item| is_waiting(context, item));
    waiting
        .filter_map(|it| if let Subject::Processes(it) = it.subject { Some(*it) } else { None })
        .collect()
}

fn items_of(mut findings: Vec<Finding>) -> Vec<Item> {
    findings.retain(|finding| finding.verdict() == Verdict::Likely || finding.is_left_behind());
    let item = |finding: Finding| Item {
        id: id_of(&[Client::key(&finding.id)]),
        name: format!("{} ({})", finding.what, finding.id.pid),
        reason: finding.reason.to_string(),
        code: finding.reason.code(),
        owner: finding.owner.as_ref().map(|owner| {
            match owner.name.as_ref().or(owner.session.as_ref()) {
                Some(name) => format!("session {}", quote(name)),
                None => format!("client {}", owner.pid),
            }
        }),
        age: Some(finding.age),
        bytes: Some(finding.memory_bytes()),
        commits: 0,
        can_abandon: !finding.is_left_behind() || finding.can_be_ended_by_name(),
        // Whether it is at work changes from one look to the next.
        facts: if finding.is_left_behind() { "left" } else { finding.reason.code() }.to_owned(),
        subject: Subject::Processes(Box::new(finding)),
    };
    findings.into_iter().map(item).collect()
}

/// Ends the tree that a person was shown, if it is still judged as it was. Returns the bytes freed.
pub fn end_processes(context: &Context, shown: &Finding) -> Result<u64> {
    let _lock = destroy::lock(context)?;
    let plan = reap::plan(context, context.require_settings()?, Focus::Leftovers, &[])?;
    let is_same = |it: &&Finding| it.id == shown.id && it.is_left_behind();
    if let Some(left) = plan.findings.iter().find(is_same).filter(|_| shown.is_left_behind()) {
        return reap::end_left_behind(context, left);
    }
    let is_it =
        |finding: &Finding| finding.id == shown.id && finding.reason.code() == shown.reason.code();
    let outcome = plan.carry_out(context, Trigger::ByHand, is_it)?.pop();
    let outcome = outcome.ok_or_else(|| {
        failure!("process {} has gone or changed since it was listed", shown.id.pid)
    })?;
    outcome.problem().map_or(Ok(outcome.freed_bytes()), |problem| Err(Error::Failed(problem)))
}
