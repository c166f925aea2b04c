//! What snapshots of the galaxy hold. Everyone gets `epoch`, `banner` and `settlement`; whoever watches a zone gets
//! its `vessel`s; all other rows go to their owner alone. A new epoch removes every unit but the room.

use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::row;

use super::{CODES, Code, GOODS, Good, HARDPOINTS, ROLES, StarId, TASKS};

row! {
    /// On unit 0.
    pub struct EpochRow = "epoch" {
        /// From 1.
        number: u32 = Number(1),
        started_tick: u32 = Tick(7),
        /// 0 between epochs, when requests are refused.
        stars: u32 = Number(14),
        /// Rises from 0, and at 1000 no defence holds.
        hostility: u32 = Number(1),
    }
}

row! {
    /// On each trader.
    pub struct BannerRow = "banner" {
        name: String = Text(8, 24),
        bot: bool = Number(1),
    }
}

row! {
    /// On each colony.
    pub struct SettlementRow = "settlement" {
        star: StarId = Number(14),
        /// A trader.
        owner: UnitId = Number(10),
        raided: bool = Number(1),
    }
}

row! {
    /// On a ship in flight, or on an alien.
    pub struct VesselRow = "vessel" {
        star: StarId = Number(14),
        /// A trader, or 0 for an alien.
        owner: UnitId = Number(10),
        /// In zone units times [`POSITION_SCALE`](super::POSITION_SCALE).
        x: i32 = Number(12),
        y: i32 = Number(12),
        /// The same, each second.
        vx: i32 = Number(12),
        vy: i32 = Number(12),
        hull: u32 = Number(3),
        hull_max: u32 = Number(8),
        /// The vessel that it is burning, or 0.
        target: UnitId = Number(10),
        mining: bool = Number(1),
    }
}

row! {
    /// On the player's own trader, whose unit it thereby names.
    pub struct PurseRow = "purse" {
        /// The credits are `billions * 1_000_000_000 + credits`.
        billions: u32 = Number(1),
        credits: u32 = Number(10),
    }
}

row! {
    /// On the player's own trader, from its first step: which of these requests it has made in this epoch.
    pub struct StepsRow = "steps" {
        produce: bool = Number(1),
        trade: bool = Number(1),
        research: bool = Number(1),
        build: bool = Number(1),
        launch: bool = Number(1),
    }
}

row! {
    /// On the player's own trader, once it has founded a corporation.
    pub struct ScienceRow = "science" {
        researching: Code = Number(4),
        /// By technology: the work done, and whether it is known.
        work: Vec<u32> = List(6, CODES),
        known: Vec<bool> = List(1, CODES),
    }
}

row! {
    /// A new corporation has one for each task, in slots 0 to 4.
    pub struct RoleRow = "role" {
        slot: u8 = Number(3),
        name: String = Text(8, 24),
        effort: [u8; TASKS] = List(7, TASKS),
        resource: Code = Number(4),
    }
}

row! {
    pub struct ColonyRow = "colony" {
        star: StarId = Number(14),
        people: u32 = Number(2),
        /// How many it can grow to.
        housing: u32 = Number(6),
        /// By slot. The rest of its people are idle.
        assigned: [u32; ROLES] = List(5, ROLES),
        /// By task: the work of its last cycle, boosts included.
        output: [u32; TASKS] = List(5, TASKS),
        /// By building.
        levels: Vec<u32> = List(1, CODES),
        /// The building under way, and the work done of the work needed.
        building: Code = Number(4),
        built: u32 = Number(6),
        building_work: u32 = Number(8),
        factories: u32 = Number(1),
        /// Its damage to raiders each cycle.
        defence: u32 = Number(5),
        /// From 1000. It falls at 0.
        integrity: u32 = Number(6),
        next_cycle_tick: u32 = Tick(9),
    }
}

row! {
    /// The player's goods at one star. An empty one is removed.
    pub struct DepotRow = "depot" {
        star: StarId = Number(14),
    }
}

row! {
    /// On a depot, a ship (its hold), a job (its ingredients), a haul and an order to sell.
    pub struct StockRow = "stock" {
        /// By good.
        amounts: Vec<u32> = List(5, GOODS),
    }
}

row! {
    /// A colony's jobs run in order of unit id, as many at once as it has factories, and share its craft work.
    pub struct JobRow = "job" {
        colony: UnitId = Number(10),
        good: Good = Number(7),
        /// Batches still to make.
        batches: u32 = Number(2),
        /// The work done of the work needed, for the present batch.
        done: u32 = Number(5),
        work: u32 = Number(7),
    }
}

row! {
    pub struct HaulRow = "haul" {
        from: StarId = Number(14),
        to: StarId = Number(14),
        left_tick: u32 = Tick(7),
        arrives_tick: u32 = Tick(11),
    }
}

row! {
    pub struct OrderRow = "order" {
        star: StarId = Number(14),
        good: Good = Number(7),
        sells: bool = Number(1),
        price: u32 = Number(7),
        /// What is left of it.
        amount: u32 = Number(5),
    }
}

row! {
    /// For its poster and its taker, which are traders.
    pub struct ContractRow = "contract" {
        poster: UnitId = Number(10),
        /// 0 while it is open.
        taker: UnitId = Number(10),
        star: StarId = Number(14),
        /// 0 for a bounty.
        good: Good = Number(7),
        /// The units to deliver, or the aliens still to kill.
        amount: u32 = Number(3),
        reward: u32 = Number(9),
        until_tick: u32 = Tick(13),
    }
}

row! {
    /// On the player's ship, which in flight is also a `vessel`.
    pub struct ShipRow = "ship" {
        star: StarId = Number(14),
        docked: bool = Number(1),
        /// By hardpoint: its gear, its degrees, and the percentage of its power that the gear has at those.
        gear: [Good; HARDPOINTS] = List(7, HARDPOINTS),
        degrees: [u32; HARDPOINTS] = List(2, HARDPOINTS),
        performance: [u32; HARDPOINTS] = List(2, HARDPOINTS),
        /// Zone units a second, with its engines as warm as they are.
        speed: u32 = Number(3),
        /// When it leaves for `jump_star`, or 0.
        jump_tick: u32 = Tick(7),
        jump_star: StarId = Number(14),
        kills: u32 = Number(1),
    }
}
