//! Works out what files would be with changes taken out, or with lost lines put back. It writes nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use mopup_base::time::Timestamp;
use mopup_base::{Result, bail, failure, paths};

use crate::change::Change;
use crate::content::{Content, Part, Version, mode_like};
use crate::diff::{hunks, merge};
use crate::history::History;
use crate::loss::Loss;
use crate::owners::Owners;
use crate::patch::{Obstacle, joined};
use crate::writer::Writer;

pub struct Rewrite {
    pub path: PathBuf,
    /// The rewrite holds only while the file is still this.
    pub from: Content,
    pub to: Content,
    /// The file is deleted only because its lines go there.
    pub moves_to: Option<PathBuf>,
}

#[derive(Default)]
pub struct Plan {
    pub rewrites: Vec<Rewrite>,
    /// The files that are left alone, each with the reason.
    pub conflicts: Vec<(PathBuf, String)>,
}

impl Plan {
    fn add(&mut self, path: &Path, contents: Result<[Content; 2]>) {
        match contents {
            Ok([from, to]) if from == to => {}
            Ok([from, to]) => {
                self.rewrites.push(Rewrite { path: path.into(), from, to, moves_to: None })
            }
            Err(error) => self.conflicts.push((path.to_owned(), error.to_string())),
        }
    }
}

