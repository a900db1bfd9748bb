//! Situations from people's machines: first what must be ended, then what must be kept.

use std::time::Duration;

use mopup_os::Signal::{Kill, Term};
use mopup_test_support::POSTER;
use serde_json::json;

use crate::sim::*;

#[test]
fn a_dead_clients_chain_ends_whole_and_a_live_clients_stays() {
    let chain = |parent| {
        vec![
            server(60, "npm exec chrome-devtools-mcp").with("ppid", parent),
            row(61, "node /x/.bin/chrome-devtools-mcp").server_tags().under(60),
            row(62, "node /x/watchdog.js").server_tags().under(61),
        ]
    };
    check(&chain(1), &[(60, HELPER), (61, HELPER), (62, HELPER)]);
    let sim =
        Sim::new(&[chain(CLIENT), vec![client(CLIENT).with("terminal", "foreground")]].concat());
    sim.status(CLIENT, json!({})).check(&[(60, "keep:live-owner"), (62, "keep:live-owner")]);
}

#[test]
fn a_small_server_under_the_user_manager_ends_and_a_service_beside_it_stays() {
    let rows = [
        row(10, "/usr/lib/systemd/systemd --user"),
        server(60, "uvx chroma-mcp").with("ppid", 10).with("memory_mb", 0),
        row(61, "uv tool run chroma-mcp").under(60),
        row(62, "python /v/bin/chroma-mcp").under(61),
        row(70, "uvx chroma-mcp")
            .with("ppid", 10)
            .with("service", "chroma.service")
            .with("links", json!({"stdin": "closed"})),
    ];
    check(
        &rows,
        &[(60, HELPER), (61, HELPER), (62, HELPER), (70, "keep:service"), (10, "keep:init")],
    );
}

#[test]
fn under_wsl_a_drifting_clock_changes_nothing_and_the_adopter_is_not_signalled() {
    let relay = row(10, "/init").with("name", "Relay(11)");
    let helper = row(60, "helper").with("env", json!(null));
    let sim =
        Sim::new(&[relay.clone(), client(CLIENT).with("ppid", 10), helper.clone().under(CLIENT)]);
    sim.record();
    sim.set(&[
        relay,
        helper.with("ppid", 10).with("age_secs", 7).with("links", json!({"stdin": "closed"})),
    ]);
    sim.world.set_clock(Duration::from_secs(1234));
    sim.check(&[(60, HELPER), (10, "keep:init")]);
}

#[test]
fn a_restarting_wrapper_is_ended_before_its_windowless_client() {
    let wrapper = row(90, "").with("command", json!(["bash", "-c", "claude --resume S || claude"]));
    let sim = Sim::new(&[wrapper, client(40).under(90)]);
    sim.status(40, json!({})).check(&[(90, WINDOWLESS), (40, WINDOWLESS)]);
    assert_eq!(sim.signals(), [(90, Term), (40, Term)]);
}

#[test]
fn a_client_that_is_a_containers_first_process_stays() {
    let sim = Sim::new(&[client(1).with("ppid", 0), client(40).with("same_namespace", "no")]);
    sim.status(1, json!({}))
        .status(40, json!({}))
        .check(&[(1, "keep:init"), (40, "keep:other-namespace")]);
}

#[test]
fn a_browser_daemon_ends_only_once_its_owner_is_dead_and_the_users_chrome_stays() {
    let rows = vec![
        job(60, "node /x/node_modules/agent-browser/dist/daemon.js"),
        row(61, "/opt/chrome --headless --user-data-dir=/tmp/playwright_x")
            .tool_tags()
            .with("ppid", 60),
        row(62, "/opt/chrome --type=renderer").under(61),
        row(70, "/opt/chrome"),
        job(71, "/opt/chrome https://example.org"),
    ];
    check(
        &[rows.clone(), vec![client(CLIENT)]].concat(),
        &[(60, "keep:live-owner"), (62, "keep:live-owner")],
    );
    let ended = "abandoned:detached-helper";
    check(
        &rows,
        &[
            (60, ended),
            (61, ended),
            (62, ended),
            (70, "keep:application"),
            (71, "keep:application"),
        ],
    );
}

