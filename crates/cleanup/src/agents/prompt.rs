//! Reads a client's screen for what keys would go into. No I/O.

/// The prompt is a line that begins with `❯`, between two rules, at the foot of the screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Prompt {
    Empty,
    /// What stands in the box, which Enter would send.
    Draft(String),
    /// A question or a menu, where Enter would pick an answer.
    Dialog,
    Unrecognised,
}

impl Prompt {
    pub fn read(screen: &str) -> Self {
        let lines: Vec<&str> = screen.trim_end().lines().collect();
        let is_rule = |line: &str| line.starts_with('─') || line.ends_with('─');
        let opens_box = |at: &usize| is_rule(lines[at - 1]) && lines[*at].starts_with(['❯', '!']);
        let opening = (1..lines.len()).rev().find(opens_box);
        let below = &lines[opening.map_or(0, |at| at + 1)..];
        let asks = |line: &&str| {
            let line = line.to_lowercase();
            line.contains("esc to cancel")
                || (line.starts_with(' ') && line.trim().starts_with('❯'))
        };
        match opening {
            _ if below.iter().any(asks) => Self::Dialog,
            None => Self::Unrecognised,
            Some(at) => {
                let rest = below.iter().copied().take_while(|line| !is_rule(line));
                let inside: Vec<&str> = [lines[at].trim_start_matches('❯')]
                    .into_iter()
                    .chain(rest)
                    .map(str::trim)
                    .collect();
                match inside.as_slice() {
                    [""] => Self::Empty,
                    _ => Self::Draft(inside.join("\n")),
                }
            }
        }
    }
}

/// The permission mode that the lines below the prompt name.
pub fn mode(screen: &str) -> Option<&'static str> {
    let mut footer = screen.trim_end().lines().rev().take_while(|line| !line.contains('─'));
    let modes = [
        ("plan mode on", "plan"),
        ("accept edits on", "acceptEdits"),
        ("don't ask on", "dontAsk"),
        ("manual mode on", "default"),
        ("? for shortcuts", "default"),
    ];
    footer.find_map(|line| modes.iter().find(|it| line.contains(it.0))).map(|it| it.1)
}

/// Ctrl-S puts a draft aside, in the client's memory.
pub fn has_stashed_draft(screen: &str) -> bool {
    screen
        .trim_end()
        .lines()
        .rev()
        .take(8)
        .any(|line| line.to_lowercase().contains("draft stashed"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_screen_shows_an_empty_box_a_draft_a_question_or_none_of_them() {
        let draft = |text: &str| Prompt::Draft(text.to_owned());
        for (screen, prompt) in [
            (
                "❯ earlier\n● done\n──── @api ─\n❯\u{a0} \n──────\n  ? for shortcuts\n\n",
                Prompt::Empty,
            ),
            ("──── @api ─\n❯\u{a0}\n", Prompt::Empty),
            ("────\n❯\u{a0}rm the \n────\n", draft("rm the")),
            ("────\n❯\u{a0}\n  second line\n────\n", draft("\nsecond line")),
            ("────\n❯\u{a0}esc to cancel\n────\n", draft("esc to cancel")),
            (" @a-long-name ─\n❯\u{a0}\n──── main\n", Prompt::Empty),
            ("────\n!\u{a0}\n────\n", draft("!")),
            ("────\n Create x?\n ❯ 1. Yes\n   2. No\n", Prompt::Dialog),
            ("────\n❯\n────\n  Esc to cancel\n", Prompt::Dialog),
            ("~/app\n❯ \n", Prompt::Unrecognised),
            ("", Prompt::Unrecognised),
        ] {
            assert_eq!(Prompt::read(screen), prompt, "{screen}");
        }
    }
}
