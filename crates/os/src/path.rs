//! The many spellings that a system has for one path.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

/// Where macOS mounts the volume that `/Users`, `/private` and their like lead to.
const DATA_VOLUME: &str = "/System/Volumes/Data";

/// The one name of something that exists: links and junctions followed, short names expanded,
/// letters in their stored case. It is never verbatim (`\\?\C:\…`), which git cannot read and which
/// would not begin with the name of its own folder.
pub fn canonicalize(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    let real = native(path.as_ref()).canonicalize()?;
    if cfg!(target_os = "macos")
        && let Ok(inside) = real.strip_prefix(DATA_VOLUME)
    {
        // Only some of that volume's folders appear at the root.
        let short = Path::new("/").join(inside);
        if inside.iter().next().is_some_and(|top| Path::new("/").join(top).exists()) {
            return Ok(short);
        }
    }
    Ok(native(&real).into_owned())
}

/// `path` as this system's programs write it. On Windows that turns Git Bash's `/c/x`,
/// git's `c:/x` and the verbatim `\\?\C:\x` into the form `C:\x`. Elsewhere it changes nothing.
pub fn native(path: &Path) -> Cow<'_, Path> {
    if cfg!(windows)
        && let Some(text) = path.to_str()
    {
        return Cow::Owned(windows_spelling(text).into());
    }
    Cow::Borrowed(path)
}

fn windows_spelling(text: &str) -> String {
    let mut text = from_git_bash(text).unwrap_or_else(|| text.to_owned()).replace('/', r"\");
    if let Some(share) = text.strip_prefix(r"\\?\UNC\") {
        return format!(r"\\{share}");
    }
    if let Some(plain) = [r"\\?\", r"\\.\"].iter().find_map(|mark| text.strip_prefix(mark))
        && has_drive(plain)
    {
        text = plain.to_owned();
    }
    if has_drive(&text) {
        text[..1].make_ascii_uppercase();
    }
    text
}

fn from_git_bash(text: &str) -> Option<String> {
    let rooted = text.strip_prefix("/cygdrive/").or_else(|| text.strip_prefix('/'))?;
    let (top, rest) = rooted.split_once(['/', '\\']).unwrap_or((rooted, ""));
    matches!(top.as_bytes(), [letter] if letter.is_ascii_alphabetic())
        .then(|| format!("{top}:/{rest}"))
}

fn has_drive(text: &str) -> bool {
    matches!(text.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_windows_spelling_becomes_one() {
        for (given, expected) in [
            (r"C:\my work\a", r"C:\my work\a"),
            ("c:/my work/a", r"C:\my work\a"),
            ("/c/my work/a", r"C:\my work\a"),
            ("/cygdrive/d/a", r"D:\a"),
            ("/c", r"C:\"),
            (r"\\?\c:\a", r"C:\a"),
            ("//?/C:/a", r"C:\a"),
            (r"\\.\C:\a", r"C:\a"),
            (r"\\?\UNC\server\share\a", r"\\server\share\a"),
            ("//server/share/a", r"\\server\share\a"),
            (r"\\?\Volume{1}\a", r"\\?\Volume{1}\a"),
            (r"\\.\pipe\a", r"\\.\pipe\a"),
            (r"\c\a", r"\c\a"),
            ("/code/a", r"\code\a"),
            ("é:/a", r"é:\a"),
            ("src/a", r"src\a"),
        ] {
            assert_eq!(windows_spelling(given), expected, "{given}");
        }
    }
}
