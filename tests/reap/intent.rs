//! What was detached from its tool shell, judged by the command that launched it.

use mopup_test_support::{CHECKER, POSTER, Session};
use serde_json::json;

use crate::sim::*;

const BACKGROUND: &str = "abandoned:background-job";
const OUTLIVES: &str = "keep:meant-to-outlive";
const STAYS: &str = "keep:may-be-work";

/// The table as a hook sees it that starts at `now`.
fn at(sim: &Sim, now: u64, rows: &[Row]) {
    let own = [client(CLIENT).with("start", 100), row(9, "mopup-hook").with("start", now)];
    sim.set_with(&[&own, rows].concat(), json!({"self": 9}));
}

/// The client runs `command` from tick 900 to 1100, which leaves `rows`, and then crashes.
fn after(command: &str, rows: &[Row]) -> Sim {
    after_call(Session::bash_call(command), rows)
}

fn after_call(call: serde_json::Value, rows: &[Row]) -> Sim {
    let sim = Sim::new(&[]);
    at(&sim, 900, &[]);
    sim.send(CHECKER, "PreToolUse", call.clone()).passes();
    at(&sim, 1100, rows);
    sim.send(POSTER, "PostToolUse", call).passes();
    sim.world.wait_for_workers();
    sim.set(rows);
    sim
}

fn listening(row: Row, port: u16) -> Row {
    row.with("links", json!({"ports": [port]}))
}

#[test]
fn nohup_setsid_and_disown_keep_even_a_server() {
    for command in [
        "nohup npx notes-mcp &",
        "setsid npx notes-mcp",
        "npx notes-mcp & disown",
        "nohup ./start.sh &",
    ] {
        after(command, &[job(60, "npm exec notes-mcp")]).check(&[(60, OUTLIVES)]);
    }
    after("npx notes-mcp &", &[job(60, "npm exec notes-mcp")])
        .check(&[(60, "abandoned:detached-helper")]);
}

#[test]
fn so_does_powershells_start_process_unless_it_waits() {
    for (command, verdict) in [
        ("Start-Process npx notes-mcp", OUTLIVES),
        ("saps -WindowStyle Hidden -FilePath npx -ArgumentList '-y','notes-mcp'", OUTLIVES),
        ("Start-Process -Wait npx notes-mcp", "abandoned:detached-helper"),
    ] {
        let call = Session::call("PowerShell", json!({"command": command}));
        after_call(call, &[job(60, "npm exec notes-mcp")]).check(&[(60, verdict)]);
    }
}

#[test]
fn a_quiet_server_or_watcher_or_an_idle_agent_started_with_a_plain_ampersand_ends() {
    let rows = [
        job(60, "npm run dev"),
        listening(job(61, "node /x/.bin/vite").under(60), 5173),
        job(70, "node /x/bin/tsc --watch"),
        job(80, "claude -p fix"),
        job(90, "claude -p fix"),
    ];
    let sim = after("npm run dev & tsc --watch & claude -p fix &", &rows);
    sim.status(80, json!({"entrypoint": "sdk-cli", "status": "idle"}));
    sim.status(90, json!({"entrypoint": "sdk-cli", "status": "busy"}));
    let report = sim.check(&[
        (60, BACKGROUND),
        (61, BACKGROUND),
        (70, BACKGROUND),
        (80, BACKGROUND),
        (90, "keep:working"),
    ]);
    assert_eq!(tree_of(&report, 60)["ports"], json!([5173]));
}

#[test]
fn a_dev_server_stays_if_it_is_busy_or_has_a_terminal() {
    let vite = |pid| listening(job(pid, "vite"), 5173);
    let rows = [vite(60).with("computing", true), vite(61).with("terminal", "background")];
    after("vite &", &rows).check(&[(60, "keep:working"), (61, "keep:in-terminal")]);
}

#[test]
fn only_a_wrapper_is_judged_by_what_it_runs() {
    let rows = [
        job(60, "npx tools"),
        job(61, "notes-mcp").under(60),
        job(70, "./crawl"),
        job(71, "notes-mcp").under(70),
    ];
    let ended = "abandoned:detached-helper";
    check(&rows, &[(60, ended), (61, ended), (70, STAYS), (71, STAYS)]);
}

