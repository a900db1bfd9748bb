//! `mopup explain`, for a path or a process.

mod process;

use std::path::PathBuf;

use console::style;
use mopup_base::paths;
use mopup_base::text::{clean, count, quote, quote_path};
use mopup_base::time::{Timestamp, rough};
use mopup_board::Presence;
use mopup_core::claims::{File, Hold, Posted, Touch, Touched};
use mopup_core::collisions::{Effect, rehearse_write};
use mopup_core::protocol::Denial;
use mopup_core::remote::{fold, fold_hold};
use mopup_core::{Context, Error, Result, policy};
use serde::Serialize;
use serde_json::json;

use crate::output::short_path;
use crate::{output, prose};

/// Say who claims a file and what the gate would answer, why a process is ended or kept, or whose a port is
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mopup explain src/lib.rs\n  mopup explain 4242\n  mopup explain :3000"
)]
pub struct Args {
    /// A number is a pid; write ./42 for a file of that name
    #[arg(value_name = "PID|PATH|:PORT", value_hint = clap::ValueHint::AnyPath)]
    subject: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum How {
    Exclusive,
    Claimed,
    Wrote,
    Writing,
    Inferred,
    WroteInside,
}

#[derive(Serialize)]
struct Claimant {
    /// Only for another machine, of whose writers neither standing nor checkout is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    machine: Option<String>,
    session: String,
    agent: Option<String>,
    name: Option<String>,
    standing: Option<mopup_core::ledger::Standing>,
    checkout: Option<String>,
    how: How,
    at: Timestamp,
    effect: Effect,
    #[serde(skip)]
    sentence: String,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    if let Some(pid) = args.subject.to_str().and_then(|text| text.parse().ok()) {
        return process::explain_pid(context, pid, args.json);
    }
    let port = args.subject.to_str().and_then(|text| text.strip_prefix(':'));
    if let Some(port) =
        port.filter(|it| it.bytes().all(|byte| byte.is_ascii_digit()) && !args.subject.exists())
    {
        let port = port.parse().map_err(|_| {
            Error::Usage(format!("{} is no port; they go up to 65535", quote(port)))
        })?;
        return super::ports::explain(context, port, args.json);
    }
    let file = File::reached_by(&crate::here::current_dir()?.join(&args.subject));
    let settings = file.area.settings(context);
    let is_ignored = file.never_collides(&settings);
    // This brings the copy of other machines' claims up to date, so it comes first.
    let remote = context.or_warn(on_other_machines(context, &file)).unwrap_or_default();
    let mut claimants = Vec::new();
    let effect = rehearse_write(context, &file, |posted, touches| {
        claimants.extend(local_claimants(posted, touches, &file))
    })?;
    claimants.extend(remote.iter().flat_map(|writer| remote_claimants(writer, &file)));
    let denial = policy::judge_file(context, &file)?;
    let policy = settings.policy;
    let checkout = file.area.checkout.as_ref();
    let branch = checkout.and_then(|checkout| checkout.branch().ok()?);
    if args.json {
        let denial = denial.map(|denial| json!({"rule": denial.rule, "reason": denial.message}));
        return output::json(&json!({
            "path": paths::encode(&file.path()),
            "checkout": checkout.map(|checkout| paths::encode(&checkout.root)),
            "branch": branch, "policy": policy, "gate_denial": denial,
            "is_ignored": is_ignored, "claims": claimants, "effect": effect,
        }));
    }
    say!("{}", style(short_path(context, &file.path())).bold());
    match checkout {
        None => say!("In no repository."),
        Some(checkout) => say!(
            "In the {} {}, {}. The policy is {policy}.",
            if checkout.is_linked() { "worktree" } else { "main checkout" },
            short_path(context, &checkout.root),
            branch.map_or("on no branch".into(), |branch| format!("on {}", clean(&branch)))
        ),
    }
    say!("\n{}", style(if claimants.is_empty() { "Nobody claims it." } else { "Claims" }).bold());
    claimants.iter().for_each(|it| prose::print(prose::item(context, "•", &it.sentence)));
    say!("\n{}", style("A write by another session").bold());
    let answers = [gate_answer(denial.as_ref()), checker_answer(effect, is_ignored).into()];
    let asked = answers.iter().take(if denial.is_some() { 1 } else { 2 });
    asked.for_each(|answer| prose::print(prose::item(context, "•", answer)));
    Ok(())
}

fn gate_answer(denial: Option<&Denial>) -> String {
    denial.map_or("passes the gate".into(), |denial| {
        format!("is denied by the gate: {}", denial.message.replace('\n', " "))
    })
}

fn checker_answer(effect: Effect, is_ignored: bool) -> &'static str {
    match effect {
        Effect::Denied => "is denied every time, until the exclusive claim is released or expires",
        Effect::StoppedOnce => "is stopped once as a collision, and then let through",
        Effect::Passes if is_ignored => "never collides, because claims.ignore lists it",
        Effect::Passes => "collides with no live session",
    }
}

