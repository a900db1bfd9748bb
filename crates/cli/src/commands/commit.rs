//! `mopup commit`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::NonEmptyStringValueParser;
use mopup_base::paths;
use mopup_base::text::{count, list_paths, quote, quote_path, shell_word};
use mopup_cleanup::commit::{self, Outcome, Request, Whose};
use mopup_core::protocol::Writer;
use mopup_core::{Context, Error, Result, history};
use serde_json::json;

use crate::{here, lookback, output};

const MOST_NAMED: usize = 20;

/// Commit your own lines alone, also within a file that others are changing
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mopup commit -m \"Add the login route\"\n  mopup commit --session 6a439f0e --dry-run src/"
)]
pub struct Args {
    /// Files or folders [default: this checkout]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The message; each further one is a paragraph
    #[arg(short, long, allow_hyphen_values = true, required_unless_present = "dry_run")]
    message: Vec<String>,
    /// Whose lines; NAME/AGENT is one subagent. May be repeated [default: the caller's]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    session: Vec<String>,
    /// Print the patch, and commit nothing
    #[arg(long)]
    dry_run: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let (checkout, folder, message) =
        (here::require_checkout()?, here::current_dir()?, args.message.join("\n\n"));
    if !args.dry_run && message.trim().is_empty() {
        return Err(Error::Usage("the message is empty".into()));
    }
    let resolve = |path: &PathBuf| {
        let path = paths::seen_from(&folder, path);
        if path.is_symlink() { paths::resolve_parent(&path) } else { paths::resolve(&path) }
    };
    let within: Vec<_> = args.paths.iter().map(resolve).collect();
    let candidates = candidates(context, &args.session)?;
    let request =
        Request { candidates, within: &within, message: (!args.dry_run).then_some(&message) };
    let outcome = commit::run(context, &checkout, &request)?;
    if outcome.commit.is_some() {
        for writer in &outcome.whose.0 {
            let what = format!("committed your lines in {}", list_paths(&outcome.files, 8));
            context.or_warn(history::tell_if_another(context, writer, &what));
        }
    }
    match args.json {
        true => print_json(&checkout.root, &outcome, args.dry_run)?,
        false if !outcome.shares.tangled.is_empty() => {
            refuse(context, &checkout.root, &outcome, args)
        }
        false => print(context, &outcome, args.dry_run),
    }
    Ok(output::exit_code(outcome.files.is_empty()))
}

fn candidates(context: &Context, names: &[String]) -> Result<Vec<Whose>> {
    if names.is_empty() {
        let callers: Vec<_> =
            history::callers(context).into_iter().map(|it| Whose(vec![it])).collect();
        return Ok(if callers.is_empty() { vec![Whose(Vec::new())] } else { callers });
    }
    let changes = history::open(context).changes(&[])?;
    let writers = names.iter().map(|name| lookback::writer_named(context, name, &changes));
    Ok(vec![Whose(writers.collect::<Result<_>>()?)])
}

