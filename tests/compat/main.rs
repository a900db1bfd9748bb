//! What one release stored, every later one reads whole.
//!
//! `tests/fixtures/format-1` is what mopup 0.1.0 wrote in `/tmp/world` on Linux, under a simulated
//! process table, less the records that only spare a repeat or bridge a call. Never change those
//! files to make a test pass: users have the like on disk.

mod api;
// The records hold Unix paths, which mopup on Windows never wrote.
#[cfg(unix)]
mod commands;
#[cfg(unix)]
mod history;
#[cfg(unix)]
mod stored;
#[cfg(unix)]
mod surface;

use std::fs;
use std::path::{Path, PathBuf};

use mopup_core::agents::{Crew, Teammate};
use mopup_core::claims::Claim;
use mopup_core::ledger::{Agent, Client, Session};
use mopup_core::processes::Record;
use mopup_core::rescue::Rescue;
use mopup_core::worktrees::{KnownRepository, Registration, Survey};
use serde_json::Value;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");

fn files_below(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_below(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// `found` may have more fields than `wanted`, at any depth.
#[track_caller]
fn assert_has(found: &Value, wanted: &Value) {
    fn has(found: &Value, wanted: &Value) -> bool {
        match (found, wanted) {
            (Value::Object(found), Value::Object(wanted)) => wanted
                .iter()
                .all(|(name, wanted)| found.get(name).is_some_and(|found| has(found, wanted))),
            (Value::Array(found), Value::Array(wanted)) => {
                found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| has(a, b))
            }
            _ => found == wanted,
        }
    }
    assert!(has(found, wanted), "wanted {wanted}\nfound  {found}");
}

/// A reader skips a field that it does not know, and no command prints them all.
#[test]
fn no_field_of_a_record_is_skipped() {
    macro_rules! check {
        ($($folder:literal: $kind:ty),+) => {$(
            let files = files_below(&Path::new(FIXTURES).join("mopup/state").join($folder));
            let records: Vec<_> =
                files.iter().filter(|file| file.extension() == Some("json".as_ref())).collect();
            assert!(!records.is_empty(), $folder);
            for file in records {
                let text = fs::read_to_string(file).unwrap();
                let read: $kind = serde_json::from_str(&text).unwrap();
                let mut again = serde_json::to_value(read).unwrap();
                again["version"] = 1.into();
                assert_has(&again, &text.parse().unwrap());
            }
        )+};
    }
    check!(
        "sessions": Session, "clients": Client, "agents": Agent, "crews": Crew,
        "teammates": Teammate, "processes": Record, "board": Claim, "rescues": Rescue,
        "repositories": KnownRepository, "worktrees": Registration, "surveys": Survey
    );
}
