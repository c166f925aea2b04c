//! The requests of spectators and of those who watch replays. No room hears of them.

use std::collections::BTreeMap;

use pulsegate_base::stream::{Conn, Outgoing, Sends};
use pulsegate_store::store::{StoreError, Vetting};
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::matches::{
    Follow, Left, ListMatches, MatchList, Parting, ShowCode, Spectate, Steer, StopWatching, WatchReplay,
};
use pulsegate_wire::protocol::{AccountId, AreaId, Envelope, Header, Refusal, decode};
use pulsegate_world::journal::{Archive, FileError, Summary};
use pulsegate_world::world::Lifetime;

use super::Host;
use super::access::{Show, ShownCodes, Visitor};
use super::area::Area;
use super::jobs::Outcome;
use super::replay_player::Screening;
use super::worker::ShardCommand;

#[derive(Default)]
pub struct Watching {
    codes: ShownCodes,
    /// The requests for which the store is looking up deleted accounts and blocks.
    in_vetting: BTreeMap<Asker, Fetched>,
}

/// A link's connection and greeting.
pub type Asker = (Conn, u32);

/// What has been found for one request.
pub struct Fetched {
    asker: Asker,
    visitor: Visitor,
    header: Envelope<'static, ()>,
    found: Result<Found, Refusal>,
}

enum Found {
    List { live: Vec<Show>, replays: Vec<Show> },
    Live(Show),
    Replay(Show, Box<Screening>),
}

impl Found {
    fn accounts(&self) -> Vec<AccountId> {
        match self {
            Self::List { live, replays } => live.iter().chain(replays).flat_map(|it| &it.accounts).copied().collect(),
            Self::Live(show) | Self::Replay(show, _) => show.accounts.clone(),
        }
    }
}

impl Host {
    pub(super) fn take_watch_request(
        &mut self,
        conn: Conn,
        header: &Header,
        bytes: &[u8],
        sends: &mut Sends,
    ) -> Result<(), Refusal> {
        let done = |sends: &mut Sends| sends.push(conn, Outgoing::Message(&header.answer(Ok(Empty {}))));
        let visitor = self.watching.codes.visitor(self.links.get(conn).expect("a request has a link").who.id);
        if header.is_command::<ListMatches>() {
            let running = self
                .areas
                .values()
                .rev()
                .filter(|area| is_running_match(area))
                .map(|area| Show::from((area, &self.seating)));
            let live = running.filter(|show| visitor.is_let_into(show, &[])).take(MatchList::LEN_MAX).collect();
            self.fetch(conn, visitor, header, move |archive, visitor| {
                let is_wanted = |it: &Summary| visitor.may_see(it.private.as_ref(), &it.accounts, &[]);
                let unreadable = |_| Refusal::new(Refusal::UNAVAILABLE, "The replays cannot be listed right now.");
                let replays = archive.latest(MatchList::LEN_MAX, is_wanted).map_err(unreadable)?;
                Ok(Found::List { live, replays: replays.into_iter().map(Show::from).collect() })
            })?;
        } else if header.is_command::<WatchReplay>() {
            let WatchReplay { area } = decode::<Envelope<_>>(bytes)?.message;
            self.check_unseated(conn)?;
            self.replay_player.check_room_for(conn)?;
            let modes = self.modes.clone();
            self.fetch(conn, visitor, header, move |archive, visitor| {
                let replay = archive.replay(area).map_err(|why| unopened(area, &why))?;
                let people = replay.people();
                let accounts = people.iter().map(|person| person.account).collect();
                let show = Show { accounts, ..replay.summary.clone().into() };
                if !visitor.is_let_into(&show, &[]) {
                    return Err(no_replay());
                }
                Ok(Found::Replay(show, Box::new(Screening::prepare(&modes, replay, people)?)))
            })?;
        } else if header.is_command::<Spectate>() {
            let Spectate { area } = decode::<Envelope<_>>(bytes)?.message;
            self.check_unseated(conn)?;
            let show = self
                .areas
                .get(&area)
                .filter(|area| is_running_match(area))
                .map(|area| Show::from((area, &self.seating)));
            let show = show.filter(|show| visitor.is_let_into(show, &[])).ok_or_else(no_match)?;
            if show.private.is_some() {
                return self.fetch(conn, visitor, header, |_, _| Ok(Found::Live(show)));
            }
            self.attach(conn, area, None);
            done(sends);
        } else if header.is_command::<ShowCode>() {
            let ShowCode { code } = decode::<Envelope<_>>(bytes)?.message;
            self.watching.codes.add(visitor.account, &code, self.steps, self.tick_rate)?;
            done(sends);
        } else if header.is_command::<Steer>() {
            let link = self.links.get(conn).expect("a request has a link");
            self.replay_player.steer(conn, &decode::<Envelope<Steer>>(bytes)?.message, link.next_incarnation())?;
            done(sends);
        } else if header.is_command::<Follow>() {
            self.follow(conn, decode::<Envelope<Follow>>(bytes)?.message)?;
            done(sends);
        } else if header.is_command::<StopWatching>() {
            self.check_unseated(conn)?;
            let watched = self.replay_player.leave(conn).or_else(|| self.detach(conn).map(|stay| stay.area));
            let area = watched.ok_or_else(not_watching)?;
            done(sends);
            let left = Left { why: Parting::Withdrew, next_round: false, reason: "You stopped watching.".into() };
            sends.push(conn, Outgoing::Message(&Envelope::event(area, &left)));
        } else {
            return Err(Refusal::new(Refusal::UNKNOWN_COMMAND, "There is no such command for watching."));
        }
        Ok(())
    }

