//! A claim together with its writer, and the one answer to "does it cover this file?".

use std::path::PathBuf;
use std::sync::OnceLock;

use mopup_base::pattern::Pattern;
use mopup_base::time::Timestamp;

use super::{Claim, Hold, Mark, Reservation};
use crate::ledger::{Party, Standing};
use crate::protocol::Product;
use crate::resume::Resume;
use crate::{Context, Result};

/// A claim, with its writer as it stands now.
#[derive(Clone, Debug)]
pub struct Posted {
    pub claim: Claim,
    pub party: Party,
    /// False for a claim in another worktree of the repository.
    pub is_here: bool,
    pub(super) path: PathBuf,
    /// The glob of each hold, compiled when it is first needed.
    patterns: OnceLock<Vec<Option<Pattern>>>,
}

impl Posted {
    pub(super) fn new(
        context: &Context,
        mut claim: Claim,
        path: PathBuf,
        is_here: bool,
    ) -> Result<Self> {
        let party = Party::load(context, &claim.writer)?;
        // A write that the user has refused is not under way, though no hook has said so.
        let latest = claim.reserved.values().filter(|it| it.stands(&party)).map(|it| it.at).max();
        let stop = latest.and_then(|since| Resume::first_stop(context, &claim.writer, since));
        if stop.is_some_and(|stop| stop.was_running == Some(false)) {
            claim.reserved.clear();
        }
        Ok(Self { path, ..Self::of(party, claim, is_here) })
    }

    pub(crate) fn of(party: Party, claim: Claim, is_here: bool) -> Self {
        Self { claim, party, is_here, path: PathBuf::new(), patterns: OnceLock::new() }
    }

    /// Changes the claim as it is stored now. `None` if it has gone.
    pub fn amend<R>(
        &self,
        context: &Context,
        change: impl FnOnce(&mut Claim) -> R,
    ) -> Result<Option<R>> {
        let store = context.store();
        let _lock = store.lock_shard(self.path.parent().unwrap_or(&self.path))?;
        let slot = store.slot_at(self.path.clone());
        let Some(mut claim) = slot.load()? else {
            return Ok(None);
        };
        let result = change(&mut claim);
        slot.save(&claim).map(|()| Some(result))
    }

    /// Whether its writer is a live neighbour of `me` in this very checkout.
    pub fn is_beside(&self, me: &Party) -> bool {
        self.is_here && self.party.standing.is_live() && self.party.is_neighbour_of(me)
    }

    /// Whether its writer is a neighbour of `me`, live or not, that has written or holds something.
    pub(crate) fn has_neighbours_work(&self, me: &Party) -> bool {
        let Self { claim, party, .. } = self;
        !(claim.files.is_empty() && claim.holds.is_empty()) && party.is_neighbour_of(me)
    }

    /// Whether what only changed while its writer was at work counts as written. A program under
    /// `mopup run` has no other way to claim a file. For anyone else it is a guess, and stops nobody.
    pub(crate) fn trusts_scans(&self) -> bool {
        self.party.session.product == Product::Run
    }

    /// Every way in which the claim covers the file called `key` now, writes before holds.
    pub fn touches(&self, key: &str) -> impl Iterator<Item = Touch<'_>> {
        let Self { claim, party, .. } = self;
        let reserved = claim.reserved.get(key).filter(|reserved| reserved.stands(party));
        let patterns =
            self.patterns.get_or_init(|| claim.holds.iter().map(Hold::pattern).collect());
        let held = claim.holds.iter().zip(patterns).filter(|(hold, pattern)| {
            hold.covers(pattern.as_ref(), key) && hold.expires > Timestamp::now()
        });
        let held = held.map(|(hold, _)| Touch {
            how: Touched::Held(hold),
            at: hold.since,
            stamp: hold.since.0,
        });
        claim.mark(key).map(Touch::from).into_iter().chain(reserved.map(Touch::from)).chain(held)
    }

    /// The exclusive hold that covers the file called `key`, while its writer lives.
    pub fn exclusive_on(&self, key: &str) -> Option<&Hold> {
        self.touches(key).find_map(Touch::exclusive).filter(|_| self.party.standing.is_live())
    }

    /// What a writer that has crashed last did to the file called `key`.
    pub(crate) fn write_before_crash(&self, key: &str) -> Option<Touch<'_>> {
        let Self { claim, party, .. } = self;
        if party.standing != Standing::Crashed || claim.has_expired() {
            return None;
        }
        let under_way = claim.reserved.get(key).filter(|reserved| reserved.turn == party.turn());
        under_way.map(Touch::from).or(claim.mark(key).map(Touch::from))
    }
}

/// One way in which a claim covers a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch<'a> {
    pub how: Touched<'a>,
    pub at: Timestamp,
    /// Tells it from the writer's other touches.
    pub(crate) stamp: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Touched<'a> {
    Wrote,
    /// It changed while a command of the writer ran.
    Inferred,
    /// The write has passed the checker, and has not been reported done.
    Writing,
    Held(&'a Hold),
}

impl<'a> Touch<'a> {
    pub fn exclusive(self) -> Option<&'a Hold> {
        match self.how {
            Touched::Held(hold) if hold.exclusive => Some(hold),
            _ => None,
        }
    }
}

impl From<Mark<'_>> for Touch<'_> {
    fn from(Mark { at, stamp, inferred, .. }: Mark) -> Self {
        Self { how: if inferred { Touched::Inferred } else { Touched::Wrote }, at, stamp }
    }
}

impl From<&Reservation> for Touch<'_> {
    fn from(reserved: &Reservation) -> Self {
        Self { how: Touched::Writing, at: reserved.at, stamp: reserved.stamp }
    }
}
