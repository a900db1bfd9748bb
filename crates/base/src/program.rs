//! The one way to run another program and wait for it: with a deadline, unless a user attends.

use std::ffi::OsStr;
use std::fmt::Display;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use bstr::ByteSlice;

use crate::{Error, Result, text};

const DEFAULT_DEADLINE: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub struct Output {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Output {
    pub fn succeeded(&self) -> bool {
        self.code == Some(0)
    }

    /// Its stdout, trimmed, if it succeeded.
    pub fn answer(&self) -> Option<String> {
        self.succeeded().then(|| self.stdout.trim_ascii().to_str_lossy().into_owned())
    }

    /// What it said on stderr, as one safe line.
    pub fn complaint(&self) -> String {
        let words: Vec<_> =
            self.stderr.fields_with(char::is_whitespace).map(ByteSlice::to_str_lossy).collect();
        text::cut(&words.join(" "), 400)
    }
}

#[derive(Debug)]
#[must_use]
pub struct Program {
    command: Command,
    stdin: Option<Vec<u8>>,
    deadline: Duration,
}

impl Program {
    #[allow(clippy::disallowed_methods)]
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        Self { command: Command::new(program), stdin: None, deadline: DEFAULT_DEADLINE }
    }

    pub fn arg(mut self, arg: impl AsRef<OsStr>) -> Self {
        self.command.arg(arg);
        self
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub fn current_dir(mut self, folder: &Path) -> Self {
        self.command.current_dir(folder);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn without_env(mut self, names: &[&str]) -> Self {
        names.iter().for_each(|name| _ = self.command.env_remove(name));
        self
    }

    pub fn stdin(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.stdin = Some(bytes.into());
        self
    }

    /// Gives it one of `lines` to a line.
    pub fn stdin_lines(self, lines: impl IntoIterator<Item = impl Display>) -> Self {
        self.stdin(lines.into_iter().map(|line| format!("{line}\n")).collect::<String>())
    }

    /// Ten seconds unless set. The program is killed when it passes.
    pub fn deadline(mut self, deadline: Duration) -> Self {
        self.deadline = deadline;
        self
    }

    /// On Windows, a program with no console would otherwise open one for it.
    pub fn without_window(mut self) -> Self {
        mopup_os::hide_window(&mut self.command);
        self
    }

    /// Starts it fully detached, and returns at once.
    pub fn detach(self) -> Result<()> {
        let command = self.describe();
        let failed =
            |error| Error::Program { command, problem: format!("could not start: {error}") };
        mopup_os::spawn_detached(self.command).map_err(failed)
    }

    /// Gives it this process's place, streams and exit. Returns only if it did not start.
    pub fn hand_over(self) -> std::io::Error {
        mopup_os::hand_over(self.command)
    }

    /// For what a user watches and can interrupt, so it has no deadline. All that it prints goes to
    /// this process's stderr. Returns whether it succeeded.
    pub fn attend(mut self) -> Result<bool> {
        let status = self.command.stdin(Stdio::null()).stdout(std::io::stderr()).status();
        Ok(status.map_err(|error| self.error(format!("could not start: {error}")))?.success())
    }

    /// Runs it to its end, whatever its exit code.
    pub fn output(mut self) -> Result<Output> {
        self.run()
    }

    /// Runs it for its effect. An exit code other than 0 is an error.
    pub fn succeed(self) -> Result<()> {
        self.stdout().map(drop)
    }

    /// Its stdout. An exit code other than 0 is an error.
    pub fn stdout(self) -> Result<Vec<u8>> {
        self.accepting(&[0]).map(|output| output.stdout)
    }

    /// Its stdout as text, without the last line break.
    pub fn text(self) -> Result<String> {
        Ok(self.stdout()?.to_str_lossy().trim_end_matches(['\n', '\r']).to_owned())
    }

    /// For a program that answers a question with exit code 0 (yes) or 1 (no).
    pub fn yes_or_no(self) -> Result<bool> {
        self.accepting(&[0, 1]).map(|output| output.succeeded())
    }

    /// Its output. An exit code that is not in `codes` is an error.
    pub fn accepting(mut self, codes: &[i32]) -> Result<Output> {
        let output = self.run()?;
        match output.code {
            Some(code) if codes.contains(&code) => Ok(output),
            _ => Err(self.error(format!("failed: {}", output.complaint()))),
        }
    }

    fn run(&mut self) -> Result<Output> {
        let stdin = if self.stdin.is_some() { Stdio::piped() } else { Stdio::null() };
        let spawned =
            self.command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = spawned.map_err(|error| self.error(format!("could not start: {error}")))?;
        if let (Some(mut pipe), Some(bytes)) = (child.stdin.take(), self.stdin.take()) {
            thread::spawn(move || pipe.write_all(&bytes));
        }
        collect(&mut child, self.deadline).ok_or_else(|| {
            #[allow(clippy::disallowed_methods, reason = "our child keeps its pid until we wait")]
            let _ = child.kill().and_then(|()| child.wait());
            self.error(format!("did not finish within {}", crate::time::rough(self.deadline)))
        })
    }

    fn describe(&self) -> String {
        let words = [self.command.get_program()].into_iter().chain(self.command.get_args());
        text::cut(&words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" "), 160)
    }

    fn error(&self, problem: String) -> Error {
        Error::Program { command: self.describe(), problem }
    }
}

/// `None` if the deadline passes first.
fn collect(child: &mut Child, deadline: Duration) -> Option<Output> {
    let began = Instant::now();
    let left = || deadline.checked_sub(began.elapsed());
    let (stdout, stderr) = (drain(child.stdout.take()?), drain(child.stderr.take()?));
    let (stdout, stderr) = (stdout.recv_timeout(left()?).ok()?, stderr.recv_timeout(left()?).ok()?);
    let mut pause = Duration::from_micros(50);
    loop {
        if let Some(status) = child.try_wait().ok()? {
            return Some(Output { code: status.code(), stdout, stderr });
        }
        thread::sleep(pause.min(left()?));
        pause = (pause * 2).min(Duration::from_millis(20));
    }
}

fn drain(pipe: impl Read + Send + 'static) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        // On Windows a pipe's own `read_to_end` aborts the program if it is woken by another call
        // on that pipe, such as a sweep asking what it is. `take` leads to plain reads.
        if pipe.take(u64::MAX).read_to_end(&mut bytes).is_ok() {
            let _ = sender.send(bytes);
        }
    });
    receiver
}
