//! A pass that the system's scheduler starts, since a crash fires no hook.

mod cron;
mod launchd;
mod scheduler;
mod systemd;
mod task;

use std::path::{Path, PathBuf};
use std::time::Duration;

use mopup_base::env;
use mopup_base::text::quote;
use mopup_base::time::{DAY, MINUTE};
use mopup_core::config::Key;
use mopup_core::{Context, Error, Result, background, bail, failure};
use mopup_os::SCOPE_VARIABLE;
pub use scheduler::Scheduler;

use crate::record::Record;
pub use crate::record::Schedule;

/// Together with the home folder, these decide where the config, the state and Claude's files are.
const FOLDER_VARIABLES: &[&str] = &[
    "MOPUP_HOME",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
    "XDG_DATA_HOME",
    "APPDATA",
    "LOCALAPPDATA",
    "MOPUP_PROCESS_TABLE",
    "TMUX_TMPDIR",
];
/// What a pass runs or looks for, itself or through git. A scheduler's own PATH lacks Homebrew, Nix and the like.
const PROGRAMS_USED: &[&str] = &["git", "tmux", "git-lfs", "gh", "gpg", "claude"];

impl Schedule {
    pub fn mode(self) -> Option<Mode> {
        match self {
            Self::Timer => Some(Mode::Timer),
            Self::Watch => Some(Mode::Watch),
            Self::Off => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The scheduler starts each pass.
    Timer,
    /// The scheduler keeps `mopup watch` running.
    Watch,
}

impl Mode {
    const ALL: [Self; 2] = [Self::Timer, Self::Watch];

    fn arguments(self) -> [&'static str; 2] {
        match self {
            Self::Timer => ["reap", "--scheduled"],
            Self::Watch => ["watch", "--scheduled"],
        }
    }
}

/// What to run. No text in it holds a control character.
#[derive(Debug)]
pub struct Job {
    mode: Mode,
    every: Duration,
    program: String,
    variables: Vec<(&'static str, String)>,
    /// The Windows account whose logon starts `mopup watch`.
    account: String,
}

impl Job {
    const DESCRIPTION: &str = "mopup: end what dead coding agents left running";

    /// The running `mopup`, pinned to the folders that it uses now.
    pub fn new(context: &Context, mode: Mode) -> Result<Self> {
        let mut pinned = vec![
            ("HOME", context.dirs.home.clone()),
            ("CLAUDE_CONFIG_DIR", context.dirs.claude.clone()),
        ];
        pinned.extend(FOLDER_VARIABLES.iter().filter_map(|&name| Some((name, env::path(name)?))));
        pinned.extend(env::text(SCOPE_VARIABLE).map(|scope| (SCOPE_VARIABLE, scope.into())));
        pinned.extend(search_path().map(|path| ("PATH", path)));
        let variables = pinned.iter().map(|(name, value)| Ok((*name, one_line(value)?)));
        let variables = variables.collect::<Result<_>>()?;
        let account: Vec<_> =
            ["USERDOMAIN", "USERNAME"].into_iter().filter_map(env::text).collect();
        let program = one_line(&background::executable("mopup")?)?;
        Ok(Self {
            mode,
            every: interval(context)?,
            program,
            variables,
            account: account.join("\\"),
        })
    }

    /// `None` where there is no cron.
    pub fn cron_line(&self) -> Option<String> {
        (std::env::consts::FAMILY == "unix").then(|| cron::line(self))
    }
}

/// `schedule.every`, if every scheduler can keep it.
pub fn interval(context: &Context) -> Result<Duration> {
    let settings = context.settings();
    if !(15 * MINUTE..=30 * DAY).contains(&settings.schedule.every) {
        let source = settings.source("schedule.every");
        bail!("{source}: schedule.every must be between 15m and 30d");
    }
    Ok(settings.schedule.every)
}

/// Only the folders that matter, so that `init` writes the same units from any shell.
fn search_path() -> Option<PathBuf> {
    if std::env::consts::FAMILY != "unix" {
        return None;
    }
    let standard = ["/usr/bin", "/bin", "/usr/sbin", "/sbin"].map(PathBuf::from);
    let folder_of = |name| Some(which::which_global(name).ok()?.parent()?.to_owned());
    let mut folders: Vec<_> = PROGRAMS_USED.iter().filter_map(folder_of).collect();
    if cfg!(target_os = "macos") {
        folders.extend(["/opt/homebrew/bin", "/usr/local/bin"].map(PathBuf::from));
    }
    let mut seen = std::collections::HashSet::new();
    folders.retain(|it| it.is_absolute() && !standard.contains(it) && seen.insert(it.clone()));
    std::env::join_paths(folders.into_iter().chain(standard)).ok().map(PathBuf::from)
}

fn one_line(path: &Path) -> Result<String> {
    let text = path.to_str().filter(|text| !text.contains(char::is_control));
    text.map(str::to_owned).ok_or_else(|| {
        let shown = quote(&path.to_string_lossy());
        failure!("{shown} cannot be given to a scheduler: it is not one line of UTF-8")
    })
}

fn escape_xml(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// The variables that change a setting in this shell, and that a scheduled pass does not get.
pub fn shell_only_settings() -> Vec<String> {
    Key::all().map(Key::variable).filter(|name| env::text(name).is_some()).collect()
}

#[derive(Debug)]
pub enum Status {
    Running(Mode),
    /// Its files are there, but the scheduler does not run it.
    Stopped,
    NotInstalled,
    /// `init --no-schedule`.
    Declined,
    /// No scheduler answers. A cron line may be doing the job.
    Unknown(Error),
}

pub fn status(context: &Context) -> Status {
    let ask = || {
        if Record::load(context.store())?.schedule == Some(Schedule::Off) {
            return Ok(Status::Declined);
        }
        let scheduler = Scheduler::for_user(context)?;
        scheduler.check_answers()?;
        Ok(match Mode::ALL.into_iter().find(|&mode| scheduler.is_installed(mode)) {
            Some(mode) if scheduler.is_running(mode)? => Status::Running(mode),
            Some(_) => Status::Stopped,
            None => Status::NotInstalled,
        })
    };
    ask().unwrap_or_else(Status::Unknown)
}
