//! `mopup show`.

use mopup_base::paths;
use mopup_base::text::{quote, quote_path};
use mopup_core::{Context, Result, bail, failure, history};
use serde_json::json;

use crate::{lookback, output};

/// Print a file as a change left it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mopup show 3f9a01c2d4e5\n  mopup show 3f9a01c2d4e5 --before > notes.md"
)]
pub struct Args {
    /// A change, as `mopup history` lists it, or the start of its id
    id: String,
    /// Print the file as it was before the change
    #[arg(long)]
    before: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let history = history::open(context);
    let unknown = || failure!("there is no change {}; `mopup history` lists them", quote(&args.id));
    let change = history.find(&args.id.to_lowercase())?.ok_or_else(unknown)?;
    let (id, path) = (&change.id, quote_path(&change.path));
    let version = match (args.before, &change.before, &change.after) {
        (true, Some(version), _) | (false, _, Some(version)) => version,
        (true, None, _) => {
            bail!("{path} did not exist before this change; `mopup show {id}` prints what it made")
        }
        (false, _, None) => {
            bail!("this change deleted {path}; `mopup show {id} --before` prints what it held")
        }
    };
    let content = history.get(Some(version))?;
    if !args.json {
        lookback::print(&content.bytes, false);
        return Ok(());
    }
    let text = str::from_utf8(&content.bytes).ok();
    let hex = || content.bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    output::json(&json!({
        "id": id,
        "path": paths::encode(&change.path),
        "mode": format!("{:06o}", version.mode),
        "size_bytes": version.size,
        "text": text,
        "hex": text.is_none().then(hex),
    }))
}
