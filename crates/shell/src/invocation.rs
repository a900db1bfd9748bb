//! The programs that a command starts before it has tested anything.

use std::path::PathBuf;

use crate::options::listed;
use crate::value::Value;

/// The shells that read a command as Bash does.
pub const BOURNE_SHELLS: &[&str] = &["sh", "bash", "dash", "zsh", "ksh", "ash"];

/// Whether `name` is that of a Unix shell.
pub fn is_shell(name: &str) -> bool {
    BOURNE_SHELLS.contains(&name) || name == "fish"
}

/// Whether a program's arguments are only text and names to it, so that it builds, serves and calls nothing.
pub fn is_text_tool(name: &str) -> bool {
    crate::options::listed("awk cat cd echo git grep head ls mkdir printf rg sed tail", name)
}

/// By a process's name, on any system.
pub fn is_shell_process(name: &str) -> bool {
    let name = name.to_lowercase();
    let name = name.trim_end_matches(".exe");
    is_shell(name) || ["pwsh", "powershell", "cmd"].contains(&name)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invocation {
    /// `None` stands for an unknown word. A file that is read in has `source` for its program.
    pub argv: Vec<Option<String>>,
    pub folder: PathBuf,
}

#[derive(Default)]
pub(crate) struct Invocations {
    pub found: Vec<Invocation>,
    /// False once what follows may be meant not to run, or may be found some other way.
    pub is_open: bool,
}

impl Invocations {
    /// `name` is that of the program, and `folder` is `None` where it or `PATH` is not known.
    pub fn note(&mut self, name: &str, argv: &[Value], folder: Option<&str>) {
        let is_login = is_shell(name)
            && argv
                .get(1)
                .is_some_and(|it| it.start().starts_with('-') && it.start().contains('l'));
        self.is_open &=
            !is_login && !listed("[ test command type which hash eval trap sudo doas", name);
        let Some(folder) = folder.filter(|_| self.is_open && argv[0].text().is_some()) else {
            return self.is_open = false;
        };
        let mut argv: Vec<_> = argv.iter().map(Value::owned).collect();
        if listed("source .", name) {
            (argv[0], self.is_open) = (Some("source".into()), false);
        } else if listed(NO_FILE, name) {
            return;
        }
        self.found.push(Invocation { argv, folder: folder.into() });
    }
}

/// The builtins that are not also programs everywhere.
const NO_FILE: &str = ": alias break builtin cd continue declare dirs disown echo exec exit export false getopts history \
    jobs kill let local mapfile noglob popd printf pushd pwd read readarray readonly return set shift shopt time true \
    typeset ulimit umask unalias unset wait";
