//! Which uncommitted files each git operation hits, and how.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_git::{self as git, Change, Checkout, git};
use mopup_shell::{GitOp, Ignored, Pathspecs, ResetMode, StashUse, Step, UNRESOLVED};

use super::{Hit, Planner, names_known_files};
use crate::Result;
use crate::collisions::facts::Harm;

const ALL: Pathspecs = Pathspecs { specs: Vec::new(), unresolved: false };

fn is_tracked(change: &Change) -> bool {
    !change.is_untracked()
}

/// The staged version differs from both HEAD and the file, so it exists only in the index.
fn is_only_in_index(change: &Change) -> bool {
    change.is_staged() && change.is_unstaged()
}

impl Planner {
    pub(super) fn hits(&mut self, op: &GitOp, private_index: bool) -> Result<Vec<Hit>> {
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
        let staged: BTreeSet<_> = self.staged.iter().collect();
        let is_known = |change: &Change| is_tracked(change) || staged.contains(&change.path);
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
        let changes = changes.into_owned();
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
}

fn with_first(word: &str, paths: &Pathspecs) -> Pathspecs {
    let specs = [word.to_owned()].into_iter().chain(paths.specs.clone()).collect();
    Pathspecs { specs, unresolved: paths.unresolved }
}
