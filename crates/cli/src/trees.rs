//! The reaper's findings as a table and as JSON.

use console::style;
use mopup_base::text::{count, size};
use mopup_base::time::rough;
use mopup_cleanup::reap::{Finding, Member, Outcome, OwnerName, Verdict};
use mopup_core::Result;
use mopup_os::Answer;
use serde::Serialize;

use crate::output;

#[derive(Serialize)]
pub struct Tree<'a> {
    pid: u32,
    what: &'a str,
    verdict: Verdict,
    code: &'static str,
    reason: String,
    evidence: &'a [String],
    owner: Option<&'a OwnerName>,
    age_secs: u64,
    memory_bytes: u64,
    cpu_percent: u32,
    ports: Vec<u16>,
    resume: Option<&'a str>,
    members: &'a [Member],
    /// Only for a tree that was to be ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    died: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
}

impl<'a> Tree<'a> {
    pub fn new(finding: &'a Finding, outcome: Option<&Outcome>) -> Self {
        Self {
            pid: finding.id.pid,
            what: &finding.what,
            verdict: finding.verdict(),
            code: finding.reason.code(),
            reason: finding.reason.to_string(),
            evidence: &finding.evidence,
            owner: finding.owner.as_ref(),
            age_secs: finding.age.as_secs(),
            memory_bytes: finding.memory_bytes(),
            cpu_percent: finding.cpu_percent(),
            ports: finding.ports(),
            resume: finding.resume.as_deref(),
            members: &finding.members,
            died: outcome.map(Outcome::has_died),
            problem: outcome.and_then(Outcome::problem),
        }
    }
}

fn outcome_of<'a>(finding: &Finding, outcomes: &'a [Outcome]) -> Option<&'a Outcome<'a>> {
    outcomes.iter().find(|outcome| outcome.finding.id == finding.id)
}

/// The number of trees with that verdict, and their memory.
pub fn total(findings: &[Finding], verdict: Verdict) -> (usize, u64) {
    let trees = findings.iter().filter(|finding| finding.verdict() == verdict);
    (trees.clone().count(), trees.map(Finding::memory_bytes).sum())
}

pub fn json(findings: &[Finding], outcomes: Option<&[Outcome]>) -> Result<()> {
    #[derive(Serialize)]
    struct Report<'a> {
        dry_run: bool,
        abandoned_bytes: u64,
        likely_bytes: u64,
        freed_bytes: u64,
        trees: Vec<Tree<'a>>,
    }
    let done = outcomes.unwrap_or_default();
    output::json(&Report {
        dry_run: outcomes.is_none(),
        abandoned_bytes: total(findings, Verdict::Abandoned).1,
        likely_bytes: total(findings, Verdict::Likely).1,
        freed_bytes: done.iter().map(Outcome::freed_bytes).sum(),
        trees: findings.iter().map(|it| Tree::new(it, outcome_of(it, done))).collect(),
    })
}

pub fn table(findings: &[Finding], outcomes: &[Outcome]) {
    if findings.is_empty() {
        return;
    }
    let row = |finding: &Finding| {
        let verdict =
            match (outcome_of(finding, outcomes).map(Outcome::has_died), finding.verdict()) {
                (Some(true), _) => style("ended").green(),
                (Some(false), _) => style("not ended").red(),
                (None, Verdict::Abandoned) => style("abandoned").red(),
                (None, Verdict::Likely) => style("likely").yellow(),
                (None, Verdict::Keep) => style("keep").dim(),
            };
        let what = match finding.members.len() {
            0 | 1 => finding.what.clone(),
            members => format!("{} +{}", finding.what, members - 1),
        };
        vec![
            verdict.to_string(),
            finding.id.pid.to_string(),
            what,
            owner(finding.owner.as_ref()),
            rough(finding.age),
            size(finding.memory_bytes()),
            ports(&finding.ports()),
            finding.reason.to_string(),
        ]
    };
    let header = ["VERDICT", "PID", "WHAT", "OWNER", "AGE", "MEMORY", "PORTS", "REASON"];
    output::table(&header, findings.iter().map(row));
    say!();
}

pub fn owner(owner: Option<&OwnerName>) -> String {
    let Some(OwnerName { pid, name, alive, .. }) = owner else { return "-".to_owned() };
    match (alive, name) {
        (Answer::Yes, Some(name)) => format!("{pid} {name}"),
        (Answer::Yes, None) => pid.to_string(),
        (Answer::No, _) => format!("{pid} dead"),
        (Answer::Unknown, _) => format!("{pid} ?"),
    }
}

pub fn ports(ports: &[u16]) -> String {
    if ports.is_empty() {
        "-".to_owned()
    } else {
        ports.iter().map(u16::to_string).collect::<Vec<_>>().join(",")
    }
}

pub fn what_can_be_freed(findings: &[Finding], command: &str) {
    match total(findings, Verdict::Abandoned) {
        (0, _) => say!("Nothing is abandoned."),
        (trees, bytes) => {
            say!("{} can be freed in {}: {command}", size(bytes), count(trees, "abandoned tree"))
        }
    }
    if let (trees @ 1.., bytes) = total(findings, Verdict::Likely) {
        say!("{} more in {}: {command} --likely", size(bytes), count(trees, "likely tree"));
    }
}

pub fn what_is_left_behind(findings: &[Finding]) {
    if let trees @ 1.. = findings.len() {
        say!("Dead sessions left {} for you to decide on: mopup review", count(trees, "kept tree"));
    }
}

pub fn what_was_freed(findings: &[Finding], outcomes: &[Outcome]) {
    for outcome in outcomes {
        let (what, pid) = (&outcome.finding.what, outcome.finding.id.pid);
        outcome.problem().iter().for_each(|it| output::warning(format!("{what} ({pid}): {it}")));
        outcome.finding.resume.iter().for_each(|resume| say!("To resume {pid}: {resume}"));
    }
    match outcomes.iter().map(|outcome| outcome.ended_count()).sum() {
        0 => say!("Nothing was ended."),
        ended => say!(
            "Ended {} and freed {}.",
            count(ended, "process"),
            size(outcomes.iter().map(Outcome::freed_bytes).sum())
        ),
    }
    let left = findings.iter().filter(|finding| {
        finding.verdict() == Verdict::Likely && outcome_of(finding, outcomes).is_none()
    });
    if let trees @ 1.. = left.count() {
        say!("{} left: add --likely to end those too.", count(trees, "likely tree"));
    }
}
