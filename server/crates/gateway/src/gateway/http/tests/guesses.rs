use std::time::Instant;

use pulsegate_store::accounts::Check;
use pulsegate_wire::protocol::account::Credentials;

use super::super::guesses::Guesses;
use super::*;

/// Tries passwords until refused, and returns how many were tried.
fn guess(guesses: &mut Guesses, name: &str, host: u8, was_wrong: bool, now: Instant) -> usize {
    let check = Check::Login(Credentials { name: name.into(), password: String::new(), token: None });
    let mut once =
        || guesses.begin(&check, [192, 0, 2, host].into(), now).map(|it| guesses.settle(it.unwrap(), was_wrong, now));
    (0..1000).take_while(|_| once().is_ok()).count()
}

fn guesses() -> Guesses {
    Guesses::new(Limits::new(false).per_address.map(|limits| limits.guesses))
}

#[test]
fn an_address_gets_ten_guesses_at_an_account_and_then_one_a_minute() {
    let (mut guesses, now) = (guesses(), Instant::now());
    assert_eq!(guess(&mut guesses, "Ada", 1, false, now), 1000);
    assert_eq!(guess(&mut guesses, "Ada", 1, true, now), 10);
    assert_eq!(guess(&mut guesses, " ADA", 1, true, now), 0);
    assert_eq!(guess(&mut guesses, "Ada", 1, true, now + Duration::from_secs(60)), 1);
    assert_eq!(guess(&mut guesses, "Ada", 1, true, now + Duration::from_secs(3600)), 10);
}

#[test]
fn many_addresses_get_fewer_guesses_each_and_the_owner_still_gets_in() {
    let (mut guesses, now) = (guesses(), Instant::now());
    let tried: Vec<_> = (1..=5).map(|host| guess(&mut guesses, "Ada", host, true, now)).collect();
    assert_eq!(tried, [10, 10, 2, 2, 2]);
    assert_eq!(guess(&mut guesses, "Ada", 99, false, now), 1000);
    assert_eq!(guess(&mut guesses, "Bob", 1, true, now), 10);
}

#[test]
fn an_address_gets_three_hundred_guesses_over_all_accounts() {
    let (mut guesses, now) = (guesses(), Instant::now());
    assert_eq!((0..50).map(|name| guess(&mut guesses, &name.to_string(), 1, true, now)).sum::<usize>(), 300);
}

#[test]
fn guesses_sent_at_once_gain_nothing_even_in_a_load_test() {
    let site = Site::with(Limits::new(true));
    let member = site.post("register", credentials("Ada", PASSWORD)).ok();
    let by_token = json!({ "token": member["token"], "password": "wrong", "new_password": PASSWORD });
    for (call, body) in [("login", credentials("Ada", "wrong")), ("password", by_token.clone())] {
        site.logic.stall();
        let visits: Vec<_> = (0..15).map(|_| site.begin(call, body.clone())).collect();
        site.logic.await_stalled(10);
        site.logic.go_on();
        let mut statuses: Vec<_> = visits.into_iter().map(|mut visit| visit.page().status).collect();
        statuses.sort();
        assert_eq!(statuses, [&[401; 10][..], &[429; 5]].concat());
        site.post(call, body).assert_refused(429, "too_fast");
    }
    site.post("delete", by_token).assert_refused(429, "too_fast");
    site.post("resume", json!({ "token": member["token"] })).ok();
}

#[test]
fn right_passwords_that_hang_up_lock_nobody_out() {
    let site = Site::new();
    site.post("register", credentials("Ada", PASSWORD)).ok();
    site.logic.stall();
    for count in 1..=30 {
        let leaving = site.begin("login", credentials("Ada", PASSWORD));
        site.logic.await_stalled(count.min(10));
        leaving.hang_up();
    }
    let mut owner = site.begin("login", credentials("Ada", PASSWORD));
    // A later connection has been served, so the owner's has been read.
    site.get("/");
    site.logic.go_on();
    owner.page().ok();
}