    fn follow(&mut self, conn: Conn, Follow { seat }: Follow) -> Result<(), Refusal> {
        let link = self.links.get(conn).expect("a request has a link");
        let Some(stay) = self.seating.stay(conn) else {
            return self.replay_player.follow(conn, seat, link.next_incarnation()).ok_or_else(not_watching);
        };
        let watched = self.areas.get(&stay.area).filter(|area| stay.seat.is_none() && area.is_loaded());
        let command = ShardCommand::Follow { conn, area: stay.area, seat };
        self.shard_pool.turn(watched.ok_or_else(not_watching)?.shard).commands.push(command);
        Ok(())
    }

    fn check_unseated(&mut self, conn: Conn) -> Result<(), Refusal> {
        let account = self.links.get(conn).expect("a request has a link").who.id;
        if self.seating.room_of(account).is_some() {
            return Err(Refusal::new(Refusal::ALREADY_IN_ROOM, "You have a seat in a match. Leave it first."));
        }
        Ok(())
    }

    fn fetch(
        &mut self,
        conn: Conn,
        visitor: Visitor,
        header: &Header,
        find: impl FnOnce(&mut Archive, &Visitor) -> Result<Found, Refusal> + Send + 'static,
    ) -> Result<(), Refusal> {
        let link = self.links.get(conn).expect("a request has a link");
        if self.job_queue.is_archive_behind() || std::mem::replace(&mut link.fetching, true) {
            return Err(Refusal::new(Refusal::TOO_FAST, "The server is still looking for what was asked before."));
        }
        let (asker, &Envelope { module, area, id, .. }) = ((conn, link.greeting), header);
        let header = Envelope { module, area, command: header.command.to_string().into(), message: (), id };
        self.job_queue.archive(move |archive| {
            Outcome::Fetched(Fetched { asker, found: find(archive, &visitor), visitor, header })
        });
        Ok(())
    }

    pub(super) fn take_fetched(&mut self, fetched: Fetched, sends: &mut Sends) {
        let (asker, viewer) = (fetched.asker, fetched.visitor.account);
        let accounts = fetched.found.as_ref().map(Found::accounts).unwrap_or_default();
        self.watching.in_vetting.insert(asker, fetched);
        if accounts.is_empty() {
            return self.take_vetted(asker, Ok(Vetting::default()), sends);
        }
        let failure = Outcome::Vetted(asker, Err(StoreError::Failed("it is too busy, or has met a bug".into())));
        self.job_queue.store(failure, move |store| Outcome::Vetted(asker, store.vet(viewer, &accounts)));
    }

