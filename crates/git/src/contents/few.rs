//! The same about a few files, for which git need not go through the whole checkout.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mopup_base::pattern::Pattern;
use mopup_base::walk::Deadline;
use mopup_base::{Result, paths};

use super::{Contents, Scan, is_cache};
use crate::checkout::Checkout;
use crate::runner::{literal, literals_if_few, records};
use crate::status::Change;

impl Contents {
    /// What [`Self::as_far_as_seen`] would list of `files`. `None` if they are many, or if one of them
    /// cannot be judged alone.
    pub fn of_files(
        deadline: Duration,
        caches: &[Pattern],
        checkout: &Checkout,
        files: &BTreeSet<PathBuf>,
    ) -> Result<Option<Self>> {
        let (root, pathspecs) = (&checkout.root, literals_if_few(files));
        if pathspecs.is_empty() {
            return Ok(None);
        }
        let mut scan = Scan::new(checkout, caches, Deadline::after(deadline));
        let mut unnamed: BTreeSet<_> =
            files.iter().filter(|it| root.join(it).symlink_metadata().is_ok()).collect();
        for Change { path, code } in scan.status("--untracked-files=all", &pathspecs)?.0 {
            let path: PathBuf = path.components().collect();
            let mut folders = path.ancestors().skip(1).filter(|it| *it != Path::new(""));
            if code == *b"!!" && folders.any(|folder| is_cache(root, folder, true, caches)) {
                return Ok(None);
            }
            unnamed.remove(&path);
            match &code {
                b"!!" | b"??" => scan.add_loose(&path, code == *b"!!")?,
                _ => scan.found.changed.push(path),
            }
        }
        // git is also silent about a flagged file, and about one in a submodule that is not checked out.
        if !unnamed.is_empty() {
            let ask =
                scan.git()?.args(["ls-files", "-z", "-v", "--"]).args(unnamed.iter().map(literal));
            for name in records(&ask.stdout()?).filter_map(|record| record.strip_prefix(b"H ")) {
                unnamed.remove(&paths::from_bytes(name));
            }
        }
        Ok(unnamed.is_empty().then_some(scan.found))
    }
}
