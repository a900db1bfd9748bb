//! Plays one change over a strand, by position. Pure.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::ops::Range;

use crate::change::Role;
use crate::diff::{Hunk, hunks, matches};
use crate::pairing::{Leeway, Pairs, pair};
use crate::strand::{Removal, Run, Source, Strand, UNSEEN};

/// How many earlier steps' removals, at one place, a step may be putting back.
const MOST_REVERSED: usize = 4;
/// How far a hunk is tried further up, among lines that repeat.
const FURTHEST_SLIDE: usize = 200;

pub struct Step<'a> {
    pub number: u32,
    pub role: Role,
    pub leeway: Leeway,
    pub before: &'a [&'a [u8]],
    pub after: &'a [&'a [u8]],
    /// Empty if the repository cannot be read.
    pub committed: &'a [&'a [u8]],
    /// Whether another step has the same writer.
    pub is_own: &'a dyn Fn(u32) -> bool,
    /// Whether this one may be putting back what another removed.
    pub may_reverse: &'a dyn Fn(u32) -> bool,
    /// Whether it is known to take another step back.
    pub is_reverse_of: &'a dyn Fn(u32) -> bool,
    /// The text of so many lines that another step removed.
    pub removed_lines: &'a dyn Fn(Removal, usize) -> Option<Vec<Vec<u8>>>,
}

#[derive(Default)]
pub struct Outcome {
    /// The uncommitted lines that are gone, by their place before the step, with their authors.
    pub lost: Vec<(usize, u32)>,
    /// The lines that the step itself wrote, by their place after it.
    pub written: Vec<usize>,
}

/// One line near a hunk, or a run of removed ones that cannot come back.
struct Cell {
    run: Run,
    /// Its text, if it was removed earlier and may come back.
    text: Option<Vec<u8>>,
}

