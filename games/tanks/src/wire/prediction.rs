//! Where the player's own tank will be once the server has applied the inputs that are on their way.

use pulsegate_wire::inputs::Input;
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::snapshot::Frame;

use super::{Briefing, Pose, RoundRow, Stage, TankRow, Walls, drive};

/// Starts from the newest view each time, so the server's word always corrects an earlier guess. `None` for a wreck.
pub fn predict(briefing: &Briefing, walls: &mut Walls, frame: &Frame, seat: UnitId, pending: &[Input]) -> Option<Pose> {
    let TankRow { x, y, dir, stride, .. } = frame.row(seat).filter(|tank: &TankRow| tank.hp > 0)?;
    let confirmed = Pose { x, y, dir, stride };
    if frame.row::<RoundRow>(0).is_some_and(|round| round.stage != Stage::PLAYING) {
        return Some(confirmed);
    }
    walls.update(frame);
    let terrain = briefing.terrain(walls.hits());
    Some(pending.iter().fold(confirmed, |pose, input| drive(pose, input.controls.into(), &terrain)))
}
