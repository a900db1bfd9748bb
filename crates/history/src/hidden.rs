//! Work that a git hook has stashed away and not put back.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use crate::change::Deed;
use crate::content::{Content, Part, mode_like};
use crate::owners::Owners;
use crate::patch::joined;
use crate::strand::{Placed, Run};
use crate::writer::Writer;

impl Owners<'_> {
    /// The file with the uncommitted work that such changes took out, and whose that is. `None` if
    /// nothing is missing. A change that wrote lines of its own was no stash, and stays.
    pub fn with_hidden(
        &self,
        is_suspect: &dyn Fn(&Deed) -> bool,
    ) -> Option<(Content, BTreeSet<Option<Writer>>)> {
        let (loom, weave) = (&self.0, &self.0.weave);
        let authors: BTreeSet<_> = weave.lines.0.iter().filter_map(|it| it.source.author).collect();
        let hides =
            |step: u32| !authors.contains(&step) && weave.steps.get(&step).is_some_and(is_suspect);
        // A formatter takes lines out too, but puts them in again in another form.
        let reformats = |step: u32, author: u32| {
            weave
                .lines
                .0
                .iter()
                .any(|it| (it.source.by, it.source.author) == (Some(step), Some(author)))
        };
        let (mut owners, mut old_mode) = (BTreeSet::new(), None);
        let [kind, lines] = [Part::Kind, Part::Lines].map(|part| {
            let (present, mut lines) = (loom.now.part(part), Vec::new());
            for Placed { run: Run { count, source, removed }, present: at, .. } in
                weave.strand(part).placed()
            {
                match (removed, source.author, source.came_back) {
                    (Some(removal), Some(author), _)
                        if hides(removal.step) && !reformats(removal.step, author) =>
                    {
                        lines.extend(loom.removed_lines(part, *removal, *count)?);
                        owners.insert(weave.writer_of(author).cloned());
                        old_mode = weave.steps[&removal.step].before.as_ref().map(|it| it.mode);
                    }
                    (Some(_), ..) => {}
                    (None, _, Some((gone, back)))
                        if source.is_committed && hides(back) && !hides(gone.step) =>
                    {
                        owners.insert(weave.writer_of(gone.step).cloned());
                    }
                    (None, ..) => {
                        lines.extend(present[at..at + count].iter().map(|it| it.to_vec()))
                    }
                }
            }
            Some(lines)
        });
        let kind = kind?.pop().and_then(|kind| u32::from_str_radix(&kind.to_str_lossy(), 8).ok());
        let mode = kind.map(|kind| mode_like(kind, loom.now.mode.or(old_mode)));
        let whole =
            Content { mode, bytes: mode.map_or(Some(Vec::new()), |_| Some(joined(&lines?)))? };
        (!owners.is_empty() && whole != loom.now).then_some((whole, owners))
    }
}
