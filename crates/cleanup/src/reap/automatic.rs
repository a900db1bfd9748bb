//! The reaper's step in an automatic pass.

use mopup_base::journal::{Entry, Logged};
use mopup_base::time::Timestamp;
use mopup_core::Result;
use mopup_core::processes::Notice;

use super::gather::HEIR_WAIT;
use super::{Finding, Focus, Plan, Reason, Trigger, act};
use crate::step::Pass;

pub fn run(pass: &Pass) -> Result<()> {
    let plan = reap(pass)?;
    if pass.context.settings().dry_run { Ok(()) } else { plan.start_watcher(pass.context) }
}

/// For the watcher. Returns when to look again.
pub fn once(pass: &Pass) -> Result<Option<std::time::Duration>> {
    Ok(reap(pass)?.next_look())
}

fn reap(pass: &Pass) -> Result<Plan> {
    let context = pass.context;
    let settings = context.require_settings()?;
    let plan = super::plan(context, settings, Focus::Leftovers, &pass.launched_by)?;
    context.or_warn(plan.remember(context));
    if plan.findings.iter().any(|finding| finding.reason == Reason::OwnerJustEnded) {
        pass.again_at(Timestamp::now() + HEIR_WAIT);
    }
    let is_due = |finding: &Finding| finding.reason.is_due(settings);
    let due: Vec<&Finding> = plan.findings.iter().filter(|finding| is_due(finding)).collect();
    if settings.dry_run {
        for finding in due {
            pass.report(act::entry(Logged::WouldEnd, finding, Trigger::Automatic));
        }
    } else if due.len() > settings.reap.max_trees {
        let (trees, limit) = (due.len(), settings.reap.max_trees);
        let sentence = format!(
            "{trees} process trees look abandoned, more than reap.max_trees ({limit}), so none was ended; \
             check them with `mopup reap`, then add --yes"
        );
        pass.report(Entry::of(Logged::HeldBack, sentence).with("trees", trees));
        Notice::update(context, |notice| notice.held_back = Some(trees))?;
    } else {
        for outcome in plan.carry_out(context, Trigger::Automatic, is_due)? {
            let (name, processes) = (&outcome.finding.what, outcome.ended_count());
            if processes > 0 {
                pass.say(format!(
                    "ended {name} ({}): {}",
                    outcome.finding.id.pid, outcome.finding.reason
                ));
                Notice::update(context, |notice| {
                    notice.add_freed(name, processes, outcome.freed_bytes())
                })?;
            }
        }
    }
    Ok(plan)
}
