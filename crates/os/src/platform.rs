//! Chooses the backend for the system being built for.

use crate::Error;
use crate::backend::Backend;
#[cfg(unix)]
pub use crate::unix::{hand_over, spawn_detached};
#[cfg(windows)]
pub use crate::windows::{detach::spawn_detached, hand_over::hand_over};

#[cfg(target_os = "linux")]
pub(crate) fn native() -> Result<&'static dyn Backend, Error> {
    Ok(&crate::linux::Linux)
}

#[cfg(target_os = "macos")]
pub(crate) fn native() -> Result<&'static dyn Backend, Error> {
    Ok(&crate::macos::backend::MacOs)
}

#[cfg(windows)]
pub(crate) fn native() -> Result<&'static dyn Backend, Error> {
    Ok(&crate::windows::backend::Windows)
}

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
pub(crate) fn native() -> Result<&'static dyn Backend, Error> {
    Err(Error::Unsupported)
}

pub fn hide_window(_command: &mut std::process::Command) {
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        _command,
        windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
    );
}
