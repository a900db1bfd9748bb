//! What is known about one process.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The result of a probe that may be unable to tell.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Yes,
    No,
    Unknown,
}

impl From<bool> for Answer {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

impl From<Option<bool>> for Answer {
    fn from(known: Option<bool>) -> Self {
        known.map_or(Self::Unknown, Self::from)
    }
}

/// One process for all time: a pid alone is reused, this is not.
#[derive(Serialize, Deserialize, Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ProcessId {
    pub pid: u32,
    /// See [`Process::start`].
    pub start: u64,
    /// Where the two numbers mean something, as `BOOT/SPACE`: on Linux the boot id and the PID namespace.
    pub domain: String,
}

/// The facts that are cheap enough to read for every process in a scan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Process {
    pub pid: u32,
    /// The parent as the system names it. [`crate::Table::parent`] also checks that it can be one.
    pub ppid: u32,
    /// The exact start time in the system's own unit (clock ticks since boot on Linux). Later is larger.
    pub start: u64,
    /// The short program name. It is the process's own choice and may hold any character.
    pub name: String,
    pub state: RunState,
    /// Process group, or 0 where the system has none.
    pub group: u32,
    /// The pid of the session's leader, or 0 where the system has no sessions.
    pub session: u32,
    pub age: Duration,
    /// CPU time used so far by the process and the children that it has waited for.
    pub cpu: Duration,
}

#[derive(Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum RunState {
    /// On a CPU, waiting for one, or waiting for a disk.
    Running,
    #[default]
    Sleeping,
    /// Suspended, as by Ctrl-Z or a debugger.
    Stopped,
    /// Exited, and not yet collected by its parent. It counts as gone.
    Defunct,
}

/// How a process stands to a terminal.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Terminal {
    /// It is its terminal's foreground job.
    Foreground,
    /// It has a terminal, where another job is in the foreground.
    Background,
    /// It has no controlling terminal, but reads from one that is still open (as under `setsid`).
    Attached,
    /// It never had a terminal, or that terminal is gone.
    #[default]
    None,
    /// It uses no console, and this system cannot tell whether it has lost one.
    Unsupported,
    Unknown,
}

/// Whether a service manager runs a process.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Service {
    /// The name of the unit or job.
    Yes(String),
    No,
    Unknown,
}

/// How a process holds a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Cwd,
    Executable,
    OpenFile,
    MappedFile,
}
