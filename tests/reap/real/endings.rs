//! What can go wrong between the verdict and the last signal.

use std::process::Stdio;

use mopup_test_support::{RunExt, wait_until};

use super::Stage;
use crate::sim::HELPER;

#[test]
fn a_tree_that_forks_while_it_is_being_ended_goes_whole() {
    for behaviour in ["fork-for-ever-on-term", "fork-and-exit-on-term"] {
        let stage = Stage::new(&["claude", "notes-mcp"]);
        let client =
            stage.client("client", &[&format!("./notes-mcp own-group {behaviour} ready=server")]);
        stage.ready("server");
        stage.kill(&client);
        stage.check(&[("server", HELPER)]);
        assert_eq!(stage.world.processes(), [], "{behaviour}");
        assert!(stage.world.journal("ended")[0]["details"]["processes"].as_u64() > Some(1));
    }
}

#[test]
fn the_next_pass_finishes_one_that_was_killed_half_way() {
    let stage = Stage::new(&["claude", "notes-mcp", "worker"]);
    // Once its parent is dead, nothing about the worker itself shows whose it was.
    stage
        .world
        .write("bare", "exec env -i MOPUP_SCOPE=$MOPUP_SCOPE ./worker ignore-term ready=stubborn");
    let client = stage.client("client", &["./notes-mcp 'child=. ./bare' ready=server"]);
    let (server, _) = (stage.ready("server"), stage.ready("stubborn"));
    stage.kill(&client);
    let mut pass =
        stage.world.command("mopup").args(["reap", "--yes"]).stdout(Stdio::null()).spawn().unwrap();
    wait_until("the pass has sent TERM", || !stage.is_alive(&server));
    stage.kill(&stage.world.system().identify(pass.id()).unwrap().unwrap());
    pass.wait().unwrap();
    stage.check(&[("stubborn", "abandoned:unfinished")]);
    assert!(!stage.world.state().join("reaper/ending.json").exists());
}

/// Runs `script` as the first process of a new PID namespace.
fn in_namespace(stage: &Stage, script: &str) -> std::process::Command {
    let mut unshare = stage.world.command("unshare");
    unshare.args([
        "--user",
        "--map-root-user",
        "--pid",
        "--fork",
        "--kill-child",
        "--mount-proc",
        "sh",
        "-ec",
        script,
    ]);
    unshare
}

/// The list of endings is read once during the scan and once just before the signals. As a named
/// pipe, it holds the pass at the second point while the victim is swapped for its twin.
const REUSE: &str = r#"
    start() {
        CLAUDE_CODE_MESSAGING_SOCKET=/9999.sock CLAUDE_PROJECT_DIR=/ ./notes-mcp ready=server >/dev/null 2>&1 &
        until [ -s server ]; do kill -0 $!; sleep 0.05; done
        rm server
    }
    list=$MOPUP_HOME/state/reaper/ending.json
    mkdir -p "${list%/*}"
    mkfifo "$list" second
    start; victim=$!
    mopup reap --yes --json & pass=$!
    exec 3>"$list"; mv second "$list"; echo '{"version":1,"condemned":[]}' >&3; exec 3>&-
    exec 3>"$list"
    kill -KILL $victim; wait $victim || true
    sleep 0.05
    echo $((victim - 1)) > /proc/sys/kernel/ns_last_pid
    start 3>&-; [ $! = $victim ]
    echo '{"version":1,"condemned":[]}' >&3; exec 3>&-
    wait $pass
    grep -q 'State:.S' /proc/$victim/status
"#;

#[test]
#[ignore = "needs unshare and user namespaces"]
fn a_twin_on_a_pid_reused_between_scan_and_signal_survives() {
    let stage = Stage::new(&["notes-mcp"]);
    let report = in_namespace(&stage, REUSE).run().ok().json();
    assert_eq!(report["trees"][0]["verdict"], "abandoned");
    assert_eq!(report["freed_bytes"], 0);
}

#[test]
#[ignore = "needs unshare and user namespaces"]
fn a_server_in_another_pid_namespace_stays() {
    let stage = Stage::new(&["notes-mcp"]);
    let script = "CLAUDE_CODE_MESSAGING_SOCKET=/4194303.sock CLAUDE_PROJECT_DIR=/ ./notes-mcp ready=server; exit";
    let mut container = in_namespace(&stage, script).spawn().unwrap();
    stage.number("server");
    let server = stage
        .world
        .processes()
        .into_iter()
        .find(|process| process.argv[0] == "./notes-mcp")
        .unwrap()
        .id;
    let report = stage.world.mopup(&["reap", "--all", "--yes", "--likely", "--json"]).ok().json();
    assert_eq!(crate::sim::verdict_of(&report, server.pid), "keep:other-namespace");
    assert!(stage.is_alive(&server));
    stage.kill(&stage.world.system().identify(container.id()).unwrap().unwrap());
    container.wait().unwrap();
}
