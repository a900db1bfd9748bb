//! Puts `mopup pre-commit` into a repository's pre-commit hook, and takes it out again.
//!
//! A shell script gets one more line and stays where it is, since hook managers go by its name and
//! folder. Any other hook is renamed, and run by a short script that takes its place.

use std::fs;
use std::path::{Path, PathBuf};

use mopup_base::text::quote_path;
use mopup_base::{paths, store};
use mopup_core::{Context, IoResultExt, Result, background, bail};
use mopup_git::{self as git, Checkout};

use crate::record::{self, Record};
use crate::{Setup, file};

const MARK: &str = " # added by mopup; `mopup pre-commit --remove` takes it out";
const EARLIER: &str = "pre-commit.before-mopup";
const WRAPPER: &str = "#!/bin/sh\nearlier=$(dirname -- \"$0\")/pre-commit.before-mopup\n[ ! -x \"$earlier\" ] || exec \"$earlier\" \"$@\"\n";

/// Signs of a hook that may go by its own name, which renaming would change.
const READS_OWN_NAME: &[&str] = &["basename", "${0#", "argv[0]", "argv[1]", "PROGRAM_NAME"];

/// The file that git runs, wherever `core.hooksPath` puts it.
pub fn path(checkout: &Checkout) -> Result<PathBuf> {
    let folder = git::git(&checkout.root).args(["rev-parse", "--git-path", "hooks"]).text()?;
    Ok(paths::resolve(&checkout.root.join(folder)).join("pre-commit"))
}

/// The hooks that mopup was put into and that no longer run it, in repositories that are still there.
pub fn lost(context: &Context) -> Result<Vec<PathBuf>> {
    let (mut hooks, own) =
        (record::paths(&Record::load(context.store())?.git_hooks), [line(false)?, line(true)?]);
    let runs_mopup =
        |hook: &Path| own_text(hook).is_some_and(|text| own.iter().any(|line| text.contains(line)));
    hooks.retain(|hook| hook.parent().is_some_and(Path::exists) && !runs_mopup(hook));
    Ok(hooks)
}

fn own_text(hook: &Path) -> Option<String> {
    file::read(hook).ok()?.filter(|text| !hook.is_symlink() && text.contains(MARK))
}

/// Only a refusal, which is exit code 1, stops the commit: a missing `mopup` does not.
fn line(is_shared: bool) -> Result<String> {
    let call = match is_shared {
        true => "! command -v mopup >/dev/null || mopup".into(),
        false => {
            shell_words::quote(&background::executable("mopup")?.to_string_lossy()).into_owned()
        }
    };
    if call.contains('\n') {
        bail!("mopup's path has a line break; install it elsewhere");
    }
    Ok(format!("{call} pre-commit || [ $? -ne 1 ] || exit 1{MARK}\n"))
}

fn without_line(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.contains(MARK)).collect()
}

/// `None` if it is no shell script.
fn with_line(script: &str, line: &str) -> Option<String> {
    let script = without_line(script);
    let (first, rest) = script.split_once('\n')?;
    let mut programs = first.strip_prefix("#!")?.split([' ', '\t', '/']);
    programs
        .any(|name| mopup_shell::BOURNE_SHELLS.contains(&name))
        .then(|| format!("{first}\n{line}{rest}"))
}

/// Whether the hook lies among a repository's files, where it may be committed.
fn is_shared(hook: &Path) -> Result<bool> {
    let checkout = hook.parent().and_then(Checkout::containing);
    let Some(checkout) = checkout.filter(|it| !hook.starts_with(&it.common_dir)) else {
        return Ok(false);
    };
    let relative = hook.strip_prefix(&checkout.root).unwrap_or(hook);
    Ok(git::ignored(&checkout.root, &[relative])?.is_empty())
}

fn write(hook: &Path, text: &str, is_new: bool) -> Result<()> {
    let draft = file::draft(hook, text.as_bytes()).cannot("write", hook)?;
    if is_new {
        mopup_os::fs::set_executable(draft.path(), true).cannot("write", hook)?;
    }
    file::put_in_place(draft, hook).cannot("replace", hook)
}

impl Setup<'_> {
    /// Returns the hook's path.
    pub fn install_git_hook(&mut self, checkout: &Checkout) -> Result<PathBuf> {
        let hook = path(checkout)?;
        let (earlier, is_shared) = (hook.with_file_name(EARLIER), is_shared(&hook)?);
        let (line, exists) = (line(is_shared)?, hook.symlink_metadata().is_ok());
        let bytes =
            if hook.is_file() { store::read_bytes(&hook)? } else { None }.unwrap_or_default();
        let is_editable = !hook.is_symlink() && mopup_os::fs::is_executable(&hook);
        let edited = str::from_utf8(&bytes)
            .ok()
            .filter(|_| is_editable)
            .and_then(|text| with_line(text, &line));

        let text = String::from_utf8_lossy(&bytes);
        let must_move = exists && edited.is_none();
        let obstacle = if !hook.is_symlink()
            && fs::metadata(&hook).is_ok_and(|it| it.permissions().readonly())
        {
            Some("is read-only".to_owned())
        } else if must_move && earlier.symlink_metadata().is_ok() {
            Some(format!("would have to be renamed, and {EARLIER} exists"))
        } else if must_move && is_shared {
            Some("would have to be renamed, and is one of the repository's files".into())
        } else if must_move && READS_OWN_NAME.iter().any(|sign| text.contains(sign)) {
            Some("would have to be renamed, and seems to go by its name".into())
        } else {
            None
        };
        if let Some(obstacle) = obstacle {
            bail!(
                "{} {obstacle}. Nothing was changed. Have it run `mopup pre-commit`, and fail if that exits with 1",
                quote_path(&hook)
            );
        }

        self.record.git_hooks.insert(paths::encode(&hook));
        self.note_missing_folders(hook.parent().unwrap_or(&hook));
        self.commit().map_err(|unwritable| unwritable.error)?;
        if must_move {
            file::rename(&hook, &earlier)?;
        }
        let is_new = edited.is_none();
        let written =
            write(&hook, &edited.or_else(|| with_line(WRAPPER, &line)).unwrap_or_default(), is_new);
        if written.is_err() && must_move {
            file::rename(&earlier, &hook)?;
        }
        if is_shared {
            self.context.warn(format!(
                "{} may be committed, so it looks for mopup on PATH and does nothing without it",
                quote_path(&hook)
            ));
        }
        written.map(|()| hook)
    }

    /// Returns whether mopup was in it.
    pub fn remove_git_hook(&mut self, hook: &Path) -> Result<bool> {
        let rest = own_text(hook).map(|text| without_line(&text));
        if self.is_rehearsal() {
            return Ok(rest.is_some());
        }
        let earlier = hook.with_file_name(EARLIER);
        match rest.as_deref() {
            Some(WRAPPER) if earlier.symlink_metadata().is_ok() => {
                file::rename(&earlier, hook)?;
            }
            Some(WRAPPER) => file::remove(hook)?,
            Some(rest) => write(hook, rest, false)?,
            None => {}
        }
        self.remove_emptied_folders([hook].into_iter());
        self.record.git_hooks.remove(&paths::encode(hook));
        self.commit().map_err(|unwritable| unwritable.error)?;
        Ok(rest.is_some())
    }
}
