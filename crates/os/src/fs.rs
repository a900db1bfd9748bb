//! File operations that differ between systems.

#![allow(clippy::disallowed_methods, reason = "`replace` is banned in its turn")]

use std::path::Path;
use std::time::{Duration, Instant, SystemTime};
use std::{fs, io};

/// Creates a folder and any missing parents, readable by the user alone.
pub fn create_private_dir(path: impl AsRef<Path>) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Whether `path` leads to a file that may be run. Where files have no such mode, any file may.
pub fn is_executable(path: impl AsRef<Path>) -> bool {
    let path = path.as_ref();
    #[cfg(unix)]
    if rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_err() {
        return false;
    }
    path.is_file()
}

/// Makes `link` point at `target`.
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    let (target, link) = (target.as_ref(), link.as_ref());
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(windows)]
    if link.parent().unwrap_or(link).join(target).is_dir() {
        std::os::windows::fs::symlink_dir(target, link)
    } else {
        std::os::windows::fs::symlink_file(target, link)
    }
}

/// Lets everyone who may read the file run it, or nobody. Where files have no such mode, does nothing.
pub fn set_executable(path: impl AsRef<Path>, executable: bool) -> io::Result<()> {
    let permissions = fs::metadata(&path)?.permissions();
    #[cfg(unix)]
    let permissions = {
        use std::os::unix::fs::PermissionsExt;
        let mode = permissions.mode();
        fs::Permissions::from_mode(if executable {
            mode | (mode & 0o444) >> 2
        } else {
            mode & !0o111
        })
    };
    #[cfg(not(unix))]
    let _ = executable;
    fs::set_permissions(path, permissions)
}

/// When a file's content or its entry last changed. Unlike the time of modification, a program
/// cannot set it back. Windows gives the later of the times of creation and modification.
pub fn changed_at(metadata: &fs::Metadata) -> SystemTime {
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        let seconds = u64::try_from(metadata.ctime()).unwrap_or(0);
        let nanos = u32::try_from(metadata.ctime_nsec()).unwrap_or(0);
        SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds, nanos))
    };
    #[cfg(not(unix))]
    let changed = metadata.modified().ok().max(metadata.created().ok());
    changed.unwrap_or_else(SystemTime::now)
}

/// Tells a file from the others of its disk. Zero where the system does not say.
pub fn inode(_metadata: &fs::Metadata) -> u64 {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::ino(_metadata);
    #[cfg(not(unix))]
    0
}

/// Renames `from` over `to`. Windows refuses while a reader or a virus scanner has either open, so
/// there it tries again for up to a second.
pub fn replace(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let began = Instant::now();
    loop {
        match fs::rename(&from, &to) {
            Err(error)
                if cfg!(windows)
                    && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
                    && began.elapsed() < Duration::from_secs(1) =>
            {
                std::thread::sleep(Duration::from_millis(2));
            }
            result => return result,
        }
    }
}

/// Like [`replace`], but it may leave `to` empty if the power fails within about half a minute.
///
/// On a rename over a file, ext4 and btrfs start to write the new one out, which takes longer than
/// all else that a hook does. A swap does not make them.
pub fn replace_lazily(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, from.as_ref(), CWD, to.as_ref(), RenameFlags::EXCHANGE).is_ok() {
            return fs::remove_file(from);
        }
    }
    replace(from, to)
}

/// Who may read, write and run a file. `None` where files have no such mode.
pub fn permission_bits(metadata: &fs::Metadata) -> Option<u32> {
    #[cfg(unix)]
    return Some(std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o777);
    #[cfg(not(unix))]
    {
        let _ = metadata;
        None
    }
}

/// Where files have no such mode, does nothing.
pub fn set_permission_bits(path: impl AsRef<Path>, bits: u32) -> io::Result<()> {
    #[cfg(unix)]
    return fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(bits));
    #[cfg(not(unix))]
    {
        let _ = (path, bits);
        Ok(())
    }
}

/// Whether a file is a socket.
pub fn is_socket(kind: fs::FileType) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::FileTypeExt::is_socket(&kind);
    #[cfg(not(unix))]
    {
        let _ = kind;
        false
    }
}

/// Whether no process is bound to the socket at `path`. It asks with a datagram socket, which a
/// listening server refuses for its type, so the server never sees a connection.
pub fn is_dead_socket(path: &Path) -> bool {
    #[cfg(unix)]
    return std::os::unix::net::UnixDatagram::unbound()
        .and_then(|probe| probe.connect(path))
        .is_err_and(|error| error.kind() == io::ErrorKind::ConnectionRefused);
    #[cfg(not(unix))]
    {
        let _ = path;
        false
    }
}

/// Whether it is known to belong to the user who runs this.
pub fn is_own(_path: &Path) -> bool {
    #[cfg(unix)]
    return fs::metadata(_path).is_ok_and(|it| {
        std::os::unix::fs::MetadataExt::uid(&it) == rustix::process::geteuid().as_raw()
    });
    #[cfg(not(unix))]
    false
}
