//! Carries out a plan, and writes down what came of it.

use mopup_base::journal::{self, Entry, Logged};
use mopup_core::claude::status::Status;
use mopup_core::config::Settings;
use mopup_core::config::process_kind::Kind;
use mopup_core::processes::keep;
use mopup_core::{Context, Result};
use mopup_os::{Process, Target};
use serde::Serialize;

use super::verdict::Member;
use super::{Finding, Plan, Reason, Verdict, unfinished};
use crate::destroy::processes::{Ending, Fate, terminate};

#[derive(Serialize, Clone, Copy, Debug, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Trigger {
    Automatic,
    ByHand,
}

pub struct Outcome<'a> {
    pub finding: &'a Finding,
    /// Empty if the last look before acting found a reason to keep the tree.
    pub(crate) endings: Vec<Ending>,
}

impl Outcome<'_> {
    pub fn has_died(&self) -> bool {
        !self.endings.is_empty() && self.endings.iter().all(|ending| ending.problem().is_none())
    }

    /// Those that a signal ended.
    fn ended(&self) -> impl Iterator<Item = &Ending> {
        self.endings.iter().filter(|ending| matches!(ending.fate, Fate::Exited | Fate::Killed))
    }

    pub fn ended_count(&self) -> usize {
        self.ended().count()
    }

    pub fn freed_bytes(&self) -> u64 {
        let has_ended = |member: &&Member| self.ended().any(|ending| ending.id.pid == member.pid);
        self.finding.members.iter().filter(has_ended).filter_map(|member| member.memory_bytes).sum()
    }

    /// Why the tree is not wholly gone.
    pub fn problem(&self) -> Option<String> {
        if self.endings.is_empty() {
            return Some("it came into use after it was judged".to_owned());
        }
        self.endings.iter().find_map(Ending::problem)
    }
}

