//! Sessions that may have lost their window.

use std::time::Duration;

use mopup_test_support::{LAUNCHER, POSTER, RunExt, Session, World};
use serde_json::json;

use crate::sim::*;

const OPEN: &str = "keep:open-window";

#[test]
fn a_windowless_idle_session_ends_with_its_tree_and_the_journal_says_how_to_resume() {
    let docker = row(62, "docker run -i x").under(CLIENT);
    let helper = row(60, "notes-mcp")
        .server_tags()
        .under(CLIENT)
        .with("links", json!({"stdin": "open", "clients": [CLIENT]}));
    let sim = Sim::new(&[
        client(CLIENT).with("memory_mb", 300).with("links", json!({"clients": [60, 62]})),
        helper,
        docker,
    ]);
    sim.status(CLIENT, json!({})).check(&[
        (CLIENT, WINDOWLESS),
        (60, WINDOWLESS),
        (62, "keep:container"),
    ]);
    let resume = "cd '/my app' && claude --resume session-50 --permission-mode default";
    assert_eq!(sim.world.journal("ending")[0]["details"]["resume"], resume);
    let details = &sim.world.journal("ended")[0]["details"];
    let told =
        ["name", "code", "freed_bytes", "died", "resume"].map(|field| details[field].clone());
    assert_eq!(json!(told), json!(["claude", "windowless", 310_000_000, true, resume]));
    assert!(details["idle_ms"].as_u64().unwrap() >= 3 * HOUR * 1000);
}

#[test]
fn a_session_in_an_open_window_stays_at_any_idle_age() {
    let sim = Sim::new(&[
        row(20, "-bash"),
        client(40).with("ppid", 20).with("terminal", "foreground"),
        client(41).with("ppid", 20).with("terminal", "background").with("state", "stopped"),
        client(42).with("ppid", 20).with("terminal", "background"),
        client(43).with("terminal", "background").with("state", "stopped"),
        client(44).with("terminal", "attached"),
        client(45).with("terminal", "unknown"),
        client(46).with("terminal", "background").with("session", 1),
    ]);
    (40..47).for_each(|pid| _ = sim.status(pid, json!({"statusUpdatedAt": ms_ago(99 * HOUR)})));
    sim.check(&[
        (40, OPEN),
        (41, OPEN),
        (42, OPEN),
        (43, OPEN),
        (44, OPEN),
        (45, "keep:unknown"),
        (46, OPEN),
    ]);
}

#[test]
fn a_parent_born_after_the_session_is_a_dead_parent() {
    let sim = Sim::new(&[
        row(20, "-bash").with("start", 2000),
        client(40).with("ppid", 20).with("terminal", "background"),
    ]);
    sim.status(40, json!({})).check(&[(40, WINDOWLESS)]);
}

#[test]
fn where_there_are_no_terminals_the_dead_parent_must_have_been_seen_alive() {
    let on_windows = |pid| client(pid).with("ppid", 20).with("terminal", "unsupported");
    let sim = Sim::new(&[row(20, "pwsh.exe"), on_windows(CLIENT), on_windows(40)]);
    sim.status(CLIENT, json!({})).status(40, json!({})).send(POSTER, "SessionStart", json!({}));
    sim.check(&[(CLIENT, OPEN)]);
    sim.set(&[on_windows(CLIENT), on_windows(40)]);
    sim.check(&[(CLIENT, WINDOWLESS), (40, OPEN)]);
}

#[test]
fn only_an_interactive_session_that_has_been_idle_long_enough_ends() {
    let sim = Sim::new(&[client(40), client(41), client(42), client(43), client(44)]);
    sim.status(40, json!({}))
        .status(41, json!({"entrypoint": "sdk-cli"}))
        .status(42, json!({"entrypoint": "claude-vscode"}));
    sim.status(43, json!({"entrypoint": "claude-desktop"}))
        .status(44, json!({"statusUpdatedAt": ms_ago(HOUR)}));
    let (other, young) = ("keep:not-interactive", "keep:within-grace");
    sim.check(&[(40, WINDOWLESS), (41, other), (42, other), (43, other), (44, young)]);
    sim.world.set_env("MOPUP_REAP_IDLE_AFTER", "30m");
    sim.world.mopup(&["reap", "--yes"]).ok();
    assert_eq!(sim.signalled(), [40, 44]);
}

#[test]
fn a_session_that_something_else_runs_stays() {
    let sim = Sim::new(&[
        row(20, "tmux"),
        client(40).under(20),
        client(41).with("service", "agent.service"),
        row(21, "code"),
        client(42).under(21).with("age_secs", 5 * HOUR),
        client(CLIENT).with("terminal", "foreground"),
        client(43).tool_tags(),
    ]);
    (40..44).for_each(|pid| _ = sim.status(pid, json!({})));
    sim.check(&[
        (40, "keep:under"),
        (41, "keep:service"),
        (42, "keep:under"),
        (43, "keep:live-owner"),
    ]);
}

#[test]
fn a_shell_with_other_work_is_no_wrapper() {
    let sim =
        Sim::new(&[row(20, "bash jobs.sh"), client(40).under(20), row(21, "train").under(20)]);
    sim.status(40, json!({})).check(&[
        (40, WINDOWLESS),
        (20, "keep:no-signature"),
        (21, "keep:live-parent"),
    ]);
}

