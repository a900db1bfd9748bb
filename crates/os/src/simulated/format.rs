//! The JSON form of a simulated table. Only `pid` is required of a row.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use crate::{Answer, Links, RunState, Terminal};

#[derive(Deserialize, Clone)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    #[serde(default = "default_domain")]
    pub domain: String,
    /// The row that stands for mopup itself.
    #[serde(default, rename = "self")]
    pub own_pid: u32,
    /// Makes every scan fail with this message.
    pub scan_error: Option<String>,
    /// What is available, and all that there is.
    pub memory_mb: Option<(u64, u64)>,
    pub processes: Vec<Row>,
}

fn default_domain() -> String {
    super::DEFAULT_DOMAIN.to_owned()
}

#[derive(Deserialize, Clone)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Row {
    pub pid: u32,
    pub ppid: u32,
    pub start: u64,
    pub age_secs: u64,
    /// Defaults to the file name of the first word of the command.
    pub name: Option<String>,
    pub command: Option<CommandLine>,
    pub state: RunState,
    /// Both default to the row's own pid.
    pub group: Option<u32>,
    pub session: Option<u32>,
    /// `null` if it cannot be read.
    pub env: Option<BTreeMap<String, String>>,
    pub cwd: Option<PathBuf>,
    pub executable: Option<PathBuf>,
    /// `null` if they cannot be listed.
    pub open_files: Option<Vec<PathBuf>>,
    pub same_user: Answer,
    pub same_namespace: Answer,
    pub terminal: Terminal,
    /// The name of its service, or `"unknown"`.
    pub service: Option<String>,
    pub memory_mb: Option<u64>,
    pub lost_terminal: bool,
    pub nohup: bool,
    pub computing: bool,
    pub writing: bool,
    /// `null` if they cannot be told.
    pub links: Option<Links>,
    pub on_term: Reaction,
    pub on_kill: Reaction,
    /// The row exists only once this pid has been signalled.
    pub born_when_signalled: Option<u32>,
    /// What has this pid once the table has been scanned and a signal is about to be sent.
    pub replaced_by: Option<Box<Row>>,
}

impl Default for Row {
    fn default() -> Self {
        Self {
            pid: 0,
            ppid: 1,
            start: super::DEFAULT_START,
            age_secs: 3600,
            name: None,
            command: None,
            state: RunState::Sleeping,
            group: None,
            session: None,
            env: Some(BTreeMap::new()),
            cwd: None,
            executable: None,
            open_files: Some(Vec::new()),
            same_user: Answer::Yes,
            same_namespace: Answer::Yes,
            terminal: Terminal::None,
            service: None,
            memory_mb: Some(10),
            lost_terminal: false,
            nohup: false,
            computing: false,
            writing: false,
            links: Some(Links::default()),
            on_term: Reaction::Exit,
            on_kill: Reaction::Exit,
            born_when_signalled: None,
            replaced_by: None,
        }
    }
}

#[derive(Deserialize, Clone)]
#[serde(untagged)]
pub(super) enum CommandLine {
    /// Split at white space.
    Text(String),
    Words(Vec<String>),
}

#[derive(Deserialize, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub(super) enum Reaction {
    Exit,
    Ignore,
    Defunct,
}

impl Row {
    pub fn argv(&self) -> Option<Vec<String>> {
        match &self.command {
            Some(CommandLine::Text(text)) => {
                Some(text.split_whitespace().map(str::to_owned).collect())
            }
            Some(CommandLine::Words(words)) => Some(words.clone()),
            None => self.name.clone().map(|name| vec![name]),
        }
    }

    pub fn name(&self) -> String {
        let from_command = || Some(self.argv()?.first()?.rsplit(['/', '\\']).next()?.to_owned());
        self.name.clone().or_else(from_command).unwrap_or_default()
    }
}
