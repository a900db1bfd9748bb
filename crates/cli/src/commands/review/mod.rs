//! `mopup review`.

mod card;
mod dialogue;

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::rc::Rc;
use std::time::Duration;

use card::Card;
use mopup_base::text::{clean, quote};
use mopup_base::time::{parse_duration, rough};
use mopup_cleanup::review::{self, Item, Subject};
use mopup_cleanup::sweep::{Ask, Plan, Repository};
use mopup_core::{Context, Error, Result, failure};
use serde_json::json;

use super::sweep::everywhere;
use super::worktree::{self, land};
use crate::here::current_dir;
use crate::output;
use crate::progress::Bar;

const PAGE: usize = 5;

/// Decide about what has no safe automatic answer, five items at a time
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("answer").args(["land", "abandon", "keep", "snooze", "diff", "json"]),
    after_help = "Examples:\n  mopup review\n  mopup review --snooze 3f9a01c2 --for 2d"
)]
pub struct Args {
    /// Only this repository, and no processes
    #[arg(long)]
    here: bool,
    /// Merge an item into its default branch
    #[arg(long, value_name = "ID")]
    land: Option<String>,
    /// Save and remove an item, or end its processes
    #[arg(long, value_name = "ID")]
    abandon: Option<String>,
    /// Leave an item be until its facts change
    #[arg(long, value_name = "ID")]
    keep: Option<String>,
    /// Leave an item be for a while
    #[arg(long, value_name = "ID")]
    snooze: Option<String>,
    /// How long a snooze lasts
    #[arg(long = "for", value_name = "DURATION", default_value = "7d", value_parser = parse_duration)]
    span: Duration,
    /// Show an item's diff
    #[arg(long, value_name = "ID")]
    diff: Option<String>,
    /// Print the next five as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Choice {
    Land,
    Abandon,
    Keep,
    Snooze,
    Diff,
}

impl Choice {
    fn word(self) -> &'static str {
        self.into()
    }
}

/// An item, and the repository that it is in unless it is a process.
struct Entry {
    item: Item,
    repository: Option<Rc<Repository>>,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let answers = [
        (Choice::Land, &args.land),
        (Choice::Abandon, &args.abandon),
        (Choice::Keep, &args.keep),
        (Choice::Snooze, &args.snooze),
        (Choice::Diff, &args.diff),
    ];
    let answer = answers.into_iter().find_map(|(choice, id)| Some((choice, id.as_ref()?)));
    let (mut entries, is_whole) = gather(context, args, answer.is_none())?;
    if let Some((choice, id)) = answer {
        let entry = entries.iter().find(|entry| entry.item.id == *id).ok_or_else(|| {
            failure!("nothing with the id {} is in doubt; `mopup review` lists what is", quote(id))
        })?;
        return entry.answer(context, choice, args.span).map(|()| ExitCode::SUCCESS);
    }
    entries.retain(|entry| review::is_waiting(context, &entry.item));
    if args.json {
        let cards: Vec<_> =
            entries.iter().take(PAGE).map(|entry| Card::of(context, entry)).collect();
        output::json(&json!({"waiting": entries.len(), "items": cards}))?;
    } else if entries.is_empty() {
        let limit = if is_whole { "" } else { "that could be looked at " };
        say!("Nothing {limit}waits for a decision.");
    } else if io::stdin().is_terminal() && io::stdout().is_terminal() {
        dialogue::run(context, &entries, args.span)?;
    } else {
        for (number, entry) in entries.iter().take(PAGE).enumerate() {
            let card = Card::of(context, entry);
            card.print(context, number + 1, entries.len());
            card.commands.iter().for_each(|command| say!("    {command}"));
            say!();
        }
        if entries.len() > PAGE {
            say!("{} more after these.", entries.len() - PAGE);
        }
    }
    Ok(output::exit_code(!is_whole))
}

/// Every item, decided or not, and whether everything could be looked at.
fn gather(context: &Context, args: &Args, asks_github: bool) -> Result<(Vec<Entry>, bool)> {
    let common_dirs = match Repository::containing(context, &current_dir()?) {
        here if args.here => vec![here?.common_dir],
        here => everywhere(context, here.ok().as_ref())?,
    };
    let (bar, ask) = (Bar::new(), if asks_github { Ask::All } else { Ask::None });
    let in_repository = |common_dir: &std::path::PathBuf| {
        let plan = Plan::make(context, Repository::open(context, common_dir)?, ask, &bar)?;
        context.or_warn(plan.store_survey(context));
        let (items, repository) = (review::items_in(context, &plan)?, Rc::new(plan.repository));
        let entry = |item| Entry { item, repository: Some(repository.clone()) };
        Ok(items.into_iter().map(entry).collect())
    };
    let mut parts: Vec<Result<Vec<Entry>>> = common_dirs.iter().map(in_repository).collect();
    if !args.here {
        let (items, entry) =
            (review::process_items(context), |item| Entry { item, repository: None });
        parts.push(items.map(|items| items.into_iter().map(entry).collect()));
    }
    let is_whole = parts.iter().all(Result::is_ok);
    Ok((parts.into_iter().filter_map(|part| context.or_warn(part)).flatten().collect(), is_whole))
}

impl Entry {
    fn choices(&self) -> Vec<Choice> {
        let is_work = matches!(self.item.subject, Subject::Work(_));
        let can_land = self.item.commits > 0
            && self.repository.as_ref().is_some_and(|repository| !repository.is_clone);
        let all = [Choice::Land, Choice::Abandon, Choice::Keep, Choice::Snooze, Choice::Diff];
        let offered = [can_land, self.item.can_abandon, true, true, is_work];
        all.into_iter().zip(offered).filter_map(|(it, is_on)| is_on.then_some(it)).collect()
    }

    fn answer(&self, context: &Context, choice: Choice, span: Duration) -> Result<()> {
        let name = quote(&self.item.name);
        match (choice, &self.item.subject, &self.repository) {
            (Choice::Keep, ..) => {
                review::leave(context, &self.item, None)?;
                say!("Kept {name}. It comes up again if its facts change.");
            }
            (Choice::Snooze, ..) => {
                review::leave(context, &self.item, Some(span))?;
                say!("Snoozed {name} for {}.", rough(span));
            }
            (Choice::Abandon, Subject::Processes(finding), _) => {
                let freed = review::end_processes(context, finding)?;
                say!("Ended {name}, which freed {}.", mopup_base::text::size(freed));
            }
            (Choice::Abandon, Subject::Work(work), Some(repository)) => {
                return worktree::abandon(context, repository, work);
            }
            (Choice::Land, Subject::Work(work), Some(repository)) => {
                let landed = land::land(context, repository, work)?;
                if landed.is_hidden_from_client {
                    land::tell_of_base(&landed);
                }
            }
            (Choice::Diff, Subject::Work(work), Some(repository)) => {
                card::print_diff(&review::diff(repository, work)?);
                for file in review::Summary::of(context, repository, work)?.other_files {
                    say!("only there: {}", clean(&file.to_string_lossy()));
                }
                return Ok(());
            }
            _ => {
                return Err(Error::Usage(format!(
                    "{name} is a process: abandon, keep or snooze it"
                )));
            }
        }
        self.repository.iter().for_each(|it| review::refresh_survey(context, &it.common_dir));
        Ok(())
    }
}
