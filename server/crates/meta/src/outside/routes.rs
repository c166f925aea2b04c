//! A game's own HTTP routes and console calls. Each runs in a transaction.

use std::sync::Arc;

use pulsegate_base::http::{BODY_BYTES_MAX, HttpRequest, HttpResponse};
use pulsegate_wire::misfit::Misfit;
use pulsegate_wire::protocol::Refusal;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::registry::assert_plain_name;
use crate::{Meta, Tx};

pub(super) type Route = Arc<dyn Fn(&mut Tx, &HttpRequest) -> Result<HttpResponse, Refusal> + Send + Sync>;
pub(super) type ConsoleCall = Arc<dyn Fn(&mut Tx, Value) -> Result<Value, Refusal> + Send + Sync>;

impl Meta {
    /// Serves `/hooks/NAME`, with any method. **Anyone can call it**, so check a signature first, and use
    /// [`Tx::once`] for what a sender may repeat. The answer is sent when the transaction is durable. A refusal undoes
    /// the transaction, and an [`HttpResponse`] does not, whatever its status.
    ///
    /// # Panics
    /// If the name is taken, or is not 1 to 64 of `a-z 0-9 _ - .`.
    pub fn route(
        &mut self,
        name: &'static str,
        serve: impl Fn(&mut Tx, &HttpRequest) -> Result<HttpResponse, Refusal> + Send + Sync + 'static,
    ) {
        assert_plain_name(name);
        assert!(self.outside.routes.insert(name, Arc::new(serve)).is_none(), "two routes are named {name}");
    }

    /// Adds the audited call `MODE/NAME`, or for a program `game/NAME`, for operators and for service tokens with that
    /// scope. It takes and gives JSON.
    ///
    /// # Panics
    /// As [`Meta::route`] does.
    pub fn console<Body: DeserializeOwned, Reply: Serialize>(
        &mut self,
        name: &'static str,
        run: impl Fn(&mut Tx, Body) -> Result<Reply, Refusal> + Send + Sync + 'static,
    ) {
        assert_plain_name(name);
        let call: ConsoleCall = Arc::new(move |tx, body| Ok(json!(run(tx, Misfit::read(&body)?)?)));
        let path = (self.mode.unwrap_or("game"), name);
        assert!(self.outside.console.insert(path, call).is_none(), "two console calls are named {name}");
    }

    /// Refuses with `not_found` unless [`Meta::route`] has declared it.
    pub fn check_route(&self, name: &str) -> Result<(), Refusal> {
        let unknown = || Refusal::new(Refusal::NOT_FOUND, "No game here has that route.");
        self.outside.routes.contains_key(name).then_some(()).ok_or_else(unknown)
    }

    /// The section and the name of each of the calls that [`Meta::console`] has added, in order.
    pub fn console_calls(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.outside.console.keys().copied()
    }
}

impl Tx<'_> {
    /// Runs the route that `request` names, as the server does.
    pub fn serve(&mut self, request: &HttpRequest) -> Result<HttpResponse, Refusal> {
        self.meta().check_route(&request.path)?;
        let response = self.meta().outside.routes[request.path.as_str()](self, request)?;
        assert!(response.body.len() <= BODY_BYTES_MAX, "a route's answer has at most {BODY_BYTES_MAX} bytes");
        assert!((200..600).contains(&response.status), "a route's status is from 200 to 599");
        Ok(response)
    }

    /// Runs a game's console call, as the server does.
    pub fn console(&mut self, path: &str, body: Value) -> Result<Value, Refusal> {
        let call = self
            .meta()
            .outside
            .console
            .iter()
            .find(|(own, _)| path.split_once('/') == Some(**own))
            .map(|(_, call)| call);
        call.ok_or_else(|| Refusal::new(Refusal::NOT_FOUND, "The console has no such call."))?(self, body)
    }
}
