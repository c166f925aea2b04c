//! What the host keeps of one area, outside the world.

use std::collections::BTreeSet;
use std::sync::Arc;

use pulsegate_base::stream::{Conn, Outgoing, Sends};
use pulsegate_data::Files;
use pulsegate_wire::protocol::matches::{Listing, Paused};
use pulsegate_wire::protocol::{AccountId, Envelope};
use pulsegate_world::journal::LogSpan;
use pulsegate_world::world::{GameData, Item, Lifetime, Note, Person, Privacy, Slot};

/// Past this, an area's requests are refused until it has taken a tick.
pub const INBOX_BYTES_MAX: usize = 1 << 20;

pub struct Area {
    pub shard: usize,
    pub stage: AreaState,
    /// Its newest checkpoint and every tick since.
    pub span: LogSpan,
    /// None if it is away, or has been frozen since the start.
    pub data: Option<Arc<GameData>>,
    /// The items of its next tick.
    pub inbox: Vec<u8>,
    /// The host's step in which it last took a tick.
    pub stepped: u64,
    /// The first people who have had a seat.
    pub people: Vec<Person>,
    pub has_result: bool,
    /// Whether its result came only as the last of its people left.
    pub is_deserted: bool,
    /// Why it keeps older data than the server's.
    pub declined: Option<String>,
    /// The tick of its spare copy, once this host has made one.
    pub spared_tick: Option<u32>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum AreaState {
    Running,
    /// Standing still after a restart, until these people are back or this step of the host.
    Paused {
        waiting: BTreeSet<AccountId>,
        until_step: u64,
    },
    /// On a room node, which has last said that it is at this tick, with this game data. Its span is a match's
    /// opening, or a copy of a persistent room's.
    Away {
        tick: u32,
        data: u64,
        files: Option<Files>,
    },
    /// Standing still on a room node, which gives it up when its log has all its ticks.
    Leaving,
    /// It goes on taking answers until it has had one for every effect.
    Closed {
        answered: bool,
    },
    /// Its replay is being made.
    Sealing,
    /// In no shard. It stays in the journal as it is, with its data, for a build that can run it.
    Frozen {
        reason: String,
        files: Option<Files>,
    },
}

impl Area {
    const NAMES_MAX: usize = 20;
    const PEOPLE_MAX: usize = 128;

    pub fn new(shard: usize, stage: AreaState, span: LogSpan, data: Option<Arc<GameData>>) -> Self {
        let people = span.checkpoint.spec.lineup.iter().filter_map(Slot::person).collect();
        Self {
            shard,
            stage,
            span,
            data,
            inbox: Vec::new(),
            stepped: 0,
            people,
            has_result: false,
            is_deserted: false,
            declined: None,
            spared_tick: None,
        }
    }

    /// A room that a node is to hold. It is in no shard.
    pub fn away(span: LogSpan, files: Option<Files>) -> Self {
        Self::new(0, AreaState::Away { tick: span.last_tick(), data: span.checkpoint.data, files }, span, None)
    }

    pub fn lifetime(&self) -> Lifetime {
        self.span.checkpoint.lifetime
    }

    pub fn files(&self) -> Option<&Files> {
        match &self.stage {
            AreaState::Frozen { files, .. } | AreaState::Away { files, .. } => files.as_ref(),
            _ => self.data.as_ref().map(|data| &data.files),
        }
    }

    /// Whether people can be in it.
    pub fn is_open(&self) -> bool {
        matches!(
            self.stage,
            AreaState::Running | AreaState::Paused { .. } | AreaState::Away { .. } | AreaState::Leaving
        )
    }

    /// Whether it is open, and in one of this host's shards.
    pub fn is_live(&self) -> bool {
        self.is_open() && self.is_loaded()
    }

    /// Its tick, and the version of its game data.
    pub fn progress(&self) -> (u32, u64) {
        match self.stage {
            AreaState::Away { tick, data, .. } => (tick, data),
            _ => (self.span.last_tick(), self.span.checkpoint.data),
        }
    }

    /// Whether its shard's copy of it still matters.
    pub fn is_loaded(&self) -> bool {
        !matches!(self.stage, AreaState::Frozen { .. } | AreaState::Sealing | AreaState::Away { .. })
    }

    /// Whether it will take another tick.
    pub fn takes_items(&self) -> bool {
        self.is_live() || matches!(self.stage, AreaState::Closed { answered: false })
    }

    pub fn note(&mut self, note: Note) {
        if self.takes_items() {
            Item::Note(note).encode(&mut self.inbox);
        }
    }

    pub fn remember(&mut self, person: &Person) {
        if self.people.len() < Self::PEOPLE_MAX && self.people.iter().all(|known| known.account != person.account) {
            self.people.push(person.clone());
        }
    }

    pub fn privacy(&self) -> Option<&Privacy> {
        self.span.checkpoint.spec.private.as_ref()
    }

    pub fn stop_waiting_for(&mut self, account: AccountId) {
        if let AreaState::Paused { waiting, .. } = &mut self.stage {
            waiting.remove(&account);
        }
    }

    /// Ends the pause if it is time. Otherwise these links hear how it stands.
    pub fn wait(&mut self, step: u64, tick_rate: u32, told: &[Conn], sends: &mut Sends) {
        let AreaState::Paused { waiting, until_step } = &mut self.stage else { return };
        if waiting.is_empty() || step >= *until_step {
            let absent = std::mem::take(waiting);
            self.stage = AreaState::Running;
            absent.into_iter().for_each(|account| self.note(Note::Disconnected { account, quit: false }));
        } else if !told.is_empty() {
            let seconds_left = (*until_step - step).div_ceil(tick_rate.into()) as u32;
            let paused = Envelope::event(self.span.area(), &Paused { waiting_for: waiting.len() as u32, seconds_left });
            told.iter().for_each(|conn| sends.push(*conn, Outgoing::Message(&paused)));
        }
    }

    /// It names the first of `people`.
    pub fn listing(&self, people: &[Person]) -> Listing {
        let checkpoint = &self.span.checkpoint;
        let (mode, map) = (checkpoint.spec.mode.clone(), checkpoint.spec.map.clone());
        let players = people.iter().take(Self::NAMES_MAX).map(|person| person.name.clone()).collect();
        let seconds = self.progress().0 / checkpoint.tick_rate;
        Listing { area: checkpoint.area, mode, map, seconds, players, abandoned: self.is_deserted }
    }
}
