//! Puts finished writes on their writer's claim.

use mopup_base::journal::{Entry, Logged};
use mopup_base::text::list_paths;

use super::{Area, ClaimFolder, File, Touched, by_area};
use crate::ledger::Party;
use crate::{Context, Result, mail};

/// Adds `files` to the writer's claims and renews those.
pub(crate) fn writes(context: &Context, me: &Party, files: Vec<File>) -> Result<()> {
    by_area(files).into_iter().try_for_each(|(area, files)| add(context, me, &area, &files, false))
}

/// Records changes that no guard saw coming. Where they hit a neighbour's files, both are told.
pub(crate) fn unforeseen(
    context: &Context,
    writer: &Party,
    area: &Area,
    files: Vec<File>,
    inferred: bool,
) -> Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    let keys: Vec<_> = files.iter().map(|file| file.key.as_str()).collect();
    for other in ClaimFolder::of(context, area).concerning(&keys, &writer.writer)? {
        let is_theirs =
            |file: &&File| other.touches(&file.key).any(|it| it.how != Touched::Writing);
        let hit: Vec<_> = files.iter().filter(is_theirs).map(|file| &file.relative).collect();
        if hit.is_empty() || !other.is_beside(writer) {
            continue;
        }
        let (names, me) = (list_paths(hit, 8), Party::load(context, &writer.writer)?.label());
        let to_them = format!(
            "{names} changed while a command of {me} ran. Read again before you edit or commit."
        );
        let to_me = format!(
            "{names} changed while your command ran, and {} is working there. Check that you have not undone its work.",
            other.party.label()
        );
        mail::send(context, &other.party.writer, to_them)?;
        mail::send(context, &writer.writer, to_me.clone())?;
        context.log(Entry::of(Logged::Overwritten, to_me).session(&writer.writer.session));
    }
    add(context, writer, area, &files, inferred)
}

fn add(context: &Context, me: &Party, area: &Area, files: &[File], inferred: bool) -> Result<()> {
    let settings = area.settings(context);
    let head = area.checkout.as_ref().and_then(|checkout| context.or_warn(checkout.head()));
    ClaimFolder::of(context, area).renew(&me.writer, |claim| {
        for file in files.iter().filter(|file| !file.never_collides(&settings)) {
            claim.add(file, head.as_ref(), inferred);
        }
    })
}
