//! Which files a command writes by name, and which places must be scanned for the rest.
//!
//! A place is a checkout, a plain folder, or the empty path, which stands for the files outside any
//! checkout that have a history.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mopup_base::{paths, store};
use mopup_git::Checkout;
use mopup_shell::{GitOp, How, Reach};

use crate::Context;
use crate::claims::File;
use crate::commands::{Command, target_of};

/// What a hook stores by itself for one command. The rest is left to a scan.
const MOST_FILES: usize = 200;
const MOST_BYTES: u64 = 50_000_000;
const MOST_PLACES: usize = 16;

/// The place that holds `folder`, which must be resolved. Scanning the home folder, or the
/// temporary one, would store much that is no agent's work.
pub fn place_of(context: &Context, folder: &Path) -> Option<PathBuf> {
    if let Some(checkout) = Checkout::containing_resolved(folder) {
        return Some(checkout.root);
    }
    let shared = [&context.dirs.home, &context.dirs.state, &std::env::temp_dir()];
    let is_too_wide = shared.iter().any(|it| paths::resolve(it).starts_with(folder));
    (!is_too_wide).then(|| folder.to_owned())
}

#[derive(Default)]
pub struct Reached {
    pub files: BTreeSet<PathBuf>,
    pub places: BTreeSet<PathBuf>,
}

pub fn reached_by(command: &Command) -> Reached {
    let Command { context, event, .. } = command;
    let (mut reached, mut bytes, mut folders) = (Reached::default(), 0, Vec::new());
    for write in command.writes() {
        let path = spelt_as_on_disk(target_of(write));
        let found = path.symlink_metadata().ok();
        if write.reach != Reach::File && found.as_ref().is_none_or(|found| found.is_dir()) {
            let inside = if write.how == How::Remove { store::folders(&path).ok() } else { None };
            let inside = inside.into_iter().flatten().filter(|it| Checkout::at(it).is_some());
            folders.extend(inside.chain([path.clone()]));
        }
        bytes += found.as_ref().map_or(0, |found| found.len());
        if reached.files.len() >= MOST_FILES || bytes > MOST_BYTES {
            folders.extend(path.parent().map(Path::to_owned));
        } else if found.is_none_or(|it| it.is_file() || it.is_symlink())
            && !File::at(&path).is_in_git_dir()
        {
            reached.files.insert(path);
        }
    }
    if command.changes_modes() {
        let operands = words(command.text).skip_while(|word| !word.ends_with("chmod"));
        let named =
            operands.take(MOST_FILES).map(|it| paths::resolve(&paths::seen_from(&event.cwd, it)));
        let is_small = |path: &PathBuf| {
            paths::regular_file(path).is_some_and(|it| it.len() < MOST_BYTES / MOST_FILES as u64)
        };
        reached.files.extend(named.skip(1).filter(is_small));
        folders.extend(Checkout::containing(&event.cwd).map(|checkout| checkout.root));
    }
    let changing = command.git_operations().filter(|(_, git)| !matches!(git.op, GitOp::Add { .. }));
    folders.extend(changing.map(|(checkout, _)| checkout.root));
    if command.reading.may_write_unseen {
        let words: Vec<_> = words(command.text).collect();
        let entered = words.windows(2).filter(|pair| ["cd", "pushd"].contains(&pair[0]));
        let entered = entered.take(MOST_PLACES).map(|pair| match pair[1].strip_prefix("~/") {
            Some(in_home) => context.dirs.home.join(in_home),
            None => paths::seen_from(&event.cwd, pair[1]),
        });
        let written_in =
            reached.files.iter().filter_map(|file| Checkout::containing_resolved(file));
        folders.splice(0..0, [paths::resolve(&event.cwd)]);
        folders.extend(entered.filter(|folder| folder.is_dir()).map(|it| paths::resolve(&it)));
        folders.extend(written_in.map(|checkout| checkout.root));
    }
    folders.dedup();
    for place in folders.iter().filter_map(|folder| place_of(context, folder)) {
        reached.places.insert(place);
        if reached.places.len() == MOST_PLACES {
            break;
        }
    }
    reached
}

/// Where the file system ignores case or the form of accents, `rm readme.md` removes `README.md`.
fn spelt_as_on_disk(path: PathBuf) -> PathBuf {
    if paths::regular_file(&path).is_some() { paths::resolve(&path) } else { path }
}

/// Roughly: enough to see which files and folders a command names.
pub fn words(command: &str) -> impl Iterator<Item = &str> {
    let parts = |letter: char| letter.is_whitespace() || "\"'`;&|()<>=,".contains(letter);
    command.split(parts).filter(|word| !word.is_empty())
}
