//! Durable purchases through real sockets, beside play: `cargo run --release --workspace --example shop-bench`.
//!
//! For each number of accounts it fills a database, serves it on one core, and has buyers and tank bots on another.
//! Then it kills the server, and counts the purchases in what is left. It needs Linux and `taskset`.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use clap::Parser;
use pulsegate::accounts::{self, Entry, HashCost, Reply};
use pulsegate::clock::{Now, unix_ms};
use pulsegate::prelude::*;
use pulsegate::store::{Sql, Store};
use pulsegate_client::session::Asked;
use pulsegate_client::{Client, Server, Transport};
use pulsegate_shared::protocol::LOBBY;

#[global_allocator]
static ALLOCATOR: pulsegate::Allocator = pulsegate::Allocator;

const GOLD: &str = "gold";
const ITEMS: u32 = 8;
const WARMUP: Duration = Duration::from_secs(3);
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// The unit of the times in `/proc`.
const JIFFY: Duration = Duration::from_millis(10);

#[derive(Parser)]
struct Options {
    /// The sizes of the database, each account with a wallet, a record and a ledger entry
    #[arg(long, value_delimiter = ',', default_value = "100000,1000000")]
    accounts: Vec<u32>,
    /// How many of the accounts are online and buy, spread evenly over the database
    #[arg(long, default_value_t = 1000)]
    buyers: u32,
    /// The purchases a second that they ask for. A buyer with 8 unanswered skips a turn
    #[arg(long, default_value_t = 6000)]
    rate: u32,
    /// How many bots play tanks meanwhile
    #[arg(long, default_value_t = 100)]
    players: u32,
    #[arg(long, default_value_t = 20)]
    seconds: u64,
    /// Each purchase also pays a random account, so that all of the database is in use
    #[arg(long)]
    market: bool,
    /// The cores of the server and of the load
    #[arg(long, value_delimiter = ',', default_value = "0,1")]
    cores: Vec<String>,
    /// Where the state folders go. It must be on a real disk
    #[arg(long, default_value = "target")]
    folder: String,
}

record! {
    struct Bag { items: BTreeMap<u32, u32> }
}

message! {
    /// With `sellers`, one of that many accounts gets the price.
    struct Buy { item: u32, sellers: Option<u32> }
}
command!(Buy, USER, "buy", Empty);

fn shop(meta: &mut Meta) {
    meta.currency(GOLD).record::<Bag>("bag");
    meta.handle(|tx, me, Buy { item, sellers }| {
        tx.wallet(me).spend(GOLD, 1, "shop")?;
        if let Some(sellers) = sellers {
            let seller = 1 + tx.roll(sellers);
            tx.wallet(seller).earn(GOLD, 1, "sale")?;
        }
        *tx.get_mut::<Bag>(me)?.items.entry(item).or_default() += 1;
        Ok(Empty {})
    });
}

