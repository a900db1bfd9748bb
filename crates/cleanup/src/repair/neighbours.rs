//! Whose work a file is, as far as the claims tell.

use std::path::Path;

use mopup_base::text::quote_path;
use mopup_core::claims::{Area, ClaimFolder, Posted, Touched};
use mopup_core::ledger::Party;
use mopup_core::protocol::Writer;
use mopup_core::{Context, Result, ledger};
use mopup_git::Checkout;

pub struct Neighbours {
    area: Area,
    claims: Vec<Posted>,
    caller: Option<Party>,
}

/// The session from whose shell this runs, if any.
pub fn calling_session(context: &Context) -> Option<String> {
    ledger::enclosing_sessions(context).into_iter().next()
}

impl Neighbours {
    pub fn in_checkout(context: &Context, checkout: &Checkout) -> Result<Self> {
        let area = Area::of(checkout.clone());
        let claims = ClaimFolder::of(context, &area).claims_here()?;
        let load = |id: String| Party::load(context, &Writer::main(&id));
        let caller = calling_session(context).map(load).transpose()?;
        Ok(Self { area, claims, caller })
    }

    /// A sentence about a live neighbour whose claim has `path`, which is relative to the checkout.
    pub fn claimant(&self, path: &Path) -> Option<String> {
        let key = self.area.key(path);
        let has_it = |posted: &&Posted| {
            let party = &posted.party;
            let is_family = self.caller.as_ref().is_some_and(|me| !me.is_neighbour_of(party));
            // A shell does not tell which subagent it belongs to, so each may be a neighbour.
            let is_callers = is_family && party.writer.agent.is_none();
            let counts = posted.touches(&key).any(|it| !(is_family && it.how == Touched::Inferred));
            party.standing.is_live() && !is_callers && counts
        };
        let posted = self.claims.iter().find(has_it)?;
        Some(format!("{} has a claim on {}", posted.party.label(), quote_path(path)))
    }

    /// Whether the empty file is as a session, live or not, knowingly wrote it.
    pub fn emptied_on_purpose(&self, path: &Path) -> bool {
        let file = self.area.file(path.to_owned());
        let mut marks = self.claims.iter().filter_map(|posted| posted.claim.files.get(&file.key));
        marks.any(|mark| !mark.inferred && file.changed().is_some_and(|changed| mark.at >= changed))
    }
}
