//! A game of travellers who carry numbered coins: a persistent realm of zones, and a cave that is played in matches.
//!
//! Only the town mints coins and nothing destroys one, so [`audit`] finds any that a journey has lost or doubled.

use std::collections::BTreeMap;

use pulsegate::offline::{Library, Rerun};
use pulsegate::prelude::*;
use pulsegate_client::bot::Wish;
use pulsegate_shared::protocol::matches::Entered;
use pulsegate_shared::protocol::{AccountId, decode};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::TestServer;
use crate::simulator::{Activity, present};

pub const COINS_EACH: u32 = 3;
pub const CAVE_SECONDS: u32 = 4;

pub fn modes() -> Modes {
    pulsegate::modes::lobby().with::<Realm>().with::<Cave>()
}

pub type Realm = Land<true>;
pub type Cave = Land<false>;

#[derive(Component)]
#[require(Vault)]
pub struct Land<const LASTS: bool>(String);

saved! {
    /// On a seat, and what travels.
    pub struct Purse { pub coins: Vec<u32> }
    /// On the room: the coins of those who are not playing, and how many it has minted.
    struct Vault { kept: BTreeMap<AccountId, Vec<u32>>, minted: u32, arrivals: u32 }
}

impl Payload for Purse {
    const NAME: &str = "purse";
}

row! { pub struct PurseRow = "purse" { coins: u32 = Number(4), } }

message! {
    /// With `all`, everyone in the room goes.
    pub struct Go { pub to: Destination, pub all: bool }
    pub struct Arrived { pub from: String, pub turned_back: Option<Refusal> }
}
command!(Go, FIGHT, "go", Empty);
event!(Arrived, FIGHT, "arrived");

fn map(name: &str, seats: u32) -> MapOffer {
    MapOffer { name: name.into(), title: name.into(), seats, in_rotation: true }
}

impl<const LASTS: bool> Mode for Land<LASTS> {
    const NAME: &str = if LASTS { "realm" } else { "cave" };
    const RULES: u32 = 1;
    const LIFETIME: Lifetime = if LASTS { Lifetime::Persistent } else { Lifetime::Match };
    const STEADY: bool = true;
    const BRAINS: &[BrainKind] =
        &[BrainKind { name: "rover", make: |start| Ok(Box::new(Rover(ChaCha8Rng::seed_from_u64(start.seed)))) }];
    type Data = ();
    type Setup = Self;

    fn load(_: &mut Loader) -> Option<()> {
        Some(())
    }

    fn maps(_: &()) -> Vec<MapOffer> {
        LASTS.then(|| map("town", 8)).into_iter().collect()
    }

    fn inner_maps(_: &()) -> Vec<MapOffer> {
        vec![if LASTS { map("forest", 2) } else { map("depths", 3) }]
    }

    fn setup(_: &Arc<()>, spec: &Spec) -> Option<Self> {
        Some(Self(spec.map.clone()))
    }

    fn plugin(app: &mut App) {
        app.save::<Purse>("purse").save::<Vault>("vault").brief(|land: &Self| json!({ "land": land.0 }));
        app.replicate(|purse: &Purse| PurseRow { coins: purse.coins.len() as u32 });
        app.handle(go).on_notice(come_and_go).on_arrival(arrive);
        if !LASTS {
            app.add_rules(Phase::Conclude, collapse);
        }
    }
}

fn go(
    In(Request { room, seat, command }): In<Request<Go>>,
    mut rooms: Query<&mut Room>,
    mut people: RoomQuery<(Entity, &Seat, &mut Purse)>,
) -> Result<Empty, Refusal> {
    let mut room = rooms.get_mut(room).unwrap();
    let goes = |entity: &Entity| command.all || *entity == seat;
    let party = people.read(&room).filter(|(entity, ..)| goes(entity)).map(|(_, seat, purse)| (seat, purse));
    room.travel_together(party, command.to.clone())?;
    people.of(&room).filter(|(entity, ..)| goes(entity)).for_each(|(.., mut purse)| purse.coins.clear());
    Ok(Empty {})
}

fn come_and_go(
    In((room, notice)): In<(Entity, Notice)>,
    mut rooms: Query<(&mut Room, &mut Vault)>,
    mut seats: Query<(&Seat, Option<&mut Purse>)>,
    mut commands: Commands,
) {
    let (Notice::Seated(entity) | Notice::Leaving(entity)) = notice else { return };
    let ((mut room, mut vault), (seat, purse)) = (rooms.get_mut(room).unwrap(), seats.get_mut(entity).unwrap());
    let account = seat.account().unwrap();
    match purse {
        None => {
            let is_new = room.spec().map == "town" && !vault.kept.contains_key(&account);
            let mut coins = vault.kept.insert(account, Vec::new()).unwrap_or_default();
            if is_new {
                coins.extend(vault.minted..vault.minted + COINS_EACH);
                vault.minted += COINS_EACH;
            }
            commands.entity(entity).insert(Purse { coins });
        }
        Some(mut purse) => {
            if room.spec().mode == Realm::NAME
                || room.travel(seat, Destination::shared("realm", "town"), &*purse).is_err()
            {
                vault.kept.entry(account).or_default().append(&mut purse.coins);
            }
        }
    }
}

