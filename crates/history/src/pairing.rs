//! Tells which of a change's new lines are old ones that were only laid out anew, or moved.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use crate::diff::{Hunk, hunks};

/// A moved line is told from a new one that reads the same only if it has this many letters.
const DISTINCTIVE_LETTERS: usize = 4;

/// What may differ between two forms of one line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leeway {
    Nothing,
    Spaces,
    /// Also the quotes, commas and semicolons that a formatter changes.
    Punctuation,
}

#[derive(Default)]
pub struct Pairs {
    /// By new line: the old lines that it was made from.
    pub made_from: HashMap<usize, Range<usize>>,
    /// Whether the change did nothing else.
    pub is_layout_only: bool,
}

pub fn pair(old: &[&[u8]], new: &[&[u8]], changed: &[Hunk], leeway: Leeway) -> Pairs {
    let mut pairs = Pairs::default();
    let (Some(first), Some(last)) = (changed.first(), changed.last()) else { return pairs };
    if leeway == Leeway::Nothing {
        return pairs;
    }
    let squeeze = |lines: &[&[u8]]| -> Vec<Vec<u8>> {
        let counts = |byte: &u8| {
            !byte.is_ascii_whitespace() && (leeway == Leeway::Spaces || !b"\"',;".contains(byte))
        };
        lines.iter().map(|line| line.iter().copied().filter(counts).collect()).collect()
    };
    // A diff may cut a reflowed stretch in two at a line that happens to match, so try all of it first.
    let whole = Hunk { old: first.old.start..last.old.end, new: first.new.start..last.new.end };
    let (from, to) = (squeeze(&old[whole.old.clone()]), squeeze(&new[whole.new.clone()]));
    if pairs.reflow(&from, &to, whole.old.start, whole.new.start) {
        pairs.is_layout_only = true;
        return pairs;
    }
    let (mut gone, mut come) = (HashMap::<&[u8], VecDeque<usize>>::new(), Vec::new());
    for hunk in changed {
        let from = &from[hunk.old.start - whole.old.start..][..hunk.old.len()];
        let to = &to[hunk.new.start - whole.new.start..][..hunk.new.len()];
        let (mut old_at, mut new_at) = (0, 0);
        let end = Hunk { old: from.len()..from.len(), new: to.len()..to.len() };
        for rest in hunks(from, to).into_iter().chain([end]) {
            for (old, new) in (old_at..rest.old.start).zip(new_at..) {
                let old = hunk.old.start + old;
                pairs.made_from.insert(hunk.new.start + new, old..old + 1);
            }
            (old_at, new_at) = (rest.old.end, rest.new.end);
            let (old, new) = (hunk.old.start + rest.old.start, hunk.new.start + rest.new.start);
            if !pairs.reflow(&from[rest.old.clone()], &to[rest.new.clone()], old, new) {
                for (text, line) in from[rest.old].iter().zip(old..) {
                    gone.entry(text).or_default().push_back(line);
                }
                come.extend(to[rest.new].iter().zip(new..));
            }
        }
    }
    for (text, line) in come {
        let letters = text.iter().filter(|byte| !byte.is_ascii_punctuation()).count();
        let old = gone.get_mut(&text[..]).filter(|_| letters >= DISTINCTIVE_LETTERS);
        pairs.made_from.extend(old.and_then(VecDeque::pop_front).map(|old| (line, old..old + 1)));
    }
    pairs
}

impl Pairs {
    /// If the two read the same from end to end, pairs each new line with the old ones that it overlaps.
    fn reflow(&mut self, old: &[Vec<u8>], new: &[Vec<u8>], old_at: usize, new_at: usize) -> bool {
        if !old.iter().flatten().eq(new.iter().flatten()) {
            return false;
        }
        let ends: Vec<usize> = old
            .iter()
            .scan(0, |end, line| {
                *end += line.len();
                Some(*end)
            })
            .collect();
        let holding = |byte: usize| old_at + ends.partition_point(|end| *end <= byte);
        let mut start = 0;
        for (text, line) in new.iter().zip(new_at..).filter(|(text, _)| !text.is_empty()) {
            self.made_from.insert(line, holding(start)..holding(start + text.len() - 1) + 1);
            start += text.len();
        }
        true
    }
}
