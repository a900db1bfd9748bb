//! Where mopup's own hooks are registered, and whether that is as `mopup init` would have it.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_base::program::Program;
use mopup_base::text::{list_paths, quote, quote_path};
use mopup_core::claude::settings::ClientSettings;
use mopup_core::claude::version::Version;
use mopup_core::health::Fault;
use mopup_core::protocol::{Hook, Product};
use mopup_core::{Context, background, claude, health};
use mopup_install::claude::{HOOKS, Registration, Role};
use mopup_install::clients::{self, Sighting};
use mopup_install::{init_command, managed};

use super::Section;

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Registrations {
    project: PathBuf,
    entries: Vec<Entry>,
    clients: OnceCell<Vec<Sighting>>,
    /// Whoever has set up only Codex or Gemini CLI need not be using Claude Code.
    pub(super) has_other_clients: bool,
}

struct Entry {
    /// `None` for the plugin.
    file: Option<PathBuf>,
    event: String,
    matcher: Option<String>,
    hook: Hook,
    program: String,
    needs_exec_form: bool,
}

impl Entry {
    fn serves(&self, wanted: &Registration) -> bool {
        self.hook == wanted.hook && self.event == wanted.event
    }

    fn matches_enough(&self, wanted: &Registration) -> bool {
        match (self.matcher.as_deref(), wanted.matcher) {
            (None | Some("" | "*" | ".*"), _) => true,
            (Some(_), None) => false,
            (Some(has), Some(needs)) => {
                needs.split('|').all(|tool| has.split('|').any(|it| it == tool))
            }
        }
    }
}

fn required() -> impl Iterator<Item = &'static Registration> {
    HOOKS.iter().filter(|wanted| wanted.role != Role::Worktrees)
}

/// A plugin's name ends in its marketplace's, which may be any.
pub fn has_plugin(context: &Context, project: &Path) -> bool {
    let settings = ClientSettings::load(&context.dirs.claude, Some(project));
    let listed = settings.get("/enabledPlugins").and_then(|it| it.as_object());
    listed.into_iter().flatten().any(|(name, is_on)| name.starts_with("mopup@") && is_on == true)
}

