//! A process's command line, folder, environment and standard handles, read from its own memory.

use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;

use windows_sys::Wdk::System::Threading::{ProcessBasicInformation, ProcessWow64Information};
use windows_sys::Win32::System::Threading::{PROCESS_BASIC_INFORMATION, PROCESS_VM_READ};

use super::handle::Handle;

const PAGE: usize = 4096;
const LONGEST_ENVIRONMENT: usize = 2 << 20;

/// Offsets in the PEB (`parameters`) and in `RTL_USER_PROCESS_PARAMETERS` (the others).
struct Layout {
    pointer_size: usize,
    parameters: usize,
    stdin: usize,
    cwd: usize,
    command_line: usize,
    environment: usize,
}

const WIDE: Layout = Layout {
    pointer_size: 8,
    parameters: 0x20,
    stdin: 0x20,
    cwd: 0x38,
    command_line: 0x70,
    environment: 0x80,
};
/// A 32-bit program has both kinds of block, and keeps only this one up to date.
const NARROW: Layout = Layout {
    pointer_size: 4,
    parameters: 0x10,
    stdin: 0x18,
    cwd: 0x24,
    command_line: 0x40,
    environment: 0x48,
};

pub(super) struct Parameters {
    process: Handle,
    layout: &'static Layout,
    address: usize,
}

impl Parameters {
    pub fn of(pid: u32) -> Option<Self> {
        let process = Handle::try_open(pid, PROCESS_VM_READ)?;
        let (layout, peb) = match process.query::<usize>(ProcessWow64Information).ok()? {
            // A 32-bit mopup cannot address a 64-bit process's memory.
            0 if size_of::<usize>() < WIDE.pointer_size => return None,
            0 => {
                let basic: PROCESS_BASIC_INFORMATION =
                    process.query(ProcessBasicInformation).ok()?;
                (&WIDE, basic.PebBaseAddress.addr())
            }
            peb => (&NARROW, peb),
        };
        let peb = Self { process, layout, address: peb };
        Some(Self { address: peb.pointer(layout.parameters)?, ..peb })
    }

    pub fn command_line(&self) -> Option<String> {
        Some(String::from_utf16_lossy(&self.text(self.layout.command_line)?))
    }

    /// As the process spelt it, which may be through a junction.
    pub fn cwd(&self) -> Option<PathBuf> {
        let path = PathBuf::from(OsString::from_wide(&self.text(self.layout.cwd)?));
        path.is_absolute().then(|| path.components().collect())
    }

    /// The values of its handles for input, output and errors.
    pub fn standard_handles(&self) -> Option<[usize; 3]> {
        let handle = |index| self.pointer(self.layout.stdin + index * self.layout.pointer_size);
        Some([handle(0)?, handle(1)?, handle(2)?])
    }

    /// As it is now, which need not be what the process started with.
    pub fn environment(&self) -> Option<Vec<u8>> {
        let mut address = self.pointer(self.layout.environment)?;
        let mut units: Vec<u16> = Vec::new();
        // Its end is an empty entry. The page after that may not be readable.
        while units.len() < LONGEST_ENVIRONMENT {
            let (length, searched) = (PAGE - address % PAGE, units.len().saturating_sub(1));
            units.extend(wide(&self.process.read(address, length)?));
            address += length;
            if let Some(end) = units[searched..].windows(2).position(|pair| pair == [0, 0]) {
                return Some(String::from_utf16_lossy(&units[..=searched + end]).into_bytes());
            }
        }
        None
    }

    fn pointer(&self, offset: usize) -> Option<usize> {
        let bytes = self.process.read(self.address + offset, self.layout.pointer_size)?;
        Some(bytes.iter().rev().fold(0, |value, &byte| value << 8 | usize::from(byte)))
    }

    /// A `UNICODE_STRING`: a length in bytes and then, aligned, a pointer.
    fn text(&self, offset: usize) -> Option<Vec<u16>> {
        let length = *wide(&self.process.read(self.address + offset, 2)?).first()?;
        let start = self.pointer(offset + self.layout.pointer_size)?;
        Some(wide(&self.process.read(start, length.into())?))
    }
}

fn wide(bytes: &[u8]) -> Vec<u16> {
    bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect()
}
