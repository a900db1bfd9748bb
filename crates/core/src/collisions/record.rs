//! Has the judge decide, and writes the verdict on the writer's claim.
//!
//! Reading the neighbours' claims and reserving a file must be one step, or two writers could both
//! pass. That step holds the repository's lock, and no program runs during it.

use std::collections::BTreeSet;

use mopup_base::journal::{Entry, Logged};
use mopup_git as git;

use super::facts::{Place, Surroundings};
use super::judge::{self, Verdict};
use crate::claims::{Claim, ClaimFolder, Posted};
use crate::ledger::Party;
use crate::protocol::{Denial, Reply};
use crate::remote::Seen;
use crate::{Context, Result};

/// A warning that cannot be written down is an error and not a denial, or the repeat would be
/// stopped too.
pub fn verdict(
    context: &Context,
    me: &Party,
    places: &[Place],
    reply: &mut Reply,
) -> Result<Option<Denial>> {
    if let Some(denial) = judge::denial(&judge::refusals(places)) {
        return Ok(Some(denial));
    }
    let mut warnings = Vec::new();
    for place in places {
        match verdict_in(context, me, place, !warnings.is_empty())? {
            Verdict::Refuse(objections) => return Ok(judge::denial(&objections)),
            Verdict::Warn(objections) => warnings.extend(objections),
            Verdict::Pass { repeated, note } => {
                if let Some(objection) = repeated {
                    let entry =
                        Entry::of(Logged::Retried, objection.reason).session(&me.writer.session);
                    context.log(entry.with("rule", objection.rule));
                }
                note.into_iter().for_each(|note| reply.tell_model(note));
            }
        }
    }
    Ok(judge::denial(&warnings))
}

fn verdict_in(context: &Context, me: &Party, place: &Place, is_stopped: bool) -> Result<Verdict> {
    let (folder, settings) = (ClaimFolder::of(context, &place.area), &place.area.settings(context));
    let remote = &Seen::of(context, &place.area, &place.files);
    let keys: Vec<_> = place.files.iter().map(|file| file.key.as_str()).collect();
    let mut uncommitted = None;
    loop {
        let lock = folder.lock()?;
        let mut mine = folder.claim_of(&me.writer)?;
        let mut claims =
            if keys.is_empty() { Vec::new() } else { folder.concerning(&keys, &me.writer)? };
        claims.retain(|other| other.is_here || other.claim.root.is_dir());
        if uncommitted.is_none() && needs_git(&mine, &claims, place) {
            drop(lock);
            uncommitted = Some(uncommitted_in(context, place));
            continue;
        }
        let around =
            Surroundings { settings, remote, claims, uncommitted: uncommitted.unwrap_or_default() };
        let verdict = judge::decide(me, &mut mine, place, &around, is_stopped);
        if !matches!(verdict, Verdict::Refuse(_)) {
            folder.post(&lock, &mut mine)?;
        }
        return Ok(verdict);
    }
}

pub fn needs_git(mine: &Claim, claims: &[Posted], place: &Place) -> bool {
    place.files.iter().any(|file| !judge::crash_suspects(mine, claims, file).is_empty())
}

pub fn uncommitted_in(context: &Context, Place { area, files, .. }: &Place) -> BTreeSet<String> {
    let pathspecs = git::literals_if_few(files.iter().map(|file| &file.relative));
    let changes = context.or_warn(git::status(area.root(), &pathspecs)).unwrap_or_default();
    changes.iter().map(|change| area.key(&change.path)).collect()
}
