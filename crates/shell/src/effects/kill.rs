//! Signals to processes.

use regex_lite::RegexBuilder;

/// A signal other than 0. Job numbers, `$!` and `$$` are the shell's own, and yield nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kill {
    /// As written, in capitals and without `SIG`: `TERM`, `9`. `?` if it could not be resolved.
    pub signal: String,
    pub victims: Victims,
    /// Their descendants too (`taskkill /T`).
    pub tree: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Victims {
    Pid(u32),
    /// A process group: `kill -- -PGID`.
    Group(u32),
    /// `kill -9 -1`.
    Everyone,
    Matching(Selector),
    /// Whoever listens on one of these ports. Unless `listeners_only`, their clients as well.
    Ports {
        first: u16,
        last: u16,
        listeners_only: bool,
    },
}

/// Picks the processes that meet all of its conditions. An empty list is no condition.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selector {
    pub patterns: Vec<Pattern>,
    /// User names or ids.
    pub users: Vec<String>,
    pub parents: Vec<u32>,
    /// Only the newest match.
    pub newest: bool,
    /// Only the oldest match.
    pub oldest: bool,
    /// A further condition was not understood, so the real victims are an unknown subset.
    pub narrowed: bool,
}

/// A condition on a process's name or command line. Exact names and wildcards are given as
/// anchored regular expressions too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub regex: String,
    pub subject: Subject,
    pub ignore_case: bool,
    pub negated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The program's name, without folders. Patterns from Windows tools make `.exe` optional.
    Name,
    /// The arguments, joined by spaces.
    CommandLine,
}

impl Selector {
    /// Compiles `patterns` into a test of a process's name and command line. `None` if one of them
    /// is not a regular expression that can be read.
    pub fn matcher(&self) -> Option<impl Fn(&str, &str) -> bool + use<>> {
        let compile = |pattern: &Pattern| {
            let regex =
                RegexBuilder::new(&pattern.regex).case_insensitive(pattern.ignore_case).build();
            Some((regex.ok()?, pattern.subject, pattern.negated))
        };
        let tests: Vec<_> = self.patterns.iter().map(compile).collect::<Option<_>>()?;
        Some(move |name: &str, command_line: &str| {
            tests.iter().all(|(regex, subject, negated)| {
                let text = if *subject == Subject::Name { name } else { command_line };
                regex.is_match(text) != *negated
            })
        })
    }
}
