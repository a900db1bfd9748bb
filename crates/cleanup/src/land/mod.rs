//! Merges a worktree's or branch's commits into the local default branch.
//!
//! The merge is made among git's objects first, so a conflict or a failed check changes nothing.
//! Nothing is ever pushed.

mod check;
mod neighbours;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use mopup_base::journal::{Entry, Logged};
use mopup_base::paths;
use mopup_base::text::{list_paths, quote, quote_path};
use mopup_base::time::MINUTE;
use mopup_core::claude::settings::ClientSettings;
use mopup_core::worktrees::{KnownRepository, key};
use mopup_core::{Context, Result, bail, failure};
use mopup_git::{self as git, Checkout, Contents, Head, is_ancestor};

use crate::sweep::{Folder, Plan, Repository, Work, operation_in, standings};
use crate::turn::{Forward, Turn};

const MOST_NAMED: usize = 10;

#[derive(Clone, Debug)]
pub struct Landed {
    /// The default branch.
    pub onto: String,
    /// How many commits it gained, the merge aside. 0 if it had the work already.
    pub commits: usize,
    /// Files of the worktree that were not committed, and so were not landed.
    pub uncommitted: usize,
    /// The client would base its next worktree on a remote branch that lacks this work.
    pub is_hidden_from_client: bool,
}

/// What `land --all` takes: the worktrees with unmerged commits that no live session is at.
pub fn candidates(plan: &Plan) -> Vec<Work> {
    let waiting = plan.folders.iter().filter(|examined| {
        let facts = &examined.facts;
        facts.standing.is_some_and(|standing| standing.cover.is_none())
            && !facts.has_session()
            && !examined.folder.is_clone()
    });
    let mut folders: Vec<_> = waiting.map(|examined| examined.folder.clone()).collect();
    folders.sort_by_key(|folder| folder.born);
    folders.into_iter().map(|folder| Work::Folder(Box::new(folder))).collect()
}

pub(crate) fn uncommitted_in(
    context: &Context,
    repository: &Repository,
    folder: &Folder,
) -> Result<usize> {
    let Some(checkout) = &folder.checkout else { return Ok(0) };
    Ok(Contents::of(context, checkout, repository.main.as_ref())?.uncommitted().count())
}

/// Lands `work` at the tip that it was seen at, and marks its worktree finished.
pub fn land(context: &Context, common_dir: &Path, work: &Work) -> Result<Landed> {
    let settings = &context.require_settings()?.sweep;
    let name = format!("landing-{}", &key(common_dir)[..2]);
    let _lock = context.store().lock(&name, settings.land_check_limit + MINUTE)?;
    let repository = Repository::open(context, common_dir)?;
    let landed = Landing::prepare(&repository, work).and_then(|landing| landing.run(context));
    let landed =
        landed.map_err(|error| failure!("{} was not landed: {error}", quote(work.name())))?;
    match work.folder().filter(|folder| folder.checkout.is_some()) {
        Some(folder) => folder.clone().mark_finished(context)?,
        None => KnownRepository::note_change(context, common_dir)?,
    }
    Ok(landed)
}

struct Landing<'a> {
    repository: &'a Repository,
    work: &'a Work,
    tip: &'a str,
    default: &'a str,
    /// The default branch's tip before the landing.
    before: &'a str,
}

impl<'a> Landing<'a> {
    fn prepare(repository: &'a Repository, work: &'a Work) -> Result<Self> {
        if repository.is_clone {
            bail!("it is a clone, whose work reaches its origin by `git push`");
        }
        let default =
            repository.default.as_deref().ok_or_else(|| failure!("there is no default branch"))?;
        let before = repository.branches.get(default);
        let before =
            before.ok_or_else(|| failure!("there is no local branch {}", quote(default)))?;
        if work.branch() == Some(default) {
            bail!("it is the default branch itself");
        }
        if let Some(operation) =
            work.folder().map(|folder| operation_in(&folder.git_dir)).transpose()?.flatten()
        {
            bail!("{operation} is in progress there");
        }
        let tip = work.tip().ok_or_else(|| failure!("it has no commit yet"))?;
        Ok(Self { repository, work, tip, default, before })
    }