#[test]
fn a_subshell_is_judged_by_what_it_runs() {
    let rows =
        [tool_shell(60).with("session", 99), listening(job(61, "npm run dev").under(60), 3000)];
    after("cd web && npm run dev &", &rows).check(&[(60, BACKGROUND), (61, BACKGROUND)]);
    after("cd web && nohup npm run dev &", &rows).check(&[(60, OUTLIVES), (61, OUTLIVES)]);
    after("cd web && npm run dev & nohup ./train &", &rows)
        .check(&[(60, BACKGROUND), (61, BACKGROUND)]);
}

#[test]
fn two_launches_of_one_program_are_told_apart() {
    let rows = [
        listening(job(60, "vite --port 3000"), 3000),
        listening(job(61, "vite --port 4000"), 4000),
    ];
    after("vite --port 3000 & nohup vite --port 4000 &", &rows)
        .check(&[(60, BACKGROUND), (61, OUTLIVES)]);
    after("vite & nohup vite &", &rows).check(&[(60, OUTLIVES), (61, OUTLIVES)]);
}

#[test]
fn anything_else_stays_and_is_listed() {
    let rows = [
        listening(job(60, "python train.py"), 29500).with("memory_mb", 4000),
        job(61, "chrome --headless").under(60),
        job(70, "bash overnight.sh"),
        job(71, "claude -p next").under(70),
        job(80, "vite build").with("computing", true),
    ];
    let sim = after("python train.py & ./overnight.sh & vite build &", &rows);
    sim.check(&[(60, STAYS), (61, STAYS), (70, STAYS), (71, STAYS), (80, "keep:working")]);
    sim.world
        .mopup(&["reap"])
        .ok()
        .says("python train.py +1")
        .says("50 dead  60 min  4.0 GB")
        .says("29500");
}

#[test]
fn a_dev_server_that_is_not_on_record_stays() {
    let vite = |pid, start: u64| listening(job(pid, "vite"), 5173).with("start", start);
    after("vite &", &[vite(60, 800), vite(61, 1000), vite(62, 1200)]).check(&[
        (60, STAYS),
        (61, BACKGROUND),
        (62, STAYS),
    ]);
}

#[test]
fn a_launch_that_hides_its_environment_is_still_its_clients() {
    let bare = |pid, command| listening(row(pid, command), 5173).with("session", 99);
    let rows = [bare(60, "vite --port 5173"), bare(61, "vite --port 9999")];
    after("env -i vite --port 5173 &", &rows).check(&[(60, BACKGROUND), (61, "keep:within-grace")]);
}

#[test]
fn intent_is_on_record_even_if_the_client_crashes_during_the_call() {
    let sim = Sim::new(&[]);
    at(&sim, 900, &[]);
    sim.send(CHECKER, "PreToolUse", Session::bash_call("nohup ./serve-forever & sleep 600"))
        .passes();
    sim.set(&[
        tool_shell(60),
        job(61, "sh ./serve-forever").under(60),
        job(62, "sleep 600").under(60),
    ]);
    sim.check(&[(60, SHELL), (61, OUTLIVES), (62, SHELL)]);
}

#[test]
fn without_a_record_the_marks_of_nohup_and_setsid_still_count() {
    let rows = [
        job(60, "notes-mcp").with("nohup", true),
        tool_shell(70),
        job(71, "./job").under(70).with("nohup", true),
        job(72, "./job").under(70).with("session", 72),
    ];
    check(&rows, &[(60, OUTLIVES), (70, SHELL), (71, OUTLIVES), (72, OUTLIVES)]);
}

#[test]
fn inherited_tags_alone_are_not_enough() {
    let browser = || job(60, "chrome --headless");
    check(&[browser(), job(30, "tmux")], &[(60, "likely:other-source")]);
    check(&[browser(), job(30, "./loop").with("nohup", true)], &[(60, "likely:other-source")]);
    check(&[browser().with("terminal", "background")], &[(60, "keep:in-terminal")]);
    check(&[browser().with("service", "pdf.service")], &[(60, "keep:service")]);
}

#[test]
fn a_helper_on_record_ends_whoever_else_has_its_tags() {
    let browser = || job(60, "chrome --headless");
    let sim = Sim::new(&[client(CLIENT), tool_shell(70).with("ppid", CLIENT), browser().under(70)]);
    sim.record();
    sim.set(&[browser(), job(30, "tmux")]);
    sim.check(&[(60, "abandoned:detached-helper")]);
}

