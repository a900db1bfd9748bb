//! The ledger's record of a subagent or an in-process teammate.

use std::path::PathBuf;

use mopup_base::paths;
use mopup_base::store::Slot;
use mopup_base::time::Timestamp;
use mopup_os::ProcessId;
use serde::{Deserialize, Serialize};

use super::Client;
use super::identity::{AgentKind, Ending, How, Identity};
use super::session::ACTIVITY_STEP;
use crate::protocol::{Event, Kind, Writer};
use crate::{Context, Result};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agent {
    pub session: String,
    pub id: String,
    /// Its type, or for an in-process teammate its name.
    #[serde(rename = "kind")]
    pub agent_type: String,
    #[serde(with = "paths::lossless")]
    pub cwd: PathBuf,
    pub started: Timestamp,
    pub last_event: Timestamp,
    /// Counts its finished model turns.
    pub turn: u64,
    /// Its last SubagentStop, unless it has worked since.
    pub stopped: Option<Timestamp>,
    /// The process that it runs in.
    pub client: Option<ProcessId>,
    /// The agent that launched it, where that was not the session itself.
    pub launched_by: Option<String>,
    pub model: Option<String>,
    pub membership: Option<Membership>,
    /// From then on its calls are denied, even if it is resumed.
    pub cancelled: Option<Timestamp>,
    /// A teammate that has stopped is only waiting, and has not ended.
    pub ended: Option<Ending>,
}
listed!(Agent, in "agents", version 1);

/// What makes an agent a teammate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Membership {
    pub name: String,
    pub team: Option<String>,
    pub agent_type: Option<String>,
}

impl Agent {
    pub(crate) fn slot<'a>(context: &'a Context, writer: &Writer) -> Slot<'a, Self> {
        context.store().slot(&writer.key())
    }

    pub fn load(context: &Context, writer: &Writer) -> Result<Option<Self>> {
        Self::slot(context, writer).load()
    }

    pub fn writer(&self) -> Writer {
        Writer { session: self.session.clone(), agent: Some(self.id.clone()) }
    }

    pub fn identity(&self) -> Identity {
        let (kind, name) = match &self.membership {
            Some(member) => (AgentKind::InProcessTeammate, &member.name),
            None => (AgentKind::Subagent, &self.agent_type),
        };
        Identity { id: self.id.clone(), name: name.clone(), kind, parent: self.session.clone() }
    }

    /// Gives it an ending, unless it has one.
    pub fn end(&mut self, how: How) {
        let how = if self.cancelled.is_some() { How::Cancelled } else { how };
        let at = self.ended.get_or_insert_with(|| Ending::now(how)).at;
        self.stopped.get_or_insert(at);
    }

    /// Changes the record of `writer`, if there is one.
    pub fn change(
        context: &Context,
        writer: &Writer,
        change: impl FnOnce(&mut Self),
    ) -> Result<()> {
        let changed = Self::slot(context, writer).update(|record| {
            let agent: &mut Self = record.as_mut()?;
            let was_running = agent.ended.is_none();
            change(agent);
            Some((agent.clone(), was_running))
        })?;
        if let Some((agent, was_running)) = changed {
            agent.journal(context, was_running);
        }
        Ok(())
    }

    /// Changes the record of `writer`, making it first if need be.
    pub(crate) fn enter(
        context: &Context,
        writer: &Writer,
        client: Option<&ProcessId>,
        change: impl FnOnce(&mut Self),
    ) -> Result<Self> {
        let now = Timestamp::now();
        let mut earlier = None;
        let (agent, was_running) = Self::slot(context, writer).update(|record| {
            if record.is_none() {
                earlier = client.and_then(|client| Self::before_clear(context, writer, client));
                let session = writer.session.clone();
                *record = earlier.clone().map(|same| Self { session, last_event: now, ..same });
            }
            let was_running = record.as_ref().is_some_and(|known| known.ended.is_none());
            let agent = record.get_or_insert_with(|| Self {
                session: writer.session.clone(),
                id: writer.agent.clone().unwrap_or_default(),
                started: now,
                last_event: now,
                client: client.cloned(),
                ..Self::default()
            });
            change(agent);
            (agent.clone(), was_running)
        })?;
        agent.journal(context, was_running);
        // Its ending is now the new record's to tell.
        if let Some(earlier) = earlier.filter(|earlier| earlier.ended.is_none()) {
            let closed = Self { ended: Some(Ending::now(How::Gone)), ..earlier };
            Self::slot(context, &closed.writer()).save(&closed)?;
        }
        Ok(agent)
    }

    /// After `/clear` a background agent works on under the new session id, and is still the same agent.
    fn before_clear(context: &Context, writer: &Writer, client: &ProcessId) -> Option<Self> {
        Client::load(context, client).ok()??.sessions.into_iter().rev().find_map(|session| {
            let writer = Writer { session, agent: writer.agent.clone() };
            Self::slot(context, &writer).load_strictly().ok()?
        })
    }

    fn journal(&self, context: &Context, was_running: bool) {
        match &self.ended {
            None if !was_running => context.log(self.identity().started()),
            Some(end) if was_running => context.log(self.identity().ended(end.how)),
            _ => {}
        }
    }

    pub(super) fn note(
        context: &Context,
        event: &Event,
        client: Option<&ProcessId>,
    ) -> Result<Self> {
        if let Some(known) = Self::load(context, &event.writer)? {
            let mut noted = known.clone();
            noted.hear(event, client);
            if noted == known {
                return Ok(known);
            }
        }
        Self::enter(context, &event.writer, client, |agent| agent.hear(event, client))
    }

    fn hear(&mut self, event: &Event, client: Option<&ProcessId>) {
        let now = Timestamp::now();
        if self.agent_type.is_empty() {
            self.agent_type = event.agent_type.clone().unwrap_or_default();
        }
        if !self.last_event.is_within(ACTIVITY_STEP) {
            self.last_event = now;
        }
        self.cwd.clone_from(&event.cwd);
        self.client = client.cloned().or(self.client.take());
        self.model = self.model.take().or_else(|| event.fields.get("model"));
        match event.kind {
            Kind::PreToolUse(_) if self.cancelled.is_some() => self.end(How::Cancelled),
            Kind::SubagentStart | Kind::PreToolUse(_) | Kind::PostToolUse(..)
                if self.cancelled.is_none() =>
            {
                (self.stopped, self.ended) = (None, None)
            }
            Kind::PostToolBatch => self.turn += 1,
            Kind::SubagentStop => {
                (self.stopped, self.turn) = (Some(now), self.turn + 1);
                if self.membership.is_none() || self.cancelled.is_some() {
                    self.end(How::Finished);
                }
            }
            Kind::TeammateIdle => {
                self.stopped.get_or_insert(now);
                if self.membership.is_none() {
                    self.join(Membership {
                        name: event.fields.get("teammate_name").unwrap_or(self.agent_type.clone()),
                        team: event.fields.get("team_name"),
                        agent_type: None,
                    });
                }
            }
            _ => {}
        }
    }

    /// Until now it was taken for a subagent, which ends when it stops.
    pub(crate) fn join(&mut self, membership: Membership) {
        self.membership = Some(membership);
        self.ended.take_if(|end| end.how == How::Finished);
    }
}
