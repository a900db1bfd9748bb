//! Work and use that show only from one pass to the next. The clock is moved between passes.

use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

use mopup_os::{Process, ProcessId};
use mopup_test_support::{RunExt, wait_until};

use super::Stage;
use crate::sim::{SHELL, tree_of, verdict_of};

/// It writes nothing.
const COMPUTE: &str = "until [ -e enough ]; do :; done";

impl Stage {
    /// A pass, that many seconds from now.
    fn pass_at(&self, seconds: u64) {
        self.world.set_clock(Duration::from_secs(seconds));
        self.world.mopup(&["reap", "--scheduled"]).ok();
    }

    fn verdict(&self, id: &ProcessId) -> String {
        verdict_of(&self.world.mopup(&["reap", "--all", "--json"]).ok().json(), id.pid)
    }

    /// A background task of a client that has crashed. It does `step` each time it is asked to.
    fn with_task(step: &str) -> (Self, ProcessId) {
        Self::running(&format!("while read -r line <> asked; do {step}; : > done; done"))
    }

    fn running(script: &str) -> (Self, ProcessId) {
        let stage = Self::new(&["claude"]);
        stage.world.config("");
        stage.world.command("mkfifo").arg("asked").run().ok();
        let task = format!("echo $$ > task; {script}");
        let shell = format!(
            "child=CLAUDE_PID=$PPID exec setsid bash -c '{task} && pwd -P >| cwd' </dev/null"
        );
        stage.orphan("claude", &["no-ptrace", &shell, "ready=client"]);
        let task = stage.ready("task");
        stage.kill(&stage.ready("client"));
        (stage, task)
    }

    /// Connects to the port in `file`, and waits for the server to hang up.
    fn call(&self, file: &str) {
        let mut call = TcpStream::connect(("127.0.0.1", self.number(file) as u16)).unwrap();
        std::io::copy(&mut call, &mut std::io::sink()).unwrap();
    }

    fn ask(&self) {
        let asked = self.world.root.join("asked");
        std::fs::File::options().write(true).open(asked).unwrap().write_all(b"\n").unwrap();
    }

    fn process(&self, id: &ProcessId) -> Process {
        self.world.system().current(id).unwrap().unwrap()
    }

    /// Ends [`COMPUTE`] once that has taken more time than an idle process uses in two minutes.
    fn let_compute(&self, id: &ProcessId) {
        wait_until("it has computed", || self.process(id).cpu > Duration::from_millis(700));
        self.world.write("enough", "");
    }

    fn step(&self) {
        let done = self.world.root.join("done");
        self.ask();
        wait_until("the step is done", || mopup_test_support::files::remove_file(&done).is_ok());
    }
}

#[test]
fn slow_progress_is_progress_and_what_has_gone_quiet_is_ended() {
    for step in ["echo line >> log", "echo line"] {
        let (stage, task) = Stage::with_task(step);
        for seconds in [0, 100, 200] {
            stage.pass_at(seconds);
            assert!(stage.is_alive(&task), "{step}, at {seconds}");
            stage.step();
        }
        stage.pass_at(300);
        stage.pass_at(330);
        assert_eq!(stage.verdict(&task), "keep:working", "{step}");
        stage.pass_at(400);
        assert!(!stage.is_alive(&task), "{step}");
    }
}

#[test]
fn a_quiet_task_is_ended_with_no_further_pass_asked_for() {
    let (stage, task) = Stage::with_task("true");
    stage.pass_at(0);
    assert!(stage.is_alive(&task));
    wait_until("the watcher has ended it", || !stage.is_alive(&task));
}

#[test]
fn a_short_connection_is_use() {
    let stage = Stage::new(&["vite"]);
    stage.world.config("");
    let session = stage.world.session("api", &stage.world.root).with_client();
    session.bash("./vite hang-up listen=port ready=called >/dev/null 2>&1 &");
    session.bash("./vite hang-up listen=other-port ready=unused >/dev/null 2>&1 &");
    let (called, unused) = (stage.ready("called"), stage.ready("unused"));
    stage.world.wait_for_workers();
    session.crash();
    // A call from before it was first watched may have been its own session's.
    stage.call("port");
    assert_eq!(stage.verdict(&called), "keep:within-grace");
    stage.pass_at(0);
    stage.call("port");
    assert_eq!(stage.verdict(&called), "keep:connected");
    stage.call("port");
    stage.pass_at(100);
    assert_eq!(stage.verdict(&called), "keep:connected");
    assert!(!stage.is_alive(&unused));
}

