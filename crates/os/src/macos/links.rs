//! Follows a process's pipes and sockets to whoever holds their other ends.

use std::collections::HashMap;

use super::decode::{End, Role};
use crate::tcp::{self, Tcp};
use crate::{Input, Links};

/// The pipes and sockets of every process that could be read, with their descriptor numbers.
pub(super) struct Machine {
    ends: HashMap<u32, Vec<(i32, End)>>,
    holders: HashMap<u64, Vec<u32>>,
    tcp: Vec<(u32, Tcp)>,
}

impl Machine {
    pub fn new(ends: HashMap<u32, Vec<(i32, End)>>) -> Self {
        let (mut holders, mut tcp) = (HashMap::<u64, Vec<u32>>::new(), Vec::new());
        for (&pid, held) in &ends {
            for (_, end) in held {
                match *end {
                    End::Pipe { id, .. } | End::Unix { id, .. } => {
                        holders.entry(id).or_default().push(pid);
                    }
                    End::Tcp(socket) => tcp.push((pid, socket)),
                }
            }
        }
        Self { ends, holders, tcp }
    }

    pub fn links(&self, pid: u32) -> Option<Links> {
        let mut links = Links::default();
        for &(number, end) in self.ends.get(&pid)? {
            let (peer, is_stream, is_fed) = match end {
                End::Pipe { peer, is_reader, .. } => (peer, is_reader, is_reader),
                End::Unix { role: Role::Calling, peer, .. } => {
                    if number == 0 && peer.is_some() {
                        links.stdin = Input::Open;
                    }
                    continue;
                }
                End::Unix { peer, role, .. } => {
                    (peer, role == Role::Paired, !matches!(number, 1 | 2))
                }
                End::Tcp(_) => continue,
            };
            if number == 0 && is_stream {
                links.stdin = if peer.is_some() { Input::Open } else { Input::Closed };
            }
            let Some(peer) = peer else { continue };
            let holders = self.holders.get(&peer).into_iter().flatten().copied();
            if is_fed {
                links.add_clients(holders);
            } else if number == 1 {
                links.readers.extend(holders);
            }
        }
        tcp::follow(pid, &self.tcp, &mut links);
        Some(links.tidied(pid))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unix(id: u64, peer: u64, role: Role) -> End {
        End::Unix { id, peer: Some(peer).filter(|&peer| peer != 0), role }
    }

    #[test]
    fn a_server_on_socket_pairs_knows_its_client_until_that_is_gone() {
        let client = vec![(7, unix(2, 1, Role::Paired)), (8, unix(4, 3, Role::Paired))];
        let server = vec![(0, unix(1, 2, Role::Paired)), (1, unix(3, 4, Role::Paired))];
        let links = Machine::new([(10, client), (20, server)].into()).links(20).unwrap();
        assert_eq!((links.stdin, links.clients, links.readers), (Input::Open, vec![10], vec![10]));

        let orphan = Machine::new([(20, vec![(0, unix(1, 0, Role::Paired))])].into());
        assert_eq!(orphan.links(20), Some(Links { stdin: Input::Closed, ..Links::default() }));
        assert_eq!(orphan.links(21), None);
    }

    #[test]
    fn a_writer_that_cannot_be_seen_is_still_a_client() {
        let stdin = End::Pipe { id: 1, peer: Some(2), is_reader: true };
        let links = Machine::new([(20, vec![(0, stdin)])].into()).links(20).unwrap();
        assert!(links.stdin == Input::Open && links.unnamed_client);
    }

    #[test]
    fn a_server_that_was_called_is_no_client() {
        let ends = [
            (10, vec![(5, unix(1, 2, Role::Calling))]),
            (20, vec![(5, unix(2, 1, Role::Serving))]),
        ];
        let machine = Machine::new(ends.into());
        assert_eq!(machine.links(10), Some(Links::default()));
        assert_eq!(machine.links(20).unwrap().clients, [10]);
    }
}
