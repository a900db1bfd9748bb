//! Tracked files that are empty on disk, though the index has content for them.

use std::collections::HashSet;
use std::path::PathBuf;

use bstr::ByteSlice;
use mopup_base::text::quote_path;
use mopup_core::Result;
use mopup_core::health::{Fault, Stamp, repair_command};
use mopup_git::{Checkout, Difference, differences, for_reading};

#[derive(Clone, Debug)]
pub struct Truncated {
    /// Relative to the checkout.
    pub path: PathBuf,
    pub blob: String,
    /// False if git cannot read the blob.
    pub has_content: bool,
    pub stamp: Stamp,
}

impl Truncated {
    pub fn fault(&self, checkout: &Checkout) -> Fault {
        let path = checkout.root.join(&self.path);
        let problem = format!("the tracked file {} is cut to zero bytes", quote_path(&path));
        Fault::new("truncated-file", problem, repair_command(checkout)).at(&path)
    }
}

pub fn find(checkout: &Checkout) -> Result<Vec<Truncated>> {
    let mut changed = differences(for_reading(checkout), &["diff-files"])?;
    let conflicted: HashSet<_> =
        changed.iter().filter(|file| file.status == 'U').map(|file| file.path.clone()).collect();
    changed.retain(|file| {
        let on_disk = checkout.root.join(&file.path).symlink_metadata();
        (file.status == 'M' && file.old.is_regular() && !conflicted.contains(&file.path))
            && on_disk.is_ok_and(|found| found.is_file() && found.len() == 0)
    });
    if changed.is_empty() {
        return Ok(Vec::new());
    }
    let empty = for_reading(checkout).args(["hash-object", "--stdin"]).stdin("").text()?;
    changed.retain(|file| file.old.id != empty);
    let ask = for_reading(checkout).args(["cat-file", "--batch-check=%(objectsize)"]);
    let sizes = ask.stdin_lines(changed.iter().map(|file| &file.old.id)).output()?;
    let mut sizes = sizes.stdout.lines();
    let describe = |file: Difference| Truncated {
        has_content: sizes.next().is_some_and(|size| size.to_str_lossy().parse::<u64>().is_ok()),
        stamp: Stamp::of(&checkout.root.join(&file.path)),
        path: file.path,
        blob: file.old.id,
    };
    Ok(changed.into_iter().map(describe).collect())
}
