//! Into and out of rooms: loadouts, writes and rewards.

use pulsegate::call::encode_call;
use pulsegate::meta::{FromRoom, RoomInfo};
use pulsegate::prelude::*;

use crate::{GOLD, Locker, code, item, shop};

const FEE: u64 = 10;

/// Costs a fee to enter. Players bank what they dig, and finishing pays each of them 1.
struct Mine;

#[derive(Component)]
struct Shaft;

saved! {
    struct Tool { name: String }
    struct Receipts { balances: Vec<Option<u64>>, seated_with: String }
}

message! {
    #[derive(Default)]
    struct Bring { tool: String }
    struct Dig { gold: u64 }
    struct Banked { who: AccountId, gold: u64 }
}
command!(Dig, FIGHT, "dig", Empty);
effect!(Banked, "banked", u64);

impl Mode for Mine {
    const NAME: &str = "mine";
    const RULES: u32 = 1;
    const DATA: Brought = &[("fees.toml", b"entry = 10")];
    type Data = ();
    type Setup = Shaft;

    fn load(_: &mut Loader) -> Option<()> {
        Some(())
    }

    fn maps(_: &()) -> Vec<MapOffer> {
        vec![MapOffer { name: "shaft".into(), title: "A shaft".into(), seats: 4, in_rotation: true }]
    }

    fn setup(_: &Arc<()>, _: &Spec) -> Option<Shaft> {
        Some(Shaft)
    }

    fn plugin(app: &mut App) {
        app.save::<Tool>("tool").save::<Receipts>("receipts").on_notice(greet).handle(dig).on_written(note_receipt);
    }

    fn meta(meta: &mut Meta) {
        meta.table::<Fees>("mine/fees.toml").admit(admit);
        meta.on_effect(|tx, Banked { who, gold }| tx.wallet(who).earn(GOLD, gold, "dug"));
        meta.on_result(|tx, result| {
            tx.wallet(result.players[0].account).earn(GOLD, 1000, "undone")?;
            panic!("a bug")
        });
        meta.on_result(|tx, result| {
            result.players.iter().try_for_each(|player| tx.wallet(player.account).earn(GOLD, 1, "won").map(drop))
        });
    }
}

table! {
    struct Fees { entry: u32 }
}

fn admit(tx: &mut Tx, me: AccountId, Bring { tool }: Bring) -> Result<Tool, Refusal> {
    let fee = tx.data::<Fees>().entry;
    tx.wallet(me).spend(GOLD, fee.into(), "entry")?;
    match tool.is_empty() || tx.get::<Locker>(me)?.owned.contains(&tool) {
        true => Ok(Tool { name: tool }),
        false => Err(Refusal::new("not_owned", "That is not yours.")),
    }
}

fn greet(In((_, notice)): In<(Entity, Notice)>, tools: Query<&Tool>, mut commands: Commands) {
    if let Notice::Seated(seat) = notice {
        let seated_with = tools.get(seat).map_or("nothing".into(), |tool| tool.name.clone());
        commands.entity(seat).insert(Receipts { seated_with, ..Receipts::default() });
    }
}

fn dig(In(request): In<Request<Dig>>, mut rooms: Query<&mut Room>, seats: Query<&Seat>) -> Result<Empty, Refusal> {
    let (mut room, who) = (rooms.get_mut(request.room).unwrap(), seats.get(request.seat).unwrap().account().unwrap());
    match request.command.gold {
        0 => room.finish(MatchResult::default()),
        gold => room.write(&Banked { who, gold })?,
    }
    Ok(Empty {})
}

fn note_receipt(In(written): In<Written<Banked>>, rooms: Query<&Units>, mut receipts: Query<&mut Receipts>) {
    let seat = rooms.get(written.room).unwrap().seat_of(written.effect.who).unwrap();
    receipts.get_mut(seat).unwrap().balances.push(written.reply.ok());
}

fn modes() -> Modes {
    Modes::default().with_meta(shop).with::<Mine>()
}

/// Player 0 has 20 gold and brings a pick. Their hat stays at home.
fn miners() -> MetaScenario {
    let mut meta = MetaScenario::new(&modes());
    meta.give(0, GOLD, 80);
    ["pick", "hat"].iter().for_each(|name| _ = meta.request(0, &item(name)).unwrap());
    meta.choose(0, "mine", &Bring { tool: "pick".into() }).unwrap();
    meta
}

fn receipts(game: &Game, player: u32) -> &Receipts {
    game.get(game.seat(player)).unwrap()
}

