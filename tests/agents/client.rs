//! The real client, with its teammates in real tmux panes.

use mopup_os::{Answer, ProcessId};
use mopup_test_support::client::{Call, Claude, Window, cue};
use mopup_test_support::{Repo, RunExt, World, wait_until};
use serde_json::json;

use crate::{agent, code};

const NOTHING: [Call; 0] = [];

fn with_teams<'w>(world: &'w World, mode: &str, config: &str) -> Claude<'w> {
    let claude = Claude::with_mopup(world, &[]);
    claude.edit_settings(|settings| {
        settings["teammateMode"] = mode.into();
        settings["env"] = json!({"CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS": "1"});
    });
    world.config(format!("[agents]\n{config}"));
    claude
}

/// A lead outside tmux, which puts its teammates on a hidden server.
fn hidden_lead<'c>(claude: &'c Claude, repo: &Repo) -> Window<'c> {
    claude.open_under(repo, "lead", &["env", "-u", "TMUX", "-u", "TMUX_PANE"], &[])
}

/// `Window::play` would wait for the lead to be idle, which it never is while it has a team. The calls
/// share one turn, since a launch fails if a teammate that is already up holds the team file's lock.
fn play<const N: usize>(claude: &Claude, lead: &Window, name: &str, calls: [Call; N]) {
    claude.model.script(name, [calls]);
    lead.enter(&cue(name));
    let shown = claude.wait_for_end(name);
    assert_eq!(shown.failures(), [false; N], "{:#?}", shown.results);
}

fn teammate(name: &str) -> Call {
    let input =
        json!({"description": name, "prompt": cue(name), "subagent_type": "general-purpose"});
    Call::new("Agent", input).with("name", name)
}

/// A call that lasts until the file `go.log` is made.
fn long_call(repo: &Repo) -> Call {
    repo.write("wait.sh", "touch began.log; until [ -e go.log ]; do sleep 0.2; done");
    Call::bash("sh wait.sh")
}

#[track_caller]
fn process(world: &World, name: &str, state: &str) -> ProcessId {
    wait_until(&format!("{name} is {state}"), || code(world, name) == state);
    let pid = agent(world, name)["pid"].as_u64().unwrap();
    world.system().identify(pid.try_into().unwrap()).unwrap().unwrap()
}

fn is_alive(world: &World, process: &ProcessId) -> bool {
    world.system().is_alive(process) == Answer::Yes
}

