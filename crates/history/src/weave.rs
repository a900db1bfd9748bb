//! One file's changes, played in order: whose each line is, and what each change lost.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use mopup_base::paths::lossless;
use mopup_base::time::Timestamp;
use serde::{Deserialize, Serialize};

use crate::change::{Change, Deed, Origin, Role};
use crate::committed::{Base, Commits};
use crate::content::{Content, Part, Version};
use crate::halfway;
use crate::history::History;
use crate::loss::{Loss, LostLines, ranges};
use crate::pairing::Leeway;
use crate::step::{Outcome, Step};
use crate::strand::{Removal, Run, Source, Strand, UNSEEN};
use crate::writer::Writer;

/// A hook puts a write on its claim so soon after it has recorded the change.
const CLAIMED_WITHIN: std::time::Duration = std::time::Duration::from_secs(5);

/// How many of HEAD's last positions are searched for a version that a command seems to have discarded.
const RECENT_HEADS: usize = 3;

/// It is stored, so that only newer changes have to be played. It can be made again from them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Weave {
    /// Up to then, a version that could not be read may have hidden who wrote a line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blind_until: Option<Timestamp>,
    /// The number of the last change that was played.
    pub through: u32,
    /// The version that the strands describe.
    pub now: Option<Version>,
    #[serde(with = "lossless")]
    pub root: PathBuf,
    head: Option<String>,
    /// The committed version that they describe.
    base: Option<Version>,
    pub kind: Strand,
    pub lines: Strand,
    pub steps: BTreeMap<u32, Deed>,
    /// The paths that it had before, oldest first, each with the step that took it from there.
    pub renames: Vec<(String, u32)>,
    pub last_loss: Option<Loss>,
    /// What it was before its last step, if that step may have caught a write halfway.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub whole: Option<Box<Weave>>,
}
mopup_base::stored!(Weave, in "history/owners", version 1);

/// A weave, with the texts that it describes.
pub struct Loom<'a> {
    pub history: &'a History<'a>,
    pub path: PathBuf,
    pub weave: Weave,
    pub now: Content,
    /// `None` until it is read, and while the repository cannot tell.
    pub base: Option<Base>,
    earlier: RefCell<HashMap<u32, Option<Content>>>,
}

impl Weave {
    pub fn writer_of(&self, step: u32) -> Option<&Writer> {
        self.steps.get(&step)?.writer.as_ref()
    }

    fn next_step(&self) -> u32 {
        self.steps.keys().next_back().map_or(1, |last| last + 1)
    }

    pub fn strand(&self, part: Part) -> &Strand {
        if part == Part::Kind { &self.kind } else { &self.lines }
    }

    /// Whether that change is the last, and may have caught a write halfway.
    pub fn may_be_halfway(&self, change: &str) -> bool {
        self.whole.is_some()
            && self.steps.values().next_back().is_some_and(|it| it.change == change)
    }

    /// Whether a later step has put back all that this one took, as a git hook does after a stash.
    pub fn has_made_good(&self, loss: &Loss) -> bool {
        let Some((&step, _)) = self.steps.iter().rfind(|(_, it)| it.change == loss.change) else {
            return false;
        };
        let runs = || self.kind.0.iter().chain(&self.lines.0);
        let still_holds = |run: &Run| match run.removed {
            Some(removal) => removal.step == step && run.source.author.is_some(),
            None => run.source.is_committed && run.source.came_back.is_some_and(|it| it.1 == step),
        };
        runs().any(|run| run.source.came_back.is_some_and(|(gone, _)| gone.step == step))
            && !runs().any(still_holds)
    }

    pub fn forget_unused_steps(&mut self) {
        let renames = self.renames.iter().map(|(_, step)| *step);
        let last = self.steps.keys().next_back().copied();
        let used: BTreeSet<_> =
            self.kind.steps().chain(self.lines.steps()).chain(renames).chain(last).collect();
        self.steps.retain(|step, _| used.contains(step));
    }
}

