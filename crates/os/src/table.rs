//! One scan of the process table, as a forest.

use std::collections::HashMap;

use crate::{Error, Process, ProcessId, RunState};

/// The live processes at one moment. Defunct ones are left out, and no process is its own ancestor.
#[derive(Clone, Debug)]
pub struct Table {
    domain: String,
    /// Sorted by pid.
    processes: Vec<Process>,
    parents: Vec<Option<usize>>,
    children: HashMap<u32, Vec<usize>>,
}

impl Table {
    pub(crate) fn new(domain: String, mut processes: Vec<Process>) -> Result<Self, Error> {
        processes.retain(|process| process.state != RunState::Defunct);
        processes.sort_unstable_by_key(|process| process.pid);
        processes.dedup_by_key(|process| process.pid);
        if processes.is_empty() {
            return Err(Error::EmptyTable);
        }
        let parents = vec![None; processes.len()];
        let mut table = Self { domain, processes, parents, children: HashMap::new() };
        for child in 0..table.processes.len() {
            let Process { ppid, start, .. } = table.processes[child];
            let Some(parent) = table.index(ppid) else { continue };
            // A parent that is younger than its child is a stranger on a reused pid.
            let is_stranger = table.processes[parent].start > start;
            if !is_stranger && !table.upwards(Some(parent)).any(|above| above == child) {
                table.parents[child] = Some(parent);
                table.children.entry(ppid).or_default().push(child);
            }
        }
        Ok(table)
    }

    /// In order of pid.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Process> {
        self.processes.iter()
    }

    /// In order of pid.
    pub fn as_slice(&self) -> &[Process] {
        &self.processes
    }

    pub fn get(&self, pid: u32) -> Option<&Process> {
        self.index(pid).map(|index| &self.processes[index])
    }

    /// That very process, if it was alive.
    pub fn find(&self, id: &ProcessId) -> Option<&Process> {
        self.get(id.pid).filter(|process| process.start == id.start && self.domain == id.domain)
    }

    pub fn id(&self, process: &Process) -> ProcessId {
        ProcessId { pid: process.pid, start: process.start, domain: self.domain.clone() }
    }

    pub fn domain(&self) -> &str {
        &self.domain
    }

    pub fn parent(&self, pid: u32) -> Option<&Process> {
        self.ancestors(pid).next()
    }

    /// Nearest first, without the process itself.
    pub fn ancestors(&self, pid: u32) -> impl Iterator<Item = &Process> {
        self.upwards(self.index(pid)).skip(1).map(|index| &self.processes[index])
    }

    /// The pid itself, and then those of its [`ancestors`](Self::ancestors).
    pub fn lineage(&self, pid: u32) -> impl Iterator<Item = u32> {
        [pid].into_iter().chain(self.ancestors(pid).map(|above| above.pid))
    }

    pub fn is_below(&self, pid: u32, ancestor: u32) -> bool {
        self.ancestors(pid).any(|above| above.pid == ancestor)
    }

    pub fn children(&self, pid: u32) -> impl Iterator<Item = &Process> {
        self.children.get(&pid).into_iter().flatten().map(|&index| &self.processes[index])
    }

    /// Parents before their children, without the process itself.
    pub fn descendants(&self, pid: u32) -> Vec<&Process> {
        self.subtree(pid).into_iter().skip(1).collect()
    }

    /// The process and its descendants, parents first. Empty if it is not in the table.
    pub fn subtree(&self, pid: u32) -> Vec<&Process> {
        self.subtree_where(pid, |_| true)
    }

    /// The same, without the descendants that `belongs` refuses and whatever is below those.
    pub fn subtree_where(&self, pid: u32, belongs: impl Fn(&Process) -> bool) -> Vec<&Process> {
        let mut found = Vec::from_iter(self.get(pid));
        let mut next = 0;
        while let Some(&process) = found.get(next) {
            found.extend(self.children(process.pid).filter(|child| belongs(child)));
            next += 1;
        }
        found
    }

    fn index(&self, pid: u32) -> Option<usize> {
        self.processes.binary_search_by_key(&pid, |process| process.pid).ok()
    }

    fn upwards(&self, from: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(from, |&index| self.parents[index])
    }
}
