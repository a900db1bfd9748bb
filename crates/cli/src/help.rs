//! The list of commands in `mopup --help`, by task. clap can head only options.

use clap::Command;

#[rustfmt::skip]
const TASKS: &[(&str, &[&str])] = &[
    ("See what is going on", &["status", "sessions", "agents", "claims", "ports", "explain", "log", "stats"]),
    ("See work and get it back", &["diff", "history", "show", "blame", "undo", "restore", "forget"]),
    ("Share one folder", &["commit", "pull", "claim", "release"]),
    ("Work in worktrees", &["worktree", "land", "sweep", "review"]),
    ("Free memory and disk", &["reap", "keep", "park", "resume", "clean", "watch"]),
    ("Set up and repair", &["init", "doctor", "repair", "config", "policy", "uninstall"]),
    ("Use with other tools", &["run", "pre-commit", "statusline", "completions", "man"]),
];

pub fn by_task(definition: Command) -> Command {
    let styles = definition.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let mut listing = String::new();
    for (task, names) in TASKS {
        listing += &format!("{header}{task}:{header:#}\n");
        for command in names.iter().filter_map(|name| definition.find_subcommand(name)) {
            let (name, about) =
                (command.get_name(), command.get_about().cloned().unwrap_or_default());
            listing += &format!("  {literal}{name:13}{literal:#}{about}\n");
        }
        listing += "\n";
    }
    let options = format!("{header}Options:{header:#}\n{{options}}{{after-help}}");
    definition.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{listing}{options}"
    ))
}
