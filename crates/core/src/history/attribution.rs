//! Whose a change is that no hook saw made.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use mopup_base::time::Timestamp;
use mopup_history::{Origin, Role, Sighting};

use super::requests::{Request, Running, TICK, name_key};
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
    commands: OnceCell<Vec<(PathBuf, Running)>>,
    claims: OnceCell<Vec<Posted>>,
    owners: RefCell<HashMap<PathBuf, Option<Writer>>>,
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
            (began <= sighting.changed).then(|| Origin {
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
            let commands = requests.into_iter().filter_map(|(_, it)| Some((it.place, it.command?)));
            commands
                .map(|(place, it)| (place, Running { ended: it.end(self.context), ..it }))
                .collect()
        };
        let is_here = |place: &PathBuf| match self.area.checkout {
            Some(_) => place == self.area.root() || self.outer.contains(place),
            None => sighting.path.starts_with(place),
        };
        let here = self.commands.get_or_init(read).iter().filter(|(place, _)| is_here(place));
        choose(here.map(|(_, command)| command).collect(), sighting)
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
