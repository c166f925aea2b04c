//! The eight-way pad with one trigger, which is what the browser's keys and thumbs send.

/// How many ways the pad points. Directions are numbered below this.
pub const DIRECTIONS: u8 = 8;

/// One step in a direction: 0 is up, then clockwise in eighths.
#[inline]
pub fn offset(dir: u8) -> (i32, i32) {
    [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)][usize::from(dir % DIRECTIONS)]
}

/// An input's controls: bits 0 to 2 are the direction, bit 3 drives that way and bit 4 fires.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Controls {
    /// The direction to move in: 0 is up, then clockwise in eighths. `None` stands still.
    pub drive: Option<u8>,
    /// Whether the trigger is held.
    pub fire: bool,
}

impl Controls {
    /// Drives by the signs of `dx` and `dy`, and stands still if both are 0.
    pub fn towards(dx: i32, dy: i32) -> Self {
        Self { drive: (0..DIRECTIONS).find(|dir| offset(*dir) == (dx.signum(), dy.signum())), fire: false }
    }

    /// -1, 0 or 1 on each axis. Down is positive.
    pub fn step(self) -> (i32, i32) {
        self.drive.map_or((0, 0), offset)
    }
}

impl From<u32> for Controls {
    #[inline]
    fn from(bits: u32) -> Self {
        Self { drive: (bits & 8 != 0).then_some(bits as u8 & 7), fire: bits & 16 != 0 }
    }
}

impl From<Controls> for u32 {
    fn from(controls: Controls) -> Self {
        controls.drive.map_or(0, |dir| 8 | u32::from(dir & 7)) | u32::from(controls.fire) << 4
    }
}
