//! The requests of spectators and of those who watch replays. No room hears of them.

use pulsegate_shared::protocol::login::Empty;
use pulsegate_shared::protocol::matches::{
    Left, ListMatches, MatchList, Parting, Spectate, Steer, StopWatching, WatchReplay,
};
use pulsegate_shared::protocol::{AreaId, Envelope, Header, Refusal, decode};

use super::Host;
use super::errands::Outcome;
use super::theatre::Screening;
use crate::journal::{Archive, FileError, Summary};
use crate::stream::{Conn, Outgoing, Sends};
use crate::world::Lifetime;

/// What the archive has found for one request.
pub struct Fetched {
    conn: Conn,
    greeting: u32,
    header: Envelope<'static, ()>,
    found: Result<Found, Refusal>,
}

enum Found {
    Replays(Vec<Summary>),
    Screening(Box<Screening>),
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
        if header.is_command::<ListMatches>() {
            let unreadable = |_| Refusal::new(Refusal::UNAVAILABLE, "The replays cannot be listed right now.");
            self.fetch(conn, header, move |archive| {
                archive.latest(MatchList::LEN_MAX).map(Found::Replays).map_err(unreadable)
            })?;
        } else if header.is_command::<WatchReplay>() {
            let WatchReplay { area } = decode::<Envelope<_>>(bytes)?.message;
            self.check_unseated(conn)?;
            self.theatre.check_room_for(conn)?;
            let modes = self.modes.clone();
            self.fetch(conn, header, move |archive| {
                let replay = archive.replay(area).map_err(|why| no_replay(area, &why))?;
                Screening::prepare(&modes, replay).map(|screening| Found::Screening(Box::new(screening)))
            })?;
        } else if header.is_command::<Spectate>() {
            let Spectate { area } = decode::<Envelope<_>>(bytes)?.message;
            self.check_unseated(conn)?;
            if !self.areas.get(&area).is_some_and(|area| area.is_open() && area.lifetime() == Lifetime::Match) {
                return Err(Refusal::new(Refusal::NOT_FOUND, "No such match is running."));
            }
            self.attach(conn, area, None);
            done(sends);
        } else if header.is_command::<Steer>() {
            let link = self.links.get(conn).expect("a request has a link");
            self.theatre.steer(conn, &decode::<Envelope<Steer>>(bytes)?.message, link.next_incarnation())?;
            done(sends);
        } else if header.is_command::<StopWatching>() {
            self.check_unseated(conn)?;
            let watched = self.theatre.leave(conn).or_else(|| self.detach(conn).map(|stay| stay.area));
            let area = watched.ok_or_else(|| Refusal::new(Refusal::NOT_IN_ROOM, "You are not watching anything."))?;
            done(sends);
            let left = Left { why: Parting::Withdrew, next_round: false, reason: "You stopped watching.".into() };
            sends.push(conn, Outgoing::Message(&Envelope::event(area, &left)));
        } else {
            return Err(Refusal::new(Refusal::UNKNOWN_COMMAND, "There is no such command for watching."));
        }
        Ok(())
    }

    fn check_unseated(&mut self, conn: Conn) -> Result<(), Refusal> {
        let account = self.links.get(conn).expect("a request has a link").who.id;
        if self.links.is_assigned(account) {
            return Err(Refusal::new(Refusal::ALREADY_IN_ROOM, "You have a seat in a match. Leave it first."));
        }
        Ok(())
    }

    fn fetch(
        &mut self,
        conn: Conn,
        header: &Header,
        find: impl FnOnce(&mut Archive) -> Result<Found, Refusal> + Send + 'static,
    ) -> Result<(), Refusal> {
        let link = self.links.get(conn).expect("a request has a link");
        if self.courier.is_archive_behind() || std::mem::replace(&mut link.fetching, true) {
            return Err(Refusal::new(Refusal::TOO_FAST, "The server is still looking for what was asked before."));
        }
        let (greeting, &Envelope { module, area, id, .. }) = (link.greeting, header);
        let header = Envelope { module, area, command: header.command.to_string().into(), message: (), id };
        self.courier.archive(move |archive| Outcome::Fetched(Fetched { conn, greeting, header, found: find(archive) }));
        Ok(())
    }

    pub(super) fn take_fetched(&mut self, Fetched { conn, greeting, header, found }: Fetched, sends: &mut Sends) {
        let Some(link) = self.links.get(conn).filter(|link| link.greeting == greeting) else { return };
        link.fetching = false;
        let answer = match found {
            Ok(Found::Replays(replays)) => header.answer(Ok(self.match_list(replays))),
            Ok(Found::Screening(screening)) => header.answer(self.screen(conn, *screening)),
            Err(why) => header.refuse(why),
        };
        sends.push(conn, Outgoing::Message(&answer));
    }

    fn match_list(&self, replays: Vec<Summary>) -> MatchList {
        let running = self.areas.values().rev().filter(|area| area.is_open() && area.lifetime() == Lifetime::Match);
        MatchList {
            live: running.take(MatchList::LEN_MAX).map(|area| area.listing(area.present())).collect(),
            replays: replays.into_iter().map(|summary| summary.listing).collect(),
        }
    }

    fn screen(&mut self, conn: Conn, screening: Screening) -> Result<Empty, Refusal> {
        self.check_unseated(conn)?;
        self.theatre.check_room_for(conn)?;
        self.detach(conn);
        let link = self.links.get(conn).expect("just seen");
        self.theatre.admit(conn, link.who.id, link.next_incarnation(), screening);
        Ok(Empty {})
    }
}

fn no_replay(area: AreaId, why: &FileError) -> Refusal {
    match why {
        FileError::Io(error) if error.kind() == std::io::ErrorKind::NotFound => {
            Refusal::new(Refusal::NOT_FOUND, "That match has no replay: it is not over, or its replay has been pruned.")
        }
        why => {
            tracing::warn!("the replay of match {area} cannot be opened: {why}");
            Refusal::new(Refusal::UNAVAILABLE, "That replay cannot be opened.")
        }
    }
}
