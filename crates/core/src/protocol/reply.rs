//! A hook's answer, and how the client wants it printed.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::{Map, Value, json};

use super::adapter::Adapter;
use super::{Event, Hook, Kind};
use crate::Error;

/// Why a call was stopped. The same message goes to the model and into the journal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Denial {
    /// A fixed name for the guard that decided, such as `collision`.
    pub rule: &'static str,
    /// What was stopped, whose work is at stake, and what to do instead.
    pub message: String,
}

impl Denial {
    /// How a line of a file begins in a message.
    pub(crate) const QUOTED: &str = "  | ";

    /// The journal keeps no file's text, which `mopup forget` could not reach there.
    pub(crate) fn for_journal(&self) -> String {
        let lines = self.message.lines().filter(|line| !line.starts_with(Self::QUOTED));
        Vec::from_iter(lines).join("\n")
    }
}

#[derive(Debug, Default)]
enum Verdict {
    #[default]
    NoObjection,
    Denied {
        denial: Denial,
        ends_agent: bool,
    },
    WorktreeMade(PathBuf),
    /// A worktree was not made or not removed.
    NotDone(String),
}

#[derive(Debug, Default)]
pub struct Reply {
    verdict: Verdict,
    for_model: Vec<String>,
    for_user: Vec<String>,
}

impl Reply {
    pub fn tell_model(&mut self, text: impl Into<String>) {
        self.for_model.push(text.into());
    }

    pub fn tell_user(&mut self, text: impl Into<String>) {
        self.for_user.push(text.into());
    }

    pub(crate) fn has_news_for_user(&self) -> bool {
        !self.for_user.is_empty()
    }

    /// Takes back what the user was to be told.
    pub(crate) fn spare_user(&mut self) {
        self.for_user.clear();
    }

    pub fn deny(&mut self, denial: Denial) {
        self.verdict = Verdict::Denied { denial, ends_agent: false };
    }

    /// Denies a subagent's call and ends that subagent. Its parent goes on.
    pub(crate) fn deny_and_end_agent(&mut self, denial: Denial) {
        self.verdict = Verdict::Denied { denial, ends_agent: true };
    }

    pub fn worktree_made(&mut self, path: PathBuf) {
        self.verdict = Verdict::WorktreeMade(path);
    }

    pub fn denial(&self) -> Option<&Denial> {
        match &self.verdict {
            Verdict::Denied { denial, .. } => Some(denial),
            _ => None,
        }
    }

    /// Only where the hook stands in for the client's own work does its failure fail the action.
    pub(crate) fn failed(mut self, hook: Hook, event: &Event, error: &Error) -> Self {
        match event.kind {
            Kind::WorktreeCreate { .. } | Kind::WorktreeRemove { .. } => {
                self.verdict = Verdict::NotDone(error.to_string())
            }
            _ => self.tell_user(format!("{} could not do its job: {error}", hook.executable())),
        }
        self
    }

    /// A closed pipe is ignored: nobody is left to tell.
    pub(crate) fn print(self, hook: Hook, event_name: &str) -> ExitCode {
        let (mut answer, mut specific) = (Map::new(), Map::new());
        let mut code = ExitCode::SUCCESS;
        match self.verdict {
            Verdict::NoObjection => {}
            Verdict::NotDone(problem) => {
                let _ =
                    writeln!(io::stderr(), "{}: {}", hook.executable(), problem.replace('\n', " "));
                return ExitCode::FAILURE;
            }
            Verdict::WorktreeMade(path) => {
                self.for_user.iter().for_each(|line| _ = writeln!(io::stderr(), "mopup: {line}"));
                let _ =
                    io::stdout().write_all(&[path.as_os_str().as_encoded_bytes(), b"\n"].concat());
                return code;
            }
            Verdict::Denied { denial, ends_agent } => {
                let reason = signed(&[denial.message]);
                let _ = writeln!(io::stderr(), "{reason}");
                code = ExitCode::from(2);
                if ends_agent {
                    answer.extend([
                        ("continue".into(), json!(false)),
                        ("stopReason".into(), json!(reason)),
                    ]);
                }
                if event_name == "PreToolUse" {
                    deny_permission(&mut specific, &reason);
                }
            }
        }
        print_answer(answer, specific, event_name, &self.for_model, &self.for_user);
        code
    }

    /// Takes out what the model would not be shown on this event.
    pub(crate) fn take_unheard(&mut self, event: &Event, adapter: &Adapter) -> Vec<String> {
        let is_heard = adapter.reaches_model.contains(&event.name.as_str());
        self.for_model.extract_if(.., |_| !is_heard).collect()
    }

    /// A denial exits 0 too, which leaves every other code to mean that the hook did not run.
    pub(crate) fn print_adapted(self, adapter: &Adapter, event: &Event) -> ExitCode {
        let (mut answer, mut specific) = (Map::new(), Map::new());
        if let (Some(denial), Kind::PreToolUse(_)) = (self.denial(), &event.kind) {
            let reason = signed(std::slice::from_ref(&denial.message));
            (adapter.deny)(&mut answer, &mut specific, &reason);
        }
        let known = adapter.events.iter().find(|(_, ours)| *ours == event.name);
        if let Some((theirs, _)) = known.filter(|(_, ours)| !adapter.unanswered.contains(ours)) {
            print_answer(answer, specific, theirs, &self.for_model, &self.for_user);
        }
        ExitCode::SUCCESS
    }
}

/// How Claude Code and Codex are told, in `hookSpecificOutput`, that a call must not run.
pub(super) fn deny_permission(specific: &mut Map<String, Value>, reason: &str) {
    specific.insert("permissionDecision".into(), json!("deny"));
    specific.insert("permissionDecisionReason".into(), json!(reason));
}

fn signed(lines: &[String]) -> String {
    lines.iter().map(|line| format!("mopup: {line}")).collect::<Vec<_>>().join("\n")
}

fn print_answer(
    mut answer: Map<String, Value>,
    mut specific: Map<String, Value>,
    event_name: &str,
    for_model: &[String],
    for_user: &[String],
) {
    if !for_model.is_empty() {
        specific.insert("additionalContext".into(), json!(signed(for_model)));
    }
    if !specific.is_empty() {
        specific.insert("hookEventName".into(), json!(event_name));
        answer.insert("hookSpecificOutput".into(), Value::Object(specific));
    }
    if !for_user.is_empty() {
        answer.insert("systemMessage".into(), json!(signed(for_user)));
    }
    if !answer.is_empty() {
        let _ = writeln!(io::stdout(), "{}", Value::Object(answer));
    }
}
