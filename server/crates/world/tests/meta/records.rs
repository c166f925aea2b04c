//! Records: their limits, who sees them, and what other builds make of them.

use pulsegate::prelude::*;
use pulsegate_wire::protocol::player_data::{GetRecords, RecordChanged};

use crate::{GOLD, Locker, code, item, scenario};

record! {
    struct First { hp: u32 }
    struct Wider { hp: u32, mana: Mana }
    struct Renamed { health: u32 }
    struct Odds { chance: f32, deep: serde_json::Value }
}

message! {
    struct Mana(u32);
}

impl Default for Mana {
    fn default() -> Self {
        Self(7)
    }
}

fn build(plugin: fn(&mut Meta)) -> Modes {
    Modes::default().with_meta(plugin)
}

fn first() -> Modes {
    build(|meta| _ = meta.record::<First>("hero"))
}

fn wider() -> Modes {
    build(|meta| _ = meta.record::<Wider>("hero"))
}

fn renamed() -> Modes {
    build(|meta| {
        meta.record::<Renamed>("hero").step(|json| json["health"] = json["hp"].take()).step(|json| {
            json["health"] = json!(json["health"].as_u64().unwrap() * 10);
        });
    })
}

#[test]
fn a_new_field_gets_its_default_and_an_older_build_keeps_it() {
    let mut meta = MetaScenario::new(&first());
    meta.set(0, First { hp: 1 });
    let mut meta = meta.upgrade(&wider());
    assert_eq!(meta.get::<Wider>(0), Wider { hp: 1, mana: Mana(7) });
    meta.set(0, Wider { hp: 2, mana: Mana(9) });
    let mut meta = meta.upgrade(&first());
    meta.set(0, First { hp: 3 });
    let mut meta = meta.upgrade(&build(|_| {}));
    assert_eq!(meta.transact(|tx| tx.records_json(1)).unwrap()["hero"], json!({ "hp": 3, "mana": 9 }));
    assert_eq!(meta.upgrade(&wider()).get::<Wider>(0), Wider { hp: 3, mana: Mana(9) });
}

#[test]
fn each_step_is_taken_once_and_an_older_build_leaves_the_record_alone() {
    let mut meta = MetaScenario::new(&first());
    meta.set(0, First { hp: 4 });
    let mut meta = meta.upgrade(&renamed());
    meta.transact(|tx| tx.get_mut::<Renamed>(1).map(|hero| hero.health += 1)).unwrap();
    assert_eq!([0, 0, 1].map(|player| meta.get::<Renamed>(player).health), [41, 41, 0]);
    let mut meta = meta.upgrade(&first());
    assert_eq!(code(meta.transact(|tx| tx.get_mut::<First>(1).map(|hero| hero.hp = 0))), "unavailable");
    assert_eq!(code(meta.request(0, &GetRecords { names: Some(vec!["hero".into()]) })), "unavailable");
    assert!(meta.request(0, &GetRecords { names: None }).unwrap().records.is_empty());
    assert_eq!(meta.upgrade(&renamed()).get::<Renamed>(0).health, 41);
}

#[test]
fn a_record_that_is_too_big_too_deep_or_unreadable_is_not_written() {
    let mut meta = scenario(|meta| _ = meta.record::<Odds>("odds"));
    let deep = (0..10).fold(json!(1), |inner, _| json!([inner]));
    let big = json!("x".repeat(64 * 1024));
    for (chance, deep, expected) in [(0.0, deep, "too_big"), (0.0, big, "too_big"), (f32::NAN, json!(1), "failed")] {
        let outcome = meta.transact(|tx| {
            tx.wallet(1).earn(GOLD, 1, "")?;
            tx.get_mut(1).map(|odds| *odds = Odds { chance, deep })
        });
        assert_eq!((code(outcome), meta.get(0), meta.balance(0, GOLD)), (expected.into(), Odds::default(), 0));
    }
}

#[test]
fn hidden_and_shared_records_reach_no_client() {
    let mut meta = scenario(|meta| {
        meta.record::<First>("secret").hidden();
        meta.shared::<Renamed>("boss");
    });
    meta.set(0, First { hp: 1 });
    meta.transact(|tx| {
        ["b", "a", "c"].into_iter().try_for_each(|key| tx.shared_mut::<Renamed>(key).map(|it| it.health = 5))
    })
    .unwrap();
    meta.transact(|tx| tx.remove_shared::<Renamed>("b")).unwrap();
    assert_eq!(meta.transact(|tx| tx.shared_keys::<Renamed>("", 9)).unwrap(), ["a", "c"]);
    assert_eq!(
        meta.transact(|tx| Ok([tx.shared::<Renamed>("a")?.health, tx.shared::<Renamed>("b")?.health])),
        Ok([5, 0])
    );
    assert_eq!(json!(meta.request(0, &GetRecords::default()).unwrap().records), json!({ "locker": { "owned": [] } }));
    assert_eq!(code(meta.request(0, &GetRecords { names: Some(vec!["secret".into()]) })), "not_found");
    assert!(meta.events::<RecordChanged>(0).is_empty());
}

#[test]
fn json_is_checked_against_its_type() {
    let mut meta = scenario(|_| {});
    let mut set = |name, json| meta.transact(|tx| tx.set_record_json(1, name, json));
    assert_eq!(set("locker", json!({ "owned": ["hat"] })), Ok(()));
    assert_eq!(code(set("locker", json!({ "owned": 3 }))), "malformed");
    assert_eq!(code(set("locker", json!({ "onwed": [] }))), "malformed");
    assert_eq!(code(set("lock", json!({}))), "not_found");
    assert_eq!(meta.get::<Locker>(0).owned.len(), 1);
}

#[test]
fn a_deleted_account_leaves_no_row_behind() {
    use pulsegate_store::store::Sql;
    let mut meta = scenario(|_| {});
    meta.give(0, GOLD, 50).request(0, &item("hat")).unwrap();
    meta.transact(|tx| tx.unlock_hero(1, 5)).unwrap();
    let rows = |meta: &mut MetaScenario| {
        ["records", "wallets", "ledger", "requests", "unlocked_heroes"].map(|table| {
            let sql = format!("SELECT count(*) FROM {table}");
            meta.run(|_, store, _| store.with_db(|db| db.value::<u32>(&sql, []))).unwrap()
        })
    };
    assert_eq!((rows(&mut meta), rows(meta.delete_account(0))), ([1, 1, 2, 1, 1], [0; 5]));
    assert_eq!(code(meta.transact(|tx| tx.get::<Locker>(1))), "not_found");
}
