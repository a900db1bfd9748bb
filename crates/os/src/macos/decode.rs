//! The kernel's structures, as bytes, turned into facts.

use std::net::{IpAddr, SocketAddr};

use super::layout as at;
use crate::RunState;
use crate::tcp::Tcp;

/// One `kinfo_proc`. Unlike libproc, `sysctl` gives it for every user's processes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Row {
    pub pid: u32,
    pub ppid: u32,
    pub group: u32,
    /// Microseconds since 1970, fixed when it was forked.
    pub start: u64,
    pub name: String,
    /// Never `Running`: the table says that of whatever is not stopped.
    pub state: RunState,
    /// Effective, real and saved.
    pub users: [u32; 3],
    pub ignores_hang_up: bool,
    /// The foreground group of its controlling terminal, if it has one.
    pub terminal_group: Option<u32>,
}

pub(super) fn row(bytes: &[u8]) -> Option<Row> {
    let number = |offset| u32_at(bytes, offset);
    let seconds = u64_at(bytes, at::START_SECONDS)?;
    Some(Row {
        pid: number(at::PID)?,
        ppid: number(at::PARENT)?,
        group: number(at::GROUP)?,
        start: seconds.checked_mul(1_000_000)?.checked_add(number(at::START_MICROS)?.into())?,
        name: String::from_utf8_lossy(text_at(bytes, at::NAME, at::NAME_SIZE)?).into_owned(),
        state: match *bytes.get(at::STATE)? {
            at::STOPPED => RunState::Stopped,
            at::DEFUNCT => RunState::Defunct,
            _ => RunState::Sleeping,
        },
        users: [number(at::USER)?, number(at::REAL_USER)?, number(at::SAVED_USER)?],
        ignores_hang_up: number(at::IGNORED_SIGNALS)? & at::HANG_UP != 0,
        terminal_group: number(at::TERMINAL_GROUP)
            .filter(|_| number(at::TERMINAL) != Some(at::NO_DEVICE)),
    })
}

/// One end of a pipe or socket. `id` and `peer` are the kernel's opaque names for the two ends, and
/// `peer` is `None` once the other end has been closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Pipe { id: u64, peer: Option<u64>, is_reader: bool },
    Unix { id: u64, peer: Option<u64>, role: Role },
    Tcp(Tcp),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Half of a socket pair.
    Paired,
    /// It listens on a name, or was accepted on one.
    Serving,
    /// It has connected to a name.
    Calling,
}

pub(super) fn pipe(bytes: &[u8]) -> Option<End> {
    Some(End::Pipe {
        id: u64_at(bytes, at::PIPE_END)?,
        peer: u64_at(bytes, at::PIPE_PEER).filter(|&peer| peer != 0),
        is_reader: u32_at(bytes, at::OPEN_FLAGS)? & at::OPEN_FOR_READING != 0,
    })
}

/// `None` for the kinds of socket that link nobody.
pub(super) fn socket(bytes: &[u8]) -> Option<End> {
    let details = bytes.get(at::PROTOCOL..)?;
    match u32_at(bytes, at::SOCKET_KIND)? {
        at::KIND_UNIX => Some(End::Unix {
            id: u64_at(bytes, at::SOCKET_END)?,
            peer: u64_at(details, at::UNIX_PEER).filter(|&peer| peer != 0),
            role: match (details.get(at::UNIX_NAME)?, details.get(at::UNIX_PEER_NAME)?) {
                (0, 0) => Role::Paired,
                (0, _) => Role::Calling,
                _ => Role::Serving,
            },
        }),
        at::KIND_TCP => Some(End::Tcp(Tcp {
            local: address(details, at::LOCAL_HOST, at::LOCAL_PORT)?,
            remote: match u32_at(details, at::TCP_STATE)? {
                at::LISTENING => None,
                at::ESTABLISHED => Some(address(details, at::REMOTE_HOST, at::REMOTE_PORT)?),
                _ => return None,
            },
        })),
        _ => None,
    }
}

fn address(details: &[u8], host: usize, port: usize) -> Option<SocketAddr> {
    let host = match details.get(at::IP_VERSIONS)? & at::IP_V4 {
        0 => IpAddr::from(bytes_at::<16>(details, host)?).to_canonical(),
        _ => IpAddr::from(bytes_at::<4>(details, host + at::V4_IN_HOST)?),
    };
    // The port is in network order, in the low half of a little-endian `int`.
    Some(SocketAddr::new(host, u16::from_be_bytes(bytes_at(details, port)?)))
}

/// A C string in a field of `size` bytes.
pub(super) fn text_at(bytes: &[u8], offset: usize, size: usize) -> Option<&[u8]> {
    bytes.get(offset..offset + size)?.split(|&byte| byte == 0).next()
}

pub(super) fn u32_at(bytes: &[u8], offset: usize) -> Option<u32> {
    bytes_at(bytes, offset).map(u32::from_le_bytes)
}

pub(super) fn u64_at(bytes: &[u8], offset: usize) -> Option<u64> {
    bytes_at(bytes, offset).map(u64::from_le_bytes)
}

fn bytes_at<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(size: usize, fields: &[(usize, &[u8])]) -> Vec<u8> {
        let mut bytes = vec![0; size];
        for (offset, value) in fields {
            bytes[*offset..][..value.len()].copy_from_slice(value);
        }
        bytes
    }

    #[test]
    fn a_row_has_its_exact_start_and_no_terminal_without_a_device() {
        let fields: [(usize, &[u8]); 6] = [
            (at::START_SECONDS, &1_790_000_000u64.to_le_bytes()),
            (at::START_MICROS, &[7, 0, 0, 0, 0xff, 0xff]),
            (at::NAME, b"node\0old"),
            (at::STATE, &[at::STOPPED]),
            (at::TERMINAL_GROUP, &[9]),
            (at::TERMINAL, &[0xff; 4]),
        ];
        let found = row(&filled(at::PROCESS_SIZE, &fields)).unwrap();
        assert_eq!((found.start, found.name.as_str()), (1_790_000_000_000_007, "node"));
        assert_eq!((found.state, found.terminal_group), (RunState::Stopped, None));
        assert_eq!(row(&filled(at::PROCESS_SIZE, &fields[..5])).unwrap().terminal_group, Some(9));
        assert_eq!(row(&[0; 100]), None);
    }

    #[test]
    fn a_port_is_in_network_order() {
        let fields: [(usize, &[u8]); 5] = [
            (at::SOCKET_KIND, &[2]),
            (at::PROTOCOL + at::TCP_STATE, &[1]),
            (at::PROTOCOL + at::IP_VERSIONS, &[at::IP_V4]),
            (at::PROTOCOL + at::LOCAL_PORT, &[0x0b, 0xb8]),
            (at::PROTOCOL + at::LOCAL_HOST + at::V4_IN_HOST, &[127, 0, 0, 1]),
        ];
        let listening = Tcp { local: "127.0.0.1:3000".parse().unwrap(), remote: None };
        assert_eq!(socket(&filled(at::SOCKET_SIZE, &fields)), Some(End::Tcp(listening)));
    }
}
