//! Whether a threat stops a call once or every time, and the words for it.

use std::collections::{BTreeMap, BTreeSet};

use mopup_base::store;
use mopup_base::text::{count, cut, list_paths, quote, quote_path};
use mopup_git::Head;
use mopup_os::Process;

use super::objection::{Objection, Topic};
use crate::claims::Claim;
use crate::claims::commits::Commit;
use crate::claims::manual::how_to_lift;
use crate::collisions::facts::{Harm, Stake, Threat};
use crate::ledger::{Party, Standing};

const MOST_LISTED: usize = 8;

pub fn object(threat: &Threat) -> Vec<Objection> {
    vec![match threat {
        Threat::Git { verb, harm, stakes, instead } => return git(verb, *harm, stakes, instead),
        Threat::HeadMoved { then, now } => head_moved(then, now),
        Threat::Stash { owner, commit, name, own } => stash(owner, commit, name, own.as_deref()),
        Threat::Kill { owner, processes, own, is_certain } => kill(owner, processes, own, *is_certain),
        Threat::InOthersName { verb, owner } => in_others_name(verb, owner),
        Threat::Doubt { call, stakes } => doubt(call, stakes),
        Threat::Commits { verb, owner, commits } => abandoned(verb, owner, commits),
        Threat::Stashed { file, commit } => Objection {
            rule: "commit-underway",
            reason: format!("stopped this write to {}: a git hook has stashed its uncommitted lines during {commit}.", quote_path(file)),
            advice: "They come back when that commit ends. Run `sleep 30`, read the file again, and repeat the call.".into(),
            topics: Vec::new(),
        },
        Threat::Unsaved { call, error } => Objection {
            rule: "rescue",
            reason: format!("stopped this call once: it discards uncommitted work, some of which could not be saved first: {error}"),
            advice: "Commit or move away what matters, and ask the user if it is not yours. A repeat goes through with only the rest saved.".into(),
            topics: vec![Topic::new("rescue", &store::key(&[call]), [])],
        },
    }]
}

/// An objection for each owner, and two if only some of its files stop the call every time.
fn git(verb: &str, harm: Harm, stakes: &[Stake], instead: &str) -> Vec<Objection> {
    let mut groups: BTreeMap<_, Vec<&Stake>> = BTreeMap::new();
    for stake in stakes {
        let is_excused = match harm {
            Harm::Stage | Harm::Commit => stake.is_shared || stake.is_teammates,
            Harm::Abort => stake.is_overlaid,
            Harm::Discard | Harm::Stash | Harm::MoveBranch => false,
        };
        let is_firm = !stake.is_inferred && stake.owner.standing == Standing::Active;
        let is_lasting = stake.is_exclusive || (is_firm && !is_excused);
        groups.entry((is_lasting, &stake.owner.writer)).or_default().push(stake);
    }
    let (what, topic) = match harm {
        Harm::Discard | Harm::Abort => ("discard", "discard"),
        Harm::Stash => ("stash", "discard"),
        Harm::Stage => ("stage", "commit"),
        Harm::Commit => ("commit", "commit"),
        Harm::MoveBranch => ("move the branch under", "move"),
    };
    let objection = |((is_lasting, _), stakes): ((bool, _), Vec<&Stake>)| {
        let owner = &stakes[0].owner;
        let files: BTreeSet<_> = stakes.iter().map(|stake| stake.file.as_os_str()).collect();
        let topics = stakes.iter().filter(|_| !is_lasting).map(|Stake { key, stamp, .. }| {
            let writer = &owner.writer;
            Topic::new(topic, &format!("{}{key}", writer.key()), [Claim::fact_of(writer, *stamp)])
        });
        Objection {
            rule: "git",
            reason: format!(
                "stopped `git {verb}`{}: it would {what} uncommitted work of {}{}: {}.",
                once(is_lasting),
                owner.label(),
                remark(owner, &stakes),
                list_paths(files, MOST_LISTED)
            ),
            advice: match is_lasting {
                true => format!("{instead} {}", how_to_lift(owner)),
                false => format!(
                    "{instead} Only if the user wants their work treated so too, repeat the command and it will go through."
                ),
            },
            topics: topics.collect(),
        }
    };
    groups.into_iter().map(objection).collect()
}

fn remark(party: &Party, stakes: &[&Stake]) -> &'static str {
    match party.standing {
        _ if stakes.iter().any(|stake| stake.is_exclusive) => ", under its exclusive claim",
        Standing::Ended => ", which has ended",
        Standing::Crashed => ", which crashed",
        Standing::Inactive => ", which is not active now",
        Standing::Active if stakes.iter().all(|stake| stake.is_shared) => {
            ", in files that you both wrote"
        }
        Standing::Active if stakes.iter().all(|stake| stake.is_inferred) => {
            ", or of a person who edited while it ran"
        }
        Standing::Active => "",
    }
}

