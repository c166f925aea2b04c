//! The view that is made for one client: the rows that are near it, and those that are its own.

use std::collections::VecDeque;

use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::snapshot::{BASELINES_MAX, Span, View, encode_view};

use super::Views;
use super::budget::{Choice, Deferred};
use super::shared_view::is_checked;

/// Which rows a personal view has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// Those in sight of the unit `eye`, and the own rows of the seat `owner`.
    Seat { eye: UnitId, owner: Option<UnitId> },
    /// All that any seat could see, but for what everyone does.
    All,
}

/// What one client has been sent of it.
#[derive(Debug, Default)]
pub(super) struct PersonalView {
    /// Each with the tick from which it held, oldest first.
    versions: VecDeque<(u32, View)>,
    /// The tick and the scope at which the rows were last gathered.
    gathered: Option<(u32, Scope)>,
    deferred: Deferred,
    /// A version that is needed no more, for its memory.
    spare: Option<View>,
    remoteness: Vec<f32>,
    encoded: Vec<u8>,
}

impl PersonalView {
    /// Whether a version has been made after `tick`.
    pub fn has_changed_since(&self, tick: u32) -> bool {
        self.versions.back().is_some_and(|(since, _)| *since > tick)
    }

    /// Whether gathering the rows again could give another version.
    pub fn may_be_behind(&self, views: &Views, scope: Scope) -> bool {
        let is_current = |(tick, was): (u32, Scope)| was == scope && !views.has_personal_change_since(tick);
        !(self.deferred.is_empty() && self.gathered.is_some_and(is_current))
    }

    /// This tick's version as a difference from that of tick `acked`, in about `bytes` at most.
    pub fn encoding(&mut self, views: &Views, scope: Scope, tick: u32, acked: u32, bytes: usize) -> &[u8] {
        while self.versions.len() > BASELINES_MAX || self.versions.get(1).is_some_and(|next| next.0 <= acked) {
            self.spare = self.versions.pop_front().map(|(_, view)| view);
        }
        // A room that stands still repeats its tick, which must mean the same each time.
        let gathers = self.gathered.is_none_or(|(at, _)| at != tick) && self.may_be_behind(views, scope);
        let layout = &**views.layout();
        let baseline = self.versions.front().filter(|(since, _)| *since <= acked).map(|(_, view)| view);
        let last_sent = self.versions.back().map(|(_, view)| view);
        let span = Span { tick, age: if acked == 0 { 0 } else { tick - acked } };
        let encode = |view: &View, out: &mut Vec<u8>| {
            out.clear();
            encode_view(layout, baseline, view, span, is_checked(baseline, span), out);
        };
        if let Some(view) = last_sent.filter(|_| !gathers) {
            encode(view, &mut self.encoded);
            return &self.encoded;
        }

        let mut view = self.spare.take().unwrap_or_else(|| View::empty(layout));
        views.gather(scope, &mut view, &mut self.remoteness);
        encode(&view, &mut self.encoded);
        if self.encoded.len() > bytes && scope != Scope::All {
            let choice = Choice { layout, baseline, last_sent, span, remoteness: &self.remoteness };
            self.deferred.fit(&mut view, &choice, bytes);
            encode(&view, &mut self.encoded);
        } else {
            self.deferred.clear();
        }
        self.gathered = Some((tick, scope));
        if last_sent == Some(&view) {
            self.spare = Some(view);
        } else {
            self.versions.push_back((tick, view));
        }
        &self.encoded
    }
}
