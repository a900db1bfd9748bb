//! Writers and a person take seeded random steps, and a model that knows each line says what must hold.
//!
//! `MOPUP_MODEL_SEEDS=200` tries more than the usual few.

use std::collections::BTreeSet;

use fastrand::Rng;
use mopup_test_support::{Repo, RunExt, Session, World};

use crate::{Agent, Looking, text};

const FILES: [&str; 2] = ["f", "g"];
const WRITERS: [&str; 3] = ["A", "B", "C"];
const PERSON: &str = "-";
const STEPS: usize = 14;

/// A line that is or was in a file. No two read the same.
#[derive(Clone, Debug)]
struct Line {
    text: String,
    /// `None` once it is committed.
    writer: Option<&'static str>,
    remover: Option<&'static str>,
}

struct Model<'w> {
    repo: Repo<'w>,
    random: Rng,
    files: [Vec<Line>; 2],
    versions: [BTreeSet<String>; 2],
    made: usize,
}

fn joined<'a>(lines: impl Iterator<Item = &'a Line>) -> String {
    lines.map(|line| format!("{}\n", line.text)).collect()
}

impl<'w> Model<'w> {
    fn new(world: &'w World, seed: u64) -> Self {
        let (files, versions) = Default::default();
        let mut model = Self {
            repo: world.repo("app"),
            random: Rng::with_seed(seed),
            files,
            versions,
            made: 0,
        };
        for (file, name) in FILES.iter().enumerate() {
            model.files[file] = (0..12).map(|_| model.line(None)).collect();
            model.repo.write(name, model.text(file));
        }
        model.repo.commit_all("start");
        model
    }

    fn line(&mut self, writer: Option<&'static str>) -> Line {
        self.made += 1;
        Line { text: format!("line{}", self.made), writer, remover: None }
    }

    fn present(&self, file: usize) -> impl Iterator<Item = &Line> {
        self.files[file].iter().filter(|line| line.remover.is_none())
    }

    fn text(&self, file: usize) -> String {
        joined(self.present(file))
    }

