//! Parts one writer's lines from the rest of a file, to commit them.

use std::collections::BTreeSet;

use crate::content::{Content, Part};
use crate::diff::{Hunk, hunks, matches};
use crate::owners::Owners;
use crate::patch::joined;
use crate::sharing::Cell;
use crate::strand::{Run, Source};
use crate::writer::Writer;

type Wanted<'a> = &'a dyn Fn(Option<&Writer>) -> bool;

impl Owners<'_> {
    /// Those without whose work the wanted lines make no sense: the file is theirs to add or delete,
    /// one has changed a line of the other, or the wanted lines lie amid new ones of theirs.
    pub fn tangled_with(&self, is_wanted: Wanted) -> BTreeSet<Option<Writer>> {
        let (loom, weave) = (&self.0, &self.0.weave);
        let is_theirs = |step: &u32| !is_wanted(weave.writer_of(*step));
        let mut others = BTreeSet::new();
        let is_committed = loom.base.as_ref().is_some_and(|base| base.content.mode.is_some());
        let makers: Vec<_> = self.makers(Part::Kind).into_iter().flatten().collect();
        // One may have deleted it, and the other have put something of another kind in its place.
        if is_committed != loom.now.mode.is_some() || !makers.iter().all(is_theirs) {
            others.extend(makers.into_iter().filter(is_theirs));
        }
        // A renamed file would lack the committed lines that they have replaced.
        if weave.renames.last().is_some_and(|(_, step)| !is_theirs(step)) {
            let old = weave.lines.0.iter().filter(|run| run.source.author.is_none());
            others.extend(old.filter_map(|run| Some(run.removed?.step)).filter(is_theirs));
        }
        let is_changed = |run: &Run| !run.source.is_committed || run.removed.is_some();
        for stretch in weave.lines.0.split(|run| !is_changed(run)) {
            let present = stretch.iter().filter(|run| run.removed.is_none());
            let present: Vec<(u32, &Source)> =
                present.filter_map(|run| Some((run.source.author?, &run.source))).collect();
            for (place, (author, source)) in present.iter().enumerate() {
                if is_theirs(author) {
                    let cuts_into =
                        |(own, _): &(u32, _)| !is_theirs(own) && source.over.contains(own);
                    others.extend(present.iter().any(cuts_into).then_some(author));
                    continue;
                }
                // A person's line that is gone is nobody's to commit.
                let is_writers = |step: &&u32| weave.writer_of(**step).is_some();
                others.extend(source.over.iter().filter(is_writers).filter(|it| is_theirs(it)));
                let above = present[..place].iter().map(|it| it.0).rfind(is_theirs);
                let below = present[place..].iter().map(|it| it.0).find(is_theirs);
                others.extend(above.filter(|_| above == below));
            }
        }
        others.into_iter().map(|step| weave.writer_of(step).cloned()).collect()
    }

    /// The committed text with the wanted work, and with what `staged` has of the others'. `None` if it has none.
    pub fn staged_with(&self, is_wanted: Wanted, staged: &[u8]) -> Option<Vec<u8>> {
        let (cells, mut lines, mut has_others) = (self.cells_beside(staged), Vec::new(), false);
        let is_others =
            |cell: &Cell| cell.maker.is_some_and(|it| !is_wanted(self.0.weave.writer_of(it)));
        for (place, cell) in cells.iter().enumerate() {
            // A line that is only staged goes with the work that has since taken its place.
            let mut replacing = cells[place..].iter().take_while(|it| !it.is_in_version);
            if !cell.after_strays.is_empty() && replacing.clone().any(is_others) {
                lines.extend(cell.after_strays.iter().map(Vec::as_slice));
                has_others |= replacing.all(is_others);
            }
            has_others |= is_others(cell) && cell.is_in_version != cell.is_committed;
            let stays = match cell.maker {
                None => true,
                Some(_) if is_others(cell) => cell.is_in_version,
                Some(_) => !cell.is_committed,
            };
            lines.extend(stays.then_some(cell.text));
        }
        has_others.then(|| joined(&lines))
    }
}

/// `part` has some of the lines of `before`. Makes in it what became of those lines in `after`.
pub fn follow_within(part: &Content, before: &Content, after: &Content) -> Content {
    let [own, old, new] = [part, before, after].map(|it| it.part(Part::Lines));
    let (places, mut lines, mut next) = (matches(&own, &old), Vec::<&[u8]>::new(), 0);
    let one_by_one = |hunk: Hunk| match hunk.old.len() == hunk.new.len() {
        true => hunk
            .old
            .zip(hunk.new)
            .map(|(old, new)| Hunk { old: old..old + 1, new: new..new + 1 })
            .collect(),
        false => vec![hunk],
    };
    for Hunk { old, new: written } in hunks(&old, &new).into_iter().flat_map(one_by_one) {
        // What is only inserted may have been written by a neighbour meanwhile.
        let Some(first) = places[old.clone()].first().copied().flatten() else { continue };
        if places[old.clone()].iter().copied().eq((first..first + old.len()).map(Some)) {
            lines.extend(own[next..first].iter().chain(&new[written]));
            next = first + old.len();
        }
    }
    lines.extend(&own[next..]);
    Content { mode: part.mode, bytes: joined(&lines) }
}
