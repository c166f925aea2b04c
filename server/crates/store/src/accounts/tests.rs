use std::sync::mpsc::channel;

use pulsegate_base::clock::{Clock, DAY_S};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::sessions::{EXPIRED_PER_CALL_MAX, TOKEN_LIFE_S, TOKENS_PER_ACCOUNT_MAX};
use super::*;
use crate::store::tests::{Disk, cap_pages, hold};
use crate::store::{SanctionKind, StoreThread};

const PASSWORD: &str = "correct horse";
const HOME: IpAddr = IpAddr::V4(std::net::Ipv4Addr::new(192, 0, 2, 1));

/// The accounts on a fake clock. Refusals come back as their codes.
struct Fixture {
    store: Store,
    now: Now,
    from: IpAddr,
    rng: ChaCha8Rng,
}

type Outcome<T> = Result<T, String>;

fn credentials(name: &str, password: &str) -> Credentials {
    Credentials { name: name.into(), password: password.into(), token: None }
}

fn password_change(session: &Session, password: &str, new_password: &str) -> Check {
    let token = session.token.clone();
    Check::PasswordChange(PasswordChange { token, password: password.into(), new_password: new_password.into() })
}

fn deletion(session: &Session, password: Option<&str>) -> Check {
    Check::Deletion(Deletion { token: session.token.clone(), password: password.map(Into::into) })
}

fn entered(reply: Reply) -> Session {
    let Reply::Entered(session) = reply else { panic!("expected a session") };
    session
}

#[track_caller]
fn refusal<T>(outcome: Outcome<T>) -> String {
    outcome.err().expect("a refusal")
}

impl Fixture {
    fn new() -> Self {
        Self::on(Store::in_memory().unwrap())
    }

    fn on(store: Store) -> Self {
        Self { store, now: Now::at(1_800_000_000), from: HOME, rng: ChaCha8Rng::seed_from_u64(7) }
    }

    fn run(&mut self, seconds: i64) {
        self.now = Now::at(self.now.run_s + seconds);
    }

    fn ask(&mut self, request: Request) -> Outcome<Reply> {
        answer(&mut self.store, &request, self.from, self.now, HashCost::TRIVIAL, &mut self.rng)
            .map_err(|why| why.code.into())
    }

    fn check(&mut self, check: Check) -> Outcome<Request> {
        let Reply::Checked(next) = self.ask(Request::Check(check))? else { panic!("expected a request") };
        Ok(next)
    }

    fn complete(&mut self, check: Check) -> Outcome<Reply> {
        self.check(check).and_then(|next| self.ask(next))
    }

    fn guest(&mut self) -> Session {
        entered(self.ask(Request::Enter(Entry::Guest)).unwrap())
    }

    fn register(&mut self, name: &str) -> Outcome<Session> {
        self.complete(Check::Registration(credentials(name, PASSWORD))).map(entered)
    }

    fn adopt(&mut self, guest: &Session, name: &str) -> Outcome<Reply> {
        self.complete(Check::Registration(Credentials {
            token: Some(guest.token.clone()),
            ..credentials(name, PASSWORD)
        }))
    }

    fn login(&mut self, name: &str, password: &str) -> Outcome<Session> {
        self.complete(Check::Login(credentials(name, password))).map(entered)
    }

    fn resume(&mut self, held: &Session) -> Outcome<Session> {
        let resume = Resume { token: held.token.clone(), session: Some(held.account.session) };
        self.ask(Request::Enter(Entry::Resume(resume))).map(entered)
    }

    fn take_seat(&mut self, held: &Session) -> Outcome<Session> {
        self.ask(Request::Enter(Entry::Resume(Resume { token: held.token.clone(), session: None }))).map(entered)
    }

    fn log_out(&mut self, held: &Session, everywhere: bool) -> Reply {
        self.ask(Request::Logout(Logout { token: held.token.clone(), everywhere })).unwrap()
    }
}

#[test]
fn a_guest_keeps_its_id_on_registering_and_the_logic_hears_of_the_name() {
    let mut fixture = Fixture::new();
    let guest = fixture.guest();
    assert_eq!(guest.account, Identity { id: 1, name: "Swift Falcon#1".into(), guest: true, session: 1 });
    fixture.register("Taken").unwrap();
    assert_eq!(refusal(fixture.adopt(&guest, "taken")), Refusal::NAME_TAKEN);
    assert!(fixture.resume(&guest).is_ok());

    let reply = fixture.adopt(&guest, "Ada").unwrap();
    assert_eq!(reply.change(), Some(Change::Renamed(Identity { id: 1, name: "Ada".into(), guest: false, session: 2 })));
    assert_eq!(refusal(fixture.take_seat(&guest)), Refusal::BAD_TOKEN);
    assert_eq!(refusal(fixture.adopt(&entered(reply), "Again")), Refusal::BAD_TOKEN);
    assert_eq!(fixture.complete(Check::Login(credentials("ada", PASSWORD))).unwrap().change(), None);
}

