//! Turns shell command text into the effects that mopup judges. It does no I/O of its own.
//!
//! The command is run in an imaginary shell (`shell`, `walk`) whose values may be unknown. What
//! cannot be resolved yields no effect. `programs` knows what each program does with its arguments.

mod braces;
mod effects;
mod expand;
mod glob;
mod options;
mod paths;
mod powershell;
mod programs;
mod scope;
mod search;
mod shell;
mod syntax;
mod value;
mod walk;
mod wildcard;
mod world;

pub use effects::*;
pub use world::{Entry, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// The Bash and Monitor tools.
    Bash,
    PowerShell,
}

/// Says what a command may do. Never fails, and needs no more than 512 KB of stack.
pub fn read(command: &str, dialect: Dialect, world: &dyn World) -> Reading {
    let mut parser = syntax::Parser::new();
    match dialect {
        Dialect::Bash => {
            let script = parser.parse(command, 0);
            shell::observe(world, &mut parser, |shell| drop(shell.run(&script)))
        }
        Dialect::PowerShell => shell::observe(world, &mut parser, |shell| {
            drop(powershell::run_text(shell, &command.into()))
        }),
    }
}
