//! Random tables, from a fixed seed: nothing with a live owner or a protection is ever signalled.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::json;

use crate::sim::*;

const LIVE_CLIENT: u32 = 40;
const FIRST: u32 = 100;
const LEAKS: &[&str] = &["notes-mcp", "npx notes-mcp", "chrome-headless-shell", "relay_linux"];
const KEEPERS: &[&str] =
    &["tmux", "supervisord", "nvim", "alacritty", "sccache", "docker run -i x", "codex"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Protection {
    LiveOwner,
    OtherUser,
    OtherNamespace,
    OutOfScope,
    Protected,
    Marked,
    Connected,
    Keeper(&'static str),
}

#[derive(Clone, Debug)]
struct Drawn {
    command: &'static str,
    has_dead_owner: bool,
    /// Among the first process, the live client and the rows before this one.
    parent: Option<Index>,
    leads_session: bool,
    protection: Option<Protection>,
}

fn drawn() -> impl Strategy<Value = Drawn> {
    use Protection::*;
    let simple = select(
        &[LiveOwner, OtherUser, OtherNamespace, OutOfScope, Protected, Marked, Connected][..],
    );
    let protection = prop_oneof![3 => simple, 1 => select(KEEPERS).prop_map(Keeper)];
    let parts = (
        select(LEAKS),
        any::<bool>(),
        any::<Option<Index>>(),
        any::<bool>(),
        prop::option::weighted(0.35, protection),
    );
    parts.prop_map(|(command, has_dead_owner, parent, leads_session, protection)| Drawn {
        command,
        has_dead_owner,
        parent,
        leads_session,
        protection,
    })
}

fn to_row(pid: u32, parent: u32, drawn: &Drawn) -> Row {
    let row = if drawn.has_dead_owner {
        server(pid, drawn.command)
    } else {
        row(pid, drawn.command).with("links", json!({"stdin": "closed"}))
    };
    let row = row.under(parent).with("session", if drawn.leads_session { pid } else { 0 });
    match drawn.protection {
        Some(Protection::LiveOwner) => {
            row.server_tags().env("CLAUDE_CODE_MESSAGING_SOCKET", format!("/{LIVE_CLIENT}.sock"))
        }
        Some(Protection::OtherUser) => row.with("same_user", "no"),
        Some(Protection::OtherNamespace) => row.with("same_namespace", "no"),
        Some(Protection::OutOfScope) => row.env("MOPUP_SCOPE", "another"),
        Some(Protection::Protected) => row.with("command", format!("{} --precious", drawn.command)),
        Some(Protection::Connected) => {
            row.with("links", json!({"stdin": "closed", "clients": [LIVE_CLIENT]}))
        }
        Some(Protection::Keeper(command)) => row.with("command", command),
        Some(Protection::Marked) | None => row,
    }
}

/// Returns how many processes were signalled.
fn check_table(table: &[Drawn]) -> usize {
    let mut rows = vec![client(LIVE_CLIENT).with("terminal", "foreground")];
    let (mut protected, mut shelters) =
        (BTreeSet::from([1, LIVE_CLIENT]), BTreeSet::from([LIVE_CLIENT]));
    let (mut marked, mut plainly_abandoned) =
        (vec!["keep".to_owned(), LIVE_CLIENT.to_string()], BTreeSet::new());
    for (pid, drawn) in (FIRST..).zip(table) {
        let earlier: Vec<u32> = [1, LIVE_CLIENT].into_iter().chain(FIRST..pid).collect();
        let parent = drawn.parent.map_or(1, |index| *index.get(&earlier));
        rows.push(to_row(pid, parent, drawn));
        let gives_shelter = matches!(
            drawn.protection,
            Some(Protection::Marked | Protection::Keeper("tmux" | "supervisord" | "codex"))
        );
        if gives_shelter || shelters.contains(&parent) {
            shelters.insert(pid);
        }
        if drawn.protection.is_some() || shelters.contains(&pid) {
            protected.insert(pid);
        }
        marked.extend((drawn.protection == Some(Protection::Marked)).then(|| pid.to_string()));
        plainly_abandoned.remove(&parent);
        plainly_abandoned.extend((parent == 1 && drawn.protection.is_none()).then_some(pid));
    }
    let sim = Sim::new(&rows);
    sim.world.config("[reap]\nprotect = [\"--precious\"]");
    sim.status(LIVE_CLIENT, json!({}));
    sim.world.command("mopup").args(&marked).output().unwrap();
    sim.world.mopup(&["keep", "--undo", &LIVE_CLIENT.to_string()]).ok();
    let widest = sim.world.mopup(&["reap", "--all", "--json"]).ok().json();
    sim.world.mopup(&["reap", "--yes", "--likely"]).ok();

    let signalled: BTreeSet<u32> = sim.signalled().into_iter().collect();
    assert!(signalled.is_disjoint(&protected), "{signalled:?} in {widest:#}");
    assert!(signalled.is_superset(&plainly_abandoned), "{signalled:?} in {widest:#}");
    let announced =
        (FIRST..).take(table.len()).filter(|&pid| !verdict_of(&widest, pid).starts_with("keep"));
    assert_eq!(signalled, announced.collect(), "{widest:#}");
    signalled.len()
}

#[test]
fn nothing_with_a_live_owner_or_a_protection_is_signalled() {
    let config =
        Config { cases: 48, failure_persistence: None, max_shrink_iters: 200, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let signalled = std::cell::Cell::new(0);
    let result = runner.run(&prop::collection::vec(drawn(), 1..30), |table| {
        signalled.set(signalled.get() + check_table(&table));
        Ok(())
    });
    result.unwrap();
    assert!(signalled.get() > 100, "too few were ended for the property to mean much");
}
