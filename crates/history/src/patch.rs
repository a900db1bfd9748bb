//! One writer's uncommitted work, and patches that `git apply` takes.

use std::collections::BTreeSet;
use std::path::Path;

use bstr::ByteSlice;
use git2::{DiffOptions, Patch};
use mopup_base::{Result, failure, paths};

use crate::content::{Content, Part, id_of};
use crate::owners::Owners;
use crate::strand::{Placed, Run, UNSEEN};
use crate::writer::Writer;

impl Owners<'_> {
    /// Those who have uncommitted work in the file. `None` stands for a person, or nobody.
    pub fn writers(&self) -> BTreeSet<Option<Writer>> {
        let steps = [Part::Kind, Part::Lines].into_iter().flat_map(|part| self.makers(part));
        steps.flatten().map(|step| self.0.weave.writer_of(step).cloned()).collect()
    }

    /// By run: the step to which it is owed that the file differs there from the committed one.
    pub(crate) fn makers(&self, part: Part) -> Vec<Option<u32>> {
        let weave = &self.0.weave;
        let mover = weave.renames.last().map(|(_, step)| *step);
        let is_unchanged = |run: &Run| run.source.is_committed && run.removed.is_none();
        let stretches =
            weave.strand(part).0.chunk_by(|one, other| !is_unchanged(one) && !is_unchanged(other));
        let makers = stretches.flat_map(|runs| {
            let present = runs.iter().filter(|run| run.removed.is_none()).map(|run| &run.source);
            runs.iter().map(move |Run { source, removed, .. }| match removed {
                None if source.is_committed => None,
                None if source.author.is_none() && source.by == Some(UNSEEN) => mover.or(source.by),
                None => source.author.or(source.by).or(Some(UNSEEN)),
                Some(_) if !source.is_committed => None,
                Some(removal) if present.clone().any(|it| it.author == Some(removal.step)) => {
                    Some(removal.step)
                }
                // The line that replaced it has been replaced in turn, and the removal goes with that.
                Some(removal) => {
                    let heir = present.clone().find(|it| it.over.contains(&removal.step));
                    heir.and_then(|it| it.author).or(Some(removal.step))
                }
            })
        });
        makers.collect()
    }

    /// The file without and with the work of those that `is_wanted` picks: the committed version,
    /// and that with only their work. Where git has no such file and they did not make it, it is
    /// today's file without and with their work.
    pub fn work_of(&self, is_wanted: &dyn Fn(Option<&Writer>) -> bool) -> Result<[Content; 2]> {
        let loom = &self.0;
        let is_theirs = |step: u32| is_wanted(loom.weave.writer_of(step));
        let base =
            loom.base.as_ref().ok_or_else(|| failure!("its committed version cannot be read"))?;
        let [kind, lines] = [Part::Kind, Part::Lines].map(|part| {
            let (committed, present) = (base.content.part(part), loom.now.part(part));
            let mut lines: Vec<&[u8]> = Vec::new();
            for (placed, maker) in loom.weave.strand(part).placed().zip(self.makers(part)) {
                let Placed { run, present: at, committed: from } = placed;
                lines.extend(match (run.source.is_committed, maker.is_some_and(is_theirs)) {
                    (true, false) => committed.get(from..from + run.count).unwrap_or_default(),
                    (false, true) => &present[at..at + run.count],
                    _ => &[],
                });
            }
            lines
        });
        let mut pair = match kind.last() {
            None if loom.now.mode.is_some() => {
                let theirs = |step| step != UNSEEN && is_theirs(step);
                let without = self.lines_without(Part::Lines, &theirs, false).unwrap_or_default();
                [Content { mode: loom.now.mode, bytes: joined(&without) }, loom.now.clone()]
            }
            None => [base.content.clone(), Content::default()],
            Some(kind) => {
                let mode = u32::from_str_radix(&kind.to_str_lossy(), 8).ok();
                [base.content.clone(), Content { mode, bytes: joined(&lines) }]
            }
        };
        if base.gains_returns {
            pair.iter_mut().for_each(|side| side.bytes = side.bytes.replace("\r\n", "\n"));
        }
        Ok(pair)
    }

    /// The lines that there would be if such steps had never been made. With `is_strict`, an error
    /// names the step that stands in the way of that.
    pub(crate) fn lines_without(
        &self,
        part: Part,
        is_undone: &dyn Fn(u32) -> bool,
        is_strict: bool,
    ) -> Result<Vec<Vec<u8>>, Obstacle> {
        let loom = &self.0;
        let present = loom.now.part(part);
        let committed = loom.base.as_ref().map(|base| base.content.part(part)).unwrap_or_default();
        let owned = |lines: &[&[u8]]| lines.iter().map(|line| line.to_vec()).collect::<Vec<_>>();
        let (mut lines, mut has_put_back, mut doubt) = (Vec::new(), false, None);
        for Placed { run, present: at, committed: from } in loom.weave.strand(part).placed() {
            let Run { count, source, removed } = run;
            let is_theirs = source.by.is_some_and(is_undone)
                || source
                    .author
                    .is_some_and(|step| is_undone(step) && !source.over.contains(&step));
            let stays_gone = source
                .came_back
                .is_some_and(|(gone, back)| is_undone(back) && !is_undone(gone.step));
            if is_theirs || stays_gone {
                // Another removed what had replaced the lines just put back, and so perhaps those too.
                let remover = removed.map(|removal| removal.step).filter(|step| !is_undone(*step));
                doubt = remover.filter(|_| has_put_back && is_theirs);
                has_put_back &= removed.is_some();
                continue;
            }
            if removed.is_some_and(|removal| !is_undone(removal.step)) {
                continue;
            }
            let is_built_on = source.over.iter().any(|step| is_undone(*step));
            if let Some(step) = source.by.filter(|_| is_built_on).or(doubt).filter(|_| is_strict) {
                return Err(Obstacle::Step(step));
            }
            has_put_back = removed.is_some();
            lines.extend(match (removed, committed.get(from..from + count)) {
                (None, _) => owned(&present[at..at + count]),
                (Some(_), Some(lines)) if source.is_committed => owned(lines),
                (Some(it), _) => {
                    loom.removed_lines(part, *it, *count).ok_or(Obstacle::NotStored)?
                }
            });
        }
        doubt.filter(|_| is_strict).map_or(Ok(lines), |step| Err(Obstacle::Step(step)))
    }
}