impl Step<'_> {
    pub fn play(&self, strand: &mut Strand) -> Outcome {
        let sources = strand.present();
        let changed = self.slide(hunks(self.before, self.after), &sources);
        let pairs = pair(self.before, self.after, &changed, self.leeway);
        let survivors: BTreeSet<_> = pairs.made_from.values().cloned().flatten().collect();
        let is_replaced = |line: &usize| !pairs.is_layout_only && !survivors.contains(line);

        let (mut rest, mut outcome) = (VecDeque::from(strand.0.clone()), Outcome::default());
        let mut done = Done::default();
        for hunk in &changed {
            let committed_at = done.copy_until(hunk.old.start, &mut rest);
            let cells = self.cells(take_around(hunk.old.len(), &mut rest), hunk, committed_at);
            let replaced = hunk.old.clone().filter(is_replaced);
            let with_author = |line: usize| Some((line, sources[line].author?));
            let is_blank = |line: &usize| self.before[*line].trim_ascii().is_empty();
            let lost = replaced.clone().filter(|line| !is_blank(line));
            outcome.lost.extend(lost.filter_map(with_author));
            let over = self.over(replaced.map(|line| sources[line]));
            let source = |line: usize| self.source(line, &pairs, &sources, &over);
            for run in self.weave_in(cells, hunk, &pairs, source, &mut outcome.written) {
                done.push(run);
            }
            done.present = hunk.old.end;
        }
        rest.into_iter().for_each(|run| done.push(run));
        *strand = done.strand;
        outcome
    }

    /// Where lines repeat, an insertion or removal could have been made further up. It is taken to
    /// be where it removes the fewest of others' lines, or does not land amid one writer's.
    fn slide(&self, mut changed: Vec<Hunk>, sources: &[&Source]) -> Vec<Hunk> {
        let mut floor = 0;
        for hunk in &mut changed {
            let (lines, range) = match (hunk.old.is_empty(), hunk.new.is_empty()) {
                (true, _) => (self.after, hunk.new.clone()),
                (_, true) => (self.before, hunk.old.clone()),
                _ => (self.before, 0..0),
            };
            let up = |range: &Range<usize>, by: usize| range.start - by..range.end - by;
            let room = hunk.old.start.saturating_sub(floor).min(range.start).min(FURTHEST_SLIDE);
            let fits = |by: &usize| *by == 0 || lines[range.start - by] == lines[range.end - by];
            let cost = |by: &usize| {
                let old = up(&hunk.old, *by);
                let author = |line: Option<usize>| sources.get(line?)?.author;
                let (above, below) = (author(old.start.checked_sub(1)), author(Some(old.end)));
                let is_others = |it: &&&Source| it.author.is_none_or(|step| !(self.is_own)(step));
                let splits = old.is_empty() && above.is_some() && above == below;
                sources[old].iter().filter(is_others).count() + usize::from(splits)
            };
            let by = (0..=room).take_while(fits).min_by_key(cost).unwrap_or(0);
            *hunk = Hunk { old: up(&hunk.old, by), new: up(&hunk.new, by) };
            floor = hunk.old.end + 1;
        }
        changed
    }

    /// Marks the present lines among `runs` as removed, and reads those that may come back.
    fn cells(&self, runs: Vec<Run>, hunk: &Hunk, mut committed_at: usize) -> Vec<Cell> {
        let removers = runs.iter().filter_map(|run| Some(run.removed?.step));
        let reversible: BTreeSet<_> = removers.filter(|step| (self.may_reverse)(*step)).collect();
        let latest: Vec<_> = reversible.into_iter().rev().take(MOST_REVERSED).collect();
        let (mut cells, mut line) = (Vec::new(), hunk.old.start);
        for mut run in runs {
            let committed = committed_at..committed_at + run.count;
            committed_at += if run.source.is_committed { run.count } else { 0 };
            let texts = match run.removed {
                None => {
                    run.removed = Some(Removal { step: self.number, line });
                    line += run.count;
                    cells.extend(run.lines().map(|run| Cell { run, text: None }));
                    continue;
                }
                Some(_) if hunk.new.is_empty() => None,
                Some(_) if run.source.is_committed => {
                    let lines = self.committed.get(committed);
                    lines.map(|lines| lines.iter().map(|line| line.to_vec()).collect())
                }
                Some(it) => {
                    latest.contains(&it.step).then(|| (self.removed_lines)(it, run.count)).flatten()
                }
            };
            match texts {
                Some(texts) => cells
                    .extend(run.lines().zip(texts).map(|(run, it)| Cell { run, text: Some(it) })),
                None => cells.push(Cell { run, text: None }),
            }
        }
        cells
    }

    /// By new line of the hunk: the cell that it brings back.
    fn returning(&self, cells: &[Cell], hunk: &Hunk) -> Vec<Option<usize>> {
        let waiting = cells.iter().enumerate();
        let (places, texts): (Vec<_>, Vec<_>) =
            waiting.filter_map(|(place, cell)| Some((place, cell.text.as_deref()?))).unzip();
        let found = matches(&texts, &self.after[hunk.new.clone()]);
        // A writer's new `}` is not the one that a neighbour removed, unless all the rest is back too.
        let is_chance = |place: &usize| {
            let Run { source, removed, .. } = &cells[*place].run;
            let remover = removed.map_or(UNSEEN, |removal| removal.step);
            source.is_committed
                && remover != UNSEEN
                && !(self.is_own)(remover)
                && !(self.may_reverse)(remover)
        };
        let is_all = found.iter().flatten().count() >= places.len();
        let found = found.into_iter().map(|index| Some(places[index?]));
        found.map(|place| place.filter(|place| is_all || !is_chance(place))).collect()
    }

    /// Puts the hunk's new lines among its cells, each after the one whose place it takes.
    fn weave_in(
        &self,
        cells: Vec<Cell>,
        hunk: &Hunk,
        pairs: &Pairs,
        source: impl Fn(usize) -> Source,
        written: &mut Vec<usize>,
    ) -> Vec<Run> {
        let returning = self.returning(&cells, hunk);
        let just_removed = cells.iter().enumerate().filter_map(|(place, cell)| {
            Some((cell.run.removed.filter(|it| it.step == self.number)?.line, place))
        });
        let place_of: HashMap<usize, usize> = just_removed.collect();
        let has_returns = returning.iter().any(Option::is_some);
        let predecessor = |line: usize| match pairs.made_from.get(&line) {
            _ if has_returns => None,
            Some(old) => place_of.get(&(old.end - 1)).copied(),
            None if hunk.old.len() != hunk.new.len() => None,
            None => place_of.get(&(line - hunk.new.start + hunk.old.start)).copied(),
        };
        let last_removed = place_of.values().max().map_or(0, |place| place + 1);

        let (mut woven, mut unplaced, mut next) = (Vec::new(), Vec::new(), 0);
        let mut flush = |woven: &mut Vec<Run>, end: usize| {
            woven.extend(cells[next..end.max(next)].iter().map(|cell| cell.run.clone()));
            next = end.max(next);
        };
        for (line, returns) in hunk.new.clone().zip(returning) {
            if let Some(place) = returns {
                flush(&mut woven, place);
                woven.append(&mut unplaced);
                flush(&mut woven, place + 1);
                if let Some(run) = woven.last_mut() {
                    let removal = run.removed.take().filter(|removal| removal.step != UNSEEN);
                    run.source.came_back = removal.map(|removal| (removal, self.number));
                }
                continue;
            }
            let source = source(line);
            written.extend((source.author == Some(self.number)).then_some(line));
            unplaced.push(Run::line(source));
            if let Some(place) = predecessor(line) {
                flush(&mut woven, place + 1);
                woven.append(&mut unplaced);
            }
        }
        flush(&mut woven, last_removed);
        woven.append(&mut unplaced);
        flush(&mut woven, cells.len());
        self.redo_removals(&mut woven);
        woven
    }

    /// A line that was only put back by the step which this one reverses is the first remover's doing again.
    fn redo_removals(&self, runs: &mut [Run]) {
        let returned = runs
            .iter()
            .filter_map(|run| run.source.came_back)
            .filter(|(_, back)| *back == self.number);
        let reversed: BTreeSet<_> = returned.map(|(removal, _)| removal.step).collect();
        for run in
            runs.iter_mut().filter(|run| run.removed.is_some_and(|it| it.step == self.number))
        {
            let is_reversed = |(_, back): &mut (Removal, u32)| {
                reversed.contains(back) || (self.is_reverse_of)(*back)
            };
            run.removed =
                run.source.came_back.take_if(is_reversed).map(|(first, _)| first).or(run.removed);
        }
    }

    /// The steps that the lines which replace these depend on.
    fn over<'s>(&self, replaced: impl Iterator<Item = &'s Source>) -> Vec<u32> {
        let steps = replaced.flat_map(|source| {
            let earlier = source.over.iter().copied().filter(|step| !(self.is_own)(*step));
            source.author.into_iter().chain(earlier)
        });
        steps.filter(|step| *step != UNSEEN).collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn source(&self, line: usize, pairs: &Pairs, sources: &[&Source], over: &[u32]) -> Source {
        let own = Source { by: Some(self.number), ..Source::default() };
        let Some(old) = pairs.made_from.get(&line).map(|old| &sources[old.clone()]) else {
            let is_formatting = pairs.is_layout_only && self.leeway == Leeway::Punctuation;
            let is_author = self.role != Role::Moves && !is_formatting;
            return Source { author: own.by.filter(|_| is_author), over: over.to_vec(), ..own };
        };
        let author = old.iter().find_map(|source| source.author);
        let mut over: BTreeSet<_> = old.iter().flat_map(|source| source.over.clone()).collect();
        // Lines of several owners that were joined into one cannot be parted again.
        if old.iter().any(|source| source.author != author) {
            over.extend(old.iter().filter_map(|source| source.author));
        }
        Source { author, over: over.into_iter().collect(), ..own }
    }
}

