//! The ledger's record of a teammate that is a client of its own, in a pane.

use mopup_base::store::Slot;
use mopup_base::time::Timestamp;
use mopup_os::ProcessId;
use serde::{Deserialize, Serialize};

use crate::ledger::identity::{AgentKind, Ending, How, Identity};
use crate::ledger::{Client, Session};
use crate::protocol::{Event, Kind};
use crate::{Context, Result};

/// What a lead puts on a teammate's command line, less the secrets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flags {
    /// `NAME@TEAM`.
    pub id: String,
    pub name: String,
    pub team: String,
    /// The id that the lead's session had then.
    pub parent: String,
    pub agent_type: Option<String>,
    pub model: Option<String>,
}

impl Flags {
    pub fn read(argv: &[String]) -> Option<Self> {
        let value = |flag: &str| argv.iter().skip_while(|word| *word != flag).nth(1).cloned();
        let (id, team) = (value("--agent-id")?, value("--team-name")?);
        let name = value("--agent-name").or_else(|| Some(id.split_once('@')?.0.to_owned()))?;
        Some(Self {
            id,
            name,
            team,
            parent: value("--parent-session-id").unwrap_or_default(),
            agent_type: value("--agent-type"),
            model: value("--model"),
        })
    }

    pub fn identity(&self) -> Identity {
        Identity {
            id: self.id.clone(),
            name: self.name.clone(),
            kind: AgentKind::PaneTeammate,
            parent: self.parent.clone(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Teammate {
    pub process: ProcessId,
    pub flags: Flags,
    /// Its own session. Unknown for one that has fired no hook.
    pub session: Option<String>,
    pub lead: Option<ProcessId>,
    pub started: Timestamp,
    /// When it last finished a turn.
    pub stopped: Option<Timestamp>,
    /// Whether it then had agents of its own at work.
    pub has_agents: bool,
    pub ended: Option<Ending>,
}
listed!(Teammate, in "teammates", version 1);

impl Teammate {
    pub fn new(process: ProcessId, flags: Flags, started: Timestamp) -> Self {
        Self {
            process,
            flags,
            session: None,
            lead: None,
            started,
            stopped: None,
            has_agents: false,
            ended: None,
        }
    }

    pub(crate) fn slot<'a>(context: &'a Context, process: &ProcessId) -> Slot<'a, Self> {
        context.store().slot(&Client::key(process))
    }

    /// Gives it an ending, and enters it first if it is not in the ledger. Only a cancellation
    /// replaces an earlier ending, since the teammate itself takes it for a person's `exit`.
    pub fn end(&self, context: &Context, how: How) -> Result<()> {
        let slot = Self::slot(context, &self.process);
        let is_news = slot.update(|record: &mut Option<Self>| {
            let teammate = record.get_or_insert_with(|| self.clone());
            let is_news = teammate.ended.is_none();
            if is_news || how == How::Cancelled {
                teammate.ended = Some(Ending::now(how));
            }
            is_news
        })?;
        if is_news {
            context.log(self.flags.identity().ended(how));
        }
        Ok(())
    }

    /// `None` if `process` is not a teammate after all.
    pub(super) fn note(
        context: &Context,
        event: &Event,
        process: &ProcessId,
    ) -> Result<Option<Self>> {
        let Some(flags) = context.system.argv(process.pid).and_then(|argv| Flags::read(&argv))
        else {
            return Ok(None);
        };
        let now = Timestamp::now();
        let mut is_new = false;
        let teammate = Self::slot(context, process).update(|record| {
            let teammate: &mut Self = record.get_or_insert_with(|| {
                is_new = true;
                let lead = lead_process(context, &flags.parent, process);
                Self { lead, ..Self::new(process.clone(), flags, now) }
            });
            teammate.session = Some(event.writer.session.clone());
            match &event.kind {
                Kind::Stop { background_tasks, .. } => {
                    teammate.stopped = Some(now);
                    teammate.has_agents = !background_tasks.iter().all(super::crew::is_command);
                }
                Kind::TeammateIdle => teammate.stopped = Some(now),
                _ => {}
            }
            teammate.clone()
        })?;
        if is_new {
            context.log(teammate.flags.identity().started().with("pid", process.pid));
        }
        if event.kind.is_exit() {
            teammate.end(context, How::Gone)?;
        }
        Ok(Some(teammate))
    }
}

/// Unknown if two clients run that session.
fn lead_process(context: &Context, session: &str, teammate: &ProcessId) -> Option<ProcessId> {
    match Session::load(context, session).ok()??.clients.as_slice() {
        [lead] if lead.start <= teammate.start => Some(lead.clone()),
        _ => None,
    }
}
