//! Everything that a verdict rests on, as plain data.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use mopup_base::time::Timestamp;
use mopup_core::claude::status::Status;
use mopup_core::config::process_kind::Kind;
use mopup_core::processes::{Intent, Role};
use mopup_core::protocol::Product;
use mopup_os::{Answer, Links, Process, ProcessId, Service, Table, Terminal};

use super::command::Command;

pub struct Facts {
    pub now: Timestamp,
    pub table: Table,
    pub own_pid: u32,
    /// Every client that is known to be running, by pid.
    pub sessions: HashMap<u32, Session>,
    pub owners: Vec<Owner>,
    pub attributions: HashMap<u32, Attribution>,
    /// Marked by `mopup keep`.
    pub marked: HashSet<u32>,
    /// What an interrupted pass had begun to end, and why.
    pub unfinished: HashMap<u32, String>,
    /// The processes to judge, each with what is below it. Ancestors come first.
    pub roots: Vec<u32>,
    /// For the roots, their descendants and their ancestors, where it could be read.
    pub commands: HashMap<u32, Command>,
    /// For the roots, their descendants and their wrappers. One that has exited since the scan has none.
    pub details: HashMap<u32, Details>,
    /// Only the processes whose verdict depends on it are watched.
    pub working: HashMap<u32, Activity>,
    /// By port: how long ago a connection to it closed.
    pub last_calls: HashMap<u16, Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Quiet,
    /// It has computed or written lately.
    Working,
    /// It has had a connection lately.
    Called,
    /// It has done nothing so far, and counts as quiet if that lasts.
    Watched {
        until: Timestamp,
    },
    Unknown,
}

/// A client that is running.
#[derive(Clone, Debug, Default)]
pub struct Session {
    /// The conversation that it holds now, and where.
    pub id: Option<String>,
    pub cwd: Option<PathBuf>,
    /// Only if it names this very process.
    pub status: Option<Status>,
    pub claude_dir: Option<PathBuf>,
    /// Whether the parent that it had when it was entered in the ledger has died.
    pub lost_recorded_parent: bool,
    /// On Windows: its console lives on, but its shell or its terminal is gone.
    pub is_window_in_doubt: bool,
    pub has_crons: bool,
    pub product: Product,
    pub launched_this_pass: bool,
    /// The command that takes it up again, if it is judged.
    pub resume: Option<String>,
}

/// A client, dead or alive, that processes came from.
#[derive(Clone, Debug)]
pub struct Owner {
    pub pid: u32,
    /// Unknown when only tags name it.
    pub id: Option<ProcessId>,
    pub life: Life,
    pub product: Product,
    pub name: Option<String>,
    pub session_id: Option<String>,
    /// The session, in the system's sense, that it ran in.
    pub process_session: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Life {
    Alive,
    /// It ended moments ago, and an heir may still appear.
    JustEnded,
    /// It is gone, and the background session with this pid may have taken over its work.
    Succeeded(u32),
    Dead,
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Attribution {
    /// An index into [`Facts::owners`].
    pub owner: usize,
    pub role: Role,
    /// Shown by the ledger, and not by tags alone.
    pub is_recorded: bool,
}

#[derive(Clone, Debug)]
pub struct Details {
    pub same_user: Answer,
    pub same_namespace: Answer,
    pub in_scope: bool,
    pub terminal: Terminal,
    pub service: Service,
    pub memory_bytes: Option<u64>,
    pub links: Option<Links>,
    /// What the Bash command that launched it said.
    pub intent: Option<Intent>,
    /// It bears the marks that `nohup` leaves.
    pub looks_nohup: bool,
    pub is_from_vs_code: bool,
    pub is_cwd_deleted: bool,
}

impl Facts {
    pub fn kind(&self, pid: u32) -> Option<Kind> {
        self.commands.get(&pid)?.kind
    }

    pub fn only_wraps(&self, pid: u32) -> bool {
        self.commands.get(&pid).is_some_and(Command::only_wraps)
    }

    pub fn owner_of(&self, pid: u32) -> Option<&Owner> {
        Some(&self.owners[self.attributions.get(&pid)?.owner])
    }

    pub fn links(&self, pid: u32) -> Option<&Links> {
        self.details.get(&pid)?.links.as_ref()
    }

    /// A client waits for its model most of the time, so only its own word shows that it is done.
    pub fn is_busy_session(&self, pid: u32) -> bool {
        let is_idle = |status: &Status| status.status.as_deref() == Some("idle");
        self.sessions.get(&pid).is_some_and(|session| !session.status.as_ref().is_some_and(is_idle))
    }

    pub fn last_call(&self, pid: u32) -> Option<Duration> {
        self.links(pid)?.ports.iter().filter_map(|port| self.last_calls.get(port)).min().copied()
    }

    pub fn label(&self, pid: u32) -> String {
        let label = self.commands.get(&pid).map(|command| &command.label);
        let label = label.or(self.table.get(pid).map(|process| &process.name));
        mopup_base::text::cut(label.map_or("", String::as_str), 48)
    }

    /// Whether whatever started this process has died. A subreaper gives itself away by being in another session.
    pub fn is_orphan(&self, process: &Process) -> bool {
        let Some(parent) = self.table.parent(process.pid) else { return process.ppid != 0 };
        let is_of_other_session = ![0, process.pid, parent.session].contains(&process.session);
        parent.pid == 1 || self.kind(parent.pid) == Some(Kind::Init) || is_of_other_session
    }
}
