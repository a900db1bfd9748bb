//! A session's transcript, which alone tells when the user stopped a call: no hook fires then.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use bstr::ByteSlice;
use mopup_base::paths;
use mopup_base::time::Timestamp;
use serde_json::Value;

/// Enough for the prompt and the reply that follow a stop.
const TAIL_BYTES: u64 = 256 << 10;
const STOPPED: &str = "User rejected tool use";

/// A call of the main agent that the user refused or interrupted.
pub struct Stop {
    pub at: Timestamp,
    /// `None` if the client is too old to say.
    pub was_running: Option<bool>,
}

pub fn first_stop(transcript: &Path, since: Timestamp) -> Option<Stop> {
    let length = paths::regular_file(transcript)?.len();
    let (mut file, mut tail) = (File::open(transcript).ok()?, Vec::new());
    file.seek(SeekFrom::Start(length.saturating_sub(TAIL_BYTES))).ok()?;
    file.take(TAIL_BYTES).read_to_end(&mut tail).ok()?;
    tail.lines().filter(|line| line.contains_str(STOPPED)).find_map(|line| {
        let entry: Value = serde_json::from_slice(line).ok()?;
        let at = Timestamp::of_rfc3339(entry["timestamp"].as_str()?)?;
        let was_running = (entry["toolCallEnded"] == "stopped_during_run").then_some(true);
        let was_running = was_running.or((entry["toolDenialBeforeRun"] == true).then_some(false));
        (entry["toolUseResult"] == STOPPED && at >= since).then_some(Stop { at, was_running })
    })
}
