//! After a shard has panicked: each of its rooms is rebuilt alone, and only one that fails again pays for it.

use pulsegate_base::stream::Sends;
use pulsegate_wire::bytes::Reader;
use pulsegate_wire::protocol::{AreaId, Header, Refusal, decode};
use pulsegate_world::journal::{Checkpoint, LogSpan};
use pulsegate_world::offline::{Rerun, Unrunnable};
use pulsegate_world::world::{GameData, Item, Lifetime};

use super::Host;

/// This many panics with no room to blame, within the time below, void all the matches of the shard.
const BLAMELESS_PANICS_MAX: usize = 3;
const BLAMELESS_PANICS_SECONDS: u64 = 60;
/// A tick in which more items than this fail freezes its area.
const DROPPED_ITEMS_MAX: usize = 16;

/// A room as it was before the tick that panicked, with that tick's items.
struct Rebuilt {
    checkpoint: Checkpoint,
    kept: Vec<u8>,
    dropped: Vec<Vec<u8>>,
}

impl Host {
    pub(super) fn rebuild_shard(&mut self, shard: usize, message: &str, sends: &mut Sends) {
        tracing::error!("shard {shard} has panicked, and its rooms are being rebuilt: {message}");
        self.counts.panics += 1;
        let areas = self.areas.iter().filter(|(_, area)| area.shard == shard && area.is_loaded());
        let ids: Vec<AreaId> = areas.map(|(id, _)| *id).collect();
        let mut rerun = Rerun::new(&self.modes);
        let mut is_any_to_blame = false;
        for &id in &ids {
            is_any_to_blame |= self.rebuild_area(id, &mut rerun, sends);
        }
        if !is_any_to_blame {
            let oldest = self.steps.saturating_sub(BLAMELESS_PANICS_SECONDS * u64::from(self.tick_rate));
            self.blameless_panics.retain(|step| *step > oldest);
            self.blameless_panics.push(self.steps);
        }
        if self.blameless_panics.len() >= BLAMELESS_PANICS_MAX {
            self.blameless_panics.clear();
            let why = format!("its shard keeps panicking: {message}");
            let mut has_voided_any = false;
            for &id in &ids {
                has_voided_any |= self.void(id, &why, sends);
            }
            if !has_voided_any {
                // Of what is left, the lobby is the last to go.
                let last = self.areas.iter().rfind(|(_, area)| area.shard == shard && area.is_live());
                if let Some((&id, _)) = last {
                    self.give_up(id, &why, sends);
                }
            }
        }
    }

    /// Gives whether the area is to blame.
    fn rebuild_area(&mut self, id: AreaId, rerun: &mut Rerun, sends: &mut Sends) -> bool {
        let area = self.areas.get_mut(&id).expect("a listed area");
        let (data, stepped) = (area.data.clone().expect("not frozen"), area.stepped == self.steps);
        match rebuild(rerun, &area.span, &data, stepped) {
            Ok(Rebuilt { checkpoint, kept, dropped }) => {
                area.span.truncate(checkpoint.tick);
                area.inbox.splice(..0, kept);
                self.begin_span(id, LogSpan::new(checkpoint), None);
                self.load(id);
                dropped.iter().for_each(|item| self.drop_item(id, item, sends));
                !dropped.is_empty()
            }
            Err(why) => {
                if area.lifetime() != Lifetime::Match && stepped {
                    area.span.truncate(area.span.last_tick() - 1);
                    self.durability.journal.span(&area.span, area.files());
                }
                self.give_up(id, &why.to_string(), sends);
                true
            }
        }
    }

    fn drop_item(&mut self, id: AreaId, item: &[u8], sends: &mut Sends) {
        let Ok(Item::Request { seat, envelope }) = Item::decode(&mut Reader(item)) else {
            return tracing::error!("area {id} has dropped an item that made it panic");
        };
        let Ok(header) = decode::<Header>(envelope) else { return };
        tracing::error!("area {id} has dropped a request {:?} that made it panic", header.command);
        let refusal =
            header.refuse(Refusal::new("server_fault", "This request met a bug in the server, and changed nothing."));
        if let Some(account) = self.seating.holder(id, seat) {
            self.links.tell_account(account, &refusal, sends);
        }
    }
}

/// `stepped` if the span's last tick is the one that panicked.
fn rebuild(rerun: &mut Rerun, span: &LogSpan, data: &GameData, stepped: bool) -> Result<Rebuilt, Unrunnable> {
    let tick = if stepped { span.last_tick() - 1 } else { span.last_tick() };
    rerun.load(&span.checkpoint, data)?;
    rerun.run(span, tick)?;
    let checkpoint = span.checkpoint.next(tick, rerun.state()?);
    let panicked_tick = if stepped { span.ticks().last() } else { None };
    let Some((_, items)) = panicked_tick else {
        return Ok(Rebuilt { checkpoint, kept: Vec::new(), dropped: Vec::new() });
    };
    let mut attempt = |items: &[&[u8]]| {
        rerun.load(&checkpoint, data)?;
        rerun.step(&items.concat())?;
        rerun.state().map(drop)
    };
    let (mut kept, mut dropped) = (split(items), Vec::new());
    while let Err(why) = attempt(&kept) {
        if checkpoint.lifetime == Lifetime::Match || dropped.len() == DROPPED_ITEMS_MAX || attempt(&[]).is_err() {
            return Err(why);
        }
        let lengths: Vec<usize> = (1..=kept.len()).collect();
        let guilty = lengths.partition_point(|length| attempt(&kept[..*length]).is_ok());
        dropped.push(kept.remove(guilty.min(kept.len() - 1)).to_vec());
    }
    Ok(Rebuilt { checkpoint, kept: kept.concat(), dropped })
}

fn split(items: &[u8]) -> Vec<&[u8]> {
    let mut reader = Reader(items);
    let next = || {
        let rest = reader.0;
        Item::decode(&mut reader).ok().map(|_| &rest[..rest.len() - reader.0.len()])
    };
    std::iter::from_fn(next).collect()
}
