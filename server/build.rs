fn main() {
    // Embedding tracks the files that it found. This also notices one that is added or removed.
    println!("cargo::rerun-if-changed=../assets");
}