impl History<'_> {
    /// Takes out what `writer` and its subagents have changed and not committed, from `since` on.
    pub fn without_writer(
        &self,
        writer: &Writer,
        since: Timestamp,
        within: &[PathBuf],
    ) -> Result<Plan> {
        let is_theirs =
            |by: Option<&Writer>, at| at >= since && by.is_some_and(|by| writer.includes(by));
        let mut theirs: BTreeMap<PathBuf, Vec<Change>> = BTreeMap::new();
        for change in self.changes(within)? {
            // A file that another has renamed may hold their lines.
            if is_theirs(change.origin.writer.as_ref(), change.at) || change.twin.is_some() {
                let all = theirs.entry(change.path.clone()).or_default();
                all.extend(Some(change).filter(|it| is_theirs(it.origin.writer.as_ref(), it.at)));
            }
        }
        let (mut plan, mut renamed) = (Plan::default(), Vec::new());
        self.owners(&Vec::from_iter(theirs.keys().cloned()), |path, owners| {
            let undone = owners.and_then(|owners| {
                let weave = &owners.0.weave;
                let is_undone = |step| {
                    weave.steps.get(&step).is_some_and(|it| is_theirs(it.writer.as_ref(), it.at))
                };
                let names = weave.renames.iter().rev().take_while(|(_, step)| is_undone(*step));
                let old_name = names.last().filter(|_| owners.0.now.mode.is_some());
                let undone = owners.without(&is_undone, &theirs[path], old_name.is_some());
                renamed.extend(old_name.map(|(name, _)| (path.to_owned(), paths::decode(name))));
                Ok([owners.content().clone(), undone?])
            });
            match renamed.last() {
                Some((new, _)) if new == path && undone.is_ok() => {
                    let [from, to] = undone.unwrap_or_default();
                    plan.rewrites.push(Rewrite { path: path.into(), from, to, moves_to: None });
                }
                _ => plan.add(path, undone),
            }
        });
        renamed.into_iter().for_each(|(new, old)| self.rename_back(&mut plan, new, old));
        Ok(plan)
    }

    /// Has the lines that `plan` gives the file `new` go to its `old` path instead.
    fn rename_back(&self, plan: &mut Plan, new: PathBuf, old: PathBuf) {
        let is_free = old.symlink_metadata().is_err();
        plan.rewrites.retain(|rewrite| rewrite.path != old || !is_free);
        plan.conflicts.retain(|(path, _)| *path != old || !is_free);
        let Some(place) = plan.rewrites.iter().position(|rewrite| rewrite.path == new) else {
            return;
        };
        let Rewrite { from, to, .. } = plan.rewrites.remove(place);
        if is_free {
            plan.add(&old, Ok([Content::default(), to]));
            plan.rewrites.push(Rewrite {
                path: new,
                from,
                to: Content::default(),
                moves_to: Some(old),
            });
        } else {
            let old = mopup_base::text::quote_path(old);
            plan.conflicts.push((new, format!("it was renamed from {old}, which is taken again")));
        }
    }

    /// Takes out these changes, committed or not, by merging their reverse into today's files.
    pub fn without_changes(&self, mut changes: Vec<Change>) -> Plan {
        changes.sort_by(|one, other| (&one.path, other.number).cmp(&(&other.path, one.number)));
        changes.dedup_by(|one, other| one.id == other.id);
        let mut plan = Plan::default();
        for changes in changes.chunk_by(|one, other| one.path == other.path) {
            let path = &changes[0].path;
            let undone = Content::at(path, self.limits.max_file).and_then(|today| {
                let merged = changes.iter().try_fold(today.clone(), |today, change| {
                    let (before, after) =
                        (self.get(change.before.as_ref())?, self.get(change.after.as_ref())?);
                    merged(&after, &today, before)
                        .ok_or_else(|| failure!("its lines have been changed again since"))
                });
                Ok([today, merged.or_else(|error| self.by_position(changes).ok_or(error))?])
            });
            plan.add(path, undone);
        }
        plan
    }

    /// A merge gives up on changes that only touch. If all their lines are still there, they can be picked out.
    fn by_position(&self, changes: &[Change]) -> Option<Content> {
        let mut found = None;
        self.owners(&[changes[0].path.clone()], |_, owners| {
            let Ok(owners) = owners else { return };
            let (weave, ids) =
                (&owners.0.weave, BTreeSet::from_iter(changes.iter().map(|it| &it.id)));
            let steps = weave.steps.iter().filter(|(_, deed)| ids.contains(&deed.change));
            let steps: BTreeSet<_> = steps.map(|(step, _)| *step).collect();
            let is_replaced = |run: &crate::strand::Run| {
                run.source.by.is_some_and(|step| steps.contains(&step))
                    && run.removed.is_some_and(|removal| !steps.contains(&removal.step))
            };
            if steps.len() == ids.len() && !weave.lines.0.iter().any(is_replaced) {
                found = owners.without(&|step| steps.contains(&step), changes, false).ok();
            }
        });
        found
    }

    /// Today's file with what `loss` took from it. `None` if that no longer fits in.
    ///
    /// For an `owner`, only its lines come back, and what the change wrote in their place stays
    /// beside them, unless it replaced the whole file.
    pub fn with_lost(
        &self,
        loss: &Loss,
        owner: Option<&Writer>,
        today: &Content,
    ) -> Result<Option<Content>> {
        let (before, after) = (self.get(loss.before.as_ref())?, self.get(loss.after.as_ref())?);
        let is_wanted =
            |by: Option<&Writer>| owner.is_none_or(|owner| by.is_some_and(|by| owner.includes(by)));
        let (wanted, others): (Vec<_>, Vec<_>) =
            loss.lines.iter().partition(|it| is_wanted(it.owner.as_ref()));
        let (old, new) = (before.part(Part::Lines), after.part(Part::Lines));
        let changed = hunks(&old, &new);
        let is_replaced = matches!(&changed[..], [all] if all.old.len() == old.len() && all.new.len() == new.len());
        if today.mode.is_none() && after.mode.is_some() {
            return Ok(Some(before));
        }
        if is_replaced || (loss.is_total && others.is_empty()) {
            return Ok(merged(&after, today, before));
        }
        let (mut lines, mut next) = (Vec::<&[u8]>::new(), 0);
        for hunk in changed {
            // Among lines that repeat, a hunk may lie a little off from where the loss was noted.
            let is_hit = |lost: &std::ops::Range<usize>| {
                let repeats = || {
                    lost.end <= hunk.old.start
                        && (lost.start..hunk.old.start)
                            .all(|it| old[it] == old[it + hunk.old.len()])
                };
                !hunk.old.is_empty()
                    && lost.start < hunk.old.end
                    && (hunk.old.start < lost.end || repeats())
            };
            if wanted.iter().any(|lost| is_hit(&lost.range)) {
                lines.extend(new[next..hunk.new.start].iter().chain(&old[hunk.old]));
                let stays = |line: &usize| {
                    owner.is_some() && loss.written.iter().any(|it| it.contains(line))
                };
                lines.extend(hunk.new.clone().filter(stays).map(|line| new[line]));
                next = hunk.new.end;
            }
        }
        lines.extend(&new[next..]);
        Ok(merged(&after, today, Content { mode: after.mode, bytes: joined(&lines) }))
    }

    /// Today's file with what `change` wrote. `None` if that no longer fits in.
    pub fn with_change(&self, change: &Change, today: &Content) -> Result<Option<Content>> {
        let after = self.get(change.after.as_ref())?;
        Ok(match self.get(change.before.as_ref()) {
            Ok(before) if today.mode.is_some() => merged(&before, today, after),
            _ => today.mode.is_none().then_some(after),
        })
    }
}

