//! Watches jobs for a moment, to see whether they still compute or write.

use std::collections::HashMap;
use std::time::Duration;

use mopup_base::paths;
use mopup_base::time::{MINUTE, Timestamp};
use mopup_os::{Answer, Process, RunState, System, Table};

const WATCH_FOR: Duration = Duration::from_millis(1200);
/// Timers and polling loops use less than this in that time.
const IDLE_CPU: Duration = Duration::from_millis(20);
/// A job that writes to its log only now and then still counts as writing.
const RECENTLY: Duration = MINUTE;
/// What a program prints as it starts is no sign that it is still at work.
const START_UP: Duration = Duration::from_secs(10);

struct Sample {
    process: Process,
    written: Option<u64>,
}

/// Answers for each of `tops` and everything below it.
pub fn watch(system: &System, table: &Table, tops: &[u32]) -> HashMap<u32, Answer> {
    let watched = tops.iter().flat_map(|&top| table.subtree(top));
    let sample = |seen: &Process| {
        let written = system.bytes_written(seen.pid);
        system
            .current(&table.id(seen))
            .map(|found| found.map(|process| Sample { process, written }))
    };
    let first: Vec<_> = watched.map(|seen| (seen, sample(seen))).collect();
    std::thread::sleep(WATCH_FOR);
    let answers = first.into_iter().map(|(seen, before)| {
        let answer = match (before, sample(seen)) {
            (Ok(Some(before)), Ok(Some(after))) => has_worked(system, &before, &after),
            // Its parent is credited with what it did.
            (_, Ok(None)) => Answer::No,
            _ => Answer::Unknown,
        };
        (seen.pid, answer)
    });
    answers.collect()
}

fn has_worked(system: &System, before: &Sample, after: &Sample) -> Answer {
    // On a loaded machine a job may want the CPU all the time and hardly get it.
    let wants_cpu = [before, after].iter().all(|sample| sample.process.state == RunState::Running);
    if wants_cpu
        || after.process.cpu.saturating_sub(before.process.cpu) > IDLE_CPU
        || has_fresh_file(system, &after.process)
    {
        return Answer::Yes;
    }
    before.written.zip(after.written).map(|(before, after)| after > before).into()
}

fn has_fresh_file(system: &System, process: &Process) -> bool {
    let since = RECENTLY.min(process.age.saturating_sub(START_UP));
    let files = system.open_files(process.pid).unwrap_or_default();
    files
        .iter()
        .filter(|file| file.is_file())
        .filter_map(paths::modified)
        .any(|time| Timestamp::from(time).elapsed() < since)
}
