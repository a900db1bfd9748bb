//! A process table read from a JSON file, on which no signal can reach a real process.
//!
//! ```json
//! {"processes": [
//!   {"pid": 1, "command": "/sbin/init"},
//!   {"pid": 20, "command": "npx some-mcp", "env": {"CLAUDECODE": "1"}, "on_term": "ignore"}
//! ]}
//! ```
//!
//! Signals are appended to a log beside the file. The table as it stands is the file with that log
//! played over it, so several runs see one world, and a test may rewrite the file under a running
//! pass. `format.rs` has every field and default.

mod format;

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use self::format::{File, Reaction, Row};
use crate::backend::{Backend, Objection};
use crate::{
    Answer, Delivery, Error, Links, Process, RunState, SCOPE_VARIABLE, Service, Signal, Terminal,
    Use,
};

/// The domain of a table that names none. It is also the `pidDomain` that a status file must have, if any.
const DEFAULT_DOMAIN: &str = "boot/simulated";
/// The start time of a row that gives none.
const DEFAULT_START: u64 = 1000;

/// One line of the signal log.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recorded {
    pub pid: u32,
    pub signal: Signal,
}

/// The table's path with `.signals` appended.
fn signal_log(table: &Path) -> PathBuf {
    table.with_added_extension("signals")
}

/// Every signal so far, in order.
pub fn recorded_signals(table: &Path) -> Vec<Recorded> {
    let log = fs::read_to_string(signal_log(table)).unwrap_or_default();
    log.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

pub(crate) struct Simulated {
    path: PathBuf,
    opened: Instant,
    has_signalled: AtomicBool,
    latest: Mutex<Option<(Source, Arc<World>)>>,
}

#[derive(PartialEq)]
struct Source {
    text: String,
    signals: Vec<Recorded>,
    has_signalled: bool,
}

struct World {
    file: File,
    rows: BTreeMap<u32, Row>,
}

impl World {
    fn new(source: &Source) -> Result<Self, String> {
        let mut file: File =
            serde_json::from_str(&source.text).map_err(|error| error.to_string())?;
        let mut rows = BTreeMap::new();
        for mut row in std::mem::take(&mut file.processes) {
            let pid = row.pid;
            if let Some(successor) = row.replaced_by.take().filter(|_| source.has_signalled) {
                row = Row { pid, ..*successor };
            }
            let is_born = row
                .born_when_signalled
                .is_none_or(|cause| source.signals.iter().any(|sent| sent.pid == cause));
            if pid == 0 || (is_born && rows.insert(pid, row).is_some()) {
                return Err(format!("each row needs a pid of its own, and {pid} is not one"));
            }
        }
        for &Recorded { pid, signal } in &source.signals {
            let Some(row) = rows.get_mut(&pid) else { continue };
            match if signal == Signal::Term { row.on_term } else { row.on_kill } {
                Reaction::Ignore => continue,
                Reaction::Defunct => row.state = RunState::Defunct,
                Reaction::Exit => drop(rows.remove(&pid)),
            }
            rows.values_mut().filter(|row| row.ppid == pid).for_each(|child| child.ppid = 1);
        }
        Ok(Self { file, rows })
    }
}

impl Simulated {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let (opened, has_signalled, latest) =
            (Instant::now(), AtomicBool::new(false), Mutex::new(None));
        let simulated = Self { path: path.to_owned(), opened, has_signalled, latest };
        simulated.world()?;
        Ok(simulated)
    }

    fn error(&self, cause: impl ToString) -> Error {
        Error::Simulated { path: self.path.clone(), cause: cause.to_string() }
    }

    fn world(&self) -> Result<Arc<World>, Error> {
        let source = Source {
            text: fs::read_to_string(&self.path).map_err(|error| self.error(error))?,
            signals: recorded_signals(&self.path),
            has_signalled: self.has_signalled.load(Ordering::Relaxed),
        };
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, world)) = latest.as_ref().filter(|(known, _)| *known == source) {
            return Ok(Arc::clone(world));
        }
        let world = Arc::new(World::new(&source).map_err(|cause| self.error(cause))?);
        *latest = Some((source, Arc::clone(&world)));
        Ok(world)
    }

    fn row(&self, pid: u32) -> Option<Row> {
        self.world().ok()?.rows.get(&pid).cloned()
    }

    fn describe(&self, row: &Row) -> Process {
        Process {
            pid: row.pid,
            ppid: if row.ppid == row.pid { 0 } else { row.ppid },
            start: row.start,
            name: row.name(),
            state: row.state,
            group: row.group.unwrap_or(row.pid),
            session: row.session.unwrap_or(row.pid),
            age: Duration::from_secs(row.age_secs),
            cpu: if row.computing { self.opened.elapsed() } else { Duration::ZERO },
        }
    }
}

