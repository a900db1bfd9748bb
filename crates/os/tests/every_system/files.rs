use std::fs::{self, File};

use mopup_os::Use;
use mopup_os::path::canonicalize;

use crate::child::Child;

#[test]
fn a_folder_is_held_by_a_cwd_or_an_open_file_and_by_nothing_else() {
    let child = Child::start("hold");
    fs::create_dir(child.root.join("my")).unwrap();
    let folders = ["my work", "data", "my"].map(|name| child.root.join(name));
    let found = child.system.holders(&folders).unwrap();
    let holds =
        |index: usize| Vec::from_iter(found.by_folder[index].iter().map(|it| (it.pid, it.how)));
    assert_eq!(holds(0), [(child.pid, Use::Cwd)]);
    assert_eq!(holds(1), [(child.pid, Use::OpenFile)]);
    assert_eq!(holds(2), []);
}

#[test]
fn a_file_is_replaced_under_its_reader() {
    let folder = tempfile::tempdir().unwrap();
    let [draft, record] = ["draft", "record"].map(|name| folder.path().join(name));
    fs::write(&draft, "new").and(fs::write(&record, "old")).unwrap();
    let reader = File::open(&record).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            drop(reader);
        });
        mopup_os::fs::replace(&draft, &record).unwrap();
    });
    assert_eq!(fs::read_to_string(record).unwrap(), "new");
}

#[test]
fn a_long_path_still_begins_with_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let deep = (0..6).fold(folder.path().to_owned(), |path, _| path.join("x".repeat(60)));
    fs::create_dir_all(&deep).unwrap();
    assert!(canonicalize(deep).unwrap().starts_with(canonicalize(folder.path()).unwrap()));
}

#[cfg(windows)]
#[test]
fn drive_letters_verbatim_and_git_bash_paths_name_one_folder() {
    let folder = tempfile::tempdir().unwrap();
    let real = canonicalize(folder.path()).unwrap();
    let text = real.to_str().unwrap();
    let (drive, rest) = (text[..1].to_lowercase(), text[2..].replace('\\', "/"));
    for spelling in [format!("{drive}:{rest}"), format!("/{drive}{rest}"), format!(r"\\?\{text}")] {
        assert_eq!(canonicalize(&spelling).unwrap().as_os_str(), text, "{spelling}");
    }
}
