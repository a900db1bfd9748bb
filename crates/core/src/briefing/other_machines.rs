//! The part of a briefing that is about other machines.
//!
//! The first session on a machine starts before there is a copy. It gets this part by mail, as soon
//! as there is one.

use std::collections::BTreeSet;

use mopup_base::store::Slot;
use mopup_base::time::Timestamp;
use serde::{Deserialize, Serialize};

use crate::claims::Area;
use crate::protocol::Writer;
use crate::remote::Link;
use crate::remote::shards::Overview;
use crate::{Context, Result, mail, remote};

/// While the server is down, no more writers than this wait for it.
const MOST_WAITING: usize = 200;

#[derive(Default, Serialize, Deserialize)]
struct Waiting {
    writers: BTreeSet<Writer>,
}
mopup_base::stored!(Waiting, in remote::REMOTE, version 1);

fn waiting<'a>(context: &'a Context, repository: &str) -> Slot<'a, Waiting> {
    context.store().slot_at(remote::folder(context, repository).join("waiting.json"))
}

/// What to tell `writer`, who has just arrived in `area`. It also starts the keeper.
pub(crate) fn for_arrival(
    context: &Context,
    area: &Area,
    writer: &Writer,
) -> Result<Option<String>> {
    if !remote::is_on(context) || area.checkout.is_none() {
        return Ok(None);
    }
    let repository = area.repository_key();
    let followed = Link::load(context)?.repositories.remove(&repository).unwrap_or_default();
    if !followed.is_fresh() {
        waiting(context, &repository).change(|Waiting { writers }| {
            if writers.len() < MOST_WAITING {
                writers.insert(writer.clone());
            }
        })?;
    }
    remote::wake(context);
    section(context, &repository, followed.fetched.filter(|_| !followed.is_fresh()))
}

/// Briefs those who arrived while the copy was missing or stale.
pub fn catch_up(context: &Context, repository: &str) -> Result<()> {
    let Some(waiting) = waiting(context, repository).take()? else { return Ok(()) };
    let Some(text) = section(context, repository, None)? else { return Ok(()) };
    waiting.writers.iter().try_for_each(|writer| mail::send(context, writer, text.clone()))
}

fn section(
    context: &Context,
    repository: &str,
    as_of: Option<Timestamp>,
) -> Result<Option<String>> {
    let overview = context.store().slot_at(Overview::path(context, repository)).load()?;
    let current = overview.filter(|overview: &Overview| overview.expires > Timestamp::now());
    let age = as_of.map(|fetched| format!(" (as of {})", fetched.ago())).unwrap_or_default();
    Ok(current.map(|Overview { lines, .. }| {
        format!(
            "others are working in this repository on other machines{age}:\n{lines}\n\
             Expect merge conflicts in their files, and leave their exclusive claims alone."
        )
    }))
}
