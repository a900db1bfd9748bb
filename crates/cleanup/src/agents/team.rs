//! The one reader of the client's team files, `<claude folder>/teams/<team>/`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use mopup_base::text::{cut, quote_path};
use mopup_base::time::Timestamp;
use mopup_base::{paths, store};
use mopup_core::Result;
use mopup_os::System;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::reap::{LeadId, claude_dir_of};

/// The client rewrites its files in place, so one that looks torn is read again.
const TRIES: usize = 3;
const PAUSE: Duration = Duration::from_millis(20);

pub struct Team {
    pub name: String,
    folder: PathBuf,
    /// The error is a sentence.
    pub config: Result<Config, String>,
    /// The file keeps no times, but is rewritten whenever a member starts or stops working.
    pub written: Timestamp,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Config {
    /// Stale after `/clear`.
    #[serde(default)]
    pub lead_session_id: String,
    lead_process: LeadProcess,
    pub members: Vec<Member>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LeadProcess {
    pid: u32,
    #[serde(alias = "procStartFt")]
    proc_start: String,
    pid_space: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Member {
    pub agent_id: String,
    pub name: String,
    pub agent_type: Option<String>,
    pub model: Option<String>,
    pub joined_at: Option<Timestamp>,
    /// A pane, `in-process` or `leader`.
    #[serde(default)]
    pub tmux_pane_id: String,
    /// Only for a pane teammate, and only once it has begun.
    pub is_active: Option<bool>,
}

impl Config {
    pub fn lead(&self) -> LeadId {
        let LeadProcess { pid, proc_start, pid_space } = &self.lead_process;
        LeadId::Written { pid: *pid, proc_start: proc_start.clone(), pid_space: pid_space.clone() }
    }

    pub fn member(&self, name: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.name == name)
    }
}

impl Team {
    /// A folder without a `config.json` is what is left of a team that has ended.
    pub fn all_in(claude_dir: &Path) -> Result<Vec<Self>> {
        let team = |folder: PathBuf| {
            let file = folder.join("config.json");
            let config = read(&file).transpose()?;
            // Taken after the contents, so that it is never too early for them.
            let written = paths::modified(file).map_or_else(Timestamp::now, Timestamp::from);
            let name = paths::name(&folder).into_owned();
            Some(Self { name, folder, config, written })
        };
        Ok(store::folders(&claude_dir.join("teams"))?.into_iter().filter_map(team).collect())
    }

    /// Whether that process is seen to use another Claude folder, where the name means another team.
    pub fn is_foreign_to(&self, system: &System, pid: u32) -> bool {
        claude_dir_of(system, pid).is_some_and(|dir| {
            paths::resolve(&dir.join("teams").join(&self.name)) != paths::resolve(&self.folder)
        })
    }

    pub fn has_mail_for(&self, member: &str) -> Result<bool, String> {
        #[derive(Deserialize)]
        struct Message {
            #[serde(default)]
            read: bool,
        }
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
        let name = member.replace(|letter| !is_plain(letter), "-");
        let inbox = read::<Vec<Message>>(&self.folder.join(format!("inboxes/{name}.json")))?;
        Ok(inbox.iter().flatten().any(|message| !message.read))
    }
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, String> {
    let mut tries = 1;
    loop {
        let Some(bytes) = store::read_bytes(path).map_err(|error| error.to_string())? else {
            return Ok(None);
        };
        match serde_json::from_slice(&bytes) {
            Ok(value) => return Ok(Some(value)),
            Err(error) if tries < TRIES && !error.is_data() => std::thread::sleep(PAUSE),
            Err(error) => {
                let fault = if error.is_data() { "has an unknown format" } else { "is torn" };
                let cause = cut(&error.to_string(), 100);
                return Err(format!("the team file {} {fault} ({cause})", quote_path(path)));
            }
        }
        tries += 1;
    }
}
