//! Private matches by code: a party that holds all the teams, or a drop-in room that strangers are not sent to.

use bevy_app::App;
use pulsegate_wire::protocol::login::{Empty, QueueOffer};
use pulsegate_wire::protocol::options::{self, Options};
use pulsegate_wire::protocol::parties::{
    JoinByCode, Joined, MatchSettings, OpenPrivateWith, Purpose, StartPrivate, SwapTeams, SwitchTeam,
};
use pulsegate_wire::protocol::{AccountId, Refusal};
use pulsegate_world::world::{Lifetime, Privacy, RoomWorld, Spec};

use super::directory::Listed;
use super::lobby_world::{LobbyApp, LobbyWorld};
use super::parties::Party;
use super::select::{Making, Origin};

/// Without 0, 1, I, L and O, which are misread.
const CODE_SYMBOLS: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
const CODE_LEN: usize = 6;

pub fn plugin(app: &mut App) {
    app.serve(open).serve(join).serve(switch_team).serve(swap_teams).serve(set).serve(start);
}

pub fn new_code(lobby: &mut LobbyWorld) -> String {
    loop {
        let symbol = |_| char::from(CODE_SYMBOLS[lobby.room_mut().roll(CODE_SYMBOLS.len() as u32) as usize]);
        let code: String = (0..CODE_LEN).map(symbol).collect();
        if !lobby.index().codes.contains_key(&code) {
            return code;
        }
    }
}

fn open(
    lobby: &mut LobbyWorld,
    me: AccountId,
    OpenPrivateWith { mode, queue, map, options }: OpenPrivateWith,
) -> Result<Joined, Refusal> {
    lobby.pace_request(me)?;
    options::check(&lobby.directory().offer(&mode)?.mode.options, &options)?;
    match queue {
        Some(queue) => open_party(lobby, me, mode, queue, options),
        None => open_arena(lobby, me, mode, map, options),
    }
}

fn open_arena(
    lobby: &mut LobbyWorld,
    me: AccountId,
    mode: String,
    map: Option<String>,
    options: Options,
) -> Result<Joined, Refusal> {
    if lobby.directory().offer(&mode)?.lifetime != Lifetime::Match {
        return Err(Refusal::new(Refusal::WRONG_KIND, "This mode has one world for everyone."));
    }
    let spec = lobby.arena_for(me, mode, map.as_deref())?;
    lobby.refuse_if_no_room()?;
    let kicked = lobby.own_party(me).map(|(_, party)| party.kicked.clone()).unwrap_or_default();
    let private = Some(Privacy { code: new_code(lobby), kicked });
    let area = lobby.open(Spec { private, options, ..spec });
    lobby.edit_listed(area, |listed| listed.pinned = map.is_some());
    lobby.lead_into(me, area, false).map(|()| Joined { party: None, area: Some(area) })
}

fn open_party(
    lobby: &mut LobbyWorld,
    me: AccountId,
    mode: String,
    queue: String,
    options: Options,
) -> Result<Joined, Refusal> {
    let offer = lobby.directory().queue(&mode, &queue)?;
    let (seats, teams) = (u8::try_from(*offer.seats().end()).unwrap_or(u8::MAX), offer.teams);
    lobby.cached_profile(me)?;
    lobby.refuse_if_selecting(me)?;
    let led = lobby.led_party(me).ok().filter(|(_, party)| party.guild.is_none());
    let led = led.map(|(entity, party)| (entity, party.accounts()));
    if led.as_ref().is_some_and(|(_, accounts)| accounts.len() > seats.into()) {
        return Err(Refusal::new(Refusal::PARTY_TOO_BIG, format!("This match holds {seats} players.")));
    }
    let purpose = Purpose::Private { mode, queue, code: new_code(lobby) };
    let mut new = Party { purpose, seats, settings: MatchSettings { options, fill: true }, ..Party::default() };
    let party = match led {
        Some((party, accounts)) => {
            lobby.withdraw(me, Some("The leader has opened a private match.".into()));
            accounts.into_iter().for_each(|account| new.add(account, teams));
            lobby.change_party(party, |party| *party = Party { kicked: std::mem::take(&mut party.kicked), ..new });
            party
        }
        None => lobby.found_party(me, new),
    };
    Ok(Joined { party: Some(lobby.id(party)), area: None })
}

fn join(lobby: &mut LobbyWorld, me: AccountId, JoinByCode { code }: JoinByCode) -> Result<Joined, Refusal> {
    lobby.pace_request(me)?;
    let found = lobby.index().codes.get(&Privacy::code_of(&code)).copied();
    let found = found.ok_or_else(|| Refusal::new(Refusal::NOT_FOUND, "No private match has that code."))?;
    match lobby.get::<Listed>(found) {
        Some(&Listed { area, .. }) => lobby.drop_in(me, area, false).map(|()| Joined { party: None, area: Some(area) }),
        None => lobby.join_party(me, found),
    }
}

/// The mode, the queue and the code.
fn terms(party: &Party) -> Result<(&str, &str, &str), Refusal> {
    match &party.purpose {
        Purpose::Private { mode, queue, code } => Ok((mode, queue, code)),
        _ => Err(Refusal::new(Refusal::WRONG_KIND, "Your party is not a private match.")),
    }
}

