//! The section on other machines, in `mopup claims` and `mopup status`.

use std::collections::BTreeMap;

use console::style;
use mopup_base::paths;
use mopup_base::text::{clean, count, quote};
use mopup_base::time::Timestamp;
use mopup_board::{Presence, Repository, View};
use mopup_core::{Context, Result};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{hold_to_json, print_files, print_hold};
use crate::output::short_path;

pub struct Machines(View);

impl Serialize for Machines {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        to_json(&self.0).serialize(serializer)
    }
}

impl Machines {
    /// `None` without `board.url`.
    pub fn fetch(context: &Context) -> Result<Option<Self>> {
        Ok(mopup_board::other_machines(context, &crate::here::or_home(context))?.map(Self))
    }

    /// A line for each machine, up to `most` in a repository.
    pub fn summary(&self, context: &Context, most: usize) -> Vec<String> {
        let Self(view) = self;
        let mut lines = heading(view);
        for repository in &view.repositories {
            lines.push(format!("  {}", title(context, repository)));
            let mut machines: BTreeMap<_, Vec<&Presence>> = BTreeMap::new();
            for writer in &repository.writers {
                machines.entry(&writer.who.machine).or_default().push(writer);
            }
            for (machine, writers) in machines.iter().take(most) {
                let files = writers.iter().map(|writer| writer.files.len()).sum();
                let holds = writers.iter().flat_map(|writer| &writer.holds);
                let exclusive = holds.filter(|hold| hold.exclusive).count();
                let name = |writer: &&Presence| {
                    quote(writer.who.name.as_ref().unwrap_or(&writer.who.session))
                };
                let names: Vec<_> = writers.iter().take(3).map(name).collect();
                lines.push(format!(
                    "    {}: {} ({}{}), {}, {}",
                    quote(machine),
                    count(writers.len(), "session"),
                    names.join(", "),
                    if writers.len() > names.len() { ", …" } else { "" },
                    count(files, "file"),
                    count(exclusive, "exclusive claim")
                ));
            }
            if machines.len() > most {
                let more = count(machines.len() - most, "more machine");
                lines.push(format!("    and {more}; see `mopup claims`"));
            }
        }
        lines
    }

    /// Every writer, with its holds and its latest files.
    pub fn print(&self, context: &Context) {
        let Self(view) = self;
        heading(view).iter().for_each(|line| say!("{line}"));
        for repository in &view.repositories {
            say!("{}", title(context, repository));
            for Presence { who, since, files, holds, .. } in &repository.writers {
                say!("  {}, since {}", who.label(), since.ago());
                holds.iter().for_each(print_hold);
                print_files(
                    files.iter().map(|file| (clean(&file.path), "written", file.at)).collect(),
                );
            }
        }
    }
}

fn heading(view: &View) -> Vec<String> {
    let title = style("Other machines").bold();
    let mut lines =
        vec![format!("{title}, through {} (this is {})", view.server, quote(&view.machine))];
    if let Some(problem) = &view.problem {
        let reached = view.reached.map_or("never".into(), Timestamp::ago);
        lines.push(format!("  {} (last reached: {reached})", style(clean(problem)).yellow()));
    }
    lines
}

fn title(context: &Context, repository: &Repository) -> String {
    let state = match repository.fetched {
        _ if !repository.is_shared => "not shared: it has neither a remote nor a commit".into(),
        None => style("unknown: there is no copy yet").yellow().to_string(),
        Some(at) if repository.is_stale => {
            style(format!("stale: the copy is from {}", at.ago())).yellow().to_string()
        }
        Some(at) if repository.writers.is_empty() => format!("nobody, as of {}", at.ago()),
        Some(at) => format!("as of {}", at.ago()),
    };
    let ignored = match repository.ignored {
        0 => String::new(),
        number => format!("; {} ignored as malformed or too large", count(number, "record")),
    };
    format!("{}: {state}{ignored}", short_path(context, &repository.root))
}

fn to_json(view: &View) -> Value {
    let writer = |Presence { who, since, expires, files, holds }: &Presence| {
        json!({
            "machine": who.machine, "session": who.session, "agent": who.agent, "name": who.name,
            "since": since, "expires": expires, "files": files,
            "holds": holds.iter().map(hold_to_json).collect::<Vec<_>>(),
        })
    };
    let repository = |repository: &Repository| {
        json!({
            "checkout": paths::encode(&repository.root),
            "shared": repository.is_shared,
            "fetched": repository.fetched,
            "stale": repository.is_stale,
            "ignored": repository.ignored,
            "claims": repository.writers.iter().map(writer).collect::<Vec<_>>(),
        })
    };
    json!({
        "server": view.server,
        "machine": view.machine,
        "reached": view.reached,
        "problem": view.problem,
        "repositories": view.repositories.iter().map(repository).collect::<Vec<_>>(),
    })
}
