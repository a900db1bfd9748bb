//! Removes every stored version of some files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use mopup_base::journal::{Entry, Logged};
use mopup_base::text::list_paths;
use mopup_core::rescue::{KeptFile, Rescue, Saved};
use mopup_core::{Context, Result, history};

#[derive(Default)]
pub struct Stored {
    /// With the number of changes and rescues that name each.
    pub files: BTreeMap<PathBuf, usize>,
    /// Rescues of a whole worktree or stash entry around these files, which cannot be taken apart.
    pub whole_rescues: Vec<String>,
}

/// What is stored of the files among or below `paths`.
pub fn find(context: &Context, paths: &[PathBuf]) -> Result<Stored> {
    let (history, mut stored) = (history::open(context), Stored::default());
    stored.files.extend(history.files(paths)?.into_iter().map(|file| (file, 0)));
    let mut named: Vec<_> = history.changes(paths)?.into_iter().map(|change| change.path).collect();
    for rescue in Rescue::all(context)? {
        named.extend(rescue.files.iter().filter_map(|file| wanted_path(&rescue, file, paths)));
        let is_whole = match &rescue.saved {
            Saved::Files(saved) => saved.has_tree,
            Saved::Branch { .. } => false,
            Saved::Worktree(_) | Saved::Stash { .. } | Saved::Moved => true,
        };
        let overlaps =
            |path: &PathBuf| path.starts_with(&rescue.origin) || rescue.origin.starts_with(path);
        stored.whole_rescues.extend((is_whole && paths.iter().any(overlaps)).then_some(rescue.id));
    }
    named.into_iter().for_each(|path| *stored.files.entry(path).or_default() += 1);
    Ok(stored)
}

pub fn run(context: &Context, paths: &[PathBuf], stored: &Stored) -> Result<()> {
    let mut unpinned = Vec::new();
    for old in Rescue::all(context)? {
        let is_wanted = |file: &KeptFile| wanted_path(&old, file, paths).is_some();
        if !old.files.iter().any(is_wanted) {
            continue;
        }
        let _lock = old.lock(context)?;
        let Some(mut rescue) = Rescue::load(context, &old.id)? else { continue };
        unpinned
            .extend(rescue.files.extract_if(.., |file| is_wanted(file)).map(|file| file.version));
        let left = rescue.file_names().len();
        if let Saved::Files(saved) = &mut rescue.saved {
            saved.count = left;
        }
        if left == 0 && !rescue.has_ref {
            rescue.forget(context)?
        } else {
            rescue.store(context)?
        }
    }
    let files: Vec<_> = stored.files.keys().cloned().collect();
    history::open(context).forget(&files, &unpinned, &|| Rescue::pinned(context))?;
    context.log(Entry::of(
        Logged::Forgotten,
        format!("forgot every version of {}", list_paths(files, 10)),
    ));
    Ok(())
}

fn wanted_path(rescue: &Rescue, file: &KeptFile, paths: &[PathBuf]) -> Option<PathBuf> {
    Some(rescue.origin.join(&file.path)).filter(|path| paths.iter().any(|it| path.starts_with(it)))
}
