//! Follows the git operations of one command, each of which finds the files as the last has left them.

mod effects;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_git::{self as git, Change, Checkout, EVERYTHING, git};
use mopup_shell::{Git, GitOp, Pathspecs, ResetMode, Step, UNRESOLVED};

use crate::Result;
use crate::collisions::facts::Harm;

#[derive(Debug)]
pub(crate) struct Hit {
    pub harm: Harm,
    /// Relative to the root.
    pub files: Vec<PathBuf>,
    /// False where the command hits some of these files, and it is not known which.
    pub is_certain: bool,
}

#[derive(Default)]
pub(crate) struct Plan {
    /// What the operation hits if the command's earlier operations succeed.
    pub hits: Vec<Hit>,
    /// What it discards if they fail, as a commit does when a git hook refuses it.
    pub at_risk: Vec<PathBuf>,
}

/// Whether `op` can destroy work, and so must be looked into even where no neighbour is at work.
pub(crate) fn can_discard(op: &GitOp) -> bool {
    match op {
        GitOp::Reset { mode, .. } => !matches!(mode, ResetMode::Soft | ResetMode::Keep),
        GitOp::Checkout(checkout) => {
            checkout.force || checkout.ambiguous || !checkout.paths.is_absent()
        }
        GitOp::Rebase { step } | GitOp::Merge { step, .. } | GitOp::Replay { step, .. } => {
            matches!(step, Step::Abort | Step::Skip)
        }
        GitOp::Rm { force, .. } => *force,
        GitOp::Restore { .. }
        | GitOp::Clean { .. }
        | GitOp::ReadTree { .. }
        | GitOp::CheckoutIndex { .. } => true,
        _ => false,
    }
}

/// Follows one command's operations in one checkout, in order.
pub(crate) struct Planner {
    pub checkout: Checkout,
    /// Where the present operation runs.
    folder: PathBuf,
    /// What earlier operations took out of the index.
    unstaged: BTreeSet<PathBuf>,
    /// What earlier operations put into it.
    staged: Vec<PathBuf>,
    /// What earlier operations committed or stashed.
    put_away: BTreeSet<PathBuf>,
    /// What earlier operations staged by name.
    pub named: BTreeSet<PathBuf>,
    /// An earlier step may change which files git ignores.
    pub has_new_rules: bool,
    /// An earlier operation may stop half-way, so that there is something to abort.
    may_be_unfinished: bool,
    /// The commits from which earlier operations take files.
    targets: Vec<String>,
    /// Every uncommitted file.
    all: OnceCell<Vec<Change>>,
}

/// False if nothing is known of what `paths` name. No pathspec at all names every file.
fn names_known_files(paths: &Pathspecs) -> bool {
    !paths.specs.is_empty() || !paths.unresolved
}

pub fn is_ignore_file(path: &Path) -> bool {
    path.ends_with(".gitignore") || path.ends_with("info/exclude")
}

/// Where refs are in a reftable, the files do not tell it all.
fn is_unfinished(checkout: &Checkout) -> bool {
    let markers = [
        "rebase-merge",
        "rebase-apply",
        "MERGE_HEAD",
        "CHERRY_PICK_HEAD",
        "REVERT_HEAD",
        "sequencer",
    ];
    checkout.uses_reftable() || markers.iter().any(|name| checkout.git_dir.join(name).exists())
}

impl Planner {
    pub fn new(checkout: Checkout) -> Self {
        let (unstaged, staged, put_away, named) = Default::default();
        let (folder, may_be_unfinished) = (checkout.root.clone(), is_unfinished(&checkout));
        Self {
            folder,
            checkout,
            unstaged,
            staged,
            put_away,
            named,
            targets: Vec::new(),
            all: OnceCell::new(),
            has_new_rules: false,
            may_be_unfinished,
        }
    }