fn arrive(
    In(arrival): In<Arrival<Purse>>,
    mut rooms: Query<(&mut Room, &mut Vault)>,
    mut seats: Query<(&Seat, &mut Purse)>,
) {
    let ((mut room, mut vault), (seat, mut purse)) =
        (rooms.get_mut(arrival.room).unwrap(), seats.get_mut(arrival.seat).unwrap());
    purse.coins.extend(arrival.payload.coins);
    vault.arrivals += 1;
    room.tell(seat, &Arrived { from: arrival.from_map, turned_back: arrival.turned_back });
}

fn collapse(rooms: Query<&mut Room>) {
    for mut room in rooms.into_iter().filter(|room| room.tick() >= room.ticks(CAVE_SECONDS)) {
        room.finish(MatchResult::default());
        room.close();
    }
}

/// Sets out about once a second, also for places that are full or do not exist.
struct Rover(ChaCha8Rng);

impl Brain for Rover {
    fn think(&mut self, frame: &Frame) -> u32 {
        self.0.set_stream(frame.tick.into());
        0
    }

    fn orders(&mut self) -> Vec<Order> {
        let to = match self.0.random_range(0..50) {
            0 => Destination::shared("realm", "town"),
            1 => Destination::shared("realm", "forest"),
            2 => Destination::shared("cave", "depths"),
            3 => Destination::instance("cave", "depths"),
            4 => Destination::shared("realm", "moon"),
            _ => return Vec::new(),
        };
        vec![Order::new(&Go { to, all: self.0.random_ratio(1, 3) })]
    }
}

/// For the simulator.
pub const ROVERS: Activity = Activity {
    name: "travel",
    modes,
    shorten: |_| {},
    begin: |server| (0..5).for_each(|_| _ = server.bot(Wish { mode: "realm".into(), map: None })),
    meddle: |_| {},
    trouble_seconds: 40,
    check: |server| {
        // The bots must find their way again, whatever has happened to them.
        let entries = |server: &TestServer| Vec::from_iter(present(server).map(|it| it.events::<Entered>().len()));
        let before = entries(server);
        server.run_until("everyone to travel on", 90, |server| {
            entries(server).iter().zip(&before).all(|(now, was)| now > was)
        });
        server.players.iter_mut().for_each(|player| player.bot = None);
        server.run_seconds(15);
        let audit = audit(server);
        audit.assert_conserved();
        assert!(audit.arrivals > 0);
        server.run_until("everyone to be back", 30, |server| present(server).all(|it| it.session().is_online()));
    },
};

/// Where the coins are.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Audit {
    pub minted: usize,
    pub in_rooms: Vec<u32>,
    pub in_lobby: Vec<u32>,
    /// In the persistent rooms.
    pub arrivals: u32,
}

impl Audit {
    #[track_caller]
    pub fn assert_conserved(&self) {
        let mut coins = [&self.in_rooms[..], &self.in_lobby].concat();
        coins.sort_unstable();
        assert!(coins.into_iter().eq(0..self.minted as u32), "coins are lost or doubled: {self:?}");
    }
}

/// Counts in the journal after a stop, and starts the server again. Nothing may be between two areas.
pub fn audit(server: &mut TestServer) -> Audit {
    server.stop().expect("a clean stop");
    let (journal, mut rerun, mut audit) = (server.journal(), Rerun::new(&server.setup.modes), Audit::default());
    let mut library = Library::new(&server.setup.modes, journal.data);
    for span in journal.live.values().map(|history| history.last().expect("a span")) {
        let checkpoint = &span.checkpoint;
        rerun.load(checkpoint, &library.data(checkpoint).expect("its data")).expect("its state");
        rerun.run(span, u32::MAX).expect("a frozen room's ticks");
        for (name, fields) in rerun.shard.show(checkpoint.area).expect("loaded").into_values().flatten() {
            match name {
                "purse" => audit.in_rooms.extend(read::<Purse>(&fields).coins),
                "vault" => {
                    let vault: Vault = read(&fields);
                    audit.in_rooms.extend(vault.kept.into_values().flatten());
                    audit.minted += vault.minted as usize;
                    audit.arrivals += vault.arrivals;
                }
                "lobby.parcel" => {
                    let payload: Vec<u8> = read(&fields["parcel"]["payload"]);
                    audit.in_lobby.extend(decode::<Purse>(&payload).expect("a purse").coins);
                }
                _ => {}
            }
        }
    }
    server.restart();
    audit
}

fn read<T: serde::de::DeserializeOwned>(fields: &serde_json::Value) -> T {
    T::deserialize(fields).expect("as it was saved")
}
