//! `mopup ports`.

use mopup_base::paths;
use mopup_base::text::cut;
use mopup_core::ports::{self, Listener};
use mopup_core::{Context, Result, failure};
use serde_json::{Value, json};

use crate::output::{self, short_path};

/// Show which session and checkout listens on which port
#[derive(clap::Args)]
#[command(after_help = "Example:\n  PORT=$(mopup ports --free) npm run dev")]
pub struct Args {
    /// Print only the number of a port that is free
    #[arg(long)]
    free: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    if args.free {
        let port = free(context, 0)?;
        if args.json {
            return output::json(&json!({"free": port}));
        }
        say!("{port}");
        return Ok(());
    }
    let listeners = ports::listeners(context, &|_| true)?;
    let cells = |it: &Listener| {
        let folder = it.checkout.as_ref().map(|it| &it.root).or(it.folder.as_ref());
        let owner = it
            .owner
            .as_ref()
            .map(|it| it.label() + if it.standing.is_live() { "" } else { ", ended" });
        vec![
            it.port.to_string(),
            it.process.pid.to_string(),
            cut(&it.process.name, 30),
            owner.unwrap_or("-".into()),
            folder.map_or("?".into(), |it| short_path(context, it)),
        ]
    };
    match &listeners[..] {
        _ if args.json => {
            return output::json(&json!({"ports": Vec::from_iter(listeners.iter().map(to_json))}));
        }
        [] => say!("None of your processes listens on a port."),
        _ => output::table(
            &["PORT", "PID", "PROGRAM", "SESSION", "FOLDER"],
            listeners.iter().map(cells),
        ),
    }
    Ok(())
}

/// For `mopup explain :PORT`.
pub(super) fn explain(context: &Context, port: u16, is_json: bool) -> Result<()> {
    let (listener, free) =
        (ports::listeners(context, &|it| it == port)?.pop(), free(context, port)?);
    match listener {
        _ if is_json => {
            return output::json(
                &json!({"port": port, "listener": listener.as_ref().map(to_json), "free": free}),
            );
        }
        None => say!("None of your processes listens on port {port}."),
        Some(it) => say!(
            "Port {port} belongs to {}.\n`mopup explain {}` says why it runs. Port {free} is free.",
            it.describe(),
            it.process.pid
        ),
    }
    Ok(())
}

fn free(context: &Context, near: u16) -> Result<u16> {
    ports::free_port(context, near, &paths::encode(&crate::here::or_home(context)))
        .ok_or_else(|| failure!("no port can be opened"))
}

fn to_json(Listener { port, process, owner, folder, checkout, .. }: &Listener) -> Value {
    json!({
        "port": port, "pid": process.pid, "what": process.name, "session": owner.as_ref().map(|it| &it.session.id),
        "name": owner.as_ref().and_then(|it| it.name.as_ref()), "standing": owner.as_ref().map(|it| it.standing),
        "folder": folder.as_deref().map(paths::encode), "checkout": checkout.as_ref().map(|it| paths::encode(&it.root)),
    })
}
