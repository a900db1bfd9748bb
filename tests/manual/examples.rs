//! Runs the examples of the README and the guide. A `console` block must show what its commands print.

use mopup_test_support::{Repo, RunExt, Session, World};

/// `api` and `docs` have each added a line to `routes.txt`.
fn scene(world: &World) -> (Repo<'_>, [Session<'_>; 2]) {
    let repo = world.repo("home/app");
    repo.write("routes.txt", "GET /\nGET /about\n");
    repo.commit_all("Add routes");
    repo.mopup(&["init", "--no-schedule"]).ok();
    let [api, docs] = ["api", "docs"].map(|id| world.session(id, &repo));
    api.write("routes.txt", "POST /login\nGET /\nGET /about\n");
    docs.ask_bash("cat routes.txt").passes();
    docs.write("routes.txt", "POST /login\nGET /\nGET /about\nGET /help\n");
    (repo, [api, docs])
}

/// Ids and times differ from run to run.
fn steady(text: &str) -> String {
    let is_id = |word: &&str| {
        word.chars().all(|it| it.is_ascii_hexdigit())
            && (word.len() > 6 || word.parse::<u8>().is_ok())
    };
    Vec::from_iter(
        text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty() && !is_id(it)),
    )
    .join(" ")
}

/// The page, with the output of each `console` block as it is today.
fn played(page: &str, repo: &Repo, world: &World, is_example: fn(&str) -> bool) -> String {
    let run = |script: &str| {
        let said = world
            .command("sh")
            .current_dir(repo)
            .args(["-ec", &format!("exec 2>&1\n{script}")])
            .run()
            .ok()
            .stdout;
        said.replace(world.home.to_str().unwrap(), "~")
    };
    let play = |(place, part): (usize, &str)| match part.split_once('\n').filter(|_| place % 2 == 1)
    {
        Some(("console", lines)) => {
            let commands = lines.lines().filter_map(|it| it.strip_prefix("$ "));
            commands
                .fold("console\n".into(), |shown: String, it| format!("{shown}$ {it}\n{}", run(it)))
        }
        Some(("sh", script)) if is_example(script) => {
            run(script);
            part.to_owned()
        }
        _ => part.to_owned(),
    };
    Vec::from_iter(page.split("```").enumerate().map(play)).join("```")
}

fn assert_shows(page: &str, played: &str, name: &str) {
    let copy = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&copy, played).unwrap();
    assert!(steady(page) == steady(played), "{name} is out of date; {copy:?} has today's output");
}

#[test]
fn the_readme_shows_real_output() {
    let world = World::new();
    let (repo, [_, docs]) = scene(&world);
    let stop = docs.ask_bash("git checkout .").denied().stderr;
    let page = played(crate::README, &repo, &world, |_| false).replacen(
        crate::blocks("text")[0],
        &stop,
        1,
    );
    assert_shows(crate::README, &page, "README.md");
}

#[test]
fn the_guide_can_be_followed_from_top_to_bottom() {
    let (world, page) = (World::new(), include_str!("../../docs/guide.md"));
    let (repo, _sessions) = scene(&world);
    assert_shows(page, &played(page, &repo, &world, |_| true), "guide.md");
    assert_eq!(repo.read("search.txt"), "find by name\n");
    repo.mopup(&["log"]).ok().says("landed \"search\" on \"main\".");
}
