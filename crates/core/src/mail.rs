//! Messages that wait for a writer's next hook, and a record of what a session has been told.

use std::collections::BTreeSet;

use mopup_base::store;
use serde::{Deserialize, Serialize};

use crate::protocol::{Reply, Writer};
use crate::{Context, Result};

const MOST_WAITING: usize = 20;
const MOST_REMEMBERED: usize = 2_000;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Mailbox {
    messages: Vec<String>,
}
mopup_base::stored!(Mailbox, in "mail", version 1);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Told {
    topics: BTreeSet<String>,
}
mopup_base::stored!(Told, in "told", version 1);

/// Leaves `message` for the model of `to`, which sees it with its next tool call.
pub fn send(context: &Context, to: &Writer, message: String) -> Result<()> {
    context.store().slot(&to.key()).change(|Mailbox { messages }| {
        messages.retain(|waiting| *waiting != message);
        messages.push(message);
        messages.drain(..messages.len().saturating_sub(MOST_WAITING));
    })
}

/// Hands what waits for `writer` to its model.
pub fn deliver(context: &Context, writer: &Writer, reply: &mut Reply) -> Result<()> {
    let mailbox: Option<Mailbox> = context.store().slot(&writer.key()).take()?;
    mailbox.unwrap_or_default().messages.into_iter().for_each(|message| reply.tell_model(message));
    Ok(())
}

pub(crate) fn was_told(context: &Context, session: &str, topic: &str) -> Result<bool> {
    let told = context.store().slot::<Told>(&store::key(&[session])).load()?;
    Ok(told.is_some_and(|told| told.topics.contains(&store::key(&[topic]))))
}

/// Notes that the session is told of `topic`. False if it had been told already.
pub fn note_if_news(context: &Context, session: &str, topic: &str) -> Result<bool> {
    if was_told(context, session, topic)? {
        return Ok(false);
    }
    context.store().slot(&store::key(&[session])).change(|Told { topics }| {
        if topics.len() >= MOST_REMEMBERED {
            topics.clear();
        }
        topics.insert(store::key(&[topic]))
    })
}
