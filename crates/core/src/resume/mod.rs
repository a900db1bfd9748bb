//! The way back into a session's conversation, with the rights that it had and no more.

mod flags;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use flags::Flags;
use mopup_base::store::{self, Slot, Stored};
use mopup_base::text::{cut, shell_word};
use mopup_base::time::Timestamp;
use mopup_base::{env, paths};
use mopup_os::ProcessId;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::claude::transcript::{self, Stop};
use crate::ledger::{Client, Party, Session};
use crate::protocol::{CLAUDE_PROJECT, Event, Kind, Writer};
use crate::{Context, Result};

const LONGEST_TAIL: u64 = 16 << 20;

/// What is known of one session of Claude Code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Resume {
    pub session: String,
    pub name: Option<String>,
    #[serde(with = "paths::lossless")]
    pub folder: PathBuf,
    #[serde(with = "paths::lossless")]
    claude_dir: PathBuf,
    transcript: Option<String>,
    /// The process whose flags these are.
    client: Option<ProcessId>,
    /// As its last hook gave it.
    mode: Option<String>,
    /// The transcript's length then.
    mode_at: u64,
    flags: Vec<String>,
}
mopup_base::stored!(Resume, in "resumes", version 1);

pub fn on_event(context: &Context, event: &Event, me: &Party) -> Result<()> {
    let is_rest = matches!(event.kind, Kind::SessionStart { .. } | Kind::Stop { .. });
    let is_due = is_rest || event.kind == Kind::PostToolBatch;
    if !is_due || event.writer.agent.is_some() || !context.product.is_claude() {
        return Ok(());
    }
    let (slot, client) = (Resume::slot(context, &me.session.id), me.session.clients.last());
    let known = slot.load()?;
    let is_switch = matches!(&event.kind, Kind::SessionStart { source } if source == "resume");
    let mut resume = match &known {
        Some(known) if known.client.as_ref() == client && !is_switch => known.clone(),
        _ => Resume::begin(
            context,
            &me.session,
            &env::path(CLAUDE_PROJECT).unwrap_or(event.cwd.clone()),
        ),
    };
    resume.mode =
        event.fields.get::<String>("permission_mode").map(|it| cut(&it, 40)).or(resume.mode);
    resume.transcript = event.fields.get("transcript_path").or(resume.transcript);
    if is_rest || known.as_ref().is_none_or(|it| it.mode != resume.mode) {
        resume.mode_at = resume.transcript_length();
    }
    if is_rest {
        resume.follow_status(context, &me.session);
    }
    if known.as_ref() == Some(&resume) { Ok(()) } else { slot.save_lazily(&resume) }
}

