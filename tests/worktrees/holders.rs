//! The third check: nobody holds the folder.

use mopup_test_support::{GATE, POSTER, RunExt};
use serde_json::json;

use crate::fixture::{Holder, RepoExt, simulate, text, world};

#[test]
fn a_process_holds_it_by_its_folder_or_an_open_file_and_is_never_killed() {
    let world = world();
    let repo = world.repo("app");
    let mut inside = Holder::in_folder(&world, repo.tree("entered").path("src"));
    let mut writer = Holder::of_file(&world, repo.tree("opened").path("a"));

    let rows = repo.assert_sweep(&[("entered", "process"), ("opened", "process")]);
    assert!(text(&rows["entered"]["reason"]).contains(&inside.0.id().to_string()));
    repo.mopup(&["worktree", "abandon", "entered"]).exits(1).says("in use by process");
    assert!(inside.0.try_wait().unwrap().is_none() && writer.0.try_wait().unwrap().is_none());

    drop((inside, writer));
    repo.assert_sweep(&[("entered", "merged"), ("opened", "merged")]);
}

#[test]
fn a_session_holds_it_until_it_ends_or_its_client_dies() {
    let world = world();
    let repo = world.repo("app");
    let (by_hand, crashing, delegated) =
        (repo.tree("by-hand"), repo.tree("crashing"), repo.tree("delegated"));
    let first = world.session("A", &by_hand);
    let second = world.session("B", &crashing).with_client();
    let lead = world.session("C", &repo);
    let subagent = lead.subagent("sub").in_folder(&delegated);
    for session in [&first, &second, &lead, &subagent] {
        session.start().passes();
    }
    repo.assert_sweep(&[("by-hand", "session"), ("crashing", "session"), ("delegated", "session")]);

    first.end("other").passes();
    subagent.end("").passes();
    second.crash();
    world.wait_for_workers();
    repo.assert_sweep(&[("by-hand", "merged"), ("crashing", "merged"), ("delegated", "merged")]);
}

#[test]
fn a_session_that_no_hook_has_heard_from_holds_it_by_its_status_file() {
    let world = world();
    let repo = world.repo("app");
    let session = world.session("A", repo.tree("old")).with_client();
    session.status_file(json!({"name": "api"}));
    let rows = repo.assert_sweep(&[("old", "session")]);
    assert!(text(&rows["old"]["reason"]).contains("\"api\""));
    let status = world.mopup(&["status", "--json"]).ok().json();
    assert_eq!(status["sessions"][0]["folder"], json!(session.cwd));
}

#[test]
fn the_session_that_added_a_worktree_owns_and_holds_it_from_outside() {
    let world = world();
    let (repo, other) = (world.repo("app"), world.repo("other"));
    repo.tree("unrelated");
    let session = world.session("A", &repo);
    session.bash(
        "git worktree add -q -b mine ../trees/mine; git -C ../other worktree add -q ../trees/far",
    );
    let rows = repo.assert_sweep(&[("mine", "session"), ("unrelated", "merged")]);
    assert_eq!(
        (&rows["mine"]["session"], &other.sweep(&[])["far"]["session"]),
        (&json!("A"), &json!("A"))
    );

    repo.mopup(&["worktree", "finish", "mine"]).ok();
    repo.assert_sweep(&[("mine", "merged")]);
}