fn print(
    context: &Context,
    Outcome { whose, shares, branch, commit, files, patch }: &Outcome,
    is_dry: bool,
) {
    let who = lookback::owners(context, &whose.0.iter().cloned().map(Some).collect());
    if files.is_empty() {
        let others = (!shares.left.is_empty()).then(|| {
            format!(
                " What is uncommitted is in {}; `mopup diff --all` shows whose that is.",
                list_paths(&shares.left, 8)
            )
        });
        return output::error(&format!(
            "there is nothing of {who} to commit.{}",
            others.unwrap_or_default()
        ));
    }
    // A dry run's stdout is the patch alone.
    let say = |line: String| if is_dry { output::aside(line) } else { say!("{line}") };
    lookback::print(patch, true);
    let (amount, names) = (count(files.len(), "file"), list_paths(files, MOST_NAMED));
    let branch = branch.as_deref().map_or("a detached HEAD".into(), quote);
    say(match commit {
        Some(commit) => format!(
            "Committed {commit:.12} on {branch}, with the lines of {who} in {amount}: {names}"
        ),
        None => format!("This would commit the lines of {who} in {amount} on {branch}: {names}"),
    });
    for (file, lines) in shares.inferred.iter().take(MOST_NAMED) {
        let runs =
            lines.chunk_by(|one, next| one + 1 == *next).take(MOST_NAMED).map(|run| match run {
                [first, .., last] => format!("{first}-{last}"),
                _ => run[0].to_string(),
            });
        let runs = Vec::from_iter(runs).join(", ");
        let lines = if runs.is_empty() { runs } else { format!(", line {runs}") };
        say(format!("  inferred, as it changed while a command ran: {}{lines}", quote_path(file)));
    }
    if shares.inferred.len() > MOST_NAMED {
        say(format!(
            "  inferred too: {}; --json names them",
            count(shares.inferred.len() - MOST_NAMED, "more file")
        ));
    }
    if !shares.left.is_empty() {
        say(format!("Still uncommitted: {}", list_paths(&shares.left, 8)));
    }
}

fn refuse(context: &Context, root: &Path, Outcome { whose, shares, .. }: &Outcome, args: &Args) {
    for (file, others) in &shares.tangled {
        let others = lookback::owners(context, others);
        output::error(&format!(
            "the lines in {} cannot be parted from the uncommitted work of {others}",
            quote_path(file)
        ));
    }
    let words = |files: Vec<&PathBuf>| {
        Vec::from_iter(files.iter().map(|it| lookback::word(context, root, it))).join(" ")
    };
    let sessions = |all: Vec<&Writer>| {
        String::from_iter(
            all.iter().map(|it| format!(" {}", lookback::session_option(context, it))),
        )
    };
    let is_short = |it: &&String| it.len() <= 72 && !it.contains('\n') && args.message.len() == 1;
    let message = args.message.first().filter(is_short).map_or("MESSAGE".into(), shell_word);
    let mut advice = vec!["Nothing was committed.".to_owned()];
    if shares.files().next().is_some() {
        let named = sessions(whose.0.iter().filter(|_| !args.session.is_empty()).collect());
        advice.push(format!(
            "`mopup commit -m {message}{named} -- {}` commits the rest.",
            words(shares.files().collect())
        ));
    }
    let (others, files): (BTreeSet<_>, _) =
        (shares.tangled.values().flatten().collect(), words(shares.tangled.keys().collect()));
    let together = match others.contains(&None) || whose.0.is_empty() {
        true => format!("git add -- {files} && git commit -m {message} -- {files}"),
        false => format!(
            "mopup commit -m {message}{} -- {files}",
            sessions(whose.0.iter().chain(others.into_iter().flatten()).collect())
        ),
    };
    advice.push(format!(
        "If the user agrees, `{together}` commits their lines too; repeat it if it is stopped once."
    ));
    advice.extend((!shares.is_deadlocked).then(|| "Or wait until they have committed.".into()));
    output::aside(advice.join(" "));
}

fn print_json(
    root: &Path,
    Outcome { shares, branch, commit, files, patch, .. }: &Outcome,
    is_dry: bool,
) -> Result<()> {
    let path = |file: &PathBuf| paths::encode(&root.join(file));
    let refused = shares.tangled.iter().map(|(file, others)| {
        let owners: Vec<_> = others.iter().map(|it| it.as_ref().map(|it| &it.session)).collect();
        json!({"path": path(file), "sessions": owners})
    });
    let inferred =
        shares.inferred.iter().map(|(file, lines)| json!({"path": path(file), "lines": lines}));
    output::json(&json!({
        "dry_run": is_dry,
        "commit": commit,
        "branch": branch,
        "files": Vec::from_iter(files.iter().map(path)),
        "inferred": Vec::from_iter(inferred),
        "refused": Vec::from_iter(refused),
        "left": Vec::from_iter(shares.left.iter().map(path)),
        "patch": is_dry.then(|| String::from_utf8_lossy(patch)),
    }))
}
