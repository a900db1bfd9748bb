//! From facts to verdicts. Nothing here does any I/O.
//!
//! Each root is put to the guards, then to the rules for what it is: a session, a process with a
//! known owner, or an orphan with none. A rule that wants to keep returns `Err` with its reason.

mod cancelled;
mod describe;
mod guards;
mod orphan;
mod owned;
mod session;
mod tree;

use std::collections::{HashMap, HashSet};

use mopup_core::config::Settings;
use mopup_core::config::process_kind::Kind;
use mopup_os::Process;

pub use self::cancelled::Cancellation;
pub(super) use self::cancelled::judge_cancellation;
pub(super) use self::guards::check_not_held;
pub(super) use self::session::has_lost_window;
use self::tree::Tree;
use super::facts::Facts;
use super::verdict::{Finding, Reason, Verdict};

/// A tree that may be ended, or the reason to keep it.
type Ruling = Result<(Reason, Tree), Reason>;

struct Judge<'a> {
    facts: &'a Facts,
    settings: &'a Settings,
    roots: HashSet<u32>,
    own_ancestry: HashSet<u32>,
    /// Processes that already belong to a finding.
    placed: HashSet<u32>,
    /// Set when the root was cancelled, so that its owner need not be gone.
    cancellation: Option<Cancellation>,
}

struct Case {
    root: u32,
    reason: Reason,
    members: Vec<u32>,
}

/// One finding for each root, one for each branch that is spared, and one for each of `bystanders`
/// that is in neither. No process is in two findings.
pub fn judge(facts: &Facts, settings: &Settings, bystanders: &[u32]) -> Vec<Finding> {
    let mut judge = Judge::new(facts, settings, None);
    let mut cases = Vec::new();
    for root in facts.roots.iter().filter_map(|&pid| facts.table.get(pid)) {
        if judge.placed.contains(&root.pid) || !facts.details.contains_key(&root.pid) {
            continue;
        }
        let kept = match judge.rule(root) {
            Ok((reason, Tree { members, spared })) => {
                judge.placed.extend(&members);
                cases.push(Case { root: root.pid, reason, members });
                spared.into_iter().filter(|(pid, _)| !judge.roots.contains(pid)).collect()
            }
            Err(reason) => vec![(root.pid, reason)],
        };
        for (root, reason) in kept {
            let members = judge.branch(root);
            judge.placed.extend(&members);
            cases.push(Case { root, reason, members });
        }
    }
    while judge.spare_one_in_use(&mut cases) {}
    let unplaced = bystanders.iter().filter(|pid| !judge.placed.contains(pid));
    for process in unplaced.filter_map(|&pid| facts.table.get(pid)) {
        let reason = judge.why_not_a_suspect(process);
        cases.push(Case { root: process.pid, reason, members: vec![process.pid] });
    }
    let mut findings: Vec<Finding> =
        cases.into_iter().filter_map(|case| judge.describe(case)).collect();
    findings.sort_by_key(|finding| {
        (finding.verdict(), std::cmp::Reverse(finding.memory_bytes()), finding.id.pid)
    });
    findings
}

impl<'a> Judge<'a> {
    fn new(facts: &'a Facts, settings: &'a Settings, cancellation: Option<Cancellation>) -> Self {
        let own_ancestry = facts.table.lineage(facts.own_pid).collect();
        let roots = facts.roots.iter().copied().collect();
        Self { facts, settings, roots, own_ancestry, placed: HashSet::new(), cancellation }
    }

    fn rule(&self, root: &Process) -> Ruling {
        let facts = self.facts;
        self.check_may_be_signalled(root.pid)?;
        let is_session = facts.sessions.contains_key(&root.pid);
        let is_headless_orphan = facts.kind(root.pid) == Some(Kind::Agent) && facts.is_orphan(root);
        let status = facts.sessions.get(&root.pid).and_then(|session| session.status.as_ref());
        let is_background = status.is_some_and(|status| status.is_background());
        let (reason, tree) = if is_session && (!is_headless_orphan || is_background) {
            self.rule_session(root)?
        } else {
            self.check_kind(root.pid, is_headless_orphan)?;
            if facts.is_busy_session(root.pid) && !facts.unfinished.contains_key(&root.pid) {
                return Err(Reason::Working);
            }
            match (facts.unfinished.get(&root.pid), facts.attributions.get(&root.pid)) {
                (Some(reason), _) => self.rule_unfinished(root, reason)?,
                (None, Some(attribution)) => self.rule_owned(root, attribution)?,
                (None, None) => self.rule_orphan(root)?,
            }
        };
        self.check_not_held(tree.members[0])?;
        Ok((reason, tree))
    }

    fn why_not_a_suspect(&self, process: &Process) -> Reason {
        let pid = process.pid;
        let guard = self.check_may_be_signalled(pid).and_then(|()| self.check_kind(pid, true));
        let guard = guard
            .and_then(|()| self.check_no_live_client_above(pid))
            .and_then(|()| self.check_not_managed(pid));
        guard.err().unwrap_or(if self.facts.is_orphan(process) || process.ppid == 0 {
            Reason::NoSignature
        } else {
            Reason::LiveParent { pid: process.ppid }
        })
    }

    /// Keeps a tree that something is connected to which is not going at least as surely. That may
    /// in turn keep another, so it is called until it finds none.
    fn spare_one_in_use(&self, cases: &mut [Case]) -> bool {
        let verdicts: HashMap<u32, Verdict> = cases
            .iter()
            .flat_map(|case| case.members.iter().map(|&pid| (pid, case.reason.verdict())))
            .collect();
        for case in cases.iter_mut().filter(|case| case.reason.verdict() != Verdict::Keep) {
            let stays =
                |pid: u32| verdicts.get(&pid).is_none_or(|&its| its > case.reason.verdict());
            if let Err(reason) = self.check_not_in_use(case, &stays) {
                case.reason = reason;
                return true;
            }
        }
        false
    }
}
