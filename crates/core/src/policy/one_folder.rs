//! The `one-folder` policy: no way of making a worktree is open.

use std::path::Path;

use mopup_base::text::quote_path;
use mopup_base::{env, paths};
use mopup_git::Checkout;
use mopup_shell::{Effect, GitOp};

use super::HOW_TO_LIFT;
use crate::claude::settings::ClientSettings;
use crate::claude::status::Status;
use crate::commands::Command;
use crate::config::Policy;
use crate::protocol::{CLAUDE_PROJECT, Call, Denial, Event, Hook, Tool};
use crate::{Context, ledger};

/// The checkout at `folder`, if its policy is `one-folder`.
fn ruled(context: &Context, folder: &Path) -> Option<Checkout> {
    Checkout::containing(folder)
        .filter(|checkout| context.settings_in(checkout).policy == Policy::OneFolder)
}

fn denial(what: &str, checkout: &Checkout, instead: &str) -> Denial {
    let message = format!(
        "stopped {what}: the policy of {} is one-folder, so every agent works in the same checkout. {instead} {HOW_TO_LIFT}",
        quote_path(&checkout.root)
    );
    Denial { rule: "one-folder", message }
}

const STAY: &str = "Work where you are; you will be told if a neighbour is on the same file.";

pub(super) fn judge_tool(context: &Context, event: &Event, call: &Call) -> Option<Denial> {
    let checkout = ruled(context, &event.cwd)?;
    match call.tool {
        Tool::EnterWorktree if must_enter_worktree(context, event, &checkout) => None,
        Tool::EnterWorktree => Some(denial("entering a worktree", &checkout, STAY)),
        _ => Some(denial(
            "an agent with worktree isolation",
            &checkout,
            "Repeat the call without the isolation.",
        )),
    }
}

/// Judges a WorktreeCreate event.
pub fn judge_creation(context: &Context, event: &Event) -> Option<Denial> {
    let checkout = ruled(context, &event.cwd)?;
    (!must_enter_worktree(context, event, &checkout))
        .then(|| denial("making a worktree", &checkout, STAY))
}

pub(super) fn judge_command(command: &Command) -> Option<Denial> {
    let context = command.context;
    command.effects().iter().find_map(|effect| match effect {
        Effect::ClaudeWorktree { dir } => Some(denial(
            "`claude --worktree`",
            &ruled(context, dir)?,
            "Start it without that option.",
        )),
        Effect::Git(git) => {
            let GitOp::WorktreeAdd { path } = &git.op else { return None };
            let checkout = ruled(context, git.place.git_dir.as_ref().unwrap_or(&git.place.dir))?;
            let is_exempt = path.as_ref().is_some_and(|path| is_exempt(context, &checkout, path));
            (!is_exempt).then(|| denial("`git worktree add`", &checkout, STAY))
        }
        _ => None,
    })
}

fn is_exempt(context: &Context, checkout: &Checkout, path: &Path) -> bool {
    let path = paths::resolve(path);
    context.settings().gate.exempt.iter().any(|folder| {
        let in_home = Path::new(folder).strip_prefix("~").map(|rest| context.dirs.home.join(rest));
        let folder = in_home.unwrap_or_else(|_| checkout.root.join(folder));
        path.starts_with(paths::resolve(&folder))
    })
}

fn client_settings(context: &Context, checkout: &Checkout) -> ClientSettings {
    let project = env::path(CLAUDE_PROJECT).unwrap_or_else(|| checkout.root.clone());
    ClientSettings::load(&context.dirs.claude, Some(&project))
}

/// The client lets a background session write only in a worktree, unless told otherwise. Refusing
/// that worktree would leave it unable to write at all.
fn must_enter_worktree(context: &Context, event: &Event, checkout: &Checkout) -> bool {
    let client = ledger::calling_client(context, &event.writer.session);
    let status =
        client.and_then(|client| Status::of(&context.system, &context.dirs.claude, &client));
    status.is_some_and(|status| status.is_background())
        && client_settings(context, checkout).isolates_background_sessions()
}

/// What to tell the user when the policy came without the client settings that it needs, as it does in a fresh clone.
pub fn missing_client_settings(context: &Context, cwd: &Path) -> Option<String> {
    let settings = client_settings(context, &ruled(context, cwd)?);
    let has_hook = settings.registers("WorktreeCreate", Hook::WorktreeGate.executable());
    let gap = match (settings.isolates_background_sessions(), has_hook) {
        (false, true) => return None,
        (true, true) => {
            "worktree.bgIsolation is not \"none\", so background sessions may still enter a worktree"
        }
        (false, false) => {
            "the WorktreeCreate hook is not registered, so `claude --worktree` still makes one"
        }
        (true, false) => {
            "worktree.bgIsolation and the WorktreeCreate hook are not set, so background sessions and `claude --worktree` still get a worktree"
        }
    };
    Some(format!(
        "the policy here is one-folder, but {gap}. Run `mopup policy one-folder` to complete it."
    ))
}
