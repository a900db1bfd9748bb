//! `/proc/PID/stat`, the one file that a scan reads for every process.

use std::io;
use std::time::Duration;

use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::time::{ClockId, clock_gettime};

use crate::{Error, Process, RunState};

const KERNEL_THREAD: u64 = 0x0020_0000;

pub(super) struct Stat {
    pub process: Process,
    /// The foreground group of its controlling terminal, if it has one.
    pub foreground_group: Option<u32>,
    is_kernel_thread: bool,
}

struct Clock {
    ticks_per_second: u64,
    since_boot: Duration,
}

impl Clock {
    fn now() -> Self {
        let since_boot = Duration::try_from(clock_gettime(ClockId::Boottime)).unwrap_or_default();
        Self { ticks_per_second: rustix::param::clock_ticks_per_second().max(1), since_boot }
    }

    fn duration(&self, ticks: u64) -> Duration {
        Duration::from_millis(ticks.saturating_mul(1000) / self.ticks_per_second)
    }
}

pub(super) fn read(pid: u32) -> Result<Option<Stat>, Error> {
    read_with(pid, &Clock::now()).map_err(|error| Error::probe(format!("/proc/{pid}/stat"), error))
}

pub(super) fn read_all() -> Result<Vec<Process>, Error> {
    let pids = super::pids().map_err(|error| Error::probe("/proc", error))?;
    let clock = Clock::now();
    let found = crate::spread(&pids, |&pid| match read_with(pid, &clock) {
        Ok(stat) => stat.filter(|stat| !stat.is_kernel_thread).map(|stat| Ok(stat.process)),
        // `hidepid=1` lists other users' processes but does not let us read them.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => None,
        Err(error) => Some(Err(Error::probe(format!("/proc/{pid}/stat"), error))),
    });
    found.into_iter().collect()
}

fn read_with(pid: u32, clock: &Clock) -> io::Result<Option<Stat>> {
    let mut line = [0; 1024];
    let opened = rustix::fs::open(
        format!("/proc/{pid}/stat"),
        OFlags::RDONLY | OFlags::CLOEXEC,
        Mode::empty(),
    );
    match opened.and_then(|file| rustix::io::read(file, &mut line)) {
        Ok(0) | Err(Errno::NOENT | Errno::SRCH) => Ok(None),
        Ok(length) => parse(pid, &line[..length], clock)
            .map(Some)
            .ok_or_else(|| io::Error::other("unknown format")),
        Err(error) => Err(error.into()),
    }
}

/// The name may hold spaces, brackets and newlines, so the fields begin after the last `)`.
fn parse(pid: u32, line: &[u8], clock: &Clock) -> Option<Stat> {
    let open = line.iter().position(|&byte| byte == b'(')?;
    let close = line.iter().rposition(|&byte| byte == b')')?;
    let mut words = str::from_utf8(line.get(close + 1..)?).ok()?.split_ascii_whitespace();
    let fields: [&str; 20] = std::array::from_fn(|_| words.next().unwrap_or_default());
    // Numbered as in proc_pid_stat(5). A process that is being collected shows -1 in some.
    let field = |number: usize| {
        fields[number - 3].parse::<i64>().ok().map(|value| value.max(0).unsigned_abs())
    };
    let id = |number: usize| u32::try_from(field(number)?).ok();
    let state = match fields[0] {
        // The first thread alone may have exited.
        "Z" | "X" if field(20)? <= 1 => RunState::Defunct,
        "T" | "t" => RunState::Stopped,
        "R" | "D" => RunState::Running,
        _ => RunState::Sleeping,
    };
    let start = field(22)?;
    let process = Process {
        pid,
        ppid: id(4)?,
        start,
        name: String::from_utf8_lossy(line.get(open + 1..close)?).into_owned(),
        state,
        group: id(5)?,
        session: id(6)?,
        age: clock.since_boot.saturating_sub(clock.duration(start)),
        cpu: clock.duration(field(14)? + field(15)? + field(16)? + field(17)?),
    };
    let foreground_group = if fields[7 - 3] == "0" { None } else { Some(id(8)?) };
    Some(Stat { process, foreground_group, is_kernel_thread: field(9)? & KERNEL_THREAD != 0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(name: &str, state: &str, threads: u32) -> Option<Stat> {
        let line = format!(
            "7 ({name}) {state} 3 7 2 34816 9 0 0 0 0 0 100 50 30 20 20 0 {threads} 0 4000 1 1"
        );
        parse(
            7,
            line.as_bytes(),
            &Clock { ticks_per_second: 100, since_boot: Duration::from_secs(100) },
        )
    }

    #[test]
    fn a_name_cannot_forge_the_fields_after_it() {
        let name = "a) Z 1 (\n\x1b[2J";
        let Stat { process, foreground_group, .. } = parsed(name, "S", 1).unwrap();
        assert_eq!((process.name.as_str(), process.ppid, process.start), (name, 3, 4000));
        assert_eq!(
            (process.age.as_secs(), process.cpu.as_secs(), foreground_group),
            (60, 2, Some(9))
        );
    }

    #[test]
    fn a_process_lives_while_any_of_its_threads_does() {
        assert_eq!(parsed("x", "Z", 1).unwrap().process.state, RunState::Defunct);
        assert_eq!(parsed("x", "Z", 3).unwrap().process.state, RunState::Sleeping);
    }
}
