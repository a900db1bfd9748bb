//! Asks `gh` for merged pull requests.
//!
//! Only what a reply says counts, never what it leaves out, so a cut-off list can keep a folder but
//! never remove one.

use std::collections::BTreeMap;
use std::time::Duration;

use mopup_base::program::Program;
use mopup_core::{Context, Error, Result, bail, failure};
use serde::Deserialize;

use super::Repository;

const DEADLINE: Duration = Duration::from_secs(20);
const MOST_ASKED: usize = 500;
const NOT_SIGNED_IN: i32 = 4;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PullRequest {
    number: u64,
    state: String,
    base_ref_name: String,
    head_ref_oid: String,
}

/// Those of `tips` that a pull request merged into the default branch contains, with its number.
pub(super) fn merged(
    context: &Context,
    repository: &Repository,
    tips: &[&String],
) -> BTreeMap<String, u64> {
    let found = ask(context, repository).and_then(|heads| containing(repository, &heads, tips));
    found.unwrap_or_else(|error| {
        context.warn(format!("merged pull requests were not taken into account: {error}"));
        BTreeMap::new()
    })
}

/// The last commit of each merged pull request.
fn ask(context: &Context, repository: &Repository) -> Result<BTreeMap<String, u64>> {
    let is_hosted = repository.origin()?.is_some() && repository.local_origin()?.is_none();
    let Some(default) = repository.default.as_ref().filter(|_| is_hosted) else {
        return Ok(BTreeMap::new());
    };
    let list = Program::new("gh")
        .current_dir(repository.root())
        .without_env(&["GH_REPO", "GH_FORCE_TTY", "CLICOLOR_FORCE", "GIT_DIR"])
        .env("GH_PROMPT_DISABLED", "1")
        .env("GH_NO_UPDATE_NOTIFIER", "1")
        .args(["pr", "list", "--state=merged", &format!("--base={default}")])
        .args([&format!("--limit={MOST_ASKED}"), "--json=number,state,baseRefName,headRefOid"])
        .deadline(DEADLINE);
    let output = match list.output() {
        Err(Error::Program { problem, .. }) if problem.starts_with("could not start") => {
            return Ok(BTreeMap::new());
        }
        output => output?,
    };
    if output.code == Some(NOT_SIGNED_IN) || output.complaint().contains("known GitHub host") {
        return Ok(BTreeMap::new());
    }
    if !output.succeeded() {
        bail!("gh failed: {}", output.complaint());
    }
    let mut requests: Vec<PullRequest> = serde_json::from_slice(&output.stdout)
        .map_err(|_| failure!("gh's reply is not a list of pull requests"))?;
    if requests.len() >= MOST_ASKED {
        context.warn(format!("only the latest {MOST_ASKED} merged pull requests were looked at"));
    }
    requests.retain(|request| {
        let head = &request.head_ref_oid;
        let is_commit = head.len() >= 40 && head.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_commit && request.state == "MERGED" && request.base_ref_name == *default
    });
    Ok(requests.into_iter().map(|request| (request.head_ref_oid, request.number)).collect())
}

/// A tip counts if it is a pull request's last commit, or comes before one that was fetched.
fn containing(
    repository: &Repository,
    heads: &BTreeMap<String, u64>,
    tips: &[&String],
) -> Result<BTreeMap<String, u64>> {
    let mut numbers = heads.clone();
    if !heads.is_empty() && !tips.iter().all(|tip| heads.contains_key(*tip)) {
        let targets = repository.targets.iter().map(|target| format!("^{target}"));
        let revisions = heads.keys().cloned().chain(targets);
        let list = ["rev-list", "--ignore-missing", "--topo-order", "--parents", "--stdin"];
        for line in repository.git().args(list).stdin_lines(revisions).text()?.lines() {
            let mut ids = line.split(' ');
            if let Some(number) = ids.next().and_then(|commit| numbers.get(commit)).copied() {
                ids.for_each(|parent| _ = numbers.entry(parent.to_owned()).or_insert(number));
            }
        }
    }
    numbers.retain(|commit, _| tips.contains(&commit));
    Ok(numbers)
}
