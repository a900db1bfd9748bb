//! What one client has launched inside itself: background commands, and an index of its agents.
//!
//! It is kept by client, since `/clear` changes the session id and ends none of them.

use mopup_base::store::Slot;
use mopup_base::time::Timestamp;
use mopup_base::{store, text};
use mopup_os::ProcessId;
use serde::{Deserialize, Serialize};

use crate::ledger::identity::{AgentKind, Ending, How, Identity};
use crate::ledger::{Agent, Client};
use crate::protocol::{BackgroundTask, Call, Event, Tool, Writer};
use crate::{Context, Result, processes};

const MOST_ENDED_TASKS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crew {
    /// `None` if its events are piped in by hand.
    pub client: Option<ProcessId>,
    pub session: String,
    /// In order of launch.
    pub tasks: Vec<Task>,
    /// Those that may still be running.
    pub agents: Vec<Writer>,
}
listed!(Crew, in "crews", version 1);

/// A background command or a monitor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    pub id: String,
    pub kind: AgentKind,
    pub description: String,
    pub launched_by: Writer,
    pub started: Timestamp,
    /// Its shell started no later than this, on the clock of process start times.
    pub born_by: Option<u64>,
    pub command: Fingerprint,
    pub ended: Option<Ending>,
}

/// Tells whether a shell's script holds a command, however that was quoted, without storing the command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    length: usize,
    hash: u32,
}

impl Fingerprint {
    pub fn is_in(self, script: &str) -> bool {
        self.length > 0
            && letters(script).windows(self.length).any(|window| Self::of(window) == self)
    }

    /// Three bytes of hash tell one client's commands apart, and give little of a secret away.
    fn of(letters: &[u8]) -> Self {
        Self { length: letters.len(), hash: xxhash_rust::xxh3::xxh3_64(letters) as u32 >> 8 }
    }
}

fn letters(text: &str) -> Vec<u8> {
    text.bytes().filter(u8::is_ascii_alphanumeric).collect()
}

pub(super) fn is_command(task: &BackgroundTask) -> bool {
    matches!(task.kind.as_str(), "shell" | "monitor")
}

impl Task {
    /// The task that a finished call left running, if any.
    pub(super) fn launched_by(context: &Context, event: &Event, call: &Call) -> Option<Self> {
        let Tool::Shell { command } = &call.tool else { return None };
        let (kind, id) = match call.tool_name.as_str() {
            "Monitor" => (AgentKind::Monitor, event.response("taskId")?),
            _ => (AgentKind::Command, event.response("backgroundTaskId")?),
        };
        Some(Self {
            id,
            kind,
            description: text::cut(&event.input::<String>("description").unwrap_or_default(), 60),
            launched_by: event.writer.clone(),
            started: Timestamp::now(),
            born_by: processes::own_start(context),
            command: Fingerprint::of(&letters(command)),
            ended: None,
        })
    }

    pub fn identity(&self) -> Identity {
        Identity {
            id: self.id.clone(),
            name: self.description.clone(),
            kind: self.kind,
            parent: self.launched_by.session.clone(),
        }
    }
}

impl Crew {
    /// The crew of `client`, or else of `session`, before its record is read.
    pub(super) fn of(session: &str, client: Option<ProcessId>) -> Self {
        Self { client, session: session.to_owned(), ..Self::default() }
    }

    fn slot<'a>(&self, context: &'a Context) -> Slot<'a, Self> {
        let key = self.client.as_ref().map_or_else(|| store::key(&[&self.session]), Client::key);
        context.store().slot(&key)
    }

    /// A record with nothing in it is removed.
    pub(crate) fn change<R>(
        &self,
        context: &Context,
        how: impl FnOnce(&mut Self) -> R,
    ) -> Result<R> {
        self.slot(context).update(|record| {
            let result =
                how(record.get_or_insert_with(|| Self::of(&self.session, self.client.clone())));
            record.take_if(|crew| crew.tasks.is_empty() && crew.agents.is_empty());
            result
        })
    }

    pub(super) fn add_agent(&self, context: &Context, agent: &Writer) -> Result<()> {
        self.change(context, |crew| {
            crew.agents.retain(|known| known != agent);
            crew.agents.push(agent.clone());
        })
    }

    pub(super) fn add_task(&self, context: &Context, task: Task) -> Result<()> {
        let identity = task.identity();
        let is_new = self.change(context, |crew| {
            let ended = crew.tasks.iter().filter(|known| known.ended.is_some()).count();
            if ended > MOST_ENDED_TASKS
                && let Some(oldest) = crew.tasks.iter().position(|known| known.ended.is_some())
            {
                crew.tasks.remove(oldest);
            }
            let is_new = crew.tasks.iter().all(|known| known.id != task.id);
            crew.tasks.extend(is_new.then_some(task));
            is_new
        })?;
        if is_new {
            context.log(identity.started());
        }
        Ok(())
    }

    /// Gives an ending to the running tasks that `choose` picks.
    pub fn end_tasks(
        &self,
        context: &Context,
        how: How,
        choose: impl Fn(&Task) -> bool,
    ) -> Result<()> {
        let is_due = |task: &Task| task.ended.is_none() && choose(task);
        if !self.tasks.iter().any(is_due) {
            return Ok(());
        }
        let ended = self.change(context, |crew| {
            let due = crew.tasks.iter_mut().filter(|task| is_due(task));
            let end = |task: &mut Task| {
                task.ended = Some(Ending::now(how));
                task.identity()
            };
            due.map(end).collect::<Vec<_>>()
        })?;
        ended.iter().for_each(|identity| context.log(identity.ended(how)));
        Ok(())
    }

    /// After TaskStop, which takes an id or a teammate's name.
    pub(super) fn stop(&self, context: &Context, names: &[String]) -> Result<()> {
        let Some(crew) = self.slot(context).load()? else { return Ok(()) };
        crew.end_tasks(context, How::Stopped, |task| names.contains(&task.id))?;
        crew.end_agents(context, How::Stopped, |agent| {
            names.contains(&agent.id)
                || agent.membership.as_ref().is_some_and(|member| names.contains(&member.name))
        })
    }

    /// At the end of the main agent's turn, when the client lists all that runs in the background.
    /// No event tells that a command has finished or that a subagent was interrupted.
    pub(super) fn settle(&self, context: &Context, listed: &[BackgroundTask]) -> Result<()> {
        let Some(crew) = self.slot(context).load()? else { return Ok(()) };
        crew.end_tasks(context, How::Finished, |task| {
            task.launched_by.agent.is_none() && listed.iter().all(|running| running.id != task.id)
        })?;
        // An agent in the background may have subagents of its own, which are not listed.
        let is_quiet = listed.iter().all(is_command);
        crew.end_agents(context, How::Gone, |agent| is_quiet && agent.membership.is_none())
    }

    fn end_agents(
        &self,
        context: &Context,
        how: How,
        choose: impl Fn(&Agent) -> bool,
    ) -> Result<()> {
        let mut over = Vec::new();
        for writer in &self.agents {
            match Agent::load(context, writer)?.filter(|agent| agent.ended.is_none()) {
                Some(agent) if !choose(&agent) => continue,
                Some(_) => Agent::change(context, writer, |agent| agent.end(how))?,
                None => {}
            }
            over.push(writer);
        }
        if over.is_empty() {
            return Ok(());
        }
        self.change(context, |crew| crew.agents.retain(|writer| !over.contains(&writer)))
    }
}
