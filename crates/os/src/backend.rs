//! What each operating system must answer. Rules that hold everywhere are in [`crate::System`].

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::{
    Answer, Delivery, Error, Links, Process, SCOPE_VARIABLE, Service, Signal, Terminal, Use,
};

/// Making one must cost nothing, since every hook does it. `None` always means "cannot tell".
pub(crate) trait Backend: Send + Sync {
    /// `BOOT/SPACE`. Another `BOOT` means that a process is dead; another `SPACE`, that it is out of sight.
    /// Either may be a constant where start times are absolute or there is only one space.
    fn domain(&self) -> Result<String, Error>;

    fn own_pid(&self) -> u32 {
        std::process::id()
    }

    /// Every process, defunct ones included. Kernel threads may be left out.
    fn processes(&self) -> Result<Vec<Process>, Error>;

    /// `Ok(None)` only when there is certainly no such process.
    fn process(&self, pid: u32) -> Result<Option<Process>, Error>;

    fn argv(&self, pid: u32) -> Option<Vec<String>>;

    fn cwd(&self, pid: u32) -> Option<PathBuf>;

    fn is_cwd_deleted(&self, pid: u32) -> bool {
        self.cwd(pid).is_some_and(|cwd| matches!(cwd.try_exists(), Ok(false)))
    }

    fn executable(&self, pid: u32) -> Option<PathBuf>;

    /// The environment as `NAME=value` entries, each ended by a NUL.
    fn environment(&self, pid: u32) -> Option<Vec<u8>>;

    fn carries_scope(&self, pid: u32, scope: &str) -> bool {
        let entry = format!("{SCOPE_VARIABLE}={scope}");
        self.environment(pid).is_some_and(|block| {
            block.split(|&byte| byte == 0).any(|each| each == entry.as_bytes())
        })
    }

    fn is_same_user(&self, pid: u32) -> Answer;

    /// Whether it sees the same pids as we do, and so is not inside a container.
    fn is_same_namespace(&self, pid: u32) -> Answer;

    fn terminal(&self, pid: u32) -> Terminal;

    fn service(&self, pid: u32) -> Service;

    fn has_lost_terminal(&self, _pid: u32) -> bool {
        false
    }

    /// Whether it bears a mark that `nohup` leaves. Not bearing one proves nothing.
    fn looks_nohup(&self, _pid: u32) -> bool {
        false
    }

    /// The bytes that its exit would free, swap included.
    fn memory_bytes(&self, pid: u32) -> Option<u64>;

    /// A counter that grows while it writes.
    fn bytes_written(&self, pid: u32) -> Option<u64>;

    /// A process whose links cannot be told is left out.
    fn links(&self, pids: &[u32]) -> HashMap<u32, Links>;

    fn memory(&self) -> Option<crate::Memory> {
        crate::memory()
    }

    fn listeners(&self, wanted: &dyn Fn(u16) -> bool) -> Vec<(u16, u32)> {
        let pids: Vec<_> = self.processes().unwrap_or_default().iter().map(|it| it.pid).collect();
        let all = self
            .links(&pids)
            .into_iter()
            .flat_map(|(pid, it)| it.ports.into_iter().map(move |port| (port, pid)));
        all.filter(|(port, _)| wanted(*port)).collect()
    }

    fn has_connection(&self, _pid: u32) -> bool {
        false
    }

    /// By port: how long ago a TCP connection to it closed, as far as the system still remembers.
    fn last_calls(&self) -> HashMap<u16, std::time::Duration> {
        HashMap::new()
    }

    /// Every path that it holds, with symlinks resolved.
    fn open_paths(&self, pid: u32) -> Option<Vec<(Use, PathBuf)>>;

    /// The one spelling under which resolved paths are compared.
    fn comparable(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    /// Whether `written`, a start time as this system's tools print it, is `start`.
    fn is_start(&self, start: u64, written: &str) -> Answer {
        written.parse().ok().map(|ticks: u64| ticks == start).into()
    }

    /// Takes hold of the one process `pid` so that it cannot be replaced, then asks `objection`, and
    /// sends the signal only if that returns `None`.
    fn signal(&self, pid: u32, signal: Signal, objection: &Objection) -> Result<Delivery, Error>;
}

pub(crate) type Objection<'a> = dyn Fn() -> Result<Option<Delivery>, Error> + 'a;
