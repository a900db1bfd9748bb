//! The way in: the real machine or a simulated one, behind the same questions.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::backend::Backend;
use crate::simulated::Simulated;
use crate::{
    Answer, Delivery, Error, Links, Process, ProcessId, RunState, Service, Signal, Table, Target,
    Terminal,
};

#[derive(Clone)]
pub struct System {
    simulated: Option<Arc<Simulated>>,
    scope: Option<String>,
    domain: OnceLock<String>,
    is_in_sandbox: fn(&Self) -> bool,
}

impl fmt::Debug for System {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("System")
            .field("simulated", &self.is_simulated())
            .field("scope", &self.scope)
            .finish()
    }
}

impl System {
    /// Opens the simulated `table` if there is one, or else the real system, which costs nothing.
    pub fn open(table: Option<&Path>, scope: Option<&str>) -> Result<Self, Error> {
        let simulated = table.map(Simulated::open).transpose()?.map(Arc::new);
        Ok(Self {
            simulated,
            scope: scope.map(str::to_owned),
            domain: OnceLock::new(),
            is_in_sandbox: |_| false,
        })
    }

    /// Where `is_in_sandbox` holds, no scan is believed.
    pub fn minding(self, is_in_sandbox: fn(&Self) -> bool) -> Self {
        Self { is_in_sandbox, ..self }
    }

    pub fn is_in_sandbox(&self) -> bool {
        (self.is_in_sandbox)(self)
    }

    /// A simulated table is of macOS if its first process is launchd.
    pub fn is_macos(&self) -> bool {
        match self.is_simulated() {
            true => self.process(1).is_ok_and(|first| first.is_some_and(|it| it.name == "launchd")),
            false => cfg!(target_os = "macos"),
        }
    }

    pub fn is_windows(&self) -> bool {
        self.domain().is_ok_and(|domain| domain.ends_with("/windows"))
    }

    /// On Windows: whether its console has no window of its own, and the terminal that showed it is gone.
    pub fn has_lost_terminal(&self, pid: u32) -> bool {
        self.backend().is_ok_and(|backend| backend.has_lost_terminal(pid))
    }

    pub fn is_simulated(&self) -> bool {
        self.simulated.is_some()
    }

    pub(crate) fn backend(&self) -> Result<&dyn Backend, Error> {
        match &self.simulated {
            Some(simulated) => Ok(simulated.as_ref()),
            None => crate::platform::native(),
        }
    }

    /// See [`ProcessId::domain`].
    pub fn domain(&self) -> Result<&str, Error> {
        if let Some(domain) = self.domain.get() {
            return Ok(domain);
        }
        let domain = self.backend()?.domain()?;
        Ok(self.domain.get_or_init(|| domain))
    }

    /// mopup's own pid in this table.
    pub fn own_pid(&self) -> u32 {
        self.backend().map_or_else(|_| std::process::id(), Backend::own_pid)
    }

    /// `None` if it is gone or defunct.
    pub fn process(&self, pid: u32) -> Result<Option<Process>, Error> {
        Ok(self.backend()?.process(pid)?.filter(|process| process.state != RunState::Defunct))
    }

    /// `None` if it is gone or defunct.
    pub fn identify(&self, pid: u32) -> Result<Option<ProcessId>, Error> {
        let domain = self.domain()?.to_owned();
        Ok(self.process(pid)?.map(|process| ProcessId { pid, start: process.start, domain }))
    }

    /// The process on the pid of `id`, unless that is another by now.
    pub fn current(&self, id: &ProcessId) -> Result<Option<Process>, Error> {
        Ok(self.process(id.pid)?.filter(|process| process.start == id.start))
    }

    /// Whether it is known to be dead.
    pub fn is_dead(&self, id: &ProcessId) -> bool {
        self.is_alive(id) == Answer::No
    }

    /// A process of an earlier boot is dead. One in another PID namespace is unknown.
    pub fn is_alive(&self, id: &ProcessId) -> Answer {
        let Ok(domain) = self.domain() else { return Answer::Unknown };
        if id.domain != domain {
            return match (id.domain.split_once('/'), domain.split_once('/')) {
                (Some((its_boot, _)), Some((our_boot, _))) if its_boot != our_boot => Answer::No,
                _ => Answer::Unknown,
            };
        }
        self.current(id).ok().map(|found| found.is_some()).into()
    }

    pub fn scan(&self) -> Result<Table, Error> {
        if self.is_in_sandbox() {
            let why = "mopup runs in a sandbox that hides them; run it from a terminal, or add \"mopup *\" to sandbox.excludedCommands";
            return Err(Error::probe("the machine's processes", std::io::Error::other(why)));
        }
        Table::new(self.domain()?.to_owned(), self.backend()?.processes()?)
    }

    /// The command line. It may hold secrets: never store or print it whole.
    pub fn argv(&self, pid: u32) -> Option<Vec<String>> {
        self.backend().ok()?.argv(pid)
    }

    pub fn cwd(&self, pid: u32) -> Option<PathBuf> {
        self.backend().ok()?.cwd(pid)
    }

    /// False if that cannot be told.
    pub fn is_cwd_deleted(&self, pid: u32) -> bool {
        self.backend().is_ok_and(|backend| backend.is_cwd_deleted(pid))
    }

    pub fn executable(&self, pid: u32) -> Option<PathBuf> {
        self.backend().ok()?.executable(pid)
    }

