//! What a player has missed while away goes to their inbox: the first news soon, then at most one notice a day, and the
//! rest when they come back.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::prelude::{Empty, Mail, Meta, effect, message, saved};
use pulsegate::world::{ModeApp, Notice, RoomWorld, Seat};
use pulsegate_wire::protocol::{AccountId, UnitId};

use super::index::Owned;
use super::universe::Universe;

const DAY_SECONDS: u32 = 86_400;
/// Old news leaves the inbox by itself.
const KEPT_DAYS: u32 = 14;
/// In one notice. Older lines are only counted.
const LINES_MAX: usize = 10;

pub fn plugin(app: &mut App) {
    app.save::<Missed>("galaxy.missed").on_notice(welcome_back);
}

pub fn meta(meta: &mut Meta) {
    meta.on_effect(|tx, News { to, text }| {
        let mail = Mail::new("Galaxy: while you were away").text(text).lasts(KEPT_DAYS * DAY_SECONDS);
        tx.notify(to, mail).map(|_| Empty {})
    });
}

saved! {
    /// On a person's trader.
    struct Missed {
        /// Oldest first, each with the unit that it is about. None names a person, who might be deleted.
        lines: Vec<(UnitId, String)>,
        dropped: u32,
        quiet_until_tick: u32,
    }
}

message! { struct News { to: AccountId, text: String } }
effect!(News, "galaxy.news", Empty);

impl Universe<'_> {
    /// Like [`Universe::report`], for what one who is away must not miss.
    pub fn notify(&mut self, trader: UnitId, about: UnitId, alarm: bool, text: impl FnOnce(&mut Self) -> String) {
        match self.is_away(trader) {
            true => self.note_if_away(trader, about, text),
            false => self.report(trader, alarm, text),
        }
    }

    /// It takes the place of an earlier line about the same unit.
    pub fn note_if_away(&mut self, trader: UnitId, about: UnitId, text: impl FnOnce(&mut Self) -> String) {
        if !self.is_away(trader) {
            return;
        }
        let mut missed = self.get::<Missed>(trader).cloned().unwrap_or_default();
        missed.lines.retain(|(unit, _)| *unit != about);
        missed.lines.push((about, text(self)));
        if missed.lines.len() > LINES_MAX {
            missed.lines.remove(0);
            missed.dropped += 1;
        }
        self.put(trader, missed);
    }

    /// False for a bot.
    pub fn is_away(&self, trader: UnitId) -> bool {
        self.of::<Owned>(trader).account.is_some() && self.seat_of(trader).is_none_or(|seat| self.of::<Seat>(seat).away)
    }
}

/// At each review of a trader.
pub fn post_if_due(universe: &mut Universe, trader: UnitId) {
    let is_due = |missed: &Missed| !missed.lines.is_empty() && missed.quiet_until_tick <= universe.now;
    let Some(missed) = universe.get::<Missed>(trader).filter(|missed| is_due(missed)) else { return };
    let Some(to) = universe.of::<Owned>(trader).account else { return };
    let mut lines: Vec<String> = missed.lines.iter().map(|(_, line)| line.clone()).collect();
    lines.extend((missed.dropped > 0).then(|| format!("And {} more before these.", missed.dropped)));
    if universe.write(&News { to, text: lines.join("\n") }) {
        let quiet_seconds = if universe.is_away(trader) { DAY_SECONDS } else { 0 };
        let quiet_until_tick = universe.now.saturating_add(universe.room().ticks(quiet_seconds));
        universe.put(trader, Missed { quiet_until_tick, ..Missed::default() });
    }
}

fn welcome_back(In((room, notice)): In<(Entity, Notice)>, world: &mut World) {
    let Notice::Connected { who, .. } = notice else { return };
    Universe::with(world, room, |universe| {
        if let Some(me) = universe.trader_of(Some(who.id)).filter(|me| universe.get::<Missed>(*me).is_some()) {
            universe.edit::<Missed>(me).quiet_until_tick = 0;
            post_if_due(universe, me);
        }
    });
}
