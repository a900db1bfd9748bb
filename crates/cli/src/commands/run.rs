//! `mopup run`.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::NonEmptyStringValueParser;
use mopup_base::program::Program;
use mopup_base::text::quote_path;
use mopup_cleanup::pass;
use mopup_cleanup::run::Run;
use mopup_core::claims::manual::Wanted;
use mopup_core::protocol::{Product, RUN_SESSION};
use mopup_core::{Context, Result};

use crate::output;

// As `env` and `timeout` have them, since every other code is the program's.
const NOT_CLAIMED: u8 = 125;
const NOT_RUNNABLE: u8 = 126;
const NOT_FOUND: u8 = 127;

/// Give any program a session: a claim while it runs, and clean-up when it ends
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup run --claim 'migrations/**' --exclusive -- aider")]
pub struct Args {
    /// A file, folder or glob to claim while it runs, besides what changes meanwhile
    #[arg(long, value_name = "PATH|GLOB")]
    claim: Vec<PathBuf>,
    /// Stop others from writing those every time, not just once
    #[arg(long, requires = "claim")]
    exclusive: bool,
    /// What to call the session [default: the program's name]
    #[arg(long, value_parser = NonEmptyStringValueParser::new())]
    name: Option<String>,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

/// Returns only if the program was not started.
pub fn run(args: &Args) -> ExitCode {
    let mut program = Program::new(&args.command[0]).args(&args.command[1..]);
    match begin(args) {
        Ok(run) => program = program.env(RUN_SESSION, run.writer.session),
        // A fault of ours stops nothing, unless the program counts on a claim.
        Err(error) if args.claim.is_empty() => {
            output::warning(format!("it runs without a session: {error}"));
        }
        Err(error) => {
            output::error(&error);
            return ExitCode::from(NOT_CLAIMED);
        }
    }
    let error = program.hand_over();
    output::error(&format!("cannot run {}: {error}", quote_path(&args.command[0])));
    ExitCode::from(if error.kind() == ErrorKind::NotFound { NOT_FOUND } else { NOT_RUNNABLE })
}

fn begin(args: &Args) -> Result<Run> {
    let (context, cwd) = (Context::from_env()?.under(Product::Run), crate::here::current_dir()?);
    let parse = |path: &PathBuf| Wanted::parse(&context, &cwd, path, args.exclusive, None);
    let wanted = args.claim.iter().map(parse).collect::<Result<Vec<_>>>()?;
    let program = Path::new(&args.command[0]).file_name().unwrap_or_default().to_string_lossy();
    let name = args.name.as_deref().unwrap_or(&program);
    let run = mopup_board::claim(&context, &wanted, || Run::begin(&context, name, &cwd, &wanted));
    context.settings_problems().iter().for_each(output::warning);
    context.take_warnings().iter().for_each(output::warning);
    run
}

/// Nobody reads its output, so its faults go to the journal.
pub fn watch(session: &str) -> Result<ExitCode> {
    let log_warnings = |context: &Context| output::log_warnings(context, Some(session));
    let context = Context::from_env()?.under(Product::Run);
    context.or_warn(Run::load(&context, session).and_then(|run| run.watch(&context)));
    context.or_warn(pass::run_until_settled(None, |context, _| log_warnings(context)));
    log_warnings(&context);
    Ok(ExitCode::SUCCESS)
}
