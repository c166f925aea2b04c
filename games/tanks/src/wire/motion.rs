//! How tanks and missiles move. The server and every predicting client run exactly this.

use super::{Controls, Rules, Terrain, offset};

/// All of a tank that driving changes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Pose {
    /// Of its centre, in field units from the left.
    pub x: i32,
    /// Of its centre, in field units from the top.
    pub y: i32,
    /// Where it faces and fires: 0 is up, then clockwise in eighths.
    pub dir: u8,
    /// The part of a unit that earlier steps left over, in `1 / tick_rate`ths.
    pub stride: u32,
}

/// Where one input takes a living tank that has the field to itself.
#[inline]
pub fn drive(pose: Pose, controls: Controls, terrain: &Terrain) -> Pose {
    drive_among(pose, controls, terrain, &[])
}

/// Like [`drive`], with the centres of other tanks. They block it as walls do, except for any that it overlaps already.
#[inline]
pub fn drive_among(pose: Pose, controls: Controls, terrain: &Terrain, others: &[(i32, i32)]) -> Pose {
    let Some(dir) = controls.drive else { return pose };
    let Rules { tank_speed, tick_rate, .. } = *terrain.rules;
    let (units, stride) = ((pose.stride + tank_speed) / tick_rate, (pose.stride + tank_speed) % tick_rate);
    let (start, rules) = ((pose.x, pose.y), terrain.rules);
    let blocks = |other, at| rules.tanks_overlap(other, at) && !rules.tanks_overlap(other, start);
    let fits = |at| terrain.fits_tank(at) && !others.iter().any(|other| blocks(*other, at));
    let (x, y) = (0..units).fold(start, |at, _| creep(at, offset(dir), rules.tank_radius, fits));
    Pose { x, y, dir, stride }
}

/// Moves one unit on each axis. A tank that drives straight into the edge of a gap slides into the gap.
#[inline]
fn creep((x, y): (i32, i32), (dx, dy): (i32, i32), radius: i32, fits: impl Fn((i32, i32)) -> bool) -> (i32, i32) {
    if dx != 0 && dy != 0 {
        let x = if fits((x + dx, y)) { x + dx } else { x };
        return (x, if fits((x, y + dy)) { y + dy } else { y });
    }
    if fits((x + dx, y + dy)) {
        return (x + dx, y + dy);
    }
    let aside = |units: i32| (x + units * dy.abs(), y + units * dx.abs());
    let opens = |units: &i32| fits((aside(*units).0 + dx, aside(*units).1 + dy));
    let gap = (1..=radius).flat_map(|units| [-units, units]).find(opens);
    gap.map(|units| aside(units.signum())).filter(|at| fits(*at)).unwrap_or((x, y))
}

/// Where a missile is after `ticks` of flight. It flies in the tick of its launch too, so a snapshot of tick `t`
/// shows it after `t - launch_tick + 1`.
#[inline]
pub fn missile_position((x, y): (i32, i32), dir: u8, ticks: u32, rules: &Rules) -> (i32, i32) {
    let (dx, dy) = offset(dir);
    let units = (u64::from(rules.missile_speed) * u64::from(ticks) / u64::from(rules.tick_rate)) as i32;
    (x + dx * units, y + dy * units)
}
