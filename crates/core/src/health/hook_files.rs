//! Finds the files that a hook's command needs, without running it. What cannot be told from the
//! text is left alone.

use std::path::{Path, PathBuf};

use mopup_base::env;
use mopup_shell::{Invocation, is_shell};

use crate::Context;
use crate::commands::Machine;
use crate::protocol::CLAUDE_PROJECT;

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

/// The sound executable that a hook's first word names in `project`.
pub fn locate_program(context: &Context, project: &Path, word: &str) -> Option<PathBuf> {
    let (path, flaw) = program(invocations(context, project, word, Some(&[])).first()?)?;
    flaw.is_none().then_some(path)
}

/// With `args` the command is one program, and no shell reads it.
pub(super) fn flaws(
    context: &Context,
    project: &Path,
    command: &str,
    args: Option<&[String]>,
) -> Vec<(PathBuf, Flaw)> {
    let runs = invocations(context, project, command, args);
    let files = runs.iter().take_while(|run| run.folder.is_dir()).flat_map(|run| {
        // Python and Node also run a folder.
        let script = script(run).map(|word| absolute(run, word)).filter(|path| !path.is_dir());
        program(run).into_iter().chain(script.map(|path| (path.clone(), content_flaw(&path))))
    });
    files.filter_map(|(path, flaw)| Some((path, flaw?))).collect()
}

fn invocations(
    context: &Context,
    project: &Path,
    command: &str,
    args: Option<&[String]>,
) -> Vec<Invocation> {
    // On Windows a backslash is more likely part of a path than an escape.
    let with_slashes = |text: &str| text.replace(std::path::MAIN_SEPARATOR, "/");
    // The client fills in its variables even where no shell does.
    let quoted = |word: &str| {
        let word = word
            .strip_prefix("~/")
            .map_or(with_slashes(word), |rest| format!("$HOME/{}", with_slashes(rest)));
        format!("\"{}\" ", word.replace('\\', r"\\").replace('"', "\\\"").replace('`', r"\`"))
    };
    let line = match args {
        Some(args) => {
            [command].into_iter().chain(args.iter().map(String::as_str)).map(quoted).collect()
        }
        None => with_slashes(command),
    };
    let variables = &[
        (CLAUDE_PROJECT, project.to_str().map(with_slashes)),
        ("CLAUDE_CONFIG_DIR", env::text("CLAUDE_CONFIG_DIR")),
    ];
    mopup_shell::invocations(&line, &Machine { cwd: project, context, variables })
}

/// The word at `place`, unless only the hook's shell can know what it stands for.
fn word(run: &Invocation, place: usize) -> Option<&str> {
    run.argv
        .get(place)?
        .as_deref()
        .filter(|word| !word.contains(['*', '?', '%']) && !word.contains("://"))
}

fn program(run: &Invocation) -> Option<(PathBuf, Option<Flaw>)> {
    let word = word(run, 0).filter(|word| *word != "source")?;
    let named = word.contains(std::path::is_separator).then(|| absolute(run, word));
    let found =
        which::which_in(named.as_deref().unwrap_or(word.as_ref()), env::text("PATH"), &run.folder);
    let Some(path) = found.ok().or(named) else {
        return Some((word.into(), Some(Flaw::NotOnPath)));
    };
    let is_inert = || (!mopup_os::fs::is_executable(&path)).then_some(Flaw::NotExecutable);
    let flaw = content_flaw(&path).or_else(is_inert);
    Some((path, flaw))
}

/// The file that an interpreter is given to run.
fn script(run: &Invocation) -> Option<&str> {
    let name = Path::new(word(run, 0)?).file_name()?.to_str()?;
    // "python3.12", "node.exe".
    let name = name.trim_end_matches(".exe").trim_end_matches(|c: char| c.is_numeric() || c == '.');
    let first = word(run, 1).filter(|word| !word.starts_with('-'));
    if first.is_some() && (is_shell(name) || ["python", "source"].contains(&name)) {
        return first;
    }
    let ends_search = |word: &str| match is_shell(name) {
        true => word.starts_with('-') && word.ends_with('c'),
        false => {
            !INTERPRETERS.contains(&name)
                || NO_SCRIPT.iter().any(|flag| word.split('=').next() == Some(flag))
        }
    };
    let is_script = |word: &&str| {
        !word.starts_with('-')
            && word.rsplit_once('.').is_some_and(|(_, it)| SCRIPT_ENDINGS.contains(&it))
    };
    (1..).map_while(|place| word(run, place)).take_while(|word| !ends_search(word)).find(is_script)
}

fn absolute(run: &Invocation, word: &str) -> PathBuf {
    mopup_os::path::native(&run.folder)
        .join(mopup_os::path::native(Path::new(word)))
        .components()
        .collect()
}

fn content_flaw(path: &Path) -> Option<Flaw> {
    match path.metadata() {
        Ok(file) if file.is_file() => (file.len() == 0).then_some(Flaw::Empty),
        _ => Some(Flaw::Missing),
    }
}
