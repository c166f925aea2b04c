//! What outlasts an epoch and its room, in players' data: each player's results, and the hall of fame of a map that
//! closes. A person's name is kept only in their own record, so it goes with their account.

use pulsegate::prelude::*;
use pulsegate_wire::protocol::AreaId;
use serde::{Deserialize, Serialize};

use super::fame::{HallOfFame, Plaque};
use super::traders::{self, Trader, Worth};
use super::universe::Universe;
use crate::wire::{EpochResult, PastEpochs};

const RESULTS_MAX: usize = 50;
/// These two keep an effect and a reply within their size, with the longest names.
const RESULTS_PER_EFFECT: usize = 32;
const ERAS_KEPT: usize = 10;

pub fn plugin(app: &mut App) {
    app.on_written(|In(Written { room, reply, .. }): In<Written<Recall>>, mut halls: Query<&mut HallOfFame>| {
        halls.get_mut(room).expect("a galaxy room").inherit(reply.unwrap_or_default());
    });
}

pub fn meta(meta: &mut Meta) {
    meta.record::<PastEpochs>("galaxy.epochs");
    meta.shared::<Hall>("galaxy.hall");
    meta.on_effect(hand_out).on_effect(keep).on_effect(look_up);
}

/// Under a map's name. Oldest first.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Hall {
    eras: Vec<Kept>,
}

/// Its people have no names. Those are in their results of this `area` and `epoch`.
#[derive(Clone, Serialize, Deserialize)]
struct Kept {
    area: AreaId,
    epoch: u32,
    plaque: Plaque,
}
effect!(Kept, "galaxy.keep", Empty);

message! {
    struct Recall {}
    struct Results { people: Vec<Finisher> }
    struct Finisher { account: AccountId, is_away: bool, result: EpochResult }
}
effect!(Recall, "galaxy.recall", Vec<Plaque>);
effect!(Results, "galaxy.results", Empty);

/// When a room opens.
pub fn recall(universe: &mut Universe) {
    if !universe.map.lasting {
        universe.write(&Recall {});
    }
}

/// After an epoch's last count.
pub fn record(universe: &mut Universe, epoch: u32, mut plaque: Plaque) {
    let (area, ranked) = (universe.room().area(), traders::ranked(universe).collect::<Vec<_>>());
    let offer = universe.data.offers.iter().find(|map| map.name == universe.room().spec().map);
    let title = offer.map(|map| map.title.clone()).unwrap_or_default();
    let shared = EpochResult { area, epoch, title, traders: ranked.len() as u32, ..EpochResult::default() };
    let finisher = |(place, trader)| {
        let (Trader { name, account, .. }, worth) = (universe.of(trader), universe.of::<Worth>(trader).0);
        let result = EpochResult { name: name.clone(), place, worth, ..shared.clone() };
        Some(Finisher { account: (*account)?, is_away: universe.is_away(trader), result })
    };
    let people: Vec<Finisher> = (1..).zip(ranked).filter_map(finisher).collect();
    let mut is_sent = people.chunks(RESULTS_PER_EFFECT).all(|some| universe.write(&Results { people: some.into() }));
    if !universe.map.lasting {
        for (standing, _) in plaque.era.richest.iter_mut().zip(&plaque.accounts).filter(|(_, who)| who.is_some()) {
            standing.name.clear();
        }
        is_sent &= universe.write(&Kept { area, epoch, plaque });
    }
    if !is_sent {
        tracing::warn!("the results of epoch {epoch} could not all be sent to players' data");
    }
}

fn hand_out(tx: &mut Tx, Results { people }: Results) -> Result<Empty, Refusal> {
    for Finisher { account, is_away, result } in people {
        // A deleted account or a full inbox must cost nobody their result.
        if is_away {
            let EpochResult { title, name, place, traders, worth, .. } = &result;
            let text = format!("{title} is over. {name} came number {place} of {traders}, worth {worth} credits.");
            let title = if *place == 1 { "Galaxy: you have won" } else { "Galaxy: your result" };
            _ = tx.attempt(|tx| tx.notify(account, Mail::new(title).text(text)));
        }
        _ = tx.attempt(|tx| {
            let result = EpochResult { ended_unix_s: tx.unix_s(), ..result };
            push(&mut tx.get_mut::<PastEpochs>(account)?.results, result, RESULTS_MAX);
            Ok(())
        });
    }
    Ok(Empty {})
}

fn keep(tx: &mut Tx, era: Kept) -> Result<Empty, Refusal> {
    push(&mut tx.shared_mut::<Hall>(&map_of(tx))?.eras, era, ERAS_KEPT);
    Ok(Empty {})
}

fn look_up(tx: &mut Tx, _: Recall) -> Result<Vec<Plaque>, Refusal> {
    tx.shared::<Hall>(&map_of(tx))?.eras.into_iter().map(|era| with_names(tx, era)).collect()
}

fn with_names(tx: &mut Tx, Kept { area, epoch, mut plaque }: Kept) -> Result<Plaque, Refusal> {
    let mut people = Vec::new();
    for (standing, holder) in plaque.era.richest.iter_mut().zip(&plaque.accounts) {
        let Some(account) = *holder else { continue };
        let Some(name) = tx.name(account)? else { continue };
        let result = tx.get::<PastEpochs>(account)?.results.into_iter().find(|it| (it.area, it.epoch) == (area, epoch));
        standing.name = result.map_or_else(|| name.clone(), |result| result.name);
        people.push((account, name));
    }
    people.iter().for_each(|(account, name)| plaque.rename(*account, name));
    Ok(plaque)
}

fn map_of(tx: &Tx) -> String {
    tx.room().expect("an effect has a room").map.clone()
}

/// The oldest make way.
fn push<T>(list: &mut Vec<T>, newest: T, len_max: usize) {
    list.push(newest);
    list.drain(..list.len().saturating_sub(len_max));
}
