//! One-line forms of a cached statement, and the error of a function that may refuse.

use pulsegate_wire::protocol::Refusal;
use rusqlite::types::FromSql;
use rusqlite::{Connection, OptionalExtension, Params, Result, Row};

/// Runs statements, each of which is prepared once.
pub trait Sql {
    /// Gives how many rows it changed.
    fn run(&self, sql: &str, values: impl Params) -> Result<usize>;
    /// Reads every row.
    fn rows<T>(&self, sql: &str, values: impl Params, read: impl FnMut(&Row) -> Result<T>) -> Result<Vec<T>>;
    /// Reads the first row, if there is one.
    fn row<T>(&self, sql: &str, values: impl Params, read: impl FnOnce(&Row) -> Result<T>) -> Result<Option<T>>;
    /// Of a statement that always gives a row.
    fn value<T: FromSql>(&self, sql: &str, values: impl Params) -> Result<T>;
}

impl Sql for Connection {
    fn run(&self, sql: &str, values: impl Params) -> Result<usize> {
        self.prepare_cached(sql)?.execute(values)
    }

    fn rows<T>(&self, sql: &str, values: impl Params, read: impl FnMut(&Row) -> Result<T>) -> Result<Vec<T>> {
        self.prepare_cached(sql)?.query_map(values, read)?.collect()
    }

    fn row<T>(&self, sql: &str, values: impl Params, read: impl FnOnce(&Row) -> Result<T>) -> Result<Option<T>> {
        self.prepare_cached(sql)?.query_row(values, read).optional()
    }

    fn value<T: FromSql>(&self, sql: &str, values: impl Params) -> Result<T> {
        self.prepare_cached(sql)?.query_one(values, |row| row.get(0))
    }
}

/// Why a call has no reply.
pub enum Denied {
    /// The player may not, or has named something that does not exist.
    Refused(Refusal),
    /// The database has failed.
    Failed(rusqlite::Error),
}

impl From<rusqlite::Error> for Denied {
    fn from(error: rusqlite::Error) -> Self {
        Self::Failed(error)
    }
}

impl Denied {
    /// Sets a refusal, which is an answer, apart from a failure.
    pub fn split<T>(outcome: Result<T, Self>) -> Result<Result<T, Refusal>> {
        match outcome {
            Ok(value) => Ok(Ok(value)),
            Err(Self::Refused(refusal)) => Ok(Err(refusal)),
            Err(Self::Failed(error)) => Err(error),
        }
    }
}

pub(super) fn refused(code: &'static str, reason: impl Into<String>) -> Denied {
    Denied::Refused(Refusal::new(code, reason))
}
