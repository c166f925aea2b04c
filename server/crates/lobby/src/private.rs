//! Private matches by code: a party that holds both teams, or a drop-in room that strangers are not sent to.

use bevy_app::App;
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::parties::{JoinByCode, Joined, OpenPrivate, Purpose, StartPrivate, SwitchTeam};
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
    app.serve(open).serve(join).serve(switch_team).serve(start);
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
    OpenPrivate { mode, queue, map }: OpenPrivate,
) -> Result<Joined, Refusal> {
    lobby.pace_request(me)?;
    match queue {
        Some(queue) => open_party(lobby, me, mode, queue),
        None => open_arena(lobby, me, mode, map),
    }
}

fn open_arena(lobby: &mut LobbyWorld, me: AccountId, mode: String, map: Option<String>) -> Result<Joined, Refusal> {
    if lobby.directory().offer(&mode)?.lifetime != Lifetime::Match {
        return Err(Refusal::new(Refusal::WRONG_KIND, "This mode has one world for everyone."));
    }
    let spec = lobby.arena_for(me, mode, map.as_deref())?;
    lobby.refuse_if_no_room()?;
    let kicked = lobby.own_party(me).map(|(_, party)| party.kicked.clone()).unwrap_or_default();
    let private = Some(Privacy { code: new_code(lobby), kicked });
    let area = lobby.open(Spec { private, ..spec });
    lobby.edit_listed(area, |listed| listed.pinned = map.is_some());
    lobby.drop_in(me, area).map(|()| Joined { party: None, area: Some(area) })
}

fn open_party(lobby: &mut LobbyWorld, me: AccountId, mode: String, queue: String) -> Result<Joined, Refusal> {
    let seats = lobby.directory().queue(&mode, &queue)?.team_seats.saturating_mul(2);
    lobby.cached_profile(me)?;
    lobby.refuse_if_selecting(me)?;
    let led = lobby.led_party(me).ok().filter(|(_, party)| party.guild.is_none());
    let led = led.map(|(entity, party)| (entity, party.accounts()));
    if led.as_ref().is_some_and(|(_, accounts)| accounts.len() > seats.into()) {
        return Err(Refusal::new(Refusal::PARTY_TOO_BIG, format!("This match holds {seats} players.")));
    }
    let mut new = Party { purpose: Purpose::Private { mode, queue, code: new_code(lobby) }, seats, ..Party::default() };
    let party = match led {
        Some((party, accounts)) => {
            lobby.withdraw(me, Some("The leader has opened a private match.".into()));
            accounts.into_iter().for_each(|account| new.add(account));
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
        Some(&Listed { area, .. }) => lobby.drop_in(me, area).map(|()| Joined { party: None, area: Some(area) }),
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

fn switch_team(lobby: &mut LobbyWorld, me: AccountId, SwitchTeam { team }: SwitchTeam) -> Result<Empty, Refusal> {
    lobby.pace_request(me)?;
    let (entity, party) = lobby.own_party(me)?;
    terms(party)?;
    lobby.refuse_if_selecting(me)?;
    if team > 1 {
        return Err(Refusal::new(Refusal::NOT_FOUND, "The teams are 0 and 1."));
    }
    let position = party.places.iter().position(|place| place.account == me).expect("in their own party");
    if party.places[position].team != team && party.on_team(team) >= usize::from(party.seats / 2) {
        return Err(Refusal::new(Refusal::FULL, "That team is full."));
    }
    lobby.change_party(entity, |party| party.places[position].team = team);
    Ok(Empty {})
}

fn start(lobby: &mut LobbyWorld, me: AccountId, _: StartPrivate) -> Result<Empty, Refusal> {
    lobby.pace_request(me)?;
    let (_, party) = lobby.led_party(me)?;
    let (mode, queue, code) = terms(party)?;
    let offer = lobby.directory().queue(mode, queue)?.clone();
    lobby.refuse_unless_all_can_start(me, &party.accounts())?;
    lobby.refuse_if_no_room()?;
    if party.on_team(0).max(party.on_team(1)) > offer.team_seats.into() {
        return Err(Refusal::new(Refusal::PARTY_TOO_BIG, format!("A team now holds {} players.", offer.team_seats)));
    }
    let team = |team| party.places.iter().filter(|place| place.team == team).map(|place| place.account).collect();
    let (mode, teams, team_seats) = (mode.into(), [0, 1].map(team), [offer.team_seats; 2]);
    let origin = Origin::Code(Privacy { code: code.into(), kicked: party.kicked.clone() });
    lobby.begin_select(Making { mode, offer, teams, team_seats, origin });
    Ok(Empty {})
}
