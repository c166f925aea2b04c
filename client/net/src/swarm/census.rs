//! What the decoded views hold, in any mode: the evidence that a load was a real game.

use std::collections::BTreeMap;
use std::sync::Arc;

use pulsegate_wire::snapshot::{Frame, Kind, Table};
use serde::Serialize;

/// One kind of row, over the views that were counted.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct RowReport {
    /// The least number of such rows in any one view.
    pub fewest: usize,
    /// The mean number of such rows in a view.
    pub mean: f64,
    /// By field: the share of views in which it had changed in some row.
    pub changing: BTreeMap<String, f64>,
}

#[derive(Default)]
pub(super) struct Census(Vec<Tally>);

struct Tally {
    kind: Kind,
    views: u64,
    rows: u64,
    fewest: usize,
    /// By field.
    changes: Vec<u64>,
}

impl Census {
    /// Both frames are of one stay.
    pub fn count(&mut self, before: &Frame, frame: &Frame) {
        for (position, kind) in frame.layout.0.iter().enumerate() {
            let tally = self.tally_of(kind);
            let rows = frame.views.iter().map(|(_, view)| view.0[position].len()).sum();
            tally.views += 1;
            tally.rows += rows as u64;
            tally.fewest = tally.fewest.min(rows);

            let same_audiences = before.views.iter().zip(&frame.views).filter(|(old, new)| old.0 == new.0);
            let tables = same_audiences.map(|((_, old), (_, new))| (&old.0[position], &new.0[position]));
            let touched = tables.filter(|(old, new)| !Arc::ptr_eq(old, new));
            let mut start = 0;
            for (field, changes) in kind.fields.iter().zip(&mut tally.changes) {
                let words = start..start + usize::from(field.len);
                start = words.end;
                *changes += u64::from(touched.clone().any(|(old, new)| differ(old, new, &words)));
            }
        }
    }

    pub fn report(&self) -> BTreeMap<String, RowReport> {
        let reports = self.0.iter().map(|tally| {
            let per_view = |count: u64| count as f64 / tally.views as f64;
            let fields = tally.kind.fields.iter().zip(&tally.changes);
            let changing = fields.map(|(field, changes)| (field.name.to_string(), per_view(*changes))).collect();
            (tally.kind.name.to_string(), RowReport { fewest: tally.fewest, mean: per_view(tally.rows), changing })
        });
        reports.collect()
    }

    fn tally_of(&mut self, kind: &Kind) -> &mut Tally {
        if let Some(known) = self.0.iter().position(|tally| tally.kind == *kind) {
            return &mut self.0[known];
        }
        let changes = vec![0; kind.fields.len()];
        self.0.push_mut(Tally { kind: kind.clone(), views: 0, rows: 0, fewest: usize::MAX, changes })
    }
}

/// Whether a row that is in both tables differs in these words.
fn differ(old: &Table, new: &Table, words: &std::ops::Range<usize>) -> bool {
    new.rows().any(|(id, row)| old.get(id).is_some_and(|was| was[words.clone()] != row[words.clone()]))
}
