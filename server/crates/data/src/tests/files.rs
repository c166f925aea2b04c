//! Reading a folder.

use std::fs;

use tempfile::TempDir;

use super::*;
use crate::files::{FILE_BYTES_MAX, FOLDER_DEPTH_MAX};

fn folder(contents: &[(&str, &[u8])]) -> TempDir {
    let dir = TempDir::new().unwrap();
    for (name, bytes) in contents {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    dir
}

#[test]
fn the_way_of_saving_and_editors_droppings_change_nothing() {
    let dir = folder(&[
        ("x/a.toml", b"\xef\xbb\xbfa = 1\r\nb = 2\r\n"),
        ("x/a.toml~", b"\xff"),
        ("x/a.toml.bak", b"\xff"),
        ("x/.#a.toml", b"\xff"),
        ("x/~$a.toml", b"\xff"),
        (".git/b.toml", b"\xff"),
        ("README.md", b"\xff"),
    ]);
    let (read, clean) = (Files::read(&dir).unwrap(), files(&[("x/a.toml", "a = 1\nb = 2\n")]));
    assert_eq!((read.version(), read), (clean.version(), clean));
}

#[test]
fn the_version_is_pinned_and_follows_names_and_texts() {
    let versions = [("a", "bc"), ("ab", "c"), ("a", "bd")].map(|file| files(&[file]).version());
    assert_eq!(BTreeSet::from(versions).len(), 3);
    assert_eq!(versions[0], 17_595_248_043_270_225_649, "saved matches name their data by this hash");
}

#[test]
fn files_survive_a_replays_encoding() {
    let files = Files::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../assets/data")).unwrap();
    assert_eq!(rmp_serde::from_slice::<Files>(&rmp_serde::to_vec(&files).unwrap()).unwrap(), files);
}

#[test]
fn a_wrong_folder_is_named_as_such() {
    let dir = folder(&[("notes.txt", b"")]);
    let message = |name| only(Files::read(dir.path().join(name)).unwrap_err()).message;
    assert_eq!(message(""), "this folder holds no .toml files");
    assert_eq!(message("nowhere"), "there is no such folder");
    assert_eq!(message("notes.txt"), "this is a file, not a data folder");
}

#[test]
fn every_unreadable_file_is_named() {
    let dir = folder(&[("a.toml", b"a = 1\nb = '\xe9'"), ("b.toml", &vec![b' '; FILE_BYTES_MAX + 1])]);
    let faults = Files::read(&dir).unwrap_err();
    let found: Vec<_> = faults.iter().map(|fault| (fault.place.line, fault.message.as_str())).collect();
    assert_eq!(
        found,
        [(Some(2), "this file is not UTF-8 text"), (None, "cannot read this file: it is larger than 8 MiB")]
    );
}

#[test]
fn folders_nest_up_to_a_limit() {
    let read = |depth| Files::read(folder(&[(&format!("{}a.toml", "d/".repeat(depth)), b"")]));
    assert_eq!(read(FOLDER_DEPTH_MAX).unwrap().iter().count(), 1);
    assert_eq!(only(read(FOLDER_DEPTH_MAX + 1).unwrap_err()).message, "folders are nested more than 8 deep");
}
