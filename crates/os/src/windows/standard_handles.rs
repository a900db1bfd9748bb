//! A process's handles for input, output and errors, read from its own memory.

use windows_sys::Wdk::System::Threading::{ProcessBasicInformation, ProcessWow64Information};
use windows_sys::Win32::System::Threading::{PROCESS_BASIC_INFORMATION, PROCESS_VM_READ};

use super::handle::Handle;

/// The size of a pointer, where the PEB has `RTL_USER_PROCESS_PARAMETERS`, and where those have stdin.
const WIDE: [usize; 3] = [8, 0x20, 0x20];
/// A 32-bit program has both kinds of block, and keeps only this one up to date.
const NARROW: [usize; 3] = [4, 0x10, 0x18];

pub(super) fn standard_handles(pid: u32) -> Option<[usize; 3]> {
    let process = Handle::try_open(pid, PROCESS_VM_READ)?;
    let ([size, parameters, stdin], peb) =
        match process.query::<usize>(ProcessWow64Information).ok()? {
            // A 32-bit mopup cannot address a 64-bit process's memory.
            0 if size_of::<usize>() < WIDE[0] => return None,
            0 => {
                let basic: PROCESS_BASIC_INFORMATION =
                    process.query(ProcessBasicInformation).ok()?;
                (WIDE, basic.PebBaseAddress.addr())
            }
            peb => (NARROW, peb),
        };
    let pointer = |address| {
        Some(
            process
                .read(address, size)?
                .iter()
                .rev()
                .fold(0, |value, &byte| value << 8 | usize::from(byte)),
        )
    };
    let first = pointer(peb + parameters)? + stdin;
    Some([pointer(first)?, pointer(first + size)?, pointer(first + 2 * size)?])
}
