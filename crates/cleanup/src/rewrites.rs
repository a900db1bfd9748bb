//! Carries out what the history has planned for some files, and records that in the history.

use std::path::{Path, PathBuf};

use mopup_base::time::Timestamp;
use mopup_core::claims::manual::{acting_writer, exclusive_reason};
use mopup_core::claims::{ClaimFolder, File};
use mopup_core::{Context, Result, history, ledger};
use mopup_history::{Origin, Plan, Rewrite, Role};

use crate::destroy;

/// Those of `paths` that someone else holds exclusively, each with the reason.
pub fn held(
    context: &Context,
    paths: impl Iterator<Item = PathBuf>,
) -> Result<Vec<(PathBuf, String)>> {
    let mut own = ledger::enclosing_sessions(context);
    own.push(acting_writer(context, None)?.session);
    let (mut held, mut known) = (Vec::new(), None);
    for path in paths {
        let File { area, key, .. } = File::at(&path);
        let claims = match known.take_if(|(root, _)| *root == area.root()) {
            Some((_, claims)) => claims,
            None => ClaimFolder::of(context, &area).claims_here()?,
        };
        let mut others = claims.iter().filter(|posted| !own.contains(&posted.party.session.id));
        let reason =
            others.find_map(|it| Some(exclusive_reason(&it.party, it.exclusive_on(&key)?)));
        held.extend(reason.map(|reason| (path, reason)));
        known = Some((area.root().to_owned(), claims));
    }
    Ok(held)
}

/// Turns the rewrites of held files into conflicts. Both halves of a rename stand or fall together.
pub fn honour_holds(context: &Context, plan: &mut Plan) -> Result<()> {
    for (path, reason) in held(context, plan.rewrites.iter().map(|it| it.path.clone()))? {
        let is_it = |it: &&Rewrite| it.path == path;
        let other = plan.rewrites.iter().find(is_it).and_then(|it| it.moves_to.clone());
        plan.rewrites.retain(|it| {
            it.path != path
                && it.moves_to.as_ref() != Some(&path)
                && Some(&it.path) != other.as_ref()
        });
        plan.conflicts.push((path, reason));
    }
    Ok(())
}

/// Leaves in `plan` the rewrites that were made. Returns the id under which they can be undone.
pub fn carry_out(context: &Context, tool: &str, plan: &mut Plan) -> String {
    let origin = origin(context, tool);
    // A file may have to make way for a folder. One that is renamed goes only once its lines are safe.
    plan.rewrites.sort_by_key(|it| (it.moves_to.is_some(), it.to.mode.is_some()));
    let paths: Vec<_> = plan.rewrites.iter().map(|it| it.path.clone()).collect();
    history::own_write(context, &origin, &paths, || {
        let Plan { rewrites, conflicts } = plan;
        rewrites.retain(|Rewrite { path, from, to, moves_to }| {
            if conflicts.iter().any(|(failed, _)| Some(failed) == moves_to.as_ref()) {
                return false;
            }
            let written = destroy::rewrite(path, from, to);
            if written.is_ok() && to.mode.is_none() {
                remove_empty_folders(path);
            }
            written.map_err(|error| conflicts.push((path.clone(), error.to_string()))).is_ok()
        });
        rewrites.iter().map(|it| it.path.clone()).collect()
    });
    origin.call
}

/// For a write of mopup's own, which makes nobody an author.
pub fn origin(context: &Context, tool: &str) -> Origin {
    let began = Timestamp::now();
    Origin {
        writer: history::caller(context),
        call: Origin::call_id(&[tool, &began.0.to_string(), &std::process::id().to_string()]),
        tool: Some(tool.to_owned()),
        role: Role::Moves,
        began,
        ..Origin::default()
    }
}

/// As git does. Outside a checkout nothing says how far up that may go.
pub fn remove_empty_folders(deleted: &Path) {
    let (file, here) = (File::at(deleted), std::env::current_dir().unwrap_or_default());
    let inside = |folder: &&Path| file.area.checkout.is_some() && *folder != file.area.root();
    let mut folders = deleted.ancestors().skip(1).take_while(inside).take_while(|it| *it != here);
    let _ = folders.try_for_each(std::fs::remove_dir);
}
