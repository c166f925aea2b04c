//! A game that uses every way into and out of player data, and writes down each move of its gold in the ledger.

use pulsegate::prelude::*;

use crate::Setup;

pub const GOLD: &str = "gold";
pub const PRICE: u64 = 3;
pub const FEE: u64 = 1;
pub const NUGGET: u64 = 2;
pub const PRIZE: u64 = 5;
pub const ROUND_SECONDS: u32 = 6;

/// The lobby and the modes `pit`, which is dropped into, `duel`, which has the queue `ffa`, and `vault`, which lasts.
pub fn modes() -> Modes {
    pulsegate::modes::lobby().with_meta(shop).with::<Mine<0>>().with::<Mine<1>>().with::<Mine<2>>()
}

pub fn setup() -> Setup {
    Setup { tick_rate: 10, ..Setup::without_games(modes()) }
}

record! {
    pub struct Locker { pub bought: Vec<u32>, pub entries: u32, pub diary: String }
}

saved! {
    /// The loadout. It numbers its owner's entries.
    pub struct Lamp { pub entry: u32, pub colour: u32 }
    pub struct Receipts { heard: u32 }
}

row! {
    pub struct LampRow = "lamp" { entry: u32, colour: u32 }
}
row! {
    pub struct ReceiptsRow = "receipts" { heard: u32 }
}

message! {
    /// Pays in, once for each key, as a payment provider would.
    pub struct TopUp { pub key: u32, pub gold: u64 }
    pub struct Buy { pub number: u32 }
    pub struct Give { pub number: u32, pub to: AccountId, pub gold: u64 }
    pub struct WriteDiary { pub text: String }
    pub struct Crash {}
    pub struct Dig { pub number: u32 }
    #[derive(Default)]
    pub struct Colour { pub colour: u32 }
    struct Banked { who: AccountId, number: u32 }
}
command!(TopUp, USER, "top_up", u64);
command!(Buy, USER, "buy", u64);
command!(Give, USER, "give", ());
command!(WriteDiary, USER, "write_diary", ());
command!(Crash, USER, "crash", ());
command!(Dig, FIGHT, "dig", ());
effect!(Banked, "banked", u64);

fn shop(meta: &mut Meta) {
    meta.currency(GOLD).record::<Locker>("locker");
    meta.handle(|tx, me, TopUp { key, gold }| {
        let key = format!("top-up {key}");
        tx.once(&key, |tx| tx.wallet(me).earn(GOLD, gold, &key))
    });
    meta.handle(|tx, me, Buy { number }| {
        tx.get_mut::<Locker>(me)?.bought.push(number);
        tx.wallet(me).spend(GOLD, PRICE, &format!("buy {number}"))
    });
    meta.handle(|tx, me, Give { number, to, gold }| tx.wallet(me).pay(to, GOLD, gold, &format!("give {number}")));
    meta.handle(|tx, me, WriteDiary { text }| tx.get_mut::<Locker>(me).map(|locker| locker.diary = text));
    meta.handle(|tx, me, Crash {}| {
        tx.wallet(me).earn(GOLD, 1, "crash")?;
        // Unlike `panic!`, it prints nothing.
        std::panic::resume_unwind(Box::new("a bug"))
    });
    meta.on_effect(|tx, Banked { who, number }| tx.wallet(who).earn(GOLD, NUGGET, &format!("dig {number}")));
    meta.on_result(|tx, result| {
        let reason = format!("prize {}", result.area);
        result.players.iter().try_for_each(|player| tx.wallet(player.account).earn(GOLD, PRIZE, &reason).map(drop))
    });
}

pub type Pit = Mine<0>;

pub struct Mine<const KIND: usize>;

#[derive(Component)]
#[require(Receipts)]
pub struct Shaft {
    ends: bool,
}

impl<const KIND: usize> Mode for Mine<KIND> {
    const NAME: &str = ["pit", "duel", "vault"][KIND];
    const RULES: u32 = 1;
    const LIFETIME: Lifetime = [Lifetime::Match, Lifetime::Match, Lifetime::Persistent][KIND];
    type Data = ();
    type Setup = Shaft;

    fn load(_: &mut Loader) -> Option<()> {
        Some(())
    }

    fn maps(_: &()) -> Vec<MapOffer> {
        vec![MapOffer { name: "shaft".into(), title: "A shaft".into(), seats: 8, in_rotation: true }]
    }

    fn queues(_: &()) -> Vec<QueueOffer> {
        Vec::from_iter((KIND == 1).then(|| QueueOffer::teams(2..=4, 1).on("shaft").backfill()))
    }

    fn setup(_: &Arc<()>, _: &Spec) -> Option<Shaft> {
        Some(Shaft { ends: Self::LIFETIME == Lifetime::Match })
    }

    fn plugin(app: &mut App) {
        app.save::<Lamp>("lamp").replicate(|&Lamp { entry, colour }: &Lamp| LampRow { entry, colour });
        app.save::<Receipts>("receipts").replicate(|&Receipts { heard }: &Receipts| ReceiptsRow { heard });
        app.on_notice(expect_a_lamp).handle(dig).on_written(count_receipt).add_rules(Phase::Conclude, end_round);
    }

    fn meta(meta: &mut Meta) {
        meta.admit(|tx, me, Colour { colour }| {
            tx.wallet(me).spend(GOLD, FEE, "fee")?;
            let locker = tx.get_mut::<Locker>(me)?;
            locker.entries += 1;
            Ok(Lamp { entry: locker.entries, colour })
        });
    }
}

fn expect_a_lamp(In((_, notice)): In<(Entity, Notice)>, seats: Query<(&Seat, Has<Lamp>)>) {
    if let Notice::Seated(seat) | Notice::Backfilled(seat) = notice {
        let (seat, has_lamp) = seats.get(seat).expect("a seat");
        assert_eq!(has_lamp, !seat.is_bot());
    }
}

fn dig(In(request): In<Request<Dig>>, mut rooms: Query<&mut Room>, seats: Query<&Seat>) -> Result<(), Refusal> {
    let who = seats.get(request.seat).ok().and_then(Seat::account).expect("a person");
    rooms.get_mut(request.room).expect("a room").write(&Banked { who, number: request.command.number })
}

fn count_receipt(In(written): In<Written<Banked>>, mut rooms: Query<&mut Receipts>) {
    rooms.get_mut(written.room).expect("a room").heard += u32::from(written.reply.is_ok());
}

fn end_round(rooms: Query<(&mut Room, &Shaft, &Units)>, seats: Query<&Seat>) {
    for (mut room, shaft, units) in rooms {
        if shaft.ends && room.tick() >= room.ticks(ROUND_SECONDS) {
            let accounts = units.seats().filter_map(|seat| seats.get(seat).ok()?.account());
            let players = accounts.map(|account| Participant { account, ..Participant::default() }).collect();
            room.finish(MatchResult { players, ..MatchResult::default() });
            room.close();
        }
    }
}
