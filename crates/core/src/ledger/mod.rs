//! Who is who: clients own processes, sessions come and go inside them, and writers own claims.

mod agent;
mod caller;
mod client;
mod occupants;
mod party;
mod session;

pub use agent::{Agent, Membership};
pub use caller::{
    CLAUDE_PID, CLAUDE_PROJECT, CLAUDE_SESSION, CODEX_SESSION, RUN_SESSION, calling_client,
    enclosing_sessions,
};
pub use client::{CLIENTS, Client};
use mopup_base::store;
use mopup_os::ProcessId;
pub use occupants::{Whereabouts, live_sessions, whereabouts};
pub use party::{Party, Standing};
use serde::{Deserialize, Serialize};
pub use session::{Ending, Session};

use crate::hook::{Event, Kind};
use crate::{Context, Result};

/// A session, or one of its subagents.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Writer {
    pub session: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
}

impl Writer {
    pub fn main(session: &str) -> Self {
        Self { session: session.to_owned(), agent: None }
    }

    pub fn key(&self) -> String {
        store::key(&[&self.session, self.agent.as_deref().unwrap_or_default()])
    }
}

/// Notes `event` in the ledger, and returns its writer as it now stands. It writes only when
/// something changed, so several hooks may call it for one event.
pub fn note(context: &Context, event: &Event) -> Result<Party> {
    note_from(context, event, calling_client(context, &event.writer.session))
}

/// The same for an event whose client is known already.
pub fn note_from(context: &Context, event: &Event, client: Option<ProcessId>) -> Result<Party> {
    let session = Session::note(context, event, client.as_ref())?;
    if let Some(client) = &client {
        Client::note(context, event, client, &session)?;
    }
    // The client also reports the end of internal work, which has no type and never started.
    let is_internal = event.kind == Kind::SubagentStop && event.agent_type.as_deref() == Some("");
    let agent = match &event.writer.agent {
        Some(_) if !is_internal => Some(Agent::note(context, event, client.as_ref())?),
        _ => None,
    };
    Ok(Party::calling(event.writer.clone(), session, agent))
}
