//! A command's calls of mopup itself.

use std::path::PathBuf;

use mopup_base::paths;
use mopup_shell::Invocation;

use super::Command;

pub(crate) struct OwnCall<'a> {
    pub verb: &'a str,
    pub folder: PathBuf,
    /// What `--session` names.
    pub sessions: Vec<&'a str>,
    words: Vec<&'a str>,
}

impl OwnCall<'_> {
    /// Whether it changes anything, and does not just show what it would do.
    pub fn acts(&self) -> bool {
        let has = |names: &[&str]| self.words.iter().any(|word| names.contains(word));
        !has(&["--dry-run", "--help", "-h"]) && (self.verb != "undo" || has(&["--yes", "-y"]))
    }
}

impl Command<'_> {
    pub(crate) fn own_calls(&self) -> impl Iterator<Item = OwnCall<'_>> {
        self.asides.mopup.iter().map(|Invocation { argv, folder }| {
            let (folder, sessions, words) = (folder.clone(), Vec::new(), Vec::new());
            let mut call = OwnCall { verb: "", folder, sessions, words };
            let mut rest = argv[1..].iter().map(|word| word.as_deref().unwrap_or_default());
            while let Some(word) = rest.next() {
                match word.split_once('=') {
                    Some(("--session", name)) => call.sessions.push(name),
                    _ if word == "--session" => call.sessions.extend(rest.next()),
                    _ if word == "-C" => call.folder.extend(rest.next()),
                    _ if call.verb.is_empty() => call.verb = word,
                    _ => call.words.push(word),
                }
            }
            OwnCall { folder: paths::resolve(&call.folder), ..call }
        })
    }
}
