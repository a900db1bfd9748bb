//! Brace expansion: `a{b,c}` and `{1..3}`.

use crate::shell::STEP;
use crate::syntax::{Part, Word};

const MOST_WORDS: usize = 1024;
const MOST_ATOMS: usize = 4096;

/// An unquoted character, or any other part.
#[derive(Clone, Copy)]
enum Atom<'a> {
    Char(char),
    Other(&'a Part),
}

fn bare(part: &Part) -> Option<&str> {
    if let Part::Text { text, quoted: false } = part { Some(text) } else { None }
}

pub(crate) fn may_expand(word: &Word) -> bool {
    let has = |needle| word.iter().filter_map(bare).any(|text| text.contains(needle));
    has("{") && (has(",") || has(".."))
}

/// `None` if there would be too many words, or `spend` refuses the work.
pub(crate) fn expand(word: &Word, spend: &mut dyn FnMut(usize) -> bool) -> Option<Vec<Word>> {
    let mut atoms = Vec::new();
    for part in word {
        match bare(part) {
            Some(text) => atoms.extend(text.chars().map(Atom::Char)),
            None => atoms.push(Atom::Other(part)),
        }
    }
    let bytes: usize = word.iter().map(size).sum();
    let (mut pending, mut words) = (vec![atoms], Vec::new());
    while let Some(atoms) = pending.pop() {
        if atoms.len() > MOST_ATOMS || !spend(bytes + STEP) {
            return None;
        }
        let Some((open, close, choices)) = first_group(&atoms, spend) else {
            words.push(assemble(&atoms));
            continue;
        };
        if words.len() + pending.len() + choices.len() > MOST_WORDS
            || !spend(choices.len() * atoms.len())
        {
            return None;
        }
        pending.extend(
            choices
                .iter()
                .rev()
                .map(|choice| [&atoms[..open], choice, &atoms[close + 1..]].concat()),
        );
    }
    spend(0).then_some(words)
}

fn size(part: &Part) -> usize {
    match part {
        Part::Text { text, .. }
        | Part::Command { script: text, .. }
        | Part::Process { script: text } => text.len(),
        Part::Parameter { operand: word, .. } | Part::Opaque(word) => {
            STEP + word.iter().map(size).sum::<usize>()
        }
    }
}

type Group<'a> = (usize, usize, Vec<Vec<Atom<'a>>>);

/// The first pair of braces that expands, and its choices.
fn first_group<'a>(atoms: &[Atom<'a>], spend: &mut dyn FnMut(usize) -> bool) -> Option<Group<'a>> {
    let mut opens = (0..atoms.len()).filter(|&at| matches!(atoms[at], Atom::Char('{')));
    opens.find_map(|open| spend(atoms.len() - open).then(|| group_at(atoms, open))?)
}

fn group_at<'a>(atoms: &[Atom<'a>], open: usize) -> Option<Group<'a>> {
    let (mut level, mut start, mut choices) = (0, open + 1, Vec::new());
    for (at, atom) in atoms.iter().enumerate().skip(open + 1) {
        match (atom, level) {
            (Atom::Char('{'), _) => level += 1,
            (Atom::Char('}'), 0) if choices.is_empty() => {
                return Some((open, at, sequence(&atoms[start..at])?));
            }
            (Atom::Char(c @ (',' | '}')), 0) => {
                choices.push(atoms[start..at].to_vec());
                start = at + 1;
                if *c == '}' {
                    return Some((open, at, choices));
                }
            }
            (Atom::Char('}'), _) => level -= 1,
            _ => {}
        }
    }
    None
}

fn sequence<'a>(atoms: &[Atom]) -> Option<Vec<Vec<Atom<'a>>>> {
    let chars = atoms.iter().map(|atom| if let Atom::Char(c) = atom { Some(*c) } else { None });
    let text: String = chars.collect::<Option<_>>()?;
    let (first, last, step) = match text.split("..").collect::<Vec<_>>()[..] {
        [first, last] => (first, last, 1),
        [first, last, step] => (first, last, step.parse::<i32>().ok()?.unsigned_abs().max(1)),
        _ => return None,
    };
    let is_letter = |end: &str| matches!(end.as_bytes(), [byte] if byte.is_ascii_alphabetic());
    let letters = is_letter(first) && is_letter(last);
    let number =
        |end: &str| if letters { Some(i32::from(end.as_bytes()[0])) } else { end.parse().ok() };
    let (from, to) = (i64::from(number(first)?), i64::from(number(last)?));
    let padded = [first, last].iter().any(|end| end.len() > 1 && end.starts_with('0'));
    let width = if padded { first.len().max(last.len()).min(32) } else { 0 };
    let offsets = (0..=(to - from).abs()).step_by(step as usize).take(MOST_WORDS + 1);
    let item =
        |n: i64| if letters { char::from(n as u8).to_string() } else { format!("{n:0width$}") };
    Some(
        offsets
            .map(|offset| {
                item(from + offset * (to - from).signum()).chars().map(Atom::Char).collect()
            })
            .collect(),
    )
}

fn assemble(atoms: &[Atom]) -> Word {
    let mut word = Vec::new();
    for atom in atoms {
        match (atom, word.last_mut()) {
            (Atom::Char(c), Some(Part::Text { text, quoted: false })) => text.push(*c),
            (Atom::Char(c), _) => word.push(Part::Text { text: c.to_string(), quoted: false }),
            (Atom::Other(part), _) => word.push((*part).clone()),
        }
    }
    word
}
