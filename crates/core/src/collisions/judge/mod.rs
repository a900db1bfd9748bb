//! Decides on a call from the facts and the clock. It reads and writes nothing.

mod lines;
mod objection;

mod threats;
mod writes;

#[cfg(test)]
mod tests;

pub use objection::{Objection, denial};
use objection::{is_first_repeat, stops};
pub use writes::obstacles;

use super::facts::{Place, Surroundings};
use crate::claims::Claim;
use crate::ledger::Party;

pub enum Verdict {
    /// The call is stopped every time.
    Refuse(Vec<Objection>),
    /// It is stopped this time.
    Warn(Vec<Objection>),
    Pass {
        /// What it was stopped for, if this is its first repeat.
        repeated: Option<Objection>,
        note: Option<String>,
    },
}

/// What stops the call every time, of that which can be told before any claim is looked at.
pub fn refusals(places: &[Place]) -> Vec<Objection> {
    let threats = places.iter().flat_map(|place| &place.threats);
    threats.flat_map(threats::object).filter(|objection| objection.topics.is_empty()).collect()
}

/// Decides on what the call does in `place`, and leaves the warnings or the reservations on `mine`.
/// Nothing is reserved for a call that `is_stopped` in another place.
pub fn decide(
    me: &Party,
    mine: &mut Claim,
    place: &Place,
    around: &Surroundings,
    is_stopped: bool,
) -> Verdict {
    let mut objections: Vec<_> = place.threats.iter().flat_map(threats::object).collect();
    let object = |file| writes::object(me, mine, around, file, place.intent(file));
    objections.extend(place.files.iter().filter_map(object));
    let (lasting, once): (Vec<_>, Vec<_>) =
        objections.into_iter().partition(|objection| objection.topics.is_empty());
    if !lasting.is_empty() {
        return Verdict::Refuse(lasting);
    }
    let (new, mut known): (Vec<_>, Vec<_>) =
        once.into_iter().partition(|objection| stops(objection, mine, me));
    if is_stopped || !new.is_empty() {
        return Verdict::Warn(new);
    }
    let mut files = place.files.clone();
    files.retain(|file| !file.never_collides(around.settings));
    writes::note_acquaintance(me, mine, around, &files);
    mine.reserve(&files, me);
    known.retain(|objection| is_first_repeat(objection, mine));
    Verdict::Pass {
        repeated: known.into_iter().next(),
        note: writes::heads_up(me, mine, &files, around),
    }
}
