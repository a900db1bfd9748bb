//! Processes whose client is known.

use mopup_core::config::process_kind::Kind;
use mopup_core::processes::{Intent, Role};
use mopup_core::protocol::Product;
use mopup_os::{Input, Process, Terminal};

use super::guards::Guard;
use super::{Judge, Reason, Ruling, Tree};
use crate::reap::facts::{Attribution, Details, Life, Owner};

impl Judge<'_> {
    pub(super) fn rule_owned(&self, root: &Process, attribution: &Attribution) -> Ruling {
        let facts = self.facts;
        let owner = &facts.owners[attribution.owner];
        self.check_owner_is_gone(owner)?;
        self.check_no_live_client_above(root.pid)?;
        if !attribution.is_recorded {
            self.check_not_under(root.pid, |above, kind| above != 1 && kind.passes_tags_on())?;
        }
        // A server's child has a closed input too, once the server or the client is gone.
        let is_known_child = attribution.is_recorded && attribution.role == Role::HelperChild;
        let is_daemon = is_known_child && root.session == root.pid;
        let role = match attribution.role {
            Role::HelperChild if self.has_closed_stdin(root.pid) && !is_daemon => Role::Helper,
            role => role,
        };
        // The client itself started the first two, so whatever is their parent now has only adopted them.
        if !matches!(role, Role::Helper | Role::ToolShell)
            && !self.has_lost_parent(root, attribution)
        {
            return Err(Reason::LiveParent { pid: root.ppid });
        }
        let tree = self.tree(root);
        let reason = match role {
            Role::ToolShell => Reason::ShellOfDeadClient,
            Role::Helper => Reason::HelperOfDeadClient,
            Role::HelperChild if self.is_beside_client(root, owner) => Reason::HelperOfDeadClient,
            Role::HelperChild | Role::Job => return self.rule_detached(root, attribution, tree),
        };
        self.check_no_job_works(root, role == Role::Helper && !is_known_child, &tree)?;
        Ok((reason, tree))
    }

    /// What an earlier pass had condemned needs no new evidence, but the guards still hold.
    pub(super) fn rule_unfinished(&self, root: &Process, reason: &str) -> Ruling {
        self.facts.owner_of(root.pid).map_or(Ok(()), |owner| self.check_owner_is_gone(owner))?;
        self.check_no_live_client_above(root.pid)?;
        Ok((Reason::Unfinished(reason.to_owned()), self.tree(root)))
    }

    pub(super) fn check_owner_is_gone(&self, owner: &Owner) -> Guard {
        match owner.life {
            Life::Dead => Ok(()),
            Life::Alive => Err(Reason::LiveOwner { pid: owner.pid }),
            Life::JustEnded => Err(Reason::OwnerJustEnded),
            Life::Succeeded(pid) => Err(Reason::Heir { pid }),
            Life::Unknown => Err(Reason::Unknown("whether its client is alive")),
        }
    }

    /// The first rule that fits decides.
    fn rule_detached(&self, root: &Process, attribution: &Attribution, tree: Tree) -> Ruling {
        let facts = self.facts;
        let details = &facts.details[&root.pid];
        let has_intent = |pid: &u32, intent| facts.details[pid].intent == Some(intent);
        let is_plain_background =
            tree.members.iter().any(|pid| has_intent(pid, Intent::Background));
        let has_lasting_branch =
            tree.spared.iter().any(|(_, reason)| *reason == Reason::MeantToOutlive);
        if has_intent(&root.pid, Intent::Outlive)
            || has_lasting_branch
            || (details.looks_nohup && !is_plain_background)
        {
            return Err(Reason::MeantToOutlive);
        }
        // A tool shell has no terminal to hand down, so this one came by way of a person's.
        // A program under `mopup run` hands down its own.
        let is_job_of_run = facts.owners[attribution.owner].product == Product::Run
            && has_intent(&root.pid, Intent::Background);
        if !matches!(details.terminal, Terminal::None | Terminal::Unsupported) && !is_job_of_run {
            return Err(Reason::InTerminal);
        }
        let (kind, _) = self.kind_of_tree(root.pid).ok_or(Reason::MayBeWork)?;
        let is_server = matches!(kind, Kind::Build | Kind::DevServer);
        let has_ports = tree.members.iter().any(|&pid| self.has_ports(pid));
        // The `setsid` of a script or a hook is in no command on record.
        if kind == Kind::McpServer && root.session == root.pid && has_ports && !is_plain_background
        {
            return Err(Reason::MeantToOutlive);
        }
        let reason = match kind {
            _ if kind.is_helper() => Reason::DetachedHelper(kind),
            _ if is_plain_background && (is_server || kind == Kind::Agent) => {
                Reason::BackgroundJob(kind)
            }
            _ if is_server && details.is_cwd_deleted => Reason::FolderDeleted(kind),
            _ => return Err(Reason::MayBeWork),
        };
        if !kind.is_helper() {
            self.check_no_job_works(root, false, &tree)?;
        }
        if !attribution.is_recorded && !is_plain_background {
            self.check_not_managed(root.pid)?;
            if let Some(pid) = self.other_source(root, attribution) {
                return Ok((Reason::OtherSource { pid }, tree));
            }
        }
        Ok((reason, tree))
    }

    fn has_closed_stdin(&self, pid: u32) -> bool {
        self.facts.links(pid).is_some_and(|links| links.stdin == Input::Closed)
    }

    pub(super) fn has_ports(&self, pid: u32) -> bool {
        self.facts.links(pid).is_some_and(|links| !links.ports.is_empty())
    }

    /// A parent that is older than the client cannot have been started by it, so it is a subreaper.
    fn has_lost_parent(&self, root: &Process, attribution: &Attribution) -> bool {
        let client = self.facts.owners[attribution.owner].id.as_ref();
        let parent = self.facts.table.parent(root.pid);
        let is_older = client.zip(parent).is_some_and(|(client, parent)| {
            (parent.start, parent.pid) < (client.start, client.pid)
        });
        self.facts.is_orphan(root) || (attribution.is_recorded && is_older)
    }

    /// Whether a helper's child stayed in the client's session, unlike a daemon.
    fn is_beside_client(&self, root: &Process, owner: &Owner) -> bool {
        // A system with no sessions cannot tell.
        if [0, root.pid].contains(&root.session) {
            return false;
        }
        if let Some(session) = owner.process_session {
            return root.session == session;
        }
        let leader = self.facts.table.get(root.session);
        let is_led_from_outside =
            leader.is_some_and(|leader| !self.facts.attributions.contains_key(&leader.pid));
        root.session == owner.pid || root.group == owner.pid || is_led_from_outside
    }

    /// A headless agent, and what runs in a sandbox or under `sudo`, is never signalled as part of a tree,
    /// but would not outlive it.
    pub(super) fn check_no_job_works(
        &self,
        root: &Process,
        is_stdio_server: bool,
        tree: &Tree,
    ) -> Guard {
        let depends = |(top, reason): &&(u32, Reason)| {
            matches!(reason, Reason::OtherNamespace | Reason::OtherUser)
                || self.facts.kind(*top) == Some(Kind::Agent)
        };
        let foreign = tree.spared.iter().filter(depends);
        if foreign.clone().any(|(top, _)| self.facts.is_busy_session(*top)) {
            return Err(Reason::Working);
        }
        let dependants = foreign.flat_map(|&(top, _)| self.branch(top));
        let all = tree.members.iter().copied().chain(dependants);
        self.check_not_working(all.filter(|&pid| !self.is_recognised(root, is_stdio_server, pid)))
    }

    /// Whether it is known to be a helper, whose being busy is no sign of useful work.
    pub(super) fn is_recognised(&self, root: &Process, is_stdio_server: bool, pid: u32) -> bool {
        let mut above = self.facts.table.ancestors(pid).take_while(|above| above.pid != root.ppid);
        let is_root_or_wrapped = above.all(|above| self.facts.only_wraps(above.pid));
        (is_stdio_server && is_root_or_wrapped && self.has_closed_stdin(pid))
            || self.kind_of_tree(pid).is_some_and(|(kind, _)| kind.is_helper())
            || self.is_at_or_below(root, pid, |kind| kind == Kind::Browser)
    }

    /// An older process that stays and carries the same tags: a multiplexer, say, or a `nohup` job.
    fn other_source(&self, root: &Process, attribution: &Attribution) -> Option<u32> {
        let facts = self.facts;
        let could_be_source = |process: &&Process| {
            let stays_by_wish =
                |details: &Details| details.intent == Some(Intent::Outlive) || details.looks_nohup;
            let stays = facts.kind(process.pid).is_some_and(Kind::passes_tags_on)
                || facts.marked.contains(&process.pid)
                || facts.details.get(&process.pid).is_some_and(stays_by_wish);
            stays && process.start <= root.start && process.pid != root.pid
        };
        let kin = facts.attributions.iter().filter(|(_, other)| other.owner == attribution.owner);
        let kin = kin.filter_map(|(&pid, _)| facts.table.get(pid));
        kin.filter(could_be_source).map(|process| process.pid).min()
    }
}
