//! Gives a repository the names by which every machine knows it: its remote, and its root commit.
//!
//! A shallow clone has only the first, and a fork or a copy shares only the second.

use std::path::Path;
use std::time::Duration;

use mopup_base::store;
use mopup_base::time::{MINUTE, Timestamp};
use mopup_core::Result;
use mopup_core::remote::Followed;
use mopup_git::{self as git, Checkout, git};

/// A repository without a name is about to get its first commit.
const UNNAMED_FOR: Duration = Duration::from_secs(5);
const FIRST_WALK: Duration = Duration::from_secs(10);
/// A history that takes longer than this to walk keeps the root that was found before.
const WALK_AGAIN: Duration = Duration::from_millis(500);

/// Works the rooms out again, if that is due.
pub fn refresh(followed: &mut Followed) -> Result<()> {
    let pause = if followed.rooms.is_empty() { UNNAMED_FOR } else { MINUTE };
    let is_due = !followed.named.is_within(pause);
    let Some(checkout) = is_due.then(|| Checkout::at(&followed.root)).flatten() else {
        return Ok(());
    };
    followed.named = Timestamp::now();
    let remote = remote(&checkout.root)?;
    let is_known = followed.root_commit.is_some();
    let found = root_commit(&checkout, if is_known { WALK_AGAIN } else { FIRST_WALK });
    if let Ok(commit) = &found {
        followed.root_commit.clone_from(commit);
    }
    let names = remote.iter().chain(&followed.root_commit);
    let rooms: Vec<_> = names.map(|name| store::key(&[name])).collect();
    followed.former_rooms.append(&mut followed.rooms);
    followed.former_rooms.retain(|room| !rooms.contains(room));
    followed.rooms = rooms;
    if is_known { Ok(()) } else { found.map(drop) }
}

/// `origin`, or else the first remote.
fn remote(root: &Path) -> Result<Option<String>> {
    let remotes = git(root).arg("remote").text()?;
    let Some(name) = remotes.lines().min_by_key(|name| *name != "origin") else { return Ok(None) };
    Ok(canonical(&git(root).args(["ls-remote", "--get-url", "--", name]).text()?))
}

/// `host/path`, whatever the protocol, port and login. A folder means nothing on another machine.
fn canonical(url: &str) -> Option<String> {
    let (authority, path) = match url.split_once("://") {
        Some(("file", _)) => return None,
        Some((_, rest)) => rest.split_once('/')?,
        None => url.split_once(':').filter(|(host, _)| host.len() > 1 && !host.contains('/'))?,
    };
    let address = authority.rsplit('@').next()?;
    let host = match address.rsplit_once(':') {
        Some((host, port)) if port.parse::<u16>().is_ok() => host,
        _ => address,
    };
    let path = path.trim_matches('/');
    Some(format!("{host}/{}", path.strip_suffix(".git").unwrap_or(path)).to_lowercase())
}

fn root_commit(checkout: &Checkout, deadline: Duration) -> Result<Option<String>> {
    let root = &checkout.root;
    if checkout.common_dir.join("shallow").exists() {
        return Ok(None);
    }
    // The default branch comes first, as HEAD may be on one with a history of its own.
    let default = checkout.default_branch()?.map(|branch| format!("refs/heads/{branch}"));
    for revision in default.as_deref().into_iter().chain(["HEAD"]) {
        if let Some(tip) = git::commit_of(root, revision)? {
            let walk = ["rev-list", "--first-parent", "--max-parents=0", &tip, "--"];
            return git(root).args(walk).deadline(deadline).text().map(Some);
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::canonical;

    #[test]
    fn every_spelling_of_a_remote_has_one_name() {
        for url in [
            "git@example.com:Team/app.git",
            "example.com:/team/app",
            "ssh://git@example.com:2222/team/app.git",
            "https://user:token@Example.com/team/app/",
        ] {
            assert_eq!(canonical(url).as_deref(), Some("example.com/team/app"), "{url}");
        }
    }

    #[test]
    fn a_folder_has_none() {
        for url in ["/srv/app.git", "../app", "file:///srv/app", r"C:\src\app", "./a:b"] {
            assert_eq!(canonical(url), None, "{url}");
        }
    }
}
