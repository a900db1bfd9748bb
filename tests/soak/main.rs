//! Many sessions on shared files, while hooks, passes and sweeps are killed, the disk fills and the
//! clock jumps. `SOAK_CALLS` sets the length and `SOAK_SEED` the choices; the interleaving is the
//! machine's own.
#![cfg(target_os = "linux")]
#![allow(clippy::disallowed_methods)]

mod crowd;
mod folder;
mod machine;
mod member;
mod month;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crowd::Crowd;
use fastrand::Rng;
use machine::Machine;
use mopup_test_support::World;

/// Each round is four days after the last, so that records expire as they would in two months' use.
const ROUNDS: u64 = 14;
const ROUND_LENGTH: Duration = Duration::from_secs(4 * 24 * 60 * 60);
const THREADS: u64 = 8;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect(name))
}

#[test]
#[ignore = "needs scripts/sandbox, to mount a small disk"]
fn nothing_is_missed_torn_stuck_or_wrongly_killed() {
    let (calls, seed) = (setting("SOAK_CALLS", 6_000), setting("SOAK_SEED", 1));
    let mut rng = Rng::with_seed(seed);
    let world = World::new();
    let machine = Machine::new(&world);
    let crowd = Crowd::new(&machine);
    let mut sizes = Vec::new();

    for round in 1..=ROUNDS {
        let today = ROUND_LENGTH * u32::try_from(round).unwrap();
        world.set_clock(today);
        machine.finish_a_worktree(round);
        crowd.begin_round(round, &mut rng);
        let is_over = AtomicBool::new(false);
        std::thread::scope(|scope| {
            let (mut chaos_rng, is_over, machine, crowd) = (rng.fork(), &is_over, &machine, &crowd);
            scope.spawn(move || {
                while !is_over.load(Ordering::Relaxed) {
                    machine.misbehave(&mut chaos_rng, today);
                }
            });
            let work = |mut rng: Rng| {
                scope.spawn(move || {
                    while crowd.calls() < calls * round / ROUNDS {
                        crowd.one_turn(&mut rng);
                    }
                })
            };
            let workers: Vec<_> = (0..THREADS).map(|_| work(rng.fork())).collect();
            let results: Vec<_> = workers.into_iter().map(|worker| worker.join()).collect();
            is_over.store(true, Ordering::Relaxed);
            results.into_iter().for_each(Result::unwrap);
        });
        machine.calm_down(today);
        crowd.check_board();
        crowd.check_processes();
        machine.check_worktrees(round);
        sizes.push(machine.check_records());
    }

    let tally = crowd.finish();
    println!("seed {seed}: {tally:?}; {:?}\nrecords after each round: {sizes:?}", machine.tally());
    assert!(
        tally.collisions_due > 0 && tally.hooks_killed > 0 && tally.faults_told > 0,
        "the run proved nothing"
    );
    let (middle, last) = (&sizes[4..9], &sizes[9..]);
    assert!(
        *last.iter().max().unwrap() <= middle.iter().max().unwrap() * 5 / 4,
        "state keeps growing"
    );
}