impl Backend for Simulated {
    fn domain(&self) -> Result<String, Error> {
        Ok(self.world()?.file.domain.clone())
    }

    fn own_pid(&self) -> u32 {
        self.world().map_or(0, |world| world.file.own_pid)
    }

    fn processes(&self) -> Result<Vec<Process>, Error> {
        let world = self.world()?;
        match &world.file.scan_error {
            Some(cause) => Err(self.error(cause)),
            None => Ok(world.rows.values().map(|row| self.describe(row)).collect()),
        }
    }

    fn process(&self, pid: u32) -> Result<Option<Process>, Error> {
        Ok(self.world()?.rows.get(&pid).map(|row| self.describe(row)))
    }

    fn argv(&self, pid: u32) -> Option<Vec<String>> {
        self.row(pid)?.argv().filter(|argv| !argv.is_empty())
    }

    fn cwd(&self, pid: u32) -> Option<PathBuf> {
        self.row(pid)?.cwd
    }

    fn executable(&self, pid: u32) -> Option<PathBuf> {
        self.row(pid)?.executable
    }

    fn environment(&self, pid: u32) -> Option<Vec<u8>> {
        Some(
            self.row(pid)?
                .env?
                .iter()
                .flat_map(|(name, value)| format!("{name}={value}\0").into_bytes())
                .collect(),
        )
    }

    /// A row is in every scope unless it names one.
    fn carries_scope(&self, pid: u32, scope: &str) -> bool {
        self.row(pid).is_some_and(|row| {
            row.env.unwrap_or_default().get(SCOPE_VARIABLE).is_none_or(|own| own == scope)
        })
    }

    fn is_same_user(&self, pid: u32) -> Answer {
        self.row(pid).map_or(Answer::Unknown, |row| row.same_user)
    }

    fn is_same_namespace(&self, pid: u32) -> Answer {
        self.row(pid).map_or(Answer::Unknown, |row| row.same_namespace)
    }

    fn terminal(&self, pid: u32) -> Terminal {
        self.row(pid).map_or(Terminal::Unknown, |row| row.terminal)
    }

    fn memory(&self) -> Option<crate::Memory> {
        let Some((available, total)) = self.world().ok()?.file.memory_mb else {
            return crate::memory();
        };
        Some(crate::Memory {
            total: total * 1_000_000,
            available: available * 1_000_000,
            swap_used: 0,
        })
    }

    fn has_lost_terminal(&self, pid: u32) -> bool {
        self.row(pid).is_some_and(|row| row.lost_terminal)
    }

    fn service(&self, pid: u32) -> Service {
        match self.row(pid).map(|row| row.service) {
            Some(None) => Service::No,
            Some(Some(name)) if name != "unknown" => Service::Yes(name),
            _ => Service::Unknown,
        }
    }

    fn looks_nohup(&self, pid: u32) -> bool {
        self.row(pid).is_some_and(|row| row.nohup)
    }

    fn memory_bytes(&self, pid: u32) -> Option<u64> {
        Some(self.row(pid)?.memory_mb?.saturating_mul(1_000_000))
    }

    fn bytes_written(&self, pid: u32) -> Option<u64> {
        Some(if self.row(pid)?.writing { self.opened.elapsed().as_micros() as u64 } else { 0 })
    }

    fn links(&self, pids: &[u32]) -> HashMap<u32, Links> {
        pids.iter().filter_map(|&pid| Some((pid, self.row(pid)?.links?))).collect()
    }

    fn open_paths(&self, pid: u32) -> Option<Vec<(Use, PathBuf)>> {
        let row = self.row(pid)?;
        let mut paths = Vec::from_iter(row.cwd.map(|path| (Use::Cwd, path)));
        paths.extend(row.executable.map(|path| (Use::Executable, path)));
        paths.extend(row.open_files?.into_iter().map(|path| (Use::OpenFile, path)));
        Some(
            paths
                .into_iter()
                .map(|(how, path)| (how, path.canonicalize().unwrap_or(path)))
                .collect(),
        )
    }

    fn signal(&self, pid: u32, signal: Signal, objection: &Objection) -> Result<Delivery, Error> {
        self.has_signalled.store(true, Ordering::Relaxed);
        if let Some(refusal) = objection()? {
            return Ok(refusal);
        }
        let line = serde_json::to_string(&Recorded { pid, signal })
            .map_err(|error| self.error(error))?
            + "\n";
        let log = OpenOptions::new().create(true).append(true).open(signal_log(&self.path));
        log.and_then(|mut log| log.write_all(line.as_bytes()))
            .map_err(|error| self.error(error))?;
        Ok(Delivery::Sent)
    }
}
