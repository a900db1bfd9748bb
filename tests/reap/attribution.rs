//! Which client a process is put down to when the ledger and the tags name several.

use mopup_test_support::{CLEANER, POSTER, RunExt};
use serde_json::json;

use crate::sim::*;

const ALIVE: &str = "keep:live-owner";

#[test]
fn tags_outrank_the_ledger_only_if_they_name_a_live_or_an_inner_client() {
    let (recorder, tagged) =
        (client(30).with("start", 500), |at: u64| client(CLIENT).with("start", at));
    for (in_ledger, survivor, verdict) in [
        (None, tagged(100), ALIVE),
        (None, recorder.clone(), HELPER),
        (Some(tagged(900)), recorder.clone(), HELPER),
        (Some(tagged(500)), recorder.clone(), ALIVE),
        (Some(tagged(100)), recorder.clone(), ALIVE),
    ] {
        let sim = Sim::new(in_ledger.as_slice());
        in_ledger.iter().for_each(|_| sim.enter(CLIENT, "api"));
        sim.set(&[recorder.clone(), server(60, "notes-mcp").under(30)]);
        sim.enter(30, "outer");
        sim.set(&[survivor, server(60, "notes-mcp")]);
        sim.check(&[(60, verdict)]);
    }
}

#[test]
fn tags_with_no_pid_name_an_older_client_of_that_session_and_a_live_one_first() {
    let bridge = |pid, session: &str| {
        let bridge = row(pid, "./bridge").with("links", json!({"stdin": "closed"}));
        bridge.env("CLAUDE_CODE_SESSION_ID", session).env("CLAUDE_PROJECT_DIR", "/app")
    };
    let sim = Sim::new(&[client(CLIENT)]);
    sim.record();
    sim.set(&[client(40).with("terminal", "foreground"), bridge(60, "api")]);
    sim.status(40, json!({"sessionId": "api"})).check(&[(60, ALIVE)]);
    sim.set(&[bridge(60, "api"), bridge(61, "another"), bridge(62, "api").with("start", 500)]);
    sim.check(&[(60, HELPER), (61, "keep:no-signature"), (62, "keep:no-signature")]);
}

#[test]
fn a_client_from_before_the_install_is_not_taken_for_a_dead_one_in_the_ledger() {
    let sim = Sim::new(&[client(30)]);
    sim.enter(30, "docs");
    sim.set(&[client(CLIENT), server(60, "notes-mcp")]);
    sim.check(&[(60, ALIVE)]);
}

#[test]
fn a_new_client_on_a_dead_ones_pid_does_not_adopt_its_leftovers() {
    let later = client(CLIENT).with("start", 2000);
    let sim = Sim::new(std::slice::from_ref(&later));
    sim.enter(CLIENT, "docs");
    sim.set(&[later, server(60, "notes-mcp")]);
    sim.check(&[(60, HELPER)]);
}

#[test]
fn a_client_that_the_ledger_has_in_another_pid_namespace_may_be_alive() {
    for (session, verdict) in [("api", "keep:unknown"), ("docs", HELPER)] {
        let sim = Sim::new(&[]);
        sim.set_with(&[client(CLIENT)], json!({"domain": "boot/container"}));
        sim.enter(CLIENT, session);
        sim.set(&[server(60, "notes-mcp")]);
        sim.check(&[(60, verdict)]);
    }
}

#[test]
fn a_dead_clients_status_file_with_no_start_time_keeps_nothing() {
    let sim = Sim::new(&[server(60, "notes-mcp")]);
    sim.status(CLIENT, json!({"procStart": null})).check(&[(60, HELPER)]);
}

#[test]
fn a_move_to_the_background_may_name_any_session_in_the_ledger_or_the_tags() {
    let sim = Sim::new(&[client(CLIENT)]);
    sim.enter(CLIENT, "cleared");
    sim.set(&[server(60, "notes-mcp"), client(40)]);
    sim.status(40, json!({"kind": "bg", "jobId": "j"}));
    for (source, verdict) in [("cleared", "keep:heir"), ("api", "keep:heir"), ("docs", HELPER)] {
        let job = json!({"movedFromSessionId": source});
        sim.world.write("home/.claude/jobs/j/state.json", job.to_string());
        sim.check(&[(60, verdict)]);
    }
}

#[test]
fn another_products_client_is_never_ended_and_has_no_heir() {
    let sim = Sim::new(&[]);
    let send = |hook: &str, event: &str| {
        sim.set_with(&[row(CLIENT, "codex"), row(9, hook).under(CLIENT)], json!({"self": 9}));
        let session = sim.world.session("api", &sim.world.root);
        let payload = session.payload(event, json!({"reason": "other"}));
        sim.world.command(hook).args(["--client", "codex"]).run_with(payload.to_string()).ok();
    };
    send(POSTER, "SessionStart");
    sim.set(&[row(CLIENT, "codex")]);
    sim.check(&[(CLIENT, "keep:other-product")]);
    send(CLEANER, "SessionEnd");
    sim.set(&[]);
    sim.world.wait_for_workers();
    sim.set(&[row(60, "chrome --headless").env("CODEX_SESSION_ID", "api"), client(40)]);
    sim.status(40, json!({"kind": "bg", "startedAt": ms_ago(0)}));
    sim.check(&[(60, "abandoned:detached-helper")]);
}

#[test]
fn either_mark_of_a_server_is_enough_and_a_job_that_inherited_one_is_still_a_job() {
    let without = |pid, name: &str| {
        let mut row = server(pid, "./notes");
        row.0["env"].as_object_mut().unwrap().remove(name).unwrap();
        row
    };
    let closed = |row: Row| row.with("links", json!({"stdin": "closed"}));
    let sim = Sim::new(&[
        without(60, "CLAUDE_PROJECT_DIR"),
        without(61, "CLAUDE_CODE_LAUNCHED_BY_SESSION_IDS"),
        closed(row(62, "./train").tool_tags()).env("CLAUDE_CODE_LAUNCHED_BY_SESSION_IDS", "api"),
        closed(row(63, "./reader /h/.claude/shell-snapshots/notes").tool_tags()),
    ]);
    let report = sim.check(&[(60, HELPER), (61, HELPER)]);
    [62, 63].into_iter().for_each(|pid| assert!(verdict_of(&report, pid).starts_with("keep")));
}
