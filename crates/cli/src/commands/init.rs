//! `mopup init`.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use dialoguer::{Confirm, Select};
use mopup_base::text::quote;
use mopup_core::claude::settings::ClientSettings;
use mopup_core::config::{Policy, Value};
use mopup_core::protocol::Product;
use mopup_core::{Context, Error, Result, bail, failure};
use mopup_install::schedule::{self, Job, Mode, Schedule, Scheduler};
use mopup_install::{Choices, Scope, Setup, clients, managed, other_clients, zclean};

use super::doctor;
use crate::output::short_path;
use crate::setup::{commit, describe, policy_parser, require_repository};

/// Register the hooks with an agent program, write a config and schedule the automatic pass
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup init --policy worktrees --strict")]
pub struct Args {
    /// The agent program to register with. Run init once for each
    #[arg(long, value_parser = client_parser(), default_value = "claude")]
    client: Product,
    /// The worktree policy: your default, or with --project this repository's
    #[arg(long, value_parser = policy_parser(), ignore_case = true)]
    policy: Option<Policy>,
    /// Register the hooks for this repository alone
    #[arg(long)]
    project: bool,
    /// Make the two guards block tool calls when they cannot run
    #[arg(long, overrides_with = "no_strict")]
    strict: bool,
    /// Undo an earlier --strict
    #[arg(long)]
    no_strict: bool,
    /// Schedule no pass, and remove an earlier one
    #[arg(long, group = "scheduling")]
    no_schedule: bool,
    /// Schedule the clean-up with a timer (the default, unless you chose otherwise before)
    #[arg(long, group = "scheduling")]
    schedule: bool,
    /// Run `mopup watch` as a service, in place of the timer
    #[arg(long, group = "scheduling")]
    watch: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    fn choices(&self) -> Choices {
        let schedules = [
            (self.no_schedule, Schedule::Off),
            (self.schedule, Schedule::Timer),
            (self.watch, Schedule::Watch),
        ];
        Choices {
            product: self.client,
            policy: self.policy,
            dry_run: None,
            strict: (self.strict || self.no_strict).then_some(self.strict),
            schedule: schedules.into_iter().find_map(|(is_chosen, it)| is_chosen.then_some(it)),
        }
    }
}

fn client_parser() -> impl TypedValueParser<Value = Product> {
    PossibleValuesParser::new(Product::WITH_HOOKS.map(Product::name))
        .map(|name| Product::named(&name).unwrap_or_default())
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    if args.project && !args.client.is_claude() {
        return Err(Error::Usage(format!(
            "{} has no settings that stay on this machine and apply to one repository; leave out --project",
            args.client.title()
        )));
    }
    let scope = if args.project { require_repository("leave out --project")? } else { Scope::User };
    if let Some(problem) = context.settings().problems.iter().find(|problem| problem.is_error) {
        bail!("{problem}. Nothing was changed");
    }
    let every = schedule::interval(context)?.show().replace('"', "");

    say!("mopup cleans up in rounds, called passes. This is what one would end now (a dry run):");
    context.or_warn(crate::commands::reap::print_plan(context));
    say!();

    let mut choices = args.choices();
    let present =
        scope.policy(context).or_else(|| Scope::User.policy(context)).unwrap_or(Policy::Either);
    if !args.dry_run && io::stdin().is_terminal() && io::stderr().is_terminal() {
        ask(context, present, &mut choices)
            .map_err(|error| failure!("nothing was changed: {error}"))?;
    }
    let policy = choices.policy.unwrap_or(present);
    let is_automatic = !choices.dry_run.unwrap_or(context.settings().dry_run);

    let mut setup = Setup::begin(context, args.dry_run)?;
    let whitelist = context.or_warn(zclean::read(context)).unwrap_or_default();
    let adopted: Vec<_> =
        setup.adopt_protection(whitelist.patterns).iter().map(|pattern| quote(pattern)).collect();
    let strict = setup.plan_init(&scope, choices)?;
    commit(context, &mut setup)?;

    let settings_file = scope.settings_file_for(context, args.client);
    say!("Hooks:    five, in {}", short_path(context, &settings_file));
    let sightings = match args.client {
        Product::Claude => setup.clients().to_vec(),
        product => clients::find(context, product),
    };
    say!("Client:   {}", doctor::clients::summary(args.client, &sightings));
    if let Some(shortfall) =
        doctor::clients::shortfall(&sightings).filter(|_| args.client.is_claude())
    {
        context.warn(shortfall);
    }
    if strict {
        say!("Strict:   a guard that cannot run blocks the call (undo with --no-strict)");
    }
    say!("Policy:   {policy}: {}", describe(policy));
    match is_automatic {
        true => say!("Clean-up: automatic; `mopup log` shows what was ended"),
        false => {
            say!("Clean-up: only written down (dry_run = true); `mopup reap --yes` carries it out")
        }
    }
    if !adopted.is_empty() {
        say!("Protect:  {}, from zclean's whitelist", adopted.join(", "));
    }
    for entry in whitelist.skipped {
        context.warn(format!(
            "zclean's whitelist entry {} was not taken over; for a pid, use `mopup keep PID`",
            quote(&entry)
        ));
    }
    apply_schedule(context, &setup, &every)?;
    match args.client {
        Product::Claude => warn_of_traps(context, &scope),
        product => {
            let faults = context.or_warn(other_clients::faults(context, product)).flatten();
            for fault in faults.unwrap_or_default() {
                context.warn(format!("{}; {}", fault.problem, fault.cure));
            }
        }
    }
    if args.dry_run {
        say!("This was a dry run: nothing was changed.");
    } else {
        say!(
            "\nNext: start a session of {} as usual, and run `mopup` to see it.",
            args.client.title()
        );
    }
    Ok(ExitCode::SUCCESS)
}

