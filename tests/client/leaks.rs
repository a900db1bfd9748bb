//! What a session leaves running.

use std::fs;
use std::time::Duration;

use mopup_os::{Answer, ProcessId};
use mopup_test_support::client::{Call, Claude, Window, installer, kill};
use mopup_test_support::{Repo, RunExt, World, wait_until};
use serde_json::json;

use crate::assert_holds;

const A_DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// A session with a stubborn MCP server, a background command, and a job meant to outlive it.
struct Busy<'c> {
    window: Window<'c>,
    server: ProcessId,
    task: ProcessId,
    detached: ProcessId,
}

impl<'c> Busy<'c> {
    fn open(claude: &'c Claude, repo: &Repo, name: &str) -> Self {
        let pid_file = |what| repo.path(format!("{name}-{what}.log")).display().to_string();
        // The client can end a server that is its child, but not one behind a shell.
        let server = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/client/stubborn-server");
        let server = json!({"command": "sh", "args": ["-c", "\"$@\"; true", "sh", server, pid_file("server")]});
        let window = claude.open(
            repo,
            name,
            &["--mcp-config", &json!({"mcpServers": {"s": server}}).to_string()],
        );
        repo.write("wait.sh", "echo $$ >\"$1\"; exec sleep 600");
        let task =
            Call::bash(&format!("sh wait.sh {}", pid_file("task"))).with("run_in_background", true);
        let detached =
            Call::bash(&format!("setsid -f sh wait.sh {} >/dev/null 2>&1", pid_file("detached")));
        assert_eq!(window.play(name, [task, detached]).failures(), [false, false]);

        let [server, task, detached] = ["server", "task", "detached"].map(|what| {
            let pid = || fs::read_to_string(pid_file(what)).ok()?.trim().parse().ok();
            wait_until(&format!("the {what} runs"), || pid().is_some());
            identify(claude.world, pid().unwrap())
        });
        Self { window, server, task, detached }
    }

    fn alive(&self, world: &World) -> [bool; 3] {
        [&self.server, &self.task, &self.detached].map(|process| is_alive(world, process))
    }

    #[track_caller]
    fn wait_until_cleaned_up(&self, world: &World) {
        wait_until("the server and the task are gone", || self.alive(world)[..2] == [false; 2]);
        world.wait_for_workers();
        assert!(is_alive(world, &self.detached), "a detached job was ended");
        let log = world.mopup(&["log", "--json"]).ok();
        log.says("stubborn-server");
    }
}

fn identify(world: &World, pid: u32) -> ProcessId {
    world.system().identify(pid).unwrap().unwrap()
}

fn is_alive(world: &World, process: &ProcessId) -> bool {
    world.system().is_alive(process) == Answer::Yes
}

