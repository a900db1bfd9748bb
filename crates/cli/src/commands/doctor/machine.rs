//! Checks of the timer, the config, the state folder and the live sessions.

use std::time::Duration;

use mopup_base::text::{quote_path, size};
use mopup_base::time::rough;
use mopup_cleanup::pass::LastScheduled;
use mopup_core::Context;
use mopup_core::health::{Fault, Place};
use mopup_core::ledger::{self, Party, Session};
use mopup_install::schedule::{self, Mode, Status};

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

/// What the last scheduled pass could not do. The scheduler may have fewer rights than a terminal.
pub fn last_pass(context: &Context) -> Option<Section> {
    let last = LastScheduled::load(context)?;
    let ago = rough(last.at.elapsed());
    let cure = match context.system.is_macos() {
        true => {
            "give mopup Full Disk Access in System Settings, under Privacy & Security; a launch agent may not read Documents, Desktop or Downloads without it"
        }
        false => {
            "see that the scheduler's user can read it, and run `mopup init` if a program has moved"
        }
    };
    let fault = |problem: &String| {
        Fault::new(
            "scheduled-pass",
            format!("the last scheduled pass, {ago} ago, failed in part: {problem}"),
            cure,
        )
    };
    let summary = format!("the last scheduled pass, {ago} ago, reached everything");
    Some(Section::new("scheduler", summary, last.problems.iter().map(fault).collect()))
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
