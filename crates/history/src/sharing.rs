//! How the work of several writers lies together in one file.

use std::collections::BTreeSet;

use crate::change::Deed;
use crate::content::{Content, Part};
use crate::diff::matches;
use crate::owners::Owners;
use crate::writer::Writer;

/// A line of uncommitted work that a write would take back.
#[derive(Clone)]
pub struct Undone {
    pub deed: Deed,
    /// Counts from 0.
    pub line: usize,
    /// `None` for a committed line that was removed, and would be back.
    pub text: Option<Vec<u8>>,
}

pub(crate) struct Cell<'a> {
    pub text: &'a [u8],
    pub is_committed: bool,
    /// The step that added or removed it.
    pub maker: Option<u32>,
    pub is_in_version: bool,
    /// The lines before it that only the version has.
    pub after_strays: Vec<Vec<u8>>,
}

impl Owners<'_> {
    /// The changes to which it is owed that the file differs from the committed one.
    pub fn deeds(&self) -> Vec<Deed> {
        let steps = [Part::Kind, Part::Lines].into_iter().flat_map(|part| self.makers(part));
        let steps: BTreeSet<_> = steps.flatten().collect();
        steps.iter().filter_map(|step| self.0.weave.steps.get(step)).cloned().collect()
    }

    /// Those of them that another version of the file has too, such as the staged one.
    pub fn deeds_in(&self, version: &[u8]) -> Vec<Deed> {
        let cells = self.cells_beside(version);
        let taken = cells.iter().filter(|cell| cell.is_committed != cell.is_in_version);
        let steps: BTreeSet<_> = taken.filter_map(|cell| cell.maker).collect();
        steps.iter().filter_map(|step| self.0.weave.steps.get(step)).cloned().collect()
    }

    /// Every line that is committed or present, in order.
    pub(crate) fn cells_beside(&self, version: &[u8]) -> Vec<Cell<'_>> {
        let loom = &self.0;
        let present = loom.now.part(Part::Lines);
        let committed =
            loom.base.as_ref().map(|it| it.content.part(Part::Lines)).unwrap_or_default();
        let mut cells = Vec::new();
        for (placed, maker) in loom.weave.lines.placed().zip(self.makers(Part::Lines)) {
            let (is_committed, count) = (placed.run.source.is_committed, placed.run.count);
            let texts = match is_committed {
                true => committed.get(placed.committed..placed.committed + count),
                false => {
                    present.get(placed.present..placed.present + count).filter(|_| maker.is_some())
                }
            };
            let cell = |&text| Cell {
                text,
                is_committed,
                maker,
                is_in_version: false,
                after_strays: Vec::new(),
            };
            cells.extend(texts.unwrap_or_default().iter().map(cell));
        }
        let version = Content { mode: loom.now.mode, bytes: version.to_vec() };
        let texts: Vec<_> = cells.iter().map(|cell| cell.text).collect();
        let (lines, mut next) = (version.part(Part::Lines), 0);
        for (place, line) in matches(&texts, &lines).into_iter().zip(&lines) {
            match place {
                Some(place) => (cells[place].is_in_version, next) = (true, place + 1),
                None => cells
                    .get_mut(next)
                    .into_iter()
                    .for_each(|it| it.after_strays.push(line.to_vec())),
            }
        }
        cells
    }

    /// What would go if `writer` gave the file these bytes. Moving and re-indenting lose nothing.
    pub fn undone_by(&self, writer: &Writer, bytes: Vec<u8>) -> Vec<Undone> {
        let loom = &self.0;
        let after = Content { mode: loom.now.mode.or(Some(0o100_644)), bytes };
        let (number, outcome, strand) = loom.rehearse(Some(writer), &after);
        let present = loom.now.part(Part::Lines);
        let undone = |step: u32, line: usize, text: Option<Vec<u8>>| {
            Some(Undone { deed: loom.weave.steps.get(&step)?.clone(), line, text })
        };
        let lost = outcome.lost.iter();
        let lost = lost.filter_map(|&(line, step)| undone(step, line, Some(present[line].into())));
        let back = strand.placed().filter(|it| it.run.source.is_committed).filter_map(|placed| {
            let (gone, _) = placed.run.source.came_back.filter(|(_, back)| *back == number)?;
            let is_replaced = outcome.lost.iter().any(|(_, step)| *step == gone.step);
            let line = placed.present.min(present.len().saturating_sub(1));
            undone(gone.step, line, None).filter(|_| !is_replaced)
        });
        lost.chain(back).collect()
    }
}
