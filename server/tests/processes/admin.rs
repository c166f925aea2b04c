//! A caller of the console's API.

use std::path::Path;

use serde_json::{Value, json};

use crate::process::{Process, wait_until};

pub struct Admin {
    url: String,
    pub token: String,
}

impl Admin {
    /// With the token from `folder`'s state.
    pub fn new(folder: &Path, server: &Process) -> Self {
        let token = std::fs::read_to_string(folder.join("state/admin-token")).expect("a token");
        Self { url: server.address("http"), token: token.trim().into() }
    }

    /// The status and the answer.
    pub fn send(&self, path: &str, body: &str) -> (u16, Value) {
        let request = ureq::post(format!("{}/api/console/{path}", self.url));
        let request = request.header("authorization", format!("Bearer {}", self.token));
        let mut response = request.config().http_status_as_error(false).proxy(None).build().send(body).unwrap();
        (response.status().as_u16(), response.body_mut().read_json().expect("JSON"))
    }

    #[track_caller]
    pub fn call(&self, path: &str, body: Value) -> Value {
        let (status, answer) = self.send(path, &body.to_string());
        assert_eq!(status, 200, "{path}: {answer}");
        answer
    }

    pub fn status(&self) -> Value {
        self.call("data/status", json!({}))
    }

    /// Until what the folder holds is in use.
    #[track_caller]
    pub fn await_live(&self) {
        let is_live = |status: Value| status["saved"] == status["in_use"] && status["faults"] == json!([]);
        wait_until("the files to be in use", || is_live(self.status()));
    }

    #[track_caller]
    pub fn await_fault(&self, message: &str) {
        wait_until(message, || self.status()["faults"].to_string().contains(message));
    }
}
