//! Finds the files that a hook's command needs, without running it. What cannot be told from the
//! text is left alone.

use std::path::{Path, PathBuf};

use mopup_base::{env, paths};

use crate::Context;

const SEPARATORS: &[&str] = &["&&", "||", "|", ";", "&"];
const WRAPPERS: &[&str] = &["env", "exec", "nohup", "time"];
const BUILTINS: &[&str] =
    &[":", "echo", "export", "false", "printf", "read", "set", "true", "umask", "unset", "wait"];
/// What follows one of these may be meant not to run, or may be found some other way.
const GIVE_UP_AT: &[&str] = &[
    "!", "[", "[[", "case", "command", "eval", "exit", "for", "function", "hash", "if", "pushd",
    "test", "trap", "type", "until", "which", "while", "{",
];
const SHELLS: &[&str] = &["sh", "bash", "dash", "zsh", "fish"];
const INTERPRETERS: &[&str] = &[
    "bun",
    "deno",
    "node",
    "npx",
    "perl",
    "php",
    "powershell",
    "pwsh",
    "py",
    "python",
    "ruby",
    "ts-node",
    "tsx",
    "uv",
];
/// After one of these an interpreter runs no script, or runs it in another folder.
const NO_SCRIPT: &[&str] =
    &["-c", "-C", "-Command", "--cwd", "--directory", "-e", "-E", "--eval", "-m", "-p", "--prefix"];
const SCRIPT_ENDINGS: &[&str] =
    &["bash", "cjs", "js", "mjs", "mts", "php", "pl", "ps1", "py", "rb", "sh", "ts", "zsh"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flaw {
    Missing,
    NotOnPath,
    Empty,
    NotExecutable,
}

pub(super) fn on_path(name: &str) -> Option<PathBuf> {
    let path = env::text("PATH")?;
    std::env::split_paths(&path)
        .flat_map(|folder| spellings(folder.join(name)))
        .find(|file| mopup_os::fs::is_executable(file))
}

/// Windows leaves a program's ending out of its name.
fn spellings(path: PathBuf) -> impl Iterator<Item = PathBuf> {
    let endings: &[&str] = if paths::IS_WINDOWS { &["exe", "cmd", "bat", ""] } else { &[""] };
    endings.iter().map(move |ending| path.with_added_extension(ending))
}

/// The sound executable that a hook's first word names in `project`.
pub fn locate_program(context: &Context, project: &Path, word: &str) -> Option<PathBuf> {
    let resolver = Resolver::new(context, project);
    let (path, flaw) = resolver.program(&resolver.expand(word)?);
    flaw.is_none().then_some(path)
}

pub(super) struct Resolver<'a> {
    context: &'a Context,
    project: &'a Path,
    folder: PathBuf,
    flaws: Vec<(PathBuf, Flaw)>,
}

impl<'a> Resolver<'a> {
    pub fn new(context: &'a Context, project: &'a Path) -> Self {
        Self { context, project, folder: project.to_owned(), flaws: Vec::new() }
    }

    /// With `args` the command is one program, and no shell reads it.
    pub fn flaws(mut self, command: &str, args: Option<Vec<String>>) -> Vec<(PathBuf, Flaw)> {
        match args {
            Some(args) => self.command(&[vec![command.to_owned()], args].concat()),
            None => self.line(command),
        };
        self.flaws
    }

    /// `None` once the rest cannot be judged.
    fn line(&mut self, line: &str) -> Option<()> {
        // On Windows a backslash is more likely part of a path than an escape.
        let line = line.replace(std::path::MAIN_SEPARATOR, "/");
        let mut words = Vec::new();
        for word in shell_words::split(&line).ok()? {
            match word.strip_suffix(';').filter(|bare| !bare.is_empty()) {
                Some(bare) => words.extend([bare.to_owned(), ";".into()]),
                None => words.push(word),
            }
        }
        for command in words.split(|word| SEPARATORS.contains(&word.as_str())) {
            if command.first().is_some_and(|word| word.contains(['|', '&', ';', '<', '>', '('])) {
                return None;
            }
            self.command(command)?;
            if command.iter().any(|word| word.contains("$(") || word.starts_with("<<")) {
                return None;
            }
        }
        Some(())
    }

