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
        /// The room tick at which this epoch began.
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
        /// The corporation's or the pilot's. Show it as text, never as markup.
        name: String = Text(8, 24),
        /// Whether it is one of the server's own corporations or pilots.
        bot: bool = Number(1),
    }
}

row! {
    /// On each colony.
    pub struct SettlementRow = "settlement" {
        /// Where the colony is.
        star: StarId = Number(14),
        /// A trader.
        owner: UnitId = Number(10),
        /// Whether aliens are attacking it now.
        raided: bool = Number(1),
    }
}

row! {
    /// On a ship in flight, or on an alien.
    pub struct VesselRow = "vessel" {
        /// The zone that it is in.
        star: StarId = Number(14),
        /// A trader, or 0 for an alien.
        owner: UnitId = Number(10),
        /// In zone units times [`POSITION_SCALE`](super::POSITION_SCALE).
        x: i32 = Number(12),
        /// Like `x`, from the star, and growing downwards.
        y: i32 = Number(12),
        /// The same, each second.
        vx: i32 = Number(12),
        /// Like `vx`, downwards.
        vy: i32 = Number(12),
        /// The damage that it can still take.
        hull: u32 = Number(3),
        /// Its hull when unhurt.
        hull_max: u32 = Number(8),
        /// The vessel that it is burning, or 0.
        target: UnitId = Number(10),
        /// Whether it is working a belt.
        mining: bool = Number(1),
    }
}

row! {
    /// On the player's own trader, whose unit it thereby names.
    pub struct PurseRow = "purse" {
        /// The credits are `billions * 1_000_000_000 + credits`.
        billions: u32 = Number(1),
        /// The part below a billion.
        credits: u32 = Number(10),
    }
}

row! {
    /// On the player's own trader, from its first step: which of these requests it has made in this epoch.
    pub struct StepsRow = "steps" {
        /// Has queued a job.
        produce: bool = Number(1),
        /// Has traded or placed an order.
        trade: bool = Number(1),
        /// Has chosen a technology.
        research: bool = Number(1),
        /// Has begun a building.
        build: bool = Number(1),
        /// Has taken its ship out.
        launch: bool = Number(1),
        /// Has changed how many people have a role, or has done all the rest.
        assign: bool = Number(1),
    }
}

row! {
    /// On the player's own trader, once it has founded a corporation.
    pub struct ScienceRow = "science" {
        /// The technology that research goes to, or 0 for none.
        researching: Code = Number(4),
        /// By technology: the work done, and whether it is known.
        work: Vec<u32> = List(6, CODES),
        /// By technology: whether its research is finished.
        known: Vec<bool> = List(1, CODES),
    }
}

row! {
    /// A new corporation has one for each task, in slots 0 to 4.
    pub struct RoleRow = "role" {
        /// What requests and [`ColonyRow::assigned`] know it by, below [`ROLES`].
        slot: u8 = Number(3),
        /// What the player calls it.
        name: String = Text(8, 24),
        /// Percentages by [`Task`](super::Task), which add up to 100.
        effort: [u8; TASKS] = List(7, TASKS),
        /// The one resource that it gathers, or 0 for each in equal shares.
        resource: Code = Number(4),
    }
}

row! {
    /// On each of the player's colonies: what only its owner sees.
    pub struct ColonyRow = "colony" {
        /// Where the colony is.
        star: StarId = Number(14),
        /// All who live there, with a role or idle.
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
        /// The work done on the building under way.
        built: u32 = Number(6),
        /// The work that the building under way needs in all.
        building_work: u32 = Number(8),
        /// How many jobs run at once.
        factories: u32 = Number(1),
        /// Its damage to raiders each cycle.
        defence: u32 = Number(5),
        /// From 1000. It falls at 0.
        integrity: u32 = Number(6),
        /// When its people next work.
        next_cycle_tick: u32 = Tick(9),
    }
}

row! {
    /// The player's goods at one star. An empty one is removed.
    pub struct DepotRow = "depot" {
        /// Where the goods lie. The unit's [`StockRow`] lists them.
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
        /// Where it runs.
        colony: UnitId = Number(10),
        /// The item and grade that it makes.
        good: Good = Number(7),
        /// Batches still to make.
        batches: u32 = Number(2),
        /// The work done of the work needed, for the present batch.
        done: u32 = Number(5),
        /// The work that one batch needs.
        work: u32 = Number(7),
    }
}

row! {
    /// The player's goods on their way between stars. The unit's [`StockRow`] lists them.
    pub struct HaulRow = "haul" {
        /// The star that it left.
        from: StarId = Number(14),
        /// The star in whose depot the goods will lie.
        to: StarId = Number(14),
        /// When it set out.
        left_tick: u32 = Tick(7),
        /// When the goods reach the depot.
        arrives_tick: u32 = Tick(11),
    }
}

row! {
    /// One of the player's offers that waits in a market.
    pub struct OrderRow = "order" {
        /// The market that it waits in.
        star: StarId = Number(14),
        /// The item and grade that it is for.
        good: Good = Number(7),
        /// False for an order to buy.
        sells: bool = Number(1),
        /// In credits a unit.
        price: u32 = Number(7),
        /// What is left of it.
        amount: u32 = Number(5),
    }
}

row! {
    /// For its poster and its taker, which are traders.
    pub struct ContractRow = "contract" {
        /// The trader who pays the reward.
        poster: UnitId = Number(10),
        /// 0 while it is open.
        taker: UnitId = Number(10),
        /// Where the goods must go, or the aliens be killed.
        star: StarId = Number(14),
        /// 0 for a bounty.
        good: Good = Number(7),
        /// The units to deliver, or the aliens still to kill.
        amount: u32 = Number(3),
        /// In credits, for the whole contract.
        reward: u32 = Number(9),
        /// When it lapses.
        until_tick: u32 = Tick(13),
    }
}

row! {
    /// On the player's ship, which in flight is also a `vessel`.
    pub struct ShipRow = "ship" {
        /// Where it is docked or flying.
        star: StarId = Number(14),
        /// False while it is in flight.
        docked: bool = Number(1),
        /// By hardpoint: its gear, its degrees, and the percentage of its power that the gear has at those.
        gear: [Good; HARDPOINTS] = List(7, HARDPOINTS),
        /// By hardpoint: how hot it is.
        degrees: [u32; HARDPOINTS] = List(2, HARDPOINTS),
        /// By hardpoint: the percentage of its power that the gear has at that heat.
        performance: [u32; HARDPOINTS] = List(2, HARDPOINTS),
        /// Zone units a second, with its engines as warm as they are.
        speed: u32 = Number(3),
        /// When it leaves for `jump_star`, or 0.
        jump_tick: u32 = Tick(7),
        /// Where it jumps to. It means nothing while `jump_tick` is 0.
        jump_star: StarId = Number(14),
        /// Aliens that its pilot has destroyed. A wreck does not reset it.
        kills: u32 = Number(1),
    }
}
