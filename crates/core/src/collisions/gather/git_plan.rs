//! Works out which uncommitted files a git operation would hit, and how.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_git::{self as git, Change, Checkout, EVERYTHING, git};
use mopup_shell::{Git, GitOp, Ignored, Pathspecs, ResetMode, StashUse, Step, UNRESOLVED};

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
    staged: BTreeSet<PathBuf>,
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

const ALL: Pathspecs = Pathspecs { specs: Vec::new(), unresolved: false };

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

fn is_tracked(change: &Change) -> bool {
    !change.is_untracked()
}

/// The staged version differs from both HEAD and the file, so it exists only in the index.
fn is_only_in_index(change: &Change) -> bool {
    change.is_staged() && change.is_unstaged()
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

    fn hits(&mut self, op: &GitOp, private_index: bool) -> Result<Vec<Hit>> {
        Ok(match op {
            GitOp::Reset { mode, target, ambiguous, paths } => {
                self.reset(*mode, target.as_deref(), *ambiguous, paths)?
            }
            GitOp::Checkout(checkout) => self.switch(checkout)?,
            GitOp::Restore { worktree: false, paths, .. } => vec![self.unstage(paths)?],
            GitOp::Restore { staged, source, paths, .. } => {
                self.overwrite(source.as_deref().or(staged.then_some("HEAD")), paths)?
            }
            GitOp::Clean { force, folders, ignored, excludes, paths } => {
                match *force > 0 || self.setting("clean.requireForce") == Some(false) {
                    true => {
                        let mut hits =
                            vec![self.clean(*force, *folders, *ignored, excludes, paths)?];
                        // A new file that an earlier step unstages is untracked by then.
                        let is_unstaged =
                            |it: &Change| it.code[0] == b'A' && self.unstaged.contains(&it.path);
                        if *ignored != Ignored::Only && !self.unstaged.is_empty() {
                            hits.push(self.hit(Harm::Discard, paths, is_unstaged)?);
                        }
                        if *ignored != Ignored::Too && self.may_have_new_rules() {
                            let all =
                                self.clean(*force, *folders, Ignored::Too, excludes, paths)?;
                            hits.push(Hit { is_certain: false, ..all });
                        }
                        hits
                    }
                    false => Vec::new(),
                }
            }
            GitOp::StashPush { untracked, all, staged, paths, .. } => {
                let is_taken = |change: &Change| match staged {
                    true => change.is_staged(),
                    false => *untracked || *all || is_tracked(change),
                };
                let mut hits = vec![self.hit(Harm::Stash, paths, is_taken)?];
                if *all {
                    let ignored = self.clean(1, true, Ignored::Only, &[], paths)?;
                    hits.push(Hit { harm: Harm::Stash, ..ignored });
                }
                hits
            }
            GitOp::StashTake { how: StashUse::Branch, .. }
            | GitOp::PointHead
            | GitOp::Rebase { step: Step::Start } => vec![self.moving()?],
            GitOp::Bisect { subcommand } if subcommand == "start" => vec![self.moving()?],
            GitOp::Add { all, update, paths, .. }
                if !private_index && (*all || *update || !paths.is_absent()) =>
            {
                let hit = self.hit(Harm::Stage, paths, |change| {
                    change.is_unstaged() || (change.is_untracked() && !update)
                })?;
                self.remember_named(paths);
                self.staged.extend(hit.files.iter().filter(|_| hit.is_certain).cloned());
                vec![hit]
            }
            GitOp::Rm { cached: true, paths, .. } if !private_index => {
                vec![self.hit(Harm::Stage, paths, is_tracked)?]
            }
            GitOp::Rm { force: true, paths, .. }
                if paths.specs.iter().any(|spec| !self.folder.join(spec).exists()) =>
            {
                vec![self.hit(Harm::Discard, paths, is_tracked)?]
            }
            GitOp::Commit { all, include, only, paths, .. } if !private_index => {
                let mut hits = Vec::new();
                if *all || !paths.is_absent() {
                    hits.push(self.hit(Harm::Commit, paths, is_tracked)?);
                    self.remember_named(paths);
                }
                if !all && (*include || (paths.is_absent() && !only)) {
                    hits.push(self.hit(Harm::Commit, &ALL, |change| {
                        change.is_staged() && !self.unstaged.contains(&change.path)
                    })?);
                }
                hits
            }
            GitOp::Rebase { step: Step::Abort | Step::Skip } => {
                vec![self.hit(Harm::Abort, &ALL, is_tracked)?]
            }
            GitOp::Merge { step: Step::Abort, .. }
            | GitOp::Replay { step: Step::Abort | Step::Skip, .. } => {
                vec![self.hit(Harm::Abort, &ALL, Change::is_staged)?]
            }
            GitOp::Merge { step: Step::Continue, .. } => {
                vec![self.hit(Harm::Commit, &ALL, Change::is_staged)?]
            }
            GitOp::Pull { rebase, autostash, ff_only } => {
                let rebases = rebase.unwrap_or_else(|| self.pulls_with_rebase());
                let setting = if rebases { "rebase.autoStash" } else { "merge.autoStash" };
                let mut hits = self.autostash(*autostash, setting)?;
                if rebases && !ff_only {
                    hits.push(self.moving()?);
                }
                hits
            }
            GitOp::Merge { step: Step::Start, autostash, .. } => {
                self.autostash(*autostash, "merge.autoStash")?
            }
            GitOp::ReadTree { update: true, reset: true, target } => {
                self.overwrite(target.as_deref().or(Some("HEAD")), &ALL)?
            }
            GitOp::ReadTree { update: false, .. } if !private_index => vec![self.unstage(&ALL)?],
            GitOp::CheckoutIndex { force: true, all, paths } if *all || !paths.is_absent() => {
                self.overwrite(None, paths)?
            }
            GitOp::UpdateRef { name } if self.is_own_ref(name) => {
                vec![self.moving()?]
            }
            _ => Vec::new(),
        })
    }

    fn is_own_ref(&self, name: &str) -> bool {
        let Checkout { git_dir, common_dir, .. } = &self.checkout;
        match name.strip_suffix("HEAD") {
            Some("") => true,
            Some("main-worktree/") => git_dir == common_dir,
            Some(record) => common_dir.join(record) == *git_dir,
            None => name.strip_prefix("refs/heads/").is_some_and(|it| self.checkout.is_on(it)),
        }
    }

    fn reset(
        &mut self,
        mode: ResetMode,
        target: Option<&str>,
        ambiguous: bool,
        paths: &Pathspecs,
    ) -> Result<Vec<Hit>> {
        let commit =
            target.map(|target| git::commit_of(&self.folder, target)).transpose()?.flatten();
        let (target, paths) = match target {
            Some(path) if ambiguous && commit.is_none() => (None, with_first(path, paths)),
            _ => (target, paths.clone()),
        };
        let mut hits = match mode {
            ResetMode::Hard => self.overwrite(target.or(Some("HEAD")), &ALL)?,
            ResetMode::Merge => vec![self.hit(Harm::Abort, &ALL, Change::is_staged)?],
            ResetMode::Mixed => vec![self.unstage(&paths)?],
            ResetMode::Soft | ResetMode::Keep => Vec::new(),
        };
        if paths.is_absent()
            && target.is_some_and(|target| target != UNRESOLVED)
            && commit != self.checkout.head()?.commit
        {
            hits.push(self.moving()?);
        }
        Ok(hits)
    }

    fn switch(&mut self, checkout: &mopup_shell::Checkout) -> Result<Vec<Hit>> {
        let target = checkout.target.as_deref();
        if let Some(word) = target.filter(|_| checkout.ambiguous)
            && git::commit_of(&self.folder, word)?.is_none()
        {
            let hits = self.overwrite(None, &with_first(word, &checkout.paths))?;
            // Otherwise it is a branch that only a remote has yet.
            let is_path = self.folder.join(word).exists() || !checkout.paths.is_absent();
            if is_path || hits.iter().any(|hit| !hit.files.is_empty()) {
                return Ok(hits);
            }
        }
        if !checkout.paths.is_absent() {
            return self.overwrite(target, &checkout.paths);
        }
        let discarded = checkout.force.then(|| self.overwrite(target.or(Some("HEAD")), &ALL));
        let mut hits = discarded.transpose()?.unwrap_or_default();
        let branch = self.checkout.branch()?;
        let leaves =
            target.is_some_and(|target| target != "HEAD" && Some(target) != branch.as_deref());
        if leaves || checkout.detach || checkout.new_branch.is_some() {
            hits.push(self.moving()?);
        }
        Ok(hits)
    }

    /// Files are replaced from the commit `source`, or from the index.
    fn overwrite(&self, source: Option<&str>, paths: &Pathspecs) -> Result<Vec<Hit>> {
        let Some(source) = source else {
            let is_unstaged = |it: &Change| {
                it.is_unstaged() || (it.code[0] == b'M' && self.unstaged.contains(&it.path))
            };
            return Ok(vec![self.hit(Harm::Discard, paths, is_unstaged)?]);
        };
        // A new file goes too once it is staged, as in `git add -A && git reset --hard`.
        let is_known = |change: &Change| is_tracked(change) || self.staged.contains(&change.path);
        let mut hits = vec![self.hit(Harm::Discard, paths, is_known)?];
        if source != "HEAD"
            && let Some(commit) = git::commit_of(&self.folder, source)?
        {
            // An untracked file is overwritten without a word if that commit has one by its name.
            let list =
                git(&self.checkout.root).args(["ls-tree", "-r", "-z", "--name-only", &commit]);
            let there: BTreeSet<_> = git::listed_paths(list)?;
            hits.push(self.hit(Harm::Discard, paths, |change| {
                change.is_untracked() && there.contains(&change.path)
            })?);
        }
        Ok(hits)
    }

    fn unstage(&mut self, paths: &Pathspecs) -> Result<Hit> {
        let (changes, is_certain) = self.changes(paths)?;
        if is_certain {
            self.unstaged.extend(changes.iter().map(|change| change.path.clone()));
        }
        let files =
            changes.into_iter().filter(is_only_in_index).map(|change| change.path).collect();
        Ok(Hit { harm: Harm::Discard, files, is_certain })
    }

    fn clean(
        &self,
        force: u8,
        folders: bool,
        ignored: Ignored,
        excludes: &[String],
        paths: &Pathspecs,
    ) -> Result<Hit> {
        let options: &[&str] = match ignored {
            Ignored::Kept => &["--exclude-standard"],
            Ignored::Too => &[],
            Ignored::Only => &["--exclude-standard", "--ignored"],
        };
        // Without -d or a pathspec, git leaves untracked folders alone.
        let spares_folders = !folders && paths.is_absent();
        let listing = git(&self.folder)
            .args(["ls-files", "-z", "--others", "--full-name"])
            .args(options)
            .args(spares_folders.then_some("--directory"))
            .args(excludes.iter().map(|pattern| format!("--exclude={pattern}")))
            .arg("--")
            .args(&paths.specs)
            .args(self.ignored_folders_around(ignored, paths)?)
            .stdout()?;
        // Any other folder in the listing is a repository, which goes with a second -f.
        let takes_repositories = force == 2 && !spares_folders;
        let files = git::records(&listing).filter(|it| takes_repositories || !it.ends_with(b"/"));
        let files = files.map(paths::from_bytes).collect();
        Ok(Hit { harm: Harm::Discard, files, is_certain: names_known_files(paths) })
    }

    /// Asked for one file of an ignored folder, `git clean -X` removes the whole folder.
    fn ignored_folders_around(&self, ignored: Ignored, paths: &Pathspecs) -> Result<Vec<PathBuf>> {
        let above = paths.specs.iter().flat_map(|spec| Path::new(spec).ancestors().skip(1));
        let is_inside = |folder: &&Path| {
            let folder = paths::resolve(&self.folder.join(folder));
            folder.starts_with(&self.checkout.root)
                && folder != self.checkout.root
                && folder.is_dir()
        };
        let above: Vec<_> = above.filter(|_| ignored == Ignored::Only).filter(is_inside).collect();
        Ok(git::ignored(&self.folder, &above)?.into_iter().collect())
    }

    fn autostash(&self, asked: Option<bool>, setting: &str) -> Result<Vec<Hit>> {
        match asked.or_else(|| self.setting(setting)) {
            Some(true) => Ok(vec![self.hit(Harm::Stash, &ALL, is_tracked)?]),
            _ => Ok(Vec::new()),
        }
    }

    fn pulls_with_rebase(&self) -> bool {
        let branch = self.checkout.branch().ok().flatten();
        let own = branch.and_then(|branch| self.setting(&format!("branch.{branch}.rebase")));
        own.or_else(|| self.setting("pull.rebase")).unwrap_or(false)
    }

    /// A git setting, where anything but a spelling of "false" is true: `pull.rebase` can be `merges`.
    fn setting(&self, name: &str) -> Option<bool> {
        let value = git(&self.checkout.root).args(["config", "--get", name]).text().ok()?;
        Some(!["false", "no", "off", "0"].contains(&value.to_lowercase().as_str()))
    }

    /// Moving the branch hits all uncommitted work, which was begun on the old one.
    fn moving(&self) -> Result<Hit> {
        self.hit(Harm::MoveBranch, &ALL, |_| true)
    }

    fn remember_named(&mut self, paths: &Pathspecs) {
        for file in paths.specs.iter().map(|spec| paths::resolve_parent(&self.folder.join(spec))) {
            let relative = file.strip_prefix(&self.checkout.root).ok().filter(|_| file.is_file());
            self.named.extend(relative.map(Path::to_owned));
        }
    }

    fn hit(&self, harm: Harm, paths: &Pathspecs, is_hit: impl Fn(&Change) -> bool) -> Result<Hit> {
        let (changes, is_certain) = self.changes(paths)?;
        let files = changes.into_iter().filter(is_hit).map(|change| change.path).collect();
        Ok(Hit { harm, files, is_certain })
    }

    /// The uncommitted files under `paths`; or, if those are not known, all of them and `false`.
    fn changes(&self, paths: &Pathspecs) -> Result<(Vec<Change>, bool)> {
        let is_all =
            paths.specs.is_empty() || (paths.specs == ["."] && self.folder == self.checkout.root);
        match (!is_all).then(|| git::status(&self.folder, &paths.specs)) {
            Some(Ok(changes)) => Ok((changes, names_known_files(paths))),
            _ => Ok((self.all_changes()?.to_vec(), is_all && names_known_files(paths))),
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

fn with_first(word: &str, paths: &Pathspecs) -> Pathspecs {
    let specs = [word.to_owned()].into_iter().chain(paths.specs.clone()).collect();
    Pathspecs { specs, unresolved: paths.unresolved }
}
