//! A lane as one team walks it, measured from that team's base.

use crate::wire::Point;

/// Anything this near a lane's line is in it.
const HALF_WIDTH: i64 = 500;

pub struct Lane {
    /// Each bend with its distance along the lane.
    points: Vec<(Point, i64)>,
}

impl Lane {
    pub fn new(points: &[Point], team: u8) -> Self {
        let mut points: Vec<(Point, i64)> = points.iter().map(|point| (*point, 0)).collect();
        if team == 1 {
            points.reverse();
        }
        for index in 1..points.len() {
            points[index].1 = points[index - 1].1 + points[index - 1].0.distance(points[index].0);
        }
        Self { points }
    }

    /// How far along the lane a point is, if it is in it.
    pub fn progress(&self, at: Point) -> Option<i64> {
        let legs =
            self.points.array_windows().map(|[(from, before), (to, _)]| (at.nearest_on(*from, *to), from, before));
        let (nearest, from, before) = legs.min_by_key(|(nearest, ..)| nearest.distance_squared(at))?;
        at.is_within(HALF_WIDTH, nearest).then(|| before + from.distance(nearest))
    }

    pub fn point_at(&self, progress: i64) -> Point {
        let leg = self.points.array_windows().find(|[_, (_, until)]| progress <= *until);
        let end = self.points.last().map_or(Point::ZERO, |(end, _)| *end);
        leg.map_or(end, |[(from, before), (to, _)]| from.towards(*to, (progress - before).max(0)))
    }
}
