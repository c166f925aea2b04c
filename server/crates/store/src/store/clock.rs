//! Carries [running time](pulsegate_base::clock) from one start to the next.

use pulsegate_base::clock::{Moment, Now};

use super::sql::Sql;
use super::{Store, StoreError};

/// What a stop may take from running time.
const SAVE_EVERY_S: i64 = 60;

impl Store {
    /// The running time and the Unix time as they were last saved. `None` if they never were.
    pub fn saved_time(&self) -> Result<Option<Moment>, StoreError> {
        Ok(self
            .db
            .row("SELECT run, unix FROM clock", [], |row| Ok(Moment { run_s: row.get(0)?, unix_s: row.get(1)? }))?)
    }

    /// Writes only if that is due.
    pub fn save_time(&mut self, now: Now) -> Result<(), StoreError> {
        if self.saved_time()?.is_some_and(|saved| now.run_s < saved.run_s + SAVE_EVERY_S) {
            return Ok(());
        }
        let Moment { run_s, unix_s } = now.to_save();
        self.write(|db| db.run("REPLACE INTO clock VALUES (1, ?, ?)", [run_s, unix_s]).map(drop))
    }
}
