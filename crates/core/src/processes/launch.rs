//! Whether a detached process was meant to outlive its session. Only the command that launched it can tell.
//!
//! A command's words may be secrets, so only 16 bits of a hash of each are stored.

use mopup_shell::Effect;
pub use mopup_shell::Intent;
use serde::{Deserialize, Serialize};

use super::Record;
use crate::commands::Command;
use crate::ledger::is_tool_shell;
use crate::protocol::{Call, Tool};

const MOST_CALLS: usize = 200;
const MOST_LAUNCHES: usize = 50;
const MOST_WORDS: usize = 12;

/// A tool call that puts something in the background.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LaunchCall {
    id: String,
    /// In the unit of process start times. `None` until the hook on that side of the call has run.
    from: Option<u64>,
    until: Option<u64>,
    launches: Vec<Launch>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Launch {
    program: Option<u16>,
    operands: Vec<u16>,
    intent: Intent,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Fit {
    None,
    Program,
    Whole,
}

/// False spares reading the command.
pub(super) fn may_launch(call: &Call) -> bool {
    let Tool::Shell { command } = &call.tool else { return false };
    call.tool_name == "PowerShell"
        || ["nohup", "setsid", "disown"].iter().any(|word| command.contains(word))
        || command.replace("&&", "").replace(">&", "").contains('&')
}

pub(super) fn launches(command: &Command) -> Vec<Launch> {
    let found = command.effects().iter().filter_map(|effect| match effect {
        Effect::Launch(launch) => Some(Launch::new(&launch.argv, launch.intent)),
        _ => None,
    });
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|launch| launch.intent != Intent::Outlive);
    found.truncate(MOST_LAUNCHES);
    found
}

impl Launch {
    fn new(argv: &[Option<String>], intent: Intent) -> Self {
        let program = argv.first().and_then(|program| word_hashes(program.as_deref()?).last());
        let words = argv.iter().skip(1).flatten();
        let operands = words.flat_map(|word| word_hashes(word)).take(MOST_WORDS).collect();
        Self { program, operands, intent }
    }

    fn fit(&self, process: &[u16]) -> Fit {
        match self.program {
            Some(program) if !process.contains(&program) => Fit::None,
            Some(_) if self.operands.iter().all(|operand| process.contains(operand)) => Fit::Whole,
            None if self.intent == Intent::Background => Fit::None,
            _ => Fit::Program,
        }
    }
}

/// Reduces words to what survives an interpreter or a title: `yarn` runs as `node /x/yarn.js`, and `npx` as `npm exec`.
fn word_hashes(text: &str) -> impl Iterator<Item = u16> {
    text.split_whitespace().filter(|word| !word.starts_with('-')).map(|word| {
        let name = word.trim_end_matches('/').rsplit(['/', '\\']).next().unwrap_or_default();
        let stem = name.split('.').find(|part| !part.is_empty()).unwrap_or(name).to_lowercase();
        let usual = match stem.as_str() {
            "npx" | "npx-cli" | "npm-cli" => "npm",
            "uvx" => "uv",
            "python3" => "python",
            other => other,
        };
        xxhash_rust::xxh3::xxh3_64(usual.as_bytes()) as u16
    })
}

impl Record {
    /// Notes one side of a call: with `from` its start, and else its end.
    pub(super) fn note_call(
        &mut self,
        id: String,
        launches: Vec<Launch>,
        from: Option<u64>,
        until: Option<u64>,
    ) {
        let is_open = |call: &&mut LaunchCall| call.id == id && call.until.is_none();
        match self.calls.iter_mut().rfind(is_open).filter(|_| from.is_none()) {
            Some(call) => call.until = until,
            None => self.calls.push(LaunchCall { id, from, until, launches }),
        }
        self.calls.drain(..self.calls.len().saturating_sub(MOST_CALLS));
    }

    /// The intent with which one of this client's processes was launched. Doubt favours [`Intent::Outlive`].
    pub fn intent(&self, start: u64, argv: &[String]) -> Option<Intent> {
        if self.calls.is_empty() || is_tool_shell(argv) {
            return None;
        }
        let process: Vec<u16> = argv.iter().flat_map(|word| word_hashes(word)).collect();
        let earlier =
            || self.calls.iter().filter(|call| call.from.is_none_or(|from| from <= start));
        let current = || earlier().filter(|call| call.until.is_none_or(|until| start <= until));
        let fits = |call: &LaunchCall, intent, least| call.fits(&process, intent, least);
        let (outlive, background) = (Intent::Outlive, Intent::Background);
        // A wrapper may have become anything, so a short call with `nohup` in it covers all that it started.
        let loosest = |call: &LaunchCall| if call.is_bounded() { Fit::None } else { Fit::Program };
        let rules = [
            (outlive, current().any(|call| fits(call, outlive, Fit::Whole))),
            (background, current().any(|call| fits(call, background, Fit::Whole))),
            (outlive, current().any(|call| fits(call, outlive, loosest(call)))),
            (background, current().any(|it| it.is_bounded() && fits(it, background, Fit::Program))),
            (outlive, earlier().any(|call| fits(call, outlive, Fit::Whole))),
        ];
        rules.into_iter().find_map(|(intent, applies)| applies.then_some(intent))
    }

    /// Whether a process that carries no tags was born during a call and is the very command that it launched.
    pub fn launched(&self, start: u64, argv: impl FnOnce() -> Option<Vec<String>>) -> bool {
        let covers = |call: &&LaunchCall| {
            call.from.zip(call.until).is_some_and(|(from, until)| (from..=until).contains(&start))
        };
        let mut calls = self.calls.iter().filter(covers).peekable();
        let Some(argv) = calls.peek().and_then(|_| argv()) else { return false };
        let process: Vec<u16> = argv.iter().flat_map(|word| word_hashes(word)).collect();
        calls.flat_map(|call| &call.launches).any(|launch| launch.fit(&process) == Fit::Whole)
    }
}

impl LaunchCall {
    fn is_bounded(&self) -> bool {
        self.from.is_some() && self.until.is_some()
    }

    fn fits(&self, process: &[u16], intent: Intent, least: Fit) -> bool {
        self.launches.iter().any(|launch| launch.intent == intent && launch.fit(process) >= least)
    }
}