impl Resume {
    fn slot<'a>(context: &'a Context, session: &str) -> Slot<'a, Self> {
        context.store().slot(&store::key(&[session]))
    }

    /// For one that no hook has recorded, what its client still shows.
    pub fn of(context: &Context, session: &Session) -> Self {
        let known = Self::slot(context, &session.id).load_or_warn();
        let mut resume = known.unwrap_or_else(|| Self::begin(context, session, &session.cwd));
        resume.follow_status(context, session);
        resume.mode = resume.mode_of_later_prompt().or(resume.mode);
        resume
    }

    /// The name that its client shows, or last showed.
    pub fn name_of(context: &Context, session: &Session) -> Option<String> {
        session
            .status(context)
            .and_then(|it| it.name)
            .or_else(|| Self::last_name(context, &session.id))
    }

    pub(crate) fn last_name(context: &Context, session: &str) -> Option<String> {
        Self::slot(context, session).load_or_warn()?.name
    }

    /// The first call since then that the user stopped. The transcript tells only of the main agent's.
    pub(crate) fn first_stop(context: &Context, writer: &Writer, since: Timestamp) -> Option<Stop> {
        let load = || Self::slot(context, &writer.session).load_or_warn()?.transcript;
        transcript::first_stop(writer.agent.is_none().then(load)??.as_ref(), since)
    }

    /// No hook of mopup's hears of a turn that was interrupted before its first call.
    fn mode_of_later_prompt(&self) -> Option<String> {
        let path = self.transcript.as_ref().filter(|it| paths::regular_file(it).is_some())?;
        let mut file = File::open(path).ok()?;
        file.seek(SeekFrom::Start(self.mode_at)).ok()?;
        let lines = BufReader::new(file.take(LONGEST_TAIL)).split(b'\n').map_while(io::Result::ok);
        let prompts = lines
            .filter_map(|it| serde_json::from_slice::<Value>(&it).ok())
            .filter(|it| it["type"] == "user");
        prompts.filter_map(|it| Some(cut(it["permissionMode"].as_str()?, 40))).last()
    }

    /// For a mode that the client's screen shows.
    pub fn in_mode(self, mode: Option<&str>) -> Self {
        let Some(mode) = mode else { return self };
        Self { mode: Some(mode.into()), mode_at: self.transcript_length(), ..self }
    }

    fn transcript_length(&self) -> u64 {
        self.transcript.as_ref().and_then(paths::regular_file).map_or(0, |it| it.len())
    }

    pub fn save(&self, context: &Context) -> Result<()> {
        Self::slot(context, &self.session).save(self)
    }

    fn begin(context: &Context, session: &Session, folder: &Path) -> Self {
        let client = session.clients.last();
        let argv = client
            .filter(|it| !context.system.is_dead(it))
            .and_then(|it| context.system.argv(it.pid));
        let Flags { mode, has_moved, kept } = Flags::read(&argv.unwrap_or_default());
        let started_in = client
            .filter(|_| has_moved)
            .and_then(|it| context.system.env(it.pid, &["PWD"])?.remove("PWD"));
        let started_in = started_in.map_or(folder.to_owned(), PathBuf::from);
        // After `/clear` the client goes on in the mode that it was in.
        let ledger = client.and_then(|it| Client::load(context, it).ok()?);
        let earlier = ledger.and_then(|it| it.sessions.into_iter().rfind(|id| *id != session.id));
        let earlier = earlier
            .and_then(|id| Self::slot(context, &id).load_or_warn())
            .filter(|it| it.client.as_ref() == client);
        let spell = |(name, value): (String, Option<String>)| match value {
            None => name,
            Some(value) => match flags::by_file(&name, &value) {
                Some(name) => format!("{name}={}", set_aside(context, &value).display()),
                None if flags::takes_a_path(&name) => {
                    format!("{name}={}", started_in.join(value).display())
                }
                None => format!("{name}={value}"),
            },
        };
        Self {
            session: session.id.clone(),
            folder: folder.to_owned(),
            claude_dir: session.claude_dir.clone(),
            client: client.cloned(),
            mode: earlier.and_then(|it| it.mode).or(mode),
            flags: kept.into_iter().map(spell).collect(),
            ..Self::default()
        }
    }

    fn follow_status(&mut self, context: &Context, session: &Session) {
        if let Some(status) = session.status(context) {
            self.name = status.name.or(self.name.take());
            self.folder = status.cwd.map_or(self.folder.clone(), PathBuf::from);
        }
    }

    /// Why it cannot be taken up again, if so.
    pub fn obstacle(&self) -> Option<&'static str> {
        let is_saved = |file: &Path| paths::regular_file(file).is_some_and(|it| it.len() > 0);
        let in_any_project = || {
            let projects = store::folders(&self.claude_dir.join("projects")).unwrap_or_default();
            projects.iter().any(|it| is_saved(&it.join(format!("{}.jsonl", self.session))))
        };
        let mut files = self
            .flags
            .iter()
            .filter_map(|it| it.split_once('='))
            .filter(|it| flags::takes_a_file(it.0));
        if !self.folder.is_dir() {
            Some("its folder is gone")
        } else if files.any(|(_, file)| !Path::new(file).exists()) {
            Some("a file that its flags name, such as that of --settings, is gone")
        } else if !self.transcript.iter().any(|it| is_saved(it.as_ref())) && !in_any_project() {
            Some("it has no saved conversation")
        } else {
            None
        }
    }

    /// Those of `claude`. Left to itself, the client may pick a mode with more rights.
    pub fn arguments(&self) -> Vec<String> {
        let first = [
            "--resume",
            &self.session,
            "--permission-mode",
            self.mode.as_deref().unwrap_or("default"),
        ];
        let parted = self.flags.iter().flat_map(|flag| match flag.split_once('=') {
            Some((name, value)) if !value.starts_with('-') => vec![name, value],
            _ => vec![flag.as_str()],
        });
        first.into_iter().chain(parted).map(String::from).collect()
    }

    /// The value of `CLAUDE_CONFIG_DIR`, unless it is the usual folder.
    pub fn config_dir(&self, context: &Context) -> Option<&Path> {
        Some(&*self.claude_dir)
            .filter(|it| *it != context.dirs.home.join(".claude") && it.is_absolute())
    }

    /// As a line for a shell.
    pub fn command(&self, context: &Context) -> String {
        let enter =
            self.folder.is_absolute().then(|| format!("cd {} && ", shell_word(&self.folder)));
        let variable =
            self.config_dir(context).map(|it| format!("CLAUDE_CONFIG_DIR={} ", shell_word(it)));
        let arguments: Vec<_> = self.arguments().iter().map(shell_word).collect();
        format!(
            "{}{}claude {}",
            enter.unwrap_or_default(),
            variable.unwrap_or_default(),
            arguments.join(" ")
        )
    }

    /// Forgets those whose session the ledger has forgotten, and the files that only they named.
    pub(crate) fn expire(context: &Context) -> Result<()> {
        let store = context.store();
        store.expire_older(7 * mopup_base::time::DAY, |it: &Self, _| {
            !Session::slot(context, &it.session).exists()
        })?;
        let files = store::entries(&store.path(Self::FOLDER))?
            .into_iter()
            .filter(|it| paths::has_ending(it, "flag"));
        let is_old = |file: &PathBuf| {
            paths::modified(file).and_then(|at| at.elapsed().ok())
                > Some(30 * mopup_base::time::DAY)
        };
        let old: Vec<_> = files.filter(is_old).collect();
        if old.is_empty() {
            return Ok(());
        }
        let named =
            store.all::<Self>()?.into_iter().flat_map(|it| it.flags).collect::<Vec<_>>().concat();
        old.iter()
            .filter(|it| !named.contains(&*paths::name(it)))
            .try_for_each(|it| store.remove(it))
    }
}

/// Puts `text` in a private file, so that no command or journal shows it.
fn set_aside(context: &Context, text: &str) -> PathBuf {
    let file = context.store().path(Resume::FOLDER).join(store::key(&[text]) + ".flag");
    if !file.exists() {
        context.or_warn(store::write_bytes(&file, text.as_bytes()));
    }
    file
}
