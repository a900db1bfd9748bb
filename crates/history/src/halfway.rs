//! Tells a version that was read halfway through a write from one that somebody meant. Pure.
//!
//! Most programs empty or remove a file and then fill it from the top. Taken at its word, a version
//! from in between would make the writer the author of every line that follows.

use std::collections::BTreeSet;

use mopup_base::time::{MINUTE, Timestamp};

use crate::change::{Deed, Origin};
use crate::content::{Content, Part};
use crate::record::TICK;

/// Whether `part` may be the beginning of a rewrite of `whole`. A hook reports a finished write,
/// unless a neighbour has just emptied the file.
pub fn may_be(whole: &Content, part: &Content, is_inferred: bool) -> bool {
    let ends_otherwise = || whole.part(Part::Lines).last() != part.part(Part::Lines).last();
    (is_inferred || is_emptied(part))
        && !part.bytes.starts_with(&whole.bytes)
        && (part.bytes.len() < whole.bytes.len() || ends_otherwise())
}

/// Whether `full` is `part` with more written after it.
pub fn grows(part: &Content, full: &Content) -> bool {
    full.bytes.len() > part.bytes.len() && full.bytes.starts_with(&part.bytes)
}

/// Whether the change to `full`, made at `at`, went on with the write that `half` caught at `part`.
pub fn goes_on(half: &Deed, origin: &Origin, at: Timestamp, versions: [&Content; 3]) -> bool {
    let [whole, part, full] = versions;
    if !grows(part, full) {
        return false;
    }
    // Nothing tells when a person's write began.
    let began = if origin.writer.is_some() { origin.began - TICK } else { at - MINUTE };
    let is_during = half.is_inferred && half.at >= began;
    let has_no_lines = part.bytes.is_empty() || !part.is_text();
    if is_during && (half.writer == origin.writer || origin.is_inferred && has_no_lines) {
        return true;
    }
    let [had, kept, has] = versions.map(words);
    let has_lost_the_end = had.last() != kept.last();
    let [had, kept, has] = [had, kept, has].map(BTreeSet::from_iter);
    let (lacking, new) = (&had - &kept, &has - &kept);
    let back = lacking.intersection(&new).count();
    match is_during {
        true => has_lost_the_end && 2 * back > lacking.len().min(new.len()),
        false => (is_emptied(part) || breaks_off(part, whole)) && 2 * back > lacking.len(),
    }
}

/// Whether `part` is `whole` up to the middle of a line, where nobody cuts on purpose.
fn breaks_off(part: &Content, whole: &Content) -> bool {
    let is_in_a_line = |byte: Option<&u8>| byte.is_some_and(|it| !b"\r\n".contains(it));
    let rest = whole.bytes.strip_prefix(&part.bytes[..]).unwrap_or_default();
    is_in_a_line(part.bytes.last()) && is_in_a_line(rest.first())
}

fn is_emptied(content: &Content) -> bool {
    content.mode.is_some() && content.bytes.is_empty()
}

/// Lines are compared by their words, since a formatter may be at work, and any two texts share a `}`.
fn words(content: &Content) -> Vec<Vec<u8>> {
    let counts = |byte: &u8| !byte.is_ascii_whitespace() && !byte.is_ascii_punctuation();
    let lines = content.part(Part::Lines).into_iter();
    let lines = lines.map(|line| Vec::from_iter(line.iter().copied().filter(counts)));
    lines.filter(|line| !line.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::writer::Writer;

    /// A line for each word. `-` is for no file.
    fn content(words: &str) -> Content {
        let bytes = words.replace(' ', "\n").into();
        if words == "-" { Content::default() } else { Content { mode: Some(0o100_644), bytes } }
    }

    #[test]
    fn a_half_has_lost_the_end_or_is_shorter() {
        for (whole, part, is_inferred, expected) in [
            ("a b ", "", false, true),
            ("a b ", "-", false, false),
            ("a b ", "-", true, true),
            ("a b ", "a ", false, false),
            ("a b ", "a ", true, true),
            ("a b ", "new a ", true, true),
            ("a } b } ", "a } ", true, true),
            ("a b ", "x b ", true, false),
            ("a b ", "new a b ", true, false),
            ("a b ", "a b c ", true, false),
            ("-", "", true, false),
        ] {
            assert_eq!(may_be(&content(whole), &content(part), is_inferred), expected, "{part:?}");
        }
    }

    #[test]
    fn a_write_goes_on_if_the_time_and_the_writer_or_the_lines_say_so() {
        // `?` is for a change that is inferred. The second call began at 100 s, and wrote at 110 s.
        for (first, second, at_ms, part, full, expected) in [
            ("A?", "A?", 105_000, "x ", "x y ", true),
            ("A?", "A", 99_990, "x ", "x y ", true),
            ("A?", "A", 99_989, "x ", "x y ", false),
            ("A", "A", 105_000, "", "x y ", false),
            ("A?", "A?", 105_000, "x ", "z y ", false),
            ("A?", "A?", 105_000, "x ", "x ", false),
            ("?", "?", 50_000, "x ", "x y ", true),
            ("?", "?", 49_999, "x ", "x y ", false),
            ("B?", "A?", 105_000, "-", "x y ", true),
            ("B?", "A", 105_000, "-", "x y ", false),
            ("B?", "A?", 105_000, "x ", "x y ", false),
            ("B?", "A?", 105_000, "x\0", "x\0y", true),
            ("B?", "A?", 105_000, "x ", "x b; ", true),
            ("B?", "A?", 105_000, "x ", "x b y ", false),
            ("B?", "A?", 105_000, "x ", "x } ", false),
            ("B?", "A?", 105_000, "x ", "x aa b c u v w y z ", true),
            ("B?", "A?", 105_000, "aa b ", "aa b y ", false),
            ("B?", "A?", 105_000, "x c d } ", "x c d } b ", false),
            ("B", "A", 0, "", "aa b c ", true),
            ("B", "A", 0, "", "aa b ", false),
            ("?", "A?", 0, "a", "aa b c ", true),
            ("?", "A?", 0, "aa", "aa b c ", false),
            ("?", "A?", 0, "aa ", "aa b c ", false),
            ("?", "A?", 0, "x", "x aa b c ", false),
            ("?", "A?", 0, "-", "aa b c ", false),
        ] {
            let origin = |who: &str| Origin {
                writer: who.split('?').next().filter(|it| !it.is_empty()).map(Writer::main),
                is_inferred: who.ends_with('?'),
                began: Timestamp(100_000),
                ..Origin::default()
            };
            let Origin { writer, is_inferred, .. } = origin(first);
            let (change, at) = (String::new(), Timestamp(at_ms));
            let half = Deed { change, at, writer, is_inferred, before: None };
            let versions = ["aa b c d } ", part, full].map(content);
            let found = goes_on(&half, &origin(second), Timestamp(110_000), versions.each_ref());
            assert_eq!(found, expected, "{first} {second} {at_ms} {part:?} {full:?}");
        }
    }
}
