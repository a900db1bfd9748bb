//! Prints for people and for programs. Text from outside goes through `mopup_base::text` first.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use console::{Alignment, Term, measure_text_width, pad_str, style, truncate_str};
use mopup_base::journal::Entry;
use mopup_base::store::Versioned;
use mopup_base::text;
use mopup_core::{Context, IoResultExt, Result};
use serde::Serialize;

/// Of what `--json` prints.
const JSON_VERSION: u32 = 1;

/// `println!` that does not panic when the reader has gone, as `head` does.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stdout(), $($format)*);
    }};
}

pub fn error(error: &impl Display) {
    let _ = writeln!(io::stderr(), "{} {error}", style("mopup:").for_stderr().red());
}

/// A line beside the output proper.
pub fn aside(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn warning(warning: impl Display) {
    let _ = writeln!(io::stderr(), "{} {warning}", style("mopup: warning:").for_stderr().yellow());
}

/// Prints a struct or map as one JSON object, with `"version"` added.
pub fn json(report: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string_pretty(&Versioned::as_of(JSON_VERSION, report));
    say!("{}", text.map_err(io::Error::from).cannot("encode", "the report".as_ref())?);
    Ok(())
}

/// A path for a table, with the home folder as `~`.
pub fn short_path(context: &Context, path: &Path) -> String {
    let short = path
        .strip_prefix(&context.dirs.home)
        .map(|inside| Path::new("~").join(inside).components().collect());
    text::clean(&short.unwrap_or_else(|_| path.to_owned()).to_string_lossy())
}

/// Prints aligned columns. On a terminal the widest columns are cut so that a row fits on one line.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    table_lines(header, &Vec::from_iter(rows)).iter().for_each(|line| say!("{line}"));
}

/// The lines that [`table`] prints.
pub fn table_lines(header: &[&str], rows: &[Vec<String>]) -> Vec<String> {
    const GAP: &str = "  ";
    const NARROWEST: usize = 8;
    let header: Vec<_> = header.iter().map(|title| style(title).bold().to_string()).collect();
    let all = || [&header].into_iter().chain(rows);
    let width_of = |column| {
        all().filter_map(|row| row.get(column)).map(|cell: &String| measure_text_width(cell)).max()
    };
    let mut widths: Vec<usize> = (0..header.len()).filter_map(width_of).collect();
    if let Some((_, columns)) = Term::stdout().size_checked() {
        let room = usize::from(columns).saturating_sub(GAP.len() * widths.len().saturating_sub(1));
        while widths.iter().sum::<usize>() > room
            && let Some(widest) = widths.iter_mut().max().filter(|widest| **widest > NARROWEST)
        {
            *widest -= 1;
        }
    }
    let fit = |(cell, &width): (&String, &usize)| match measure_text_width(cell) > width {
        true => truncate_str(cell, width, "…").into_owned(),
        false => pad_str(cell, width, Alignment::Left, None).into_owned(),
    };
    let line = |row: &Vec<String>| row.iter().zip(&widths).map(fit).collect::<Vec<_>>().join(GAP);
    all().map(|row| line(row).trim_end().to_owned()).collect()
}

pub fn exit_code(has_failed: bool) -> ExitCode {
    if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

/// Does each of `items`. One that fails is reported, and the rest go on.
pub fn each<T>(items: impl IntoIterator<Item = T>, act: impl FnMut(T) -> Result<()>) -> ExitCode {
    let failures = items.into_iter().map(act).filter_map(Result::err);
    exit_code(failures.inspect(error).count() > 0)
}

/// For a detached process, whose stderr nobody reads.
pub fn log_warnings(context: &Context, session: Option<&str>) {
    for warning in context.take_warnings() {
        context.log(Entry::fault(warning).by(session));
    }
}
