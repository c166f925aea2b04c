//! A player who looks at the board for a moment, draws a line for its teammates to see, and casts when that helps.

use std::ops::Range;

use pulsegate_wire::brain::{Brain, Order, Start, THOUGHTS_PER_SECOND_MAX};
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::snapshot::Frame;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::search::Search;
use crate::wire::{
    BattleRow, BoardRow, Cast, Effect, HeroRow, Link, PlayerRow, Rules, Trace, TurnRow, VitalsRow, board_of,
};

/// Both teams play at once, so a bot that took no time to look would outpace any person.
const LOOK_MS: Range<u32> = 1200..3000;
const DRAW_GEM_MS: u32 = 200;
const CAST_MS: Range<u32> = 500..1500;
/// How long an order may seem to have done nothing before it is given again.
const REPEAT_MS: u32 = 2000;

pub struct Linker {
    rules: Rules,
    seat: UnitId,
    search: Search,
    random: ChaCha8Rng,
    /// The seat's team and that team's unit.
    team: Option<(u8, UnitId)>,
    /// A quiet room sends no snapshots, so between them the brain keeps the time by its own thoughts.
    tick: u32,
    frame_tick: u32,
    plan: Option<Plan>,
    cast_tick: Option<u32>,
    orders: Vec<Order>,
}

struct Plan {
    turn: TurnRow,
    link: Link,
    drawn: usize,
    next_tick: u32,
}

impl Brain for Linker {
    fn think(&mut self, frame: &Frame) -> u32 {
        let is_new = std::mem::replace(&mut self.frame_tick, frame.tick) != frame.tick;
        self.tick = if is_new { frame.tick } else { self.tick + self.thought_ticks() };
        self.team = self.team.or_else(|| {
            let team = frame.row::<PlayerRow>(self.seat)?.team;
            Some((team, frame.row::<BattleRow>(0)?.teams[usize::from(team)]))
        });
        self.take_turn(frame);
        self.use_skill(frame);
        0
    }

    fn orders(&mut self) -> Vec<Order> {
        std::mem::take(&mut self.orders)
    }
}

impl Linker {
    pub fn new(start: Start, search: Search) -> Result<Self, serde_json::Error> {
        Ok(Self {
            rules: start.read_briefing()?,
            seat: start.seat,
            search,
            random: ChaCha8Rng::seed_from_u64(start.seed),
            team: None,
            tick: 0,
            frame_tick: 0,
            plan: None,
            cast_tick: None,
            orders: Vec::new(),
        })
    }

    fn take_turn(&mut self, frame: &Frame) -> Option<()> {
        let turn = frame.row::<TurnRow>(self.team?.1).filter(|turn| turn.seat == self.seat)?;
        let mut plan = self.plan.take().filter(|plan| plan.turn == turn).or_else(|| self.plan(frame, turn))?;
        let is_late = self.tick >= self.hurry_tick(&plan.turn);
        if self.tick >= plan.next_tick {
            if plan.drawn < plan.link.cells.len() && !is_late {
                plan.drawn += 1;
                let cells = plan.link.cells[..plan.drawn].to_vec();
                self.orders.push(Order::new(&Trace { board: plan.link.board, cells }));
                plan.next_tick = self.tick + self.ticks(DRAW_GEM_MS);
            } else {
                self.orders.push(Order::new(&plan.link));
                plan.next_tick = self.tick + self.ticks(REPEAT_MS);
            }
        }
        self.plan = Some(plan);
        Some(())
    }

    fn plan(&mut self, frame: &Frame, turn: TurnRow) -> Option<Plan> {
        let (team, unit) = self.team?;
        let line = (self.search)(&self.rules, &board_of(frame, team), &self.worth_by_colour(frame))?;
        let link =
            Link { board: frame.row::<BoardRow>(unit)?.version, cells: line.into_iter().map(i32::from).collect() };
        let look_ms = self.random.random_range(LOOK_MS);
        let next_tick = (turn.opens_tick + self.ticks(look_ms)).min(self.hurry_tick(&turn));
        Some(Plan { turn, link, drawn: 0, next_tick })
    }

    /// From half way through a turn, it plays without drawing.
    fn hurry_tick(&self, turn: &TurnRow) -> u32 {
        turn.opens_tick + self.rules.turn_ticks / 2
    }

    fn worth_by_colour(&self, frame: &Frame) -> Vec<u32> {
        let allies: Vec<HeroRow> = self.standing_allies(frame).map(|(hero, _)| hero).collect();
        let off_colour = allies.first().map_or(0, |hero| hero.attack * self.rules.off_colour_percent / 100);
        let attack = |colour| allies.iter().filter(|hero| hero.colour == colour).map(|hero| hero.attack).sum::<u32>();
        (0..self.rules.colours.len() as u8).map(|colour| attack(colour).max(off_colour).max(1)).collect()
    }

    fn use_skill(&mut self, frame: &Frame) -> Option<()> {
        let cast_tick = self.cast_tick.take();
        let vitals = frame.row::<VitalsRow>(self.seat).filter(|vitals| vitals.health > 0 && vitals.charge > 0)?;
        let hero = frame.row::<HeroRow>(self.seat).filter(|hero| vitals.charge >= hero.charge_max)?;
        let is_hurt = |(ally, vitals): (HeroRow, VitalsRow)| {
            vitals.health + hero.power.min(ally.health_max / 2) <= ally.health_max
        };
        let would_be_wasted = match hero.effect {
            effect if effect == Effect::Heal as u8 => !self.standing_allies(frame).any(is_hurt),
            effect if effect == Effect::Shield as u8 => self.standing_allies(frame).all(|(_, ally)| ally.shield > 0),
            _ => false,
        };
        if would_be_wasted || frame.row::<BattleRow>(0)?.over {
            return None;
        }
        self.cast_tick = Some(match cast_tick {
            Some(tick) if self.tick < tick => tick,
            Some(_) => {
                self.orders.push(Order::new(&Cast {}));
                self.tick + self.ticks(REPEAT_MS)
            }
            None => {
                let wait_ms = self.random.random_range(CAST_MS);
                self.tick + self.ticks(wait_ms)
            }
        });
        Some(())
    }

    fn standing_allies(&self, frame: &Frame) -> impl Iterator<Item = (HeroRow, VitalsRow)> {
        let team = self.team.map(|(team, _)| team);
        let allies = frame.rows::<PlayerRow>().filter(move |(_, player)| Some(player.team) == team);
        let heroes = allies.filter_map(|(seat, _)| frame.row::<HeroRow>(seat).zip(frame.row::<VitalsRow>(seat)));
        heroes.filter(|(_, vitals)| vitals.health > 0)
    }

    fn thought_ticks(&self) -> u32 {
        self.rules.tick_rate.div_ceil(THOUGHTS_PER_SECOND_MAX)
    }

    fn ticks(&self, ms: u32) -> u32 {
        ms * self.rules.tick_rate / 1000
    }
}
