//! Which part of each uncommitted file belongs in a commit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use mopup_base::text::quote_path;
use mopup_core::claims::{Area, ClaimFolder, Posted};
use mopup_core::ledger::Party;
use mopup_core::protocol::Writer;
use mopup_core::{Context, Result, bail, history};
use mopup_git::{self as git, EVERYTHING};
use mopup_history::{Content, Owners};

use crate::turn::Turn;

/// With no writers, a person's.
#[derive(Clone)]
pub struct Whose(pub Vec<Writer>);

impl Whose {
    pub(super) fn includes(&self, writer: Option<&Writer>) -> bool {
        writer.map_or(self.0.is_empty(), |writer| self.0.iter().any(|it| it.includes(writer)))
    }
}

pub(super) enum Share {
    /// The file as it is on disk, where the history cannot tell lines apart.
    Whole,
    All(Content),
    /// Others have work in it too. `of` is the whole.
    Part {
        own: Content,
        of: Content,
    },
}

/// By path from the root. `None` stands for a person, or nobody.
#[derive(Default)]
pub struct Shares {
    pub(super) own: BTreeMap<PathBuf, Share>,
    /// Those with lines that only appeared while a command of their writer ran, with their numbers.
    pub inferred: BTreeMap<PathBuf, Vec<usize>>,
    /// Those whose lines cannot be parted from these others'.
    pub tangled: BTreeMap<PathBuf, BTreeSet<Option<Writer>>>,
    /// Some of those others cannot commit first.
    pub is_deadlocked: bool,
    /// Those of its own that nobody else has claimed.
    pub(super) unshared: BTreeSet<PathBuf>,
    /// Those in which something stays uncommitted.
    pub left: BTreeSet<PathBuf>,
}

/// `within` are resolved files and folders. With none, the whole checkout counts.
pub(super) fn find(turn: &Turn, whose: &Whose, within: &[PathBuf]) -> Result<Shares> {
    let (context, root) = (turn.context, &turn.checkout.root);
    let changed: BTreeSet<_> =
        git::status(root, EVERYTHING)?.into_iter().map(|it| root.join(it.path)).collect();
    for path in within {
        if !path.starts_with(root) {
            bail!("{} is outside this checkout", quote_path(path));
        }
        if path.symlink_metadata().is_err() && !changed.iter().any(|it| it.starts_with(path)) {
            bail!("there is no {}", quote_path(path));
        }
    }
    let is_asked =
        |path: &&PathBuf| within.is_empty() || within.iter().any(|it| path.starts_with(it));
    let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
    let mut shares =
        Shares { left: changed.iter().map(|it| relative(it)).collect(), ..Shares::default() };
    let (history, area) = (history::open(context), Area::of(turn.checkout.clone()));
    let (lined, mut whole): (Vec<_>, Vec<_>) = (changed.iter().filter(is_asked).cloned())
        .partition(|path| history.may_store(root, path) && !path.join(".git").exists());
    history.owners(&lined, |path, owners| {
        let owners = owners.ok().filter(|it| it.watched_since().is_some());
        if owners
            .and_then(|it| shares.add_lines(context, whose, relative(path), &it).ok())
            .is_none()
        {
            whole.push(path.to_owned());
        }
    });
    let claims = ClaimFolder::of(context, &area).claims_here()?;
    for path in &whole {
        match path.join(".git").exists() {
            // A submodule may only be behind, so it has to be named.
            true if within.contains(path) => {
                shares.left.remove(&relative(path));
                shares.own.insert(relative(path), Share::Whole);
            }
            true => {}
            false => shares.add_whole(turn, whose, relative(path), &area, &claims),
        }
    }
    let others: Vec<_> =
        claims.iter().filter(|it| !whose.includes(Some(&it.claim.writer))).collect();
    let is_unshared = |file: &&PathBuf| {
        !shares.left.contains(*file)
            && others.iter().all(|it| it.claim.files.get(&area.key(file)).is_none())
    };
    shares.unshared = shares.files().filter(is_unshared).cloned().collect();
    Ok(shares)
}

impl Shares {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.own.keys()
    }

    fn add_lines(
        &mut self,
        context: &Context,
        whose: &Whose,
        file: PathBuf,
        owners: &Owners,
    ) -> Result<()> {
        let (writers, is_wanted) = (owners.writers(), |by: Option<&Writer>| whose.includes(by));
        if !writers.iter().any(|writer| is_wanted(writer.as_ref())) {
            return Ok(());
        }
        let mut tangled = owners.tangled_with(&is_wanted);
        // One that has ended, and of whom nothing is left in the file, has no say in it.
        let is_live =
            |writer: &Writer| Party::load(context, writer).is_ok_and(|it| it.standing.is_live());
        let has_say =
            |it: &&Option<Writer>| writers.contains(it) || it.as_ref().is_some_and(is_live);
        tangled = tangled.iter().filter(has_say).cloned().collect();
        if !tangled.is_empty() {
            self.is_deadlocked |= tangled.iter().any(|other| {
                !writers.contains(other)
                    || !owners.tangled_with(&|by| by == other.as_ref()).is_empty()
            });
            self.tangled.insert(file, tangled);
            return Ok(());
        }
        let [old, own] = owners.work_of(&is_wanted)?;
        if old.is_like(&own) {
            return Ok(());
        }
        if owners
            .deeds()
            .iter()
            .any(|it| it.is_inferred && it.writer.is_some() && is_wanted(it.writer.as_ref()))
        {
            let lines = owners.lines().into_iter().zip(1..);
            let guessed = lines.filter(|(line, _)| line.is_inferred && is_wanted(line.writer));
            self.inferred.insert(file.clone(), guessed.map(|(_, number)| number).collect());
        }
        let is_gone = own.mode.is_none() && owners.content().mode.is_none();
        let share = match is_gone || writers.iter().all(|writer| is_wanted(writer.as_ref())) {
            true => {
                self.left.remove(&file);
                // git's own rules for line ends then apply to the file as it is.
                Share::All(Content { bytes: owners.content().bytes.clone(), ..own })
            }
            false => Share::Part { own, of: owners.content().clone() },
        };
        self.own.insert(file, share);
        Ok(())
    }

    /// By the claims: the file is whoever's has written it since it was last committed.
    fn add_whole(
        &mut self,
        turn: &Turn,
        whose: &Whose,
        file: PathBuf,
        area: &Area,
        claims: &[Posted],
    ) {
        let is_committed_since = |base: &str| {
            let compare =
                turn.git().args(["diff-tree", "--quiet", "--end-of-options", base, "HEAD", "--"]);
            compare.arg(git::literal(&file)).yes_or_no().is_ok_and(|is_same| !is_same)
        };
        let key = area.key(&file);
        let marks =
            claims.iter().filter_map(|it| Some((&it.claim.writer, it.claim.files.get(&key)?)));
        let marks = marks.filter(|(_, mark)| !mark.base.is_some_and(is_committed_since));
        let (own, others): (Vec<_>, Vec<_>) = marks.partition(|(by, _)| whose.includes(Some(by)));
        if own.is_empty() && !(whose.0.is_empty() && others.is_empty()) {
            return;
        }
        if !others.is_empty() {
            self.tangled.insert(file, others.into_iter().map(|(by, _)| Some(by.clone())).collect());
            return;
        }
        if own.iter().any(|(_, mark)| mark.inferred) {
            self.inferred.insert(file.clone(), Vec::new());
        }
        self.left.remove(&file);
        self.own.insert(file, Share::Whole);
    }
}
