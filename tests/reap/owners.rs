//! Who owned a process, and whether that owner is really gone.

use std::time::Duration;

use mopup_test_support::{CLEANER, POSTER, RunExt, files, wait_until};
use serde_json::json;

use crate::sim::*;

#[test]
fn servers_and_tool_shells_end_with_their_trees_whatever_they_are_called() {
    let rows = [
        server(60, "./bridge"),
        row(61, "child").under(60),
        tool_shell(70),
        job(71, "sleep 9999").under(70),
    ];
    check(&rows, &[(60, HELPER), (61, HELPER), (70, SHELL), (71, SHELL)]);
}

#[test]
fn an_unrecognised_job_that_computes_or_writes_is_only_listed() {
    let sim = Sim::new(&[
        tool_shell(60),
        job(61, "python train.py").under(60).with("computing", true),
        tool_shell(70),
        job(71, "rsync a b").under(70).with("writing", true),
        server(80, "./bridge"),
        row(81, "make").under(80).with("computing", true),
        server(90, "./bridge").with("computing", true),
    ]);
    sim.check(&[(61, "keep:working"), (71, "keep:working"), (81, "keep:working"), (90, HELPER)]);
    sim.world.mopup(&["reap"]).ok().says("python train.py +1").says("still computing or writing");
}

#[test]
fn a_job_that_wrote_its_log_a_moment_ago_is_working() {
    let sim = Sim::new(&[]);
    let log = sim.world.write("train.log", "epoch 7");
    sim.set(&[tool_shell(60), job(61, "./train").under(60).with("open_files", json!([log]))]);
    sim.check(&[(61, "keep:working")]);
    // It is an hour old, and has to be quiet for a tenth of that.
    sim.world.set_clock(Duration::from_secs(300));
    sim.check(&[(61, "keep:working")]);
    sim.world.set_clock(Duration::from_secs(400));
    sim.check(&[(60, SHELL), (61, SHELL)]);
}

#[test]
fn a_shell_that_only_looks_like_a_tool_shell_is_a_detached_job() {
    let subshell = tool_shell(60).with("session", 99);
    check(
        &[subshell, row(70, "bash -c train").tool_tags()],
        &[(60, "keep:may-be-work"), (70, "keep:may-be-work")],
    );
}

#[test]
fn a_servers_orphaned_child_ends_unless_it_became_a_daemon() {
    let child = |pid| row(pid, "worker").server_tags();
    let rows =
        [row(20, "-bash"), child(60).with("session", 20), child(61), child(62).with("session", 98)];
    check(&rows, &[(60, HELPER), (61, "keep:may-be-work"), (62, "keep:may-be-work")]);
}

#[test]
fn a_servers_orphaned_child_in_the_clients_own_session_or_group_ends() {
    let child = |pid, session: u32| row(pid, "worker").server_tags().with("session", session);
    let rows = [child(60, CLIENT), child(61, 98).with("group", CLIENT)];
    check(&rows, &[(60, HELPER), (61, HELPER)]);
}

#[test]
fn a_busy_build_tool_is_at_work_whether_or_not_it_serves_a_port() {
    let vite = |pid, shell| job(pid, "vite").under(shell).with("computing", true);
    let serving = vite(71, 70).with("links", json!({"ports": [5173]}));
    let rows = [tool_shell(60), vite(61, 60), tool_shell(70), serving];
    check(&rows, &[(61, "keep:working"), (71, "keep:working")]);
}

#[test]
fn by_tags_alone_a_parent_older_than_the_client_is_not_taken_for_a_subreaper() {
    let sim = Sim::new(&[client(CLIENT)]);
    sim.record();
    sim.set(&[row(20, "queue").with("start", 10), job(60, "chrome --headless").under(20)]);
    sim.check(&[(60, "keep:live-parent")]);
}

#[test]
fn tags_that_name_a_reused_pid_still_name_a_dead_client() {
    let stranger = |start: u64| row(CLIENT, "bash").with("start", start);
    check(&[stranger(2000), server(60, "notes-mcp")], &[(60, HELPER)]);
    check(&[stranger(500), server(60, "notes-mcp")], &[(60, "keep:live-owner")]);
}

