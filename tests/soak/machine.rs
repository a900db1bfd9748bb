//! What goes wrong around the sessions, and what must hold once it stops.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, RwLock};
use std::time::Duration;

use fastrand::Rng;
use mopup_os::Signal;
use mopup_test_support::{Repo, RunExt, World, files};

const HOUR: Duration = Duration::from_secs(60 * 60);

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    disk_filled: u64,
    clock_jumps: u64,
    workers_killed: u64,
    passes_and_sweeps_killed: u64,
}

pub struct Machine<'w> {
    pub repo: Repo<'w>,
    /// Finished and merged, but with a file that exists nowhere else.
    precious: Repo<'w>,
    tally: Mutex<Tally>,
    /// Rises as each fault begins and as it ends.
    faults: AtomicU64,
    /// The same for a full disk alone.
    fillings: AtomicU64,
    /// A process keeps the clock that it started with, so that jumps only while none runs.
    pub clock: RwLock<()>,
}

pub struct Calm<'m>(&'m AtomicU64, u64);

impl Calm<'_> {
    pub fn has_lasted(&self) -> bool {
        self.1.is_multiple_of(2) && self.0.load(Ordering::SeqCst) == self.1
    }
}

impl<'w> Machine<'w> {
    pub fn new(world: &'w World) -> Self {
        assert!(
            fs::read_to_string("/proc/1/comm").unwrap().starts_with("tini"),
            "run this in scripts/sandbox"
        );
        world.config("");
        fs::create_dir(world.state()).unwrap();
        world
            .command("mount")
            .args(["-t", "tmpfs", "-o", "size=24m,mode=700", "soak"])
            .arg(world.state())
            .run()
            .ok();
        let repo = world.repo("app");
        mopup_os::fs::symlink("/bin/sleep", world.root.join("mcp-server-soak")).unwrap();
        let precious = repo.worktree("precious", "precious");
        precious.write(".env", "only here");
        precious.mopup(&["worktree", "finish"]).ok();
        Self {
            repo,
            precious,
            tally: Mutex::default(),
            faults: 0.into(),
            fillings: 0.into(),
            clock: RwLock::default(),
        }
    }

    fn world(&self) -> &'w World {
        self.repo.world
    }

    pub fn tally(&self) -> Tally {
        *self.tally.lock().unwrap()
    }

    pub fn finish_a_worktree(&self, round: u64) {
        let name = format!("done{round}");
        let worktree = self.repo.worktree(&name, &name);
        worktree.write(&name, "merged");
        worktree.commit_all(&name);
        (0..300).for_each(|number| _ = worktree.write(format!("target/{number}"), "cache"));
        self.repo.git(&["merge", "-q", "--ff-only", &name]);
        worktree.mopup(&["worktree", "finish"]).ok();
    }

    pub fn calm(&self) -> Calm<'_> {
        Calm(&self.faults, self.faults.load(Ordering::SeqCst))
    }

    pub fn room(&self) -> Calm<'_> {
        Calm(&self.fillings, self.fillings.load(Ordering::SeqCst))
    }

    pub fn misbehave(&self, rng: &mut Rng, today: Duration) {
        let (world, mut tally) = (self.world(), self.tally.lock().unwrap());
        let pause =
            |rng: &mut Rng, most_ms| std::thread::sleep(Duration::from_millis(rng.u64(..most_ms)));
        self.faults.fetch_add(1, Ordering::SeqCst);
        match rng.u8(..8) {
            0 => {
                self.fillings.fetch_add(1, Ordering::SeqCst);
                let path = world.state().join("filler");
                let mut filler = fs::File::create(&path).unwrap();
                while filler.write_all(&[0; 1 << 16]).is_ok() {}
                pause(rng, 100);
                // A child of another thread may have it open still, so removing it need not free it.
                filler.set_len(0).unwrap();
                files::remove_file(path).unwrap();
                self.fillings.fetch_add(1, Ordering::SeqCst);
                tally.disk_filled += 1;
            }
            1..3 => {
                let _still = self.clock.write();
                world.wait_for_workers();
                // Less than a claim's life, so that every collision is still due.
                world.set_clock(today - HOUR + HOUR.mul_f64(2.0 * rng.f64()));
                tally.clock_jumps += 1;
            }
            3..5 => {
                let workers = world
                    .processes()
                    .into_iter()
                    .filter(|target| target.argv[0].ends_with("/mopup"));
                if let Some(worker) = rng.choice(workers.collect::<Vec<_>>()) {
                    world.system().signal(&worker, Signal::Kill).unwrap();
                    tally.workers_killed += 1;
                }
            }
            _ => {
                let args = if rng.bool() { ["sweep", "--yes"] } else { ["reap", "--scheduled"] };
                let mut command = world.command("mopup");
                command
                    .current_dir(&self.repo.root)
                    .args(args)
                    .stdout(Stdio::null())
                    .stderr(Stdio::null());
                let mut child = command.stdin(Stdio::null()).spawn().unwrap();
                pause(rng, 300);
                child.kill().unwrap();
                tally.passes_and_sweeps_killed += u64::from(child.wait().unwrap().code().is_none());
            }
        }
        self.faults.fetch_add(1, Ordering::SeqCst);
        pause(rng, 100);
    }

    /// One undisturbed pass, after which no process of mopup's is left.
    pub fn calm_down(&self, today: Duration) {
        self.world().set_clock(today + HOUR);
        self.world().wait_for_workers();
        self.repo.mopup(&["reap", "--scheduled"]).ok();
        self.world().wait_for_workers();
    }

    pub fn check_worktrees(&self, round: u64) {
        assert_eq!(self.precious.read(".env"), "only here");
        assert_eq!(self.repo.read(format!("done{round}")), "merged");
        let names =
            fs::read_dir(&self.world().root).unwrap().map(|entry| entry.unwrap().file_name());
        let left: Vec<_> = names
            .filter(|name| {
                name.to_string_lossy().contains("done") || name.to_string_lossy().starts_with('.')
            })
            .collect();
        assert!(left.is_empty(), "{left:?}: {}", self.repo.mopup(&["sweep"]).stdout);
    }

    /// Every record is whole. Returns how many files there are, but for the locks, whose number is fixed.
    pub fn check_records(&self) -> usize {
        let mut files = files_under(&self.world().state());
        files.retain(|path| path.extension().is_none_or(|ending| ending != "lock"));
        for path in
            files.iter().filter(|path| path.extension().is_some_and(|ending| ending == "json"))
        {
            let record = serde_json::from_slice::<serde_json::Value>(&fs::read(path).unwrap());
            assert!(record.is_ok_and(|record| record["version"].is_u64()), "{path:?} is torn");
        }
        assert!(!self.world().state().join("corrupt").exists());
        files.len()
    }
}

impl Drop for Machine<'_> {
    fn drop(&mut self) {
        self.world().command("umount").arg("--lazy").arg(self.world().state()).run();
    }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}
