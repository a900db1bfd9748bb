//! The machine's TCP sockets, each with its process.
#![allow(unsafe_code)]

use std::net::{IpAddr, SocketAddr};

use windows_sys::Win32::Foundation::{ERROR_INSUFFICIENT_BUFFER, ERROR_NOT_SUPPORTED, NO_ERROR};
use windows_sys::Win32::NetworkManagement::IpHelper::{
    GetExtendedTcpTable, MIB_TCP_STATE_ESTAB, MIB_TCP_STATE_LISTEN, MIB_TCP6ROW_OWNER_PID,
    MIB_TCPROW_OWNER_PID, TCP_TABLE_OWNER_PID_ALL,
};
use windows_sys::Win32::Networking::WinSock::{ADDRESS_FAMILY, AF_INET, AF_INET6};

use crate::tcp::Tcp;

pub(super) fn tcp() -> Option<Vec<(u32, Tcp)>> {
    // SAFETY: these are the rows of the two families.
    let (v4, v6) = unsafe {
        (rows::<MIB_TCPROW_OWNER_PID>(AF_INET)?, rows::<MIB_TCP6ROW_OWNER_PID>(AF_INET6)?)
    };
    let v4 = v4.iter().filter_map(|row| {
        let local = address(row.dwLocalAddr.to_ne_bytes(), row.dwLocalPort);
        let remote = address(row.dwRemoteAddr.to_ne_bytes(), row.dwRemotePort);
        Some((row.dwOwningPid, socket(row.dwState, local, remote)?))
    });
    let v6 = v6.iter().filter_map(|row| {
        let local = address(row.ucLocalAddr, row.dwLocalPort);
        let remote = address(row.ucRemoteAddr, row.dwRemotePort);
        Some((row.dwOwningPid, socket(row.dwState, local, remote)?))
    });
    Some(v4.chain(v6).collect())
}

fn socket(state: u32, local: SocketAddr, remote: SocketAddr) -> Option<Tcp> {
    match state as i32 {
        MIB_TCP_STATE_LISTEN => Some(Tcp { local, remote: None }),
        MIB_TCP_STATE_ESTAB => Some(Tcp { local, remote: Some(remote) }),
        _ => None,
    }
}

/// The port is in network order, in the low half.
fn address(host: impl Into<IpAddr>, port: u32) -> SocketAddr {
    SocketAddr::new(host.into().to_canonical(), u16::from_be(port as u16))
}

/// # Safety
///
/// `Row` must be the owner-pid row of `family`.
unsafe fn rows<Row: Copy>(family: ADDRESS_FAMILY) -> Option<Vec<Row>> {
    let mut size: u32 = 16 * 1024;
    for _ in 0..8 {
        let mut table = vec![0u32; size.div_ceil(4) as usize];
        let start = table.as_mut_ptr();
        // SAFETY: the buffer has `size` bytes. The system fills it with a count and that many rows.
        unsafe {
            match GetExtendedTcpTable(
                start.cast(),
                &mut size,
                0,
                family.into(),
                TCP_TABLE_OWNER_PID_ALL,
                0,
            ) {
                NO_ERROR => {
                    return Some(
                        std::slice::from_raw_parts(start.add(1).cast(), *start as usize).to_vec(),
                    );
                }
                ERROR_NOT_SUPPORTED if family == AF_INET6 => return Some(Vec::new()),
                ERROR_INSUFFICIENT_BUFFER => size += size / 4,
                _ => return None,
            }
        }
    }
    None
}
