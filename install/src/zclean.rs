//! The whitelist of zclean, another process cleaner, so that what it spared stays spared.

use mopup_base::env;
use mopup_core::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::file;

#[derive(Debug, Default)]
pub struct Whitelist {
    /// Parts of command lines.
    pub patterns: Vec<String>,
    /// Entries that have no equivalent, such as a pid, which may be another process by now.
    pub skipped: Vec<String>,
}

#[derive(Deserialize)]
struct Config {
    whitelist: Option<Vec<Value>>,
}

pub fn read(context: &Context) -> Result<Whitelist> {
    let folder =
        env::path("ZCLEAN_CONFIG_DIR").unwrap_or_else(|| context.dirs.home.join(".zclean"));
    let path = &folder.join("config.json");
    let mut whitelist = Whitelist::default();
    let Some(text) = file::read(path)? else { return Ok(whitelist) };
    let config: Config = serde_json::from_str(mopup_base::text::split_mark(&text).1)
        .map_err(|error| file::malformed(path, error))?;
    for entry in config.whitelist.unwrap_or_default() {
        match entry {
            Value::String(pattern) if !pattern.trim().is_empty() => {
                whitelist.patterns.push(pattern)
            }
            other => whitelist.skipped.push(other.to_string()),
        }
    }
    Ok(whitelist)
}
