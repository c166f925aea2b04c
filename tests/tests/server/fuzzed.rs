//! The fuzz targets, on their seeds and on whatever `tools/fuzz` has found.

use std::fs;
use std::path::Path;

use pulsegate::offline::catching;
use pulsegate_tests::fuzz::TARGETS;

#[test]
fn no_parser_fails_on_a_seed_a_part_of_one_or_an_earlier_finding() {
    let findings = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/findings");
    for target in TARGETS {
        for seed in (target.seeds)() {
            (0..=8).for_each(|eighths| (target.run)(&seed[..seed.len() * eighths / 8]));
        }
    }
    for folder in fs::read_dir(findings).into_iter().flatten().map(Result::unwrap) {
        let target = TARGETS.iter().find(|target| folder.file_name() == target.name).expect("a target's folder");
        for path in fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()) {
            assert_eq!(catching(|| (target.run)(&fs::read(&path).unwrap())), Ok(()), "{}", path.display());
        }
    }
}
