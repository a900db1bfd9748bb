//! What a client has started, written down while it lives so that ownership survives its crash.

use mopup_base::store::Slot;
use mopup_os::ProcessId;
use serde::{Deserialize, Serialize};

use super::{Intent, LaunchCall};
use crate::ledger::Client;
use crate::{Context, Result};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub client: ProcessId,
    /// The session, in the system's sense, that the client runs in.
    pub process_session: Option<u32>,
    /// Under `mopup run`, the program's process group. No command is seen there, so this tells the
    /// jobs of a plain `&` from those that were set apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run_group: Option<u32>,
    pub descendants: Vec<Descendant>,
    pub calls: Vec<LaunchCall>,
}
mopup_base::stored!(Record, in "processes", version 1);

/// In the client's domain.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Descendant {
    pub pid: u32,
    pub start: u64,
    pub role: Role,
    pub intent: Option<Intent>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// An MCP server, or anything else that the client started for its own use, with its wrappers.
    Helper,
    HelperChild,
    ToolShell,
    /// What a tool shell started, and hooks.
    Job,
}

impl Record {
    pub fn slot<'a>(context: &'a Context, client: &ProcessId) -> Slot<'a, Self> {
        context.store().slot(&Client::key(client))
    }

    /// Where that very process is among its `descendants`.
    pub fn place_of(&self, pid: u32, start: u64) -> Option<usize> {
        self.descendants.iter().position(|known| (known.pid, known.start) == (pid, start))
    }

    /// A corrupt record is an error, since it may have said what must stay.
    pub fn load(context: &Context, client: &ProcessId) -> Result<Option<Self>> {
        Self::slot(context, client).load_strictly()
    }

    pub fn update(
        context: &Context,
        client: &ProcessId,
        change: impl FnOnce(&mut Self),
    ) -> Result<()> {
        let empty = || Self {
            client: client.clone(),
            process_session: None,
            run_group: None,
            descendants: Vec::new(),
            calls: Vec::new(),
        };
        Self::slot(context, client).update(|record| change(record.get_or_insert_with(empty)))
    }
}
