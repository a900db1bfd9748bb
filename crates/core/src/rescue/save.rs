//! Saves uncommitted files, byte for byte, touching neither them, the index nor the stash.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use mopup_base::journal::{Entry, Logged};
use mopup_base::text::{count, quote_path};
use mopup_base::walk::Deadline;
use mopup_base::{paths, store};
use mopup_git::{self as git, Checkout, Head, in_checkout, in_repository};
use mopup_history::{Content, History, Limits, Origin};

use super::disk::{OnDisk, SIZE_LIMIT_BYTES};
use super::{
    ID_LENGTH, Import, KeptFile, Rescue, Saved, SavedBranch, SavedFiles, StagedFile, StoredPath,
    staged_files,
};
use crate::ledger::Party;
use crate::protocol::Writer;
use crate::{Context, Error, Result, failure, history, worktrees};

const DEADLINE: Duration = Duration::from_secs(15);
const MOST_NAMED: usize = 5;
const SUBMODULE: &str = "160000";

/// Saves `files`, which are relative to the root of `checkout`. A folder stands for all that is in
/// it. `None` if there was nothing to save. Saving the same again renews the earlier rescue.
pub fn save(
    context: &Context,
    checkout: &Checkout,
    files: &[PathBuf],
    reason: &str,
    session: Option<&str>,
) -> Result<Option<Rescue>> {
    let mut saving = Saving::new(context, checkout, reason, session);
    let saved = saving.files(files)?;
    saving.require_all().map(|()| saved)
}

/// One rescue in the making.
pub(crate) struct Saving<'a> {
    context: &'a Context,
    checkout: &'a Checkout,
    reason: &'a str,
    session: Option<&'a str>,
    call: Option<&'a Origin>,
    history: History<'a>,
    until: Deadline,
    left_out: Vec<Error>,
}

impl<'a> Saving<'a> {
    /// For files that mopup itself is about to replace, which it saves whatever the settings say.
    fn new(
        context: &'a Context,
        checkout: &'a Checkout,
        reason: &'a str,
        session: Option<&'a str>,
    ) -> Self {
        let mut history = history::open(context);
        history.limits =
            Limits { is_enabled: true, max_file: SIZE_LIMIT_BYTES, exclude: &[], ..history.limits };
        let until = Deadline::after(DEADLINE);
        Self {
            context,
            checkout,
            reason,
            session,
            call: None,
            history,
            until,
            left_out: Vec::new(),
        }
    }

    pub fn for_call(
        context: &'a Context,
        from: &'a Checkout,
        why: &'a str,
        by: &'a str,
        call: Option<&'a Origin>,
    ) -> Self {
        Self { call, history: history::open(context), ..Self::new(context, from, why, Some(by)) }
    }

    /// Fails, naming them, if some files were left out.
    pub fn require_all(self) -> Result<()> {
        let causes: Vec<_> = self.left_out.iter().take(MOST_NAMED).map(Error::to_string).collect();
        match self.left_out.len().saturating_sub(MOST_NAMED) {
            _ if causes.is_empty() => Ok(()),
            0 => Err(failure!("{}", causes.join("; "))),
            more => Err(failure!("{}; and {more} more", causes.join("; "))),
        }
    }

    pub fn files(&mut self, files: &[PathBuf]) -> Result<Option<Rescue>> {
        let found = (!files.is_empty()).then(|| self.gather(files)).transpose()?;
        let found = found.filter(|(saved, _)| saved.count > 0);
        found.map(|(saved, kept)| self.keep_files(saved, kept, None)).transpose()
    }

    /// Saves what would be lost with a worktree and its branch: its irreplaceable `files`, and its
    /// tip unless another branch, a tag or a remote has that.
    pub fn worktree(&mut self, files: &[PathBuf]) -> Result<Option<Rescue>> {
        let (saved, kept) = self.gather(files)?;
        let is_worth_saving = saved.count > 0 || self.has_own_commits(&saved.head)?;
        let tip = saved.head.commit.clone();
        is_worth_saving.then(|| self.keep_files(saved, kept, tip)).transpose()
    }

