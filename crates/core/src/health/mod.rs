//! Finds the traps that nobody sees, and tells a session of them.
//!
//! The checks here are the cheap ones: they read a few small files, start no program, and take the
//! same time in any repository. The slow ones run detached and leave a [`Checkup`] behind.

mod checkup;
mod client_settings;
mod hook_files;
mod interrupted;
pub mod locks;
pub mod operation;
mod state;

use std::path::{Path, PathBuf};

pub use checkup::{Checkup, Stamp};
pub use hook_files::locate_program;
use mopup_base::text::{count, shell_word};
use mopup_base::{env, paths};
use mopup_git::Checkout;
use serde::{Deserialize, Serialize};
pub(crate) use state::is_unwritable_state_news;
pub use state::unwritable_state;

use crate::protocol::{CLAUDE_PROJECT, Event, Kind, Product, Reply};
use crate::{Context, Result, mail};

const MOST_TOLD: usize = 5;

/// Something that is wrong, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// A fixed name for the check, such as `stale-lock`.
    pub code: String,
    /// The file that is at fault, as [`paths::encode`] spells it.
    pub path: Option<String>,
    pub problem: String,
    pub cure: String,
}

impl Fault {
    pub fn new(code: &str, problem: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { code: code.to_owned(), path: None, problem: problem.into(), cure: cure.into() }
    }

    pub fn at(self, path: &Path) -> Self {
        Self { path: Some(paths::encode(path)), ..self }
    }

    /// What makes two faults the same one, though the ages in their sentences have moved on.
    fn topic(&self) -> String {
        format!("{} {}", self.code, self.path.as_ref().unwrap_or(&self.problem))
    }
}

/// Keeps the first of each fault.
pub fn without_repeats(faults: impl IntoIterator<Item = Fault>) -> Vec<Fault> {
    let mut seen = std::collections::HashSet::new();
    faults.into_iter().filter(|fault| seen.insert(fault.topic())).collect()
}

/// The cure for whatever `mopup repair` mends in `checkout`.
pub fn repair_command(checkout: &Checkout) -> String {
    format!("run `mopup -C {} repair`", shell_word(&checkout.root))
}

/// Where a session works: the folder whose settings it reads, and the checkouts it depends on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub project: PathBuf,
    /// The project's own, then the one that holds Claude's config folder.
    pub checkouts: Vec<Checkout>,
}

impl Place {
    pub fn of(context: &Context, folder: &Path) -> Self {
        let folder = paths::resolve(folder);
        let own = Checkout::containing_resolved(&folder);
        let has_settings = |name: &str| folder.join(".claude").join(name).is_file();
        let project = match &own {
            Some(own) if !has_settings("settings.json") && !has_settings("settings.local.json") => {
                own.root.clone()
            }
            _ => folder,
        };
        // A link into a dotfiles repository counts. A home folder that is one does not.
        let claude = paths::resolve(&context.dirs.claude);
        let config = Checkout::containing_resolved(&claude).filter(|config| {
            (config.root == claude || context.dirs.claude.is_symlink())
                && Some(config) != own.as_ref()
        });
        Self { project, checkouts: own.into_iter().chain(config).collect() }
    }

    /// The faults in the client's settings and in the hooks that they register, and a missing git.
    pub fn setup_faults(&self, context: &Context) -> Vec<Fault> {
        let mut faults = match context.product {
            Product::Claude => client_settings::check(context, &self.project),
            _ => Vec::new(),
        };
        if which::which("git").is_err() {
            faults.push(Fault::new(
                "no-git",
                "git is not on PATH, so commands are not guarded and nothing can be rescued",
                "install git, or add its folder to PATH",
            ));
        }
        faults
    }

    /// The cheap checks, and what the last slow ones found that still stands.
    pub fn known_faults(&self, context: &Context) -> Vec<Fault> {
        let mut faults = self.setup_faults(context);
        let setup = || Checkup::of_setup(context, &self.project);
        let mut checkups = Vec::from_iter((context.product == Product::Claude).then(setup));
        for checkout in &self.checkouts {
            let nearby = locks::nearby(checkout);
            let judged = locks::judge(context, checkout, nearby);
            faults.extend(judged.iter().filter_map(|lock| lock.fault(checkout)));
            faults.extend(operation::unfinished(checkout).map(|found| found.fault(checkout)));
            checkups.push(Checkup::of_checkout(context, checkout));
            checkups.push(Checkup::of_objects(context, checkout));
        }
        faults.extend(checkups.into_iter().flat_map(Checkup::standing_faults));
        without_repeats(faults)
    }
}

pub fn on_event(context: &Context, event: &Event, reply: &mut Reply) -> Result<()> {
    match &event.kind {
        Kind::SessionStart { .. } => tell_faults(context, event, reply),
        Kind::PostToolUse(call, outcome) => interrupted::notes(context, event, call, outcome)?
            .into_iter()
            .for_each(|note| reply.tell_model(note)),
        _ => {}
    }
    Ok(())
}

fn tell_faults(context: &Context, event: &Event, reply: &mut Reply) {
    let mut faults = Place::of(context, &event.cwd).known_faults(context);
    // After a compaction the session may have wandered from the folder whose settings it uses.
    if let Some(project) = env::path(CLAUDE_PROJECT).filter(|project| *project != event.cwd) {
        faults =
            without_repeats([faults, Place::of(context, &project).known_faults(context)].concat());
    }
    faults.retain(|fault| {
        mail::note_if_news(context, &event.writer.session, &fault.topic()).unwrap_or(true)
    });
    let line = |fault: &Fault| format!("{}. To fix it: {}.", fault.problem, fault.cure);
    let mut lines: Vec<_> = faults.iter().take(MOST_TOLD).map(line).collect();
    if faults.len() > MOST_TOLD {
        let more = count(faults.len() - MOST_TOLD, "more fault");
        lines.push(format!("{more}: run `mopup doctor`."));
    }
    for line in lines {
        reply.tell_user(&line);
        reply.tell_model(line);
    }
}
