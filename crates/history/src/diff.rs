//! Compares and merges lines. git2 is started only when the answer is not plain.

use std::collections::HashMap;
use std::fmt::Write;
use std::ops::Range;

use git2::{DiffOptions, MergeFileInput, Patch};

/// A stretch of old lines and the new ones that took its place. Either may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub fn hunks<T: AsRef<[u8]>>(old: &[T], new: &[T]) -> Vec<Hunk> {
    let is_same = |(one, other): &(&T, &T)| one.as_ref() == other.as_ref();
    let start = old.iter().zip(new).take_while(is_same).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(is_same).count();
    let all = Hunk { old: start..old.len() - end, new: start..new.len() - end };
    match (all.old.len(), all.new.len()) {
        (0, 0) => Vec::new(),
        (0, _) | (_, 0) | (1, 1) => vec![all],
        _ => by_git2(&old[all.old.clone()], &new[all.new.clone()], start).unwrap_or(vec![all]),
    }
}

/// Each line is given to git2 as a number, since one may be a whole binary file or lack its end.
fn by_git2<T: AsRef<[u8]>>(old: &[T], new: &[T], offset: usize) -> Option<Vec<Hunk>> {
    let mut numbers = HashMap::new();
    let [old, new] = [old, new].map(|lines| {
        lines.iter().fold(String::new(), |mut text, line| {
            let next = numbers.len();
            let _ = writeln!(text, "{}", numbers.entry(line.as_ref()).or_insert(next));
            text
        })
    });
    let mut options = DiffOptions::new();
    options.context_lines(0);
    let patch =
        Patch::from_buffers(old.as_bytes(), None, new.as_bytes(), None, Some(&mut options)).ok()?;
    let range = |start: u32, count: u32| {
        // An empty side is given by the line before it.
        let start = offset + start as usize - usize::from(count > 0);
        start..start + count as usize
    };
    let hunk = |index| {
        let (it, _) = patch.hunk(index).ok()?;
        let (old, new) =
            (range(it.old_start(), it.old_lines()), range(it.new_start(), it.new_lines()));
        Some(Hunk { old, new })
    };
    (0..patch.num_hunks()).map(hunk).collect()
}

/// For each of the `new` lines, the `old` line that it is.
pub fn matches<T: AsRef<[u8]>>(old: &[T], new: &[T]) -> Vec<Option<usize>> {
    let (mut found, mut next) = (Vec::with_capacity(new.len()), 0);
    for hunk in hunks(old, new) {
        found.extend((next..hunk.old.start).map(Some));
        found.extend(hunk.new.map(|_| None));
        next = hunk.old.end;
    }
    found.extend((next..old.len()).map(Some));
    found
}

/// A three-way merge of texts. `None` if they conflict.
pub fn merge(base: &[u8], ours: &[u8], theirs: &[u8]) -> Option<Vec<u8>> {
    let [base, ours, theirs] = [base, ours, theirs].map(|bytes| {
        let mut input = MergeFileInput::new();
        input.content(bytes);
        input
    });
    let merged = git2::merge_file(&base, &ours, &theirs, None).ok()?;
    merged.is_automergeable().then(|| merged.content().to_vec())
}
