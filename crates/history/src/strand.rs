//! Where each line of a file came from, in order, with the removed lines still in their places.
//!
//! It holds no text. Its present lines are the file's, and its committed lines, removed or not, are
//! those of the committed version. Steps are the changes to the file, by number.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::diff::matches;

/// Stands for whatever happened to a file while nothing watched it.
pub const UNSEEN: u32 = 0;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Source {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_committed: bool,
    /// The step that put these bytes here. `None` for a line that is or once was committed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<u32>,
    /// The step that wrote it, in this form or an earlier one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<u32>,
    /// The steps whose lines it replaced or has taken in. They cannot be undone while it stays.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub over: Vec<u32>,
    /// It was once removed and then put back, by that step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub came_back: Option<(Removal, u32)>,
}

impl Source {
    pub fn committed() -> Self {
        Self { is_committed: true, ..Self::default() }
    }

    pub fn found() -> Self {
        Self { by: Some(UNSEEN), author: Some(UNSEEN), ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Removal {
    pub step: u32,
    /// Where the line was just before that step, which is how its text is found.
    pub line: usize,
}

/// Lines in a row that are alike in all this.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub count: usize,
    pub source: Source,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub removed: Option<Removal>,
}

impl Run {
    pub fn line(source: Source) -> Self {
        Self { count: 1, source, removed: None }
    }

    /// Takes off its first `count` lines.
    pub fn take(&mut self, count: usize) -> Self {
        let taken = Self { count, ..self.clone() };
        self.count -= count;
        self.removed.iter_mut().for_each(|removal| removal.line += count);
        taken
    }

    pub fn lines(mut self) -> impl Iterator<Item = Self> {
        (0..self.count).map(move |_| self.take(1))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Strand(pub Vec<Run>);

/// A run, and where it begins among the present lines and among the committed ones.
pub struct Placed<'a> {
    pub run: &'a Run,
    pub present: usize,
    pub committed: usize,
}

impl FromIterator<Run> for Strand {
    fn from_iter<T: IntoIterator<Item = Run>>(runs: T) -> Self {
        let mut strand = Self::default();
        runs.into_iter().for_each(|run| strand.push(run));
        strand
    }
}

impl Strand {
    pub fn of(count: usize, source: Source) -> Self {
        [Run { count, source, removed: None }].into_iter().collect()
    }

    pub fn push(&mut self, run: Run) {
        let goes_on = |last: &Run| {
            let next = last.removed.map(|it| Removal { line: it.line + last.count, ..it });
            next == run.removed && last.source == run.source
        };
        match self.0.last_mut() {
            Some(last) if goes_on(last) => last.count += run.count,
            _ if run.count > 0 => self.0.push(run),
            _ => {}
        }
    }

    pub fn placed(&self) -> impl Iterator<Item = Placed<'_>> {
        self.0.iter().scan((0, 0), |(present, committed), run| {
            let placed = Placed { run, present: *present, committed: *committed };
            *present += if run.removed.is_none() { run.count } else { 0 };
            *committed += if run.source.is_committed { run.count } else { 0 };
            Some(placed)
        })
    }

    /// The source of each present line.
    pub fn present(&self) -> Vec<&Source> {
        let runs = self.0.iter().filter(|run| run.removed.is_none());
        runs.flat_map(|run| std::iter::repeat_n(&run.source, run.count)).collect()
    }

    /// Whether somebody has written or removed a line that is not committed so.
    pub fn has_work(&self) -> bool {
        self.0.iter().any(|run| match run.removed {
            None => run.source.author.is_some(),
            Some(removal) => run.source.is_committed && removal.step != UNSEEN,
        })
    }

    /// Every step that it names.
    pub fn steps(&self) -> impl Iterator<Item = u32> {
        self.0.iter().flat_map(|Run { source, removed, .. }| {
            let (gone, back) = source.came_back.unzip();
            let named =
                [source.by, source.author, gone.map(|it| it.step), back, removed.map(|it| it.step)];
            named.into_iter().flatten().chain(source.over.iter().copied())
        })
    }

    /// Follows a new committed version. What it has of the `present` lines loses its owner, and the
    /// removals that it has taken up are forgotten.
    pub fn rebase(&mut self, present: &[&[u8]], old: &[&[u8]], new: &[&[u8]]) {
        let is_clean = present == new;
        let (mut cells, mut texts) = (Vec::new(), Vec::new());
        for Placed { run, present: at, committed } in self.placed() {
            let lines = match run.removed {
                None => present.get(at..at + run.count),
                Some(_) if !run.source.is_committed => None,
                Some(_) if is_clean => continue,
                Some(_) => old.get(committed..committed + run.count),
            };
            match lines {
                Some(lines) => {
                    cells.extend(run.clone().lines().map(|line| (line, true)));
                    texts.extend(lines);
                }
                None if !run.source.is_committed => cells.push((run.clone(), false)),
                None => {}
            }
        }
        let unseen = |lines: std::ops::Range<usize>| Run {
            count: lines.len(),
            source: Source::committed(),
            removed: Some(Removal { step: UNSEEN, line: lines.start }),
        };
        let mut places = matches(new, &texts).into_iter();
        let (mut rebased, mut next, mut committed) = (Self::default(), 0, BTreeSet::new());
        for (mut cell, has_text) in cells {
            match has_text.then(|| places.next()?).flatten() {
                Some(place) => {
                    rebased.push(unseen(next..place));
                    next = place + 1;
                    committed.extend(cell.source.by.into_iter().chain(cell.source.author));
                    cell.source = Source::committed();
                }
                None if cell.source.is_committed && cell.removed.is_some() => continue,
                None if cell.source.is_committed => cell.source = Source::default(),
                None => {}
            }
            rebased.push(cell);
        }
        rebased.push(unseen(next..new.len()));
        self.0 = rebased.0;
        self.forget_removed(|step| committed.contains(&step));
    }

    /// Drops the uncommitted lines that such steps removed. They can no longer be put back.
    pub fn forget_removed(&mut self, is_such: impl Fn(u32) -> bool) {
        let stays = |run: &Run| {
            run.source.is_committed || run.removed.is_none_or(|removal| !is_such(removal.step))
        };
        *self = std::mem::take(&mut self.0).into_iter().filter(stays).collect();
    }
}
