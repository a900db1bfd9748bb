//! Where a tree stops, and what it is as a whole.

use mopup_core::config::process_kind::Kind;
use mopup_core::processes::{Intent, Role};
use mopup_os::Process;

use super::guards::Guard;
use super::{Cancellation, Judge, Reason};
use crate::reap::facts::{Life, Owner};

pub(super) struct Tree {
    /// Parents first.
    pub members: Vec<u32>,
    /// The tops of the branches that stay.
    pub spared: Vec<(u32, Reason)>,
}

impl Judge<'_> {
    /// The root and what would end with it. Attribution stops at whatever is guarded or is someone else's.
    pub(super) fn tree(&self, root: &Process) -> Tree {
        let mut tree = Tree { members: vec![root.pid], spared: Vec::new() };
        let mut next = 0;
        while let Some(&parent) = tree.members.get(next) {
            for child in self.present_children(parent) {
                match self.check_member(root, child) {
                    Ok(()) => tree.members.push(child.pid),
                    Err(reason) => tree.spared.push((child.pid, reason)),
                }
            }
            next += 1;
        }
        tree
    }

    /// A kept process and all below it that is not judged by itself.
    pub(super) fn branch(&self, top: u32) -> Vec<u32> {
        let belongs = |below: &Process| {
            self.facts.details.contains_key(&below.pid) && !self.roots.contains(&below.pid)
        };
        self.facts.table.subtree_where(top, belongs).iter().map(|member| member.pid).collect()
    }

    fn present_children(&self, pid: u32) -> impl Iterator<Item = &Process> {
        self.facts.table.children(pid).filter(|child| self.facts.details.contains_key(&child.pid))
    }

    fn check_member(&self, root: &Process, member: &Process) -> Guard {
        let (facts, pid) = (self.facts, member.pid);
        self.check_may_be_signalled(pid)?;
        let is_browser_part =
            matches!(facts.kind(pid), None | Some(Kind::Application | Kind::Companion))
                && self.is_at_or_below(root, pid, |kind| kind == Kind::Browser);
        // A person who cancels a command means the headless agent that it runs too.
        let may_be_agent = self.cancellation.is_some_and(Cancellation::is_by_name);
        if !is_browser_part {
            self.check_kind(pid, may_be_agent)?;
        }
        if facts.sessions.contains_key(&pid)
            && !(may_be_agent && facts.kind(pid) == Some(Kind::Agent))
        {
            return Err(Reason::Guarded(Kind::Client));
        }
        let attribution = facts.attributions.get(&pid);
        if let Some(owner) =
            facts.owner_of(pid).filter(|owner| !self.has_no_say(owner, root, member))
        {
            self.check_owner_is_gone(owner)?;
        }
        // Pre-install, `setsid job` shows only in the session that it leads. Browsers are always started so.
        let has_left = member.session == pid
            && attribution.map_or(self.cancellation.is_some(), |it| it.role == Role::Job)
            && !self.is_at_or_below(root, pid, Kind::is_helper);
        let details = &facts.details[&pid];
        let is_job = attribution.is_none_or(|attribution| attribution.role == Role::Job);
        let is_nohup = is_job && details.looks_nohup && !facts.details[&root.pid].looks_nohup;
        if details.intent == Some(Intent::Outlive)
            || (details.intent.is_none() && (has_left || is_nohup))
        {
            return Err(Reason::MeantToOutlive);
        }
        Ok(())
    }

    /// An owner keeps nothing if it goes with the tree, or if the tree is a part of it that was cancelled.
    fn has_no_say(&self, owner: &Owner, root: &Process, member: &Process) -> bool {
        let mut line =
            self.facts.table.ancestors(member.pid).take_while(|above| above.pid != root.ppid);
        let goes_too = owner.life == Life::Alive && line.any(|above| above.pid == owner.pid);
        let is_roots = self.facts.owner_of(root.pid).is_some_and(|its| std::ptr::eq(its, owner));
        match self.cancellation {
            Some(_) => goes_too || is_roots,
            None => goes_too && owner.pid == root.pid,
        }
    }

    /// Whether `pid`, or a process above it as far up as `root`, is of such a kind.
    pub(super) fn is_at_or_below(
        &self,
        root: &Process,
        pid: u32,
        is_such: fn(Kind) -> bool,
    ) -> bool {
        let line = self.facts.table.lineage(pid).take_while(|&above| above != root.ppid);
        line.filter_map(|above| self.facts.kind(above)).any(is_such)
    }

    /// What a tree is. Only a wrapper takes its kind from below: a script that starts a browser is no browser.
    pub(super) fn kind_of_tree(&self, pid: u32) -> Option<(Kind, u32)> {
        let command = self.facts.commands.get(&pid)?;
        let own = command.kind.filter(|kind| !kind.is_guarded()).map(|kind| (kind, pid));
        if !command.is_wrapper
            || own.is_some_and(|(kind, _)| !matches!(kind, Kind::Launcher | Kind::DevServer))
        {
            return own;
        }
        // On Windows a wrapper's console host is one of its children.
        let started = self
            .present_children(pid)
            .filter(|child| self.facts.kind(child.pid) != Some(Kind::Companion));
        let below: Option<Vec<_>> = started.map(|child| self.kind_of_tree(child.pid)).collect();
        // Kinds that are listed later are ended on stricter terms.
        below.and_then(|kinds| kinds.into_iter().max()).or(own)
    }
}
