//! Watches a command, or a program with no hooks, for what it changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mopup_base::time::Timestamp;
use mopup_base::{paths, text};
use mopup_history::{Origin, Role};
use mopup_shell::GitOp;
use serde::{Deserialize, Serialize};

use super::files::{LONGEST_TOOL_CHARS, SLACK, before_write, record};
use super::open::open;
use super::places::{Reached, place_of, reached_by, words};
use super::requests::{Request, Running, TICK, name_key};
use super::scans::{catch_up, request, start_worker};
use super::summary;
use crate::claims::File;
use crate::commands::Command;
use crate::ledger::Party;
use crate::protocol::{Outcome, Writer};
use crate::{Context, Result};

const MOST_NAMES: usize = 200;

/// A command or a program, from before it runs until after.
#[derive(Serialize, Deserialize)]
pub struct Watch {
    running: Running,
    /// Both hold encoded paths.
    files: Vec<String>,
    places: Vec<String>,
}

impl Watch {
    pub(crate) fn of(command: &Command, me: &Party) -> Self {
        let &Command { context, call, text, .. } = command;
        let (history, is_unseen) = (open(context), command.reading.may_write_unseen);
        let Reached { mut files, mut places } = reached_by(command);
        if !history.limits.is_enabled {
            files.clear();
            places.retain(|place| is_unseen && mopup_git::Checkout::at(place).is_some());
        } else if (is_unseen || command.writes().next().is_some() && !places.is_empty())
            && history.watches_outside()
        {
            places.insert(PathBuf::new());
        }
        let writes = |op: &GitOp| matches!(op, GitOp::Apply { .. } | GitOp::Mv | GitOp::Rm { .. });
        let moves = |op: &GitOp| !writes(op) && !matches!(op, GitOp::Add { .. });
        let role = match command.gits().any(|git| moves(&git.op)) {
            false => Role::Writes,
            true if is_unseen || !files.is_empty() || command.gits().any(|git| writes(&git.op)) => {
                Role::Either
            }
            true => Role::Moves,
        };
        let origin = Origin {
            writer: Some(me.writer.clone()),
            call: Origin::call_id(&[&me.writer.key(), &call.id, text, &me.turn().to_string()]),
            tool: Some(text::cut(&call.tool_name, LONGEST_TOOL_CHARS)),
            command: history.limits.is_enabled.then(|| summary::of(text)),
            is_inferred: true,
            role,
            began: Timestamp::now(),
        };
        let names = words(text).take(MOST_NAMES).map(|word| name_key(word.as_ref())).collect();
        let running =
            Running { origin, ended: None, turn: Some(me.turn()), names, is_claimed: is_unseen };
        let encoded = |all: BTreeSet<PathBuf>| all.iter().map(|path| paths::encode(path)).collect();
        Self { running, files: encoded(files), places: encoded(places) }
    }

    /// For a program that has no hooks, and has worked in `folder` since `began`.
    pub fn of_program(context: &Context, writer: &Writer, folder: &Path, began: Timestamp) -> Self {
        let origin = Origin {
            writer: Some(writer.clone()),
            call: Origin::call_id(&[&writer.key()]),
            tool: Some("run".into()),
            is_inferred: true,
            began,
            ..Origin::default()
        };
        let running =
            Running { origin, ended: None, turn: None, names: BTreeSet::new(), is_claimed: true };
        let places = Vec::from_iter(place_of(context, folder).map(|place| paths::encode(&place)));
        Self { running, files: Vec::new(), places }
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.running.origin
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.files.is_empty() && self.places.is_empty()
    }

    fn files(&self) -> Vec<File> {
        self.files.iter().map(|path| File::at(&paths::decode(path))).collect()
    }

    fn places(&self) -> BTreeSet<PathBuf> {
        self.places.iter().map(|place| paths::decode(place)).collect()
    }

    /// Stores what it may destroy. What changes after this returns may be its doing.
    pub fn begin(&mut self, context: &Context) -> Result<()> {
        let (me, places) = (self.running.origin.writer.clone(), self.places());
        before_write(context, me.as_ref(), self.files());
        if let Some(me) = me.filter(|_| open(context).limits.is_enabled) {
            let real = places.iter().filter(|place| place.is_absolute());
            context.or_warn(request(context, &me, &Vec::from_iter(real), true));
        }
        self.running.origin.began = Timestamp::now();
        self.note(context)
    }

    /// For a command whose start no hook saw.
    pub(crate) fn began_at(&mut self, began: Timestamp) {
        self.running.origin.began = began;
    }

    /// Stores what a command wrote by name.
    pub(crate) fn record_named(&mut self, context: &Context, outcome: &Outcome) {
        let (mut files, Running { origin, .. }) = (self.files(), &mut self.running);
        if !outcome.duration.is_zero() {
            // It may have waited long for the user's permission.
            origin.began = origin.began.max(Timestamp::now() - outcome.duration - SLACK);
        }
        files.retain(|file| file.changed().is_some_and(|changed| changed >= origin.began - TICK));
        record(context, &Origin { is_inferred: false, ..origin.clone() }, files);
    }

    /// Has the rest looked for. `failed_in` are the checkouts where it may have stopped half-way.
    pub(crate) fn end(
        mut self,
        context: &Context,
        outcome: &Outcome,
        failed_in: &[&PathBuf],
    ) -> Result<()> {
        let Running { ended, names, is_claimed, .. } = &mut self.running;
        *ended = Some(Timestamp::now());
        *is_claimed = (*is_claimed || outcome.failed) && outcome.changed_files.is_none();
        names
            .extend(outcome.changed_files.iter().flatten().take(MOST_NAMES).map(|it| name_key(it)));
        self.places.extend(failed_in.iter().map(|root| paths::encode(root)));
        self.note(context)?;
        start_worker(context, self.places().iter())
    }

    /// Looks, here and now, for what a program has changed so far.
    pub fn look(&self, context: &Context) {
        catch_up(context, &self.places());
    }

    /// The same, for the last time.
    pub fn finish(mut self, context: &Context) -> Result<()> {
        let noted = self
            .places()
            .into_iter()
            .find_map(|it| Request::slot(context, &it, &self.origin().call).load_or_warn());
        self.running = noted.and_then(|request| request.command).unwrap_or(self.running);
        self.running.ended = Some(Timestamp::now());
        self.note(context).map(|()| self.look(context))
    }

    fn note(&self, context: &Context) -> Result<()> {
        self.places().into_iter().try_for_each(|place| {
            let (asker, command) = (self.origin().writer.clone(), Some(self.running.clone()));
            Request::slot(context, &place, &self.origin().call).save_lazily(&Request {
                place,
                asker,
                command,
            })
        })
    }
}
