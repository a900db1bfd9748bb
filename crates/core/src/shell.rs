//! Reads a tool call's command against the real file system, and names the files that it writes.

use std::fs;
use std::path::{Path, PathBuf};

use mopup_shell::{
    Dialect, Effect, Entry, Git, GitOp, GitPlace, How, Reach, Reading, World, Write,
};

use crate::checkout::Checkout;
use crate::claims::{File, by_area};
use crate::git::{self, git};
use crate::hook::{Call, Event, Tool};
use crate::{Context, Result, env, paths};

/// A shell call, with what it would do.
pub struct Command<'a> {
    pub text: &'a str,
    pub reading: Reading,
    machine: Machine<'a>,
}

/// A file that a command writes.
pub struct Written {
    pub file: File,
    pub how: How,
}

impl<'a> Command<'a> {
    /// `None` if the call runs no command.
    pub fn of(context: &'a Context, event: &'a Event, call: &'a Call) -> Option<Self> {
        let Tool::Shell { command } = &call.tool else { return None };
        let dialect =
            if call.tool_name == "PowerShell" { Dialect::PowerShell } else { Dialect::Bash };
        let machine = Machine { cwd: &event.cwd, home: &context.dirs.home };
        Some(Self {
            text: command,
            reading: mopup_shell::read(command, dialect, &machine),
            machine,
        })
    }

    pub fn effects(&self) -> &[Effect] {
        &self.reading.effects
    }

    /// Its git operations, each with the checkout that it acts on. A folder that is not there yet
    /// is not known to belong to any.
    pub fn git_operations(&self) -> impl Iterator<Item = (Checkout, &Git)> {
        self.effects().iter().filter_map(|effect| match effect {
            Effect::Git(git) => Some((checkout_of(&git.place)?, git)),
            _ => None,
        })
    }

    /// The unignored regular files that it writes in the checkouts that `is_wanted` picks. A folder
    /// stands for the files under it.
    pub fn written_files(&self, is_wanted: impl Fn(&File) -> bool) -> Result<Vec<Written>> {
        let restored: Vec<_> = self.effects().iter().flat_map(restored_files).collect();
        let writes = self.effects().iter().filter_map(|effect| match effect {
            Effect::Write(write) => Some(write),
            _ => None,
        });
        let mut seen = std::collections::HashSet::new();
        let writes = writes.chain(&restored).filter(|write| {
            write.reach != Reach::File || seen.insert((&write.path, write.how as u8))
        });

        let (mut named, mut listed) = (Vec::new(), Vec::new());
        for write in writes {
            let file = File::at(&target_of(write));
            if file.area.checkout.is_none() || file.is_in_git_dir() || !is_wanted(&file) {
                continue;
            }
            match file.path().symlink_metadata() {
                Ok(found) if found.is_dir() => listed.extend(self.files_under(write, &file)?),
                Ok(found) if !found.is_file() && !found.is_symlink() => {}
                _ if write.covers(Path::new(""), &self.machine) => {
                    named.push(Written { file, how: write.how })
                }
                _ => {}
            }
        }
        for (area, files) in by_area(named.iter().map(|written| written.file.clone())) {
            let ignored = git::ignored(
                area.root(),
                &files.iter().map(|file| &file.relative).collect::<Vec<_>>(),
            )?;
            // `rm -rf target` is no write when the folder is absent either, though git takes it for a file then.
            let absent: Vec<_> = files
                .iter()
                .filter(|file| !file.path().exists())
                .map(|file| file.relative.join(""))
                .collect();
            let removes = named.iter().any(|written| written.how == How::Remove);
            let ignored_folders =
                if removes { git::ignored(area.root(), &absent)? } else { Default::default() };
            named.retain(|Written { file, how }| {
                let is_ignored = ignored.contains(&file.relative)
                    || (*how == How::Remove && ignored_folders.contains(&file.relative));
                file.area.checkout != area.checkout || !is_ignored
            });
        }
        named.extend(listed);
        Ok(named)
    }

    fn files_under(&self, write: &Write, folder: &File) -> Result<Vec<Written>> {
        if write.reach == Reach::File {
            return Ok(Vec::new());
        }
        let listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"];
        let output = git(folder.area.root())
            .args(listing)
            .arg(git::literal(Path::new(".").join(&folder.relative)))
            .stdout()?;
        let is_covered = |path: &PathBuf| {
            path.strip_prefix(&folder.relative)
                .is_ok_and(|below| write.covers(below, &self.machine))
        };
        let files = git::records(&output).map(paths::from_bytes).filter(is_covered);
        Ok(files.map(|path| Written { file: folder.area.file(path), how: write.how }).collect())
    }
}

/// The resolved path that `write` acts on.
pub fn target_of(write: &Write) -> PathBuf {
    let takes_the_name = matches!(write.how, How::Remove | How::MoveAway);
    match takes_the_name && !write.path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        true => paths::resolve_parent(&write.path),
        false => paths::resolve(&write.path),
    }
}

pub fn checkout_of(place: &GitPlace) -> Option<Checkout> {
    Checkout::containing(
        Some(place.work_tree.as_ref().unwrap_or(&place.dir)).filter(|folder| folder.is_dir())?,
    )
}

/// `git restore FILE` is an edit of that file. What it does to folders is judged as a git operation.
fn restored_files(effect: &Effect) -> Vec<Write> {
    let Effect::Git(Git { place, op: GitOp::Restore { worktree: true, paths, .. } }) = effect
    else {
        return Vec::new();
    };
    let files = paths.specs.iter().map(|spec| place.dir.join(spec)).filter(|path| path.is_file());
    files.map(|path| Write { path, how: How::Edit, reach: Reach::File }).collect()
}

struct Machine<'a> {
    cwd: &'a Path,
    home: &'a Path,
}

impl World for Machine<'_> {
    fn cwd(&self) -> Option<&Path> {
        Some(self.cwd)
    }

    fn home(&self) -> Option<&Path> {
        Some(self.home)
    }

    fn is_windows(&self) -> bool {
        std::path::MAIN_SEPARATOR == '\\'
    }

    /// Only what a hook and the tool's shell are sure to have in common.
    fn variable(&self, name: &str) -> Option<String> {
        ["USER", "LOGNAME", "USERNAME", "USERPROFILE"].contains(&name).then(|| env::text(name))?
    }

    fn entry(&self, path: &Path) -> Option<Entry> {
        let found = path.symlink_metadata().ok()?;
        Some(match found.is_dir() {
            true => Entry::Folder,
            false if found.is_symlink() && path.is_dir() => Entry::LinkToFolder,
            false => Entry::File,
        })
    }

    fn list(&self, folder: &Path, limit: usize) -> Vec<String> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).take(limit).collect()
    }

    fn git_alias(&self, place: &GitPlace, name: &str) -> Option<String> {
        git(&place.dir).args(["config", "--get", &format!("alias.{name}")]).text().ok()
    }
}
