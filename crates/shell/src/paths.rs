//! Paths as text. An absolute path is `/x` or, on Windows, `C:/x` or `//server/share`.

const MOST_BYTES: usize = 4096;

/// `path` as seen from the absolute folder `dir`, without `.` components. A final slash is kept.
pub(crate) fn absolute(dir: Option<&str>, path: &str, windows: bool) -> Option<String> {
    if path.is_empty() || path.len() > MOST_BYTES || path.contains('\0') {
        return None;
    }
    let native;
    let path = if windows {
        native = from_windows(path)?;
        &native
    } else {
        path
    };
    let root = root_length(path, windows);
    let mut whole = if root > 0 { path[..root].to_owned() } else { dir?.to_owned() };
    for name in path[root..].split('/').filter(|name| !name.is_empty() && *name != ".") {
        push(&mut whole, name);
    }
    if path.ends_with('/') {
        push(&mut whole, "");
    }
    (whole.len() <= MOST_BYTES).then_some(whole)
}

/// `None` for paths that depend on more than one current folder: `C:x`, and Git Bash's `/tmp`.
fn from_windows(path: &str) -> Option<String> {
    let path = path.replace('\\', "/");
    let path = match path.strip_prefix("//?/") {
        Some(rest) => {
            rest.strip_prefix("UNC/").map_or(rest.to_owned(), |share| format!("//{share}"))
        }
        None => path.strip_prefix("/cygdrive").unwrap_or(&path).to_owned(),
    };
    match path.as_bytes() {
        [b'/', drive] | [b'/', drive, b'/', ..] | [drive, b':', b'/', ..]
            if drive.is_ascii_alphabetic() =>
        {
            Some(format!("{}:/{}", drive.to_ascii_uppercase() as char, path.get(3..).unwrap_or("")))
        }
        [b'/', b'/', ..] => Some(path),
        [b'/', ..] | [_, b':', ..] => None,
        _ => Some(path),
    }
}

fn root_length(path: &str, windows: bool) -> usize {
    match path.as_bytes() {
        [_, b':', b'/', ..] if windows => 3,
        [b'/', b'/', ..] if windows => 2,
        [b'/', ..] => 1,
        _ => 0,
    }
}

fn push(path: &mut String, name: &str) {
    if !path.ends_with('/') {
        path.push('/');
    }
    path.push_str(name);
}

pub(crate) fn child(folder: &str, name: &str) -> String {
    let mut path = folder.to_owned();
    push(&mut path, name);
    path
}

/// Takes `..` as text, which is what `cd` does.
pub(crate) fn logical(path: &str, windows: bool) -> String {
    let (root, rest) = path.split_at(root_length(path, windows));
    let mut names = Vec::new();
    for name in rest.split('/').filter(|name| !name.is_empty()) {
        if name == ".." {
            names.pop();
        } else {
            names.push(name);
        }
    }
    format!("{root}{}", names.join("/"))
}

pub(crate) fn base_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or("")
}

pub(crate) fn dir_name(path: &str) -> &str {
    match path.trim_end_matches('/').rsplit_once('/') {
        Some(("", _)) => "/",
        Some((dir, _)) => dir,
        None if path.starts_with('/') => "/",
        None => ".",
    }
}

/// Whether `path` is `folder` or lies under it, going by their text.
pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder.trim_end_matches('/'))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