#[test]
fn a_spinning_client_that_ignores_term_is_killed_if_idle_and_asked_about_if_busy() {
    let stuck =
        client(40).with("computing", true).with("on_term", "ignore").with("on_kill", "defunct");
    let rows = [stuck, row(41, "git").under(40).with("state", "defunct")];
    let sim = Sim::new(&rows);
    let report = sim.status(40, json!({})).check(&[(40, WINDOWLESS)]);
    assert_eq!(sim.signals(), [(40, Term), (40, Kill)]);
    assert_eq!(tree_of(&report, 40)["died"], true);

    let sim = Sim::new(&rows);
    sim.world.config("[reap]\nlikely = true");
    sim.status(40, json!({"status": "busy"})).check(&[(40, "likely:windowless-but-busy")]);
    sim.world.mopup(&["reap", "--scheduled"]).ok();
    assert_eq!(sim.signals(), []);
}

#[test]
fn a_dev_server_in_a_deleted_folder_ends_with_its_port_named_and_a_shell_there_stays() {
    let sim = Sim::new(&[
        job(60, "npm run dev").with("cwd", "/no/such/folder"),
        row(61, "node /x/.bin/next dev").under(60).with("links", json!({"ports": [3000]})),
        row(70, "-zsh").with("cwd", "/no/such/folder").with("terminal", "foreground"),
    ]);
    sim.world.mopup(&["reap"]).ok().says("3000");
    sim.check(&[
        (60, "abandoned:folder-deleted"),
        (61, "abandoned:folder-deleted"),
        (70, "keep:no-signature"),
    ]);
    assert!(sim.world.journal("ended")[0]["reason"].as_str().unwrap().contains("port 3000"));
}

#[test]
fn a_dead_leads_teammates_are_not_the_reapers_to_end() {
    // They inherit the lead's messaging socket, through the tmux server that it started.
    let of_lead = |row: Row| row.env("CLAUDE_CODE_MESSAGING_SOCKET", format!("/s/{CLIENT}.sock"));
    let sim = Sim::new(&[
        of_lead(row(60, "tmux -L claude-swarm-50 new-session")),
        of_lead(row(61, "claude --agent-id api@team --team-name team"))
            .with("ppid", 60)
            .with("terminal", "foreground"),
    ]);
    sim.check(&[(60, "keep:multiplexer"), (61, "keep:multiplexer")]);
}

#[test]
fn a_word_in_an_argument_is_no_evidence_nor_is_cpu_use_nor_a_shared_group() {
    let innocent = |pid, command| {
        row(pid, command).with("group", 60).with("links", json!({"stdin": "closed"}))
    };
    let rows = [
        server(60, "notes-mcp"),
        innocent(70, "pytest /tmp/claude-501/x/test_a.py"),
        innocent(71, "tail -f mcp-server.log"),
        innocent(72, "vim mcp-server.ts"),
        innocent(73, "python train.py --model gemini").with("computing", true),
    ];
    let none = "keep:no-signature";
    check(&rows, &[(60, HELPER), (70, none), (71, none), (72, "keep:editor"), (73, none)]);
}

#[test]
fn a_launch_agents_headless_client_stays() {
    let rows = [
        row(1, "/sbin/launchd").with("ppid", 0),
        row(40, "claude -p report").with("service", "org.example.report"),
        row(41, "claude -p report"),
    ];
    Sim::new(&rows)
        .status(40, json!({"entrypoint": "sdk-cli"}))
        .check(&[(40, "keep:service"), (41, "likely:orphan")]);
}

#[test]
fn a_program_older_than_its_supposed_parent_is_not_in_that_tree() {
    let rows = [
        server(60, "notes-mcp").with("start", 1400),
        row(70, "backup.exe").under(60).with("start", 900),
        row(71, "worker.exe").under(60).with("start", 1500),
    ];
    check(&rows, &[(60, HELPER), (71, HELPER), (70, "keep:no-signature")]);
}

