//! Reads the machine into [`Facts`]. What is costly is read only for the few processes under suspicion.

mod activity;
mod owners;
mod sessions;

use std::collections::{BTreeSet, HashMap};

pub(super) use activity::{SHORTEST_QUIET, Watched, watch};
use mopup_base::time::Timestamp;
use mopup_core::config::process_kind::Kind;
use mopup_core::processes::{Intent, keep};
use mopup_core::protocol::Product;
use mopup_core::resume::Resume;
use mopup_core::{Context, Result, ledger};
use mopup_os::{Process, ProcessId, System};
pub(super) use owners::Owners;
pub(crate) use owners::{HEIR_WAIT, claude_dir_of};
pub(super) use sessions::Clients;

use super::facts::{Details, Facts, Life};
use super::judge::has_lost_window;
use super::signatures::Signatures;
use super::{Focus, unfinished};

pub(super) fn gather(
    context: &Context,
    signatures: &Signatures,
    focus: Focus,
    launched_by: &[ProcessId],
) -> Result<Facts> {
    let system = &context.system;
    let table = system.scan()?;
    // Read after the scan, so that no client is missed which a scanned process came from.
    let clients = Clients::read(context, &table, launched_by)?;
    let mut owners = Owners::new(context, &table, &clients);
    let attributions = owners.attribute_all();
    let (owners, intents) = owners.finish();
    let facts = Facts {
        now: Timestamp::now(),
        own_pid: system.own_pid(),
        marked: keep::marked_in(context, &table)?,
        unfinished: unfinished::survivors(context, &table)?,
        sessions: clients.sessions,
        owners,
        attributions,
        table,
        roots: Vec::new(),
        commands: HashMap::new(),
        details: HashMap::new(),
        working: HashMap::new(),
        last_calls: HashMap::new(),
    };
    let mut gatherer = Gatherer { system, signatures, focus, facts };
    gatherer.choose_roots();
    gatherer.examine();
    let Facts { details, commands, attributions, owners, table, .. } = &mut gatherer.facts;
    for (pid, details) in details {
        if let (Some(attribution), Some(command), Some(process)) =
            (attributions.get(pid), commands.get(pid), table.get(*pid))
        {
            details.intent = intents.of(attribution.owner, process, &command.argv);
            if owners[attribution.owner].product == Product::Run
                && intents.is_in_run_group(attribution.owner, process)
            {
                details.intent =
                    Some(if details.looks_nohup { Intent::Outlive } else { Intent::Background });
            }
        }
    }
    let Facts { sessions, details, table, .. } = &mut gatherer.facts;
    for (pid, session) in
        sessions.iter_mut().filter(|(pid, it)| it.product.is_claude() && details.contains_key(pid))
    {
        session.resume = session.id.clone().map(|id| {
            let known = ledger::Session {
                id,
                cwd: session.cwd.clone().unwrap_or_default(),
                claude_dir: session.claude_dir.clone().unwrap_or_default(),
                clients: Vec::from_iter(table.get(*pid).map(|it| table.id(it))),
                ..Default::default()
            };
            Resume::of(context, &known).command(context)
        });
    }
    Ok(gatherer.facts)
}

struct Gatherer<'a> {
    system: &'a System,
    signatures: &'a Signatures,
    focus: Focus,
    facts: Facts,
}

