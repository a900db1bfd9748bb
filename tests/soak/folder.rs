//! One checkout with its writers and a person, and a model that knows whose each line is.
//!
//! Every line is unique and begins with its writer's id, so the model needs nothing of mopup's.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use mopup_test_support::{CHECKER, POSTER, Repo, Session};
use serde_json::{Value, json};

use crate::machine::Machine;
use crate::member::{self, Member};

pub const FILES: usize = 8;
/// Each file has a place for each writer, one for the person and one for the remote.
pub const WRITERS: usize = 25;
const PERSON: &str = "person";

pub fn first_text() -> String {
    (0..WRITERS + 2).map(|place| format!("# place {place}\n# {place} a\n# {place} b\n")).collect()
}

pub fn with_line(text: &str, place: usize, line: &str) -> String {
    text.replacen(&format!("# place {place}\n"), &format!("# place {place}\n{line}\n"), 1)
}

pub struct Folder<'w> {
    repo: Repo<'w>,
    pub members: Vec<Member<'w>>,
    /// The lines that must be there. The owner is `None` if a fault may have hidden it from mopup.
    lines: BTreeMap<String, Option<String>>,
    /// Day, file and text, for what mopup took without a fault.
    versions: Vec<(u32, String, String)>,
    /// mopup has had an undisturbed look since the last fault.
    is_settled: bool,
    /// The places of those who have made a call since then. mopup may not have heard of its end.
    unheard: BTreeSet<usize>,
    made: usize,
    pub tally: BTreeMap<&'static str, u64>,
}

impl<'w> Folder<'w> {
    pub fn new(repo: Repo<'w>, name: usize) -> Self {
        let members =
            (0..WRITERS).map(|it| Member::start(&repo, &format!("w{name}-{it}-0"))).collect();
        let (lines, versions, unheard, tally) = Default::default();
        Self { repo, members, lines, versions, unheard, is_settled: false, made: 0, tally }
    }

    fn count(&mut self, what: &'static str) {
        *self.tally.entry(what).or_default() += 1;
    }