#[test]
fn a_name_is_unique_whatever_its_case_form_or_spacing() {
    let mut fixture = Fixture::new();
    let pairs =
        [("Zoë", "ZOE\u{308}"), ("Straße", "STRASSE"), ("Max", "Ｍａｘ"), ("ΟΔΟΣ", "οδος"), ("A b", " a \u{A0}B ")];
    for (first, second) in pairs {
        let account = fixture.register(first).unwrap().account;
        assert_eq!(refusal(fixture.register(second)), Refusal::NAME_TAKEN, "{second}");
        assert_eq!(fixture.login(second, PASSWORD).unwrap().account, Identity { session: 2, ..account });
    }
}

#[test]
fn names_and_passwords_have_limits() {
    let mut fixture = Fixture::new();
    for name in
        ["", "a", "   ", &"x".repeat(25), "a\nb", "a\u{200B}b", "a\u{202E}b", "\u{3164}\u{3164}", "Fox#1", "\u{301}a"]
    {
        assert_eq!(refusal(fixture.register(name)), Refusal::BAD_NAME, "{name:?}");
    }
    for name in ["小明", "O'Neil; --", "<b>x</b>", &"é".repeat(24)] {
        assert_eq!(fixture.register(name).unwrap().account.name, name);
    }
    for (name, twin) in [("علی\u{200C}رضا", "علیرضا"), ("Ada ❤\u{FE0F}", "ada ❤"), ("🏳\u{FE0F}\u{200D}🌈", "🏳🌈")]
    {
        assert_eq!(fixture.register(name).unwrap().account.name, name);
        assert_eq!(refusal(fixture.register(twin)), Refusal::NAME_TAKEN, "{twin:?}");
    }
    for name in ["a\u{200C}b", "رضا\u{200C}", "ر\u{200C}\u{200C}ضا", "\u{FE0F}ab", "a \u{FE0F}b", "❤\u{FE0F}"] {
        assert_eq!(refusal(fixture.register(name)), Refusal::BAD_NAME, "{name:?}");
    }
    for password in ["1234567", &"x".repeat(257)] {
        assert_eq!(refusal(fixture.check(Check::Registration(credentials("Ada", password)))), Refusal::BAD_PASSWORD);
    }
    assert!(pulsegate_base::names::for_guest(u32::MAX).chars().count() <= 24);
}

#[test]
fn only_the_right_password_logs_in_however_its_accents_are_encoded() {
    let mut fixture = Fixture::new();
    let guest = fixture.guest();
    fixture.complete(Check::Registration(credentials("Ada", "café crème"))).unwrap();
    assert!(fixture.login("Ada", "cafe\u{301} cre\u{300}me").is_ok());
    for (name, password) in [("Ada", "CAFÉ CRÈME"), ("Ada", ""), ("Nobody", "café crème"), (&guest.account.name, "")]
    {
        assert_eq!(refusal(fixture.login(name, password)), Refusal::WRONG_CREDENTIALS);
    }
}

#[test]
fn a_second_login_takes_the_seat_but_one_that_is_abandoned_changes_nothing() {
    let mut fixture = Fixture::new();
    let first = fixture.register("Ada").unwrap();
    fixture.check(Check::Login(credentials("Ada", PASSWORD))).unwrap();
    fixture.check(Check::Registration(credentials("Ghost", PASSWORD))).unwrap();
    assert_eq!(fixture.resume(&first).unwrap().account, first.account);
    assert_eq!(fixture.store.account(2), Ok(None));

    let second = fixture.login("Ada", PASSWORD).unwrap();
    assert_eq!(refusal(fixture.resume(&first)), Refusal::SUPERSEDED);
    assert_eq!(
        refusal(fixture.resume(&Session { account: second.account.clone(), ..first.clone() })),
        Refusal::SUPERSEDED
    );
    assert_eq!(fixture.take_seat(&first).unwrap().account.session, 3);
    assert_eq!(refusal(fixture.resume(&second)), Refusal::SUPERSEDED);
}

