//! A client's status file, `<claude folder>/sessions/<pid>.json`.
//!
//! The client rewrites it in place and leaves it behind when killed, so it counts only if it
//! parses and names the very process that is asked about.

use std::path::Path;

use mopup_base::time::Timestamp;
use mopup_os::{Answer, ProcessId, System};
use serde::Deserialize;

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
        let status = Self::read_unchecked(claude_dir, client.pid)?;
        let matches = system.matches_status_file(
            client,
            status.proc_start.as_deref()?,
            status.pid_domain.as_deref(),
        );
        (matches == Answer::Yes).then_some(status)
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.status.as_deref() == Some("busy")
    }

    pub fn is_background(&self) -> bool {
        self.kind.as_deref() == Some("bg")
    }
}
