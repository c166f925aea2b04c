//! Where the player's own tank will be once the server has applied the inputs that are on their way.

use pulsegate_wire::inputs::Input;
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::snapshot::Frame;

use super::{Briefing, Pose, RoundRow, Stage, TankRow, Walls, drive_among};

/// Starts from the newest view each time, so the server's word always corrects an earlier guess. `None` for a wreck.
pub fn predict(briefing: &Briefing, walls: &mut Walls, frame: &Frame, seat: UnitId, pending: &[Input]) -> Option<Pose> {
    let TankRow { x, y, dir, stride, .. } = frame.row(seat).filter(|tank: &TankRow| tank.hp > 0)?;
    let confirmed = Pose { x, y, dir, stride };
    if frame.row::<RoundRow>(0).is_some_and(|round| round.stage != Stage::PLAYING) {
        return Some(confirmed);
    }
    walls.update(frame);
    let terrain = briefing.terrain(walls.hits());
    let others = frame.rows::<TankRow>().filter(|(id, tank)| *id != seat && tank.hp > 0);
    let others: Vec<_> = others.map(|(_, tank)| (tank.x, tank.y)).collect();
    Some(pending.iter().fold(confirmed, |pose, input| drive_among(pose, input.controls.into(), &terrain, &others)))
}
