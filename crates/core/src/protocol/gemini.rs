//! Gemini CLI: its own names for events and tools. It lets a call through that is denied in Claude
//! Code's words, even with exit code 2.

use std::path::{Path, PathBuf};

use mopup_base::store;
use mopup_git as git;
use serde_json::{Map, Value, json};

use super::adapter::{Adapter, path_in, shell_call};
use super::fields::{Fields, Shape};
use super::{Call, Outcome, Tool};

#[rustfmt::skip]
pub(super) const ADAPTER: Adapter = Adapter {
    payload: Shape {
        keep: &["hook_event_name", "session_id", "cwd", "source", "reason", "tool_name"],
        enter: &[
            ("tool_input", Shape {
                keep: &["file_path", "command", "dir_path", "is_background", "old_string", "new_string"],
                enter: &[],
            }),
            ("tool_response", Shape {
                keep: &["error", "llmContent"],
                enter: &[("returnDisplay", Shape { keep: &["filePath"], enter: &[] })],
            }),
        ],
    },
    events: &[
        ("SessionStart", "SessionStart"), ("BeforeTool", "PreToolUse"), ("AfterTool", "PostToolUse"),
        // It fires before each request to the model, so after each batch of calls.
        ("BeforeToolSelection", "PostToolBatch"),
        ("AfterAgent", "Stop"), ("SessionEnd", "SessionEnd"),
    ],
    reaches_model: &["SessionStart", "PostToolUse"],
    // An answer there is taken for a choice of tools.
    unanswered: &["PostToolBatch"],
    call,
    outcome,
    deny,
};

const SHELL: &str = "run_shell_command";

fn call(fields: &Fields, cwd: &mut PathBuf) -> Result<Call, String> {
    let tool_name = fields.required_text("tool_name")?;
    let tool = match tool_name.as_str() {
        SHELL => {
            let input = fields.tool_input()?;
            if let Some(folder) = input.text("dir_path")?.filter(|folder| !folder.is_empty()) {
                *cwd = path_in(cwd, &folder)?;
            }
            let command = input.required_text("command")?;
            // Calls have no id, and the two sides of one must find each other.
            return Ok(shell_call(store::key(&[&command]), command));
        }
        "write_file" | "replace" => {
            let path = written_file(fields, cwd, tool_name == "replace")?;
            Tool::Write { paths: vec![path] }
        }
        _ => Tool::Other,
    };
    Ok(Call { id: String::new(), tool_name, tool })
}

/// Gemini mends a path that does not exist: it drops the `@` of a mention, and `replace` takes the
/// one file whose path ends so.
fn written_file(fields: &Fields, cwd: &Path, searches: bool) -> Result<PathBuf, String> {
    let reported =
        || fields.object("tool_response")?.object("returnDisplay")?.get::<String>("filePath");
    let asked = reported().map_or_else(|| fields.tool_input()?.required_text("file_path"), Ok)?;
    let path = path_in(cwd, &asked)?;
    if path.exists() || Path::new(&asked).is_absolute() {
        return Ok(path);
    }
    let unmentioned = || {
        let rest = asked.strip_prefix('@')?.trim_start_matches(['/', '\\']);
        Some(cwd.join(rest)).filter(|path| path.is_file())
    };
    let found = || searches.then(|| only_file_ending_in(cwd, &asked))?;
    Ok(unmentioned().or_else(found).unwrap_or(path))
}

fn only_file_ending_in(cwd: &Path, end: &str) -> Option<PathBuf> {
    let listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
    let mut fitting: Vec<_> = git::listed_paths(git::git(cwd).args(listing)).ok()?;
    fitting.retain(|path| path.ends_with(end));
    fitting.pop().filter(|_| fitting.is_empty()).map(|path| cwd.join(path))
}

fn outcome(fields: &Fields) -> Outcome {
    let Some(response) = fields.object("tool_response") else { return Outcome::default() };
    let has_exit_code = || {
        fields.get::<String>("tool_name").as_deref() == Some(SHELL)
            && response
                .get::<String>("llmContent")
                .is_some_and(|text| text.contains("\nExit Code: "))
    };
    Outcome { failed: response.has("error") || has_exit_code(), ..Outcome::default() }
}

fn deny(answer: &mut Map<String, Value>, _: &mut Map<String, Value>, reason: &str) {
    answer.insert("decision".into(), json!("deny"));
    answer.insert("reason".into(), json!(reason));
}
