//! A client's byte budget: how much it may be sent, and which of its near rows wait when that is not enough.

use std::sync::Arc;

use pulsegate_wire::protocol::{UNRELIABLE_SNAPSHOT_BYTES_MAX, UnitId};
use pulsegate_wire::snapshot::{FieldKind, Kind, Layout, Span, Table, View, row_bits};

/// The most snapshot bytes that one client is sent. See [`ModeApp::budget`](super::ModeApp::budget).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BytesPerSecond(pub u32);

impl Default for BytesPerSecond {
    fn default() -> Self {
        Self(200_000)
    }
}

/// An ack that takes longer shows that the link has a queue.
const ACK_MS_MAX: u32 = 500;
/// A link that cannot keep up is given less, down to this part of the default budget.
const SHARES: usize = 16;
/// Near rows take turns before a snapshot would have to go reliably. Their sizes are estimates, hence the margin.
const FITTED_BYTES_MAX: usize = UNRELIABLE_SNAPSHOT_BYTES_MAX * 7 / 8;

/// How many bytes a tick one client's link takes. It halves while acks are late, and grows back while they are not.
#[derive(Debug)]
pub(super) struct Pace {
    budget: usize,
    step: usize,
    patience_ticks: u32,
    allowance: usize,
    /// What has been sent beyond the allowance.
    debt: usize,
    /// The tick of a snapshot that is being timed, and how many server ticks it has been out.
    probe: Option<(u32, u32)>,
}

impl Pace {
    pub fn new(budget: BytesPerSecond, tick_rate: u32) -> Self {
        let [budget, usual] = [budget, BytesPerSecond::default()].map(|it| (it.0 / tick_rate).max(1) as usize);
        let (step, patience_ticks) = (usual / SHARES, tick_rate * ACK_MS_MAX / 1000);
        Self { budget, step, patience_ticks, allowance: budget, debt: 0, probe: None }
    }

    /// Call it once a server tick. Says whether a snapshot may go.
    pub fn tick(&mut self, acked: u32) -> bool {
        match &mut self.probe {
            Some((tick, _)) if acked >= *tick => self.adjust(self.allowance + self.step),
            Some((_, waited)) if *waited > self.patience_ticks => self.adjust(self.allowance / 2),
            Some((_, waited)) => *waited += 1,
            None => {}
        }
        self.debt = self.debt.saturating_sub(self.allowance);
        self.debt < self.allowance
    }

    fn adjust(&mut self, allowance: usize) {
        (self.allowance, self.probe) = (allowance.max(self.step).min(self.budget), None);
    }

    /// What the next snapshot has left for near rows. Shared rows cannot wait, but they must not starve the others.
    pub fn bytes_left(&self, shared_bytes: usize) -> usize {
        let left = self.allowance.saturating_sub(self.debt).min(FITTED_BYTES_MAX);
        left.saturating_sub(shared_bytes).max(self.allowance.min(FITTED_BYTES_MAX) / 4)
    }

    pub fn spend(&mut self, bytes: usize) {
        self.debt += bytes;
    }

    /// Times the ack of this tick's snapshot, unless an earlier one is being timed.
    pub fn time(&mut self, tick: u32) {
        self.probe.get_or_insert((tick, 0));
    }
}

/// A row that the client lacks altogether grows urgent this many times as fast as one that is only behind.
const UNSEEN_URGENCY: u32 = 8;

/// A row of a view, by kind and unit.
pub(super) type RowKey = (usize, UnitId);

/// The rows that a client has not been sent as they are now, in order, each with how long it has waited.
#[derive(Debug, Default)]
pub(super) struct Deferred(Vec<(RowKey, u32)>);

/// A row that has changed since it was last sent.
struct Candidate {
    key: RowKey,
    remoteness: f32,
    waited: u32,
    fresh_bits: usize,
    /// A row that waits is repeated as it was, which costs nothing once the client has acknowledged that.
    held_bits: usize,
}

/// The views between which a snapshot chooses.
pub(super) struct Choice<'a> {
    pub layout: &'a Layout,
    pub baseline: Option<&'a View>,
    pub last_sent: Option<&'a View>,
    pub span: Span,
    /// For each row of the fresh view, in order.
    pub remoteness: &'a [f32],
}

