//! Clients that are still running, but have lost their window.

use mopup_core::config::process_kind::Kind;
use mopup_core::processes::Intent;
use mopup_os::{Process, RunState, Terminal};

use super::{Judge, Reason, Ruling};
use crate::reap::facts::{Facts, Session};

/// Its terminal is gone, or its parent is dead and it is not that terminal's foreground job.
pub fn has_lost_window(
    facts: &Facts,
    client: &Process,
    session: &Session,
    terminal: Terminal,
) -> bool {
    match terminal {
        Terminal::None => true,
        Terminal::Background => {
            // In a container, the shell that a person types in may itself be the first process.
            let parent = facts.table.parent(client.pid);
            let is_shell_job = parent.is_some_and(|parent| parent.session == client.session);
            let has_lost_parent =
                session.lost_recorded_parent || (facts.is_orphan(client) && !is_shell_job);
            has_lost_parent && client.state != RunState::Stopped
        }
        Terminal::Unsupported => session.lost_recorded_parent,
        Terminal::Foreground | Terminal::Attached | Terminal::Unknown => false,
    }
}

impl Judge<'_> {
    pub(super) fn rule_session(&self, client: &Process) -> Ruling {
        let (facts, reap) = (self.facts, &self.settings.reap);
        let (session, details) = (&facts.sessions[&client.pid], &facts.details[&client.pid]);
        if !session.product.is_claude() {
            return Err(Reason::OtherProduct(session.product));
        }
        let status = session.status.as_ref().ok_or(Reason::Guarded(Kind::Client))?;
        if status.is_background() {
            return Err(Reason::BackgroundSession);
        }
        let is_interactive = status.kind.as_deref() == Some("interactive")
            && status.entrypoint.as_deref() == Some("cli");
        if !is_interactive || facts.kind(client.pid) == Some(Kind::Agent) {
            return Err(Reason::NotInteractive);
        }
        if details.terminal == Terminal::Unknown {
            return Err(Reason::Unknown("whether it has a terminal"));
        }
        let is_certain = has_lost_window(facts, client, session, details.terminal);
        if !is_certain && !session.is_window_in_doubt {
            return Err(Reason::OpenWindow);
        }
        if session.launched_this_pass {
            return Err(Reason::LaunchedThisPass);
        }
        if session.has_crons {
            return Err(Reason::HasCrons);
        }
        if details.intent == Some(Intent::Outlive) {
            return Err(Reason::MeantToOutlive);
        }
        facts.owner_of(client.pid).map_or(Ok(()), |owner| self.check_owner_is_gone(owner))?;
        self.check_no_live_client_above(client.pid)?;
        self.check_not_managed(client.pid)?;
        if client.age < reap.editor_grace {
            self.check_not_under(client.pid, |_, kind| kind == Kind::Editor)?;
        }
        let since = status.status_updated_at.map(|at| facts.now.since(at));
        let since = since.ok_or(Reason::Unknown("how long it has been idle"))?;
        let reason = match status.status.as_deref() {
            Some("idle") if since > reap.idle_after && !(is_certain && status.lists_tasks()) => {
                Reason::DOUBTFUL_SESSION
            }
            Some("busy") if !is_certain => return Err(Reason::OpenWindow),
            Some("idle") if since > reap.idle_after => Reason::Windowless { idle: since },
            Some("idle") => return Err(Reason::WithinGrace { setting: "reap.idle_after" }),
            Some("busy") if since > reap.idle_after => Reason::WindowlessButBusy { since },
            _ => return Err(Reason::NotIdle),
        };
        let mut tree = self.tree(client);
        for wrapper in self.wrappers(client) {
            self.check_may_be_signalled(wrapper)?;
            if self.placed.contains(&wrapper) {
                return Err(Reason::LiveParent { pid: wrapper });
            }
            tree.members.insert(0, wrapper);
        }
        Ok((reason, tree))
    }

    /// The shells that exist only to run this client, nearest first. Left alone, one may start another.
    fn wrappers(&self, client: &Process) -> impl Iterator<Item = u32> {
        let facts = self.facts;
        let is_wrapper = |pid: &u32| {
            facts.only_wraps(*pid)
                && facts.details.get(pid).is_some_and(|details| details.terminal == Terminal::None)
                && facts.table.children(*pid).count() == 1
                && *pid != 1
        };
        facts.table.lineage(client.pid).skip(1).take_while(is_wrapper)
    }
}