impl<'a> Loom<'a> {
    pub fn new(history: &'a History<'a>, path: &Path, mut weave: Weave) -> Self {
        let fits = |now: &Content| {
            [Part::Kind, Part::Lines]
                .iter()
                .all(|it| weave.strand(*it).present().len() == now.part(*it).len())
        };
        // If the version that it describes is lost, or the record is damaged, the owners are unknown.
        let now = history.get(weave.now.as_ref()).ok().filter(fits).unwrap_or_else(|| {
            weave = Weave {
                blind_until: Some(Timestamp::now()),
                through: weave.through,
                last_loss: weave.last_loss.take(),
                ..Weave::default()
            };
            Content::default()
        });
        Self { history, path: path.to_owned(), weave, now, base: None, earlier: RefCell::default() }
    }

    /// Takes back the last step if `change` goes on with a write that it caught halfway. Returns that
    /// step, and the two as one change, to be played instead.
    pub fn rewind_for(&mut self, change: &Change, commits: &mut Commits) -> Option<(Deed, Change)> {
        let is_next = self.weave.now == change.before && change.twin.is_none();
        let whole = self.weave.whole.clone().filter(|_| is_next)?;
        let half = self.weave.steps.values().next_back()?.clone();
        let full = self.history.get(change.after.as_ref()).ok()?;
        self.follow(&change.root, change.head.as_deref(), &full, commits);
        let was_meant = whole.base != self.weave.base && self.is_committed(&self.now);
        let earlier = self.history.get(whole.now.as_ref()).ok().filter(|_| !was_meant)?;
        halfway::goes_on(&half, &change.origin, change.at, [&earlier, &self.now, &full]).then(
            || {
                (self.weave, self.now, self.base) = (*whole, earlier, None);
                (half, Change { before: self.weave.now.clone(), ..change.clone() })
            },
        )
    }

    /// `renamed` is the weave of the file that this change renamed to ours.
    pub fn play(
        &mut self,
        change: &Change,
        renamed: Option<Weave>,
        commits: &mut Commits,
    ) -> Option<Loss> {
        self.weave.through = change.number;
        // A version that cannot be read is passed over, and what it changed is nobody's.
        let blind_until = change
            .origin
            .writer
            .as_ref()
            .map(|_| change.at + CLAIMED_WITHIN)
            .max(self.weave.blind_until);
        let Ok(after) = self.history.get(change.after.as_ref()) else {
            self.weave.blind_until = blind_until;
            return None;
        };
        let is_continuous = self.weave.now == change.before;
        let before = (!is_continuous).then(|| self.history.get(change.before.as_ref()));
        let is_known = !matches!(before, Some(Err(_)));
        match before {
            None => self.follow(&change.root, change.head.as_deref(), &after, commits),
            Some(before) => {
                let before = before.unwrap_or_else(|_| after.clone());
                self.catch_up(before, &change.root, change.head.as_deref(), commits);
            }
        }
        if !is_known {
            self.weave.blind_until = blind_until;
        }
        if !is_known || change.is_note() {
            self.weave.now = if is_known { change.before.clone() } else { change.after.clone() };
            return None;
        }
        self.weave.whole = None;
        if let Some(renamed) = renamed.filter(|_| self.weave.base.is_none()) {
            self.inherit(renamed, change, after);
            return None;
        }
        let may_be_halfway =
            change.twin.is_none() && halfway::may_be(&self.now, &after, change.origin.is_inferred);
        self.weave.whole = may_be_halfway.then(|| Box::new(self.weave.clone()));
        let had_work = self.weave.kind.has_work() || self.weave.lines.has_work();
        let (number, is_committed) = (self.add_step(change), self.is_committed(&after));
        let outcome = self.step(number, &change.origin, &after, change.after.as_ref());
        let before = std::mem::replace(&mut self.now, after);
        self.weave.now = change.after.clone();
        self.heal();
        let is_total = had_work && (is_committed || change.after.is_none());
        let is_loss = (is_total || !outcome.lost.is_empty()) && change.twin.is_none();
        if !is_loss || self.went_into_a_commit(&before, change, commits) {
            return None;
        }
        self.weave.last_loss = Some(self.loss(change, outcome, is_total));
        self.weave.last_loss.clone()
    }

