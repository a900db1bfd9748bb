//! Orphans with no known owner. A signature makes one likely; only a second sign makes it abandoned.

use mopup_core::config::process_kind::Kind;
use mopup_os::{Input, Process, Terminal};

use super::{Judge, Reason, Ruling};

impl Judge<'_> {
    pub(super) fn rule_orphan(&self, root: &Process) -> Ruling {
        let (facts, reap) = (self.facts, &self.settings.reap);
        self.check_no_live_client_above(root.pid)?;
        self.check_not_managed(root.pid)?;
        if !facts.is_orphan(root) {
            return Err(Reason::LiveParent { pid: root.ppid });
        }
        let found = self.kind_of_tree(root.pid).filter(|&(kind, _)| kind != Kind::DevServer);
        let (kind, _) = found.ok_or(Reason::NoSignature)?;
        let details = &facts.details[&root.pid];
        match details.terminal {
            Terminal::Foreground | Terminal::Attached => return Err(Reason::InTerminal),
            Terminal::Unknown => return Err(Reason::Unknown("whether it has a terminal")),
            Terminal::Background | Terminal::None | Terminal::Unsupported => {}
        }
        let tree = self.tree(root);
        // A server that also listens on a port may have clients that come and go.
        let is_cut_off = kind.is_helper()
            && facts.links(root.pid).is_some_and(|links| links.stdin == Input::Closed)
            && !tree.members.iter().any(|&pid| self.has_ports(pid));
        if details.looks_nohup && !is_cut_off {
            return Err(Reason::MeantToOutlive);
        }
        if details.is_from_vs_code && root.age < reap.editor_grace {
            return Err(Reason::WithinGrace { setting: "reap.editor_grace" });
        }
        let memory: u64 =
            tree.members.iter().filter_map(|pid| facts.details[pid].memory_bytes).sum();
        let is_young_build =
            matches!(kind, Kind::Build | Kind::AgentScript) && root.age < reap.build_grace;
        if is_young_build && memory <= reap.memory.0 {
            return Err(Reason::WithinGrace { setting: "reap.build_grace" });
        }
        let reason = if is_young_build || root.age < reap.helper_grace {
            Reason::Orphan(kind)
        } else if is_cut_off {
            Reason::StdinClosed(kind)
        } else if kind == Kind::Build && details.is_cwd_deleted {
            Reason::FolderDeleted(kind)
        } else {
            Reason::Orphan(kind)
        };
        if reason != Reason::Orphan(kind) {
            self.check_no_job_works(root, is_cut_off, &tree)?;
        }
        Ok((reason, tree))
    }
}