fn local_claimants(posted: &Posted, touches: &[(Touch, Effect)], file: &File) -> Vec<Claimant> {
    let Posted { claim, party, is_here, .. } = posted;
    let is_live = party.standing.is_live();
    let claimant = |(how, did): (How, String), at, effect| Claimant {
        machine: None,
        session: party.writer.session.clone(),
        agent: party.writer.agent.clone(),
        name: party.name.clone(),
        standing: Some(party.standing),
        checkout: Some(paths::encode(&claim.root)).filter(|root| !root.is_empty()),
        how,
        at,
        effect,
        sentence: match (is_live, is_here) {
            (true, true) => format!("{} {did}", party.label()),
            (true, false) => format!("{} {did}, in {}", party.label(), quote_path(&claim.root)),
            (false, _) if effect != Effect::Passes => {
                format!("{} {did}, and then crashed, so it may be half-edited", party.label())
            }
            (false, _) => format!("{} {did}, and has since ended", party.label()),
        },
    };
    let mut found = Vec::new();
    for &(Touch { how, at, .. }, effect) in touches {
        let what = match how {
            Touched::Wrote => (How::Wrote, format!("wrote it {}", at.ago())),
            Touched::Inferred => {
                (How::Inferred, format!("ran a command while it changed, {}", at.ago()))
            }
            Touched::Writing if is_live => (How::Writing, "is writing it now".into()),
            Touched::Writing if effect != Effect::Passes => {
                (How::Writing, "began writing it".into())
            }
            Touched::Held(hold) if is_live => describe(hold),
            Touched::Writing | Touched::Held(_) => continue,
        };
        found.push(claimant(what, at, effect));
    }
    found.sort_by_key(|it| !matches!(it.how, How::Exclusive | How::Claimed));
    let mut inside = claim.files.latest_first();
    inside.retain(|(path, _)| path.starts_with(&file.relative) && *path != file.relative);
    if let Some((_, latest)) = inside.first().filter(|_| is_live && !claim.has_expired()) {
        found.push(claimant(wrote_inside(inside.len(), latest.at), latest.at, Effect::Passes));
    }
    found
}

fn wrote_inside(files: usize, latest: Timestamp) -> (How, String) {
    (How::WroteInside, format!("wrote {} in it, the last {}", count(files, "file"), latest.ago()))
}

fn describe(hold: &Hold) -> (How, String) {
    let (how, manner) =
        if hold.exclusive { (How::Exclusive, " exclusively") } else { (How::Claimed, "") };
    let (what, left) = (quote(&hold.to_string()), rough(hold.expires.since(Timestamp::now())));
    (how, format!("claimed {what}{manner} {}, with {left} left", hold.since.ago()))
}

/// The writers that other machines have in the file's repository.
fn on_other_machines(context: &Context, file: &File) -> Result<Vec<Presence>> {
    let Some(checkout) = &file.area.checkout else { return Ok(Vec::new()) };
    let Some(view) = mopup_board::other_machines(context, &checkout.root)? else {
        return Ok(Vec::new());
    };
    if let Some(problem) = view.problem {
        context.warn(format!("{problem}, so other machines may have claims that are not shown"));
    }
    let key = file.area.repository_key();
    let repository = view.repositories.into_iter().find(|repository| repository.key == key);
    Ok(repository.map(|repository| repository.writers).unwrap_or_default())
}

/// Of another machine's claims only an exclusive one stops a write.
fn remote_claimants(Presence { who, files, holds, .. }: &Presence, file: &File) -> Vec<Claimant> {
    let claimant = |(how, did): (How, String), at| Claimant {
        machine: Some(who.machine.clone()),
        session: who.session.clone(),
        agent: who.agent.clone(),
        name: who.name.clone(),
        standing: None,
        checkout: None,
        how,
        at,
        effect: if how == How::Exclusive { Effect::Denied } else { Effect::Passes },
        sentence: format!("{} {did}", who.label()),
    };
    let key = fold(&file.key);
    let held = holds.iter().filter(|hold| fold_hold(hold).matcher()(&key));
    let written = files.iter().filter(|written| fold(&written.path) == key).map(|written| {
        claimant((How::Wrote, format!("wrote it {}", written.at.ago())), written.at)
    });
    let folder = if key.is_empty() { String::new() } else { format!("{key}/") };
    let inside: Vec<_> = files.iter().filter(|it| fold(&it.path).starts_with(&folder)).collect();
    let inside = inside.first().map(|it| claimant(wrote_inside(inside.len(), it.at), it.at));
    held.map(|hold| claimant(describe(hold), hold.since)).chain(written).chain(inside).collect()
}
