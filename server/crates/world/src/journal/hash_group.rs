//! When in each second a room is hashed and checkpointed. In one tick for all, that would make the tick late.

use pulsegate_wire::protocol::AreaId;

use super::CHECKPOINT_SECONDS;

/// More would cost more, since each looks at every entity.
const HASH_GROUPS: u32 = 5;

/// The rooms that are hashed in the same tick of each second.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HashGroup(u32);

impl HashGroup {
    /// The hash group whose tick this is, if any.
    pub fn at(step: u64, tick_rate: u32) -> Option<Self> {
        (0..HASH_GROUPS)
            .find(|hash_group| u64::from(hash_group * tick_rate / HASH_GROUPS) == step % u64::from(tick_rate))
            .map(Self)
    }

    /// An area's remainder picks the second of its checkpoint, so the hash group goes by the quotient.
    pub fn of(area: AreaId) -> Self {
        Self(area / CHECKPOINT_SECONDS % HASH_GROUPS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn at_any_tick_rate_each_room_has_one_tick_a_second_and_no_tick_has_more_than_its_share() {
        for tick_rate in 10..=60 {
            let due = |step| (0..1000).filter(move |area| HashGroup::at(step, tick_rate) == Some(HashGroup::of(*area)));
            let second = 77..77 + u64::from(tick_rate);
            assert!(second.clone().all(|step| due(step).count() <= 200));
            let mut hashed: Vec<AreaId> = second.flat_map(due).collect();
            hashed.sort();
            assert!(hashed.into_iter().eq(0..1000));
        }
    }
}
