//! Console calls from the lobby to a node. They pass both hosts by, so a node whose ticks have stopped can still say so.

use pulsegate_wire::protocol::Refusal;

use super::NodeId;

/// JSON, or why there is none.
pub type ConsoleAnswer = Result<String, Refusal>;
/// Takes a call's path, its body and where to answer. It must not wait.
pub type ConsoleHandler = Box<dyn Fn(String, String, Box<dyn FnOnce(ConsoleAnswer) + Send>) + Send>;

/// Carries the console's calls between machines.
pub trait ConsoleLine: Send + Sync {
    /// On the lobby: makes a call on a node, and waits for its answer.
    fn call(&self, node: NodeId, path: &str, body: &str) -> ConsoleAnswer;

    /// On a node: has `handler` answer the lobby's calls.
    fn serve(&self, node: NodeId, handler: ConsoleHandler);
}