fn main() -> ExitCode {
    if std::env::args().nth(1).is_some_and(|first| first == "serve" || first == "bots") {
        return pulsegate::cli::main(&pulsegate::modes::built_in().with_meta(shop));
    }
    let options = Options::parse();
    let pinned = Command::new("taskset").args(["-pc", &options.cores[1], &std::process::id().to_string()]).output();
    assert!(pinned.expect("taskset runs").status.success(), "the load cannot be put on its core");
    println!(
        "| Accounts | Purchases a second | Server's CPU | For a purchase, µs | Answer p50, ms | p99 | Refused | Late ticks |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let costs: Vec<f64> = options.accounts.iter().map(|accounts| measure(&options, *accounts)).collect();
    println!("A purchase costs {:.2} times as much in the last as in the first.", costs[costs.len() - 1] / costs[0]);
    ExitCode::SUCCESS
}

/// Prints a row, and gives what a purchase costs the server beyond its play, in microseconds.
fn measure(options: &Options, accounts: u32) -> f64 {
    let folder = tempfile::tempdir_in(&options.folder).expect("a folder");
    let serve = ["serve", "--http", "127.0.0.1:0", "--udp", "127.0.0.1:0", "--load-test", "--shards", "1"];
    // A database with accounts and no journal would be taken for a loss.
    let mut first = Process::start(folder.path(), &options.cores[0], &serve);
    first.url();
    first.stop();
    let database = folder.path().join("state/pulsegate.db");
    let tokens = fill(&database, accounts, options.buyers);
    let mut server = Process::start(folder.path(), &options.cores[0], &serve);
    let url = &server.url();
    let (players, seconds) = (options.players.to_string(), (options.seconds + 600).to_string());
    let play = ["bots", "--server", url, "--mode", "tanks", "--skim", "--players", &players, "--seconds", &seconds];
    let _bots = (options.players > 0).then(|| Process::start(folder.path(), &options.cores[1], &play));
    // A few may be between two rounds.
    let bots_play = || metric(url, "players_seated") >= u64::from(options.players) * 9 / 10;

    let (address, link) = (
        Server::new(url).expect("an address"),
        pulsegate_client::Options { transport: Transport::WebSocket, ..Default::default() },
    );
    let mut load =
        Load { buyers: Vec::new(), sellers: options.market.then_some(accounts), confirmed: 0, refused: 0, turn: 0 };
    for (index, token) in tokens.iter().enumerate() {
        load.buyers.push((Client::resume(&address, link, token).expect("a sign-in"), Vec::new()));
        if index % 50 == 0 {
            load.run(0, POLL_INTERVAL);
        }
    }
    load.run(0, WARMUP);
    assert!(bots_play(), "the bots have not begun to play");
    let idle_share = server.share_of_core(|| _ = load.run(0, WARMUP));
    load.run(options.rate, WARMUP);
    let (late_before, mut waits) = (metric(url, "late_ticks_total"), Vec::new());
    let share = server.share_of_core(|| waits = load.run(options.rate, Duration::from_secs(options.seconds)));
    let late = metric(url, "late_ticks_total") - late_before;
    assert!(bots_play(), "the bots have stopped playing");
    drop(server);

    let count = |db: &rusqlite::Connection| db.value::<u32>("SELECT count(*) FROM ledger WHERE reason = 'shop'", []);
    let kept = Store::open_existing(&database).and_then(|mut store| store.with_db(count)).expect("the ledger");
    let unanswered = load.buyers.iter().map(|(_, waiting)| waiting.len() as u32).sum::<u32>();
    assert!(
        (load.confirmed..=load.confirmed + unanswered).contains(&kept),
        "{} were confirmed, and {kept} kept",
        load.confirmed
    );
    waits.sort_unstable();
    let rate = waits.len() as f64 / options.seconds as f64;
    let (cost, [median, worst]) =
        ((share - idle_share) * 1e6 / rate, [50, 99].map(|at| waits[waits.len() * at / 100].as_millis()));
    println!(
        "| {accounts} | {rate:.0} | {:.0}% | {cost:.0} | {median} | {worst} | {} | {late} |",
        share * 100.0,
        load.refused
    );
    cost
}

/// Gives the buyers' tokens.
fn fill(database: &Path, accounts: u32, buyers: u32) -> Vec<String> {
    let (mut store, now) = (Store::open(database).expect("the database"), Now::at((unix_ms() / 1000) as i64));
    let sign_up = |store: &mut Store| {
        let others = "WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < ?)
                      INSERT INTO accounts (name, created_at, signed_in_at) SELECT 'Somebody', 0, 0 FROM up";
        store.with_db(|db| db.run(others, [accounts.div_ceil(buyers) - 1]))?;
        let (guest, from) = (accounts::Request::Enter(Entry::Guest), [127, 0, 0, 1].into());
        match accounts::answer(store, &guest, from, now, HashCost::TRIVIAL, &mut rand::rng()) {
            Ok(Reply::Entered(session)) => Ok(session.token),
            _ => panic!("no guest"),
        }
    };
    let tokens = store.transaction(|store| (0..buyers).map(|_| sign_up(store)).collect()).expect("accounts");
    let belongings = "
        INSERT INTO wallets SELECT id, 'gold', 1000000000 FROM accounts;
        INSERT INTO records SELECT id, 'bag', 0, '{\"items\":{\"1\":4,\"3\":2}}' FROM accounts;
        INSERT INTO requests SELECT id, 1, 0, 1, zeroblob(50) FROM accounts;
        INSERT INTO ledger (account, currency, change, balance, reason, at)
            SELECT id, 'gold', 1000000000, 1000000000, 'start', 0 FROM accounts";
    store.transaction(|store| store.with_db(|db| db.execute_batch(belongings))).expect("belongings");
    tokens
}

type Waiting = Vec<(Instant, Asked<Buy>)>;

struct Load {
    buyers: Vec<(Client, Waiting)>,
    sellers: Option<u32>,
    confirmed: u32,
    refused: u32,
    turn: usize,
}

impl Load {
    /// Gives how long each purchase that was confirmed has taken.
    fn run(&mut self, rate: u32, length: Duration) -> Vec<Duration> {
        let (start, mut asked, mut waits, buyers) = (Instant::now(), 0, Vec::new(), self.buyers.len());
        while start.elapsed() < length {
            let now = Instant::now();
            while f64::from(asked) < (now - start).as_secs_f64() * f64::from(rate) {
                (asked, self.turn) = (asked + 1, self.turn + 1);
                let (client, waiting) = &mut self.buyers[self.turn % buyers];
                if waiting.len() < 8 {
                    let buy = Buy { item: (self.turn / buyers) as u32 % ITEMS, sellers: self.sellers };
                    waiting.push((now, client.session_mut().request(LOBBY, &buy)));
                }
            }
            for (client, waiting) in &mut self.buyers {
                client.receive(now).expect("a link");
                while client.session_mut().next_event().is_some() {}
                waiting.retain(|(since, asked)| {
                    let Some(answer) = asked.answer() else { return true };
                    *if answer.is_ok() { &mut self.confirmed } else { &mut self.refused } += 1;
                    waits.extend(answer.ok().map(|_| since.elapsed()));
                    false
                });
                client.send(now);
            }
            std::thread::sleep(POLL_INTERVAL.saturating_sub(now.elapsed()));
        }
        waits
    }
}

fn metric(url: &str, name: &str) -> u64 {
    let mut response = ureq::get(format!("{url}/metrics")).config().proxy(None).build().call().expect("metrics");
    let text = response.body_mut().read_to_string().expect("text");
    let name = format!("pulsegate_{name} ");
    text.lines().find_map(|line| line.strip_prefix(&name)?.parse().ok()).expect("a count")
}

/// This program in another role. It is killed when dropped.
struct Process(Child);

impl Process {
    fn start(folder: &Path, core: &str, arguments: &[&str]) -> Self {
        let mut command = Command::new("taskset");
        command.args(["-c", core]).arg(std::env::current_exe().expect("this program")).args(arguments);
        let child = command.current_dir(folder).env("PULSEGATE_LOG", "error").stdout(Stdio::piped()).spawn();
        Self(child.expect("taskset runs"))
    }

    /// Waits until a server is ready.
    fn url(&mut self) -> String {
        let mut lines = BufReader::new(self.0.stdout.as_mut().expect("piped")).lines().map_while(Result::ok);
        let ready = lines.find(|line| line.starts_with("ready ")).expect("it starts");
        ready.split_whitespace().find_map(|part| part.strip_prefix("http=")).expect("an address").into()
    }

    fn stop(&mut self) {
        Command::new("kill").arg(self.0.id().to_string()).status().expect("kill runs");
        self.0.wait().expect("our child");
    }

    /// How much of a core all of its threads take during `work`.
    fn share_of_core(&self, work: impl FnOnce()) -> f64 {
        let used = || {
            let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.0.id())).expect("Linux");
            let times = stat.rsplit_once(')').expect("a name").1.split_whitespace().skip(11).take(2);
            JIFFY * times.map(|jiffies| jiffies.parse::<u32>().expect("a time")).sum::<u32>()
        };
        let (before, start) = (used(), Instant::now());
        work();
        (used() - before).div_duration_f64(start.elapsed())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
