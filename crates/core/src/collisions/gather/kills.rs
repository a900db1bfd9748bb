//! Which processes a command's signals would reach, and whose they are.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use mopup_base::program::Program;
use mopup_base::{env, paths};
use mopup_os::{Process, Table};
use mopup_shell::{Effect, Kill, PaneKill, Selector, Victims};

use crate::claims::Area;
use crate::collisions::facts::{Facts, Threat};
use crate::commands::Command;
use crate::ledger::Party;
use crate::protocol::CLAUDE_PID;
use crate::{Context, Result, ledger};

pub fn gather(command: &Command, me: &Party, facts: &mut Facts) -> Result<()> {
    let Command { context, event, .. } = command;
    let kills = command.effects().iter().filter_map(|effect| match effect {
        Effect::Kill(kill) => Some(kill),
        _ => None,
    });
    let panes = command.asides.pane_kills.iter().flat_map(|kill| panes(&event.cwd, kill));
    let panes: Vec<_> = panes
        .map(|pid| Kill { signal: "HUP".into(), victims: Victims::Pid(pid), tree: true })
        .collect();
    let mut kills = kills.chain(&panes).peekable();
    if kills.peek().is_none() {
        return Ok(());
    }
    let owners = Owners::new(context, me)?;
    for kill in kills {
        let mut victims = select(context, &owners.table, &kill.victims);
        if kill.tree {
            victims.extend(victims.clone().iter().flat_map(|it| owners.table.descendants(it.pid)));
        }
        let (mut theirs, mut own) = (BTreeMap::<_, (&Party, Vec<Process>)>::new(), BTreeSet::new());
        for victim in victims {
            match owners.of(victim) {
                Owner::Other(party) => {
                    theirs.entry(&party.writer).or_insert((party, vec![])).1.push(victim.clone())
                }
                Owner::Caller => _ = own.insert(victim.pid),
                Owner::Nobody => {}
            }
        }
        // Where a condition was not understood, the real victims may be fewer.
        let is_certain = !matches!(&kill.victims, Victims::Matching(selector) if selector.narrowed);
        for (party, processes) in theirs.into_values() {
            let threat =
                Threat::Kill { owner: party.clone(), processes, own: own.clone(), is_certain };
            facts.at(&Area::containing(&paths::resolve(&event.cwd))).threats.push(threat);
        }
    }
    Ok(())
}

/// tmux itself says which processes it would end. Asking starts no server.
fn panes(cwd: &Path, PaneKill { variables, server, ended, spared }: &PaneKill) -> BTreeSet<u32> {
    let ask = |question: &Vec<String>| -> BTreeSet<u32> {
        let tmux = variables
            .iter()
            .fold(Program::new("tmux"), |tmux, (name, value)| tmux.env(name, value));
        let answer = tmux
            .current_dir(cwd)
            .args(server)
            .args(question)
            .deadline(Duration::from_secs(2))
            .text();
        answer.unwrap_or_default().lines().filter_map(|pid| pid.parse().ok()).collect()
    };
    &ask(ended) - &spared.as_ref().map(ask).unwrap_or_default()
}

fn select<'a>(context: &Context, table: &'a Table, victims: &Victims) -> Vec<&'a Process> {
    match victims {
        Victims::Pid(pid) => table.get(*pid).into_iter().collect(),
        Victims::Group(group) => table.iter().filter(|process| process.group == *group).collect(),
        Victims::Everyone => table.iter().collect(),
        Victims::Matching(selector) => matching(context, table, selector),
        Victims::Ports { first, last, listeners_only } => {
            let links =
                context.system.links(&table.iter().map(|process| process.pid).collect::<Vec<_>>());
            let listeners = links
                .iter()
                .filter(|(_, links)| links.ports.iter().any(|port| (first..=last).contains(&port)));
            // The parent that feeds a server's stdin is among its clients, and has not touched the port.
            let callers = |pid: u32, clients: &[u32]| -> Vec<u32> {
                let is_caller = |client: &u32| !listeners_only && !table.is_below(pid, *client);
                clients.iter().copied().filter(is_caller).collect()
            };
            let pids = listeners
                .flat_map(|(pid, links)| callers(*pid, &links.clients).into_iter().chain([*pid]));
            pids.filter_map(|pid| table.get(pid)).collect()
        }
    }
}

