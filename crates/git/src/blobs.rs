//! Reads files out of a repository.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bstr::ByteSlice;
use mopup_base::program::Program;
use mopup_base::time::Timestamp;
use mopup_base::{Result, failure, paths, store};

use crate::aimed::in_checkout;
use crate::checkout::Checkout;
use crate::runner::{literals_if_few, records};

const DEADLINE: Duration = Duration::from_secs(10);

/// A file or link in a commit.
pub struct Committed {
    pub mode: u32,
    pub object: String,
    /// As git stores it.
    pub size: u64,
    /// As git would check it out. `None` if it is over the limit.
    pub bytes: Option<Vec<u8>>,
}

/// The bytes of each of `objects`, as they are stored.
pub fn blobs<'a>(
    git: Program,
    objects: impl IntoIterator<Item = &'a String>,
) -> Result<BTreeMap<String, Vec<u8>>> {
    let objects: BTreeSet<_> = objects.into_iter().collect();
    let read = cat(git, &[], objects.iter().map(|object| object.as_bytes().to_vec()).collect())?;
    Ok(objects.into_iter().cloned().zip(read).collect())
}

/// A file of `revision`, as git would check it out. [`STAGED`] names the index.
pub fn file_at(git: Program, revision: &str, file: &Path) -> Option<Vec<u8>> {
    let name = paths::decode(&format!("{revision}:{}", paths::encode_with_slashes(file)));
    git.args(["cat-file", "--filters"]).arg(name).stdout().ok()
}

pub const STAGED: &str = ":0";

/// Those of `files` that `revision` has. They are relative to the root of the checkout.
pub fn committed_files(
    checkout: &Checkout,
    revision: &str,
    files: &BTreeSet<&Path>,
    largest: u64,
) -> Result<BTreeMap<PathBuf, Committed>> {
    let git = || in_checkout(checkout).env("GIT_NO_LAZY_FETCH", "1").deadline(DEADLINE);
    let list = git().args(["ls-tree", "-r", "-l", "-z", "--end-of-options", revision]);
    let listing = list.args(literals_if_few(files)).stdout()?;
    let parse = |record: &[u8]| {
        let (fields, name) = record.split_once_str("\t")?;
        let path = Some(paths::from_bytes(name)).filter(|path| files.contains(&**path))?;
        let fields: Vec<_> = fields.to_str().ok()?.split_whitespace().collect();
        let [mode, "blob", object, size] = fields[..] else { return None };
        let (mode, size) = (u32::from_str_radix(mode, 8).ok()?, size.parse().ok()?);
        Some((path, Committed { mode, object: object.to_owned(), size, bytes: None }))
    };
    let mut found: BTreeMap<_, _> = records(&listing).filter_map(parse).collect();
    let small: Vec<_> = found.iter_mut().filter(|(_, file)| file.size <= largest).collect();
    let question = |(path, file): &(&PathBuf, &mut Committed)| {
        // The name only picks the filters, and one with a line break cannot be asked about.
        let name = paths::encode_with_slashes(path).replace(['\n', '\r', '\0'], "_");
        format!("{} {name}", file.object).into_bytes()
    };
    let read = cat(git(), &["--filters"], small.iter().map(question).collect())?;
    small.into_iter().zip(read).for_each(|((_, file), bytes)| file.bytes = Some(bytes));
    Ok(found)
}

/// With filters, some versions of git announce the size from before them. So a word that no file
/// holds parts the answers instead.
fn cat(git: Program, options: &[&str], questions: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> {
    if questions.is_empty() {
        return Ok(Vec::new());
    }
    let word = store::key(&[format!("{} {}", Timestamp::now().0, std::process::id())]);
    let ask = git.args(["cat-file", &format!("--batch={word} %(objectsize)")]).args(options);
    let input = questions.iter().flat_map(|question| question.iter().chain(b"\n").copied());
    let output = ask.stdin(input.collect::<Vec<_>>()).stdout()?;
    let body = |answer: &[u8]| Some(answer.split_once_str("\n")?.1.strip_suffix(b"\n")?.to_vec());
    let answers: Vec<_> = output.split_str(&word).skip(1).filter_map(body).collect();
    match answers.len() == questions.len() {
        true => Ok(answers),
        false => Err(failure!("the repository has lost some of its objects")),
    }
}
