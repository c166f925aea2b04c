//! The real binary, on loopback.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

pub fn pulsegate(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pulsegate"));
    command.args(arguments).current_dir(folder);
    command
}

/// Killed when dropped.
pub struct Process {
    pub child: Child,
    ready_line: String,
}

impl Process {
    /// Starts a server in `folder`, and waits until it is ready.
    pub fn start(folder: &Path, arguments: &[&str]) -> Self {
        Self::start_with(pulsegate(folder, arguments).env("PULSEGATE_LOG", "warn"))
    }

    pub fn start_with(command: &mut Command) -> Self {
        let mut process = Self::spawn(command);
        let mut lines = BufReader::new(process.child.stdout.as_mut().expect("piped")).lines().map_while(Result::ok);
        let ready_line = lines.find(|line| line.starts_with("ready "));
        process.ready_line = ready_line.unwrap_or_else(|| panic!("{command:?} did not start"));
        process
    }

    pub fn spawn(command: &mut Command) -> Self {
        Self { child: command.stdout(Stdio::piped()).spawn().expect("the binary runs"), ready_line: String::new() }
    }

    /// What the ready line gives for `http`, `udp` or `relay`.
    pub fn address(&self, name: &str) -> String {
        let value = self.ready_line.split_whitespace().find_map(|part| part.strip_prefix(name)?.strip_prefix('='));
        value.unwrap_or_else(|| panic!("no {name} in {:?}", self.ready_line)).into()
    }

    /// The status and the body.
    pub fn get(&self, path: &str) -> (u16, String) {
        let request = ureq::get(format!("{}{path}", self.address("http")))
            .config()
            .http_status_as_error(false)
            .proxy(None)
            .build();
        let mut response = request.call().expect("an answer");
        (response.status().as_u16(), response.body_mut().read_to_string().expect("text"))
    }

    pub fn metric(&self, name: &str) -> f64 {
        let (_, text) = self.get("/metrics");
        text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok()).unwrap_or(f64::NAN)
    }

    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("kill")
                .args([format!("-{name}"), self.child.id().to_string()])
                .status()
                .expect("kill runs")
                .success()
        );
    }

    pub fn wait(&mut self) -> ExitStatus {
        wait_until("the process to end", || self.child.try_wait().expect("our child").is_some());
        self.child.wait().expect("our child")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The limit only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let limit = Instant::now() + Duration::from_secs(180);
    while !done() {
        assert!(Instant::now() < limit, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}
