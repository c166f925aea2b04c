use pulsegate_tests::simulator::{TANKS, run_seeds};

#[test]
fn tanks_come_through_any_trouble() {
    let tally = run_seeds(&TANKS, 200);
    assert!(tally.views > 0 && tally.results > 0 && tally.restarts > 0, "{tally:?}");
    println!("{tally:?}");
}
