use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};
use std::time::Instant;

use pulsegate_base::clock::{Clock, DAY_S, Now};
use pulsegate_base::result::{MatchResult, Participant};
use tempfile::TempDir;

use super::*;

/// A database file in a folder of its own.
pub(crate) struct Disk {
    folder: TempDir,
    pub path: PathBuf,
}

impl Disk {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { path: folder.path().join("pulsegate.db"), folder }
    }

    pub fn open(&self) -> Store {
        Store::open(&self.path).unwrap()
    }

    /// Holds the write lock as another program would, until dropped.
    pub fn lock(&self) -> Connection {
        let other = Connection::open(&self.path).unwrap();
        other.execute_batch("BEGIN EXCLUSIVE").unwrap();
        other
    }

    pub fn files(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let paths = fs::read_dir(self.folder.path()).unwrap().map(|entry| entry.unwrap().path());
        let mut files: Vec<_> = paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect();
        files.sort();
        files
    }
}

pub(crate) fn wait_until(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "the condition never came to hold");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Keeps the thread in a job until the sender is dropped.
pub(crate) fn hold(thread: &StoreThread) -> Sender<()> {
    let (release, released) = channel();
    let (started, has_started) = channel();
    let job = move |_: &mut Store| {
        started.send(()).unwrap();
        _ = released.recv();
    };
    thread.submit(Box::new(job)).unwrap();
    has_started.recv().unwrap();
    release
}

/// SQLite reports this cap as it does a full disk. It is never set below the present size.
pub(crate) fn cap_pages(store: &Store, pages: u32) {
    store.db.pragma_update(None, "max_page_count", pages).unwrap();
}

pub(crate) fn result(area: u32) -> MatchResult {
    let player = |account, team| Participant {
        account,
        team,
        hero: Some(4),
        guild: None,
        escaped: team == 1,
        stats: [("kills".into(), -3)].into(),
        idle: team == 0,
        remark: (team == 0).then_some(pulsegate_wire::protocol::profile::Remark::OpponentLeft),
        late_seconds: (team == 0).then_some(30),
    };
    MatchResult {
        rated: true,
        private: true,
        area,
        mode: "tanks".into(),
        map: "it's; --".into(),
        seconds: 90,
        winner: Some(1),
        places: vec![2, 1, 2],
        challenge: None,
        scores: vec![4, 20],
        timed_out: true,
        players: vec![player(900, 1), player(area, 0)],
    }
}

fn bulky_result(area: u32) -> MatchResult {
    MatchResult { map: "x".repeat(100_000), ..result(area) }
}

fn areas(results: Result<Vec<SavedResult>, StoreError>) -> Vec<u32> {
    results.unwrap().iter().map(|saved| saved.result.area).collect()
}

#[test]
fn a_result_counts_once_also_after_a_restart() {
    let disk = Disk::new();
    assert_eq!(disk.open().last_area(), Ok(0));
    assert_eq!(disk.open().save_result(&result(7), 100), Ok(true));
    let mut store = disk.open();
    assert_eq!(store.save_result(&MatchResult { winner: None, ..result(7) }, 200), Ok(false));
    assert_eq!(store.result(7), Ok(Some(SavedResult { result: result(7), saved_unix_s: 100 })));
    assert_eq!(store.result(8), Ok(None));
}

#[test]
fn results_are_listed_by_area_and_by_account() {
    let mut store = Store::in_memory().unwrap();
    for area in [5, u32::MAX, 2] {
        store.save_result(&result(area), 0).unwrap();
    }
    assert_eq!(store.last_area(), Ok(u32::MAX));
    assert_eq!(areas(store.latest_results(2)), [u32::MAX, 5]);
    assert_eq!(areas(store.results_of(900, 2)), [u32::MAX, 5]);
    assert_eq!(areas(store.results_of(2, 10)), [2]);
}

#[test]
fn commits_are_fully_synced_through_a_log() {
    let disk = Disk::new();
    let store = disk.open();
    assert_eq!(store.db.pragma_query_value(None, "journal_mode", |row| row.get(0)), Ok("wal".to_string()));
    assert_eq!(store.db.pragma_query_value(None, "synchronous", |row| row.get(0)), Ok(2));
}