    /// Returns the one that has crashed.
    pub fn replace_a_writer(&mut self, day: u32, rng: &mut Rng) -> Member<'w> {
        let place = rng.usize(..WRITERS);
        let stem = self.members[place].session.id.rsplit_once('-').unwrap().0;
        let newcomer = Member::start(&self.repo, &format!("{stem}-{day}"));
        let gone = std::mem::replace(&mut self.members[place], newcomer);
        gone.session.crash();
        gone
    }

    pub fn step(&mut self, machine: &Machine, day: u32, rng: &mut Rng) {
        let (_clock, calm) = (machine.clock.read(), machine.calm());
        if !self.is_settled {
            // Until its next reply, such a call seems to be under way, and to be behind what changes.
            let reply = |place: &usize| {
                let run = self.members[*place].session.send(POSTER, "PostToolBatch", json!({}));
                run.code == Some(0) && run.for_user().is_empty()
            };
            self.is_settled = self.unheard.iter().all(reply) && self.look() && calm.has_lasted();
        }
        self.unheard.retain(|_| !self.is_settled);
        // Those who commit or undo are mostly those who have written.
        let place = rng.usize(..WRITERS).min(rng.usize(..WRITERS));
        let (file, kind) = (format!("file{}", rng.usize(..FILES)), rng.u8(..100));
        let writer = if (55..63).contains(&kind) {
            PERSON.into()
        } else {
            self.members[place].session.id.clone()
        };
        self.made += 1;
        let line = format!("{writer} line {}", self.made);
        let is_taken = match kind {
            0..55 => self.write(place, &file, &line, kind < 40, rng),
            55..63 => {
                self.add_line(&file, WRITERS, &line, rng);
                Some(self.look())
            }
            _ => {
                match kind {
                    63..65 => self.wipe(&file),
                    65..88 => self.commit(&writer),
                    88..94 => self.undo(&writer),
                    _ => self.pull(),
                }
                None
            }
        };
        self.is_settled &= calm.has_lasted() && is_taken != Some(false);
        self.unheard.insert(place);
        if is_taken.is_some() {
            self.lines.insert(line, self.is_settled.then_some(writer));
            self.versions
                .extend(self.is_settled.then(|| (day, file.clone(), self.repo.read(&file))));
            self.count(if self.is_settled {
                "lines written"
            } else {
                "lines written amid a fault"
            });
        }
        let present = self.present();
        let lost = Vec::from_iter(self.lines.keys().filter(|it| !present.contains(*it)));
        assert!(lost.is_empty(), "step {kind} on day {day} lost {lost:?}");
    }

    fn present(&self) -> BTreeSet<String> {
        let texts = (0..FILES).map(|it| self.repo.read(format!("file{it}")));
        texts.flat_map(|text| Vec::from_iter(text.lines().map(String::from))).collect()
    }

    fn look(&self) -> bool {
        let run = self.repo.mopup(&["history", "--json", "--since", "1s"]);
        run.code == Some(0) && run.stderr.is_empty()
    }

    /// Some writes are so slow that a scan finds the file empty or cut short.
    fn add_line(&self, file: &str, place: usize, line: &str, rng: &mut Rng) {
        let text = with_line(&self.repo.read(file), place, line);
        if rng.u8(..5) == 0 {
            self.repo.write(file, &text[..rng.usize(..text.len()) * rng.usize(..2)]);
            self.look();
        }
        self.repo.write(file, text);
    }

    /// By an Edit or by a script. `None` if it was stopped twice, and false if a hook failed.
    fn write(
        &self,
        place: usize,
        file: &str,
        line: &str,
        is_edit: bool,
        rng: &mut Rng,
    ) -> Option<bool> {
        let (session, anchor) = (&self.members[place].session, format!("# place {place}\n"));
        let edit = json!({"file_path": self.repo.path(file), "old_string": anchor, "new_string": format!("{anchor}{line}\n")});
        let call =
            if is_edit { Session::call("Edit", edit) } else { Session::bash_call("./generate.sh") };
        let mut is_whole = true;
        let mut parts = rng.fork();
        let mut send = |hook, event, fields: &Value| {
            let run = member::send(rng, session, hook, event, fields.clone());
            is_whole &= run.code.is_some() && run.for_user().is_empty();
            run.code
        };
        let passes = (0..2).any(|_| {
            let is_stopped = send(CHECKER, "PreToolUse", &call) == Some(2);
            is_stopped.then(|| send(POSTER, "PostToolBatch", &json!({}))).is_none()
        });
        if passes {
            self.add_line(file, place, line, &mut parts);
            send(POSTER, "PostToolUse", &call);
            send(POSTER, "PostToolBatch", &json!({}));
        }
        passes.then(|| is_whole && (is_edit || self.look()))
    }

    /// The person throws a file's uncommitted lines away.
    fn wipe(&mut self, file: &str) {
        self.repo.write(file, self.repo.git(&["show", &format!("HEAD:{file}")]) + "\n");
        let present = self.present();
        self.lines.retain(|line, _| present.contains(line));
        self.is_settled = false;
        self.count("files wiped");
    }

    fn commit(&mut self, writer: &str) {
        let before = self.repo.git(&["rev-parse", "HEAD"]);
        let run = self.repo.mopup(&["commit", "-m", writer, "--session", writer]);
        let patch = self.repo.git(&["diff", "-U0", &before, "HEAD"]);
        for line in
            patch.lines().filter(|it| !it.starts_with("+++")).filter_map(|it| it.strip_prefix('+'))
        {
            let owner = self.lines.get(line).cloned().flatten();
            assert!(
                owner.as_ref().is_none_or(|it| it == writer),
                "{writer} committed {line:?}: {run:#?}"
            );
            self.count("lines committed");
        }
    }

    fn undo(&mut self, writer: &str) {
        self.repo.mopup(&["undo", "--session", writer, "--yes"]);
        let (present, before) = (self.present(), self.lines.len());
        self.lines.retain(|line, owner| {
            present.contains(line) || owner.as_ref().is_some_and(|it| it != writer)
        });
        (self.lines.len()..before).for_each(|_| self.count("lines undone"));
    }

    fn pull(&mut self) {
        let before = self.repo.git(&["rev-parse", "HEAD"]);
        if self.repo.mopup(&["pull"]).code == Some(0)
            && before != self.repo.git(&["rev-parse", "HEAD"])
        {
            self.count("pulls");
        }
    }

    /// Every version of those days can be had back.
    pub fn check_versions(&mut self, days: &[u32]) {
        let mut due = BTreeMap::<_, BTreeSet<_>>::new();
        for (_, file, text) in self.versions.iter().filter(|it| days.contains(&it.0)) {
            due.entry(file.clone()).or_default().insert(text.clone());
        }
        for (file, mut texts) in due {
            (0..texts.len()).for_each(|_| self.count("versions had back"));
            let report = self.repo.mopup(&["history", "--json", &file]).ok().json();
            for change in report["changes"].as_array().unwrap() {
                if !texts.is_empty() {
                    texts
                        .remove(&self.repo.mopup(&["show", change["id"].as_str().unwrap()]).stdout);
                }
            }
            assert!(texts.is_empty(), "{file} has lost {texts:?}");
        }
    }
}
