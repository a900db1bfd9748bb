//! Which shell a background command is taken to be, and what ends its record.

use mopup_test_support::sim::*;
use mopup_test_support::{POSTER, Session, World};
use serde_json::{Value, json};

use crate::{agent, code};

fn monitor(id: &str, command: &str) -> Value {
    let mut call = Session::call("Monitor", json!({"command": command}));
    call["tool_response"] = json!({"taskId": id});
    call
}

fn shell(pid: u32, command: &str) -> Row {
    let script = format!("eval '{command}' && pwd -P >| /tmp/cwd");
    tool_shell(pid).with("command", json!(["bash", "-c", script])).with("ppid", CLIENT)
}

/// [`CLIENT`] has launched `command` as the monitor `tail`.
fn with_monitor(command: &str) -> Sim {
    let sim = Sim::new(&[]);
    sim.set_with(&[client(CLIENT), row(90, "hook").with("start", 5000)], json!({"self": 90}));
    sim.send(POSTER, "PostToolUse", monitor("tail", command));
    sim.world.wait_for_workers();
    sim
}

#[test]
fn a_monitor_is_the_one_shell_of_its_client_that_holds_its_command() {
    let sim = with_monitor("tail -f a.log");
    let (its, other) = (|pid| shell(pid, "tail -f a.log"), shell(69, "cargo build --release"));
    for (shells, expected, pid) in [
        (vec![its(60), other.clone()], "working", Some(60)),
        (vec![its(60), its(61)], "unknown", None),
        (vec![other], "unknown", None),
        (vec![its(60).env("CLAUDE_PID", 40)], "finished", None),
        (vec![its(60).with("start", 6000)], "finished", None),
        (vec![its(60).with("open_files", json!(["/another.output"]))], "finished", None),
        (vec![], "finished", None),
    ] {
        sim.set(&[vec![client(CLIENT)], shells].concat());
        let row = agent(&sim.world, "tail");
        assert_eq!((&row["code"], row["pid"].as_u64()), (&json!(expected), pid), "{row:#}");
    }
    sim.set(&[]);
    assert_eq!(code(&sim.world, "tail"), "with-parent");
    sim.set_with(&[], json!({"domain": "boot/container"}));
    assert_eq!(code(&sim.world, "tail"), "unknown");
}

#[test]
fn a_command_with_no_letter_in_it_is_found_in_no_shell() {
    let sim = with_monitor(":");
    sim.set(&[client(CLIENT), shell(60, ":")]);
    assert_eq!(code(&sim.world, "tail"), "unknown");
}

#[test]
fn only_a_task_stop_that_worked_or_the_main_agents_list_ends_a_record() {
    let world = World::new();
    let lead = world.session("lead", &world.root);
    let [stopped, interrupted] = ["stopped", "interrupted"].map(|id| lead.subagent(id));
    [&stopped, &interrupted].into_iter().for_each(|subagent| _ = subagent.start().ok());
    lead.send(POSTER, "PostToolUse", monitor("tail", "x")).passes();
    let codes = || ["tail", "stopped", "interrupted"].map(|id| code(&world, id));
    let on = |tool, id| Session::call(tool, json!({"task_id": id}));

    lead.send(POSTER, "PostToolUseFailure", on("TaskStop", "stopped")).passes();
    lead.send(POSTER, "PostToolUse", on("TaskOutput", "stopped")).passes();
    stopped.send(POSTER, "Stop", json!({"background_tasks": []})).passes();
    assert_eq!(codes(), ["unknown", "working", "working"]);

    lead.send(POSTER, "PostToolUse", on("TaskStop", "stopped")).passes();
    let only_commands = json!({"background_tasks": [{"id": "other", "type": "shell"}]});
    lead.send(POSTER, "Stop", only_commands).passes();
    interrupted.send(POSTER, "PostToolUse", monitor("later", "x")).passes();
    assert_eq!(codes()[..2], ["finished", "stopped"]);
    assert_eq!(world.journal("agent-ended").len(), 3);

    assert!(agent(&world, "tail")["ended_at"].is_number());
    let row = agent(&world, "later");
    assert_eq!(row["launched_by"], "interrupted");
    assert!(row["started_at"].is_number() && row["last_activity_at"] == row["started_at"]);
}

#[test]
fn a_subagent_that_its_parent_reports_as_completed_has_finished() {
    let world = World::new();
    let mut call = Session::call("Agent", json!({}));
    call["tool_response"] = json!({"agentId": "a1", "status": "completed"});
    world.session("lead", &world.root).send(POSTER, "PostToolUse", call).passes();
    assert_eq!(code(&world, "a1"), "finished");
}

#[test]
fn the_end_of_one_sessions_turn_says_nothing_of_anothers_commands() {
    let world = World::new();
    let [lead, other] = ["lead", "other"].map(|id| world.session(id, &world.root));
    lead.send(POSTER, "PostToolUse", monitor("tail", "x")).passes();
    other.send(POSTER, "Stop", json!({"background_tasks": []})).passes();
    assert_eq!(code(&world, "tail"), "unknown");
}
