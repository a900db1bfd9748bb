//! A finished program, and assertions that show all of its output when they fail.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

#[derive(Debug, Clone)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub trait RunExt {
    fn run(&mut self) -> Run;
    fn run_with(&mut self, stdin: impl AsRef<[u8]>) -> Run;
}

impl RunExt for Command {
    fn run(&mut self) -> Run {
        self.stdin(Stdio::null())
            .output()
            .unwrap_or_else(|error| panic!("{self:?}: {error}"))
            .into()
    }

    fn run_with(&mut self, stdin: impl AsRef<[u8]>) -> Run {
        let spawned =
            self.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = spawned.unwrap_or_else(|error| panic!("{self:?}: {error}"));
        let (mut pipe, bytes) = (child.stdin.take().unwrap(), stdin.as_ref());
        std::thread::scope(|scope| {
            // The program may rightly stop reading early.
            scope.spawn(move || _ = pipe.write_all(bytes));
            child.wait_with_output().unwrap().into()
        })
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// Exit 0, and not a word.
    #[track_caller]
    pub fn silent(self) -> Self {
        assert!(
            self.code == Some(0) && self.stdout.is_empty() && self.stderr.is_empty(),
            "{self:#?}"
        );
        self
    }

    /// Exit 0 from a hook, with no fault to report to the user.
    #[track_caller]
    pub fn passes(self) -> Self {
        assert!(self.code == Some(0) && self.for_user().is_empty(), "{self:#?}");
        self
    }

    /// A PreToolUse denial: exit 2, with the same reason on stderr and in the JSON.
    #[track_caller]
    pub fn denied(self) -> Self {
        let run = self.exits(2);
        let answer = &run.json()["hookSpecificOutput"];
        assert_eq!(answer["hookEventName"], "PreToolUse");
        assert_eq!(answer["permissionDecision"], "deny");
        assert_eq!(answer["permissionDecisionReason"], run.stderr.trim_end());
        run
    }

    fn everything(&self) -> String {
        [self.stdout.clone(), self.stderr.clone(), self.for_model(), self.for_user()].join("\n")
    }

    #[track_caller]
    pub fn says(self, text: impl AsRef<str>) -> Self {
        assert!(
            self.everything().contains(text.as_ref()),
            "{:?} is not in {self:#?}",
            text.as_ref()
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: impl AsRef<str>) -> Self {
        assert!(!self.everything().contains(text.as_ref()), "{:?} is in {self:#?}", text.as_ref());
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// A hook's `additionalContext`, or nothing.
    pub fn for_model(&self) -> String {
        self.field("/hookSpecificOutput/additionalContext")
    }

    /// A hook's `systemMessage`, or nothing.
    pub fn for_user(&self) -> String {
        self.field("/systemMessage")
    }

    fn field(&self, pointer: &str) -> String {
        let answer: Value = serde_json::from_str(&self.stdout).unwrap_or_default();
        answer.pointer(pointer).and_then(Value::as_str).unwrap_or_default().to_owned()
    }
}
