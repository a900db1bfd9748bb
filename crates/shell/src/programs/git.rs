//! `git`: where it runs, and which subcommand its options and aliases lead to.

use std::path::PathBuf;

use super::copy::Transfer;
use super::git_commits::MOVE_BRANCHES;
use super::git_ops::operation;
use super::git_options::spelt_out;
use crate::options::{Options, listed};
use crate::shell::{Shell, cost};
use crate::value::Value;
use crate::{Doubt, Effect, Git, GitOp, GitPlace, How, Pathspecs, Reach, ResetMode, paths};

const OPERATIONS: &str = "add stage am apply bisect checkout checkout-index cherry-pick clean commit merge mv pull \
    read-tree rebase reset restore revert rm stash switch symbolic-ref update-ref worktree";

/// Built in, and no threat to a checkout's files, index or HEAD.
const HARMLESS: &str = "status diff log show branch fetch push remote config tag blame grep ls-files ls-tree \
    ls-remote rev-parse rev-list describe shortlog reflog cat-file show-ref show-branch for-each-ref merge-base \
    merge-tree name-rev diff-tree diff-index diff-files check-ignore check-attr check-ref-format count-objects fsck gc \
    prune repack maintenance help version var whatchanged cherry range-diff notes hash-object write-tree commit-tree \
    mktree mktag verify-commit verify-tag pack-refs annotate patch-id interpret-trailers stripspace credential replace \
    update-index commit-graph request-pull verify-pack";

/// Part of git too, and may write files that their arguments do not name.
const UNFORESEEABLE: &str = "submodule sparse-checkout filter-branch format-patch archive bundle mergetool difftool \
    merge-file rerere subtree lfs";

const OWN_DIFF: &str = "diff --git a/";
const REVERSED_DIFF: &str = "diff --git b/";
const MOST_ALIASES: usize = 16;

