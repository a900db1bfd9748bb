//! Checks of the timer, the config, the state folder and the live sessions.

use std::time::Duration;

use mopup_base::store::LOCK_DEADLINE;
use mopup_base::text::{quote_path, shell_word, size};
use mopup_core::Context;
use mopup_core::health::{Fault, Place};
use mopup_core::ledger::{self, Party, Session};
use mopup_install::schedule::{self, Mode, Status};
use serde::{Deserialize, Serialize};

use super::Section;

/// A client writes its status file before it runs its first hook.
const STARTING: Duration = Duration::from_secs(30);

/// A plugin brings no timer, so there the lack of one is a choice.
pub fn scheduler(context: &Context, is_optional: bool) -> Section {
    const COST: &str = "what a crash leaves running waits for the next session to start";
    let fault = |problem: &str| {
        let fault = Fault::new("scheduler", format!("{problem}, so {COST}"), "run `mopup init`");
        Section::new("scheduler", "", vec![fault])
    };
    let note = |note| Section::note("scheduler", note);
    match schedule::status(context) {
        Status::Running(Mode::Timer) => Section::new("scheduler", "the timer is running", vec![]),
        Status::Running(Mode::Watch) => Section::new("scheduler", "mopup watch is running", vec![]),
        Status::Stopped => fault("the scheduled pass is installed but not running"),
        Status::NotInstalled if !is_optional => fault("no scheduled pass is installed"),
        Status::NotInstalled | Status::Declined => note(format!("no pass is scheduled, so {COST}")),
        Status::Unknown(error) => note(format!("whether a pass is scheduled is unknown: {error}")),
    }
}

pub fn settings_faults(context: &Context, place: &Place) -> Vec<Fault> {
    // Problems are known only of the settings that have been read.
    context.settings();
    place.checkouts.iter().take(1).for_each(|checkout| _ = context.settings_in(checkout));
    let fault = |problem: mopup_core::config::Problem| {
        let cure = match problem.is_error && context.require_settings().is_err() {
            true => "correct it; until then nothing is ended or removed",
            false => "correct it; `mopup config` shows what applies",
        };
        Fault::new("bad-config", problem.to_string(), cure)
    };
    let mut faults: Vec<_> = context.settings_problems().into_iter().map(fault).collect();
    let interval = schedule::interval(context).err();
    faults.extend(interval.map(|error| Fault::new("bad-config", error.to_string(), "correct it")));
    faults
}

#[derive(Serialize, Deserialize)]
struct Probe {}
mopup_base::stored!(Probe, in "", version 1);

/// Writes as a hook would: a record under a lock, and the journal.
pub fn state_faults(context: &Context) -> Vec<Fault> {
    let (store, state) = (context.store(), &context.dirs.state);
    let probe = store.slot("doctor");
    let written = store.lock("doctor", LOCK_DEADLINE).and_then(|_lock| {
        probe.save(&Probe {})?;
        probe.remove()
    });
    let journal = store.path("journal.jsonl");
    let is_journal_shut =
        journal.exists() && std::fs::File::options().append(true).open(&journal).is_err();
    let cause = written.err().map(|error| error.to_string());
    let cause =
        cause.or(is_journal_shut.then(|| format!("cannot append to {}", quote_path(&journal))));
    let fault = |cause| {
        let problem = format!("the state folder cannot be written, so nothing is guarded: {cause}");
        let cure =
            format!("free some disk space, or make {} a folder that is yours", shell_word(state));
        Fault::new("state-unwritable", problem, cure).at(state)
    };
    cause.map(fault).into_iter().collect()
}

pub fn sessions(context: &Context) -> Section {
    match ledger::live_sessions(context) {
        Ok(live) => {
            let summary = format!("hooks are heard from every live session ({})", live.len());
            Section::new("sessions", summary, unheard_sessions(context, &live))
        }
        Err(error) => Section::note("sessions", format!("the live sessions are unknown: {error}")),
    }
}

/// The sessions that only their client's status file tells of.
pub fn unheard_sessions(context: &Context, live: &[Party]) -> Vec<Fault> {
    let is_unheard = |party: &&Party| {
        let known = Session::load(context, &party.session.id);
        let has_spoken =
            |known: &Session| known.clients.iter().any(|it| party.session.clients.contains(it));
        party.has_client()
            && !party.session.started.is_within(STARTING)
            && known.is_ok_and(|known| !known.as_ref().is_some_and(has_spoken))
    };
    let fault = |party: &Party| {
        let problem = format!(
            "no hook has been heard from {}, pid {}, in {}, so it is not guarded",
            party.label(),
            party.session.clients[0].pid,
            quote_path(&party.session.cwd)
        );
        let cure = "if it is older than mopup's hooks, give it a prompt; otherwise restart it \
                    without --bare, --safe-mode or disableAllHooks";
        Fault::new("unheard-session", problem, cure)
    };
    live.iter().filter(is_unheard).map(fault).collect()
}

/// How much memory and disk there is to spare, as a clause.
pub fn room(context: &Context) -> Option<String> {
    let (memory, disk) = (mopup_os::memory()?, context.store().free_bytes()?);
    let [available, total, swap, disk] =
        [memory.available, memory.total, memory.swap_used, disk].map(size);
    Some(format!(
        "; {available} of {total} of memory is available, {swap} is swapped out, and {disk} of disk is free"
    ))
}
