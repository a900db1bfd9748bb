//! What is always kept. Each guard is put on a process that would be ended without it.

use mopup_os::Signal::{Kill, Term};
use serde_json::{Value, json};

use crate::sim::*;

#[test]
fn each_guard_spares_a_dead_clients_helper() {
    let guards: [(&str, Value, &str); 9] = [
        ("same_user", json!("no"), "keep:other-user"),
        ("same_user", json!("unknown"), "keep:unknown"),
        ("same_namespace", json!("no"), "keep:other-namespace"),
        ("same_namespace", json!("unknown"), "keep:unknown"),
        ("command", json!([]), "keep:unknown"),
        ("links", json!(null), "keep:unknown"),
        ("links", json!({"stdin": "closed", "clients": [20]}), "keep:connected"),
        ("links", json!({"stdin": "closed", "unnamed_client": true}), "keep:connected"),
        ("command", json!("mopup watch"), "keep:mopup"),
    ];
    let (mut rows, mut expected) =
        (vec![row(20, "editor"), server(60, "notes-mcp")], vec![(60, HELPER)]);
    for (pid, (field, value, verdict)) in (100..).zip(guards) {
        rows.push(server(pid, "notes-mcp").with(field, value));
        expected.push((pid, verdict));
    }
    rows.push(server(200, "notes-mcp").env("MOPUP_SCOPE", "another"));
    expected.push((200, "keep:out-of-scope"));
    check(&rows, &expected);
}

#[test]
fn attribution_stops_at_multiplexers_terminals_editors_applications_and_clients() {
    let stops = [
        ("tmux new-session", "keep:multiplexer"),
        ("SCREEN -dm", "keep:multiplexer"),
        ("zellij --server", "keep:multiplexer"),
        ("node /x/node_modules/pm2/lib/Daemon.js", "keep:supervisor"),
        ("node /x/node_modules/forever/bin/monitor", "keep:supervisor"),
        ("python /usr/bin/supervisord", "keep:supervisor"),
        ("alacritty", "keep:terminal"),
        ("nvim notes", "keep:editor"),
        ("/Applications/Notes.app/Contents/MacOS/Notes", "keep:application"),
        ("codex", "keep:client"),
    ];
    let (mut rows, mut expected) = (vec![tool_shell(60)], vec![(60, SHELL)]);
    for (pid, (command, verdict)) in (100..).step_by(4).zip(stops) {
        rows.extend([job(pid, command), server(pid + 1, "notes-mcp").under(pid)]);
        rows.extend([job(pid + 2, command).under(60), server(pid + 3, "notes-mcp").under(pid + 2)]);
        expected.extend((pid..pid + 4).map(|pid| (pid, verdict)));
    }
    check(&rows, &expected);
}

#[test]
fn what_runs_under_a_supervisor_that_hides_its_environment_stays() {
    let rows =
        [row(30, "supervisord").with("env", json!(null)), server(60, "notes-mcp").with("ppid", 30)];
    check(&rows, &[(60, "keep:under")]);
    let unowned = row(60, "notes-mcp").with("links", json!({"stdin": "closed"}));
    check(
        &[row(1, "supervisord").with("ppid", 0), unowned, server(61, "notes-mcp")],
        &[(60, "keep:under"), (61, HELPER)],
    );
}

#[test]
fn a_dead_clients_own_helpers_end_wherever_it_ran() {
    let in_ci = |row: Row| {
        row.with("service", "runner.service").env("TMUX", "/tmp/tmux").env("TERM_PROGRAM", "vscode")
    };
    check(&[in_ci(server(60, "notes-mcp")), in_ci(tool_shell(61))], &[(60, HELPER), (61, SHELL)]);
}

#[test]
fn a_protected_or_marked_member_keeps_its_whole_tree() {
    let sim = Sim::new(&[
        server(60, "npx notes-mcp"),
        row(61, "node notes-mcp --db precious").under(60),
        server(70, "npx notes-mcp"),
        row(71, "node notes-mcp").under(70),
        server(80, "npx notes-mcp"),
    ]);
    sim.world.config("[reap]\nprotect = [\"--db precious\", \"\"]");
    sim.world.mopup(&["keep", "71"]).ok();
    sim.check(&[
        (60, "keep:protected"),
        (61, "keep:protected"),
        (70, "keep:marked"),
        (71, "keep:marked"),
        (80, HELPER),
    ]);
}

#[test]
fn mopup_and_its_ancestors_stay() {
    let sim = Sim::new(&[]);
    sim.set_with(
        &[tool_shell(60), job(61, "renamed reap").under(60), tool_shell(70)],
        json!({"self": 61}),
    );
    sim.check(&[(60, "keep:own-ancestry"), (61, "keep:own-ancestry"), (70, SHELL)]);
}