#[test]
fn an_older_database_is_migrated_but_not_by_a_backup() {
    let disk = Disk::new();
    let old = Connection::open(&disk.path).unwrap();
    old.execute_batch(concat!(include_str!("migrations/001_accounts.sql"), "PRAGMA user_version = 1")).unwrap();
    drop(old);
    let before = disk.files();
    Store::open_existing(&disk.path).unwrap().backup_to(&Disk::new().path).unwrap();
    assert_eq!(disk.files(), before);
    assert_eq!(disk.open().save_result(&result(1), 0), Ok(true));
}

#[test]
fn a_newer_database_is_refused_untouched() {
    for crashed in [false, true] {
        let disk = Disk::new();
        let newer = disk.open().db;
        newer.pragma_update(None, "user_version", 99).unwrap();
        newer.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, crashed).unwrap();
        drop(newer);
        // The index of the log holds no data, and any reader rebuilds it.
        let data = || disk.files().into_iter().filter(|(path, _)| !path.ends_with("pulsegate.db-shm"));
        let before: Vec<_> = data().collect();
        assert_eq!(before.len(), 1 + usize::from(crashed));
        assert!(matches!(Store::open(&disk.path), Err(StoreError::Newer { found: 99, .. })));
        assert!(data().eq(before));
    }
}

#[test]
fn a_file_that_is_no_database_is_named_and_kept() {
    let disk = Disk::new();
    fs::write(&disk.path, "notes ".repeat(100)).unwrap();
    let error = Store::open(&disk.path).err().unwrap().to_string();
    assert!(error.contains("pulsegate.db: file is not a database"), "{error}");
    assert_eq!(fs::read_to_string(&disk.path).unwrap(), "notes ".repeat(100));
}

#[cfg(unix)]
#[test]
fn only_the_owner_reads_the_files() {
    use std::os::unix::fs::PermissionsExt;
    let disk = Disk::new();
    drop(disk.open());
    fs::set_permissions(&disk.path, PermissionsExt::from_mode(0o644)).unwrap();
    let store = disk.open();
    store.backup_to(&disk.path.with_file_name("copy.db")).unwrap();
    let modes = disk.files().into_iter().map(|(path, _)| fs::metadata(path).unwrap().permissions().mode() & 0o777);
    assert_eq!(modes.collect::<Vec<_>>(), [0o600; 4]);
}

#[test]
fn a_backup_holds_what_was_committed_and_overwrites_nothing() {
    let (disk, copy) = (Disk::new(), Disk::new());
    assert!(matches!(Store::open_existing(&disk.path), Err(StoreError::File { .. })));
    assert!(disk.files().is_empty());

    let mut serving = disk.open();
    serving.save_result(&result(1), 0).unwrap();
    let back_up = || Store::open_existing(&disk.path)?.backup_to(&copy.path);
    serving.transaction(|store| store.save_result(&result(2), 0).and_then(|_| back_up())).unwrap();
    assert!(matches!(back_up(), Err(StoreError::File { .. })));
    assert_eq!(copy.files().len(), 1);
    assert_eq!(areas(copy.open().latest_results(9)), [1]);
}

#[test]
fn a_locked_database_refuses_writes_and_still_reads() {
    let disk = Disk::new();
    drop(disk.open());
    let lock = disk.lock();
    let mut store = disk.open();
    assert_eq!(store.save_result(&result(1), 0), Err(StoreError::Locked));
    assert_eq!(store.last_area(), Ok(0));
    assert_eq!(store.problem(), Some(&StoreError::Locked));
    drop(lock);
    assert_eq!(store.save_result(&result(1), 0), Ok(true));
    assert_eq!(store.problem(), None);
}

