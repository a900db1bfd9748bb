//! Whose uncommitted work a destructive step may hit, where its place or operands are not known.

use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_git::{self as git, Checkout, EVERYTHING};
use mopup_shell::Doubt;

use super::stakes::stakes;
use crate::Result;
use crate::claims::{Area, ClaimFolder, Posted};
use crate::collisions::facts::{Facts, Threat};
use crate::commands::{Command, target_of};
use crate::ledger::Party;

pub fn gather(command: &Command, me: &Party, facts: &mut Facts) -> Result<()> {
    let mut places: Vec<(Checkout, Vec<&Doubt>)> = Vec::new();
    for doubt in &command.asides.doubts {
        for checkout in checkouts(&command.event.cwd, doubt) {
            match places.iter_mut().find(|(known, _)| *known == checkout) {
                Some((_, doubts)) => doubts.push(doubt),
                None => places.push((checkout, vec![doubt])),
            }
        }
    }
    for (checkout, doubts) in places {
        let area = Area::of(checkout);
        let claims = ClaimFolder::of(command.context, &area).claims_here()?;
        if claims.iter().any(|posted| posted.has_neighbours_work(me)) {
            let changed = git::status(area.root(), EVERYTHING)?.into_iter().map(|it| it.path);
            let may_hit = |file: &PathBuf| {
                doubts.iter().any(|it| may_hit(command, it, &area.root().join(file)))
            };
            about(command, me, &area, &claims, &Vec::from_iter(changed.filter(may_hit)), facts)?;
        }
    }
    Ok(())
}

/// Notes that the command may destroy some of `files`.
pub fn about(
    command: &Command,
    me: &Party,
    area: &Area,
    claims: &[Posted],
    files: &[PathBuf],
    facts: &mut Facts,
) -> Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    let (mut stakes, _) = stakes(command.context, me, area, claims, files, false)?;
    stakes.retain(|stake| stake.owner.standing != crate::ledger::Standing::Ended);
    if !stakes.is_empty() {
        facts.at(area).threats.push(Threat::Doubt { call: command.text.to_owned(), stakes });
    }
    Ok(())
}

/// The start of a path, with the links in its whole folders resolved, and the innermost of those.
fn resolved(start: &str) -> (String, PathBuf) {
    let (folder, rest) = start.rsplit_once('/').unwrap_or((start, ""));
    let folder = paths::resolve(Path::new(&format!("{folder}/")));
    (format!("{}/{rest}", paths::encode_with_slashes(&folder).trim_end_matches('/')), folder)
}

fn checkouts(cwd: &Path, doubt: &Doubt) -> Vec<Checkout> {
    let start = match doubt {
        Doubt::Among(write) => return Vec::from_iter(Checkout::containing(&write.path)),
        Doubt::Files { start, folder: Some(folder), .. } if start.is_empty() => {
            return Vec::from_iter(Checkout::containing(folder));
        }
        Doubt::Files { start, .. } | Doubt::Checkout(start) => start,
    };
    let here = Checkout::containing(cwd);
    if start.is_empty() || start.contains('\0') {
        return Vec::from_iter(here.filter(|_| start.is_empty()));
    }
    let (start, folder) = resolved(start);
    let all = here.iter().flat_map(|here| here.main().into_iter().chain(here.linked()));
    let fitting: Vec<_> =
        all.filter(|it| paths::encode_with_slashes(&it.root).starts_with(&start)).collect();
    if fitting.is_empty() {
        Vec::from_iter(Checkout::containing_resolved(&folder))
    } else {
        fitting
    }
}

fn may_hit(command: &Command, doubt: &Doubt, file: &Path) -> bool {
    match doubt {
        Doubt::Files { start, end, .. } => {
            (start.is_empty() || paths::encode_with_slashes(file).starts_with(&resolved(start).0))
                && file.ancestors().any(|it| paths::encode_with_slashes(it).ends_with(end))
        }
        Doubt::Among(write) => {
            file.strip_prefix(target_of(write)).is_ok_and(|below| command.covers(write, below))
        }
        Doubt::Checkout(_) => true,
    }
}
