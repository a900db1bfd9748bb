//! Finds the program or script that a command line runs, looking through runtimes and package runners.
//!
//! Where an option makes it unclear which word is the script, nothing is named.

use mopup_core::config::Settings;
use mopup_core::config::process_kind::Kind;

/// Programs that only start another and wait for it.
const WRAPPERS: &[&str] = &[
    "npm", "npx", "pnpm", "pnpx", "yarn", "bunx", "uv", "uvx", "pipx", "poetry", "env", "time",
    "timeout", "nice", "cmd",
];
const SCRIPT_ENDINGS: &[&str] = &["js", "mjs", "cjs", "ts", "mts", "py", "sh", "rb", "exe", "cmd"];
const ENTRY_POINTS: &[&str] = &["index", "main", "__main__", "server", "cli"];
const ALIASES: &[(&str, &str)] =
    &[("npm-cli", "npm"), ("npx-cli", "npx"), ("claude-code", "claude"), ("gemini-cli", "gemini")];

const RUNTIME_INLINE: &[&str] = &["-e", "--eval", "-p", "--print", "-c", "--check", "--test"];
#[rustfmt::skip]
const RUNTIME_VALUED: &[&str] = &[
    "-r", "--require", "--import", "--loader", "--experimental-loader", "--env-file", "--env-file-if-exists", "--title",
    "-C", "--conditions", "--watch-path", "--inspect-port", "--input-type", "--preload", "--cwd", "--tsconfig", "--project",
    "-P", "--config", "--import-map", "--lock", "--filter", "-W", "-X", "-I", "-cp", "-classpath", "--class-path",
    "--add-opens", "--add-exports", "--add-modules", "--module-path",
];
#[rustfmt::skip]
const RUNNER_VALUED: &[&str] = &[
    "-p", "--package", "--registry", "--prefix", "--cache", "--from", "--with", "--python", "--directory", "--project",
    "--index", "--index-url", "--env-file", "--spec",
];
#[rustfmt::skip]
const RUNNER_SWITCHES: &[&str] = &[
    "--", "-y", "--yes", "--no", "--no-install", "-q", "--quiet", "--silent", "--offline", "--prefer-offline",
    "--prefer-online", "--bun", "--isolated", "--refresh", "--no-cache", "--frozen", "--locked", "--no-sync", "--no-project",
];

#[derive(Clone, Debug, Default)]
pub struct Command {
    /// It may hold secrets, and is never stored or shown.
    pub argv: Vec<String>,
    pub kind: Option<Kind>,
    /// A short name that holds no argument.
    pub label: String,
    /// `sh -c`, `npx` and the like: what it is depends on what it started.
    pub is_wrapper: bool,
    /// A shell that runs a script or a command, rather than a person's.
    pub is_shell: bool,
    /// Outermost first: `npx vite` has two.
    pub(super) layers: Vec<Layer>,
}

#[derive(Clone, Debug)]
pub(super) struct Layer {
    /// In lower case: its file name without and with the ending, and the package that it belongs to.
    pub names: Vec<String>,
    /// In lower case, with forward slashes.
    pub path: String,
    pub args: Vec<String>,
}

impl Command {
    pub(super) fn read(argv: Vec<String>, name: &str) -> Self {
        let words = words(&argv);
        let mut command = Self { argv, label: name.to_owned(), ..Self::default() };
        let mut next = words.split_first().map(|(program, args)| Layer::file(program, args));
        // Each step uses up a word. The bound is for a command line made to be slow.
        for _ in 0..6 {
            let Some(mut layer) = next.take() else { break };
            // A runtime's own path says nothing: on macOS, Python lives in an application bundle.
            if is_runtime(&layer.names[0]) {
                layer.path = file_name(&layer.path).to_owned();
            }
            let program = layer.names[0].as_str();
            command.is_wrapper |= WRAPPERS.contains(&program);
            if mopup_shell::is_shell(program) {
                let mut options = layer.args.iter().take_while(|word| word.starts_with('-'));
                let is_inline = options.any(|word| is_inline_option(word));
                next = if is_inline { None } else { script(&layer.args) };
                command.is_wrapper |= is_inline;
                command.is_shell = is_inline || next.is_some();
            } else {
                next = run_by_runner(program, &layer.args)
                    .or_else(|| run_by_runtime(program, &layer.args));
            }
            if let Some(inner) = &next {
                command.label = format!("{program} {}", file_name(&inner.path));
            }
            if next.is_none() || WRAPPERS.contains(&program) || program == "bun" {
                command.layers.push(layer);
            }
        }
        command
    }

