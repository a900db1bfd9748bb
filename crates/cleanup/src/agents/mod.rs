//! Subagents, teammates and background commands: who is there, who is idle, and the one way to cancel.
//!
//! The roster is read from the ledger, the team files, the process table and the panes. Whatever
//! cannot be told about is shown as unknown, and is never closed unasked.

mod automatic;
mod cancel;
mod gather;
pub(crate) mod prompt;
mod state;
mod team;
pub(crate) mod tmux;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Duration;

pub(crate) use automatic::run as automatic;
pub use cancel::{Order, Outcome, cancel};
use mopup_base::Problem;
use mopup_base::text::{cut, quote};
use mopup_base::time::Timestamp;
use mopup_core::agents::{Crew, Teammate};
use mopup_core::config::Settings;
use mopup_core::ledger::identity::Identity;
use mopup_core::protocol::Writer;
use mopup_core::{Context, Result, failure};
use mopup_os::ProcessId;
use serde::Serialize;
pub use state::{Reason, State};

const SHORTEST_PREFIX: usize = 4;

pub struct Roster {
    /// By parent, and then in order of launch. It includes those that have ended.
    pub agents: Vec<Row>,
    /// A sentence for each team file that is torn or of an unknown format.
    pub unreadable_teams: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub identity: Identity,
    pub agent_type: Option<String>,
    pub model: Option<String>,
    pub team: Option<String>,
    pub reason: Reason,
    pub parent: Parent,
    /// The agent that launched it, where that was not the session itself.
    pub launched_by: Option<String>,
    pub started: Option<Timestamp>,
    pub last_activity: Option<Timestamp>,
    pub ended: Option<Timestamp>,
    pub process: Option<ProcessId>,
    /// Of the process and all below it.
    pub memory_bytes: Option<u64>,
    pub pane: Option<String>,
    pub socket: Option<String>,
    /// The command that brings a pane teammate's conversation back.
    pub resume: Option<String>,
    /// Why the user wants it kept.
    pub(crate) held: Option<&'static str>,
    handle: Handle,
}

/// The client that an agent works for: the one that launched it, or a live one that took over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Parent {
    /// The id that it runs under now.
    pub session: String,
    pub name: Option<String>,
    pub pid: Option<u32>,
    pub life: Life,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Life {
    Alive,
    /// It ended moments ago, and a session that takes over may still appear.
    JustEnded,
    Dead,
    Unknown,
}

/// What cancelling and ending take hold of.
#[derive(Clone, Debug)]
enum Handle {
    /// One record for each session id that it has worked under.
    Inside(Vec<Writer>),
    Pane(Box<Teammate>),
    /// A crew of this one task.
    Task(Crew),
    /// Only a team file knows of it.
    None,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Counts {
    /// All that have not ended.
    pub total: usize,
    pub active: usize,
    pub idle: usize,
    pub unknown: usize,
    pub memory_bytes: u64,
    pub idle_memory_bytes: u64,
}

impl Row {
    fn new(identity: Identity, reason: Reason, parent: Parent, handle: Handle) -> Self {
        Self {
            identity,
            agent_type: None,
            model: None,
            team: None,
            reason,
            parent,
            launched_by: None,
            started: None,
            last_activity: None,
            ended: None,
            process: None,
            memory_bytes: None,
            pane: None,
            socket: None,
            resume: None,
            held: None,
            handle,
        }
    }

    pub fn state(&self) -> State {
        self.reason.state()
    }

    /// How long it has been finished and waiting, even if that is not yet long enough to be idle.
    pub fn idle_for(&self) -> Option<Duration> {
        self.reason.waiting_since().map(Timestamp::elapsed)
    }

    pub fn pid(&self) -> Option<u32> {
        self.process.as_ref().map(|process| process.pid)
    }
}

impl Roster {
    /// It changes nothing.
    pub fn take(context: &Context, settings: &Settings) -> Result<Self> {
        gather::gather(context, settings, None)
    }

    /// Those that have not ended.
    pub fn live(&self) -> impl Iterator<Item = &Row> {
        self.agents.iter().filter(|row| row.state() != State::Ended)
    }

    pub fn counts(&self) -> Counts {
        let with = |state| self.live().filter(move |row| row.state() == state);
        // A teammate's memory includes that of its own background commands.
        let is_counted = |row: &&Row| {
            row.parent.pid.is_none() || !self.live().any(|other| other.pid() == row.parent.pid)
        };
        Counts {
            total: self.live().count(),
            active: with(State::Active).count(),
            idle: with(State::Idle).count(),
            unknown: with(State::Unknown).count(),
            memory_bytes: self.live().filter(is_counted).filter_map(|row| row.memory_bytes).sum(),
            idle_memory_bytes: with(State::Idle).filter_map(|row| row.memory_bytes).sum(),
        }
    }

    /// Each idle teammate, and why it is to stay if it is.
    pub fn idle(&self, keep_recent: usize) -> Vec<(&Row, Option<&'static str>)> {
        let mut waiting: Vec<&Row> =
            self.live().filter(|row| row.reason.waiting_since().is_some()).collect();
        waiting.sort_by_key(|row| Reverse(row.reason.waiting_since()));
        let mut seen: HashMap<&str, usize> = HashMap::new();
        let mut idle = Vec::new();
        for row in waiting {
            let rank = seen.entry(&row.parent.session).or_default();
            *rank += 1;
            let stays = match row.parent.life {
                Life::Alive if *rank <= keep_recent => Some("it is among the most recent"),
                Life::Alive | Life::Dead => None,
                Life::JustEnded => Some("a session may still take over from its lead"),
                Life::Unknown => Some("whether its lead is alive cannot be told"),
            };
            idle.extend((row.state() == State::Idle).then_some((row, row.held.or(stays))));
        }
        idle
    }

    /// The teammates that a clean-up closes, and those that it keeps, each with the cause.
    pub fn due_and_kept(&self, keep_recent: usize) -> (Vec<&Row>, Vec<(&Row, String)>) {
        let unknown = self.live().filter(|row| row.state() == State::Unknown);
        let (mut due, mut kept) =
            (Vec::new(), Vec::from_iter(unknown.map(|row| (row, row.reason.to_string()))));
        for (row, stays) in self.idle(keep_recent) {
            match stays {
                Some(cause) => kept.push((row, cause.to_owned())),
                None => due.push(row),
            }
        }
        (due, kept)
    }

    /// The one agent that `word` names: by its id, name or pid, or by the start of its id.
    pub fn find(&self, word: &str) -> Result<&Row> {
        let tests: [&dyn Fn(&Row) -> bool; 3] = [
            &|row| row.identity.id == word,
            &|row| {
                (!word.is_empty() && row.identity.name == word)
                    || row.pid().is_some_and(|pid| word.parse() == Ok(pid))
            },
            &|row| word.len() >= SHORTEST_PREFIX && row.identity.id.starts_with(word),
        ];
        for is_named in tests {
            match self.live().filter(|row| is_named(row)).collect::<Vec<_>>().as_slice() {
                [] => {}
                [row] => return Ok(row),
                several => {
                    let ids: Vec<_> = several.iter().map(|row| cut(&row.identity.id, 60)).collect();
                    return Err(Problem::Ambiguous(word.to_owned(), ids).into());
                }
            }
            if let Some(row) = self.agents.iter().rfind(|row| is_named(row)) {
                return Ok(row);
            }
        }
        Err(failure!("no agent is called {}; see `mopup agents list`", quote(word)))
    }
}
