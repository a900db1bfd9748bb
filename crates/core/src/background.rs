//! Hands slow work to the `mopup` executable that lies beside the running one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mopup_base::env;
use mopup_base::program::Program;
use serde::{Deserialize, Serialize};

use crate::ledger::Tags;
use crate::{Context, IoResultExt, Result, failure};

/// One of mopup's executables, beside the running one.
pub fn executable(name: &str) -> Result<PathBuf> {
    let own =
        std::env::current_exe().and_then(|own| mopup_os::path::canonicalize(&own).or(Ok(own)));
    Ok(own
        .cannot("find", name.as_ref())?
        .with_file_name(format!("{name}{}", std::env::consts::EXE_SUFFIX)))
}

/// `mopup`, ready for its arguments and for [`Program::detach`]. It runs in the root folder, so it
/// holds no worktree, and it is given the same state and Claude folders.
pub fn mopup(context: &Context) -> Result<Program> {
    let root = context.dirs.state.ancestors().last().unwrap_or(&context.dirs.home);
    let mut program = Program::new(executable("mopup")?).current_dir(root);
    for name in ["MOPUP_HOME", "MOPUP_PROCESS_TABLE", "CLAUDE_CONFIG_DIR"] {
        if let Some(absolute) = env::path(name) {
            program = program.env(name, absolute);
        }
    }
    Ok(program)
}

/// `mopup` with `args` and without a client's tags, so that it is never taken for that client's leftover.
pub fn untagged(context: &Context, args: &[&str]) -> Result<Program> {
    Ok(mopup(context)?.without_env(Tags::VARIABLES).args(args))
}

/// What a Windows task has `mopup` do.
#[derive(Serialize, Deserialize)]
pub struct Task {
    version: u32,
    arguments: Vec<String>,
    variables: BTreeMap<String, String>,
}

impl Task {
    pub fn new(arguments: Vec<String>, variables: BTreeMap<String, String>) -> Self {
        Self { version: 1, arguments, variables }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec_pretty(self).unwrap_or_default()
    }

    /// Runs the one in `file`, with no window. Returns whether it succeeded.
    pub(crate) fn run(file: &Path) -> Result<bool> {
        let task: Self = serde_json::from_slice(&std::fs::read(file).cannot("read", file)?)
            .map_err(|error| {
                failure!(
                    "{} is damaged; run `mopup init`: {error}",
                    mopup_base::text::quote_path(file)
                )
            })?;
        let program = Program::new(executable("mopup")?).args(&task.arguments).without_window();
        task.variables
            .iter()
            .fold(program, |program, (name, value)| program.env(name, value))
            .attend()
    }
}