    /// Those of the variables `names` that the process started with. `None` if they cannot be read.
    pub fn env(&self, pid: u32, names: &[&str]) -> Option<BTreeMap<String, String>> {
        let block = self.backend().ok()?.environment(pid)?;
        let mut found = BTreeMap::new();
        for entry in bstr::ByteSlice::split_str(&block[..], b"\0") {
            for &name in names.iter().filter(|name| name.as_bytes().first() == entry.first()) {
                if let Some([b'=', value @ ..]) = entry.strip_prefix(name.as_bytes()) {
                    found
                        .entry(name.to_owned())
                        .or_insert_with(|| String::from_utf8_lossy(value).into_owned());
                }
            }
        }
        Some(found)
    }

    /// Whether `MOPUP_SCOPE` lets this process be signalled or sent keys. Always, if it is not set.
    pub fn in_scope(&self, pid: u32) -> bool {
        self.scope.as_ref().is_none_or(|scope| {
            self.backend().is_ok_and(|backend| backend.carries_scope(pid, scope))
        })
    }

    pub fn is_same_user(&self, pid: u32) -> Answer {
        self.backend().map_or(Answer::Unknown, |backend| backend.is_same_user(pid))
    }

    /// Whether it shares our PID namespace, and so is not inside a container.
    pub fn is_same_namespace(&self, pid: u32) -> Answer {
        self.backend().map_or(Answer::Unknown, |backend| backend.is_same_namespace(pid))
    }

    pub fn terminal(&self, pid: u32) -> Terminal {
        self.backend().map_or(Terminal::Unknown, |backend| backend.terminal(pid))
    }

    /// With a scope, the service that mopup itself runs in (a CI runner, say) is where the scope's
    /// world begins, and does not count.
    pub fn service(&self, pid: u32) -> Service {
        let Ok(backend) = self.backend() else { return Service::Unknown };
        match backend.service(pid) {
            service @ Service::Yes(_)
                if self.scope.is_some() && service == backend.service(backend.own_pid()) =>
            {
                Service::No
            }
            service => service,
        }
    }

    /// Whether it bears a mark that `nohup` leaves. Not bearing one proves nothing.
    pub fn looks_nohup(&self, pid: u32) -> bool {
        self.backend().is_ok_and(|backend| backend.looks_nohup(pid))
    }

    pub fn open_files(&self, pid: u32) -> Option<Vec<PathBuf>> {
        let paths = self.backend().ok()?.open_paths(pid)?.into_iter();
        Some(paths.filter(|(how, _)| *how == crate::Use::OpenFile).map(|(_, path)| path).collect())
    }

    /// The bytes that its exit would free: on Linux its share of resident and swapped memory.
    pub fn memory_bytes(&self, pid: u32) -> Option<u64> {
        self.backend().ok()?.memory_bytes(pid)
    }

    /// A counter that grows while it writes.
    pub fn bytes_written(&self, pid: u32) -> Option<u64> {
        self.backend().ok()?.bytes_written(pid)
    }

    /// Ports and connections. Ask for many at once: it may have to look at every process's descriptors.
    /// A process whose links cannot be told is left out.
    pub fn links(&self, pids: &[u32]) -> HashMap<u32, Links> {
        self.backend().map(|backend| backend.links(pids)).unwrap_or_default()
    }

    pub fn memory(&self) -> Option<crate::Memory> {
        self.backend().ok()?.memory()
    }

    /// Each TCP port that is `wanted` and listened on, with a process that listens there.
    pub fn listeners(&self, wanted: &dyn Fn(u16) -> bool) -> Vec<(u16, u32)> {
        self.backend().map(|backend| backend.listeners(wanted)).unwrap_or_default()
    }

    /// Whether it has an open TCP connection, from either end.
    pub fn has_connection(&self, pid: u32) -> bool {
        self.backend().is_ok_and(|backend| backend.has_connection(pid))
    }

    /// By port: how long ago a TCP connection to it closed. Linux remembers that for a minute.
    pub fn last_calls(&self) -> HashMap<u16, std::time::Duration> {
        self.backend().map(|backend| backend.last_calls()).unwrap_or_default()
    }

    /// Whether this process began at `written`, a start time as this system's tools print it.
    pub fn began_at(&self, id: &ProcessId, written: &str) -> Answer {
        match (self.backend(), self.domain()) {
            (Ok(backend), Ok(domain)) if domain == id.domain => backend.is_start(id.start, written),
            _ => Answer::Unknown,
        }
    }

    /// The only place where a signal is sent. It goes to one process, never a group, and only after
    /// its identity, owner, command line and scope have been checked once more.
    pub fn signal(&self, target: &Target, signal: Signal) -> Result<Delivery, Error> {
        let pid = target.id.pid;
        if pid <= 1 || pid == self.own_pid() || target.id.domain != self.domain()? {
            return Ok(Delivery::Forbidden);
        }
        self.backend()?.signal(pid, signal, &|| {
            let objection = if self.is_same_user(pid) != Answer::Yes
                || self.is_same_namespace(pid) != Answer::Yes
            {
                Some(Delivery::Forbidden)
            } else if self.argv(pid).as_ref() != Some(&target.argv) {
                Some(Delivery::Changed)
            } else {
                (!self.in_scope(pid)).then_some(Delivery::OutOfScope)
            };
            // Identity comes last, so that it vouches for everything read before it.
            Ok(self.current(&target.id)?.map_or(Some(Delivery::Gone), |_| objection))
        })
    }
}
