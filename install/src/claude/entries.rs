//! What mopup registers, and how its entries are told from other people's.

use std::path::Path;

use mopup_core::claude::version::Version;
use mopup_core::protocol::{Hook, Product};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::dialects;
use super::edit::{Earlier, Wanted, rewrite};
use crate::json::{self, Document};

/// The hook's executable in `folder`; with an empty folder, the bare name that `PATH` resolves.
pub fn command(hook: Hook, folder: &Path) -> String {
    let suffix = if folder.as_os_str().is_empty() { "" } else { std::env::consts::EXE_SUFFIX };
    folder.join(format!("{}{suffix}", hook.executable())).to_string_lossy().into_owned()
}

fn hook_at(path: &str) -> Option<Hook> {
    let name = path.rsplit(['/', '\\']).next()?;
    let name = name.strip_suffix(".exe").unwrap_or(name);
    Hook::ALL.into_iter().find(|hook| hook.executable() == name)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Can stop a tool call, and under `--strict` does so when it cannot run.
    Guard,
    Observer,
    /// Replaces the client's own handling of worktrees, so only `one-folder` registers it.
    Worktrees,
}

/// One hook on one event.
#[derive(Debug, PartialEq, Eq)]
pub struct Registration {
    pub event: &'static str,
    pub hook: Hook,
    pub matcher: Option<&'static str>,
    pub role: Role,
}

const GATED_TOOLS: &str =
    "Write|Edit|NotebookEdit|Bash|Monitor|PowerShell|EnterWorktree|ExitWorktree|Agent|Workflow";
const RECORDED_TOOLS: &str =
    "Write|Edit|NotebookEdit|Bash|Monitor|PowerShell|EnterWorktree|ExitWorktree|Agent|TaskStop";

pub(crate) const fn on(
    event: &'static str,
    hook: Hook,
    matcher: Option<&'static str>,
    role: Role,
) -> Registration {
    Registration { event, hook, matcher, role }
}

pub const HOOKS: &[Registration] = &[
    on("SessionStart", Hook::ClaimPoster, None, Role::Observer),
    on("SessionStart", Hook::ReaperLauncher, None, Role::Observer),
    on("SubagentStart", Hook::ClaimPoster, None, Role::Observer),
    on("PreToolUse", Hook::WorktreeGate, Some(GATED_TOOLS), Role::Guard),
    // Every tool, since a cancelled subagent is stopped at its next call, whatever that is.
    on("PreToolUse", Hook::CollisionChecker, None, Role::Guard),
    on("PostToolUse", Hook::ClaimPoster, Some(RECORDED_TOOLS), Role::Observer),
    on("PostToolUseFailure", Hook::ClaimPoster, Some(RECORDED_TOOLS), Role::Observer),
    on("PostToolBatch", Hook::ClaimPoster, None, Role::Observer),
    on("Stop", Hook::ClaimPoster, None, Role::Observer),
    on("SubagentStop", Hook::SessionCleaner, None, Role::Observer),
    on("TeammateIdle", Hook::SessionCleaner, None, Role::Observer),
    on("SessionEnd", Hook::SessionCleaner, None, Role::Observer),
    on("WorktreeCreate", Hook::WorktreeGate, None, Role::Worktrees),
    on("WorktreeRemove", Hook::WorktreeGate, None, Role::Worktrees),
];

/// For Claude Code, an entry in exec form: no shell reads the path, and an emptied executable is an error.
#[derive(Serialize)]
pub(super) struct Entry {
    r#type: &'static str,
    command: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    args: Option<[&'static str; 0]>,
    timeout: u32,
    #[serde(
        rename = "onFailure",
        skip_serializing_if = "std::ops::Not::not",
        serialize_with = "block"
    )]
    strict: bool,
}

fn block<S: Serializer>(_: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str("block")
}

#[derive(Serialize)]
pub(super) struct Group {
    #[serde(skip_serializing_if = "Option::is_none")]
    matcher: Option<&'static str>,
    hooks: [Entry; 1],
}

