//! Passes that nobody watches.

use std::fs::File;
use std::process::Stdio;
use std::time::{Duration, UNIX_EPOCH};

use mopup_test_support::{LAUNCHER, Run, files, wait_until};
use serde_json::json;

use crate::sim::*;

fn start_session(sim: &Sim) -> Run {
    let run =
        sim.world.session("docs", &sim.world.root).send(LAUNCHER, "SessionStart", json!({})).ok();
    sim.world.wait_for_workers();
    run
}

#[test]
fn a_session_start_cleans_up_and_the_next_one_tells_the_user_once() {
    let sim = Sim::new(&[
        server(60, "notes-mcp").with("memory_mb", 1200),
        row(61, "worker").under(60),
        row(70, "maybe-mcp"),
    ]);
    start_session(&sim).silent();
    assert_eq!(sim.signalled(), [60, 61]);
    let told = start_session(&sim);
    assert_eq!(
        told.for_user(),
        "mopup: ended 2 abandoned processes (notes-mcp) and freed 1.2 GB; see `mopup log`"
    );
    assert_eq!(told.for_model(), "");
    start_session(&sim).silent();
}

#[test]
fn the_likely_setting_lets_a_pass_end_those_too() {
    let sim = Sim::new(&[row(70, "maybe-mcp")]);
    sim.world.config("[reap]\nlikely = true");
    start_session(&sim);
    assert_eq!(sim.signalled(), [70]);
}

#[test]
fn a_dry_run_only_writes_down_what_it_would_do() {
    let sim = Sim::new(&[server(60, "notes-mcp")]);
    sim.world.config("dry_run = true");
    start_session(&sim);
    assert_eq!(sim.world.journal("would-end")[0]["details"]["pid"], 60);
    assert_eq!(sim.signals(), []);
}

#[test]
fn nothing_ends_while_the_config_cannot_be_read() {
    let sim = Sim::new(&[server(60, "notes-mcp")]);
    sim.world.config("[reap]\nprotect = [\"notes");
    start_session(&sim);
    assert!(sim.world.journal("fault")[0]["reason"].as_str().unwrap().contains("line 2"));
    sim.world.mopup(&["reap", "--yes"]).exits(1).says("nothing is ended");
    sim.world.mopup(&["reap"]).ok().says("notes-mcp").says("line 2");
    assert_eq!(sim.signals(), []);
}

#[test]
fn a_scheduled_pass_ends_nothing_without_its_config() {
    let sim = Sim::new(&[server(60, "notes-mcp")]);
    sim.world.mopup(&["reap", "--scheduled"]).exits(1).says("is missing");
    assert_eq!(sim.signals(), []);
    sim.world.config("");
    sim.world.mopup(&["reap", "--scheduled"]).ok().says("ended notes-mcp (60)");
}

#[test]
fn a_pass_that_would_end_too_much_stops_and_asks() {
    let sim = Sim::new(&(100..151).map(|pid| server(pid, "notes-mcp")).collect::<Vec<_>>());
    start_session(&sim);
    start_session(&sim).says("51 process trees look abandoned");
    assert_eq!(sim.signals(), []);
    sim.world.mopup(&["reap", "--yes"]).ok().says("Ended 51 processes");
}

#[test]
fn a_pass_at_its_limit_goes_ahead_and_tells_only_of_what_it_ended() {
    let changes = server(61, "other-mcp").with("replaced_by", server(61, "train").0);
    let sim = Sim::new(&[server(60, "notes-mcp"), changes]);
    sim.world.config("[reap]\nmax_trees = 2");
    sim.world.mopup(&["reap", "--scheduled"]).ok().says("ended notes-mcp").never_says("other-mcp");
}

#[test]
fn a_failed_pass_is_told_at_the_next_session_start() {
    let sim = Sim::new(&[]);
    sim.set_with(&[], json!({"scan_error": "no table today"}));
    start_session(&sim);
    start_session(&sim).says("the last clean-up pass failed").says("no table today");
}

#[test]
fn requests_during_a_pass_are_served_by_one_more() {
    let sim = Sim::new(&[]);
    sim.world.config("dry_run = true");
    let running = File::open(sim.world.write("mopup/state/locks/pass.lock", "")).unwrap();
    running.lock().unwrap();
    for _ in 0..4 {
        sim.world
            .session("docs", &sim.world.root)
            .send(LAUNCHER, "SessionStart", json!({}))
            .silent();
    }
    let mut quiet_scans = 0;
    wait_until("one worker is left waiting", || {
        let mut running = sim.world.processes();
        // On Windows each worker comes with the host of its console.
        running.retain(|it| !it.argv.first().is_some_and(|name| name.ends_with("conhost.exe")));
        quiet_scans = if running.len() == 1 { quiet_scans + 1 } else { 0 };
        quiet_scans == 3
    });
    sim.set(&[server(60, "notes-mcp")]);
    assert!(sim.world.journal("would-end").is_empty());
    mopup_test_support::unlock(running);
    sim.world.wait_for_workers();
    assert_eq!(sim.world.journal("would-end").len(), 1);
}

