//! Replaces other people's files whole, through their links and with their modes. Nothing else in
//! this crate renames or removes a file.
#![allow(clippy::disallowed_methods)]

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use mopup_base::store::Store;
use mopup_base::text::{clean, quote_path};
use mopup_base::time::Timestamp;
use mopup_base::{paths, store};
use mopup_core::config::hide_passwords;
use mopup_core::{Error, IoResultExt, Result, bail, failure};
use tempfile::NamedTempFile;

/// Besides the very first, which is the file as it was before mopup.
const RECENT_BACKUPS: usize = 9;

/// One file's text before and after. `None` is a file that does not exist.
#[derive(Debug, Clone)]
pub struct Change {
    /// With links resolved.
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
    /// mopup's part alone, for a settings file that a person may have to edit by hand.
    pub(crate) snippet: Option<String>,
    /// Where the text from before was saved, once it is.
    pub backup: Option<PathBuf>,
}

/// A change that cannot be made.
#[derive(Debug)]
pub struct Unwritable {
    pub error: Error,
    /// What a person would have to paste into that file.
    pub snippet: Option<String>,
}

impl From<Error> for Unwritable {
    fn from(error: Error) -> Self {
        Self { error, snippet: None }
    }
}

pub fn malformed(path: &Path, problem: impl Display) -> Error {
    failure!(
        "{} cannot be used and was left as it is: {}",
        quote_path(path),
        clean(&problem.to_string())
    )
}

pub fn read(path: &Path) -> Result<Option<String>> {
    if path.exists() && !path.is_file() {
        return Err(malformed(path, "it is not a regular file"));
    }
    let text = store::read_bytes(path)?.map(String::from_utf8).transpose();
    text.map_err(|error| malformed(path, format!("it is not UTF-8 ({error})")))
}

pub fn can_run(executable: &Path) -> bool {
    mopup_os::fs::is_executable(executable)
        && fs::metadata(executable).is_ok_and(|found| found.len() > 0)
}

/// The folders that would have to be made for `folder` to exist, innermost first.
pub fn missing_folders(folder: &Path) -> impl Iterator<Item = &Path> {
    folder.ancestors().take_while(|folder| !folder.exists())
}

/// `bytes` in a new file beside `path`, with the mode that `path` has or would get.
pub fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(".mopup-");
    let mut draft = builder.make_in(folder, |path| fs::File::create_new(path))?;
    if let Ok(existing) = fs::metadata(path) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

pub fn put_in_place(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    let mut draft = draft.into_temp_path();
    mopup_os::fs::replace(&draft, path).inspect(|()| draft.disable_cleanup(true))
}

impl Change {
    /// Root could write a read-only file, and anyone could rename over it, but its owner said no.
    pub(crate) fn check_writable(&self) -> Result<(), Unwritable> {
        if fs::metadata(&self.path).is_ok_and(|found| found.permissions().readonly()) {
            return Err(self.unwritable(io::Error::other("it is read-only")));
        }
        Ok(())
    }

    pub(crate) fn draft(&self) -> Result<Option<NamedTempFile>, Unwritable> {
        self.check_writable()?;
        let draft = self.after.as_ref().map(|text| draft(&self.path, text.as_bytes()));
        draft.transpose().map_err(|source| self.unwritable(source))
    }

    fn unwritable(&self, source: io::Error) -> Unwritable {
        let error = Error::Io { action: "write", path: self.path.clone(), source };
        Unwritable { error, snippet: self.snippet.clone() }
    }

    /// The client rewrites its settings without asking for mopup's lock.
    pub(crate) fn check_unchanged(&self) -> Result<()> {
        if read(&self.path)? != self.before {
            bail!("{} has just been changed; try again", quote_path(&self.path));
        }
        Ok(())
    }

    pub(crate) fn finish(&self, draft: Option<NamedTempFile>) -> Result<()> {
        match draft {
            Some(draft) => put_in_place(draft, &self.path).cannot("replace", &self.path),
            None => remove(&self.path),
        }
    }

    /// Settings may hold secrets, and their folder is often a repository, so copies go to the
    /// private state folder.
    pub(crate) fn back_up(&mut self, store: Store) -> Result<()> {
        let Some(text) = &self.before else { return Ok(()) };
        let folder = store.path("backups").join(store::key(&[paths::encode(&self.path)]));
        let name = paths::name(&self.path);
        let copy = folder.join(format!("{}-{name}", Timestamp::now().0));
        mopup_os::fs::create_private_dir(&folder)
            .and_then(|()| fs::write(&copy, hide_passwords(text)))
            .cannot("write", &copy)?;
        for old in store::entries(&folder)?.iter().skip(1).rev().skip(RECENT_BACKUPS) {
            store.remove(old)?;
        }
        self.backup = Some(copy);
        Ok(())
    }
}

/// Only for a file that mopup wrote, and that nobody has changed since.
pub fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).cannot("remove", path)
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    mopup_os::fs::replace(from, to).cannot("rename", from)
}
