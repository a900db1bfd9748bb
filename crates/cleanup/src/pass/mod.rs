//! The automatic pass that hooks, the timer and `mopup watch` all run.
//!
//! One runs at a time, and one more may wait. A request that finds another waiting is served by that
//! one, which has yet to look at anything. Both places are kernel locks, so a crash loses neither.

mod after_exit;
mod scheduled;
mod worktrees;

use std::cell::{Cell, RefCell};
use std::time::Duration;

pub use after_exit::after_exit;
use mopup_base::journal::Entry;
use mopup_base::paths;
use mopup_base::text::quote_path;
use mopup_base::time::{MINUTE, Timestamp};
use mopup_core::ledger::Client;
use mopup_core::processes::Notice;
use mopup_core::{Context, Result, bail};
use mopup_os::ProcessId;
pub use scheduled::LastScheduled;
use serde::{Deserialize, Serialize};

pub use crate::destroy::lock;
use crate::step::Pass;
use crate::{destroy, reap};

type Step = fn(&Pass) -> Result<()>;

/// In order. One that fails does not stop the next. One that ends or removes anything must take its
/// settings from `require_settings` and honour `dry_run`.
const STEPS: &[(&str, Step)] = &[
    ("record", |pass| reap::record_descendants(pass.context, None)),
    ("reap", reap::automatic),
    ("agents", crate::agents::automatic),
    ("park", crate::sessions::automatic),
    ("sweep", worktrees::run),
    ("clean", crate::clean::automatic),
    ("forget dead clients", |pass| reap::expire(pass.context)),
    ("expire state", |pass| mopup_core::expiry::run(pass.context)),
    ("history", |pass| mopup_core::expiry::history(pass.context)),
    ("check for faults", crate::repair::request_checkup),
];

#[derive(Default)]
pub struct Report {
    pub lines: Vec<String>,
    /// Each has been journalled.
    pub failures: Vec<String>,
    pub again_at: Option<Timestamp>,
}

#[derive(Serialize, Deserialize)]
struct Launcher {
    client: ProcessId,
}
mopup_base::stored!(Launcher, in "launchers", version 1);

/// A timer outlives the config that it was set up with, and that config's `protect` list.
pub fn require_config_file(context: &Context) -> Result<()> {
    let file = &context.dirs.config_file;
    if file.exists() {
        return Ok(());
    }
    bail!("{} is missing, so the scheduled pass did nothing; run `mopup init`", quote_path(file))
}

/// Runs one pass, or leaves it to the one that is already waiting.
pub fn run(context: &Context, launched_by: Option<&ProcessId>) -> Result<Report> {
    let store = context.store();
    if let Some(client) = launched_by {
        store.slot(&Client::key(client)).save(&Launcher { client: client.clone() })?;
    }
    let Some(_running) = destroy::lock_in_line(context)? else { return Ok(Report::default()) };

    let mut pass = begin(context)?;
    // It may have waited in line for longer than its request lasts.
    pass.launched_by.extend(launched_by.cloned());
    let mut failures = Vec::new();
    for (name, step) in STEPS {
        if let Err(error) = step(&pass).map_err(|error| error.to_string())
            && !failures.contains(&error)
        {
            context.log(Entry::fault(&error).with("step", name));
            failures.push(error);
        }
    }
    // Every hook already tells of a bad config.
    if let Some(failure) = failures.first().filter(|_| context.require_settings().is_ok()) {
        context.or_warn(Notice::update(context, |notice| notice.fault = Some(failure.clone())));
    }
    Ok(Report { lines: pass.lines.take(), failures, again_at: pass.again_at.get() })
}

fn begin(context: &Context) -> Result<Pass<'_>> {
    let (again_at, lines) = (Cell::new(None), RefCell::default());
    Ok(Pass { context, launched_by: launchers(context)?, again_at, lines })
}

/// Runs only the reaper's step, again and again, while something is kept for being at work.
pub fn watch_jobs() -> Result<()> {
    reap::keep_watching(|context| {
        let _running = destroy::lock(context)?;
        reap::automatic_once(&begin(context)?)
    })
}

/// Runs passes until no step asks for another. Each reads the settings afresh.
pub fn run_until_settled(
    launched_by: Option<&ProcessId>,
    mut each: impl FnMut(&Context, &Report),
) -> Result<()> {
    loop {
        let context = Context::from_env()?;
        let report = run(&context, launched_by)?;
        each(&context, &report);
        let Some(time) = report.again_at else { return Ok(()) };
        std::thread::sleep(time.since(Timestamp::now()).max(Duration::from_secs(1)));
    }
}

/// The clients that asked for a pass in the last minute. A request is not removed as soon as it is
/// read: a later pass may be the one that serves it, and would then not spare that client.
fn launchers(context: &Context) -> Result<Vec<ProcessId>> {
    let mut clients = Vec::new();
    for slot in context.store().slots::<Launcher>()? {
        if paths::modified(&slot.path).is_some_and(|at| !Timestamp::from(at).is_within(MINUTE)) {
            slot.remove()?;
        }
        clients.extend(slot.load()?.map(|launcher| launcher.client));
    }
    Ok(clients)
}