#[test]
fn sessions_outlive_a_restart_and_the_files_hold_no_secret() {
    let disk = Disk::new();
    let mut fixture = Fixture::on(disk.open());
    let session = fixture.register("Ada").unwrap();
    let holds =
        |secret: &[u8]| disk.files().iter().any(|(_, bytes)| bytes.windows(secret.len()).any(|at| at == secret));
    assert!(holds(b"$argon2id$"));
    assert!(
        ![PASSWORD.as_bytes(), session.token.as_bytes(), &hex::decode(&session.token).unwrap()].into_iter().any(holds)
    );
    fixture.store = disk.open();
    assert_eq!(fixture.resume(&session).unwrap().account.session, 1);
    assert_eq!(fixture.login("Ada", PASSWORD).unwrap().account.session, 2);
}

#[test]
fn the_standard_cost_is_argon2id_with_19_mib_and_two_passes() {
    let mut fixture = Fixture::new();
    let request = Request::Check(Check::Registration(credentials("Ada", PASSWORD)));
    let Ok(Reply::Checked(next)) =
        answer(&mut fixture.store, &request, HOME, fixture.now, HashCost::STANDARD, &mut fixture.rng)
    else {
        panic!()
    };
    fixture.ask(next).unwrap();
    assert!(fixture.store.registered("ada").unwrap().unwrap().1.starts_with("$argon2id$v=19$m=19456,t=2,p=1$"));
    assert!(fixture.login("Ada", PASSWORD).is_ok());
}

#[test]
fn a_session_resumes_when_nothing_can_be_written() {
    let disk = Disk::new();
    let mut fixture = Fixture::on(disk.open());
    let session = fixture.guest();
    // Old enough for the resume to try to renew it.
    fixture.run(2 * DAY_S);
    let lock = disk.lock();
    assert!(fixture.resume(&session).is_ok());
    assert_eq!(refusal(fixture.take_seat(&session)), Refusal::UNAVAILABLE);
    drop(lock);

    cap_pages(&fixture.store, 1);
    let refused = (0..10_000).find_map(|_| fixture.ask(Request::Enter(Entry::Guest)).err());
    assert_eq!(refused.unwrap(), Refusal::UNAVAILABLE);
    assert_eq!(fixture.store.problem(), Some(&StoreError::DiskFull));
    assert!(fixture.resume(&session).is_ok());
}

#[test]
fn unused_tokens_expire_and_take_their_guests_along() {
    let mut fixture = Fixture::new();
    let (idle, active, member) = (fixture.guest(), fixture.guest(), fixture.register("Ada").unwrap());
    fixture.run(TOKEN_LIFE_S - 1);
    fixture.resume(&active).unwrap();
    assert_eq!(expire(&mut fixture.store, fixture.now), Ok(vec![]));
    fixture.run(1);
    assert_eq!(refusal(fixture.resume(&member)), Refusal::BAD_TOKEN);
    assert_eq!(expire(&mut fixture.store, fixture.now), Ok(vec![idle.account.id]));
    assert_eq!(fixture.store.account(idle.account.id), Ok(None));
    assert!(fixture.store.expired_tokens(fixture.now, 1).unwrap().is_empty());
    assert!(fixture.resume(&active).is_ok() && fixture.login("Ada", PASSWORD).is_ok());
}

#[test]
fn no_wall_clock_costs_a_guest_or_a_token_whether_it_jumps_or_is_wrong_from_the_start() {
    for (error_s, from_the_start) in
        [31 * DAY_S, 9000 * DAY_S, -9000 * DAY_S].into_iter().flat_map(|it| [(it, true), (it, false)])
    {
        let (mut fixture, at) = (Fixture::new(), std::time::Instant::now());
        let true_s = fixture.now.unix_s;
        let mut sessions = vec![fixture.guest(), fixture.register("Ada").unwrap()];
        expire(&mut fixture.store, fixture.now).unwrap();
        let mut clock =
            Clock::start(fixture.store.saved_time().unwrap(), at, true_s + error_s * i64::from(from_the_start));
        for unix_s in [true_s + error_s, true_s] {
            fixture.now = clock.read(at, unix_s);
            sessions.push(fixture.guest());
            assert_eq!(expire(&mut fixture.store, fixture.now), Ok(vec![]));
            assert!(sessions.iter().all(|session| fixture.resume(session).is_ok()));
        }
        fixture.run(TOKEN_LIFE_S);
        assert_eq!(expire(&mut fixture.store, fixture.now).unwrap().len(), 3, "nor does it keep one for ever");
    }
}

