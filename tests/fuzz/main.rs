//! libFuzzer's way into one of the targets. `tools/fuzz` builds and runs this.

#![no_main]

use std::path::Path;
use std::sync::OnceLock;
use std::{env, fs, panic, process};

use pulsegate_tests::fuzz::{TARGETS, Target};

static TARGET: OnceLock<&Target> = OnceLock::new();

libfuzzer_sys::fuzz_target!(init: choose(), |input: &[u8]| (TARGET.get().expect("chosen").run)(input));

fn choose() {
    let name = env::var("PULSEGATE_FUZZ").unwrap_or_default();
    let Some(target) = TARGETS.iter().find(|target| target.name == name) else {
        let names = TARGETS.map(|target| target.name);
        if name == "list" {
            println!("{}", names.join("\n"));
        } else {
            eprintln!("there is no target called {name:?}; there are {}", names.join(", "));
        }
        process::exit(i32::from(name != "list"));
    };
    let corpus = env::var_os("PULSEGATE_FUZZ_CORPUS").expect("a folder for the corpus");
    for (number, seed) in (target.seeds)().iter().enumerate() {
        fs::write(Path::new(&corpus).join(format!("seed-{number}")), seed).expect("the corpus is writable");
    }
    // libFuzzer's hook would end the run at a panic that the server catches on purpose. Any other still ends it.
    drop(panic::take_hook());
    TARGET.get_or_init(|| target);
}
