use std::collections::BTreeSet;

use pulsegate::world::{Mode, Side, Slot};

use super::*;
use crate::rules::Gems;
use crate::wire::PoolRow;

const RULES_PATH: &str = "gems/rules.toml";

#[test]
fn faults_are_named() {
    for (path, old, new, message) in [
        (RULES_PATH, "columns = 7", "columns = 10", "`columns` is out of range"),
        (RULES_PATH, "\"yellow\", ", "\"red\", ", "has \"red\" twice"),
        (RULES_PATH, "columns = 7\nrows = 6", "columns = 3\nrows = 3", "9 gems in 5 colours may not hold 3 of any one"),
        (RULES_PATH, "star_line = 9", "star_line = 5", "`star_line` is below `bomb_line`"),
        ("heroes/h1.toml", "\"red\"", "\"white\"", "there are no white gems"),
        ("heroes/h1.toml", "\"red\"", "\"rde\"", "did you mean `red`?"),
        ("heroes/h1.toml", "green = 3", "orange = 3", "there are no orange gems"),
        ("heroes/h1.toml", "green = 3", "gren = 3", "did you mean `green`?"),
        ("heroes/h1.toml", "green = 3", "green = 0", "`green` is out of range"),
        ("heroes/h1.toml", "\"strike\"", "\"stirke\"", "did you mean `strike`?"),
        ("heroes/h1.toml", "[gems]", "[gems]\nskill = \" \"", "cannot be shown to players"),
    ] {
        let mut files = plain_files();
        replace(&mut files, path, old, new);
        let faults = built_in().get("gems").unwrap().load(&files, 30).err().expect(message).to_string();
        assert!(faults.contains(message) && faults.contains(path), "{faults}");
    }
}

#[test]
fn heroes_of_base_numbers_alone_get_every_colour_and_effect_and_play() {
    let mut files = Files::default();
    files.insert(RULES_PATH, RULES);
    (1..=170).for_each(|code| files.insert(format!("heroes/h{code}.toml"), hero_file(code, "")));
    let data = built_in().get("gems").unwrap().load(&files, 30).unwrap();
    let heroes = data.offer.heroes.to_vec();
    let abouts: BTreeSet<_> = heroes.iter().map(|hero| hero.about.as_str()).collect();
    assert_eq!((heroes.len(), abouts.len()), (170, 5 * 5));
    assert_eq!(heroes[0].about, "Red gems. After 6 of them, Strike hits the target for 900.");
    let mut game =
        Scenario::new(&built_in(), "gems").data(data).slot(Slot::bot(0)).slot(Slot::bot(1)).bots_play().start();
    game.run_until(250 * 30, |game| game.result().is_some());
    assert!(game.result().unwrap().winner.is_some());
}

#[test]
fn a_practice_room_takes_edited_heroes_but_not_another_board() {
    let mut game = begun([&[STRIKER], &[HEALER]]);
    game.set_vitals(0, |vitals| vitals.health = 2500);
    game.offer_data(|files| {
        replace(files, "heroes/h1.toml", "hp = 500", "hp = 100");
        replace(files, "heroes/h1.toml", "red = 37", "red = 50");
    })
    .unwrap();
    assert_eq!(game.run_ticks(1).healths(), [500, 5000]);
    assert_eq!(game.frame(0).row::<PoolRow>(game.team_unit(0)).unwrap().weights[0], 50);
    assert!(game.offer_data(|files| replace(files, RULES_PATH, "rows = 6", "rows = 7")).unwrap_err().contains("size"));
    game.check();
}

#[test]
fn a_guild_never_meets_itself() {
    let side = |guild| Side { players: 3, guild, waited_seconds: 1000 };
    assert!(!Gems::may_meet(&side(Some(1)), &side(Some(1))));
    assert!(Gems::may_meet(&side(Some(1)), &side(Some(2))));
}