fn doubt(call: &str, stakes: &[Stake]) -> Objection {
    let owners: BTreeSet<_> = stakes.iter().map(|stake| stake.owner.label()).collect();
    let files: BTreeSet<_> = stakes.iter().map(|stake| &stake.file).collect();
    Objection {
        rule: "unclear",
        reason: format!(
            "stopped this command once: it discards or removes something, but where or what cannot be told from its text. It may hit uncommitted work of {}: {}.",
            Vec::from_iter(owners.iter().take(3).cloned()).join(" and "),
            list_paths(files, MOST_LISTED)
        ),
        advice: "Name the folder and the files in the command itself. If you are sure that it spares theirs, repeat it and it will go through.".into(),
        topics: vec![Topic::new("unclear", &store::key(&[call]), [])],
    }
}

fn abandoned(verb: &str, owner: &Party, commits: &[Commit]) -> Objection {
    let name =
        |Commit { id, subject, .. }: &Commit| format!("{id:.12} {}", quote(&cut(subject, 60)));
    let instead = match verb {
        "commit --amend" => "Make a new commit instead, without `--amend`.",
        "reset" | "rebase" => {
            "Leave those commits in place; `git revert` takes one of your own back."
        }
        _ => "Leave that branch as it is.",
    };
    Objection {
        rule: "commit",
        reason: format!(
            "stopped `git {verb}` once: it would rewrite or drop {} of {}: {}.",
            count(commits.len(), "unpushed commit"),
            owner.label(),
            Vec::from_iter(commits.iter().take(3).map(name)).join(", ")
        ),
        advice: format!(
            "{instead} Only if the user wants their work dropped, repeat the command; it is saved first, and they are told."
        ),
        topics: commits.iter().take(MOST_LISTED).map(|it| Topic::new(verb, &it.id, [])).collect(),
    }
}

fn in_others_name(verb: &str, owner: &Party) -> Objection {
    let harm = match verb {
        "release" => "lift what protects",
        "commit" => "commit",
        _ => "take out",
    };
    Objection {
        rule: "others-name",
        reason: format!(
            "stopped `mopup {verb}` once: it would {harm} the work of {}, which has not ended.",
            owner.label()
        ),
        advice: "That is for a person to decide. If the user has asked for it, repeat the command, and that session will be told.".into(),
        topics: vec![Topic::new(verb, &owner.writer.key(), [])],
    }
}

fn head_moved(then: &Head, now: &Head) -> Objection {
    let name =
        |head: &Head| head.branch.as_deref().map_or_else(|| "a detached commit".into(), quote);
    let how = match &then.commit {
        Some(commit) if then.branch == now.branch => {
            format!("was reset or rewritten, and no longer contains {commit:.12},")
        }
        _ => format!("has moved from {} to {}", name(then), name(now)),
    };
    Objection {
        rule: "head-moved",
        reason: format!("stopped `git commit` once: HEAD {how} since you began to write here."),
        advice: "Check with `git status` and `git log` that this is where your commit belongs. Then repeat the command.".into(),
        topics: vec![Topic::new("head", "", [store::key(&[format!("{then:?} {:?}", now.branch)])])],
    }
}

fn stash(owner: &Party, commit: &str, name: &str, own: Option<&str>) -> Objection {
    let is_lasting = owner.standing == Standing::Active;
    let instead = own.map_or_else(
        || "No entry is known to be yours.".into(),
        |own| format!("Yours is {own}: name it in the command."),
    );
    Objection {
        rule: "stash",
        reason: format!(
            "stopped `git stash`{}: it would take away {name}, which {} made. All worktrees share one stash.",
            once(is_lasting),
            owner.label()
        ),
        advice: match is_lasting {
            true => format!("{instead} {}", how_to_lift(owner)),
            false => format!(
                "{instead} That session is not active; if you mean to do this, repeat the command."
            ),
        },
        topics: Vec::from_iter((!is_lasting).then(|| Topic::new("stash", commit, []))),
    }
}

fn kill(party: &Party, processes: &[Process], own: &BTreeSet<u32>, is_certain: bool) -> Objection {
    let is_lasting = is_certain && party.standing == Standing::Active;
    let listed = || processes.iter().take(MOST_LISTED);
    let names: Vec<_> =
        listed().map(|process| format!("{} (pid {})", quote(&process.name), process.pid)).collect();
    let pids = |pids: Vec<u32>| pids.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
    let instead = match own.is_empty() {
        true => "None of the processes that it matches is yours.".into(),
        false => format!(
            "To end only your own, run `kill {}`.",
            pids(own.iter().copied().take(40).collect())
        ),
    };
    let theirs = pids(listed().map(|process| process.pid).collect());
    let topics = processes
        .iter()
        .map(|process| Topic::new("kill", &format!("{} {}", process.pid, process.start), []));
    Objection {
        rule: "kill",
        reason: format!(
            "stopped this kill{}: it {} hit processes of {}: {}.",
            once(is_lasting),
            if is_certain { "would" } else { "may" },
            party.label(),
            names.join(", ")
        ),
        advice: match is_lasting {
            true => {
                format!("{instead} A person can end theirs from a terminal with `kill {theirs}`.")
            }
            false => format!("{instead} If you mean to hit theirs too, repeat the command."),
        },
        topics: topics.filter(|_| !is_lasting).collect(),
    }
}

fn once(is_lasting: bool) -> &'static str {
    if is_lasting { "" } else { " once" }
}
