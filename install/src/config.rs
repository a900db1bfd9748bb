//! Changes single keys in `config.toml` or `.mopup.toml`, keeping comments, order and line ends.

use mopup_base::text::split_mark;
use mopup_core::config::{Policy, template};
use toml_edit::{Array, DocumentMut, Item, Value};

/// A new `.mopup.toml`.
pub const REPOSITORY_TEMPLATE: &str = "# mopup's settings for this repository. Commit this file to share them.\n# policy = \"either\"\n";

/// The keys that setting up can change. What is left out stays as the file has it.
#[derive(Debug, Default)]
pub struct Keys {
    pub policy: Option<Policy>,
    pub dry_run: Option<bool>,
    /// Added to `reap.protect`.
    pub protect: Vec<String>,
}

pub fn edit(text: &str, keys: &Keys) -> Result<String, String> {
    let (mark, body) = split_mark(text);
    let mut config = body.parse::<DocumentMut>().map_err(|error| {
        let before = body.bytes().take(error.span().map_or(0, |span| span.start));
        format!("line {}: {}", before.filter(|&byte| byte == b'\n').count() + 1, error.message())
    })?;
    let unedited = config.to_string();
    if let Some(policy) = keys.policy {
        uncomment(&mut config, &["policy"]);
        set(&mut config["policy"], policy.name().into());
    }
    if let Some(dry_run) = keys.dry_run {
        uncomment(&mut config, &["dry_run"]);
        set(&mut config["dry_run"], dry_run.into());
    }
    for pattern in &keys.protect {
        uncomment(&mut config, &["reap", "protect"]);
        let reap = config.entry("reap").or_insert(toml_edit::table());
        let reap = reap.as_table_like_mut().ok_or("reap must be a table")?;
        let list = reap.entry("protect").or_insert(toml_edit::value(Array::new()));
        let list = list.as_array_mut().ok_or("reap.protect must be a list")?;
        if !list.iter().any(|present| present.as_str() == Some(pattern)) {
            list.push(pattern);
        }
    }

    let mut edited = config.to_string();
    if edited == unedited {
        return Ok(text.to_owned());
    }
    if text.contains("\r\n") {
        edited = edited.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    Ok(format!("{mark}{edited}"))
}

/// Revives the template's line for a key that is not set, so that the value stands under its help.
fn uncomment(config: &mut DocumentMut, key: &[&str]) {
    let is_set = |config: &DocumentMut| {
        key.iter().try_fold(config.as_item(), |item, step| item.get(step)).is_some()
    };
    let (template, start) = (template(), format!("# {} = ", key[key.len() - 1]));
    let Some(line) = template.lines().find(|line| line.starts_with(&start)) else { return };
    let revived = config.to_string().replacen(line, &line["# ".len()..], 1).parse();
    if let Some(revived) = revived.ok().filter(|revived| !is_set(config) && is_set(revived)) {
        *config = revived;
    }
}

fn set(item: &mut Item, mut value: Value) {
    if let Some(old) = item.as_value() {
        if (old.as_str(), old.as_bool()) == (value.as_str(), value.as_bool()) {
            return;
        }
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
}
