//! Lobby requests drawn at random, most of them plausible, for seeded simulations.

use pulsegate_client::session::Session;
use pulsegate_shared::protocol::chat::{Channel, Say};
use pulsegate_shared::protocol::friends::*;
use pulsegate_shared::protocol::guilds::*;
use pulsegate_shared::protocol::matches::{Leave, Play};
use pulsegate_shared::protocol::parties::*;
use pulsegate_shared::protocol::profile::{GetHistory, GetLeaderboard};
use pulsegate_shared::protocol::queues::*;
use pulsegate_shared::protocol::{AccountId, LOBBY};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

/// Makes one request, about one of `modes` and an account up to `accounts`. Half of the time it is the next step
/// towards a match.
pub fn act_on_a_whim(session: &mut Session, modes: &[&str], accounts: AccountId, rng: &mut impl Rng) {
    let (mode, mut offers) = (modes.choose(rng).unwrap(), session.welcome().into_iter().flat_map(|it| &it.modes));
    let Some(offer) = offers.find(|offer| offer.name == *mode).cloned() else { return };
    let (mode, queue) = (offer.name, offer.queues.choose(rng).map(|queue| queue.name.clone()));
    let (lobby, account, guild) = (session.lobby().clone(), rng.random_range(1..=accounts), rng.random_range(1..=4));
    let open = lobby.party.invitations.iter().map(|it| it.party).chain(lobby.team_rooms.rooms.iter().map(|it| it.id));
    let party = open.collect::<Vec<_>>().choose(rng).copied().unwrap_or(account);
    macro_rules! ask {
        ($command:expr) => {
            _ = session.request(LOBBY, &$command)
        };
    }
    let heroes = lobby.profile.as_ref().map(|profile| profile.heroes.clone()).unwrap_or_default();
    if rng.random_bool(0.5) {
        match (lobby.activity, lobby.party.party.map(|party| party.purpose), queue) {
            (Some(Activity::Selecting(select)), ..) => match (select.stage, heroes.choose(rng)) {
                (Stage::Entering, _) => ask!(EnterSelect {}),
                (Stage::Picking, Some(&hero)) => {
                    ask!(Pick { hero });
                    ask!(Ready {});
                }
                _ => ask!(Loaded {}),
            },
            (_, Some(Purpose::TeamRoom { called: true, .. }), _) => ask!(ConfirmReady { ready: true }),
            (_, Some(Purpose::TeamRoom { .. }), _) => ask!(GoToBattle {}),
            (_, Some(Purpose::Private { .. }), _) => ask!(StartPrivate {}),
            (_, _, Some(queue)) => ask!(JoinQueue { mode, queue, practice: rng.random_ratio(1, 10) }),
            (_, _, None) => ask!(Play { mode, map: None }),
        }
        return;
    }
    let channels = [Channel::Room, Channel::Team, Channel::Party, Channel::Guild, Channel::Whisper];
    match rng.random_range(0..32) {
        0 => ask!(CancelQueue {}),
        1 => ask!(Dodge {}),
        2 | 3 => ask!(Leave {}),
        4..=6 => ask!(InviteToParty { account }),
        7..=9 => ask!(JoinParty { party }),
        10 => ask!(LeaveParty {}),
        11 => ask!(KickFromParty { account }),
        12 => ask!(PromoteInParty { account }),
        13 => ask!(OpenTeamRoom { mode, queue: queue.unwrap_or_default() }),
        14 => ask!(OpenPrivate { mode, queue, map: None }),
        15 if rng.random_bool(0.3) => ask!(SwapTeams { account, team: rng.random_range(0..2) }),
        15 if rng.random_bool(0.5) => ask!(SwitchTeam { team: rng.random_range(0..4) }),
        15 => {
            let options = offer.options.choose(rng).map(|it| (it.name.clone(), rng.random_range(0..9).into()));
            ask!(MatchSettings { options: options.into_iter().collect(), fill: rng.random() });
        }
        16 | 17 => ask!(AddFriend { account: lobby.contacts.incoming.first().map_or(account, |it| it.account) }),
        18 => ask!(JoinFriend { account }),
        19 => ask!(Block { account }),
        20 => ask!(Unblock { account }),
        21 => ask!(CreateGuild { name: format!("Guild {guild}") }),
        22 | 23 => ask!(ApplyToGuild { guild: lobby.guild.invitations.first().map_or(guild, |it| it.id) }),
        24 | 25 => ask!(InviteToGuild { account }),
        26 => ask!(KickFromGuild { account }),
        27 => ask!(SetGuildRole { account, role: *[Role::Member, Role::Officer, Role::Leader].choose(rng).unwrap() }),
        28 if rng.random_bool(0.2) => ask!(LeaveGuild {}),
        29 => ask!(GetLeaderboard { mode: rng.random_bool(0.5).then_some(mode), around_me: true }),
        30 => ask!(GetHistory { account: Some(account), before: None }),
        _ => ask!(Say { channel: *channels.choose(rng).unwrap(), to: Some(account), text: "Hello".into() }),
    }
}
