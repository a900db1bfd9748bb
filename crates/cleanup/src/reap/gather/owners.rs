//! Which client each process came from, by the ledger or by its tags, and whether that client is gone.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::Duration;

use mopup_base::time::{MINUTE, Timestamp};
use mopup_core::Context;
use mopup_core::ledger::{Client, Source, Tags, is_tool_shell};
use mopup_core::processes::{Intent, Record, Role};
use mopup_os::{Answer, Process, ProcessId, System, Table};

use super::Clients;
use super::sessions::Background;
use crate::reap::facts::{Attribution, Life, Owner};

/// After a SessionEnd, how long a background session has to appear and take over.
pub const HEIR_WAIT: Duration = Duration::from_secs(10);
/// A background session that began this close to a client's exit is taken for its heir.
const HEIR_WINDOW: Duration = MINUTE;

pub struct Owners<'a> {
    context: &'a Context,
    table: &'a Table,
    clients: &'a Clients,
    known: Vec<Known<'a>>,
}

#[derive(Default)]
struct Known<'a> {
    pid: u32,
    id: Option<ProcessId>,
    ledger: Option<&'a Client>,
    record: Option<Record>,
    /// Its record or its whereabouts cannot be read.
    is_obscure: bool,
    tagged_sessions: BTreeSet<String>,
    /// For one that only tags name: its Claude folder, if that is none of the known ones.
    other_claude_dir: Option<PathBuf>,
}

/// Each owner's record, by the owner's index.
pub struct Intents(Vec<Option<Record>>);

impl Intents {
    pub fn is_in_run_group(&self, owner: usize, process: &Process) -> bool {
        self.0[owner].as_ref().is_some_and(|record| record.run_group == Some(process.group))
    }

    pub fn of(&self, owner: usize, process: &Process, argv: &[String]) -> Option<Intent> {
        let record = self.0[owner].as_ref()?;
        let pinned = record.place_of(process.pid, process.start);
        pinned.and_then(|at| record.descendants[at].intent).max(record.intent(process.start, argv))
    }
}

