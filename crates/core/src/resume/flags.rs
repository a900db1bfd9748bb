//! The client's flags that `--resume` does not bring back by itself.

const SWITCHES: &[&str] = &[
    "--allow-dangerously-skip-permissions",
    "--bare",
    "--brief",
    "--chrome",
    "--disable-slash-commands",
    "--ide",
    "--no-chrome",
    "--restricted",
    "--safe-mode",
    "--strict-mcp-config",
    "--verbose",
];
const WITH_A_VALUE: &[&str] = &[
    "--agent",
    "--agents",
    "--append-system-prompt",
    "--append-system-prompt-file",
    "--autocompact",
    "--effort",
    "--fallback-model",
    "--permission-prompts",
    "--plugin-dir",
    "--plugin-url",
    "--setting-sources",
    "--settings",
    "--system-prompt",
    "--system-prompt-file",
    "--teammate-mode",
];
const WITH_VALUES: &[&str] = &[
    "--add-dir",
    "--allowed-tools",
    "--allowedTools",
    "--betas",
    "--disallowed-tools",
    "--disallowedTools",
    "--mcp-config",
    "--tools",
];
const BYPASS: &str = "--dangerously-skip-permissions";

#[derive(Debug, Default, PartialEq)]
pub(super) struct Flags {
    /// The permission mode that it was started in.
    pub mode: Option<String>,
    /// It left the folder that it was started in, for a new worktree.
    pub has_moved: bool,
    /// Each flag with one of its values.
    pub kept: Vec<(String, Option<String>)>,
}

impl Flags {
    pub fn read(argv: &[String]) -> Self {
        let (mut flags, mut words) =
            (Self::default(), argv.iter().skip(1).take_while(|it| *it != "--").peekable());
        while let Some(word) = words.next() {
            let (name, attached) = word
                .split_once('=')
                .map_or((&**word, None), |(name, it)| (name, Some(it.to_owned())));
            if name == BYPASS {
                flags.mode = Some("bypassPermissions".into());
                flags.kept.push((SWITCHES[0].into(), None));
            } else if matches!(name, "-w" | "--worktree") {
                flags.has_moved = true;
            } else if name == "--permission-mode" {
                flags.mode = attached.or_else(|| words.next().cloned());
            } else if SWITCHES.contains(&name) {
                flags.kept.push((name.into(), None));
            } else if WITH_A_VALUE.contains(&name) || WITH_VALUES.contains(&name) {
                let takes_more = attached.is_none() && WITH_VALUES.contains(&name);
                let first = attached.or_else(|| words.next().cloned());
                let more = std::iter::from_fn(|| {
                    words.next_if(|it| takes_more && !it.starts_with('-')).cloned()
                });
                flags
                    .kept
                    .extend(first.into_iter().chain(more).map(|value| (name.into(), Some(value))));
            }
        }
        flags
    }
}

/// For text that may hold a secret or be long: the flag that takes it from a file.
pub(super) fn by_file(name: &str, value: &str) -> Option<String> {
    match name {
        "--system-prompt" | "--append-system-prompt" => Some(format!("{name}-file")),
        _ => value.trim_start().starts_with('{').then(|| name.to_owned()),
    }
}

/// The client does not start without it.
pub(super) fn takes_a_file(name: &str) -> bool {
    ["--agents", "--mcp-config", "--settings"].contains(&name) || name.ends_with("-file")
}

pub(super) fn takes_a_path(name: &str) -> bool {
    takes_a_file(name) || ["--add-dir", "--plugin-dir"].contains(&name)
}

#[test]
fn rights_and_servers_are_kept_and_the_prompt_is_not() {
    let argv = "claude fix --name x --add-dir a b --tools=Read next --dangerously-skip-permissions --settings s.json last -- --bare";
    let flags = Flags::read(&Vec::from_iter(argv.split(' ').map(String::from)));
    let kept =
        flags.kept.iter().map(|(name, value)| format!("{name} {}", value.as_deref().unwrap_or("")));
    assert_eq!(
        Vec::from_iter(kept),
        [
            "--add-dir a",
            "--add-dir b",
            "--tools Read",
            "--allow-dangerously-skip-permissions ",
            "--settings s.json"
        ]
    );
    assert_eq!(flags.mode.as_deref(), Some("bypassPermissions"));
}