    fn command(&mut self, words: &[String]) -> Option<()> {
        let [first, args @ ..] = words else { return Some(()) };
        if words.iter().any(|word| word.starts_with("PATH=")) || first.starts_with('-') {
            return None;
        }
        if first.split_once('=').is_some_and(|(name, _)| !name.contains('/')) {
            return self.command(args);
        }
        let program = self.expand(first)?;
        let name = Path::new(&program).file_name().and_then(|name| name.to_str()).unwrap_or(".");
        // "python3.12", "node.exe".
        let name =
            name.trim_end_matches(".exe").trim_end_matches(|c: char| c.is_numeric() || c == '.');
        match program.as_str() {
            word if BUILTINS.contains(&word) => return Some(()),
            word if GIVE_UP_AT.contains(&word) => return None,
            "cd" => {
                self.folder = self.folder.join(self.expand(args.first()?)?);
                return self.folder.is_dir().then_some(());
            }
            "." | "source" => return self.script(args.first()?).and(None),
            _ if WRAPPERS.contains(&name) => return self.command(args),
            _ => {}
        }
        let (path, flaw) = self.program(&program);
        self.flaws.extend(flaw.map(|flaw| (path, flaw)));
        let is_shell = SHELLS.contains(&name);
        match args {
            [flags, line, ..] if is_shell && flags.starts_with('-') && flags.ends_with('c') => {
                // A login shell has a PATH of its own.
                if flags.contains('l') { None } else { self.line(line) }
            }
            [script, ..] if (is_shell || name == "python") && !script.starts_with(['-', '<']) => {
                self.script(script)
            }
            _ if is_shell || INTERPRETERS.contains(&name) => {
                let is_script = |word: &&String| {
                    let ending = word.rsplit_once('.').map(|(_, ending)| ending);
                    !word.starts_with('-') && ending.is_some_and(|it| SCRIPT_ENDINGS.contains(&it))
                };
                let ends_search = |word: &String| {
                    !is_shell && NO_SCRIPT.iter().any(|flag| word.split('=').next() == Some(flag))
                };
                let script = args.iter().take_while(|word| !ends_search(word)).find(is_script);
                script.map_or(Some(()), |script| self.script(script))
            }
            _ => Some(()),
        }
    }

    fn program(&self, word: &str) -> (PathBuf, Option<Flaw>) {
        let path = if word.contains(std::path::is_separator) {
            let path = self.absolute(word);
            spellings(path.clone()).find(|file| file.is_file()).unwrap_or(path)
        } else {
            let Some(path) = on_path(word) else { return (word.into(), Some(Flaw::NotOnPath)) };
            path
        };
        let is_inert = || (!mopup_os::fs::is_executable(&path)).then_some(Flaw::NotExecutable);
        let flaw = content_flaw(&path).or_else(is_inert);
        (path, flaw)
    }

    fn script(&mut self, word: &str) -> Option<()> {
        let path = self.absolute(&self.expand(word).filter(|word| !word.contains("://"))?);
        // Python and Node also run a folder.
        self.flaws.extend(content_flaw(&path).filter(|_| !path.is_dir()).map(|flaw| (path, flaw)));
        Some(())
    }

    fn absolute(&self, word: &str) -> PathBuf {
        self.folder.join(mopup_os::path::native(Path::new(word))).components().collect()
    }

    /// `None` if the word holds something that only the hook's shell can know.
    fn expand(&self, word: &str) -> Option<String> {
        let home = self.context.dirs.home.to_str()?;
        let (mut expanded, mut rest) = match word.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => (home.to_owned(), rest),
            Some(_) => return None,
            None => (String::new(), word),
        };
        while let Some((before, after)) = rest.split_once('$') {
            let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
            let (name, after) = match after.strip_prefix('{') {
                Some(inside) => inside.split_once('}')?,
                None => after.split_at(after.find(|c| !is_in_name(c)).unwrap_or(after.len())),
            };
            let value = match name.split_once(":-").map_or(name, |(name, _default)| name) {
                crate::protocol::CLAUDE_PROJECT => self.project.to_str()?.to_owned(),
                "CLAUDE_CONFIG_DIR" => env::text("CLAUDE_CONFIG_DIR")?,
                "HOME" => home.to_owned(),
                _ => return None,
            };
            expanded.extend([before, &value]);
            rest = after;
        }
        (!word.contains(['`', '*', '?', '%'])).then(|| expanded + rest)
    }
}

fn content_flaw(path: &Path) -> Option<Flaw> {
    match path.metadata() {
        Ok(file) if file.is_file() => (file.len() == 0).then_some(Flaw::Empty),
        _ => Some(Flaw::Missing),
    }
}
