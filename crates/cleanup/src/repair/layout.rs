//! Finds why git refuses a checkout, or takes another folder for it: a damaged config, or a move.

use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_base::text::{list_paths, quote, quote_path, shell_word};
use mopup_core::health::Fault;
use mopup_git::{Checkout, folder_of, git, in_checkout, is_cut_off, worktree_records};

const MOST_LISTED: usize = 5;

pub(super) fn damaged_config(checkout: &Checkout) -> Option<Fault> {
    let file = checkout.common_dir.join("config");
    // Inside the repository, git would trip over the file before it got to the question.
    let outside = file.ancestors().last()?;
    let ask = |args: &[&str]| git(outside).args(["config", "--file"]).arg(&file).args(args);
    let value = |args: &[&str]| ask(args).output().ok()?.answer();
    let fault = |what: String, cure: String| {
        Some(Fault::new("damaged-config", format!("{} {what}", quote_path(&file)), cure).at(&file))
    };
    let set = |change: &str| format!("run `git config --file {} {change}`", shell_word(&file));
    let listed = ask(&["--list"]).output().ok().filter(|_| file.exists())?;
    if listed.code != Some(0) {
        let said = String::from_utf8_lossy(&listed.stderr);
        let why = quote(said.split(" in file ").next()?.trim_start_matches("fatal: ").trim());
        return fault(
            format!("cannot be read by git: {why}"),
            "mend that line in an editor".into(),
        );
    }
    let root = checkout.common_dir.parent().filter(|_| checkout.common_dir.ends_with(".git"))?;
    if checkout.common_dir.join("index").exists()
        && value(&["--type=bool", "core.bare"]).is_some_and(|it| it == "true")
        && has_tracked_file(checkout, root)
    {
        let what =
            format!("calls the repository bare, so git refuses to work in {}", quote_path(root));
        return fault(what, set("core.bare false"));
    }
    let named = paths::resolve(&checkout.common_dir.join(value(&["core.worktree"])?));
    (named != root && has_tracked_file(checkout, root)).then(|| {
        let what = format!(
            "has git work on the files of {} in place of {}",
            quote_path(&named),
            quote_path(root)
        );
        fault(what, set("--unset core.worktree"))
    })?
}

/// A repository that is kept apart from its files on purpose has none of them beside it.
fn has_tracked_file(checkout: &Checkout, root: &Path) -> bool {
    let main = Checkout {
        root: root.to_owned(),
        git_dir: checkout.common_dir.clone(),
        ..checkout.clone()
    };
    let list = in_checkout(&main).args(["ls-files", "-z"]);
    let names = list.stdout().unwrap_or_default();
    names
        .split(|byte| *byte == 0)
        .any(|name| !name.is_empty() && root.join(paths::from_bytes(name)).exists())
}

/// The repository's worktrees that still lead to where it used to be.
pub(super) fn moved_repository(checkout: &Checkout) -> Option<Fault> {
    let main = checkout.main().unwrap_or_else(|| checkout.clone());
    let find = |record: &PathBuf| {
        let old = folder_of(record)?;
        // One that lay inside the repository has moved with it.
        let moved =
            old.ancestors().filter_map(|above| Some(main.root.join(old.strip_prefix(above).ok()?)));
        let mut places = [old.clone()].into_iter().chain(moved);
        places.find(|it| is_cut_off(it))
    };
    let folders: Vec<_> =
        worktree_records(&checkout.common_dir).ok()?.iter().filter_map(find).collect();
    let first = folders.first()?.join(".git");
    let problem = format!(
        "the repository {} has been moved, so git no longer works in {}",
        quote_path(&main.root),
        list_paths(&folders, MOST_LISTED)
    );
    let words: Vec<_> = folders.iter().map(shell_word).collect();
    let cure =
        format!("run `git -C {} worktree repair {}`", shell_word(&main.root), words.join(" "));
    Some(Fault::new("moved-repository", problem, cure).at(&first))
}

/// The fault of the worktree around `folder`, if that has lost its repository.
pub fn cut_off_worktree(folder: &Path) -> Option<Fault> {
    let root =
        folder.ancestors().find(|it| it.join(".git").exists()).filter(|it| is_cut_off(it))?;
    let problem =
        format!("the repository of the worktree {} has been moved or deleted", quote_path(root));
    let cure = format!(
        "go to where the repository is now, and run `git worktree repair {}`",
        shell_word(root)
    );
    Some(Fault::new("moved-repository", problem, cure).at(&root.join(".git")))
}
