//! `mopup doctor`, and the same slow checks as a pass has them run.

pub(super) mod clients;
mod machine;
pub(super) mod other_clients;
mod registration;
mod trial;

use std::process::ExitCode;
use std::time::Duration;

use console::style;
pub(super) use machine::{settings_faults, unheard_sessions};
use mopup_base::journal::Entry;
use mopup_base::text::{count, quote_path, shell_word};
use mopup_base::time::{DAY, MINUTE, Timestamp, rough};
use mopup_cleanup::repair;
use mopup_core::health::{Checkup, Fault, Place, unwritable_state};
use mopup_core::protocol::Product;
use mopup_core::{Context, Result};
use mopup_git::Checkout;
pub(super) use registration::{Registrations, has_plugin};
use serde_json::json;

use crate::{output, prose};

const OBJECTS_DEADLINE: Duration = MINUTE;

/// Look for silent traps: broken hooks, stale git locks, half-finished git commands
#[derive(clap::Args)]
#[command(after_help = "Exits 1 if it finds a fault.\n\nExample:\n  mopup -C ~/src/app doctor")]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// One group of checks.
pub struct Section {
    name: &'static str,
    /// What was checked, to show when nothing is wrong.
    summary: String,
    faults: Vec<Fault>,
    /// What is no fault or cannot be told.
    notes: Vec<String>,
}

impl Section {
    fn new(name: &'static str, summary: impl Into<String>, faults: Vec<Fault>) -> Self {
        Self { name, summary: summary.into(), faults, notes: Vec::new() }
    }

    fn note(name: &'static str, note: impl Into<String>) -> Self {
        Self { notes: vec![note.into()], ..Self::new(name, "", Vec::new()) }
    }
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let folder = crate::here::current_dir()?;
    let place = Place::of(context, &folder);
    let mut sections = Vec::new();
    let mut report = |section: Section| {
        if !args.json {
            print(context, &section);
        }
        sections.push(section);
    };
    let (missing_git, hook_faults): (Vec<_>, _) =
        place.setup_faults(context).into_iter().partition(|fault| fault.code == "no-git");
    let has_git = missing_git.is_empty();
    let summary = "the client's settings are sound, and every hook's file is there";
    report(Section::new("hooks", summary, hook_faults));
    own_setup(context, &place, has_git).into_iter().for_each(&mut report);
    other_clients::sections(context).into_iter().for_each(&mut report);
    clients::others(context).for_each(&mut report);
    other_clients::trials(context, has_git).into_iter().for_each(&mut report);
    report(machine::sessions(context));
    let faults =
        [settings_faults(context, &place), Vec::from_iter(unwritable_state(context)), missing_git];
    let summary = format!(
        "the config is sound, the state folder is writable, and git is there{}",
        machine::room(context).unwrap_or_default()
    );
    let mut machine = Section::new("machine", summary, faults.concat());
    let limits = mopup_os::limits().iter();
    machine.notes.extend(limits.map(|limit| format!("{} {}", limit.cannot_tell, limit.cost)));
    report(machine);
    clients::git().into_iter().chain(machine::last_pass(context)).for_each(&mut report);
    for checkout in place.checkouts.iter().filter(|_| has_git) {
        report(repository(context, checkout, Duration::ZERO));
    }
    if let Some(fault) = repair::cut_off_worktree(&folder).filter(|_| place.checkouts.is_empty()) {
        report(Section::new("repository", "", vec![fault]));
    }

    let faults: Vec<_> = sections.iter().flat_map(|section| &section.faults).collect();
    match faults.len() {
        _ if args.json => {
            let notes: Vec<_> = sections.iter().flat_map(|section| &section.notes).collect();
            let checked = place.checkouts.iter().map(|it| mopup_base::paths::encode(&it.root));
            let checked: Vec<_> = checked.filter(|_| has_git).collect();
            output::json(&json!({"faults": faults, "notes": notes, "checkouts": checked}))?;
        }
        0 => say!("\nNo faults."),
        found => say!("\n{}", style(format!("{} found.", count(found, "fault"))).bold()),
    }
    Ok(output::exit_code(!faults.is_empty()))
}

