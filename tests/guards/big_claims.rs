//! Claims too long for the checker's first read.

use std::time::Duration;

use mopup_test_support::{POSTER, Session, World};

fn report_writes(session: &Session, files: &str) {
    session.send(POSTER, "PostToolUse", Session::bash_call(&format!("touch {files}"))).passes();
}

#[test]
fn every_file_of_a_long_claim_collides_and_no_other() {
    for count in [200, 900] {
        let world = World::new();
        let repo = world.repo("app");
        let (a, b) = (world.session("A", &repo), world.session("B", &repo));
        report_writes(&a, &format!("f{{1..{count}}} 'z z  z'"));
        for file in ["f1", "f99", &format!("f{count}"), "z z  z"] {
            b.ask_write(file).denied().says("wrote it");
        }
        b.ask_write("f0").silent();
        b.ask_write("z").silent();

        a.ask_write("begun").silent();
        b.ask_write("begun").denied().says("began writing it");
        repo.mopup(&["claim", "--exclusive", "--session", "A", "held/*"]).ok();
        b.ask_write("held/x").denied().says("exclusive");
    }
}

#[test]
fn a_full_claim_forgets_its_oldest_files() {
    let world = World::new();
    let repo = world.repo("app");
    let (a, b) = (world.session("A", &repo), world.session("B", &repo));
    report_writes(&a, "m-old n-old");
    world.set_clock(Duration::from_secs(60));
    for folder in ["z", "b", "y", "c", "x"] {
        report_writes(&a, &format!("{folder}{{1..1000}}"));
    }
    b.ask_write("m-old").silent();
    b.ask_write("n-old").silent();
    for file in ["b1", "c999", "x1000", "z1"] {
        b.ask_write(file).denied();
    }
}
