//! Brings back uncommitted files.
//!
//! A file goes back to its place only if nothing is there, or what is there is just what was
//! committed when it was saved. Otherwise it is put beside the newer one.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_base::text::quote_path;
use mopup_core::rescue::{Rescue, SavedBranch, SavedFiles};
use mopup_core::{Context, IoResultExt, Result, bail, failure};
use mopup_git::{self as git, Checkout, Contents, Side, filtered, in_checkout};

use super::held::{Held, Tree, list, parse, tree_of};
use super::{Outcome, Restored, beside, open, suffix};
use crate::git_words::{LINK, SUBMODULE};
use crate::rewrites::held;
use crate::sweep::{Repository, branch};
use crate::{destroy, trees};

pub(super) fn restore(
    context: &Context,
    rescue: &Rescue,
    saved: &SavedFiles,
    place: &Path,
) -> Result<Outcome> {
    let repository = open(context, &saved.repository)?;
    let (mut restored, mut deleted) = (Restored::default(), Vec::new());
    if !trees::is_present(place)? {
        // Its record holds its index and HEAD, and the folder may only have been moved or unplugged.
        if repository.folders(context)?.iter().any(|folder| folder.root == place) {
            bail!(
                "the worktree {} is out of sight; name a place with `mopup restore {} --to DIR`, or \
                 `git worktree remove` it first if it is gone for good",
                quote_path(place),
                rescue.id
            );
        }
        restored.branch = make_worktree(&repository, rescue, saved, place)?;
        restored.folder = Some(place.to_owned());
    }
    let checkout = Checkout::at(place).filter(|found| found.common_dir == repository.common_dir);
    let checkout = checkout.ok_or_else(|| {
        failure!("{} is no checkout of the repository; name a new folder with `mopup restore {} --to DIR`",
            quote_path(place),
            rescue.id)
    })?;
    let Held { files, staged, contents, permissions, refused } =
        Held::read(context, &repository, rescue, saved)?;
    let names = files.keys().chain(staged.keys()).chain(saved.deleted.iter().map(|file| &file.0));
    if let Some((_, reason)) = held(context, names.map(|file| place.join(file)))?.pop() {
        bail!("nothing was restored: {reason}");
    }
    let mut site = Site::survey(context, &repository, &checkout, saved, suffix(rescue))?;
    site.look_behind_filters(files.keys().chain(saved.deleted.iter().map(|file| &file.0)))?;
    // Deletions come first: a saved folder may have taken a deleted file's name.
    for file in saved.deleted.iter().map(|file| &file.0).filter(|file| site.holds(file)) {
        match site.is_untouched(file) && !place.join(file).is_dir() {
            true => destroy::delete(&place.join(file)).map(|()| deleted.push(file.clone()))?,
            false => restored.not_deleted.push(file.clone()),
        }
    }
    for (file, entry) in &files {
        match site.write(file, entry, &contents[&entry.id], permissions.get(file).copied(), None)? {
            written if written == *file => restored.files.push(written),
            written => restored.beside.push((file.clone(), written)),
        }
    }
    let (free, taken): (Tree, Tree) =
        staged.into_iter().partition(|(file, entry)| site.may_stage(file, entry));
    let fresh = free.iter().filter(|(file, entry)| site.index.get(*file) != Some(entry));
    for (_, entry) in fresh.clone().filter(|(_, entry)| !saved.has_tree && entry.mode != SUBMODULE)
    {
        let store = in_checkout(&checkout).args(["hash-object", "-w", "--no-filters", "--stdin"]);
        store.stdin(contents[&entry.id].clone()).succeed()?;
    }
    git::stage(in_checkout(&checkout), fresh.map(|(file, entry)| (&**file, entry)))?;
    let is_also_on_disk = |file: &Path, entry: &Side| {
        files
            .get(file)
            .is_some_and(|it| it.mode == entry.mode && contents[&it.id] == contents[&entry.id])
    };
    let taken = taken.iter().filter(|(_, entry)| entry.mode != SUBMODULE);
    for (file, entry) in taken.filter(|(file, entry)| !is_also_on_disk(file, entry)) {
        let written = site.write(file, entry, &contents[&entry.id], None, Some("staged"))?;
        restored.beside.push((file.clone(), written));
    }
    for folder in saved.empty_folders.iter().filter(|folder| site.is_reachable(&folder.0)) {
        let _ = fs::create_dir_all(place.join(&folder.0));
    }
    Ok(Outcome { restored, deleted, refused })
}

/// Makes the removed checkout again, as a worktree. Returns its branch.
fn make_worktree(
    repository: &Repository,
    rescue: &Rescue,
    saved: &SavedFiles,
    place: &Path,
) -> Result<Option<String>> {
    let tip = saved.head.commit.clone().ok_or_else(|| {
        let id = &rescue.id;
        failure!("its checkout is gone; name another with `mopup restore {id} --to DIR`")
    })?;
    let old = saved.head.branch.clone().map(|name| SavedBranch {
        name,
        tip: tip.clone(),
        config: Vec::new(),
    });
    let name =
        old.map(|old| branch::recreate(repository, &old, &suffix(rescue), true)).transpose()?;
    let add = git::for_worktrees(&repository.common_dir).args(["add", "--quiet"]);
    add.arg(place).arg(name.as_ref().unwrap_or(&tip)).stdout()?;
    Ok(name)
}

