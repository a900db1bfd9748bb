//! Lays a report out. What needs doing comes last, next to the prompt.

use std::time::Duration;

use console::{Alignment, StyledObject, pad_str, style};
use mopup_base::paths;
use mopup_base::text::{clean, count, cut, quote, shell_word, size};
use mopup_base::time::{HOUR, rough};
use mopup_cleanup::sessions;
use mopup_core::Context;
use mopup_core::protocol::Product;

use super::gather::{Helpers, Left, Report, Repository, Session, State, Trees};
use crate::output::{short_path, table_lines};
use crate::prose;

/// A longer folder is shown by its last name.
const LONGEST_FOLDER: usize = 18;
const TASK_WIDTH: usize = 46;

/// How many of each are listed.
#[derive(Clone, Copy)]
struct Limits {
    sessions: usize,
    others: usize,
    faults: usize,
}

/// With `rows`, the lists are shortened until the whole fits, as far as that is possible.
pub fn lines(context: &Context, report: &Report, rows: Option<usize>) -> Vec<String> {
    let screen = Screen { context, report };
    let Some(rows) = rows else {
        const ALL: usize = usize::MAX;
        return screen.lines(Limits { sessions: ALL, others: ALL, faults: ALL });
    };
    let mut limits = Limits { sessions: report.sessions.len(), others: 6, faults: 3 };
    loop {
        let lines = screen.lines(limits);
        match limits {
            _ if lines.len() <= rows => return lines,
            Limits { sessions: 9.., .. } => limits.sessions -= 1,
            Limits { faults: 2.., .. } => limits.faults -= 1,
            Limits { others: 3.., .. } => limits.others -= 1,
            Limits { sessions: 4.., .. } => limits.sessions -= 1,
            Limits { others: 2.., .. } => limits.others -= 1,
            Limits { sessions: 2.., .. } => limits.sessions -= 1,
            Limits { faults: 1, .. } => limits.faults = 0,
            _ => return lines,
        }
    }
}

struct Screen<'a> {
    context: &'a Context,
    report: &'a Report,
}

