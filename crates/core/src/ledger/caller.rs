//! Which client and which sessions the running hook or command belongs to.

use mopup_base::env;
use mopup_os::{Process, ProcessId};

use super::Client;
use crate::Context;
use crate::claude::version::Version;
use crate::protocol::{
    CLAUDE_PID, CLAUDE_PROJECT, CLAUDE_SESSION, CODEX_SESSION, Product, RUN_SESSION,
};

const MOST_ANCESTORS: usize = 64;

/// The client that is running this hook or command for `session`. Variables are inherited by
/// everything a client starts, so they count only when they name that very session.
pub fn calling_client(context: &Context, session: &str) -> Option<ProcessId> {
    let pid = match context.product {
        Product::Claude => match named_client() {
            Some(pid) if env::text(CLAUDE_SESSION).is_some_and(|id| id == session) => pid,
            // An older client sets neither variable, though it may have inherited them.
            named => {
                env::text(CLAUDE_PROJECT)?;
                starter(context).filter(|it| is_claude(it) && Some(it.pid) != named)?.pid
            }
        },
        Product::Codex => starter(context).filter(|it| it.name.starts_with("codex"))?.pid,
        Product::Gemini if env::text("GEMINI_SESSION_ID")? == session => {
            let pid = starter(context)?.pid;
            context.system.argv(pid)?.iter().any(|word| word.contains("gemini")).then_some(pid)?
        }
        _ => return None,
    };
    context.system.identify(pid).ok()?
}

/// The sessions that this command runs inside, the innermost first.
pub fn enclosing_sessions(context: &Context) -> Vec<String> {
    let of_client = |process: Process| {
        let mut client =
            Client::load(context, &context.system.identify(process.pid).ok()??).ok()??;
        match client.product {
            Product::Claude if named_client() == Some(process.pid) => env::text(CLAUDE_SESSION),
            Product::Codex => env::text(CODEX_SESSION),
            Product::Claude | Product::Gemini | Product::Run => client.sessions.pop(),
        }
    };
    // A detached command, or one in a client's sandbox, has only its variables to go by.
    let named = [CLAUDE_SESSION, CODEX_SESSION, RUN_SESSION].into_iter().filter_map(env::text);
    let mut sessions = Vec::new();
    for session in ancestors(context).filter_map(of_client).chain(named) {
        if !sessions.contains(&session) {
            sessions.push(session);
        }
    }
    sessions
}

fn named_client() -> Option<u32> {
    env::text(CLAUDE_PID)?.parse().ok()
}

/// The native client's name may be its version.
fn is_claude(process: &Process) -> bool {
    process.name.starts_with("claude") || Version::find(&process.name).is_some()
}

/// The program that started this hook, through whatever shell it used for that.
fn starter(context: &Context) -> Option<Process> {
    ancestors(context).take(3).find(|process| !mopup_shell::is_shell_process(&process.name))
}

fn ancestors(context: &Context) -> impl Iterator<Item = Process> {
    let system = &context.system;
    // A parent that is younger than its child has only been given the same pid.
    let parent = |child: &Process| {
        system.process(child.ppid).ok()?.filter(|parent| parent.start <= child.start)
    };
    let own = system.process(system.own_pid()).ok().flatten();
    std::iter::successors(own, parent).skip(1).take(MOST_ANCESTORS)
}
