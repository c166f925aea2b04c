//! The lobby's calls as checkpoints of format 1 hold them, when they were the variants of one enum.

use pulsegate::call::encode_call;
use pulsegate::prelude::*;
use pulsegate_store::store::Sql;
use pulsegate_store::store::calls::{Change, GuildChange, SocialChange};
use pulsegate_wire::protocol::encode;

use crate::scenario;

#[test]
fn every_question_of_format_1_is_answered() {
    let mut meta = scenario(|_| {});
    let guild = json!({ "guild": { "change": { "create": "Diggers" }, "members_max": 5 } });
    let questions = [
        (json!({ "change": { "by": 1, "change": guild } }), true),
        (json!({ "change": { "by": 1, "change": { "contact": { "other": 2, "change": "befriend" } } } }), true),
        (json!({ "set_awards": { "win": 3, "draw": 2, "loss": 1, "unrated_percent": 50 } }), true),
        (json!({ "profile": { "account": 1 } }), false),
        (json!({ "deleted": { "accounts": [99] } }), false),
        (json!({ "history": { "account": 1, "before": null } }), false),
        (json!({ "leaderboard": { "mode": null, "asker": 1, "around": false } }), false),
        (json!({ "guilds": { "search": "" } }), false),
        (json!({ "guild": { "guild": 1 } }), false),
        (json!({ "dossiers": [[1, { "profile": true, "contacts": true, "guild": true, "result": null }]] }), false),
        (json!({ "find": { "name": "nobody" } }), false),
    ];
    let codes = (0..).zip(questions).filter_map(|(sequence, (question, writes))| {
        let asked = encode(&json!({ "question": question, "context": null }));
        let reply = meta.run(|game, store, now| game.answer(store, now, (0, sequence), &asked, writes)).unwrap();
        reply.err().map(|refusal| (sequence, refusal.code))
    });
    assert_eq!(Vec::from_iter(codes), [(10, "not_found".into())]);
    let guilds = meta.run(|_, store, _| store.with_db(|db| db.value::<u32>("SELECT count(*) FROM guilds", [])));
    assert_eq!(guilds, Ok(1));
}

/// The store knows a write that comes again by a hash of these bytes.
#[test]
fn a_change_is_encoded_as_it_was() {
    let change = Change { by: 7, change: SocialChange::Guild { change: GuildChange::Leave, members_max: 5 } };
    let expected = b"\x82\xa8question\x81\xa6change\x82\xa2by\x07\xa6change\x81\xa5guild\x82\xa6change\xa5leave\
                     \xabmembers_max\x05\xa7context\xc0";
    assert_eq!(encode_call(&change, &()), expected);
}
