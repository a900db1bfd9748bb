//! `mopup pull`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use mopup_base::paths;
use mopup_base::text::{count, list_paths, quote, quote_path};
use mopup_cleanup::pull::{self, Outcome};
use mopup_core::{Context, Result};
use serde_json::json;

use crate::{here, lookback, output};

/// Bring the branch up to date under everyone's uncommitted lines, with no stash
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup pull && git push")]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let checkout = here::require_checkout()?;
    let (outcome, root) = (pull::run(context, &checkout)?, &checkout.root);
    let Outcome { upstream, incoming, rebased, commit, files, merged, conflicts, .. } = &outcome;
    if args.json {
        let path = |file: &PathBuf| paths::encode(&root.join(file));
        let conflicts = conflicts.iter().map(|(file, writers)| {
            let sessions: Vec<_> =
                writers.iter().map(|it| it.as_ref().map(|it| &it.session)).collect();
            json!({"path": path(file), "sessions": sessions, "committed": outcome.is_in_commits})
        });
        output::json(&json!({
            "upstream": upstream,
            "incoming": incoming,
            "rebased": rebased,
            "commit": commit,
            "files": Vec::from_iter(files.iter().map(path)),
            "merged": Vec::from_iter(merged.iter().map(path)),
            "conflicts": Vec::from_iter(conflicts),
        }))?;
    } else if !conflicts.is_empty() {
        refuse(context, root, &outcome);
    } else if *incoming == 0 {
        say!("Already up to date with {}.", quote(upstream));
    } else {
        let on_top =
            (*rebased > 0).then(|| format!(", and put {} on top", count(*rebased, "local commit")));
        let on_top = on_top.or(outcome
            .has_merged
            .then(|| ", by a merge, since the local commits hold one".into()));
        let (commits, files) = (count(*incoming, "commit"), count(files.len(), "file"));
        say!(
            "Pulled {commits} from {}{}. {files} changed.",
            quote(upstream),
            on_top.unwrap_or_default()
        );
        if outcome.has_submodules {
            say!("A submodule has moved; `git submodule update --init` follows it.");
        }
        if !merged.is_empty() {
            say!("Merged under the uncommitted lines in {}.", list_paths(merged, 8));
        }
    }
    Ok(output::exit_code(!conflicts.is_empty()))
}

fn refuse(
    context: &Context,
    root: &Path,
    Outcome { upstream, conflicts, is_in_commits, ignored, .. }: &Outcome,
) {
    let what = if *is_in_commits { "local commits" } else { "uncommitted work" };
    for (file, writers) in conflicts {
        let names = lookback::owners(context, writers);
        output::error(&format!(
            "{} conflicts in {} with the {what} of {names}",
            quote(upstream),
            quote_path(file)
        ));
    }
    if !ignored.is_empty() {
        let aside = |file: &PathBuf| {
            let [from, to] = [file, &file.with_added_extension("local")]
                .map(|it| lookback::word(context, root, it));
            format!("mv -n -- {from} {to} && ")
        };
        let aside: String = ignored.iter().take(20).map(aside).collect();
        return output::aside(format!(
            "Nothing was changed. git ignores some of them here, and would overwrite those. To keep them under another name, run `{aside}mopup pull`."
        ));
    }
    let merge = "`git pull --no-rebase --no-autostash` merges instead, and leaves the conflict in the file for you to resolve and commit";
    output::aside(match is_in_commits {
        true => format!(
            "Nothing was changed. Once the incoming files have no uncommitted lines, {merge}."
        ),
        false => format!(
            "Nothing was changed. Have each of them commit its lines in those files with `mopup commit -m MESSAGE`. Then {merge}."
        ),
    });
}
