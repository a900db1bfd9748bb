//! Several machines on one board: separate homes, and a real server on loopback.
#![cfg(unix)]

mod benchmark;
mod cost;
mod exclusive;
mod outages;
mod secrets;
mod server;
mod sharing;
mod untrusted;

use mopup_test_support::{Repo, Run, Session, World, wait_until};
use serde_json::Value;
use server::Server;

/// A machine with a clone, `app`, of the same repository as every other.
struct Machine {
    world: World,
}

impl Machine {
    fn new(name: &str, url: &str) -> Self {
        let world = World::new();
        world.config(format!("[board]\nurl = '{url}'\nmachine = '{name}'\n"));
        // With the same date, the first commit is the same on every machine.
        world.set_env("GIT_AUTHOR_DATE", "2024-01-01T00:00:00Z");
        world.set_env("GIT_COMMITTER_DATE", "2024-01-01T00:00:00Z");
        world.repo("app");
        Self { world }
    }

    fn app(&self) -> Repo<'_> {
        self.world.folder("app")
    }

    fn mopup(&self, args: &[&str]) -> Run {
        self.app().mopup(args)
    }

    fn start(&self, id: &str) -> Session<'_> {
        let session = self.world.session(id, self.app());
        session.start().passes();
        session
    }

    /// What `mopup claims` says of other machines.
    fn view(&self) -> Value {
        self.mopup(&["claims", "--json"]).ok().json()["machines"].take()
    }

    /// The files and patterns that other machines have in `app`, in order.
    fn seen(&self) -> Vec<String> {
        seen_in(&self.app())
    }

    #[track_caller]
    fn wait_to_see(&self, expected: &[&str]) {
        wait_until(&format!("others have {expected:?}"), || self.seen() == expected);
    }

    #[track_caller]
    fn wait_for_problem(&self, text: &str) {
        wait_until(text, || {
            self.view()["problem"].as_str().is_some_and(|told| told.contains(text))
        });
    }

    fn keepers(&self) -> Vec<mopup_os::Target> {
        let mut processes = self.world.processes();
        processes.retain(|process| process.argv.iter().any(|word| word == "keep-board"));
        processes
    }

    /// As if its power were cut: it gets no chance to tell the server.
    fn vanish(&self) {
        wait_until("the keeper runs", || !self.keepers().is_empty());
        wait_until("the keeper is gone", || {
            let keepers = self.keepers();
            keepers.iter().for_each(|keeper| _ = self.world.signal(keeper, mopup_os::Signal::Kill));
            keepers.is_empty()
        });
    }
}

fn seen_in(repo: &Repo) -> Vec<String> {
    let report = repo.mopup(&["claims", "--json"]).ok().json();
    let list = |value: &Value| value.as_array().unwrap().clone();
    let repositories = list(&report["machines"]["repositories"]);
    let here =
        repositories.iter().find(|it| it["checkout"].as_str() == repo.root.to_str()).unwrap();
    let entries =
        list(&here["claims"]).into_iter().flat_map(|it| [list(&it["files"]), list(&it["holds"])]);
    let name = |it: Value| it["path"].as_str().or(it["pattern"].as_str()).unwrap().to_owned();
    let mut names: Vec<_> = entries.flatten().map(name).collect();
    names.sort();
    names
}

/// A server, and the machines `desk` and `laptop`.
fn pair() -> (Server, Machine, Machine) {
    let server = Server::start(&[]);
    let (desk, laptop) =
        (Machine::new("desk", &server.url()), Machine::new("laptop", &server.url()));
    (server, desk, laptop)
}

/// Waits until a tool call of `session` brings it `text` by mail.
#[track_caller]
fn wait_for_mail(session: &Session, text: &str) -> Run {
    let mut answer = None;
    wait_until(text, || {
        let call = Session::bash_call("true");
        let run = session.send(mopup_test_support::POSTER, "PostToolUse", call).passes();
        answer.insert(run).for_model().contains(text)
    });
    answer.unwrap()
}

/// With no denial and no heads-up. A late briefing may come with it.
#[track_caller]
fn goes_through(session: &Session, path: &str) {
    session.ask_write(path).passes().never_says("has also");
}
