//! Brings the branch, the index and the files to another commit: all of them, or none.

use std::cell::RefCell;
use std::path::PathBuf;

use mopup_base::text::list_paths;
use mopup_core::{Error, Result, failure, history};
use mopup_git::{Difference, Head, Side, differences};

use super::swap::Swap;
use super::{Turn, incoming};
use crate::destroy;
use crate::rewrites::origin;

/// All paths are relative to the root.
pub enum Forward {
    Done {
        changes: Vec<Difference>,
        /// The files with uncommitted lines, which stay.
        merged: Vec<PathBuf>,
    },
    Conflicts(Vec<PathBuf>),
    /// HEAD is no longer where it was.
    Overtaken,
}

impl Turn<'_> {
    /// `tool` names it in the history, and `reason` in git's reflog.
    pub fn forward(&mut self, head: &Head, new: &str, tool: &str, reason: &str) -> Result<Forward> {
        let (context, root, scratch) = (self.context, &self.checkout.root, self.scratch.clone());
        ["old", "new", "base", "theirs"]
            .iter()
            .try_for_each(|it| destroy::delete(&scratch.join(it)))?;
        let (old, swap) = (self.tree_of(head.commit.as_deref())?, Swap { root, scratch: &scratch });
        let changes = differences(self.git(), &["diff-tree", "-r", &old, new])?;
        let prepared = incoming::prepare(self, &swap, [&old, new], &changes).map_err(unchanged)?;
        let conflicts = RefCell::new(prepared.conflicts);
        self.index_entries(head, new, &|change, merged| {
            conflicts.borrow_mut().extend(merged.is_none().then(|| change.path.clone()));
            Ok(change.new.clone())
        })?;
        if !conflicts.borrow().is_empty() {
            return Ok(Forward::Conflicts(conflicts.into_inner()));
        }

        self.note_pull(Some(new))?;
        let uncommitted: Vec<_> = prepared.merged.iter().map(|file| root.join(file)).collect();
        let mut moved = Ok(false);
        history::own_write(context, &origin(context, tool), &uncommitted, || {
            let staged_meanwhile = |it: &Difference, merged: Option<Side>| {
                merged.ok_or_else(|| failure!("{} was staged meanwhile", list_paths([&it.path], 1)))
            };
            let advance = |()| self.advance(head, new, reason, &staged_meanwhile);
            moved = swap.forward(&prepared.files).and_then(advance);
            if !matches!(moved, Ok(true)) {
                let failures = context.or_warn(swap.back()).into_iter().flatten();
                failures.for_each(|it| {
                    context.warn(format!("the change could not be taken back in {it}"))
                });
            }
            uncommitted.clone()
        });
        context.or_warn(self.note_pull(None));
        // A `post-merge` hook reads it, as after git's own merge.
        if let (Ok(true), Some(commit)) = (&moved, &head.commit) {
            context.or_warn(self.git().args(["update-ref", "ORIG_HEAD", commit]).succeed());
        }
        Ok(match moved.map_err(unchanged)? {
            true => Forward::Done { changes, merged: prepared.merged },
            false => Forward::Overtaken,
        })
    }
}

fn unchanged(error: Error) -> Error {
    failure!("nothing was changed: {error}")
}
