//! The pane that a process runs in, and the only place where keys are typed.
//!
//! A pane is found from the process, on the socket in its own environment, and never from a pane id
//! in a file: ids begin again at `%0` on every server.

use std::path::Path;
use std::time::Duration;

use mopup_base::paths;
use mopup_base::program::Program;
use mopup_base::text::quote_path;
use mopup_core::{Context, Error, Result, bail, failure};
use mopup_os::{Answer, ProcessId, RunState, Terminal};

use super::prompt::Prompt;

const SETTLE: Duration = Duration::from_millis(300);
pub const EXIT: &str = "exit";
const FORMAT: &str = "#{pane_id} #{pane_pid} #{pid} #{pane_dead} #{pane_in_mode} \
                      #{pane_synchronized} #{session_attached} #{window_active} #{pane_active}";
/// tmux would hand keys to its copy mode, or to every pane of the window.
const TAKES_NO_KEYS: &str = "#{||:#{pane_dead},#{||:#{pane_in_mode},#{pane_synchronized}}}";

#[derive(Clone, Debug)]
pub struct Pane {
    pub socket: String,
    pub id: String,
    process: ProcessId,
    /// The process that tmux started there: the teammate, or a shell that runs it.
    first_pid: u32,
    is_in_copy_mode: bool,
    is_synchronized: bool,
    /// A person's keys would go to it, or they have attached to the team's hidden server to see it.
    pub is_watched: bool,
}

#[derive(Clone, Copy)]
pub enum Keys {
    Exit,
    Enter,
    Escape,
}

impl Pane {
    /// The error says why no pane can be shown to hold `id`.
    pub fn of(context: &Context, id: &ProcessId) -> Result<Self> {
        let system = &context.system;

        if system.is_simulated() {
            bail!("a simulated process has no pane");
        }
        if !system.in_scope(id.pid) {
            bail!("it is outside MOPUP_SCOPE");
        }
        if [system.is_same_user(id.pid), system.is_same_namespace(id.pid)] != [Answer::Yes; 2] {
            bail!("it belongs to another user or container");
        }
        let variable = system.env(id.pid, &["TMUX"]).and_then(|mut env| env.remove("TMUX"));
        let socket = variable.as_deref().and_then(|value| value.rsplitn(3, ',').nth(2));
        let socket = socket.ok_or_else(|| failure!("it does not run in tmux"))?;
        let listing = tmux(socket).args(["list-panes", "-a", "-F", FORMAT]).text();
        let listing = listing.map_err(|error| match error {
            Error::Program { problem, .. } => {
                failure!("its pane cannot be checked, since tmux {problem}")
            }
            other => other,
        })?;

        // A pane's first process leads the session of its terminal, and is the server's child.
        let first_pid = system.current(id)?.ok_or_else(|| failure!("it has exited"))?.session;
        let server = system.process(first_pid)?.map(|first| first.ppid.to_string());
        let is_hidden =
            socket.rsplit('/').next().is_some_and(|name| name.starts_with("claude-swarm"));
        let read = |line: &str| {
            let [pane, pid, server_pid, dead, mode, synchronized, attached, window, active] =
                line.split(' ').collect::<Vec<_>>().try_into().ok()?;
            let holds_it = pid.parse() == Ok(first_pid) && server.as_deref() == Some(server_pid);
            let is_id = pane.strip_prefix('%').is_some_and(|number| number.parse::<u32>().is_ok());
            (holds_it && is_id && dead == "0").then(|| Self {
                socket: socket.to_owned(),
                id: pane.to_owned(),
                process: id.clone(),
                first_pid,
                is_in_copy_mode: mode != "0",
                is_synchronized: synchronized != "0",
                is_watched: attached != "0" && window != "0" && (active != "0" || is_hidden),
            })
        };
        // A window that several sessions share is listed once for each.
        let pane = listing.lines().filter_map(read).max_by_key(|pane| pane.is_watched);
        pane.ok_or_else(|| failure!("no pane on {} holds it", quote_path(socket)))
    }

