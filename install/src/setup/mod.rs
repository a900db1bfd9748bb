//! Plans the edits of `init` and `policy`, and makes them together.

pub(crate) mod exclude;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use exclude::exclude_file;
use mopup_base::paths;
use mopup_base::store::{self, Lock};
use mopup_base::text::quote_path;
use mopup_base::time::MINUTE;
use mopup_core::claude::version::Version;
use mopup_core::config::Policy;
use mopup_core::protocol::{Hook, Product};
use mopup_core::{Context, Result, background, bail};
use mopup_git::{self as git, Checkout};

use crate::claude::{self, Registered, Wanted};
use crate::clients::{self, Sighting};
use crate::config::{self, Keys};
use crate::file::{self, Change, Unwritable};
use crate::json::Document;
use crate::record::{self, Record, Rewritten};
use crate::schedule::{Schedule, Scheduler};
use crate::scope::Scope;

/// What `init` is told. What is left out stays as it was chosen last time.
#[derive(Debug, Default)]
pub struct Choices {
    pub product: Product,
    pub policy: Option<Policy>,
    pub dry_run: Option<bool>,
    pub strict: Option<bool>,
    pub schedule: Option<Schedule>,
}

pub struct Setup<'a> {
    pub(crate) context: &'a Context,
    pub(crate) record: Record,
    saved: Record,
    pending: Vec<Change>,
    adopted: Vec<String>,
    clients: OnceLock<Vec<Sighting>>,
    /// A rehearsal has none, and writes nothing.
    lock: Option<Lock>,
}

/// The command that registers the hooks with `product`.
pub fn init_command(product: Product) -> String {
    match product {
        Product::Claude => "mopup init".into(),
        other => format!("mopup init --client {}", other.name()),
    }
}

/// mopup's entries in one of the client's settings files.
pub fn registrations(settings_file: &Path) -> Result<Vec<Registered>> {
    registrations_for(settings_file, Product::Claude)
}

pub(crate) fn registrations_for(settings_file: &Path, product: Product) -> Result<Vec<Registered>> {
    let text = file::read(settings_file)?.unwrap_or_default();
    let settings =
        claude::parse(&text, product).map_err(|error| file::malformed(settings_file, error))?;
    Ok(claude::registered(&settings))
}

impl<'a> Setup<'a> {
    /// Waits for any other set-up to end, unless this is a `rehearsal`.
    pub fn begin(context: &'a Context, rehearsal: bool) -> Result<Self> {
        let lock = (!rehearsal).then(|| context.store().lock("install", 2 * MINUTE)).transpose()?;
        let record = Record::load(context.store())?;
        let (pending, adopted, clients) = Default::default();
        Ok(Self { context, saved: record.clone(), record, pending, adopted, clients, lock })
    }

    pub fn is_rehearsal(&self) -> bool {
        self.lock.is_none()
    }

    /// The copies of Claude Code that its settings are written for.
    pub fn clients(&self) -> &[Sighting] {
        self.clients.get_or_init(|| clients::find(self.context, Product::Claude))
    }

    /// The oldest of them, unless that would choke on any entry of mopup's.
    fn client(&self) -> Result<Version> {
        let version = clients::oldest(self.clients());
        if version < Version::OLDEST {
            bail!(
                "Claude Code {version} ({}) is too old for mopup's hooks, which need {}; run `claude update`, or remove that copy. Nothing was changed",
                self.clients()[0].place,
                Version::OLDEST
            );
        }
        Ok(version)
    }

    pub fn schedule(&self) -> Schedule {
        self.record.schedule.unwrap_or_default()
    }

    /// Has [`Self::plan_init`] protect these, and returns those that are new. Each is offered only
    /// once, so one that the user has since taken off the list stays off.
    pub fn adopt_protection(&mut self, patterns: Vec<String>) -> &[String] {
        if !self.context.dirs.config_file.exists() {
            self.record.adopted.clear();
        }
        let is_new = |pattern: &String| self.record.adopted.insert(store::key(&[pattern]));
        self.adopted = patterns.into_iter().filter(is_new).collect();
        &self.adopted
    }

