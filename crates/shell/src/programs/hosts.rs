//! Terminal multiplexers, as far as they end what runs in them.

use super::kill::pattern;
use crate::options::{Options, listed};
use crate::shell::Shell;
use crate::value::{Target, Value};
use crate::{PaneKill, Selector, Subject};

impl Shell<'_> {
    pub(super) fn multiplexer(&mut self, name: &str, args: &[Value]) -> Value {
        let has = |words: &str| args.iter().position(|arg| listed(words, arg.start()));
        let named = |place: Option<usize>| {
            place.and_then(|it| args.get(it + 1)?.text()).map_or(String::new(), regex_lite::escape)
        };
        let server = match name {
            "tmux" => return self.tmux(args),
            "screen" if has("-X").is_some() && has("quit").is_some() => {
                format!("^SCREEN .*{}", named(has("-S")))
            }
            "zellij" if has("kill-all-sessions ka").is_some() => "zellij --server ".into(),
            "zellij" if has("kill-session k").is_some() => {
                format!("zellij --server .*/{}$", named(has("kill-session k")))
            }
            _ => return self.unseen(),
        };
        let selector = Selector {
            patterns: vec![pattern(server, Subject::CommandLine)],
            ..Selector::default()
        };
        self.signal("HUP", &[Target::matching(selector)], true);
        self.unseen()
    }

    fn tmux(&mut self, args: &[Value]) -> Value {
        let (options, commands) = Options::leading(args, "L S f c T");
        let option =
            |name: &str| options.value(name).map(|it| Some([format!("-{name}"), it.owned()?]));
        let server: Option<Vec<_>> = ["L", "S"].into_iter().filter_map(option).collect();
        let variable = |name| self.scope.exported(name).map(|it| Some((name, it.owned()?)));
        let variables: Option<Vec<_>> =
            ["TMUX", "TMUX_TMPDIR"].into_iter().filter_map(variable).collect();
        let Some((server, variables)) = server.zip(variables) else { return self.unseen() };
        for command in commands.split(|word| word.is(";")) {
            if let Some((ended, spared)) = questions(command) {
                self.asides.kill_panes(PaneKill {
                    variables: variables.clone(),
                    server: server.concat(),
                    ended,
                    spared,
                });
            }
        }
        self.unseen()
    }
}

/// tmux takes any start of a command's name that is the start of no other.
fn questions(command: &[Value]) -> Option<(Vec<String>, Option<Vec<String>>)> {
    let (verb, rest) = command.split_first()?;
    let (verb, options) = (verb.text()?, Options::parse(rest, "t"));
    let is = |name: &str, shortest: usize| name.starts_with(verb) && verb.len() >= shortest;
    let target = options.value("t").map(|it| it.owned().map(|it| ["-t".to_owned(), it]));
    let target = target.map_or(Some(Vec::new()), |it| it.map(Vec::from))?;
    let ask = |words: &str, is_aimed: bool| {
        let (command, format) = words.split_once(" :").unwrap_or((words, ""));
        let target = target.iter().filter(|_| is_aimed).map(String::as_str);
        Vec::from_iter(command.split(' ').chain(target).chain(format.split(' ')).map(String::from))
    };
    let session = ask("list-panes -s :-F #{pane_pid}", true);
    let window = ask("list-panes :-F #{pane_pid}", true);
    let (own, around) = match verb {
        _ if is("kill-server", 8) => return Some((ask("display-message :-p #{pid}", false), None)),
        _ if is("kill-session", 8) && !options.has("C") => {
            (session, ask("list-panes -a :-F #{pane_pid}", false))
        }
        _ if is("kill-window", 6) || verb == "killw" => (window, session),
        _ if (is("respawn-window", 9) || verb == "respawnw") && options.has("k") => {
            (window, session)
        }
        _ if is("kill-pane", 6)
            || verb == "killp"
            || verb.starts_with("respawn") && options.has("k") =>
        {
            (ask("display-message :-p #{pane_pid}", true), window)
        }
        _ => return None,
    };
    Some(if options.has("a") { (around, Some(own)) } else { (own, None) })
}
