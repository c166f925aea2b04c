//! What the database knows of the journal, and how far it has come itself. A start compares the two.

use pulsegate_wire::protocol::AreaId;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::results::from_json;
use super::sql::Sql;
use super::{Store, StoreError};

/// After a loss, ids and sessions skip this many more than the journal has seen, for what its last second missed.
const SKIPPED_IDS: u32 = 10_000;
/// The ids of the ledger, the feed and notices skip this many for each commit that was lost: more than a commit has on average, by far.
const LEDGER_IDS_PER_COMMIT: i64 = 1 << 16;

/// What a synced journal has held.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Witness {
    /// The id that the next new area was to get. Every lower one has been given out.
    pub next_area: AreaId,
    /// The areas that a start must find again. Matches are not among them.
    pub rooms: Vec<KnownRoom>,
}

/// The lobby or a persistent room.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct KnownRoom {
    /// Its id, which is 0 for the lobby.
    pub area: AreaId,
    /// Its mode's name, for telling the operator what is lost.
    pub mode: String,
    /// A recovery never takes it back before this tick.
    pub tick: u32,
}

/// How many commits the database has had, and the highest id of an account or a guild.
pub type Progress = (u64, u32);

impl Store {
    /// How far the database has come. It is kept in memory, so this reads nothing.
    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// None for a database that has not been migrated.
    pub fn witness(&self) -> Result<Option<Witness>, StoreError> {
        if !self.db.table_exists(None, "witness")? {
            return Ok(None);
        }
        let read =
            |row: &rusqlite::Row| Ok(Witness { next_area: row.get("next_area")?, rooms: from_json(row, "rooms")? });
        Ok(self.db.row("SELECT * FROM witness", [], read)?)
    }

    /// Replaces the witness. It must claim no more than the journal has synced.
    pub fn set_witness(&mut self, Witness { next_area, rooms }: &Witness) -> Result<(), StoreError> {
        let rooms = serde_json::to_string(rooms).expect("plain data");
        self.write(|db| db.run("UPDATE witness SET next_area = ?, rooms = ?", params![next_area, rooms]).map(drop))
    }

    /// For a database that has lost writes: goes on from beyond where it had been, so that no number comes twice.
    pub fn skip_past(&mut self, (commits, last_id): Progress) -> Result<(), StoreError> {
        let last_id = last_id.max(self.progress.1).saturating_add(SKIPPED_IDS);
        let lost_commits = commits.saturating_sub(self.progress.0);
        self.write(|db| {
            db.run("DELETE FROM sqlite_sequence WHERE name IN ('accounts', 'guilds')", [])?;
            db.run("INSERT INTO sqlite_sequence VALUES ('accounts', ?1), ('guilds', ?1)", [last_id])?;
            let last_entry: i64 =
                db.value("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'ledger'", [])?;
            let skipped = (lost_commits.cast_signed() + i64::from(SKIPPED_IDS)) * LEDGER_IDS_PER_COMMIT;
            for table in ["ledger", "feed", "notices"] {
                let sql = "DELETE FROM sqlite_sequence WHERE name = ? RETURNING seq";
                let last = db.row(sql, [table], |row| row.get::<_, i64>(0))?.unwrap_or(0);
                db.run("INSERT INTO sqlite_sequence VALUES (?, ?)", params![table, last + skipped])?;
            }
            db.run("INSERT INTO ledger_gaps VALUES (?, ?)", [last_entry, skipped])?;
            db.run("UPDATE accounts SET session = session + ?", [SKIPPED_IDS])?;
            db.run("UPDATE witness SET commits = max(commits, ?)", [commits.cast_signed()]).map(drop)
        })
    }
}

pub(super) fn count_commit(db: &Connection) -> rusqlite::Result<Progress> {
    db.run("UPDATE witness SET commits = commits + 1", [])?;
    read_progress(db)
}

pub(super) fn read_progress(db: &Connection) -> rusqlite::Result<Progress> {
    let commits: i64 = db.value("SELECT commits FROM witness", [])?;
    let last_id =
        db.value("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name IN ('accounts', 'guilds')", [])?;
    Ok((commits.cast_unsigned(), last_id))
}
