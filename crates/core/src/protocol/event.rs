//! Claude Code's events, as far as mopup needs them. Other programs' events are turned into these.

use std::path::{Path, PathBuf};
use std::time::Duration;

use mopup_base::paths::seen_from;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::adapter::Adapter;
use super::fields::{Fields, Shape};
use super::{Product, Writer};

const LONGEST_ID_BYTES: usize = 1_024;

#[rustfmt::skip]
const INPUT: &[&str] = &[
    "file_path", "notebook_path", "command", "run_in_background", "action", "isolation", "script", "scriptPath",
    "subagent_type", "description", "task_id", "shell_id", "path", "relative_path", "source", "destination",
    "offset", "limit", "replace_all", "owner", "repo", "bucket", "project_id", "dryRun", "dry_run", "file", "filePath",
    "pathInProject",
    // Only the checker needs these, which may be large.
    "content", "old_string", "new_string", "edits",
];

pub(super) const FOR_CHECKER: Shape =
    Shape { keep: PAYLOAD.keep, enter: &[("tool_input", Shape { keep: INPUT, enter: &[] })] };

#[rustfmt::skip]
pub(super) const PAYLOAD: Shape = Shape {
    keep: &[
        "hook_event_name", "session_id", "cwd", "agent_id", "agent_type", "model", "source", "reason", "tool_name",
        "tool_use_id", "duration_ms", "is_interrupt", "name", "worktree_path", "background_tasks", "session_crons",
        "teammate_name", "team_name", "error", "cursor_version", "timestamp", "permission_mode", "transcript_path",
    ],
    enter: &[
        ("tool_input", Shape { keep: INPUT.split_at(INPUT.len() - 4).0, enter: &[] }),
        ("tool_response", Shape {
            keep: &[
                "status", "interrupted", "backgroundTaskId", "taskId", "task_id", "agentId", "resolvedModel", "name",
                "team_name", "tmux_pane_id", "stdout", "stderr",
            ],
            enter: &[("bashEditDiff", Shape { keep: &["changedFiles"], enter: &[] })],
        }),
    ],
};

