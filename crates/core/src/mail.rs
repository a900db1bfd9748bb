//! Messages that wait for a writer's next hook, and a record of what a session has been told.

use std::collections::BTreeSet;

use mopup_base::store;
use serde::{Deserialize, Serialize};

use crate::protocol::{Reply, Writer};
use crate::{Context, Result};

pub(crate) const MAIL: &str = "mail";
pub(crate) const TOLD: &str = "told";
const MOST_WAITING: usize = 20;
const MOST_REMEMBERED: usize = 2_000;

#[derive(Default, Serialize, Deserialize)]
struct Mailbox {
    messages: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct Told {
    topics: BTreeSet<String>,
}

/// Leaves `message` for the model of `to`, which sees it with its next tool call.
pub fn send(context: &Context, to: &Writer, message: String) -> Result<()> {
    let store = context.store();
    store.update(&store.record(MAIL, &to.key()), |mailbox: &mut Option<Mailbox>| {
        let messages = &mut mailbox.get_or_insert_default().messages;
        messages.retain(|waiting| *waiting != message);
        messages.push(message);
        messages.drain(..messages.len().saturating_sub(MOST_WAITING));
    })
}

/// Hands what waits for `writer` to its model.
pub fn deliver(context: &Context, writer: &Writer, reply: &mut Reply) -> Result<()> {
    let store = context.store();
    let path = store.record(MAIL, &writer.key());
    if path.exists() {
        let mailbox = store.update(&path, Option::<Mailbox>::take)?;
        mailbox
            .unwrap_or_default()
            .messages
            .into_iter()
            .for_each(|message| reply.tell_model(message));
    }
    Ok(())
}

/// Notes that the session is told of `topic`. False if it had been told already.
pub fn note_if_news(context: &Context, session: &str, topic: &str) -> Result<bool> {
    let store = context.store();
    let (path, topic) = (store.record(TOLD, &store::key(&[session])), store::key(&[topic]));
    if store.read_or_set_aside::<Told>(&path)?.is_some_and(|told| told.topics.contains(&topic)) {
        return Ok(false);
    }
    store.update(&path, |told: &mut Option<Told>| {
        let topics = &mut told.get_or_insert_default().topics;
        if topics.len() >= MOST_REMEMBERED {
            topics.clear();
        }
        topics.insert(topic)
    })
}
