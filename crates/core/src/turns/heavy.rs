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
/// With one of these as its command word, script or target, a program serves or watches until it is ended.
#[rustfmt::skip]
const ENDLESS: &[&str] = &["bootRun", "dev", "preview", "run", "runserver", "serve", "server", "spring-boot:run", "start", "up", "watch"];
/// So may these, unless they run something heavy.
#[rustfmt::skip]
const SERVERS: &[&str] = &[
    "flask", "gunicorn", "http-server", "java", "node", "nodemon", "php", "python", "python3", "rails", "ruby", "serve", "ts-node", "tsx",
    "uvicorn", "vite",
];
/// Each operand of these is a target.
const MAKERS: &[&str] = &["make", "gmake", "gradle", "gradlew", "mvn", "mvnw", "sbt"];
const TRIFLES: &[&str] = &[
    "--help",
    "-h",
    "--version",
    "--list",
    "--dry-run",
    "--collect-only",
    "clean",
    "fmt",
    "format",
    "help",
];
/// Their value is no command word.
const VALUED: &[&str] =
    &["-C", "-w", "--prefix", "--filter", "--workspace", "--cwd", "--dir", "--with", "--project"];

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

fn past_runners<'a>(mut words: &'a [&'a str]) -> &'a [&'a str] {
    while let Some(skipped) = RUNNERS.iter().find_map(|it| begins(words, it)) {
        words = &words[skipped..];
    }
    words
}

fn name(argv: &[String], more: &[String]) -> Option<String> {
    let all = plain(argv);
    let inner = past_runners(&all);
    let as_given: Vec<_> = argv.iter().map(String::as_str).collect();
    let own =
        |words: &[&str]| more.iter().find_map(|it| Some(words[..begins(words, it)?].join(" ")));
    if let Some(name) = own(&as_given).or_else(|| own(inner)) {
        return Some(name);
    }
    if matches!(as_given[..], [.., "tsc", "-v"] | ["make", "-n", ..]) {
        return None;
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

/// `follows_work`: it comes after something heavy, which is how a build is followed by its server.
fn is_endless(argv: &[String], follows_work: bool) -> bool {
    let all = plain(argv);
    let inner = past_runners(&all);
    let is_word = |word: &&str| {
        let (first, last) = word.split_once(':').unwrap_or((word, word));
        ENDLESS.contains(word) || ENDLESS.contains(&first) || last == "watch"
    };
    let by_word = match inner {
        ["jest" | "pytest" | "mocha" | "rspec" | "cypress" | "mypy", ..]
        | ["vitest", "run", ..] => false,
        [manager, "run", script, ..] if PACKAGE_MANAGERS.contains(manager) => is_word(script),
        [maker, targets @ ..] if MAKERS.contains(maker) => targets.iter().any(is_word),
        ["docker", "compose", word, ..] | [_, word, ..] => is_word(word),
        _ => false,
    };
    let watches = |flag: &String| {
        ["--watch", "--watchAll", "--ui"].contains(&flag.as_str())
            || (flag == "-w" && matches!(inner, ["tsc" | "webpack", ..]))
    };
    let is_server = all.first().into_iter().chain(inner.first()).any(|it| SERVERS.contains(it));
    by_word || argv.iter().any(watches) || (follows_work && is_server)
}

/// A short name, with no argument in it, for the heavy work of a command that runs `programs`. `more`
/// is `turns.commands`. A command that goes on to serve has none, since its turn would never end.
pub fn work(programs: &[Vec<String>], more: &[String]) -> Option<String> {
    let (last, name) =
        programs.iter().enumerate().rev().find_map(|(at, it)| Some((at, name(it, more)?)))?;
    let serves = |(at, argv): (usize, &Vec<String>)| {
        !mopup_shell::is_text_tool(&argv[0]) && is_endless(argv, at > last)
    };
    (!programs.iter().enumerate().any(serves)).then(|| cut(&name, 40))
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
        ("cargo build -p server", "cargo build"),
        ("uv sync --group dev", "uv sync"),
        ("npm run build:dev", "npm run build:dev"),
        ("npx jest server", "jest"),
        ("npm -w api test", "npm test"),
        ("python3 gen.py && make && tail log", "make"),
        ("npm run build && node server.js", ""),
        ("cargo build && cargo run", ""),
        ("gradlew run", ""),
        ("pip install -r r.txt && uvicorn app:app", ""),
        ("npm i && npx vite", ""),
        ("docker compose build && docker compose up", ""),
        ("npx webpack -w", ""),
        ("make -n", ""),
        ("make fmt", ""),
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
