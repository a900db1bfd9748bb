//! `mopup man`: manual pages, from the same definitions as `--help`.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use mopup_core::{IoResultExt, Result};

/// Write a manual page for each command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup man ~/.local/share/man/man1")]
pub struct Args {
    /// The folder for the pages, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: &Args, definition: clap::Command) -> Result<ExitCode> {
    fs::create_dir_all(&args.folder)
        .and_then(|()| clap_mangen::generate_to(definition, &args.folder))
        .cannot("write manual pages in", &args.folder)?;
    Ok(ExitCode::SUCCESS)
}
