//! What changes the galaxy. A refused request changes nothing. Amounts are wide numbers, so that one outside
//! 1 to [`AMOUNT_MAX`](super::AMOUNT_MAX) is refused as that.

use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::{command, event};
use serde::{Deserialize, Serialize};

use super::{Code, Good, StarId, TASKS};

/// Declares each struct as a request of this mode, with its name and its reply.
macro_rules! requests {
    ($($(#[$meta:meta])* $type:ident = $name:literal -> $reply:ty { $($(#[$doc:meta])* $field:ident: $of:ty),* $(,)? })*) => {$(
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
        pub struct $type {
            $($(#[$doc])* pub $field: $of,)*
        }
        command!($type, FIGHT, $name, $reply);
    )*};
}
pub(super) use requests;

requests! {
    /// A corporation with a home colony, which is the reply, and five roles with people at work. One that has lost
    /// every colony gets a new home, with only `settlers` people and no credits or goods.
    Found = "found" -> Made { name: String }
    /// Defines or redefines one of the corporation's roles.
    DefineRole = "define_role" -> Empty {
        /// Below [`ROLES`](super::ROLES).
        slot: u8,
        name: String,
        /// Percentages by [`Task`](super::Task), which add up to 100.
        effort: [u8; TASKS],
        /// The one resource that it gathers, or 0 for each in equal shares.
        resource: Code,
    }
    /// Sets how many of a colony's people have a role, which may be 0.
    Assign = "assign" -> Empty { colony: UnitId, slot: u8, people: i64 }
    /// Pays for a building's next level, from the purse and the colony's depot. A colony builds one at a time.
    Build = "build" -> Empty { colony: UnitId, building: Code }
    /// Turns all research to a technology. Work done on another is kept.
    Research = "research" -> Empty { technology: Code }
    /// Queues a job, which reserves the ingredients of all its batches. A finer grade takes more work.
    Produce = "produce" -> Made { colony: UnitId, blueprint: Code, batches: i64, grade: u8 }
    /// Sends goods from a depot to a star with a colony, anyone's, by the fewest links.
    Haul = "haul" -> Made { from: StarId, to: StarId, good: Good, amount: i64 }
    /// Founds a colony at a free star that is linked to this one's.
    Settle = "settle" -> Made { colony: UnitId, star: StarId }
    /// Trades at once with the best offers at `price` or better, at their prices, and leaves the rest as an order.
    /// What is sold comes from the depot at that star, then from the ship if it is docked there. What is bought
    /// goes to the depot. An order that could meet one's own is refused.
    Trade = "trade" -> Traded { star: StarId, good: Good, side: Side, amount: i64, price: i64 }
    /// Withdraws an order, a job, or a contract that nobody has taken, and gives back what it holds.
    Cancel = "cancel" -> Empty { unit: UnitId }
    /// Offers a contract at one's own colony, and sets its reward aside. With a `good` it is for delivering `amount`
    /// of that; with 0 it is a bounty on `amount` aliens in the colony's zone.
    Post = "post" -> Made { colony: UnitId, good: Good, amount: i64, reward: i64 }

    /// Once an epoch: a ship, docked at one's own colony or else at another.
    Enlist = "enlist" -> Made {}
    Launch = "launch" -> Empty {}
    /// Within reach of the zone's dock, if it has a colony. Mends and cools the ship.
    Dock = "dock" -> Empty {}
    /// In flight: leaves for a linked star after `jump_ticks`.
    Jump = "jump" -> Empty { star: StarId }
    /// Docked: moves goods from the depot to the hold, or with `aboard` false the other way.
    Load = "load" -> Empty { good: Good, amount: i64, aboard: bool }
    /// Docked: puts gear from the depot or the hold on a hardpoint, or with 0 nothing. What was there goes to the depot.
    Fit = "fit" -> Empty { hardpoint: u8, good: Good }
    /// Reserves another trader's contract for one's ship. A bounty pays by itself with the last kill.
    Take = "take" -> Empty { contract: UnitId }
    /// Docked at a taken contract's star: hands over its goods, from the depot or the hold, for the reward.
    Deliver = "deliver" -> Empty { contract: UnitId }

    /// Chooses the one zone whose vessels are sent, or none. Launching and arriving choose the ship's.
    Watch = "watch" -> Empty { star: Option<StarId> }
    /// Counts all of [`StepsRow`](super::StepsRow) as done.
    SkipSteps = "skip_steps" -> Empty {}
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Buy,
    Sell,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Made {
    pub unit: UnitId,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traded {
    /// The units traded at once, and the credits paid for them.
    pub amount: u64,
    pub credits: u64,
    /// The order for the rest.
    pub order: Option<UnitId>,
}

/// A sentence about the player's own affairs, such as a raid or a finished job. One who is away misses it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bulletin {
    pub text: String,
    /// Whether it is bad news.
    pub alarm: bool,
}
event!(Bulletin, FIGHT, "bulletin");

/// The codes of this mode's refusals, besides `not_found`, `bad_name`, `name_taken` and `full`.
pub mod refused {
    pub const BAD_AMOUNT: &str = "bad_amount";
    pub const NOT_YOURS: &str = "not_yours";
    /// The player has yet to found a corporation or to enlist.
    pub const NEWCOMER: &str = "newcomer";
    pub const ALREADY_DONE: &str = "already_done";
    pub const NO_CREDITS: &str = "no_credits";
    pub const NO_GOODS: &str = "no_goods";
    pub const NO_PEOPLE: &str = "no_people";
    pub const NO_MARKET: &str = "no_market";
    pub const OWN_ORDER: &str = "own_order";
    /// The deal is worse than the usual price by more than the trader has earned beyond its starting grant.
    pub const UNEARNED: &str = "unearned";
    pub const LOCKED: &str = "locked";
    pub const BUSY: &str = "busy";
    pub const TOO_FAR: &str = "too_far";
    pub const NOT_DOCKED: &str = "not_docked";
    pub const NOT_FLYING: &str = "not_flying";
    /// Hostility is at its height, and no colony can be founded until the next epoch.
    pub const OVERRUN: &str = "overrun";
}
