//! How long a job that does nothing is watched before it counts as quiet.

use std::time::Duration;

use crate::sim::*;

const WATCHED: &str = "keep:within-grace";

fn young(row: Row) -> Row {
    row.with("age_secs", 5)
}

#[test]
fn a_young_job_is_watched_unless_it_only_waits_for_a_long_sleep() {
    let cases = [(60, "sh ./wait", SHELL), (70, "python train.py", WATCHED)];
    let tree = |&(pid, command, _): &(u32, &str, &str)| {
        let between = job(pid + 1, command).under(pid);
        [tool_shell(pid), between, job(pid + 2, "sleep 200").under(pid + 1)].map(young)
    };
    let sim = Sim::new(&Vec::from_iter(cases.iter().flat_map(tree)));
    let report = sim.world.mopup(&["reap", "--json"]).ok().json();
    for (pid, command, verdict) in cases {
        assert_eq!(verdict_of(&report, pid), verdict, "{command}");
    }
}

#[test]
fn a_run_by_hand_waits_out_the_last_seconds_and_what_was_watched_is_then_forgotten() {
    let sim = Sim::new(&[tool_shell(60), job(61, "./train").under(60)].map(young));
    sim.world.config("");
    let records = || {
        let files = sim.world.state().join("watched").read_dir().unwrap().flatten();
        files.filter(|it| it.path().extension() == Some("json".as_ref())).count()
    };
    sim.world.mopup(&["reap", "--scheduled"]).ok();
    assert_eq!((sim.signals(), records()), (vec![], 1));
    sim.world.set_clock(Duration::from_secs(12));
    sim.check(&[(60, SHELL), (61, SHELL)]);
    sim.world.mopup(&["reap", "--scheduled"]).ok();
    assert_eq!(records(), 0);
}
