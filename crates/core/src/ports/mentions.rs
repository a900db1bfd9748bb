//! The local ports that a command or its output speaks of.

use std::collections::BTreeSet;

const HOSTS: &[&str] = &["localhost:", "127.0.0.1:", "0.0.0.0:", "[::1]:", "[::]:", ":::"];
const OPTIONS: &[&str] =
    &["-port ", " port ", "port=", "tcp:", "PORT=", "http.server ", "runserver "];
const TAKEN: &[&str] = &[
    "EADDRINUSE",
    "ddress already in use",
    "is already in use",
    "is in use",
    "is already allocated",
    "Only one usage of each socket",
];
const MOST: usize = 16;

fn after<'a>(text: &'a str, starts: &'a [&str]) -> impl Iterator<Item = u16> + 'a {
    let number = |rest: &str| {
        rest.trim_start_matches(['"', '\''])
            .split(|it: char| !it.is_ascii_alphanumeric())
            .next()?
            .parse()
            .ok()
    };
    starts
        .iter()
        .flat_map(move |start| text.split(start).skip(1).filter_map(number))
        .filter(|port| *port != 0)
}

pub(super) fn in_command(command: &str) -> BTreeSet<u16> {
    // `-p` has many meanings, and a small number is seldom a port.
    let short = after(command, &[" -p ", " -p", " :", "i:", "localhost ", "127.0.0.1 "])
        .filter(|port| *port >= 1024);
    after(command, HOSTS).chain(after(command, OPTIONS)).chain(short).take(MOST).collect()
}

/// `None` unless `output` says that a port is taken. Not every program says which.
pub(super) fn taken(output: &str) -> Option<BTreeSet<u16>> {
    TAKEN.iter().find(|it| output.contains(*it))?;
    let lines = output.lines().filter(|line| TAKEN.iter().any(|it| line.contains(it)));
    Some(
        lines
            .flat_map(|line| after(line, &[":", "ort ", "', "]).filter(|port| *port >= 80))
            .take(MOST)
            .collect(),
    )
}

#[test]
fn ports_are_found_as_people_and_programs_write_them() {
    for (command, ports) in [
        ("curl -s http://localhost:3000/api 127.0.0.1:80", &[80, 3000][..]),
        ("nc -z localhost 5432", &[5432]),
        ("rails s -p4107; lsof -i tcp:4102 -ti:4103; say support 4105", &[4102, 4103, 4107]),
        ("PORT=4000 npm start", &[4000]),
        ("vite --port '5173'", &[5173]),
        ("python -m http.server 8000", &[8000]),
        ("docker run -p 8080:80 web", &[8080]),
        ("mkdir -p 12 && curl example.com:3000 localhost:99999 localhost:3k", &[]),
    ] {
        assert_eq!(Vec::from_iter(in_command(command)), ports, "{command}");
    }
    for (output, ports) in [
        ("Error: listen EADDRINUSE: address already in use :::3000", Some(&[3000][..])),
        ("Port 5173 is in use, trying another one...", Some(&[5173])),
        ("bind on address ('127.0.0.1', 8000): address already in use", Some(&[8000])),
        ("OSError: [Errno 98] Address already in use", Some(&[])),
        ("listening on :3000", None),
    ] {
        assert_eq!(taken(output).map(Vec::from_iter).as_deref(), ports, "{output}");
    }
}
