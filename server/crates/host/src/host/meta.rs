//! The meta game's way through the host. Its requests go straight to the store's thread, past the journal and the
//! lobby, since the store keeps each answer with the changes that it confirms.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use pulsegate_base::stream::Sends;
use pulsegate_store::store::Store;
use pulsegate_wire::protocol::{AccountId, Header, REQUESTS_IN_FLIGHT_MAX, Refusal};
use pulsegate_world::meta::{ClientRequest, MetaGame};
use pulsegate_world::world::{News, Told};

use super::Host;
use super::jobs::Outcome;
use super::links::Link;

/// Of all players together: about a second of the store's work.
const REQUESTS_WAITING_MAX: usize = 8192;
/// Requests travel in batches, so that they leave the store's queue free for results and sign-ins.
const REQUESTS_PER_JOB_MAX: usize = 64;
/// A profile costs more to read than a purchase to make, and a `wallet` event has told its owner already.
const PROFILES_PER_TICK_MAX: usize = 8;

/// An account, its session and a request's number.
type RequestId = (AccountId, u32, u32);

pub struct MetaWork {
    pub game: MetaGame,
    /// This step's requests, each with whether an earlier link may have brought it too.
    arrived: Vec<(ClientRequest, bool)>,
    unanswered: BTreeSet<RequestId>,
    /// Those whose profile shows an old wallet, in the order of their turns.
    stale_profiles: VecDeque<AccountId>,
    has_stale_profile: BTreeSet<AccountId>,
    pub is_doing_chores: bool,
    /// The first second since the start whose periodic hooks have not been begun.
    chores_from_second: u64,
}

pub struct Answers {
    requests: Arc<[(ClientRequest, bool)]>,
    /// Empty if the store has dropped the job.
    answers: Vec<(Vec<u8>, Option<Refusal>)>,
}

impl MetaWork {
    pub fn new(game: MetaGame) -> Self {
        let (arrived, unanswered, stale_profiles, has_stale_profile) = Default::default();
        Self {
            game,
            arrived,
            unanswered,
            stale_profiles,
            has_stale_profile,
            is_doing_chores: false,
            chores_from_second: 0,
        }
    }

    pub fn take_request(&mut self, link: &Link, header: &Header, envelope: &[u8]) -> Result<(), Refusal> {
        let (account, session) = (link.who.id, link.who.session);
        // A client begins a link by repeating what is unanswered.
        let may_be_repeat = usize::from(link.requests) <= REQUESTS_IN_FLIGHT_MAX;
        let own = self.unanswered.range((account, session, 0)..=(account, session, u32::MAX));
        if self.unanswered.contains(&(account, session, header.id)) {
            return Ok(());
        } else if own.count() >= REQUESTS_IN_FLIGHT_MAX || self.unanswered.len() >= REQUESTS_WAITING_MAX {
            return Err(not_taken(Refusal::TOO_FAST, may_be_repeat));
        }
        self.unanswered.insert((account, session, header.id));
        self.arrived.push((ClientRequest { account, session, envelope: envelope.into() }, may_be_repeat));
        Ok(())
    }
}

/// Only the store knows whether a repeat has been carried out.
fn not_taken(code: &'static str, may_be_repeat: bool) -> Refusal {
    let code = if may_be_repeat { Refusal::OUTCOME_UNKNOWN } else { code };
    Refusal::new(code, "The server is too busy for this right now. Try again shortly.")
}

impl Host {
    /// The handle through which other threads run transactions. It follows edits of the game data, and what its
    /// transactions tell players goes out with this host's steps.
    pub fn meta_game(&self) -> MetaGame {
        self.meta.game.clone()
    }

    pub(super) fn serve_meta_game(&mut self, second_begins: bool, sends: &mut Sends) {
        if !self.part.has_lobby() {
            return;
        }
        self.empty_meta_outbox(sends);
        for batch in std::mem::take(&mut self.meta.arrived).chunks(REQUESTS_PER_JOB_MAX) {
            self.submit_requests(batch.into());
        }
        let turns = self.meta.stale_profiles.len().min(PROFILES_PER_TICK_MAX);
        let accounts: Vec<AccountId> = self.meta.stale_profiles.drain(..turns).collect();
        accounts.iter().for_each(|account| _ = self.meta.has_stale_profile.remove(account));
        self.refresh_profiles(accounts);
        if second_begins && !self.meta.is_doing_chores {
            self.submit_chores();
        }
    }

    fn submit_requests(&mut self, requests: Arc<[(ClientRequest, bool)]>) {
        let (game, now) = (self.meta_game(), self.now());
        let dropped = Outcome::Answered(Answers { requests: requests.clone(), answers: Vec::new() });
        self.job_queue.store(dropped, move |store| {
            let answer_all = |store: &mut Store| {
                Vec::from_iter(requests.iter().map(|(request, _)| game.answer_request(store, now, request)))
            };
            let answers = store.transaction(|store| Ok(answer_all(store))).unwrap_or_else(|_| answer_all(store));
            Outcome::Answered(Answers { requests: requests.clone(), answers })
        });
    }

    fn submit_chores(&mut self) {
        let (game, now, second) = (self.meta_game(), self.now(), self.steps / u64::from(self.tick_rate));
        let seconds = std::mem::replace(&mut self.meta.chores_from_second, second)..second;
        self.meta.is_doing_chores = true;
        self.job_queue.store(Outcome::ChoresDone, move |store| {
            // They come again, and a small write that succeeds would have a nearly full disk called well.
            if store.problem().is_none() {
                _ = game.do_chores(store, now, seconds.clone());
            }
            Outcome::ChoresDone
        });
    }

    pub(super) fn take_answers(&mut self, Answers { requests, answers }: Answers, sends: &mut Sends) {
        // So that a client has the new wallet and records when it gets the answer.
        self.empty_meta_outbox(sends);
        // The journal notes how far the database has come, by which a start notices that purchases are lost.
        self.durability.has_play = true;
        let mut answers = answers.into_iter();
        for (request, may_be_repeat) in requests.iter() {
            let (account, session, header) = (request.account, request.session, request.header());
            let (envelope, refusal) = answers.next().unwrap_or_else(|| {
                let refusal = not_taken(Refusal::UNAVAILABLE, *may_be_repeat);
                (header.refuse(refusal.clone()), Some(refusal))
            });
            self.meta.unanswered.remove(&(account, session, header.id));
            refusal.into_iter().for_each(|refusal| self.counts.refused(refusal.code));
            self.links.tell(&Told { account, session, envelope }, sends);
        }
    }

    fn empty_meta_outbox(&mut self, sends: &mut Sends) {
        let outbox = self.meta.game.take_outbox();
        // As for purchases: a payment may come while nobody plays.
        self.durability.has_play |= !outbox.wallets_changed.is_empty();
        for (account, envelope) in outbox.events {
            // Before its welcome a client takes no events, and after it, it asks for what it has missed.
            if self.links.of(account).is_some_and(|(_, link)| link.greeted) {
                self.links.tell_account(account, &envelope, sends);
            }
        }
        for account in outbox.wallets_changed {
            if self.links.by_account.contains_key(&account) && self.meta.has_stale_profile.insert(account) {
                self.meta.stale_profiles.push_back(account);
            }
        }
        self.refresh_profiles(outbox.heroes_changed);
    }

    fn refresh_profiles(&mut self, accounts: Vec<AccountId>) {
        if !accounts.is_empty() {
            self.tell_lobby(News::ProfilesChanged(accounts));
        }
    }
}
