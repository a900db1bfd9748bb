//! What the session cleaner's worker does before its pass.

use std::time::{Duration, Instant};

use mopup_core::Context;
use mopup_os::ProcessId;

use crate::reap;

/// SessionEnd hooks can hold a client for up to a minute.
const LONGEST_EXIT: Duration = Duration::from_secs(70);
const POLL: Duration = Duration::from_millis(100);

/// Takes a last look at what the client has running, and waits until it has really exited. If it
/// never does, the pass that follows finds it alive and leaves all that it owns.
pub fn after_exit(context: &Context, client: &ProcessId) {
    context.or_warn(reap::record_descendants(context, Some(client)));
    let began = Instant::now();
    while !context.system.is_dead(client) && began.elapsed() < LONGEST_EXIT {
        std::thread::sleep(POLL);
    }
}
