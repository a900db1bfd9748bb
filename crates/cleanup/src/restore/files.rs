//! Brings back uncommitted files.
//!
//! A file goes back to its place only if nothing is there, or what is there is just what was
//! committed when it was saved. Otherwise it is put beside the newer one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use mopup_base::paths;
use mopup_base::text::quote_path;
use mopup_core::rescue::{FILES, Rescue, STAGED, SavedBranch, SavedFiles, path_in_checkout};
use mopup_core::{Context, IoResultExt, Result, bail, failure};
use mopup_git::{self as git, Checkout, Contents, Side, filtered, in_checkout};

use super::{Restored, beside, open, suffix};
use crate::git_words::{LINK, SUBMODULE};
use crate::sweep::{Repository, branch};
use crate::{destroy, trees};

type Tree = BTreeMap<PathBuf, Side>;

pub(super) fn restore(
    context: &Context,
    rescue: &Rescue,
    saved: &SavedFiles,
    place: &Path,
) -> Result<Restored> {
    let repository = open(context, &saved.repository)?;
    let mut restored = Restored::default();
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
    let (mut files, mut staged) = (Tree::new(), Tree::new());
    for (path, entry) in list(&repository, saved.has_tree.then(|| rescue.git_ref()).as_ref())? {
        let (folder, name) = path.split_once_str("/").unwrap_or_default();
        let mut trees = [(FILES, &mut files), (STAGED, &mut staged)].into_iter();
        let tree = trees.find(|(known, _)| known.as_bytes() == folder);
        tree.map(|(_, tree)| tree.insert(path_in_checkout(name), entry));
    }
    let mut site = Site::survey(context, &repository, &checkout, saved, suffix(rescue))?;
    site.look_behind_filters(files.keys().chain(saved.deleted.iter().map(|file| &file.0)))?;
    // Deletions come first: a saved folder may have taken a deleted file's name.
    for file in saved.deleted.iter().map(|file| &file.0).filter(|file| site.holds(file)) {
        match site.is_untouched(file) && !place.join(file).is_dir() {
            true => {
                destroy::delete(&place.join(file)).map(|()| restored.files.push(file.clone()))?
            }
            false => restored.not_deleted.push(file.clone()),
        }
    }
    let contents = read_objects(&repository, files.values().chain(staged.values()))?;
    for (file, entry) in &files {
        let bits =
            saved.permissions.iter().find(|(path, _)| path.0 == *file).map(|(_, bits)| *bits);
        match site.write(file, entry, &contents[&entry.id], bits, None)? {
            written if written == *file => restored.files.push(written),
            written => restored.beside.push((file.clone(), written)),
        }
    }
    let (free, taken): (Tree, Tree) =
        staged.into_iter().partition(|(file, entry)| site.may_stage(file, entry));
    let fresh = free.iter().filter(|(file, entry)| site.index.get(*file) != Some(entry));
    git::stage(in_checkout(&checkout), fresh.map(|(file, entry)| (&**file, entry)))?;
    let taken = taken.iter().filter(|(_, entry)| entry.mode != SUBMODULE);
    for (file, entry) in taken.filter(|(file, entry)| files.get(*file) != Some(entry)) {
        let written = site.write(file, entry, &contents[&entry.id], None, Some("staged"))?;
        restored.beside.push((file.clone(), written));
    }
    for folder in saved.empty_folders.iter().filter(|folder| site.is_reachable(&folder.0)) {
        let _ = fs::create_dir_all(place.join(&folder.0));
    }
    Ok(restored)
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

fn list(repository: &Repository, commit: Option<&String>) -> Result<Vec<(Vec<u8>, Side)>> {
    let Some(commit) = commit else { return Ok(Vec::new()) };
    let listing = repository.git().args(["ls-tree", "-r", "-z", "--full-tree", commit]).stdout()?;
    Ok(git::records(&listing).filter_map(|record| parse(record, 2)).collect())
}

/// Reads `MODE … OBJECT …<tab>PATH`.
fn parse(record: &[u8], object_field: usize) -> Option<(Vec<u8>, Side)> {
    let (fields, path) = record.split_once_str("\t")?;
    let fields: Vec<_> = fields.to_str().ok()?.split(' ').map(str::to_owned).collect();
    Some((path.to_vec(), Side { mode: fields[0].clone(), id: fields.get(object_field)?.clone() }))
}

fn tree_of(entries: impl IntoIterator<Item = (Vec<u8>, Side)>) -> Tree {
    entries.into_iter().map(|(path, entry)| (paths::from_bytes(&path), entry)).collect()
}

fn read_objects<'a>(
    repository: &Repository,
    entries: impl Iterator<Item = &'a Side>,
) -> Result<BTreeMap<String, Vec<u8>>> {
    let objects: BTreeSet<_> =
        entries.filter(|entry| entry.mode != SUBMODULE).map(|entry| &entry.id).collect();
    let read = repository.git().args(["cat-file", "--batch=%(objectsize)"]);
    let output = read.stdin_lines(&objects).stdout()?;
    let mut rest = output.as_slice();
    let mut next = || {
        let (size, after) = rest.split_once_str("\n")?;
        let (content, after) = after.split_at_checked(size.to_str().ok()?.parse().ok()?)?;
        rest = after.get(1..)?;
        Some(content.to_vec())
    };
    let contents = objects.into_iter().map(|object| Some((object.clone(), next()?)));
    contents
        .collect::<Option<_>>()
        .ok_or_else(|| failure!("the repository has lost some of the rescue's objects"))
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
            committed_then: tree_of(list(repository, saved.head.commit.as_ref())?),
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
