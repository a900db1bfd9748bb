//! Windows cannot replace a process, so this one waits for the program and exits with its code.
#![allow(unsafe_code)]

use std::io;
use std::process::Command;

use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

/// Returns only if the program did not start.
pub fn hand_over(mut command: Command) -> io::Error {
    let status = command.spawn().and_then(|mut child| {
        // Ctrl-C reaches the whole console, and is the program's to answer. It is ignored only now,
        // because a child would inherit that.
        // SAFETY: the call is given no handler, and only sets a flag.
        unsafe { SetConsoleCtrlHandler(None, 1) };
        child.wait()
    });
    match status {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}
