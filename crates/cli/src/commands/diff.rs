//! `mopup diff`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use mopup_base::paths;
use mopup_base::text::{quote_path, shell_word};
use mopup_core::protocol::Writer;
use mopup_core::{Context, Result, history};
use mopup_history::{Owners, patch};
use serde_json::json;

use crate::{here, lookback, output};

/// Print a session's uncommitted work as a patch
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mopup diff\n  mopup diff --session 6a439f0e > api.patch")]
pub struct Args {
    /// Files or folders [default: this checkout]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Whose work; NAME/AGENT is one subagent [default: the session whose shell this is, else everyone's]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    session: Option<String>,
    /// Everyone's work, even in a session's shell
    #[arg(long, conflicts_with = "session")]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default)]
struct Work {
    files: Vec<String>,
    patch: Vec<u8>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let (history, paths) = lookback::open(context, &args.paths);
    let writer = match &args.session {
        Some(name) => Some(lookback::writer_named(context, name, &history.changes(&paths)?)?),
        None => history::caller(context).filter(|_| !args.all),
    };
    let (files, elsewhere) =
        history::uncommitted_files(context, &here::or_home(context), &paths, writer.as_ref())?;
    let mut all: BTreeMap<Option<Writer>, Work> = BTreeMap::new();
    history.owners(&files, |path, owners| {
        let mut add = |owners: Owners| {
            let group = |by: Option<&Writer>| match &writer {
                Some(wanted) => by.filter(|by| wanted.includes(by)).map(|_| Some(wanted.clone())),
                None => Some(by.map(|by| Writer::main(&by.session))),
            };
            let groups: BTreeSet<_> =
                owners.writers().iter().filter_map(|it| group(it.as_ref())).collect();
            for wanted in groups {
                let [old, new] = owners.work_of(&|by| group(by).as_ref() == Some(&wanted))?;
                let made =
                    patch(&lookback::name_in_patch(context, owners.root(), path), &old, &new)?;
                if !made.is_empty() {
                    let work = all.entry(wanted).or_default();
                    work.files.push(paths::encode(path));
                    work.patch.extend(made);
                }
            }
            Ok(())
        };
        if let Err(error) = owners.and_then(&mut add) {
            context.warn(format!("{} is left out: {error}", quote_path(path)));
        }
    });
    for root in elsewhere {
        context
            .warn(format!("it has also written elsewhere; add {} to see that", shell_word(root)));
    }
    if args.json {
        let describe = |(by, work): (&Option<Writer>, &Work)| {
            let (session, agent) = by.as_ref().map(|by| (&by.session, &by.agent)).unzip();
            json!({"session": session, "agent": agent, "files": work.files, "patch": String::from_utf8_lossy(&work.patch)})
        };
        return output::json(&json!({"writers": all.iter().map(describe).collect::<Vec<_>>()}));
    }
    for (by, work) in &all {
        if writer.is_none() {
            say!(
                "# {}",
                by.as_ref().map_or("a person, or nobody".into(), |by| lookback::label(context, by))
            );
        }
        lookback::print(&work.patch, true);
    }
    Ok(())
}