impl Screen<'_> {
    fn lines(&self, limits: Limits) -> Vec<String> {
        let Report { sessions, helpers, repositories, machines, .. } = self.report;
        let (session, helper) = (|it| self.session(it), |it| self.helpers(it));
        let header = ["SESSION", "FOLDER", "BRANCH", "STATE", "   IDLE", "  MEMORY", "FILES"];
        let listed = table(&header, sessions.iter().map(session), limits.sessions);
        let parts = [
            [vec![self.headline()], listed].concat(),
            table(
                &["THEIR HELPERS", "  MEMORY", "PROGRAMS"],
                helpers.iter().map(helper),
                limits.others,
            ),
            table(
                &["LEFT BY DEAD SESSIONS", "PID", "  MEMORY", " CPU", "PORTS", "STAYS AS"],
                self.report.left.iter().map(left),
                limits.others,
            ),
            table(
                &["REPOSITORY", "WORKTREES", "REMOVABLE", "STRANDED", "IN REVIEW", "AS OF"],
                repositories.iter().map(|it| self.repository(it)),
                limits.others,
            ),
            machines.iter().flat_map(|it| it.summary(self.context, limits.others)).collect(),
            self.to_do(limits),
        ];
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        parts.join(&String::new())
    }

    fn headline(&self) -> String {
        let sessions = &self.report.sessions;
        if sessions.is_empty() {
            return "No session is running.".into();
        }
        let mut title = count(sessions.len(), "session");
        let bytes =
            sessions.iter().filter_map(|session| session.memory_bytes).reduce(|sum, it| sum + it);
        title.extend(bytes.map(|bytes| format!(" in {}", size(bytes))));
        let of_state = |state| {
            let number = sessions.iter().filter(|session| session.state == state).count();
            (number > 0).then(|| format!("{number} {}", state_name(state)))
        };
        let states = [State::Busy, State::Waiting, State::Idle, State::Windowless, State::Unknown];
        let states: Vec<_> = states.into_iter().filter_map(of_state).collect();
        format!("{}: {}", style(title).bold(), states.join(", "))
    }

    fn session(&self, session: &Session) -> Vec<String> {
        let mut folder = short_path(self.context, &session.folder);
        if folder.chars().count() > LONGEST_FOLDER {
            let name = paths::name(&session.folder);
            folder = format!("…{}{}", std::path::MAIN_SEPARATOR, cut(&name, 40));
        }
        let name = match session.client {
            Product::Claude => cut(&session.name, 40),
            other => format!("{} {}", other.name(), cut(&session.name, 40)),
        };
        let idle = session.idle_secs.map(|seconds| rough(Duration::from_secs(seconds)));
        let files = Some(session.files_claimed).filter(|files| *files > 0);
        vec![
            name,
            folder,
            session.branch.as_deref().map_or("-".into(), |branch| cut(branch, 40)),
            state_name(session.state).to_string(),
            right(&idle.unwrap_or_default(), 7),
            right(&session.memory_bytes.map_or("?".into(), size), 8),
            right(&files.map(|files| files.to_string()).unwrap_or_default(), 5),
        ]
    }

    fn is_heavy(&self, helpers: &Helpers) -> bool {
        helpers.memory_bytes >= 4 * self.context.settings().reap.memory.0
    }

    fn helpers(&self, helpers: &Helpers) -> Vec<String> {
        let stress = |text: String| match self.is_heavy(helpers) {
            true => style(text).yellow().bold().to_string(),
            false => text,
        };
        let mut programs: Vec<_> =
            helpers.programs.iter().take(3).map(|name| cut(name, 40)).collect();
        programs.extend((helpers.programs.len() > 3).then(|| "…".into()));
        let amount = format!("{:>3} × {}", helpers.count, helpers.kind);
        vec![stress(amount), stress(right(&size(helpers.memory_bytes), 8)), programs.join(", ")]
    }

    fn repository(&self, repository: &Repository) -> Vec<String> {
        let figure = |number: usize, width| match (repository.surveyed_at, number) {
            (None, _) => right("?", width),
            (_, 0) => right("-", width),
            _ => right(&number.to_string(), width),
        };
        vec![
            short_path(self.context, &repository.root),
            right(&repository.worktrees.to_string(), 9),
            figure(repository.removable, 9),
            figure(repository.stranded.len(), 8),
            figure(repository.in_review, 9),
            repository.surveyed_at.map_or("no sweep yet".into(), |at| at.ago()),
        ]
    }

    fn to_do(&self, limits: Limits) -> Vec<String> {
        let faults = &self.report.faults;
        let mut lines = self.tasks();
        lines.extend(
            faults.iter().take(limits.faults).flat_map(|fault| prose::fault(self.context, fault)),
        );
        if let more @ 1.. = faults.len().saturating_sub(limits.faults) {
            let noun = if limits.faults == 0 { "fault" } else { "more fault" };
            lines.push(task(&count(more, noun), "mopup status --all"));
        }
        match lines.is_empty() {
            true => vec![style("Nothing to do.").green().to_string()],
            false => [vec![style("TO DO").bold().to_string()], lines].concat(),
        }
    }

    fn session_tasks(&self) -> Vec<String> {
        let mut tasks = Vec::new();
        let (parked, crashed): (Vec<_>, Vec<_>) =
            self.report.resumable.iter().partition(|it| it.state == sessions::State::Parked);
        if let files @ 1.. = crashed.iter().map(|it| it.files).sum() {
            let what = format!(
                "{} left {}",
                count(crashed.len(), "crashed session"),
                count(files, "uncommitted file")
            );
            tasks.push(task(&what, "mopup sessions"));
        }
        if !parked.is_empty() {
            tasks.push(task(
                &format!("take up {}", count(parked.len(), "parked session")),
                "mopup sessions",
            ));
        }
        let is_forgotten =
            |it: &&Session| it.state == State::Idle && it.idle_secs >= Some(HOUR.as_secs());
        let idle: Vec<_> = self
            .report
            .sessions
            .iter()
            .filter(is_forgotten)
            .filter_map(|it| it.memory_bytes)
            .collect();
        if !idle.is_empty() {
            tasks.push(task(
                &format!(
                    "free {} in {}",
                    size(idle.iter().sum()),
                    count(idle.len(), "idle session")
                ),
                "mopup park",
            ));
        }
        tasks
    }

    fn tasks(&self) -> Vec<String> {
        let Report { abandoned, likely, repositories, helpers, sessions, .. } = self.report;
        let mut tasks = Vec::new();
        for (trees, verb, noun, command) in [
            (abandoned, "free", "abandoned process tree", "mopup reap --yes"),
            (likely, "check", "likely abandoned tree", "mopup review"),
        ] {
            if let Some(Trees { trees: trees @ 1.., memory_bytes }) = *trees {
                tasks.push(task(
                    &format!("{verb} {} in {}", size(memory_bytes), count(trees, noun)),
                    command,
                ));
            }
        }
        if let left @ [_, ..] = &self.report.left[..] {
            let bytes = size(left.iter().map(|it| it.memory_bytes).sum());
            let what = format!("decide on {bytes} in {}", count(left.len(), "leftover tree"));
            tasks.push(task(&what, "mopup review"));
        }
        tasks.extend(self.session_tasks());
        let windowless: Vec<_> =
            sessions.iter().filter(|it| it.state == State::Windowless).collect();
        if let Some(pid) = windowless.first().and_then(|session| session.pid) {
            let what = format!("{} without a window", count(windowless.len(), "session"));
            tasks.push(task(&what, &format!("mopup explain {pid}")));
        }
        if let Some(heavy) = helpers.first().filter(|helpers| self.is_heavy(helpers)) {
            let what =
                format!("{} is held by {} × {}", size(heavy.memory_bytes), heavy.count, heavy.kind);
            tasks.push(task(&what, &format!("mopup explain {}", heavy.largest_pid)));
        }
        let sum = |figure: fn(&Repository) -> usize| repositories.iter().map(figure).sum::<usize>();
        if let removable @ 1.. = sum(|it| it.removable) {
            let bytes = size(repositories.iter().map(|it| it.removable_bytes).sum());
            let what = format!("free {bytes} of disk in {}", count(removable, "finished worktree"));
            tasks.push(task(&what, "mopup sweep --all --yes"));
        }
        if let Some(unknown) = repositories.iter().find(|it| it.surveyed_at.is_none()) {
            let what =
                format!("{} that no sweep has looked at", count(unknown.worktrees, "worktree"));
            tasks.push(task(&what, &format!("mopup -C {} sweep", shell_word(&unknown.root))));
        }
        // Stranded work waits in review too, unless someone has chosen to keep it.
        let waiting = sum(|it| it.in_review);
        if let Some(first) = repositories.iter().find_map(|it| it.stranded.first()) {
            let name = quote(&cut(&first.name, 20));
            let what = match waiting.max(sum(|it| it.stranded.len())) - 1 {
                0 => format!("settle stranded work: {name}"),
                more => format!("settle stranded {name} and {more} more"),
            };
            tasks.push(task(&what, "mopup review"));
        } else if waiting > 0 {
            tasks.push(task(&format!("decide on {}", count(waiting, "item")), "mopup review"));
        }
        tasks
    }
}