    /// Goes over to a version that no change leads to. What is new in it is a person's.
    pub fn catch_up(
        &mut self,
        now: Content,
        root: &Path,
        head: Option<&str>,
        commits: &mut Commits,
    ) {
        if self.weave.now.is_none() && self.weave.kind.0.is_empty() {
            [self.weave.kind, self.weave.lines] = [Part::Kind, Part::Lines]
                .map(|part| Strand::of(now.part(part).len(), Source::found()));
            self.now = now.clone();
        }
        self.follow(root, head, &now, commits);
        if self.now != now {
            self.weave.whole = None;
            self.step(UNSEEN, &Origin::default(), &now, None);
            self.weave.kind.forget_removed(|step| step == UNSEEN);
            self.weave.lines.forget_removed(|step| step == UNSEEN);
        }
        (self.weave.now, self.now) = (now.version(), now);
        self.heal();
    }

    /// Takes up the version of the file that `head` has.
    fn follow(&mut self, root: &Path, head: Option<&str>, like: &Content, commits: &mut Commits) {
        if self.base.is_some() && (self.weave.root == root && self.weave.head.as_deref() == head) {
            return;
        }
        let like = if self.now.mode.is_some() { &self.now } else { like };
        self.base = commits.get(root, head, &self.path, like);
        let Some(Base { content: new, .. }) = &self.base else { return };
        let (weave, version) = (&mut self.weave, new.version());
        if version != weave.base {
            let old = weave.base.as_ref().and_then(|known| {
                let old =
                    commits.get(&weave.root, weave.head.as_deref(), &self.path, like)?.content;
                Some(old).filter(|old| old.version().is_some_and(|it| it.id == known.id))
            });
            let old = old.unwrap_or_default();
            for (part, strand) in [(Part::Kind, &mut weave.kind), (Part::Lines, &mut weave.lines)] {
                strand.rebase(&self.now.part(part), &old.part(part), &new.part(part));
            }
            weave.renames.clear();
        }
        (weave.root, weave.head, weave.base) = (root.to_owned(), head.map(str::to_owned), version);
    }

    fn is_committed(&self, content: &Content) -> bool {
        self.base.as_ref().is_some_and(|base| base.content.is_like(content))
    }

    /// Among twin lines a diff can match the wrong ones, and leave an owner in a file that is as committed.
    fn heal(&mut self) {
        if self.is_committed(&self.now) && self.weave.lines.has_work() {
            let lines = self.now.part(Part::Lines);
            self.weave.lines.rebase(&lines, &lines, &lines);
        }
    }

    fn add_step(&mut self, Change { id, at, origin, before, .. }: &Change) -> u32 {
        let number = self.weave.next_step();
        let (writer, is_inferred) = (origin.writer.clone(), origin.is_inferred);
        let deed =
            Deed { change: id.clone(), at: *at, writer, is_inferred, before: before.clone() };
        self.weave.steps.insert(number, deed);
        number
    }

    fn step(
        &mut self,
        number: u32,
        origin: &Origin,
        after: &Content,
        version: Option<&Version>,
    ) -> Outcome {
        let mut strands = [&mut self.weave.kind, &mut self.weave.lines].map(std::mem::take);
        let (weave, is_committed) = (&self.weave, self.is_committed(after));
        let goes_back_to = |step: u32| {
            let before = weave.steps.get(&step).map(|deed| deed.before.as_ref().map(|it| &it.id));
            before == Some(version.map(|it| &it.id))
        };
        let may_reverse = |step| origin.role != Role::Writes || is_committed || goes_back_to(step);
        let leeway = match origin.is_inferred || origin.command.is_some() {
            _ if !self.now.is_text() || !after.is_text() => Leeway::Nothing,
            true => Leeway::Punctuation,
            false => Leeway::Spaces,
        };
        let play = |part: Part, strand: &mut Strand| {
            let step = Step {
                number,
                role: origin.role,
                leeway: if part == Part::Kind { Leeway::Nothing } else { leeway },
                before: &self.now.part(part),
                after: &after.part(part),
                committed: &self
                    .base
                    .as_ref()
                    .map(|base| base.content.part(part))
                    .unwrap_or_default(),
                is_own: &|step| weave.writer_of(step) == origin.writer.as_ref(),
                may_reverse: &may_reverse,
                is_reverse_of: &|step| origin.role == Role::Moves || goes_back_to(step),
                removed_lines: &|removal, count| self.removed_lines(part, removal, count),
            };
            step.play(strand)
        };
        play(Part::Kind, &mut strands[0]);
        let outcome = play(Part::Lines, &mut strands[1]);
        [self.weave.kind, self.weave.lines] = strands;
        self.earlier.borrow_mut().clear();
        outcome
    }

