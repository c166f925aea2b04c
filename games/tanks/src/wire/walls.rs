//! The damage to the bricks, read out of a frame only when it has changed.

use std::sync::Arc;

use pulsegate_wire::snapshot::{Frame, Table};

use crate::wire::WallsRow;

/// A client's copy of the [`WallsRow`], kept from frame to frame.
#[derive(Debug, Default)]
pub struct Walls {
    source: Option<Arc<Table>>,
    hits: Vec<u8>,
}

impl Walls {
    /// Call it with each new frame. It copies nothing unless the row has changed.
    pub fn update(&mut self, frame: &Frame) {
        let table = frame.tables::<WallsRow>().next();
        if table.map(Arc::as_ptr) != self.source.as_ref().map(Arc::as_ptr) {
            self.source = table.cloned();
            self.hits = frame.row::<WallsRow>(0).unwrap_or_default().hits;
        }
    }

    /// Hits taken by each cell, row by row. Empty before the first update, and on a map without bricks.
    pub fn hits(&self) -> &[u8] {
        &self.hits
    }
}