#[test]
fn a_nested_clients_server_belongs_to_the_inner_client() {
    let inner = |pid, outer: u32| server(pid, "notes-mcp").env("CLAUDE_PID", outer);
    check(&[client(30), inner(60, 30)], &[(60, HELPER)]);
    check(&[client(CLIENT), inner(60, 30)], &[(60, "keep:live-owner")]);
}

#[test]
fn tags_from_another_pid_namespace_prove_nothing() {
    check(
        &[row(1, "init").with("ppid", 0).tool_tags(), tool_shell(60)],
        &[(60, "keep:no-signature")],
    );
    let sim = Sim::new(&[server(60, "notes-mcp")]);
    sim.status(CLIENT, json!({"pidDomain": "linux:0:pid:[1]"})).check(&[(60, "keep:unknown")]);
}

#[test]
fn a_child_of_a_live_process_that_hides_its_environment_stays() {
    check(
        &[row(30, "trainer").with("env", json!(null)), job(60, "chrome --headless").under(30)],
        &[(60, "keep:live-parent")],
    );
}

#[test]
fn the_ledger_keeps_ownership_through_a_crash_a_subreaper_and_a_hidden_environment() {
    let subreaper = row(20, "keeper").with("start", 10);
    let hidden = |pid, command| row(pid, command).with("env", json!(null));
    let hook = row(70, "upload").tool_tags().env("CLAUDE_PROJECT_DIR", "/app");
    let sim = Sim::new(&[
        subreaper.clone(),
        client(CLIENT).under(20).with("session", 20),
        hidden(60, "bridge").under(CLIENT),
        hidden(61, "worker").under(60),
        hidden(62, "reused").under(CLIENT),
        hook.clone().under(CLIENT),
    ]);
    sim.record();
    let adopted = |row: Row| row.under(20).with("session", 20);
    sim.set(&[
        subreaper,
        adopted(hidden(61, "worker")),
        adopted(hidden(62, "reused").with("start", 2000)),
        adopted(hook),
    ]);
    sim.check(&[
        (61, HELPER),
        (62, "keep:live-parent"),
        (70, "keep:may-be-work"),
        (20, "keep:no-signature"),
    ]);
}

#[test]
fn a_record_from_an_earlier_boot_names_nobody_and_a_corrupt_one_keeps_everything() {
    let sim = Sim::new(&[client(CLIENT), row(60, "bridge").under(CLIENT)]);
    sim.record();
    sim.set_with(&[row(60, "bridge")], json!({"domain": "later/simulated"}));
    sim.check(&[(60, "keep:no-signature")]);

    sim.set(&[server(60, "notes-mcp")]);
    let record =
        std::fs::read_dir(sim.world.state().join("processes")).unwrap().next().unwrap().unwrap();
    std::fs::write(record.path(), "{").unwrap();
    sim.check(&[(60, "keep:unknown")]);
}

#[test]
fn clear_and_resume_end_nothing() {
    let sim = Sim::new(&[
        client(CLIENT).with("terminal", "foreground"),
        server(60, "notes-mcp"),
        tool_shell(61),
    ]);
    for reason in ["clear", "resume"] {
        sim.send(CLEANER, "SessionEnd", json!({"reason": reason})).silent();
    }
    sim.world.wait_for_workers();
    sim.check(&[(60, "keep:live-owner"), (61, "keep:live-owner")]);
}

/// A client that has just sent its SessionEnd and exited, leaving `rows`. No worker is left running.
fn after_exit(rows: &[Row]) -> Sim {
    let sim = Sim::new(&[client(CLIENT)]);
    sim.send(CLEANER, "SessionEnd", json!({"reason": "prompt_input_exit"})).silent();
    sim.set(&[]);
    sim.world.wait_for_workers();
    sim.set(rows);
    sim
}

#[test]
fn a_background_session_begun_around_the_exit_is_the_heir() {
    let sim = after_exit(&[server(60, "notes-mcp"), client(40)]);
    sim.world.set_clock(Duration::from_secs(HOUR));
    sim.status(40, json!({"kind": "bg", "startedAt": ms_ago(0)})).check(&[(60, "keep:heir")]);
    sim.status(40, json!({"kind": "bg", "startedAt": ms_ago(HOUR)})).check(&[(60, HELPER)]);
}