#[test]
fn a_full_disk_is_a_problem_until_there_is_room() {
    let mut store = Store::in_memory().unwrap();
    cap_pages(&store, 1);
    let ignoring_errors = store.transaction(|store| {
        _ = store.save_result(&result(1), 0);
        _ = store.save_result(&bulky_result(2), 0);
        _ = store.save_result(&result(3), 0);
        Ok(())
    });
    assert_eq!(ignoring_errors, Err(StoreError::DiskFull));
    assert_eq!(store.last_area(), Ok(0));
    store.transaction(|_| Ok(())).unwrap();
    store.probe();
    assert_eq!(store.problem(), Some(&StoreError::DiskFull));
    cap_pages(&store, 1 << 20);
    store.probe();
    assert_eq!(store.problem(), None);
}

#[test]
fn the_thread_notices_a_lock_and_its_end_without_any_job() {
    let disk = Disk::new();
    let thread = StoreThread::start(disk.open()).unwrap();
    let lock = disk.lock();
    wait_until(|| thread.problem() == Some(StoreError::Locked));
    drop(lock);
    wait_until(|| thread.problem().is_none());
}

#[test]
fn the_queue_is_bounded_and_a_stop_finishes_it() {
    let disk = Disk::new();
    let thread = StoreThread::start(disk.open()).unwrap();
    let release = hold(&thread);
    let save = |area| thread.submit_grouped(move |store| store.save_result(&result(area), 0), drop);
    let accepted = (1..).take_while(|area| save(*area).is_ok()).count();
    assert_eq!(accepted, thread::QUEUED_JOBS_MAX);
    drop(release);
    thread.clone().stop();
    assert_eq!(save(0), Err(Busy));
    assert_eq!(disk.open().latest_results(u32::MAX).unwrap().len(), accepted);
}

#[test]
fn queued_jobs_share_a_commit_and_are_answered_after_it() {
    let disk = Disk::new();
    let thread = StoreThread::start(disk.open()).unwrap();
    let release = hold(&thread);
    let (seen, seen_by_others) = channel();
    for area in 1..=3 {
        let (seen, path) = (seen.clone(), disk.path.clone());
        let done = move |_| seen.send(Store::open_existing(&path).unwrap().last_area().unwrap()).unwrap();
        thread.submit_grouped(move |store| store.save_result(&result(area), 0), done).unwrap();
    }
    drop((release, seen));
    assert_eq!(seen_by_others.iter().collect::<Vec<_>>(), [3, 3, 3]);
}

#[test]
fn a_job_that_fails_or_panics_does_not_take_its_group_along() {
    let store = Store::in_memory().unwrap();
    cap_pages(&store, 1);
    let thread = StoreThread::start(store).unwrap();
    for (first_area, panics) in [(1, false), (4, true)] {
        let release = hold(&thread);
        let (answer, answers) = channel();
        for result in [result(first_area), bulky_result(first_area + 1), result(first_area + 2)] {
            let answer = answer.clone();
            let work = move |store: &mut Store| {
                assert!(!(panics && result.area == first_area + 1), "a bug in one job");
                store.save_result(&result, 0)
            };
            thread.submit_grouped(work, move |saved| answer.send(saved).unwrap()).unwrap();
        }
        drop((release, answer));
        let expected = if panics { vec![Ok(true); 2] } else { vec![Ok(true), Err(StoreError::DiskFull), Ok(true)] };
        assert_eq!(answers.iter().collect::<Vec<_>>(), expected);
    }
}

#[test]
fn an_account_id_is_not_reused_even_from_a_backup() {
    let (mut store, copy) = (Store::in_memory().unwrap(), Disk::new());
    assert_eq!(store.add_guest(|id| id.to_string(), 0), Ok(1));
    store.db.execute("DELETE FROM accounts", []).unwrap();
    store.backup_to(&copy.path).unwrap();
    assert_eq!(copy.open().add_guest(|id| id.to_string(), 0), Ok(2));
}

/// The numbers of the [`hash`]es that are anywhere in a folder's files.
fn hashes_in(disk: &Disk) -> std::collections::BTreeSet<u32> {
    let text: String = disk.files().iter().map(|(_, bytes)| String::from_utf8_lossy(bytes).into_owned()).collect();
    text.split("$argon").skip(1).filter_map(|rest| rest.get(..6)?.parse().ok()).collect()
}

