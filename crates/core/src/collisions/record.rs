//! Has the judge decide, and writes the verdict on the writer's claim.
//!
//! Reading the neighbours' claims and reserving a file must be one step, or two writers could both
//! pass. That step holds the repository's lock, and no program runs during it.

use mopup_base::journal::{Entry, Logged};

use super::facts::{Place, Surroundings};
use super::gather;
use super::judge::{self, Verdict};
use crate::claims::ClaimFolder;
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
                    let denial = Denial { rule: objection.rule, message: objection.reason };
                    let entry = Entry::of(Logged::Retried, denial.for_journal());
                    context.log(entry.session(&me.writer.session).with("rule", denial.rule));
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
    let mut insides = None;
    loop {
        let lock = folder.lock()?;
        let mut mine = folder.claim_of(&me.writer)?;
        let mut claims =
            if keys.is_empty() { Vec::new() } else { folder.concerning(&keys, &me.writer)? };
        claims.retain(|other| other.is_here || other.claim.root.is_dir());
        if insides.is_none() && !gather::shared_files(me, place, &claims).is_empty() {
            drop(lock);
            insides = Some(gather::insides(context, me, place, &claims));
            continue;
        }
        let around =
            Surroundings { settings, remote, claims, insides: insides.unwrap_or_default() };
        let verdict = judge::decide(me, &mut mine, place, &around, is_stopped);
        if !matches!(verdict, Verdict::Refuse(_)) {
            folder.post(&lock, &mut mine)?;
        }
        return Ok(verdict);
    }
}
