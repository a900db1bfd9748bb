//! What a piece of work consists of, for a person who is to decide about it.

use std::path::PathBuf;

use mopup_base::program::Program;
use mopup_base::time::Timestamp;
use mopup_core::{Context, Result};
use mopup_git::{Contents, in_checkout};

use crate::sweep::{Repository, Work};

const MOST_SUBJECTS: &str = "--max-count=3";
const PLAIN_DIFF: [&str; 4] = ["diff", "--no-color", "--no-ext-diff", "--no-textconv"];

#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// The subjects of its latest commits that the default branch lacks.
    pub subjects: Vec<String>,
    pub last_commit: Option<Timestamp>,
    /// "2 files changed, 5 insertions(+)", for its commits and uncommitted changes together.
    pub diff: String,
    /// Untracked, ignored and hidden files that exist only there, which no diff shows.
    pub other_files: Vec<PathBuf>,
}

impl Summary {
    pub fn of(context: &Context, repository: &Repository, work: &Work) -> Result<Self> {
        let mut summary = Self::default();
        if let Some(checkout) = work.folder().and_then(|folder| folder.checkout.as_ref()) {
            let found = Contents::of(context, checkout, repository.main.as_ref())?;
            summary.other_files =
                [found.untracked, found.hidden, found.precious, found.nested].concat();
        }
        let Some(tip) = work.tip() else { return Ok(summary) };
        let log = repository.git().args(["log", MOST_SUBJECTS, "--no-show-signature"]);
        let log = log.args(["--format=%ct %s", tip, "--not"]);
        for line in log.args(&repository.targets).arg("--").text()?.lines() {
            let (seconds, subject) = line.split_once(' ').unwrap_or((line, ""));
            let at =
                seconds.parse::<i64>().ok().map(|seconds| Timestamp(seconds.saturating_mul(1_000)));
            summary.last_commit = summary.last_commit.or(at);
            summary.subjects.push(subject.to_owned());
        }
        summary.diff =
            diff_command(repository, work, tip, &["--shortstat"])?.text()?.trim().to_owned();
        Ok(summary)
    }
}

/// The patch from where `work` left the default branch to its files as they are now.
pub fn diff(repository: &Repository, work: &Work) -> Result<Vec<u8>> {
    let Some(tip) = work.tip() else { return Ok(Vec::new()) };
    diff_command(repository, work, tip, &["--stat", "--patch"])?.stdout()
}

fn diff_command(
    repository: &Repository,
    work: &Work,
    tip: &str,
    options: &[&str],
) -> Result<Program> {
    let meeting = repository.git().args(["merge-base", tip]).args(&repository.targets).output()?;
    let empty = || repository.git().args(["hash-object", "-t", "tree", "--stdin"]).stdin([]).text();
    let base = meeting.answer().map_or_else(empty, Ok)?;
    let (git, tip) = match work.folder().and_then(|folder| folder.checkout.as_ref()) {
        // Without this, `git diff` writes the index.
        Some(checkout) => (in_checkout(checkout).args(["-c", "diff.autoRefreshIndex=false"]), None),
        None => (repository.git(), Some(tip)),
    };
    Ok(git.args(PLAIN_DIFF).args(options).arg(base).args(tip).arg("--"))
}
