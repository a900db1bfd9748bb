//! Replays recorded payloads from a process that stands where the real client would.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex};

use mopup_test_support::{Repo, Run, World, wait_until};
use serde_json::Value;

#[derive(Clone)]
pub struct StandIn<'w> {
    world: &'w World,
    client: &'static str,
    id: String,
    root: PathBuf,
    /// A shell under the client's name, which runs what it is sent.
    process: Arc<Mutex<Child>>,
}

impl<'w> StandIn<'w> {
    /// Starts the client, and its session `id`.
    pub fn start(repo: &Repo<'w>, client: &'static str, id: &str) -> Self {
        let (world, program) = (repo.world, repo.world.root.join(client));
        if !program.exists() {
            mopup_os::fs::symlink("/bin/bash", &program).unwrap();
        }
        let mut shell = world.command(program);
        let process =
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let process = Arc::new(Mutex::new(process.unwrap()));
        Self { world, client, id: String::new(), root: repo.root.clone(), process }.session(id)
    }

    /// Starts another session in the same process.
    pub fn session(&self, id: &str) -> Self {
        let session = Self { id: id.to_owned(), ..self.clone() };
        session.send(mopup_test_support::POSTER, &session.recorded("session-start")).passes();
        session
    }

    /// A recorded payload, moved to this session and its repository.
    pub fn recorded(&self, name: &str) -> Value {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
        let text = fs::read_to_string(fixtures.join(self.client).join(format!("{name}.json")));
        let text = text.unwrap().replace("/home/user/app", self.root.to_str().unwrap());
        let mut payload: Value = serde_json::from_str(&text).unwrap();
        payload["session_id"] = self.id.clone().into();
        payload
    }

    /// The same, with one field of `tool_input` changed.
    pub fn with_input(&self, name: &str, field: &str, value: &str) -> Value {
        let mut payload = self.recorded(name);
        payload["tool_input"][field] = value.into();
        payload
    }

    pub fn send(&self, hook: &str, payload: &Value) -> Run {
        let input = self.world.write("payload.json", payload.to_string());
        let tag = if self.client == "gemini" { "GEMINI_SESSION_ID" } else { "UNTAGGED" };
        self.shell(&format!(
            "{tag}={} {hook} --client {} <'{}' || exit 1",
            self.id,
            self.client,
            input.display()
        ))
    }

    /// Runs `script` in a shell that is the client's child.
    pub fn shell(&self, script: &str) -> Run {
        let folder = tempfile::tempdir_in(&self.world.root).unwrap();
        fs::write(folder.path().join("script"), script).unwrap();
        let (files, root) = (folder.path().display(), self.root.display());
        let line = format!(
            "f='{files}'; (cd '{root}'; exec sh \"$f/script\") </dev/null >\"$f/out\" 2>\"$f/err\"; echo $? >\"$f/code\""
        );
        writeln!(self.process.lock().unwrap().stdin.as_ref().unwrap(), "{line}").unwrap();
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap_or_default();
        wait_until("the script has run", || read("code").ends_with('\n'));
        Run { code: read("code").trim().parse().ok(), stdout: read("out"), stderr: read("err") }
    }

    /// Starts a child of the client itself, whose pid goes into the file `name`.
    pub fn spawn(&self, name: &str, command: &str) -> mopup_os::ProcessId {
        let line = format!("{command} </dev/null & echo $! >{name}");
        writeln!(self.process.lock().unwrap().stdin.as_ref().unwrap(), "{line}").unwrap();
        let child = crate::process_in(self.world, name);
        let has_begun =
            || self.world.system().argv(child.pid).is_some_and(|argv| argv[0] == "sleep");
        wait_until("the child is what it will be", has_begun);
        child
    }

    pub fn crash(&self) {
        mopup_test_support::client::kill(self.world, self.process.lock().unwrap().id());
    }
}
