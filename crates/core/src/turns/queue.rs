//! Who runs a heavy command, and who waits to.

use mopup_base::store::Slot;
use mopup_base::time::{HOUR, MINUTE, Timestamp};
use mopup_os::ProcessId;
use serde::{Deserialize, Serialize};

use crate::Context;
use crate::ledger::Party;
use crate::protocol::Writer;

/// In order of arrival.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Queue {
    pub tickets: Vec<Ticket>,
}
mopup_base::stored!(Queue, in "", version 1);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Ticket {
    pub writer: Writer,
    /// A hash of the call's id, and one of its text.
    pub call: String,
    pub command: String,
    pub what: String,
    /// The writer's model turn.
    pub turn: u64,
    pub since: Timestamp,
    pub stage: Stage,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stage {
    /// In this hook.
    Waiting(Option<ProcessId>),
    Running,
    /// It has waited in vain, so its repeat does not wait.
    Stopped,
}

impl Queue {
    pub fn slot(context: &Context) -> Slot<'_, Self> {
        context.store().slot("turns")
    }
}

impl Ticket {
    /// Whether it still stands for anything. No hook tells of a refused prompt or of a crash.
    pub fn is_current(&self, context: &Context) -> bool {
        let party = || Party::load(context, &self.writer).ok();
        match &self.stage {
            Stage::Waiting(hook) => {
                self.since.is_within(HOUR) && !hook.iter().any(|it| context.system.is_dead(it))
            }
            Stage::Stopped => self.since.is_within(10 * MINUTE),
            Stage::Running => {
                self.since.is_within(HOUR)
                    && party().is_some_and(|party| {
                        let status = party
                            .session
                            .status(context)
                            .filter(|it| it.status_updated_at > Some(self.since));
                        let is_at_rest = status.is_some_and(|it| {
                            matches!(it.status.as_deref(), Some("idle" | "shell"))
                        });
                        party.standing.is_live()
                            && party.writer == self.writer
                            && party.turn() == self.turn
                            && !is_at_rest
                    })
            }
        }
    }

    /// Whether it keeps others waiting. One whose permission prompt is open does not.
    pub fn takes_a_place(&self, context: &Context) -> bool {
        let awaits_a_person = || {
            let status =
                Party::load(context, &self.writer).ok().and_then(|it| it.session.status(context));
            status.is_some_and(|it| it.status.as_deref() == Some("waiting"))
        };
        self.stage != Stage::Stopped
            && self.is_current(context)
            && !(self.stage == Stage::Running && awaits_a_person())
    }
}