#[test]
fn a_lock_holds_it_unless_its_client_is_provably_dead() {
    let world = world();
    let repo = world.repo("app");
    let client = Holder::in_folder(&world, &world.root);
    let id = world.system().identify(client.0.id()).unwrap().unwrap();
    let lock = |name: &str, reason: String| {
        repo.tree(name).git(&["worktree", "lock", "--reason", &reason, "."]);
    };
    lock("person", "on a stick".into());
    lock("client", format!("claude session x (pid {} start {})", id.pid, id.start));
    lock("agent", format!("claude agent x (pid {})", id.pid));
    lock("silent", String::new());
    let rows =
        repo.assert_sweep(&[("person", "locked"), ("client", "locked"), ("agent", "locked")]);
    assert_eq!(rows["person"]["reason"], "locked: \"on a stick\"");
    assert_eq!(rows["silent"]["reason"], "locked (`git worktree unlock`)");
    #[cfg(target_os = "linux")]
    {
        lock("reused", format!("claude session x (pid {} start {})", id.pid, id.start - 1));
        repo.assert_sweep(&[("reused", "merged")]);
    }
    drop(client);
    repo.assert_sweep(&[("person", "locked"), ("client", "merged"), ("agent", "merged")]);
}

#[test]
fn what_cannot_be_seen_keeps_it_and_a_file_monitor_does_not() {
    let world = world();
    let repo = world.repo("app");
    let tree = repo.tree("x");
    let env = json!({"MOPUP_SCOPE": world.scope});
    let sweep_with = |table: serde_json::Value| {
        simulate(&world, table);
        repo.sweep(&[])["x"].clone()
    };
    let code_with = |row| sweep_with(json!({"processes": [row]}))["code"].clone();
    assert_eq!(
        code_with(json!({"pid": 20, "command": "node", "open_files": null, "env": env})),
        "unknown"
    );
    assert_eq!(
        code_with(json!({"pid": 20, "command": "ssh-agent", "open_files": null, "env": env})),
        "merged"
    );
    assert_eq!(code_with(json!({"pid": 20, "command": "git log", "cwd": tree.root})), "process");
    assert_eq!(
        code_with(json!({"pid": 20, "command": "git fsmonitor--daemon run", "cwd": tree.root})),
        "merged"
    );
    assert_eq!(
        code_with(
            json!({"pid": 20, "command": "code --type=renderer", "open_files": null, "env": env})
        ),
        "merged"
    );
    for (parent, code) in [("mopup sweep", "merged"), ("code", "process")] {
        let git = json!({"pid": 21, "ppid": 20, "command": "git --no-optional-locks status", "cwd": tree.root});
        let table = json!({"processes": [{"pid": 20, "command": parent}, git]});
        assert_eq!(sweep_with(table)["code"], code, "the git of {parent}");
    }
    let failed = sweep_with(json!({"processes": [], "scan_error": "no table today"}));
    assert!(
        failed["verdict"] == "keep" && text(&failed["reason"]).contains("no table today"),
        "{failed:#}"
    );
}

#[test]
fn worktree_remove_disregards_its_caller_and_nobody_else() {
    let world = mopup_test_support::World::new();
    let repo = world.repo("app");
    let tree = repo.tree("x");
    let mut client = world.command("cat");
    client.current_dir(&tree).stdin(std::process::Stdio::piped());
    let caller = world.session("A", &tree).with_client_running(&mut client);
    let remove = || caller.send(GATE, "WorktreeRemove", json!({"worktree_path": tree.root}));
    caller.start().passes();

    tree.write("report", "only here");
    let kept = remove().exits(1).says("report");
    assert_eq!(kept.stderr.lines().count(), 1);
    tree.sh("rm report");
    let neighbour = world.session("B", &tree);
    neighbour.start().ok();
    remove().exits(1).says("session \"B\"");
    neighbour.end("clear").passes();
    let person = Holder::in_folder(&world, &tree);
    remove().exits(1).says("in use by process");
    drop(person);

    remove().silent();
    assert!(!tree.root.exists() && !repo.has_branch("x"));
    remove().silent();
    caller
        .send(GATE, "WorktreeRemove", json!({"worktree_path": repo.root}))
        .exits(1)
        .says("main checkout");
}