/// The checkout as it is before anything is written.
struct Site<'a> {
    checkout: &'a Checkout,
    /// What was committed when the rescue was made.
    committed_then: Tree,
    committed_now: Tree,
    index: Tree,
    uncommitted: BTreeSet<PathBuf>,
    suffix: String,
}

impl<'a> Site<'a> {
    fn survey(
        context: &Context,
        repository: &Repository,
        checkout: &'a Checkout,
        saved: &SavedFiles,
        suffix: String,
    ) -> Result<Self> {
        let index = in_checkout(checkout).args(["ls-files", "-z", "--stage"]).stdout()?;
        Ok(Self {
            checkout,
            // `git gc` may have dropped a commit that was left behind.
            committed_then: tree_of(
                list(repository, saved.head.commit.as_ref()).unwrap_or_default(),
            ),
            committed_now: tree_of(list(repository, checkout.head()?.commit.as_ref())?),
            index: tree_of(git::records(&index).filter_map(|record| parse(record, 1))),
            uncommitted: Contents::of(context, checkout, None)?.uncommitted().cloned().collect(),
            suffix,
        })
    }

    /// Counts those of `files` as uncommitted that only a clean filter makes look unchanged.
    fn look_behind_filters<'p>(&mut self, files: impl Iterator<Item = &'p PathBuf>) -> Result<()> {
        for file in filtered(self.checkout, files.filter(|file| self.is_untouched(file)))? {
            let ask = in_checkout(self.checkout).args(["cat-file", "--filters", "--path"]);
            let fresh = ask.arg(&file).arg(&self.committed_now[&file].id).stdout()?;
            if fs::read(self.checkout.root.join(&file)).is_ok_and(|found| found != fresh) {
                self.uncommitted.insert(file);
            }
        }
        Ok(())
    }

    /// Whether no link or file stands where `file` needs a folder.
    fn is_reachable(&self, file: &Path) -> bool {
        let mut folders = file.ancestors().skip(1).map(|above| self.checkout.root.join(above));
        !folders.any(|folder| folder.is_symlink() || folder.is_file())
    }

    fn holds(&self, file: &Path) -> bool {
        self.is_reachable(file)
            && !matches!(trees::is_present(&self.checkout.root.join(file)), Ok(false))
    }

    /// Whether the file is just as it was committed, then and now.
    fn is_untouched(&self, file: &Path) -> bool {
        let then = self.committed_then.get(file).filter(|entry| entry.mode != SUBMODULE);
        then.is_some() && then == self.committed_now.get(file) && !self.uncommitted.contains(file)
    }

    fn may_stage(&self, file: &Path, entry: &Side) -> bool {
        let (now, staged) = (self.committed_now.get(file), self.index.get(file));
        let mut below =
            self.index.range(file.to_owned()..).map(|(path, _)| path).filter(|path| *path != file);
        let clashes = below.next().is_some_and(|next| next.starts_with(file))
            || file.ancestors().skip(1).any(|above| self.index.contains_key(above));
        staged == Some(entry) || (now == self.committed_then.get(file) && staged == now && !clashes)
    }

    /// Returns where the file is now. A `version` other than the working one always goes beside.
    fn write(
        &self,
        file: &Path,
        entry: &Side,
        content: &[u8],
        bits: Option<u32>,
        version: Option<&str>,
    ) -> Result<PathBuf> {
        let root = &self.checkout.root;
        let has_content = |file: &Path| match fs::read_link(root.join(file)) {
            Ok(target) => entry.mode == LINK && target.as_os_str().as_encoded_bytes() == content,
            Err(_) => {
                entry.mode != LINK
                    && root.join(file).is_file()
                    && fs::read(root.join(file)).is_ok_and(|found| found == content)
            }
        };
        let is_usable =
            |file: &Path| self.is_reachable(file) && (!self.holds(file) || has_content(file));
        let suffix =
            version.map_or(self.suffix.clone(), |version| format!("{version}-{}", self.suffix));
        let target = match file {
            _ if !self.is_reachable(file) => {
                beside(&Path::new(&self.suffix).join(file), &suffix, is_usable)
            }
            _ if version.is_none() && (is_usable(file) || self.is_untouched(file)) => {
                file.to_owned()
            }
            _ => beside(file, &suffix, is_usable),
        };
        let path = root.join(&target);
        if self.is_untouched(&target) {
            destroy::delete(&path)?;
        } else if has_content(&target) {
            return Ok(target);
        }
        let create = || {
            fs::create_dir_all(path.parent().unwrap_or(root))?;
            if entry.mode == LINK {
                return mopup_os::fs::symlink(paths::from_bytes(content), &path);
            }
            let mut created = fs::File::create_new(&path)?;
            mopup_os::fs::set_executable(&path, entry.mode == "100755")?;
            bits.map(|bits| mopup_os::fs::set_permission_bits(&path, bits)).transpose()?;
            created.write_all(content)
        };
        create().cannot("write", &path).map(|()| target)
    }
}
