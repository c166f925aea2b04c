use pulsegate_shared::protocol::guilds::KickFromGuild;
use pulsegate_shared::protocol::matches::Leave;
use pulsegate_shared::protocol::parties::*;
use pulsegate_shared::protocol::profile::GetLeaderboard;
use pulsegate_shared::protocol::queues::*;

use crate::steps::*;

/// The Reds are 1 to 4, the Blues 5 to 8, and 9 has no guild.
fn guilds() -> LobbyKit {
    let mut lobby = LobbyKit::new(9);
    lobby.guild("Reds", &[1, 2, 3, 4]);
    lobby.guild("Blues", &[5, 6, 7, 8]);
    lobby
}

fn open() -> OpenTeamRoom {
    OpenTeamRoom { mode: HEROES.into(), queue: "guild".into() }
}

fn gather(lobby: &mut LobbyKit, team: &[AccountId]) -> PartyId {
    let party = lobby.ok(team[0], open()).party.unwrap();
    team[1..].iter().for_each(|account| _ = lobby.ok(*account, JoinParty { party }));
    party
}

fn go(lobby: &mut LobbyKit, team: &[AccountId]) {
    lobby.ok(team[0], GoToBattle {});
    team[1..].iter().for_each(|account| _ = lobby.ok(*account, ConfirmReady { ready: true }));
}

fn send(lobby: &mut LobbyKit, team: &[AccountId]) {
    gather(lobby, team);
    go(lobby, team);
    lobby.run_seconds(1);
}

fn marks(lobby: &mut LobbyKit, viewer: AccountId) -> Vec<bool> {
    lobby.seen(viewer).party.party.unwrap().members.iter().map(|member| member.ready).collect()
}

#[test]
fn a_team_room_has_three_seats_and_only_its_guild_sees_and_joins_it() {
    let mut lobby = guilds();
    assert_eq!(lobby.refusal(9, open()), Refusal::NOT_IN_GUILD);
    assert_eq!(lobby.refusal(1, OpenTeamRoom { queue: "3v3".into(), ..open() }), Refusal::WRONG_KIND);
    let party = gather(&mut lobby, &[1, 2]);
    assert_eq!([4, 5, 9].map(|viewer| lobby.seen(viewer).team_rooms.rooms.len()), [1, 0, 0]);
    assert_eq!(lobby.refusal(5, JoinParty { party }), Refusal::NOT_FOUND);
    assert_eq!(lobby.refusal(1, InviteToParty { account: 9 }), Refusal::NOT_ALLOWED);
    lobby.ok(3, JoinParty { party });
    assert_eq!(lobby.refusal(4, JoinParty { party }), Refusal::FULL);
    (1..=3).for_each(|account| _ = lobby.ok(account, LeaveParty {}));
    assert_eq!(lobby.seen(4).team_rooms.rooms, []);
}

#[test]
fn the_team_queues_when_all_confirm_and_any_change_clears_the_marks() {
    let mut lobby = guilds();
    let party = gather(&mut lobby, &[1, 2]);
    assert_eq!(lobby.refusal(2, GoToBattle {}), Refusal::NOT_LEADER);
    assert_eq!(lobby.refusal(2, ConfirmReady { ready: true }), Refusal::WRONG_STAGE);
    assert_eq!(lobby.refusal(1, queue(HEROES, "3v3")), Refusal::WRONG_KIND);
    lobby.ok(1, GoToBattle {});
    lobby.ok(3, JoinParty { party });
    assert_eq!(marks(&mut lobby, 2), [false; 3]);
    go(&mut lobby, &[1, 2]);
    assert_eq!(marks(&mut lobby, 3), [true, true, false]);
    lobby.ok(3, ConfirmReady { ready: false });
    assert_eq!(marks(&mut lobby, 1), [false; 3]);
    go(&mut lobby, &[1, 2]);
    lobby.ok(3, LeaveParty {});
    assert_eq!((marks(&mut lobby, 1), lobby.idle(1).1), (vec![false; 2], 0));
    go(&mut lobby, &[1, 2]);
    assert_eq!(lobby.queued(2).players, 2);
    assert_eq!(lobby.refusal(4, JoinParty { party }), Refusal::BUSY);
}

#[test]
fn a_team_never_meets_its_own_guild_and_in_the_end_meets_bots() {
    let mut lobby = guilds();
    send(&mut lobby, &[1, 2]);
    send(&mut lobby, &[3, 4]);
    assert_eq!(lobby.run_seconds(40).queued(1).explanation, "Waiting for another guild's team.");
    assert_eq!(lobby.run_seconds(5).teams(1), [vec![], vec![1, 2]]);
    let (_, spec) = lobby.start(1);
    assert_eq!((spec.lineup.len(), spec.rated), (4, false));
}