fn hash(number: u32) -> String {
    format!("$argon{number:06}").repeat(8)
}

#[test]
fn a_deleted_or_changed_passwords_hash_is_in_no_file_and_no_later_backup() {
    use rand::{RngExt, SeedableRng};
    let (disk, copy, mut random) = (Disk::new(), Disk::new(), rand_chacha::ChaCha8Rng::seed_from_u64(1));
    let (mut store, mut live) = (disk.open(), std::collections::BTreeMap::new());
    store.transaction(|store| (0..2000).try_for_each(|_| store.add_guest(|id| id.to_string(), 0).map(drop))).unwrap();
    for round in 0..8 {
        let mut change = |store: &mut Store, number| {
            let id = random.random_range(1..=2000);
            if random.random_bool(0.3) || store.account(id)?.is_none() {
                live.remove(&id);
                return store.delete_account(id, Now::default());
            }
            live.insert(id, number);
            store.set_credentials(id, "Name", &id.to_string(), &hash(number))
        };
        store.transaction(|store| (0..1000).try_for_each(|step| change(store, round * 1000 + step))).unwrap();
        assert_eq!(hashes_in(&disk), live.values().copied().collect());
    }
    store.backup_to(&copy.path).unwrap();
    assert_eq!(hashes_in(&copy), live.values().copied().collect());
}

#[test]
fn a_reader_only_delays_the_erasing() {
    let disk = Disk::new();
    let mut store = disk.open();
    let id = store.add_guest(|id| id.to_string(), 0).unwrap();
    store.set_credentials(id, "Ada", "ada", &hash(1)).unwrap();
    let reader = Connection::open(&disk.path).unwrap();
    reader.execute_batch("BEGIN; SELECT 1 FROM accounts").unwrap();
    store.set_password(id, &hash(2)).unwrap();
    assert_eq!(hashes_in(&disk), [1, 2].into());
    reader.execute_batch("COMMIT").unwrap();
    store.probe();
    assert_eq!(hashes_in(&disk), [2].into());
}

#[test]
fn an_upgrade_keeps_passwords_sanctions_and_deadlines_and_erases_old_hashes() {
    let (disk, copy) = (Disk::new(), Disk::new());
    let mut old = Connection::open(&disk.path).unwrap();
    rusqlite_migration::Migrations::from_slice(&files::MIGRATIONS[..5]).to_latest(&mut old).unwrap();
    for id in 1..=200 {
        old.execute("INSERT INTO accounts VALUES (?1, ?1, ?1, ?2, 1, 5000, 5000)", (id, hash(id))).unwrap();
    }
    old.execute_batch("DELETE FROM accounts WHERE id > 1; INSERT INTO sanctions VALUES (1, 'mute', 'Rude.', 5060)")
        .unwrap();
    drop(old);
    assert!(hashes_in(&disk).len() > 1);
    Store::open_existing(&disk.path).unwrap().backup_to(&copy.path).unwrap();

    let store = disk.open();
    assert_eq!([hashes_in(&disk), hashes_in(&copy)], [[1].into(), [1].into()]);
    assert_eq!(store.registered("1"), Ok(Some((1, hash(1)))));
    let now = Clock::start(store.saved_time().unwrap(), Instant::now(), 5010).read(Instant::now(), 5010);
    assert_eq!((now.run_s, now.seconds_until(store.sanctions().unwrap()[0].ends.unwrap())), (5000, 50));
}

#[test]
fn the_audit_log_is_pruned_by_running_time_whatever_its_dates() {
    let mut store = Store::in_memory().unwrap();
    let mut record = |unix_s, run_s| {
        let (actor, action, details) = ("operator".into(), "players/ban".into(), serde_json::Value::Null);
        let act = Act { unix_s, actor, address: None, action, account: None, details, outcome: None };
        store.record_act(&act, Now::at(run_s)).unwrap();
        store.audit(AuditFilter::default(), 9).unwrap().len()
    };
    assert_eq!([record(0, 0), record(9000 * DAY_S, 1), record(0, 731 * DAY_S)], [1, 2, 1]);
}
