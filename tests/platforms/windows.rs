//! Tables in the shape of Windows: nobody adopts an orphan, so its parent's pid is dead or reused.

use serde_json::json;

use crate::sim::*;

const NODE: &str = r"C:\Program Files\nodejs\node.exe";
const NPX: &str = r"C:\Program Files\nodejs\node_modules\npm\bin\npx-cli.js";
const SERVER: &str =
    r"C:\Users\A\AppData\Local\npm-cache\_npx\1\node_modules\chroma-mcp\dist\index.js";

fn program(pid: u32, ppid: u32, words: &[&str]) -> Row {
    row(pid, "")
        .with("command", json!(words))
        .with("ppid", ppid)
        .with("group", 0)
        .with("session", 0)
        .with("terminal", "unsupported")
}

/// The socket is a named pipe here, whose name does not give the client's pid.
fn of_server(row: Row) -> Row {
    row.server_tags().env("CLAUDE_CODE_MESSAGING_SOCKET", r"\\.\pipe\LOCAL\cc-msg-0123abcd")
}

/// `npx chroma-mcp` as it is started there, with its console host. Pids 60 to 68 would end.
fn chain(parent: u32, stdin: &str) -> Vec<Row> {
    let links = json!({"stdin": stdin});
    [
        program(60, parent, &[r"C:\Windows\system32\cmd.exe", "/d", "/s", "/c", "npx chroma-mcp"]),
        program(64, 60, &[NODE, NPX, "chroma-mcp"]),
        program(68, 64, &[NODE, SERVER]),
        program(72, 60, &[r"\??\C:\Windows\system32\conhost.exe", "0x4"]),
    ]
    .map(|row| row.with("links", links.clone()))
    .into()
}

fn whole_chain(verdict: &str) -> Vec<(u32, &str)> {
    vec![(60, verdict), (64, verdict), (68, verdict)]
}

#[test]
fn an_orphan_is_found_whether_its_parents_pid_is_dead_or_reused() {
    let orphan = whole_chain("abandoned:stdin-closed");
    check(&chain(40, "closed"), &orphan);
    let stranger = program(40, 4, &["claude.exe"]).with("start", 2000);
    check(&[chain(40, "closed"), vec![stranger.clone()]].concat(), &orphan);
    let parent = stranger.with("start", 500);
    check(&[chain(40, "closed"), vec![parent]].concat(), &whole_chain("keep:live-owner"));
}

#[test]
fn an_older_program_that_names_a_reused_pid_is_not_ended_with_it() {
    let elder = program(80, 60, &[r"C:\tools\backup.exe"]).with("start", 10);
    let mut expected = whole_chain("abandoned:stdin-closed");
    expected.push((80, "keep:no-signature"));
    check(&[chain(40, "closed"), vec![elder]].concat(), &expected);
}

#[test]
fn what_git_bash_runs_has_a_dead_parent_from_birth_and_stays() {
    let vite = |pid| {
        program(pid, 40, &[NODE, r"C:\app\node_modules\vite\bin\vite.js"])
            .with("age_secs", 99 * HOUR)
    };
    let rows = [
        program(CLIENT, 4, &["claude.exe"]).with("terminal", "attached"),
        vite(60).tool_tags(),
        vite(64).with("terminal", "attached"),
        vite(68),
    ];
    Sim::new(&rows).status(CLIENT, json!({})).check(&[
        (60, "keep:live-owner"),
        (64, "keep:in-terminal"),
        (68, "likely:orphan"),
    ]);
}

#[test]
fn a_dead_clients_server_ends_and_a_daemon_that_it_started_stays() {
    let servers = |stdin| chain(CLIENT, stdin).into_iter().map(of_server).collect::<Vec<_>>();
    let daemon = of_server(program(80, 44, &[r"C:\tools\database.exe"]));
    let sim = Sim::new(&[servers("open"), vec![program(CLIENT, 4, &["claude.exe"])]].concat());
    sim.record();
    sim.set(&[servers("closed"), vec![daemon]].concat());
    sim.check(&[whole_chain(HELPER), vec![(80, "keep:may-be-work")]].concat());
}

#[test]
fn a_status_file_may_give_the_start_under_its_other_name() {
    let sim = Sim::new(&[program(CLIENT, 4, &["claude.exe"])]);
    let background = |start| json!({"kind": "bg", "procStart": null, "procStartFt": start});
    sim.status(CLIENT, background("1000")).check(&[(CLIENT, "keep:background-session")]);
    sim.status(CLIENT, background("999")).check(&[(CLIENT, "keep:client")]);
}

#[test]
fn a_session_is_ended_if_its_console_is_gone_and_likely_if_only_its_shell_or_terminal_is() {
    let client = |pid, shell| {
        program(pid, shell, &["claude.exe"])
            .with("terminal", "attached")
            .with("age_secs", 99 * HOUR)
    };
    let shell = |pid| program(pid, 4, &["pwsh.exe"]).with("start", 10);
    let sim = Sim::new(&[]);
    sim.world.config("[reap]\nlikely = true");
    let set = |rows: &[Row]| sim.set_with(rows, json!({"domain": "absolute/windows"}));
    set(&[shell(8), shell(12), client(20, 8), client(24, 12)]);
    [20, 24].into_iter().for_each(|pid| sim.enter(pid, &format!("session-{pid}")));
    set(&[
        shell(8),
        client(20, 8),
        client(24, 12),
        client(28, 8).with("lost_terminal", true),
        client(32, 8).with("lost_terminal", true),
        client(36, 8).with("terminal", "none"),
    ]);
    [20, 24, 28, 36].into_iter().for_each(|pid| _ = sim.status(pid, json!({})));
    sim.status(32, json!({"status": "busy"}));
    sim.world.mopup(&["reap", "--scheduled"]).ok();
    assert_eq!(sim.signalled(), [36]);
    let report = sim.world.mopup(&["reap", "--all", "--json"]).ok().json();
    let (open, likely) = ("keep:open-window", "likely:orphan");
    assert_eq!([20, 24, 28, 32].map(|pid| verdict_of(&report, pid)), [open, likely, likely, open]);

    let review = sim.world.mopup(&["review", "--json"]).ok().json();
    sim.world.mopup(&["review", "--abandon", review["items"][0]["id"].as_str().unwrap()]).ok();
    assert_eq!(sim.signalled().len(), 2);
}
