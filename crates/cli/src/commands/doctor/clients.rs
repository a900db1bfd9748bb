//! The versions of the agent programs and of git, and what mopup cannot do under them.

use mopup_base::program::Program;
use mopup_core::Context;
use mopup_core::claude::version::Version;
use mopup_core::health::Fault;
use mopup_core::protocol::Product;
use mopup_install::clients::{self, Sighting};

use super::Section;

const OLDEST_GIT: Version = Version(2, 30, 0);
const GIT_THAT_MERGES: Version = Version(2, 38, 0);

/// Which versions were found or are assumed.
pub fn summary(product: Product, sightings: &[Sighting]) -> String {
    let mut distinct = sightings.to_vec();
    distinct.dedup_by_key(|it| it.version);
    let each = distinct.iter().map(|Sighting { version, place }| match version {
        Some(version) => format!("{version} {place}"),
        None => format!("of unknown version {place}"),
    });
    let found = match Vec::from_iter(each).join(", and ") {
        none if none.is_empty() => format!("no {} was found", product.title()),
        some => format!("{} {some}", product.title()),
    };
    match sightings.iter().all(|it| it.version.is_none()) && product.is_claude() {
        true => format!("{found}, so {} or later is assumed", Version::COMPLETE),
        false => found,
    }
}

/// What is missing under the oldest Claude Code, as a sentence.
pub fn shortfall(sightings: &[Sighting]) -> Option<String> {
    let version = clients::oldest(sightings);
    Some(version.lacks()).filter(|lacks| !lacks.is_empty()).map(|lacks| {
        format!(
            "Claude Code {version} is older than {}: {}. To get all of mopup, run `claude update` and then `mopup init`",
            Version::COMPLETE,
            lacks.join("; ")
        )
    })
}

pub fn section(sightings: &[Sighting], faults: Vec<Fault>) -> Section {
    let section = Section::new("client", summary(Product::Claude, sightings), faults);
    Section { notes: Vec::from_iter(shortfall(sightings)), ..section }
}

/// Those of the other agent programs that mopup is set up for.
pub fn others(context: &Context) -> impl Iterator<Item = Section> {
    let set_up =
        super::other_clients::clients(context).into_iter().filter_map(|it| Product::named(it.name));
    set_up.map(|it| Section::new(it.name(), summary(it, &clients::find(context, it)), Vec::new()))
}

pub fn git() -> Option<Section> {
    let version = Version::find(&Program::new("git").arg("--version").text().ok()?)?;
    if version < OLDEST_GIT {
        let problem =
            format!("git {version} is too old: the guards and the sweep need {OLDEST_GIT}");
        return Some(Section::new(
            "git",
            "",
            vec![Fault::new("old-git", problem, "install a newer git")],
        ));
    }
    (version < GIT_THAT_MERGES).then(|| {
        let note = format!("git {version} is older than {GIT_THAT_MERGES}, so `mopup worktree land` can only fast-forward");
        Section::note("git", note)
    })
}
