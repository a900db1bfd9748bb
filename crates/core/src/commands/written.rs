//! Turns a command's writes into the files that they reach.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_git::{self as git, git};
use mopup_shell::{Git, GitOp, How, Reach, Write};

use super::Command;
use crate::claims::{Area, ClaimFolder, File};
use crate::{Context, Result};

/// A write that reaches this file of a repository is taken to reach all of it.
const IN_REPOSITORY: &str = ".git/HEAD";

/// A file that a command writes.
pub(crate) struct Written {
    pub file: File,
    pub how: How,
}

/// The writes that fall in one checkout.
struct Targets<'a> {
    area: Area,
    files: Vec<(File, &'a Write)>,
    folders: Vec<(File, &'a Write)>,
}

impl Command<'_> {
    /// The unignored regular files that it writes in the checkouts that `is_wanted` picks. A folder
    /// stands for the files under it, among which a repository counts as one.
    pub(crate) fn written_files(&self, is_wanted: impl Fn(&Area) -> bool) -> Result<Vec<Written>> {
        let restored: Vec<_> = self.gits().flat_map(restored_files).collect();
        let mut written = Vec::new();
        for targets in self.locate(self.writes().chain(&restored)) {
            if targets.area.checkout.is_some() && is_wanted(&targets.area) {
                written.extend(self.files_under(&targets)?);
                written.extend(unignored(targets));
            }
        }
        Ok(written)
    }

    /// The folders that it names to remove them with all that they hold, and how it reaches them.
    pub(crate) fn removed_folders(&self) -> Vec<(PathBuf, &Reach)> {
        // `git rm -r` leaves the repository, and whatever that does not track.
        let is_for_git = |folder: &Path| {
            self.gits().any(|Git { place, op }| {
                let is_it = |spec: &String| paths::resolve(&place.dir.join(spec)) == folder;
                matches!(op, GitOp::Rm { paths, .. } if paths.specs.iter().any(is_it))
            })
        };
        let removals = self.writes().filter(|write| {
            write.how == How::Remove
                && write.covers(Path::new(IN_REPOSITORY), &self.machine)
                && write.path.is_dir()
        });
        let removals = removals.map(|write| (target_of(write), &write.reach));
        removals.filter(|(folder, _)| !folder.is_symlink() && !is_for_git(folder)).collect()
    }

    fn locate<'w>(&self, writes: impl Iterator<Item = &'w Write>) -> Vec<Targets<'w>> {
        let mut located: Vec<Targets> = Vec::new();
        // A glob makes many writes in one folder, which is looked up once.
        let mut folders: HashMap<&Path, File> = HashMap::new();
        let mut seen = HashSet::new();
        for write in writes.filter(|write| {
            write.reach != Reach::File || seen.insert((&write.path, write.how as u8))
        }) {
            let found = write.path.symlink_metadata();
            let is_plain = !found.is_ok_and(|found| found.is_dir() || found.is_symlink());
            let file = match (write.path.parent(), write.path.file_name()) {
                (Some(parent), Some(name)) if is_plain => {
                    let folder = folders.entry(parent).or_insert_with(|| File::reached_by(parent));
                    folder.area.file(folder.relative.join(name))
                }
                _ => File::at(&target_of(write)),
            };
            if file.is_in_git_dir() {
                continue;
            }
            let known = located.iter().position(|known| known.area.checkout == file.area.checkout);
            let Targets { files, folders, .. } = match known {
                Some(index) => &mut located[index],
                None => located.push_mut(Targets {
                    area: file.area.clone(),
                    files: vec![],
                    folders: vec![],
                }),
            };
            match file.path().symlink_metadata() {
                Ok(found) if found.is_dir() && write.reach != Reach::File => {
                    folders.push((file, write))
                }
                Ok(found) if !found.is_file() && !found.is_symlink() => {}
                _ if write.covers(Path::new(""), &self.machine) => files.push((file, write)),
                _ => {}
            }
        }
        located
    }

    fn files_under(&self, Targets { area, folders, .. }: &Targets) -> Result<Vec<Written>> {
        if folders.is_empty() {
            return Ok(Vec::new());
        }
        let named = folders.iter().map(|(folder, _)| Path::new(".").join(&folder.relative));
        let listing = git(area.root())
            .args(["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"])
            .args(git::literals_if_few(named))
            .stdout()
            .or_else(|_| claimed(self.context, area))?;
        let mut writes_in: HashMap<&Path, Vec<&Write>> = HashMap::new();
        folders
            .iter()
            .for_each(|(folder, write)| writes_in.entry(&folder.relative).or_default().push(write));
        let mut written = Vec::new();
        for record in git::records(&listing) {
            let path = paths::from_bytes(record);
            for (folder, writes) in
                path.ancestors().filter_map(|folder| writes_in.get_key_value(folder))
            {
                let below = path.strip_prefix(folder).unwrap_or(&path);
                let inside = record.ends_with(b"/").then(|| below.join(IN_REPOSITORY));
                let below = inside.as_deref().unwrap_or(below);
                let reaching = writes.iter().filter(|write| write.covers(below, &self.machine));
                written.extend(
                    reaching.map(|write| Written { file: area.file(path.clone()), how: write.how }),
                );
            }
        }
        Ok(written)
    }
}

/// The files that anyone has written, as git would list them if it could.
fn claimed(context: &Context, area: &Area) -> Result<Vec<u8>> {
    let claims = ClaimFolder::of(context, area).claims_here()?;
    let files = claims.iter().flat_map(|posted| posted.claim.files.latest_first());
    Ok(git::nul_separated(files.map(|(path, _)| path)))
}

fn unignored(Targets { area, files, .. }: Targets) -> Vec<Written> {
    // What `rm -r` names and is not there may be an ignored folder, which git tells by the slash.
    let as_git_sees_it = |(file, write): &(File, &Write)| {
        let is_tree = write.reach == Reach::Tree && write.how == How::Remove;
        if is_tree && !file.path().exists() {
            file.relative.join("")
        } else {
            file.relative.clone()
        }
    };
    // A checkout that git refuses to read is guarded all the same.
    let ignored = git::ignored(area.root(), &files.iter().map(as_git_sees_it).collect::<Vec<_>>())
        .unwrap_or_default();
    let kept = files.into_iter().filter(|(file, _)| !ignored.contains(&file.relative));
    kept.map(|(file, write)| Written { file, how: write.how }).collect()
}

/// The resolved path that `write` acts on.
pub(crate) fn target_of(write: &Write) -> PathBuf {
    let takes_the_name = matches!(write.how, How::Remove | How::MoveAway);
    match takes_the_name && !write.path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        true => paths::resolve_parent(&write.path),
        false => paths::resolve(&write.path),
    }
}

/// `git restore FILE` is an edit of that file. What it does to folders is judged as a git operation.
fn restored_files(Git { place, op }: &Git) -> Vec<Write> {
    let GitOp::Restore { worktree: true, paths, .. } = op else {
        return Vec::new();
    };
    let files = paths.specs.iter().map(|spec| place.dir.join(spec)).filter(|path| path.is_file());
    files.map(|path| Write { path, how: How::Edit, reach: Reach::File }).collect()
}
