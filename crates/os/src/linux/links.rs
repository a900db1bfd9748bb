//! Follows a process's pipes and sockets to whoever holds their other ends.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fs;

use super::descriptors::{self, End};
use super::sockets::{self, Tcp, Unix};
use crate::{Input, Links};

pub(super) fn of(pids: &[u32]) -> HashMap<u32, Links> {
    let machine = Machine::default();
    pids.iter().filter_map(|&pid| Some((pid, machine.links(pid)?))).collect()
}

/// No process is looked at unless one of the ports is taken.
pub(super) fn listeners(wanted: &dyn Fn(u16) -> bool) -> Vec<(u16, u32)> {
    let (machine, all) = (Machine::default(), sockets::tcp().unwrap_or_default());
    let listening = all.iter().filter(|(_, it)| it.is_listening && wanted(it.local.port()));
    listening
        .flat_map(|(&inode, it)| {
            machine.holders(End::Socket(inode)).iter().map(|&pid| (it.local.port(), pid))
        })
        .collect()
}

pub(super) fn has_connection(pid: u32) -> bool {
    let all = std::cell::LazyCell::new(|| sockets::tcp().unwrap_or_default());
    let is_connected = |inode| all.get(&inode).is_some_and(|socket: &Tcp| !socket.is_listening);
    ends(pid)
        .into_iter()
        .flatten()
        .any(|(_, end)| matches!(end, End::Socket(inode) if is_connected(inode)))
}

/// Each table is read once, and only if some process needs it.
#[derive(Default)]
struct Machine {
    tcp: OnceCell<Option<HashMap<u64, Tcp>>>,
    unix: OnceCell<Option<HashMap<u64, Unix>>>,
    holders: OnceCell<HashMap<End, Vec<u32>>>,
}

impl Machine {
    fn links(&self, pid: u32) -> Option<Links> {
        let ends = ends(pid)?;
        let mut links = Links::default();
        let socket = |&(number, end): &(u32, End)| match end {
            End::Socket(inode) => Some((number, inode)),
            _ => None,
        };
        let sockets: Vec<_> = ends.iter().filter_map(socket).collect();
        if !sockets.is_empty() {
            if super::read_link(pid, "ns/net") != fs::read_link("/proc/self/ns/net").ok() {
                return None;
            }
            self.follow_unix(&sockets, &mut links)?;
            self.follow_tcp(&sockets, &mut links)?;
        }
        for (number, end) in ends {
            match end {
                End::PipeReader(inode) => {
                    let is_fed = descriptors::pipe_has_writer(pid, number);
                    if number == 0 {
                        links.stdin = is_fed.map_or(Input::Unknown, |fed| {
                            if fed { Input::Open } else { Input::Closed }
                        });
                    }
                    if is_fed != Some(false) {
                        self.add_client(Some(End::PipeWriter(inode)), &mut links);
                    }
                }
                End::PipeWriter(inode) if number == 1 => {
                    links.readers.extend(self.holders(End::PipeReader(inode)))
                }
                _ => {}
            }
        }
        Some(links.tidied(pid))
    }

    fn follow_unix(&self, held: &[(u32, u64)], links: &mut Links) -> Option<()> {
        let all = self.unix.get_or_init(sockets::unix).as_ref()?;
        for (number, inode) in held {
            let Some(socket) = all.get(inode) else { continue };
            if *number == 0 && !socket.is_named {
                links.stdin = if socket.peer.is_some() { Input::Open } else { Input::Closed };
            }
            let Some(peer) = socket.peer else { continue };
            let is_outgoing =
                !socket.is_named && all.get(&peer).is_some_and(|other| other.is_named);
            match number {
                _ if is_outgoing => links.has_display |= all[&peer].is_display,
                1 => links.readers.extend(self.holders(End::Socket(peer))),
                2 => {}
                _ => self.add_client(Some(End::Socket(peer)), links),
            }
        }
        Some(())
    }

    fn follow_tcp(&self, held: &[(u32, u64)], links: &mut Links) -> Option<()> {
        let all = self.tcp.get_or_init(sockets::tcp).as_ref()?;
        let (listening, connected): (Vec<&Tcp>, Vec<&Tcp>) = held
            .iter()
            .filter_map(|(_, inode)| all.get(inode))
            .partition(|socket| socket.is_listening);
        links.ports = listening.iter().map(|socket| socket.local.port()).collect();

        for socket in connected {
            // A worker may serve connections on a port that its parent listens on.
            if all
                .values()
                .any(|other| other.is_listening && other.local.port() == socket.local.port())
            {
                let peer = all.iter().find(|(_, other)| {
                    other.local == socket.remote && other.remote == socket.local
                });
                self.add_client(peer.map(|(&inode, _)| End::Socket(inode)), links);
            }
        }
        Some(())
    }

    fn add_client(&self, other_end: Option<End>, links: &mut Links) {
        links.add_clients(other_end.into_iter().flat_map(|end| self.holders(end)).copied());
    }

    fn holders(&self, end: End) -> &[u32] {
        let holders = self.holders.get_or_init(|| {
            let mut holders: HashMap<End, Vec<u32>> = HashMap::new();
            for pid in super::pids().unwrap_or_default() {
                for (_, end) in ends(pid).unwrap_or_default() {
                    holders.entry(end).or_default().push(pid);
                }
            }
            holders
        });
        holders.get(&end).map_or(&[], Vec::as_slice)
    }
}

fn ends(pid: u32) -> Option<Vec<(u32, End)>> {
    Some(descriptors::list(pid)?.iter().filter_map(|it| Some((it.number, it.end(pid)?))).collect())
}
