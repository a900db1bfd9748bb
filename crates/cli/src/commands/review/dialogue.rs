//! Asks about each item on a terminal. One key is one answer.

use std::io::ErrorKind;
use std::time::Duration;

use console::{Key, Term};
use mopup_cleanup::review::Subject;
use mopup_core::{Context, IoResultExt, Result};

use super::{Card, Choice, Entry, PAGE};
use crate::output;

pub(super) fn run(context: &Context, entries: &[Entry], span: Duration) -> Result<()> {
    for (place, entry) in entries.iter().enumerate() {
        if place > 0 && place % PAGE == 0 {
            let question = format!("{} more. Go on? [y]es [n]o", entries.len() - place);
            if ask(&question, &['y', 'n'])? != Some('y') {
                return Ok(());
            }
            say!();
        }
        Card::of(context, entry).print(context, place + 1, entries.len());
        if !settle(context, entry, span)? {
            return Ok(());
        }
        say!();
    }
    say!("That was all.");
    Ok(())
}

/// Asks until the item is decided or passed over. False if the person wants to stop.
fn settle(context: &Context, entry: &Entry, span: Duration) -> Result<bool> {
    let choices = entry.choices();
    let words = || choices.iter().map(|choice| choice.word()).chain(["next", "quit"]);
    let question: Vec<_> = words().map(|word| format!("[{}]{}", &word[..1], &word[1..])).collect();
    let keys: Vec<_> = words().filter_map(|word| word.chars().next()).collect();
    loop {
        let key = match ask(&format!("  {}", question.join(" ")), &keys)? {
            None | Some('q') => return Ok(false),
            Some(key) => key,
        };
        let Some(&choice) = choices.iter().find(|choice| choice.word().starts_with(key)) else {
            return Ok(true);
        };
        // Ending a process cannot be undone, and one that is only likely abandoned may be the user's own.
        // So may whatever is connected to it.
        let is_doubtful = matches!(&entry.item.subject, Subject::Processes(it) if !it.is_left_behind() || it.is_in_use());
        if choice == Choice::Abandon
            && is_doubtful
            && ask("  End these processes? [y]es [n]o", &['y', 'n'])? != Some('y')
        {
            continue;
        }
        match entry.answer(context, choice, span) {
            Ok(()) if choice != Choice::Diff => return Ok(true),
            Ok(()) => {}
            Err(error) => output::error(&error),
        }
    }
}

/// One of `keys`. `None` for Escape, Ctrl-C and Ctrl-D.
fn ask(question: &str, keys: &[char]) -> Result<Option<char>> {
    let terminal = Term::stdout();
    let _ = terminal.write_str(&format!("{question} "));
    let answer = loop {
        match terminal.read_key_raw() {
            Ok(Key::Char(key)) if keys.contains(&key.to_ascii_lowercase()) => {
                break Some(key.to_ascii_lowercase());
            }
            Ok(Key::Escape | Key::CtrlC | Key::Char('\u{4}')) => break None,
            Ok(_) => {}
            Err(error)
                if matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::UnexpectedEof) =>
            {
                break None;
            }
            Err(error) => return Err(error).cannot("read", "the terminal".as_ref()),
        }
    };
    say!("{}", answer.unwrap_or(' '));
    Ok(answer)
}
