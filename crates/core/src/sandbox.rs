//! The sandbox in which a client may run its shell commands. There mopup sees none of the machine's
//! processes, and may write only to the working and temporary folders.

use std::io::ErrorKind;
use std::path::Path;

use mopup_base::text::quote_path;
use mopup_base::{Error, env, failure, paths};
use mopup_os::System;

use crate::protocol::{CLAUDE_PID, CLAUDE_SESSION, CODEX_SESSION};

/// Claude Code's, and Codex's on macOS.
const MARKS: &[&str] = &["SANDBOX_RUNTIME", "CODEX_SANDBOX"];
/// Each names the session or client whose command this is.
const TAGS: &[&str] = &[CLAUDE_SESSION, CLAUDE_PID, CODEX_SESSION];

/// A PID namespace whose first process has this very session's tag was made for one of its commands.
pub(crate) fn is_inside(system: &System) -> bool {
    let is_of_this_session = || {
        let first = system.env(1, TAGS).unwrap_or_default();
        first.iter().any(|(name, value)| env::text(name).as_ref() == Some(value))
    };
    MARKS.iter().any(|name| env::text(name).is_some()) || is_of_this_session()
}

/// Says what to allow, if `error` is what a sandbox causes for a write in `folder`.
pub fn advise(error: Error, folder: &Path) -> Error {
    let is_refusal =
        |kind| matches!(kind, ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem);
    if !matches!(&error, Error::Io { source, path, .. } if is_refusal(source.kind()) && path.starts_with(folder))
    {
        return error;
    }
    failure!(
        "{error}. Nothing was changed. In Claude Code's Bash sandbox, have the user add {} to sandbox.filesystem.allowWrite in settings.json, or \"mopup *\" to sandbox.excludedCommands",
        quote_path(paths::resolve(folder))
    )
}