impl Shell<'_> {
    pub(super) fn git(&mut self, args: &[Value]) -> Value {
        let (globals, rest) = Options::leading(args, "C c git-dir work-tree namespace config-env");
        let Some((subcommand, args)) =
            rest.split_first().filter(|_| !globals.has("h help v version"))
        else {
            return Value::UNKNOWN;
        };
        self.subshell(|shell| {
            for folder in
                globals.values("C").into_iter().filter(|it| !it.is("") && **it != Value::Unset)
            {
                shell.scope.cwd_start = shell.start_of(folder).into();
                let old = shell.scope.if_cd_failed.take().zip(folder.text());
                let old = old
                    .and_then(|(old, folder)| paths::absolute(Some(&old), folder, shell.windows));
                shell.scope.cwd = shell.path(folder).map(Into::into);
                shell.scope.if_cd_failed =
                    old.map(Into::into).filter(|it| shell.scope.cwd.as_ref() != Some(it));
            }
            shell.git_subcommand(&globals, subcommand, args)
        })
    }

    fn git_subcommand(&mut self, globals: &Options, subcommand: &Value, args: &[Value]) -> Value {
        let Some(name) = subcommand.text() else { return self.unseen() };
        if name == "rev-parse" && matches!(args, [only] if only.is("--show-toplevel")) {
            return Value::from(self.top_level()).line();
        }
        if args.first().is_some_and(|first| first.is("--help") || first.is("-h")) {
            return Value::UNKNOWN;
        }
        let args = &spelt_out(name, args);
        if listed(HARMLESS, name) {
            return match self.git_place(globals) {
                _ if name == "ls-files" => {
                    Value::among(&Options::parse(args, "x exclude").operands)
                }
                Some(place) if name == "diff" => self.git_diff(place, args),
                Some(place) if listed(MOVE_BRANCHES, name) => {
                    self.follow_branches(&place, name, args, None);
                    Value::UNKNOWN
                }
                _ => Value::UNKNOWN,
            };
        }
        if name == "init" || name == "clone" {
            return self.git_init(name, args);
        }
        let Some(place) = self.git_place(globals).filter(|_| !listed(UNFORESEEABLE, name)) else {
            if listed(OPERATIONS, name)
                && operation(name, args, &|_| None).is_some_and(|op| destroys(&op))
            {
                let elsewhere = globals.value("work-tree git-dir").map(|it| self.start_of(it));
                self.asides.doubt(Doubt::Checkout(
                    elsewhere.unwrap_or_else(|| self.scope.cwd_start.to_string()),
                ));
            }
            return self.unseen();
        };
        if !listed(OPERATIONS, name) {
            return self.nested(|shell| shell.git_alias(globals, &place, name, args));
        }
        let Some(mut op) = operation(name, args, &|path| self.path(path).map(PathBuf::from)) else {
            return Value::UNKNOWN;
        };
        apply_settings(&mut op, globals);
        if !self.is_in_new_checkout(&place, &op) {
            if let Some(old) = self.scope.if_cd_failed.as_deref().filter(|_| destroys(&op)) {
                self.asides.doubt(Doubt::Checkout(old.to_owned()));
            }
            if listed(MOVE_BRANCHES, name) {
                self.follow_branches(&place, name, args, Some(&op));
            }
            self.emit(Effect::Git(Git { place, op: op.clone() }));
        }
        self.git_writes(&op, args);
        Value::UNKNOWN
    }

    /// A diff of uncommitted work that is applied in reverse discards that work.
    fn git_diff(&mut self, place: GitPlace, args: &[Value]) -> Value {
        let options = Options::parse(args, "U unified");
        let mut operands = options.operands.iter().filter(|it| !it.is("HEAD"));
        let is_of_files =
            options.operands[..options.before_dashes.unwrap_or(0)].iter().all(|it| it.is("HEAD"));
        let specs: Option<Vec<_>> = operands.by_ref().map(|it| it.owned()).collect();
        let is_path = |spec: &String| {
            options.before_dashes.is_some() || !(spec.contains("..") || spec.contains(['~', '^']))
        };
        let specs = specs.filter(|specs| is_of_files && specs.iter().all(is_path));
        self.last_diff = specs.map(|specs| (place, Pathspecs { specs, unresolved: false }));
        match self.last_diff {
            Some(_) if options.only("U unified binary no-color cached staged p patch R") => {
                Value::Unknown(if options.has("R") { REVERSED_DIFF } else { OWN_DIFF }.into())
            }
            _ => Value::UNKNOWN,
        }
    }

    /// For `git apply` and `patch`, which discard work if either they or their diff are reversed.
    pub(super) fn reverse_patch(&mut self, is_reversed: bool, is_from_input: bool) {
        let undoing = if is_reversed { OWN_DIFF } else { REVERSED_DIFF };
        match self.last_diff.take().filter(|_| is_from_input && self.input.start() == undoing) {
            Some((place, mut paths)) => {
                paths.specs.extend(paths.specs.is_empty().then(|| ".".into()));
                let op = GitOp::Restore {
                    staged: false,
                    worktree: true,
                    source: Some("HEAD".into()),
                    paths,
                };
                self.emit(Effect::Git(Git { place, op }));
            }
            None if !is_reversed || (is_from_input && self.input.text().is_some()) => {}
            None => self.doubt_files(&Value::UNKNOWN),
        }
    }

    /// `None` if any part of it is unknown.
    fn git_place(&self, globals: &Options) -> Option<GitPlace> {
        let setting =
            |option, variable| match globals.value(option).or(self.scope.exported(variable)) {
                Some(value) => self.path(value).map(|path| Some(path.into())),
                None => Some(None),
            };
        Some(GitPlace {
            dir: self.scope.cwd.as_deref()?.into(),
            git_dir: setting("git-dir", "GIT_DIR")?,
            work_tree: setting("work-tree", "GIT_WORK_TREE")?,
            private_index: self.scope.exported("GIT_INDEX_FILE").is_some(),
        })
    }

    fn top_level(&mut self) -> Option<String> {
        let cwd = paths::logical(self.scope.cwd.as_deref()?, self.windows);
        if self.blind {
            self.missed_files = true;
            return Some(cwd);
        }
        let mut folder = cwd.as_str();
        while self.entry(&paths::child(folder, ".git")).is_none()
            && !self.new_checkouts.iter().any(|new| new == folder)
        {
            folder = Some(paths::dir_name(folder))
                .filter(|parent| parent.len() < folder.len() && *parent != ".")?;
        }
        Some(folder.to_owned())
    }

    fn git_alias(
        &mut self,
        globals: &Options,
        place: &GitPlace,
        name: &str,
        args: &[Value],
    ) -> Value {
        let inline = setting(globals, &format!("alias.{name}"));
        let Some(alias) =
            inline.map_or_else(|| self.stored_alias(place, name), |value| value.owned())
        else {
            return self.unseen();
        };
        if !self.spend(alias.len() + cost(args)) {
            return Value::UNKNOWN;
        }
        if let Some(script) = alias.strip_prefix('!') {
            // Git runs a shell alias at the top of the checkout.
            self.scope.cwd = self
                .top_level()
                .or_else(|| self.scope.cwd.as_deref().map(String::from))
                .map(Into::into);
            let script =
                if args.is_empty() { script.to_owned() } else { format!("{script} \"$@\"") };
            return self.run_in_new_shell(&Value::Text(script), args);
        }
        let words = [&alias_words(&alias), args].concat();
        match Options::leading(&words, "c").1.split_first() {
            Some((subcommand, args)) => self.git_subcommand(globals, subcommand, args),
            None => Value::UNKNOWN,
        }
    }

    /// Asks once for each alias, and only for a few: the caller may have to start git to answer.
    fn stored_alias(&mut self, place: &GitPlace, name: &str) -> Option<String> {
        if let Some((.., alias)) =
            self.aliases.iter().find(|(at, called, _)| at == place && called == name)
        {
            return alias.clone();
        }
        let alias =
            (self.aliases.len() < MOST_ALIASES).then(|| self.world.git_alias(place, name))?;
        self.aliases.push((place.clone(), name.to_owned(), alias.clone()));
        alias
    }

    fn git_init(&mut self, name: &str, args: &[Value]) -> Value {
        let valued =
            "b branch initial-branch depth o origin c config template reference j jobs filter";
        let folder = match (name, &Options::parse(args, valued).operands[..]) {
            ("init", []) => ".".into(),
            ("init", [folder]) | (_, [_, folder]) => (*folder).clone(),
            (_, [Value::Text(url)]) => paths::base_name(url).trim_end_matches(".git").into(),
            _ => Value::UNKNOWN,
        };
        self.has_cloned = true;
        if let Some(path) = self.path(&folder) {
            self.note_checkout(&path);
        }
        Value::UNKNOWN
    }

    fn note_checkout(&mut self, path: &str) {
        if self.entry(&paths::child(path, ".git")).is_none()
            && !self.blind
            && self.new_checkouts.len() < 64
        {
            self.new_checkouts.push(paths::logical(path, self.windows));
        }
    }

    /// A checkout that the command itself makes holds nobody's work, and the caller, who cannot see it
    /// yet, would take it for a folder of the one around it. A new worktree does share the stash.
    fn is_in_new_checkout(&self, place: &GitPlace, op: &GitOp) -> bool {
        let shared = matches!(
            op,
            GitOp::StashTake { .. } | GitOp::StashClear | GitOp::WorktreeRemove { .. }
        );
        let dir = paths::logical(&place.dir.to_string_lossy(), self.windows);
        !shared
            && place.git_dir.is_none()
            && self.new_checkouts.iter().any(|new| paths::is_within(&dir, new))
    }

    fn git_writes(&mut self, op: &GitOp, args: &[Value]) {
        let values = |paths: &Pathspecs| {
            paths.specs.iter().map(|spec| spec.as_str().into()).collect::<Vec<Value>>()
        };
        match op {
            GitOp::Rm { cached: false, recursive, paths, .. } => {
                let has_magic = paths.specs.iter().any(|spec| spec.starts_with(':'));
                for path in values(paths)
                    .iter()
                    .filter(|path| !has_magic && !path.start().contains(['*', '?']))
                {
                    self.write_reaching(
                        path,
                        How::Remove,
                        if *recursive { Reach::Tree } else { Reach::File },
                    );
                }
            }
            GitOp::Mv => {
                if let Some((destination, sources)) = Options::parse(args, "").operands.split_last()
                {
                    self.transfer(
                        sources,
                        destination,
                        Transfer { moves: true, recursive: true, ..Transfer::default() },
                    );
                }
            }
            GitOp::Apply { worktree: true } => {
                let options = Options::parse(args, "p");
                self.reverse_patch(
                    options.has("R reverse"),
                    options.operands.iter().all(|file| file.is("-")),
                );
                if options.operands.iter().all(|file| file.is("-"))
                    && !options.has("directory include exclude")
                {
                    self.apply_diff(
                        options.value("p").map_or(Some(1), |count| count.text()?.parse().ok()),
                    );
                }
                self.unseen();
            }
            GitOp::WorktreeAdd { path: Some(path) } => self.note_checkout(&path.to_string_lossy()),
            _ => {}
        }
    }
}

