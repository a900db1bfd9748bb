//! Ports and clients, for systems that name the process behind each TCP socket.

use std::net::SocketAddr;

use crate::Links;

/// A socket that listens or is connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tcp {
    pub local: SocketAddr,
    /// `None` while it listens.
    pub remote: Option<SocketAddr>,
}

/// Adds the ports of `pid`, and whoever has connected to it. `all` pairs each socket with its owner.
pub(crate) fn follow(pid: u32, all: &[(u32, Tcp)], links: &mut Links) {
    let is_served = |port| all.iter().any(|(_, it)| it.remote.is_none() && it.local.port() == port);
    // A call that has not been accepted yet may be listed under no process.
    let listens_on = |port| {
        all.iter()
            .any(|(owner, it)| *owner == pid && it.remote.is_none() && it.local.port() == port)
    };
    let is_its =
        |(owner, it): &&(u32, Tcp)| *owner == pid || (*owner == 0 && listens_on(it.local.port()));
    for (_, socket) in all.iter().filter(is_its) {
        match socket.remote {
            None => links.ports.push(socket.local.port()),
            // A worker may serve connections on a port that its parent listens on.
            Some(remote) if is_served(socket.local.port()) => {
                let mirror = Tcp { local: remote, remote: Some(socket.local) };
                let peers = all.iter().filter(|(_, other)| *other == mirror);
                links.add_clients(peers.map(|(owner, _)| *owner));
            }
            Some(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn links(pid: u32, rows: &[(u32, &str, &str)]) -> Links {
        let socket = |&(owner, local, remote): &(u32, &str, &str)| {
            (owner, Tcp { local: local.parse().unwrap(), remote: remote.parse().ok() })
        };
        let mut links = Links::default();
        follow(pid, &rows.iter().map(socket).collect::<Vec<_>>(), &mut links);
        links.tidied(pid)
    }

    #[test]
    fn a_caller_is_a_client_of_the_server_and_not_the_other_way_round() {
        let rows = [
            (1, "0.0.0.0:3000", ""),
            (1, "[::]:3000", ""),
            (1, "127.0.0.1:3000", "127.0.0.1:50000"),
            (2, "127.0.0.1:50000", "127.0.0.1:3000"),
        ];
        let server = Links { ports: vec![3000], clients: vec![2], ..Links::default() };
        assert_eq!((links(1, &rows), links(2, &rows)), (server, Links::default()));
        assert!(links(1, &rows[..3]).unnamed_client);
    }
}
