//! Finds branches whose changes reached the default branch as other commits.
//!
//! A branch is compared with each commit that the default branch has gained since they parted, not
//! with its present state, so later edits to the same lines do not matter. The changes must be
//! equal: one that merely contains the branch's would hide a later commit that took something back.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use mopup_core::Result;
use mopup_git::is_ancestor;

use super::Cover;
use super::changes::{Change, Outline, are_parallel, outlines, patches};
use super::graph::{Graph, reached};
use crate::sweep::Repository;

/// How far back the default branch is searched.
const WINDOW: &str = "--max-count=5000";
/// A branch with more commits is compared only as a whole.
const MOST_STEPS: usize = 200;

struct Branch<'a> {
    tip: &'a str,
    /// Where it meets the default branch.
    base: &'a str,
    /// The whole of it, as a squash would commit it.
    whole: Change<'a>,
    /// Its commits one by one, unless one is a merge.
    steps: Vec<Change<'a>>,
    /// For each commit in the window, whether the branch already had it.
    has: Vec<bool>,
}

/// The covers of those of `tips` that were rebased or squashed. `own` holds their commits.
pub(super) fn covers(
    repository: &Repository,
    own: &Graph,
    tips: &[&str],
) -> Result<HashMap<String, Cover>> {
    let window = Graph::load(repository, &repository.targets, [], &[WINDOW])?;
    let parent_places = window.parent_places();
    let branch = |tip| Branch::new(tip, own, &window, &parent_places);
    let mut branches: Vec<_> = tips.iter().copied().filter_map(branch).collect();
    branches.retain(|branch| branch.has.contains(&false));
    if branches.is_empty() {
        return Ok(HashMap::new());
    }
    let gained = window.commits.iter().enumerate().filter_map(|(place, (to, parents))| {
        let is_gained = branches.iter().any(|branch| !branch.has[place]);
        Some((place, Change { from: parents.first().filter(|_| is_gained)?, to }))
    });
    let mut matcher = Matcher::new(repository, gained.collect(), &branches)?;
    let undecided = branches.iter().filter(|branch| matcher.cover(branch).is_none());
    let worth_reading: BTreeSet<_> =
        undecided.flat_map(|branch| matcher.look_alikes(branch)).collect();
    matcher.patches = patches(repository, &Vec::from_iter(worth_reading))?;

    let mut found = HashMap::new();
    for branch in &branches {
        let Some((cover, twins)) = matcher.cover(branch) else { continue };
        // With its base outside the window, only git can say that the twins came later.
        let mut is_later = true;
        for twin in twins.iter().filter(|_| window.place(branch.base).is_none()) {
            is_later &= !is_ancestor(&repository.common_dir, twin, branch.tip)?;
        }
        found.extend(is_later.then(|| (branch.tip.to_owned(), cover)));
    }
    Ok(found)
}

impl<'a> Branch<'a> {
    /// `None` if it shares no history with the default branch.
    fn new(tip: &'a str, own: &'a Graph, window: &Graph, parents: &[Vec<usize>]) -> Option<Self> {
        let (commits, meetings) = own.walk(tip);
        let base = *meetings.iter().min_by_key(|id| window.place(id).unwrap_or(usize::MAX))?;
        let step = |to: &&'a str| match own.parents(to) {
            [from] if commits.len() <= MOST_STEPS => Some(Change { from, to }),
            _ => None,
        };
        Some(Self {
            tip,
            base,
            whole: Change { from: base, to: tip },
            steps: commits.iter().map(step).collect::<Option<_>>().unwrap_or_default(),
            has: reached(parents, meetings.iter().filter_map(|id| window.place(id)).collect()),
        })
    }
}

struct Matcher<'a> {
    repository: &'a Repository,
    outlines: HashMap<Change<'a>, Outline>,
    patches: HashMap<Change<'a>, String>,
    /// The default branch's commits, with their places in the window, by the files that they change.
    by_paths: HashMap<Vec<PathBuf>, Vec<(usize, Change<'a>)>>,
}

impl<'a> Matcher<'a> {
    fn new(
        repository: &'a Repository,
        gained: Vec<(usize, Change<'a>)>,
        branches: &[Branch<'a>],
    ) -> Result<Self> {
        let own = branches.iter().flat_map(|branch| branch.steps.iter().chain([&branch.whole]));
        let all: BTreeSet<_> =
            own.chain(gained.iter().map(|(_, change)| change)).copied().collect();
        let outlines = outlines(repository, &Vec::from_iter(all))?;
        let mut by_paths: HashMap<_, Vec<_>> = HashMap::new();
        for (place, change) in gained {
            if let Some(outline) = outlines.get(&change) {
                by_paths.entry(outline.paths.clone()).or_default().push((place, change));
            }
        }
        Ok(Self { repository, outlines, patches: HashMap::new(), by_paths })
    }

    /// The commits since the branch's base that change the same files as `change`.
    fn candidates(&self, branch: &Branch, change: &Change<'a>) -> Vec<Change<'a>> {
        let alike = self.outlines.get(change).and_then(|outline| self.by_paths.get(&outline.paths));
        let later = alike.into_iter().flatten().filter(|(place, _)| !branch.has[*place]);
        later.map(|(_, candidate)| *candidate).collect()
    }

    /// The changes whose patches could decide about `branch`.
    fn look_alikes(&self, branch: &Branch<'a>) -> Vec<Change<'a>> {
        let with_candidates = |change: &Change<'a>| {
            let candidates = self.candidates(branch, change);
            (!candidates.is_empty()).then(|| [candidates, vec![*change]].concat())
        };
        let steps = self.real_steps(branch).map(with_candidates).collect::<Option<Vec<_>>>();
        steps.into_iter().flatten().chain(with_candidates(&branch.whole)).flatten().collect()
    }

    fn real_steps<'s>(&self, branch: &'s Branch<'a>) -> impl Iterator<Item = &'s Change<'a>> {
        branch.steps.iter().filter(|step| self.outlines.contains_key(*step))
    }

    fn twin(&self, branch: &Branch, change: &Change<'a>, taken: &[&str]) -> Option<&'a str> {
        let is_same = |other: &Change<'a>| {
            let (own, patch) = (&self.outlines[change], self.patches.get(change));
            let has_same_patch = patch.is_some() && self.patches.get(other) == patch;
            self.outlines[other].exact == own.exact
                || (has_same_patch && are_parallel(self.repository, *change, *other, &own.paths))
        };
        let mut candidates = self.candidates(branch, change).into_iter();
        candidates.find(|other| !taken.contains(&other.to) && is_same(other)).map(|twin| twin.to)
    }

    /// How the branch is covered, and by which commits.
    fn cover(&self, branch: &Branch<'a>) -> Option<(Cover, Vec<&'a str>)> {
        let rebased = self.real_steps(branch).try_fold(Vec::new(), |mut twins, step| {
            twins.push(self.twin(branch, step, &twins)?);
            Some(twins)
        });
        match rebased {
            Some(twins) if !twins.is_empty() => Some((Cover::Rebased, twins)),
            _ => self.twin(branch, &branch.whole, &[]).map(|twin| (Cover::Squashed, vec![twin])),
        }
    }
}
