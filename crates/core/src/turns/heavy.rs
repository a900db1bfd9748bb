//! Which commands need much memory for a while, and then end.

use mopup_base::text::cut;

/// Each by its first words, options aside. A word also stands for itself with `:more` or `-more`.
#[rustfmt::skip]
const HEAVY: &[&str] = &[
    "cargo build", "cargo b", "cargo test", "cargo t", "cargo check", "cargo clippy", "cargo nextest", "cargo bench", "cargo install",
    "cargo doc", "go build", "go test", "go install", "go vet", "zig build", "swift build", "swift test", "xcodebuild", "dotnet build",
    "dotnet test", "dotnet publish", "dotnet restore", "make", "gmake", "ninja", "cmake --build", "ctest", "meson compile", "meson test",
    "bazel build", "bazel test", "mvn", "mvnw", "gradle", "gradlew", "sbt", "stack build", "stack test", "cabal build", "cabal test",
    "mix compile", "mix test", "flutter build", "flutter test", "docker build", "docker buildx build", "docker compose build", "nix build",
    "pytest", "unittest", "tox", "nox", "mypy", "pip install", "pip3 install", "uv sync", "uv pip install", "poetry install", "conda install",
    "bundle install", "rspec", "rails test", "composer install", "phpunit", "jest", "vitest", "mocha", "playwright test", "cypress run",
    "tsc", "webpack", "vite build", "next build", "nuxt build", "ng build", "ng test", "turbo build", "turbo test", "nx build", "nx test",
    "deno test",
];
const PACKAGE_MANAGERS: &[&str] = &["npm", "pnpm", "yarn", "bun"];
const PACKAGE_WORK: &[&str] = &["build", "ci", "e2e", "i", "install", "t", "test", "typecheck"];
/// They run the rest of the line.
#[rustfmt::skip]
const RUNNERS: &[&str] = &[
    "npx", "bunx", "pnpx", "uvx", "npm exec", "pnpm exec", "pnpm dlx", "uv run", "poetry run", "pipenv run", "pdm run", "bundle exec",
    "python", "python3",
];
/// With one of these a command serves or watches until it is ended.
const ENDLESS: &[&str] = &[
    "bootRun",
    "dev",
    "preview",
    "runserver",
    "serve",
    "server",
    "spring-boot:run",
    "start",
    "watch",
    "--watch",
    "--watchAll",
    "--ui",
];
const TRIFLES: &[&str] =
    &["--help", "-h", "--version", "--list", "--dry-run", "--collect-only", "clean", "help"];
/// Their value is no command word.
const VALUED: &[&str] =
    &["-C", "--prefix", "--filter", "--workspace", "--cwd", "--dir", "--with", "--project"];

fn is(word: &str, pattern: &str) -> bool {
    word.strip_prefix(pattern).is_some_and(|rest| rest.is_empty() || rest.starts_with([':', '-']))
}

/// The words that say what a program does.
fn plain(argv: &[String]) -> Vec<&str> {
    let is_value = |place: usize| place > 0 && VALUED.contains(&argv[place - 1].as_str());
    let words = argv.iter().enumerate().filter(|(place, it)| {
        !is_value(*place) && (!it.starts_with(['-', '+']) || *it == "--build")
    });
    words.map(|(_, word)| word.as_str()).collect()
}

/// How many words `pattern` takes, if `words` begin with it.
fn begins(words: &[&str], pattern: &str) -> Option<usize> {
    let pattern: Vec<_> = pattern.split_whitespace().collect();
    let (first, rest) = pattern.split_first()?;
    let fits = words.len() >= pattern.len()
        && Some(words[0]) == first.rsplit('/').next()
        && rest.iter().zip(&words[1..]).all(|(pattern, word)| is(word, pattern));
    fits.then_some(pattern.len())
}