#[test]
fn a_connection_counts_only_if_its_other_end_stays() {
    let connected = |pid, client: u32| {
        server(pid, "notes-mcp").with("links", json!({"stdin": "closed", "clients": [client]}))
    };
    let rows = [
        server(60, "notes-mcp"),
        connected(61, 60),
        connected(70, 71),
        connected(71, 20),
        row(20, "curl"),
        connected(80, 81),
        row(81, "maybe-mcp"),
    ];
    let kept = "keep:connected";
    check(
        &rows,
        &[(60, HELPER), (61, HELPER), (70, kept), (71, kept), (80, kept), (81, "likely:orphan")],
    );
}

#[test]
fn a_browsers_own_parts_do_not_count_as_its_users() {
    let rows = [
        job(60, "chrome --headless").with("links", json!({"clients": [61, 62]})),
        row(61, "chrome --type=zygote").under(60).with("same_namespace", "no"),
        row(62, "chrome_crashpad_handler"),
    ];
    check(
        &rows,
        &[(60, "abandoned:detached-helper"), (61, "keep:other-namespace"), (62, "keep:companion")],
    );
}

#[test]
fn a_user_in_a_container_or_in_a_branch_that_stays_keeps_a_tree_and_any_outsider_a_session() {
    let used_by = |row: Row, user: u32| row.with("links", json!({"clients": [user]}));
    let sim = Sim::new(&[
        used_by(job(60, "chrome --headless"), 20),
        row(20, "scraper").with("same_namespace", "no"),
        used_by(tool_shell(70), 71),
        job(71, "./train").under(70).with("nohup", true),
        used_by(client(40), 21),
        row(21, "remote-control"),
    ]);
    sim.status(40, json!({})).check(&[60, 70, 40].map(|pid| (pid, "keep:connected")));
}

#[test]
fn a_reader_of_its_output_does_not_keep_what_has_no_result_to_give() {
    let read = |row: Row, stdin: &str| row.with("links", json!({"stdin": stdin, "readers": [20]}));
    let sim = Sim::new(&[
        row(20, "tee log"),
        read(tool_shell(60), "other"),
        read(row(70, "notes-mcp"), "closed"),
        read(client(40), "other"),
    ]);
    sim.status(40, json!({}));
    sim.check(&[(60, SHELL), (70, "abandoned:stdin-closed"), (40, WINDOWLESS)]);
}

#[test]
fn within_a_scope_the_service_that_runs_mopup_itself_keeps_nothing() {
    let sim = Sim::new(&[]);
    let browser = |pid, service: &str| job(pid, "chrome --headless").with("service", service);
    let own = row(9, "mopup reap").with("service", "runner");
    sim.set_with(&[own, browser(60, "runner"), browser(61, "pdf")], json!({"self": 9}));
    sim.check(&[(60, "abandoned:detached-helper"), (61, "keep:service")]);
}

#[test]
fn identity_and_command_line_are_checked_before_each_signal() {
    let sim = Sim::new(&[
        server(60, "notes-mcp").with("replaced_by", server(60, "notes-mcp").with("start", 2000).0),
        server(61, "notes-mcp").with("replaced_by", server(61, "python train.py").0),
        server(62, "notes-mcp"),
    ]);
    sim.world
        .mopup(&["reap", "--yes"])
        .exits(1)
        .says("61 was left alone: its command line changed");
    assert_eq!(sim.signals(), [(62, Term)]);
}

#[test]
fn all_victims_get_term_before_any_gets_kill_and_a_survivor_is_reported() {
    let stubborn = |pid| server(pid, "notes-mcp").with("on_term", "ignore");
    let sim =
        Sim::new(&[stubborn(60), stubborn(61).with("on_kill", "ignore"), server(62, "notes-mcp")]);
    sim.world
        .mopup(&["reap", "--yes"])
        .exits(1)
        .says("61 is still running")
        .says("Ended 2 processes and freed 20.0 MB");
    assert_eq!(sim.signals(), [(60, Term), (61, Term), (62, Term), (60, Kill), (61, Kill)]);
    let entries = sim.world.journal("ended");
    let each = |field: &str| Vec::from_iter(entries.iter().map(|it| it["details"][field].clone()));
    assert_eq!(each("died"), [true, false, true]);
    assert_eq!(each("killed"), [1, 0, 0]);
    assert!(entries[1]["reason"].as_str().unwrap().ends_with("; but 61 is still running"));
}

#[test]
fn what_a_victim_forks_ends_with_it_unless_it_is_guarded() {
    let born = |pid, command| {
        row(pid, command).under(60).with("start", 2000).with("born_when_signalled", 60)
    };
    let sim = Sim::new(&[
        server(60, "notes-mcp").with("on_term", "ignore"),
        born(61, "worker"),
        born(62, "sccache"),
        born(63, "save precious"),
        born(64, "daemon").with("session", 64),
        born(65, "stranger").with("ppid", 1),
    ]);
    sim.world.config("[reap]\nprotect = [\"precious\"]");
    sim.world.mopup(&["reap", "--yes"]).ok();
    assert_eq!(sim.signals(), [(60, Term), (60, Kill), (61, Kill)]);
}
