//! Which nodes are alive, by the age of their heartbeats, and which is the least loaded.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::{Heartbeat, NodeId};

/// A node that has been silent for this long loses its rooms.
pub const LEASE_MS: u64 = 5000;
/// A node is given rooms only if it has been heard this lately.
const LIVELY_MS: u64 = 2500;
/// After a longer gap between two looks, a node's silence may be the lobby's own deafness.
pub const LOOK_GAP_MS_MAX: u64 = 2500;
/// Stands for a match that its node has not announced yet.
const NEW_MATCH_LOAD: u32 = 10;

/// Times the bucket's entries by the lobby's clock alone.
#[derive(Default)]
pub struct Lookout {
    connection: u64,
    sight_since_ms: u64,
    looked_ms: Option<u64>,
    /// Each key's revision, and when that was first seen, if another had been seen before it.
    entries: BTreeMap<String, (u64, Option<u64>)>,
}

impl Lookout {
    /// Takes every key of the bucket with its revision. `connection` changes whenever NATS has been away.
    pub fn look<'a>(&mut self, now_ms: u64, connection: u64, revisions: impl Iterator<Item = (&'a str, u64)>) {
        let is_unbroken = self.looked_ms.replace(now_ms).is_some_and(|last| now_ms - last <= LOOK_GAP_MS_MAX);
        if std::mem::replace(&mut self.connection, connection) != connection || !is_unbroken {
            self.sight_since_ms = now_ms;
        }
        let before = std::mem::take(&mut self.entries);
        for (key, revision) in revisions {
            let changed_ms = before.get(key).and_then(|&(old, when)| match revision.cmp(&old) {
                Ordering::Equal => when,
                Ordering::Greater => Some(now_ms),
                // NATS has gone back, so this may be an old entry.
                Ordering::Less => None,
            });
            self.entries.insert(key.into(), (revision, changed_ms));
        }
    }

    /// Whether silence means anything: the bucket has been in sight for a whole lease.
    pub fn is_sure(&self) -> bool {
        self.looked_ms.is_some_and(|now_ms| now_ms - self.sight_since_ms >= LEASE_MS)
    }

    /// Whether the bucket's entry `key` was seen to change less than `span_ms` before the latest look.
    pub fn has_changed_within(&self, key: &str, span_ms: u64) -> bool {
        let changed_ms = self.entries.get(key).and_then(|(_, changed_ms)| *changed_ms);
        changed_ms.zip(self.looked_ms).is_some_and(|(changed_ms, now_ms)| now_ms - changed_ms < span_ms)
    }

    /// Keeps the nodes whose entries have changed within a lease. Each heartbeat comes with its key in the bucket.
    pub fn census<'a>(&self, heartbeats: impl Iterator<Item = (&'a str, Heartbeat)>) -> Census {
        let alive = heartbeats.filter(|(key, _)| self.has_changed_within(key, LEASE_MS));
        let member = |(key, beat): (&str, Heartbeat)| {
            (beat.node, Member { is_lively: self.has_changed_within(key, LIVELY_MS), beat })
        };
        Census { is_sure: self.is_sure(), members: alive.map(member).collect() }
    }
}

/// The nodes that have been heard within a lease.
#[derive(Debug, Default)]
pub struct Census {
    /// Whether the others are dead.
    pub is_sure: bool,
    members: BTreeMap<NodeId, Member>,
}

#[derive(Debug)]
struct Member {
    beat: Heartbeat,
    is_lively: bool,
}

impl Census {
    /// The latest heartbeat of each living node.
    pub fn heartbeats(&self) -> impl Iterator<Item = &Heartbeat> {
        self.members.values().map(|member| &member.beat)
    }

    /// The node's latest heartbeat. `None` if it has not been heard within a lease.
    pub fn get(&self, node: NodeId) -> Option<&Heartbeat> {
        self.members.get(&node).map(|member| &member.beat)
    }

    /// Whether the node has been silent for a lease. Never true until the bucket has been in sight for that long.
    pub fn is_dead(&self, node: NodeId) -> bool {
        self.is_sure && !self.members.contains_key(&node)
    }

    /// Whether the node may be given a room: it was heard lately, is not draining and reports no problem.
    pub fn takes_rooms(&self, node: NodeId) -> bool {
        let is_fit = |Member { beat, is_lively }: &Member| *is_lively && !beat.draining && beat.problem.is_none();
        self.members.get(&node).is_some_and(is_fit)
    }

    /// By load for each shard.
    pub fn least_loaded(&self) -> Option<NodeId> {
        let fit = self.heartbeats().filter(|beat| self.takes_rooms(beat.node));
        fit.min_by_key(|beat| u64::from(beat.load) * 1000 / u64::from(beat.shards.max(1))).map(|beat| beat.node)
    }

    /// Counts a match that the node has been given, so that a burst of them is spread.
    pub fn burden(&mut self, node: NodeId) {
        self.members.entry(node).and_modify(|it| it.beat.load = it.beat.load.saturating_add(NEW_MATCH_LOAD));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Node 1 beats at every look, and node 2 until `last_beat_ms`.
    fn watch(
        lookout: &mut Lookout,
        looks_ms: std::ops::RangeInclusive<u64>,
        connection: u64,
        last_beat_ms: u64,
    ) -> Census {
        for now_ms in looks_ms.step_by(500) {
            lookout.look(now_ms, connection, [("a", now_ms), ("b", now_ms.min(last_beat_ms))].into_iter());
        }
        let beat = |node, load, shards| Heartbeat { node, load, shards, ..Heartbeat::default() };
        lookout.census([("a", beat(1, 30, 1)), ("b", beat(2, 40, 4))].into_iter())
    }

    #[test]
    fn a_silent_node_gets_no_rooms_and_after_a_lease_is_dead() {
        let mut lookout = Lookout::default();
        assert_eq!(watch(&mut lookout, 0..=10_000, 1, 10_000).least_loaded(), Some(2));
        let census = watch(&mut lookout, 10_500..=14_500, 1, 10_000);
        assert_eq!((census.least_loaded(), census.is_dead(2)), (Some(1), false));
        let census = watch(&mut lookout, 15_000..=15_000, 1, 10_000);
        assert_eq!((census.is_dead(1), census.is_dead(2)), (false, true));
    }

    #[test]
    fn nobody_is_dead_for_one_lease_after_a_start_a_reconnection_or_a_stall() {
        for (before_ms, from_ms, connection) in [(0, 500, 2), (10_000, 10_500, 2), (10_000, 60_000, 1)] {
            let mut lookout = Lookout::default();
            watch(&mut lookout, 0..=before_ms, 1, 0);
            assert!(!watch(&mut lookout, from_ms..=from_ms + LEASE_MS - 500, connection, 0).is_dead(2));
            assert!(watch(&mut lookout, from_ms + LEASE_MS..=from_ms + LEASE_MS, connection, 0).is_dead(2));
        }
    }

    #[test]
    fn a_burst_of_matches_is_spread_by_shards() {
        let mut census = watch(&mut Lookout::default(), 0..=500, 1, 500);
        let mut place = || census.least_loaded().inspect(|node| census.burden(*node));
        let on_first = (0..28).filter(|_| place() == Some(1)).count();
        assert_eq!(on_first, 4);
    }
}
