//! Background commands and monitors.

use mopup_test_support::{POSTER, Session, World, wait_until};
use serde_json::json;

use crate::{agent, code};

/// Runs `command` as the client runs a monitor, and tells the poster. It is the returned session's "client".
fn monitor<'w>(lead: &Session<'w>, id: &str, command: &str) -> Session<'w> {
    let script = format!("eval '{command}' && pwd -P >| /dev/null");
    let shell = lead.with_client_running(lead.command("setsid").args(["sh", "-c", &script]));
    wait_until("it runs", || {
        let table = lead.world.system().scan().unwrap();
        table.descendants(shell.client_pid()).iter().any(|below| below.name == "sleep")
    });
    let mut call = Session::call("Monitor", json!({"command": command, "description": id}));
    call["tool_response"] = json!({"taskId": id});
    lead.send(POSTER, "PostToolUse", call).passes();
    // The next shell must be younger than that hook, and start times have a coarse grain.
    std::thread::sleep(std::time::Duration::from_millis(30));
    shell
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs setsid")]
fn cancelling_a_command_ends_its_tree_and_not_its_twin() {
    let world = World::new();
    let lead = world.session("lead", &world.root).with_client();
    lead.start().ok();
    let command = "trap \"\" TERM; TOKEN=hunter2 sleep 600";
    let [first, second] = ["first", "second"].map(|id| monitor(&lead, id, command));
    assert_eq!(agent(&world, "first")["pid"], first.client_pid());
    assert_eq!(agent(&world, "second")["pid"], second.client_pid());

    world.mopup(&["agents", "cancel", "second"]).ok().says("by signal");
    world.mopup(&["agents", "cancel", "second"]).ok().says("skipped");
    let sleepers = world.processes().into_iter().filter(|target| target.argv[0] == "sleep");
    assert_eq!(sleepers.count(), 1);
    assert_eq!([code(&world, "first"), code(&world, "second")], ["working", "cancelled"]);
    let mut search = world.command("grep");
    assert_eq!(
        search.args(["-rq", "hunter2"]).arg(world.state()).status().unwrap().code(),
        Some(1)
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs setsid")]
fn a_command_that_has_finished_is_skipped_and_its_ending_journalled() {
    let world = World::new();
    let lead = world.session("lead", &world.root).with_client();
    lead.start().ok();
    let [running, finished] = ["running", "finished"].map(|id| monitor(&lead, id, "sleep 600"));
    finished.crash();
    world.mopup(&["agents", "cancel", "finished"]).ok().says("skipped");
    let listed = json!({"background_tasks": [{"id": "running", "type": "monitor"}]});
    lead.send(POSTER, "Stop", listed).passes();
    let [ending] = world.journal("agent-ended").try_into().unwrap();
    assert_eq!(ending["details"]["id"], "finished");
    assert_eq!(agent(&world, "running")["pid"], running.client_pid());
}
