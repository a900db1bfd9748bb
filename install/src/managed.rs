//! What an organisation has set for Claude Code and Codex, which no user's setting overrides.

use std::path::{Path, PathBuf};

use base64::Engine;
use mopup_base::program::Program;
use mopup_base::text::quote_path;
use mopup_base::{env, paths, store};
use mopup_core::Context;
use mopup_core::claude::settings;
use mopup_core::health::Fault;
use serde_json::Value;
use toml_edit::{DocumentMut, Item};

const CURE: &str =
    "ask your administrator to allow mopup's hooks, or to put them in the managed settings";
const REGISTRY_KEY: &str = r"SOFTWARE\Policies\ClaudeCode";

/// Tests put these files under a root of their own.
fn on_this_machine(path: &str) -> PathBuf {
    let root = env::text(mopup_os::SCOPE_VARIABLE).and(env::path("MOPUP_TEST_SYSTEM_ROOT"));
    root.map_or(path.into(), |root| root.join(path.trim_start_matches(['/', 'C', ':'])))
}

/// Claude Code's managed files. Later ones win.
pub fn files() -> Vec<PathBuf> {
    let usual = match std::env::consts::OS {
        "macos" => "/Library/Application Support/ClaudeCode",
        "windows" => "C:/Program Files/ClaudeCode",
        _ => "/etc/claude-code",
    };
    let folder = on_this_machine(usual);
    let mut more = store::entries(&folder.join("managed-settings.d")).unwrap_or_default();
    more.retain(|file| paths::has_ending(file, "json") && !paths::name(file).starts_with('.'));
    more.sort();
    [folder.join("managed-settings.json")]
        .into_iter()
        .chain(more)
        .filter(|it| it.is_file())
        .collect()
}

/// What a device manager has set on macOS for an application: for the machine, and then for the user.
fn preferences(application: &str) -> Vec<(String, Value)> {
    let folder = on_this_machine("/Library/Managed Preferences");
    let folders = [Some(folder.clone()), env::user().map(|user| folder.join(user))];
    let files = folders.into_iter().flatten().map(|it| it.join(format!("{application}.plist")));
    let read = |file: PathBuf| {
        let json = Program::new("plutil").args(["-convert", "json", "-o", "-", "--"]).arg(&file);
        Some((quote_path(&file), serde_json::from_slice(&json.stdout().ok()?).ok()?))
    };
    files.filter(|file| file.is_file()).filter_map(read).collect()
}

fn registry(hive: &str) -> Option<(String, Value)> {
    let key = format!(r"{hive}\{REGISTRY_KEY}");
    let answer = Program::new("reg").args(["query", &key, "/v", "Settings"]).text().ok()?;
    Some((format!("the registry key {key}"), registry_value(&answer)?))
}

fn registry_value(answer: &str) -> Option<Value> {
    serde_json::from_str(&answer[answer.find('{')?..]).ok()
}

/// Why Claude Code does not run mopup's hooks, whatever the user's settings say.
pub fn claude_fault(context: &Context, is_by_plugin: bool) -> Option<Fault> {
    let read = |file: PathBuf| Some((quote_path(&file), settings::read(&file).ok()?));
    let mut sources = Vec::from_iter(paths::IS_WINDOWS.then(|| registry("HKCU")).flatten());
    sources.extend(files().into_iter().filter_map(read));
    sources.extend(paths::IS_WINDOWS.then(|| registry("HKLM")).flatten());
    sources.extend(preferences("com.anthropic.claudecode"));
    // The client's copy of what the organisation's server has sent.
    sources.extend(read(context.dirs.claude.join("remote-settings.json")));

    let has_ours =
        sources.iter().any(|(_, it)| it["hooks"].to_string().contains("mopup-collision-checker"));
    let is_on = |value: &Value| {
        *value == true || value.as_array().is_some_and(|it| it.contains(&"hooks".into()))
    };
    let keys = [
        ("disableAllHooks", true),
        ("allowManagedHooksOnly", !has_ours),
        ("strictPluginOnlyCustomization", !has_ours && !is_by_plugin),
    ];
    keys.into_iter().filter(|(_, applies)| *applies).find_map(|(key, _)| {
        let (place, _) =
            sources.iter().rfind(|(_, it)| !it[key].is_null()).filter(|(_, it)| is_on(&it[key]))?;
        let problem = format!("{key} in {place} turns mopup's hooks off, so no session is guarded");
        let cure = if key.starts_with("strict") {
            "install mopup's plugin, whose hooks still run"
        } else {
            CURE
        };
        Some(Fault::new("hooks-disabled", problem, cure))
    })
}

/// The same for Codex.
pub(crate) fn codex_fault() -> Option<Fault> {
    let file = match env::path("ProgramData").filter(|_| paths::IS_WINDOWS) {
        Some(data) => data.join("OpenAI/Codex/requirements.toml"),
        None => on_this_machine("/etc/codex/requirements.toml"),
    };
    let from_file = |file: &Path| Some((quote_path(file), crate::file::read(file).ok()??));
    let decode = |(place, settings): (String, Value)| {
        let bytes =
            base64::prelude::BASE64_STANDARD.decode(settings["requirements_toml_base64"].as_str()?);
        Some((place, String::from_utf8(bytes.ok()?).ok()?))
    };
    let mut sources =
        preferences("com.openai.codex").into_iter().filter_map(decode).chain(from_file(&file));
    sources.find_map(|(place, text)| {
        let rules: DocumentMut = text.trim_start_matches('\u{feff}').parse().ok()?;
        let is = |item: Option<&Item>, value| item.and_then(Item::as_bool) == Some(value);
        let what = if is(rules.get("features").and_then(|it| it.get("hooks")), false) {
            "features.hooks = false"
        } else if is(rules.get("allow_managed_hooks_only"), true)
            && !text.contains("mopup-collision-checker")
        {
            "allow_managed_hooks_only"
        } else {
            return None;
        };
        Some(Fault::new(
            "client-hooks-off",
            format!("{what} in {place} turns mopup's hooks off in Codex"),
            CURE,
        ))
    })
}

#[test]
fn the_registrys_answer_is_read() {
    let answer = "\r\nHKEY_LOCAL_MACHINE\\SOFTWARE\\Policies\\ClaudeCode\r\n    Settings    REG_SZ    {\"disableAllHooks\": true}\r\n\r\n";
    assert_eq!(registry_value(answer).unwrap()["disableAllHooks"], true);
}
