//! The clients that the ledger and the status files know of.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use mopup_base::time::Timestamp;
use mopup_base::{env, store};
use mopup_core::claude::status::Status;
use mopup_core::ledger::Client;
use mopup_core::protocol::CLAUDE_PID;
use mopup_core::{Context, Result, ledger};
use mopup_os::{Answer, ProcessId, Table};
use serde::Deserialize;

use crate::reap::facts::Session;

#[derive(Default)]
pub struct Clients {
    /// Dead and alive.
    pub ledger: Vec<Client>,
    pub sessions: HashMap<u32, Session>,
    pub background: Vec<Background>,
    /// Pids whose status file was written in another PID namespace.
    pub foreign: BTreeSet<u32>,
    pub claude_dirs: BTreeSet<PathBuf>,
}

/// A live session that is in the background or may be, and so may be a dead client's heir.
pub struct Background {
    pub pid: u32,
    pub started_at: Option<Timestamp>,
    pub moved_from: Option<String>,
}

impl Clients {
    pub fn read(context: &Context, table: &Table, launched_by: &[ProcessId]) -> Result<Self> {
        let store = context.store();
        let (mut ledger, mut unreadable) = (Vec::new(), Vec::new());
        for slot in store.slots::<Client>()? {
            match context.or_warn(slot.load_strictly()) {
                Some(client) => ledger.extend(client),
                None => unreadable.push(slot.path),
            }
        }
        let claude_dirs = ledger.iter().map(|client| client.claude_dir.clone()).collect();
        let mut clients = Self { claude_dirs, ledger, ..Self::default() };
        clients.claude_dirs.insert(context.dirs.claude.clone());
        for client in clients.ledger.iter().filter(|client| table.find(&client.process).is_some()) {
            let id = client.sessions.last().cloned();
            let cwd =
                id.as_ref().and_then(|id| Some(ledger::Session::load(context, id).ok()??.cwd));
            let lost_recorded_parent =
                client.parent.as_ref().is_some_and(|id| context.system.is_dead(id));
            let session = Session {
                id,
                cwd,
                lost_recorded_parent,
                has_crons: client.has_crons,
                product: client.product,
                ..Session::default()
            };
            clients.sessions.insert(client.process.pid, session);
        }
        for claude_dir in clients.claude_dirs.clone() {
            clients.read_status_files(context, table, &claude_dir)?;
        }
        let own_client: Option<u32> = env::text(CLAUDE_PID).and_then(|pid| pid.parse().ok());
        for (&pid, session) in &mut clients.sessions {
            let Some(id) = table.get(pid).map(|process| table.id(process)) else { continue };
            session.launched_this_pass = own_client == Some(pid) || launched_by.contains(&id);
            session.is_window_in_doubt = context.system.is_windows()
                && (session.lost_recorded_parent || context.system.has_lost_terminal(pid));
            // A record that cannot be read may have listed scheduled tasks.
            session.has_crons |=
                !unreadable.is_empty() && unreadable.contains(&Client::slot(context, &id).path);
        }
        Ok(clients)
    }

    /// The background sessions of a Claude folder that the ledger does not know.
    pub fn background_in(
        context: &Context,
        table: &Table,
        claude_dir: &Path,
    ) -> Result<Vec<Background>> {
        let mut clients = Self::default();
        clients.read_status_files(context, table, claude_dir)?;
        Ok(clients.background)
    }

    fn read_status_files(
        &mut self,
        context: &Context,
        table: &Table,
        claude_dir: &Path,
    ) -> Result<()> {
        let pid_of =
            |path: PathBuf| path.file_name()?.to_str()?.strip_suffix(".json")?.parse::<u32>().ok();
        for pid in store::entries(&claude_dir.join("sessions"))?.into_iter().filter_map(pid_of) {
            let Some(status) = Status::read_unchecked(claude_dir, pid) else {
                // The file is rewritten in place, so a live client's may be caught torn.
                let mut live = self.ledger.iter().filter(|it| table.find(&it.process).is_some());
                let started_at = live.find(|it| it.process.pid == pid).map(|it| it.first_seen);
                self.background.extend(started_at.map(|_| Background {
                    pid,
                    started_at,
                    moved_from: None,
                }));
                continue;
            };
            let process = table.get(pid);
            let start = process.map_or(0, |process| process.start);
            let id = ProcessId { pid, start, domain: table.domain().to_owned() };
            let is_its = status.is_of(&context.system, &id);
            if process.is_some() && is_its != Answer::No && status.is_background() {
                let moved_from = status.job_id.as_ref().and_then(|job| moved_from(claude_dir, job));
                self.background.push(Background { pid, started_at: status.started_at, moved_from });
            }
            match is_its {
                Answer::Yes if process.is_some() => self.enter(claude_dir, status),
                Answer::Unknown if process.is_none() && status.pid_domain.is_some() => {
                    _ = self.foreign.insert(pid)
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn enter(&mut self, claude_dir: &Path, status: Status) {
        let session = self.sessions.entry(status.pid).or_default();
        session.id = status.session_id.clone().or(session.id.take());
        session.cwd = status.cwd.as_ref().map(PathBuf::from).or(session.cwd.take());
        session.claude_dir = Some(claude_dir.to_owned());
        session.status = Some(status);
    }
}

fn moved_from(claude_dir: &Path, job: &str) -> Option<String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Job {
        moved_from_session_id: Option<String>,
    }
    let file = claude_dir.join("jobs").join(Path::new(job).file_name()?).join("state.json");
    serde_json::from_slice::<Job>(&std::fs::read(file).ok()?).ok()?.moved_from_session_id
}
