//! Processes that are only likely abandoned.

use mopup_base::text::quote;
use mopup_core::ledger::Client;
use mopup_core::{Context, Error, Result, failure};

use super::{Item, Subject, id_of};
use crate::destroy;
use crate::reap::{self, Finding, Focus, Trigger, Verdict};

/// Every likely abandoned tree, decided or not.
pub fn process_items(context: &Context) -> Result<Vec<Item>> {
    let mut findings = reap::plan(context, context.settings(), Focus::Leftovers, &[])?.findings;
    findings.retain(|finding| finding.verdict() == Verdict::Likely);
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
        can_abandon: true,
        facts: finding.reason.code().to_owned(),
        subject: Subject::Processes(Box::new(finding)),
    };
    Ok(findings.into_iter().map(item).collect())
}

/// Ends the tree that a person was shown, if it is still judged as it was. Returns the bytes freed.
pub fn end_processes(context: &Context, shown: &Finding) -> Result<u64> {
    let _lock = destroy::lock(context)?;
    let plan = reap::plan(context, context.require_settings()?, Focus::Leftovers, &[])?;
    let is_it =
        |finding: &Finding| finding.id == shown.id && finding.reason.code() == shown.reason.code();
    let outcome = plan.carry_out(context, Trigger::ByHand, is_it)?.pop();
    let outcome = outcome.ok_or_else(|| {
        failure!("process {} has gone or changed since it was listed", shown.id.pid)
    })?;
    outcome.problem().map_or(Ok(outcome.freed_bytes()), |problem| Err(Error::Failed(problem)))
}
