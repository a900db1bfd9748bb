//! What a live client holds, for `mopup status`. It judges nothing.

use mopup_core::Context;
use mopup_core::config::process_kind::Kind;
use mopup_os::{Process, ProcessId};

use super::Plan;
use super::judge::has_lost_window;

/// A client and all that runs below it, but for other sessions.
#[derive(Clone, Debug, Default)]
pub struct Household {
    pub has_lost_window: bool,
    pub processes: usize,
    /// `None` if not even the client's own can be read.
    pub memory_bytes: Option<u64>,
    pub helpers: Vec<Helper>,
}

/// A program of a known kind, with its own children.
#[derive(Clone, Debug)]
pub struct Helper {
    pub pid: u32,
    pub kind: Kind,
    pub what: String,
    pub memory_bytes: u64,
}

impl Plan {
    /// `None` if the client was not seen.
    pub fn household(&self, context: &Context, client: &ProcessId) -> Option<Household> {
        let process = self.facts.table.find(client)?;
        let is_windowless = |session: &super::facts::Session| {
            let status = session.status.as_ref().filter(|status| !status.is_background());
            status.is_some_and(|status| status.entrypoint.as_deref() == Some("cli"))
                && has_lost_window(
                    &self.facts,
                    process,
                    session,
                    context.system.terminal(client.pid),
                )
        };
        let mut household = Household {
            has_lost_window: self.facts.sessions.get(&client.pid).is_some_and(is_windowless),
            processes: 1,
            memory_bytes: context.system.memory_bytes(client.pid),
            helpers: Vec::new(),
        };
        let mut waiting: Vec<(&Process, Option<usize>)> =
            self.facts.table.children(client.pid).map(|child| (child, None)).collect();
        // What it has put in the background has left its tree.
        let facts = &self.facts;
        let is_its = |pid: u32| facts.owner_of(pid).is_some_and(|owner| owner.pid == client.pid);
        let is_top = |it: &&Process| {
            !facts.table.ancestors(it.pid).any(|above| above.pid == client.pid || is_its(above.pid))
        };
        waiting.extend(
            facts.table.iter().filter(|it| is_its(it.pid)).filter(is_top).map(|it| (it, None)),
        );
        while let Some((process, mut helper)) = waiting.pop() {
            let pid = process.pid;
            if self.facts.sessions.contains_key(&pid) {
                continue;
            }
            let read = |argv| self.signatures.read(argv, &process.name);
            if let Some(command) = context.system.argv(pid).map(read)
                && let Some(kind) = command.kind.filter(|kind| ![Kind::Launcher, Kind::Mopup].contains(kind))
                // The browser that an MCP server drives is worth a line of its own.
                && helper.is_none_or(|index| kind.is_helper() && household.helpers[index].kind != kind)
            {
                helper = Some(household.helpers.len());
                household.helpers.push(Helper { pid, kind, what: command.label, memory_bytes: 0 });
            }
            let bytes = context.system.memory_bytes(pid).unwrap_or(0);
            helper.into_iter().for_each(|index| household.helpers[index].memory_bytes += bytes);
            household.memory_bytes = household.memory_bytes.map(|sum| sum + bytes);
            household.processes += 1;
            waiting.extend(self.facts.table.children(pid).map(|child| (child, helper)));
        }
        Some(household)
    }
}
