//! Who is who: clients own processes, sessions come and go inside them, and writers own claims.

mod agent;
mod caller;
mod client;
pub mod identity;
mod occupants;
mod party;
mod session;
mod tags;

pub use agent::{Agent, Membership};
pub use caller::{calling_client, enclosing_sessions};
pub use client::Client;
use mopup_os::ProcessId;
pub use occupants::{Whereabouts, live_and_gone, live_sessions, whereabouts};
pub use party::{Party, Standing};
pub use session::{Ending, Session};
pub use tags::{Source, Tags, is_tool_shell};

use crate::protocol::{Event, Kind};
pub use crate::released::in_ledger::*;
use crate::{Context, Result};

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
