//! A scenario's room and the meta game around it.

use pulsegate_data::Files;
use pulsegate_meta::NotAdmitted;
use pulsegate_wire::protocol::AreaId;

use super::players::account;
use super::{Game, MetaScenario};
use crate::world::{Effect, Item, Modes, Note, RoomMessage, Spec, room_info};

/// The meta game is started when it is first needed, since that loads every mode's data.
pub(super) struct PlayerData {
    modes: Modes,
    /// The built-in files with the script's edits, if it has made any.
    files: Option<Files>,
    seed: u64,
    meta: Option<Box<MetaScenario>>,
    /// Those whom the mode has refused, and why.
    refused: Vec<(u32, String)>,
}

impl PlayerData {
    pub fn new(modes: &Modes, files: Option<Files>, seed: u64, meta: Option<MetaScenario>) -> Self {
        Self { modes: modes.clone(), files, seed, meta: meta.map(Box::new), refused: Vec::new() }
    }

    fn meta(&mut self) -> &mut MetaScenario {
        self.meta.get_or_insert_with(|| {
            let (mut meta, built_in) = (MetaScenario::seeded(&self.modes, self.seed), self.modes.built_in_data());
            if let Some(edited) = &self.files {
                meta.files(|files| {
                    for (path, ..) in built_in.differences(edited) {
                        match edited.get(path) {
                            Some(text) => files.insert(path, text),
                            None => _ = files.remove(path),
                        }
                    }
                });
            }
            meta.into()
        })
    }

    /// Gives the people of a lineup their loadouts. Panics if one is refused.
    pub fn admit_lineup(&mut self, spec: &mut Spec) {
        let accounts: Vec<_> = spec.lineup.iter().filter_map(|slot| slot.account).collect();
        if self.modes.meta().admission(&spec.mode).is_some() && !accounts.is_empty() {
            let admitted = self.meta().admit_lineup(room_info(spec), accounts);
            spec.loadouts = admitted
                .unwrap_or_else(|NotAdmitted(account, why)| panic!("player {} is not admitted: {why}", account - 1));
        }
    }
}

impl Game {
    /// The players' records and wallets, with all that this room has written and its result has paid.
    pub fn meta(&mut self) -> &mut MetaScenario {
        let meta = self.player_data.meta();
        // A result counts once, however often it is saved.
        self.result.iter().for_each(|result| _ = meta.finish(result));
        meta
    }

    /// Ends the game, and keeps its players' data for another [`Scenario::start_with`](super::Scenario::start_with).
    pub fn into_meta(mut self) -> MetaScenario {
        self.meta();
        *self.player_data.meta.expect("just started")
    }

    /// Why the mode last refused to admit a player who dropped in. `None` if it never has.
    pub fn refusal(&self, player: u32) -> Option<&str> {
        self.player_data.refused.iter().rfind(|(refused, _)| *refused == account(player)).map(|(_, why)| &**why)
    }

    /// Does the store's and the lobby's part for what concerns players' data. False if the effect is still to be answered.
    pub(super) fn serve_player_data(&mut self, (area, sequence): (AreaId, u64), effect: &Effect) -> bool {
        match effect {
            Effect::Write(write) => {
                let meta = self.player_data.meta();
                self.roster.iter().for_each(|person| _ = meta.account(person.account - 1));
                let reply = meta.take_write((area, sequence), write);
                self.item(&Item::Note(Note::Replied { sequence, reply }));
                // A server connects a player once they have a seat.
                self.connect_the_seatless();
                return true;
            }
            Effect::Send { message: RoomMessage::NotAdmitted { account, reason }, .. }
                if sequence > self.last_effect =>
            {
                self.player_data.refused.push((*account, reason.clone()));
                self.leave(account - 1);
            }
            _ => {}
        }
        false
    }

    fn connect_the_seatless(&mut self) {
        let seated: Vec<_> = self.shard.seats(self.area).filter_map(|(_, seat)| seat.account()).collect();
        let seatless = self.roster.iter().map(|person| person.account).filter(|account| !seated.contains(account));
        seatless.collect::<Vec<_>>().into_iter().for_each(|account| _ = self.connect(account - 1));
    }
}
