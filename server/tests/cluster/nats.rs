//! A real `nats-server`, on loopback.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::wait_until;

/// Killed when dropped.
pub struct Nats {
    pub folder: TempDir,
    pub port: u16,
    child: Option<Child>,
}

impl Nats {
    pub fn start() -> Self {
        Self::start_in(TempDir::new().unwrap(), "")
    }

    /// With more lines for its configuration, whose paths start from `folder`.
    pub fn start_in(folder: TempDir, config: &str) -> Self {
        fs::write(folder.path().join("nats.conf"), format!("jetstream {{ store_dir: store }}\n{config}\n")).unwrap();
        let mut nats = Self { folder, port: 0, child: None };
        nats.restart();
        nats
    }

    /// Three that form a cluster.
    pub fn start_three() -> [Self; 3] {
        let ports = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap()).map(|it| it.local_addr().unwrap());
        let routes = ports.map(|address| format!("nats://{address}")).join(", ");
        ports.map(|address| {
            let cluster = format!("cluster {{ name: three, listen: {address}, routes: [{routes}] }}");
            Self::start_in(TempDir::new().unwrap(), &format!("server_name: s{}\n{cluster}", address.port()))
        })
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    pub fn kill(&mut self) {
        if let Some(mut child) = self.child.take() {
            _ = child.kill();
            _ = child.wait();
        }
    }

    pub fn lose_files(&self) {
        fs::remove_dir_all(self.folder.path().join("store")).unwrap();
    }

    /// Its files are in `store`.
    pub fn copy_files(&self, from: &str, to: &str) {
        _ = fs::remove_dir_all(self.folder.path().join(to));
        assert!(Command::new("cp").args(["-a", from, to]).current_dir(self.folder.path()).status().unwrap().success());
    }

    /// On the port that it had.
    pub fn restart(&mut self) {
        let port = if self.port == 0 { "-1".into() } else { self.port.to_string() };
        let mut command = Command::new("nats-server");
        command.args(["-c", "nats.conf", "-a", "127.0.0.1", "-p", &port, "-l", "log", "--ports_file_dir", "."]);
        let child = command.current_dir(self.folder.path()).spawn();
        let child = child.expect("this suite needs nats-server on the PATH: tests/cluster/run installs it");
        let (ports, child) =
            (self.folder.path().join(format!("nats-server_{}.ports", child.id())), self.child.insert(child));
        let read_port = || {
            let ports: Value = serde_json::from_slice(&fs::read(&ports).ok()?).ok()?;
            ports["nats"][0].as_str()?.rsplit(':').next()?.parse().ok()
        };
        wait_until("NATS to listen", || {
            assert!(child.try_wait().unwrap().is_none(), "{:?}", fs::read_to_string(self.folder.path().join("log")));
            self.port = read_port().unwrap_or(self.port);
            self.port != 0 && TcpStream::connect(("127.0.0.1", self.port)).is_ok()
        });
    }

    /// A call of JetStream's API on the stream of logs. Null if it is not answered.
    pub fn ask(&self, verb: &str, body: &Value) -> Value {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let answer = runtime.block_on(async {
            let client = async_nats::connect(self.url()).await.unwrap();
            let body = if body.is_null() { String::new() } else { body.to_string() };
            client.request(format!("$JS.API.STREAM.{verb}.PULSEGATE"), body.into()).await
        });
        answer.map_or(Value::Null, |answer| serde_json::from_slice(&answer.payload).unwrap())
    }

    pub fn stream(&self) -> Value {
        self.ask("INFO", &Value::Null)
    }

    /// The matches that have a log.
    pub fn logged_areas(&self) -> Vec<u32> {
        let info = self.ask("INFO", &json!({ "subjects_filter": "pulsegate.log.*.room.*" }));
        let subjects = info["state"]["subjects"].as_object().into_iter().flat_map(|subjects| subjects.keys());
        subjects.map(|subject| subject.rsplit('.').next().unwrap().parse().unwrap()).collect()
    }
}

impl Drop for Nats {
    fn drop(&mut self) {
        self.kill();
    }
}
