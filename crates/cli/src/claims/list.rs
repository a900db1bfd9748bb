//! `mopup claims`.

use clap::Args;
use mopup_core::claims::{self, Posted};
use mopup_core::text::{clean, count};
use mopup_core::time::{Timestamp, rough};
use mopup_core::{Context, Result, paths};
use serde_json::{Value, json};

use crate::output;

const MOST_FILES: usize = 10;

/// Show who is working on which files, in every repository
#[derive(Args)]
#[command(after_help = "Example:\n  mopup claims --json")]
pub struct ClaimsArgs {
    /// Print JSON, with every file
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &ClaimsArgs) -> Result<()> {
    let mut board = claims::all(context)?;
    board.retain(|Posted { claim, party, .. }| {
        party.standing.is_live() && (!claim.has_expired() || claim.live_holds().next().is_some())
    });
    board.sort_by(|one, other| {
        (&one.claim.root, one.claim.since).cmp(&(&other.claim.root, other.claim.since))
    });
    if args.json {
        return output::json(&json!({"claims": board.iter().map(as_json).collect::<Vec<_>>()}));
    }
    if board.is_empty() {
        say!("Nobody has a claim.");
    }
    for in_checkout in board.chunk_by(|one, other| one.claim.root == other.claim.root) {
        let root = &in_checkout[0].claim.root;
        let title = if root.as_os_str().is_empty() {
            "Outside any repository".into()
        } else {
            output::short_path(context, root)
        };
        say!("{}", console::style(title).bold());
        in_checkout.iter().for_each(print);
    }
    Ok(())
}

fn print(Posted { claim, party, .. }: &Posted) {
    say!("  {}, since {}", party.label(), claim.since.ago());
    for hold in claim.live_holds() {
        let (kind, left) = (
            if hold.exclusive { "exclusive" } else { "claimed" },
            rough(hold.expires.since(Timestamp::now())),
        );
        say!("    {}  ({kind}, {left} left)", clean(&hold.to_string()));
    }
    let files = if claim.has_expired() { Vec::new() } else { claim.written() };
    for (path, mark) in files.iter().take(MOST_FILES) {
        say!(
            "    {}  ({} {})",
            clean(&path.to_string_lossy()),
            if mark.inferred { "changed" } else { "written" },
            mark.at.ago()
        );
    }
    if files.len() > MOST_FILES {
        say!("    and {}", count(files.len() - MOST_FILES, "older file"));
    }
}

fn as_json(Posted { claim, party, .. }: &Posted) -> Value {
    let files = claim.written().into_iter().filter(|_| !claim.has_expired());
    let files = files.map(|(path, mark)| json!({"path": paths::encode(&path), "at": mark.at, "inferred": mark.inferred}));
    let holds = claim.live_holds().map(|hold| json!({"pattern": hold.to_string(), "exclusive": hold.exclusive, "expires": hold.expires}));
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
