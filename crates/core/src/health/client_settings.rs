//! Checks the client's settings files for what turns hooks off without a word.

use std::collections::BTreeSet;
use std::path::Path;

use mopup_base::text::{cut, quote, quote_path, shell_word};
use mopup_git::Checkout;
use serde_json::Value;

use super::Fault;
use super::hook_files::{Flaw, flaws};
use crate::protocol::Hook;
use crate::{Context, claude};

pub(super) fn check(context: &Context, project: &Path) -> Vec<Fault> {
    let mut check = Check { context, project, commands: BTreeSet::new(), faults: Vec::new() };
    let mut disabled_in = None;
    for file in claude::settings::files(&context.dirs.claude, Some(project)) {
        match claude::settings::read(&file) {
            Ok(settings) => {
                check.hooks(&file, &settings["hooks"]);
                if let Some(is_disabled) = settings["disableAllHooks"].as_bool() {
                    disabled_in = is_disabled.then_some(file);
                }
            }
            Err(why) => {
                let problem =
                    format!("{} {why}, so none of its hooks or settings apply", quote_path(&file));
                check.faults.push(Fault::new("bad-settings", problem, "mend the file").at(&file));
            }
        }
    }
    check.faults.extend(disabled_in.map(|file| {
        let problem = format!("disableAllHooks in {} turns every hook off", quote_path(&file));
        Fault::new("hooks-disabled", problem, "remove that key").at(&file)
    }));
    super::without_repeats(check.faults)
}

struct Check<'a> {
    context: &'a Context,
    project: &'a Path,
    /// Those that have been looked at: one hook serves many events.
    commands: BTreeSet<(String, Option<Vec<String>>)>,
    faults: Vec<Fault>,
}

impl Check<'_> {
    fn hooks(&mut self, file: &Path, hooks: &Value) {
        if !hooks.is_null() && !hooks.is_object() {
            return self.malformed(file, "hooks", "is not an object");
        }
        for (event, groups) in hooks.as_object().into_iter().flatten() {
            let place = format!("hooks.{}", cut(event, 40));
            if let Some(meant) = misspelt(event) {
                self.malformed(file, &place, &format!("should be spelt {meant}"));
            } else if !groups.is_array() {
                self.malformed(file, &place, "is not a list");
            }
            for (index, group) in groups.as_array().into_iter().flatten().enumerate() {
                let place = format!("{place}[{index}]");
                let Some(entries) = group["hooks"].as_array() else {
                    self.malformed(file, &place, "has no \"hooks\" list");
                    continue;
                };
                if !group["matcher"].is_null() && !group["matcher"].is_string() {
                    self.malformed(file, &place, "has a \"matcher\" that is not a string");
                }
                for (index, entry) in entries.iter().enumerate() {
                    self.entry(file, event, &format!("{place}.hooks[{index}]"), entry);
                }
            }
        }
    }

    fn entry(&mut self, file: &Path, event: &str, place: &str, entry: &Value) {
        let command = match (entry["type"].as_str(), entry["command"].as_str()) {
            (None, _) => return self.malformed(file, place, "has no \"type\""),
            (Some("command"), None) => return self.malformed(file, place, "has no \"command\""),
            (Some("command"), Some(command)) => command,
            (Some(_), _) => return,
        };
        let args: Option<Vec<String>> = entry["args"].as_array().map(|args| {
            args.iter().map(|arg| arg.as_str().unwrap_or_default().to_owned()).collect()
        });
        if !self.commands.insert((command.to_owned(), args.clone())) {
            return;
        }
        for (path, flaw) in flaws(self.context, self.project, command, args.as_deref()) {
            self.faults.push(broken_hook(file, event, &path, flaw));
        }
    }

    fn malformed(&mut self, file: &Path, place: &str, flaw: &str) {
        let effect = match place.starts_with("hooks.PreToolUse") && !flaw.contains("spelt") {
            true => "which makes the client ignore the whole file",
            false => "so the client does not run it",
        };
        let problem = format!("{place} in {} {flaw}, {effect}", quote_path(file));
        let cure = r#"write it as "Event": [{"hooks": [{"type": "command", "command": "…"}]}]"#;
        self.faults.push(Fault::new("malformed-hook", problem, cure));
    }
}

/// The event that `name` is a slip for. An unknown name may be an event of a newer client.
fn misspelt(name: &str) -> Option<&'static str> {
    let known = || Hook::ALL.into_iter().flat_map(|hook| hook.events().iter().copied());
    if known().any(|event| event == name) {
        return None;
    }
    let lower = name.to_lowercase();
    known().find(|event| strsim::damerau_levenshtein(&event.to_lowercase(), &lower) <= 1)
}

fn broken_hook(file: &Path, event: &str, path: &Path, flaw: Flaw) -> Fault {
    let (code, what) = match flaw {
        Flaw::Missing => ("hook-missing", "is missing"),
        Flaw::NotOnPath => ("hook-missing", "is not on PATH"),
        Flaw::Empty => ("hook-empty", "is empty"),
        Flaw::NotExecutable => ("hook-not-executable", "is not executable"),
    };
    let is_ours = Hook::ALL.iter().any(|hook| path.file_stem() == Some(hook.executable().as_ref()));
    let checkout = || Checkout::containing(path);
    let cure = match flaw {
        Flaw::NotExecutable => format!("run `chmod +x {}`", shell_word(path)),
        _ if is_ours => "install mopup again, then run `mopup init`".into(),
        Flaw::Empty if let Some(checkout) = checkout() => {
            format!("if git tracks it, {}", super::repair_command(&checkout))
        }
        _ => "put it back, or take its entry out of the settings".into(),
    };
    let problem = format!(
        "the {} hook {} {what}, so it does nothing (registered in {})",
        quote(event).trim_matches('"'),
        quote_path(path),
        quote_path(file)
    );
    Fault::new(code, problem, cure).at(path)
}