impl<'a> Owners<'a> {
    pub fn new(context: &'a Context, table: &'a Table, clients: &'a Clients) -> Self {
        let known = |client: &'a Client| {
            let record = context.or_warn(Record::load(context, &client.process));
            let new = Known::new(client.process.pid, Some(client.process.clone()));
            Known {
                ledger: Some(client),
                is_obscure: record.is_none(),
                record: record.flatten(),
                ..new
            }
        };
        let here = clients.ledger.iter().filter(|client| client.process.domain == table.domain());
        Self { context, table, clients, known: here.map(known).collect() }
    }

    pub fn attribute_all(&mut self) -> HashMap<u32, Attribution> {
        let (system, table) = (&self.context.system, self.table);
        let mut attributions = HashMap::new();
        let mut by_age: Vec<usize> = (0..self.known.len()).collect();
        // Where a client ran inside another, the inner and younger one has the last word.
        by_age.sort_by_key(|&owner| self.known[owner].id.as_ref().map(|id| id.start));
        for owner in by_age {
            for known in self.known[owner].record.iter().flat_map(|record| &record.descendants) {
                if table.get(known.pid).is_some_and(|process| process.start == known.start) {
                    let attribution = Attribution { owner, role: known.role, is_recorded: true };
                    attributions.insert(known.pid, attribution);
                }
            }
        }
        // Tags that the first process carries came from outside this namespace, where their pid means something else.
        let outside = Tags::read_all(system, 1);
        let found = mopup_os::spread(table.as_slice(), |process| {
            Some((process, Tags::read_all(system, process.pid))).filter(|(_, all)| !all.is_empty())
        });
        let tagged = found
            .into_iter()
            .flat_map(|(process, all)| all.into_iter().map(move |tags| (process, tags)));
        for (process, tags) in tagged.filter(|(_, tags)| !outside.contains(tags)) {
            let Some(owner) = self.named_by(&tags, process) else { continue };
            let known = &mut self.known[owner];
            known.tagged_sessions.extend(tags.session);
            if known.id.is_none() && known.other_claude_dir.is_none() {
                known.other_claude_dir = claude_dir_of(system, process.pid)
                    .filter(|dir| !self.clients.claude_dirs.contains(dir));
            }
            let is_outranked = |recorded: &Attribution| {
                let start = |owner: usize| self.known[owner].id.as_ref().map(|id| id.start);
                recorded.owner != owner
                    && (self.is_running(owner)
                        // Only Claude Code replaces the tags of a Claude Code around it.
                        || (start(owner).is_none() && self.known[recorded.owner].is_claude())
                        || start(owner) > start(recorded.owner))
            };
            if attributions.get(&process.pid).is_none_or(is_outranked) {
                let role = self.role_by_tags(tags.source, process);
                attributions.insert(process.pid, Attribution { owner, role, is_recorded: false });
            }
        }
        attributions
    }

    fn role_by_tags(&self, source: Source, process: &Process) -> Role {
        let leads_session = [0, process.pid].contains(&process.session);
        let argv = || self.context.system.argv(process.pid).unwrap_or_default();
        match source {
            Source::McpServer => Role::HelperChild,
            _ if leads_session && is_tool_shell(&argv()) => Role::ToolShell,
            _ => Role::Job,
        }
    }

    fn is_running(&self, owner: usize) -> bool {
        self.known[owner].id.as_ref().is_some_and(|id| self.table.find(id).is_some())
    }

    /// Tags give no start time, but a client is never younger than what it started.
    fn named_by(&mut self, tags: &Tags, process: &Process) -> Option<usize> {
        let is_older = |start: u64| start <= process.start;
        let Some(pid) = tags.client else {
            let session = tags.session.as_ref()?;
            let holders =
                self.clients.sessions.iter().filter(|(_, live)| live.id.as_ref() == Some(session));
            let mut live = holders.filter_map(|(&pid, _)| self.table.get(pid));
            if let Some(client) = live.find(|client| is_older(client.start)) {
                return (client.pid != process.pid).then(|| self.running(client));
            }
            return self.in_ledger(|client| {
                client.sessions.contains(session) && is_older(client.process.start)
            });
        };
        // Where start times come from the wall clock, it may have been set back in between.
        let runs_that_session = tags.session.as_ref().is_some_and(|session| {
            let has_run =
                |client: &Client| client.process.pid == pid && client.sessions.contains(session);
            self.clients.sessions.get(&pid).is_some_and(|live| live.id.as_ref() == Some(session))
                || self.in_ledger(has_run).is_some_and(|owner| self.is_running(owner))
        });
        if let Some(client) =
            self.table.get(pid).filter(|it| is_older(it.start) || runs_that_session)
        {
            return (pid != process.pid).then(|| self.running(client));
        }
        let is_it = |client: &Client| client.process.pid == pid && is_older(client.process.start);
        Some(self.in_ledger(is_it).unwrap_or_else(|| self.gone(pid, tags.session.as_ref())))
    }

    /// A live client if one fits, or else the latest.
    pub fn in_ledger(&self, fits: impl Fn(&Client) -> bool) -> Option<usize> {
        let fitting = self.known.iter().enumerate().filter_map(|(owner, known)| {
            Some((owner, known.ledger.filter(|client| fits(client))?))
        });
        fitting
            .max_by_key(|(owner, client)| (self.is_running(*owner), client.process.start))
            .map(|(owner, _)| owner)
    }

    pub fn running(&mut self, client: &Process) -> usize {
        let is_it = |known: &Known| {
            known.id.as_ref().is_some_and(|id| (id.pid, id.start) == (client.pid, client.start))
        };
        let known = self.known.iter().position(is_it);
        known.unwrap_or_else(|| self.add(Known::new(client.pid, Some(self.table.id(client)))))
    }

    /// A client that the scan did not show and the ledger does not have.
    pub fn gone(&mut self, pid: u32, session: Option<&String>) -> usize {
        let owner = self.known.iter().position(|known| known.pid == pid && known.id.is_none());
        let owner = owner.unwrap_or_else(|| self.add(Known::new(pid, None)));
        let system = &self.context.system;
        let is_out_of_sight = |client: &Client| {
            client.process.pid == pid
                && session.is_some_and(|session| client.sessions.contains(session))
                && system.is_alive(&client.process) == Answer::Unknown
        };
        let is_hidden = self.table.get(pid).is_none() && !matches!(system.process(pid), Ok(None));
        let known = &mut self.known[owner];
        known.is_obscure |= is_hidden
            || self.clients.foreign.contains(&pid)
            || self.clients.ledger.iter().any(is_out_of_sight);
        known.tagged_sessions.extend(session.cloned());
        owner
    }

    pub fn obscure(&mut self, pid: u32) -> usize {
        self.add(Known { is_obscure: true, ..Known::new(pid, None) })
    }

    fn add(&mut self, known: Known<'a>) -> usize {
        self.known.push(known);
        self.known.len() - 1
    }

    pub fn finish(self) -> (Vec<Owner>, Intents) {
        let owners = self.known.iter().map(|known| self.describe(known)).collect();
        (owners, Intents(self.known.into_iter().map(|known| known.record).collect()))
    }

    fn describe(&self, known: &Known) -> Owner {
        let life = self.life(known);
        let live = self.clients.sessions.get(&known.pid).filter(|_| life == Life::Alive);
        let last_session = known.ledger.and_then(|client| client.sessions.last());
        Owner {
            pid: known.pid,
            id: known.id.clone(),
            life,
            product: known.ledger.map(|client| client.product).unwrap_or_default(),
            name: live.and_then(|session| session.status.as_ref()?.name.clone()),
            session_id: last_session.or(known.tagged_sessions.first()).cloned(),
            process_session: known.record.as_ref().and_then(|record| record.process_session),
        }
    }

    fn life(&self, known: &Known) -> Life {
        let answer = match &known.id {
            Some(id) if self.table.find(id).is_some() => Answer::Yes,
            Some(id) => self.context.system.is_alive(id),
            None => Answer::No,
        };

        match answer {
            Answer::Yes => Life::Alive,
            // Only Claude Code hands a session on to another process.
            Answer::No if !known.is_obscure && !known.is_claude() => Life::Dead,
            Answer::No if !known.is_obscure => {
                let read = |dir: &PathBuf| Clients::background_in(self.context, self.table, dir);
                let Ok(others) = known.other_claude_dir.as_ref().map_or(Ok(Vec::new()), read)
                else {
                    return Life::Unknown;
                };
                let mut background = self.clients.background.iter().chain(&others);
                match background.find(|session| self.is_heir(session, known)) {
                    Some(heir) => Life::Succeeded(heir.pid),
                    None if known.exited().is_some_and(|at| at.is_within(HEIR_WAIT)) => {
                        Life::JustEnded
                    }
                    None => Life::Dead,
                }
            }
            _ => Life::Unknown,
        }
    }

    fn is_heir(&self, session: &Background, of: &Known) -> bool {
        let began_around_exit = of.exited().is_some_and(|exit| {
            session.started_at.is_none_or(|at| at.since(exit).max(exit.since(at)) <= HEIR_WINDOW)
        });
        let was_moved_from_it = session.moved_from.as_ref().is_some_and(|source| match of.ledger {
            Some(client) => client.sessions.contains(source) || of.tagged_sessions.contains(source),
            // After `/clear` the tags name an earlier session than the move does, and only the ledger could link the two.
            None => {
                of.tagged_sessions.contains(source)
                    || !self.clients.ledger.iter().any(|client| client.sessions.contains(source))
            }
        });
        began_around_exit || was_moved_from_it
    }
}

/// The Claude folder that a process's environment names.
pub fn claude_dir_of(system: &System, pid: u32) -> Option<PathBuf> {
    let env = system.env(pid, &["CLAUDE_CONFIG_DIR", "HOME"])?;
    let chosen = env.get("CLAUDE_CONFIG_DIR").filter(|dir| !dir.is_empty()).map(PathBuf::from);
    chosen
        .or_else(|| Some(Path::new(env.get("HOME")?).join(".claude")))
        .filter(|dir| dir.is_absolute())
}

impl Known<'_> {
    fn exited(&self) -> Option<Timestamp> {
        Some(self.ledger?.exited.as_ref()?.at)
    }

    fn is_claude(&self) -> bool {
        self.ledger.is_none_or(|client| client.product.is_claude())
    }

    fn new(pid: u32, id: Option<ProcessId>) -> Self {
        Self { pid, id, ..Self::default() }
    }
}
