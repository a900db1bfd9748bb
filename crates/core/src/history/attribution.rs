//! Whose a change is that no hook saw made.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use mopup_base::time::Timestamp;
use mopup_history::{Origin, Role, Sighting};

use super::requests::{Request, Running, TICK, name_key};
use super::unheard::at_work;
use crate::Context;
use crate::claims::{Area, ClaimFolder, Posted, Touched};
use crate::protocol::Writer;

/// Answers for one area. It reads nothing until it is asked.
pub struct Attribution<'a> {
    context: &'a Context,
    area: &'a Area,
    /// Commands that ran in these places count too: those around a submodule.
    outer: &'a [PathBuf],
    /// A writer that is known not to have written yet.
    waiting: Option<&'a Writer>,
    nobody: Origin,
    commands: OnceCell<Vec<Candidate>>,
    claims: OnceCell<Vec<Posted>>,
    owners: RefCell<HashMap<PathBuf, Option<Writer>>>,
}

struct Candidate {
    place: PathBuf,
    command: Running,
    /// For one whose end no hook has told of.
    at_work: Option<Range<Timestamp>>,
}

impl<'a> Attribution<'a> {
    pub fn new(
        context: &'a Context,
        area: &'a Area,
        outer: &'a [PathBuf],
        waiting: Option<&'a Writer>,
    ) -> Self {
        let now = Timestamp::now();
        let call = Origin::call_id(&[&area.root().to_string_lossy(), &now.0.to_string()]);
        let nobody = Origin { call, is_inferred: true, began: now, ..Origin::default() };
        let (commands, claims, owners) = Default::default();
        Self { context, area, outer, waiting, nobody, commands, claims, owners }
    }

    pub fn explain(&self, sighting: &Sighting) -> Origin {
        self.owners.borrow_mut().insert(sighting.path.to_owned(), sighting.owner.cloned());
        let by_command = || self.command(sighting).map(|command| command.origin.clone());
        self.write_under_way(sighting).or_else(by_command).unwrap_or_else(|| self.nobody.clone())
    }

    /// The command that changed a file, by the same rule as when its change was explained.
    pub fn command_behind(&self, path: &Path, changed: Timestamp) -> Option<&Running> {
        let owner = self.owners.borrow().get(path).cloned().flatten();
        let is_gone = path.symlink_metadata().is_err();
        self.command(&Sighting { path, changed, is_gone, owner: owner.as_ref() })
    }

    /// A write that the checker has let through, and that the poster is about to report.
    fn write_under_way(&self, sighting: &Sighting) -> Option<Origin> {
        let read = || ClaimFolder::of(self.context, self.area).claims_here().unwrap_or_default();
        let key = self.area.key(sighting.path.strip_prefix(self.area.root()).ok()?);
        let others = self.claims.get_or_init(read).iter();
        others.filter(|posted| Some(&posted.claim.writer) != self.waiting).find_map(|posted| {
            let began = posted.touches(&key).find(|touch| touch.how == Touched::Writing)?.at;
            let writer = Some(posted.claim.writer.clone());
            let call = Origin::call_id(&[&posted.claim.writer.key(), &began.0.to_string()]);
            let during = || at_work(self.context, &posted.claim.writer, began).during;
            (began <= sighting.changed && during().contains(&sighting.changed)).then(|| Origin {
                writer,
                call,
                began,
                role: Role::Writes,
                ..self.nobody.clone()
            })
        })
    }

    fn command(&self, sighting: &Sighting) -> Option<&Running> {
        let read = || {
            let requests = self.context.or_warn(Request::all(self.context, "")).unwrap_or_default();
            requests.into_iter().filter_map(|(_, request)| self.candidate(request)).collect()
        };
        let may_be = |it: &&Candidate| {
            (self.area.checkout.is_some() || sighting.path.starts_with(&it.place))
                && it.at_work.as_ref().is_none_or(|during| during.contains(&sighting.changed))
        };
        let all = self.commands.get_or_init(read).iter();
        choose(all.filter(may_be).map(|it| &it.command).collect(), sighting)
    }

