//! The variables that a client puts in its children's environment. They show where a process came
//! from, never that it is abandoned.

use std::collections::BTreeMap;

use mopup_os::System;

use crate::protocol::{CLAUDE_PID, CLAUDE_PROJECT, CLAUDE_SESSION, CODEX_SESSION, RUN_SESSION};

const SOCKET: &str = "CLAUDE_CODE_MESSAGING_SOCKET";
const LAUNCHED_BY: &str = "CLAUDE_CODE_LAUNCHED_BY_SESSION_IDS";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tags {
    pub client: Option<u32>,
    /// The id that the session had when this process was started.
    pub session: Option<String>,
    pub source: Source,
}

/// Which child of the client the tags were first given to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    McpServer,
    Hook,
    Tool,
}

impl Tags {
    pub const VARIABLES: &[&str] = &[
        CLAUDE_PID,
        CLAUDE_SESSION,
        SOCKET,
        CLAUDE_PROJECT,
        LAUNCHED_BY,
        RUN_SESSION,
        CODEX_SESSION,
    ];

    /// Claude Code's tags. `None` if the process has none, or its environment cannot be read.
    pub fn read(system: &System, pid: u32) -> Option<Self> {
        Self::of_claude(system.env(pid, Self::VARIABLES)?)
    }

    /// Claude Code's tags and then any others, which name only a session. Agents start each other,
    /// so a process may have several.
    pub fn read_all(system: &System, pid: u32) -> Vec<Self> {
        let mut found = system.env(pid, Self::VARIABLES).unwrap_or_default();
        let others = [RUN_SESSION, CODEX_SESSION].map(|name| {
            let session = found.remove(name).filter(|id| !id.is_empty())?;
            Some(Self { client: None, session: Some(session), source: Source::Tool })
        });
        Self::of_claude(found).into_iter().chain(others.into_iter().flatten()).collect()
    }

    fn of_claude(mut found: BTreeMap<String, String>) -> Option<Self> {
        let named = found.get(CLAUDE_PID).and_then(|pid| pid.parse().ok());
        let by_socket = found
            .get(SOCKET)
            .and_then(|path| path.rsplit(['/', '\\']).next()?.strip_suffix(".sock")?.parse().ok());
        // An MCP server is given no CLAUDE_PID. If it has one, that is the client around its own.
        let is_server = match named {
            None => found.contains_key(LAUNCHED_BY) || found.contains_key(CLAUDE_PROJECT),
            Some(_) => found.contains_key(LAUNCHED_BY) && by_socket.is_some() && by_socket != named,
        };
        let (source, client) = if is_server {
            (Source::McpServer, by_socket)
        } else {
            (
                if found.contains_key(CLAUDE_PROJECT) { Source::Hook } else { Source::Tool },
                named.or(by_socket),
            )
        };
        let session = found.remove(CLAUDE_SESSION).filter(|id| !id.is_empty());
        (client.is_some() || session.is_some()).then_some(Self { client, session, source })
    }
}

/// Whether this is the command line of the shell in which Claude Code or Gemini CLI runs a command.
/// The subshells that it forks have it too.
pub fn is_tool_shell(argv: &[String]) -> bool {
    argv.iter().any(|word| word == "-c")
        && argv.last().is_some_and(|script| {
            ["shell-snapshots", "pwd -P >|", "_bgpids_file="]
                .iter()
                .any(|mark| script.contains(mark))
        })
}