#[test]
fn watch_keeps_passing_and_reads_the_config_afresh() {
    let sim = Sim::new(&[server(60, "notes-mcp")]);
    let errors = sim.world.root.join("errors");
    let mut command = sim.world.command("mopup");
    command.args(["watch", "--scheduled", "--every", "1s"]).stdout(Stdio::null());
    let mut watch = command.stderr(File::create(&errors).unwrap()).spawn().unwrap();
    wait_until("it misses its config", || {
        std::fs::read_to_string(&errors).unwrap().contains("is missing")
    });
    assert_eq!(sim.signals(), []);
    sim.world.config("");
    wait_until("the first is ended", || sim.signalled() == [60]);
    sim.set(&[server(61, "notes-mcp")]);
    wait_until("the second is ended", || sim.signalled() == [60, 61]);
    #[expect(clippy::disallowed_methods, reason = "the test's own child")]
    watch.kill().and_then(|()| watch.wait()).unwrap();
}

#[test]
fn a_dead_client_is_forgotten_once_nothing_of_its_is_left() {
    let sim = Sim::new(&[client(CLIENT), job(60, "train")]);
    let records = || {
        ["clients", "processes", "kept"]
            .map(|area| sim.world.state().join(area).read_dir().unwrap().count())
    };
    sim.world.config("");
    sim.record();
    sim.world.mopup(&["keep", "60"]).ok();
    sim.world.set_clock(Duration::from_secs(99 * HOUR));
    for (rows, left) in
        [(&[client(CLIENT), job(60, "train")][..], 1), (&[job(60, "train")], 1), (&[], 0)]
    {
        sim.set(rows);
        sim.world.mopup(&["reap", "--scheduled"]).ok();
        assert_eq!(records(), [left; 3]);
    }
}

#[test]
fn a_machine_that_shares_the_state_folder_forgets_nothing_that_protects() {
    let sim = Sim::new(&[client(CLIENT), server(60, "notes-mcp").under(CLIENT)]);
    let pass_on = |domain: &str, rows: &[Row], days: u64| {
        sim.set_with(rows, json!({"domain": domain}));
        sim.world.set_clock(Duration::from_secs(days * 24 * HOUR));
        sim.world.mopup(&["reap", "--scheduled"]).ok();
        ["clients", "processes", "kept"]
            .map(|area| sim.world.state().join(area).read_dir().unwrap().count())
    };
    sim.world.config("");
    sim.record();
    sim.world.mopup(&["keep", "60"]).ok();
    assert_eq!(pass_on("other/simulated", &[], 1), [1; 3]);
    let mark = sim.world.state().join("kept").read_dir().unwrap().next().unwrap().unwrap();
    File::options().write(true).open(mark.path()).unwrap().set_modified(UNIX_EPOCH).unwrap();
    pass_on("boot/simulated", &[server(60, "notes-mcp")], 1);
    assert_eq!(sim.signals(), []);
    assert_eq!(pass_on("other/simulated", &[], 1), [1; 3], "its own machine renews a mark");
    assert_eq!(pass_on("other/simulated", &[], 40), [0; 3]);
}

#[test]
fn the_session_that_asked_for_a_pass_is_safe_for_a_minute() {
    let sim = Sim::new(&[client(CLIENT)]);
    sim.world.config("");
    sim.status(CLIENT, json!({})).send(LAUNCHER, "SessionStart", json!({}));
    sim.world.wait_for_workers();
    sim.world.mopup(&["reap", "--scheduled"]).ok();
    assert_eq!(sim.signals(), []);
    sim.world.set_clock(Duration::from_secs(120));
    sim.world.mopup(&["reap", "--scheduled"]).ok();
    assert_eq!(sim.signalled(), [CLIENT]);
}

#[test]
fn an_old_record_of_processes_goes_only_once_its_client_is_forgotten() {
    let sim = Sim::new(&[client(CLIENT), job(60, "train").under(CLIENT)]);
    let records_after = |days: u64| {
        sim.world.set_clock(Duration::from_secs(days * 24 * HOUR));
        sim.world.mopup(&["reap", "--scheduled"]).ok();
        sim.world.state().join("processes").read_dir().unwrap().count()
    };
    sim.world.config("");
    sim.record();
    assert_eq!(records_after(40), 1);
    files::remove_dir_all(sim.world.state().join("clients")).unwrap();
    assert_eq!([1, 40].map(records_after), [1, 0]);
}