impl Registration {
    pub(super) fn entry(&self, wanted: &Wanted) -> Entry {
        // A guard may wait 20 s for a rescue; a large checkout takes minutes to make or remove.
        let timeout_seconds = match self.role {
            Role::Observer => 15,
            // It may also wait for a heavy command's turn. Codex would ask for trust again over a new figure.
            Role::Guard if self.hook == Hook::CollisionChecker && wanted.product.is_claude() => 600,
            Role::Guard => 40,
            Role::Worktrees => 600,
        };
        let command = command(self.hook, wanted.executables);
        let strict = wanted.strict && self.role == Role::Guard;
        let timeout = dialects::timeout(wanted.product, self.event, timeout_seconds);
        if wanted.product.is_claude() && wanted.client < Version::EXEC_FORM {
            let command = shell_words::quote(&command).into_owned();
            return Entry { r#type: "command", command, args: None, timeout, strict };
        }
        if wanted.product.is_claude() {
            return Entry { r#type: "command", command, args: Some([]), timeout, strict };
        }
        let command = dialects::shell_line(&command, wanted.product, strict);
        Entry { r#type: "command", command, args: None, timeout, strict: false }
    }

    pub(super) fn group(&self, wanted: &Wanted) -> Group {
        Group { matcher: self.matcher, hooks: [self.entry(wanted)] }
    }
}

/// One of mopup's entries, as found in a file.
#[derive(Debug, Clone)]
pub struct Registered {
    pub event: String,
    pub matcher: Option<String>,
    pub hook: Hook,
    /// Whose events it is told to read.
    pub(crate) product: Product,
    /// The executable: a path, or a bare name for `PATH`.
    pub program: String,
    pub(crate) strict: bool,
    is_exec_form: bool,
    pub(crate) pointer: String,
}

impl Registered {
    pub fn is_worktree_event(&self) -> bool {
        HOOKS.iter().any(|known| known.role == Role::Worktrees && known.event == self.event)
    }

    /// Whether a client that knows no exec form, and hands its command to a shell, fails to run it.
    pub fn needs_exec_form(&self) -> bool {
        self.is_exec_form && shell_words::quote(&self.program) != self.program
    }

    pub(crate) fn is(&self, registration: &Registration) -> bool {
        let matcher = self.matcher.as_deref().filter(|matcher| !["", "*"].contains(matcher));
        (self.event.as_str(), self.hook, matcher)
            == (registration.event, registration.hook, registration.matcher)
    }
}

/// The entries that run one of mopup's hooks and nothing else, wherever that is installed.
pub fn registered(settings: &Document) -> Vec<Registered> {
    let mut found = Vec::new();
    for (event, groups) in settings.get("/hooks").and_then(Value::as_object).into_iter().flatten() {
        for (group_index, group) in items(groups) {
            for (index, entry) in items(&group["hooks"]) {
                let adapted = entry["command"].as_str().and_then(dialects::read_shell_line);
                let plain =
                    || Some((program(entry)?, Product::Claude, entry["onFailure"] == "block"));
                let Some((program, product, strict)) = adapted.or_else(plain) else { continue };
                let Some(hook) = hook_at(&program) else { continue };
                found.push(Registered {
                    event: event.clone(),
                    matcher: group["matcher"].as_str().map(str::to_owned),
                    hook,
                    program,
                    product,
                    strict,
                    is_exec_form: entry["args"].is_array(),
                    pointer: format!("/hooks/{}/{group_index}/hooks/{index}", json::escape(event)),
                });
            }
        }
    }
    found
}

fn items(list: &Value) -> impl Iterator<Item = (usize, &Value)> {
    list.as_array().into_iter().flatten().enumerate()
}

/// A shell line that does more than name one program is its author's, whatever it mentions.
fn program(entry: &Value) -> Option<String> {
    let command = entry["command"].as_str()?;
    if entry["args"].is_array() {
        return Some(command.to_owned());
    }
    let [word]: [String; 1] = shell_words::split(command).ok()?.try_into().ok()?;
    (shell_words::quote(&word) == command || !command.contains([';', '|', '&', '<', '>', '`']))
        .then_some(word)
}

/// A settings file that holds what is `wanted` and nothing else.
pub fn snippet(wanted: &Wanted) -> String {
    let text = rewrite(None, wanted, &mut Earlier::default());
    text.expect("no text is no malformed text").unwrap_or_default()
}

#[test]
fn every_event_that_a_hook_answers_is_registered() {
    use std::collections::BTreeSet;
    for hook in Hook::ALL {
        let events = HOOKS.iter().filter(|known| known.hook == hook).map(|known| known.event);
        let answered = hook.events().iter().copied();
        assert_eq!(BTreeSet::from_iter(events), BTreeSet::from_iter(answered));
    }
}