/// Whether it takes uncommitted work out of the files, whatever they hold.
fn destroys(op: &GitOp) -> bool {
    match op {
        GitOp::Reset { mode, .. } => *mode == ResetMode::Hard,
        GitOp::Checkout(checkout) => checkout.force || !checkout.paths.is_absent(),
        GitOp::Restore { worktree: is_so, .. }
        | GitOp::ReadTree { update: is_so, .. }
        | GitOp::CheckoutIndex { force: is_so, .. }
        | GitOp::Rm { force: is_so, .. } => *is_so,
        GitOp::Clean { .. } | GitOp::StashPush { .. } => true,
        _ => false,
    }
}

/// The value of `-c KEY=VALUE`.
fn setting(globals: &Options, key: &str) -> Option<Value> {
    let names_key = |value: &&Value| {
        value.start().split_once('=').is_some_and(|(name, _)| name.eq_ignore_ascii_case(key))
    };
    globals.values("c").into_iter().rfind(names_key).map(|value| value.after(key.len() + 1))
}

/// Lets `-c` decide what the subcommand's own options left open.
fn apply_settings(op: &mut GitOp, globals: &Options) {
    let flag =
        |key| Some(!listed("false no off 0", &setting(globals, key)?.text()?.to_ascii_lowercase()));
    match op {
        GitOp::Merge { autostash, .. } => *autostash = autostash.or(flag("merge.autostash")),
        GitOp::Pull { rebase, autostash, .. } => {
            *rebase = rebase.or(flag("pull.rebase"));
            *autostash = autostash.or(flag(if *rebase == Some(true) {
                "rebase.autostash"
            } else {
                "merge.autostash"
            }));
        }
        GitOp::Clean { force: force @ 0, .. } if flag("clean.requireforce") == Some(false) => {
            *force = 1
        }
        _ => {}
    }
}

/// Splits as git does: on spaces, with quotes and backslashes.
fn alias_words(alias: &str) -> Vec<Value> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut chars = alias.chars();
    while let Some(c) = chars.next() {
        match c {
            _ if c.is_whitespace() && quote.is_none() => words.extend(word.take().map(Value::Text)),
            '"' | '\'' if quote.is_none_or(|open| open == c) => {
                quote = quote.xor(Some(c));
                word.get_or_insert_default();
            }
            '\\' if quote != Some('\'') => word.get_or_insert_default().extend(chars.next()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word.map(Value::Text));
    words
}