#[test]
fn a_guest_who_stays_online_is_kept_with_their_address() {
    let mut fixture = Fixture::new();
    let [one, other, gone] = [(); 3].map(|()| fixture.guest().account.id);
    let mut deleted = Vec::new();
    for _ in 0..40 {
        fixture.run(DAY_S);
        keep_alive(&mut fixture.store, &[one, other], fixture.now).unwrap();
        deleted.extend(expire(&mut fixture.store, fixture.now).unwrap());
    }
    assert_eq!((deleted, fixture.store.sharing_an_address(one, 9)), (vec![gone], Ok(vec![other])));
}

#[test]
fn an_accounts_last_eight_addresses_are_kept_for_a_week_and_never_in_the_clear() {
    let disk = Disk::new();
    let mut fixture = Fixture::on(disk.open());
    let (traveller, mut locals) = (fixture.guest(), Vec::new());
    for host in 1..=10 {
        fixture.run(1);
        fixture.from = [198, 51, 100, host].into();
        locals.insert(0, fixture.guest().account.id);
        fixture.resume(&traveller).unwrap();
    }
    assert_eq!(fixture.store.sharing_an_address(traveller.account.id, 99).unwrap(), locals[..8]);
    assert!(disk.files().iter().all(|(_, bytes)| !String::from_utf8_lossy(bytes).contains("198.51.100")));
    fixture.run(7 * DAY_S);
    expire(&mut fixture.store, fixture.now).unwrap();
    assert_eq!(disk.lock().query_one("SELECT count(*) FROM sightings", [], |row| row.get(0)), Ok(0));
}

#[test]
fn a_ban_without_an_end_holds_its_address_for_a_day() {
    let mut fixture = Fixture::new();
    let ban =
        Sanction { account: fixture.guest().account.id, kind: SanctionKind::Ban, reason: "No.".into(), ends: None };
    fixture.store.impose(&ban, fixture.now).unwrap();
    fixture.run(DAY_S - 1);
    assert_eq!(fixture.register("Ada").unwrap().probation.unwrap().ends, Some(fixture.now.after(1)));
    fixture.run(1);
    assert_eq!(fixture.guest().probation, None);
    expire(&mut fixture.store, fixture.now).unwrap();
    assert_eq!(fixture.store.sanctions(), Ok(vec![ban]));
}

#[test]
fn expiry_works_in_bounded_batches() {
    let mut fixture = Fixture::new();
    (0..=EXPIRED_PER_CALL_MAX).for_each(|_| drop(fixture.guest()));
    let counts = [(); 3].map(|()| expire(&mut fixture.store, Now::at(1 << 40)).unwrap().len());
    assert_eq!(counts, [EXPIRED_PER_CALL_MAX as usize, 1, 0]);
}

#[test]
fn an_account_keeps_only_its_latest_tokens() {
    let mut fixture = Fixture::new();
    let oldest = fixture.register("Ada").unwrap();
    let later: Vec<_> = (0..TOKENS_PER_ACCOUNT_MAX).map(|_| fixture.login("Ada", PASSWORD).unwrap()).collect();
    assert_eq!(refusal(fixture.take_seat(&oldest)), Refusal::BAD_TOKEN);
    assert!(later.iter().all(|session| fixture.take_seat(session).is_ok()));
}

#[test]
fn logging_out_ends_the_link_only_if_its_token_is_revoked() {
    let mut fixture = Fixture::new();
    let first = fixture.register("Ada").unwrap();
    let [second, third, live] = [(); 3].map(|()| fixture.login("Ada", PASSWORD).unwrap());
    assert_eq!(fixture.log_out(&first, false).signed_out(), None);
    assert_eq!(refusal(fixture.take_seat(&first)), Refusal::BAD_TOKEN);
    assert_eq!(fixture.log_out(&live, false).signed_out(), Some(1));
    assert_eq!(fixture.log_out(&second, true).signed_out(), Some(1));
    assert_eq!(refusal(fixture.take_seat(&third)), Refusal::BAD_TOKEN);

    let guest = fixture.guest();
    assert_eq!(fixture.log_out(&guest, false).change(), Some(Change::Deleted(2)));
    assert_eq!(fixture.store.account(2), Ok(None));
}

