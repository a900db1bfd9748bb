//! The one way to end processes: TERM to all at once, a bounded wait, then KILL.
//!
//! Each signal goes to one process, after its identity and command line have been checked again.
//! What a victim forks in the meantime gets the rest of the wait to finish, and then ends with it.

use std::thread::sleep;
use std::time::{Duration, Instant};

use mopup_core::ledger::Tags;
use mopup_os::{Delivery, Process, ProcessId, Signal, System, Table, Target};

/// How long TERM is given to work.
const PATIENCE: Duration = Duration::from_secs(3);
const KILL_PATIENCE: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(25);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It exited after TERM.
    Exited,
    /// It took KILL.
    Killed,
    /// It had gone before it was signalled.
    Gone,
    /// The last check refused the signal, and it runs on.
    Spared(String),
    /// It was signalled and still runs.
    Survived,
}

#[derive(Clone, Debug)]
pub struct Ending {
    pub id: ProcessId,
    pub fate: Fate,
}

impl Ending {
    /// Why the process is not gone, if it is not.
    pub fn problem(&self) -> Option<String> {
        let pid = self.id.pid;
        match &self.fate {
            Fate::Exited | Fate::Killed | Fate::Gone => None,
            Fate::Spared(cause) => Some(format!("{pid} was left alone: {cause}")),
            Fate::Survived => Some(format!("{pid} is still running")),
        }
    }
}

/// Ends each of `trees`, whose parents must come before their children so that no wrapper gets to
/// start a replacement. `seen` is the scan in which they were chosen. A process born since is ended
/// only if it came from a victim and `may_end` agrees. Returns each tree's fates, such newcomers last.
pub fn terminate(
    system: &System,
    seen: &Table,
    trees: &[Vec<Target>],
    may_end: &dyn Fn(&Process) -> bool,
) -> Vec<Vec<Ending>> {
    let mut run = Run { system, seen, may_end, victims: Vec::new() };
    for (tree, targets) in trees.iter().enumerate() {
        run.victims.extend(targets.iter().map(|target| Victim::new(system, tree, target.clone())));
    }
    run.send(Signal::Term);
    if !run.wait(PATIENCE, |_, _| {}) {
        run.wait(KILL_PATIENCE, |run, newcomers| {
            run.victims.extend(newcomers);
            run.send(Signal::Kill);
        });
    }
    let mut endings = vec![Vec::new(); trees.len()];
    for Victim { tree, target, fate, .. } in run.victims {
        endings[tree].push(Ending { id: target.id, fate: fate.unwrap_or(Fate::Survived) });
    }
    endings
}

struct Victim {
    tree: usize,
    target: Target,
    family: Option<Family>,
    last_signal: Option<Signal>,
    /// `None` while it is still to die.
    fate: Option<Fate>,
}

/// What a child inherits and keeps when its parent dies: the process group and the owner's tags.
#[derive(PartialEq)]
struct Family {
    group: u32,
    tags: Option<Tags>,
}

impl Family {
    fn of(system: &System, process: &Process) -> Option<Self> {
        (process.group != 0)
            .then(|| Self { group: process.group, tags: Tags::read(system, process.pid) })
    }
}

impl Victim {
    fn new(system: &System, tree: usize, target: Target) -> Self {
        let process = system.current(&target.id).ok().flatten();
        let family = process.and_then(|process| Family::of(system, &process));
        Self { tree, target, family, last_signal: None, fate: None }
    }

    fn died(&mut self) {
        self.fate = Some(match self.last_signal {
            None => Fate::Gone,
            Some(Signal::Term) => Fate::Exited,
            Some(Signal::Kill) => Fate::Killed,
        });
    }
}

struct Run<'a> {
    system: &'a System,
    seen: &'a Table,
    may_end: &'a dyn Fn(&Process) -> bool,
    victims: Vec<Victim>,
}

