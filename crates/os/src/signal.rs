//! What can be sent, to whom, and what came of it.

use serde::{Deserialize, Serialize};

use crate::ProcessId;

#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
#[serde(rename_all = "UPPERCASE")]
pub enum Signal {
    /// Ask it to exit.
    Term,
    /// End it outright.
    Kill,
}

/// A process as it was when it was judged. It is signalled only while it still is that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub id: ProcessId,
    pub argv: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    Sent,
    /// It has exited. Another process may have its pid.
    Gone,
    /// Its command line is no longer the one that was judged, or cannot be read.
    Changed,
    /// It does not carry `MOPUP_SCOPE`.
    OutOfScope,
    /// It is the first process, mopup itself, another user's, or in another PID namespace.
    Forbidden,
}

/// When this is set, only processes that carry the same value can be signalled.
pub const SCOPE_VARIABLE: &str = "MOPUP_SCOPE";
