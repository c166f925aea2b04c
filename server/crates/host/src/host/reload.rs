//! Edited game data: new rooms get it, and running ones keep theirs unless they are of a kind that follows edits.

use std::sync::Arc;

use pulsegate_world::journal::LogSpan;
use pulsegate_world::world::{GameData, Lifetime, ModeEntry, News, Offer};

use super::Host;
use super::worker::{Saved, ShardCommand};

impl Host {
    /// Takes what [`Modes::load`](pulsegate_world::world::Modes::load) has given.
    pub fn offer_data(&mut self, data: Vec<Arc<GameData>>) {
        self.meta.game.set_tables(GameData::live_tables(&data));
        self.part.data_changed(&data);
        self.data = data;
        self.tell_lobby(News::Offers(self.offers()));
        self.offer_to_running_rooms();
        if self.worlds_asked_step.is_some() {
            self.open_worlds();
        }
    }

    pub(super) fn offer_to_running_rooms(&mut self) {
        for (&id, area) in self.areas.iter_mut().filter(|(_, area)| area.is_live()) {
            let checkpoint = &area.span.checkpoint;
            let follows_edits = checkpoint.spec.practice || checkpoint.lifetime != Lifetime::Match;
            let data = self.data.iter().find(|data| data.offer.mode.name == checkpoint.spec.mode);
            if let Some(data) = data.filter(|data| follows_edits && data.version != checkpoint.data) {
                self.shard_pool.turn(area.shard).checkpoints.push((id, Some(data.clone())));
            }
            area.declined = None;
        }
    }

    pub(super) fn offers(&self) -> Vec<Offer> {
        self.data.iter().map(|data| data.offer.clone()).filter(|offer| offer.lifetime != Lifetime::Lobby).collect()
    }

    pub(super) fn current(&self, mode: &str) -> Option<(ModeEntry, Arc<GameData>)> {
        let (entry, data) = self.modes.iter().zip(&self.data).find(|(entry, _)| entry.name == mode)?;
        Some((entry.clone(), data.clone()))
    }

    /// Begins a span at the room's new checkpoint, with the data that it has accepted, if any.
    pub(super) fn take_saved(&mut self, Saved { area: id, state, offer }: Saved) {
        let Some(area) = self.areas.get_mut(&id).filter(|area| area.takes_items()) else { return };
        let decline = |why| {
            tracing::warn!("area {id} keeps its game data: {why}");
            area.declined = Some(why);
        };
        let accepted = offer.and_then(|offer| offer.map_err(decline).ok());
        let mut checkpoint = area.span.checkpoint.next(area.span.last_tick(), state);
        if let Some(data) = accepted {
            checkpoint.data = data.version;
            let (lifetime, shard, audience) = (area.lifetime(), area.shard, self.seating.audience(id).to_vec());
            self.begin_span(id, LogSpan::new(checkpoint), Some(data.clone()));
            if lifetime != Lifetime::Persistent {
                return self.load(id);
            }
            // It may be too big to load within a tick.
            self.shard_pool.turn(shard).commands.push(ShardCommand::Adopt { area: id, data });
            audience.into_iter().for_each(|conn| self.enter_again(conn));
        } else if checkpoint.tick > area.span.first_tick() {
            self.begin_span(id, LogSpan::new(checkpoint), None);
        }
    }
}
