use pulsegate_client::bot::{Bot, Crowd, Wish};
use pulsegate_client::brain::BrainKind;

use crate::steps::*;

/// No snapshots come here, so it is never made.
const BRAIN: BrainKind = BrainKind { name: "none", make: |_| unreachable!() };

/// Plays two matches in each room that a crowd fills. Gives the people on each team of each room of the second.
fn second_matches(bots: usize, wanted: Option<&str>, rooms: usize) -> Vec<[usize; 2]> {
    let mut lobby = LobbyKit::new(bots as u32);
    let wish = Wish { mode: HEROES.into(), map: wanted.map(String::from) };
    let bot = |index| Bot::new(wish.clone(), BRAIN, index as u64).in_crowd(Crowd { name: 1, bots, index });
    let mut crowd: Vec<Bot> = (0..bots).map(bot).collect();
    for round in 1..=2 {
        for _ in 0..40 * TICK_RATE {
            (1..).zip(&mut crowd).for_each(|(account, bot)| bot.tick(lobby.session_mut(account), |_| {}).unwrap());
            if lobby.run_ticks(1).opened.len() == round * rooms {
                break;
            }
        }
        assert_eq!(lobby.opened.len(), round * rooms);
        lobby.rooms().into_keys().for_each(|area| lobby.end_match(area, None));
    }
    assert!(lobby.opened.iter().all(|(_, spec)| spec.rated));
    let sizes = lobby.opened[rooms..].iter().map(|(_, spec)| {
        let mut sizes = [0, 1].map(|team| spec.lineup.iter().filter(|slot| slot.team == team).count());
        sizes.sort();
        sizes
    });
    sizes.collect()
}

#[test]
fn bots_take_the_largest_queue_that_they_fill_or_the_one_asked_for() {
    assert_eq!(second_matches(2, None, 1), [[1, 1]]);
    assert_eq!(second_matches(20, None, 2), [[5, 5]; 2]);
    assert_eq!(second_matches(4, Some("1v1"), 2), [[1, 1]; 2]);
}

#[test]
fn bots_found_guilds_and_team_rooms_for_a_guild_queue() {
    assert_eq!(second_matches(12, Some("guild"), 2), [[3, 3]; 2]);
    assert_eq!(second_matches(5, Some("guild"), 1), [[2, 3]]);
}

#[test]
fn a_bot_names_the_queues_when_the_one_asked_for_is_not_there() {
    let mut lobby = LobbyKit::new(1);
    let mut bot = Bot::new(Wish { mode: HEROES.into(), map: Some("moon".into()) }, BRAIN, 0);
    assert!(bot.tick(lobby.session_mut(1), |_| {}).unwrap_err().to_string().contains("1v1 on field"));
}
