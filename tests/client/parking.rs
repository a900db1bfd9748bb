//! Parking and resuming.

use mopup_test_support::client::{Call, Claude, cue};
use mopup_test_support::{World, wait_until};
use serde_json::{Value, json};

const LARGE_BYTES: u64 = 150_000_000;

#[test]
#[ignore = "needs the Claude Code client, tmux and python3"]
fn an_idle_session_is_parked_and_resumed_as_it_was_while_a_busy_one_goes_on() {
    let world = World::new();
    let (repo, other) = (world.repo("repo"), world.repo("other"));
    let claude = Claude::with_mopup(&world, &[]);
    // The pane's new shell is a login shell.
    let client = mopup_base::env::path("CLAUDE_CODE_BIN").unwrap().with_file_name("");
    world.write("home/.bash_profile", format!("PATH='{}':~/.local/bin:$PATH", client.display()));
    let server = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/client/stubborn-server");
    let large = format!(
        "import subprocess, sys; held = b'x' * {LARGE_BYTES}; subprocess.call(['sh', *sys.argv[1:]])"
    );
    let server = json!({"command": "python3", "args": ["-c", large, server, repo.path("server.log")], "env": {"TOKEN": "hush"}});
    let flags = [
        "--mcp-config",
        &json!({"mcpServers": {"s": server}}).to_string(),
        "--add-dir",
        other.root.to_str().unwrap(),
    ];
    claude.trust(&repo.root);
    let (busy, idle) = (claude.open(&other, "busy", &[]), claude.open(&repo, "idle", &flags));
    idle.enter("/clear");
    wait_until("it has a new session", || {
        world.mopup(&["sessions", "--all"]).stdout.contains("ended")
    });
    idle.terminal.press("BTab");
    idle.terminal.wait_for("accept edits on");
    idle.play("first", [Call::write(repo.path("a"), "mine\n")]);
    claude
        .model
        .script("long", [Call::bash("touch began.log; until [ -e go.log ]; do sleep 1; done")]);
    busy.enter(&cue("long"));
    wait_until("it is busy", || other.path("began.log").exists());
    world.wait_for_workers();

    let (id, server) =
        (idle.status()["sessionId"].clone(), repo.read("server.log").trim().parse().unwrap());
    let row = || {
        world.mopup(&["sessions", "--json"]).ok().json()["sessions"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["session"] == id)
            .cloned()
            .unwrap()
    };
    assert!(row()["memory_bytes"].as_u64() > Some(LARGE_BYTES), "{:#}", row());
    world
        .mopup(&["park", "--idle", "0s"])
        .ok()
        .says("idle can be parked")
        .says("busy stays: it is busy");
    let report =
        world.mopup(&["park", "--idle", "0s", "--yes", "--json"]).ok().never_says("hush").json();
    assert!(report["memory_bytes"].as_u64() > Some(LARGE_BYTES), "{report:#}");
    assert!([idle.pid, server].iter().all(|pid| world.system().identify(*pid).unwrap().is_none()));
    assert_eq!(json!([row()["state"], row()["files"]]), json!(["parked", ["a"]]));

    idle.terminal.wait_for(&format!("mopup resume {}", id.as_str().unwrap()));
    idle.terminal.press("Enter");
    idle.terminal.wait_for("accept edits on");
    idle.terminal.wait_for(&cue("first"));
    wait_until("its server is back", || {
        repo.read("server.log").trim().parse().is_ok_and(|pid: u32| pid != server)
    });
    wait_until("it is live again", || row()["state"] == "idle");
    assert!(row()["resume"].as_str().unwrap().contains("--add-dir"));
    other.write("go.log", "");
    assert_eq!(claude.wait_for_end("long").failures(), [false]);
    assert_eq!(world.journal("fault"), [] as [Value; 0]);
}

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn a_resume_has_a_mode_that_no_hook_has_told_of_and_a_draft_keeps_a_session() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = Claude::with_mopup(&world, &[]);
    let window = claude.open(&repo, "one", &[]);
    let switch_to = |mode| {
        window.terminal.press("BTab");
        window.terminal.wait_for(mode);
    };
    switch_to("accept edits on");
    window.play("first", [Call::write(repo.path("a"), "mine\n")]);
    world.wait_for_workers();
    let resume =
        |command: &[&str]| world.mopup(command).json()["sessions"][0]["resume"].to_string();

    // A turn whose hooks say nothing leaves only its prompt in the transcript.
    let records =
        std::fs::read_dir(world.state().join("resumes")).unwrap().map(|it| it.unwrap().path());
    let records = Vec::from_iter(records.map(|it| (std::fs::read(&it).unwrap(), it)));
    switch_to("plan mode on");
    assert!(resume(&["park", "one", "--json"]).contains("--permission-mode plan"));
    window.play("second", [Call::bash("true")]);
    world.wait_for_workers();
    records.iter().for_each(|(bytes, file)| std::fs::write(file, bytes).unwrap());
    wait_until("the prompt's mode counts", || {
        resume(&["sessions", "--json"]).contains("--permission-mode plan")
    });

    window.terminal.press("draft");
    window.terminal.wait_for("draft");
    world.mopup(&["park", "one", "--yes"]).exits(1).says("unsent text");
    window.terminal.press("C-s");
    window.terminal.wait_for("stashed");
    world.mopup(&["park", "one", "--yes"]).exits(1).says("stashed draft");
}
