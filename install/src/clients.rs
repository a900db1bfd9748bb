//! Which versions of the agent programs are installed or running.

use std::path::{Path, PathBuf};
use std::time::Duration;

use mopup_base::paths;
use mopup_base::program::Program;
use mopup_base::text::quote_path;
use mopup_core::Context;
use mopup_core::claude::status::Status;
use mopup_core::claude::version::Version;
use mopup_core::protocol::Product;
use mopup_os::Process;
use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Sighting {
    /// `None` if it does not tell.
    pub version: Option<Version>,
    /// Where it was seen, as a phrase.
    pub place: String,
}

/// Each `product` on PATH, and each running Claude Code. The oldest comes first, and those of unknown version last.
pub fn find(context: &Context, product: Product) -> Vec<Sighting> {
    let mut programs: Vec<PathBuf> = Vec::new();
    let mut found = Vec::new();
    for program in which::which_all_global(product.name()).into_iter().flatten() {
        let real = paths::resolve(&program);
        if !programs.contains(&real) {
            let version = installed_at(&real).or_else(|| ask(&program));
            found.push(Sighting { version, place: format!("at {}", quote_path(&program)) });
            programs.push(real);
        }
    }
    if let (Product::Claude, Ok(table)) = (product, context.system.scan()) {
        found.extend(table.iter().filter_map(|process| {
            let status = Status::of(&context.system, &context.dirs.claude, &table.id(process));
            let version = status.and_then(|it| Version::find(&it.version?));
            let version = version.or_else(|| running(context, process))?;
            Some(Sighting {
                version: Some(version),
                place: format!("running as pid {}", process.pid),
            })
        }));
    }
    found.sort_by_key(|it| (it.version.is_none(), it.version));
    found
}

/// The version of Claude Code that the settings must suit.
pub fn oldest(sightings: &[Sighting]) -> Version {
    sightings.first().and_then(|it| it.version).unwrap_or(Version::COMPLETE)
}

fn ask(program: &Path) -> Option<Version> {
    Version::find(
        &Program::new(program).arg("--version").deadline(Duration::from_secs(10)).text().ok()?,
    )
}

/// Older clients write no version into a status file. One under Node overwrites its arguments, but the
/// shell has left its path in `_`.
fn running(context: &Context, process: &Process) -> Option<Version> {
    let (system, pid) = (&context.system, process.pid);
    let is_candidate = ["claude", "node"].iter().any(|name| process.name.starts_with(name))
        || Version::find(&process.name).is_some();
    if !is_candidate || !system.in_scope(pid) || system.is_same_user(pid) != mopup_os::Answer::Yes {
        return None;
    }
    let argv = system.argv(pid).unwrap_or_default();
    let is_retitled = argv.first().is_some_and(|title| title == "claude");
    let started = system.env(pid, &["_"]).filter(|_| is_retitled).unwrap_or_default().into_values();
    let named =
        argv.into_iter().take(2).chain(started).map(PathBuf::from).filter(|it| it.is_absolute());
    system
        .executable(pid)
        .into_iter()
        .chain(named)
        .find_map(|path| installed_at(&paths::resolve(&path)))
}

/// The version of Claude Code that a program's place tells: its npm package, or the native installer's file name.
fn installed_at(program: &Path) -> Option<Version> {
    if program.parent()?.ends_with("claude/versions") {
        return Version::find(&paths::name(program));
    }
    let is_package = |folder: &&Path| paths::name(folder).starts_with("claude-code");
    let manifest = program.ancestors().take(3).find(is_package)?.join("package.json");
    let package: Value = serde_json::from_slice(&std::fs::read(manifest).ok()?).ok()?;
    package["name"].as_str().filter(|name| name.starts_with("@anthropic-ai/claude-code"))?;
    Version::find(package["version"].as_str()?)
}