fn print(context: &Context, section: &Section) {
    if section.faults.is_empty() && !section.summary.is_empty() {
        let line = format!("{}: {}", section.name, section.summary);
        prose::print(prose::item(context, style("✓").green(), &line));
    }
    section.faults.iter().for_each(|fault| prose::print(prose::fault(context, fault)));
    section.notes.iter().for_each(|note| prose::print(prose::note(context, note)));
}

/// Checks mopup's own hooks and timer, and keeps the faults for the next session.
fn own_setup(context: &Context, place: &Place, has_git: bool) -> Vec<Section> {
    let began = Timestamp::now();
    let registrations = Registrations::find(context, &place.project);
    let mut sections = vec![registrations.check(context)];
    if !registrations.is_empty() {
        let sightings = registrations.clients(context);
        sections.push(clients::section(sightings, registrations.misread_by(sightings)));
        let programs = |hook| registrations.programs(context, hook);
        sections.extend(has_git.then(|| trial::run("guards", Product::Claude, programs)));
        sections.push(machine::scheduler(context, registrations.is_plugin_only()));
    } else if registrations.has_other_clients {
        sections.push(machine::scheduler(context, false));
    }
    // A hook that runs although no file registers it was given to the client some other way.
    let faults = sections.iter().flat_map(|section| section.faults.clone());
    let faults: Vec<_> = faults.filter(|_| !registrations.is_empty()).collect();
    // An unwritable state folder is a fault of its own.
    let _ = Checkup::of_setup(context, &place.project).renew(context, began, &faults);
    sections
}

/// Examines a checkout, and keeps the faults for the next session. Objects that were found sound
/// within `objects_trusted_for` are not read again.
fn repository(context: &Context, checkout: &Checkout, objects_trusted_for: Duration) -> Section {
    let began = Timestamp::now();
    let found = repair::examine(context, checkout);
    let nothing_is = |what| format!("nothing is {what} in {}", quote_path(&checkout.root));
    let summary = nothing_is("locked, half-done or damaged");
    let faults = found.findings.into_iter().map(|finding| finding.fault).collect();
    let mut section = Section { notes: found.notes, ..Section::new("repository", summary, faults) };
    let _ = Checkup::of_checkout(context, checkout).renew(context, began, &section.faults);
    if section.faults.iter().any(|fault| fault.code == "damaged-config") {
        return section;
    }
    let shared = Checkup::of_objects(context, checkout);
    if objects_trusted_for.is_zero()
        || !shared.at.is_within(objects_trusted_for)
        || shared.has_faults()
    {
        let damage = repair::check_objects(checkout, OBJECTS_DEADLINE).unwrap_or_else(|error| {
            let root = shell_word(&checkout.root);
            section.notes.push(format!(
                "whether the objects are sound is unknown after {}, so run `git -C {root} fsck`: {error}",
                rough(began.elapsed())
            ));
            section.summary = nothing_is("locked or half-done");
            None
        });
        let _ = shared.renew(context, began, damage.as_slice());
        section.faults.extend(damage);
    }
    section
}

/// Nobody reads this process's output, so its own failures go to the journal.
pub fn checkup(context: &Context) {
    let run = || -> Result<()> {
        let Some(_running) = context.store().lock_in_line("checkup", 30 * MINUTE)? else {
            return Ok(());
        };
        let mut examined = Vec::new();
        for place in repair::places_due(context)? {
            let has_git = !place.setup_faults(context).iter().any(|fault| fault.code == "no-git");
            own_setup(context, &place, has_git);
            for checkout in place.checkouts.into_iter().filter(|_| has_git) {
                if !examined.contains(&checkout) && checkout.root.is_dir() {
                    repository(context, &checkout, DAY);
                    examined.push(checkout);
                }
            }
        }
        Ok(())
    };
    if let Err(error) = run() {
        context.log(Entry::fault(error.to_string()).with("step", "check for faults"));
    }
}
