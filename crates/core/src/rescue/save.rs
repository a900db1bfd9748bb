//! Saves uncommitted files, byte for byte, touching neither them, the index nor the stash.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use mopup_base::journal::{Entry, Logged};
use mopup_base::text::{count, quote_path};
use mopup_base::walk::Deadline;
use mopup_base::{paths, store};
use mopup_git::{self as git, Checkout, Head, in_checkout, in_repository};

use super::disk::OnDisk;
use super::{ID_LENGTH, Import, Rescue, Saved, SavedFiles, StoredPath, staged_files};
use crate::{Context, Result, failure, worktrees};

const DEADLINE: Duration = Duration::from_secs(15);

/// Saves `files`, which are relative to the root of `checkout`. A folder stands for all that is in
/// it. `None` if there was nothing to save. Saving the same again renews the earlier rescue.
pub fn save(
    context: &Context,
    checkout: &Checkout,
    files: &[PathBuf],
    reason: &str,
    session: Option<&str>,
) -> Result<Option<Rescue>> {
    Saving::new(context, checkout, reason, session).files(files)
}

/// One rescue in the making.
pub(crate) struct Saving<'a> {
    context: &'a Context,
    checkout: &'a Checkout,
    reason: &'a str,
    session: Option<&'a str>,
    until: Deadline,
}

impl<'a> Saving<'a> {
    pub fn new(
        context: &'a Context,
        from: &'a Checkout,
        why: &'a str,
        by: Option<&'a str>,
    ) -> Self {
        Self { context, checkout: from, reason: why, session: by, until: Deadline::after(DEADLINE) }
    }

    pub fn files(&self, files: &[PathBuf]) -> Result<Option<Rescue>> {
        let found = (!files.is_empty()).then(|| self.gather(files)).transpose()?;
        let found = found.filter(|(saved, _)| saved.count > 0);
        found.map(|(saved, import)| self.keep_files(saved, import)).transpose()
    }

    /// Saves what would be lost with a worktree and its branch: its irreplaceable `files`, and its
    /// tip unless another branch, a tag or a remote has that.
    pub fn worktree(&self, files: &[PathBuf]) -> Result<Option<Rescue>> {
        let (saved, import) = self.gather(files)?;
        let is_worth_saving = saved.count > 0 || self.has_own_commits(&saved.head)?;
        is_worth_saving.then(|| self.keep_files(saved, import)).transpose()
    }

    /// Saves the stash entry `commit`. `None` if there is no such commit.
    pub fn stash(&self, commit: &str) -> Result<Option<Rescue>> {
        let Some(commit) = git::commit_of(&self.checkout.root, commit)? else { return Ok(None) };
        let repository = self.checkout.common_dir.clone();
        let digest = store::key(&[&worktrees::key(&repository), &commit]);
        let saved = Saved::Stash { repository, commit: commit.clone() };
        self.keep(saved, "a stash entry", digest, Import::default(), Some(commit)).map(Some)
    }

    fn time_left(&self) -> Result<Duration> {
        self.until.left(&self.checkout.root)
    }

    fn gather(&self, files: &[PathBuf]) -> Result<(SavedFiles, Import)> {
        let wanted = files.iter().map(|file| inside(file)).collect::<Result<BTreeSet<_>>>()?;
        let is_wanted = |path: &Path| path.ancestors().any(|above| wanted.contains(above));
        let mut found = OnDisk::new(&self.checkout.root, self.until);
        paths::outermost(&wanted).try_for_each(|file| found.add(file))?;
        let mut import = found.read()?;
        let head = self.checkout.head()?;
        let mut deleted = match &head.commit {
            Some(commit) if found.may_lack_files => self.deleted_since(commit)?,
            _ => Vec::new(),
        };
        deleted.retain(|path| is_wanted(path) && !found.names.contains(path));
        let mut names = found.names;
        names.extend(deleted.iter().cloned());
        for staged in staged_files(self.checkout, self.time_left()?)? {
            if is_wanted(&staged.path) {
                import.add_staged(&staged);
                names.insert(staged.path);
            }
        }
        let saved = SavedFiles {
            repository: self.checkout.common_dir.clone(),
            head,
            has_tree: !import.as_bytes().is_empty(),
            count: names.len(),
            bytes: found.bytes,
            deleted: deleted.into_iter().map(StoredPath).collect(),
            empty_folders: found.empty_folders.into_iter().map(StoredPath).collect(),
            permissions: found.permissions,
        };
        Ok((saved, import))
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

    fn keep_files(&self, saved: SavedFiles, import: Import) -> Result<Rescue> {
        let place = format!("{:?} {saved:?}", self.checkout.root);
        let digest = store::key(&[place, store::key(&[import.as_bytes()])]);
        let what = if saved.count > 0 { count(saved.count, "file") } else { "commits".into() };
        let parent = saved.head.commit.clone();
        self.keep(Saved::Files(saved), &what, digest, import, parent)
    }

    fn keep(
        &self,
        saved: Saved,
        what: &str,
        digest: String,
        import: Import,
        parent: Option<String>,
    ) -> Result<Rescue> {
        let Self { context, checkout, reason, .. } = *self;

        let _lock = super::lock(context, &digest, self.time_left()?)?;
        let short = &digest[..ID_LENGTH];
        let known = Rescue::slot(context, short).load()?;
        let is_repeat = known.as_ref().is_some_and(|known| known.digest == digest);
        let mut rescue = Rescue::new(context, &checkout.root, reason, saved);
        rescue.id = if is_repeat || known.is_none() { short } else { &digest }.to_owned();
        (rescue.session, rescue.digest) = (self.session.map(str::to_owned), digest);
        let is_saved = is_repeat && checkout.commit_at(&rescue.git_ref())?.is_some();
        let deadline = self.time_left()?;
        rescue.keep(context, || match is_saved {
            true => Ok(()),
            false => import.commit(&checkout.common_dir, &rescue, parent.as_slice(), deadline),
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
