//! How much HTTP takes, in all and from one address.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

use pulsegate_wire::protocol::Refusal;

/// Unless the operator says otherwise. A school or a LAN party of 250 fits, with some second tabs.
pub const PLAYERS_PER_ADDRESS: u32 = 300;
const ADDRESSES_MAX: usize = 65_536;
pub(super) const SWEEP_INTERVAL: Duration = Duration::from_secs(1);

/// The caps and timeouts of the HTTP server.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// Each can be made to hold about 100 KB. A WebSocket gives its place up once it is upgraded.
    pub connections_max: usize,
    /// Account calls that the logic has not answered yet. Further ones wait their turn, one for each connection.
    pub pending_calls_max: usize,
    /// For a TLS handshake; for a request's head, counted from the connection's start or its last answer; and again for the body.
    pub read_wait: Duration,
    /// After this, a connection ends with its current request, so one that never reads its answers goes too.
    pub connection_life: Duration,
    /// How long an account, console or seat call waits for the logic before it is refused.
    pub call_wait: Duration,
    /// For the logic's health and metrics.
    pub probe_wait: Duration,
    /// `None` lifts every limit on a single address.
    pub per_address: Option<PerAddress>,
}

/// What one client address may use.
#[derive(Debug, Clone, Copy)]
pub struct PerAddress {
    /// HTTP connections that are open at once.
    pub connections_max: u32,
    /// New connections, each of which may cost a TLS handshake.
    pub connects: Rate,
    /// HTTP requests, over all of its connections.
    pub requests: Rate,
    /// Calls that cost a new account or a password hash.
    pub sign_ins: Rate,
    /// Resume, logout and the WebSocket upgrade.
    pub resumes: Rate,
    /// Wrong passwords, for any accounts.
    pub guesses: Rate,
}

/// An allowance that is spent one at a time and refills steadily: a token bucket.
#[derive(Debug, Clone, Copy)]
pub struct Rate {
    /// The most that can be saved up, and so spent at once.
    pub burst: u32,
    /// The time in which one more is earned.
    pub every: Duration,
}

impl Rate {
    /// Takes `count` from an allowance that will be whole again at `rested_at`, or says how long until it can.
    #[inline]
    pub fn spend(self, count: u32, rested_at: &mut Instant, now: Instant) -> Result<(), Duration> {
        let (later, latest) = (now.max(*rested_at) + self.every * count, now + self.every * self.burst);
        if later > latest {
            return Err(later - latest);
        }
        *rested_at = later;
        Ok(())
    }
}

impl PerAddress {
    /// For this many people behind one router who all arrive at once.
    fn sized_for(players: u32) -> Self {
        let each =
            |burst: u32, every_ms| Rate { burst: burst * players, every: Duration::from_millis(every_ms) / players };
        // A browser opens six connections and a WebSocket, and fetches each of the client's modules by itself.
        Self {
            connections_max: 7 * players,
            connects: each(20, 1000),
            requests: each(700, 200),
            sign_ins: each(4, 150_000),
            resumes: each(10, 1000),
            guesses: each(1, 3_000_000),
        }
    }
}

impl Limits {
    /// A load test lifts the per-address limits, and no others.
    pub fn new(load_test: bool) -> Self {
        Self {
            connections_max: 4096,
            pending_calls_max: 2048,
            read_wait: Duration::from_secs(10),
            connection_life: Duration::from_secs(60),
            call_wait: Duration::from_secs(10),
            probe_wait: Duration::from_secs(2),
            per_address: (!load_test).then(|| PerAddress::sized_for(PLAYERS_PER_ADDRESS)),
        }
    }

    /// However many an address may have, it leaves a third of the connections to others.
    pub fn with_players_per_address(self, players: u32) -> Self {
        let sized = PerAddress::sized_for(players);
        let connections_max = self.connections_max.max(sized.connections_max as usize * 3 / 2);
        Self { connections_max, per_address: self.per_address.map(|_| sized), ..self }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Cost {
    Connect,
    Request,
    SignIn,
    Resume,
}

/// What each address has used lately.
pub(super) struct Addresses {
    limits: Option<PerAddress>,
    usage: HashMap<IpAddr, Usage>,
    next_sweep: Option<Instant>,
}

struct Usage {
    connections: u32,
    /// By [`Cost`]: when the whole burst will be available again.
    rested_at: [Instant; 4],
}

impl Addresses {
    pub fn new(limits: Option<PerAddress>) -> Self {
        Self { limits, usage: HashMap::new(), next_sweep: None }
    }

    /// To be paired with [`Addresses::disconnect`] if it succeeds.
    pub fn connect(&mut self, from: IpAddr, now: Instant) -> Result<(), Refusal> {
        let Some(limits) = self.limits else { return Ok(()) };
        self.spend(from, Cost::Connect, now)?;
        let usage = self.usage_of(from, now)?;
        if usage.connections >= limits.connections_max {
            return Err(Refusal::new(Refusal::TOO_FAST, "Your address has too many connections open."));
        }
        usage.connections += 1;
        Ok(())
    }

    pub fn disconnect(&mut self, from: IpAddr) {
        if let Some(usage) = self.usage.get_mut(&household(from)) {
            usage.connections -= 1;
        }
    }

    pub fn spend(&mut self, from: IpAddr, cost: Cost, now: Instant) -> Result<(), Refusal> {
        let Some(limits) = self.limits else { return Ok(()) };
        let (rate, what) = match cost {
            Cost::Connect => (limits.connects, "connections"),
            Cost::Request => (limits.requests, "requests"),
            Cost::SignIn => (limits.sign_ins, "sign-ins"),
            Cost::Resume => (limits.resumes, "reconnections"),
        };
        let rested_at = &mut self.usage_of(from, now)?.rested_at[cost as usize];
        let refusal = |_| Refusal::new(Refusal::TOO_FAST, format!("Too many {what} from your address. Wait a moment."));
        rate.spend(1, rested_at, now).map_err(refusal)
    }

    fn usage_of(&mut self, from: IpAddr, now: Instant) -> Result<&mut Usage, Refusal> {
        if self.next_sweep.is_none_or(|due| due <= now) {
            self.usage.retain(|_, usage| usage.connections > 0 || usage.rested_at.iter().any(|at| *at > now));
            self.next_sweep = Some(now + SWEEP_INTERVAL);
        }
        let key = household(from);
        if self.usage.len() >= ADDRESSES_MAX && !self.usage.contains_key(&key) {
            return Err(Refusal::new(Refusal::UNAVAILABLE, "Too many addresses are calling. Try again shortly."));
        }
        Ok(self.usage.entry(key).or_insert(Usage { connections: 0, rested_at: [now; 4] }))
    }
}

/// An IPv6 customer has a whole /64 to pick addresses from.
pub(crate) fn household(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}
