//! `mopup repair`.

use std::process::ExitCode;

use console::style;
use mopup_base::Problem;
use mopup_base::text::count;
use mopup_base::time::Timestamp;
use mopup_cleanup::repair::{self, Done, Finding};
use mopup_core::health::{Checkup, Place};
use mopup_core::{Context, Error, Result};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{output, prose};

/// Repair what an interrupted git command or a crash left here, and in Claude's config folder
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mopup repair        # show the plan\n  mopup repair --yes  # carry it out"
)]
pub struct Args {
    /// Carry out the plan
    #[arg(long, short)]
    yes: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum State {
    Planned,
    Done,
    Failed,
    /// It has no remedy.
    Left,
}

struct Step {
    finding: Finding,
    /// `None` if it was not tried.
    outcome: Option<Result<Done>>,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let folder = crate::here::current_dir()?;
    let place = Place::of(context, &folder);
    if place.checkouts.is_empty() {
        return Err(Problem::NoRepository(folder.to_path_buf()).advise("name one with -C"));
    }
    let (mut steps, mut notes) = (Vec::new(), Vec::new());
    for checkout in &place.checkouts {
        let began = Timestamp::now();
        let found = repair::examine(context, checkout);
        let outcomes = if args.yes { repair::carry_out(context, &found)? } else { Vec::new() };
        let mut outcomes = outcomes.into_iter();
        let step = |finding| Step { finding, outcome: outcomes.next().flatten() };
        let here: Vec<_> = found.findings.into_iter().map(step).collect();
        if args.yes {
            let left = here.iter().filter(|step| step.state() != State::Done);
            let left: Vec<_> = left.map(|step| step.finding.fault.clone()).collect();
            context.or_warn(Checkup::of_checkout(context, checkout).renew(context, began, &left));
        }
        steps.extend(here);
        notes.extend(found.notes);
    }
    if args.json {
        let steps: Vec<_> = steps.iter().map(Step::to_json).collect();
        output::json(&json!({"dry_run": !args.yes, "steps": steps, "notes": notes}))?;
    } else {
        steps.iter().for_each(|step| step.print(context));
        notes.iter().for_each(|note| prose::print(prose::note(context, note)));
        conclude(&steps);
    }
    let has_failed = steps.iter().any(|step| step.state() == State::Failed);
    Ok(output::exit_code(has_failed))
}

impl Step {
    fn state(&self) -> State {
        match (&self.finding.remedy, &self.outcome) {
            (Err(_), _) => State::Left,
            (_, None) => State::Planned,
            (_, Some(Ok(_))) => State::Done,
            (_, Some(Err(_))) => State::Failed,
        }
    }

    fn rescue(&self) -> Option<&str> {
        self.outcome.as_ref()?.as_ref().ok()?.rescue.as_deref()
    }

    fn why_not(&self) -> Option<String> {
        let failure = self.outcome.as_ref().and_then(|outcome| outcome.as_ref().err());
        failure.map(Error::to_string).or(self.finding.remedy.as_ref().err().cloned())
    }

    fn action(&self) -> Option<String> {
        self.finding.remedy.as_ref().ok().map(repair::Remedy::describe)
    }

    fn to_json(&self) -> Value {
        let fault = &self.finding.fault;
        json!({
            "code": fault.code, "path": fault.path, "problem": fault.problem, "state": self.state(),
            "action": self.action(), "why_not": self.why_not(), "rescue": self.rescue(),
        })
    }

    fn print(&self, context: &Context) {
        let (action, why_not) =
            (self.action().unwrap_or_default(), self.why_not().unwrap_or_default());
        let way_back =
            self.rescue().map(|id| format!("; `mopup restore {id}` brings back what was there"));
        let (mark, line) = match self.state() {
            State::Planned => (style("•").yellow(), format!("would {action}")),
            State::Done => {
                (style("✓").green(), format!("done: {action}{}", way_back.unwrap_or_default()))
            }
            State::Failed => (style("✗").red(), format!("could not {action}: {why_not}")),
            State::Left => (style("✗").red(), format!("left alone: {why_not}")),
        };
        prose::print(prose::item(context, mark, &self.finding.fault.problem));
        prose::print(prose::next_step(context, &line));
    }
}

fn conclude(steps: &[Step]) {
    let number = |state| steps.iter().filter(|step| step.state() == state).count();
    match (number(State::Planned), number(State::Done)) {
        (0, 0) if steps.is_empty() => say!("Nothing to repair."),
        (0, 0) => say!("\nNothing was changed."),
        (0, done) => say!("\nRepaired {}.", count(done, "fault")),
        (planned, _) => {
            say!("\nThis was a dry run. To repair {}, add --yes.", count(planned, "fault"))
        }
    }
    if let left @ 1.. = number(State::Left) + number(State::Failed) {
        say!("{} left: `mopup doctor` gives the cure for each.", count(left, "fault"));
    }
}
