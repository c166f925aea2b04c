//! `files!` tracks the files that it has found. This also notices one that is added or removed.

fn main() {
    println!("cargo::rerun-if-changed=../assets");
}
