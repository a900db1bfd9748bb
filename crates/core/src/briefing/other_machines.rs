//! The part of a briefing that is about other machines.
//!
//! The first session on a machine starts before there is a copy. It gets this part by mail, as soon
//! as there is one.

use std::collections::BTreeSet;
use std::path::PathBuf;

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

fn waiting_path(context: &Context, repository: &str) -> PathBuf {
    remote::folder(context, repository).join("waiting.json")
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
        context.store().update(&waiting_path(context, &repository), |waiting| {
            let Waiting { writers } = waiting.get_or_insert_default();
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
    let path = waiting_path(context, repository);
    if !path.exists() {
        return Ok(());
    }
    let waiting = context.store().update(&path, Option::<Waiting>::take)?.unwrap_or_default();
    let Some(text) = section(context, repository, None)? else { return Ok(()) };
    waiting.writers.iter().try_for_each(|writer| mail::send(context, writer, text.clone()))
}

fn section(
    context: &Context,
    repository: &str,
    as_of: Option<Timestamp>,
) -> Result<Option<String>> {
    let overview = context.store().read_or_set_aside(&Overview::path(context, repository))?;
    let current = overview.filter(|overview: &Overview| overview.expires > Timestamp::now());
    let age = as_of.map(|fetched| format!(" (as of {})", fetched.ago())).unwrap_or_default();
    Ok(current.map(|Overview { lines, .. }| {
        format!(
            "others are working in this repository on other machines{age}:\n{lines}\n\
             Expect merge conflicts in their files, and leave their exclusive claims alone."
        )
    }))
}