impl Run<'_> {
    fn send(&mut self, signal: Signal) {
        let waiting =
            |victim: &&mut Victim| victim.fate.is_none() && victim.last_signal != Some(signal);
        for victim in self.victims.iter_mut().filter(waiting) {
            let spared = |cause: &str| Some(Fate::Spared(cause.to_owned()));
            match self.system.signal(&victim.target, signal) {
                Ok(Delivery::Sent) => victim.last_signal = Some(signal),
                Ok(Delivery::Gone) => victim.died(),
                // A process that is exiting has no command line left. The wait will see it go.
                Ok(_) if self.system.argv(victim.target.id.pid).is_none() => {}
                Ok(Delivery::Changed) => victim.fate = spared("its command line changed"),
                Ok(Delivery::OutOfScope) => victim.fate = spared("it is outside MOPUP_SCOPE"),
                Ok(Delivery::Forbidden) => victim.fate = spared("it is not ours to signal"),
                Err(error) => victim.fate = spared(&error.to_string()),
            }
        }
    }

    /// Whether everything was gone in time. `each_round` is given the newcomers that are alive.
    fn wait(&mut self, patience: Duration, each_round: impl Fn(&mut Self, Vec<Victim>)) -> bool {
        let began = Instant::now();
        let mut pause = POLL;
        loop {
            for victim in self.victims.iter_mut().filter(|victim| victim.fate.is_none()) {
                if self.system.is_dead(&victim.target.id) {
                    victim.died();
                }
            }
            let newcomers =
                self.system.scan().map(|table| self.newcomers(&table)).unwrap_or_default();
            if newcomers.is_empty() && self.victims.iter().all(|victim| victim.fate.is_some()) {
                return true;
            }
            let is_late = began.elapsed() >= patience;
            each_round(self, newcomers);
            if is_late {
                return false;
            }
            sleep(pause);
            pause = (pause * 2).min(POLL * 8);
        }
    }

    fn newcomers(&self, table: &Table) -> Vec<Victim> {
        let mut found: Vec<Victim> = Vec::new();
        let mut born: Vec<&Process> = table.iter().filter(|process| self.is_new(process)).collect();
        born.sort_by_key(|process| table.ancestors(process.pid).count());
        for process in born {
            let parent = table.parent(process.pid).map(|parent| table.id(parent));
            let is_parent = |victim: &&Victim| Some(&victim.target.id) == parent.as_ref();
            let tree = self.signalled().chain(&found).find(is_parent).map(|victim| victim.tree);
            // A child that has begun a session of its own means to leave.
            if let Some(tree) = tree.or_else(|| self.tree_of_orphan(table, process))
                && process.session != process.pid
                && (self.may_end)(process)
                && let Some(argv) = self.system.argv(process.pid)
            {
                found.push(Victim::new(self.system, tree, Target { id: table.id(process), argv }));
            }
        }
        found
    }

    fn signalled(&self) -> impl Iterator<Item = &Victim> {
        self.victims.iter().filter(|victim| {
            victim.last_signal.is_some() && !matches!(victim.fate, Some(Fate::Spared(_)))
        })
    }

    /// A stranger on a victim's pid is never a newcomer.
    fn is_new(&self, process: &Process) -> bool {
        self.seen.get(process.pid).is_none()
            && self.victims.iter().all(|victim| victim.target.id.pid != process.pid)
    }

    /// An orphan came from a victim if it is of that victim's family, and nobody else in the family could have made it.
    fn tree_of_orphan(&self, table: &Table, orphan: &Process) -> Option<usize> {
        self.signalled().find(|victim| {
            victim.family.as_ref().is_some_and(|family| family.group == orphan.group)
        })?;
        let family = Family::of(self.system, orphan);
        let victim = self.signalled().find(|victim| victim.family == family)?;
        let is_victim = |process: &Process| {
            self.signalled().any(|victim| victim.target.id == table.id(process))
        };
        let mut bystanders =
            self.seen.iter().filter(|process| process.group == orphan.group && !is_victim(process));
        // One that has exited since may have been the parent, and its tags can no longer be read.
        let has_other_source = bystanders.any(|process| {
            table.find(&table.id(process)).is_none() || Family::of(self.system, process) == family
        });
        (!has_other_source).then_some(victim.tree)
    }
}
