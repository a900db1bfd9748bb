//! What is always kept, whoever owned it.

use mopup_core::config::process_kind::Kind;
use mopup_os::{Answer, Input, Service, Table};

use super::{Case, Judge, Reason};
use crate::reap::facts::Activity;

/// A short connection counts for this long after it has closed.
const JUST_CALLED: std::time::Duration = std::time::Duration::from_secs(20);

pub(super) type Guard = Result<(), Reason>;

fn require(answer: Answer, otherwise: Reason, question: &'static str) -> Guard {
    match answer {
        Answer::Yes => Ok(()),
        Answer::No => Err(otherwise),
        Answer::Unknown => Err(Reason::Unknown(question)),
    }
}

/// One marked or protected member keeps its whole tree, because wrappers and clients pass TERM on.
pub fn check_not_held(
    table: &Table,
    top: u32,
    is_marked: impl Fn(u32) -> bool,
    is_protected: impl Fn(u32) -> bool,
) -> Guard {
    let below = || table.subtree(top).into_iter().map(|process| process.pid);
    if below().chain(table.lineage(top)).any(is_marked) {
        return Err(Reason::Marked);
    }
    if below().any(is_protected) { Err(Reason::Protected) } else { Ok(()) }
}

impl Judge<'_> {
    pub(super) fn check_may_be_signalled(&self, pid: u32) -> Guard {
        let details = self.facts.details.get(&pid).ok_or(Reason::Unknown("anything about it"))?;
        if pid == 1 {
            return Err(Reason::Guarded(Kind::Init));
        }
        require(details.same_user, Reason::OtherUser, "whose it is")?;
        require(details.same_namespace, Reason::OtherNamespace, "its PID namespace")?;
        if !details.in_scope {
            return Err(Reason::OutOfScope);
        }
        if self.own_ancestry.contains(&pid) {
            return Err(Reason::OwnAncestry);
        }
        self.facts.commands.get(&pid).map(drop).ok_or(Reason::Unknown("its command line"))
    }

    pub(super) fn check_kind(&self, pid: u32, may_be_agent: bool) -> Guard {
        match self.facts.kind(pid) {
            Some(kind) if kind.is_guarded() || (kind == Kind::Agent && !may_be_agent) => {
                Err(Reason::Guarded(kind))
            }
            // Such as the person's own browser, which a server opened for a login.
            None if self.facts.links(pid).is_some_and(|links| links.has_display) => {
                Err(Reason::Guarded(Kind::Application))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_not_held(&self, top: u32) -> Guard {
        let is_protected =
            |pid| self.facts.commands.get(&pid).is_some_and(|it| it.is_protected(self.settings));
        check_not_held(&self.facts.table, top, |pid| self.facts.marked.contains(&pid), is_protected)
    }

    pub(super) fn check_no_live_client_above(&self, pid: u32) -> Guard {
        let facts = self.facts;
        let is_client = |pid: u32| {
            facts.sessions.contains_key(&pid) || facts.kind(pid).is_some_and(Kind::is_client)
        };
        match facts.table.ancestors(pid).find(|above| is_client(above.pid)) {
            Some(client) => Err(Reason::LiveOwner { pid: client.pid }),
            None => Ok(()),
        }
    }

    pub(super) fn check_not_under(&self, pid: u32, is_keeper: impl Fn(u32, Kind) -> bool) -> Guard {
        let keeps =
            |&above: &u32| self.facts.kind(above).is_some_and(|kind| is_keeper(above, kind));
        match self.facts.table.lineage(pid).skip(1).find(keeps) {
            Some(pid) => Err(Reason::Under { label: self.facts.label(pid), pid }),
            None => Ok(()),
        }
    }

    /// Keeps what a multiplexer, a supervisor or a service manager runs.
    pub(super) fn check_not_managed(&self, pid: u32) -> Guard {
        self.check_not_under(pid, |_, kind| matches!(kind, Kind::Multiplexer | Kind::Supervisor))?;
        match self.facts.details.get(&pid).map(|details| &details.service) {
            Some(Service::No) => Ok(()),
            Some(Service::Yes(name)) => Err(Reason::Service(name.clone())),
            _ => Err(Reason::Unknown("whether it is a service")),
        }
    }

    /// Keeps a tree that a process which `stays` is connected to.
    pub(super) fn check_not_in_use(&self, case: &Case, stays: &dyn Fn(u32) -> bool) -> Guard {
        let facts = self.facts;
        let is_below = |pid: u32| facts.table.is_below(pid, case.root);
        // A browser's sandboxed parts and its crash reporter are connected to it, and go when it goes.
        let is_part = |pid: u32| {
            let is_sandboxed =
                facts.details.get(&pid).is_some_and(|details| details.same_namespace == Answer::No);
            facts.kind(pid) == Some(Kind::Companion) || (is_sandboxed && is_below(pid))
        };
        let is_session = facts.sessions.contains_key(&case.root);
        for &member in &case.members {
            let links = facts.links(member).ok_or(Reason::Unknown("what is connected to it"))?;
            // Output matters when it may be the job's result, or feeds a branch that is spared.
            let has_result = !facts.attributions.contains_key(&member)
                && links.stdin != Input::Closed
                && !is_session;
            let readers = links.readers.iter().filter(|&&reader| has_result || is_below(reader));
            // A container's client ends by itself when the session that feeds it does.
            let is_own_server = |pid: u32| is_session && is_below(pid);
            let mut users = links.clients.iter().chain(readers).copied();
            if let Some(pid) = users.find(|&pid| stays(pid) && !is_part(pid) && !is_own_server(pid))
            {
                return Err(Reason::Connected { pid: Some(pid) });
            }
            if links.unnamed_client || facts.last_call(member).is_some_and(|ago| ago < JUST_CALLED)
            {
                return Err(Reason::Connected { pid: None });
            }
        }
        Ok(())
    }

    /// Keeps a tree in which any of `pids` computes, writes or is called, or may yet.
    pub(super) fn check_not_working(&self, pids: impl IntoIterator<Item = u32>) -> Guard {
        pids.into_iter().try_for_each(|pid| match self.facts.working.get(&pid) {
            Some(Activity::Quiet) => Ok(()),
            Some(Activity::Working) => Err(Reason::Working),
            Some(Activity::Called) => Err(Reason::Connected { pid: None }),
            Some(Activity::Watched { .. }) => Err(Reason::WATCHED),
            Some(Activity::Unknown) => Err(Reason::Unknown("whether it is working")),
            None => Err(Reason::NotWatched),
        })
    }
}
