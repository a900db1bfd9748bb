//! Settings that keep the machine's memory and disk from running out.

use std::time::Duration;

use mopup_base::text::quote;
use mopup_base::time::{DAY, MINUTE};

use super::{Bytes, Raw, Value};

section!(Turns, "turns.", beside turns, {
    /// With less memory available than this share or size, heavy commands run one at a time.
    reserve: Reserve = Reserve::Percent(10.0),
    /// How many heavy commands may run at once, whatever the memory. 0 is no limit.
    max: usize = 0,
    /// How long a heavy command waits for its turn. Then it is stopped once.
    wait: Duration = 2 * MINUTE,
    /// More heavy commands, each by its first words, such as "just ci".
    commands: Vec<String> = Vec::new(),
});

section!(Park, "park.", beside park, {
    /// A duration lets automatic passes park sessions that have been idle for so long, when memory is
    /// below turns.reserve.
    idle_after: OrNever = OrNever(None),
});

section!(Clean, "clean.", beside clean, {
    /// How long a worktree or a dead session must have been unused before its caches may go.
    idle_after: Duration = 3 * DAY,
    /// With less disk free than this share or size, automatic passes clean. 0 is never.
    reserve: Reserve = Reserve::Size(0),
});

/// How much of the memory or of a disk is to stay free.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reserve {
    Percent(f64),
    Size(u64),
}

impl Reserve {
    /// By how many bytes `free` falls short of it.
    pub fn shortfall(self, free: u64, total: u64) -> u64 {
        let wanted = match self {
            Self::Percent(share) => (total as f64 * share / 100.0) as u64,
            Self::Size(bytes) => bytes,
        };
        wanted.saturating_sub(free)
    }
}

impl Value for Reserve {
    fn parse(raw: &Raw) -> Result<Self, String> {
        let text = raw.scalar()?.trim();
        let read = match text.strip_suffix('%') {
            Some(number) => number
                .trim()
                .parse()
                .ok()
                .filter(|it| (0.0..=100.0).contains(it))
                .map(Self::Percent),
            None => Bytes::parse(raw).ok().map(|size| Self::Size(size.0)),
        };
        read.ok_or_else(|| {
            format!(
                "{} is neither a share nor a size; write it like \"10%\" or \"2GB\"",
                quote(text)
            )
        })
    }

    fn show(&self) -> String {
        match *self {
            Self::Percent(share) => format!("\"{share}%\""),
            Self::Size(0) => "\"0\"".into(),
            Self::Size(bytes) => Bytes(bytes).show(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OrNever(pub Option<Duration>);

impl Value for OrNever {
    fn parse(raw: &Raw) -> Result<Self, String> {
        match raw.scalar()?.trim().eq_ignore_ascii_case("never") {
            true => Ok(Self(None)),
            false => {
                Duration::parse(raw).map(|it| Self(Some(it))).map_err(|it| it + ", or \"never\"")
            }
        }
    }

    fn show(&self) -> String {
        self.0.map_or("\"never\"".into(), |span| span.show())
    }
}