#[test]
fn the_session_that_launched_the_pass_stays() {
    let sim = Sim::new(&[client(CLIENT), client(40)]);
    sim.status(CLIENT, json!({}))
        .status(40, json!({}))
        .send(LAUNCHER, "SessionStart", json!({}))
        .silent();
    sim.world.wait_for_workers();
    assert_eq!(sim.signalled(), [40]);
    let mut from_its_shell = sim.world.command("mopup");
    from_its_shell
        .env("CLAUDE_PID", CLIENT.to_string())
        .args(["reap", "--yes"])
        .run()
        .ok()
        .says("launched this pass");
    assert_eq!(sim.signalled(), [40]);
    sim.world.mopup(&["reap", "--yes"]).ok().says("To resume 50: ");
}

#[test]
fn the_ledger_tells_how_to_resume_where_the_status_file_does_not() {
    // Only the first of these puts the way back itself on record.
    for (event, fields) in [("Stop", json!({})), ("PostToolUse", Session::bash_call("ls"))] {
        let sim = Sim::new(&[client(CLIENT)]);
        sim.send(POSTER, event, fields).passes();
        sim.world.wait_for_workers();
        sim.status(CLIENT, json!({"sessionId": null, "cwd": null}));
        let report = sim.check(&[(CLIENT, WINDOWLESS)]);
        let resume = tree_of(&report, CLIENT)["resume"].as_str().unwrap();
        assert!(resume.contains(&sim.world.scope) && resume.contains("--resume api "), "{resume}");
    }
}

#[test]
fn a_session_whose_record_cannot_be_read_may_have_scheduled_tasks() {
    let sim = Sim::new(&[client(CLIENT), client(40)]);
    sim.record();
    let record = sim.world.state().join("clients").read_dir().unwrap().next().unwrap().unwrap();
    std::fs::write(record.path(), "{").unwrap();
    sim.status(CLIENT, json!({})).status(40, json!({}));
    sim.check(&[(CLIENT, "keep:has-crons"), (40, WINDOWLESS)]);
}

#[test]
fn a_quiet_session_is_active_only_while_its_status_file_says_busy() {
    let world = World::new();
    let repo = world.repo("app");
    let session = world.session("api", &repo.root).with_client();
    session.write("a", "changed");
    world.set_clock(Duration::from_secs(16 * 60));
    for (status, standing) in [("busy", "active"), ("idle", "inactive")] {
        session.status_file(json!({"status": status}));
        let report = repo.mopup(&["claims", "--json"]).ok().json();
        assert_eq!(report["claims"][0]["standing"], standing, "{report}");
    }
}

#[test]
fn a_plain_run_looks_at_a_session_that_lost_only_its_window_or_only_its_parent() {
    let sim = Sim::new(&[
        row(40, "editor").with("terminal", "foreground"),
        client(CLIENT).under(40),
        client(51).with("terminal", "unknown"),
    ]);
    sim.status(CLIENT, json!({})).status(51, json!({}));
    let [plain, all] = [&["reap", "--json"][..], &["reap", "--json", "--all"]]
        .map(|args| sim.world.mopup(args).ok().json());
    for pid in [CLIENT, 51] {
        assert_eq!(verdict_of(&plain, pid), verdict_of(&all, pid));
    }
}

#[test]
fn a_client_too_old_to_list_scheduled_tasks_is_only_likely_abandoned() {
    let sim = Sim::new(&[client(60), client(70)]);
    sim.status(60, json!({"version": "2.1.144"})).status(70, json!({"version": "2.1.145"}));
    let report = sim.check(&[(60, "likely:orphan"), (70, WINDOWLESS)]);
    assert!(tree_of(&report, 60)["reason"].as_str().unwrap().contains("idle session"));
}

#[test]
fn a_client_with_no_status_file_from_its_own_domain_stays() {
    let sim = Sim::new(&[client(40), client(41)]);
    sim.status(40, json!({"pidDomain": "boot/simulated"}))
        .status(41, json!({"pidDomain": "other"}));
    let report = sim.check(&[(40, WINDOWLESS), (41, "keep:client")]);
    assert!(tree_of(&report, 41)["reason"].as_str().unwrap().contains("no status file"));
}

#[test]
fn a_session_in_front_in_its_terminal_stays_though_its_parent_has_died() {
    let in_front = || client(CLIENT).with("terminal", "foreground");
    let sim = Sim::new(&[row(20, "-bash"), in_front().with("ppid", 20)]);
    sim.status(CLIENT, json!({})).record();
    sim.set(&[in_front()]);
    sim.check(&[(CLIENT, OPEN)]);
}

#[test]
fn the_way_back_names_the_claude_folder_and_flags_of_a_session_that_no_hook_has_seen() {
    let sim = Sim::new(&[client(CLIENT).with("command", "claude --disallowedTools Bash")]);
    let folder = sim.status(CLIENT, json!({})).world.home.join("work-claude");
    mopup_test_support::files::rename(sim.world.home.join(".claude"), &folder).unwrap();
    sim.world.set_env("CLAUDE_CONFIG_DIR", folder);
    let report = sim.check(&[(CLIENT, WINDOWLESS)]);
    let resume = tree_of(&report, CLIENT)["resume"].as_str().unwrap();
    assert!(
        resume.contains("work-claude") && resume.ends_with("--disallowedTools Bash"),
        "{resume}"
    );
}

#[test]
fn a_status_file_is_looked_for_in_the_claude_folder_that_its_clients_hooks_had() {
    let sim = Sim::new(&[client(CLIENT)]);
    sim.status(CLIENT, json!({})).record();
    sim.world.set_env("CLAUDE_CONFIG_DIR", sim.world.home.join("work-claude"));
    sim.check(&[(CLIENT, WINDOWLESS)]);
}