#[test]
fn only_a_live_background_session_can_be_the_heir() {
    let interactive = client(40).with("terminal", "foreground");
    let stranger = row(42, "stranger").with("start", 2000);
    let sim = after_exit(&[server(60, "notes-mcp"), interactive, stranger]);
    sim.world.set_clock(Duration::from_secs(HOUR));
    sim.status(40, json!({})).status(41, json!({"kind": "bg", "procStart": null}));
    sim.status(42, json!({"kind": "bg"})).check(&[(60, HELPER)]);
}

#[test]
fn a_background_session_that_was_moved_from_the_client_is_its_heir() {
    let sim = Sim::new(&[server(60, "notes-mcp"), client(40)]);
    sim.status(40, json!({"kind": "bg", "jobId": "j"}));
    for source in ["api", "the id after a /clear"] {
        sim.world.write(
            "home/.claude/jobs/j/state.json",
            json!({"movedFromSessionId": source}).to_string(),
        );
        sim.check(&[(60, "keep:heir")]);
    }
    sim.world.write("home/.claude/jobs/j/state.json", "{}");
    sim.check(&[(60, HELPER)]);
}

#[test]
fn the_cleaner_waits_for_the_exit_and_then_ten_seconds_for_an_heir() {
    let sim = Sim::new(&[client(CLIENT), server(60, "notes-mcp").under(CLIENT)]);
    let sent = ms_ago(0);
    sim.send(CLEANER, "SessionEnd", json!({"reason": "other"})).silent();
    wait_until("the worker has taken its last look", || {
        sim.world.state().join("processes").exists()
    });
    assert_eq!(sim.signals(), []);
    sim.set(&[server(60, "notes-mcp")]);
    wait_until("the server is ended", || !sim.world.journal("ended").is_empty());
    assert_eq!(sim.signalled(), [60]);
    assert!(sim.world.journal("ended")[0]["at"].as_u64().unwrap() >= sent + 10_000);
}

#[test]
fn resuming_a_crashed_session_does_not_adopt_its_leftovers() {
    let sim = Sim::new(&[client(CLIENT)]);
    sim.send(POSTER, "SessionStart", json!({}));
    sim.set(&[
        server(60, "notes-mcp"),
        client(40).with("start", 2000).with("terminal", "foreground"),
    ]);
    sim.status(40, json!({"sessionId": "api", "procStart": "2000"}))
        .check(&[(60, HELPER), (40, "keep:open-window")]);
}

#[test]
fn a_servers_own_job_is_no_server_for_having_a_closed_input() {
    let busy = |pid, command| server(pid, command).with("computing", true);
    let sim = Sim::new(&[
        client(CLIENT),
        server(60, "./bridge").under(CLIENT),
        server(61, "python train.py").under(60),
        server(62, "./database").under(60).with("session", 62),
        server(70, "sh -c start").under(CLIENT),
        server(71, "./bridge").under(70),
    ]);
    sim.record();
    sim.set(&[
        busy(61, "python train.py").with("session", CLIENT),
        server(62, "./database"),
        busy(71, "./bridge").with("session", CLIENT),
        server(80, "./bridge"),
        busy(81, "python train.py").under(80),
        server(90, "npx bridge"),
        busy(91, "node bridge.js").under(90),
    ]);
    sim.check(&[
        (61, "keep:working"),
        (62, "keep:may-be-work"),
        (71, HELPER),
        (81, "keep:working"),
        (90, HELPER),
        (91, HELPER),
    ]);
}

#[test]
fn a_shell_stays_while_its_job_works_in_a_sandbox_or_under_sudo() {
    let sandboxed = |row: Row| row.with("same_namespace", "no");
    let rows = [
        tool_shell(60),
        job(61, "bwrap --die-with-parent --unshare-pid").under(60),
        sandboxed(job(62, "bwrap --die-with-parent --unshare-pid").under(61)),
        sandboxed(job(63, "python train.py").under(62)).with("computing", true),
        tool_shell(70),
        row(71, "sudo make install").under(70).with("same_user", "no").with("writing", true),
        tool_shell(80),
        sandboxed(job(81, "sleep 9999").under(80)),
    ];
    check(&rows, &[(61, "keep:working"), (70, "keep:working"), (80, SHELL)]);
}