fn ask(context: &Context, present: Policy, choices: &mut Choices) -> dialoguer::Result<()> {
    if choices.policy.is_none() {
        let chosen = Select::new()
            .with_prompt("Which worktree policy?")
            .items(Policy::ALL.map(|policy| format!("{policy}: {}", describe(policy))))
            .default(Policy::ALL.iter().position(|policy| *policy == present).unwrap_or_default())
            .interact()?;
        choices.policy = Some(Policy::ALL[chosen]);
    }
    let is_automatic = Confirm::new()
        .with_prompt("End abandoned processes and remove finished worktrees automatically?")
        .default(!context.settings().dry_run)
        .wait_for_newline(true)
        .interact()?;
    choices.dry_run = Some(!is_automatic);
    Ok(())
}

/// The hooks work without a scheduler, so its absence does not fail the install.
fn apply_schedule(context: &Context, setup: &Setup, every: &str) -> Result<()> {
    let scheduler = Scheduler::for_user(context);
    let Some(mode) = setup.schedule().mode() else {
        if let (Ok(scheduler), false) = (scheduler, setup.is_rehearsal()) {
            scheduler.remove()?;
        }
        say!("Schedule: none (`mopup init --schedule` adds one)");
        return Ok(());
    };
    let job = match Job::new(context, mode) {
        Ok(job) => job,
        Err(error) => {
            say!("Schedule: none, since {error}");
            return Ok(());
        }
    };
    let installed = scheduler.and_then(|scheduler| {
        if setup.is_rehearsal() { scheduler.check_answers() } else { scheduler.install(&job) }
            .map(|()| scheduler.name())
    });
    match (installed, mode) {
        (Ok(name), Mode::Timer) => say!("Schedule: a pass every {every}, by {name}"),
        (Ok(name), Mode::Watch) => say!("Schedule: `mopup watch`, kept running by {name}"),
        (Err(error), _) => {
            say!("Schedule: none, since no scheduler answers: {error}");
            if let Some(line) = job.cron_line() {
                say!(
                    "To catch what crashes leave behind, add this line with `crontab -e`:\n{line}"
                );
            }
        }
    }
    for name in schedule::shell_only_settings() {
        let config = short_path(context, &context.dirs.config_file);
        context.warn(format!("{name} is set only in this shell, so a scheduled pass will not see it; put it in {config}"));
    }
    Ok(())
}

fn warn_of_traps(context: &Context, scope: &Scope) {
    if let (Scope::Repository(_), Ok(mopup)) = (scope, mopup_core::background::executable("mopup"))
        && mopup.to_string_lossy().contains([' ', '\'', '"', '$', '&', '(', ';'])
    {
        context.warn("Copilot CLI runs a repository's hooks through a shell, which cannot read mopup's path, and would then stop every call; to use Copilot here, install mopup under a plain path");
    }
    let project = match scope {
        Scope::User => None,
        Scope::Repository(checkout) => Some(&*checkout.root),
    };
    let is_by_plugin = doctor::has_plugin(context, project.unwrap_or(&context.dirs.home));
    if let Some(fault) = managed::claude_fault(context, is_by_plugin) {
        context.warn(format!("{}; {}", fault.problem, fault.cure));
    }
    let settings = ClientSettings::load(&context.dirs.claude, project);
    if settings.get("/disableAllHooks").is_some_and(|off| off == true) {
        context.warn(
            "Claude Code's settings have disableAllHooks, so no hook runs until you remove it",
        );
    }
}