/// The part of the new strand that is made so far.
#[derive(Default)]
struct Done {
    strand: Strand,
    /// How many of the lines from before the step, and how many committed ones, it has passed.
    present: usize,
    committed: usize,
}

impl Done {
    fn push(&mut self, run: Run) {
        self.committed += if run.source.is_committed { run.count } else { 0 };
        // A line that is no longer committed, and was nobody's, never has to come back.
        let is_nobodys = !run.source.is_committed && run.source.by.is_none();
        if !(is_nobodys && run.removed.is_some()) {
            self.strand.push(run);
        }
    }

    /// Returns how many committed lines lie before that one.
    fn copy_until(&mut self, line: usize, rest: &mut VecDeque<Run>) -> usize {
        while self.present < line
            && let Some(run) = take_next(line - self.present, rest)
        {
            self.present += if run.removed.is_none() { run.count } else { 0 };
            self.push(run);
        }
        self.committed
    }
}

/// The next run, with no more than `most` present lines.
fn take_next(most: usize, rest: &mut VecDeque<Run>) -> Option<Run> {
    match rest.front_mut() {
        Some(run) if run.removed.is_none() && run.count > most => Some(run.take(most)),
        _ => rest.pop_front(),
    }
}

/// The next `count` present lines, with the removed ones before, among and after them.
fn take_around(mut count: usize, rest: &mut VecDeque<Run>) -> Vec<Run> {
    let mut taken = Vec::new();
    while rest.front().is_some_and(|run| count > 0 || run.removed.is_some())
        && let Some(run) = take_next(count, rest)
    {
        count -= if run.removed.is_none() { run.count } else { 0 };
        taken.push(run);
    }
    taken
}
