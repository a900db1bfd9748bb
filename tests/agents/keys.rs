//! Where keys may go, and when signals follow.

use mopup_os::simulated::recorded_signals;
use mopup_test_support::{RunExt, World, wait_until};
use serde_json::json;

use crate::team::{LATER, STAND_IN, Team};
use crate::{agent, code};

#[test]
#[ignore = "needs tmux"]
fn a_pane_that_now_holds_something_else_gets_no_keys() {
    let world = World::new();
    let team = Team::new(&world);
    let api = team.mate("api");
    api.stop(json!({}));
    world.set_clock(LATER);
    assert_eq!(code(&world, "api"), "idle");
    let keys = format!("KEYS={}", world.root.join("api.keys").display());
    team.tmux(&["respawn-pane", "-k", "-t", &api.pane, "env", &keys, STAND_IN]);
    wait_until("the pane has its new program", || {
        !api.is_alive() && team.tmux(&["capture-pane", "-p", "-t", &api.pane]).contains('❯')
    });
    team.lead.crash();

    world.mopup(&["agents", "cancel", "api", "--force"]).ok().says("skipped");
    team.pass();
    team.tmux(&["send-keys", "-t", &api.pane, "."]);
    wait_until("the program has had every key", || api.keys().ends_with('.'));
    assert_eq!(api.keys(), ".");
}

#[test]
#[ignore = "needs tmux"]
fn a_claim_to_a_pane_is_not_enough() {
    let world = World::new();
    let team = Team::new(&world);
    let (api, docs) = (team.mate("api"), team.mate("docs"));
    // One is in another pane than its file says. One has only inherited a pane's variables.
    api.set("tmuxPaneId", docs.pane.as_str());
    docs.set("name", "outside");
    let mut outside = world.command("sh");
    outside.args(["-c", "read -r _", "--agent-id", "outside@crew", "--team-name", "crew"]);
    outside.env("TMUX", format!("{},1,0", team.socket().display())).env("TMUX_PANE", &docs.pane);
    let outside = team.lead.with_client_running(outside.stdin(std::process::Stdio::piped()));
    team.lead.crash();
    world.set_clock(LATER);

    world.mopup(&["agents", "cancel", "api", "--force"]).exits(1).says("not in the pane");
    world.mopup(&["agents", "cancel", "outside", "--force"]).exits(1).says("no pane");
    team.pass();
    assert_eq!(agent(&world, "outside")["pid"], outside.client_pid());
    api.assert_untouched();
    docs.assert_untouched();
}

#[test]
#[ignore = "needs tmux"]
fn nothing_is_typed_over_a_person_even_on_request() {
    let world = World::new();
    let team = Team::new(&world);
    let [copy, shared, draft] = ["copy", "shared", "draft"].map(|name| team.mate(name));
    let asking = team.mate_with("asking", "asking", &[]);
    let behind =
        team.mate_with("behind", "obedient", &["bash", "-mc", "\"$@\"; read -r _", "bash"]);
    // With no job control, it stays its terminal's foreground job when it is stopped.
    let paused = team.mate_with("paused", "obedient", &["bash", "-c", "\"$@\"; :", "bash"]);
    team.tmux(&["copy-mode", "-t", &copy.pane]);
    team.tmux(&["set-option", "-w", "-t", &shared.pane, "synchronize-panes", "on"]);
    team.tmux(&["send-keys", "-t", &draft.pane, "-l", "do not "]);
    for stopped in [&behind, &paused] {
        world.command("kill").args(["-STOP", &stopped.process.pid.to_string()]).run().ok();
    }
    wait_until("the draft is on screen", || code(&world, "draft") == "in-use");
    team.lead.crash();

    for (mate, cause) in [
        (&copy, "copy mode"),
        (&shared, "shares keys"),
        (&asking, "question"),
        (&behind, "in front"),
        (&paused, "in front"),
    ] {
        world.mopup(&["agents", "cancel", &mate.name]).exits(1).says(cause);
        mate.assert_untouched();
    }
    world.mopup(&["agents", "cancel", "draft"]).exits(1).says("unsent text");
    world.mopup(&["agents", "cancel", "draft", "--force"]).ok().says("by signal");
    assert!(!draft.is_alive() && draft.keys() == "do not ");
}

