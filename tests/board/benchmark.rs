//! 50 machines with 20 sessions each, all in one repository and all on this computer.
//!
//! `cargo test --release --test board benchmark -- --ignored --nocapture`

use std::time::{Duration, Instant};

use mopup_test_support::{CHECKER, POSTER, Session, wait_until};

use crate::{Machine, Server};

const MACHINES: usize = 50;
const SESSIONS: usize = 20;
const FILES: usize = 10;
const CLAIMS: usize = 20;
const WRITES: usize = 400;
/// Each measurement stops here, however few samples it has.
const PATIENCE: Duration = Duration::from_secs(90);

fn populate(machine: &Machine, name: &str) {
    machine.app().git(&["remote", "add", "origin", "git@example.invalid:app"]);
    for number in 0..SESSIONS {
        let session = machine.start(&format!("s{number}"));
        let files = (0..FILES).map(|file| format!("src/{name}-{number}-{file}.rs"));
        session.bash(&format!("touch {}", files.collect::<Vec<_>>().join(" ")));
    }
    machine.mopup(&["claim", "--exclusive", &format!("held/{name}/")]).ok();
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let at = |percent: usize| times[(times.len() - 1) * percent / 100].as_secs_f64() * 1e3;
    let (least, median, high, count) = (at(0), at(50), at(95), times.len());
    println!(
        "{what}: least {least:.2} ms, median {median:.2}, 95% {high:.2}, most {:.2} (n = {count})",
        at(100)
    );
}

fn timed(work: impl FnOnce()) -> Duration {
    let began = Instant::now();
    work();
    began.elapsed()
}

fn is_denied(session: &Session, path: &str) -> bool {
    session.send(CHECKER, "PreToolUse", session.write_call(path)).code == Some(2)
}

#[test]
#[ignore = "a benchmark; needs redis-server"]
fn benchmark() {
    let server = Server::start(&[]);
    let names: Vec<_> = (0..MACHINES).map(|number| format!("m{number}")).collect();
    let machines: Vec<_> = names.iter().map(|name| Machine::new(name, "")).collect();
    let alone = Machine::new("alone", "");
    populate(&alone, "m0");
    machines.iter().zip(&names).for_each(|(machine, name)| populate(machine, name));
    for (machine, name) in machines.iter().zip(&names) {
        machine.world.config(format!("[board]\nurl = '{}'\nmachine = '{name}'\n", server.url()));
        machine.mopup(&["claim", "--exclusive", &format!("held/{name}/")]).ok();
    }
    let all = (MACHINES - 1) * (SESSIONS * FILES + 1);
    wait_until("all are seen", || machines[0].seen().len() == all);
    let sessions: Vec<_> = machines.iter().map(|it| it.world.session("s0", it.app())).collect();
    let last = format!("held/{}/x", names[MACHINES - 1]);
    wait_until("all are level", || sessions[..MACHINES - 1].iter().all(|it| is_denied(it, &last)));

    let began = Instant::now();
    let (mut taking, mut blocking, mut warning) = (Vec::new(), Vec::new(), Vec::new());
    for number in (0..CLAIMS).take_while(|_| began.elapsed() < PATIENCE) {
        let (from, to) = (number + 1, &sessions[MACHINES - 1 - number]);
        let (held, written) = (format!("late/held-{number}"), format!("late/written-{number}"));
        taking.push(timed(|| drop(machines[from].mopup(&["claim", "--exclusive", &held]).ok())));
        blocking.push(timed(|| wait_until("it blocks", || is_denied(to, &held))));
        sessions[from].write(&written, "x");
        let is_told =
            || to.send(CHECKER, "PreToolUse", to.write_call(&written)).stdout.contains("also");
        warning.push(timed(|| wait_until("it is told", is_told)));
    }
    report("mopup claim --exclusive", taking);
    report("from its return to a denial elsewhere", blocking);
    report("from a write to a heads-up elsewhere", warning);

    // The two take turns, so that both meet the same load.
    let pair = [alone.world.session("s0", alone.app()), sessions[0].clone()];
    let (began, mut times) = (Instant::now(), [const { [Vec::new(), Vec::new()] }; 2]);
    for number in (0..WRITES).take_while(|_| began.elapsed() < PATIENCE) {
        for side in [number % 2, 1 - number % 2] {
            let session = &pair[side];
            let call = session.write_call(format!("src/mine-{}.rs", number % 20));
            let send =
                |hook, event| timed(|| drop(session.send(hook, event, call.clone()).passes()));
            times[0][side].push(send(CHECKER, "PreToolUse"));
            times[1][side].push(send(POSTER, "PostToolUse"));
        }
    }
    for (hook, [without, with]) in ["checker", "poster"].into_iter().zip(times) {
        report(&format!("{hook}, no board.url"), without);
        report(&format!("{hook}, {MACHINES} machines"), with);
    }
    let memory = server.ask(&["INFO", "memory"]);
    println!(
        "server {}",
        memory.lines().find(|line| line.starts_with("used_memory_human")).unwrap()
    );
    println!("load {}", std::fs::read_to_string("/proc/loadavg").unwrap_or_default());
}
