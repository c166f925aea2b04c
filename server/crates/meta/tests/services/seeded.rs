//! A provider's webhooks come in, and the feed and a game's calls go out, through kills, losses and late answers.

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use pulsegate_base::http::{HttpRequest, HttpResponse, sign, verify};
use pulsegate_meta::{Delivery, DeliveryId, Endpoint, EventKind, HttpCall, Meta, Tx};
use pulsegate_store::store::StoreError;
use pulsegate_wire::protocol::Refusal;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::Rig;

const PAYMENTS: u64 = 60;
const SECRET: &str = "the provider's secret";

/// Payment `n` gives account 1 `n` coins. The studio is told of it, and its answer gives account 2 as many.
fn game(meta: &mut Meta) {
    meta.route("pay", |tx, request| {
        verify(tx.secret("provider")?.as_bytes(), &request.body, request.header("signature")?)?;
        let coins: u64 = request.json()?;
        tx.once(request.idempotency_key()?, |tx| {
            tx.call(HttpCall::post("studio", "/paid", &coins).then("noted", &coins).tries(u16::MAX))?;
            tx.wallet(1).earn("coins", coins, "paid")
        })?;
        Ok(HttpResponse::new(200, ""))
    });
    meta.on_reply("noted", |tx, coins, _| tx.wallet(2).earn("coins", coins, "noted").map(drop));
}

/// It acts on each `webhook-id` once, and knows nothing else of repeats.
#[derive(Default)]
struct Studio {
    secret: Vec<u8>,
    bodies: BTreeMap<String, Vec<u8>>,
    events: Vec<Value>,
    told: Vec<u64>,
    repeats: u32,
}

impl Studio {
    fn receive(&mut self, Delivery { url, headers, body, .. }: &Delivery) {
        let [id, time, signature] = ["id", "timestamp", "signature"].map(|name| &headers[&format!("webhook-{name}")]);
        verify(&self.secret, &[format!("{id}.{time}.").as_bytes(), body].concat(), &signature["v1,".len()..]).unwrap();
        if let Some(first) = self.bodies.insert(id.clone(), body.clone()) {
            assert_eq!(first, *body, "a repeat differs");
            self.repeats += 1;
        } else if url.ends_with("/paid") {
            self.told.push(serde_json::from_slice(body).unwrap());
        } else {
            self.events.extend(serde_json::from_slice::<Value>(body).unwrap()["events"].as_array().unwrap().clone());
        }
    }
}

struct Run {
    rig: Rig,
    random: ChaCha8Rng,
    /// Of anything going wrong.
    chance: f64,
    studio: Studio,
    unconfirmed: BTreeSet<u64>,
    /// In the server's memory.
    in_flight: Vec<DeliveryId>,
    /// On their way, each with whether the process that has sent it still waits.
    network: Vec<(Delivery, bool)>,
    kills: u32,
}

impl Run {
    fn goes_wrong(&mut self) -> bool {
        self.random.random_bool(self.chance)
    }

    /// `None` if the server is killed before the commit, or between that and whatever was to follow.
    fn transact<T>(&mut self, work: impl FnOnce(&mut Tx) -> Result<T, Refusal>) -> Option<T> {
        let (before_commit, after_commit, now) = (self.goes_wrong(), self.goes_wrong(), self.rig.now());
        let outcome = self.rig.store.transaction(|store| {
            let value = self.rig.game.transact(store, now, work)?.unwrap();
            if before_commit { Err(StoreError::Failed("killed".into())) } else { Ok(value) }
        });
        if before_commit || after_commit {
            self.kills += 1;
            self.in_flight.clear();
            self.network.iter_mut().for_each(|(_, is_awaited)| *is_awaited = false);
            self.rig.restart(self.random.random_range(0..5), 0);
        }
        outcome.ok().filter(|_| !after_commit)
    }

    fn pay(&mut self, coins: u64) {
        let body = coins.to_string();
        let request = HttpRequest::post("pay", body.clone()).with_header("Idempotency-Key", &body);
        let request = request.with_header("Signature", &sign(SECRET.as_bytes(), body.as_bytes()));
        if self.transact(|tx| tx.serve(&request)).is_some() && !self.goes_wrong() {
            self.unconfirmed.remove(&coins);
        }
    }

    fn send(&mut self) {
        let in_flight = self.in_flight.clone();
        for delivery in self.transact(|tx| tx.due_deliveries(&in_flight)).unwrap_or_default() {
            self.in_flight.push(delivery.id.clone());
            self.network.push((delivery, true));
        }
    }

    fn arrive(&mut self, at: usize) {
        let (delivery, is_awaited) = self.network.swap_remove(at);
        let outcome = if self.goes_wrong() {
            Ok(HttpResponse::new(500, ""))
        } else if self.goes_wrong() {
            // The server gives up on it, and it arrives some time later.
            self.network.push((delivery.clone(), false));
            Err("timeout".into())
        } else {
            self.studio.receive(&delivery);
            if self.goes_wrong() { Err("the answer is lost".into()) } else { Ok(HttpResponse::new(204, "")) }
        };
        if is_awaited {
            self.in_flight.retain(|id| *id != delivery.id);
            self.transact(|tx| tx.delivered(&delivery.id, outcome));
        }
    }

    fn step(&mut self) {
        match self.random.random_range(0..8) {
            // The provider also repeats what has been confirmed.
            0 => {
                let any = self.random.random_range(1..=PAYMENTS);
                self.pay(self.unconfirmed.range(any..).next().copied().unwrap_or(any));
            }
            1 | 2 => self.send(),
            3 => self.rig.wait(self.random.random_range(0..60)),
            _ if self.network.is_empty() => {}
            _ => {
                let at = self.random.random_range(0..self.network.len());
                self.arrive(at);
            }
        }
    }
}

#[test]
fn each_webhook_counts_once_through_kills_and_retries() {
    for seed in 0..20 {
        let mut rig = Rig::new(2, game);
        let endpoint =
            Endpoint { url: "https://studio.test".into(), events: EventKind::ALL.into(), ..Endpoint::default() };
        let secret =
            rig.tx(|tx| tx.set_secret("provider", SECRET).and(tx.set_endpoint("studio", &endpoint, None, false)));
        let studio =
            Studio { secret: BASE64_STANDARD.decode(&secret.unwrap()["whsec_".len()..]).unwrap(), ..Studio::default() };
        let (random, unconfirmed) = (ChaCha8Rng::seed_from_u64(seed), (1..=PAYMENTS).collect());
        let mut run = Run {
            rig,
            random,
            chance: 0.15,
            studio,
            unconfirmed,
            in_flight: Vec::new(),
            network: Vec::new(),
            kills: 0,
        };
        (0..600).for_each(|_| run.step());
        run.chance = 0.0;
        run.unconfirmed.clone().into_iter().for_each(|coins| run.pay(coins));
        run.rig.wait(600);
        (0..600).for_each(|_| run.step());

        let Run { mut rig, studio: Studio { events, mut told, repeats, .. }, kills, .. } = run;
        assert!(kills > 20 && repeats > 5, "seed {seed} has met too little trouble");
        assert_eq!([rig.coins(1), rig.coins(2)], [(1..=PAYMENTS).sum::<u64>(); 2], "seed {seed}");
        told.sort();
        assert_eq!(told, Vec::from_iter(1..=PAYMENTS), "seed {seed}");
        let ids = Vec::from_iter(events.iter().map(|event| event["id"].clone()));
        assert_eq!(ids, Vec::from_iter((1..=2 * PAYMENTS).map(|id| json!(format!("wallet-{id}")))), "seed {seed}");
    }
}
