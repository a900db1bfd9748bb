use std::path::PathBuf;

use mopup_base::time::{HOUR, Timestamp};
use mopup_git::Checkout;
use mopup_shell::Span;

use super::*;
use crate::claims::{Area, Hold, Posted};
use crate::collisions::facts::{Harm, Inside, Stake, Threat};
use crate::collisions::reads::Read;
use crate::ledger::Session;
use crate::ledger::Standing::{self, Active, Crashed, Ended, Inactive};
use crate::protocol::Writer;

fn party(id: &str, standing: Standing) -> Party {
    let session = Session { id: id.into(), ..Session::default() };
    Party { writer: Writer::main(id), session, agent: None, standing, name: None }
}

fn area() -> Area {
    Area::of(Checkout { root: PathBuf::new(), git_dir: ".git".into(), common_dir: ".git".into() })
}

/// What a call and its repeat get. `situation` has a word for each thing that is so.
fn two_tries(standing: Standing, situation: &str, threats: Vec<Threat>) -> String {
    let is = |word| situation.split(' ').any(|it| it == word);
    let (me, other) =
        (party("me", Active), party(if is("own") { "me" } else { "other" }, standing));
    let (file, mut theirs) = (area().file("a".into()), Claim::new(&other.writer, &area(), HOUR));
    if is("wrote") {
        theirs.add(&file, None, is("perhaps"));
    }
    if is("writing") {
        theirs.reserve(std::slice::from_ref(&file), &other);
    }
    if is("holds") {
        let (since, exclusive) = (Timestamp::now(), is("exclusively"));
        theirs.holds.push(Hold {
            path: "a".into(),
            glob: None,
            exclusive,
            since,
            expires: since + HOUR,
        });
    }
    let mut inside = Inside { is_text: true, length: 9, ..Inside::default() };
    inside.head = Some("1".into());
    inside.is_clean = (is("dirty") || is("committed")).then(|| is("committed"));
    if is("read") {
        inside.reads.push(Read {
            at: Timestamp::now(),
            turn: 0,
            span: Span::ALL,
            after: Vec::new(),
        });
    }
    let around = Surroundings {
        settings: &Default::default(),
        remote: &Default::default(),
        claims: vec![Posted::of(other, theirs, !is("elsewhere"))],
        insides: [("a".into(), inside)].into(),
    };
    let (place, mut mine) = (
        Place { files: vec![file], threats, ..Place::new(area()) },
        Claim::new(&me.writer, &area(), HOUR),
    );
    let tries = [(); 2].map(|()| match decide(&me, &mut mine, &place, &around, false) {
        Verdict::Refuse(_) => "refuse",
        Verdict::Warn(_) => "warn",
        Verdict::Pass { note: Some(_), .. } => "note",
        Verdict::Pass { note: None, .. } => "pass",
    });
    assert_eq!(mine.reserved.is_empty(), tries[1] == "refuse");
    tries.join(" ")
}

#[test]
fn a_write_is_judged_by_who_is_at_the_file() {
    for (standing, situation, expected) in [
        (Active, "", "pass pass"),
        (Active, "wrote", "warn pass"),
        (Active, "wrote read", "pass pass"),
        (Active, "wrote committed", "pass pass"),
        (Active, "wrote perhaps", "pass pass"),
        (Active, "writing read", "warn pass"),
        (Active, "holds read", "warn pass"),
        (Active, "writing", "warn pass"),
        (Active, "holds", "warn pass"),
        (Active, "holds exclusively", "refuse refuse"),
        (Active, "holds exclusively own", "pass pass"),
        (Active, "holds exclusively elsewhere", "pass pass"),
        (Active, "wrote elsewhere", "note pass"),
        (Inactive, "wrote", "warn pass"),
        (Ended, "wrote dirty", "pass pass"),
        (Crashed, "holds exclusively", "pass pass"),
        (Crashed, "wrote", "pass pass"),
        (Crashed, "wrote dirty", "warn pass"),
        (Crashed, "writing dirty", "warn pass"),
        (Crashed, "wrote dirty own", "pass pass"),
    ] {
        assert_eq!(
            two_tries(standing, situation, Vec::new()),
            expected,
            "{standing:?} {situation}"
        );
    }
}

#[test]
fn only_an_active_writers_certain_work_stops_a_command_every_time() {
    let git = |harm, standing, word: &str| {
        let stake = Stake {
            owner: party("other", standing).into(),
            file: "a".into(),
            key: "a".into(),
            stamp: 1,
            is_exclusive: word == "exclusive",
            is_inferred: word == "inferred",
            is_overlaid: word == "overlaid",
            is_shared: word == "shared",
            is_teammates: word == "teammate",
        };
        Threat::Git { verb: "reset", harm, stakes: vec![stake], instead: String::new() }
    };
    let stash = |standing| Threat::Stash {
        owner: party("other", standing),
        commit: "1".into(),
        name: "0".into(),
        own: None,
    };
    let lasting = [
        git(Harm::Discard, Active, ""),
        git(Harm::Discard, Active, "shared"),
        git(Harm::Discard, Inactive, "exclusive"),
        git(Harm::Commit, Active, "overlaid"),
        git(Harm::Abort, Active, "teammate"),
        stash(Active),
    ];
    let once = [
        git(Harm::Discard, Active, "inferred"),
        git(Harm::Discard, Inactive, ""),
        git(Harm::Stash, Crashed, ""),
        git(Harm::Commit, Active, "shared"),
        git(Harm::Stage, Active, "teammate"),
        git(Harm::Abort, Active, "overlaid"),
        stash(Inactive),
    ];
    for (threats, expected) in [(Vec::from(lasting), "refuse refuse"), (once.into(), "warn pass")] {
        for (row, threat) in threats.into_iter().enumerate() {
            assert_eq!(two_tries(Active, "", vec![threat]), expected, "row {row}");
        }
    }
}
