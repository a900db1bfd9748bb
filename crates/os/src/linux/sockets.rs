//! The sockets of our network namespace, by inode.

use std::collections::HashMap;
use std::fs;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use rustix::net::{self, AddressFamily, RecvFlags, SendFlags, SocketFlags, SocketType};

pub(super) struct Tcp {
    pub local: SocketAddr,
    pub remote: SocketAddr,
    pub is_listening: bool,
}

/// Listening and established TCP sockets.
pub(super) fn tcp() -> Option<HashMap<u64, Tcp>> {
    let v4 = fs::read_to_string("/proc/net/tcp").ok()?;
    let v6 = fs::read_to_string("/proc/net/tcp6").unwrap_or_default();
    Some(v4.lines().chain(v6.lines()).filter_map(tcp_row).collect())
}

/// A closed connection waits in the table for a minute, at whichever end closed it.
pub(super) fn last_calls() -> HashMap<u16, Duration> {
    const TIME_WAIT: &str = "06";
    let closed = |line: &str| {
        let fields: Vec<&str> = line.split_whitespace().collect();
        let (_, left) = fields.get(5).filter(|_| fields[3] == TIME_WAIT)?.split_once(':')?;
        let left = Duration::from_millis(10 * u64::from_str_radix(left, 16).ok()?);
        Some((
            address(fields[1])?,
            address(fields[2])?,
            Duration::from_secs(60).saturating_sub(left),
        ))
    };
    let tables =
        ["/proc/net/tcp", "/proc/net/tcp6"].map(|it| fs::read_to_string(it).unwrap_or_default());
    let mut calls = HashMap::new();
    for (local, remote, ago) in tables.iter().flat_map(|table| table.lines()).filter_map(closed) {
        let is_here = remote.ip().is_loopback() || remote.ip() == local.ip();
        for port in [local.port()].into_iter().chain(is_here.then_some(remote.port())) {
            calls.entry(port).and_modify(|last| *last = ago.min(*last)).or_insert(ago);
        }
    }
    calls
}

fn tcp_row(line: &str) -> Option<(u64, Tcp)> {
    let fields: Vec<&str> = line.split_whitespace().collect();
    let is_listening = match *fields.get(3)? {
        "0A" => true,
        "01" => false,
        _ => return None,
    };
    let socket = Tcp { local: address(fields[1])?, remote: address(fields[2])?, is_listening };
    Some((fields.get(9)?.parse().ok()?, socket))
}

/// The address is printed as 32-bit words in the machine's byte order.
fn address(text: &str) -> Option<SocketAddr> {
    let (host, port) = text.split_once(':')?;
    let mut bytes = Vec::new();
    for at in (0..host.len()).step_by(8) {
        bytes.extend(u32::from_str_radix(host.get(at..at + 8)?, 16).ok()?.to_ne_bytes());
    }
    let host = match <[u8; 4]>::try_from(bytes) {
        Ok(v4) => IpAddr::from(v4),
        Err(bytes) => IpAddr::from(<[u8; 16]>::try_from(bytes).ok()?).to_canonical(),
    };
    Some(SocketAddr::new(host, u16::from_str_radix(port, 16).ok()?))
}

#[derive(Default)]
pub(super) struct Unix {
    /// It listens on a name, or was accepted on one.
    pub is_named: bool,
    /// The name is that of an X11 or Wayland display.
    pub is_display: bool,
    /// `None` if it is not connected or the other end has closed.
    pub peer: Option<u64>,
}

// From sock_diag(7).
const SOCK_DIAG_BY_FAMILY: u16 = 20;
const SHOW_NAME_AND_PEER: u32 = 0b101;
const ATTRIBUTE_NAME: u16 = 0;
const ATTRIBUTE_PEER: u16 = 2;
const HEADER_LENGTH: usize = 16;
const UNIX_MESSAGE_LENGTH: usize = 16;

/// Unix sockets. `/proc` does not say which are paired, so this asks the kernel as `ss` does.
pub(super) fn unix() -> Option<HashMap<u64, Unix>> {
    let protocol = Some(net::netlink::SOCK_DIAG);
    let kernel =
        net::socket_with(AddressFamily::NETLINK, SocketType::DGRAM, SocketFlags::CLOEXEC, protocol)
            .ok()?;
    net::sockopt::set_socket_timeout(
        &kernel,
        net::sockopt::Timeout::Recv,
        Some(std::time::Duration::from_secs(5)),
    )
    .ok()?;
    net::send(&kernel, &dump_request(), SendFlags::empty()).ok()?;
    let mut sockets = HashMap::new();
    let mut buffer = vec![0; 32 * 1024];
    loop {
        let (length, _) = net::recv(&kernel, &mut buffer[..], RecvFlags::empty()).ok()?;
        let mut messages = &buffer[..length];
        while !messages.is_empty() {
            let length = u32_at(messages, 0)? as usize;
            let body = messages.get(HEADER_LENGTH..length)?;
            match u16_at(messages, 4)? {
                SOCK_DIAG_BY_FAMILY => {
                    sockets.insert(u64::from(u32_at(body, 4)?), unix_socket(body)?)
                }
                // A dump that failed is also "done", with an error number.
                kind if i32::from(kind) == libc::NLMSG_DONE && u32_at(body, 0)? == 0 => {
                    return Some(sockets);
                }
                _ => return None,
            };
            messages = messages.get(length.next_multiple_of(4)..).unwrap_or_default();
        }
    }
}

fn dump_request() -> Vec<u8> {
    let mut request = Vec::new();
    request.extend(40u32.to_ne_bytes());
    request.extend(SOCK_DIAG_BY_FAMILY.to_ne_bytes());
    request.extend(((libc::NLM_F_REQUEST | libc::NLM_F_DUMP) as u16).to_ne_bytes());
    request.extend([0; 8]); // sequence and sender
    request.extend([libc::AF_UNIX as u8, 0, 0, 0]);
    request.extend(u32::MAX.to_ne_bytes()); // in any state
    request.extend([0; 4]); // with any inode
    request.extend(SHOW_NAME_AND_PEER.to_ne_bytes());
    request.extend([0; 8]); // cookie
    request
}

fn unix_socket(body: &[u8]) -> Option<Unix> {
    let mut socket = Unix::default();
    let mut attributes = body.get(UNIX_MESSAGE_LENGTH..)?;
    while !attributes.is_empty() {
        let length = usize::from(u16_at(attributes, 0)?).max(4);
        match u16_at(attributes, 2)? {
            ATTRIBUTE_NAME => {
                let name = String::from_utf8_lossy(attributes.get(4..length)?);
                socket.is_named = true;
                socket.is_display = name.contains("/.X11-unix/X") || name.contains("/wayland-");
            }
            ATTRIBUTE_PEER => {
                socket.peer = Some(u64::from(u32_at(attributes, 4)?)).filter(|&inode| inode != 0)
            }
            _ => {}
        }
        attributes = attributes.get(length.next_multiple_of(4)..).unwrap_or_default();
    }
    Some(socket)
}

fn u16_at(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_ne_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn u32_at(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_ne_bytes(*bytes.get(at..)?.first_chunk()?))
}
