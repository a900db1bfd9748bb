//! Forgets dead clients once nothing of theirs can still be running.

use std::collections::HashSet;
use std::path::Path;

use mopup_base::time::{DAY, HOUR, Timestamp};
use mopup_core::ledger::{CLIENTS, Client};
use mopup_core::processes::{RECORDS, Record, keep};
use mopup_core::{Context, Result};
use mopup_os::Answer;

use super::gather::{Clients, Owners};
use super::unfinished;

pub fn run(context: &Context) -> Result<()> {
    let (store, table) = (context.store(), context.system.scan()?);
    let clients = Clients::read(context, &table, &[])?;
    let is_older = |path: &Path, age| {
        path.metadata()
            .and_then(|file| file.modified())
            .is_ok_and(|at| Timestamp::from(at).elapsed() > age)
    };
    let is_stale = |client: &&Client| {
        let path = Client::path(context, &client.process);
        match context.system.is_alive(&client.process) {
            Answer::Yes => false,
            Answer::No if client.process.domain == table.domain() => is_older(&path, HOUR),
            // One in a container that is long gone can never be shown to be dead. Another boot may
            // be that of another machine, which shares the home folder.
            Answer::No | Answer::Unknown => is_older(&path, 30 * DAY),
        }
    };
    let stale: Vec<&Client> = clients.ledger.iter().filter(is_stale).collect();
    if !stale.is_empty() {
        let mut owners = Owners::new(context, &table, &clients);
        let attributions = owners.attribute_all();
        let (owners, _) = owners.finish();
        let with_leftovers: HashSet<_> =
            attributions.values().filter_map(|found| owners[found.owner].id.as_ref()).collect();
        for client in stale.into_iter().filter(|client| !with_leftovers.contains(&client.process)) {
            store.remove(&Record::path(context, &client.process))?;
            store.remove(&Client::path(context, &client.process))?;
        }
    }
    for record in store.list(&store.path(RECORDS))? {
        let has_client =
            record.file_name().is_some_and(|name| store.path(CLIENTS).join(name).exists());
        if !has_client && is_older(&record, 30 * DAY) {
            store.remove(&record)?;
        }
    }
    unfinished::strike_off(context, &[])?;
    keep::expire(context)
}