impl Deferred {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn waited(&self, key: RowKey) -> Option<u32> {
        self.0.binary_search_by_key(&key, |(key, _)| *key).ok().map(|index| self.0[index].1)
    }

    /// Puts rows of `view` back as they were last sent, until it takes about `bytes`. Half of those go to the nearest
    /// rows each time. The others take turns, the nearer more often.
    pub fn fit(&mut self, view: &mut View, choice: &Choice, bytes: usize) {
        let (mut candidates, mut spent) = self.candidates(view, choice);
        candidates.sort_by(|a, b| a.remoteness.total_cmp(&b.remoteness));
        let mut nearest_bits = 0;
        let nearest = candidates.iter().position(|it| {
            nearest_bits += it.fresh_bits;
            nearest_bits > 4 * bytes
        });
        let nearest = nearest.unwrap_or(candidates.len());
        let urgency = |it: &Candidate| it.waited as f32 / it.remoteness.sqrt();
        candidates[nearest..].sort_by(|a, b| urgency(b).total_cmp(&urgency(a)));

        let mut taken = 0;
        for candidate in &candidates {
            spent = spent + candidate.fresh_bits - candidate.held_bits;
            // One that has waited always goes, so that none waits for ever.
            if spent > 8 * bytes && taken > nearest {
                break;
            }
            taken += 1;
        }
        self.0 = candidates[taken..].iter().map(|it| (it.key, it.waited)).collect();
        self.0.sort_unstable();
        self.put_back(view, choice);
    }

    /// The rows that could wait, and the bits that the view takes if they all do.
    fn candidates(&self, view: &View, choice: &Choice) -> (Vec<Candidate>, usize) {
        let (mut candidates, mut spent) = (Vec::new(), 0);
        let (mut scratch, mut words) = (Vec::new(), Vec::new());
        let rows = view.0.iter().enumerate().flat_map(|(kind, table)| table.rows().map(move |row| (kind, row)));
        for ((kind, (unit, fresh)), &remoteness) in rows.zip(choice.remoteness) {
            let [old, held] = [choice.baseline, choice.last_sent].map(|view| view?.0[kind].get(unit));
            let held = held.map(|held| waiting_row(&choice.layout.0[kind], held, fresh, &mut words));
            let mut bits = |fields| row_bits(&choice.layout.0[kind], old, fields, choice.span, &mut scratch);
            let (key, held_bits) = ((kind, unit), held.map_or(0, &mut bits));
            spent += held_bits;
            if held != Some(fresh) {
                let waited = self.waited(key).unwrap_or(0) + if held.is_some() { 1 } else { UNSEEN_URGENCY };
                candidates.push(Candidate { key, remoteness, waited, fresh_bits: bits(fresh), held_bits });
            }
        }
        (candidates, spent)
    }

    fn put_back(&self, view: &mut View, choice: &Choice) {
        let mut words = Vec::new();
        for (kind, table) in view.0.iter_mut().enumerate().filter(|(_, table)| !table.is_empty()) {
            let mut fitted = Table::new(choice.layout.0[kind].width());
            for (unit, fresh) in table.rows() {
                if self.waited((kind, unit)).is_none() {
                    fitted.push(unit, fresh);
                } else if let Some(held) = choice.last_sent.and_then(|view| view.0[kind].get(unit)) {
                    fitted.push(unit, waiting_row(&choice.layout.0[kind], held, fresh, &mut words));
                }
            }
            *table = Arc::new(fitted);
        }
    }
}

/// A row as it was last sent, but with fresh counters: those are free while they run, and cost bits when they stop.
fn waiting_row<'a>(kind: &Kind, held: &[i32], fresh: &[i32], words: &'a mut Vec<i32>) -> &'a [i32] {
    words.clear();
    for field in kind.fields.iter() {
        let source = if field.kind == FieldKind::Counter { fresh } else { held };
        words.extend_from_slice(&source[words.len()..][..field.len.into()]);
    }
    words
}