#[derive(Clone, Debug)]
pub struct Event {
    /// As Claude Code calls it, such as `PreToolUse`.
    pub name: String,
    pub kind: Kind,
    pub writer: Writer,
    pub agent_type: Option<String>,
    /// Absolute, but perhaps deleted, and with its links unresolved.
    pub cwd: PathBuf,
    /// The payload's other fields, and those of `tool_input` and `tool_response`.
    pub fields: Fields,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    SessionStart {
        source: String,
    },
    SessionEnd {
        reason: String,
    },
    SubagentStart,
    SubagentStop,
    TeammateIdle,
    Stop {
        has_crons: bool,
        background_tasks: Vec<BackgroundTask>,
    },
    PreToolUse(Call),
    /// Also PostToolUseFailure.
    PostToolUse(Call, Outcome),
    PostToolBatch,
    WorktreeCreate {
        name: String,
    },
    WorktreeRemove {
        path: PathBuf,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct BackgroundTask {
    pub id: String,
    /// `shell`, `monitor`, `subagent` or `teammate`.
    #[serde(rename = "type")]
    pub kind: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    /// Empty if the payload has none.
    pub id: String,
    pub tool_name: String,
    pub tool: Tool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tool {
    /// Write, Edit or NotebookEdit. The paths are absolute, with their links unresolved.
    Write {
        paths: Vec<PathBuf>,
    },
    /// Bash, Monitor or PowerShell.
    Shell {
        command: String,
    },
    EnterWorktree,
    ExitWorktree {
        removes: bool,
    },
    /// Agent or Workflow.
    Agent {
        in_worktree: bool,
    },
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub failed: bool,
    pub was_interrupted: bool,
    pub duration: Duration,
    /// What a shell command changed, where the client keeps track of that.
    pub changed_files: Option<Vec<PathBuf>>,
}

impl Event {
    /// An event that mopup raises itself, for a program that has no hooks.
    pub fn own(name: &str, kind: Kind, writer: Writer, cwd: PathBuf) -> Self {
        Self { name: name.into(), kind, writer, agent_type: None, cwd, fields: Fields::default() }
    }

    /// `None` for an event that is not one of `wanted`.
    pub(super) fn parse(
        fields: Fields,
        product: Product,
        wanted: &[&str],
    ) -> Result<Option<Self>, String> {
        let name = fields.required_text("hook_event_name")?;
        let (session, agent) =
            (fields.text("session_id")?, fields.text("agent_id")?.filter(|id| !id.is_empty()));
        let cwd = fields.text("cwd")?.filter(|cwd| !cwd.is_empty()).unwrap_or_else(|| ".".into());
        let Some(name) = product.our_event(&name).filter(|name| wanted.contains(name)) else {
            return Ok(None);
        };
        let session = session
            .filter(|id| !id.is_empty())
            .ok_or("the field session_id is missing or empty")?;
        if session.len().max(agent.as_ref().map_or(0, String::len)) > LONGEST_ID_BYTES {
            return Err(format!(
                "a session_id or agent_id may have at most {LONGEST_ID_BYTES} bytes"
            ));
        }
        let mut cwd = std::path::absolute(mopup_os::path::native(Path::new(&cwd)))
            .map_err(|error| format!("the field cwd is not a usable path: {error}"))?;
        let kind = match product.adapter() {
            Some(adapter) => Kind::adapt(adapter, name, &fields, &mut cwd)?,
            None => Kind::parse(name, &fields, &cwd)?,
        };
        let Some(kind) = kind else { return Ok(None) };
        Ok(Some(Self {
            name: name.to_owned(),
            kind,
            writer: Writer { session, agent },
            agent_type: fields.text("agent_type")?,
            cwd,
            fields,
        }))
    }

    /// A field of `tool_input`, if it is there and is a `T`.
    pub(crate) fn input<T: serde::de::DeserializeOwned>(&self, name: &str) -> Option<T> {
        self.fields.object("tool_input")?.get(name)
    }

    /// A field of `tool_response`, if it is there and is a `T`.
    pub(crate) fn response<T: serde::de::DeserializeOwned>(&self, name: &str) -> Option<T> {
        self.fields.object("tool_response")?.get(name)
    }
}

impl Kind {
    /// Whether the client's process ends with this event.
    pub(crate) fn is_exit(&self) -> bool {
        matches!(self, Self::SessionEnd { reason } if !keeps_client(reason))
    }

    fn adapt(
        adapter: &Adapter,
        name: &str,
        fields: &Fields,
        cwd: &mut PathBuf,
    ) -> Result<Option<Self>, String> {
        Ok(Some(match name {
            "PreToolUse" => Self::PreToolUse((adapter.call)(fields, cwd)?),
            "PostToolUse" => {
                Self::PostToolUse((adapter.call)(fields, cwd)?, (adapter.outcome)(fields))
            }
            _ => return Self::parse(name, fields, cwd),
        }))
    }

    fn parse(name: &str, fields: &Fields, cwd: &Path) -> Result<Option<Self>, String> {
        Ok(Some(match name {
            "SessionStart" => {
                Self::SessionStart { source: fields.text("source")?.unwrap_or_default() }
            }
            "SessionEnd" => Self::SessionEnd {
                reason: mopup_base::text::cut(&fields.text("reason")?.unwrap_or_default(), 40),
            },
            "SubagentStart" => Self::SubagentStart,
            "SubagentStop" => Self::SubagentStop,
            "TeammateIdle" => Self::TeammateIdle,
            "Stop" => Self::Stop {
                has_crons: fields
                    .get::<Vec<IgnoredAny>>("session_crons")
                    .is_some_and(|crons| !crons.is_empty()),
                background_tasks: fields.get("background_tasks").unwrap_or_default(),
            },
            "PreToolUse" => Self::PreToolUse(Call::parse(fields, cwd)?),
            "PostToolUse" | "PostToolUseFailure" => {
                let response = fields.object("tool_response");
                let interrupted =
                    fields.get("is_interrupt").or_else(|| response?.get("interrupted"));
                let outcome = Outcome {
                    failed: name == "PostToolUseFailure",
                    was_interrupted: interrupted.unwrap_or(false),
                    duration: Duration::from_millis(fields.get("duration_ms").unwrap_or(0)),
                    changed_files: response
                        .and_then(|response| response.object("bashEditDiff")?.get("changedFiles")),
                };
                Self::PostToolUse(Call::parse(fields, cwd)?, outcome)
            }
            "PostToolBatch" => Self::PostToolBatch,
            "WorktreeCreate" => Self::WorktreeCreate { name: fields.required_text("name")? },
            "WorktreeRemove" => Self::WorktreeRemove {
                path: seen_from(cwd, fields.required_text("worktree_path")?),
            },
            _ => return Ok(None),
        }))
    }
}

impl Call {
    fn parse(fields: &Fields, cwd: &Path) -> Result<Self, String> {
        let tool_name = fields.required_text("tool_name")?;
        let input = || fields.tool_input();
        let write = |field| match input()?.required_text(field)? {
            path if path.contains('\0') => Err(format!("the field {field} holds a NUL character")),
            path => Ok(Tool::Write { paths: vec![seen_from(cwd, path)] }),
        };

        let tool = match tool_name.as_str() {
            "Write" | "Edit" | "MultiEdit" => write("file_path")?,
            "NotebookEdit" => write("notebook_path")?,
            "Bash" | "Monitor" | "PowerShell" => {
                Tool::Shell { command: input()?.text("command")?.unwrap_or_default() }
            }
            "EnterWorktree" => Tool::EnterWorktree,
            "ExitWorktree" => Tool::ExitWorktree {
                removes: input()?.text("action")?.as_deref() == Some("remove"),
            },
            "Agent" | "Task" => Tool::Agent {
                in_worktree: input()?.text("isolation")?.as_deref() == Some("worktree"),
            },
            "Workflow" => {
                let saved = input()?.text("scriptPath")?.map(|path| seen_from(cwd, path));
                let saved = saved.filter(|path| path.is_file());
                let script =
                    input()?.text("script")?.or_else(|| std::fs::read_to_string(saved?).ok());
                Tool::Agent { in_worktree: script.is_some_and(|script| asks_for_worktree(&script)) }
            }
            _ => Tool::Other,
        };
        Ok(Self { id: fields.text("tool_use_id")?.unwrap_or_default(), tool_name, tool })
    }
}

/// Whether a workflow's JavaScript has the property `isolation: "worktree"`, in any kind of quotes.
fn asks_for_worktree(script: &str) -> bool {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    let sets_it = |after: &str| {
        let value =
            after.strip_prefix(QUOTES).unwrap_or(after).trim_start().strip_prefix([':', '='])?;
        let quoted = value.trim_start().strip_prefix(QUOTES)?;
        quoted.strip_prefix("worktree")?.strip_prefix(QUOTES).map(drop)
    };
    let code = Vec::from_iter(script.lines().filter(|line| !line.trim_start().starts_with("//")));
    code.join("\n").split("isolation").skip(1).any(|after| sets_it(after).is_some())
}

/// Whether the client's process goes on after a SessionEnd with this reason.
pub(crate) fn keeps_client(reason: &str) -> bool {
    matches!(reason, "clear" | "resume")
}
