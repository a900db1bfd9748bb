//! Whether the state folder can be written.

use mopup_base::store::{self, LOCK_DEADLINE};
use mopup_base::text::{quote_path, shell_word};
use mopup_base::{env, paths};
use serde::{Deserialize, Serialize};

use super::Fault;
use crate::Context;

#[derive(Serialize, Deserialize)]
struct Probe {}
mopup_base::stored!(Probe, in "", version 1);

/// Writes as a hook would: a record under a lock, and the journal.
pub fn unwritable_state(context: &Context) -> Option<Fault> {
    let (store, state) = (context.store(), &context.dirs.state);
    let probe = store.slot("doctor");
    let written = store.lock("doctor", LOCK_DEADLINE).and_then(|_lock| {
        probe.save(&Probe {})?;
        probe.remove()
    });
    let journal = store.path("journal.jsonl");
    let is_journal_shut =
        journal.exists() && std::fs::File::options().append(true).open(&journal).is_err();
    let cause = written.err().map(|error| error.to_string());
    let cause =
        cause.or(is_journal_shut.then(|| format!("cannot append to {}", quote_path(&journal))))?;
    let problem = format!("the state folder cannot be written, so nothing is guarded: {cause}");
    let cure = match context.system.is_in_sandbox() {
        true => format!(
            "add {} to sandbox.filesystem.allowWrite in the client's settings",
            quote_path(state)
        ),
        false => {
            format!("free some disk space, or make {} a folder that is yours", shell_word(state))
        }
    };
    Some(Fault::new("state-unwritable", problem, cure).at(state))
}

/// Whether `session` has yet to hear of that. The mark is an empty file in the temporary folder.
pub(crate) fn is_unwritable_state_news(context: &Context, session: &str) -> bool {
    let key = store::key(&[
        &env::user().unwrap_or_default(),
        &paths::encode(&context.dirs.state),
        session,
    ]);
    let made = std::fs::File::create_new(std::env::temp_dir().join(format!("mopup-told-{key}")));
    !made.is_err_and(|error| error.kind() == std::io::ErrorKind::AlreadyExists)
}
