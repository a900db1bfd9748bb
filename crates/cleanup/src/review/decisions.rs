//! What a person decided about an item. A decision holds until the item's facts change.

use std::time::Duration;

use mopup_base::journal::{Entry, Logged};
use mopup_base::time::{DAY, Timestamp};
use mopup_core::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Item;

/// A decision about an item that has not been seen for this long is dropped.
const UNSEEN_FOR: Duration = DAY.saturating_mul(90);

#[derive(Serialize, Deserialize)]
struct Decision {
    facts: String,
    /// `None` for as long as the facts stay the same.
    until: Option<Timestamp>,
    seen: Timestamp,
}
mopup_base::stored!(Decision, in "decisions", version 1);

/// Takes the item off the queue, for `span` or else for good.
pub fn leave(context: &Context, item: &Item, span: Option<Duration>) -> Result<()> {
    let now = Timestamp::now();
    let decision =
        Decision { facts: item.facts.clone(), until: span.map(|span| now + span), seen: now };
    context.store().slot(&item.id).save(&decision)?;
    let entry =
        Entry::of(Logged::Reviewed, &item.reason).with("item", &item.id).with("name", &item.name);
    context.log(entry.with("choice", if span.is_some() { "snooze" } else { "keep" }));
    Ok(())
}

pub(super) fn is_decided(context: &Context, item: &Item) -> Result<bool> {
    let slot = context.store().slot::<Decision>(&item.id);
    let Some(decision) = slot.load()? else { return Ok(false) };
    let stands =
        decision.facts == item.facts && decision.until.is_none_or(|until| Timestamp::now() < until);
    if stands && !decision.seen.is_within(DAY) {
        slot.save(&Decision { seen: Timestamp::now(), ..decision })?;
    }
    Ok(stands)
}

pub fn expire(context: &Context) -> Result<()> {
    context.store().expire(|decision: &Decision, _| decision.seen.elapsed() > UNSEEN_FOR)
}
