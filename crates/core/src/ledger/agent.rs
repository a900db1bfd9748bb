//! The ledger's record of a subagent or an in-process teammate.

use std::path::PathBuf;

use mopup_os::ProcessId;
use serde::{Deserialize, Serialize};

use super::session::ACTIVITY_STEP;
use super::{Client, Writer};
use crate::agents::{End, How, Identity, Sort};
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
    /// The process that it runs in.
    pub client: Option<ProcessId>,
    /// The agent that launched it, where that was not the session itself.
    pub launched_by: Option<String>,
    pub model: Option<String>,
    pub membership: Option<Membership>,
    /// From then on its calls are denied, even if it is resumed.
    pub cancelled: Option<Timestamp>,
    /// A teammate that has stopped is only waiting, and has not ended.
    pub ended: Option<End>,
}

/// What makes an agent a teammate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Membership {
    pub name: String,
    pub team: Option<String>,
    pub agent_type: Option<String>,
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

    pub fn writer(&self) -> Writer {
        Writer { session: self.session.clone(), agent: Some(self.id.clone()) }
    }

    pub fn identity(&self) -> Identity {
        let (sort, name) = match &self.membership {
            Some(member) => (Sort::InProcessTeammate, &member.name),
            None => (Sort::Subagent, &self.kind),
        };
        Identity { id: self.id.clone(), name: name.clone(), sort, parent: self.session.clone() }
    }

    /// Gives it an ending, unless it has one.
    pub fn end(&mut self, how: How) {
        let how = if self.cancelled.is_some() { How::Cancelled } else { how };
        let at = self.ended.get_or_insert_with(|| End::now(how)).at;
        self.stopped.get_or_insert(at);
    }

    /// Changes the record of `writer`, if there is one.
    pub fn change(
        context: &Context,
        writer: &Writer,
        change: impl FnOnce(&mut Self),
    ) -> Result<Option<Self>> {
        Self::update(context, writer, |known| {
            known.map(|mut agent| {
                change(&mut agent);
                agent
            })
        })
    }

    /// Changes the record of `writer`, making it first if need be.
    pub(crate) fn enter(
        context: &Context,
        writer: &Writer,
        client: Option<&ProcessId>,
        change: impl FnOnce(&mut Self),
    ) -> Result<Self> {
        let entered = Self::update(context, writer, |known| {
            let mut agent = known.unwrap_or_else(|| Self::new(context, writer, client));
            change(&mut agent);
            Some(agent)
        });
        entered.map(Option::unwrap_or_default)
    }

    /// Every change passes here, so that a launch or an ending is journalled once.
    fn update(
        context: &Context,
        writer: &Writer,
        change: impl FnOnce(Option<Self>) -> Option<Self>,
    ) -> Result<Option<Self>> {
        let (before, after) =
            context.store().update(&Self::path(context, writer), |record: &mut Option<Self>| {
                let before = record.clone();
                *record = change(record.take());
                (before, record.clone())
            })?;
        if let Some(agent) = &after {
            let was_running = before.as_ref().is_some_and(|before| before.ended.is_none());
            match &agent.ended {
                None if !was_running => context.log(agent.identity().started()),
                Some(end) if was_running => context.log(agent.identity().ended(end.how)),
                _ => {}
            }
        }
        Ok(after)
    }

    /// After `/clear` a background agent works on under the new session id, and is still the same agent.
    fn new(context: &Context, writer: &Writer, client: Option<&ProcessId>) -> Self {
        let now = Timestamp::now();
        let known = client.and_then(|client| Client::load(context, client).ok()?);
        let earlier = known.iter().flat_map(|client| client.sessions.iter().rev());
        let mut earlier = earlier.filter(|id| **id != writer.session).filter_map(|id| {
            let writer = Writer { session: id.clone(), agent: writer.agent.clone() };
            context.store().read::<Self>(&Self::path(context, &writer)).ok()?
        });
        let fresh = || Self {
            id: writer.agent.clone().unwrap_or_default(),
            started: now,
            client: client.cloned(),
            ..Self::default()
        };
        Self {
            session: writer.session.clone(),
            last_event: now,
            ..earlier.next().unwrap_or_else(fresh)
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
        if self.kind.is_empty() {
            self.kind = event.agent_type.clone().unwrap_or_default();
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
                        name: event.fields.get("teammate_name").unwrap_or(self.kind.clone()),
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
