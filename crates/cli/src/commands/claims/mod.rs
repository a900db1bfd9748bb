//! `mopup claims`.

pub mod machines;

use std::path::PathBuf;

use machines::Machines;
use mopup_base::paths;
use mopup_base::text::{clean, count};
use mopup_base::time::{Timestamp, rough};
use mopup_core::claims::{Hold, Mark, Posted};
use mopup_core::{Context, Result, claims};
use serde_json::{Value, json};

use crate::output;

const MOST_FILES: usize = 10;

/// Show who is working on which files, in every repository
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup claims --json")]
pub struct Args {
    /// Print JSON, with every file
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let mut posted = claims::all(context)?;
    posted.retain(|Posted { claim, party, .. }| {
        party.standing.is_live() && (!claim.has_expired() || claim.live_holds().next().is_some())
    });
    posted.sort_by_key(|it| (it.claim.root.clone(), it.claim.since));
    let others = context.or_warn(Machines::fetch(context)).flatten();
    if args.json {
        let mut report = json!({"claims": posted.iter().map(to_json).collect::<Vec<_>>()});
        if let Some(view) = &others {
            report["machines"] = json!(view);
        }
        return output::json(&report);
    }
    if posted.is_empty() {
        say!("Nobody has a claim{}.", if others.is_some() { " on this machine" } else { "" });
    }
    for in_checkout in posted.chunk_by(|one, other| one.claim.root == other.claim.root) {
        let root = &in_checkout[0].claim.root;
        let title = match root.as_os_str().is_empty() {
            true => "Outside any repository".into(),
            false => output::short_path(context, root),
        };
        say!("{}", console::style(title).bold());
        in_checkout.iter().for_each(print);
    }
    if let Some(view) = &others {
        say!();
        view.print(context);
    }
    Ok(())
}

fn print(Posted { claim, party, .. }: &Posted) {
    say!("  {}, since {}", party.label(), claim.since.ago());
    claim.live_holds().for_each(print_hold);
    let row = |(path, mark): (PathBuf, Mark)| {
        (clean(&path.to_string_lossy()), if mark.inferred { "changed" } else { "written" }, mark.at)
    };
    let files = claim.files.latest_first().into_iter().filter(|_| !claim.has_expired());
    print_files(files.map(row).collect());
}

pub fn print_hold(hold: &Hold) {
    let kind = if hold.exclusive { "exclusive" } else { "claimed" };
    let left = rough(hold.expires.since(Timestamp::now()));
    say!("    {}  ({kind}, {left} left)", clean(&hold.to_string()));
}

pub fn print_files(files: Vec<(String, &str, Timestamp)>) {
    for (path, verb, at) in files.iter().take(MOST_FILES) {
        say!("    {path}  ({verb} {})", at.ago());
    }
    if files.len() > MOST_FILES {
        say!("    and {}", count(files.len() - MOST_FILES, "older file"));
    }
}

fn to_json(Posted { claim, party, .. }: &Posted) -> Value {
    let files = claim.files.latest_first().into_iter().filter(|_| !claim.has_expired());
    let files = files.map(|(path, mark)| json!({"path": paths::encode(&path), "at": mark.at, "inferred": mark.inferred}));
    let holds = claim.live_holds().map(hold_to_json);
    json!({
        "session": party.writer.session,
        "agent": party.writer.agent,
        "name": party.name,
        "standing": party.standing,
        "checkout": Some(paths::encode(&claim.root)).filter(|root| !root.is_empty()),
        "since": claim.since,
        "expires": claim.expires,
        "files": files.collect::<Vec<_>>(),
        "holds": holds.collect::<Vec<_>>(),
    })
}

pub fn hold_to_json(hold: &Hold) -> Value {
    json!({"pattern": hold.to_string(), "exclusive": hold.exclusive, "expires": hold.expires})
}
