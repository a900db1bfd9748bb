//! Who owned a process, and whether that owner is really gone.

use std::time::Duration;

use mopup_test_support::{CLEANER, POSTER, wait_until};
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
    sim.world.set_clock(Duration::from_secs(120));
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
