//! Reads the layers of settings. A bad value keeps the one beneath it and is reported.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use mopup_base::text::{Accept, clean, cut, quote};
use mopup_base::{env, paths, text};
use toml::de::{DeTable, DeValue};

use super::{History, Key, REPOSITORY_KEYS, Raw, Settings};

/// Of the config file's format.
pub(super) const VERSION: &str = "1";
const LARGEST_FILE_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Default,
    File { path: PathBuf, line: usize },
    Variable(String),
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Default => out.write_str("default"),
            Self::File { path, line: 0 } => out.write_str(&clean(&path.to_string_lossy())),
            Self::File { path, line } => {
                write!(out, "{}, line {line}", clean(&path.to_string_lossy()))
            }
            Self::Variable(name) => out.write_str(name),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub source: Source,
    pub message: String,
    /// False for a warning, such as an unknown key.
    pub is_error: bool,
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.source, self.message)
    }
}

/// Settings, with where each came from and what was wrong on the way.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    pub(super) settings: Settings,
    pub history: History,
    pub turns: super::Turns,
    pub park: super::Park,
    pub clean: super::Clean,
    sources: BTreeMap<&'static str, Source>,
    pub problems: Vec<Problem>,
}

impl Deref for Loaded {
    type Target = Settings;
    fn deref(&self) -> &Settings {
        &self.settings
    }
}

struct File<'a> {
    path: &'a Path,
    text: &'a str,
    is_trusted: bool,
}

impl File<'_> {
    fn source_at(&self, offset: usize) -> Source {
        let before = self.text.as_bytes().get(..offset).unwrap_or(self.text.as_bytes());
        Source::File {
            path: self.path.to_owned(),
            line: memchr::memchr_iter(b'\n', before).count() + 1,
        }
    }

    /// The key on the line that holds `offset`, as a prefix for a message.
    fn key_at(&self, offset: usize) -> String {
        let start =
            self.text.get(..offset).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
        let line = self.text[start..].lines().next().unwrap_or_default();
        // What stands before a `=` may also be the start of a URL with a password in it.
        line.split_once('=')
            .filter(|(key, _)| !key.contains(':'))
            .map(|(key, _)| format!("{}: ", cut(key.trim(), 60)))
            .unwrap_or_default()
    }
}

impl Loaded {
    pub(crate) fn for_user(config_file: &Path) -> Self {
        let mut loaded = Self::default();
        loaded.read_file(config_file, true);
        for (name, value) in env::own_variables() {
            if let Some(key) = Key::all().find(|key| key.variable_bytes().eq(name.bytes())) {
                loaded.set(key, &Raw::Text(value), Source::Variable(name));
            }
        }
        loaded
    }

    pub fn with_repository(&self, file: &Path) -> Self {
        let mut loaded = self.clone();
        loaded.read_file(file, false);
        loaded
    }

    /// Where the key called `name` got its value.
    pub fn source(&self, name: &str) -> &Source {
        self.sources.get(name).unwrap_or(&Source::Default)
    }

    fn report(&mut self, source: Source, message: String, is_error: bool) {
        self.problems.push(Problem { source, message, is_error });
    }

    fn set(&mut self, key: &Key, raw: &Raw, source: Source) {
        if matches!(self.source(key.name), Source::Variable(_)) {
            return;
        }
        match (key.set)(self, raw) {
            Ok(()) => _ = self.sources.insert(key.name, source),
            Err(problem) => self.report(source, format!("{}: {problem}", key.name), true),
        }
    }

    fn read_file(&mut self, path: &Path, is_trusted: bool) {
        let text = match read_text(path) {
            Ok(Some(text)) => without_comment_lines(text),
            Ok(None) => return,
            Err(problem) => {
                return self.report(Source::File { path: path.to_owned(), line: 0 }, problem, true);
            }
        };
        let file = File { path, text: &text, is_trusted };
        match DeTable::parse(&text) {
            Ok(table) => self.read_table(&file, "", table.get_ref()),
            Err(error) => {
                let offset = error.span().map_or(0, |span| span.start);
                let what = file.key_at(offset) + &cut(error.message(), 160);
                self.report(file.source_at(offset), format!("{what}; the file is not used"), true);
            }
        }
    }

    fn read_table(&mut self, file: &File, prefix: &str, table: &DeTable) {
        for (written, value) in table {
            let name = format!("{prefix}{}", written.get_ref());
            let source = || file.source_at(written.span().start);
            match (Key::all().find(|key| key.name == name), value.get_ref()) {
                (Some(key), value) if file.is_trusted || REPOSITORY_KEYS.contains(&key.name) => {
                    self.set(key, &Raw::from_toml(value), source());
                }
                (Some(_), _) => {
                    let message =
                        format!("{name} is ignored: only your own config.toml may set it");
                    self.report(source(), message, false);
                }
                (None, DeValue::Table(inner)) => self.read_table(file, &format!("{name}."), inner),
                (None, value) if name == "version" => {
                    if Raw::from_toml(value).scalar() != Ok(VERSION) {
                        self.report(
                            source(),
                            format!("version: this mopup reads format {VERSION}"),
                            true,
                        );
                    }
                }
                (None, _) => self.report(source(), unknown_key(&name), false),
            }
        }
    }
}

fn unknown_key(name: &str) -> String {
    let last = |name: &str| name.rsplit('.').next().unwrap_or_default().to_lowercase();
    let likeness = |key: &Key| {
        let whole = strsim::normalized_damerau_levenshtein(&name.to_lowercase(), key.name);
        // The right key under the wrong table is as likely as a slip of the finger.
        whole.max(strsim::normalized_damerau_levenshtein(&last(name), &last(key.name)) - 0.1)
            + whole / 100.0
    };
    let best =
        Key::all().map(|key| (likeness(key), key)).max_by(|one, other| one.0.total_cmp(&other.0));
    match best {
        Some((likeness, key)) if likeness > 0.55 => {
            format!("unknown key {}; did you mean {}?", quote(name), key.name)
        }
        _ => format!("unknown key {}; `mopup config` lists the keys", quote(name)),
    }
}

/// `None` if there is no file. A link that leads nowhere is a file that cannot be read.
fn read_text(path: &Path) -> Result<Option<String>, String> {
    let found = match std::fs::metadata(path) {
        Err(error) if paths::is_absent(&error) && !path.is_symlink() => return Ok(None),
        found => found.map_err(|error| format!("cannot be read: {error}"))?,
    };
    if !found.is_file() || found.len() > LARGEST_FILE_BYTES {
        return Err("is not a regular file of at most 1 MiB".into());
    }
    let bytes = std::fs::read(path).map_err(|error| format!("cannot be read: {error}"))?;
    let text = text::decode(&bytes, Accept::Utf8OrUtf16);
    text.map(|text| Some(text.into_owned()))
        .ok_or_else(|| "is not UTF-8 text; save it as UTF-8".into())
}

/// The file that `init` writes is nearly all comments, and the parser is slow to pass over them.
/// Every line keeps its number.
fn without_comment_lines(text: String) -> String {
    if text.contains("\"\"\"") || text.contains("'''") {
        return text;
    }
    // After a lone CR there may be a setting, which the parser must get to refuse.
    let is_comment = |line: &str| line.starts_with('#') && !line.trim_end().contains('\r');
    text.split_inclusive('\n').map(|line| if is_comment(line) { "\n" } else { line }).collect()
}
