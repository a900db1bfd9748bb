//! Keeps a landing off other people's work in the checkout that has the default branch.

use std::collections::BTreeSet;
use std::path::PathBuf;

use mopup_base::text::{list_paths, quote_path};
use mopup_core::claims::manual::exclusive_reason;
use mopup_core::claims::{Area, ClaimFolder};
use mopup_core::protocol::Writer;
use mopup_core::{Context, Result, bail, failure};
use mopup_git::{Checkout, Contents};

use super::MOST_NAMED;

/// Fails if one of the `changed` files is uncommitted in `checkout`, or claimed exclusively there
/// by another session than `owner`'s.
pub(super) fn require_clear(
    context: &Context,
    checkout: &Checkout,
    changed: &BTreeSet<PathBuf>,
    owner: Option<&Writer>,
) -> Result<()> {
    let area = Area::of(checkout.clone());
    let mut claims = ClaimFolder::of(context, &area).claims_here()?;
    claims.retain(|posted| posted.party.standing.is_live());
    let is_owners = |writer: &Writer| owner.is_some_and(|owner| owner.session == writer.session);
    for posted in claims.iter().filter(|posted| !is_owners(&posted.claim.writer)) {
        for file in changed {
            if let Some(hold) = posted.exclusive_on(&area.key(file)) {
                let reason = exclusive_reason(&posted.party, hold);
                bail!("it changes {}. {reason}", quote_path(file));
            }
        }
    }
    let contents = Contents::of(context, checkout, None)?;
    let is_hit = |file: &&PathBuf| file.ancestors().any(|above| changed.contains(above));
    let hit: Vec<_> = contents.uncommitted().chain(&contents.precious).filter(is_hit).collect();
    if hit.is_empty() {
        return Ok(());
    }
    let writers = claims
        .iter()
        .filter(|posted| hit.iter().any(|file| posted.claim.mark(&area.key(file)).is_some()));
    let whose = match writers.map(|posted| posted.party.label()).collect::<Vec<_>>().join(" and ") {
        nobody if nobody.is_empty() => String::new(),
        labels => format!(" by {labels}"),
    };
    Err(failure!(
        "it would overwrite uncommitted work{whose} in {}: {}. Land again once that is committed",
        quote_path(&checkout.root),
        list_paths(hit, MOST_NAMED)
    ))
}