#[test]
fn a_loop_is_given_until_its_pause_is_over() {
    let (stage, task) = Stage::running("while :; do echo tick >> log; sleep 200; done");
    wait_until("it sleeps", || stage.world.processes().iter().any(|it| it.argv[0] == "sleep"));
    [0, 190].into_iter().for_each(|seconds| stage.pass_at(seconds));
    assert!(stage.is_alive(&task));
}

#[test]
fn a_command_with_no_loop_is_not_given_until_its_sleep_is_over() {
    let (stage, task) = Stage::running("sleep 200");
    wait_until("it is judged", || stage.verdict(&task) == SHELL);
}

#[test]
fn a_job_that_has_called_a_server_is_working() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    let (stage, task) = Stage::running(&format!("read -r line <> /dev/tcp/127.0.0.1/{port}"));
    let _call = server.accept().unwrap();
    [0, 100].into_iter().for_each(|seconds| stage.pass_at(seconds));
    assert_eq!(stage.verdict(&task), "keep:working");
}

#[test]
fn a_helper_that_was_called_a_moment_ago_is_in_use() {
    let stage = Stage::new(&["claude", "notes-mcp"]);
    let client = stage.client("client", &["./notes-mcp hang-up listen=port ready=server"]);
    stage.ready("server");
    stage.kill(&client);
    stage.call("port");
    stage.check(&[("server", "keep:connected")]);
}

#[test]
fn computing_between_two_passes_is_progress() {
    let (stage, task) = Stage::with_task(COMPUTE);
    stage.pass_at(0);
    stage.ask();
    stage.let_compute(&task);
    wait_until("the step is done", || stage.world.root.join("done").exists());
    stage.pass_at(30);
    assert!(stage.is_alive(&task));
    stage.pass_at(100);
    assert!(!stage.is_alive(&task));
}

#[test]
fn a_job_that_has_computed_is_watched_though_it_has_never_written() {
    let stage = Stage::new(&["claude"]);
    stage.world.command("mkfifo").arg("asked").run().ok();
    let script = format!("{COMPUTE}; read -r line <> asked && pwd -P >| cwd");
    let shell = format!("child=CLAUDE_PID=$PPID exec setsid bash -c '{script}' </dev/null");
    stage.orphan("claude", &[&shell, "ready=client"]);
    let find = || stage.world.processes().into_iter().find(|it| it.argv[0] == "bash");
    wait_until("it runs", || find().is_some());
    let task = find().unwrap().id;
    stage.kill(&stage.ready("client"));
    stage.let_compute(&task);
    wait_until("its youth no longer keeps it", || stage.process(&task).age.as_secs() >= 20);

    let before = stage.process(&task);
    let report = stage.world.mopup(&["reap", "--json"]).ok().json();
    assert_eq!(verdict_of(&report, task.pid), "keep:within-grace");
    let [most, least] =
        [before, stage.process(&task)].map(|it| 100.0 * it.cpu.div_duration_f64(it.age));
    let percent = tree_of(&report, task.pid)["cpu_percent"].as_f64().unwrap();
    assert!((least.floor()..=most.ceil()).contains(&percent), "{percent}");
}

#[test]
fn a_job_stays_if_it_cannot_be_told_whether_its_agent_writes() {
    let (stage, task) = Stage::running("./claude -p die-with-parent unreadable ready=agent");
    stage.ready("agent");
    let mopup = |args: &str| {
        let mut actor = stage.world.command(stage.world.root.join("claude"));
        actor.args(["no-ptrace", &format!("become=exec mopup {args}")]).run().ok()
    };
    mopup("reap --scheduled");
    stage.world.set_clock(Duration::from_secs(100));
    let report = mopup("reap --json").json();
    assert_eq!(tree_of(&report, task.pid)["reason"], "cannot tell whether it is working");
}

#[test]
fn with_nothing_to_watch_no_watcher_is_left_running() {
    let stage = Stage::new(&[]);
    stage.world.config("");
    stage.pass_at(0);
    stage.world.wait_for_workers();
    assert_eq!(stage.world.processes(), []);
}
