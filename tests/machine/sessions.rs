//! `sessions`, `park`, `resume` and `statusline`, on simulated tables.

use mopup_test_support::sim::*;
use mopup_test_support::{CLEANER, POSTER, Repo, RunExt, Session, World};
use serde_json::{Value, json};

fn open(pid: u32, command: &str) -> Row {
    row(pid, command).with("terminal", "foreground").with("memory_mb", 200)
}

/// Enters the client `pid` as a session that has been prompted and has been idle for three hours.
fn settle(sim: &Sim, repo: &Repo, pid: u32, stop: Value) {
    sim.status(pid, json!({"cwd": repo.root, "name": format!("s{pid}")}));
    sim.world.write(format!("home/.claude/projects/app/session-{pid}.jsonl"), "{}\n");
    sim.send_as(pid, &format!("session-{pid}"), POSTER, "Stop", stop).passes();
    sim.world.wait_for_workers();
}

fn rows(world: &World, args: &[&str]) -> Vec<Value> {
    world.mopup(&[args, &["--json"]].concat()).json()["sessions"].as_array().unwrap().clone()
}

#[test]
fn a_live_session_is_listed_with_all_that_it_holds() {
    let detached = job(70, "vite").with("memory_mb", 50).with("links", json!({"ports": [5173]}));
    let sim = Sim::new(&[
        open(CLIENT, "claude"),
        row(60, "notes-mcp").under(CLIENT).with("memory_mb", 900),
        detached,
    ]);
    settle(&sim, &sim.world.repo("app"), CLIENT, json!({}));
    let row = &rows(&sim.world, &["sessions"])[0];
    assert_eq!(
        json!([
            row["name"],
            row["state"],
            row["memory_bytes"],
            row["ports"],
            row["helpers"][0]["what"]
        ]),
        json!(["s50", "idle", 1_150_000_000, [5173], "notes-mcp"])
    );
    sim.world.mopup(&["sessions"]).ok().says("notes-mcp 900.0 MB").says("3 h").says("mopup park");
    sim.world.mopup(&[]).ok().says("in 1 idle session").says("mopup park");
}

