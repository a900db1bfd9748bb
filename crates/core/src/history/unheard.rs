//! When a call can have been at work, if no hook has told of its end.
//!
//! It may be waiting for permission, or the user may have refused or interrupted it. That is just
//! when a person turns to the files, and those edits are not the call's.

use std::ops::Range;
use std::time::Duration;

use mopup_base::time::Timestamp;

use crate::Context;
use crate::claude::transcript::Stop;
use crate::ledger::{Agent, Session};
use crate::protocol::Writer;
use crate::resume::Resume;

/// A call that is allowed may start before its client's status says so.
const STATUS_LAG: Duration = Duration::from_secs(1);

pub struct AtWork {
    pub during: Range<Timestamp>,
    /// When the user interrupted it.
    pub stopped: Option<Timestamp>,
}

pub fn at_work(context: &Context, writer: &Writer, began: Timestamp) -> AtWork {
    let (earliest, latest) = (Timestamp(i64::MIN), Timestamp(i64::MAX));
    if let Some(Stop { at, was_running }) = Resume::first_stop(context, writer, began) {
        let until = if was_running == Some(false) { earliest } else { at };
        return AtWork { during: earliest..until, stopped: was_running.map(|_| at) };
    }
    let session = Session::load(context, &writer.session).ok().flatten();
    let status = session.and_then(|session| session.status(context));
    let turned =
        status.as_ref().and_then(|it| Some((it.status.as_deref()?, it.status_updated_at?)));
    // The status does not say which of a session's agents is asking for permission.
    let is_at_work = |agent: &Agent| agent.session == writer.session && agent.stopped.is_none();
    let is_alone = || Agent::all(context).is_ok_and(|all| !all.iter().any(is_at_work));
    let during = match turned.filter(|(_, at)| *at > began) {
        Some(("waiting", _)) if is_alone() => earliest..earliest,
        Some(("busy", at)) if is_alone() => at - STATUS_LAG..latest,
        Some(("idle" | "shell", at)) => earliest..at,
        _ => earliest..latest,
    };
    AtWork { during, stopped: None }
}
