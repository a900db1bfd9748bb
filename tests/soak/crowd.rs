//! The sessions, and an account of what the board must know.

use std::collections::BTreeSet;
use std::sync::Mutex;

use fastrand::Rng;
use mopup_test_support::{CHECKER, GATE, LAUNCHER, POSTER, Repo, Run, Session};
use serde_json::{Value, json};

use crate::machine::Machine;
use crate::member::{self, Member};

const SESSIONS: usize = 64;
const FILES: usize = 40;

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub calls: u64,
    pub collisions_due: u64,
    pub hooks_killed: u64,
    pub faults_told: u64,
    pub leaks_ended: u64,
}

/// The writes to one file that the poster took without complaint.
#[derive(Default)]
struct History {
    writers: BTreeSet<String>,
    /// Whose text the file has now, if the poster took that write.
    owner: Option<String>,
    /// Those who have been stopped since, and so have read it.
    readers: BTreeSet<String>,
}

pub struct Crowd<'w> {
    machine: &'w Machine<'w>,
    repo: &'w Repo<'w>,
    members: Vec<Mutex<Member<'w>>>,
    files: Vec<Mutex<History>>,
    leaked: Mutex<Vec<Member<'w>>>,
    tally: Mutex<Tally>,
}

impl<'w> Crowd<'w> {
    pub fn new(machine: &'w Machine<'w>) -> Self {
        let repo = &machine.repo;
        Self {
            machine,
            repo,
            members: (0..SESSIONS)
                .map(|number| Mutex::new(Member::start(repo, &format!("0-{number}"))))
                .collect(),
            files: (0..FILES).map(|_| Mutex::default()).collect(),
            leaked: Mutex::default(),
            tally: Mutex::default(),
        }
    }

    pub fn calls(&self) -> u64 {
        self.tally.lock().unwrap().calls
    }

    /// The last round's claims have expired. A quarter of the clients crash, and new ones take their places.
    pub fn begin_round(&self, round: u64, rng: &mut Rng) {
        self.files.iter().for_each(|history| *history.lock().unwrap() = History::default());
        for number in rng.choose_multiple(0..SESSIONS, SESSIONS / 4) {
            let newcomer = Member::start(self.repo, &format!("{round}-{number}"));
            let gone = std::mem::replace(&mut *self.members[number].lock().unwrap(), newcomer);
            gone.session.crash();
            self.leaked.lock().unwrap().push(gone);
        }
    }

    pub fn one_turn(&self, rng: &mut Rng) {
        let _clock = self.machine.clock.read();
        let member = self.members[rng.usize(..SESSIONS)].lock().unwrap();
        let session = &member.session;
        match rng.u8(..100) {
            0 => {
                _ = self.send(rng, session, LAUNCHER, "SessionStart", json!({"source": "compact"}))
            }
            1..4 => {
                let call = Session::bash_call("./build.sh");
                self.send(rng, session, CHECKER, "PreToolUse", call.clone());
                self.send(rng, session, POSTER, "PostToolUse", call);
            }
            _ => {
                // One file's calls are in a known order. Those for different files race.
                let number = rng.usize(..FILES);
                let history = &mut *self.files[number].lock().unwrap();
                let _ = self.write(rng, session, number, history)
                    || self.write(rng, session, number, history);
            }
        }
    }

    /// False if the write was stopped.
    fn write(
        &self,
        rng: &mut Rng,
        session: &Session,
        number: usize,
        history: &mut History,
    ) -> bool {
        let (file, text) =
            (self.repo.path(format!("file{number}")), format!("{} {}\n", session.id, rng.u64(..)));
        let call = Session::call("Write", json!({"file_path": file, "content": text}));
        let is_due = history.owner.as_ref().is_some_and(|it| *it != session.id)
            && !history.readers.contains(&session.id);
        self.send(rng, session, GATE, "PreToolUse", call.clone());
        let answer = self.send(rng, session, CHECKER, "PreToolUse", call.clone());
        if is_due && let Some(answer) = &answer {
            let why = || self.repo.mopup(&["history", file.to_str().unwrap()]).stdout;
            assert_eq!(
                answer.code,
                Some(2),
                "{} was not stopped on the text of {:?}: {}",
                session.id,
                history.owner,
                why()
            );
            self.tally.lock().unwrap().collisions_due += 1;
        }
        let is_stopped = answer.is_some_and(|answer| answer.code == Some(2));
        if is_stopped {
            let read = Session::call("Read", json!({"file_path": file}));
            self.send(rng, session, CHECKER, "PreToolUse", read.clone());
            self.send(rng, session, POSTER, "PostToolUse", read);
            history.readers.insert(session.id.clone());
        } else {
            std::fs::write(&file, text).unwrap();
            history.owner =
                self.send(rng, session, POSTER, "PostToolUse", call).map(|_| session.id.clone());
            history.writers.extend(history.owner.clone());
            history.readers.clear();
        }
        self.send(rng, session, POSTER, "PostToolBatch", json!({}));
        !is_stopped
    }

    /// `None` if the hook was killed, told the user that it could not do its job, or met a full disk, which a session hears of only once.
    fn send(
        &self,
        rng: &mut Rng,
        session: &Session,
        hook: &str,
        event: &str,
        fields: Value,
    ) -> Option<Run> {
        let room = self.machine.room();
        let run = member::send(rng, session, hook, event, fields);
        let fault = run.for_user();
        let tally = &mut *self.tally.lock().unwrap();
        tally.calls += 1;
        tally.hooks_killed += u64::from(run.code.is_none());
        tally.faults_told += u64::from(hook != LAUNCHER && !fault.is_empty());
        (run.code.is_some() && fault.is_empty() && room.has_lasted()).then_some(run)
    }

    /// No write that the poster took is missing, and no lock stands in a newcomer's way.
    pub fn check_board(&self) {
        let report = self.repo.mopup(&["claims", "--json"]).ok().json();
        let claims = report["claims"].as_array().unwrap().iter();
        let files_of = |claim: &Value| {
            let session = claim["session"].as_str().unwrap().to_owned();
            let paths = claim["files"]
                .as_array()
                .unwrap()
                .iter()
                .map(|file| file["path"].as_str().unwrap().to_owned());
            paths.map(|path| (session.clone(), path)).collect::<Vec<_>>()
        };
        let on_board: BTreeSet<_> = claims.flat_map(files_of).collect();
        for (number, history) in self.files.iter().enumerate() {
            for writer in &history.lock().unwrap().writers {
                assert!(
                    on_board.contains(&(writer.clone(), format!("file{number}"))),
                    "{writer}'s write to file{number} is lost: {}",
                    self.repo.mopup(&["log", "--kind", "fault,ended", "--session", writer]).stdout
                );
            }
        }
        self.members[0].lock().unwrap().session.ask_write("free").passes();
    }

    /// Every live client and its server are alive, and every dead client's server is gone.
    pub fn check_processes(&self) {
        self.members.iter().for_each(|it| it.lock().unwrap().assert_is_alive());
        for gone in self.leaked.lock().unwrap().drain(..) {
            gone.assert_server_is_gone();
            self.tally.lock().unwrap().leaks_ended += 1;
        }
    }

    pub fn finish(&self) -> Tally {
        *self.tally.lock().unwrap()
    }
}
