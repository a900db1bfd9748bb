//! Puts a verdict together with what a person needs in order to check it.

use mopup_base::text::{clean, cut};
use mopup_core::config::process_kind::Kind;
use mopup_core::processes::{Intent, Role};
use mopup_os::{Answer, Input, Process, Terminal};

use super::{Case, Judge, Reason, Verdict};
use crate::reap::facts::{Life, Owner};
use crate::reap::verdict::{Finding, Member, OwnerName};

impl Judge<'_> {
    pub(super) fn describe(&self, case: Case) -> Option<Finding> {
        let facts = self.facts;
        let root = facts.table.get(case.root)?;
        let owner = facts.owner_of(root.pid);
        let named = self.kind_of_tree(root.pid).map_or_else(|| self.first_job(root.pid), |it| it.1);
        let own_session = facts.sessions.get(&root.pid).and_then(|session| session.id.clone());
        let is_routine = matches!(
            case.reason,
            Reason::OutOfScope
                | Reason::OtherUser
                | Reason::OtherNamespace
                | Reason::LiveOwner { .. }
                | Reason::OpenWindow
                | Reason::NotInteractive
                | Reason::OtherProduct(_)
                | Reason::NoSignature
                | Reason::Service(_)
                | Reason::Guarded(Kind::Mopup)
        );
        let is_suspect = self.roots.contains(&root.pid) || owner.is_some();
        Some(Finding {
            id: facts.table.id(root),
            what: facts.label(named),
            owner: owner.map(name_of),
            age: root.age,
            cpu: case.members.iter().filter_map(|&pid| facts.table.get(pid)).map(|it| it.cpu).sum(),
            members: case.members.iter().map(|&pid| self.member(pid)).collect(),
            evidence: self.evidence(root, owner),
            session: own_session.or_else(|| owner?.session_id.clone()),
            resume: facts.sessions.get(&root.pid).and_then(|session| session.resume.clone()),
            is_leftover: case.reason.verdict() != Verdict::Keep || (is_suspect && !is_routine),
            is_held: self.check_not_held(root.pid).is_err()
                || facts.table.subtree(root.pid).iter().any(|it| facts.is_busy_session(it.pid)),
            reason: case.reason,
        })
    }

    /// A tree is named after the job that its shells and wrappers run.
    fn first_job(&self, pid: u32) -> u32 {
        let is_wrapper = self.facts.commands.get(&pid).is_some_and(|command| command.is_wrapper);
        let child = self.facts.table.children(pid).next();
        child.filter(|_| is_wrapper).map_or(pid, |child| self.first_job(child.pid))
    }

    fn member(&self, pid: u32) -> Member {
        Member {
            pid,
            what: self.facts.label(pid),
            kind: self.facts.kind(pid),
            memory_bytes: self.facts.details.get(&pid).and_then(|details| details.memory_bytes),
            ports: self.facts.links(pid).map(|links| links.ports.clone()).unwrap_or_default(),
        }
    }

    fn evidence(&self, root: &Process, owner: Option<&Owner>) -> Vec<String> {
        let facts = self.facts;
        let mut lines = Vec::new();
        if let Some(attribution) = facts.attributions.get(&root.pid) {
            let source = match attribution.is_recorded {
                true => "the ledger shows",
                false => "the tags in its environment show",
            };
            let role = match attribution.role {
                Role::Helper => "a helper",
                Role::HelperChild => "a helper, or a helper's child,",
                Role::ToolShell => "a tool shell",
                Role::Job => "a job",
            };
            let pid = facts.owners[attribution.owner].pid;
            lines.push(format!("{source} it to be {role} of client {pid}"));
        }
        lines.push(match owner.map(|owner| (owner.pid, name_of(owner).alive)) {
            Some((pid, Answer::Yes)) => format!("client {pid} is alive"),
            Some((pid, Answer::No)) => format!("client {pid} is gone"),
            Some((pid, Answer::Unknown)) => format!("client {pid} is out of sight"),
            None => "neither the ledger nor its environment names an owner".to_owned(),
        });
        if let Some(status) =
            facts.sessions.get(&root.pid).and_then(|session| session.status.as_ref())
        {
            let said = [&status.kind, &status.entrypoint, &status.status]
                .map(|word| cut(word.as_deref().unwrap_or("-"), 20));
            lines.push(format!("its status file matches it and says: {}", said.join(", ")));
        }
        lines.push(match facts.table.parent(root.pid) {
            Some(parent) if facts.is_orphan(root) => {
                format!("it was adopted by {} ({})", facts.label(parent.pid), parent.pid)
            }
            Some(parent) => format!("its parent is {} ({})", facts.label(parent.pid), parent.pid),
            None => "it has no parent".to_owned(),
        });
        lines.extend(
            self.kind_of_tree(root.pid)
                .map(|(kind, pid)| format!("signature: {kind} ({})", facts.label(pid))),
        );
        let Some(details) = facts.details.get(&root.pid) else { return lines };
        let stdin = details.links.as_ref().map(|links| links.stdin);
        let signs = [
            (details.intent == Some(Intent::Background), "its command is on record with a plain &"),
            (
                details.intent == Some(Intent::Outlive),
                "its command is on record with nohup, setsid or disown",
            ),
            (details.looks_nohup, "it bears the marks of nohup"),
            (stdin == Some(Input::Closed), "the other end of its input is closed"),
            (stdin == Some(Input::Open), "the other end of its input is open"),
            (details.is_cwd_deleted, "its working folder is deleted"),
            (details.is_from_vs_code, "it came from VS Code"),
            (details.terminal == Terminal::None, "it has no terminal"),
            (details.terminal == Terminal::Foreground, "it is its terminal's foreground job"),
            (details.terminal == Terminal::Background, "it is a background job of its terminal"),
        ];
        lines
            .extend(signs.into_iter().filter(|(holds, _)| *holds).map(|(_, sign)| sign.to_owned()));
        lines
    }
}

fn name_of(owner: &Owner) -> OwnerName {
    OwnerName {
        pid: owner.pid,
        name: owner.name.as_deref().map(|name| cut(name, 40)),
        session: owner.session_id.as_deref().map(clean),
        alive: match owner.life {
            Life::Alive => Answer::Yes,
            Life::Unknown => Answer::Unknown,
            Life::JustEnded | Life::Succeeded(_) | Life::Dead => Answer::No,
        },
    }
}
