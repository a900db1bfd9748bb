//! A month of 100 writers and a person, in a main checkout and three worktrees.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use fastrand::Rng;
use mopup_test_support::World;

use crate::folder::{FILES, Folder, WRITERS, first_text, with_line};
use crate::machine::Machine;
use crate::setting;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

#[test]
#[ignore = "needs scripts/sandbox, to mount a small disk"]
fn no_version_is_lost_and_no_commit_has_anothers_line() {
    let (steps, seed) = (setting("SOAK_STEPS", 6), setting("SOAK_SEED", 1));
    let (world, mut rng) = (World::new(), Rng::with_seed(seed));
    let machine = Machine::new(&world);
    // So short that versions expire within the month.
    world.config("[history]\nkeep = \"10d\"");
    let (main, remote) = (&machine.repo, world.folder("remote"));
    (0..FILES).for_each(|it| _ = main.write(format!("file{it}"), first_text()));
    main.commit_all("files");
    main.git(&["clone", "-q", ".", remote.root.to_str().unwrap()]);
    main.git(&["remote", "add", "origin", remote.root.to_str().unwrap()]);
    main.git(&["fetch", "-q"]);
    let open = |name: usize| {
        let repo = if name == 0 {
            world.folder("app")
        } else {
            main.worktree(&format!("tree{name}"), &format!("tree{name}"))
        };
        repo.git(&["branch", "-u", "origin/main"]);
        Folder::new(repo, name)
    };
    let (mut folders, mut sizes) = (Vec::from_iter((0..4).map(open)), Vec::new());

    for day in 1..=30 {
        let (today, file) = (DAY * day, format!("file{}", rng.usize(..FILES)));
        world.set_clock(today);
        remote.write(
            &file,
            with_line(&remote.read(&file), WRITERS + 1, &format!("remote line {day}")),
        );
        remote.commit_all("remote");
        let crashed =
            Vec::from_iter(folders.iter_mut().map(|it| it.replace_a_writer(day, &mut rng)));
        let is_over = AtomicBool::new(false);
        std::thread::scope(|scope| {
            let (mut chaos, is_over, machine) = (rng.fork(), &is_over, &machine);
            scope.spawn(move || {
                while !is_over.load(Ordering::Relaxed) {
                    std::thread::sleep(Duration::from_millis(chaos.u64(..1_500)));
                    machine.misbehave(&mut chaos, today);
                }
            });
            let workers = Vec::from_iter(folders.iter_mut().map(|folder| {
                let mut rng = rng.fork();
                scope.spawn(move || (0..steps).for_each(|_| folder.step(machine, day, &mut rng)))
            }));
            let results = Vec::from_iter(workers.into_iter().map(|it| it.join()));
            is_over.store(true, Ordering::Relaxed);
            results.into_iter().for_each(Result::unwrap);
        });
        machine.calm_down(today);
        crashed.iter().for_each(|it| it.assert_server_is_gone());
        for folder in &mut folders {
            folder.members.iter().for_each(|it| it.assert_is_alive());
            folder.check_versions(&[day.saturating_sub(8)]);
        }
        sizes.push(machine.check_records());
    }

    let mut tally = BTreeMap::<_, u64>::new();
    for folder in &mut folders {
        folder.check_versions(&Vec::from_iter(23..=30));
        folder.tally.iter().for_each(|(what, number)| *tally.entry(*what).or_default() += number);
    }
    println!("seed {seed}: {tally:?}; {:?}\nrecords after each day: {sizes:?}", machine.tally());
    for what in [
        "lines committed",
        "lines undone",
        "pulls",
        "versions had back",
        "lines written amid a fault",
    ] {
        assert!(tally.contains_key(what), "the run has no {what}");
    }
    assert!(sizes[29] <= sizes[14..22].iter().max().unwrap() * 5 / 4, "state keeps growing");
}