    /// Whether it is there to run another program.
    pub fn only_wraps(&self) -> bool {
        self.is_wrapper || self.is_shell
    }

    /// Whether it holds one of the texts of `reap.protect`.
    pub fn is_protected(&self, settings: &Settings) -> bool {
        let holds = |text: &String| !text.is_empty() && self.argv.join(" ").contains(text);
        settings.reap.protect.iter().any(holds)
    }
}

impl Layer {
    fn file(path: &str, args: &[String]) -> Self {
        let path = path.to_lowercase().replace('\\', "/");
        let file = file_name(&path).trim_start_matches('-');
        let parts = file.rsplit_once('.').filter(|(_, ending)| SCRIPT_ENDINGS.contains(ending));
        let stem = parts.map_or(file, |(stem, _)| stem);
        let mut names = vec![stem.to_owned()];
        names.extend((stem != file).then(|| file.to_owned()));
        names.extend(package_of(&path, stem));
        Self::named(names, path, args)
    }

    /// `@scope/name@1.2`, `name==1.2`, `name[extra]`, `npm:name`, or a path or address.
    fn package(spec: &str, args: &[String]) -> Self {
        let spec = spec.trim_start_matches("npm:").trim_start_matches("jsr:");
        let spec = spec.split(['?', '#']).next().unwrap_or_default();
        let (scope, rest) = match spec.split_once('/') {
            Some((scope, rest)) if scope.starts_with('@') => (Some(scope), rest),
            Some(_) => return Self::file(spec, args),
            None => (None, spec),
        };
        let name = rest.split(['@', '=', '<', '>', '[']).next().unwrap_or_default();
        let mut layer = Self::file(name, args);
        layer.names.extend(scope.map(|scope| format!("{scope}/{name}").to_lowercase()));
        layer
    }

    /// `python -m a_b.server` also goes by `a_b` and `a-b`. A module that is no entry point does not.
    fn module(module: &str, args: &[String]) -> Self {
        let module = module.to_lowercase();
        let mut parts = module.split('.');
        let top = parts.next().unwrap_or_default();
        let mut names = vec![module.clone()];
        if parts.all(|part| ENTRY_POINTS.contains(&part)) {
            names.extend([top.to_owned(), top.replace('_', "-")]);
        }
        Self::named(names, module, args)
    }

    fn named(mut names: Vec<String>, path: String, args: &[String]) -> Self {
        for name in &mut names {
            if let Some((_, usual)) = ALIASES.iter().find(|(alias, _)| alias == name) {
                *name = (*usual).to_owned();
            }
        }
        Self { names, path, args: args.to_vec() }
    }
}

