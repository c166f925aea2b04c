use super::*;

const ITEMS: &str = "galaxy/items.toml";

fn replace(files: &mut Files, path: &str, old: &str, new: &str) {
    let text = files.get(path).unwrap();
    assert!(text.contains(old), "{path} lacks {old}");
    files.insert(path, text.replacen(old, new, 1));
}

#[test]
fn an_edit_takes_effect_at_once_but_leaves_the_map_and_running_jobs_alone() {
    let mut game = corporations(|_| {});
    let (colony, star) = home(&game, 0);
    let chart = game.request(0, &ReadChart { page: 0 }).unwrap();
    game.request(0, &Produce { colony, blueprint: ALLOY_BLUEPRINT, batches: 2, grade: 0 }).unwrap();
    game.offer_data(|files| {
        replace(files, ITEMS, "price = 55", "price = 5500");
        replace(files, "galaxy/blueprints.toml", "iron = 3", "iron = 300");
        set(files, UNIVERSE, "stars", 60);
    })
    .unwrap();
    game.run_until(20, |game| stored(&game.frame(0), star, ALLOY) == 2);
    assert!(
        game.request(0, &Trade { star, good: ALLOY, side: Side::Sell, amount: 1, price: 1 }).unwrap().credits > 3000
    );
    assert_eq!(game.request(0, &ReadChart { page: 0 }).unwrap(), chart);
    finish(game);
}

#[test]
fn data_that_would_orphan_what_a_player_owns_is_declined() {
    let mut game = corporations(|_| {});
    let colony = home(&game, 0).0;
    game.request(0, &Produce { colony, blueprint: ALLOY_BLUEPRINT, batches: 9, grade: 2 }).unwrap();
    game.request(0, &Build { colony, building: 2 }).unwrap();
    game.request(0, &Research { technology: 1 }).unwrap();
    for (file, code, name) in [("items", 5, "Alloy"), ("buildings", 2, "Mine"), ("technologies", 1, "Chemistry")] {
        let recode = |files: &mut Files| {
            replace(files, &format!("galaxy/{file}.toml"), &format!("code = {code}\n"), "code = 60\n")
        };
        let why = game.offer_data(recode).unwrap_err();
        assert!(why.contains(name), "{why}");
    }
    let swap = |files: &mut Files| {
        replace(files, ITEMS, "code = 10\n", "code = 5\n");
        replace(files, ITEMS, "code = 5\n", "code = 10\n");
    };
    assert!(game.offer_data(swap).unwrap_err().contains("Alloy (code 5), whose code the new data gives to Robot"));
    game.offer_data(|files| replace(files, ITEMS, "\"Alloy\"", "\"Steel\"")).expect("a new name orphans nothing");
    game.offer_data(|files| replace(files, ITEMS, "code = 10\n", "code = 60\n")).expect("nobody has a robot");
}

#[test]
fn faults_of_meaning_are_named() {
    for (file, old, new, expected) in [
        ("blueprints", "iron = 3", "iorn = 3", "there is no item `iorn`"),
        ("blueprints", "makes = \"alloy\"", "makes = \"iron\"", "cannot be made"),
        ("items", "code = 6\n", "code = 5\n", "has the code 5 too"),
        ("items", "degrees = 150", "degrees = 0", "degrees must rise"),
        ("technologies", "work = 200\n", "work = 200\nrequires = [\"plasma\"]\n", "in a circle"),
        ("rules", "[\"cutter\"", "[\"alloy\"", "`alloy` is not gear"),
    ] {
        let mut files = pulsegate_tests::built_in_data();
        replace(&mut files, &format!("galaxy/{file}.toml"), old, new);
        let faults = built_in().get(MODE).unwrap().load(&files, 30).err().expect("a fault").to_string();
        assert!(faults.contains(expected), "{faults}");
    }
}

const GENERATOR: &str = "galaxy/generator.toml";

#[test]
fn data_that_makes_no_galaxy_is_a_fault() {
    let faults = |edit: &dyn Fn(&mut Files)| {
        let mut files = pulsegate_tests::built_in_data();
        edit(&mut files);
        built_in().load(&files, 30).err().expect("a fault").to_string()
    };
    let crowded = faults(&|files| set(files, GENERATOR, "min_distance", 80));
    assert!(crowded.contains("2000 stars cannot fit 80 apart") && crowded.contains(GENERATOR), "{crowded}");
    let small = faults(&|files| {
        set(files, GENERATOR, "spacing", "100\nradius = 2500");
        set(files, "galaxy/maps/sprint.toml", "stars", 20_000);
    });
    assert!(small.contains("20000 stars cannot fit") && small.contains("maps/sprint.toml"), "{small}");
    assert!(faults(&|files| set(files, UNIVERSE, "lasting", false)).contains("no map is lasting"));
}

/// A scenario takes its data as a journal's, without the trial.
#[test]
fn stars_that_do_not_fit_after_all_are_given_room() {
    let crowded: fn(&mut Files) = |files| set(files, GENERATOR, "min_distance", 100);
    for edit in [crowded, |files| ["base", "rim"].into_iter().for_each(|key| set(files, GENERATOR, key, -1))] {
        let small =
            |files: &mut Files| files.insert(UNIVERSE, format!("stars = 120\n{}", files.get(UNIVERSE).unwrap()));
        let mut game = Scenario::new(&built_in(), MODE).map("universe").files(small).files(edit).players(1).start();
        game.run_until(60, |game| epoch(game).stars == 120);
        game.request(0, &Found { name: "Acme".into() }).unwrap();
        game.check_every_tick();
    }
}

#[test]
fn a_persistent_mode_without_a_room_is_a_problem_until_an_edit_gives_it_one() {
    let mut server = server(|files| small_universe(files, 1_000_000, 0));
    let mut files = server.setup.files.clone();
    set(&mut files, UNIVERSE, "lasting", false);
    let data = server.setup.modes.iter().map(|mode| mode.load(&files, 10).unwrap()).collect();
    server.host().offer_data(data);
    server.host().open_worlds();
    server.run_seconds(2);
    assert_eq!(server.host().problems(), ["the persistent mode galaxy has no room"]);
    server.edit_data(|_| {});
    server.run_seconds(2);
    assert_eq!((server.host().problems(), server.host().gauges().persistent_rooms), (vec![], 1));
}