#[test]
fn parking_ends_a_session_with_its_helpers_and_keeps_its_rights_for_the_resume() {
    let command = r#"claude --dangerously-skip-permissions --disallowedTools Bash --settings {"key":"hush"} fix-it"#;
    let sim = Sim::new(&[
        open(50, command),
        row(60, "./bridge")
            .under(50)
            .with("computing", true)
            .with("links", json!({"clients": [50]})),
        open(51, "claude"),
    ]);
    let repo = sim.world.repo("app");
    settle(&sim, &repo, 50, json!({"permission_mode": "plan"}));
    settle(&sim, &repo, 51, json!({}));
    sim.world
        .mopup(&["park", "s50"])
        .ok()
        .says("210.0 MB")
        .says("A resume loses any unsent text")
        .says("dry run");
    sim.world.mopup(&["park", "--idle", "4h", "--yes"]).ok().says("No session was parked");
    assert_eq!(sim.signals(), []);
    sim.world.mopup(&["park", "s50", "--yes"]).ok().says("mopup resume session-50");
    assert_eq!(sim.signalled(), [50, 60]);
    let details = &sim.world.journal("parked")[0]["details"];
    assert_eq!(details["processes"], 2);
    assert!(details["idle_ms"].as_u64() >= Some(3 * HOUR * 1000));

    sim.send_as(50, "session-50", CLEANER, "SessionEnd", json!({"reason": "other"}));
    let resume = sim
        .world
        .mopup(&["resume", "--dry-run"])
        .ok()
        .never_says("hush")
        .never_says("fix-it")
        .stdout;
    let (start, file) = resume.trim_end().split_once(" --settings ").unwrap();
    let flags =
        "--permission-mode plan --allow-dangerously-skip-permissions --disallowedTools Bash";
    assert!(start.ends_with(&format!("claude --resume session-50 {flags}")), "{resume}");
    assert_eq!(std::fs::read_to_string(file.trim_matches('\'')).unwrap(), r#"{"key":"hush"}"#);
    sim.world.mopup(&["log"]).ok().says("parked").never_says("hush");
    sim.world.mopup(&["resume", "s51"]).exits(1).says("still running");
    sim.world.mopup(&[]).ok().says("1 parked session");
}

#[test]
fn what_would_lose_anything_is_never_parked() {
    let cases: [(u32, Value, Value, &str); 7] = [
        (10, json!({"status": "busy"}), json!({}), "it is busy"),
        (11, json!({"status": "waiting"}), json!({}), "waiting"),
        (12, json!({"status": "shell"}), json!({}), "it is busy"),
        (13, json!({}), json!({"session_crons": [{}]}), "scheduled tasks"),
        (14, json!({"entrypoint": "sdk-cli"}), json!({}), "-p session"),
        (15, json!({"version": "2.1.100"}), json!({}), "scheduled tasks is unknown"),
        (16, json!({"cwd": "/gone"}), json!({}), "folder is gone"),
    ];
    let mut table: Vec<_> = (10..=28).map(|pid| open(pid, "claude")).collect();
    table.extend([
        tool_shell(30).under(17),
        row(31, "./bridge").under(18),
        row(32, "make").under(31).with("computing", true),
        row(33, "notes-mcp").under(19),
        row(34, "claude --agent-id a@t --team-name t --parent-session-id session-20"),
        row(35, "notes-mcp").under(27).with("links", json!({"clients": [36]})),
        row(36, "editor"),
        // It is older than the client that now runs its lead's session.
        row(37, "claude --agent-id b@t --team-name t --parent-session-id session-28")
            .with("start", 500),
    ]);
    let sim = Sim::new(&table);
    let repo = sim.world.repo("app");
    let mut expected = Vec::new();
    for (pid, mut status, stop, why) in cases {
        settle(&sim, &repo, pid, stop);
        status["cwd"] = status.get("cwd").cloned().unwrap_or(json!(repo.root));
        sim.status(pid, status);
        expected.push((pid, why));
    }
    (17..=22).chain(24..=28).for_each(|pid| settle(&sim, &repo, pid, json!({})));
    sim.world.mopup(&["keep", "33"]).ok();
    sim.send_as(34, "teammate", POSTER, "SessionStart", json!({}));
    sim.world.write("home/.claude/projects/app/session-21.jsonl", "");
    sim.send_as(
        22,
        "session-22",
        POSTER,
        "SubagentStart",
        json!({"agent_id": "x", "agent_type": "Explore"}),
    );
    sim.status(23, json!({"cwd": repo.root}));
    let mut monitor = Session::call("Monitor", json!({"command": "tail -f log"}));
    monitor["tool_response"] = json!({"taskId": "tail"});
    sim.send_as(24, "session-24", POSTER, "PostToolUse", monitor);
    sim.status(26, json!({"cwd": repo.root, "sessionId": "session-25"}));
    sim.send_as(26, "session-25", POSTER, "SessionStart", json!({"source": "resume"}));
    sim.send_as(37, "older-teammate", POSTER, "SessionStart", json!({}));
    expected.extend([
        (17, "at work"),
        (18, "at work"),
        (19, "mopup keep"),
        (20, "teammates"),
        (21, "no saved conversation"),
        (22, "subagents"),
        (23, "unknown"),
        (24, "has a background task"),
        (25, "open in more than one client"),
        (27, "connected"),
        (28, "teammates"),
    ]);

    let report = rows(&sim.world, &["park", "--yes"]);
    for (pid, why) in expected {
        let row = report.iter().find(|it| it["session"] == format!("session-{pid}")).unwrap();
        assert!(row["reason"].as_str().is_some_and(|it| it.contains(why)), "{row:#}");
    }
    sim.world.mopup(&["park", "session-10", "--yes"]).exits(1);
    sim.world.mopup(&["park", "nobody", "--yes"]).exits(1).says("mopup sessions");
    assert_eq!(sim.signals(), []);
}

#[cfg(unix)]
#[test]
fn a_session_that_is_used_at_the_last_moment_is_not_parked() {
    use mopup_test_support::pause::while_reading;
    for mut change in [json!({"status": "busy"}), json!({"statusUpdatedAt": ms_ago(0)})] {
        let sim = Sim::new(&[open(50, "claude")]);
        let repo = sim.world.repo("app");
        settle(&sim, &repo, 50, json!({}));
        change["cwd"] = json!(repo.root);
        // This list is read after the status files, when the session's tree is judged.
        let list = sim.world.state().join("reaper/ending.json");
        let empty = r#"{"version": 1, "condemned": []}"#;
        let wake = || _ = sim.status(50, change);
        while_reading(&sim.world, &["park", "s50", "--yes"], (&list, empty), wake)
            .exits(1)
            .says("came back into use");
        assert_eq!(sim.signals(), []);
        sim.set(&[]);
        assert_eq!(rows(&sim.world, &["sessions"])[0]["state"], "crashed");
    }
}

#[test]
fn a_session_is_parked_once_its_client_is_gone_whatever_it_leaves_running() {
    let changes = row(60, "./bridge").under(50).with("replaced_by", row(0, "./other").0);
    let sim = Sim::new(&[open(50, "claude"), changes, row(61, "claude -p review").under(60)]);
    settle(&sim, &sim.world.repo("app"), 50, json!({}));
    sim.status(61, json!({"entrypoint": "sdk-cli"}));
    sim.world.mopup(&["park", "s50", "--yes"]).exits(1).says("60 was left alone");
    assert_eq!(sim.signalled(), [50]);
    assert!(rows(&sim.world, &["sessions"]).iter().any(|it| it["state"] == "parked"));
}

#[test]
fn a_pass_parks_only_if_asked_to_and_only_until_memory_is_enough() {
    let sim = Sim::new(&[open(50, "claude"), open(51, "claude")]);
    let repo = sim.world.repo("app");
    [50, 51].into_iter().for_each(|pid| settle(&sim, &repo, pid, json!({})));
    sim.status(51, json!({"cwd": repo.root, "statusUpdatedAt": ms_ago(9 * HOUR)}));
    for (config, available, signalled) in [
        ("", 900, &[][..]),
        ("[park]\nidle_after = \"2h\"", 5000, &[]),
        ("[park]\nidle_after = \"10h\"", 900, &[]),
        ("dry_run = true\n[park]\nidle_after = \"2h\"", 900, &[]),
        ("[park]\nidle_after = \"2h\"", 900, &[51]),
    ] {
        sim.world.config(config);
        sim.set_with(
            &[open(50, "claude"), open(51, "claude")],
            json!({"memory_mb": [available, 10_000]}),
        );
        sim.world.mopup(&["reap", "--scheduled"]).ok();
        assert_eq!(sim.signalled(), signalled, "{config}");
    }
    assert_eq!(sim.world.journal("would-park").len(), 1);
}

#[test]
fn a_parked_sessions_lines_and_worktree_stay_its_own() {
    let sim = Sim::new(&[open(50, "claude")]);
    sim.world.config("[sweep]\nmin_age = \"0s\"");
    let repo = sim.world.repo("app");
    let tree = repo.worktree("tree", "side");
    let in_tree = json!({"cwd": tree.root});
    sim.world.session("session-50", &repo).write("a", "mine\n");
    settle(&sim, &tree, 50, in_tree);
    sim.world.mopup(&["park", "--yes"]).ok().says("Parked");
    let neighbour = sim.world.session("B", &repo);
    neighbour.ask_bash("git add -A").denied().says("session-50");
    neighbour.ask_write("a").denied();
    repo.mopup(&["sweep", "--yes"]).ok().says("session-50");
    assert!(tree.root.exists());
}

#[test]
fn crashed_sessions_are_listed_with_what_they_left_and_the_way_back() {
    let world = World::new();
    let repo = world.repo("app");
    for (id, files) in [("one", &["a", "b"][..]), ("two", &["new"]), ("clean", &[])] {
        let session = world.session(id, &repo).with_client();
        session.start().ok();
        files.iter().for_each(|file| session.write(file, "work\n"));
        session.send(POSTER, "Stop", json!({"permission_mode": "acceptEdits"})).ok();
        world.wait_for_workers();
        session.crash();
    }
    world.session("over", &repo).end("logout").ok();
    world.write("home/.claude/projects/app/one.jsonl", "{}\n");
    world
        .mopup(&[])
        .ok()
        .says("2 crashed sessions left 3 uncommitted files")
        .never_says("Nothing to do");
    let listing = world
        .mopup(&["sessions"])
        .ok()
        .says("mopup resume one")
        .says("cannot be resumed")
        .never_says("over");
    listing.says(r#""a", "b""#);
    assert_eq!(rows(&world, &["sessions", "--all"]).len(), 4);
    repo.mopup(&["diff", "--session", "one"]).ok().says("+work");
    if cfg!(unix) {
        world.stand_in("claude", "pwd; echo \"$@\"; exit 7");
        let said = world.mopup(&["resume"]).exits(7).stdout;
        assert_eq!(
            said,
            format!("{}\n--resume one --permission-mode acceptEdits\n", repo.root.display())
        );
    }
    repo.commit_all("all");
    world.mopup(&[]).ok().never_says("crashed");
}

#[test]
fn one_from_before_a_reboot_is_said_to_be_so() {
    let sim = Sim::new(&[open(50, "claude")]);
    settle(&sim, &sim.world.repo("app"), 50, json!({}));
    sim.set_with(&[], json!({"domain": "next/simulated"}));
    sim.world
        .mopup(&["sessions"])
        .ok()
        .says("s50")
        .says("lost in a reboot")
        .says("mopup resume session-50");
}

#[test]
fn the_status_line_has_neighbours_conflicts_and_short_memory() {
    let world = World::new();
    let repo = world.repo("app");
    let line = || {
        world
            .command("mopup")
            .arg("statusline")
            .run_with(json!({"session_id": "A", "cwd": repo.root}).to_string())
            .ok()
            .stdout
    };
    world.config("[turns]\nreserve = \"0\"");
    world.session("A", &repo).write("a", "of A\n");
    assert_eq!(line(), "mopup: no neighbours\n");
    world.session("B", &repo).write("b", "of B\n");
    assert_eq!(line(), "mopup: 1 neighbour\n");
    Session::write(&world.session("C", repo.worktree("tree", "side")), "a", "of C\n");
    world.config("[turns]\nreserve = \"100%\"");
    assert!(
        line().starts_with("mopup: 1 neighbour · 1 conflict · memory is short: "),
        "{}",
        line()
    );
    world.command("mopup").arg("statusline").run_with("{").ok();

    let settings =
        world.write("home/.claude/settings.json", r#"{"statusLine": {"command": "mine"}}"#);
    world.mopup(&["init"]).ok();
    assert!(
        std::fs::read_to_string(settings).unwrap().contains(r#""statusLine": {"command": "mine"}"#)
    );
}

#[test]
fn a_flags_file_is_where_the_client_was_started_and_must_be_there() {
    let sim = Sim::new(&[]);
    let repo = sim.world.repo("app");
    let client =
        open(50, "claude -w tree --settings deny.json").with("env", json!({"PWD": repo.root}));
    sim.set_with(&[client], json!({}));
    let tree = repo.worktree("tree", "side");
    settle(&sim, &tree, 50, json!({"cwd": tree.root}));
    sim.world.mopup(&["park", "s50", "--yes"]).exits(1).says("--settings, is gone");
    let file = repo.write("deny.json", "{}");
    sim.world.mopup(&["park", "s50", "--yes"]).ok();
    sim.world.mopup(&["resume", "--dry-run"]).ok().says(file.to_str().unwrap());
}

#[test]
fn a_session_that_is_switched_back_to_has_its_clients_present_mode() {
    let sim = Sim::new(&[open(50, "claude")]);
    settle(&sim, &sim.world.repo("app"), 50, json!({"permission_mode": "bypassPermissions"}));
    sim.send_as(50, "later", POSTER, "Stop", json!({"permission_mode": "plan"}));
    sim.send_as(50, "session-50", POSTER, "SessionStart", json!({"source": "resume"}));
    sim.set_with(&[], json!({}));
    sim.world.mopup(&["resume", "s50", "--dry-run"]).ok().says("--permission-mode plan");
}
