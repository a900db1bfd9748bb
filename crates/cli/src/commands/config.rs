//! `mopup config`.

use std::process::ExitCode;

use console::style;
use mopup_base::paths;
use mopup_base::text::clean;
use mopup_core::config::{Key, Loaded, Source};
use mopup_core::{Context, Result};
use mopup_git::Checkout;
use serde_json::{Value, json};

use crate::output::{self, short_path};

/// A longer setting pushes its own source aside, and not everyone else's.
const ALIGNED_UP_TO: usize = 40;

/// Show each setting as it applies here, and where it came from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup -C ~/src/app config")]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let in_repository = Checkout::containing(&crate::here::current_dir()?)
        .map(|checkout| context.settings_in(&checkout));
    let settings = in_repository.as_deref().unwrap_or_else(|| context.settings());
    if args.json {
        output::json(&to_json(context, settings))?;
    } else {
        print(context, settings);
    }
    let is_broken = settings.problems.iter().any(|problem| problem.is_error);
    Ok(output::exit_code(is_broken))
}

fn print(context: &Context, settings: &Loaded) {
    let file = &context.dirs.config_file;
    let absent = if file.exists() { "" } else { " (not there)" };
    say!("{}", style(format!("# config: {}{absent}", short_path(context, file))).dim());
    say!("{}", style(format!("# state:  {}", short_path(context, &context.dirs.state))).dim());
    for key in Key::all() {
        let line = clean(&format!("{} = {}", key.name, (key.show_loaded)(settings)));
        let source = match settings.source(key.name) {
            Source::Default => style("# default".to_owned()).dim(),
            Source::Variable(name) => style(format!("# {name}")).cyan(),
            Source::File { path, line } => {
                style(format!("# {}, line {line}", short_path(context, path))).cyan()
            }
        };
        say!("{line:ALIGNED_UP_TO$}  {source}");
    }
}

fn to_json(context: &Context, settings: &Loaded) -> Value {
    let setting = |key: &Key| {
        let shown = (key.show_loaded)(settings);
        let typed = toml::de::ValueDeserializer::parse(&shown)
            .and_then(<Value as serde::Deserialize>::deserialize);
        let value = typed.unwrap_or_else(|_| shown.as_str().into());
        (key.name.to_owned(), json!({"value": value, "source": source(settings.source(key.name))}))
    };
    let problems = settings.problems.iter().map(|problem| {
        json!({"source": source(&problem.source), "message": problem.message, "is_error": problem.is_error})
    });
    json!({
        "config_file": paths::encode(&context.dirs.config_file),
        "state": paths::encode(&context.dirs.state),
        "settings": Key::all().map(setting).collect::<serde_json::Map<_, _>>(),
        "problems": problems.collect::<Vec<_>>(),
    })
}

fn source(source: &Source) -> Value {
    match source {
        Source::Default => json!({"kind": "default"}),
        Source::Variable(name) => json!({"kind": "variable", "name": name}),
        Source::File { path, line } => {
            json!({"kind": "file", "path": paths::encode(path), "line": line})
        }
    }
}
