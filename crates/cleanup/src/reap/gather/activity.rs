//! Tells whether jobs and servers are working or in use: by watching them for a moment, and by
//! comparing their counters with those that an earlier pass saw.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use mopup_base::paths;
use mopup_base::time::{MINUTE, Timestamp, parse_duration};
use mopup_core::ledger::Client;
use mopup_core::{Context, Result};
use mopup_os::{Process, ProcessId, RunState, System};
use serde::{Deserialize, Serialize};

use crate::reap::facts::{Activity, Facts};

const WATCH_FOR: Duration = Duration::from_millis(1200);
/// Timers and polling loops use less than this in that time, and under a 200th of a longer one.
const IDLE_CPU: Duration = Duration::from_millis(20);
const IDLE_SHARE: u32 = 200;
/// What a program prints as it starts is no sign that it is still at work.
const START_UP: Duration = Duration::from_secs(10);
/// A tree must be quiet for a tenth of its age, since the longer a job runs, the slower it may be.
pub const SHORTEST_QUIET: Duration = Duration::from_secs(20);
const SHORTEST_AFTER_WORK: Duration = MINUTE;
const LONGEST_QUIET: Duration = MINUTE.saturating_mul(10);

/// What passes have seen of one tree.
#[derive(Serialize, Deserialize)]
pub struct Watched {
    top: ProcessId,
    since: Timestamp,
    at: Timestamp,
    /// By pid and start.
    members: BTreeMap<String, Counters>,
}
mopup_base::stored!(Watched, in "watched", version 1);

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Counters {
    cpu_ms: u64,
    written: u64,
    /// When it was last found to have computed or written.
    worked: Option<Timestamp>,
    called: Option<Timestamp>,
}

struct Sample {
    process: Process,
    written: Option<u64>,
}

/// Answers in `facts` for each of `tops` and everything below it. Returns what to remember.
pub fn watch(context: &Context, facts: &mut Facts, tops: &[u32]) -> Vec<Watched> {
    let (system, table) = (&context.system, &facts.table);
    let sample = |seen: &Process| {
        let written = system.bytes_written(seen.pid);
        system
            .current(&table.id(seen))
            .map(|found| found.map(|process| Sample { process, written }))
    };
    let first =
        |top: &u32| Vec::from_iter(table.subtree(*top).into_iter().map(|it| (it, sample(it))));
    let trees: Vec<_> = tops.iter().map(first).filter(|tree| !tree.is_empty()).collect();
    std::thread::sleep(WATCH_FOR);
    let (mut answers, mut records, now) = (HashMap::new(), Vec::new(), Timestamp::now());
    for tree in trees {
        let (top, age) = (table.id(tree[0].0), tree[0].0.age);
        let earlier = Watched::slot(context, &top).load_or_warn().filter(|it| it.at <= now);
        let since = earlier.as_ref().map_or(now, |it| it.since);
        let mut watched = Watched { top, since, at: now, members: BTreeMap::new() };
        let has_written = |it: &Sample| it.written.is_some_and(|bytes| bytes > 0);
        let is_loop = tree.iter().any(|(seen, first)| {
            may_loop(facts, seen.pid)
                && first.as_ref().is_ok_and(|it| it.as_ref().is_some_and(has_written))
        });
        // A loop shows its next step only when its `sleep` is over.
        let pauses = tree
            .iter()
            .filter_map(|it| sleep_of(facts, it.0.pid))
            .filter(|it| is_loop && *it < LONGEST_QUIET);
        let pause = pauses.max().map(|it| it + START_UP);
        let quiet =
            |shortest| (age / 10).clamp(shortest, LONGEST_QUIET).max(pause.unwrap_or_default());
        let is_asleep = pause.is_none()
            && only_sleeps(facts, tree.iter().map(|it| it.0), quiet(SHORTEST_QUIET));
        // A server keeps connections to its database open whether or not it is used.
        let is_server =
            tree.iter().any(|it| facts.links(it.0.pid).is_some_and(|it| !it.ports.is_empty()));
        for (seen, before) in tree {
            let activity = match (before, sample(seen)) {
                (Ok(Some(before)), Ok(Some(after))) => {
                    let name = format!("{} {}", seen.pid, seen.start);
                    let last = earlier
                        .as_ref()
                        .map(|it| (it.at, it.members.get(&name).copied().unwrap_or_default()));
                    let (mut counters, last_call) =
                        (count(system, &before, &after, last), facts.last_call(seen.pid));
                    counters.called =
                        last_call.map(|ago| now - ago).filter(|at| *at > since).or(counters.called);
                    watched.members.insert(name, counters);
                    let is_recent = |at: Option<Timestamp>| {
                        at.is_some_and(|at| now.since(at) < quiet(SHORTEST_AFTER_WORK))
                    };
                    let has_never_worked = counters.written == 0
                        && after.process.cpu <= IDLE_CPU + age / IDLE_SHARE
                        && last_call.is_none()
                        && age >= SHORTEST_QUIET;
                    match since + quiet(SHORTEST_QUIET) {
                        _ if is_recent(counters.worked) => Activity::Working,
                        _ if !is_server && system.has_connection(seen.pid) => Activity::Working,
                        _ if is_recent(counters.called) => Activity::Called,
                        _ if before.written.and(after.written).is_none() => Activity::Unknown,
                        until if now < until && !is_asleep && !has_never_worked => {
                            Activity::Watched { until }
                        }
                        _ => Activity::Quiet,
                    }
                }
                // Its parent is credited with what it did.
                (_, Ok(None)) => Activity::Quiet,
                _ => Activity::Unknown,
            };
            answers.insert(seen.pid, activity);
        }
        records.push(watched);
    }
    facts.working = answers;
    records
}