#[test]
fn a_choice_is_tried_out_for_nothing_and_kept_only_if_it_would_do() {
    let mut meta = miners();
    assert_eq!(code(meta.choose(0, "mine", &Bring { tool: "drill".into() })), "not_owned");
    assert_eq!([code(meta.choose(0, "mine", &5)), code(meta.choose(0, "moat", &5))], ["malformed", "not_found"]);
    assert_eq!(meta.balance(0, GOLD), 2 * FEE);
    meta.files(|files| files.insert("mine/fees.toml", "entry = 3"));
    assert_eq!((meta.admit::<Tool>(0, "mine").unwrap().name, meta.balance(0, GOLD)), ("pick".into(), 17));
    // A data folder from before the table has the built-in one.
    meta.files(|files| _ = files.remove("mine/fees.toml")).admit::<Tool>(0, "mine").unwrap();
    assert_eq!(meta.balance(0, GOLD), 7);
}

#[test]
fn those_who_drop_in_are_seated_with_their_loadouts_or_sent_away() {
    let mut game = Scenario::new(&modes(), "mine").players(2).start_with(miners());
    assert_eq!(receipts(&game, 0).seated_with, "pick");
    assert_eq!(game.refusal(1), Some("That takes 10 gold, and you have 0."));
    assert!(!game.get::<Seat>(game.seat(0)).unwrap().away);
    game.run_ticks(1).meta().give(1, GOLD, FEE);
    game.join(1).run_ticks(2);
    assert_eq!(receipts(&game, 1).seated_with, "");
    assert_eq!([0, 1].map(|player| game.meta().balance(player, GOLD)), [FEE, 0]);
    game.check();
}

#[test]
fn a_room_whose_only_newcomer_is_refused_closes() {
    let mut game = Scenario::new(&modes(), "mine").players(1).start();
    assert!(game.refusal(0).is_some());
    game.run_until(3, Game::is_closed);
}

#[test]
fn a_lineup_has_its_loadouts_in_the_first_tick_and_the_replay_has_no_more_of_the_records() {
    let mut game = Scenario::new(&modes(), "mine").player(0, None).slot(Slot::bot(1)).start_with(miners());
    assert_eq!((game.tick(), &*receipts(&game, 0).seated_with), (1, "pick"));
    let recorded = game.replay().spans[0].checkpoint.spec.loadouts[&1].escape_ascii().to_string();
    assert!(recorded.contains("pick") && !recorded.contains("hat"), "{recorded}");
    game.check();
}

#[test]
fn a_room_hears_what_came_of_its_writes_and_its_result_pays_despite_another_hook_s_bug() {
    let mut game = Scenario::new(&modes(), "mine").player(0, None).start_with(miners());
    [5, u64::MAX, 2, 0].iter().for_each(|gold| _ = game.request(0, &Dig { gold: *gold }).unwrap());
    assert_eq!(receipts(&game, 0).balances, [Some(15), None, Some(17)]);
    assert_eq!([game.meta().balance(0, GOLD), game.meta().balance(0, GOLD)], [18, 18]);
    game.check();
    let mut next = Scenario::new(&modes(), "mine").player(0, None).start_with(game.into_meta());
    [5, 0].iter().for_each(|gold| _ = next.request(0, &Dig { gold: *gold }).unwrap());
    assert_eq!(next.meta().balance(0, GOLD), 14);
}

#[test]
fn a_result_pays_only_under_its_own_mode_and_skips_the_deleted() {
    let mut meta = MetaScenario::new(&modes());
    let players =
        vec![Participant { account: 2, ..Default::default() }, Participant { account: 1, ..Default::default() }];
    let result = |mode: &str| MatchResult { mode: mode.into(), players: players.clone(), ..Default::default() };
    meta.delete_account(1).finish(&result("other")).finish(&result("mine"));
    assert_eq!(meta.balance(0, GOLD), 1);
}

#[test]
fn a_write_that_comes_again_changes_nothing_however_late() {
    let mut meta = MetaScenario::new(&modes());
    let call = encode_call(&Banked { who: 1, gold: 1 }, &RoomInfo::default());
    let mut write = |sequence, settled| {
        let write = FromRoom { call: call.clone().into(), settled };
        meta.run(|game, store, now| game.take_write(store, now, (7, sequence), &write)).unwrap().map(|reply| reply[0])
    };
    assert_eq!([write(2, 1), write(1, 1), write(2, 1), write(3, 3)], [Ok(1), Ok(2), Ok(1), Ok(3)]);
    assert_eq!(code(write(1, 1)), "outcome_unknown");
    assert_eq!(meta.effect("mine", &Banked { who: 1, gold: 1 }), Ok(4));
}

#[test]
fn the_id_of_a_room_that_has_written_is_used_up_even_without_a_result() {
    let call = encode_call(&Banked { who: 1, gold: 1 }, &RoomInfo::default()).into();
    MetaScenario::new(&modes()).run(|game, store, now| {
        game.take_write(store, now, (7, 1), &FromRoom { call, settled: 1 }).unwrap().unwrap();
        assert_eq!(store.last_area(), Ok(7));
    });
}