#[test]
fn a_new_password_revokes_the_other_tokens_and_voids_what_the_old_one_had_begun() {
    let mut fixture = Fixture::new();
    let (other, own, guest) =
        (fixture.register("Ada").unwrap(), fixture.login("Ada", PASSWORD).unwrap(), fixture.guest());
    assert_eq!(refusal(fixture.check(password_change(&own, "wrong", "new password"))), Refusal::WRONG_CREDENTIALS);
    assert_eq!(refusal(fixture.check(password_change(&own, PASSWORD, "short"))), Refusal::BAD_PASSWORD);
    assert_eq!(refusal(fixture.check(password_change(&guest, "", "new password"))), Refusal::BAD_PASSWORD);
    let begun =
        [Check::Login(credentials("Ada", PASSWORD)), deletion(&own, Some(PASSWORD))].map(|it| fixture.check(it));

    assert_eq!(fixture.complete(password_change(&own, PASSWORD, "new password")).unwrap().signed_out(), None);
    for request in begun {
        assert_eq!(refusal(fixture.ask(request.unwrap())), Refusal::WRONG_CREDENTIALS);
    }
    assert!(fixture.resume(&own).is_ok());
    assert_eq!(refusal(fixture.take_seat(&other)), Refusal::BAD_TOKEN);
    assert_eq!(refusal(fixture.login("Ada", PASSWORD)), Refusal::WRONG_CREDENTIALS);

    fixture.login("Ada", "new password").unwrap();
    assert_eq!(fixture.complete(password_change(&own, "new password", PASSWORD)).unwrap().signed_out(), Some(1));
}

#[test]
fn deleting_needs_the_password_frees_the_name_and_never_the_id() {
    let mut fixture = Fixture::new();
    let (guest, member) = (fixture.guest(), fixture.register("Ada").unwrap());
    for password in [None, Some("wrong")] {
        assert_eq!(refusal(fixture.check(deletion(&member, password))), Refusal::WRONG_CREDENTIALS);
    }
    let login = fixture.check(Check::Login(credentials("Ada", PASSWORD))).unwrap();
    for (session, password) in [(&guest, None), (&member, Some(PASSWORD))] {
        let (id, reply) = (session.account.id, fixture.complete(deletion(session, password)).unwrap());
        assert_eq!((reply.change(), reply.signed_out()), (Some(Change::Deleted(id)), Some(id)));
        assert_eq!(fixture.store.account(id), Ok(None));
    }
    assert_eq!(fixture.register("Ada").unwrap().account.id, 3);
    assert_eq!(refusal(fixture.ask(login)), Refusal::WRONG_CREDENTIALS);
}

#[test]
fn a_deleted_account_leaves_its_results_and_no_row_of_its_own() {
    let disk = Disk::new();
    let mut fixture = Fixture::on(disk.open());
    let guest = fixture.guest();
    let result = crate::store::tests::result(guest.account.id);
    fixture.store.save_result(&result, 0).unwrap();
    fixture.complete(deletion(&guest, None)).unwrap();
    assert_eq!(fixture.store.results_of(guest.account.id, 9).unwrap()[0].result, result);
    let count = "SELECT (SELECT count(*) FROM accounts) + (SELECT count(*) FROM tokens)";
    assert_eq!(disk.lock().query_one(count, [], |row| row.get(0)), Ok(0));
}

#[test]
fn the_same_seed_gives_the_same_tokens_and_hashes() {
    let run = || {
        let mut fixture = Fixture::new();
        (fixture.register("Ada").unwrap().token, fixture.store.registered("ada"))
    };
    assert_eq!(run(), run());
}

#[test]
fn the_service_answers_every_call_once_and_refuses_past_its_queue() {
    const CALLS: usize = 5000;
    let thread = StoreThread::start(Store::in_memory().unwrap()).unwrap();
    let service = Service::start(thread.clone(), HashCost::TRIVIAL).unwrap();
    let (held, (answer, answers)) = (hold(&thread), channel());
    for _ in 0..CALLS {
        let answer = answer.clone();
        let request = Request::Check(Check::Login(credentials("Nobody", PASSWORD)));
        service.call(request, HOME, move |outcome| answer.send(outcome.err().unwrap().code).unwrap());
    }
    let at_once: Vec<_> = answers.try_iter().collect();
    assert!(!at_once.is_empty() && at_once.iter().all(|code| code == Refusal::UNAVAILABLE));
    drop((held, answer));
    let later: Vec<_> = answers.iter().collect();
    assert_eq!((at_once.len() + later.len(), later.contains(&Refusal::WRONG_CREDENTIALS.into())), (CALLS, true));
}
