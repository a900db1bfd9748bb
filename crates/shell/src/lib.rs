//! Turns shell command text into the effects that mopup judges. It does no I/O of its own.
//!
//! The command is run in an imaginary shell (`shell`, `walk`) whose values may be unknown. What
//! cannot be resolved yields no effect. `programs` knows what each program does with its arguments.

mod paths;
mod syntax;
mod wildcard;

mod search;

mod effects;

mod risks;
mod value;

mod options;
mod scope;

mod invocation;

mod asides;

mod shell;

mod braces;
mod glob;
mod programs;

mod expand;
mod walk;

pub use asides::{Asides, Span};
pub use effects::*;
pub use invocation::{BOURNE_SHELLS, Invocation, is_shell, is_shell_process, is_text_tool};
pub use risks::{Abandonment, Doubt, PaneKill};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// The Bash and Monitor tools.
    Bash,
    PowerShell,
}

/// Says what a command may do. Never fails, and needs no more than 512 KB of stack.
pub fn read(command: &str, dialect: Dialect, world: &dyn World) -> Reading {
    examine(command, dialect, world).0
}

/// The same, and what else it does.
pub fn examine(command: &str, dialect: Dialect, world: &dyn World) -> (Reading, Asides) {
    let mut parser = syntax::Parser::new();
    match dialect {
        Dialect::Bash => {
            let script = parser.parse(command, 0);
            shell::observe(world, &mut parser, |shell| drop(shell.run(&script)))
        }
        Dialect::PowerShell => shell::observe(world, &mut parser, |shell| {
            drop(programs::powershell::run_text(shell, &command.into()))
        }),
    }
}

/// The programs that a Bash command is sure to start, as far as its text tells.
pub fn invocations(command: &str, world: &dyn World) -> Vec<Invocation> {
    let mut parser = syntax::Parser::new();
    let script = parser.parse(command, 0);
    let mut shell = shell::Shell::new(world, &mut parser);
    shell.invocations.is_open = true;
    shell.run(&script);
    if shell.parser.used_fallback { Vec::new() } else { shell.invocations.found }
}