    pub(super) fn take_vetted(&mut self, asker: Asker, vetting: Result<Vetting, StoreError>, sends: &mut Sends) {
        let Some(Fetched { visitor, header, found, .. }) = self.watching.in_vetting.remove(&asker) else { return };
        let (conn, greeting) = asker;
        let Some(link) = self.links.get(conn).filter(|link| link.greeting == greeting) else { return };
        link.fetching = false;
        let (found, vetting) = match found.and_then(|found| Ok((found, vetting?))) {
            Ok(both) => both,
            Err(why) => return sends.push(conn, Outgoing::Message(&header.refuse(why))),
        };
        let is_open = |show: &Show| visitor.is_let_into(show, &vetting.blocked);
        let listed = |shows: Vec<Show>| shows.into_iter().filter(is_open).map(|show| show.masked(&vetting)).collect();
        let answer = match found {
            Found::List { live, replays } => {
                header.answer(Ok(MatchList { live: listed(live), replays: listed(replays) }))
            }
            Found::Live(show) if is_open(&show) => header.answer(self.spectate(conn, show.listing.area)),
            Found::Live(_) => header.refuse(no_match()),
            Found::Replay(show, mut screening) if is_open(&show) => {
                vetting.deleted.iter().for_each(|account| _ = screening.hide(*account));
                header.answer(self.screen(conn, *screening, sends))
            }
            Found::Replay(..) => header.refuse(no_replay()),
        };
        sends.push(conn, Outgoing::Message(&answer));
    }

    fn spectate(&mut self, conn: Conn, area: AreaId) -> Result<Empty, Refusal> {
        self.check_unseated(conn)?;
        self.areas.get(&area).filter(|area| is_running_match(area)).ok_or_else(no_match)?;
        self.attach(conn, area, None);
        Ok(Empty {})
    }

    fn screen(&mut self, conn: Conn, screening: Screening, sends: &mut Sends) -> Result<Empty, Refusal> {
        self.check_unseated(conn)?;
        self.replay_player.make_room_for(conn, sends)?;
        self.detach(conn);
        let link = self.links.get(conn).expect("just seen");
        self.replay_player.admit(conn, link.who.id, link.next_incarnation(), screening);
        Ok(Empty {})
    }

    /// Takes the spectators of a drop-in round that is over to where its players have gone on.
    pub(super) fn carry_spectators_on(&mut self, id: AreaId, sends: &mut Sends) {
        let Some(over) = self.areas.get(&id) else { return };
        let is_next_round = |next: &AreaId| {
            let Some(next) = self.areas.get(next).filter(|next| is_running_match(next)) else { return false };
            let [old, new] = [over, next].map(|area| &area.span.checkpoint.spec);
            old.lineup.is_empty() && !new.instance && (&old.mode, &old.private) == (&new.mode, &new.private)
        };
        let mut rooms = self.seating.roster(id).iter().filter_map(|person| self.seating.room_of(person.account));
        let Some(next) = rooms.find(is_next_round) else { return };
        let left = Left { why: Parting::Finished, next_round: true, reason: "The round is over.".into() };
        for conn in self.seating.audience(id).to_vec() {
            if self.seating.stay(conn).is_some_and(|stay| stay.seat.is_none()) {
                sends.push(conn, Outgoing::Message(&Envelope::event(id, &left)));
                self.attach(conn, next, None);
            }
        }
    }

    /// For the replays that are being watched as an account is deleted.
    pub(super) fn hide_in_replays(&mut self, account: AccountId) {
        self.replay_player.hide(account, |conn| self.links.get(conn).map_or(0, |link| link.next_incarnation()));
    }
}

fn is_running_match(area: &Area) -> bool {
    area.is_open() && area.lifetime() == Lifetime::Match
}

fn not_watching() -> Refusal {
    Refusal::new(Refusal::NOT_IN_ROOM, "You are not watching anything.")
}

fn no_match() -> Refusal {
    Refusal::new(Refusal::NOT_FOUND, "No such match is running, or it is private and takes its code.")
}

fn no_replay() -> Refusal {
    Refusal::new(Refusal::NOT_FOUND, "There is no replay to show: the match is not over, is private, or is too old.")
}

fn unopened(area: AreaId, why: &FileError) -> Refusal {
    match why {
        FileError::Io(error) if error.kind() == std::io::ErrorKind::NotFound => no_replay(),
        why => {
            tracing::warn!("the replay of match {area} cannot be opened: {why}");
            Refusal::new(Refusal::UNAVAILABLE, "That replay cannot be opened.")
        }
    }
}