    /// Plans the five hooks at `scope`. Returns whether the guards are strict.
    pub fn plan_init(&mut self, scope: &Scope, choices: Choices) -> Result<bool> {
        let policy = choices.policy.or_else(|| scope.policy(self.context));
        let mut keys = Keys {
            policy: choices.policy,
            dry_run: choices.dry_run,
            protect: std::mem::take(&mut self.adopted),
        };
        if let Scope::Repository(_) = scope
            && let Some(policy) = keys.policy.take()
        {
            self.edit_config(scope, &Keys { policy: Some(policy), ..Keys::default() })?;
        }
        self.edit_config(&Scope::User, &keys)?;

        let (product, claudes_file) = (choices.product, scope.settings_file(self.context));
        let settings_file = scope.settings_file_for(self.context, product);
        let was_strict =
            registrations_for(&settings_file, product)?.iter().any(|found| found.strict);
        let strict = choices.strict.unwrap_or(was_strict);
        let executables = &executables_folder()?;
        let one_folder = policy == Some(Policy::OneFolder);
        let wanted = Wanted {
            product,
            client: if product.is_claude() { self.client()? } else { Version::COMPLETE },
            executables,
            hooks: Some(true),
            strict,
            one_folder: one_folder && product.is_claude(),
        };
        match product {
            Product::Claude => self.register(scope, wanted)?,
            _ => _ = self.edit_settings(&settings_file, &wanted)?,
        }

        for other in record::paths(self.record.settings.keys()) {
            if other != paths::resolve(&settings_file) {
                // A policy is for all clients, and has a part in Claude Code's settings.
                let has_new_policy =
                    choices.policy.is_some() && other == paths::resolve(&claudes_file);
                let repointed =
                    self.repoint(&other, executables, has_new_policy.then_some(one_folder));
                self.context.or_warn(repointed);
            }
        }
        self.record.schedule = choices.schedule.or(self.record.schedule);
        if let Ok(scheduler) = Scheduler::for_user(self.context) {
            self.note_missing_folders(scheduler.folder());
        }
        Ok(strict)
    }

    /// Plans the policy at `scope`, with the client's settings that go with it.
    pub fn plan_policy(&mut self, scope: &Scope, policy: Policy) -> Result<()> {
        self.edit_config(scope, &Keys { policy: Some(policy), ..Keys::default() })?;
        let only_policy = Wanted { hooks: None, ..Wanted::nothing() };
        if policy != Policy::OneFolder {
            return self.register(scope, only_policy);
        }
        let executables = &executables_folder()?;
        self.register(
            scope,
            Wanted { executables, client: self.client()?, one_folder: true, ..only_policy },
        )
    }

    /// Makes the planned changes, or none if any file cannot be written.
    pub fn commit(&mut self) -> Result<Vec<Change>, Unwritable> {
        let mut changes = std::mem::take(&mut self.pending);
        let written = match self.is_rehearsal() {
            true => changes.iter().try_for_each(Change::check_writable),
            false => self.write(&mut changes),
        };
        self.remove_emptied_folders(changes.iter().map(|change| &*change.path));
        match written {
            Ok(()) => self.saved = self.record.clone(),
            Err(_) => self.drop_pending(),
        }
        written.map(|()| changes)
    }

    /// Forgets what has been planned since the last commit.
    pub(crate) fn drop_pending(&mut self) {
        self.pending.clear();
        self.record = self.saved.clone();
    }

    fn write(&mut self, changes: &mut [Change]) -> Result<(), Unwritable> {
        let store = self.context.store();
        for change in changes.iter().filter(|change| change.after.is_some()) {
            self.note_missing_folders(change.path.parent().unwrap_or(&change.path));
        }
        let drafts = changes.iter().map(Change::draft).collect::<Result<Vec<_>, _>>()?;
        for change in changes.iter_mut().filter(|change| change.snippet.is_some()) {
            change.back_up(store)?;
        }
        // The way back is written down first, in case this process dies among the renames.
        self.record.or(&self.saved).save(store)?;
        changes.iter().try_for_each(Change::check_unchanged)?;
        changes.iter().zip(drafts).try_for_each(|(change, draft)| change.finish(draft))?;
        Ok(self.record.save(store)?)
    }

    pub(crate) fn note_missing_folders(&mut self, folder: &Path) {
        self.record.folders.extend(file::missing_folders(folder).map(record::key));
    }

