//! git takes the start of a long option for the whole, if only one option starts so.

use crate::value::Value;

/// For each subcommand, the long options that change what it may destroy.
const WEIGHTY: &[(&str, &str)] = &[
    ("add", "all update dry-run"),
    ("apply", "reverse check"),
    ("branch", "delete force move"),
    ("checkout", "force detach"),
    ("clean", "force dry-run"),
    ("commit", "all amend dry-run"),
    ("merge", "abort autostash"),
    ("pull", "autostash rebase"),
    ("rebase", "abort autostash interactive onto skip"),
    ("reset", "hard keep merge mixed soft"),
    ("restore", "source staged worktree"),
    ("rm", "cached dry-run force"),
    ("stash", "all include-untracked staged"),
    ("switch", "create detach discard-changes force"),
    ("worktree", "force"),
];

pub(super) fn spelt_out(subcommand: &str, args: &[Value]) -> Vec<Value> {
    let options = WEIGHTY.iter().find(|it| it.0 == subcommand).map_or("", |it| it.1);
    let whole = |arg: &Value| {
        let start = arg.text()?.strip_prefix("--")?;
        let mut fitting = options.split_whitespace().filter(|option| option.starts_with(start));
        fitting.next().filter(|_| fitting.next().is_none()).map(|it| Value::Text(format!("--{it}")))
    };
    let (before, after) =
        args.split_at(args.iter().position(|it| it.is("--")).unwrap_or(args.len()));
    before
        .iter()
        .map(|arg| whole(arg).unwrap_or_else(|| arg.clone()))
        .chain(after.iter().cloned())
        .collect()
}
