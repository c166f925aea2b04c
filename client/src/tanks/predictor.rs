//! Where the player's own tank will be once the server has applied the inputs that are on their way.

use pulsegate_shared::inputs::Input;
use pulsegate_shared::protocol::UnitId;
use pulsegate_shared::snapshot::Frame;
use pulsegate_shared::tanks::{Briefing, Pose, RoundRow, Stage, TankRow, drive};
use serde::Deserialize;

use super::walls::Walls;
use crate::session::Room;

/// Starts from the newest view each time, so the server's word always corrects an earlier guess.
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
        self.predict(room.frame()?, room.seat()?, room.pending())
    }

    fn predict(&mut self, frame: &Frame, seat: UnitId, pending: &[Input]) -> Option<Pose> {
        let TankRow { x, y, dir, stride, .. } = frame.row(seat).filter(|tank: &TankRow| tank.hp > 0)?;
        let confirmed = Pose { x, y, dir, stride };
        if frame.row::<RoundRow>(0).is_some_and(|round| round.stage != Stage::PLAYING) {
            return Some(confirmed);
        }
        self.walls.update(frame);
        let terrain = self.briefing.as_ref()?.1.terrain(self.walls.hits());
        Some(pending.iter().fold(confirmed, |pose, input| drive(pose, input.controls.into(), &terrain)))
    }
}
