//! A real server on loopback, in a world of its own, which ends it.

use std::net::TcpListener;
use std::process::{Child, Stdio};

use mopup_test_support::{RunExt, World, wait_until};

pub struct Server {
    pub world: World,
    pub port: u16,
    options: Vec<String>,
    child: Option<Child>,
}

/// A port that nothing listens on.
pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

impl Server {
    pub fn start(options: &[&str]) -> Self {
        let options = options.iter().map(|option| (*option).to_owned()).collect();
        let mut server = Self { world: World::new(), port: free_port(), options, child: None };
        server.resume();
        server
    }

    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    /// Starts it again, empty, on the same port.
    pub fn resume(&mut self) {
        let log = self.world.write("log", "");
        let mut command = self.world.command("redis-server");
        command.args(["--bind", "127.0.0.1", "--save", "", "--logfile", "log"]);
        command.args(["--port", &self.port.to_string()]).args(&self.options);
        self.child = Some(command.stdout(Stdio::null()).spawn().expect("redis-server is missing"));
        wait_until("the server is ready", || {
            let said = std::fs::read_to_string(&log).unwrap();
            assert!(self.child.as_mut().unwrap().try_wait().unwrap().is_none(), "{said}");
            said.contains("Ready to accept")
        });
    }

    #[allow(clippy::disallowed_methods, reason = "the test's own child")]
    pub fn stop(&mut self) {
        if let Some(mut child) = self.child.take() {
            child.kill().and_then(|()| child.wait()).unwrap();
        }
    }

    /// With `STOP`, it still accepts connections, and answers none of them until `CONT`.
    pub fn signal(&self, name: &str) {
        let pid = self.child.as_ref().unwrap().id().to_string();
        self.world.command("kill").args(["-s", name, &pid]).run().ok();
    }

    pub fn ask(&self, words: &[&str]) -> String {
        let mut command = self.world.command("redis-cli");
        command.args(["-h", "127.0.0.1", "-p", &self.port.to_string()]).args(words);
        command.run().ok().stdout.trim_end().to_owned()
    }

    pub fn rooms(&self) -> Vec<String> {
        self.ask(&["KEYS", "*"]).lines().map(str::to_owned).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}
