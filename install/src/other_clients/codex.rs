//! Codex runs a hook only once the user has trusted that very entry, and says nothing of one that
//! it skips. The trust is the user's to give, so mopup only reads it.

use std::path::Path;

use heck::ToSnakeCase;
use mopup_base::text::{count, quote_path};
use mopup_core::Result;
use mopup_core::health::Fault;
use serde_json::Value;
use sha2::{Digest, Sha256};
use toml_edit::{DocumentMut, Item};

use crate::claude::Registered;
use crate::file;
use crate::json::Document;

pub fn switched_off(
    hooks_file: &Path,
    hooks: &Document,
    found: &[Registered],
) -> Result<Option<Fault>> {
    let path = hooks_file.with_file_name("config.toml");
    let config: DocumentMut = (file::read(&path)?.unwrap_or_default().parse())
        .map_err(|error: toml_edit::TomlError| file::malformed(&path, error.message()))?;
    let setting = |table: &str, key: &str| config.get(table)?.get(key);
    if setting("features", "hooks").and_then(Item::as_bool) == Some(false) {
        let problem = format!("{} has features.hooks = false", quote_path(&path));
        return Ok(Some(Fault::new("client-hooks-off", problem, "remove that setting")));
    }
    let states = setting("hooks", "state").and_then(Item::as_table_like);
    let runs = |found: &&Registered| {
        let (place, hash) = (place(found), hash(found, super::entry(hooks, found)));
        states.into_iter().flat_map(|states| states.iter()).any(|(key, state)| {
            key.strip_suffix(&place)
                .is_some_and(|file| super::is_same_file(file.as_ref(), hooks_file))
                && state.get("trusted_hash").and_then(Item::as_str) == Some(&hash)
                && state.get("enabled").and_then(Item::as_bool) != Some(false)
        })
    };
    let skipped = found.iter().filter(|found| !runs(found)).count();
    Ok((skipped > 0).then(|| {
        let problem = format!(
            "Codex skips {} of mopup's that you have not trusted, or have disabled",
            count(skipped, "hook")
        );
        Fault::new("untrusted", problem, "start `codex`, and answer its question or type /hooks")
    }))
}

/// How the key of its trust ends: `:pre_tool_use:GROUP:INDEX`.
fn place(found: &Registered) -> String {
    let indexes: Vec<_> = found.pointer.split('/').skip(3).step_by(2).collect();
    format!(":{}:{}", found.event.to_snake_case(), indexes.join(":"))
}

/// Codex hashes the entry as compact JSON with sorted keys.
fn hash(found: &Registered, entry: &Value) -> String {
    let (event, command, timeout) =
        (found.event.to_snake_case(), &entry["command"], &entry["timeout"]);
    let matcher = found.matcher.as_deref().map(|it| format!(r#","matcher":{}"#, Value::from(it)));
    let identity = format!(
        r#"{{"event_name":"{event}","hooks":[{{"async":false,"command":{command},"timeout":{timeout},"type":"command"}}]{}}}"#,
        matcher.unwrap_or_default()
    );
    let digest: String =
        Sha256::digest(identity).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{digest}")
}
