//! What a player can ask of their own hero. No order can name another unit to command, and one with an unknown field
//! is refused. A refused order changes nothing, and its reason can be shown to the player.

use pulsegate_wire::command;
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::protocol::login::Empty;
use serde::{Deserialize, Serialize};

use super::Point;

/// Walk to a point, around walls, ignoring enemies; for a point in a wall, to the nearest open cell. The hero takes
/// its first step in the tick that answers. Once there, it attacks enemies that come into range, without chasing.
///
/// To respond at once, a client can start the hero towards the point at [`StatsRow::move_speed`](super::StatsRow):
/// the server walks a straight line whenever no wall cell touches it. Otherwise see [`RouteRow`](super::RouteRow).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    /// In map units. A point off the map is refused.
    pub to: Point,
}
command!(Move, FIGHT, "move", Empty);

/// Chase and attack an enemy or monster that the team sees, until it dies or is lost from sight.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attack {
    /// The id of its [`BodyRow`](super::BodyRow).
    pub target: UnitId,
}
command!(Attack, FIGHT, "attack", Empty);

/// Walk to a point, and fight the enemies that are met on the way.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AttackMove {
    /// In map units. A point off the map is refused.
    pub to: Point,
}
command!(AttackMove, FIGHT, "attack_move", Empty);

/// Stand still and attack nothing until the next order.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stop {}
command!(Stop, FIGHT, "stop", Empty);

/// Use a skill. Its [`Aim`](super::Aim) says which of `target` and `at` it needs; the other is ignored.
///
/// In range it takes effect in the tick that answers, and the hero goes on with what it was doing, except a recall.
/// Out of range the hero first walks closer, and pays only when it casts.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cast {
    /// 0 to 3.
    pub slot: u8,
    /// The unit to cast it on, for a skill that is aimed at one.
    pub target: Option<UnitId>,
    /// In map units, for a skill that is aimed at a point or in a direction.
    pub at: Option<Point>,
}
command!(Cast, FIGHT, "cast", Empty);

/// Spend a skill point. Works while dead.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Raise {
    /// 0 to 3.
    pub slot: u8,
}
command!(Raise, FIGHT, "raise", Empty);

/// Buy an item into the first free slot, at the team's fountain or while dead.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Buy {
    /// The item's code.
    pub item: u32,
}
command!(Buy, FIGHT, "buy", Empty);

/// Sell an item for its `refund`, at the team's fountain or while dead.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sell {
    /// 0 to 5.
    pub slot: u8,
}
command!(Sell, FIGHT, "sell", Empty);

/// Stand still for `recall_ticks`, then appear at the fountain. Damage, a stun, a cast or another movement order
/// ends it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recall {}
command!(Recall, FIGHT, "recall", Empty);

/// Vote to give up, or take the vote back. The team loses once more than half of its connected people agree.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Surrender {
    /// True votes to give up, and false takes the vote back.
    pub agree: bool,
}
command!(Surrender, FIGHT, "surrender", Empty);

/// The codes of this mode's refusals.
pub enum Refused {}

impl Refused {
    /// The match has ended.
    pub const OVER: &str = "over";
    /// The hero is waiting to respawn.
    pub const DEAD: &str = "dead";
    /// The hero cannot do this until its stun ends.
    pub const STUNNED: &str = "stunned";
    /// The point lies outside the map.
    pub const OFF_MAP: &str = "off_map";
    /// The same for a unit in the fog, a dead one and one that never was.
    pub const UNSEEN: &str = "unseen";
    /// The order or skill is not for such a unit, as with an attack on an ally, or it lacks its target.
    pub const WRONG_TARGET: &str = "wrong_target";
    /// A tower or base behind a tower that still stands.
    pub const PROTECTED: &str = "protected";
    /// There is no such skill slot, or no item in that slot.
    pub const NO_SUCH_SLOT: &str = "no_such_slot";
    /// The skill has no rank yet.
    pub const NOT_LEARNED: &str = "not_learned";
    /// The skill works by itself, and cannot be cast.
    pub const PASSIVE: &str = "passive";
    /// The skill's cooldown is not over.
    pub const COOLING_DOWN: &str = "cooling_down";
    /// The hero has less mana than the skill costs.
    pub const NO_MANA: &str = "no_mana";
    /// The hero has no skill point to spend.
    pub const NO_POINTS: &str = "no_points";
    /// The next rank needs a higher level, or there is none.
    pub const RANK_CLOSED: &str = "rank_closed";
    /// The hero is alive and away from its fountain.
    pub const NOT_AT_SHOP: &str = "not_at_shop";
    /// The shop has no item of that code.
    pub const NO_SUCH_ITEM: &str = "no_such_item";
    /// The hero has less gold than the item costs.
    pub const NO_GOLD: &str = "no_gold";
    /// Every item slot is taken.
    pub const BAG_FULL: &str = "bag_full";
}