    /// The number of the step that would lead to `after`, what it would lose, and the lines after it.
    pub fn rehearse(&self, writer: Option<&Writer>, after: &Content) -> (u32, Outcome, Strand) {
        let (path, weave, now) = (self.path.clone(), self.weave.clone(), self.now.clone());
        let (base, earlier) = (self.base.clone(), RefCell::default());
        let mut copy = Self { history: self.history, path, weave, now, base, earlier };
        let origin = Origin { writer: writer.cloned(), role: Role::Writes, ..Origin::default() };
        let number = self.weave.next_step();
        let outcome = copy.step(number, &origin, after, after.version().as_ref());
        (number, outcome, copy.weave.lines)
    }

    pub fn removed_lines(
        &self,
        part: Part,
        removal: Removal,
        count: usize,
    ) -> Option<Vec<Vec<u8>>> {
        let read = || self.history.get(self.weave.steps.get(&removal.step)?.before.as_ref()).ok();
        let mut earlier = self.earlier.borrow_mut();
        let lines = earlier.entry(removal.step).or_insert_with(read).as_ref()?.part(part);
        Some(lines.get(removal.line..removal.line + count)?.iter().map(|it| it.to_vec()).collect())
    }

    /// Takes over the owners of a renamed file, whose weave ends with its deletion.
    fn inherit(&mut self, old: Weave, change: &Change, after: Content) {
        let deletion = old.steps.keys().next_back().copied();
        let runs = old.lines.0.into_iter().map(|mut run| {
            run.removed.take_if(|removal| Some(removal.step) == deletion);
            if run.source.is_committed {
                run.source = Source { by: Some(UNSEEN), ..Source::default() };
            }
            run
        });
        let mut lines: Strand = runs.collect();
        lines.forget_removed(|step| step == UNSEEN);
        let count = after.part(Part::Lines).len();
        if lines.present().len() != count {
            lines = Strand::of(count, Source::found());
        }
        (self.weave.lines, self.weave.steps, self.weave.renames) = (lines, old.steps, old.renames);
        let step = Some(self.add_step(change));
        self.weave.kind = Strand::of(1, Source { by: step, author: step, ..Source::default() });
        self.weave.renames.extend(change.twin.clone().zip(step));
        (self.weave.now, self.now) = (change.after.clone(), after);
    }

    /// One command may commit a file and then switch to a branch that lacks the commit.
    fn went_into_a_commit(&self, before: &Content, change: &Change, commits: &mut Commits) -> bool {
        let has_it = |back: usize| {
            let base =
                commits.get(&change.root, Some(&format!("HEAD@{{{back}}}")), &self.path, before);
            base.is_some_and(|base| base.content.is_like(before))
        };
        let may_be = change.origin.is_inferred && change.head.is_some() && before.mode.is_some();
        may_be && (1..=RECENT_HEADS).any(has_it)
    }

    fn loss(&self, change: &Change, outcome: Outcome, is_total: bool) -> Loss {
        let of_one_author = outcome.lost.chunk_by(|one, other| one.1 == other.1);
        let lines = of_one_author.flat_map(|lost| {
            let deed = self.weave.steps.get(&lost[0].1);
            ranges(lost.iter().map(|(line, _)| *line)).into_iter().map(move |range| LostLines {
                owner: deed.and_then(|deed| deed.writer.clone()),
                is_inferred: deed.is_some_and(|deed| deed.is_inferred),
                range,
            })
        });
        let Change { id, at, path, root, before, after, .. } = change.clone();
        let (lines, written) = (lines.collect(), ranges(outcome.written));
        let is_tracked = self.weave.base.is_some();
        Loss { change: id, at, path, root, before, after, is_total, is_tracked, lines, written }
    }
}