#[test]
fn an_heir_is_looked_for_in_the_clients_own_claude_folder() {
    for (name, value, folder) in [("CLAUDE_CONFIG_DIR", "job", "job"), ("HOME", "", ".claude")] {
        let sim = Sim::new(&[]);
        let root = &sim.world.root;
        let shell = tool_shell(60).env(name, root.join(value).display());
        sim.set(&[shell, tool_shell(61), client(40)]);
        sim.status(40, json!({"kind": "bg", "jobId": "j"}));
        sim.world.write("home/.claude/jobs/j/state.json", r#"{"movedFromSessionId": "api"}"#);
        files::rename(root.join("home/.claude"), root.join(folder)).unwrap();
        sim.check(&[(60, "keep:heir"), (61, "keep:heir")]);
        sim.world.write(format!("{folder}/jobs/j/state.json"), "{}");
        sim.check(&[(60, SHELL), (61, SHELL)]);
    }
}

#[test]
fn a_session_whose_status_file_cannot_be_read_or_matched_may_be_the_heir() {
    let sim = after_exit(&[server(60, "notes-mcp"), client(40)]);
    let start = sim.world.session("heir", &sim.world.root).payload("SessionStart", json!({}));
    let mut hook = sim.world.command(POSTER);
    hook.env("CLAUDE_PID", "40").env("CLAUDE_CODE_SESSION_ID", "heir");
    hook.run_with(start.to_string()).ok();
    sim.world.set_clock(Duration::from_secs(HOUR));
    sim.status(40, json!({"kind": "bg", "startedAt": ms_ago(0), "pidDomain": "a new form"}));
    sim.check(&[(60, "keep:heir")]);
    sim.world.write("home/.claude/sessions/40.json", r#"{"pid":40,"ki"#);
    sim.check(&[(60, "keep:heir")]);
    sim.set(&[server(60, "notes-mcp"), row(40, "stranger").with("start", 2000)]);
    sim.check(&[(60, HELPER)]);
}

/// On macOS and Windows a start time is read from the wall clock.
#[test]
fn a_live_client_keeps_what_it_started_after_the_clock_was_set_back() {
    let own = client(CLIENT).with("terminal", "foreground");
    let rows = [own, tool_shell(60).under(CLIENT).with("start", 500)];
    let cleared = Sim::new(&rows);
    cleared.record();
    cleared.status(CLIENT, json!({"sessionId": "next"})).check(&[(60, "keep:live-owner")]);
    let sim = Sim::new(&rows);
    sim.status(CLIENT, json!({"sessionId": "api"})).check(&[(60, "keep:live-owner")]);
    sim.status(CLIENT, json!({"sessionId": "another"})).check(&[(60, SHELL)]);
}

#[test]
fn the_clients_pid_alone_is_enough_to_show_whose_a_shell_is() {
    let tagged = |pid, client| tool_shell(pid).with("env", json!({})).env("CLAUDE_PID", client);
    let rows = [tagged(60, CLIENT), tagged(61, 40), client(40)];
    check(&rows, &[(60, SHELL), (61, "keep:live-owner")]);
}

#[test]
fn what_a_client_known_only_by_its_tags_has_started_does_not_go_with_the_tree_around_it() {
    let inner = job(62, "make").under(61).env("CLAUDE_PID", 61);
    let sim = Sim::new(&[tool_shell(60), job(61, "./renamed-client").under(60), inner]);
    let report = sim.world.mopup(&["reap", "--all", "--yes", "--json"]).ok().json();
    assert_eq!(verdict_of(&report, 62), "keep:live-owner");
    assert!(!sim.signalled().contains(&62));
}

#[test]
fn the_tags_tell_which_session_a_leftover_came_from() {
    let report = check(&[server(60, "notes-mcp")], &[(60, HELPER)]);
    assert_eq!(tree_of(&report, 60)["owner"]["session"], "api");
}
