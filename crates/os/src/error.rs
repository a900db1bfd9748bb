//! Why a probe or a signal failed.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {what}: {source}")]
    Probe { what: String, source: io::Error },
    #[error("the process table came back empty, so the scan cannot be trusted")]
    EmptyTable,
    #[error("cannot use the simulated process table {}: {cause}", path.display())]
    Simulated { path: PathBuf, cause: String },
    #[error("cannot signal process {pid}: {source}")]
    Signal { pid: u32, source: io::Error },
    #[error("processes cannot be inspected on this system ({})", std::env::consts::OS)]
    Unsupported,
}

impl Error {
    pub(crate) fn probe(what: impl Into<String>, source: impl Into<io::Error>) -> Self {
        Self::Probe { what: what.into(), source: source.into() }
    }
}
