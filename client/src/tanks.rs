//! The tank battle's bots, and the prediction of a player's own tank.

use pulsegate_net::session::Room;
pub use pulsegate_tanks::bots::BRAINS;
use pulsegate_tanks::wire::{Briefing, Pose, Walls, predict};
use serde::Deserialize;

/// Runs the unconfirmed inputs on the newest view, by the server's own rule.
#[derive(Debug, Default)]
pub struct Predictor {
    /// For the stay with this area and incarnation.
    briefing: Option<((u32, u16), Briefing)>,
    walls: Walls,
}

impl Predictor {
    /// `None` for a spectator, a wreck, a room of another mode, and before the first snapshot.
    pub fn pose(&mut self, room: &Room) -> Option<Pose> {
        let stay = (room.area(), room.entered().incarnation);
        if self.briefing.as_ref().is_none_or(|(known, _)| *known != stay) {
            self.briefing = Some((stay, Briefing::deserialize(&room.entered().briefing).ok()?));
        }
        predict(&self.briefing.as_ref()?.1, &mut self.walls, room.frame()?, room.seat()?, room.pending())
    }
}
