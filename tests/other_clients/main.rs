//! Agent programs other than Claude Code, and tools that have no hooks.
#![cfg(unix)]

mod borrowers;
mod codex;
mod gemini;
mod install;
mod leaks;
mod pre_commit;
mod real_client;
mod run;
mod stand_in;
mod worktrees;

use std::fs;
use std::path::Path;

use mopup_os::{Answer, ProcessId};
use mopup_test_support::{World, wait_until};

/// A script that writes its pid to the file that it is given, and waits. The name is a dev server's.
const DEV_SERVER: &str = "#!/bin/sh\necho $$ >\"$1\"\nsleep 600\n";

fn write_script(world: &World, path: impl AsRef<Path>, text: &str) {
    mopup_os::fs::set_executable(world.write(path, text), true).unwrap();
}

/// The process that writes its pid to `file`.
fn process_in(world: &World, file: impl AsRef<Path>) -> ProcessId {
    let file = world.root.join(file);
    let pid = || fs::read_to_string(&file).ok()?.trim().parse().ok();
    wait_until(&format!("{file:?} holds a pid"), || pid().is_some());
    world.system().identify(pid().unwrap()).unwrap().expect("it has exited")
}

fn is_alive(world: &World, process: &ProcessId) -> bool {
    world.system().is_alive(process) == Answer::Yes
}
