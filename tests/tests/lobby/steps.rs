//! What many scenarios do on their way.

use pulsegate::result::{MatchResult, Participant};
use pulsegate::world::{News, Spec};
use pulsegate_client::session::Lobby;
use pulsegate_shared::protocol::friends::AddFriend;
use pulsegate_shared::protocol::guilds::{ApplyToGuild, CreateGuild, GuildId, InviteToGuild};
use pulsegate_shared::protocol::matches::Play;
use pulsegate_shared::protocol::parties::{InviteToParty, JoinParty};
use pulsegate_shared::protocol::profile::PastMatch;
use pulsegate_shared::protocol::queues::*;
pub use pulsegate_shared::protocol::{AccountId, AreaId, LOBBY, Refusal};
pub use pulsegate_tests::lobby_kit::modes::{ARENA, Decide, HEROES, RIVALS, SHAPES};
pub use pulsegate_tests::lobby_kit::{LobbyKit, TICK_RATE};

pub fn queue(mode: &str, queue: &str) -> JoinQueue {
    JoinQueue { mode: mode.into(), queue: queue.into(), practice: false }
}

pub fn play() -> Play {
    Play { mode: ARENA.into(), map: None }
}

pub fn edited(edits: &[(&str, &str)], players: u32) -> LobbyKit {
    LobbyKit::with(pulsegate::store::Store::in_memory().unwrap(), edits, players)
}

pub trait Steps {
    fn lobby_kit(&mut self) -> &mut LobbyKit;

    /// What the player's client knows.
    fn seen(&mut self, account: AccountId) -> Lobby {
        self.lobby_kit().session(account).lobby().clone()
    }

    #[track_caller]
    fn queued(&mut self, account: AccountId) -> QueueStatus {
        match self.seen(account).activity {
            Some(Activity::Queued(status)) => status,
            other => panic!("{account} is not queued: {other:?}"),
        }
    }

    #[track_caller]
    fn select(&mut self, account: AccountId) -> Select {
        match self.seen(account).activity {
            Some(Activity::Selecting(select)) => select,
            other => panic!("{account} is not selecting: {other:?}"),
        }
    }

    /// The reason and the penalty.
    #[track_caller]
    fn idle(&mut self, account: AccountId) -> (String, u32) {
        match self.seen(account).activity {
            Some(Activity::Idle { reason, penalty_seconds }) => (reason.unwrap_or_default(), penalty_seconds),
            other => panic!("{account} is not idle: {other:?}"),
        }
    }

    /// The people of a player's select, each team in order, the team with the lowest account first.
    #[track_caller]
    fn teams(&mut self, account: AccountId) -> [Vec<AccountId>; 2] {
        let seats = self.select(account).seats;
        let of = |team| seats.iter().filter(move |seat| seat.team == team).filter_map(|seat| seat.account);
        let mut teams = [0, 1].map(|team| of(team).collect::<Vec<_>>());
        teams.iter_mut().for_each(|team| team.sort());
        teams.sort();
        teams
    }

    /// The people of each team of a player's select, in the order of their lowest accounts.
    #[track_caller]
    fn all_teams(&mut self, account: AccountId) -> Vec<Vec<AccountId>> {
        let seats = self.select(account).seats;
        let people = |team: &[SelectSeat]| team.iter().filter_map(|seat| seat.account).collect::<Vec<_>>();
        let mut teams: Vec<_> = seats.chunk_by(|one, other| one.team == other.team).map(people).collect();
        teams.iter_mut().for_each(|team| team.sort());
        teams.sort();
        teams
    }

    /// Queues them for one of the shapes, waits as long as that takes, and gives the room.
    fn begin(&mut self, name: &str, accounts: &[AccountId]) -> AreaId {
        self.queue_all(SHAPES, name, accounts);
        while matches!(self.seen(accounts[0]).activity, Some(Activity::Queued(_))) {
            self.lobby_kit().run_ticks(1);
        }
        self.start(accounts[0]).0
    }

