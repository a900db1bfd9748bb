//! Chooses the backend for the system being built for.

use crate::Error;
use crate::backend::Backend;

#[cfg(unix)]
pub use crate::unix::spawn_detached;

#[cfg(target_os = "linux")]
pub(crate) fn native() -> Result<&'static dyn Backend, Error> {
    Ok(&crate::linux::Linux)
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn native() -> Result<&'static dyn Backend, Error> {
    Err(Error::Unsupported)
}

#[cfg(not(unix))]
pub fn spawn_detached(_command: std::process::Command) -> std::io::Result<()> {
    Err(std::io::Error::new(std::io::ErrorKind::Unsupported, Error::Unsupported))
}