impl Gatherer<'_> {
    fn read_commands(&mut self, pids: BTreeSet<u32>) {
        for pid in pids {
            if !self.facts.commands.contains_key(&pid)
                && let Some(command) =
                    self.facts.table.get(pid).and_then(|process| self.command(process))
            {
                self.facts.commands.insert(pid, command);
            }
        }
    }

    fn command(&self, process: &Process) -> Option<super::command::Command> {
        Some(self.signatures.read(self.system.argv(process.pid)?, &process.name))
    }

    fn choose_roots(&mut self) {
        // Whether a process is an orphan depends on what its parent is.
        self.read_commands(self.facts.table.iter().map(|process| process.ppid).collect());
        let table = &self.facts.table;
        let mut roots = mopup_os::spread(table.as_slice(), |process| {
            self.is_root(process).then_some(process.pid)
        });
        roots.sort_by_cached_key(|&pid| table.ancestors(pid).count());
        self.facts.roots = roots;
    }

    fn is_root(&self, process: &Process) -> bool {
        let (facts, pid) = (&self.facts, process.pid);
        let parent = facts.table.parent(pid).map(|parent| parent.pid);
        if facts.unfinished.contains_key(&pid) {
            return !parent.is_some_and(|parent| facts.unfinished.contains_key(&parent));
        }
        if let Some(session) = facts.sessions.get(&pid) {
            return session.status.as_ref().is_some_and(|status| status.is_background())
                || has_lost_window(facts, process, session, self.system.terminal(pid))
                || facts.is_orphan(process)
                || self.is_asked_about(pid, Some(pid));
        }
        if parent.is_some_and(|parent| facts.sessions.contains_key(&parent)) {
            return self.is_asked_about(pid, parent);
        }
        let Some(attribution) = facts.attributions.get(&pid) else {
            return facts.is_orphan(process) && self.has_signature(process);
        };
        let owner = &facts.owners[attribution.owner];
        let is_kin = |above: &Process| {
            facts.attributions.get(&above.pid).is_some_and(|its| its.owner == attribution.owner)
        };
        !facts.table.ancestors(pid).any(is_kin)
            && (owner.life != Life::Alive || self.is_asked_about(pid, Some(owner.pid)))
    }

    /// Whether the focus wants a tree that is plainly in use.
    fn is_asked_about(&self, root: u32, client: Option<u32>) -> bool {
        match self.focus {
            Focus::Leftovers => false,
            Focus::Client(pid) => client == Some(pid),
            Focus::Process(pid) => self.facts.table.lineage(pid).any(|it| it == root),
            Focus::Everything => true,
        }
    }

    fn has_signature(&self, process: &Process) -> bool {
        let mut children = self.facts.table.children(process.pid);
        self.command(process).is_some_and(|command| {
            command.kind.is_some_and(|kind| !kind.is_guarded())
                || (command.is_wrapper && children.any(|child| self.has_signature(child)))
        })
    }

    fn examine(&mut self) {
        let table = &self.facts.table;
        let mut examined: BTreeSet<u32> = match self.focus {
            Focus::Everything => table.iter().map(|process| process.pid).collect(),
            Focus::Process(pid) => table.subtree(pid).iter().map(|below| below.pid).collect(),
            Focus::Leftovers | Focus::Client(_) => BTreeSet::new(),
        };
        for &root in &self.facts.roots {
            examined.extend(table.subtree(root).iter().map(|below| below.pid));
            if self.facts.sessions.contains_key(&root) {
                let is_wrapper = |pid: &u32| self.facts.only_wraps(*pid);
                examined.extend(table.lineage(root).skip(1).take_while(is_wrapper));
            }
        }
        self.read_commands(examined.clone());
        let mut links = self.system.links(&Vec::from_iter(examined.iter().copied()));
        self.read_commands(links.values().flat_map(|links| links.clients.clone()).collect());
        if links.values().any(|links| !links.ports.is_empty()) {
            self.facts.last_calls = self.system.last_calls();
        }
        for pid in examined {
            let Some(process) = self.facts.table.get(pid) else { continue };
            let details = Details { links: links.remove(&pid), ..self.details(pid) };
            // Asked last, so that it vouches for all that was read under this pid.
            if !self.system.is_dead(&self.facts.table.id(process)) {
                self.facts.details.insert(pid, details);
            }
        }
    }

    fn details(&self, pid: u32) -> Details {
        let system = self.system;
        let env = system.env(pid, &["VSCODE_PID", "VSCODE_IPC_HOOK_CLI", "TERM_PROGRAM"]);
        let mut env = env.iter().flatten();
        let mut above = self.facts.table.ancestors(pid);
        Details {
            same_user: system.is_same_user(pid),
            same_namespace: system.is_same_namespace(pid),
            in_scope: system.in_scope(pid),
            terminal: system.terminal(pid),
            service: system.service(pid),
            memory_bytes: system.memory_bytes(pid),
            links: None,
            intent: None,
            looks_nohup: system.looks_nohup(pid),
            is_from_vs_code: env.any(|(name, value)| name != "TERM_PROGRAM" || value == "vscode")
                || above.any(|above| self.facts.kind(above.pid) == Some(Kind::Editor)),
            is_cwd_deleted: system.is_cwd_deleted(pid),
        }
    }
}