/// A program that sets its title leaves one string in place of its arguments.
fn words(argv: &[String]) -> Vec<String> {
    let [title] = argv else { return argv.to_vec() };
    let first = title.split(' ').next().unwrap_or_default();
    let end = if first.contains(['/', '\\']) {
        title.find(" -").unwrap_or(title.len())
    } else {
        first.len()
    };
    let (program, rest) = title.split_at(end);
    [program].into_iter().chain(rest.split_whitespace()).map(str::to_owned).collect()
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

fn is_inline_option(word: &str) -> bool {
    !word.starts_with("--") && word.contains('c')
}

/// The names that a file has from where it lies: its npm package, or the project whose entry point it is.
fn package_of(path: &str, stem: &str) -> Vec<String> {
    if let Some((_, inside)) = path.rsplit_once("node_modules/") {
        return match inside.split('/').collect::<Vec<_>>()[..] {
            [scope, name, _, ..] if scope.starts_with('@') => {
                vec![name.to_owned(), format!("{scope}/{name}")]
            }
            [name, _, ..] if name != ".bin" => vec![name.to_owned()],
            _ => Vec::new(),
        };
    }
    let mut folders = path.rsplit('/').skip(1);
    if ENTRY_POINTS.contains(&stem) {
        // Only a server is named after its folder: a project called `vite` or `code` is neither.
        let project =
            folders.find(|folder| !["dist", "build", "src", "lib", "bin", "out"].contains(folder));
        return Vec::from_iter(project.filter(|name| name.contains("mcp")).map(str::to_owned));
    }
    // The native client's executable is named after its version.
    if folders.take(2).eq(["versions", "claude"]) { vec!["claude".to_owned()] } else { Vec::new() }
}

fn run_by_runner(program: &str, args: &[String]) -> Option<Layer> {
    let subcommands: &[&[&str]] = match program {
        "npx" | "pnpx" | "bunx" | "uvx" => &[&[]],
        "npm" => &[&["exec"], &["x"]],
        "pnpm" | "yarn" => &[&["dlx"], &["exec"]],
        "bun" => &[&["x"]],
        "uv" => &[&["run"], &["tool", "run"], &["tool", "uvx"]],
        "pipx" | "poetry" => &[&["run"]],
        _ => return None,
    };
    subcommands.iter().find_map(|expected| {
        let mut rest = args;
        for subcommand in *expected {
            rest = runner_operand(rest).filter(|(word, _)| word == subcommand)?.1;
        }
        runner_operand(rest).map(|(spec, args)| Layer::package(spec, args))
    })
}

fn runner_operand(mut args: &[String]) -> Option<(&str, &[String])> {
    loop {
        let (word, rest) = args.split_first()?;
        args = match word.as_str() {
            operand if !operand.starts_with('-') => return Some((operand, rest)),
            option if RUNNER_VALUED.contains(&option) => rest.get(1..)?,
            option if RUNNER_SWITCHES.contains(&option) || option.contains('=') => rest,
            _ => return None,
        };
    }
}

fn is_runtime(program: &str) -> bool {
    let unversioned =
        program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    ["node", "nodejs", "ts-node", "python", "pythonw", "ruby", "java"].contains(&unversioned)
}

fn run_by_runtime(program: &str, args: &[String]) -> Option<Layer> {
    match program {
        _ if is_runtime(program) => script(args),
        "bun" | "deno" | "tsx" => {
            let first = script(args)?;
            if ["run", "watch"].contains(&first.path.as_str()) {
                script(&first.args)
            } else {
                Some(first)
            }
        }
        _ => None,
    }
}

fn script(mut args: &[String]) -> Option<Layer> {
    loop {
        let (word, rest) = args.split_first()?;
        args = match word.as_str() {
            "-m" => return rest.split_first().map(|(module, args)| Layer::module(module, args)),
            spec if spec.starts_with("npm:") || spec.starts_with("jsr:") => {
                return Some(Layer::package(spec, rest));
            }
            path if !path.starts_with('-') => {
                return Some(Layer::file(path.split('?').next()?, rest));
            }
            option if option == "-" || RUNTIME_INLINE.contains(&option) => return None,
            // Python joins its switches, as in `-uc CODE`.
            option
                if option.len() <= 4
                    && option.ends_with(['c', 'e'])
                    && !option.starts_with("--") =>
            {
                return None;
            }
            option if RUNTIME_VALUED.contains(&option) => rest.get(1..)?,
            _ => rest,
        };
    }
}
