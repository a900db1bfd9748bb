//! Hands slow work to the `mopup` executable that lies beside the running one.

use std::path::PathBuf;

use mopup_base::env;
use mopup_base::program::Program;

use crate::ledger::Tags;
use crate::{Context, IoResultExt, Result};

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
