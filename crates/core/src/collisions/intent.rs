//! What a call means to do to a file, as far as its event tells.

use bstr::ByteSlice;
use mopup_shell::How;
use serde::Deserialize;

use crate::protocol::{Call, Event};

#[derive(Clone, Default)]
pub enum Intent {
    #[default]
    Unknown,
    /// It changes only these pieces. With none, it only adds to the file.
    Edits(Vec<Edit>),
    /// It replaces the whole, with this text if that is known.
    Overwrites(Option<String>),
}

#[derive(Clone, Deserialize)]
pub struct Edit {
    #[serde(alias = "oldText")]
    old_string: String,
    #[serde(alias = "newText")]
    new_string: String,
    #[serde(default)]
    replace_all: bool,
}

impl Intent {
    /// For a call of an editing tool.
    pub fn of_tool(event: &Event, call: &Call) -> Self {
        let edit = || {
            let (old_string, new_string) = (event.input("old_string")?, event.input("new_string")?);
            let replace_all = event.input("replace_all").unwrap_or(false);
            Some(vec![Edit { old_string, new_string, replace_all }])
        };
        let known = match call.tool_name.as_str() {
            name if name == "Write"
                || name.starts_with("mcp__") && name.ends_with("write_file") =>
            {
                event.input("content").map(|text| Self::Overwrites(Some(text)))
            }
            _ => event.input("edits").or_else(edit).map(Self::Edits),
        };
        known.unwrap_or_default()
    }

    /// For all the ways in which a command writes one file.
    pub fn of_command(ways: &[How]) -> Self {
        match ways.iter().all(|how| matches!(how, How::Append | How::Touch)) {
            true => Self::Edits(Vec::new()),
            false if ways.contains(&How::Overwrite) => Self::Overwrites(None),
            false => Self::Unknown,
        }
    }

    /// What becomes of a file with these bytes, at worst.
    pub fn result(&self, now: &[u8]) -> Option<Vec<u8>> {
        // The clients match text with LF against a file with CRLF.
        let has_returns = now.contains_str("\r\n");
        let apply = |text: Vec<u8>, Edit { old_string, new_string, replace_all }: &Edit| {
            let is_exact = !has_returns || text.contains_str(old_string);
            let spell = |it: &String| if is_exact { it.clone() } else { it.replace('\n', "\r\n") };
            let times = if *replace_all { usize::MAX } else { 1 };
            match old_string.is_empty() {
                true => text,
                false => text.replacen(spell(old_string), spell(new_string), times),
            }
        };
        match self {
            Self::Unknown => None,
            Self::Edits(edits) => Some(edits.iter().fold(now.to_vec(), apply)),
            Self::Overwrites(text) => Some(text.clone().unwrap_or_default().into_bytes()),
        }
    }
}