#[test]
#[ignore = "needs tmux"]
fn a_teammate_that_ignores_exit_is_signalled_only_by_force() {
    let world = World::new();
    let team = Team::new(&world);
    let deaf = team.mate_with("deaf", "deaf", &[]);
    world.set_clock(LATER);
    world.mopup(&["agents", "cleanup", "--yes"]).exits(1).says("did not exit");
    assert!(deaf.is_alive() && deaf.keys() == "exit<Enter>");
    world.mopup(&["agents", "cleanup", "--yes", "--force"]).ok().says("by signal");
    assert!(!deaf.is_alive());
}

#[test]
#[ignore = "needs tmux"]
fn a_dead_leads_teammate_that_ignores_exit_is_killed_and_leaves_no_dead_pane() {
    let world = World::new();
    let team = Team::new(&world);
    let (deaf, busy) = (team.mate_with("deaf", "deaf", &[]), team.mate("busy"));
    team.tmux(&["set-option", "-g", "remain-on-exit", "on"]);
    busy.set("isActive", true);
    team.lead.crash();
    world.set_clock(LATER);
    team.pass();
    assert!(!deaf.is_alive() && deaf.keys() == "exit<Enter>");
    assert_eq!(team.tmux(&["list-panes", "-a", "-F", "#{pane_id}"]), busy.pane);
}

#[test]
#[ignore = "needs tmux"]
fn no_keys_go_outside_the_scope_nor_without_tmux_nor_from_a_simulated_table() {
    let world = World::new();
    let team = Team::new(&world);
    let api = team.mate("api");
    team.lead.crash();
    world.set_clock(LATER);
    assert_eq!(code(&world, "api"), "idle");
    let row = json!({
        "pid": api.process.pid, "ppid": 1, "terminal": "foreground",
        "command": "claude --agent-id api@crew --team-name crew",
        "env": {"TMUX": format!("{},1,0", team.socket().display())},
    });
    let table = world.write("table.json", json!({"processes": [row]}).to_string());
    for (name, value, cause) in [
        ("MOPUP_SCOPE", "another", "outside MOPUP_SCOPE"),
        ("PATH", "/nowhere", "tmux could not start"),
        ("MOPUP_PROCESS_TABLE", table.to_str().unwrap(), "simulated"),
    ] {
        let mopup = |args: &[&str]| world.command("mopup").env(name, value).args(args).run();
        mopup(&["agents", "cancel", "api", "--force"]).exits(1).says(cause);
        mopup(&["agents", "cleanup", "--yes", "--force"]).ok().says(cause);
        api.assert_untouched();
    }
    assert!(recorded_signals(&table).is_empty());
}

/// A pass may close the teammate of a dead lead unasked, so the reaper's guards hold.
#[test]
#[ignore = "needs tmux"]
fn a_stuck_teammate_is_not_signalled_unasked_while_its_job_works_or_is_in_use() {
    let serve = "import socket, time; server = socket.create_server(('127.0.0.1', 0)); \
        print(server.getsockname()[1], flush=True); call = server.accept(); time.sleep(600)";
    for (job, reason) in [
        ("sh -c 'echo 0; while :; do :; done'", "still computing or writing"),
        (&format!("python3 -c \"{serve}\""), "connected"),
    ] {
        let world = World::new();
        let team = Team::new(&world);
        let start = format!("{job} </dev/null >{}/port & exec \"$@\"", world.root.display());
        let deaf = team.mate_with("deaf", "deaf", &["sh", "-c", &start, "sh"]);
        let port =
            || std::fs::read_to_string(world.root.join("port")).ok()?.trim().parse::<u16>().ok();
        wait_until("the job", || port().is_some());
        let _user = std::net::TcpStream::connect(("127.0.0.1", port().unwrap()));
        team.lead.crash();
        world.set_clock(LATER);
        team.pass();
        assert!(deaf.is_alive());
        assert!(world.journal("cancel-failed")[0]["reason"].as_str().unwrap().contains(reason));
        world.mopup(&["agents", "cancel", "deaf", "--force"]).ok().says("by signal");
        assert!(!deaf.is_alive());
    }
}
