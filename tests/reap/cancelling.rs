//! What is signalled when a command or a teammate is cancelled by name.

use mopup_os::Signal::{Kill, Term};
use mopup_test_support::{POSTER, Session};
use serde_json::json;

use crate::sim::*;

fn teammate(pid: u32) -> Row {
    row(pid, "claude --agent-id docs@crew --team-name crew --parent-session-id api")
}

/// A live client whose monitor `tail` is run by the shell 60, beside `rows`.
fn with_monitor(rows: &[Row]) -> Sim {
    let shell = tool_shell(60).with("ppid", CLIENT).with("open_files", json!(["/x/tail.output"]));
    let sim = Sim::new(&[&[client(CLIENT), shell], rows].concat());
    let mut call = Session::call("Monitor", json!({"command": "x", "description": "tail"}));
    call["tool_response"] = json!({"taskId": "tail"});
    sim.send(POSTER, "PostToolUse", call).passes();
    sim.world.wait_for_workers();
    sim
}

#[test]
fn a_cancelled_command_leaves_shared_daemons_and_jobs_under_nohup_or_setsid() {
    let sim = with_monitor(&[
        job(61, "make").under(60),
        job(62, "sccache").under(60),
        job(63, "./train").under(60).with("nohup", true),
        job(64, "./serve").under(60).with("session", 64),
    ]);
    sim.world.mopup(&["agents", "cancel", "tail"]).ok();
    assert_eq!(sim.signalled(), [60, 61]);
    assert_eq!(sim.world.journal("cancelled")[0]["details"]["by_signal"], true);
}

#[test]
fn only_force_cancels_what_is_marked() {
    let sim = with_monitor(&[]);
    sim.world.mopup(&["keep", "60"]).ok();
    sim.world.mopup(&["agents", "cancel", "tail"]).exits(1).says("marked by `mopup keep`");
    assert_eq!(sim.signals(), []);
    sim.world.mopup(&["agents", "cancel", "tail", "--force"]).ok();
    assert_eq!(sim.signalled(), [60]);
}

#[test]
fn a_pass_journals_the_end_of_a_command_whose_shell_has_gone() {
    let sim = with_monitor(&[]);
    sim.set(&[client(CLIENT)]);
    sim.world.config("");
    sim.world.mopup(&["reap", "--scheduled"]).ok();
    let [ending] = sim.world.journal("agent-ended").try_into().unwrap();
    assert_eq!(ending["details"]["id"], "tail");
}

#[test]
fn a_teammate_that_replaced_its_namesake_goes_with_its_commands_but_not_what_they_set_apart() {
    let sim = Sim::new(&[teammate(40)]);
    sim.enter(40, "first");
    sim.set(&[
        teammate(CLIENT),
        tool_shell(60).with("ppid", CLIENT),
        job(61, "./serve").under(60).with("session", 61),
    ]);
    sim.enter(CLIENT, "second");
    sim.world.mopup(&["agents", "cancel", "docs", "--force"]).ok().says("by signal");
    assert_eq!(sim.signalled(), [CLIENT, 60]);
}

#[test]
fn a_cancelled_command_takes_its_headless_agent_along_and_leaves_what_is_not_ours() {
    let sim = with_monitor(&[
        job(61, "claude -p review").under(60),
        job(62, "make").under(60).with("same_user", "no"),
        job(63, "make").under(60).with("same_namespace", "no"),
    ]);
    sim.world.mopup(&["agents", "cancel", "tail"]).ok();
    assert_eq!(sim.signalled(), [60, 61]);
}

#[test]
fn a_cancelled_command_leaves_a_session_that_it_opened_unless_that_is_headless() {
    let sim = with_monitor(&[
        job(61, "claude -p review").under(60),
        server(62, "notes-mcp").under(61).env("CLAUDE_CODE_MESSAGING_SOCKET", "/s/61.sock"),
        job(70, "./renamed-client").under(60),
        job(80, "make").under(60).env("CLAUDE_PID", 40),
        client(40),
    ]);
    sim.status(61, json!({"entrypoint": "sdk-cli"})).status(70, json!({}));
    sim.world.mopup(&["agents", "cancel", "tail"]).ok();
    assert_eq!(sim.signalled(), [60, 61, 62]);
}

#[test]
fn a_command_that_survives_its_cancellation_is_reported() {
    let sim = with_monitor(&[job(61, "make")
        .under(60)
        .with("on_term", "ignore")
        .with("on_kill", "ignore")]);
    sim.world.mopup(&["agents", "cancel", "tail"]).exits(1).says("61 is still running");
    assert_eq!(sim.signals(), [(60, Term), (61, Term), (61, Kill)]);
}

#[cfg(unix)]
#[test]
fn a_stranger_that_takes_a_cancelled_commands_pid_is_left_alone() {
    let sim = with_monitor(&[]);
    // This list is read after the scan in which the command's tree is judged.
    let list = sim.world.state().join("reaper/ending.json");
    let empty = r#"{"version": 1, "condemned": []}"#;
    let reuse = || sim.set(&[client(CLIENT), row(60, "editor").with("start", 2000)]);
    crate::pause::while_reading(&sim.world, &["agents", "cancel", "tail"], (&list, empty), reuse)
        .ok();
    assert_eq!(sim.signals(), []);
}

#[cfg(unix)]
#[test]
fn a_namesake_that_replaces_the_chosen_teammate_is_left_alone() {
    let sim = Sim::new(&[teammate(40)]);
    sim.enter(40, "first");
    // Its status file is read after the scan in which it is chosen.
    let status = sim.world.home.join(".claude/sessions/40.json");
    let args = ["agents", "cancel", "40", "--force"];
    let replace = || {
        sim.set(&[teammate(CLIENT)]);
        sim.send_as(CLIENT, "second", POSTER, "SessionStart", json!({}));
    };
    crate::pause::while_reading(&sim.world, &args, (&status, "{}"), replace).ok().says("skipped");
    assert_eq!(sim.signals(), []);
}