fn in_pane(world: &World, name: &str, command: &str, args: &[&str]) -> String {
    let row = agent(world, name);
    let [socket, pane] = ["socket", "pane"].map(|field| row[field].as_str().unwrap());
    world.command("tmux").args(["-S", socket, command, "-t", pane]).args(args).run().ok().stdout
}

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn an_idle_teammate_is_closed_unasked_and_busy_ones_stay() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = with_teams(&world, "tmux", "auto_close = true\nidle_after = \"2s\"");
    claude.model.script("busy", [long_call(&repo)]);
    claude.model.script("waiting", [Call::bash("sleep 600").with("run_in_background", true)]);
    claude.model.script("idle", NOTHING);
    let lead = hidden_lead(&claude, &repo);
    play(&claude, &lead, "spawn", ["busy", "waiting", "idle"].map(teammate));
    wait_until("the long call has begun", || repo.path("began.log").exists());
    let stayers =
        [process(&world, "busy", "working"), process(&world, "waiting", "background-work")];

    wait_until("the idle one is closed", || !world.journal("cancelled").is_empty());
    world.mopup(&["agents", "cleanup", "--yes", "--force", "--idle-after", "0s"]).ok();
    let [closed] = world.journal("cancelled").try_into().unwrap();
    assert_eq!(closed["details"]["name"], "idle");
    assert_eq!(closed["details"]["by_signal"], false);
    assert!(stayers.iter().all(|stayer| is_alive(&world, stayer)));
    play(&claude, &lead, "look", [Call::read(repo.path("a"))]);
    assert!(claude.model.shown("look").context.contains("was closed because"));

    // The journal's way back leads to the teammate's own conversation.
    let session = closed["details"]["resume"]
        .as_str()
        .unwrap()
        .split(' ')
        .skip_while(|it| *it != "--resume")
        .nth(1)
        .unwrap();
    let resumed = claude.headless(&repo, "resumed", &["--resume", session], NOTHING);
    assert!(resumed.context.contains(&cue("idle")));

    // Asked to exit, each wants to know whether its command may stop. That is for --force to say.
    let runs = |word: &str| {
        world.processes().iter().any(|target| target.argv.last().is_some_and(|last| last == word))
    };
    for ((name, command), stayer) in [("busy", "wait.sh"), ("waiting", "600")].iter().zip(&stayers)
    {
        world.mopup(&["agents", "cancel", name]).exits(1).says("asks before it stops");
        wait_until("the question is withdrawn", || {
            !in_pane(&world, name, "capture-pane", &["-p"]).contains("to cancel")
        });
        assert!(is_alive(&world, stayer) && runs(command));
        world.mopup(&["agents", "cancel", name, "--force"]).ok().says("by signal");
        assert!(!is_alive(&world, stayer) && !runs(command));
    }
}

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn clear_closes_nobody_and_a_killed_leads_teammates_go() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = with_teams(&world, "tmux", "idle_after = \"1s\"");
    claude.model.script("busy", [long_call(&repo), Call::write(repo.path("result"), "x")]);
    claude.model.script("idle", NOTHING);
    let lead = hidden_lead(&claude, &repo);
    play(&claude, &lead, "spawn", ["busy", "idle"].map(teammate));
    wait_until("the long call has begun", || repo.path("began.log").exists());
    let (busy, idle) = (process(&world, "busy", "working"), process(&world, "idle", "idle"));
    let socket = agent(&world, "idle")["socket"].as_str().unwrap().to_owned();

    let before = lead.status()["sessionId"].clone();
    lead.enter("/clear");
    wait_until("the lead has a new session", || {
        let session = agent(&world, "idle")["parent"]["session"].clone();
        session != before && session == lead.status()["sessionId"]
    });
    world.mopup(&["reap", "--scheduled"]).ok();
    assert!(is_alive(&world, &busy) && is_alive(&world, &idle));
    play(&claude, &lead, "look", [Call::read(repo.path("a"))]);
    assert!(claude.model.shown("look").context.contains("idle teammates: \"idle\""));

    lead.crash();
    claude.headless(&repo, "another", &[], NOTHING);
    wait_until("the idle one has gone", || !is_alive(&world, &idle));
    world.wait_for_workers();
    assert!(is_alive(&world, &busy));
    repo.write("go.log", "");
    wait_until("the busy one has gone", || !is_alive(&world, &busy));
    assert!(repo.path("result").exists());
    wait_until("the hidden server has gone", || {
        world.command("tmux").args(["-S", &socket, "list-panes", "-a"]).run().code != Some(0)
    });
}

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn beside_its_lead_no_pane_gets_keys_but_an_idle_teammates_own() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = with_teams(&world, "tmux", "idle_after = \"1s\"");
    let names = ["idle", "draft", "replaced"];
    names.into_iter().for_each(|name| claude.model.script(name, NOTHING));
    let lead = claude.open(&repo, "lead", &[]);
    // A bare `&` needs approval even where Bash is allowed.
    claude.model.script("asking", [Call::bash("sleep 1 &")]);
    play(&claude, &lead, "spawn", ["idle", "draft", "replaced", "asking"].map(teammate));
    lead.terminal.wait_for("Do you want to");
    let [idle, draft, replaced] = names.map(|name| process(&world, name, "idle"));
    in_pane(&world, "draft", "send-keys", &["-l", "and then "]);
    process(&world, "draft", "in-use");
    let row = agent(&world, "replaced");
    in_pane(&world, "replaced", "respawn-pane", &["-k", "cat >keys.log"]);
    wait_until("the pane holds cat", || {
        !is_alive(&world, &replaced) && repo.path("keys.log").exists()
    });

    world.mopup(&["agents", "cleanup", "--yes", "--force"]).ok();
    assert_eq!(code(&world, "asking"), "working");
    world.mopup(&["agents", "cancel", "replaced", "--force"]).ok().says("skipped");
    world.mopup(&["agents", "cancel", "draft"]).exits(1).says("unsent text");
    assert_eq!([&idle, &draft].map(|process| is_alive(&world, process)), [false, true]);
    assert!(!in_pane(&world, "draft", "capture-pane", &["-p"]).contains("exit"));
    let [socket, pane] = ["socket", "pane"].map(|field| row[field].as_str().unwrap());
    world.command("tmux").args(["-S", socket, "send-keys", "-t", pane, ".", "Enter"]).run().ok();
    let keys = || std::fs::read_to_string(repo.path("keys.log")).unwrap();
    wait_until("cat has had every key", || keys().ends_with(".\n"));
    assert_eq!(keys(), ".\n");
}

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn a_cancelled_subagent_makes_no_further_write_and_its_parent_goes_on() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = Claude::with_mopup(&world, &[]);
    let write = |name: &str| Call::write(repo.path(name), "x");
    claude
        .model
        .script("child", [write("first"), long_call(&repo), write("second"), write("third")]);
    let lead = claude.open(&repo, "lead", &[]);
    play(&claude, &lead, "launch", [Call::agent("child")]);
    wait_until("the long call has begun", || repo.path("began.log").exists());
    world.mopup(&["agents", "cancel", "general-purpose"]).ok();
    repo.write("go.log", "");

    wait_until("the subagent has ended", || {
        code(&world, "general-purpose") == "cancelled" && lead.status()["status"] == "idle"
    });
    play(&claude, &lead, "parent", [write("parents")]);
    assert!(claude.model.shown("parent").context.contains("was cancelled from outside"));
    let written = ["first", "second", "third", "parents"].map(|name| repo.path(name).exists());
    assert_eq!(written, [true, false, false, true]);
    assert_eq!(world.journal("denied").len(), 1, "it went on to make another call");
}

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn commands_monitors_and_in_process_teammates_are_seen_and_cancelled() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = with_teams(&world, "in-process", "idle_after = \"1s\"");
    claude.model.script("helper", NOTHING);
    let command =
        |name| Call::bash("sleep 600").with("run_in_background", true).with("description", name);
    let monitor =
        json!({"command": "tail -f 'a'", "description": "monitor", "timeout_ms": 600_000});
    let lead = claude.open(&repo, "lead", &[]);
    let calls = [command("one"), command("two"), Call::new("Monitor", monitor), teammate("helper")];
    play(&claude, &lead, "spawn", calls);
    let shells = ["one", "two", "monitor"].map(|name| process(&world, name, "working"));
    wait_until("the teammate is idle", || code(&world, "helper") == "idle");
    world.mopup(&["agents", "status"]).ok().says("4 agents: 3 active, 1 idle");

    world.mopup(&["agents", "cancel", "two"]).ok();
    world.mopup(&["agents", "cancel", "monitor"]).ok();
    assert_eq!(shells.each_ref().map(|shell| is_alive(&world, shell)), [true, false, false]);
    play(&claude, &lead, "stop", [Call::new("TaskStop", json!({"task_id": "helper"}))]);
    assert_eq!(code(&world, "helper"), "stopped");

    lead.crash();
    world.mopup(&["reap", "--scheduled"]).ok();
    assert!(!is_alive(&world, &shells[0]));
    world.mopup(&["agents", "status"]).ok().says("0 agents");
}