#[test]
fn teams_of_one_size_meet_first_and_others_after_a_wait() {
    let mut lobby = guilds();
    for team in [&[1, 2, 3][..], &[5], &[4]] {
        send(&mut lobby, team);
    }
    assert_eq!(lobby.teams(4), [[4], [5]]);
    send(&mut lobby, &[6, 7]);
    lobby.run_seconds(12).queued(1);
    assert_eq!(lobby.run_seconds(4).teams(1), [vec![1, 2, 3], vec![6, 7]]);
    assert_eq!(lobby.select(1).seats.len(), 5);
}

#[test]
fn the_battle_seats_both_whole_teams_and_counts_for_their_guilds() {
    let mut lobby = guilds();
    lobby.befriend(1, 4);
    send(&mut lobby, &[2, 1, 3]);
    send(&mut lobby, &[7, 5, 6]);
    let (area, spec) = lobby.start(1);
    let lineup: Vec<_> =
        spec.lineup.iter().map(|slot| (slot.account.unwrap(), slot.team, slot.guild.unwrap())).collect();
    assert_eq!(lineup, [(2, 0, 1), (1, 0, 1), (3, 0, 1), (7, 1, 2), (5, 1, 2), (6, 1, 2)]);
    lobby.ok(2, Leave {});
    _ = lobby.ask(4, pulsegate_shared::protocol::friends::JoinFriend { account: 1 });
    assert_eq!(lobby.run_ticks(2).rooms()[&area], [1, 3, 7, 5, 6]);
    lobby.play(area, &[1, 5], 25).end_match(area, Some(1));
    let board = lobby.ok(4, GetLeaderboard::default());
    let rows: Vec<_> = board.rows.iter().map(|row| (row.rank, row.name.as_str(), row.wins, row.losses)).collect();
    assert_eq!(rows, [(1, "Blues", 1, 0), (2, "Reds", 0, 1)]);
    assert_eq!(board.mine.as_ref(), Some(&board.rows[1]));
    go(&mut lobby, &[7, 5, 6]);
    lobby.queued(5);
}

#[test]
fn a_leader_who_drops_in_the_room_or_the_queue_is_replaced() {
    for confirmed in [&[][..], &[1, 2], &[1, 2, 3]] {
        let mut lobby = guilds();
        gather(&mut lobby, &[1, 2, 3]);
        if !confirmed.is_empty() {
            go(&mut lobby, confirmed);
        }
        assert_eq!(lobby.disconnect(1).run_seconds(22).party_of(3), [2, 3]);
        assert_eq!((marks(&mut lobby, 3), lobby.idle(3).1), (vec![false; 2], 0));
        go(&mut lobby, &[2, 3]);
        lobby.queued(3);
    }
}

#[test]
fn if_a_leader_never_arrives_the_rest_go_back_to_the_queue_with_their_wait() {
    for stages_passed in 0..3 {
        let mut lobby = guilds();
        send(&mut lobby, &[1, 2, 3]);
        send(&mut lobby, &[5, 6, 7]);
        (0..stages_passed).for_each(|_| lobby.pass_stage(1));
        lobby.disconnect(1);
        for account in [2, 3, 5, 6, 7] {
            match stages_passed {
                0 => lobby.ok(account, EnterSelect {}),
                1 => lobby.ok(account, Pick { hero: account % 4 }),
                _ => lobby.ok(account, Loaded {}),
            };
        }
        let first = lobby.select(2).id;
        // Only their kept wait lets teams of two and three meet at once.
        assert_eq!(lobby.run_seconds(31).teams(2), [vec![2, 3], vec![5, 6, 7]]);
        assert!(lobby.select(2).id != first && lobby.party_of(3) == [2, 3]);
    }
}

#[test]
fn one_who_is_kicked_from_the_guild_is_out_of_its_team_room_and_queue() {
    let mut lobby = guilds();
    send(&mut lobby, &[1, 2]);
    lobby.ok(1, KickFromGuild { account: 2 });
    assert_eq!((lobby.party_of(1), lobby.party_of(2)), (vec![1], vec![]));
    assert!(lobby.idle(1).0.contains("left the party"));
    assert_eq!(lobby.seen(2).team_rooms.rooms, []);
}
