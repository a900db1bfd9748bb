//! The arguments of a git subcommand to a [`GitOp`]. `None` is a read or a dry run.

use std::path::PathBuf;

use crate::options::{Options, listed};
use crate::value::Value;
use crate::{Checkout, GitOp, Ignored, Pathspecs, Replay, ResetMode, StashUse, Step, UNRESOLVED};

type Resolve<'a> = &'a dyn Fn(&Value) -> Option<PathBuf>;

pub(super) fn operation(name: &str, args: &[Value], resolve: Resolve) -> Option<GitOp> {
    let valued = match name {
        "checkout" => "b B orphan t?",
        "switch" => "c C create force-create orphan t?",
        "restore" => "s source",
        "clean" => "e exclude",
        "stash" => "m message",
        "commit" => {
            "m message F file C reuse-message c reedit-message t template author date fixup squash cleanup \
            trailer S? u?"
        }
        "rebase" => "onto s strategy X strategy-option x exec C S? r?",
        "pull" => "s strategy X strategy-option depth S? j?",
        "merge" => "m message F file s strategy X strategy-option into-name S?",
        "cherry-pick" | "revert" => "m mainline strategy X strategy-option S?",
        "apply" | "am" => "p C directory exclude include whitespace",
        "update-ref" | "symbolic-ref" => "m",
        "worktree" => "b B reason",
        _ => "",
    };
    let options = &Options::parse(args, format!("{valued} pathspec-from-file").trim_start());
    let dry = options.has("dry-run")
        || (listed("add stage clean rm mv read-tree", name) && options.has("n"));
    if dry || options.has("h help") {
        return None;
    }
    let operands = &options.operands[..];
    let (paths, force) = (pathspecs(options, operands), options.has("f force"));
    let operand = |index: usize| operands.get(index).map(|value| revision(value));
    let (step, autostash) = (step(options), options.switch("autostash"));
    Some(match name {
        "reset" => reset(options),
        "checkout" | "switch" => GitOp::Checkout(checkout(name, options)?),
        "restore" => {
            let staged = options.has("S staged");
            let source = options.value("s source").map(revision);
            GitOp::Restore { staged, worktree: !staged || options.has("W worktree"), source, paths }
        }
        "clean" => clean(options, paths),
        "stash" => stash(options)?,
        "add" | "stage" => {
            let (all, update) =
                (options.has("A all no-ignore-removal"), options.has("u update renormalize"));
            GitOp::Add { all, update, paths }
        }
        "rm" => {
            GitOp::Rm { cached: options.has("cached"), force, recursive: options.has("r"), paths }
        }
        "mv" => GitOp::Mv,
        "commit" if options.has("short porcelain long") => return None,
        "commit" => GitOp::Commit {
            all: options.has("a all"),

            include: options.has("i include"),
            only: options.has("o only"),
            paths,
        },
        "rebase" | "am" if options.has("show-current-patch edit-todo") => return None,
        "rebase" => GitOp::Rebase { step },
        "pull" => {
            let refused = options.value("rebase").is_some_and(|value| value.is("false"));
            let rebase =
                options.last("r rebase no-rebase").map(|last| last != "no-rebase" && !refused);
            GitOp::Pull { rebase, autostash, ff_only: is_ff_only(options) }
        }
        "merge" => GitOp::Merge { step, ff_only: is_ff_only(options), autostash },
        "am" => GitOp::Replay { kind: Replay::Am, step },
        "cherry-pick" | "revert" => {
            let kind = if name == "revert" { Replay::Revert } else { Replay::CherryPick };
            GitOp::Replay { kind, step }
        }
        "apply" if options.has("check stat numstat summary") && !options.has("apply") => {
            return None;
        }
        "apply" => GitOp::Apply { worktree: !options.has("cached") },
        "bisect" => {
            let moves = |name: &String| {
                !listed("log view visualize terms help", name) && !options.has("no-checkout")
            };
            GitOp::Bisect { subcommand: operand(0).filter(moves)? }
        }
        "read-tree" if options.has("index-output") => return None,
        "read-tree" => {
            let target = operands.last().map(|tree| revision(tree));
            GitOp::ReadTree { update: options.has("u"), reset: options.has("reset"), target }
        }
        "checkout-index" if options.has("prefix temp") => return None,
        "checkout-index" => GitOp::CheckoutIndex { force, all: options.has("a all"), paths },
        "update-ref" => GitOp::UpdateRef { name: operand(0)? },
        "symbolic-ref" if matches!(operands, [name, _, ..] if name.is("HEAD")) => GitOp::PointHead,
        "worktree" => worktree(options, resolve)?,
        _ => return None,
    })
}

fn revision(value: &Value) -> String {
    value.text().unwrap_or(UNRESOLVED).to_owned()
}

fn pathspecs(options: &Options, operands: &[&Value]) -> Pathspecs {
    if options.has("p patch interactive") {
        return Pathspecs { specs: Vec::new(), unresolved: true };
    }
    let specs: Vec<_> = operands.iter().filter_map(|operand| operand.owned()).collect();
    Pathspecs {
        unresolved: specs.len() < operands.len() || options.has("pathspec-from-file stdin"),
        specs,
    }
}

