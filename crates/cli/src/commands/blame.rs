//! `mopup blame`.

use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_base::text::{clean, quote_path};
use mopup_core::{Context, Result, bail};
use mopup_history::{Line, Owners};
use serde_json::json;

use crate::{lookback, output};

/// Show whose each uncommitted line of a file is
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup blame src/api.rs")]
pub struct Args {
    path: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let (history, paths) = lookback::open(context, std::slice::from_ref(&args.path));
    let mut result = Ok(());
    history.owners(&paths, |path, owners| {
        result = owners.and_then(|it| print(context, path, &it, args.json))
    });
    result
}

fn print(context: &Context, path: &Path, owners: &Owners, as_json: bool) -> Result<()> {
    if owners.content().mode.is_none() || !owners.content().is_text() {
        bail!("{} is no text file; `mopup history` lists the changes to a path", quote_path(path));
    }
    let lines = owners.lines();
    let text = |line: &Line| {
        let bare = line.text.strip_suffix(b"\n").map(|it| it.strip_suffix(b"\r").unwrap_or(it));
        String::from_utf8_lossy(bare.unwrap_or(line.text)).into_owned()
    };
    if as_json {
        let describe = |(line, number): (&Line, usize)| {
            json!({
                "line": number,
                "text": text(line),
                "session": line.writer.map(|writer| &writer.session),
                "agent": line.writer.and_then(|writer| writer.agent.as_ref()),
                "change": line.change,
                "committed": line.is_committed,
                "inferred": line.is_inferred,
            })
        };
        let lines: Vec<_> = lines.iter().zip(1..).map(describe).collect();
        return output::json(&json!({"path": paths::encode(path), "lines": lines}));
    }
    let handle = lookback::handles(context, lines.iter().filter_map(|line| line.writer));
    let owner = |line: &Line| match line.writer {
        _ if line.is_committed => String::new(),
        Some(_) if line.is_inferred => format!("{}?", handle(line.writer)),
        _ => handle(line.writer),
    };
    let owners: Vec<_> = lines.iter().map(owner).collect();
    let width = owners.iter().map(|owner| owner.chars().count()).max().unwrap_or(0);
    let digits = lines.len().to_string().len();
    let row = |((line, owner), number): ((&Line, String), usize)| {
        format!("{owner:width$} {number:digits$} | {}", clean(&text(line).replace('\t', "    ")))
    };
    say!("{}", lines.iter().zip(owners).zip(1..).map(row).collect::<Vec<_>>().join("\n"));
    Ok(())
}
