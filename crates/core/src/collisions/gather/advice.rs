//! How to do a git operation's job with the caller's own work alone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_base::text::shell_word;
use mopup_git::{Change, commit_of};
use mopup_shell::GitOp;

use super::git_plan::Hit;
use crate::claims::Area;
use crate::collisions::facts::{Harm, Stake};
use crate::config::Policy;
use crate::{Context, history};

/// With more files, a command that needs no list is advised if there is one.
const MOST_LISTED: usize = 20;

pub struct Advisor<'a> {
    pub context: &'a Context,
    pub cwd: &'a Path,
    pub area: &'a Area,
    /// All uncommitted files.
    pub changes: &'a [Change],
    /// The keys of those with work of the caller.
    pub mine: BTreeSet<String>,
    pub theirs: &'a [Stake],
    /// What the command stages by name.
    pub named: &'a BTreeSet<PathBuf>,
}

impl Advisor<'_> {
    pub fn instead(&self, op: &GitOp, hit: &Hit) -> String {
        let (mopup, git) = (self.aimed("mopup"), self.aimed("git"));
        let pull = format!(
            "To bring in the upstream branch under everyone's uncommitted lines, run `{mopup} pull`."
        );
        let commit = format!(
            "To commit only your own lines, also within a shared file, run `{mopup} commit -m MESSAGE`."
        );
        let is_one_folder = self.area.settings(self.context).policy == Policy::OneFolder;
        match (hit.harm, op) {
            (_, GitOp::Pull { .. }) => pull,
            (Harm::Stage | Harm::Commit, _) => self.commit_by_name().unwrap_or(commit),
            (Harm::Stash, GitOp::StashPush { .. }) => {
                let own = self.own(|change| hit.files.contains(&change.path));
                let new = if own.iter().any(|it| it.is_untracked()) { " -u" } else { "" };
                let stash = (1..=MOST_LISTED).contains(&own.len()).then(|| {
                    format!(
                        "To stash only your own files, run `{git} stash push{new} -- {}`. ",
                        words(&own)
                    )
                });
                format!(
                    "{}Pulling and committing need no stash. {pull} {commit}",
                    stash.unwrap_or_default()
                )
            }
            (Harm::Discard, _) => self.discard(op, hit),
            (Harm::Stash, _) => "Repeat it with `--no-autostash`.".into(),
            (Harm::Abort, _) => {
                "Finish the operation instead, or wait until they have committed.".into()
            }
            (Harm::MoveBranch, GitOp::Rebase { .. }) => {
                format!("{pull} Any other rebase must wait until they have committed.")
            }
            (Harm::MoveBranch, _) if is_one_folder => {
                "Stay on this branch until they have committed.".into()
            }
            (Harm::MoveBranch, _) => {
                "Wait until they have committed, or get a worktree with `mopup worktree new NAME`."
                    .into()
            }
        }
    }

    /// `mopup commit` would leave out a file that the caller names and is not known to have written.
    fn commit_by_name(&self) -> Option<String> {
        if self.named.is_empty() {
            return None;
        }
        let (own, git) = (self.own(|_| true), self.aimed("git"));
        let has_shared = self.theirs.iter().any(|stake| stake.is_shared);
        own.iter().find(|it| !has_shared && !self.mine.contains(&self.area.key(&it.path)))?;
        let new = self.own(Change::is_untracked);
        let add = (!new.is_empty()).then(|| format!("{git} add -- {} && ", words(&new)));
        let (add, all) = (add.unwrap_or_default(), words(&own));
        Some(format!("To touch only your own files, run `{add}{git} commit -m MESSAGE -- {all}`."))
    }

    fn discard(&self, op: &GitOp, hit: &Hit) -> String {
        let hit: BTreeSet<_> = hit.files.iter().collect();
        let is_mine = |change: &&Change| self.mine.contains(&self.area.key(&change.path));
        let all: Vec<_> = self.changes.iter().filter(is_mine).collect();
        let wanted: Vec<_> = all.iter().copied().filter(|it| hit.contains(&it.path)).collect();
        let own = self.own(|change| hit.contains(&change.path));
        let needs_history =
            wanted.len() > own.len() || (wanted.len() > MOST_LISTED && all == wanted);
        let command = match op {
            _ if needs_history && history::open(self.context).limits.is_enabled => {
                let files = if wanted.len() > MOST_LISTED && all == wanted {
                    ".".into()
                } else {
                    words(&wanted)
                };
                return format!(
                    "To take out only your own lines, run `{} undo --yes -- {files}`.",
                    self.aimed("mopup")
                );
            }
            GitOp::Clean { .. } => "clean -f",
            GitOp::Reset { mode: mopup_shell::ResetMode::Mixed, .. }
            | GitOp::Restore { worktree: false, .. } => "restore --staged",
            // These leave what is staged.
            GitOp::Restore { staged: false, source: None, .. } | GitOp::CheckoutIndex { .. } => {
                "restore"
            }
            GitOp::Checkout(it) if self.takes_from_index(it) => "restore",
            _ => "restore --staged --worktree",
        };
        let is_clean = matches!(op, GitOp::Clean { .. });
        let own: Vec<_> = own.into_iter().filter(|it| it.is_untracked() == is_clean).collect();
        match own.is_empty() {
            true => "None of the files that it reaches is yours alone, so leave them.".into(),
            false => format!(
                "To touch only your own files, run `{} {command} -- {}`.",
                self.aimed("git"),
                words(&own)
            ),
        }
    }

    /// Whether it names paths and no commit.
    fn takes_from_index(&self, checkout: &mopup_shell::Checkout) -> bool {
        let is_path = |word| matches!(commit_of(self.area.root(), word), Ok(None));
        match &checkout.target {
            Some(word) => checkout.ambiguous && is_path(word),
            None => !checkout.paths.is_absent(),
        }
    }

    /// The files that are the caller's alone.
    fn own(&self, is_wanted: impl Fn(&Change) -> bool) -> Vec<&Change> {
        let theirs = BTreeSet::from_iter(self.theirs.iter().map(|stake| &stake.key));
        let is_own = |change: &&Change| {
            let key = self.area.key(&change.path);
            (self.mine.contains(&key) || self.named.contains(&change.path))
                && !theirs.contains(&key)
        };
        self.changes.iter().filter(is_own).filter(|change| is_wanted(change)).collect()
    }

    fn aimed(&self, program: &str) -> String {
        match paths::resolve(self.cwd) == self.area.root() {
            true => program.into(),
            false => format!("{program} -C {}", shell_word(self.area.root())),
        }
    }
}

fn words(changes: &[&Change]) -> String {
    Vec::from_iter(changes.iter().map(|change| shell_word(&change.path))).join(" ")
}
