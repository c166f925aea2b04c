//! What the gateway counts. Every label comes from a fixed set.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
use pulsegate_wire::link::Dropped;
use pulsegate_wire::protocol::login::Goodbye;

type Labelled<M> = Family<[(&'static str, &'static str); 1], M>;

/// What the gateway holds. All of it returns to zero once the clients have gone and their tickets have expired.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Gauges {
    /// Tickets that have been given out and not yet used.
    pub tickets: usize,
    /// Open links over UDP, on all I/O workers together.
    pub udp_links: usize,
    /// Open links over WebSockets, on all I/O workers together.
    pub websocket_links: usize,
    /// Links that are still opening or already closing.
    pub half_open: usize,
    /// Connection numbers that are in use or wait for the logic to release them.
    pub conns: usize,
    /// Clients' messages that wait for a pulse.
    pub waiting_messages: usize,
}

/// Why a packet or message went no further.
#[derive(Debug, Clone, Copy)]
pub(super) enum Loss {
    BadSize,
    UnknownLink,
    BadSeal,
    Replayed,
    Malformed,
    TooFast,
    /// Newer input frames came before a pulse took it.
    StaleInputs,
    /// The system would not take a datagram, or a WebSocket was too backed up for a snapshot.
    Unsent,
}

impl From<Dropped> for Loss {
    fn from(dropped: Dropped) -> Self {
        match dropped {
            Dropped::BadSize => Self::BadSize,
            Dropped::BadSeal => Self::BadSeal,
            Dropped::Replayed => Self::Replayed,
            Dropped::Malformed(_) => Self::Malformed,
        }
    }
}

#[derive(Default)]
pub(super) struct Metrics {
    pub datagrams_received: Counter,
    pub datagrams_sent: Counter,
    pub bytes_received: Counter,
    pub bytes_sent: Counter,
    pub pulse_bytes: Counter,
    dropped: Labelled<Counter>,
    goodbyes: Labelled<Counter>,
    links: Labelled<Gauge>,
    tickets: Gauge,
    half_open: Gauge,
    waiting_messages: Gauge,
}

impl Metrics {
    pub fn register(&self, registry: &mut Registry) {
        let registry = registry.sub_registry_with_prefix("pulsegate_gateway");
        registry.register("received_datagrams", "UDP datagrams received", self.datagrams_received.clone());
        registry.register("sent_datagrams", "UDP datagrams sent", self.datagrams_sent.clone());
        registry.register("received_bytes", "Bytes received over UDP and WebSocket", self.bytes_received.clone());
        registry.register("sent_bytes", "Bytes sent over UDP and WebSocket", self.bytes_sent.clone());
        registry.register("pulse_bytes", "Bytes handed to the logic", self.pulse_bytes.clone());
        registry.register("dropped", "Packets and messages that went no further", self.dropped.clone());
        registry.register("goodbyes", "Links that were closed or refused", self.goodbyes.clone());
        registry.register("links", "Open links", self.links.clone());
        registry.register("tickets", "Tickets that have not been used", self.tickets.clone());
        registry.register("half_open_links", "Links that are opening or closing", self.half_open.clone());
        registry.register("waiting_messages", "Messages that wait for a pulse", self.waiting_messages.clone());
    }

    #[cold]
    pub fn count_loss(&self, loss: Loss, count: usize) {
        let reason = match loss {
            Loss::BadSize => "bad_size",
            Loss::UnknownLink => "unknown_link",
            Loss::BadSeal => "bad_seal",
            Loss::Replayed => "replayed",
            Loss::Malformed => "malformed",
            Loss::TooFast => "too_fast",
            Loss::StaleInputs => "stale_inputs",
            Loss::Unsent => "unsent",
        };
        self.dropped.get_or_create(&[("reason", reason)]).inc_by(count as u64);
    }

    pub fn count_goodbye(&self, goodbye: Goodbye) {
        let reason = match goodbye {
            Goodbye::Quit => "quit",
            Goodbye::Superseded => "superseded",
            Goodbye::SignedOut => "signed_out",
            Goodbye::Full => "full",
            Goodbye::Misbehaved => "misbehaved",
            Goodbye::TooSlow => "too_slow",
            Goodbye::TimedOut => "timed_out",
            Goodbye::Stopping => "stopping",
            Goodbye::BadTicket => "bad_ticket",
            Goodbye::Removed => "removed",
        };
        self.goodbyes.get_or_create(&[("reason", reason)]).inc();
    }

    pub fn show(&self, gauges: Gauges) {
        self.links.get_or_create(&[("transport", "udp")]).set(gauges.udp_links as i64);
        self.links.get_or_create(&[("transport", "websocket")]).set(gauges.websocket_links as i64);
        self.tickets.set(gauges.tickets as i64);
        self.half_open.set(gauges.half_open as i64);
        self.waiting_messages.set(gauges.waiting_messages as i64);
    }
}