    /// Removes the folders that mopup made for these files, if they are empty now.
    pub(crate) fn remove_emptied_folders<'p>(&self, files: impl Iterator<Item = &'p Path>) {
        for folder in files.flat_map(Path::ancestors).filter(|_| !self.is_rehearsal()) {
            if self.record.folders.contains(&record::key(folder)) {
                let _ = fs::remove_dir(folder);
            }
        }
    }

    pub(crate) fn stage(&mut self, path: &Path, before: Option<String>, after: Option<String>) {
        let change =
            Change { path: paths::resolve(path), before, after, snippet: None, backup: None };
        self.pending.extend((change.before != change.after).then_some(change));
    }

    fn edit_config(&mut self, scope: &Scope, keys: &Keys) -> Result<()> {
        let path = scope.config_file(self.context);
        let before = file::read(&path)?;
        let text = before.clone().unwrap_or_else(|| match scope {
            Scope::User => mopup_core::config::template(),
            Scope::Repository(_) => config::REPOSITORY_TEMPLATE.to_owned(),
        });
        let after = config::edit(&text, keys).map_err(|problem| file::malformed(&path, problem))?;
        if mopup_core::config::hide_passwords(&after) != after {
            // The record would hold the board's password. So `uninstall` leaves this file as it is.
            self.record.configs.remove(&record::key(&path));
        } else if before.as_ref() != Some(&after) {
            let previous = self.record.configs.remove(&record::key(&path));
            let rewritten = Rewritten::after(previous, before.clone(), after.clone());
            self.record.configs.insert(record::key(&path), rewritten);
        }
        self.stage(&path, before, Some(after));
        Ok(())
    }

    fn register(&mut self, scope: &Scope, mut wanted: Wanted) -> Result<()> {
        let path = scope.settings_file(self.context);
        let Scope::Repository(checkout) = scope else {
            return self.edit_settings(&path, &wanted).map(drop);
        };
        let is_tracked = is_tracked(&path)?;
        if is_tracked {
            wanted.executables = Path::new("");
        }
        match self.edit_settings(&path, &wanted)? {
            true if is_tracked => {
                let path = quote_path(&path);
                self.context.warn(format!(
                    "git tracks {path}, so its hooks have bare names and must be on PATH"
                ));
                Ok(())
            }
            true => self.exclude_local_settings(checkout),
            false => self.undo_exclude(&exclude_file(checkout)),
        }
    }

    /// Returns whether the file will hold any entry of mopup's.
    pub(crate) fn edit_settings(&mut self, path: &Path, wanted: &Wanted) -> Result<bool> {
        let malformed = |error| file::malformed(path, error);
        let before = file::read(path)?;
        let mut earlier = self.record.settings.get(&record::key(path)).cloned().unwrap_or_default();
        let after = claude::rewrite(before.as_deref(), wanted, &mut earlier).map_err(malformed)?;
        let settings = Document::parse_with_comments(after.as_deref().unwrap_or_default())
            .map_err(malformed)?;
        let holds_entries = !claude::registered(&settings).is_empty();
        if holds_entries {
            self.record.settings.insert(record::key(path), earlier);
        } else {
            self.record.settings.remove(&record::key(path));
        }
        if before != after {
            let (path, snippet) = (paths::resolve(path), Some(claude::snippet(wanted)));
            self.pending.push(Change { path, before, after, snippet, backup: None });
        }
        Ok(holds_entries)
    }

    /// Points another file's entries at the executables' present folder, in the form that the client reads.
    fn repoint(&mut self, path: &Path, executables: &Path, one_folder: Option<bool>) -> Result<()> {
        let found = registrations(path)?;
        let product = found.first().map(|found| found.product).unwrap_or_default();
        let client = if product.is_claude() { self.client()? } else { Version::COMPLETE };
        let are_in =
            |folder| found.iter().all(|found| found.program == claude::command(found.hook, folder));
        let (bare, is_misread) = (Path::new(""), client < Version::EXEC_FORM && !found.is_empty());
        if (are_in(executables) || are_in(bare)) && !is_misread && one_folder.is_none() {
            return Ok(());
        }
        let wanted = Wanted {
            product,
            client,
            executables: if is_misread && are_in(bare) { bare } else { executables },
            hooks: Some(found.iter().any(|found| !found.is_worktree_event())),
            strict: found.iter().any(|found| found.strict),
            one_folder: one_folder.unwrap_or(found.iter().any(Registered::is_worktree_event)),
        };
        self.edit_settings(path, &wanted).map(drop)
    }
}

pub(crate) fn is_tracked(path: &Path) -> Result<bool> {
    let path = paths::resolve(path);
    let Some(checkout) = Checkout::containing_resolved(&path) else { return Ok(false) };
    let relative = path.strip_prefix(&checkout.root).unwrap_or(&path);
    let list = git::git(&checkout.root).args(["ls-files", "--"]).arg(git::literal(relative));
    Ok(!list.stdout()?.is_empty())
}

/// The folder of the running `mopup`, once the five hooks are seen to be there too.
fn executables_folder() -> Result<PathBuf> {
    for hook in Hook::ALL {
        let path = background::executable(hook.executable())?;
        let problem = if path.to_str().is_none() {
            "has a path that is not UTF-8, which settings cannot hold"
        } else if !file::can_run(&path) {
            "is missing, empty or not executable"
        } else {
            continue;
        };
        bail!("{} {problem}; install mopup again", quote_path(&path));
    }
    Ok(background::executable("mopup")?.parent().map(Path::to_owned).unwrap_or_default())
}