#[test]
fn no_secret_from_a_command_line_is_stored_or_shown() {
    let command = "API_KEY=hunter2 npx notes-mcp --token hunter2 hunter2 &";
    let sim = after(
        command,
        &[job(60, "npm exec notes-mcp --token hunter2 hunter2").env("API_KEY", "hunter2")],
    );
    sim.world.mopup(&["reap", "--all", "--json"]).ok().never_says("hunter2");
    sim.world.mopup(&["reap", "--yes"]).ok().says("Ended 1 process").never_says("hunter2");
    let mut pending = vec![sim.world.state()];
    while let Some(path) = pending.pop() {
        match path.read_dir() {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => {
                assert!(!std::fs::read_to_string(&path).unwrap().contains("hunter2"), "{path:?}")
            }
        }
    }
}

#[test]
fn a_server_that_a_script_or_hook_set_apart_to_serve_a_port_stays() {
    let apart = |pid| job(pid, "notes-mcp").with("session", pid);
    let rows = [listening(apart(60), 8000), apart(61), listening(job(62, "notes-mcp"), 8001)];
    let ended = "abandoned:detached-helper";
    check(&rows, &[(60, OUTLIVES), (61, ended), (62, ended)]);
}

#[test]
fn a_job_is_no_helper_for_being_named_after_one() {
    let commands = [
        "python chrome_scraper.py --headless",
        "node chromium-crawl.js --headless",
        "python firefox_bench.py --headless",
        "python -m notes_mcp.reindex",
    ];
    let rows: Vec<Row> = (60..).zip(commands).map(|(pid, command)| job(pid, command)).collect();
    check(&rows, &[60, 61, 62, 63].map(|pid| (pid, STAYS)));
}

#[test]
fn a_program_that_a_variable_names_may_be_any_but_only_for_keeping() {
    let rows = [listening(job(60, "vite"), 5173)];
    after("$(cat launcher) &", &rows).check(&[(60, STAYS)]);
    after("nohup $(cat launcher) &", &rows).check(&[(60, OUTLIVES)]);

    let crashed = Sim::new(&[]);
    at(&crashed, 900, &[]);
    crashed.send(CHECKER, "PreToolUse", Session::bash_call("nohup $(cat launcher) &")).passes();
    crashed.set(&rows);
    crashed.check(&[(60, OUTLIVES)]);
}

#[test]
fn nohup_is_not_crowded_out_by_a_hundred_other_launches() {
    let command = format!("{} nohup notes-mcp &", "vite & ".repeat(100));
    after(&command, &[job(60, "notes-mcp")]).check(&[(60, OUTLIVES)]);
}

#[test]
fn two_calls_that_overlap_each_keep_their_own_time() {
    let sim = Sim::new(&[]);
    let call = |id: &str, command: &str| json!({"tool_name": "Bash", "tool_use_id": id, "tool_input": {"command": command}});
    let (first, second) = (call("a", "vite --port 1 &"), call("b", "vite --port 2 &"));
    for (now, hook, event, call) in [
        (900, CHECKER, "PreToolUse", &first),
        (950, CHECKER, "PreToolUse", &second),
        (1000, POSTER, "PostToolUse", &first),
        (1100, POSTER, "PostToolUse", &second),
    ] {
        at(&sim, now, &[]);
        sim.send(hook, event, call.clone()).passes();
        sim.world.wait_for_workers();
    }
    let vite = |pid, command, start: u64| listening(job(pid, command), 1).with("start", start);
    sim.set(&[vite(60, "vite --port 2", 1050), vite(61, "vite --port 1", 1150)]);
    sim.check(&[(60, BACKGROUND), (61, STAYS)]);
}

#[test]
fn a_program_that_is_known_to_run_under_another_name_still_fits_its_launch() {
    for (launch, process) in [
        ("npx vite &", "npm exec vite"),
        ("vite &", "node /x/node_modules/vite/bin/vite.js"),
        ("uvx uvicorn &", "uv tool run uvicorn"),
        ("python3 -m http.server &", "python -m http.server"),
    ] {
        after(launch, &[listening(job(60, process), 8000)]).check(&[(60, BACKGROUND)]);
    }
}

#[test]
fn what_wraps_a_busy_agent_stays_and_is_nobodys_leftover() {
    let rows = [
        job(60, "timeout 3600 claude -p fix"),
        job(61, "claude -p fix").under(60),
        tool_shell(70),
        job(71, "claude -p fix").under(70),
    ];
    let sim = after("timeout 3600 claude -p fix &", &rows);
    [61, 71]
        .into_iter()
        .for_each(|pid| _ = sim.status(pid, json!({"entrypoint": "sdk-cli", "status": "busy"})));
    sim.check(&[(60, "keep:working"), (70, "keep:working")]);
    sim.world.mopup(&[]).ok().never_says("LEFT BY");
}
