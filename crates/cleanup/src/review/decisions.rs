//! What a person decided about an item. A decision holds until the item's facts change.

use std::time::Duration;

use mopup_base::journal::Entry;
use mopup_base::time::{DAY, Timestamp};
use mopup_core::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Item;

const DECISIONS: &str = "decisions";
/// A decision about an item that has not been seen for this long is dropped.
const UNSEEN_FOR: Duration = DAY.saturating_mul(90);

#[derive(Serialize, Deserialize)]
struct Decision {
    facts: String,
    /// `None` for as long as the facts stay the same.
    until: Option<Timestamp>,
    seen: Timestamp,
}

/// Takes the item off the queue, for `span` or else for good.
pub fn leave(context: &Context, item: &Item, span: Option<Duration>) -> Result<()> {
    let (store, now) = (context.store(), Timestamp::now());
    let decision =
        Decision { facts: item.facts.clone(), until: span.map(|span| now + span), seen: now };
    store.write(&store.record(DECISIONS, &item.id), &decision)?;
    let entry =
        Entry::new("reviewed", &item.reason).with("item", &item.id).with("name", &item.name);
    context.log(entry.with("choice", if span.is_some() { "snooze" } else { "keep" }));
    Ok(())
}

pub(super) fn is_decided(context: &Context, item: &Item) -> Result<bool> {
    let store = context.store();
    let path = store.record(DECISIONS, &item.id);
    let Some(decision) = store.read_or_set_aside::<Decision>(&path)? else { return Ok(false) };
    let stands =
        decision.facts == item.facts && decision.until.is_none_or(|until| Timestamp::now() < until);
    if stands && !decision.seen.is_within(DAY) {
        store.write(&path, &Decision { seen: Timestamp::now(), ..decision })?;
    }
    Ok(stands)
}

pub fn expire(context: &Context) -> Result<()> {
    let store = context.store();
    for path in store.list(&store.path(DECISIONS))? {
        if store
            .read_or_set_aside::<Decision>(&path)?
            .is_some_and(|old| old.seen.elapsed() > UNSEEN_FOR)
        {
            store.remove(&path)?;
        }
    }
    Ok(())
}
