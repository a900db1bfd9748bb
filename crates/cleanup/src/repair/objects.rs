//! Damage to a repository's objects, as `git fsck` sees it.

use std::time::Duration;

use bstr::ByteSlice;
use mopup_base::text::{count, cut, quote_path, shell_word};
use mopup_core::Result;
use mopup_core::health::Fault;
use mopup_git::{Checkout, for_reading};

/// fsck also objects to the spelling of old commits, which harms nobody.
const DAMAGE: &[&str] = &[
    "bad object",
    "broken link",
    "cannot unpack",
    "corrupt",
    "invalid sha1 pointer",
    "is empty",
    "mismatch",
    "too small",
    "unable to",
    "does not match",
];

/// An error if git did not get through them by the `deadline`.
pub fn check_objects(checkout: &Checkout, deadline: Duration) -> Result<Option<Fault>> {
    let fsck =
        for_reading(checkout).args(["fsck", "--no-dangling", "--no-progress", "--no-reflogs"]);
    let output = fsck.deadline(deadline).output()?;
    let is_damage = |line: &&[u8]| {
        line.starts_with(b"missing ") || DAMAGE.iter().any(|sign| line.contains_str(sign))
    };
    let lines = output.stderr.lines().chain(output.stdout.lines());
    let damage: Vec<_> = lines.filter(is_damage).collect();
    let Some(first) = damage.first().filter(|_| !output.succeeded()) else { return Ok(None) };
    let problem = format!(
        "the repository {} has damaged objects ({}, the first: {})",
        quote_path(&checkout.common_dir),
        count(damage.len(), "complaint"),
        cut(first.to_str_lossy().trim_start_matches("error: "), 160)
    );
    let cure = format!(
        "copy the repository first; `git -C {} fsck` names the objects; move their files out of \
         the objects folder, then `git fetch --refetch` or take them from another clone",
        shell_word(&checkout.root)
    );
    Ok(Some(Fault::new("damaged-objects", problem, cure).at(&checkout.common_dir.join("objects"))))
}
