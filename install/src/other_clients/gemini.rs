//! Gemini CLI's settings can switch off all hooks, or single ones.

use std::path::Path;

use mopup_base::text::quote_path;
use mopup_core::health::Fault;
use serde_json::Value;

use crate::claude::Registered;
use crate::json::Document;

pub fn switched_off(path: &Path, settings: &Document, found: &[Registered]) -> Option<Fault> {
    let path = quote_path(path);
    if settings.get("/hooksConfig/enabled") == Some(&Value::Bool(false)) {
        let problem = format!("{path} has hooksConfig.enabled = false");
        return Some(Fault::new("client-hooks-off", problem, "remove that setting"));
    }
    let disabled = settings.get("/hooksConfig/disabled")?.as_array()?;
    let is_disabled = |found| disabled.contains(&super::entry(settings, found)["command"]);
    found.iter().any(is_disabled).then(|| {
        let problem = format!("{path} lists a hook of mopup's in hooksConfig.disabled");
        Fault::new("client-hooks-off", problem, "take it off that list")
    })
}
