use pulsegate_base::clock::DAY_S;
use pulsegate_meta::Mail;
use pulsegate_meta::limits::BALANCE_MAX;
use pulsegate_wire::protocol::inbox::{ClaimGift, DeleteNotice, GetInbox, InboxChanged, ReadInbox};
use pulsegate_wire::protocol::{Envelope, decode};

use crate::{Rig, code};

#[test]
fn a_gift_is_claimed_once_whole_and_only_by_its_owner() {
    let mut rig = Rig::new(2, |meta| {
        meta.currency("keys");
        meta.on_gift("chest", |tx, me, price: u64| tx.wallet(me).spend("keys", price, "chest").map(drop));
    });
    let notice = rig.tx(|tx| tx.notify(1, Mail::new("Welcome").currency("coins", 30).item("chest", "A chest", &1)));
    let told = rig.game.take_outbox().events.pop().unwrap();
    let changed = InboxChanged { waiting: 1, arrived: Some("Welcome".into()) };
    assert_eq!((told.0, decode::<Envelope<InboxChanged>>(&told.1).unwrap().message), (1, changed));

    assert_eq!(code(rig.request(2, ClaimGift { notice })), "not_found");
    assert_eq!(code(rig.request(2, DeleteNotice { notice })), "not_found");
    assert_eq!(code(rig.request(1, DeleteNotice { notice })), "unclaimed");
    assert_eq!((code(rig.request(1, ClaimGift { notice })), rig.coins(1)), ("not_enough".into(), 0));
    rig.request(1, ReadInbox { through: notice }).unwrap();
    assert_eq!(rig.request(1, GetInbox::default()).unwrap().waiting, 1);

    rig.tx(|tx| tx.wallet(1).earn("keys", 5, "found"));
    assert_eq!(rig.request(1, ClaimGift { notice }).unwrap().items, ["A chest"]);
    assert_eq!((code(rig.request(1, ClaimGift { notice })), rig.coins(1)), ("already_claimed".into(), 30));
    assert_eq!(rig.request(1, GetInbox::default()).unwrap().waiting, 0);
    assert_eq!(rig.tx(|tx| tx.export(1))["inbox"][0]["claimed"], true);
    rig.sql("DELETE FROM accounts WHERE id = 1");
    assert_eq!(rig.count("notices"), 0);
}

#[test]
fn a_full_inbox_gives_up_old_news_and_never_a_gift() {
    let mut rig = Rig::new(1, |_| {});
    let gift = || Mail::new("Gift").currency("coins", 1);
    rig.tx(|tx| (0..300).try_for_each(|at| tx.notify(1, if at < 199 { gift() } else { Mail::new("News") }).map(drop)));
    rig.tx(|tx| tx.notify(1, gift()));
    assert_eq!(code(rig.try_tx(|tx| tx.notify(1, gift()))), "full");
    let (mut before, mut more) = (None, true);
    while more {
        let page = rig.request(1, GetInbox { before }).unwrap();
        (before, more) = (page.notices.last().map(|last| last.id), page.more);
        page.notices.iter().for_each(|it| _ = rig.request(1, ClaimGift { notice: it.id }).unwrap());
    }
    assert_eq!(rig.coins(1), 200);

    for (to, mail, refusal) in [
        (2, gift(), "not_found"),
        (1, gift().currency("gems", 1), "not_found"),
        (1, gift().item("skin", "", &1), "not_found"),
        (1, gift().currency("coins", BALANCE_MAX), "too_big"),
        (1, gift().item("skin", "x".repeat(5000), &1), "too_big"),
        (1, gift().text("x".repeat(2001)), "malformed"),
        (1, Mail::new(""), "malformed"),
    ] {
        assert_eq!(code(rig.try_tx(|tx| tx.notify(to, mail))), refusal);
    }
}

#[test]
fn a_notice_expires_by_running_time_alone() {
    let mut rig = Rig::new(1, |_| {});
    let notice = rig.tx(|tx| tx.notify(1, Mail::new("Soon gone").currency("coins", 1).lasts(60)));
    rig.restart(0, 365 * DAY_S);
    rig.run(59);
    assert_eq!(rig.request(1, GetInbox::default()).unwrap().waiting, 1);
    rig.wait(1);
    assert_eq!(code(rig.request(1, ClaimGift { notice })), "not_found");
    rig.chores(1);
    assert_eq!(rig.count("notices"), 0);
}
