//! A writer as it stands now: whether it still counts, and how to name it.

use mopup_base::text::{cut, quote};
use mopup_base::time::{MINUTE, Timestamp};
use serde::Serialize;

use super::{Agent, Ending, Session};
use crate::protocol::{Product, Writer};
use crate::{Context, Result};

const ACTIVE_FOR: std::time::Duration = MINUTE.saturating_mul(15);
/// An interrupted turn has no end that a hook hears of.
const UNSEEN_FOR: std::time::Duration = std::time::Duration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// Busy, or heard from in the last 15 minutes.
    Active,
    /// Not known to have ended, and quiet for longer than that.
    Inactive,
    Ended,
    /// Its client died without a SessionEnd.
    Crashed,
}

impl Standing {
    pub fn is_live(self) -> bool {
        matches!(self, Self::Active | Self::Inactive)
    }
}

#[derive(Clone, Debug)]
pub struct Party {
    /// A finished subagent's work passes to its session, so for one of those this is the session.
    pub writer: Writer,
    pub session: Session,
    pub agent: Option<Agent>,
    pub standing: Standing,
    /// The name that its client shows.
    pub name: Option<String>,
}

impl Party {
    /// The writer whose event is being handled.
    pub(super) fn calling(writer: Writer, session: Session, agent: Option<Agent>) -> Self {
        Self { writer, session, agent, standing: Standing::Active, name: None }
    }

    /// A writer that is not in the ledger, such as a person who ran `mopup claim`, is inactive.
    pub fn load(context: &Context, writer: &Writer) -> Result<Self> {
        let unknown = || Session { id: writer.session.clone(), ..Session::default() };
        let session = Session::load(context, &writer.session)?.unwrap_or_else(unknown);
        let agent = if writer.agent.is_some() { Agent::load(context, writer)? } else { None };
        Ok(Self::of(context, writer, session, agent))
    }

    pub(super) fn of(
        context: &Context,
        writer: &Writer,
        session: Session,
        agent: Option<Agent>,
    ) -> Self {
        let has_finished = agent.as_ref().is_some_and(|agent| agent.stopped.is_some());
        let is_running_agent = agent.is_some() && !has_finished;

        let status = session.status(context);
        let is_busy = status.as_ref().is_some_and(|status| status.is_busy());
        let lost_client = session.lost_its_client(context);
        // A background subagent works on after `/clear`.
        let outlives =
            |ending: &Ending| ending.client_goes_on() && is_running_agent && !lost_client;
        let standing = match &session.ended {
            Some(_) if session.is_parked() => Standing::Inactive,
            Some(ending) if !outlives(ending) => Standing::Ended,
            _ if lost_client => Standing::Crashed,
            _ if is_busy || session.last_event.is_within(ACTIVE_FOR) => Standing::Active,
            _ => Standing::Inactive,
        };
        let writer = if has_finished { Writer::main(&writer.session) } else { writer.clone() };
        Self { writer, session, agent, standing, name: status.and_then(|status| status.name) }
    }

    /// Sibling subagents are neighbours. A session and its own subagent are not, nor are two
    /// sessions of one client, unless that client is a server for unrelated sessions.
    pub fn is_neighbour_of(&self, other: &Self) -> bool {
        let shares_client =
            self.session.clients.iter().any(|client| other.session.clients.contains(client));
        let is_served =
            self.session.product.shares_its_process() && other.session.product.shares_its_process();
        let is_family = self.session.id == other.session.id || (shares_client && !is_served);
        !is_family
            || matches!((&self.writer.agent, &other.writer.agent), (Some(one), Some(other)) if one != other)
    }

    /// Whether `other` is one of this session's pane teammates.
    pub(crate) fn leads(&self, context: &Context, other: &Self) -> bool {
        // The teammate knows its lead by the id that it had then, which `/clear` may have changed.
        let lead = other.session.lead.as_ref();
        let lead = lead.and_then(|lead| Self::load(context, &Writer::main(lead)).ok());
        lead.is_some_and(|lead| !lead.is_neighbour_of(self))
    }

    /// The number of its model turn.
    pub(crate) fn turn(&self) -> u64 {
        self.agent.as_ref().map_or(self.session.turn, |agent| agent.turn)
    }

    /// Whether its model has had the answer to a call from then, which comes when that turn ends.
    /// Whoever pipes events by hand sees it at once, and so, for all that can be told, does a model
    /// whose turns are not reported.
    pub(crate) fn has_seen(&self, at: Timestamp, turn: u64) -> bool {
        !(self.has_client() && self.session.product.reports_turns())
            || turn != self.turn()
            || !at.is_within(UNSEEN_FOR)
    }

    pub fn has_client(&self) -> bool {
        !self.session.clients.is_empty()
    }

    /// What to give to `--session`: the start of a UUID, or else the whole id.
    pub fn handle(&self) -> String {
        let id = &self.session.id;
        // Codex's ids begin with the time, which sessions of the same minute share.
        if Session::is_uuid(id) && self.session.product != Product::Codex {
            id[..8].to_owned()
        } else {
            id.chars().take(60).collect()
        }
    }

    /// `session "app-3f" (6a439f0e)`, or `subagent "Explore" (a2935843) of session …`.
    pub fn label(&self) -> String {
        let session = match &self.name {
            Some(name) => format!("session {} ({})", quote(name), cut(&self.handle(), 60)),
            None if self.session.product.is_claude() => {
                format!("session {}", quote(&self.handle()))
            }
            None => format!("{} session {}", self.session.product.title(), quote(&self.handle())),
        };
        let Some(id) = &self.writer.agent else { return session };
        match self.agent.as_ref().filter(|agent| !agent.agent_type.is_empty()) {
            Some(agent) => {
                format!("subagent {} ({}) of {session}", quote(&agent.agent_type), cut(id, 40))
            }
            None => format!("subagent {} of {session}", quote(id)),
        }
    }
}
