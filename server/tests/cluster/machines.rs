//! A lobby and its room nodes, each a process with a folder of its own.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::Command;

use pulsegate::catalog::Files;
use pulsegate::store::Store;
use pulsegate_client::Server;
use pulsegate_tests::set;
use tempfile::TempDir;

use crate::process::{Process, pulsegate, wait_until};

pub const MAP: &str = "tanks/maps/open.toml";

pub struct Machine {
    pub folder: TempDir,
    program: PathBuf,
    arguments: Vec<String>,
    pub process: Process,
}

impl Deref for Machine {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.process
    }
}

impl Machine {
    pub fn start(folder: TempDir, role: &str, arguments: &[&str]) -> Self {
        Self::start_program(env!("CARGO_BIN_EXE_pulsegate").into(), folder, role, arguments)
    }

    pub fn start_program(program: PathBuf, folder: TempDir, role: &str, arguments: &[&str]) -> Self {
        let common = ["--role", role, "--udp", "127.0.0.1:0", "--load-test"];
        let arguments: Vec<String> = common.iter().chain(arguments).map(ToString::to_string).collect();
        Self { process: launch(&program, folder.path(), &arguments, "127.0.0.1:0"), program, folder, arguments }
    }

    pub fn url(&self) -> String {
        self.address("http")
    }

    pub fn state(&self) -> PathBuf {
        self.folder.path().join("state")
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    pub fn kill(&mut self) {
        self.signal("KILL");
        self.process.wait();
    }

    /// At the address that it had.
    pub fn restart(&mut self) {
        self.process =
            launch(&self.program, self.folder.path(), &self.arguments, self.url().trim_start_matches("http://"));
    }

    pub fn drain(&mut self) {
        assert!(pulsegate(self.folder.path(), &["drain", "--no-wait"]).output().unwrap().status.success());
        assert!(self.process.wait().success());
    }

    pub fn total(&self, name: &str) -> u32 {
        self.metric(&format!("pulsegate_cluster_{name}_total")) as u32
    }

    pub fn await_health(&self, words: &str) {
        wait_until(words, || self.get("/healthz").1.contains(words));
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("--- {} {:?}\n{}", self.url(), self.arguments, self.log());
        }
    }
}

fn launch(program: &Path, folder: &Path, arguments: &[String], http: &str) -> Process {
    let log = File::options().create(true).append(true).open(folder.join("log")).unwrap();
    Process::start_with(Command::new(program).current_dir(folder).args(["--http", http]).args(arguments).stderr(log))
}

/// Game data whose rounds on the map `open` take this long, four tanks to a room.
pub fn short_rounds(seconds: u32) -> Files {
    let mut files = pulsegate::modes::built_in_data();
    for (key, value) in [("round_seconds", seconds), ("scoreboard_seconds", 1), ("seats", 4)] {
        set(&mut files, MAP, key, value);
    }
    files
}

pub fn write_data(folder: &Path, files: &Files) {
    for (name, text) in files.iter() {
        let path = folder.join("assets/data").join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
}

pub struct Cluster {
    pub lobby: Machine,
    pub nodes: Vec<Machine>,
}

impl Cluster {
    /// Only the lobby is given the game data.
    pub fn start(files: &Files, nodes: usize, arguments: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        write_data(folder.path(), files);
        let lobby = Machine::start(folder, "lobby", arguments);
        let nodes = (0..nodes).map(|_| Machine::start(TempDir::new().unwrap(), "rooms", arguments)).collect();
        let cluster = Self { lobby, nodes };
        cluster.await_order();
        cluster
    }

    pub fn await_order(&self) {
        self.nodes.iter().chain([&self.lobby]).for_each(|machine| machine.await_health(r#""ok":true"#));
        wait_until("every node to be heard", || {
            self.lobby.metric("pulsegate_cluster_nodes") == self.nodes.len() as f64
        });
    }

    pub fn server(&self) -> Server {
        Server::new(&self.lobby.url()).unwrap()
    }

    pub fn node(&mut self, url: &str) -> &mut Machine {
        self.nodes.iter_mut().find(|node| node.url() == url).expect("one of the cluster's")
    }

    /// Each of these matches, and no other, has one result in every player's record and a replay that runs.
    #[track_caller]
    pub fn assert_counted_once(&self, areas: &BTreeSet<u32>) {
        let database = self.lobby.state().join("pulsegate.db");
        let results = Store::open_existing(&database).unwrap().latest_results(u32::MAX).unwrap();
        assert_eq!(&results.iter().map(|saved| saved.result.area).collect::<BTreeSet<_>>(), areas);
        let database = rusqlite::Connection::open(database).unwrap();
        let experience = |table: &str| -> u32 {
            database.query_row(&format!("SELECT sum(experience) FROM {table}"), [], |row| row.get(0)).unwrap()
        };
        assert_eq!(experience("profiles"), experience("participants"));
        for area in areas {
            let replay = format!("state/replays/{area:010}.replay");
            let output = pulsegate(self.lobby.folder.path(), &["replay", "verify", &replay]).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        }
    }
}