    /// Saves the stash entry `commit`. `None` if there is no such commit.
    pub fn stash(&self, commit: &str) -> Result<Option<Rescue>> {
        let commit_of = |name: &str| git::commit_of(&self.checkout.root, name);
        let Some(commit) = commit_of(commit)?.filter(|_| self.history.limits.is_enabled) else {
            return Ok(None);
        };
        let repository = self.checkout.common_dir.clone();
        let digest = store::key(&[&worktrees::key(&repository), &commit]);
        let base = commit_of(&format!("{commit}^"))?;
        self.keep(Saved::Stash { repository, commit }, "a stash entry", digest, Vec::new(), base)
            .map(Some)
    }

    /// Keeps `tip`, at which `branch` stands, reachable.
    pub(crate) fn branch(&self, branch: &str, tip: &str) -> Result<Option<Rescue>> {
        let repository = self.checkout.common_dir.clone();
        let digest = store::key(&[&worktrees::key(&repository), branch, tip]);
        let branch = SavedBranch { name: branch.into(), tip: tip.into(), config: Vec::new() };
        let saved = Saved::Branch { repository, branch };
        self.keep(saved, "a branch's commits", digest, Vec::new(), Some(tip.into())).map(Some)
    }

    fn time_left(&self) -> Result<Duration> {
        self.until.left(&self.checkout.root)
    }

    fn gather(&mut self, files: &[PathBuf]) -> Result<(SavedFiles, Vec<KeptFile>)> {
        let root = &self.checkout.root;
        let wanted = files.iter().map(|file| inside(file)).collect::<Result<BTreeSet<_>>>()?;
        let may_store = |path: &Path| self.history.may_store(root, &root.join(path));
        let is_wanted =
            |path: &Path| path.ancestors().any(|above| wanted.contains(above)) && may_store(path);
        let mut found = OnDisk::new(root, self.until);
        paths::outermost(&wanted)
            .filter(|file| may_store(file))
            .try_for_each(|file| found.add(file))?;
        found.files.retain(|file, _| may_store(file));
        let mut kept = found.store(&self.history, self.history.limits.max_file)?;
        let bytes = kept.iter().map(|file| file.version.size).sum();

        // What is on disk is safe by now, whatever git makes of the rest.
        let head = self.checkout.head()?;
        let deleted =
            head.commit.as_ref().filter(|_| found.may_lack_files).map(|it| self.deleted_since(it));
        let mut deleted = deleted
            .transpose()
            .map_err(|error| found.left_out.push(error))
            .ok()
            .flatten()
            .unwrap_or_default();
        deleted.retain(|path| is_wanted(path) && !found.files.contains_key(path));
        kept.extend(
            self.staged(&is_wanted).map_err(|error| found.left_out.push(error)).unwrap_or_default(),
        );
        let names: BTreeSet<_> = kept.iter().map(|file| &file.path).chain(&deleted).collect();
        let saved = SavedFiles {
            repository: self.checkout.common_dir.clone(),
            head,
            has_tree: false,
            count: names.len(),
            bytes,
            deleted: deleted.into_iter().map(StoredPath).collect(),
            empty_folders: found.empty_folders.into_iter().map(StoredPath).collect(),
            permissions: Vec::new(),
        };
        self.left_out.extend(found.left_out);
        Ok((saved, kept))
    }