    pub fn plan(&mut self, git: &Git) -> Result<Plan> {
        let folder = paths::resolve(&git.place.dir);
        let root = &self.checkout.root;
        self.folder = if folder.starts_with(root) { folder } else { root.clone() };
        if let GitOp::Rebase { step } | GitOp::Merge { step, .. } | GitOp::Replay { step, .. } =
            git.op
            && matches!(step, Step::Abort | Step::Skip)
            && !self.may_be_unfinished
        {
            return Ok(Plan::default());
        }
        let mut hits = self.hits(&git.op, git.place.private_index)?;
        let takes_away = |hit: &&Hit| matches!(hit.harm, Harm::Discard | Harm::Stash);
        self.has_new_rules |=
            hits.iter().filter(takes_away).flat_map(|hit| &hit.files).any(|it| is_ignore_file(it));
        if let Some(widest) = widest(&git.op) {
            hits.extend(self.hits(&widest, git.place.private_index)?);
        }
        let discarding = hits.iter().filter(|hit| matches!(hit.harm, Harm::Discard | Harm::Abort));
        let at_risk = discarding.flat_map(|hit| hit.files.clone()).collect();
        let spares_staged = matches!(git.op, GitOp::Clean { .. });
        let is_safe = |file: &PathBuf| {
            self.put_away.contains(file) || (spares_staged && self.named.contains(file))
        };
        hits.iter_mut().for_each(|hit| hit.files.retain(|file| !is_safe(file)));
        hits.retain(|hit| !hit.files.is_empty());
        let kept = hits.iter().filter(|hit| matches!(hit.harm, Harm::Commit | Harm::Stash));
        self.put_away.extend(kept.filter(|hit| hit.is_certain).flat_map(|hit| hit.files.clone()));
        Ok(Plan { hits, at_risk })
    }

    /// For every operation, whether or not it was planned.
    pub fn note(&mut self, op: &GitOp) {
        self.may_be_unfinished |= matches!(
            op,
            GitOp::Pull { .. }
                | GitOp::Rebase { step: Step::Start }
                | GitOp::Merge { step: Step::Start, .. }
                | GitOp::Replay { step: Step::Start, .. }
        );
        let target = match op {
            GitOp::Reset { target, .. }
            | GitOp::ReadTree { target, .. }
            | GitOp::Restore { source: target, .. } => target,
            GitOp::Checkout(checkout) => &checkout.target,
            _ => &None,
        };
        self.targets.extend(target.clone());
    }

    fn may_have_new_rules(&self) -> bool {
        let differs = |target: &String| {
            let compare = git(&self.checkout.root).args([
                "diff-tree",
                "-r",
                "--quiet",
                "--end-of-options",
                "HEAD",
                target,
            ]);
            let compared = compare.args(["--", ":(glob)**/.gitignore"]).output();
            target == UNRESOLVED || compared.is_ok_and(|it| it.code == Some(1))
        };
        self.has_new_rules || self.targets.iter().any(differs)
    }

    fn remember_named(&mut self, paths: &Pathspecs) {
        for file in paths.specs.iter().map(|spec| paths::resolve_parent(&self.folder.join(spec))) {
            let relative = file.strip_prefix(&self.checkout.root).ok().filter(|_| file.is_file());
            self.named.extend(relative.map(Path::to_owned));
        }
    }

    fn hit(&self, harm: Harm, paths: &Pathspecs, is_hit: impl Fn(&Change) -> bool) -> Result<Hit> {
        let (changes, is_certain) = self.changes(paths)?;
        let files = changes.iter().filter(|it| is_hit(it)).map(|it| it.path.clone()).collect();
        Ok(Hit { harm, files, is_certain })
    }

    /// The uncommitted files under `paths`; or, if those are not known, all of them and `false`.
    fn changes(&self, paths: &Pathspecs) -> Result<(Cow<'_, [Change]>, bool)> {
        let is_all =
            paths.specs.is_empty() || (paths.specs == ["."] && self.folder == self.checkout.root);
        match (!is_all).then(|| git::status(&self.folder, &paths.specs)) {
            Some(Ok(changes)) => Ok((changes.into(), names_known_files(paths))),
            _ => Ok((self.all_changes()?.into(), is_all && names_known_files(paths))),
        }
    }

    pub fn all_changes(&self) -> Result<&[Change]> {
        if self.all.get().is_none() {
            _ = self.all.set(git::status(&self.checkout.root, EVERYTHING)?);
        }
        Ok(self.all.get().map_or(&[], Vec::as_slice))
    }
}

/// A discard that names paths besides unknown ones, without those names: it may reach any file.
fn widest(op: &GitOp) -> Option<GitOp> {
    let mut op = op.clone();
    let paths = match &mut op {
        GitOp::Checkout(mopup_shell::Checkout { target, ambiguous, paths, .. })
        | GitOp::Reset { target, ambiguous, paths, .. } => {
            target.take_if(|_| *ambiguous);
            paths
        }
        GitOp::Restore { paths, .. }
        | GitOp::Clean { paths, .. }
        | GitOp::CheckoutIndex { paths, .. } => paths,
        _ => return None,
    };
    paths.specs.clear();
    paths.unresolved.then_some(op)
}
