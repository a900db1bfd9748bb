//! Forgets dead clients once nothing of theirs can still be running.

use std::collections::HashSet;

use mopup_base::paths;
use mopup_base::store::Stored;
use mopup_base::time::{DAY, HOUR};
use mopup_core::ledger::Client;
use mopup_core::processes::{Record, keep};
use mopup_core::{Context, Result};
use mopup_os::Answer;

use super::gather::{Clients, Owners, Watched};
use super::unfinished;

pub fn run(context: &Context) -> Result<()> {
    let (store, table) = (context.store(), context.system.scan()?);
    let clients = Clients::read(context, &table, &[])?;

    let is_stale = |client: &&Client| {
        let slot = Client::slot(context, &client.process);
        match context.system.is_alive(&client.process) {
            Answer::Yes => false,
            Answer::No if client.process.domain == table.domain() => slot.is_older_than(HOUR),
            // One in a container that is long gone can never be shown to be dead. Another boot may
            // be that of another machine, which shares the home folder.
            Answer::No | Answer::Unknown => slot.is_older_than(30 * DAY),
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
            Record::slot(context, &client.process).remove()?;
            Client::slot(context, &client.process).remove()?;
        }
    }
    // These are not read: a corrupt one must stay, since it keeps its client's processes.
    for slot in store.slots::<Record>()? {
        let has_client = store.path(Client::FOLDER).join(&*paths::name(&slot.path)).exists();
        if !has_client && slot.is_older_than(30 * DAY) {
            slot.remove()?;
        }
    }
    unfinished::strike_off(context, &[])?;
    Watched::expire(context)?;
    keep::expire(context)
}
