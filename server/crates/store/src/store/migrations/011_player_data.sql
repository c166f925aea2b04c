-- The meta game: records, wallets, and what makes each change to them count once.

CREATE TABLE records (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    name TEXT NOT NULL,
    -- How many of the record's steps it has had.
    version INTEGER NOT NULL,
    -- JSON.
    value TEXT NOT NULL,
    PRIMARY KEY (account, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE shared_records (
    name TEXT NOT NULL,
    key TEXT NOT NULL,
    version INTEGER NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (name, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE wallets (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    currency TEXT NOT NULL,
    balance INTEGER NOT NULL CHECK (balance BETWEEN 0 AND 9007199254740991),
    PRIMARY KEY (account, currency)
) STRICT, WITHOUT ROWID;

CREATE TABLE ledger (
    -- AUTOINCREMENT, because readers keep an id as their cursor.
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    currency TEXT NOT NULL,
    change INTEGER NOT NULL,
    balance INTEGER NOT NULL,
    reason TEXT NOT NULL,
    at INTEGER NOT NULL
) STRICT;
CREATE INDEX ledger_by_account ON ledger (account);

-- The heroes that a player has before their level.
CREATE TABLE unlocked_heroes (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    hero INTEGER NOT NULL,
    PRIMARY KEY (account, hero)
) STRICT, WITHOUT ROWID;

-- What a player brings into a mode's rooms, as JSON.
CREATE TABLE choices (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    mode TEXT NOT NULL,
    choice TEXT NOT NULL,
    PRIMARY KEY (account, mode)
) STRICT, WITHOUT ROWID;

-- The answers to an account's latest requests. A request takes the slot of one that its client has had answered.
CREATE TABLE requests (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    slot INTEGER NOT NULL,
    session INTEGER NOT NULL,
    number INTEGER NOT NULL,
    -- NULL if it was too long to keep.
    answer BLOB,
    PRIMARY KEY (account, slot)
) STRICT, WITHOUT ROWID;

-- The replies to a room's latest writes.
CREATE TABLE room_writes (
    area INTEGER NOT NULL,
    sequence INTEGER NOT NULL,
    -- When it made this write, the room had the replies to all that are numbered lower than this.
    settled INTEGER NOT NULL,
    reply BLOB NOT NULL,
    PRIMARY KEY (area, sequence)
) STRICT, WITHOUT ROWID;

-- The keys of `Tx::once`, each with its outcome as JSON.
CREATE TABLE done_once (
    key TEXT PRIMARY KEY,
    outcome TEXT NOT NULL,
    at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The ids that the ledger has skipped, because a database that was restored from a backup had used them.
CREATE TABLE ledger_gaps (
    after INTEGER NOT NULL,
    count INTEGER NOT NULL
) STRICT;
