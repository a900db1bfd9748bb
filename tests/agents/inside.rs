//! Subagents and in-process teammates.

use std::time::Duration;

use mopup_test_support::{CHECKER, CLEANER, POSTER, Session, World, recorded, wait_until};
use serde_json::{Value, json};

use crate::{agent, code};

const ALICE: &str = "aalice-11b9be9483f4cadc";

fn lead(world: &World) -> Session<'_> {
    world.config("");
    let lead = world.session("lead", &world.root).with_client();
    lead.start().ok();
    lead
}

/// Sends a recorded call as this session's own.
fn replay(session: &Session, name: &str, input: Option<Value>) {
    let payload = recorded(name);
    let input = input.unwrap_or(payload["tool_input"].clone());
    let mut call = Session::call(payload["tool_name"].as_str().unwrap(), input);
    call["tool_response"] = payload["tool_response"].clone();
    session.send(POSTER, "PostToolUse", call).passes();
}

fn read(session: &Session) -> mopup_test_support::Run {
    session.send(CHECKER, "PreToolUse", Session::call("Read", json!({})))
}

fn alice<'w>(lead: &Session<'w>) -> Session<'w> {
    let alice = lead.subagent(ALICE);
    alice.start().ok();
    replay(lead, "post-tool-use-agent-teammate-in-process", None);
    alice
}

#[test]
fn a_subagent_is_on_record_from_its_launch_to_its_end() {
    let world = World::new();
    let lead = lead(&world);
    let (parent, child) = (lead.subagent("parent"), lead.subagent("a8a8ea76461ce66bc"));
    parent.start().ok();
    replay(&parent, "post-tool-use-agent-background", None);
    child.start().ok();
    let row = agent(&world, "a8a8ea76461ce66bc");
    assert_eq!(
        [&row["state"], &row["model"], &row["launched_by"], &row["parent"]["session"]],
        ["active", "claude-opus-5-6", "parent", "lead"]
    );
    world.set_clock(Duration::from_secs(3_600));
    world.mopup(&["agents", "status"]).ok().says("2 agents: 2 active, 0 idle");

    parent.end("").ok();
    world.mopup(&["agents", "list"]).ok().says("a8a8ea76").says(" active ").never_says("\nparent");
    world.mopup(&["agents", "cancel", "parent"]).ok().says("skipped").says("has finished");
    read(&parent).passes();
    parent.end("").ok();
    lead.crash();
    assert_eq!(code(&world, "a8a8ea76461ce66bc"), "with-parent");
    (0..2).for_each(|_| _ = world.mopup(&["reap", "--scheduled"]).ok());
    let counts =
        ["agent-started", "agent-ended", "agents-left"].map(|kind| world.journal(kind).len());
    assert_eq!(counts, [3, 3, 1]);
    let left = &world.journal("agents-left")[0]["reason"];
    assert!(left.as_str().unwrap().ends_with("left 1 agent, 0 still running"), "{left}");

    world.set_clock(Duration::from_secs(3 * 86_400));
    world.mopup(&["reap", "--scheduled"]).ok();
    for folder in ["agents", "crews"] {
        assert_eq!(std::fs::read_dir(world.state().join(folder)).unwrap().count(), 0);
    }
}

#[test]
fn a_cancelled_subagent_is_ended_at_its_next_call_and_nobody_else_is() {
    let world = World::new();
    let lead = lead(&world);
    let [one, other] = ["a111-one", "a111-other"].map(|id| lead.subagent(id));
    one.start().ok();
    other.start().ok();
    world.mopup(&["agents", "cancel", "a111"]).exits(2).says("a111-one, a111-other");
    world.mopup(&["agents", "cancel", "nobody"]).exits(1).says("no agent is called");
    world.mopup(&["agents", "cancel", "a111-on"]).ok().says("cancelled");
    world.mopup(&["agents", "cancel", "a111-one"]).ok().says("skipped");

    assert_eq!(read(&one).denied().json()["continue"], false);
    one.start().ok();
    read(&one).denied();
    read(&other).passes();
    assert!(read(&lead).passes().for_model().contains("(a111-one) was cancelled"));
    assert_eq!(code(&world, "a111-one"), "cancelled");
    assert_eq!(["cancelled", "agent-ended"].map(|kind| world.journal(kind).len()), [1, 1]);
}

#[test]
fn a_cancellation_holds_across_clear() {
    let world = World::new();
    let lead = lead(&world);
    ["before", "after"].into_iter().for_each(|id| _ = lead.subagent(id).start().ok());
    world.mopup(&["agents", "cancel", "before"]).ok();
    lead.end("clear").ok();
    let cleared = lead.renamed("cleared");
    cleared.start().ok();
    read(&cleared.subagent("before")).denied();
    read(&cleared.subagent("after")).passes();
    world.mopup(&["agents", "status"]).ok().says("1 agent:");
    world.mopup(&["agents", "cancel", "after"]).ok();
    read(&cleared.subagent("after")).denied();
    // As after `/resume` has gone back to the first conversation.
    read(&lead.subagent("after")).denied();
    assert_eq!(world.journal("agent-started").len(), 2);
}

#[test]
fn an_interrupted_subagent_ends_when_the_client_lists_none() {
    let world = World::new();
    let lead = lead(&world);
    lead.subagent("nested").start().ok();
    for (fields, expected) in [
        (json!({}), "working"),
        (json!({"background_tasks": [{"id": "its-parent", "type": "subagent"}]}), "working"),
        (json!({"background_tasks": []}), "gone"),
    ] {
        lead.send(POSTER, "Stop", fields).passes();
        assert_eq!(code(&world, "nested"), expected);
    }
}

#[test]
fn an_in_process_teammate_idles_between_turns_until_its_lead_stops_it() {
    let world = World::new();
    let lead = lead(&world);
    let alice = alice(&lead);
    let child = lead.subagent("a8a8ea76461ce66bc");
    replay(&alice, "post-tool-use-agent-background", None);
    alice.end("").ok();
    world.set_clock(Duration::from_secs(600));
    assert_eq!(code(&world, "alice"), "background-work");
    child.end("").ok();
    assert_eq!(code(&world, "alice"), "idle");
    read(&alice).passes();
    assert_eq!(code(&world, "alice"), "working");
    replay(&lead, "post-tool-use-task-stop", Some(json!({"task_id": "alice"})));
    assert_eq!(code(&world, "alice"), "stopped");
}

#[test]
fn auto_close_cancels_an_idle_in_process_teammate() {
    let world = World::new();
    let lead = lead(&world);
    world.config("[agents]\nauto_close = true\nidle_after = \"1s\"");
    let alice = alice(&lead);
    alice.end("").ok();
    alice.send(CLEANER, "TeammateIdle", json!({"teammate_name": "alice"})).passes();
    wait_until("it is cancelled", || code(&world, "alice") == "cancelled");
    read(&alice).denied();
}

#[test]
fn an_unreadable_team_file_is_a_warning_and_no_failure() {
    let world = World::new();
    world.write("home/.claude/teams/a/config.json", "{\"na");
    world.write("home/.claude/teams/b/config.json", recorded("team-config-tmux").to_string());
    let status = world.mopup(&["agents", "status"]).ok();
    assert_eq!(status.stderr.matches("warning").count(), 1);
    status.says("is torn");
    assert_eq!(agent(&world, "erin")["team"], "b");
}
