//! One spelling for each file, and paths as text without loss.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use bstr::{ByteSlice, ByteVec};
use mopup_os::path::{canonicalize, native};

pub const IS_WINDOWS: bool = std::path::MAIN_SEPARATOR == '\\';

/// As many links as Linux follows before it gives up.
const MOST_LINKS: u32 = 40;

/// What `path`, as an agent wrote it, names from `folder`. On Windows a plain join would take Git
/// Bash's `/c/x` for `\c\x` on the drive of `folder`.
pub fn seen_from(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    folder.join(native(path.as_ref()))
}

/// The real place that a write to `path` would reach. Unlike `canonicalize`, it copes with parts
/// that do not exist yet and with dangling links.
pub fn resolve(path: &Path) -> PathBuf {
    canonicalize(path).unwrap_or_else(|_| resolve_by_parts(&native(path), &mut 0))
}

/// Like [`resolve`], but a link at the very end stands for itself, as it does for `rm` and `mv`.
pub fn resolve_parent(path: &Path) -> PathBuf {
    let path = &*native(path);
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolve(parent).join(name),
        _ => resolve(path),
    }
}

fn resolve_by_parts(path: &Path, links: &mut u32) -> PathBuf {
    let (Some(parent), Some(last)) = (path.parent(), path.components().next_back()) else {
        return path.to_owned();
    };
    let mut folder = canonicalize(parent).unwrap_or_else(|_| resolve_by_parts(parent, links));
    match last {
        Component::ParentDir => _ = folder.pop(),
        Component::Normal(name) => match fs::read_link(folder.join(name)) {
            Ok(target) if *links < MOST_LINKS => {
                *links += 1;
                return resolve_by_parts(&native(&folder.join(target)), links);
            }
            _ => folder.push(name),
        },
        _ => {}
    }
    folder
}

/// Whether the file system that holds `path` takes `a` and `A` for one name. It looks up the
/// nearest existing name that has letters in the other case.
pub fn ignores_case(path: &Path) -> bool {
    let swap = |letter: char| match letter.is_ascii_lowercase() {
        true => letter.to_ascii_uppercase(),
        false => letter.to_ascii_lowercase(),
    };
    for known in path.ancestors() {
        let Some(name) = known.file_name().and_then(|name| name.to_str()) else { continue };
        let swapped: String = name.chars().map(swap).collect();
        // Comparing opens both, which would hang on a FIFO.
        if swapped != name
            && fs::metadata(known).is_ok_and(|found| found.is_file() || found.is_dir())
        {
            return same_file::is_same_file(known.with_file_name(swapped), known).unwrap_or(false);
        }
    }
    false
}

/// The last part of `path`, as text.
pub fn name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

pub fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own == ending)
}

/// When the file was last written.
pub fn modified(path: impl AsRef<Path>) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified().ok()
}

/// What is known of `path` if it is a regular file, and not even a link to one.
pub fn regular_file(path: impl AsRef<Path>) -> Option<fs::Metadata> {
    fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)
}

/// Whether `error` only says that nothing is at the path.
pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Whether a link stands in the place of a folder on the way from `root` to `relative`.
pub fn is_behind_link(root: &Path, relative: &Path) -> bool {
    relative.ancestors().skip(1).any(|above| root.join(above).is_symlink())
}

/// Those of `paths` that lie in none of the others.
pub fn outermost(paths: &BTreeSet<PathBuf>) -> impl Iterator<Item = &PathBuf> {
    paths.iter().filter(|path| !path.ancestors().skip(1).any(|above| paths.contains(above)))
}

/// A path as git or the kernel printed it.
pub fn from_bytes(bytes: &[u8]) -> PathBuf {
    bytes.to_path_lossy().into_owned()
}

/// `path` as text. A byte that is not UTF-8 becomes NUL and two hex digits; no path holds a NUL.
pub fn encode(path: &Path) -> String {
    if let Some(text) = path.to_str() {
        return text.to_owned();
    }
    let mut text = String::new();
    for chunk in Vec::from_path_lossy(path).utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\0{byte:02x}")));
    }
    text
}

/// The inverse of [`encode`].
pub fn decode(text: &str) -> PathBuf {
    if !text.contains('\0') {
        return text.into();
    }
    let mut pieces = text.split('\0');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (hex, rest) = piece.split_at_checked(2).unwrap_or(("", piece));
        bytes.extend(u8::from_str_radix(hex, 16));
        bytes.extend(rest.bytes());
    }
    from_bytes(&bytes)
}

/// [`encode`], with `/` between the parts on every system, as git writes paths.
pub fn encode_with_slashes(path: &Path) -> String {
    if IS_WINDOWS { encode(path).replace('\\', "/") } else { encode(path) }
}

/// For `#[serde(with = "paths::lossless")]` on a `PathBuf`: serde refuses paths that are not UTF-8.
pub mod lossless {
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&super::encode(path))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        String::deserialize(deserializer).map(|text| super::decode(&text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn any_path_survives_encoding(bytes in proptest::collection::vec(1..=255u8, 0..24)) {
            let path = from_bytes(&bytes);
            assert_eq!(decode(&encode(&path)).as_os_str(), path.as_os_str());
        }
    }
}