    /// Ends a match with these places for these accounts' teams, and 9 for any other.
    fn finish(&mut self, area: AreaId, places: &[(AccountId, u8)]) {
        let seats = self.lobby_kit().run_ticks(3).seats(area);
        let mut by_team = vec![9; seats.iter().map(|(_, slot)| usize::from(slot.team) + 1).max().unwrap()];
        for (_, slot) in &seats {
            let given = places.iter().find(|(account, _)| slot.account == Some(*account));
            given.into_iter().for_each(|(_, place)| by_team[usize::from(slot.team)] = *place);
        }
        self.lobby_kit().order(area, seats.iter().find_map(|(held, _)| *held).unwrap(), Decide::Places(by_team));
    }

    /// The player's latest match.
    #[track_caller]
    fn past(&mut self, account: AccountId) -> PastMatch {
        self.lobby_kit().events::<PastMatch>(account).pop().expect("a result")
    }

    fn party_of(&mut self, account: AccountId) -> Vec<AccountId> {
        self.seen(account).party.party.iter().flat_map(|party| &party.members).map(|member| member.account).collect()
    }

    fn party(&mut self, members: &[AccountId]) {
        for &account in &members[1..] {
            self.lobby_kit().ok(members[0], InviteToParty { account });
            let party = self.seen(account).party.invitations[0].party;
            self.lobby_kit().ok(account, JoinParty { party });
        }
    }

    fn guild(&mut self, name: &str, members: &[AccountId]) -> GuildId {
        let lobby_kit = self.lobby_kit();
        let guild = lobby_kit.ok(members[0], CreateGuild { name: name.into() }).id;
        for &account in &members[1..] {
            lobby_kit.ok(account, ApplyToGuild { guild });
            lobby_kit.ok(members[0], InviteToGuild { account });
        }
        lobby_kit.run_ticks(2);
        guild
    }

    fn befriend(&mut self, one: AccountId, other: AccountId) {
        self.lobby_kit().ok(one, AddFriend { account: other });
        self.lobby_kit().ok(other, AddFriend { account: one });
    }

    /// Queues them all in one tick, and waits for the queue to look at them.
    fn queue_all(&mut self, mode: &str, name: &str, accounts: &[AccountId]) {
        let lobby_kit = self.lobby_kit();
        let asked: Vec<_> =
            accounts.iter().map(|it| lobby_kit.session_mut(*it).request(LOBBY, &queue(mode, name))).collect();
        lobby_kit.run_seconds(1);
        asked.iter().for_each(|asked| _ = asked.answer().unwrap().unwrap());
    }

    /// Has everyone of a player's select finish its present stage.
    fn pass_stage(&mut self, account: AccountId) {
        let select = self.select(account);
        let lobby_kit = self.lobby_kit();
        for (place, seat) in select.seats.iter().enumerate().filter(|(_, seat)| !seat.done) {
            let account = seat.account.unwrap();
            match select.stage {
                Stage::Entering => lobby_kit.ok(account, EnterSelect {}),
                Stage::Picking => {
                    lobby_kit.ok(account, Pick { hero: place as u32 % 5 + 1 });
                    lobby_kit.ok(account, Ready {})
                }
                Stage::Loading => lobby_kit.ok(account, Loaded {}),
            };
        }
    }

    /// Takes a player's select into its room.
    fn start(&mut self, account: AccountId) -> (AreaId, Spec) {
        while matches!(self.seen(account).activity, Some(Activity::Selecting(_))) {
            self.pass_stage(account);
        }
        self.lobby_kit().run_ticks(2).opened.last().expect("a room").clone()
    }

    /// Records rated wins of one player over another, as if they had been played.
    fn record_wins(&mut self, winner: AccountId, loser: AccountId, count: u32) {
        let lobby_kit = self.lobby_kit();
        for _ in 0..count {
            let player = |(account, team)| Participant { account, team, ..Participant::default() };
            let result = MatchResult {
                area: lobby_kit.store.last_area().unwrap().max(1_000_000) + 1,
                mode: HEROES.into(),
                winner: Some(0),
                rated: true,
                players: [(winner, 0), (loser, 1)].map(player).into(),
                ..MatchResult::default()
            };
            assert!(lobby_kit.store.save_result(&result, 0).unwrap());
            lobby_kit.news(News::Saved(result)).run_ticks(2);
        }
    }

    fn points(&mut self, account: AccountId) -> u32 {
        self.seen(account).profile.unwrap().ratings[HEROES].points
    }
}

impl Steps for LobbyKit {
    fn lobby_kit(&mut self) -> &mut LobbyKit {
        self
    }
}
