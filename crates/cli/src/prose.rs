//! Sentences, laid out for the terminal. In a pipe each stays on one line.

use console::{Term, style};
use mopup_base::text::clean;
use mopup_core::Context;
use mopup_core::health::Fault;
use textwrap::{Options, WordSplitter};

/// `text` after a one-character `mark`, with the home folder as `~` in its quoted paths.
pub fn item(context: &Context, mark: impl std::fmt::Display, text: &str) -> Vec<String> {
    let home = format!("\"{}{}", context.dirs.home.display(), std::path::MAIN_SEPARATOR);
    let text = clean(&text.replace(&home, &format!("\"~{}", std::path::MAIN_SEPARATOR)));
    let mut lines = wrap(&text, 2).into_iter();
    let first = format!("{mark} {}", lines.next().unwrap_or_default());
    [first].into_iter().chain(lines.map(|line| format!("  {line}"))).collect()
}

/// What follows from an item. A command between backticks is never broken, so it can be pasted.
pub fn next_step(context: &Context, text: &str) -> Vec<String> {
    const GLUE: &str = "\u{a0}";
    // A path in quotes keeps its spelling, since no shell expands `~` there.
    let text = text.replace(&format!(" {}/", context.dirs.home.display()), " ~/");
    let parts = text.split('`').enumerate();
    let glued =
        parts.map(|(index, part)| part.replace(' ', if index % 2 == 1 { GLUE } else { " " }));
    let lines = wrap(&clean(&glued.collect::<Vec<_>>().join("`")), 4).into_iter().enumerate();
    let line = |(index, line): (usize, String)| {
        format!(
            "  {} {}",
            if index == 0 { "→" } else { " " },
            style(line.replace(GLUE, " ")).cyan()
        )
    };
    lines.map(line).collect()
}

pub fn fault(context: &Context, fault: &Fault) -> Vec<String> {
    [item(context, style("✗").red().bold(), &fault.problem), next_step(context, &fault.cure)]
        .concat()
}

pub fn note(context: &Context, text: &str) -> Vec<String> {
    item(context, style("·").dim(), text)
}

pub fn print(lines: Vec<String>) {
    lines.iter().for_each(|line| say!("{line}"));
}

fn wrap(text: &str, indent: usize) -> Vec<String> {
    let Some((_, columns)) = Term::stdout().size_checked() else { return vec![text.to_owned()] };
    let options = Options::new(usize::from(columns).saturating_sub(indent).max(20))
        .break_words(false)
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(Into::into).collect()
}