    fn session(&self, writer: &str) -> Session<'w> {
        self.repo.world.session(writer, &self.repo)
    }

    /// Adds, removes or replaces a few lines at one or two places.
    fn change(&mut self, file: usize, by: &'static str) {
        for _ in 0..self.random.usize(1..3) {
            let lines = &self.files[file];
            let present: Vec<_> =
                (0..lines.len()).filter(|at| lines[*at].remover.is_none()).collect();
            let start = self.random.usize(..present.len());
            let removed = &present[start..(start + self.random.usize(..3)).min(present.len() - 1)];
            removed.iter().for_each(|at| self.files[file][*at].remover = Some(by));
            let place = removed.last().unwrap_or(&present[start]) + 1;
            let new: Vec<_> = (0..self.random.usize(usize::from(removed.is_empty())..3))
                .map(|_| self.line(Some(by)))
                .collect();
            self.files[file].splice(place..place, new);
        }
        // A line that came and went within one change was never seen.
        let is_seen = |line: &Line| {
            line.remover.is_none()
                || line.writer.is_none()
                || self.repo.read(FILES[file]).contains(&format!("{}\n", line.text))
                || self.versions[file].iter().any(|it| it.contains(&format!("{}\n", line.text)))
        };
        self.files[file] = self.files[file].iter().filter(|line| is_seen(line)).cloned().collect();
    }

    fn step(&mut self) -> String {
        let (file, by) = (self.random.usize(..2), WRITERS[self.random.usize(..3)]);
        let (name, session, kind) = (FILES[file], self.session(by), self.random.usize(..12));
        if kind < 8 {
            self.change(file, if kind == 7 { PERSON } else { by });
        }
        let write = format!("printf '{}' > {name}", self.text(file));
        match kind {
            0..4 => drop(session.edit(name, self.text(file))),
            4 => drop(session.shell(&write)),
            5 | 6 => drop(session.script(&write)),
            7 => self.repo.sh(&write),
            8 => {
                self.repo.sh(&format!("git commit -q --allow-empty -m part {name}"));
                self.files[file].retain(|line| line.remover.is_none());
                self.files[file].iter_mut().for_each(|line| line.writer = None);
            }
            9 => {
                session.script(&format!("git checkout -q {name}"));
                self.repo.ask("history").ok();
                let wiped = self.files[file]
                    .iter()
                    .any(|line| line.writer.is_none() == line.remover.is_some());
                if wiped {
                    self.repo
                        .ask(&format!("undo --yes {}", text(&self.repo.changes(name)[0]["id"])))
                        .ok();
                }
            }
            10 => {
                self.repo.sh("git stash -q");
                self.repo.ask("history").ok();
                self.repo.sh("git stash pop -q || true");
            }
            _ => {
                self.repo.world.config("");
                self.repo.ask("reap --scheduled").ok();
            }
        }
        self.versions[file].insert(self.text(file));
        format!("{by} {kind} {name}")
    }

    fn check(&self, story: &str) {
        for (file, name) in FILES.into_iter().enumerate() {
            assert_eq!(self.repo.read(name), self.text(file), "{story}");
            let owners: String =
                self.present(file).map(|line| line.writer.unwrap_or(PERSON)).collect();
            assert_eq!(self.repo.blame(name), owners, "{name} after {story}");
        }
    }

    fn check_versions(&self, story: &str) {
        for (name, versions) in FILES.into_iter().zip(&self.versions) {
            let mut stored = self.repo.versions(name);
            stored.push(self.repo.git(&["show", &format!("HEAD:{name}")]) + "\n");
            assert!(
                versions.iter().all(|version| stored.contains(version)),
                "{name} after {story}"
            );
        }
    }

    /// Applies a patch to a copy of `start`, with git.
    fn patched(&self, name: &str, start: &str, patch: &str) -> String {
        let copy = self.repo.world.folder("copy");
        copy.write(name, start);
        if !patch.is_empty() {
            self.repo.world.command("git").current_dir(&copy).arg("apply").run_with(patch).ok();
        }
        copy.read(name)
    }

    fn check_writer(&self, writer: &'static str, story: &str) {
        for (file, name) in FILES.into_iter().enumerate() {
            let story = format!("{writer} in {name} after {story}");
            let all = || self.files[file].iter();
            let sorted = |text: &str| text.lines().map(str::to_owned).collect::<BTreeSet<_>>();

            let patch = self.repo.ask(&format!("diff --session {writer} {name}")).ok().stdout;
            let patched =
                self.patched(name, &joined(all().filter(|line| line.writer.is_none())), &patch);
            let added =
                |line: &&Line| line.writer.is_some() && sorted(&patched).contains(&line.text);
            assert_eq!(
                joined(all().filter(added)),
                joined(self.present(file).filter(|it| it.writer == Some(writer))),
                "{story}"
            );
            assert!(
                self.present(file)
                    .all(|it| it.writer.is_some() || sorted(&patched).contains(&it.text)),
                "{story}"
            );

            let undo = self.repo.ask(&format!("undo --session {writer} {name} --json"));
            let is_overwritten = all()
                .any(|it| it.writer == Some(writer) && it.remover.is_some_and(|by| by != writer));
            if undo.code != Some(0) {
                assert!(
                    is_overwritten || undo.stderr.contains("no change by"),
                    "{story}: {undo:?}"
                );
                continue;
            }
            let undone = self.patched(
                name,
                &self.text(file),
                undo.json()["files"][0]["patch"].as_str().unwrap_or(""),
            );
            let stays = |line: &&Line| {
                line.writer != Some(writer) && line.remover.is_none_or(|by| by == writer)
            };
            assert_eq!(sorted(&undone), sorted(&joined(all().filter(stays))), "{story}");
            let others = |line: &&str| self.present(file).any(|it| it.text == *line);
            let kept = self.present(file).filter(|line| line.writer != Some(writer));
            assert_eq!(
                undone.lines().filter(others).map(|it| format!("{it}\n")).collect::<String>(),
                joined(kept),
                "{story}"
            );
        }
    }

    /// Where `git merge-file` takes a change out cleanly, mopup gets the same bytes.
    fn check_a_merge(&mut self, story: &str) {
        let changes = self.repo.changes("f");
        let Some(change) = self.random.choice(&changes) else { return };
        let (id, scratch) = (text(&change["id"]), self.repo.world.folder("merge"));
        scratch.write("ours", self.text(0));
        scratch.write("base", self.repo.ask(&format!("show {id}")).ok().stdout);
        scratch.write("theirs", self.repo.ask(&format!("show {id} --before")).ok().stdout);
        let merged = scratch.try_git(&["merge-file", "-p", "ours", "base", "theirs"]);
        if merged.code == Some(0) {
            let undo = self.repo.ask(&format!("undo {id} --json")).ok().json();
            let patch = undo["files"][0]["patch"].as_str().unwrap_or("");
            assert_eq!(
                self.patched("f", &self.text(0), patch),
                merged.stdout,
                "{id} after {story}"
            );
        }
    }
}

#[allow(clippy::disallowed_methods, reason = "the test's own setting")]
fn run(remainder: u64) {
    let seeds = std::env::var("MOPUP_MODEL_SEEDS").map_or(4, |count| count.parse().unwrap());
    for seed in (0..seeds).filter(|seed| seed % 2 == remainder) {
        let world = World::new();
        let (mut model, mut story) = (Model::new(&world, seed), format!("seed {seed}"));
        for _ in 0..STEPS {
            story = format!("{story}, {}", model.step());
            model.check(&story);
            model.check_writer(WRITERS[model.made % 3], &story);
            model.check_a_merge(&story);
        }
        model.check_versions(&story);
    }
}

#[test]
fn even_seeds() {
    run(0);
}

#[test]
fn odd_seeds() {
    run(1);
}
