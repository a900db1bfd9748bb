//! Who else goes while a tree is being ended, and what is left for the next pass.

use mopup_os::Signal::{Kill, Term};
use serde_json::json;

use crate::sim::*;

#[test]
fn a_branch_that_was_spared_is_not_taken_for_a_newcomer() {
    let shell = tool_shell(60).with("on_term", "ignore");
    let anothers = job(62, "make").under(60).env("CLAUDE_PID", 40);
    let rows = [shell, job(61, "./train").under(60).with("nohup", true), anothers, client(40)];
    let sim = Sim::new(&rows);
    sim.check(&[(60, SHELL), (61, "keep:meant-to-outlive"), (62, "keep:live-owner")]);
    assert_eq!(sim.world.journal("ended")[0]["details"]["killed"], 1);
}

#[test]
fn a_new_orphan_ends_only_if_nothing_but_a_signalled_process_can_have_made_it() {
    let in_group = |row: Row, group: u32| row.with("group", group).with("session", 0);
    let orphan = |pid, group| {
        let worker = in_group(row(pid, "worker").server_tags(), group);
        worker.with("start", 2000).with("born_when_signalled", 60)
    };
    let exits = |first: Row| first.with("replaced_by", row(0, "stranger").with("start", 3000).0);
    let sim = Sim::new(&[
        // Beside a process with other tags.
        server(60, "notes-mcp"),
        in_group(row(61, "editor"), 60),
        orphan(62, 60),
        // Beside one with the same tags, which stays.
        server(70, "notes-mcp"),
        in_group(row(71, "sccache").server_tags(), 70),
        orphan(72, 70),
        // Beside one that has exited, and whose tags are not known.
        server(80, "notes-mcp"),
        exits(in_group(row(81, "editor"), 80)),
        orphan(82, 80),
        // Of a victim that left by itself.
        exits(server(90, "notes-mcp")),
        orphan(92, 90),
    ]);
    sim.world.mopup(&["reap", "--yes"]).ok();
    assert_eq!(sim.signals(), [(60, Term), (70, Term), (80, Term), (62, Kill)]);
}

#[test]
fn a_process_that_is_already_exiting_is_waited_for() {
    let exiting = server(60, "").0;
    let sim = Sim::new(&[server(60, "notes-mcp").with("replaced_by", exiting)]);
    sim.world.mopup(&["reap", "--yes"]).exits(1).says("60 is still running");
    assert_eq!(sim.signals(), []);
}

#[test]
fn an_unfinished_ending_holds_for_a_day_and_only_for_the_same_process_and_command() {
    let sim = Sim::new(&[
        row(60, "worker"),
        row(61, "worker").with("start", 2000),
        row(62, "python train.py"),
        row(63, "worker"),
        row(64, "worker"),
    ]);
    let condemned = [(60, 1), (61, 1), (62, 1), (63, 25), (64, 1)].map(|(pid, hours)| {
        json!({
            "process": {"pid": pid, "start": 1000, "domain": "boot/simulated"},
            "command": mopup_base::store::key(&["worker"])[..4],
            "reason": "helper of a dead client", "at": ms_ago(hours * HOUR),
        })
    });
    let list = json!({"version": 1, "condemned": condemned});
    sim.world.write("mopup/state/reaper/ending.json", list.to_string());
    sim.world.mopup(&["keep", "64"]).ok();
    let stays = "keep:no-signature";
    let ends = "abandoned:unfinished";
    sim.check(&[(60, ends), (61, stays), (62, stays), (63, stays), (64, "keep:marked")]);
    sim.world.mopup(&["keep", "--undo", "64"]).ok();
    sim.world.mopup(&["reap", "--yes"]).ok();
    assert_eq!(sim.signalled(), [60, 64]);
}
