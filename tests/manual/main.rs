//! The README and the docs say what the executables do.

#[cfg(unix)]
mod examples;

use std::fs;
use std::path::{Path, PathBuf};

#[cfg(unix)]
use mopup_test_support::RunExt;
use mopup_test_support::World;

const README: &str = include_str!("../../README.md");

fn blocks(language: &str) -> Vec<&'static str> {
    blocks_of(README, language)
}

fn blocks_of(page: &'static str, language: &str) -> Vec<&'static str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[cfg(unix)]
#[test]
fn the_try_out_shows_its_denial_and_leaves_nothing_behind() {
    let world = World::new();
    let page = include_str!("../../docs/hooks.md");
    let script = blocks_of(page, "sh")[0];
    let run = world.command("sh").args(["-c", &format!("exec 2>&1\n{script}")]).run().ok();
    let without_digits = |text: &str| text.replace(|letter: char| letter.is_ascii_digit(), "");
    assert_eq!(without_digits(&run.stdout), without_digits(blocks_of(page, "text")[0]));
    run.says("exit 2");
    assert!(!world.state().exists());
    assert_eq!(fs::read_dir(world.root.join("tmp")).unwrap().count(), 0);
}

#[test]
fn every_mopup_command_in_the_readme_runs() {
    let world = World::new();
    let repo = world.repo("app");
    repo.mopup(&["init", "--no-schedule"]).ok();
    let lines = blocks("sh")
        .into_iter()
        .flat_map(str::lines)
        .filter_map(|line| line.strip_prefix("mopup "));
    let commands: Vec<Vec<_>> = lines
        .map(|line| line.split_whitespace().take_while(|word| *word != "#").collect())
        .collect();
    assert!(commands.len() >= 8);
    commands.iter().for_each(|args| _ = repo.mopup(args).ok());
}

#[test]
fn the_settings_page_has_every_key_with_its_default() {
    let page = include_str!("../../docs/settings.md");
    let defaults = mopup_core::config::Settings::default();
    let rows = mopup_core::config::Key::all().map(|key| match (key.show)(&defaults) {
        long if long.len() > 60 => format!("| `{}` | see `mopup config` |", key.name),
        default => format!("| `{}` | `{default}` |", key.name),
    });
    assert_eq!(rows.filter(|row| !page.contains(row)).collect::<Vec<_>>(), [""; 0]);
}

fn pages() -> Vec<PathBuf> {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let files = fs::read_dir(docs).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|ending| ending == "md")).collect()
}

#[test]
fn the_readme_lists_every_page() {
    for page in pages() {
        assert!(
            README.contains(&format!("](docs/{})", page.file_name().unwrap().display())),
            "{page:?}"
        );
    }
}

#[test]
fn links_lead_somewhere() {
    let anchor = |heading: &str| {
        heading
            .trim()
            .to_lowercase()
            .replace(' ', "-")
            .replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    for page in pages().into_iter().chain([Path::new(env!("CARGO_MANIFEST_DIR")).join("README.md")])
    {
        let text = fs::read_to_string(&page).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.contains("://"))
        {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{page:?} links to {link}");
            let has_section = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines()
                    .filter(|line| line.starts_with('#'))
                    .any(|line| anchor(line.trim_start_matches('#')) == section)
            };
            assert!(section.is_empty() || has_section(), "{page:?} links to {link}");
        }
    }
}
