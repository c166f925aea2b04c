//! From a made match to its room: entering, picking heroes and loading, each with a deadline.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::login::{Empty, HeroOffer, QueueOffer};
use pulsegate_wire::protocol::options::Options;
use pulsegate_wire::protocol::queues::{Dodge, EnterSelect, Loaded, Pick, Ready, Select, SelectSeat, Stage};
use pulsegate_wire::protocol::{AccountId, AreaId, Refusal, UnitId};
use pulsegate_world::meta::{AdmitLineup, Loadouts, NotAdmitted, RoomInfo};
use pulsegate_world::world::lobby::{LobbyNotice, LobbyRoom};
use pulsegate_world::world::{IndexEntry, Indexed, ListedHero, ModeApp, News, Privacy, RoomWorld, Slot, Spec};
use serde::{Deserialize, Serialize};

use super::cached_profiles::CachedProfile;
use super::index::{Index, up_to};
use super::lobby_world::{LobbyApp, LobbyWorld};
use super::queue::Ticket;

pub fn plugin(app: &mut App) {
    app.save::<Draft>("lobby.select").listen(follow_news).on_reply(take_admission);
    app.serve(|lobby, me, EnterSelect {}| finish_stage(lobby, me, Stage::Entering))
        .serve(pick)
        .serve(|lobby, me, Ready {}| finish_stage(lobby, me, Stage::Picking))
        .serve(|lobby, me, Loaded {}| finish_stage(lobby, me, Stage::Loading))
        .serve(dodge);
}

/// A match in select.
#[derive(Debug, Clone, Default, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
#[serde(default)]
pub struct Draft {
    pub mode: String,
    queue: String,
    map: String,
    origin: Origin,
    stage: Stage,
    deadline_tick: u32,
    pub places: Vec<Place>,
    #[serde(skip_serializing_if = "Options::is_empty")]
    options: Options,
    /// For backfill: the running match that its people will join.
    #[serde(skip_serializing_if = "Option::is_none")]
    joins: Option<AreaId>,
    /// The store is admitting its people, which may cost them something. So nobody can back out any more.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_admitting: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// The tickets go back to the queue if it falls through.
    Queue {
        tickets: Vec<Ticket>,
        rated: bool,
    },
    Practice,
    /// A private match.
    Code(Privacy),
    /// One whose select an older build began. Only its players can watch it.
    #[default]
    Private,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    pub slot: Slot,
    level: u32,
    guild_name: Option<String>,
    /// With the present stage.
    done: bool,
}

/// What a select begins from.
pub struct Making {
    pub mode: String,
    pub offer: QueueOffer,
    /// Each one's people and its seats. Bots take those that the people leave.
    pub teams: Vec<(Vec<AccountId>, u8)>,
    pub origin: Origin,
    pub options: Options,
    pub joins: Option<AreaId>,
}

impl Making {
    pub fn new(mode: String, offer: &QueueOffer, origin: Origin) -> Self {
        Self { mode, offer: offer.clone(), teams: Vec::new(), origin, options: Options::new(), joins: None }
    }
}

impl Indexed<Index> for Draft {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        self.accounts().for_each(|account| entry.under(&mut index.select_of, account));
        entry.among(&mut index.selects, self.deadline_tick);
    }
}

impl Draft {
    fn accounts(&self) -> impl Iterator<Item = AccountId> {
        self.places.iter().filter_map(|place| place.slot.account)
    }

    fn is_rated(&self) -> bool {
        matches!(self.origin, Origin::Queue { rated: true, .. })
    }
}

