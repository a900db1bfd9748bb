//! A client's status file, `<claude folder>/sessions/<pid>.json`.
//!
//! The client rewrites it in place and leaves it behind when killed, so it counts only if it
//! parses and names the very process that is asked about.

use std::path::Path;

use mopup_base::time::Timestamp;
use mopup_os::{Answer, ProcessId, System};
use serde::Deserialize;

use super::version::Version;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub pid: u32,
    pub proc_start: Option<String>,
    /// Some versions for Windows write this in its place.
    proc_start_ft: Option<String>,
    pub pid_domain: Option<String>,
    pub session_id: Option<String>,
    pub cwd: Option<String>,
    pub name: Option<String>,
    /// `interactive` (also for `-p`) or `bg`.
    pub kind: Option<String>,
    /// `cli`, or `sdk-cli` for `-p`.
    pub entrypoint: Option<String>,
    /// `idle`, `busy`, `waiting` or `shell`; absent at first.
    pub status: Option<String>,
    pub started_at: Option<Timestamp>,
    pub status_updated_at: Option<Timestamp>,
    pub job_id: Option<String>,
    pub version: Option<String>,
}

impl Status {
    /// The file for `pid` as it stands, which may be that of an earlier process.
    pub fn read_unchecked(claude_dir: &Path, pid: u32) -> Option<Self> {
        let bytes = std::fs::read(claude_dir.join(format!("sessions/{pid}.json"))).ok()?;
        let mut status: Self = serde_json::from_slice(&bytes).ok()?;
        status.proc_start = status.proc_start_ft.take().or(status.proc_start);
        (status.pid == pid).then_some(status)
    }

    /// The status of exactly this process.
    pub fn of(system: &System, claude_dir: &Path, client: &ProcessId) -> Option<Self> {
        Self::read_unchecked(claude_dir, client.pid)
            .filter(|status| status.is_of(system, client) == Answer::Yes)
    }

    /// Whether the file names this very process.
    pub fn is_of(&self, system: &System, id: &ProcessId) -> Answer {
        match (&self.proc_start, &self.pid_domain) {
            (_, Some(named)) if !is_own_domain(system, named) => Answer::Unknown,
            (Some(start), _) => system.began_at(id, start),
            (None, _) => Answer::Unknown,
        }
    }

    /// Whether its hooks would have told of scheduled tasks.
    pub fn lists_tasks(&self) -> bool {
        self.version.as_deref().and_then(Version::find).is_none_or(|it| it >= Version::LISTS_TASKS)
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.status.as_deref() == Some("busy")
    }

    pub fn is_background(&self) -> bool {
        self.kind.as_deref() == Some("bg")
    }
}

/// Whether a `pidDomain` means the machine and the PID namespace that we are in.
fn is_own_domain(system: &System, named: &str) -> bool {
    let own = system.domain().unwrap_or_default();
    match named.split(':').collect::<Vec<_>>()[..] {
        _ if system.is_simulated() => named == own,
        ["darwin"] => cfg!(target_os = "macos"),
        ["win32", ..] => cfg!(windows),
        ["linux", machine, "pid", namespace] => {
            let here = std::fs::read_to_string("/etc/machine-id").unwrap_or_default();
            let is_this_machine = ["", machine].contains(&here.trim()) || machine.is_empty();
            is_this_machine && own.ends_with(&format!("/pid:{namespace}"))
        }
        _ => false,
    }
}