fn step(options: &Options) -> Step {
    match options.last("continue resolved skip abort quit") {
        None => Step::Start,
        Some("skip") => Step::Skip,
        Some("abort") => Step::Abort,
        Some("quit") => Step::Quit,
        Some(_) => Step::Continue,
    }
}

fn is_ff_only(options: &Options) -> bool {
    options.last("ff ff-only no-ff") == Some("ff-only")
}

/// Reads `[REVISION] [--] [PATH…]`, and says whether the revision could be a path.
fn target_and_paths(options: &Options, takes_paths: bool) -> (Option<String>, bool, Pathspecs) {
    let Some((first, rest)) =
        options.operands.split_first().filter(|_| options.before_dashes != Some(0))
    else {
        return (None, false, pathspecs(options, &options.operands));
    };
    let could_be_path = takes_paths && options.before_dashes.is_none() && !first.is("-");
    // No revision is spelt like this, and one that is unknown is more safely taken for unknown paths.
    let is_path = first.text().is_none_or(|text| {
        (text.starts_with(['.', '/', ':']) && !text.starts_with(":/"))
            || text.ends_with('/')
            || text.contains(['*', '?'])
    });
    if could_be_path && is_path {
        return (None, false, pathspecs(options, &options.operands));
    }
    (Some(revision(first)), could_be_path, pathspecs(options, rest))
}

fn reset(options: &Options) -> GitOp {
    let mode = match options.last("soft mixed hard merge keep") {
        Some("soft") => ResetMode::Soft,
        Some("hard") => ResetMode::Hard,
        Some("merge") => ResetMode::Merge,
        Some("keep") => ResetMode::Keep,
        _ => ResetMode::Mixed,
    };
    let (target, ambiguous, paths) = target_and_paths(options, mode == ResetMode::Mixed);
    GitOp::Reset { mode, target, ambiguous, paths }
}

fn checkout(name: &str, options: &Options) -> Option<Checkout> {
    let mut new_branch = options.value("b B c C create force-create orphan").map(revision);
    let (detach, tracks) = (options.has("d detach"), options.has("t track"));
    let takes_paths = name == "checkout" && new_branch.is_none() && !detach && !tracks;
    let (target, ambiguous, paths) = if options.has("ours theirs") {
        (None, false, pathspecs(options, &options.operands))
    } else {
        target_and_paths(options, takes_paths)
    };
    if tracks && new_branch.is_none() {
        new_branch = target
            .as_ref()
            .map(|start| start.split_once('/').map_or(&**start, |(_, name)| name).to_owned());
    }
    let force = options.has("f force discard-changes");
    let checkout = Checkout { force, detach, new_branch, target, ambiguous, paths };
    (checkout != Checkout::default()).then_some(checkout)
}

fn clean(options: &Options, mut paths: Pathspecs) -> GitOp {
    let ignored = match options.last("x X") {
        None => Ignored::Kept,
        Some("x") => Ignored::Too,
        Some(_) => Ignored::Only,
    };
    let given = options.values("e exclude");
    let excludes: Vec<_> = given.iter().filter_map(|pattern| pattern.owned()).collect();
    if excludes.len() < given.len() || options.has("i") {
        paths = Pathspecs { specs: Vec::new(), unresolved: true };
    }
    GitOp::Clean {
        force: options.count("f force").min(2) as u8,
        folders: options.has("d"),
        ignored,
        excludes,
        paths,
    }
}

fn stash(options: &Options) -> Option<GitOp> {
    let (verb, rest) = match options.operands.split_first() {
        Some((verb, rest)) if options.before_dashes != Some(0) => (verb.text()?, rest),
        _ => ("push", &options.operands[..]),
    };
    let take = |how, index: usize| {
        Some(GitOp::StashTake { how, entry: rest.get(index).map(|entry| revision(entry)) })
    };
    let push = |paths| GitOp::StashPush {
        untracked: options.has("u include-untracked"),
        all: options.has("a all"),
        staged: options.has("S staged"),

        paths: pathspecs(options, paths),
    };
    match verb {
        "push" => Some(push(rest)),
        "save" => Some(push(&[])),
        "pop" => take(StashUse::Pop, 0),
        "apply" => take(StashUse::Apply, 0),
        "drop" => take(StashUse::Drop, 0),
        "branch" => take(StashUse::Branch, 1),
        "clear" => Some(GitOp::StashClear),
        _ => None,
    }
}

fn worktree(options: &Options, resolve: Resolve) -> Option<GitOp> {
    let [verb, first, rest @ ..] = &options.operands[..] else { return None };
    let (path, force) = (resolve(first), options.has("f force"));
    match verb.text()? {
        "add" => Some(GitOp::WorktreeAdd { path }),
        "remove" => Some(GitOp::WorktreeRemove { path, written: first.owned(), force }),
        "move" if !rest.is_empty() => Some(GitOp::WorktreeMove { from: path }),
        _ => None,
    }
}
