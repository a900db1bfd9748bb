//! Writes down live clients' descendants, so that ownership survives a crash, a subreaper, and a
//! program that overwrites its environment.

use mopup_core::config::process_kind::Kind;
use mopup_core::ledger::{Source, Tags, is_tool_shell};
use mopup_core::processes::{Descendant, Intent, Record, Role};
use mopup_core::protocol::{CODEX_SESSION, Product};
use mopup_core::{Context, Result};
use mopup_os::{Process, ProcessId, System, Table};

use super::gather::Clients;
use super::signatures::Signatures;

/// For `only` that client, or for every live one in the ledger.
pub fn record_descendants(context: &Context, only: Option<&ProcessId>) -> Result<()> {
    let system = &context.system;
    let table = system.scan()?;
    let clients = Clients::read(context, &table, &[])?;
    let signatures = Signatures::new(&context.settings().reap.signatures);
    let ids = clients.ledger.iter().map(|client| &client.process);
    let wanted = ids.filter(|id| only.is_none_or(|only| only == *id));
    for (id, client) in wanted.filter_map(|id| Some((id, table.find(id)?))) {
        let known = context.or_warn(Record::load(context, id)).flatten();
        let recorder = Recorder {
            system,
            table: &table,
            clients: &clients,
            signatures: &signatures,
            client,
            product: clients.sessions.get(&client.pid).map_or(Product::Claude, |it| it.product),
            known: known.as_ref(),
        };
        let found = recorder.descendants();
        Record::update(context, id, |record| {
            record.process_session = Some(client.session);
            record.descendants.retain(|&Descendant { pid, start, .. }| {
                !system.is_dead(&ProcessId { pid, start, ..id.clone() })
            });
            for new in found {
                match record.place_of(new.pid, new.start).map(|at| &mut record.descendants[at]) {
                    Some(old) => old.intent = old.intent.max(new.intent),
                    None => record.descendants.push(new),
                }
            }
        })?;
    }
    Ok(())
}

struct Recorder<'a> {
    system: &'a System,
    table: &'a Table,
    clients: &'a Clients,
    signatures: &'a Signatures,
    client: &'a Process,
    product: Product,
    known: Option<&'a Record>,
}

impl Recorder<'_> {
    fn descendants(&self) -> Vec<Descendant> {
        let children = self.table.children(self.client.pid);
        let attached = children.filter_map(|child| Some((child, self.role_of_child(child)?, None)));
        let mut pending: Vec<_> = attached.chain(self.detached()).collect();
        let mut found = Vec::new();
        while let Some((process, role, inherited)) = pending.pop() {
            let Some(argv) = self.system.argv(process.pid) else { continue };
            let intent = self.known.and_then(|record| record.intent(process.start, &argv));
            let intent = intent.filter(|_| role == Role::Job).max(inherited);
            // Codex ends a command's whole process group, but if it is killed only the leader dies.
            let is_in_command = self.product == Product::Codex
                && role == Role::Job
                && intent != Some(Intent::Outlive)
                && found.iter().any(|shell: &Descendant| {
                    shell.role == Role::ToolShell && shell.pid == process.group
                });
            let role = if is_in_command { Role::ToolShell } else { role };
            found.push(Descendant { pid: process.pid, start: process.start, role, intent });
            let command = self.signatures.read(argv, &process.name);
            if command.kind.is_some_and(Kind::passes_tags_on)
                || self.clients.sessions.contains_key(&process.pid)
            {
                continue;
            }
            let role_of = |child: &Process| match role {
                Role::Helper if command.only_wraps() && child.session != child.pid => Role::Helper,
                Role::Helper | Role::HelperChild => Role::HelperChild,
                Role::ToolShell | Role::Job => Role::Job,
            };
            let inherited = intent.filter(|&intent| intent == Intent::Outlive);
            pending.extend(
                self.table.children(process.pid).map(|child| (child, role_of(child), inherited)),
            );
        }
        found
    }

    /// `None` for a child that has been forked but has not yet become what it will be.
    fn role_of_child(&self, child: &Process) -> Option<Role> {
        let clients = self.system.argv(self.client.pid);
        let argv = self.system.argv(child.pid).filter(|argv| Some(argv) != clients.as_ref())?;
        if !self.product.is_claude() {
            return self.role_under_other_product(child, &argv);
        }
        let tags =
            Tags::read(self.system, child.pid).filter(|tags| tags.client == Some(self.client.pid));
        Some(match tags.map(|tags| tags.source) {
            _ if is_tool_shell(&argv) => Role::ToolShell,
            Some(Source::Tool) => Role::ToolShell,
            // An asynchronous hook may rightly run on after its client.
            Some(Source::Hook) => Role::Job,
            Some(Source::McpServer) | None => Role::Helper,
        })
    }

    /// Whatever is not known for a command or an MCP server is a job, which is ended on stricter terms.
    fn role_under_other_product(&self, child: &Process, argv: &[String]) -> Option<Role> {
        let names = [CODEX_SESSION, "PWD", "GEMINI_CLI", "GEMINI_SESSION_ID"];
        let env = self.system.env(child.pid, &names)?;
        let has = |name| env.contains_key(name);
        Some(match self.product {
            Product::Codex if has(CODEX_SESSION) => Role::ToolShell,
            // Its MCP servers get a handful of variables. Its hooks get all, and a shell.
            Product::Codex if !has("PWD") => Role::Helper,
            Product::Gemini if is_tool_shell(argv) => Role::ToolShell,
            Product::Gemini if has("GEMINI_CLI") && !has("GEMINI_SESSION_ID") => Role::Helper,
            _ => Role::Job,
        })
    }

    /// What has left the client's tree, and is on record or fits a launch that is.
    fn detached(&self) -> impl Iterator<Item = (&Process, Role, Option<Intent>)> {
        let (table, client) = (self.table, self.client);
        let since = table.iter().filter(|it| it.start >= client.start && it.pid != client.pid);
        since.filter_map(|process| {
            let (record, parent) = (self.known?, table.parent(process.pid));
            // Only an adopter can be older than the client and yet have its descendants as children.
            if parent.is_some_and(|it| it.pid != 1 && !table.is_below(client.pid, it.pid)) {
                return None;
            }
            if let Some(old) = record.place_of(process.pid, process.start) {
                let old = record.descendants[old];
                return Some((process, old.role, old.intent));
            }
            if record.calls.is_empty() {
                return None;
            }
            let argv = || self.system.argv(process.pid);
            // Under another product, Claude Code's tags can only be those of a client further out.
            let tags = Tags::read(self.system, process.pid).filter(|_| self.product.is_claude());
            let is_launched = match tags {
                Some(tags) => {
                    tags.client == Some(self.client.pid)
                        && record.intent(process.start, &argv()?).is_some()
                }
                // A job of a shell above the client is in that shell's session, and is no orphan.
                None => {
                    parent.is_none_or(|parent| parent.session != process.session)
                        && record.launched(process.start, argv)
                }
            };
            is_launched.then_some((process, Role::Job, None))
        })
    }
}
