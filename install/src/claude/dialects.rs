//! Codex and Gemini CLI keep hooks in Claude Code's layout. They differ in their events, and in the
//! spelling of a command.

use mopup_base::paths;
use mopup_core::protocol::{Hook, Product};

use super::entries::{HOOKS, Registration, Role, on};

/// Codex warns of a longer timeout at every start.
const LONGEST_SESSION_END_SECONDS: u32 = 3;

const CODEX_WRITING_TOOLS: Option<&str> = Some("Bash|apply_patch");

const CODEX: &[Registration] = &[
    on("SessionStart", Hook::ClaimPoster, None, Role::Observer),
    on("SessionStart", Hook::ReaperLauncher, None, Role::Observer),
    on("SubagentStart", Hook::ClaimPoster, None, Role::Observer),
    on("PreToolUse", Hook::WorktreeGate, CODEX_WRITING_TOOLS, Role::Guard),
    on("PreToolUse", Hook::CollisionChecker, None, Role::Guard),
    on("PostToolUse", Hook::ClaimPoster, CODEX_WRITING_TOOLS, Role::Observer),
    on("Stop", Hook::ClaimPoster, None, Role::Observer),
    on("SubagentStop", Hook::SessionCleaner, None, Role::Observer),
    on("SessionEnd", Hook::SessionCleaner, None, Role::Observer),
];

/// Gemini's matchers are regular expressions that may match in part.
const GEMINI_WRITING_TOOLS: Option<&str> = Some("^(write_file|replace|run_shell_command)$");

const GEMINI: &[Registration] = &[
    on("SessionStart", Hook::ClaimPoster, None, Role::Observer),
    on("SessionStart", Hook::ReaperLauncher, None, Role::Observer),
    on("BeforeTool", Hook::WorktreeGate, GEMINI_WRITING_TOOLS, Role::Guard),
    on("BeforeTool", Hook::CollisionChecker, GEMINI_WRITING_TOOLS, Role::Guard),
    on("AfterTool", Hook::ClaimPoster, GEMINI_WRITING_TOOLS, Role::Observer),
    on("BeforeToolSelection", Hook::ClaimPoster, None, Role::Observer),
    on("AfterAgent", Hook::ClaimPoster, None, Role::Observer),
    on("SessionEnd", Hook::SessionCleaner, None, Role::Observer),
];

pub(crate) fn hooks_of(product: Product) -> &'static [Registration] {
    match product {
        Product::Claude => HOOKS,
        Product::Codex => CODEX,
        Product::Gemini => GEMINI,
        Product::Run => &[],
    }
}

/// These programs run a hook through a shell. Gemini stops a call on the 127 of a missing
/// executable and Codex does not, so any failure is turned into 1, a warning, or 2, which stops it.
pub(crate) fn shell_line(program: &str, product: Product, strict: bool) -> String {
    let (client, code) = (product.name(), if strict { 2 } else { 1 });
    if paths::IS_WINDOWS {
        let program = program.replace('\'', "''");
        format!("& '{program}' --client {client}; if (-not $?) {{ exit {code} }}")
    } else {
        format!("{} --client {client} || exit {code}", shell_words::quote(program))
    }
}

/// The program, product and strictness of a line that [`shell_line`] could have written.
pub(crate) fn read_shell_line(line: &str) -> Option<(String, Product, bool)> {
    let (quoted, _) = line.rsplit_once(" --client ")?;
    let program = match quoted.strip_prefix("& '") {
        Some(rest) => rest.strip_suffix('\'')?.replace("''", "'"),
        None => shell_words::split(quoted).ok()?.pop()?,
    };
    let mut forms = Product::WITH_HOOKS.into_iter().flat_map(|it| [(it, false), (it, true)]);
    let (product, strict) = forms.find(|&(it, strict)| shell_line(&program, it, strict) == line)?;
    Some((program, product, strict))
}

/// `seconds` in the product's unit, and within its limit.
pub(crate) fn timeout(product: Product, event: &str, seconds: u32) -> u32 {
    match (product, event) {
        (Product::Gemini, _) => seconds * 1_000,
        (Product::Codex, "SessionEnd") => LONGEST_SESSION_END_SECONDS,
        _ => seconds,
    }
}

#[test]
fn every_registered_event_is_one_that_its_hook_answers() {
    for product in Product::WITH_HOOKS {
        for known in hooks_of(product) {
            let ours = product.our_event(known.event).unwrap();
            assert!(known.hook.events().contains(&ours), "{known:?}");
        }
    }
}