impl LobbyWorld<'_> {
    pub fn refuse_if_selecting(&self, me: AccountId) -> Result<(), Refusal> {
        match self.index().select_of.contains_key(&me) {
            true => Err(Refusal::new(Refusal::BUSY, "Your match is about to start.")),
            false => Ok(()),
        }
    }

    pub fn begin_select(&mut self, Making { mode, offer, teams, origin, options, joins }: Making) {
        let between_guilds = offer.guild_teams && matches!(origin, Origin::Queue { .. });
        let mut places = Vec::new();
        for (team, (people, seats)) in (0..=u8::MAX).zip(teams) {
            let person = |account: AccountId| {
                let guild = self
                    .of_member::<CachedProfile>(account)
                    .and_then(|cached_profile| cached_profile.guild.clone())
                    .filter(|_| between_guilds);
                let (guild, guild_name) = guild.map(|guild| (guild.id, guild.name)).unzip();
                let slot = Slot { account: Some(account), name: self.name(account), team, hero: None, guild };
                Place { slot, level: self.level(account), guild_name, done: false }
            };
            let bots = std::iter::repeat_with(|| Place { slot: Slot::bot(team), ..Place::default() });
            places.extend(people.into_iter().map(person).chain(bots).take(seats.into()));
        }
        let stage = match origin {
            _ if self.heroes(&mode).next().is_none() => Stage::Loading,
            Origin::Practice => Stage::Picking,
            _ => Stage::Entering,
        };
        let select = self.spawn(Draft {
            mode,
            queue: offer.name,
            map: offer.map,
            origin,
            places,
            options,
            joins,
            ..Draft::default()
        });
        self.begin_stage(self.entity(select), stage);
    }

    pub fn heroes(&self, mode: &str) -> impl Iterator<Item = ListedHero<'_>> {
        self.directory().offer(mode).into_iter().flat_map(|offer| offer.heroes.iter())
    }

    fn stage_seconds(&self, stage: Stage) -> u32 {
        let rules = &self.rules().select;
        match stage {
            Stage::Entering => rules.enter_seconds,
            Stage::Picking => rules.pick_seconds,
            Stage::Loading => rules.load_seconds,
        }
    }

    fn begin_stage(&mut self, select: Entity, stage: Stage) {
        let deadline_tick = self.tick_in(self.stage_seconds(stage));
        self.change_draft(select, |draft| {
            (draft.stage, draft.deadline_tick) = (stage, deadline_tick);
            draft.places.iter_mut().for_each(|place| place.done = place.slot.account.is_none());
        });
    }

    fn change_draft(&mut self, select: Entity, change: impl FnOnce(&mut Draft)) {
        self.modify(select, change);
        self.show_select(select);
    }

    pub fn show_select(&mut self, select: Entity) {
        let accounts: Vec<AccountId> = self.of::<Draft>(select).accounts().collect();
        accounts.into_iter().for_each(|account| self.unsent().activity(account));
    }

    fn advance(&mut self, select: Entity) {
        let Draft { stage, joins, .. } = *self.of(select);
        match (stage, joins) {
            (Stage::Entering, None) => self.begin_stage(select, Stage::Picking),
            // A late joiner plays the hero of their seat.
            (Stage::Entering | Stage::Picking, _) => self.begin_stage(select, Stage::Loading),
            (Stage::Loading, None) if self.admits(&self.of::<Draft>(select).mode) => self.ask_for_loadouts(select),
            (Stage::Loading, None) => self.open_match(select, Loadouts::new()),
            (Stage::Loading, Some(area)) => self.join_match(select, area),
        }
    }

    fn ask_for_loadouts(&mut self, select: Entity) {
        let (draft, id) = (self.of::<Draft>(select), self.id(select));
        if !draft.is_admitting {
            let mut room = RoomInfo::new(&draft.mode, &draft.map);
            room.practice = matches!(draft.origin, Origin::Practice);
            room.private = matches!(draft.origin, Origin::Code(_) | Origin::Private);
            let call = AdmitLineup { room, accounts: draft.accounts().collect() };
            self.room_mut().ask(&call, &id);
            self.modify(select, |draft: &mut Draft| draft.is_admitting = true);
        }
    }

    fn open_match(&mut self, select: Entity, loadouts: Loadouts) {
        let draft = self.end_select(select, None);
        let (rated, practice) = (draft.is_rated(), matches!(draft.origin, Origin::Practice));
        let Draft { mode, queue, map, origin, places, options, .. } = draft;
        let private = match origin {
            Origin::Code(privacy) => Some(privacy),
            Origin::Private => Some(Privacy::default()),
            Origin::Queue { .. } | Origin::Practice => None,
        };
        let offer = self.directory().queue(&mode, &queue).ok().filter(|offer| offer.backfill && !practice).cloned();
        let lineup = places.into_iter().map(|place| place.slot).collect();
        let spec = Spec {
            mode,
            map,
            lineup,
            rated,
            practice,
            private,
            options,
            backfill: offer.is_some(),
            loadouts,
            ..Spec::default()
        };
        let area = self.open(spec.clone());
        offer.into_iter().for_each(|offer| self.open_for_backfill(area, &spec, &offer));
    }

    fn join_match(&mut self, select: Entity, area: AreaId) {
        const TOO_LATE: &str = "That match takes no more players.";
        let slots = self.of::<Draft>(select).places.iter().map(|place| place.slot.clone()).collect();
        let is_seated = self.seat_joiners(area, slots);
        let draft = self.end_select(select, (!is_seated).then_some(TOO_LATE));
        if let (false, Origin::Queue { tickets, .. }) = (is_seated, draft.origin) {
            tickets.into_iter().for_each(|ticket| self.requeue(ticket, &[], TOO_LATE));
        }
    }

    fn end_select(&mut self, select: Entity, reason: Option<&str>) -> Draft {
        let draft = self.of::<Draft>(select).clone();
        self.despawn(select);
        if let Some(area) = draft.joins {
            draft.accounts().for_each(|account| self.release_place(area, account));
        }
        self.unsent().activities.extend(draft.accounts().map(|account| (account, reason.map(String::from))));
        draft
    }

    /// Ends a player's select, if any, with nobody at fault.
    pub fn call_off_select(&mut self, account: AccountId, reason: &str) {
        if let Some(&select) = self.index().select_of.get(&account) {
            self.end_select(select, Some(reason));
        }
    }

    /// Does nothing for a player who is in no select, or is being admitted.
    pub fn dodge(&mut self, account: AccountId) {
        if let Some(&select) = self.index().select_of.get(&account)
            && !self.of::<Draft>(select).is_admitting
        {
            self.dissolve(select, &[account], "left before the match began");
        }
    }

    fn dissolve(&mut self, select: Entity, at_fault: &[AccountId], fault: &str) {
        let names: Vec<String> = at_fault.iter().map(|account| self.name(*account)).collect();
        let reason = format!("{} {fault}.", names.join(", "));
        let draft = self.end_select(select, Some(&reason));
        self.unsent().activities.extend(at_fault.iter().map(|account| (*account, Some(format!("You {fault}.")))));
        // Only bots were kept waiting.
        if draft.accounts().count() == 1 {
            return;
        }
        let Origin::Queue { tickets, .. } = draft.origin else { return };
        for &account in at_fault {
            self.member_mut(account).penalty_until_tick = self.tick_in(self.rules().select.penalty_seconds);
            // The rest of the party goes back to the queue, and a ticket is always a whole party.
            if self.party(account).is_some_and(|party| party.accounts().iter().any(|mate| !at_fault.contains(mate))) {
                self.drop_from_party(account, None, "You missed a match, and your party went on without you.");
            }
        }
        tickets.into_iter().for_each(|ticket| self.requeue(ticket, at_fault, &reason));
    }

    pub fn select_view(&self, select: Entity) -> Select {
        let draft = self.of::<Draft>(select);
        let seat = |Place { slot, level, guild_name, done }: &Place| SelectSeat {
            account: slot.account,
            name: slot.name.clone(),
            team: slot.team,
            level: *level,
            guild: guild_name.clone(),
            hero: slot.hero,
            done: *done,
            away: slot.account.is_some_and(|account| !self.is_online(account)),
        };
        Select {
            id: self.id(select),
            mode: draft.mode.clone(),
            queue: draft.queue.clone(),
            map: draft.map.clone(),
            rated: draft.is_rated(),
            stage: draft.stage,
            seconds_left: self.seconds_until(draft.deadline_tick),
            stage_seconds: self.stage_seconds(draft.stage),
            seats: draft.places.iter().map(seat).collect(),
            running: draft.joins.is_some(),
        }
    }
}

