//! `cp`, `mv`, `ln`, `install` and `rsync`: where each source lands.

use crate::options::Options;
use crate::shell::Shell;
use crate::value::Value;
use crate::{How, Reach, paths};

/// How sources are put in their place.
#[derive(Clone, Copy, Default)]
pub(crate) struct Transfer {
    pub moves: bool,
    pub recursive: bool,
    /// Files that exist stay as they are.
    pub no_clobber: bool,
    /// Whether the destination is a folder to put the sources in; `None` if the file system decides.
    pub into_folder: Option<bool>,
    /// A source that ends in a slash stands for its content, as in rsync.
    pub slash_is_content: bool,
    /// A source's whole relative path is repeated under the destination.
    pub keeps_parents: bool,
}

impl Shell<'_> {
    pub(super) fn copier(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        let valued = match name {
            "cp" | "mv" | "ln" => "t target-directory S suffix",
            "install" => "t target-directory S suffix m mode o owner g group",
            "rsync" => return Some(self.rsync(args)),
            _ => return None,
        };
        let options = Options::parse(args, valued);
        if options.asks_for_help() {
            return Some(Value::UNKNOWN);
        }
        if name == "install" && options.has("d directory") {
            options.operands.iter().for_each(|folder| self.make_folder(folder));
            return Some(Value::EMPTY);
        }
        let mut transfer = Transfer {
            moves: name == "mv",
            recursive: name == "mv" || (name == "cp" && options.has("r R a recursive archive")),
            no_clobber: if name == "ln" {
                !options.has("f force")
            } else {
                options.has("n no-clobber")
            },
            keeps_parents: options.has("parents"),
            ..Transfer::default()
        };
        let here = Value::from(".");
        let (destination, sources) =
            match (options.value("t target-directory"), &options.operands[..]) {
                (Some(folder), sources) => {
                    transfer.into_folder = Some(true);
                    (folder, sources)
                }
                (None, sources @ [_]) if name == "ln" => (&here, sources),
                (None, [sources @ .., destination]) if !sources.is_empty() => {
                    (*destination, sources)
                }
                _ => return Some(self.unseen()),
            };
        let replaces_link = name == "ln"
            && options.has("n h no-dereference")
            && self
                .path(destination)
                .is_some_and(|path| self.entry(&path) == Some(crate::Entry::LinkToFolder));
        if replaces_link || options.has("T no-target-directory") {
            transfer.into_folder = Some(false);
        }
        self.transfer(sources, destination, transfer);
        Some(Value::EMPTY)
    }

    pub fn transfer(&mut self, sources: &[&Value], destination: &Value, transfer: Transfer) {
        let target = self.path(destination);
        let how = if transfer.no_clobber { How::Touch } else { How::Overwrite };
        for &source in sources {
            if transfer.moves {
                self.write_reaching(source, How::MoveAway, Reach::Tree);
            }
            let Some(target) = &target else {
                self.write(destination, how);
                continue;
            };
            let from = self.path(source);
            let from_folder =
                transfer.recursive && from.as_ref().is_some_and(|from| self.is_folder(from));
            let into_folder = transfer.into_folder.unwrap_or_else(|| {
                sources.len() > 1
                    || (target.ends_with('/') && !from_folder)
                    || self.is_folder(target)
            });
            let landing = match source.text() {
                Some(_)
                    if transfer.slash_is_content
                        && from_folder
                        && source.start().ends_with('/') =>
                {
                    target.clone()
                }
                Some(path) if transfer.keeps_parents => {
                    paths::child(target, path.trim_start_matches('/'))
                }
                Some(path) if into_folder || (transfer.slash_is_content && from_folder) => {
                    let path = if self.windows { path.replace('\\', "/") } else { path.to_owned() };
                    paths::child(target, paths::base_name(&path))
                }
                None if into_folder => {
                    self.unseen();
                    continue;
                }
                _ => target.clone(),
            };
            let landing = Value::Text(landing);
            match from.filter(|_| from_folder) {
                Some(from) => {
                    self.write_reaching(&landing, how, Reach::CopyOf(from.into()));
                    self.make_folder(&landing);
                }
                None => self.write(&landing, how),
            }
        }
    }

    fn rsync(&mut self, args: &[Value]) -> Value {
        const FILTERS: &str = "exclude include filter f exclude-from include-from files-from";
        let options = Options::parse(
            args,
            &format!("{FILTERS} e rsh chmod chown port bwlimit timeout link-dest"),
        );
        let is_remote = |arg: &Value| {
            arg.start().split('/').next().is_some_and(|head| head.find(':') > Some(1))
        };
        let Some((destination, sources)) = options.operands.split_last() else {
            return Value::UNKNOWN;
        };
        if options.has("n dry-run list-only") || sources.is_empty() || is_remote(destination) {
            return Value::UNKNOWN;
        }
        if options.has(FILTERS)
            || options.has("C u update existing")
            || sources.iter().any(|arg| is_remote(arg))
        {
            return self.unseen();
        }
        let transfer = Transfer {
            moves: options.has("remove-source-files"),
            recursive: options.has("r a recursive archive"),
            no_clobber: options.has("ignore-existing"),
            keeps_parents: options.has("R relative"),
            slash_is_content: true,
            into_folder: None,
        };
        let first = self.reading.effects.len();
        self.transfer(sources, destination, transfer);
        // With --delete, what has no counterpart goes too.
        if options.given.iter().any(|(name, _)| name.starts_with("del")) {
            for effect in &mut self.reading.effects[first..] {
                if let crate::Effect::Write(write) = effect
                    && matches!(write.reach, Reach::CopyOf(_))
                {
                    write.reach = Reach::Tree;
                }
            }
        }
        Value::UNKNOWN
    }
}