    fn run(&self, context: &Context) -> Result<Landed> {
        let local = Repository { targets: vec![self.before.to_owned()], ..self.repository.clone() };
        let standing = standings(&local, &BTreeSet::from([self.tip.to_owned()]))?[self.tip];
        let uncommitted =
            self.work.folder().map(|folder| uncommitted_in(context, self.repository, folder));
        let mut landed = Landed {
            onto: self.default.to_owned(),
            commits: 0,
            uncommitted: uncommitted.transpose()?.unwrap_or(0),
            is_hidden_from_client: false,
        };
        if standing.cover.is_some() {
            return Ok(landed);
        }
        let merged = self.merge()?;
        let changed = self.changed_files(&merged)?;
        self.target_checkout(context, &changed)?;
        check::run(context, self.repository, &merged)?;
        // The check may have taken long, so everything is looked at again.
        self.advance(context, self.target_checkout(context, &changed)?, &merged)?;

        let reason = format!("landed {} on {}", quote(self.work.name()), quote(self.default));
        let entry = Entry::of(Logged::Landed, reason)
            .with("commits", standing.ahead)
            .by(self.work.folder().and_then(Folder::owner_session));
        let entry = entry.with("before", self.before).with("tip", &merged);
        let entry = entry.with("branch", self.work.branch());
        context.log(entry.with_path("repository", self.repository.root()));
        let client = ClientSettings::load(&context.dirs.claude, Some(self.repository.root()));
        let bases_on_head = client.get("/worktree/baseRef").is_some_and(|base| base == "head");
        landed.is_hidden_from_client = !bases_on_head && self.repository.upstream.is_some();
        Ok(Landed { commits: standing.ahead, ..landed })
    }

    /// git with the repository's attributes, merge drivers and identity.
    fn git(&self) -> mopup_base::program::Program {
        let git =
            git::git(self.repository.root()).arg("--git-dir").arg(&self.repository.common_dir);
        git.deadline(10 * MINUTE)
    }

    /// The commit that the default branch is to have.
    fn merge(&self) -> Result<String> {
        if is_ancestor(&self.repository.common_dir, self.before, self.tip)? {
            return Ok(self.tip.to_owned());
        }
        let options = ["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages"];
        let trial = self.git().args(options).args([self.before, self.tip]).output()?;
        let mut records = git::records(&trial.stdout);
        let tree = records.next().unwrap_or_default().to_str_lossy();
        match trial.code {
            Some(0) => {}
            Some(1) if !tree.is_empty() => {
                bail!(
                    "it conflicts with {default} in {files}. Nothing was changed; run `git merge {word}` on \
                     its branch, settle the conflicts, and land again",
                    default = quote(self.default),
                    files = list_paths(records.map(paths::from_bytes), MOST_NAMED),
                    word = mopup_base::text::shell_word(self.default),
                );
            }
            Some(129) => bail!("a trial merge needs git 2.38 or later"),
            _ => bail!("git cannot merge it: {}", trial.complaint()),
        }
        let message = match self.work.branch() {
            Some(branch) => format!("Merge branch '{branch}'"),
            None => format!("Merge commit '{}'", self.tip),
        };
        let setting = self.git().args(["config", "--type=bool", "commit.gpgSign"]).output()?;
        let signs = setting.stdout.starts_with(b"true");
        let commit =
            self.git().args(["commit-tree", "-p", self.before, "-p", self.tip, "-m", &message]);
        commit.args(signs.then_some("-S")).arg(&*tree).text()
    }

    fn changed_files(&self, merged: &str) -> Result<BTreeSet<PathBuf>> {
        let list = ["diff-tree", "-r", "-z", "--name-only", "--no-renames", self.before, merged];
        git::listed_paths(self.repository.git().args(list))
    }

    /// The checkout that has the default branch, if any. It fails if `changed` cannot be written there.
    fn target_checkout(
        &self,
        context: &Context,
        changed: &BTreeSet<PathBuf>,
    ) -> Result<Option<Checkout>> {
        let default = quote(self.default);
        if self.repository.being_rebased(self.default)?.is_some() {
            bail!("{default} is being rebased");
        }
        let Some(root) = self.repository.checked_out_at(self.default)? else { return Ok(None) };
        let checkout = Checkout::at(&root).ok_or_else(|| {
            failure!("{default} is checked out in {}, which is out of sight", quote_path(&root))
        })?;
        if let Some(operation) = operation_in(&checkout.git_dir)? {
            bail!("{operation} is in progress in {}", quote_path(&root));
        }
        let owner = self.work.folder().and_then(Folder::owner);
        neighbours::require_clear(context, &checkout, changed, owner).map(|()| Some(checkout))
    }

    fn advance(&self, context: &Context, checkout: Option<Checkout>, merged: &str) -> Result<()> {
        let (name, action) =
            (format!("refs/heads/{}", self.default), format!("mopup land {}", self.work.name()));
        let Some(checkout) = checkout else {
            let update = ["update-ref", "-m", &action, &name, merged, self.before];
            return self.git().args(update).succeed();
        };
        let mut turn = Turn::take(context, &checkout)?;
        let head = Head { branch: Some(self.default.into()), commit: Some(self.before.into()) };
        let is_there = checkout.head()? == head;
        match is_there.then(|| turn.forward(&head, merged, "land", &action)).transpose()? {
            Some(Forward::Done { .. }) => {}
            Some(Forward::Conflicts(files)) => {
                bail!("it would overwrite uncommitted work: {}", list_paths(files, MOST_NAMED))
            }
            _ => bail!("{} has moved in the meantime; land again", quote(self.default)),
        }
        context.or_warn(turn.run_hook(turn.git(), "post-merge", &["0".as_ref()]));
        Ok(())
    }
}
