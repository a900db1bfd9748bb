//! Sessions in real terminals.

use std::fs;

use mopup_os::{ProcessId, Terminal};
use mopup_test_support::wait_until;
use serde_json::Value;

use super::Stage;
use crate::sim::{WINDOWLESS, verdict_of};

/// Runs `command` in a terminal. Returns the process that stands for the window.
fn open(stage: &Stage, command: &str) -> ProcessId {
    stage.world.config("[reap]\nidle_after = \"0s\"");
    stage.orphan("window", &[&format!("terminal={command}"), "ready=window-pid"]);
    stage.ready("window-pid")
}

#[test]
fn a_closed_terminal_ends_the_wrapper_and_its_stuck_client_and_nothing_restarts() {
    let stage = Stage::new(&["window", "claude", "notes-mcp"]);
    let stuck = "./claude ignore-hup ignore-term defunct-child 'child=exec ./notes-mcp ignore-hup ready=server' ready=client spin";
    let window = open(
        &stage,
        &format!("trap '' HUP; echo $$ > wrapper; {stuck} || ./claude ready=restarted"),
    );
    let client = stage.ready("client");
    stage.status(&client, "interactive", "idle");
    stage.check(&[("client", "keep:open-window"), ("server", "keep:live-owner")]);

    stage.kill(&window);
    wait_until("the terminal is gone", || {
        stage.world.system().terminal(client.pid) == Terminal::None
    });
    for (kind, status, verdict) in [
        ("interactive", "busy", "likely:windowless-but-busy"),
        ("interactive", "waiting", "keep:not-idle"),
        ("bg", "idle", "keep:background-session"),
    ] {
        stage.status(&client, kind, status);
        stage.check(&[("client", verdict)]);
    }
    stage.status(&client, "interactive", "idle");
    stage.check(&[("wrapper", WINDOWLESS), ("client", WINDOWLESS), ("server", WINDOWLESS)]);
    assert_eq!(stage.world.journal("ended")[0]["details"]["killed"], 1);
    assert!(!stage.world.root.join("restarted").exists());
}

#[test]
fn a_client_whose_launcher_exited_stays_while_it_can_take_prompts() {
    let stage = Stage::new(&["window", "claude", "shell"]);
    let launched = ["ready=foreground", "own-group ready=background", "setsid ready=attached"];
    let launches = launched.map(|args| format!("./claude {args} &")).join(" ");
    open(&stage, &format!("({launches}); exec ./shell ready=prompt"));
    stage.ready("prompt");
    ["foreground", "background", "attached"]
        .iter()
        .for_each(|label| stage.status(&stage.ready(label), "interactive", "idle"));
    stage.check(&[
        ("foreground", "keep:open-window"),
        ("attached", "keep:open-window"),
        ("background", WINDOWLESS),
    ]);
}

#[test]
fn a_status_file_counts_only_if_it_is_from_this_machine_and_pid_namespace() {
    let stage = Stage::new(&["window", "claude"]);
    open(&stage, "exec ./claude ready=client");
    let client = stage.ready("client");
    stage.status(&client, "interactive", "idle");
    let path = stage.world.home.join(format!(".claude/sessions/{}.json", client.pid));
    let mut status: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();

    let machine = fs::read_to_string("/etc/machine-id").unwrap_or_default().trim().to_owned();
    let namespace = fs::read_link("/proc/self/ns/pid").unwrap().display().to_string();
    for (domain, counts) in [
        (format!("linux:{machine}:{namespace}"), true),
        (format!("linux::{namespace}"), true),
        // A machine with no id of its own cannot tell itself from another.
        (format!("linux:another:{namespace}"), machine.is_empty()),
        (format!("linux:{machine}:pid:[1]"), false),
        ("darwin".to_owned(), false),
        ("win32:desk".to_owned(), false),
    ] {
        status["pidDomain"] = domain.clone().into();
        stage.world.write(&path, status.to_string());
        let report = stage.world.mopup(&["reap", "--all", "--json"]).ok().json();
        assert_eq!(verdict_of(&report, client.pid) == "keep:open-window", counts, "{domain}");
    }
}
