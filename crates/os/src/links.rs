//! Who can still talk to a process.

use serde::{Deserialize, Serialize};

/// The state of a process's standard input.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// A pipe or socket whose other end somebody holds.
    Open,
    /// A pipe or socket whose other end is closed for good.
    Closed,
    /// A terminal, a file, the null device, or nothing.
    #[default]
    Other,
    Unknown,
}

#[derive(Deserialize, Clone, Debug, Default, PartialEq, Eq)]
#[serde(default, deny_unknown_fields)]
pub struct Links {
    pub stdin: Input,
    /// TCP ports that it listens on.
    pub ports: Vec<u16>,
    /// Processes that feed a pipe that it reads, share a socket pair with it, or have connected to
    /// one of its listening sockets. Servers that it has called itself are not among them.
    pub clients: Vec<u32>,
    /// It has a client that cannot be named: a remote one, or another user's process.
    pub unnamed_client: bool,
    /// Processes that read its standard output.
    pub readers: Vec<u32>,
    /// It is connected to an X11 or Wayland display. False where the system has no such connections.
    pub has_display: bool,
}

impl Links {
    /// The holders of one connection's other end. If none is known, it has a client with no name.
    pub(crate) fn add_clients(&mut self, holders: impl IntoIterator<Item = u32>) {
        let before = self.clients.len();
        self.clients.extend(holders);
        self.unnamed_client |= self.clients.len() == before;
    }

    /// In order, each once, and without the process itself.
    pub(crate) fn tidied(mut self, pid: u32) -> Self {
        for pids in [&mut self.clients, &mut self.readers] {
            pids.retain(|&other| other != pid);
            pids.sort_unstable();
            pids.dedup();
        }
        self.ports.sort_unstable();
        self.ports.dedup();
        self
    }
}
