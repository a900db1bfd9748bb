//! Tells what kind of program a command line runs, from the patterns in `signatures.toml` and the user's own.

use std::collections::{BTreeMap, HashMap};

use mopup_core::config::UserSignatures;
use mopup_core::config::process_kind::Kind;

use super::command::{Command, Layer};

pub struct Signatures {
    /// In order of precedence.
    patterns: Vec<(Kind, Pattern)>,
    /// Indexes of the patterns that spell out a program's name, which are most, and of the others.
    by_name: HashMap<String, Vec<usize>>,
    inexact: Vec<usize>,
}

struct Pattern {
    program: String,
    is_path: bool,
    /// Of a name or path that can fit `program`.
    least_length: usize,
    options: Vec<String>,
    subcommands: Vec<String>,
}

impl Signatures {
    pub fn new(users: &UserSignatures) -> Self {
        let mut lists: BTreeMap<Kind, Vec<String>> =
            toml::from_str(include_str!("signatures.toml"))
                .expect("the built-in signatures are valid");
        for (kind, patterns) in &users.0 {
            lists.entry(*kind).or_default().extend_from_slice(patterns);
        }
        let patterns = lists
            .iter()
            .flat_map(|(kind, list)| list.iter().map(|text| (*kind, Pattern::new(text))));
        let mut signatures =
            Self { patterns: patterns.collect(), by_name: HashMap::new(), inexact: Vec::new() };
        for (index, (_, pattern)) in signatures.patterns.iter().enumerate() {
            if pattern.is_path || pattern.program.contains('*') {
                signatures.inexact.push(index);
            } else {
                signatures.by_name.entry(pattern.program.clone()).or_default().push(index);
            }
        }
        signatures
    }

    /// Reads a command line. `name` is the process's own, for when nothing better is safe to show.
    pub fn read(&self, argv: Vec<String>, name: &str) -> Command {
        let mut command = Command::read(argv, name);
        let found = command.layers.iter().flat_map(|layer| {
            let named = layer.names.iter().filter_map(|name| self.by_name.get(name)).flatten();
            named
                .chain(&self.inexact)
                .filter_map(|&index| Some((index, self.patterns[index].1.describe(layer)?)))
        });
        if let Some((index, label)) = found.min_by_key(|(index, _)| *index) {
            let kind = self.patterns[index].0;
            command.kind = Some(kind);
            if kind != Kind::Launcher {
                command.label = label;
            }
        }
        command
    }
}

impl Pattern {
    fn new(text: &str) -> Self {
        let text = text.to_lowercase();
        let mut words = text.split_whitespace().map(str::to_owned);
        let program = words.next().unwrap_or_default();
        let (options, subcommands) = words.partition(|word| word.starts_with('-'));
        let is_path = program.contains('/') && !program.starts_with('@');
        let least_length = program.replace('*', "").len();
        Self { program, is_path, least_length, options, subcommands }
    }

    /// If the layer fits, a name for it that holds no argument but those the pattern asked for.
    fn describe(&self, layer: &Layer) -> Option<String> {
        let is_program = |text: &str| text.len() >= self.least_length && fits(&self.program, text);
        let name = if self.is_path {
            layer.names.first().filter(|_| is_program(&layer.path))?
        } else {
            layer.names.iter().find(|name| is_program(name))?
        };
        let mut label = name.clone();
        let mut arguments =
            layer.args.iter().map(|word| word.to_lowercase()).filter(|word| !word.starts_with('-'));
        for subcommand in &self.subcommands {
            label = format!("{label} {}", arguments.next().filter(|word| fits(subcommand, word))?);
        }
        for option in &self.options {
            let mut words = layer.args.iter().take_while(|word| *word != "--");
            words.find(|word| fits(option, &word.to_lowercase()))?;
            label = format!("{label} {}", option.split(['=', '*']).next().unwrap_or_default());
        }
        Some(label)
    }
}

