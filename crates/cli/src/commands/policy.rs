//! `mopup policy`.

use std::process::ExitCode;

use mopup_core::config::{Policy, Source};
use mopup_core::{Context, Result};
use mopup_install::{Scope, Setup};
use serde_json::json;

use crate::output;
use crate::setup::{commit, describe, policy_parser, require_repository};

/// Show or set the worktree policy of this repository
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup policy one-folder")]
pub struct Args {
    /// The policy to set; without it, show the one in force here
    #[arg(value_parser = policy_parser(), ignore_case = true)]
    policy: Option<Policy>,
    /// Your default for every repository, instead of this repository's policy
    #[arg(long)]
    user: bool,
    /// Show what would change, and change nothing
    #[arg(long, requires = "policy")]
    dry_run: bool,
    /// Show the policy as JSON
    #[arg(long, conflicts_with = "policy")]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    match args.policy {
        Some(policy) => set(context, policy, args)?,
        None => show(context, args)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn show(context: &Context, args: &Args) -> Result<()> {
    let settings = match Scope::repository_at(&crate::here::current_dir()?) {
        Some(Scope::Repository(checkout)) if !args.user => &*context.settings_in(&checkout),
        _ => context.settings(),
    };
    let (policy, source) = (settings.policy, settings.source("policy"));
    if args.json {
        return output::json(&json!({"policy": policy, "source": source.to_string()}));
    }
    say!("{policy}: {} ({source})", describe(policy));
    Ok(())
}

fn set(context: &Context, policy: Policy, args: &Args) -> Result<()> {
    let scope =
        if args.user { Scope::User } else { require_repository("add --user to set your default")? };
    let mut setup = Setup::begin(context, args.dry_run)?;
    setup.plan_policy(&scope, policy)?;
    commit(context, &mut setup)?;
    let whose = if args.user { "Your default policy" } else { "This repository's policy" };
    say!("{whose} {} {policy}: {}", if args.dry_run { "would be" } else { "is" }, describe(policy));

    if let Source::Variable(name) = context.settings().source("policy") {
        context.warn(format!(
            "{name} is set, and overrides this in sessions that are started with it"
        ));
    }
    let is_registered = |scope: &Scope| {
        let found = mopup_install::registrations(&scope.settings_file(context)).unwrap_or_default();
        found.iter().any(|found| !found.is_worktree_event())
    };
    if policy != Policy::Either && !is_registered(&scope) && !is_registered(&Scope::User) {
        say!("The hooks that enforce it are not registered yet: run `mopup init`.");
    }
    Ok(())
}