    fn candidate(&self, Request { place, command, .. }: Request) -> Option<Candidate> {
        let is_here = place == self.area.root() || self.outer.contains(&place);
        let mut command = command.filter(|_| is_here || self.area.checkout.is_none())?;
        let Origin { writer, began, .. } = &command.origin;
        let unheard = writer.as_ref().filter(|_| command.ended.is_none() && command.turn.is_some());
        let unheard = unheard.map(|writer| at_work(self.context, writer, *began));
        let stopped = unheard.as_ref().and_then(|it| it.stopped);
        command.ended = stopped.or_else(|| command.end(self.context));
        Some(Candidate { place, command, at_work: unheard.map(|it| it.during) })
    }
}

/// Of several commands that ran at the time, it is the one that names the file, or else the one whose
/// writer owns it, or else none. A whole program counts only where no single command does.
fn choose<'c>(mut commands: Vec<&'c Running>, sighting: &Sighting) -> Option<&'c Running> {
    commands.retain(|Running { origin, ended, .. }| {
        // All that is known of a deletion is that it was no later than its folder's last change.
        let earliest = if sighting.is_gone { origin.began } else { sighting.changed };
        origin.began - TICK <= sighting.changed && ended.is_none_or(|ended| earliest <= ended)
    });
    commands.sort_by_key(|command| std::cmp::Reverse(command.origin.began));
    let name = name_key(sighting.path);
    let rules: [&dyn Fn(&Running) -> bool; 3] = [
        &|command| command.names.contains(&name),
        &|command| sighting.owner.is_some() && command.origin.writer.as_ref() == sighting.owner,
        &|command| command.turn.is_some(),
    ];
    for rule in rules {
        if commands.iter().any(|command| rule(command)) {
            commands.retain(|command| rule(command));
        }
    }
    let latest = *commands.first()?;
    commands.iter().all(|other| other.origin.writer == latest.origin.writer).then_some(latest)
}

#[test]
fn a_change_goes_to_the_command_that_ran_then_and_else_names_or_owns_the_file() {
    let ran = |session: &str, began, ended, name: &str| Running {
        origin: Origin {
            writer: Some(Writer::main(session)),
            began: Timestamp(began),
            ..Origin::default()
        },
        ended: Some(Timestamp(ended)),
        turn: (session != "program").then_some(1),
        names: [name_key(name.as_ref())].into(),
        is_claimed: true,
    };
    let (a, b) = (ran("A", 100, 300, ""), ran("B", 200, 400, "src/named"));
    let (program, owner) = (ran("program", 0, 900, ""), Writer::main("A"));
    for (commands, file, changed, owner, is_gone, expected) in [
        (vec![&a], "f", 50, None, false, None),
        (vec![&a], "f", 95, None, false, Some("A")),
        (vec![&a], "f", 301, None, false, None),
        (vec![&a], "f", 301, None, true, Some("A")),
        (vec![&a], "f", 50, None, true, None),
        (vec![&a, &a], "f", 250, None, false, Some("A")),
        (vec![&a, &b], "f", 150, None, false, Some("A")),
        (vec![&a, &b], "f", 250, None, false, None),
        (vec![&a, &b], "f", 250, Some(&owner), false, Some("A")),
        (vec![&a, &b], "named", 250, Some(&owner), false, Some("B")),
        (vec![&a, &program], "f", 250, None, false, Some("A")),
        (vec![&a, &program], "f", 500, None, false, Some("program")),
    ] {
        let sighting =
            Sighting { path: file.as_ref(), changed: Timestamp(changed), is_gone, owner };
        let chosen = choose(commands, &sighting).and_then(|it| it.origin.writer.as_ref());
        assert_eq!(chosen.map(|it| &*it.session), expected, "{file} at {changed}");
    }
}
