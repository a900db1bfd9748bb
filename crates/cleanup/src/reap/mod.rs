//! Finds leaked processes and ends them: gather facts, judge them in a pure function, act.
//!
//! A process is ended on evidence of who owned it and that the owner is gone, never on a word in
//! its command line. Whatever cannot be told is kept.

mod act;
mod automatic;
mod cancel;
mod census;
mod command;
mod expiry;
mod facts;
mod gather;
mod judge;
mod leads;
mod record;
mod signatures;
mod unfinished;
mod verdict;
mod watcher;

pub use act::{Outcome, Trigger};
pub(crate) use automatic::{once as automatic_once, run as automatic};
pub(crate) use cancel::{Condemned, cancel, end_left_behind, reason_to_keep};
pub use census::{Helper, Household};
pub(crate) use expiry::run as expire;
pub(crate) use facts::Life;
pub(crate) use gather::{HEIR_WAIT, claude_dir_of};
pub(crate) use judge::Cancellation;
pub(crate) use leads::{LeadId, Leads};
use mopup_core::config::Settings;
use mopup_core::config::process_kind::Kind;
use mopup_core::{Context, Result};
use mopup_os::ProcessId;
pub use record::record_descendants;
pub use verdict::{Finding, Member, OwnerName, Reason, Verdict};
pub(crate) use watcher::keep_watching;

use self::facts::Facts;
use self::signatures::Signatures;

/// What a plan covers. A process gets the same verdict under each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    /// What dead clients left, orphans with a signature, and sessions without a window.
    Leftovers,
    /// One client, dead or alive, and what came from it.
    Client(u32),
    /// The tree that holds one process.
    Process(u32),
    Everything,
}

pub struct Plan {
    /// The abandoned first, then the likely, each with the largest first.
    pub findings: Vec<Finding>,
    facts: Facts,
    signatures: Signatures,
    watched: Vec<gather::Watched>,
}

/// Scans and judges. It takes about a second longer when it has to watch whether a job is working.
pub fn plan(
    context: &Context,
    settings: &Settings,
    focus: Focus,
    launched_by: &[ProcessId],
) -> Result<Plan> {
    let signatures = Signatures::new(&settings.reap.signatures);
    let mut facts = gather::gather(context, &signatures, focus, launched_by)?;
    let bystanders = match focus {
        Focus::Everything => facts.details.keys().copied().collect(),
        Focus::Process(pid) => vec![pid],
        Focus::Leftovers | Focus::Client(_) => Vec::new(),
    };
    let mut findings = judge::judge(&facts, settings, &bystanders);
    let unwatched = findings.iter().filter(|finding| finding.reason == Reason::NotWatched);
    let tops: Vec<u32> = unwatched.map(|finding| finding.id.pid).collect();
    let mut watched = Vec::new();
    if !tops.is_empty() {
        watched = gather::watch(context, &mut facts, &tops);
        findings = judge::judge(&facts, settings, &bystanders);
    }
    findings.retain(|finding| match focus {
        Focus::Leftovers => finding.is_leftover,
        Focus::Client(pid) => {
            let mut lineage = facts.table.lineage(finding.id.pid);
            let is_below_it = facts.sessions.contains_key(&pid) && lineage.any(|it| it == pid);
            is_below_it || finding.owner.as_ref().is_some_and(|owner| owner.pid == pid)
        }
        Focus::Process(pid) => finding.contains(pid),
        Focus::Everything => true,
    });
    Ok(Plan { findings, facts, signatures, watched })
}

/// The pids of the user's agent clients.
pub(crate) fn clients(context: &Context, table: &mopup_os::Table) -> Vec<u32> {
    let (signatures, system) =
        (Signatures::new(&context.settings().reap.signatures), &context.system);
    let kind = |it: &mopup_os::Process| signatures.read(system.argv(it.pid)?, &it.name).kind;
    let clients = table.iter().filter(|it| kind(it) == Some(Kind::Client)).map(|it| it.pid);
    clients.filter(|pid| system.is_same_user(*pid) != mopup_os::Answer::No).collect()
}