/// The player's select, and where they are in it.
fn own_place(lobby: &LobbyWorld, me: AccountId) -> Result<(Entity, usize), Refusal> {
    let select = lobby.index().select_of.get(&me).copied();
    let select = select.ok_or_else(|| Refusal::new(Refusal::NOT_IN_SELECT, "No match is waiting for you."))?;
    let position = lobby.of::<Draft>(select).places.iter().position(|place| place.slot.account == Some(me));
    Ok((select, position.expect("the index follows the places")))
}

fn refuse_unless_at(draft: &Draft, stage: Stage) -> Result<(), Refusal> {
    let reason = match draft.stage {
        now if now == stage => return Ok(()),
        Stage::Entering => "Not everyone has entered yet.",
        Stage::Picking => "Heroes are being picked.",
        Stage::Loading => "The match is loading.",
    };
    Err(Refusal::new(Refusal::WRONG_STAGE, reason))
}

fn dodge(lobby: &mut LobbyWorld, me: AccountId, _: Dodge) -> Result<Empty, Refusal> {
    if lobby.of::<Draft>(own_place(lobby, me)?.0).is_admitting {
        return Err(Refusal::new(Refusal::WRONG_STAGE, "The match is beginning."));
    }
    lobby.dodge(me);
    Ok(Empty {})
}

