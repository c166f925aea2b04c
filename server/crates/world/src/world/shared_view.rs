//! One audience's view, with its earlier versions and the encodings that its clients share.

use std::collections::VecDeque;
use std::ops::Range;

use pulsegate_wire::snapshot::{BASELINES_MAX, Layout, Span, View, encode_view};

const CHECKSUM_EVERY_TICKS: u32 = 32;
/// A version that was replaced longer ago is dropped, or each slowly changing view would come to hold its full count.
const REPLACED_TICKS_MAX: u32 = 300;

pub(super) struct SharedView {
    pub draft: View,
    /// Whether the draft is newer than the last version.
    pub changed: bool,
    /// Each with the tick from which it held, oldest first.
    published: VecDeque<(u32, View)>,
    /// Encodings made at `encoded_tick`, by baseline tick.
    encodings: Vec<(Option<u32>, Range<usize>)>,
    encoded: Vec<u8>,
    encoded_tick: u32,
}

/// Whether an encoding carries a checksum.
#[inline]
pub(super) fn is_checked(baseline: Option<&View>, span: Span) -> bool {
    baseline.is_none() || span.tick.is_multiple_of(CHECKSUM_EVERY_TICKS) || span.age > CHECKSUM_EVERY_TICKS
}

impl SharedView {
    pub fn new(draft: View, tick: u32) -> Self {
        // Before its first publication a loaded room knows nothing of earlier ticks.
        let published = (tick > 0).then(|| (tick, draft.clone())).into_iter().collect();
        Self { draft, changed: false, published, encodings: Vec::new(), encoded: Vec::new(), encoded_tick: 0 }
    }

    pub fn has_changed_since(&self, tick: u32) -> bool {
        self.published.back().is_some_and(|(since, _)| *since > tick)
    }

    /// The view as a difference from that of tick `baseline`; whole if that is none or forgotten.
    #[inline]
    pub fn encoding(&mut self, layout: &Layout, tick: u32, baseline: Option<u32>) -> &[u8] {
        if std::mem::replace(&mut self.encoded_tick, tick) != tick {
            self.encodings.clear();
            self.encoded.clear();
        }
        if let Some((_, range)) = self.encodings.iter().find(|(made_for, _)| *made_for == baseline) {
            return &self.encoded[range.clone()];
        }
        let before = baseline.and_then(|baseline| self.published.iter().rfind(|(since, _)| *since <= baseline));
        let before = before.map(|(_, view)| view);
        let (span, start) = (Span { tick, age: baseline.map_or(0, |baseline| tick - baseline) }, self.encoded.len());
        encode_view(layout, before, &self.draft, span, is_checked(before, span), &mut self.encoded);
        self.encodings.push((baseline, start..self.encoded.len()));
        &self.encoded[start..]
    }

    /// Makes the draft this tick's version. No client will name a baseline before `oldest_baseline`.
    #[inline]
    pub fn publish(&mut self, tick: u32, oldest_baseline: u32) {
        let (published, mut view) = (&mut self.published, View::default());
        while published.get(1).is_some_and(|(since, _)| tick - since > REPLACED_TICKS_MAX) {
            published.pop_front();
        }
        // Versions that go soon give their memory to the next ones while it is still in the cache.
        while published.len() == BASELINES_MAX || published.get(1).is_some_and(|next| next.0 <= oldest_baseline) {
            view = published.pop_front().expect("it is not empty").1;
        }
        view.0.clone_from(&self.draft.0);
        published.push_back((tick, view));
        self.changed = false;
    }

    /// For a view that nobody holds: frees all but its rows, and says whether it has any.
    pub fn shed(&mut self) -> bool {
        self.published = self.published.pop_back().into_iter().collect();
        (self.encodings, self.encoded) = Default::default();
        self.draft.0.iter().any(|table| !table.is_empty())
    }
}
