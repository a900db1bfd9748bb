//! Which lines of a file are a neighbour's, and the words for those that a write would take out.

use bstr::ByteSlice;
use mopup_base::text::{count, cut};
use mopup_history::{Deed, Undone};

use crate::claims::{Posted, Touch, Touched};
use crate::collisions::facts::Inside;
use crate::protocol::Denial;

const MOST_SHOWN: usize = 12;
const LONGEST_SHOWN_CHARS: usize = 160;

/// The uncommitted changes behind a neighbour's write. `None` if the history cannot tell.
///
/// What a scan inferred is a guess, unless the neighbour's client reported the file too.
pub fn deeds<'a>(inside: &'a Inside, other: &Posted, touch: &Touch) -> Option<Vec<&'a Deed>> {
    inside.watched_since.filter(|since| *since <= touch.at)?;
    let theirs = inside.deeds.iter().filter(|it| it.writer.as_ref() == Some(&other.claim.writer));
    let (guessed, known): (Vec<_>, Vec<_>) = theirs.partition(|deed| deed.is_inferred);
    Some(if known.is_empty() && is_sure(other, touch) { guessed } else { known })
}

pub fn is_sure(other: &Posted, touch: &Touch) -> bool {
    touch.how == Touched::Wrote || other.trusts_scans()
}

/// Ends a sentence that begins with "it would".
pub fn describe(verb: &str, owner: &str, undone: &[&Undone], inside: &Inside) -> String {
    let lost: Vec<_> =
        undone.iter().filter_map(|it| Some((it.line + 1, it.text.as_ref()?))).collect();
    if lost.is_empty() {
        return format!("put back what {owner} removed near line {}.", undone[0].line + 1);
    }
    if !inside.is_text {
        return format!("replace the uncommitted version of {owner}.");
    }
    let what = format!("{verb} {} of {owner}", count(lost.len(), "uncommitted line"));
    if inside.is_secret {
        return format!("{what}, from line {} on.", lost[0].0);
    }
    let show = |(number, text): &(usize, &Vec<u8>)| {
        let text =
            cut(&text.trim_ascii_end().to_str_lossy().replace('\t', "    "), LONGEST_SHOWN_CHARS);
        format!("\n{}{number}: {text}", Denial::QUOTED)
    };
    let more =
        lost.get(MOST_SHOWN).map(|(number, _)| format!("\nand more, from line {number} on."));
    format!("{what}:{}", lost.iter().take(MOST_SHOWN).map(show).chain(more).collect::<String>())
}