#[test]
fn shared_daemons_outlive_the_session_that_started_them() {
    let daemons = [
        "sccache",
        "java -cp g.jar org.gradle.launcher.daemon.bootstrap.GradleDaemon 8.5",
        "git fsmonitor--daemon run --detach",
        "ssh-agent",
        "gpg-agent --daemon",
        "adb -L tcp:5037 fork-server server",
        "watchman --foreground",
    ];
    let (mut rows, mut expected) = (vec![server(60, "notes-mcp")], vec![(60, HELPER)]);
    for (pid, command) in (100..).step_by(3).zip(daemons) {
        rows.extend([job(pid, command), server(pid + 1, command), row(pid + 2, command).under(60)]);
        expected.extend((pid..pid + 3).map(|pid| (pid, "keep:daemon")));
    }
    check(&rows, &expected);
}

#[test]
fn background_sessions_are_listed_and_stay() {
    let sim = Sim::new(&[
        row(38, "claude daemon run"),
        row(39, "claude --bg-pty-host").under(38),
        client(40).under(39),
    ]);
    sim.status(40, json!({"kind": "bg"}));
    sim.world.mopup(&["reap"]).ok().says("background session");
    sim.check(&[(38, "keep:daemon"), (39, "keep:daemon"), (40, "keep:background-session")]);
}

#[test]
fn a_client_whose_launcher_exited_stays_while_it_is_the_foreground_job() {
    let sim = Sim::new(&[
        client(40).with("terminal", "foreground"),
        client(41).with("terminal", "background"),
    ]);
    sim.status(40, json!({}))
        .status(41, json!({}))
        .check(&[(40, "keep:open-window"), (41, WINDOWLESS)]);
}

#[test]
fn silence_is_not_idleness() {
    let sim = Sim::new(&[client(40), client(41), client(42), client(CLIENT)]);
    sim.status(40, json!({"status": "busy", "statusUpdatedAt": ms_ago(HOUR)}));
    sim.status(41, json!({"status": "waiting"}))
        .status(42, json!({"status": "shell"}))
        .status(CLIENT, json!({}));
    sim.send(POSTER, "Stop", json!({"session_crons": [{"id": "a"}]}));
    sim.check(&[
        (40, "keep:not-idle"),
        (41, "keep:not-idle"),
        (42, "keep:not-idle"),
        (CLIENT, "keep:has-crons"),
    ]);
}

#[test]
fn a_container_is_never_stopped_nor_counted_as_freed() {
    let docker = |pid| server(pid, "docker run -i mcp-server-git").with("memory_mb", 900);
    let rows = [docker(60), server(61, "sh -c wrapper"), docker(62).under(61)];
    let report = check(&rows, &[(60, "keep:container"), (61, HELPER), (62, "keep:container")]);
    assert_eq!(report["freed_bytes"], 10_000_000);
}

#[test]
fn a_failed_or_empty_scan_is_an_error() {
    let sim = Sim::new(&[]);
    sim.world.config("");
    sim.set_with(&[server(60, "notes-mcp")], json!({"scan_error": "the probe timed out"}));
    for args in [&["reap"][..], &["reap", "--yes"], &["reap", "--json"], &["reap", "--scheduled"]] {
        sim.world.mopup(args).exits(1).says("timed out").never_says("Nothing");
    }
    sim.world.write("table.json", r#"{"processes": []}"#);
    sim.world.mopup(&["reap"]).exits(1).says("came back empty");
    assert_eq!(sim.signals(), []);
}

#[test]
fn only_an_exact_idle_with_a_matching_start_counts() {
    let sim = Sim::new(&(40..48).map(client).collect::<Vec<_>>());
    sim.status(40, json!({}))
        .status(41, json!({"procStart": "999"}))
        .status(42, json!({"procStart": null}));
    sim.status(43, json!({"pidDomain": "linux:0:pid:[1]"})).status(44, json!({"status": "Idle"}));
    sim.status(45, json!({"status": null})).status(46, json!({"statusUpdatedAt": null}));
    sim.world.write(
        "home/.claude/sessions/47.json",
        r#"{"pid":47,"procStart":"1000","status":"idle","kin"#,
    );
    let (unmatched, not_idle) = ("keep:client", "keep:not-idle");
    let kept = [
        (41, unmatched),
        (42, unmatched),
        (43, unmatched),
        (44, not_idle),
        (45, not_idle),
        (46, "keep:unknown"),
        (47, unmatched),
    ];
    sim.check(&[&[(40, WINDOWLESS)], &kept[..]].concat());
}
