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
    Found = "found" -> Made {
        /// The corporation's name, which no other trader may have.
        name: String,
    }
    /// Defines or redefines one of the corporation's roles.
    DefineRole = "define_role" -> Empty {
        /// Below [`ROLES`](super::ROLES).
        slot: u8,
        /// What the player calls the role.
        name: String,
        /// Percentages by [`Task`](super::Task), which add up to 100.
        effort: [u8; TASKS],
        /// The one resource that it gathers, or 0 for each in equal shares.
        resource: Code,
    }
    /// Sets how many of a colony's people have a role, which may be 0.
    Assign = "assign" -> Empty {
        /// One of the player's own.
        colony: UnitId,
        /// The role, below [`ROLES`](super::ROLES).
        slot: u8,
        /// How many are to have it in all, not how many more.
        people: i64,
    }
    /// Pays for a building's next level, from the purse and the colony's depot. A colony builds one at a time.
    Build = "build" -> Empty {
        /// One of the player's own.
        colony: UnitId,
        /// Its code in the briefing.
        building: Code,
    }
    /// Turns all research to a technology. Work done on another is kept.
    Research = "research" -> Empty {
        /// The code of one that is not known yet, and whose requirements are.
        technology: Code,
    }
    /// Queues a job, which reserves the ingredients of all its batches. A finer grade takes more work.
    Produce = "produce" -> Made {
        /// One of the player's own, whose depot has the ingredients.
        colony: UnitId,
        /// Its code in the briefing.
        blueprint: Code,
        /// How many units to make.
        batches: i64,
        /// Of the product, from 0 and below [`GRADES`](super::GRADES).
        grade: u8,
    }
    /// Sends goods from a depot to a star with a colony, anyone's, by the fewest links.
    Haul = "haul" -> Made {
        /// The star whose depot has the goods.
        from: StarId,
        /// At most `haul_links_max` links away.
        to: StarId,
        /// The item and grade to send.
        good: Good,
        /// In units.
        amount: i64,
    }
    /// Founds a colony at a free star that is linked to this one's.
    Settle = "settle" -> Made {
        /// The player's colony that the settlers leave.
        colony: UnitId,
        /// Where the new colony is to be.
        star: StarId,
    }
    /// Trades at once with the best offers at `price` or better, at their prices, and leaves the rest as an order.
    /// What is sold comes from the depot at that star, then from the ship if it is docked there. What is bought
    /// goes to the depot. An order that could meet one's own is refused.
    Trade = "trade" -> Traded {
        /// The market, which is a star with a colony.
        star: StarId,
        /// The item and grade to deal in.
        good: Good,
        /// Whether the player buys or sells.
        side: Side,
        /// In units.
        amount: i64,
        /// Credits a unit: the most to pay, or the least to take.
        price: i64,
    }
    /// Withdraws an order, a job, or a contract that nobody has taken, and gives back what it holds.
    Cancel = "cancel" -> Empty {
        /// The player's own order, job or contract.
        unit: UnitId,
    }
    /// Offers a contract at one's own colony, and sets its reward aside. With a `good` it is for delivering `amount`
    /// of that; with 0 it is a bounty on `amount` aliens in the colony's zone.
    Post = "post" -> Made {
        /// Where the goods must go, or the aliens be killed.
        colony: UnitId,
        /// What to deliver, or 0 for a bounty.
        good: Good,
        /// The units to deliver, or the aliens to kill.
        amount: i64,
        /// In credits, for the whole contract.
        reward: i64,
    }

    /// Once an epoch: a ship, docked at one's own colony or else at another.
    Enlist = "enlist" -> Made {}
    /// Docked: takes the ship out into its star's zone, where inputs steer it.
    Launch = "launch" -> Empty {}
    /// Within reach of the zone's dock, if it has a colony. Mends and cools the ship.
    Dock = "dock" -> Empty {}
    /// In flight: leaves for a linked star after `jump_ticks`.
    Jump = "jump" -> Empty {
        /// One link from the ship's star.
        star: StarId,
    }
    /// Docked: moves goods from the depot to the hold, or with `aboard` false the other way.
    Load = "load" -> Empty {
        /// The item and grade to move.
        good: Good,
        /// In units.
        amount: i64,
        /// True fills the hold, and false unloads it.
        aboard: bool,
    }
    /// Docked: puts gear from the depot or the hold on a hardpoint, or with 0 nothing. What was there goes to the depot.
    Fit = "fit" -> Empty {
        /// From 0, and below [`HARDPOINTS`](super::HARDPOINTS).
        hardpoint: u8,
        /// The gear to fit, or 0 to leave the hardpoint empty.
        good: Good,
    }
    /// Reserves another trader's contract for one's ship. A bounty pays by itself with the last kill.
    Take = "take" -> Empty {
        /// An open one, as [`ReadContracts`](super::ReadContracts) lists them.
        contract: UnitId,
    }
    /// Puts a taken contract on offer again, at no cost. A bounty's kills so far stay counted.
    GiveBack = "give_back" -> Empty {
        /// One that the player has taken.
        contract: UnitId,
    }
    /// Docked at a taken contract's star: hands over its goods, from the depot or the hold, for the reward.
    Deliver = "deliver" -> Empty {
        /// A delivery that the player has taken.
        contract: UnitId,
    }

    /// Chooses the one zone whose vessels are sent, or none. Launching and arriving choose the ship's.
    Watch = "watch" -> Empty {
        /// The zone's star. `None` stops watching.
        star: Option<StarId>,
    }
    /// Counts all of [`StepsRow`](super::StepsRow) as done.
    SkipSteps = "skip_steps" -> Empty {}
}

