//! Which places and files a command about the history concerns.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mopup_git::Checkout;

use super::open::open;
use super::requests::Request;
use super::telling::ignored;
use crate::protocol::Writer;
use crate::{Context, Result};

/// The places to scan before answering about `paths`, or else the folder `here`. A plain folder that no
/// agent has worked in is not among them: asking must not store it.
pub fn places_around(context: &Context, here: &Path, paths: &[PathBuf]) -> BTreeSet<PathBuf> {
    let history = open(context);
    let folders = paths.iter().map(PathBuf::as_path).chain(paths.is_empty().then_some(here));
    let in_checkouts = folders.clone().filter_map(Checkout::containing_resolved).map(|it| it.root);
    let mut places: BTreeSet<_> = in_checkouts.collect();
    // A repository that was removed is no checkout any more.
    let gone: Vec<_> = paths.iter().filter(|path| !path.exists()).cloned().collect();
    places.extend(
        (!gone.is_empty()).then(|| history.roots(&gone).ok()).flatten().into_iter().flatten(),
    );
    places.extend(
        folders
            .flat_map(Path::ancestors)
            .filter(|it| history.has_scanned(it))
            .take(1)
            .map(Path::to_owned),
    );
    places.extend(history.watches_outside().then(PathBuf::new));
    let waiting = Request::all(context, "").unwrap_or_default().into_iter();
    places
        .extend(waiting.filter(|(_, request)| request.is_due()).map(|(_, request)| request.place));
    places
}

/// The files for a patch: those among or below `paths`, or else those of the checkout or folder
/// `here`. An ignored file has to be named. With no `paths`, also the other checkouts in
/// which `writer` has written what is uncommitted.
pub fn uncommitted_files(
    context: &Context,
    here: &Path,
    paths: &[PathBuf],
    writer: Option<&Writer>,
) -> Result<(Vec<PathBuf>, BTreeSet<PathBuf>)> {
    let (history, checkout) = (open(context), Checkout::containing_resolved(here));
    let is_here = |(root, path): &(PathBuf, PathBuf)| match &checkout {
        _ if !paths.is_empty() => true,
        Some(checkout) => *root == checkout.root,
        None => path.starts_with(here),
    };
    let (mut files, others): (Vec<_>, Vec<_>) =
        history.uncommitted(paths)?.into_iter().partition(is_here);
    let ignored = ignored(files.iter().map(|(root, path)| (root, path)));
    files.retain(|(_, path)| !ignored.contains(path) || paths.contains(path));

    let mut elsewhere = BTreeSet::new();
    for (root, path) in others.into_iter().filter(|(root, _)| root.is_dir()) {
        let Some(writer) = writer.filter(|_| !elsewhere.contains(&root)) else { continue };
        let changes = history.changes(&[path])?;
        if changes.iter().filter_map(|it| it.origin.writer.as_ref()).any(|it| writer.includes(it)) {
            elsewhere.insert(root);
        }
    }
    Ok((files.into_iter().map(|(_, path)| path).collect(), elsewhere))
}