    /// Whether what is typed there is read by the process, and not by a shell or another job.
    fn is_in_front(&self, context: &Context) -> bool {
        let (system, pid) = (&context.system, self.process.pid);
        // Identity comes last, so that it vouches for what was read before it.
        system.terminal(pid) == Terminal::Foreground
            && matches!(system.current(&self.process), Ok(Some(it)) if it.state != RunState::Stopped)
    }

    /// What a person has left in the way of typing `exit`.
    pub fn obstacle(&self, context: &Context, prompt: &Prompt) -> Option<&'static str> {
        match prompt {
            _ if self.is_in_copy_mode => Some("its pane is in copy mode"),
            _ if self.is_synchronized => Some("its pane shares keys with its neighbours"),
            _ if !self.is_in_front(context) => Some("something else is in front in its pane"),
            // An earlier attempt may have left that one word.
            Prompt::Draft(text) if text != EXIT => Some("there is unsent text at its prompt"),
            Prompt::Dialog => Some("a question is open in its pane"),
            _ => None,
        }
    }

    pub fn prompt(&self) -> Result<Prompt> {
        Ok(Prompt::read(&self.screen()?))
    }

    pub fn screen(&self) -> Result<String> {
        tmux(&self.socket).args(["capture-pane", "-p", "-t", &self.id]).text()
    }

    /// tmux itself checks the pane once more, in the same step in which it types.
    pub fn press(&self, context: &Context, keys: Keys) -> Result<()> {
        if !self.is_in_front(context) {
            bail!("something else is in front in its pane");
        }
        let keys = match keys {
            Keys::Exit => "-l exit",
            Keys::Enter => "Enter",
            Keys::Escape => "Escape",
        };
        let takes_keys = format!("#{{?{TAKES_NO_KEYS},0,1}}");
        self.run_if(&takes_keys, &format!("send-keys -t {} {keys}", self.id))
    }

    /// The client has tmux keep the pane of a teammate that was signalled, and with it the server.
    pub fn close_if_dead(&self) -> Result<()> {
        self.run_if("#{pane_dead}", &format!("kill-pane -t {}", self.id))
    }

    /// Not so where a shell ran the teammate, and goes on.
    pub fn has_lost_its_process(&self, context: &Context) -> bool {
        matches!(context.system.process(self.first_pid), Ok(None))
    }

    /// Has the pane stay open when its process ends, or takes that back.
    pub fn hold_open(&self, is_held: bool) -> Result<()> {
        let option: &[&str] =
            if is_held { &["remain-on-exit", "on"] } else { &["-u", "remain-on-exit"] };
        tmux(&self.socket).args(["set-option", "-p", "-t", &self.id]).args(option).succeed()
    }

    /// Once its process has ended: types `line` at a shell's prompt there, without entering it.
    pub fn leave_typed(&self, folder: &Path, line: &str) -> Result<()> {
        let ask = |format: &str| {
            tmux(&self.socket).args(["display-message", "-p", "-t", &self.id, format]).text()
        };
        // A script that ran the client may take a moment to follow it.
        std::thread::sleep(SETTLE);
        if ask("#{pane_dead}")? == "1" {
            let respawn = tmux(&self.socket).args(["respawn-pane", "-t", &self.id, "-c"]);
            respawn
                .arg(paths::encode(folder).replace('#', "##"))
                .args([&ask("#{default-shell}")?, "-l"])
                .succeed()?;
            std::thread::sleep(SETTLE);
        }
        if ask(TAKES_NO_KEYS)? != "0" || !mopup_shell::is_shell(&ask("#{pane_current_command}")?) {
            bail!("no shell is in front in its pane");
        }
        tmux(&self.socket).args(["send-keys", "-t", &self.id, "-l", line]).succeed()
    }

    fn run_if(&self, condition: &str, command: &str) -> Result<()> {
        let holds = format!("#{{&&:#{{==:#{{pane_pid}},{}}},{condition}}}", self.first_pid);
        tmux(&self.socket).args(["if-shell", "-F", "-t", &self.id, &holds, command]).succeed()
    }
}

/// `-u` keeps the screen's characters whole where a scheduler sets no locale.
fn tmux(socket: &str) -> Program {
    Program::new("tmux").args(["-u", "-S", socket])
}
