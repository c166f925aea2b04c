//! Founds a corporation in each epoch, makes and sells what it can, and guards its zone in a ship.

use pulsegate_wire::brain::{Brain, Order, Start, THOUGHTS_PER_SECOND_MAX};
use pulsegate_wire::snapshot::Frame;

use crate::wire::{
    Briefing, ColonyRow, DepotRow, Enlist, Found, Good, JobRow, Launch, OrderRow, POSITION_SCALE, Produce, Research,
    ScienceRow, ShipRow, Side, StockRow, Trade, VesselRow, controls, good, item_of,
};

pub struct Venturer {
    briefing: Briefing,
    name: String,
    thoughts: u32,
    orders: Vec<Order>,
}

impl Venturer {
    pub fn new(start: Start) -> Result<Self, serde_json::Error> {
        let (briefing, name) = (start.read_briefing::<Briefing>()?, format!("Venture {:x}", start.seed));
        Ok(Self { briefing, name, thoughts: 0, orders: Vec::new() })
    }

    fn plan(&self, frame: &Frame) -> [Option<Order>; 4] {
        let Some((_, science)) = frame.rows::<ScienceRow>().next() else {
            return [Some(Order::new(&Found { name: self.name.clone() })), None, None, None];
        };
        let ship = match frame.rows::<ShipRow>().next() {
            None => Some(Order::new(&Enlist {})),
            Some((_, ship)) => ship.docked.then(|| Order::new(&Launch {})),
        };
        let knows = |code: &u8| science.known[usize::from(*code)];
        let next = self.briefing.technologies.iter().find(|it| !knows(&it.code) && it.requires.iter().all(knows));
        let research =
            next.filter(|_| science.researching == 0).map(|it| Order::new(&Research { technology: it.code }));
        [ship, research, self.produce(frame, knows), self.sell(frame)]
    }

    fn produce(&self, frame: &Frame, knows: impl Fn(&u8) -> bool) -> Option<Order> {
        let (colony, ColonyRow { star, .. }) = frame.rows().next().filter(|_| frame.rows::<JobRow>().count() == 0)?;
        let (depot, _) = frame.rows::<DepotRow>().find(|(_, depot)| depot.star == star)?;
        let stock = frame.row::<StockRow>(depot)?.amounts;
        let is_stocked = |&(item, units): &(u8, u32)| stock[usize::from(good(item, 0))] >= units;
        let mut plans = self.briefing.blueprints.iter();
        let plan = plans.rfind(|plan| plan.technology.iter().all(&knows) && plan.needs.iter().all(is_stocked))?;
        Some(Order::new(&Produce { colony, blueprint: plan.code, batches: 1, grade: 0 }))
    }

    fn sell(&self, frame: &Frame) -> Option<Order> {
        let (depot, DepotRow { star }) = frame.rows().next()?;
        let for_sale = |(good, amount): (Good, u32)| {
            let item = self.briefing.items.iter().find(|item| amount > 0 && item.code == item_of(good))?;
            let is_listed = frame.rows::<OrderRow>().any(|(_, order)| order.good == good);
            let price = item.price.div_ceil(2).into();
            (!item.resource && !is_listed).then_some(Trade {
                star,
                good,
                side: Side::Sell,
                amount: amount.into(),
                price,
            })
        };
        (0..).zip(frame.row::<StockRow>(depot)?.amounts).find_map(for_sale).map(|trade| Order::new(&trade))
    }

    fn steer(&self, frame: &Frame) -> Option<u32> {
        let me = frame.row::<VesselRow>(frame.rows::<ShipRow>().next()?.0)?;
        let (_, alien) = frame.rows::<VesselRow>().find(|(_, vessel)| vessel.owner == 0)?;
        let near = self.briefing.weapon_range as i32 * POSITION_SCALE / 2;
        Some(controls::towards(alien.x - me.x, alien.y - me.y, near) | controls::FIRE)
    }
}

impl Brain for Venturer {
    fn think(&mut self, frame: &Frame) -> u32 {
        // Once a second, which leaves time for the last orders to show.
        if self.thoughts.is_multiple_of(THOUGHTS_PER_SECOND_MAX) {
            self.orders = self.plan(frame).into_iter().flatten().collect();
        }
        self.thoughts = self.thoughts.wrapping_add(1);
        self.steer(frame).unwrap_or(0)
    }

    fn orders(&mut self) -> Vec<Order> {
        std::mem::take(&mut self.orders)
    }
}
