//! `mopup worktree`.

pub mod land;
mod list;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Subcommand;
use mopup_base::text::{quote, quote_path};
use mopup_cleanup::sweep::{self, Ask, Examined, Repository, Verdict, Work};
use mopup_core::config::Policy;
use mopup_core::protocol::Writer;
use mopup_core::worktrees::{self, Base};
use mopup_core::{Context, Result, bail, ledger};

use crate::here::current_dir;
use crate::output::each;

#[derive(Subcommand)]
pub enum Command {
    /// Make and register a worktree, and print its path
    #[command(after_help = "Example:\n  cd \"$(mopup worktree new api)\"")]
    New {
        name: String,
    },
    #[command(visible_alias = "ls")]
    List(list::Args),
    /// Declare a one-off clone disposable, so that it is swept like a worktree
    #[command(after_help = "Example:\n  mopup worktree register /tmp/try-upgrade")]
    Register {
        path: PathBuf,
    },
    /// Mark worktrees finished, so that the next pass sweeps them if that loses nothing
    #[command(after_help = "Example:\n  mopup worktree finish api")]
    Finish {
        /// Names, paths or branches of worktrees [default: the one you are in]
        #[arg(value_name = "NAME")]
        names: Vec<PathBuf>,
    },
    Land(land::Args),
    /// Save all that a worktree or branch holds, then remove it
    #[command(after_help = "Example:\n  mopup worktree abandon spike")]
    Abandon {
        /// Names, paths or branches
        #[arg(value_name = "NAME", required = true)]
        names: Vec<PathBuf>,
    },
    /// Fetches the default branch for the next new worktree. The worktree gate starts this.
    #[command(hide = true)]
    Fetch {
        root: PathBuf,
    },
    /// Answers WorktreeRemove. The worktree gate runs this.
    #[command(hide = true)]
    Release {
        #[arg(long)]
        session: String,
        #[arg(long)]
        agent: Option<String>,
        path: PathBuf,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let here = current_dir()?;
        match self {
            Self::New { name } => new(context, &name)?,
            Self::List(args) => list::run(context, &here, &args)?,
            Self::Register { path } => {
                let root =
                    sweep::register(context, &here.join(path), calling_session(context))?.root;
                say!(
                    "Registered {}. `mopup sweep` removes it once its work is merged.",
                    quote_path(root)
                );
            }
            Self::Finish { names } => {
                return Ok(each(or_current(&names), |name| finish(context, &here, name)));
            }
            Self::Land(args) => return land::run(context, &here, &args),
            Self::Abandon { names } => {
                context.or_warn(sweep::recover(context));
                let found: Vec<_> =
                    names.iter().map(|name| Work::find(context, &here, Some(name))).collect();
                return Ok(each(found, |found| {
                    found.and_then(|(repository, work)| abandon(context, &repository, &work))
                }));
            }
            Self::Fetch { root } => worktrees::fetch_default_branch(&root)?,
            Self::Release { session, agent, path } => {
                sweep::release(context, &path, Writer { session, agent })?
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// The names, or else `None` for the worktree that the command runs in.
pub fn or_current(names: &[PathBuf]) -> impl Iterator<Item = Option<&Path>> {
    names.iter().map(|name| Some(name.as_path())).chain(names.is_empty().then_some(None))
}

/// The session whose shell this is.
fn calling_session(context: &Context) -> Option<Writer> {
    ledger::enclosing_sessions(context).first().map(|id| Writer::main(id))
}

fn new(context: &Context, name: &str) -> Result<()> {
    let checkout = crate::here::require_checkout()?;
    if context.settings_in(&checkout).policy == Policy::OneFolder {
        bail!(
            "this repository's policy is one-folder: work in this checkout, on files of your own"
        );
    }
    let made =
        worktrees::make(context, &checkout, name, Base::Newest, calling_session(context).as_ref())?;
    let _ =
        std::io::stdout().write_all(&[made.root.as_os_str().as_encoded_bytes(), b"\n"].concat());
    Ok(())
}

fn finish(context: &Context, here: &Path, name: Option<&Path>) -> Result<()> {
    let (repository, work) = Work::find(context, here, name)?;
    let label = quote(work.name());
    let Work::Folder(mut folder) = work else {
        bail!("the branch {label} has no worktree");
    };
    folder.mark_finished(context)?;
    match Examined::alone(context, &repository, &folder, None, Ask::None, None)?.verdict {
        Verdict::Remove(_) => {
            say!("Finished {label}. The next pass removes it, or `mopup sweep --yes` now.")
        }
        kept => say!(
            "Finished {label}. It stays for now: {}.",
            kept.explain(&repository.default_name())
        ),
    }
    Ok(())
}

pub fn abandon(context: &Context, repository: &Repository, work: &Work) -> Result<()> {
    let rescue = sweep::abandon(context, repository, work)?;
    say!("Abandoned {}. `mopup restore {rescue}` brings it back.", quote(work.name()));
    mopup_cleanup::review::refresh_survey(context, &repository.common_dir);
    Ok(())
}