/// `ours` with the step from `base` to `theirs` made in it. `None` if that conflicts.
pub fn merged(base: &Content, ours: &Content, theirs: Content) -> Option<Content> {
    let is_same = |one: &Content, other: &Content| {
        one.mode.is_some() == other.mode.is_some()
            && one.is_link() == other.is_link()
            && one.bytes == other.bytes
    };
    let is_mode_kept = base.mode == theirs.mode && theirs.mode.is_some();
    let mode = if is_mode_kept { ours.mode } else { theirs.mode };
    let bytes = match [base, ours, &theirs] {
        _ if is_same(ours, base) || is_same(ours, &theirs) => theirs.bytes,
        _ if is_same(base, &theirs) && ours.mode.is_some() && !ours.is_link() => ours.bytes.clone(),
        all if all.iter().all(|it| it.mode.is_some() && it.is_text()) => {
            merge(&base.bytes, &ours.bytes, &theirs.bytes)?
        }
        _ => return None,
    };
    Some(Content { mode, bytes })
}

impl Owners<'_> {
    /// The file without such steps. `changes` are theirs, the newest first. With `must_stay` the
    /// step that made the file is a rename, which the caller takes back.
    fn without(
        &self,
        is_undone: &dyn Fn(u32) -> bool,
        changes: &[Change],
        must_stay: bool,
    ) -> Result<Content> {
        let (weave, now) = (&self.0.weave, &self.0.now);
        let is_unread =
            |version: &Option<Version>| version.as_ref().is_some_and(|it| !it.was_read());
        let is_open = self.0.base.as_ref().is_none_or(|base| !base.content.is_like(now))
            || now.mode.is_none();
        if is_open && changes.iter().any(|it| is_unread(&it.before) || is_unread(&it.after)) {
            bail!("a version of it was not stored: it was too large, or out of reach");
        }
        let explain = |obstacle| match obstacle {
            Obstacle::NotStored => failure!("an earlier version of it is no longer stored"),
            Obstacle::Step(step) => match weave.steps.get(&step) {
                Some(deed) => failure!("change {} has changed the same lines since", deed.change),
                None => failure!("the same lines have been changed since"),
            },
        };
        let kind = self.lines_without(Part::Kind, &|step| !must_stay && is_undone(step), false);
        let Some(kind) = kind.map_err(explain)?.pop() else {
            let rest = self.lines_without(Part::Lines, is_undone, false).map_err(explain)?;
            if now.mode.is_some() && !rest.is_empty() {
                bail!("it would have to be deleted, and others have written in it since");
            }
            return Ok(Content::default());
        };
        let bytes = joined(&self.lines_without(Part::Lines, is_undone, true).map_err(explain)?);
        // git records only whether a file may be run, so the other permissions go by the changes.
        let mode_of = |version: &Option<Version>| version.as_ref().map(|version| version.mode);
        let bits = changes.iter().fold(now.mode, |mode, change| match mode_of(&change.before) {
            Some(before) if mode == mode_of(&change.after) => Some(before),
            _ => mode,
        });
        let kind = u32::from_str_radix(&kind.to_str_lossy(), 8).unwrap_or_default();
        Ok(Content { mode: Some(mode_like(kind, bits)), bytes })
    }
}