/// `last` is what the pass before saw, and when.
fn count(
    system: &System,
    before: &Sample,
    after: &Sample,
    last: Option<(Timestamp, Counters)>,
) -> Counters {
    let (cpu, written) = (after.process.cpu, after.written.unwrap_or_default());
    // On a loaded machine a job may want the CPU all the time and hardly get it.
    let wants_cpu = [before, after].iter().all(|sample| sample.process.state == RunState::Running);
    let has_worked = wants_cpu
        || cpu.saturating_sub(before.process.cpu) > IDLE_CPU
        || before.written.is_some_and(|before| written > before)
        || last.is_some_and(|(at, last)| {
            let used = cpu.saturating_sub(Duration::from_millis(last.cpu_ms));
            written > last.written || used > IDLE_CPU + at.elapsed() / IDLE_SHARE
        });
    let last = last.map(|(_, counters)| counters).unwrap_or_default();
    let worked =
        has_worked.then(Timestamp::now).max(last.worked).max(last_write(system, &after.process));
    Counters { cpu_ms: cpu.as_millis().try_into().unwrap_or(u64::MAX), written, worked, ..last }
}

/// When a file that it has open last changed, unless that was while it started.
fn last_write(system: &System, process: &Process) -> Option<Timestamp> {
    let files = system.open_files(process.pid).unwrap_or_default();
    let times = files.iter().filter(|file| file.is_file()).filter_map(paths::modified);
    times
        .map(Timestamp::from)
        .max()
        .filter(|at| at.elapsed() < process.age.saturating_sub(START_UP))
}

/// Whether all that it does is wait for a `sleep` that outlasts `span`, so that watching would show nothing.
fn only_sleeps<'a>(
    facts: &Facts,
    mut tree: impl Iterator<Item = &'a Process>,
    span: Duration,
) -> bool {
    tree.all(|process| match facts.table.children(process.pid).next() {
        Some(_) => facts.only_wraps(process.pid) && process.state != RunState::Running,
        None => sleep_of(facts, process.pid).is_some_and(|it| it > process.age + span),
    })
}

fn sleep_of(facts: &Facts, pid: u32) -> Option<Duration> {
    let [program, seconds] = &facts.commands.get(&pid)?.argv[..] else { return None };
    let span = || seconds.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    span()
        .or_else(|| parse_duration(seconds).ok())
        .filter(|_| paths::name(program.as_ref()) == "sleep")
}

/// Whether it is a shell that runs a script, or a command with a loop in it.
fn may_loop(facts: &Facts, pid: u32) -> bool {
    let shell = facts.commands.get(&pid).filter(|it| it.is_shell);
    shell.is_some_and(|it| !it.is_wrapper || it.argv.iter().any(|word| word.contains("done")))
}

impl Watched {
    fn slot<'a>(context: &'a Context, top: &ProcessId) -> mopup_base::store::Slot<'a, Self> {
        context.store().slot(&Client::key(top))
    }

    pub fn save(&self, context: &Context) -> Result<()> {
        Self::slot(context, &self.top).save_lazily(self)
    }

    pub fn expire(context: &Context) -> Result<()> {
        context.store().expire(|it: &Self, _| {
            context.system.is_dead(&it.top) || !it.at.is_within(7 * mopup_base::time::DAY)
        })
    }
}
