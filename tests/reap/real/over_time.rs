//! Work and use that show only from one pass to the next. The clock is moved between passes.

use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

use mopup_os::ProcessId;
use mopup_test_support::{RunExt, wait_until};

use super::Stage;
use crate::sim::verdict_of;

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
        stage.orphan("claude", &[&shell, "ready=client"]);
        let task = stage.ready("task");
        stage.kill(&stage.ready("client"));
        (stage, task)
    }

    fn step(&self) {
        let (asked, done) = (self.world.root.join("asked"), self.world.root.join("done"));
        std::fs::File::options().write(true).open(asked).unwrap().write_all(b"\n").unwrap();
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
    for seconds in [0, 100] {
        let mut call = TcpStream::connect(("127.0.0.1", stage.number("port") as u16)).unwrap();
        std::io::copy(&mut call, &mut std::io::sink()).unwrap();
        drop(call);
        stage.pass_at(seconds);
    }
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
fn a_job_that_has_called_a_server_is_working() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    let (stage, task) = Stage::running(&format!("read -r line <> /dev/tcp/127.0.0.1/{port}"));
    let _call = server.accept().unwrap();
    [0, 100].into_iter().for_each(|seconds| stage.pass_at(seconds));
    assert_eq!(stage.verdict(&task), "keep:working");
}
