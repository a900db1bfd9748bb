//! A child process for the tests: this executable again, in a cleared environment and a scope.

use std::fs::{self, File};
use std::io::{self, Read};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use mopup_os::{Signal, System, Target};
use tempfile::TempDir;

/// An argument with everything that a Windows command line must escape.
pub const AWKWARD: &str = r#"é "quoted" \"x\" end\"#;
pub const BALLAST_BYTES: usize = 64 << 20;

pub struct Child {
    pub system: System,
    pub root: PathBuf,
    pub pid: u32,
    /// The process that was started. For the role `detach` that is not `pid`.
    pub started: std::process::Child,
    _folder: TempDir,
}

impl Child {
    /// Starts it in `root/my work`, with pipes for its standard streams.
    pub fn start(role: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = mopup_os::path::canonicalize(folder.path()).unwrap();
        ["my work", "data"].into_iter().for_each(|name| fs::create_dir(root.join(name)).unwrap());
        let mut command = command(role);
        let started = command
            .env_clear()
            .envs(["HOME", "MOPUP_HOME", "MOPUP_SCOPE"].map(|name| (name, &root)))
            .envs(std::env::var_os("SystemRoot").map(|value| ("SystemRoot", value)))
            .env("ROLE", role)
            .current_dir(root.join("my work"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let system = System::open(None, root.to_str()).unwrap();
        Self { system, pid: told(&root, "pid"), root, started, _folder: folder }
    }

    pub fn target(&self) -> Target {
        let id = self.system.identify(self.pid).unwrap().unwrap();
        Target { id, argv: self.system.argv(self.pid).unwrap() }
    }

    pub fn port(&self) -> u16 {
        told(&self.root, "port").try_into().unwrap()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if let (Ok(Some(id)), Some(argv)) =
            (self.system.identify(self.pid), self.system.argv(self.pid))
        {
            let _ = self.system.signal(&Target { id, argv }, Signal::Kill);
        }
        let _ = self.started.kill().and_then(|()| self.started.wait());
    }
}

fn command(role: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "child::act", AWKWARD]).env("ROLE", role);
    command
}

#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(began.elapsed() < Duration::from_secs(90), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn told(root: &Path, name: &str) -> u32 {
    wait_for(name, || fs::read_to_string(root.join(name)).ok()?.strip_suffix('\n')?.parse().ok())
}

/// The child's side. Run as a test, with no role, it checks the helper that the others wait on.
#[test]
fn act() {
    let (Ok(role), Some(root)) = (std::env::var("ROLE"), std::env::var_os("MOPUP_SCOPE")) else {
        let child = Child::start("idle");
        return assert_eq!(child.pid, child.started.id());
    };
    let root = Path::new(&root);
    let tell = |name, number: u32| fs::write(root.join(name), format!("{number}\n")).unwrap();
    let mut held: Vec<Box<dyn std::any::Any>> = Vec::new();
    match role.as_str() {
        "detach" => {
            let mut detached = command("idle");
            detached.current_dir(root.join("data"));
            return mopup_os::spawn_detached(detached).unwrap();
        }
        "hold" => held.push(Box::new(File::create(root.join("data/open.txt")).unwrap())),
        "grow" => held.push(Box::new(std::hint::black_box(vec![1u8; BALLAST_BYTES]))),
        "read" => _ = std::thread::spawn(|| io::stdin().read_to_end(&mut Vec::new())),
        "spin" => {
            _ = std::thread::spawn(|| (0..u64::MAX).for_each(|it| _ = std::hint::black_box(it)))
        }
        "serve" => {
            let listener = TcpListener::bind("127.0.0.1:0").unwrap();
            tell("port", listener.local_addr().unwrap().port().into());
            // Wine names a socket's process only once that has asked the socket something.
            listener.ttl().unwrap();
            std::thread::spawn(move || Vec::from_iter(listener.incoming().flatten()));
        }
        _ => {}
    }
    tell("pid", std::process::id());
    std::thread::sleep(Duration::from_secs(300));
}
