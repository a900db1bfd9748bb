//! Errors that name their cause, on one line.

use std::io;
use std::path::{Path, PathBuf};

use crate::text::{quote, quote_path};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot {action} {}: {source}", quote_path(path))]
    Io { action: &'static str, path: PathBuf, source: io::Error },
    #[error("another process is holding the lock {}", quote_path(.0))]
    Locked(PathBuf),
    #[error("{} is corrupt: {cause}", quote_path(path))]
    Corrupt { path: PathBuf, cause: String },
    #[error("{} has format {version}, which needs a newer mopup", quote_path(path))]
    NewerFormat { path: PathBuf, version: u32 },
    #[error("`{command}` {problem}")]
    Program { command: String, problem: String },
    #[error(transparent)]
    Os(#[from] mopup_os::Error),
    /// The command line asks for something that makes no sense. `mopup` exits 2.
    #[error("{0}")]
    Usage(String),
    /// Any other failure, as a sentence that gives the next step where there is one.
    #[error("{0}")]
    Failed(String),
}

pub trait IoResultExt<T> {
    /// Names what was being done to which file: "cannot `action` `path`".
    fn cannot(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T> IoResultExt<T> for io::Result<T> {
    fn cannot(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|source| Error::Io { action, path: path.to_owned(), source })
    }
}

/// Failures that several commands meet, so that each is worded once. Any becomes an [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    #[error("{} is not in a git repository", quote_path(.0))]
    NoRepository(PathBuf),
    #[error("no process {0} is running")]
    NoProcess(u32),
    #[error("looking through {} took too long", quote_path(.0))]
    TooSlow(PathBuf),
    #[error("{} could be any of {}", quote(.0), .1.join(", "))]
    Ambiguous(String, Vec<String>),
}

impl Problem {
    /// With the next step.
    pub fn advise(self, advice: &str) -> Error {
        Error::Failed(format!("{self}; {advice}"))
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        match problem {
            Problem::Ambiguous(..) => Self::Usage(problem.to_string()),
            _ => Self::Failed(problem.to_string()),
        }
    }
}

/// An [`Error::Failed`], worded as with `format!`.
#[macro_export]
macro_rules! failure {
    ($($format:tt)+) => { $crate::Error::Failed(format!($($format)+)) };
}

/// Returns such an error.
#[macro_export]
macro_rules! bail {
    ($($format:tt)+) => { return Err($crate::failure!($($format)+)) };
}
