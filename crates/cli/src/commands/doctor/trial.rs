//! Runs the registered guards in a scratch repository, to see them deny what they must.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mopup_base::program::{Output, Program};
use mopup_base::store::Stored;
use mopup_base::text::quote_path;
use mopup_base::{env, paths};
use mopup_core::claims::Claim;
use mopup_core::health::Fault;
use mopup_core::protocol::{CLAUDE_PID, CLAUDE_PROJECT, CLAUDE_SESSION, Hook, Product};
use mopup_core::{IoResultExt, Result};
use mopup_git as git;
use mopup_install::init_command;
use serde_json::{Value, json};

use super::Section;

/// `programs` gives the executables that `product` runs for a hook.
pub fn run(
    name: &'static str,
    product: Product,
    programs: impl Fn(Hook) -> BTreeSet<PathBuf>,
) -> Section {
    let mut section = Section::new(name, "", Vec::new());
    let [posters, checkers, gates] =
        [Hook::ClaimPoster, Hook::CollisionChecker, Hook::WorktreeGate].map(programs);
    let pairs =
        posters.iter().flat_map(|poster| checkers.iter().map(move |checker| (poster, checker)));
    let trials = pairs.map(|(poster, checker)| Scratch::new(product)?.collision(poster, checker));
    for trial in
        trials.chain(gates.iter().map(|gate| Scratch::new(product)?.forbidden_worktree(gate)))
    {
        match trial {
            Ok(fault) => section.faults.extend(fault),
            Err(error) => section.notes.push(format!("the guards could not be tried: {error}")),
        }
    }
    if [posters, checkers, gates].iter().any(BTreeSet::is_empty) {
        section.notes.push("not every guard could be tried".into());
    }
    if section.notes.is_empty() {
        section.summary =
            "a collision and a forbidden worktree were denied in a scratch repository".into();
    }
    section
}

struct Scratch {
    product: Product,
    folder: tempfile::TempDir,
    repository: PathBuf,
}

impl Scratch {
    fn new(product: Product) -> Result<Self> {
        let folder = tempfile::tempdir().cannot("make a folder in", &std::env::temp_dir())?;
        git::git(folder.path()).args(["init", "--quiet", "--template=", "repository"]).stdout()?;
        Ok(Self { product, repository: paths::resolve(&folder.path().join("repository")), folder })
    }

    fn collision(&self, poster: &Path, checker: &Path) -> Result<Option<Fault>> {
        let file = self.repository.join("shared.txt");
        std::fs::write(&file, "A\n").cannot("write", &file)?;
        let write = json!({"file_path": file.to_string_lossy(), "content": "B\n"});
        let patch = "*** Begin Patch\n*** Add File: shared.txt\n+B\n*** End Patch\n";
        let call = match self.product {
            Product::Codex => ("apply_patch", json!({"command": patch})),
            Product::Gemini => ("write_file", write),
            Product::Claude | Product::Run => ("Write", write),
        };
        let posted = self.send(poster, "PostToolUse", &call);
        let has_posted = posted.as_ref().is_ok_and(Output::succeeded)
            && self.folder.path().join("state").join(Claim::FOLDER).is_dir();
        let answer = self.send(checker, "PreToolUse", &call);
        Ok(match has_posted {
            true => self.failure(checker, "did not deny a write to a neighbour's file", &answer),
            false => {
                self.failure(poster, "did not record a write, so no collision is denied", &posted)
            }
        })
    }

    fn forbidden_worktree(&self, gate: &Path) -> Result<Option<Fault>> {
        let command = json!({"command": "git worktree add ../trial"});
        let call = match self.product {
            Product::Codex => ("Bash", command),
            Product::Gemini => ("run_shell_command", command),
            Product::Claude | Product::Run => ("EnterWorktree", json!({"name": "trial"})),
        };
        let answer = self.send(gate, "PreToolUse", &call);
        Ok(self.failure(gate, "did not deny a worktree under the policy one-folder", &answer))
    }

    /// As a payload piped in by hand, with none of the user's settings and none of their state.
    fn send(&self, hook: &Path, event: &str, (tool, input): &(&str, Value)) -> Result<Output> {
        // One session has written the file, and another is about to.
        let session = if event == "PostToolUse" { "A" } else { "B" };
        let event = match (self.product, event) {
            (Product::Gemini, "PreToolUse") => "BeforeTool",
            (Product::Gemini, "PostToolUse") => "AfterTool",
            _ => event,
        };
        let client = ["--client", self.product.name()];
        let payload = json!({
            "session_id": session, "cwd": self.repository.to_string_lossy(), "hook_event_name": event,
            "tool_name": tool, "tool_input": input, "tool_use_id": session,
        });
        let own = env::own_variables();
        let mut unset: Vec<_> = own.iter().map(|(name, _)| name.as_str()).collect();
        unset.retain(|name| *name != mopup_os::SCOPE_VARIABLE);
        unset.extend([CLAUDE_PID, CLAUDE_SESSION, CLAUDE_PROJECT]);
        Program::new(hook)
            .args(if self.product == Product::Claude { &[] } else { &client[..] })
            .current_dir(&self.repository)
            .without_env(&unset)
            .env("MOPUP_HOME", self.folder.path())
            .env("CLAUDE_CONFIG_DIR", self.folder.path())
            .env("MOPUP_POLICY", "one-folder")
            .stdin(payload.to_string())
            .output()
    }

    /// `None` if the answer is a denial. A shell also exits 2 on a script that is cut short.
    fn failure(&self, program: &Path, what: &str, answer: &Result<Output>) -> Option<Fault> {
        let how = match answer {
            Ok(output) => {
                let said: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
                let decision = match self.product {
                    Product::Gemini => &said["decision"],
                    _ => &said["hookSpecificOutput"]["permissionDecision"],
                };
                if decision == "deny" {
                    return None;
                }
                let code = output.code.map_or("killed".into(), |code| format!("exit {code}"));
                format!("{code} {}", output.complaint())
            }
            Err(error) => error.to_string(),
        };
        let problem = format!("{} {what} ({})", quote_path(program), how.trim_end());
        let cure = format!("install mopup again, then run `{}`", init_command(self.product));
        Some(Fault::new("guard-failed", problem, cure).at(program))
    }
}