fn name(argv: &[String], more: &[String]) -> Option<String> {
    let all = plain(argv);
    let mut inner = &all[..];
    while let Some(skipped) = RUNNERS.iter().find_map(|it| begins(inner, it)) {
        inner = &inner[skipped..];
    }
    let as_given: Vec<_> = argv.iter().map(String::as_str).collect();
    let own =
        |words: &[&str]| more.iter().find_map(|it| Some(words[..begins(words, it)?].join(" ")));
    if let Some(name) = own(&as_given).or_else(|| own(inner)) {
        return Some(name);
    }
    if argv.iter().any(|word| TRIFLES.contains(&word.as_str()))
        && !all.iter().any(|it| PACKAGE_WORK.contains(it) && all.contains(&"clean"))
    {
        return None;
    }
    let length = match inner {
        [manager, rest @ ..] if PACKAGE_MANAGERS.contains(manager) => {
            let skipped = usize::from(rest.first() == Some(&"run"));
            let is_work =
                |it: &&str| PACKAGE_WORK.iter().any(|work| is(it, work)) || HEAVY.contains(it);
            (rest.get(skipped).is_some_and(is_work) || argv == ["yarn"])
                .then_some(inner.len().min(2 + skipped))
        }
        _ => HEAVY.iter().find_map(|it| begins(inner, it)),
    };
    Some(inner[..length?].join(" "))
}

fn is_endless(argv: &[String]) -> bool {
    let mut parts = plain(argv)
        .into_iter()
        .take(3)
        .skip(1)
        .flat_map(|it| [it, it.rsplit(':').next().unwrap_or(it)]);
    let is_test_filter =
        plain(argv).get(1).is_some_and(|it| *it == "test") || argv.iter().any(|it| it == "pytest");
    (!is_test_filter && parts.any(|it| ENDLESS.contains(&it)))
        || argv.iter().any(|it| {
            (it.starts_with("--") && ENDLESS.contains(&it.as_str()))
                || (it == "-w" && argv.iter().any(|it| it == "tsc"))
        })
}

/// A short name, with no argument in it, for the heavy work of a command that runs `programs`. `more`
/// is `turns.commands`. A command that goes on to serve has none, since its turn would never end.
pub fn work(programs: &[Vec<String>], more: &[String]) -> Option<String> {
    let name = programs.iter().find_map(|argv| name(argv, more))?;
    let is_text = |argv: &&Vec<String>| {
        ["echo", "grep", "ls", "git", "cat", "mkdir", "rg"].contains(&argv[0].as_str())
    };
    (!programs.iter().filter(|it| !is_text(it)).any(|argv| is_endless(argv)))
        .then(|| cut(&name, 40))
}

#[test]
fn suites_builds_and_installs_are_heavy_and_servers_are_not() {
    let work = |command: &str| {
        let programs: Vec<_> =
            command.split(" && ").map(|it| it.split(' ').map(String::from).collect()).collect();
        work(&programs, &["just ci".into(), "./scripts/check.sh".into()]).unwrap_or_default()
    };
    for (command, name) in [
        ("npm test -- --token=secret", "npm test"),
        ("pnpm --filter web run test:unit", "pnpm run test:unit"),
        ("yarn", "yarn"),
        ("cargo +nightly test server", "cargo test"),
        ("uv run python -m pytest tests", "pytest"),
        ("uv run pytest server", "pytest"),
        ("python3 -m pytest -x", "pytest"),
        ("npx vitest run", "vitest"),
        ("mvn clean install", "mvn"),
        ("cmake --build out", "cmake --build"),
        ("git add server && make -j8", "make"),
        ("just ci", "just ci"),
        ("check.sh all", "check.sh"),
        ("npm run dev", ""),
        ("npm install && npm start", ""),
        ("npm run test:watch", ""),
        ("npx tsc -w", ""),
        ("jest --watch", ""),
        ("webpack serve", ""),
        ("make dev", ""),
        ("make clean", ""),
        ("cargo test --help", ""),
        ("cargo fmt", ""),
        ("echo npm test", ""),
        ("npm init", ""),
    ] {
        assert_eq!(work(command), name, "{command}");
    }
}
