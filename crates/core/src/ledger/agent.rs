//! The ledger's record of a subagent or an in-process teammate.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Writer;
use super::session::ACTIVITY_STEP;
use crate::hook::{Event, Kind};
use crate::time::Timestamp;
use crate::{Context, Result, paths};

pub const AGENTS: &str = "agents";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agent {
    pub session: String,
    pub id: String,
    /// Its type, or for an in-process teammate its name.
    pub kind: String,
    #[serde(with = "paths::lossless")]
    pub cwd: PathBuf,
    pub started: Timestamp,
    pub last_event: Timestamp,
    /// Counts its finished model turns.
    pub turn: u64,
    /// Its last SubagentStop, unless it has worked since.
    pub stopped: Option<Timestamp>,
}

impl Agent {
    pub fn path(context: &Context, writer: &Writer) -> PathBuf {
        context.store().record(AGENTS, &writer.key())
    }

    pub fn load(context: &Context, writer: &Writer) -> Result<Option<Self>> {
        context.store().read_or_set_aside(&Self::path(context, writer))
    }

    pub fn all(context: &Context) -> Result<Vec<Self>> {
        context.store().read_all(&context.store().path(AGENTS))
    }

    pub(super) fn note(context: &Context, event: &Event, id: &str) -> Result<Self> {
        let noted = |known: Option<Self>| known.unwrap_or_default().after(event, id);
        if let Some(known) = Self::load(context, &event.writer)?
            && noted(Some(known.clone())) == known
        {
            return Ok(known);
        }
        context.store().update(&Self::path(context, &event.writer), |record| {
            let agent = noted(record.take());
            record.insert(agent).clone()
        })
    }

    fn after(mut self, event: &Event, id: &str) -> Self {
        let now = Timestamp::now();
        if self.id.is_empty() {
            (self.session, self.id, self.started) =
                (event.writer.session.clone(), id.to_owned(), now);
            self.kind = event.agent_type.clone().unwrap_or_default();
        }
        if !self.last_event.is_within(ACTIVITY_STEP) {
            self.last_event = now;
        }
        self.cwd.clone_from(&event.cwd);
        match event.kind {
            Kind::SubagentStart | Kind::PreToolUse(_) | Kind::PostToolUse(..) => {
                self.stopped = None
            }
            Kind::PostToolBatch => self.turn += 1,
            Kind::SubagentStop => (self.stopped, self.turn) = (Some(now), self.turn + 1),
            _ => {}
        }
        self
    }
}
