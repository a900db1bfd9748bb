//! `mopup status`, `doctor`, `repair`, `stats`, `log`, `config` and `explain`, and what a session is
//! told of faults.

mod commands;
#[cfg(unix)]
mod doctor;
mod journal;
#[cfg(unix)]
mod killed_pull;
#[cfg(unix)]
mod real_client;
#[cfg(unix)]
mod repair;
mod status;
#[cfg(unix)]
mod telling;

use std::fs::File;
use std::path::Path;
use std::time::{Duration, SystemTime};

#[cfg(unix)]
use mopup_test_support::Repo;
use mopup_test_support::{Run, World, sim};
#[cfg(unix)]
use serde_json::{Value, json};

/// Registers the hooks that were just built, with no timer.
fn install(world: &World) {
    world.mopup(&["init", "--no-schedule"]).ok();
}

/// Makes a file an hour old.
fn age(path: impl AsRef<Path>) {
    let file = File::options().write(true).open(path).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
}

/// The codes of the faults in a `--json` report.
fn codes(run: &Run) -> Vec<String> {
    let faults = run.json()["faults"].as_array().unwrap().clone();
    faults.iter().map(|fault| fault["code"].as_str().unwrap().to_owned()).collect()
}

/// The codes of the faults that doctor finds, with which its exit code must agree.
#[cfg(unix)]
#[track_caller]
fn faults(repo: &Repo) -> Vec<String> {
    let run = repo.mopup(&["doctor", "--json"]);
    let codes = codes(&run);
    run.exits(i32::from(!codes.is_empty()));
    codes
}

/// Settings that run one shell command before each tool call.
#[cfg(unix)]
fn hook_settings(command: &str) -> Value {
    json!({"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": command}]}]}})
}

#[cfg(unix)]
fn script(repo: &Repo, path: &str, content: &str) {
    mopup_os::fs::set_executable(repo.write(path, content), true).unwrap();
}

/// Has `change` run in the checkout when a repair saves what it replaces, which is after its plan.
#[cfg(unix)]
fn after_the_plan(repo: &Repo, change: &str) {
    use mopup_test_support::RunExt;
    let (world, root) = (repo.world, repo.root.display());
    let run = format!("case \"$*\" in *--diff-filter=AMT*) (cd '{root}'; {change});; esac");
    script(
        &world.folder("bin"),
        "git",
        &format!("#!/bin/sh\nPATH=${{PATH#*:}}\n{run}\nexec git \"$@\"\n"),
    );
    let path = world.command("printenv").arg("PATH").run().ok().stdout;
    world.set_env("PATH", format!("{}:{}", world.root.join("bin").display(), path.trim_end()));
}
