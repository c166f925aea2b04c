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
        let mut files = Files::built_in();
        replace(&mut files, &format!("galaxy/{file}.toml"), old, new);
        let faults = built_in().get(MODE).unwrap().load(&files, 30).err().expect("a fault").to_string();
        assert!(faults.contains(expected), "{faults}");
    }
}