fn matching<'a>(context: &Context, table: &'a Table, selector: &Selector) -> Vec<&'a Process> {
    let Some(matches) = selector.matcher().filter(|_| may_be_own_user(&selector.users)) else {
        return Vec::new();
    };
    let is_negated = selector.patterns.iter().any(|pattern| pattern.negated);
    let is_picked = |process: &&Process| {
        let argv = context.system.argv(process.pid).unwrap_or_default();
        // On macOS the name is the executable's, such as `node`, and the tools go by the first argument.
        let called = argv.first().filter(|_| !is_negated).map(|first| paths::name(first.as_ref()));
        let mut names = [Some(process.name.as_str()), called.as_deref()].into_iter().flatten();
        (selector.parents.is_empty() || selector.parents.contains(&process.ppid))
            && names.any(|name| matches(name, &argv.join(" ")))
    };
    let (picked, birth) = (table.iter().filter(is_picked), |it: &&Process| (it.start, it.pid));
    match (selector.newest, selector.oldest) {
        (true, _) => picked.max_by_key(birth).into_iter().collect(),
        (_, true) => picked.min_by_key(birth).into_iter().collect(),
        _ => picked.collect(),
    }
}

/// Every session in the ledger is this user's. A number may be this user's id.
fn may_be_own_user(users: &[String]) -> bool {
    let own = env::user();
    let may_be_own = |user: &String| {
        user.parse::<u32>().is_ok() || own.as_ref().is_none_or(|own| own.eq_ignore_ascii_case(user))
    };
    users.is_empty() || users.iter().any(may_be_own)
}

enum Owner<'a> {
    /// Started by the caller's client. That client itself is nobody's to offer for killing.
    Caller,
    Other(&'a Party),
    Nobody,
}

struct Owners<'a> {
    context: &'a Context,
    table: Table,
    own_clients: BTreeSet<u32>,
    /// By the pid of their client.
    others: BTreeMap<u32, Party>,
}

impl<'a> Owners<'a> {
    fn new(context: &'a Context, me: &Party) -> Result<Self> {
        let table = context.system.scan()?;
        let pid = |client| Some(table.find(client)?.pid);
        let own_clients = me.session.clients.iter().filter_map(pid).collect();
        let (sessions, mut others) = (ledger::live_sessions(context)?, BTreeMap::new());
        for party in &sessions {
            others
                .extend(party.session.clients.iter().filter_map(pid).map(|it| (it, party.clone())));
        }
        Ok(Self { context, table, own_clients, others })
    }

    fn of(&self, process: &Process) -> Owner<'_> {
        if self.own_clients.contains(&process.pid) || process.pid == self.context.system.own_pid() {
            return Owner::Nobody;
        }

        let is_client = |pid: &u32| self.own_clients.contains(pid) || self.others.contains_key(pid);
        // A job that has left its shell is known only by the tag that it inherited.
        let tagged = || {
            let env = self.context.system.env(process.pid, &[CLAUDE_PID])?;
            env.get(CLAUDE_PID)?.parse().ok().filter(|pid| {
                is_client(pid)
                    && self.table.get(*pid).is_some_and(|client| client.start <= process.start)
            })
        };
        // The nearest client above it decides, but a session may end a client that it started itself.
        let mut clients = self.table.lineage(process.pid).filter(is_client);
        let nearest = clients.next();
        let starter =
            if nearest == Some(process.pid) { clients.next().or_else(tagged) } else { None };
        match starter.filter(|pid| self.own_clients.contains(pid)).or(nearest).or_else(tagged) {
            Some(client) if self.own_clients.contains(&client) => Owner::Caller,
            client => {
                // A multiplexer, terminal or shell takes the sessions in it along.
                let mut hosted = self
                    .others
                    .iter()
                    .filter(|(pid, _)| process.pid > 1 && self.table.is_below(**pid, process.pid));
                let other = client.and_then(|pid| self.others.get(&pid));
                other
                    .or_else(|| Some(hosted.find(|it| !self.own_clients.contains(it.0))?.1))
                    .map_or(Owner::Nobody, Owner::Other)
            }
        }
    }
}
