use pulsegate_base::http::HttpResponse;
use pulsegate_base::result::MatchResult;
use pulsegate_meta::{Cursor, Delivery, Endpoint, EventKind, HttpCall};
use pulsegate_wire::protocol::Refusal;

use crate::{Rig, code};

/// The endpoint `shop` is set, and a reply pays account 1 its status in coins, or 1 for none.
fn with_shop() -> Rig {
    let mut rig = Rig::new(2, |meta| {
        meta.on_reply("paid", |tx, (), answer| {
            tx.wallet(1).earn("coins", answer.map_or(1, |answer| answer.status.into()), "reply").map(drop)
        });
    });
    let headers = [("Authorization".into(), "Bearer key".into())].into();
    let shop = Endpoint { url: "https://shop.test/v1/?app=7".into(), headers, ..Endpoint::default() };
    rig.tx(|tx| tx.set_endpoint("shop", &shop, None, false));
    rig
}

fn due(rig: &mut Rig) -> Vec<Delivery> {
    rig.tx(|tx| tx.due_deliveries(&[]))
}

#[test]
fn the_feed_gives_each_event_once_and_in_order_at_any_page_size() {
    let mut rig = Rig::new(2, |meta| _ = meta.on_result(|tx, _| tx.wallet(1).earn("coins", 1, "match").map(drop)));
    for area in [9, 4] {
        rig.tx(|tx| tx.wallet(1).earn("coins", 5, "before").and(tx.wallet(2).earn("coins", 5, "gone")));
        let now = rig.now();
        rig.game.save_result(&mut rig.store, now, &MatchResult { area, ..MatchResult::default() }).unwrap();
    }
    rig.sql("DELETE FROM accounts WHERE id = 2");
    let all = ["wallet-1", "result-9", "wallet-3", "wallet-4", "result-4", "wallet-6", "deleted-2"];
    for (kinds, prefix) in [(EventKind::ALL, ""), (&[EventKind::Result], "result"), (&[EventKind::Wallet], "wallet")] {
        for count in [1, 2, 3, 1000] {
            let (mut after, mut more, mut ids) = (Cursor::default(), true, Vec::new());
            while more {
                let page = rig.tx(|tx| tx.feed(after, kinds, count));
                ids.extend(page.events.iter().map(|event| event["id"].clone()));
                (after, more) = (page.next, page.more);
            }
            assert_eq!(ids, Vec::from_iter(all.into_iter().filter(|id| id.starts_with(prefix))));
            assert!(rig.tx(|tx| tx.feed(after, EventKind::ALL, count)).events.is_empty());
        }
    }
    assert_eq!(code(rig.try_tx(|tx| tx.feed("3-7".to_owned().try_into()?, EventKind::ALL, 1))), "bad_cursor");
}

#[test]
fn a_call_stays_below_its_endpoint_and_is_not_made_if_its_transaction_is_undone() {
    let mut rig = with_shop();
    let get = |path: &str| HttpCall::new("GET", "shop", path);
    for call in [
        get("/../admin"),
        get("/%2e%2e/admin"),
        get("@other.test"),
        get("/a?b"),
        get("/a").header("x", "1\r\nhost: other.test"),
        get("/a").header("Host", "other.test"),
        HttpCall::new("CONNECT", "shop", ""),
    ] {
        assert_eq!(code(rig.try_tx(|tx| tx.call(call))), "malformed");
    }
    assert_eq!(code(rig.try_tx(|tx| tx.call(get("").body("text/plain", vec![0; 65_537])))), "too_big");
    assert_eq!(code(rig.try_tx(|tx| tx.call(get("").then("unknown", &())))), "not_found");
    assert_eq!(code(rig.try_tx(|tx| tx.call(HttpCall::new("GET", "unset", "")))), "unavailable");
    assert_eq!(code(rig.try_tx(|tx| tx.call(get("")).and(Err::<(), _>(Refusal::new("no", ""))))), "no");
    assert!(due(&mut rig).is_empty());

    rig.tx(|tx| tx.call(get("/check").query("name", "a&b=c é").header("authorization", "the game's")));
    let sent = due(&mut rig).pop().unwrap();
    assert_eq!(sent.url, "https://shop.test/v1/check?app=7&name=a%26b%3Dc%20%C3%A9");
    assert_eq!(sent.headers["authorization"], "Bearer key");
    rig.tx(|tx| (0..20).try_for_each(|_| tx.call(get(""))));
    assert_eq!(rig.tx(|tx| tx.due_deliveries(&[sent.id])).len(), 7);
}

#[test]
fn a_call_is_retried_ever_later_under_one_key_and_has_one_outcome() {
    let mut rig = with_shop();
    let call = || HttpCall::post("shop", "", &7).then("paid", &()).tries(3);
    rig.tx(|tx| tx.call(call()));
    let first = due(&mut rig).pop().unwrap();
    for (outcome, wait_s) in [(Err("no answer".into()), 1), (Ok(HttpResponse::new(429, "")), 2)] {
        rig.tx(|tx| tx.delivered(&first.id, outcome));
        rig.wait(wait_s - 1);
        assert!(due(&mut rig).is_empty());
        rig.wait(1);
        assert_eq!(due(&mut rig)[0].headers["idempotency-key"], first.headers["idempotency-key"]);
    }
    assert_eq!((rig.tx(|tx| tx.endpoints())[0].failures, rig.coins(1)), (2, 0));
    (0..2).for_each(|_| rig.tx(|tx| tx.delivered(&first.id, Ok(HttpResponse::new(503, "")))));
    assert_eq!((rig.coins(1), rig.count("calls")), (503, 0));

    rig.tx(|tx| tx.call(call()).and(tx.remove_endpoint("shop")));
    assert!(due(&mut rig).is_empty());
    assert_eq!((rig.coins(1), rig.count("calls")), (504, 0));
}