/// Which way a [`Trade`] goes, for the one who asks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// Pays credits for goods.
    Buy,
    /// Gives goods for credits.
    Sell,
}

/// The reply to a request that makes something.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Made {
    /// The new colony, job, haul, contract or ship.
    pub unit: UnitId,
}

/// The reply to [`Trade`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traded {
    /// The units traded at once, and the credits paid for them.
    pub amount: u64,
    /// For all the units that were traded at once, not for each.
    pub credits: u64,
    /// The order for the rest.
    pub order: Option<UnitId>,
}

/// A sentence about the player's own affairs, such as a raid or a finished job. One who is away misses it,
/// and finds the weightier ones in their inbox.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bulletin {
    /// For the player to read. Show it as text, never as markup.
    pub text: String,
    /// Whether it is bad news.
    pub alarm: bool,
}
event!(Bulletin, FIGHT, "bulletin");

/// The codes of this mode's refusals, besides `not_found`, `bad_name`, `name_taken` and `full`.
pub mod refused {
    /// An amount, price or other number is outside its range.
    pub const BAD_AMOUNT: &str = "bad_amount";
    /// The unit is another trader's, or the contract is not one that the player has taken.
    pub const NOT_YOURS: &str = "not_yours";
    /// The player has yet to found a corporation or to enlist.
    pub const NEWCOMER: &str = "newcomer";
    /// There is nothing to do: the technology is known, the star has a colony, the player has a ship, and so on.
    pub const ALREADY_DONE: &str = "already_done";
    /// The purse holds too little.
    pub const NO_CREDITS: &str = "no_credits";
    /// Too few of the goods are at hand.
    pub const NO_GOODS: &str = "no_goods";
    /// Too few of the colony's people are free.
    pub const NO_PEOPLE: &str = "no_people";
    /// The star has no colony.
    pub const NO_MARKET: &str = "no_market";
    /// The order could meet one of the trader's own.
    pub const OWN_ORDER: &str = "own_order";
    /// The deal is worse than the usual price by more than the trader has earned beyond its starting grant.
    pub const UNEARNED: &str = "unearned";
    /// A technology must be researched first.
    pub const LOCKED: &str = "locked";
    /// The colony is building something already, or a pilot has taken the contract.
    pub const BUSY: &str = "busy";
    /// The star is not linked or is too many links away, or the ship is not near enough.
    pub const TOO_FAR: &str = "too_far";
    /// The ship must be docked for this.
    pub const NOT_DOCKED: &str = "not_docked";
    /// The ship must be in flight for this.
    pub const NOT_FLYING: &str = "not_flying";
    /// Hostility is at its height, and no colony can be founded until the next epoch.
    pub const OVERRUN: &str = "overrun";
}
