//! What automatic passes did since the user was last told, for one line at the next session start.

use mopup_base::store::Slot;
use mopup_base::text::{count, cut, size};
use serde::{Deserialize, Serialize};

use crate::{Context, Result};

const MOST_NAMES: usize = 3;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Notice {
    processes: usize,
    bytes: u64,
    names: Vec<String>,
    /// How many trees the last pass left alone for being too many.
    pub held_back: Option<usize>,
    pub fault: Option<String>,
}
mopup_base::stored!(Notice, in "reaper", version 1);

impl Notice {
    pub(crate) fn slot<'a>(context: &'a Context) -> Slot<'a, Self> {
        context.store().slot("notice")
    }

    pub fn update(context: &Context, change: impl FnOnce(&mut Self)) -> Result<()> {
        Self::slot(context).change(change)
    }

    pub fn add_freed(&mut self, name: &str, processes: usize, bytes: u64) {
        self.processes += processes;
        self.bytes += bytes;
        if self.names.len() <= MOST_NAMES && !self.names.iter().any(|known| known == name) {
            self.names.push(name.to_owned());
        }
    }

    pub(super) fn take(context: &Context) -> Result<Option<String>> {
        Ok(Self::slot(context).take()?.and_then(|notice| notice.line()))
    }

    fn line(&self) -> Option<String> {
        let mut names: Vec<String> =
            self.names.iter().take(MOST_NAMES).map(|name| cut(name, 40)).collect();
        names.extend((self.names.len() > MOST_NAMES).then(|| "…".to_owned()));
        let freed = (self.processes > 0).then(|| {
            let ended = count(self.processes, "abandoned process");
            format!(
                "ended {ended} ({}) and freed {}; see `mopup log`",
                names.join(", "),
                size(self.bytes)
            )
        });
        let held_back = self.held_back.map(|trees| {
            format!("{trees} process trees look abandoned, too many to end unasked; check them with `mopup reap`")
        });
        let fault = self
            .fault
            .as_ref()
            .map(|fault| format!("the last clean-up pass failed: {}", cut(fault, 300)));
        let parts: Vec<String> = [freed, held_back, fault].into_iter().flatten().collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }
}
