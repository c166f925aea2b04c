//! How much the gateway takes, in all and from one link.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Duration;

use pulsegate_wire::link::LaneKind;

use super::http::{PLAYERS_PER_ADDRESS, Rate, household};

pub const TICKET_LIFE: Duration = Duration::from_secs(30);
/// One more voids the oldest.
pub const UNUSED_TICKETS_PER_ACCOUNT_MAX: usize = 4;
/// WebSockets that have not shown a ticket yet or are closing.
pub const HALF_OPEN_WEBSOCKETS_MAX: usize = 4096;

/// Datagrams or WebSocket messages from one link: five times what the fastest tick needs.
pub const PACKETS: Rate = Rate { burst: 600, every: Duration::from_micros(3333) };
/// Input frames that wait for a pulse. One more drops the oldest.
pub const WAITING_INPUT_FRAMES_MAX: u32 = 8;

/// A message weighs its bytes and this much more, so that one limit bounds both size and number.
pub const MESSAGE_BASE_WEIGHT: usize = 256;
/// The weight that one link may put into pulses: 32 KB, or about a hundred small messages, a second. The rest waits.
pub const MESSAGE_WEIGHT: Rate = Rate { burst: 96 * 1024, every: Duration::from_nanos(30_518) };
/// Over twice the weight of all the requests that a client may have unanswered. Past it, the link is closed.
pub const WAITING_WEIGHT_MAX: usize = 160 * 1024;

/// The limits that depend on how the server is run.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// Accounts that hold a ticket or a link.
    pub accounts_max: usize,
    /// Accounts from one address that hold a ticket or a link. `usize::MAX` for no limit.
    pub accounts_per_address_max: usize,
    /// WebSockets that one address has open at once. `usize::MAX` for no limit.
    pub websockets_per_address_max: usize,
    /// UDP links at once, from all addresses together.
    pub udp_links_max: usize,
    /// Making a lane takes time from the tick. The other clients wait their turn.
    pub udp_opens_per_drain_max: usize,
    /// At least 16 KB, to hold the largest message.
    pub pulse_bytes_max: usize,
}

impl Limits {
    /// A load test lifts the per-address limits and the cap on UDP links, and no others.
    pub fn new(lane: LaneKind, load_test: bool) -> Self {
        let accounts_max = 32_768;
        let (udp_links_max, udp_opens_per_drain_max) = match lane {
            // Each of these lanes holds about 2 MB.
            LaneKind::Laminar => (1024, 8),
            LaneKind::Renet => (16_384, 256),
        };
        let unless_lifted = |limit| if load_test { usize::MAX } else { limit };
        Self {
            accounts_max,
            accounts_per_address_max: unless_lifted(PLAYERS_PER_ADDRESS as usize),
            websockets_per_address_max: unless_lifted(2 * PLAYERS_PER_ADDRESS as usize),
            udp_links_max: unless_lifted(udp_links_max).min(accounts_max),
            udp_opens_per_drain_max,
            pulse_bytes_max: 1 << 20,
        }
    }

    /// Limits that a load test has lifted stay so.
    pub fn with_players_per_address(mut self, players: u32) -> Self {
        if self.accounts_per_address_max != usize::MAX {
            (self.accounts_per_address_max, self.websockets_per_address_max) = (players as usize, 2 * players as usize);
        }
        self
    }
}

/// How many of something each household has.
#[derive(Default)]
pub(super) struct PerHousehold(HashMap<IpAddr, usize>);

impl PerHousehold {
    pub fn count(&self, address: IpAddr) -> usize {
        self.0.get(&household(address)).copied().unwrap_or(0)
    }

    pub fn add(&mut self, address: IpAddr) {
        *self.0.entry(household(address)).or_default() += 1;
    }

    pub fn remove(&mut self, address: IpAddr) {
        match self.count(address) - 1 {
            0 => self.0.remove(&household(address)),
            rest => self.0.insert(household(address), rest),
        };
    }
}
