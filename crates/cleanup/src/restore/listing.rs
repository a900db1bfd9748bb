//! What there is to bring back: rescues, and what the history saw calls discard.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use mopup_base::text::cut;
use mopup_base::time::Timestamp;
use mopup_core::rescue::{Rescue, Saved, SavedFiles};
use mopup_core::{Context, Result, history};
use mopup_git::Checkout;
use mopup_history::{Content, Discard, History, Version};

const LONGEST_PREVIEW_CHARS: usize = 80;
/// So many of an item's files are tried for a line to show.
const MOST_PREVIEWED: usize = 5;

pub enum Source {
    Rescue(Box<Rescue>),
    Discard(Discard),
}

pub struct Item {
    pub source: Source,
    pub at: Timestamp,
    /// The checkout that it came from, or else the first file or its folder.
    pub place: PathBuf,
    /// Relative to that, if they lie in it.
    pub files: Vec<PathBuf>,
    /// A line that was saved and is gone. Never from a file that git ignores, or cannot tell of.
    pub preview: Option<String>,
}

/// The newest first.
pub fn items(context: &Context) -> Result<Vec<Item>> {
    let mut rescues = Rescue::all(context)?;
    rescues.retain(|rescue| !is_empty(rescue));
    let of_a_call = rescues.iter().filter_map(|rescue| Some((rescue, &rescue.call.as_ref()?.call)));
    let saved: BTreeSet<_> = of_a_call
        .flat_map(|(rescue, call)| {
            rescue.file_names().into_iter().map(|it| (call.clone(), rescue.origin.join(it)))
        })
        .collect();
    let mut discards: Vec<Discard> = context.store().all()?;
    for Discard { origin, losses, .. } in &mut discards {
        losses.retain(|loss| !saved.contains(&(origin.call.clone(), loss.path.clone())));
    }
    let discards = discards.into_iter().filter_map(of_discard);
    let mut items: Vec<_> = rescues.into_iter().map(of_rescue).chain(discards).collect();
    items.sort_by_key(|item| std::cmp::Reverse(item.at));

    let candidates: Vec<_> = items.iter().map(Item::candidates).collect();
    let secret =
        history::holding_secrets(candidates.iter().flatten().map(|(root, path, _)| (root, path)));
    let history = history::open(context);
    for (item, files) in items.iter_mut().zip(&candidates) {
        let mut shown = files.iter().filter(|(_, path, _)| !secret.contains(path));
        item.preview = shown.find_map(|(_, path, version)| preview(&history, path, version));
    }
    Ok(items)
}

/// Its hook was killed before it had saved anything.
fn is_empty(rescue: &Rescue) -> bool {
    match &rescue.saved {
        Saved::Files(SavedFiles { repository, .. }) | Saved::Stash { repository, .. } => {
            let lacks_ref = || {
                matches!(
                    Checkout::of_git_dir(repository, repository).commit_at(&rescue.git_ref()),
                    Ok(None)
                )
            };
            rescue.has_ref && rescue.files.is_empty() && repository.exists() && lacks_ref()
        }
        _ => false,
    }
}

fn of_rescue(rescue: Rescue) -> Item {
    let (at, place) = (rescue.at, rescue.origin.clone());
    let files = rescue.file_names().into_iter().map(Path::to_owned).collect();
    Item { source: Source::Rescue(Box::new(rescue)), at, place, files, preview: None }
}

fn of_discard(discard: Discard) -> Option<Item> {
    let first = discard.losses.first()?;
    let place =
        if first.root.is_absolute() { &first.root } else { first.path.parent()? }.to_owned();
    let files =
        discard.losses.iter().map(|it| it.path.strip_prefix(&place).unwrap_or(&it.path).to_owned());
    let files = files.collect::<BTreeSet<_>>().into_iter().collect();
    Some(Item { at: discard.at, source: Source::Discard(discard), place, files, preview: None })
}

impl Item {
    /// Its first files, each with the root of its checkout and the saved version.
    fn candidates(&self) -> Vec<(PathBuf, PathBuf, Version)> {
        match &self.source {
            Source::Rescue(rescue) => {
                let files = rescue.files.iter().take(MOST_PREVIEWED);
                files
                    .map(|it| (self.place.clone(), self.place.join(&it.path), it.version.clone()))
                    .collect()
            }
            Source::Discard(discard) => {
                let losses = discard.losses.iter().take(MOST_PREVIEWED);
                losses
                    .filter_map(|it| Some((it.root.clone(), it.path.clone(), it.before.clone()?)))
                    .collect()
            }
        }
    }
}

fn preview(history: &History, path: &Path, version: &Version) -> Option<String> {
    let saved = history.get(Some(version)).ok().filter(Content::is_text)?;
    let today = Content::at(path, history.limits.max_file).unwrap_or_default();
    let today: BTreeSet<_> = today.bytes.lines().collect();
    let lines = || saved.bytes.lines().filter(|line| !line.trim_ascii().is_empty());
    let line = lines().find(|line| !today.contains(line)).or_else(|| lines().next())?;
    Some(cut(&line.trim_ascii().to_str_lossy(), LONGEST_PREVIEW_CHARS))
}