pub(crate) enum Obstacle {
    Step(u32),
    NotStored,
}

/// A line that was once the last may lack its end.
pub(crate) fn joined(lines: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let ends_in_return = lines.iter().any(|line| line.as_ref().ends_with(b"\r\n"));
    lines.iter().fold(Vec::new(), |mut text, line| {
        if !text.is_empty() && !text.ends_with(b"\n") {
            text.extend(if ends_in_return { &b"\r\n"[..] } else { b"\n" });
        }
        text.extend(line.as_ref());
        text
    })
}

/// Empty if git would take the two for the same.
pub fn patch(name: &Path, old: &Content, new: &Content) -> Result<Vec<u8>> {
    if old.is_like(new) {
        return Ok(Vec::new());
    }
    if old.mode.is_some() && new.mode.is_some() && old.is_link() != new.is_link() {
        let nothing = Content::default();
        return Ok([patch(name, old, &nothing)?, patch(name, &nothing, new)?].concat());
    }
    let mut options = DiffOptions::new();
    options.show_binary(true);
    let made = Patch::from_buffers(&old.bytes, None, &new.bytes, None, Some(&mut options));
    let made = made.and_then(|mut made| made.to_buf()).map_err(|error| failure!("{error}"))?;

    let spell = |side: &str| {
        let name = paths::decode(&format!("{side}/{}", paths::encode_with_slashes(name)));
        let quoted = mopup_git::c_quoted(name.as_os_str().as_encoded_bytes());
        if quoted.contains(['\\', ' ']) { quoted } else { quoted.trim_matches('"').to_owned() }
    };
    let mut head = format!("diff --git {} {}\n", spell("a"), spell("b"));
    head += &match (old.git_mode(), new.git_mode()) {
        (None, Some(mode)) => format!("new file mode {mode}\n"),
        (Some(mode), None) => format!("deleted file mode {mode}\n"),
        (Some(old), Some(new)) if old != new => format!("old mode {old}\nnew mode {new}\n"),
        _ => String::new(),
    };
    let id = |side: &Content| side.mode.map_or("0".repeat(40), |_| id_of(&side.bytes));
    let body = match (made.find("\n@@ "), made.find("\nGIT binary patch\n")) {
        (Some(start), _) => {
            let path =
                |side: &Content, letter| side.mode.map_or("/dev/null".into(), |_| spell(letter));
            head += &format!("--- {}\n+++ {}\n", path(old, "a"), path(new, "b"));
            &made[start + 1..]
        }
        (None, Some(start)) => {
            head += &format!("index {}..{}\n", id(old), id(new));
            &made[start + 1..]
        }
        (None, None) => &[],
    };
    Ok([head.as_bytes(), body].concat())
}
