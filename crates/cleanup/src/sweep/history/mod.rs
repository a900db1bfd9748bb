//! The first check: is a tip covered by the default branch?
//!
//! It takes a handful of git runs for a whole repository, however many tips there are, works
//! offline, and writes nothing.

mod changes;
mod graph;
mod replay;

use std::collections::{BTreeSet, HashMap};

use graph::Graph;
use mopup_core::Result;

use super::Repository;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    Ancestor,
    /// Each of its commits is on the default branch as another.
    Rebased,
    /// One commit on the default branch makes the same change as all of its own.
    Squashed,
    PullRequest(u64),
}

/// How a tip stands to the default branch and the remotes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub cover: Option<Cover>,
    /// Its commits that the default branch lacks.
    pub ahead: usize,
    /// Those of them that no remote has either.
    pub unpushed: usize,
}

impl Standing {
    /// The commits that exist nowhere else.
    pub(crate) fn stranded(&self) -> usize {
        if self.cover.is_some() { 0 } else { self.unpushed }
    }
}

pub type Standings = HashMap<String, Standing>;

pub fn standings(repository: &Repository, tips: &BTreeSet<String>) -> Result<Standings> {
    let own = Graph::load(repository, tips, &repository.targets, &[])?;
    let ahead = || tips.iter().filter(|tip| own.place(tip).is_some());
    let elsewhere = repository.targets.iter().chain(&repository.remote_tips);
    let unpushed = match repository.remote_tips.is_empty() {
        true => None,
        false => Some(Graph::load(repository, ahead(), elsewhere, &[])?),
    };
    let mut stand_ins = HashMap::new();
    for tip in ahead() {
        stand_ins.insert(tip.as_str(), before_catching_up(repository, &own, tip)?);
    }
    let distinct: BTreeSet<_> = stand_ins.values().copied().collect();
    let covers = match distinct.is_empty() {
        true => HashMap::new(),
        false => replay::covers(repository, &own, &Vec::from_iter(distinct))?,
    };
    let standing = |tip: &String| Standing {
        cover: match stand_ins.get(tip.as_str()) {
            Some(stand_in) => covers.get(*stand_in).copied(),
            None => Some(Cover::Ancestor),
        },
        ahead: own.walk(tip).0.len(),
        unpushed: unpushed.as_ref().unwrap_or(&own).walk(tip).0.len(),
    };
    Ok(tips.iter().map(|tip| (tip.clone(), standing(tip))).collect())
}

/// A branch that merged the default branch after it was squashed has just that branch's files. What
/// it was before the merge then stands in for it.
fn before_catching_up<'a>(
    repository: &Repository,
    own: &'a Graph,
    tip: &'a str,
) -> Result<&'a str> {
    let mut tip = tip;
    while let [before, merged] = own.parents(tip)
        && own.place(before).is_some()
        && own.place(merged).is_none()
    {
        let compare = ["diff-tree", "--quiet", "--ignore-submodules=none", "-r", merged, tip];
        if !repository.git().args(compare).yes_or_no()? {
            break;
        }
        tip = before;
    }
    Ok(tip)
}
