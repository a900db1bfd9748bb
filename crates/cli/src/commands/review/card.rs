//! One item, as a person or a program is shown it.

use console::style;
use mopup_base::paths;
use mopup_base::text::{clean, count, cut, list_paths, size};
use mopup_base::time::{Timestamp, rough};
use mopup_cleanup::review::{Subject, Summary};
use mopup_cleanup::sweep::Work;
use mopup_core::Context;
use serde::Serialize;

use super::{Choice, Entry};
use crate::output;

const MOST_NAMED: usize = 4;

#[derive(Serialize)]
pub(super) struct Card {
    id: String,
    kind: &'static str,
    name: String,
    /// Of the worktree, or of the repository for a branch.
    path: Option<String>,
    branch: Option<String>,
    owner: Option<String>,
    age_ms: Option<u64>,
    bytes: Option<u64>,
    cpu_percent: Option<u32>,
    ports: Vec<u16>,
    code: &'static str,
    reason: String,
    commits: usize,
    subjects: Vec<String>,
    diff: String,
    other_files: Vec<String>,
    evidence: Vec<String>,
    pub commands: Vec<String>,
}

impl Card {
    pub fn of(context: &Context, entry: &Entry) -> Self {
        let item = &entry.item;
        let (kind, work, evidence) = match &item.subject {
            Subject::Work(work @ Work::Folder(_)) => ("worktree", Some(work), Vec::new()),
            Subject::Work(work) => ("branch", Some(work), Vec::new()),
            Subject::Processes(finding) => ("processes", None, finding.evidence.clone()),
        };
        let tree =
            if let Subject::Processes(finding) = &item.subject { Some(finding) } else { None };
        let repository = entry.repository.as_deref();
        let summary = work
            .zip(repository)
            .and_then(|(work, repository)| context.or_warn(Summary::of(context, repository, work)));
        let summary = summary.unwrap_or_default();
        let folder = work.and_then(Work::folder).map(|folder| folder.root.as_path());
        let age = item.age.or(summary.last_commit.map(Timestamp::elapsed));
        let command = |choice: Choice| format!("mopup review --{} {}", choice.word(), item.id);
        Self {
            id: item.id.clone(),
            kind,
            name: item.name.clone(),
            path: folder.or(repository.map(|repository| repository.root())).map(paths::encode),
            branch: work.and_then(Work::branch).map(str::to_owned),
            owner: item.owner.clone(),
            age_ms: age.and_then(|age| age.as_millis().try_into().ok()),
            bytes: item.bytes,
            cpu_percent: tree.map(|tree| tree.cpu_percent()),
            ports: tree.map(|tree| tree.ports()).unwrap_or_default(),
            code: item.code,
            reason: item.reason.clone(),
            commits: item.commits,
            subjects: summary.subjects,
            diff: summary.diff,
            other_files: summary.other_files.iter().map(|file| paths::encode(file)).collect(),
            evidence,
            commands: entry.choices().into_iter().map(command).collect(),
        }
    }

    pub fn print(&self, context: &Context, number: usize, total: usize) {
        let line = |label: &str, text: &str| {
            say!("  {} {}", style(format!("{label:8}")).dim(), clean(text))
        };
        let name = style(output::short_path(context, self.name.as_ref())).bold();
        say!("[{number}/{total}] {} {name}", self.kind);
        if let Some(path) = &self.path {
            line("in", &output::short_path(context, &paths::decode(path)));
        }
        line("kept", &self.reason);
        line("owner", self.owner.as_deref().unwrap_or("unknown"));
        if let Some(ms) = self.age_ms {
            line("age", &rough(std::time::Duration::from_millis(ms)));
        }
        if let Some(bytes) = self.bytes {
            line(if self.path.is_some() { "size" } else { "memory" }, &size(bytes));
        }
        if let Some(percent) = self.cpu_percent {
            line("cpu", &format!("{percent}% since it began"));
            line("ports", &crate::trees::ports(&self.ports));
        }
        if self.commits > 0 {
            let branch = self.branch.as_deref().unwrap_or("a detached HEAD");
            line("commits", &format!("{} on {branch}", count(self.commits, "commit")));
            self.subjects.iter().for_each(|subject| line("", &format!("- {}", cut(subject, 66))));
        }
        if !self.diff.is_empty() {
            line("diff", &self.diff);
        }
        if !self.other_files.is_empty() {
            line(
                "also",
                &list_paths(self.other_files.iter().map(|file| paths::decode(file)), MOST_NAMED),
            );
        }
        self.evidence.iter().for_each(|sentence| line("seen", sentence));
    }
}

/// Files' contents are other people's text, so control characters other than tabs are not passed on.
pub(super) fn print_diff(diff: &[u8]) {
    for line in String::from_utf8_lossy(diff).lines() {
        let line = line.split('\t').map(clean).collect::<Vec<_>>().join("\t");
        match line.chars().next() {
            Some('+') => say!("{}", style(line).green()),
            Some('-') => say!("{}", style(line).red()),
            Some('@') => say!("{}", style(line).cyan()),
            _ => say!("{line}"),
        }
    }
}
