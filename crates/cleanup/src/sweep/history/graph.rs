//! A part of the commit graph, as one `git rev-list` printed it.

use std::collections::{BTreeSet, HashMap, HashSet};

use mopup_core::Result;

use crate::sweep::Repository;

#[derive(Default)]
pub(super) struct Graph {
    /// Newest first, each with its parents.
    pub commits: Vec<(String, Vec<String>)>,
    places: HashMap<String, usize>,
}

impl Graph {
    /// The commits that `from` reaches and `but` does not.
    pub fn load<'a>(
        repository: &Repository,
        from: impl IntoIterator<Item = &'a String>,
        but: impl IntoIterator<Item = &'a String>,
        options: &[&str],
    ) -> Result<Self> {
        let mut revisions: String = from.into_iter().map(|tip| format!("{tip}\n")).collect();
        if revisions.is_empty() {
            return Ok(Self::default());
        }
        revisions.extend(but.into_iter().map(|tip| format!("^{tip}\n")));
        let list = repository.git().args(["rev-list", "--parents"]).args(options).arg("--stdin");
        let mut graph = Self::default();
        for line in list.stdin(revisions).text()?.lines() {
            let mut ids = line.split(' ').map(str::to_owned);
            let commit = ids.next().unwrap_or_default();
            graph.places.insert(commit.clone(), graph.commits.len());
            graph.commits.push((commit, ids.collect()));
        }
        Ok(graph)
    }

    pub fn place(&self, commit: &str) -> Option<usize> {
        self.places.get(commit).copied()
    }

    pub fn parents(&self, commit: &str) -> &[String] {
        self.place(commit).map_or(&[], |place| &self.commits[place].1)
    }

    /// What `tip` reaches within the graph, and the first commits that it reaches outside.
    pub fn walk<'a>(&'a self, tip: &'a str) -> (Vec<&'a str>, BTreeSet<&'a str>) {
        let (mut inside, mut outside) = (Vec::new(), BTreeSet::new());
        let (mut seen, mut waiting) = (HashSet::new(), vec![tip]);
        while let Some(commit) = waiting.pop() {
            match self.place(commit) {
                None => _ = outside.insert(commit),
                Some(place) if seen.insert(place) => {
                    inside.push(commit);
                    waiting.extend(self.commits[place].1.iter().map(String::as_str));
                }
                Some(_) => {}
            }
        }
        (inside, outside)
    }

    /// For each commit, the places of those of its parents that are in the graph.
    pub fn parent_places(&self) -> Vec<Vec<usize>> {
        let places = |parents: &[String]| parents.iter().filter_map(|id| self.place(id)).collect();
        self.commits.iter().map(|(_, parents)| places(parents)).collect()
    }
}

/// For each place, whether one of `starts` reaches it.
pub(super) fn reached(parent_places: &[Vec<usize>], mut starts: Vec<usize>) -> Vec<bool> {
    let mut is_reached = vec![false; parent_places.len()];
    while let Some(place) = starts.pop() {
        if !std::mem::replace(&mut is_reached[place], true) {
            starts.extend(&parent_places[place]);
        }
    }
    is_reached
}