    fn staged(&self, is_wanted: &dyn Fn(&Path) -> bool) -> Result<Vec<KeptFile>> {
        let mut staged = staged_files(self.checkout, self.time_left()?)?;
        let is_too_large = |path: &Path| {
            paths::regular_file(self.checkout.root.join(path))
                .is_some_and(|it| it.len() > self.history.limits.max_file)
        };
        staged.retain(|file| is_wanted(&file.path) && !is_too_large(&file.path));
        let objects = staged.iter().filter(|file| file.mode != SUBMODULE).map(|file| &file.object);
        let blobs = git::blobs(in_checkout(self.checkout).deadline(self.time_left()?), objects)?;
        let mut kept = Vec::new();
        for StagedFile { path, mode, object } in staged {
            let bytes = blobs.get(&object).cloned().unwrap_or_default();
            let version =
                self.history.put(&Content { mode: u32::from_str_radix(&mode, 8).ok(), bytes })?;
            kept.extend(version.map(|version| KeptFile { path, version, staged_as: Some(object) }));
        }
        Ok(kept)
    }

    fn deleted_since(&self, head: &str) -> Result<Vec<PathBuf>> {
        let ask = ["diff-index", "-z", "--name-only", "--diff-filter=D", head, "--"];
        git::listed_paths(in_checkout(self.checkout).args(ask).deadline(self.time_left()?))
    }

    fn has_own_commits(&self, head: &Head) -> Result<bool> {
        let Some(tip) = &head.commit else { return Ok(false) };
        let own = head.branch.iter().map(|branch| format!("--exclude={branch}"));
        let list = in_repository(&self.checkout.common_dir).args(["rev-list", "-1", tip, "--not"]);
        let list = list.args(own).args(["--branches", "--tags", "--remotes", "--"]);
        Ok(!list.deadline(self.time_left()?).stdout()?.is_empty())
    }

    fn keep_files(
        &self,
        saved: SavedFiles,
        kept: Vec<KeptFile>,
        tip: Option<String>,
    ) -> Result<Rescue> {
        let digest = store::key(&[format!("{:?} {saved:?} {kept:?} {tip:?}", self.checkout.root)]);
        let what = if saved.count > 0 { count(saved.count, "file") } else { "commits".into() };
        self.keep(Saved::Files(saved), &what, digest, kept, tip)
    }

    /// `tip` is a commit to keep under its ref.
    fn keep(
        &self,
        saved: Saved,
        what: &str,
        digest: String,
        files: Vec<KeptFile>,
        tip: Option<String>,
    ) -> Result<Rescue> {
        let Self { context, checkout, reason, .. } = *self;

        let _lock = super::lock(context, &digest, self.time_left()?)?;
        let short = &digest[..ID_LENGTH];
        let known = Rescue::slot(context, short).load()?;
        let is_repeat = known.as_ref().is_some_and(|known| known.digest == digest);
        let mut rescue = Rescue::new(context, &checkout.root, reason, saved);
        rescue.id = if is_repeat || known.is_none() { short } else { &digest }.to_owned();
        (rescue.session, rescue.digest) = (self.session.map(str::to_owned), digest);
        (rescue.files, rescue.call, rescue.has_ref) = (files, self.call.cloned(), tip.is_some());
        rescue.name =
            self.session.and_then(|it| Party::load(context, &Writer::main(it)).ok()?.name);
        let (repository, deadline) = (&checkout.common_dir, self.time_left()?);
        rescue.keep(context, || {
            if let Saved::Stash { commit, .. } = &rescue.saved {
                let wanted = Vec::from_iter(
                    tip.iter().map(|base| format!("^{base}")).chain([commit.clone()]),
                );
                rescue.shelve_objects(context, repository, &wanted, deadline)?;
            }
            tip.map_or(Ok(()), |tip| {
                Import::default().commit(repository, &rescue, &[tip], deadline)
            })
        })?;
        let entry = Entry::of(Logged::Rescued, format!("saved {what}: {reason}")).by(self.session);
        context.log(entry.with("rescue", &rescue.id).with_path("path", &checkout.root));
        Ok(rescue)
    }
}

fn inside(file: &Path) -> Result<PathBuf> {
    let name = |part| match part {
        Component::Normal(name) => Ok(name),
        _ => Err(failure!("{} is not inside the checkout", quote_path(file))),
    };
    file.components().filter(|part| *part != Component::CurDir).map(name).collect()
}
