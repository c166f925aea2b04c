//! What `data check` says of faulty heroes, skills, items and maps.

use crate::yard::*;

#[track_caller]
fn assert_named(yard: Yard, file: &str, words: &[&str]) {
    let faults = pulsegate_tests::built_in().get(MODE).unwrap().load(&yard.0, 30).err().expect("a fault");
    let (fault, text) = (faults.iter().next().unwrap(), faults.to_string());
    assert!(fault.place.file == file && words.iter().all(|word| text.contains(word)), "{text}");
}

fn with_effects(cast: &str, effects: &str) -> Yard {
    Yard::new().skill(&format!("cast = '{cast}'\nrange = 500\ncooldown_seconds = 1\neffects = [{effects}]"))
}

#[test]
fn the_built_in_data_is_sound_and_offers_every_size_of_match() {
    let data = pulsegate_tests::built_in()
        .load(&pulsegate_tests::built_in_data(), 30)
        .unwrap_or_else(|faults| panic!("{faults}"));
    let offer = &data.iter().find(|data| data.offer.mode.name == MODE).unwrap().offer;
    let queues: Vec<_> = offer.mode.queues.iter().map(|queue| format!("{} {}", queue.name, queue.map)).collect();
    assert_eq!(queues, ["1v1 pipeline", "2v2 pipeline", "3v3 pipeline", "4v4 mainframe", "5v5 mainframe"]);
    assert_eq!(offer.heroes.iter().count(), 10);
}

#[test]
fn faulty_heroes_and_items() {
    let twin = |from, to| Yard::new().replace(HEROES[1], from, to);
    assert_named(twin("zero-cost", "zero-cots"), HEROES[1], &["no such skill", "did you mean `zero-cost`?"]);
    assert_named(twin("zero-cost", "tested"), HEROES[1], &["\"tested\" twice"]);
    assert_named(twin("code = 2", "code = 1"), HEROES[1], &["`heroes/cpp.toml` has this code too"]);
    let stick = "moba/items/memory-stick.toml";
    assert_named(Yard::new().set(stick, "code", 1), stick, &["`moba/items/keyboard.toml` has this code too"]);
    assert_named(Yard::new().replace(stick, "hp =", "atack ="), stick, &["did you mean `attack`?"]);
    assert_named(Yard::new().set(stick, "hp", 1e9), stick, &["out of range"]);
    assert_named(Yard::new().set(UNITS, "attack_speed", 0), UNITS, &["out of range"]);
}

#[test]
fn faulty_skills() {
    let hurt = "{ kind = 'damage', amount = 5 }";
    let nested = (0..4).fold(hurt.to_owned(), |inner, _| format!("{{ kind = 'on_caster', effects = [{inner}] }}"));
    let brief = format!("{{ kind = 'over_time', seconds = 1, every_seconds = 2, effects = [{hurt}] }}");
    for (cast, effects, message) in [
        ("point", hurt, "needs a unit"),
        ("self", "{ kind = 'damge', amount = 5 }", "did you mean `damage`?"),
        ("self", "{ kind = 'damage', amount = [1, 2, 3] }", "has 3 items"),
        ("self", "{ kind = 'slow', percent = [1, 2, 3, 4, 500], seconds = 1 }", "from 0 to 100"),
        ("self", "{ kind = 'stat', stat = 'attack', amount = 5 }", "needs `seconds`"),
        ("self", &nested, "within too many others"),
        ("self", &brief, "ends before its first pulse"),
        ("self", "", "has 0 items"),
    ] {
        assert_named(with_effects(cast, effects), SKILL, &[message]);
    }
    let bare = Yard::new().skill(&format!("cast = 'target'\neffects = [{hurt}]"));
    assert_named(bare, SKILL, &["needs a `range`", "needs `cooldown_seconds`"]);
}

#[test]
fn faulty_maps() {
    let map = |from, to| Yard::new().replace(MAP, from, to);
    let walled = map("towers =", "bends = [[5, 16], [20, 16]]\ntowers =");
    assert_named(walled, MAP, &["this lane cannot be walked: a wall lies between [5, 16] and [20, 16]"]);
    assert_named(map("[50, 17]", "[10, 17]"), MAP, &["the cell [10, 17] is a wall"]);
    assert_named(map("[22, 2]", "[61, 2]"), MAP, &["the cell [61, 2] is outside the grid"]);
    assert_named(map("[[5, 2]", "[[10, 15]"), MAP, &["the cell [10, 15] is a wall"]);
    assert_named(map("[[5, 2]", "[[255, 255]"), MAP, &["is outside the grid"]);
    assert_named(map("#", "é"), MAP, &["`é` is not a kind of cell"]);
    assert_named(map("#", ""), MAP, &["this row has 60 cells"]);
    let cut_off = Yard::new().replace(MAP, &format!("..........#{}", ".".repeat(50)), &"#".repeat(61));
    assert_named(cut_off, MAP, &["the cell [50, 17] cannot be reached"]);
    let mut copied = Yard::new();
    copied.0.insert("moba/maps/zoo.toml", Yard::new().0.get(MAP).unwrap());
    assert_named(copied, "moba/maps/zoo.toml", &["has this team_sizes too"]);
}