fn start_another_session(claude: &Claude, repo: &Repo) {
    claude.headless(repo, "another", &[], [] as [Call; 0]);
}

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn the_next_session_ends_what_a_killed_client_left_and_spares_its_neighbours() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = Claude::with_mopup(&world, &[]);
    let [victim, neighbour] = ["victim", "neighbour"].map(|name| Busy::open(&claude, &repo, name));
    world.wait_for_workers();
    victim.window.crash();
    assert_eq!(victim.alive(&world), [true; 3], "nothing leaked, so there is nothing to test");

    start_another_session(&claude, &repo);
    victim.wait_until_cleaned_up(&world);
    assert_eq!(neighbour.alive(&world), [true; 3]);
}

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn what_outlives_a_clean_exit_is_ended_without_another_session() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = Claude::with_mopup(&world, &[]);
    let session = Busy::open(&claude, &repo, "leaving");
    session.window.enter("/exit");
    session.window.terminal.wait_for("Move to background");
    session.window.terminal.press("Enter");
    session.wait_until_cleaned_up(&world);
}

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn a_session_moved_to_the_background_keeps_its_task() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = Claude::with_mopup(&world, &[]);
    let session = Busy::open(&claude, &repo, "moving");
    let client = identify(&world, session.window.pid);
    session.window.enter("/exit");
    session.window.terminal.wait_for("Move to background");
    session.window.terminal.press("Down");
    session.window.terminal.wait_for("❯ 2. Move to background");
    session.window.terminal.press("Enter");
    let has_heir = || claude.statuses().iter().any(|status| status["kind"] == "bg");
    wait_until("the session has moved", || !is_alive(&world, &client) && has_heir());

    world.wait_for_workers();
    world.set_clock(Duration::from_secs(600));
    world.mopup(&["reap", "--yes"]).ok();
    assert!(is_alive(&world, &session.task));
    world.mopup(&["reap", "--all"]).ok().says("background session");
}

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn clear_ends_nothing() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = Claude::with_mopup(&world, &[]);
    let session = Busy::open(&claude, &repo, "clearing");
    let first_id = session.window.status()["sessionId"].clone();
    session.window.enter("/clear");
    wait_until("the session has a new id", || {
        session.window.status()["sessionId"].as_str().is_some_and(|id| first_id != id)
    });
    session.window.play("after", [Call::bash("true")]);

    world.wait_for_workers();
    world.set_clock(A_DAY);
    world.mopup(&["reap", "--yes"]).ok();
    assert_eq!(session.alive(&world), [true; 3]);

    session.window.crash();
    world.mopup(&["reap", "--yes"]).ok();
    session.wait_until_cleaned_up(&world);
}

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn an_idle_session_is_ended_once_it_has_lost_its_window_even_if_older_than_the_install() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = Claude::alone(&world);
    // When the inner shell dies, the outer one takes the terminal back and the client lives on.
    let shells =
        ["bash", "-c", r#"set -m; sh -c '"$@"; true' inner "$@"; sleep 600; true"#, "outer"];
    let [open, lost] = ["open", "lost"].map(|name| claude.open_under(&repo, name, &shells, &[]));
    // A client that is still setting up its terminal exits by itself when it loses it.
    lost.play("settle", [Call::bash("true")]);
    let session_id = lost.status()["sessionId"].as_str().unwrap().to_owned();
    let [lost, open] = [lost.pid, open.pid].map(|pid| identify(&world, pid));
    kill(&world, world.system().scan().unwrap().parent(lost.pid).unwrap().pid);

    installer(&world).run().ok();
    let early = world.mopup(&["reap", "--yes"]).ok();
    assert!(is_alive(&world, &lost), "it has not been idle for long enough: {early:#?}");

    world.config("reap.idle_after = '1s'");
    wait_until("a dry run lists it", || {
        assert!(is_alive(&world, &lost), "the client exited by itself");
        world.mopup(&["reap"]).ok().stdout.contains("--yes")
    });
    start_another_session(&claude, &repo);
    wait_until("the windowless session is gone", || !is_alive(&world, &lost));
    world.wait_for_workers();
    assert!(is_alive(&world, &open));
    assert_holds(&world.mopup(&["log"]).ok().stdout, &[&format!("--resume {session_id}")]);
}

#[test]
#[ignore = "needs the Claude Code client"]
fn a_headless_child_finishes_after_its_parent_has_exited() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = Claude::with_mopup(&world, &[]);
    let wait = "touch waiting.log; until [ -e go.log ]; do sleep 1; done";
    claude.model.script("child", [Call::bash(wait), Call::bash("touch finished.log")]);
    let program = claude.command(&repo).get_program().to_str().unwrap().to_owned();
    repo.write("prompt.log", mopup_test_support::client::cue("child"));
    let start = format!("{program} -p \"$(cat prompt.log)\" </dev/null >/dev/null 2>&1 &");
    claude.headless(
        &repo,
        "parent",
        &[],
        [Call::bash(&start), Call::bash("until [ -e waiting.log ]; do sleep 1; done")],
    );

    for minutes in [1, 20, 40] {
        world.set_clock(Duration::from_secs(60 * minutes));
        world.mopup(&["reap", "--scheduled"]).ok();
    }
    world.mopup(&["reap", "--all"]).ok().says("claude");
    assert_eq!(world.journal("ended"), [] as [serde_json::Value; 0]);
    repo.write("go.log", "");
    claude.wait_for_end("child");
    assert!(repo.path("finished.log").exists());
}
