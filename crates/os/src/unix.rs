//! What Linux and macOS have in common.
#![allow(unsafe_code)]

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use rustix::process::Pid;

/// Descriptors above this are not searched for when the system cannot mark them all at once.
const DESCRIPTORS_SEARCHED: i32 = 4096;

/// `None` for numbers that the kernel would read as a group, or as every process.
pub(crate) fn kernel_pid(pid: u32) -> Option<Pid> {
    Pid::from_raw(i32::try_from(pid).ok()?)
}

/// Starts a program that outlives its caller and holds nothing of it: it has its own session, no
/// parent among the caller's processes, null standard streams and no other descriptor. It keeps the
/// working folder that `command` gives it. An error means that the program did not start.
pub fn spawn_detached(mut command: Command) -> io::Result<()> {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // SAFETY: between fork and exec the closure makes only async-signal-safe calls and allocates nothing.
    unsafe {
        command.pre_exec(|| {
            rustix::process::setsid()?;
            // A client kills the descendants of a hook that times out. The second fork leaves that tree.
            match libc::fork() {
                -1 => return Err(io::Error::last_os_error()),
                0 => {}
                _ => libc::_exit(0),
            }
            close_descriptors_on_exec();
            Ok(())
        });
    }
    command.spawn()?.wait().map(drop)
}

/// Replaces this process with the program. Returns only if that did not start.
pub fn hand_over(mut command: Command) -> io::Error {
    command.exec()
}

/// Marks rather than closes them, because one is the pipe on which a failed exec is reported.
fn close_descriptors_on_exec() {
    #[cfg(target_os = "linux")]
    // SAFETY: the call takes no pointers and only sets a flag.
    if unsafe { libc::syscall(libc::SYS_close_range, 3u32, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) }
        == 0
    {
        return;
    }
    for descriptor in 3..DESCRIPTORS_SEARCHED {
        // SAFETY: as above. A descriptor that is not open gives an error, which is harmless.
        unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
}