impl Plan {
    /// Ends what a person's `--yes` covers: what is due, and with `likely` all that is likely abandoned.
    pub fn end_by_hand(&self, context: &Context, likely: bool) -> Result<Vec<Outcome<'_>>> {
        let settings = context.require_settings()?;
        self.carry_out(context, Trigger::ByHand, |finding| {
            likely || finding.reason.is_due(settings)
        })
    }

    /// Ends the findings that `choose` picks; a kept one is never ended.
    ///
    /// Hold [`crate::pass::lock`] from before the plan was made.
    pub fn carry_out(
        &self,
        context: &Context,
        trigger: Trigger,
        choose: impl Fn(&Finding) -> bool,
    ) -> Result<Vec<Outcome<'_>>> {
        let settings = context.require_settings()?;
        let is_chosen = |finding: &&Finding| finding.verdict() != Verdict::Keep && choose(finding);
        let chosen: Vec<&Finding> = self.findings.iter().filter(is_chosen).collect();
        if chosen.is_empty() {
            return Ok(Vec::new());
        }
        let marked = keep::marked_in(context, &self.facts.table)?;
        let is_still_due = |finding: &Finding| {
            !marked.iter().any(|&pid| finding.contains(pid)) && !self.has_woken(context, finding)
        };
        let tree = |finding: &&Finding| match is_still_due(finding) {
            true => self.targets(finding.members.iter().map(|member| member.pid)),
            false => Vec::new(),
        };
        let trees: Vec<Vec<Target>> = chosen.iter().map(tree).collect();
        // The way back is written before anything is ended.
        let mut condemned = Vec::new();
        for (finding, tree) in chosen.iter().zip(&trees).filter(|(_, tree)| !tree.is_empty()) {
            if finding.resume.is_some() {
                journal::append(context.store(), &entry(Logged::Ending, finding, trigger))?;
            }
            let reason = match &finding.reason {
                Reason::Unfinished(first) => first.clone(),
                reason => reason.to_string(),
            };
            condemned.extend(tree.iter().map(|target| (target, reason.clone())));
        }
        unfinished::add(context, &condemned)?;
        let endings = self.end(context, settings, &trees);
        let outcome = |(finding, endings)| Outcome { finding, endings };
        let outcomes: Vec<_> = chosen.into_iter().zip(endings).map(outcome).collect();
        for outcome in outcomes.iter().filter(|outcome| !outcome.endings.is_empty()) {
            let killed = outcome.endings.iter().filter(|ending| ending.fate == Fate::Killed);
            let mut entry = entry(Logged::Ended, outcome.finding, trigger)
                .with("died", outcome.has_died())
                .with("processes", outcome.ended_count())
                .with("killed", killed.count())
                .with("freed_bytes", outcome.freed_bytes());
            entry.reason.extend(outcome.problem().map(|problem| format!("; but {problem}")));
            context.log(entry);
        }
        let done: Vec<_> = trees.iter().flatten().map(|target| &target.id).collect();
        context.or_warn(unfinished::strike_off(context, &done));
        Ok(outcomes)
    }

    /// Signals `trees`, which the judge has passed.
    pub(super) fn end(
        &self,
        context: &Context,
        settings: &Settings,
        trees: &[Vec<Target>],
    ) -> Vec<Vec<Ending>> {
        let system = &context.system;
        let passes_nohup_on =
            trees.iter().flatten().any(|target| system.looks_nohup(target.id.pid));
        terminate(system, &self.facts.table, trees, &|process| {
            self.may_end_newcomer(context, settings, process)
                && (passes_nohup_on || !system.looks_nohup(process.pid))
        })
    }

    pub(super) fn targets(&self, pids: impl IntoIterator<Item = u32>) -> Vec<Target> {
        let target = |pid: u32| {
            let id = self.facts.table.id(self.facts.table.get(pid)?);
            Some(Target { id, argv: self.facts.commands.get(&pid)?.argv.clone() })
        };
        pids.into_iter().filter_map(target).collect()
    }

    /// Whether a session's status file has changed since the session was judged by it.
    fn has_woken(&self, context: &Context, finding: &Finding) -> bool {
        let Some(session) = self.facts.sessions.get(&finding.id.pid) else { return false };
        let Some((judged, claude_dir)) = session.status.as_ref().zip(session.claude_dir.as_ref())
        else {
            return false;
        };
        let is_same = |now: Status| {
            (&now.status, now.status_updated_at) == (&judged.status, judged.status_updated_at)
        };
        matches!(finding.reason, Reason::Windowless { .. } | Reason::WindowlessButBusy { .. })
            && !Status::of(&context.system, claude_dir, &finding.id).is_some_and(is_same)
    }

    /// A client may be among them: it is what a condemned wrapper starts in place of the last.
    fn may_end_newcomer(&self, context: &Context, settings: &Settings, process: &Process) -> bool {
        context.system.argv(process.pid).is_some_and(|argv| {
            let command = self.signatures.read(argv, &process.name);
            !command.kind.is_some_and(|kind| kind.is_guarded() && kind != Kind::Client)
                && !command.is_protected(settings)
        })
    }
}

/// A journal entry about one tree.
pub(super) fn entry(kind: Logged, finding: &Finding, trigger: Trigger) -> Entry {
    let ports = finding.ports();
    let mut sentence = format!("{} (pid {}", finding.what, finding.id.pid);
    sentence.extend(ports.iter().map(|port| format!(", port {port}")));
    sentence += &format!("): {}", finding.reason);
    sentence.extend(finding.resume.iter().map(|resume| format!("; resume with: {resume}")));
    Entry::of(kind, sentence)
        .with("name", &finding.what)
        .with("pid", finding.id.pid)
        .with("code", finding.reason.code())
        .with("trigger", trigger)
        .with("memory_bytes", finding.memory_bytes())
        .with("ports", ports)
        .with("idle_ms", finding.reason.idle().map(|idle| idle.as_secs() * 1000))
        .with("resume", &finding.resume)
        .by(finding.session.clone())
}