/// `*` is the only wildcard. Compiling some hundreds of real globs would cost more than a whole scan.
fn fits(pattern: &str, text: &str) -> bool {
    let Some(star) = pattern.bytes().position(|byte| byte == b'*') else { return pattern == text };
    let Some(mut rest) = text.strip_prefix(&pattern[..star]) else { return false };
    let (middle, end) = pattern[star..].rsplit_once('*').unwrap_or_default();
    for part in middle.split('*').filter(|part| !part.is_empty()) {
        let Some((_, after)) = rest.split_once(part) else { return false };
        rest = after;
    }
    rest.ends_with(end)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Command {
        Signatures::new(&UserSignatures::default())
            .read(line.split(' ').map(str::to_owned).collect(), "name")
    }

    #[test]
    fn the_program_or_script_being_run_decides() {
        for (line, kind) in [
            ("/usr/bin/mcp-server-git --repository .", Kind::McpServer),
            ("npx -y @modelcontextprotocol/server-memory", Kind::McpServer),
            ("npm exec chrome-devtools-mcp@latest", Kind::McpServer),
            ("node /usr/lib/node_modules/npm/bin/npx-cli.js @playwright/mcp@1.2", Kind::McpServer),
            ("uvx --from git+https://example.org/x chroma-mcp==1.0", Kind::McpServer),
            ("uv tool run --python 3.12 mcp-server-fetch", Kind::McpServer),
            ("uv --directory /x run weather-mcp", Kind::McpServer),
            ("node --require ./hook.js /x/node_modules/.bin/context7-mcp", Kind::McpServer),
            ("node /x/node_modules/@upstash/context7-mcp/dist/index.js", Kind::McpServer),
            ("node /code/notes-mcp/build/index.js", Kind::McpServer),
            ("tsx src/mcp-server.ts", Kind::McpServer),
            ("node /x/.bin/ts-node mcp-server-notes.ts", Kind::McpServer),
            ("bun run notes-mcp.ts", Kind::McpServer),
            ("bunx notes-mcp", Kind::McpServer),
            ("bun x notes-mcp", Kind::McpServer),
            ("pnpm --loglevel=warn dlx notes-mcp", Kind::McpServer),
            ("pipx run notes-mcp", Kind::McpServer),
            ("deno run -A npm:notes-mcp", Kind::McpServer),
            ("deno run jsr:@notes/mcp", Kind::McpServer),
            ("bash --norc -u notes-mcp.sh", Kind::McpServer),
            ("node --gc -verbose notes-mcp", Kind::McpServer),
            ("node server.js", Kind::DevServer),
            ("bun run dev", Kind::DevServer),
            ("python3.12 -u -m chroma_mcp.server", Kind::McpServer),
            ("/f/Python.app/Contents/MacOS/Python /v/bin/chroma-mcp", Kind::McpServer),
            (r"C:\nodejs\node.exe C:\x\node_modules\notes-mcp\cli.js", Kind::McpServer),
            ("/home/a/.unity/relay/relay_linux --mcp", Kind::Relay),
            ("node /x/node_modules/agent-browser/dist/daemon.js", Kind::Browser),
            ("/x/chrome-headless-shell --no-sandbox", Kind::Browser),
            ("node /x/node_modules/playwright-core/cli.js run-driver", Kind::Browser),
            ("/opt/chrome --headless=new", Kind::Browser),
            ("/usr/bin/google-chrome-stable --enable-automation", Kind::Browser),
            ("/usr/lib/firefox-esr/firefox-esr --headless", Kind::Browser),
            ("/opt/chrome --remote-debugging-port=9222", Kind::Application),
            ("claude --model x --print hello", Kind::Agent),
            ("node /x/node_modules/@anthropic-ai/claude-code/cli.js -p hello", Kind::Agent),
            ("/home/a/.local/share/claude/versions/2.1.358 --resume x", Kind::Client),
            ("codex exec fix", Kind::Agent),
            ("npx vite --port 3000", Kind::Build),
            ("node /x/node_modules/.bin/next dev", Kind::Build),
            ("python3 -m http.server", Kind::DevServer),
            ("npm exec cowsay", Kind::Launcher),
            ("node /home/a/.claude/plugins/cache/x/worker.cjs", Kind::AgentScript),
            (
                "java -Xmx2g -cp a.jar org.gradle.launcher.daemon.bootstrap.GradleDaemon 8",
                Kind::Daemon,
            ),
            ("python3 /usr/bin/supervisord", Kind::Supervisor),
            ("vim mcp-server.ts", Kind::Editor),
            ("docker run -i mcp-server-git", Kind::Container),
        ] {
            assert_eq!(read(line).kind, Some(kind), "{line}");
        }
    }

    #[test]
    fn a_word_in_an_argument_is_no_signature() {
        for line in [
            "pytest /tmp/claude-501/x/test_a.py",
            "tail -f mcp-server.log",
            "python train.py --model gemini mcp-server-x",
            "python test_mcp.py",
            "python -m scripts.test_mcp",
            "python -c notes-mcp",
            "node --title notes-mcp job.js",
            "node --eval notes-mcp",
            "python -uc notes-mcp",
            "python - notes-mcp",
            "node /code/notes-mcp/scripts/train.js",
            "node /app/.claude/worktrees/x/job.js",
            "uv run --no-such-option notes-mcp train.py",
            "npm install notes-mcp",
            "bash -c notes-mcp",
            "grep -r vite .",
            "next build",
        ] {
            assert_eq!(read(line).kind, None, "{line}");
        }
    }

    #[test]
    fn a_title_is_read_like_a_command_line() {
        let signatures = Signatures::new(&UserSignatures::default());
        for (title, kind) in [
            ("npm exec notes-mcp --stdio", Kind::McpServer),
            ("next-server (v15.1.0)", Kind::Build),
            ("tmux: server", Kind::Multiplexer),
            ("PM2 v5.3.0: God Daemon (/home/a/.pm2)", Kind::Supervisor),
            ("/opt/my apps/chrome --headless --no-sandbox", Kind::Browser),
            ("/A/Google Chrome.app/Contents/MacOS/Google Chrome --headless", Kind::Browser),
            ("/usr/share/code/Code Helper (Plugin)", Kind::Editor),
        ] {
            assert_eq!(signatures.read(vec![title.into()], "name").kind, Some(kind), "{title}");
        }
    }

    #[test]
    fn labels_hold_no_arguments() {
        for (line, label) in [
            ("npx notes-mcp --token SECRET", "notes-mcp"),
            ("npx https://SECRET@example.org/tool.tgz?key=SECRET", "npx tool.tgz"),
            ("python train.py SECRET", "python train.py"),
            ("claude -p SECRET", "claude -p"),
            ("curl SECRET", "name"),
        ] {
            assert_eq!(read(line).label, label);
        }
    }
}
