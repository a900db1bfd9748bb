//! Who listens on which port, and a port that is free.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use mopup_base::text::{quote, quote_path};
use mopup_git::Checkout;
use mopup_os::{Process, ProcessId, Table};

use crate::ledger::{self, Party, Tags};
use crate::protocol::Writer;
use crate::{Context, Result};

#[non_exhaustive]
pub struct Listener {
    pub port: u16,
    pub process: Process,
    /// The session that started it, which may have ended.
    pub owner: Option<Party>,
    pub folder: Option<PathBuf>,
    pub checkout: Option<Checkout>,
}

impl Listener {
    /// `"node" (pid 7) of session "A", in "/app"`.
    pub fn describe(&self) -> String {
        let mut words = format!("{} (pid {})", quote(&self.process.name), self.process.pid);
        words.extend(self.owner.iter().map(|it| {
            format!(
                " of {}{}",
                it.label(),
                if it.standing.is_live() { "" } else { ", which has ended" }
            )
        }));
        words.extend(self.checkout.iter().map(|it| format!(", in {}", quote_path(&it.root))));
        words
    }
}

/// By port. Of a server and its workers, the oldest stands for all.
pub fn listeners(context: &Context, wanted: &dyn Fn(u16) -> bool) -> Result<Vec<Listener>> {
    let found = context.system.listeners(wanted);
    if found.is_empty() && !context.system.is_in_sandbox() {
        return Ok(Vec::new());
    }
    let (table, live) = (context.system.scan()?, ledger::live_sessions(context)?);
    let mut processes: Vec<_> =
        found.into_iter().filter_map(|(port, pid)| Some((port, table.get(pid)?))).collect();
    processes.sort_by_key(|(_, it)| std::cmp::Reverse((it.start, it.pid)));
    let describe = |(port, process): (u16, &Process)| {
        let folder = context.system.cwd(process.pid);
        let checkout = folder.as_deref().and_then(Checkout::containing).map(|it| it.outermost());
        Listener {
            port,
            process: process.clone(),
            owner: owner(context, &table, &live, process),
            folder,
            checkout,
        }
    };
    Ok(BTreeMap::from_iter(processes).into_iter().map(describe).collect())
}

fn owner(context: &Context, table: &Table, live: &[Party], process: &Process) -> Option<Party> {
    let of_client = |pid: u32| {
        let is_it = |client: &ProcessId| {
            client.pid == pid && client.start <= process.start && table.find(client).is_some()
        };
        live.iter().find(|party| party.session.clients.iter().any(is_it)).cloned()
    };
    // What has left its shell is known only by the tags that it inherited.
    let tagged = |Tags { client, session, .. }: Tags| {
        client.and_then(of_client).or_else(|| Party::load(context, &Writer::main(&session?)).ok())
    };
    let by_tags = || Tags::read_all(&context.system, process.pid).into_iter().find_map(tagged);
    table.lineage(process.pid).find_map(of_client).or_else(by_tags)
}

/// Each `asker` starts its search elsewhere, so that two who ask at once get different ports.
pub fn free_port(context: &Context, near: u16, asker: &str) -> Option<u16> {
    let offset = 1 + (xxhash_rust::xxh3::xxh3_64(asker.as_bytes()) % 500) as u16;
    let first = near.clamp(3000, 60_000) + offset;
    let taken = context.system.listeners(&|port| (first..first + 100).contains(&port));
    (first..=u16::MAX).find(|port| {
        taken.iter().all(|it| it.0 != *port)
            && TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).is_ok()
    })
}
