//! Making matches of any number of teams.

use pulsegate::catalog::{Files, Loader};
use pulsegate::prelude::{App, Arc, Component, MatchOption, Mode, Modes, QueueOffer, Spec};
use pulsegate_shared::protocol::guilds::GuildId;
use pulsegate_shared::protocol::parties::{GoToBattle, OpenTeamRoom};
use pulsegate_shared::protocol::profile::GetLeaderboard;
use pulsegate_shared::protocol::queues::*;

use crate::steps::*;

#[test]
fn a_full_match_is_made_at_once_and_a_smaller_one_after_a_wait() {
    let mut lobby = LobbyKit::new(7);
    lobby.queue_all(SHAPES, "ffa", &[1, 2, 3, 4, 5]);
    assert_eq!(lobby.all_teams(1), [[1], [2], [3], [4]]);
    assert_eq!(lobby.queued(5).explanation, "Waiting for 1 more player.");
    lobby.queue_all(SHAPES, "ffa", &[6, 7]);
    assert_eq!(lobby.run_seconds(7).queued(5).explanation, "Waiting a moment for a fuller match.");
    assert_eq!((lobby.run_seconds(3).all_teams(5), lobby.select(5).rated), (vec![vec![5], vec![6], vec![7]], true));
}

#[test]
fn a_smaller_match_is_the_largest_that_the_parties_make() {
    for (players, pairs, expected) in [(3, 0, [3, 1]), (5, 0, [2, 2]), (5, 2, [2, 2]), (6, 1, [3, 2])] {
        let mut lobby = LobbyKit::new(players);
        (0..pairs).for_each(|pair| lobby.party(&[2 * pair + 1, 2 * pair + 2]));
        let leaders: Vec<AccountId> = (1..=players).filter(|it| *it > 2 * pairs || it % 2 == 1).collect();
        lobby.queue_all(SHAPES, "ranged", &leaders);
        let teams = lobby.run_seconds(11).all_teams(1);
        assert_eq!(teams.iter().map(Vec::len).collect::<Vec<_>>(), vec![expected[1]; expected[0]], "{teams:?}");
        assert!(pairs == 0 || teams[0] == [1, 2]);
    }
}

#[test]
fn three_teams_are_balanced() {
    let mut lobby = edited(&[("[100, 200, 300, 500]", "[]")], 6);
    for (winner, count) in [(1, 1), (2, 2), (3, 4)] {
        lobby.record_wins(winner, winner + 3, count);
    }
    let offer = QueueOffer::teams(3, 2).on("field");
    lobby.offer_queue(HEROES, offer).queue_all(HEROES, "2v2v2", &[1, 2, 3, 4, 5, 6]);
    assert_eq!(lobby.all_teams(1), [[1, 4], [2, 5], [3, 6]]);
}

#[test]
fn a_hundred_meet_in_squads_of_mixed_parties() {
    let mut lobby = LobbyKit::new(100);
    let (mut leaders, mut next) = (Vec::new(), 1);
    for size in [4, 3, 2, 2, 1, 1, 1, 3, 2, 1].into_iter().cycle().take(50) {
        lobby.party(&(next..next + size).collect::<Vec<_>>());
        leaders.push(next);
        next += size;
    }
    lobby.offer_queue(SHAPES, QueueOffer::teams(25, 4).on("field")).queue_all(SHAPES, "25x4", &leaders);
    let teams = lobby.all_teams(1);
    assert!(teams.len() == 25 && teams.iter().all(|team| team.len() == 4));
    for leader in leaders {
        let (party, team) = (lobby.party_of(leader), teams.iter().find(|team| team.contains(&leader)).unwrap());
        assert!(party.iter().all(|mate| team.contains(mate)));
    }
}

#[test]
fn bots_fill_the_largest_shape_and_friends_may_only_practise_a_free_for_all() {
    let mut lobby = LobbyKit::new(4);
    lobby.queue_all(SHAPES, "2v2v2", &[1, 2]);
    assert_eq!(lobby.run_seconds(45).all_teams(1), [vec![], vec![1], vec![2]]);
    assert_eq!(lobby.start(1).1.lineup.iter().map(|slot| slot.team).collect::<Vec<_>>(), [0, 0, 1, 1, 2, 2]);
    lobby.party(&[3, 4]);
    assert_eq!(lobby.refusal(3, queue(SHAPES, "ffa")), Refusal::PARTY_TOO_BIG);
    lobby.ok(3, JoinQueue { practice: true, ..queue(SHAPES, "ffa") });
    assert_eq!(lobby.all_teams(3), [vec![], vec![], vec![3], vec![4]]);
    assert!(!lobby.start(3).1.backfill);
}

#[test]
fn three_guilds_meet_and_are_rated_by_their_places() {
    let mut lobby = LobbyKit::new(4);
    let guilds: [(&str, &[AccountId]); 3] = [("Reds", &[1, 2]), ("Blues", &[3]), ("Greens", &[4])];
    let ids: [GuildId; 3] = guilds.map(|(name, members)| lobby.guild(name, members));
    for account in 1..=4 {
        lobby.ok(account, OpenTeamRoom { mode: SHAPES.into(), queue: "guilds".into() });
        lobby.ok(account, GoToBattle {});
        if account == 3 {
            assert_eq!(lobby.run_seconds(2).queued(3).waiting_for, WaitingFor::Opponents);
        }
    }
    assert_eq!(lobby.run_seconds(1).all_teams(1), [[1], [3], [4]]);
    let area = lobby.start(1).0;
    lobby.play(area, &[1, 3, 4], 30).finish(area, &[(1, 3), (3, 1), (4, 2)]);
    let rows = lobby.ok(1, GetLeaderboard::default()).rows;
    assert_eq!(rows.iter().map(|row| row.id).collect::<Vec<_>>(), [ids[1], ids[2], ids[0]]);
}

#[test]
fn queues_and_options_that_cannot_work_are_faults_of_the_data() {
    #[derive(Component)]
    struct Wrong;
    impl Mode for Wrong {
        const NAME: &str = "wrong";
        const RULES: u32 = 1;
        type Data = ();
        type Setup = Self;
        fn load(_: &mut Loader) -> Option<()> {
            Some(())
        }
        fn setup(_: &Arc<()>, _: &Spec) -> Option<Self> {
            Some(Self)
        }
        fn plugin(_: &mut App) {}
        fn queues(_: &()) -> Vec<QueueOffer> {
            let guilds = QueueOffer { guild_teams: true, ..QueueOffer::teams(2, 3).backfill() };
            let shapes = [(0..=2, 2), (1..=3, 1), (4..=4, 1), (64..=64, 4)];
            shapes.into_iter().map(|(teams, seats)| QueueOffer::teams(teams, seats)).chain([guilds]).collect()
        }
        fn options(_: &()) -> Vec<MatchOption> {
            vec![MatchOption::number("laps", "Laps", 1..=9, 0), MatchOption::toggle("laps", "Laps", true)]
        }
    }
    let faults = Modes::default().with::<Wrong>().load(&Files::default(), 30).err().unwrap().to_string();
    for words in [
        "`2v2` needs at least one team",
        "`ffa` is for one team or for several",
        "two queues are named `ffa`",
        "`64x4` has 256 seats",
        "`3v3` is for guilds' teams",
        "Laps must be a whole number from 1 to 9",
        "two options are named `laps`",
    ] {
        assert!(faults.contains(words), "{words} is not in: {faults}");
    }
}
