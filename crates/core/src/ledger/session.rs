//! The ledger's record of a session.

use std::path::PathBuf;
use std::time::Duration;

use mopup_base::store::Slot;
use mopup_base::time::Timestamp;
use mopup_base::{paths, store};
use mopup_os::ProcessId;
use serde::{Deserialize, Serialize};

use crate::claude::status::Status;
use crate::protocol::{Event, Kind, Product};
use crate::{Context, Result};

/// `last_event` may lag by this much, which spares most hooks a write.
pub(super) const ACTIVITY_STEP: Duration = Duration::from_secs(20);
const PARKED: &str = "parked";
/// As long as the client keeps a conversation.
const PARKED_FOR: Duration = mopup_base::time::DAY.saturating_mul(30);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
    pub at: Timestamp,
    /// As SessionEnd gave it.
    pub reason: String,
}

impl Ending {
    /// After `/clear` and `/resume` the process goes on under another session id.
    pub fn client_goes_on(&self) -> bool {
        crate::protocol::keeps_client(&self.reason)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Session {
    pub id: String,
    #[serde(default, skip_serializing_if = "Product::is_claude")]
    pub product: Product,
    pub started: Timestamp,
    pub last_event: Timestamp,
    #[serde(with = "paths::lossless")]
    pub cwd: PathBuf,
    #[serde(with = "paths::lossless")]
    pub claude_dir: PathBuf,
    /// The processes that run it: none if its events are piped in by hand, and two if it was
    /// resumed while still open elsewhere.
    pub clients: Vec<ProcessId>,
    /// For a pane teammate, the session that leads it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lead: Option<String>,
    /// Counts the main agent's finished model turns.
    pub turn: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ended: Option<Ending>,
}
listed!(Session, in "sessions", version 1);

impl Session {
    pub(crate) fn slot<'a>(context: &'a Context, id: &str) -> Slot<'a, Self> {
        context.store().slot(&store::key(&[id]))
    }

    pub fn load(context: &Context, id: &str) -> Result<Option<Self>> {
        Self::slot(context, id).load()
    }

    /// Whether `id` has the form that the clients give theirs.
    pub fn is_uuid(id: &str) -> bool {
        id.len() == 36 && id.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
    }

    /// Whether it was ended so that it can be taken up again. Its files and its folder stay its own.
    pub fn is_parked(&self) -> bool {
        self.ended.as_ref().is_some_and(|it| it.reason == PARKED && it.at.is_within(PARKED_FOR))
    }

    /// Marks it before its client is ended, or takes that back.
    pub fn set_parked(&self, context: &Context, is_parked: bool) -> Result<()> {
        Self::slot(context, &self.id).update(|record| {
            record.get_or_insert_with(|| self.clone()).ended =
                is_parked.then(|| Ending { at: Timestamp::now(), reason: PARKED.into() });
        })
    }

    /// Whether it had a client and all of them are dead.
    pub fn lost_its_client(&self, context: &Context) -> bool {
        !self.clients.is_empty() && self.clients.iter().all(|client| context.system.is_dead(client))
    }

    /// Whether it has neither ended nor lost its client.
    pub fn is_live(&self, context: &Context) -> bool {
        self.ended.is_none() && !self.lost_its_client(context)
    }

    /// What its client says of it, if that client is still on this session.
    pub fn status(&self, context: &Context) -> Option<Status> {
        let status = |client| Status::of(&context.system, &self.claude_dir, client);
        let all = self.clients.iter().filter_map(status);
        all.filter(|it| it.session_id.as_ref() == Some(&self.id)).max_by_key(Status::is_busy)
    }

    pub(super) fn note(
        context: &Context,
        event: &Event,
        client: Option<&ProcessId>,
    ) -> Result<Self> {
        let slot = Self::slot(context, &event.writer.session);
        let noted = |known: Option<Self>| known.unwrap_or_default().after(context, event, client);
        if let Some(known) = slot.load()?
            && noted(Some(known.clone())) == known
        {
            return Ok(known);
        }
        slot.update(|record| {
            let session = noted(record.take());
            record.insert(session).clone()
        })
    }

    fn after(mut self, context: &Context, event: &Event, client: Option<&ProcessId>) -> Self {
        let now = Timestamp::now();
        let is_main = event.writer.agent.is_none();
        let is_start = matches!(event.kind, Kind::SessionStart { .. });
        if self.id.is_empty() {
            (self.id, self.started, self.cwd) =
                (event.writer.session.clone(), now, event.cwd.clone());
            (self.claude_dir, self.product) = (context.dirs.claude.clone(), context.product);
        }
        if is_start || !self.last_event.is_within(ACTIVITY_STEP) {
            self.last_event = now;
        }
        let newcomer = client.filter(|client| !self.clients.contains(client));
        if newcomer.is_some() || is_start {
            self.clients.retain(|known| !context.system.is_dead(known));
        }
        if let Some(newcomer) = newcomer {
            if self.ended.is_some() {
                self.clients.clear();
            }
            self.clients.push(newcomer.clone());
            self.claude_dir = context.dirs.claude.clone();
            self.lead = lead_of(context, newcomer);
        }
        if is_main {
            self.cwd.clone_from(&event.cwd);
        }
        match &event.kind {
            Kind::SessionEnd { reason } => {
                self.end(context, client, Ending { at: now, reason: reason.clone() })
            }
            Kind::SessionStart { .. } => self.ended = None,
            Kind::PreToolUse(_) | Kind::PostToolUse(..) if is_main => self.ended = None,
            Kind::PostToolBatch | Kind::Stop { .. } if is_main => self.turn += 1,
            _ => {}
        }
        self
    }

    fn end(&mut self, context: &Context, leaving: Option<&ProcessId>, ending: Ending) {
        let stays = |client: &ProcessId| Some(client) != leaving && !context.system.is_dead(client);
        if leaving.is_some() && self.clients.iter().any(stays) {
            self.clients.retain(stays);
        } else if !self.is_parked() {
            self.ended = Some(ending);
        }
    }
}

fn lead_of(context: &Context, client: &ProcessId) -> Option<String> {
    let argv = context.system.argv(client.pid)?;
    argv.into_iter().skip_while(|word| word != "--parent-session-id").nth(1)
}