fn take_admission(
    lobby: &mut LobbyWorld,
    _: AdmitLineup,
    id: UnitId,
    reply: Result<Result<Loadouts, NotAdmitted>, Refusal>,
) {
    let Some(select) = lobby.units().get(id).filter(|select| lobby.get::<Draft>(*select).is_some()) else { return };
    match reply {
        Ok(Ok(loadouts)) => lobby.open_match(select, loadouts),
        Ok(Err(NotAdmitted(account, refusal))) => {
            lobby.dissolve(select, &[account], "could not enter the match");
            lobby.unsent().activities.insert(account, Some(refusal.reason));
        }
        Err(Refusal { reason, .. }) => {
            if let Origin::Queue { tickets, .. } = lobby.end_select(select, Some(&reason)).origin {
                tickets.into_iter().for_each(|ticket| lobby.requeue(ticket, &[], &reason));
            }
        }
    }
}

fn pick(lobby: &mut LobbyWorld, me: AccountId, Pick { hero }: Pick) -> Result<Empty, Refusal> {
    lobby.pace_request(me)?;
    let (select, position) = own_place(lobby, me)?;
    let draft = lobby.of::<Draft>(select);
    refuse_unless_at(draft, Stage::Picking)?;
    let own = &draft.places[position];
    if own.done {
        return Err(Refusal::new(Refusal::WRONG_STAGE, "You are ready, so your pick is final."));
    }
    let offer = lobby.heroes(&draft.mode).find(|offer| offer.code == hero).map(HeroOffer::from);
    let HeroOffer { name, unlock_level, .. } =
        offer.ok_or_else(|| Refusal::new(Refusal::NOT_FOUND, "There is no such hero."))?;
    if unlock_level > own.level && !lobby.has_unlocked(me, hero) {
        return Err(Refusal::new(Refusal::HERO_NOT_OWNED, format!("{name} is yours from level {unlock_level}.")));
    }
    let mut slots = draft.places.iter().map(|place| &place.slot);
    if let Some(mate) =
        slots.find(|slot| (slot.team, slot.hero) == (own.slot.team, Some(hero)) && slot.account != Some(me))
    {
        return Err(Refusal::new(Refusal::HERO_TAKEN, format!("{} has picked {name}.", mate.name)));
    }
    lobby.change_draft(select, |draft| draft.places[position].slot.hero = Some(hero));
    Ok(Empty {})
}

fn finish_stage(lobby: &mut LobbyWorld, me: AccountId, stage: Stage) -> Result<Empty, Refusal> {
    let (select, position) = own_place(lobby, me)?;
    let draft = lobby.of::<Draft>(select);
    refuse_unless_at(draft, stage)?;
    if stage == Stage::Picking && draft.places[position].slot.hero.is_none() {
        return Err(Refusal::new(Refusal::NO_PICK, "Pick a hero first."));
    }
    if !draft.places[position].done {
        lobby.change_draft(select, |draft| draft.places[position].done = true);
    }
    if lobby.of::<Draft>(select).places.iter().all(|place| place.done) {
        lobby.advance(select);
    }
    Ok(Empty {})
}

pub fn meet_deadlines(lobby: &mut LobbyWorld) {
    for select in up_to(&lobby.index().selects, lobby.tick()) {
        let Draft { stage, places, .. } = lobby.of(select);
        let is_late = |place: &&Place| !place.done && (*stage != Stage::Picking || place.slot.hero.is_none());
        let late: Vec<AccountId> = places.iter().filter(is_late).filter_map(|place| place.slot.account).collect();
        match stage {
            _ if late.is_empty() => lobby.advance(select),
            Stage::Entering => lobby.dissolve(select, &late, "did not enter in time"),
            Stage::Picking => lobby.dissolve(select, &late, "did not pick in time"),
            Stage::Loading => lobby.dissolve(select, &late, "did not load in time"),
        }
    }
}

fn follow_news(lobby: &mut LobbyWorld, notice: LobbyNotice) {
    let LobbyNotice::News(news) = notice else { return };
    let all = |lobby: &LobbyWorld| up_to(&lobby.index().selects, u32::MAX);
    match news {
        News::Draining { reason } => {
            let mut selects = all(lobby);
            selects.retain(|select| !lobby.of::<Draft>(*select).is_admitting);
            selects.into_iter().for_each(|select| _ = lobby.end_select(select, Some(&reason)));
        }
        // Everyone must connect again, so each stage gets its whole time again.
        News::Booted { .. } => {
            for select in all(lobby) {
                let deadline_tick = lobby.tick_in(lobby.stage_seconds(lobby.of::<Draft>(select).stage));
                lobby.change_draft(select, |draft| draft.deadline_tick = deadline_tick);
            }
        }
        _ => {}
    }
}
