//! Saves uncommitted files, byte for byte, touching neither them, the index nor the stash.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, Instant};

use super::{ID_LENGTH, Import, Rescue, Saved, SavedFiles, StoredPath, staged_files};
use crate::checkout::Checkout;
use crate::journal::Entry;
use crate::text::{count, quote_path, size};
use crate::time::{Timestamp, rough};
use crate::worktrees::git::in_checkout;
use crate::{Context, Error, IoResultExt, Result, git, paths, store};

/// The most that one rescue holds.
pub const SIZE_LIMIT_BYTES: u64 = 100_000_000;
const DEADLINE: Duration = Duration::from_secs(15);

/// Saves `files`, which are relative to the root of `checkout`. A folder stands for all that is in
/// it. `None` if there was nothing to save. Saving the same again renews the earlier rescue.
pub fn save(
    context: &Context,
    checkout: &Checkout,
    files: &[PathBuf],
    reason: &str,
    session: Option<&str>,
) -> Result<Option<Rescue>> {
    if files.is_empty() {
        return Ok(None);
    }
    let mut gathered = Gathered::new(&checkout.root);
    let wanted = files.iter().map(|file| inside(file)).collect::<Result<BTreeSet<_>>>()?;
    let is_wanted = |path: &Path| path.ancestors().any(|above| wanted.contains(above));
    for file in wanted.iter().filter(|file| !file.parent().is_some_and(is_wanted)) {
        gathered.add(file)?;
    }
    let head = checkout.head()?.commit;
    let mut deleted = match &head {
        Some(head) if gathered.may_lack_files => deleted_since(checkout, head, gathered.left()?)?,
        _ => Vec::new(),
    };
    deleted.retain(|path| is_wanted(path) && !gathered.names.contains(path));
    let mut import = gathered.read()?;
    let mut names = gathered.names.clone();
    for staged in staged_files(checkout, gathered.left()?)? {
        if is_wanted(&staged.path) {
            import.add_staged(&staged);
            names.insert(staged.path);
        }
    }
    names.extend(deleted.iter().cloned());
    if names.is_empty() {
        return Ok(None);
    }

    let place = format!("{:?} {head:?} {deleted:?}", checkout.root);
    let digest = store::key(&[place, store::key(&[import.as_bytes()])]);
    let saved = SavedFiles {
        repository: checkout.common_dir.clone(),
        head: head.clone(),
        digest: digest.clone(),
        count: names.len(),
        bytes: gathered.bytes,
        deleted: deleted.into_iter().map(StoredPath).collect(),
        empty_folders: gathered.empty_folders.iter().cloned().map(StoredPath).collect(),
    };
    let _lock = context.store().lock(&format!("rescue-{}", &digest[..1]), gathered.left()?)?;
    let (id, is_known) = id_for(context, digest)?;
    let rescue = Rescue {
        id,
        at: Timestamp::now(),
        reason: reason.to_owned(),
        session: session.map(str::to_owned),
        origin: checkout.root.clone(),
        saved: Saved::Files(saved),
    };
    if !is_known || checkout.commit_at(&rescue.git_ref())?.is_none() {
        import.commit(&checkout.common_dir, &rescue, head.as_slice(), gathered.left()?)?;
    }
    rescue.store(context)?;
    let mut entry =
        Entry::new("rescued", format!("saved {}: {reason}", count(names.len(), "file")));
    entry.session.clone_from(&rescue.session);
    context.log(entry.with("rescue", &rescue.id).with_path("path", &checkout.root));
    Ok(Some(rescue))
}

/// The id for this content, and whether a rescue of it is on record.
fn id_for(context: &Context, digest: String) -> Result<(String, bool)> {
    let short = &digest[..ID_LENGTH];
    let known = context.store().read_or_set_aside::<Rescue>(&Rescue::path(context, short))?;
    Ok(match known.map(|known| known.saved) {
        None => (short.to_owned(), false),
        Some(Saved::Files(known)) if known.digest == digest => (short.to_owned(), true),
        Some(_) => (digest, false),
    })
}

fn inside(file: &Path) -> Result<PathBuf> {
    let name = |part| match part {
        Component::Normal(name) => Ok(name),
        _ => Err(Error::Failed(format!("{} is not inside the checkout", quote_path(file)))),
    };
    file.components().filter(|part| *part != Component::CurDir).map(name).collect()
}

fn deleted_since(checkout: &Checkout, head: &str, deadline: Duration) -> Result<Vec<PathBuf>> {
    let ask = ["diff-index", "-z", "--name-only", "--no-renames", "--diff-filter=D", head, "--"];
    let output = in_checkout(checkout).args(ask).deadline(deadline).stdout()?;
    Ok(git::records(&output).map(paths::from_bytes).collect())
}

/// The files to save, found without following a link.
struct Gathered<'a> {
    root: &'a Path,
    began: Instant,
    names: BTreeSet<PathBuf>,
    empty_folders: Vec<PathBuf>,
    bytes: u64,
    may_lack_files: bool,
}

impl<'a> Gathered<'a> {
    fn new(root: &'a Path) -> Self {
        Self {
            root,
            began: Instant::now(),
            names: BTreeSet::new(),
            empty_folders: Vec::new(),
            bytes: 0,
            may_lack_files: false,
        }
    }

    fn left(&self) -> Result<Duration> {
        DEADLINE.checked_sub(self.began.elapsed()).ok_or_else(|| {
            Error::Failed(format!("the files could not be saved within {}", rough(DEADLINE)))
        })
    }

    fn look_at(&self, file: &Path) -> Result<Option<Metadata>> {
        let path = self.root.join(file);
        match fs::symlink_metadata(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            found => found.map(Some).cannot("read", &path),
        }
    }

    fn add(&mut self, file: &Path) -> Result<()> {
        let is_behind_link =
            file.ancestors().skip(1).any(|above| self.root.join(above).is_symlink());
        if is_behind_link {
            self.may_lack_files = true;
            return Ok(());
        }
        self.add_tree(file)
    }

    fn add_tree(&mut self, file: &Path) -> Result<()> {
        self.left()?;
        match self.look_at(file)? {
            _ if file == Path::new(".git") => {}
            Some(found) if found.is_file() || found.is_symlink() => {
                self.names.insert(file.to_owned());
                self.bytes += found.len();
            }
            Some(found) if found.is_dir() => {
                self.may_lack_files = true;
                let entries = store::entries(&self.root.join(file))?;
                if entries.is_empty() {
                    self.empty_folders.push(file.to_owned());
                }
                for name in entries.iter().filter_map(|entry| entry.file_name()) {
                    self.add_tree(&file.join(name))?;
                }
            }
            _ => self.may_lack_files = true,
        }
        if self.bytes > SIZE_LIMIT_BYTES {
            return Err(Error::Failed(format!(
                "with {} the files exceed {}, the size limit of a rescue",
                quote_path(file),
                size(SIZE_LIMIT_BYTES)
            )));
        }
        Ok(())
    }

    fn read(&self) -> Result<Import> {
        let mut import = Import::default();
        for name in &self.names {
            self.left()?;
            let path = self.root.join(name);
            if path.is_symlink() {
                let target = fs::read_link(&path).cannot("read", &path)?;
                import.add_file(name, "120000", target.as_os_str().as_encoded_bytes());
            } else {
                let mode = if mopup_os::fs::is_executable(&path) { "100755" } else { "100644" };
                import.add_file(name, mode, &fs::read(&path).cannot("read", &path)?);
            }
        }
        Ok(import)
    }
}