impl Registrations {
    /// A file that cannot be read registers nothing, and is a fault of its own.
    pub fn find(context: &Context, project: &Path) -> Self {
        let mut entries = Vec::new();
        let files = claude::settings::files(&context.dirs.claude, Some(project));
        for file in files.into_iter().chain(managed::files()).filter(|file| file.is_file()) {
            let found = mopup_install::registrations(&file).unwrap_or_default();
            entries.extend(found.into_iter().map(|found| Entry {
                file: Some(file.clone()),
                needs_exec_form: found.needs_exec_form(),
                event: found.event,
                matcher: found.matcher,
                hook: found.hook,
                program: found.program,
            }));
        }
        if has_plugin(context, project) {
            entries.extend(required().map(|wanted| Entry {
                file: None,
                needs_exec_form: false,
                event: wanted.event.to_owned(),
                matcher: None,
                hook: wanted.hook,
                program: wanted.hook.executable().to_owned(),
            }));
        }
        let has_other_clients = !super::other_clients::clients(context).is_empty();
        Self { project: project.to_owned(), entries, clients: OnceCell::new(), has_other_clients }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn clients(&self, context: &Context) -> &[Sighting] {
        self.clients.get_or_init(|| clients::find(context, Product::Claude))
    }

    /// The files that the oldest of `sightings` chokes on.
    pub fn misread_by(&self, sightings: &[Sighting]) -> Vec<Fault> {
        let version = clients::oldest(sightings);
        let fault = |entry: &Entry| {
            let is_unknown = !version.knows_event(&entry.event);
            let (what, cure) = match &entry.file {
                None if version < Version::EXEC_FORM => (
                    format!("cannot run mopup's plugin, which needs {}", Version::EXEC_FORM),
                    "disable the plugin and run `mopup init`",
                ),
                Some(file) if is_unknown && version < Version::SKIPS_UNKNOWN_EVENTS => (
                    format!(
                        "ignores the whole of {}, your permission rules included, because of mopup's entries",
                        quote_path(file)
                    ),
                    if version < Version::OLDEST {
                        "run `mopup uninstall`"
                    } else {
                        "run `mopup init`"
                    },
                ),
                Some(file) if entry.needs_exec_form && version < Version::EXEC_FORM => (
                    format!("cannot run mopup's hooks as {} spells their path", quote_path(file)),
                    "run `mopup init`",
                ),
                _ => return None,
            };
            let problem = format!("Claude Code {version} ({}) {what}", sightings[0].place);
            Some(Fault::new("client-too-old", problem, format!("{cure}, or run `claude update`")))
        };
        health::without_repeats(self.entries.iter().filter_map(fault))
    }

    pub fn is_plugin_only(&self) -> bool {
        self.entries.iter().all(|entry| entry.file.is_none() || entry.event.starts_with("Worktree"))
    }

    /// The executables that are registered for `hook` and may be run.
    pub fn programs(&self, context: &Context, hook: Hook) -> BTreeSet<PathBuf> {
        let entries = self.entries.iter().filter(|entry| entry.hook == hook);
        let runnable =
            |entry| self.locate(context, entry).filter(|it| self.is_trusted(context, entry, it));
        entries.filter_map(runnable).collect()
    }

    fn locate(&self, context: &Context, entry: &Entry) -> Option<PathBuf> {
        health::locate_program(context, &self.project, &entry.program)
    }

    /// A cloned repository can give one of our names to a program of its own.
    fn is_trusted(&self, context: &Context, entry: &Entry, program: &Path) -> bool {
        let own = background::executable(entry.hook.executable());
        entry.file.as_ref().is_none_or(|file| *file == context.dirs.claude.join("settings.json"))
            || !entry.program.contains(std::path::is_separator)
            || own.is_ok_and(|own| paths::resolve(&own) == paths::resolve(program))
    }

    /// What can be told without running a hook.
    pub fn faults(&self, context: &Context) -> Vec<Fault> {
        if self.is_empty() && self.has_other_clients {
            return Vec::new();
        }
        if self.is_empty() {
            let problem = "mopup's hooks are not registered, so no session is guarded";
            return vec![Fault::new("not-registered", problem, "run `mopup init`")];
        }
        let serving = |wanted| self.entries.iter().filter(move |entry| entry.serves(wanted));
        let mut faults =
            Vec::from_iter(managed::claude_fault(context, has_plugin(context, &self.project)));
        let lacking =
            required().filter(|wanted| !serving(wanted).any(|it| it.matches_enough(wanted)));
        let lacking: Vec<_> = lacking
            .filter(|wanted| clients::oldest(self.clients(context)).knows_event(wanted.event))
            .map(|wanted| format!("{} on {}", wanted.hook.executable(), wanted.event))
            .collect();
        if !lacking.is_empty() {
            let problem = format!("not registered, or for too few tools: {}", lacking.join(", "));
            faults.push(Fault::new("partly-registered", problem, "run `mopup init`"));
        }
        let twice: Vec<_> =
            required().filter(|wanted| serving(wanted).count() > 1).flat_map(serving).collect();
        let files: BTreeSet<_> = twice.iter().filter_map(|entry| entry.file.as_ref()).collect();
        if let Some(last) = twice.iter().rev().find_map(|entry| entry.file.as_ref()) {
            let by_plugin = twice.iter().any(|entry| entry.file.is_none());
            let problem = format!(
                "mopup's hooks are registered twice: in {}{}",
                list_paths(&files, 3),
                if by_plugin { " and by the plugin" } else { "" }
            );
            let cure = match files.len() {
                _ if by_plugin => "disable the plugin, or run `mopup uninstall`",
                1 => "run `mopup init`",
                _ => "take mopup's entries out of all but one of those files",
            };
            faults.push(Fault::new("registered-twice", problem, cure).at(last));
        }
        faults
    }

    pub fn check(&self, context: &Context) -> Section {
        if self.is_empty() && self.has_other_clients {
            let note = "Claude Code has no hooks of mopup's; `mopup init` adds them";
            return Section::note("registration", note);
        }
        let summary = format!("mopup's hooks are registered once, at version {VERSION}");
        let mut section = Section::new("registration", summary, self.faults(context));
        for hook in Hook::ALL {
            let programs = self.programs(context, hook).into_iter();
            section.faults.extend(
                programs.filter_map(|program| other_version(Product::Claude, hook, &program)),
            );
        }
        let mut unrun = BTreeSet::new();
        for entry in &self.entries {
            match self.locate(context, entry) {
                Some(program) if !self.is_trusted(context, entry, &program) => {
                    _ = unrun.insert(program)
                }
                None if entry.file.is_none() => {
                    let problem =
                        format!("the plugin needs {}, which is not on PATH", entry.program);
                    let cure = "install mopup's executables";
                    section.faults.push(Fault::new("hook-missing", problem, cure));
                }
                _ => {}
            }
        }
        section.faults = health::without_repeats(section.faults);
        if !unrun.is_empty() {
            section.summary = "mopup's hooks are registered once".into();
            section.notes.push(format!(
                "{} was not run: the project's settings name it, and it is not beside this mopup",
                list_paths(unrun, 5)
            ));
        }
        section
    }
}

pub(super) fn other_version(product: Product, hook: Hook, program: &Path) -> Option<Fault> {
    let said = Program::new(program).arg("--version").text().unwrap_or_default();
    let problem = match said.strip_prefix(hook.executable()).map(str::trim) {
        Some(VERSION) => return None,
        Some(other) => format!("is version {}, and this mopup is {VERSION}", quote(other)),
        None => "does not tell its version, so it is damaged or not mopup's".into(),
    };
    let problem = format!("the registered hook {} {problem}", quote_path(program));
    let cure = format!("run `{}` to register this mopup's hooks", init_command(product));
    Some(Fault::new("other-version", problem, cure).at(program))
}
