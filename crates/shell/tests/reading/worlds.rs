//! A made-up checkout, as the head of commands.txt describes it.

use std::cell::Cell;
use std::path::Path;

use mopup_shell::{Entry, GitPlace, World};

pub const FILES: [&str; 9] = [
    "a",
    "b",
    "c.txt",
    "d.txt",
    "src/main.rs",
    "src/lib.rs",
    "src/old.pyc",
    "docs/guide.md",
    "target/debug/app",
];

#[derive(Default)]
pub struct Repo {
    pub windows: bool,
    pub file_questions: Cell<usize>,
    pub alias_questions: Cell<usize>,
}

impl Repo {
    /// What is left of each file's path below `path`.
    fn below(&self, path: &Path) -> Vec<&'static Path> {
        self.file_questions.set(self.file_questions.get() + 1);
        let Ok(path) = path.strip_prefix(self.cwd().unwrap()) else { return Vec::new() };
        FILES
            .iter()
            .chain(&[".git/HEAD"])
            .filter_map(|file| Path::new(*file).strip_prefix(path).ok())
            .collect()
    }
}

impl World for Repo {
    fn cwd(&self) -> Option<&Path> {
        Some(Path::new(if self.windows { "C:/repo" } else { "/repo" }))
    }

    fn home(&self) -> Option<&Path> {
        Some(Path::new(if self.windows { "C:\\home\\me" } else { "/home/me" }))
    }

    fn is_windows(&self) -> bool {
        self.windows
    }

    fn entry(&self, path: &Path) -> Option<Entry> {
        self.below(path)
            .first()
            .map(|rest| if rest.as_os_str().is_empty() { Entry::File } else { Entry::Folder })
    }

    fn list(&self, folder: &Path, _limit: usize) -> Vec<String> {
        let first_name = |rest: &&Path| Some(rest.iter().next()?.to_str()?.to_owned());
        let mut names: Vec<_> = self.below(folder).iter().filter_map(first_name).collect();
        names.dedup();
        names
    }

    fn git_alias(&self, _place: &GitPlace, name: &str) -> Option<String> {
        self.alias_questions.set(self.alias_questions.get() + 1);
        let aliases =
            [("st", "status"), ("co", "checkout"), ("nuke", "!git reset --hard && git clean -fd")];
        aliases.iter().find(|(alias, _)| *alias == name).map(|(_, value)| value.to_string())
    }
}
