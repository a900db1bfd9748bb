//! What a session's status line shows. It reads a few records, and starts no program.

use std::collections::BTreeSet;
use std::path::Path;

use mopup_base::paths;

use crate::claims::{Area, ClaimFolder, Posted};
use crate::ledger::Party;
use crate::protocol::Writer;
use crate::{Context, Result};

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Glance {
    /// Other live sessions in the same checkout.
    pub neighbours: usize,
    /// Files that the session has written, and that a neighbour has written too, here or in another worktree, or holds.
    pub conflicts: usize,
}

pub fn glance(context: &Context, session: &str, cwd: &Path) -> Result<Glance> {
    let (cwd, me) = (paths::resolve(cwd), Party::load(context, &Writer::main(session))?);
    let area = Area::containing(&cwd);
    let mut claims = ClaimFolder::of(context, &area).claims()?;
    claims.retain(|it| it.party.standing.is_live() && !it.claim.has_expired());
    let (others, own): (Vec<Posted>, Vec<Posted>) =
        claims.into_iter().partition(|it| it.party.is_neighbour_of(&me));
    let is_near = |it: &&Posted| {
        it.is_here && (area.checkout.is_some() || paths::resolve(&it.party.session.cwd) == cwd)
    };
    let running = others.iter().filter(is_near).filter(|it| !it.party.session.is_parked());
    let written: BTreeSet<_> =
        own.iter().filter(|it| it.is_here).flat_map(|it| it.claim.files.keys()).collect();
    Ok(Glance {
        neighbours: running.map(|it| &it.party.session.id).collect::<BTreeSet<_>>().len(),
        conflicts: written
            .into_iter()
            .filter(|key| others.iter().any(|it| it.touches(key).next().is_some()))
            .count(),
    })
}
