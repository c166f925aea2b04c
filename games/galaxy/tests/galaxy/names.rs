use pulsegate_shared::protocol::Refusal;

use super::*;

fn name(game: &Game, player: u32) -> String {
    game.frame(player).row::<BannerRow>(own::<PurseRow>(game, player).0).unwrap().name
}

#[test]
fn a_pilot_cannot_take_a_corporations_name_or_keep_it_from_a_new_home() {
    let mut game = newcomers(|files| {
        set(files, UNIVERSE, "epoch_seconds", 200);
        for (key, value) in [("raid_hull", 1_000_000), ("siege_percent", 1000), ("raid_gap", 200)] {
            set(files, RULES, key, value);
        }
    });
    game.run_until(1000, |game| count::<SettlementRow>(game, 2) == 1);
    let homeless = (count::<ColonyRow>(&game, 0) > 0).into();
    let corporation = name(&game, homeless);
    call(&mut game, 2, &corporation);
    game.request(2, &Enlist {}).unwrap();
    assert_eq!(name(&game, 2), format!("{corporation}#3"));
    assert_eq!(refusal(&mut game, 2, &Found { name: corporation.clone() }), Refusal::NAME_TAKEN);
    game.request(homeless, &Found { name: corporation }).unwrap();
    finish(game);
}

#[test]
fn a_guest_who_registers_is_renamed_as_a_pilot_but_not_as_a_corporation() {
    let mut game = newcomers(|files| set(files, UNIVERSE, "epoch_seconds", 10));
    call(&mut game, 2, "Wild Yak#3");
    game.request(2, &Enlist {}).unwrap();
    run_to_epoch(&mut game, 2);
    let longest = "Twenty-four letters long";
    game.request(0, &Found { name: longest.into() }).unwrap();
    game.request(2, &Enlist {}).unwrap();
    call(&mut game, 0, "Ada");
    call(&mut game, 2, longest);
    let ranking = game.request(1, &ReadRanking {}).unwrap();
    assert_eq!(names_of(&ranking.richest), [longest, "Twenty-four letters lo#3"]);
    let hall = names_of(&ranking.hall_of_fame[0].richest);
    assert!(hall.contains(&"Acme") && hall[2] == longest, "{hall:?}");
    finish(game);
}
