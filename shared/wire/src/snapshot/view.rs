//! What one audience sees at one tick.

use std::sync::Arc;

use super::Layout;
use crate::protocol::UnitId;

/// Rows of one kind in order of unit id. A row is its unit's id followed by its fields, as 32-bit words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    pub(super) width: usize,
    pub(super) words: Vec<i32>,
}

impl Table {
    /// An empty table for rows of `width` words, the id included, as [`Kind::width`](super::Kind::width) gives.
    pub fn new(width: usize) -> Self {
        Self { width, words: Vec::new() }
    }

    /// The number of rows, not of words.
    pub fn len(&self) -> usize {
        self.words.len() / self.width
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Each unit's id and the words of its fields, by ascending id.
    #[inline]
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (UnitId, &[i32])> {
        self.words.chunks_exact(self.width).map(|row| (row[0] as UnitId, &row[1..]))
    }

    /// The words of a unit's fields, without its id. `None` if it has no row here.
    #[inline]
    pub fn get(&self, id: UnitId) -> Option<&[i32]> {
        self.find(id).ok().map(|start| &self.words[start + 1..start + self.width])
    }

    /// Adds or overwrites a row.
    #[inline]
    pub fn set(&mut self, id: UnitId, fields: &[i32]) {
        assert_eq!(fields.len() + 1, self.width, "a whole row");
        match self.find(id) {
            Ok(start) => self.words[start + 1..start + self.width].copy_from_slice(fields),
            Err(start) => {
                self.words.push(id as i32);
                self.words.extend_from_slice(fields);
                self.words[start..].rotate_right(self.width);
            }
        }
    }

    /// Adds a row whose id is above all the others.
    #[inline]
    pub fn push(&mut self, id: UnitId, fields: &[i32]) {
        debug_assert!(fields.len() + 1 == self.width && self.find(id) == Err(self.words.len()));
        self.words.push(id as i32);
        self.words.extend_from_slice(fields);
    }

    /// Drops every row, and keeps the memory.
    pub fn clear(&mut self) {
        self.words.clear();
    }

    /// Drops a unit's row, if it has one.
    pub fn remove(&mut self, id: UnitId) {
        if let Ok(start) = self.find(id) {
            self.words.drain(start..start + self.width);
        }
    }

    /// The word at which the row starts, or would.
    #[inline]
    fn find(&self, id: UnitId) -> Result<usize, usize> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = (low + high) / 2;
            match (self.words[middle * self.width] as UnitId).cmp(&id) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Ok(middle * self.width),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        Err(low * self.width)
    }
}

/// A table for each kind of the layout. Views of different ticks share the tables that did not change.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct View(pub Vec<Arc<Table>>);

impl View {
    /// A view with a table for each kind, and no rows.
    pub fn empty(layout: &Layout) -> Self {
        Self(layout.0.iter().map(|kind| Arc::new(Table::new(kind.width()))).collect())
    }

    /// FNV-1a over each table's row count and words, a word at a time.
    pub fn checksum(&self) -> u32 {
        let mix = |sum: u32, word: &i32| (sum ^ *word as u32).wrapping_mul(16_777_619);
        self.0.iter().fold(2_166_136_261, |sum, table| table.words.iter().fold(mix(sum, &(table.len() as i32)), mix))
    }
}
