//! Holds mopup still at a known point, so that the world can change under it.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::thread;

use crate::{Run, RunExt, World, wait_until};

/// Runs `mopup`, and does `change` while it first reads `file`, where it then finds `content`.
/// From the start of `change`, there is no such file.
pub fn while_reading(
    world: &World,
    args: &[&str],
    (file, content): (&Path, &str),
    change: impl FnOnce(),
) -> Run {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    world.command("mkfifo").arg(file).run().ok();
    let (mut mopup, path) = (world.command("mopup"), file.to_owned());
    mopup.args(args);
    let run = thread::spawn(move || mopup.run());
    let opening = thread::spawn(move || File::options().write(true).open(path).unwrap());
    wait_until("mopup has opened the file", || opening.is_finished());
    let mut pipe = opening.join().unwrap();
    fs::remove_file(file).unwrap();
    change();
    pipe.write_all(content.as_bytes()).unwrap();
    drop(pipe);
    run.join().unwrap()
}