fn left(left: &Left) -> Vec<String> {
    vec![
        left.what.clone(),
        left.pid.to_string(),
        right(&size(left.memory_bytes), 8),
        right(&format!("{}%", left.cpu_percent), 4),
        crate::trees::ports(&left.ports),
        left.reason.clone(),
    ]
}

/// At most `most` rows, and a line for the rest. No rows, no table.
fn table(
    header: &[&str],
    rows: impl ExactSizeIterator<Item = Vec<String>>,
    most: usize,
) -> Vec<String> {
    // The line that says "1 more" might as well be that one.
    let hidden = Some(rows.len().saturating_sub(most)).filter(|hidden| *hidden > 1);
    let rows: Vec<_> = rows.take(if hidden.is_some() { most } else { usize::MAX }).collect();
    let mut lines = if rows.is_empty() { Vec::new() } else { table_lines(header, &rows) };
    lines.extend(
        hidden.map(|more| style(format!("… {more} more: mopup status --all")).dim().to_string()),
    );
    lines
}

fn task(what: &str, command: &str) -> String {
    let what = pad_str(&clean(what), TASK_WIDTH, Alignment::Left, None).into_owned();
    format!("{} {what}  {}", style("•").yellow(), style(command).cyan())
}

fn right(text: &str, width: usize) -> String {
    format!("{text:>width$}")
}

fn state_name(state: State) -> StyledObject<&'static str> {
    match state {
        State::Windowless => style("windowless").red(),
        State::Waiting => style("waiting").yellow(),
        State::Busy => style("busy").green(),
        State::Idle => style("idle"),
        State::Unknown => style("unknown").dim(),
    }
}