#[test]
fn the_lock_of_a_client_in_another_pid_namespace_holds_it() {
    let world = world();
    let repo = world.repo("app");
    for (name, pid) in [("contained", 20), ("dead", 21)] {
        let reason = format!("claude session x (pid {pid} start 1000)");
        repo.tree(name).git(&["worktree", "lock", "--reason", &reason, "."]);
    }
    simulate(
        &world,
        json!({"domain": "boot/container", "processes": [{"pid": 20, "command": "claude"}]}),
    );
    let start = world.session("A", &repo).payload("SessionStart", json!({"source": "startup"}));
    let mut poster = world.command(POSTER);
    poster.env("CLAUDE_CODE_SESSION_ID", "A").env("CLAUDE_PID", "20");
    poster.run_with(start.to_string()).passes();
    world.wait_for_workers();
    simulate(&world, json!({"domain": "boot/host", "processes": [{"pid": 5}]}));
    repo.assert_sweep(&[("contained", "locked"), ("dead", "merged")]);
}

#[test]
fn worktree_remove_tells_the_callers_own_processes_and_lock_from_others() {
    let world = world();
    let repo = world.repo("app");
    let tree = repo.tree("x");
    let processes = [
        (10, 1, 10, "zsh"),
        (20, 10, 20, "claude"),
        (21, 20, 20, "some-mcp-server"),
        (22, 20, 22, "npm test"),
        (23, 10, 20, "tee log"),
        (30, 20, 30, "sh -c hook"),
        (31, 30, 30, GATE),
        (32, 31, 30, "mopup worker"),
        (40, 1, 40, "mopup review"),
    ];
    let remove = |client: &str, inside: &[u32]| {
        let rows = processes.map(|(pid, ppid, group, command)| {
            let cwd = inside.contains(&pid).then_some(&tree.root);
            json!({"pid": pid, "ppid": ppid, "group": group, "command": command, "cwd": cwd})
        });
        simulate(&world, json!({"self": 32, "processes": rows}));
        let event = world
            .session("A", &repo)
            .payload("WorktreeRemove", json!({"worktree_path": tree.root}));
        let mut gate = world.command(GATE);
        gate.env("CLAUDE_CODE_SESSION_ID", "A").env("CLAUDE_PID", client);
        gate.run_with(event.to_string())
    };
    for other in [10, 22, 23, 40] {
        remove("20", &[other]).exits(1).says(format!("in use by process {other}"));
    }
    for other in [30, 40] {
        remove("unknown", &[31, other]).exits(1).says(format!("in use by process {other}"));
    }
    repo.write(".git/worktrees/x/locked", "claude agent x (pid 22)");
    remove("20", &[]).exits(1).says("locked");
    repo.write(".git/worktrees/x/locked", "claude session x (pid 20 start 1000)");
    remove("20", &[20, 21, 30, 31, 32]).silent();
    assert!(!tree.root.exists());
}

#[test]
fn a_folder_that_cannot_be_read_says_why_unless_a_session_is_at_work_in_it() {
    let world = world();
    let repo = world.repo("app");
    let tree = repo.tree("x");
    repo.write(".git/worktrees/x/index", "rubbish that is long enough to be taken for an index");
    repo.mopup(&["worktree", "abandon", "x"]).exits(1).says("cannot tell what it holds: ");
    world.session("A", &tree).start().ok();
    repo.mopup(&["worktree", "abandon", "x"]).exits(1).says("in use by session");
}

#[test]
fn silence_frees_it_only_from_a_session_with_no_client_and_a_crash_from_a_subagent_too() {
    let world = world();
    let repo = world.repo("app");
    let lead = world.session("A", repo.tree("open")).with_client();
    lead.start().passes();
    lead.subagent("sub").in_folder(repo.tree("delegated")).start().passes();
    world.session("B", repo.tree("by-hand")).start().passes();
    world.set_clock(std::time::Duration::from_secs(5 * 3600));
    repo.assert_sweep(&[("open", "session"), ("delegated", "session"), ("by-hand", "merged")]);
    lead.crash();
    repo.assert_sweep(&[("open", "merged"), ("delegated", "merged")]);
}