impl LobbyWorld<'_> {
    /// The queue whose shape a private match's party has.
    pub fn private_offer(&self, party: &Party) -> Result<&QueueOffer, Refusal> {
        terms(party).and_then(|(mode, queue, _)| self.directory().queue(mode, queue))
    }

    pub fn settings_view(&self, party: &Party) -> Option<MatchSettings> {
        let declared = &self.directory().offer(terms(party).ok()?.0).ok()?.mode.options;
        Some(MatchSettings { options: options::with_defaults(declared, &party.settings.options), ..party.settings })
    }
}

fn set(lobby: &mut LobbyWorld, me: AccountId, settings: MatchSettings) -> Result<Empty, Refusal> {
    lobby.pace_request(me)?;
    let (entity, party) = lobby.led_party(me)?;
    options::check(&lobby.directory().offer(terms(party)?.0)?.mode.options, &settings.options)?;
    lobby.refuse_if_selecting(me)?;
    lobby.change_party(entity, |party| party.settings = settings);
    Ok(Empty {})
}

fn switch_team(lobby: &mut LobbyWorld, me: AccountId, SwitchTeam { team }: SwitchTeam) -> Result<Empty, Refusal> {
    lobby.pace_request(me)?;
    let (entity, party) = lobby.own_party(me)?;
    let QueueOffer { teams, team_seats, .. } = *lobby.private_offer(party)?;
    lobby.refuse_if_selecting(me)?;
    if team >= teams {
        return Err(Refusal::new(Refusal::NOT_FOUND, format!("The teams are numbered from 0 to {}.", teams - 1)));
    }
    let position = party.places.iter().position(|place| place.account == me).expect("in their own party");
    if party.places[position].team != team && party.on_team(team) >= usize::from(team_seats) {
        return Err(Refusal::new(Refusal::FULL, "That team is full."));
    }
    lobby.change_party(entity, |party| move_to(party, position, team));
    Ok(Empty {})
}

fn swap_teams(lobby: &mut LobbyWorld, me: AccountId, SwapTeams { account, team }: SwapTeams) -> Result<Empty, Refusal> {
    lobby.pace_request(me)?;
    let (entity, party) = lobby.own_party(me)?;
    terms(party)?;
    lobby.refuse_if_selecting(me)?;
    let mine = party.places.iter().position(|place| place.account == me).expect("in their own party");
    let own_team = party.places[mine].team;
    if own_team == team {
        return Ok(Empty {});
    }
    let theirs = party.places.iter().position(|place| (place.account, place.team) == (account, team));
    let theirs = theirs.ok_or_else(|| Refusal::new(Refusal::NOT_FOUND, "That player is not on that team."))?;
    let is_agreed = party.leader() == me || party.places[theirs].swap_with == Some(me);
    lobby.change_party(entity, |party| {
        if is_agreed {
            move_to(party, mine, team);
            move_to(party, theirs, own_team);
        } else {
            party.places[mine].swap_with = Some(account);
        }
    });
    Ok(Empty {})
}

/// Offers to swap were made for the team that is being left.
fn move_to(party: &mut Party, position: usize, team: u8) {
    let account = party.places[position].account;
    (party.places[position].team, party.places[position].swap_with) = (team, None);
    party.places.iter_mut().for_each(|place| _ = place.swap_with.take_if(|other| *other == account));
}

fn start(lobby: &mut LobbyWorld, me: AccountId, _: StartPrivate) -> Result<Empty, Refusal> {
    lobby.pace_request(me)?;
    let (_, party) = lobby.led_party(me)?;
    let (mode, queue, code) = terms(party)?;
    let offer = lobby.directory().queue(mode, queue)?.clone();
    lobby.refuse_unless_all_can_start(me, &party.accounts())?;
    lobby.refuse_if_no_room()?;
    let teams = line_up(party, &offer)?;
    let origin = Origin::Code(Privacy { code: code.into(), kicked: party.kicked.clone() });
    lobby.begin_select(Making {
        teams,
        options: party.settings.options.clone(),
        ..Making::new(mode.into(), &offer, origin)
    });
    Ok(Empty {})
}

/// Each team's people and seats: the queue's largest match, or the smallest that holds everyone.
fn line_up(party: &Party, offer: &QueueOffer) -> Result<Vec<(Vec<AccountId>, u8)>, Refusal> {
    let on = |team| party.places.iter().filter(|place| place.team == team).map(|place| place.account).collect();
    let mut teams: Vec<Vec<AccountId>> = (0..offer.teams).map(on).collect();
    let largest = teams.iter().map(Vec::len).max().unwrap_or(0);
    // Edited data may have made the match smaller since the party opened.
    if largest > offer.team_seats.into() || party.places.iter().any(|place| place.team >= offer.teams) {
        let reason = format!("This match now has {} teams of {}.", offer.teams, offer.team_seats);
        return Err(Refusal::new(Refusal::PARTY_TOO_BIG, reason));
    }
    let mut team_seats = offer.team_seats;
    if !party.settings.fill {
        team_seats = (largest as u8).max(*offer.team_sizes().start());
        while let Some(empty) = teams.iter().rposition(Vec::is_empty)
            && teams.len() > usize::from(*offer.team_counts().start())
        {
            teams.remove(empty);
        }
    }
    Ok(teams.into_iter().map(|people| (people, team_seats)).collect())
}
