-- Leaderboards, the inbox, the feed, and what ties the server to other services.

-- A period has a row from its first score on. Periods of one board never overlap.
CREATE TABLE board_periods (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    board TEXT NOT NULL,
    starts INTEGER NOT NULL,
    ends INTEGER NOT NULL,
    -- When running time alone proves that it is over.
    ends_run INTEGER NOT NULL,
    -- 1 if a lower score is better, and -1 if a higher one is.
    sign INTEGER NOT NULL,
    -- Since when the wall clock has said, without a break, that it is over, or that it has not begun.
    over_run INTEGER,
    early_run INTEGER,
    closed_run INTEGER,
    -- While a closed period's winners are being listed: the last entry that has been.
    listed_place INTEGER,
    listed_account INTEGER,
    UNIQUE (board, ends)
) STRICT;

CREATE TABLE board_entries (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    period INTEGER NOT NULL REFERENCES board_periods,
    -- The score times the period's sign, so lower is better on every board.
    place INTEGER NOT NULL,
    PRIMARY KEY (account, period)
) STRICT, WITHOUT ROWID;
CREATE INDEX board_entries_by_place ON board_entries (period, place, account);

-- How many entries have each `place >> shift`. A rank is a sum of under 256 rows a shift, however long the board is.
CREATE TABLE board_tallies (
    period INTEGER NOT NULL,
    shift INTEGER NOT NULL,
    prefix INTEGER NOT NULL,
    holders INTEGER NOT NULL,
    PRIMARY KEY (period, shift, prefix)
) STRICT, WITHOUT ROWID;
CREATE TABLE board_shifts (shift INTEGER PRIMARY KEY) STRICT;
INSERT INTO board_shifts VALUES (0), (8), (16), (24), (32), (40), (48);

CREATE TRIGGER board_entry_added AFTER INSERT ON board_entries BEGIN
    INSERT INTO board_tallies SELECT new.period, shift, new.place >> shift, 1 FROM board_shifts WHERE true
        ON CONFLICT DO UPDATE SET holders = holders + 1;
END;
CREATE TRIGGER board_entry_moved AFTER UPDATE OF place ON board_entries BEGIN
    INSERT INTO board_tallies SELECT old.period, shift, old.place >> shift, 0 FROM board_shifts
        WHERE old.place >> shift != new.place >> shift ON CONFLICT DO UPDATE SET holders = holders - 1;
    INSERT INTO board_tallies SELECT new.period, shift, new.place >> shift, 1 FROM board_shifts
        WHERE old.place >> shift != new.place >> shift ON CONFLICT DO UPDATE SET holders = holders + 1;
END;
CREATE TRIGGER board_entry_removed AFTER DELETE ON board_entries BEGIN
    INSERT INTO board_tallies SELECT old.period, shift, old.place >> shift, 0 FROM board_shifts WHERE true
        ON CONFLICT DO UPDATE SET holders = holders - 1;
END;
CREATE TRIGGER board_tally_emptied AFTER UPDATE ON board_tallies WHEN new.holders = 0 BEGIN
    DELETE FROM board_tallies WHERE period = new.period AND shift = new.shift AND prefix = new.prefix;
END;

-- Those whom a closed period has yet to pay. A row goes in the transaction that pays it.
CREATE TABLE board_winners (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    period INTEGER NOT NULL REFERENCES board_periods,
    rank INTEGER NOT NULL,
    place INTEGER NOT NULL,
    due_run INTEGER NOT NULL,
    -- Why the last try failed.
    problem TEXT,
    PRIMARY KEY (account, period)
) STRICT, WITHOUT ROWID;
CREATE INDEX board_winners_by_turn ON board_winners (period, due_run, rank);

CREATE TABLE notices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    -- JSON.
    gift TEXT,
    sent_at INTEGER NOT NULL,
    expires_run INTEGER,
    read INTEGER NOT NULL DEFAULT 0,
    -- 1 while it has a gift that has not been claimed.
    unclaimed INTEGER NOT NULL
) STRICT;
CREATE INDEX notices_by_account ON notices (account, id, read, unclaimed, expires_run);
CREATE INDEX notices_by_expiry ON notices (expires_run) WHERE expires_run IS NOT NULL;

-- The feed's events, but for wallets' changes: those are read from the ledger, so that a purchase writes no more.
CREATE TABLE feed (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL CHECK (kind IN ('result', 'account_deleted')),
    -- An area, or an account.
    subject INTEGER NOT NULL,
    -- The ledger's last id at the time, which orders the two.
    ledger INTEGER NOT NULL
) STRICT;
INSERT INTO feed SELECT NULL, 'result', area, 0 FROM results ORDER BY saved_at, area;

CREATE TRIGGER feed_result AFTER INSERT ON results BEGIN
    INSERT INTO feed SELECT NULL, 'result', new.area, coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'ledger';
END;
CREATE TRIGGER feed_deletion AFTER DELETE ON accounts BEGIN
    INSERT INTO feed SELECT NULL, 'account_deleted', old.id, coalesce(max(seq), 0) FROM sqlite_sequence
        WHERE name = 'ledger';
END;

-- Outside services, which games call and the feed is sent to.
CREATE TABLE endpoints (
    name TEXT PRIMARY KEY,
    -- JSON: what the operator has set.
    settings TEXT NOT NULL,
    secret BLOB NOT NULL,
    -- How far it has taken the feed.
    cursor TEXT NOT NULL,
    -- The batch that it has not confirmed yet, which is sent again under the same id.
    batch_id TEXT,
    batch_end TEXT,
    batch_tries INTEGER NOT NULL DEFAULT 0,
    batch_due_run INTEGER NOT NULL DEFAULT 0,
    -- Failed tries in a row, of batches and calls, and why the last failed.
    failures INTEGER NOT NULL DEFAULT 0,
    problem TEXT
) STRICT;

-- Games' calls that have no outcome yet.
CREATE TABLE calls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- The same in every try, and random, so that a restored database repeats none.
    key TEXT NOT NULL DEFAULT (lower(hex(randomblob(16)))),
    endpoint TEXT NOT NULL,
    -- JSON: all of the call but its body.
    head TEXT NOT NULL,
    body BLOB NOT NULL,
    tries INTEGER NOT NULL DEFAULT 0,
    due_run INTEGER NOT NULL
) STRICT;
CREATE INDEX calls_by_turn ON calls (endpoint, due_run);

CREATE TABLE secrets (name TEXT PRIMARY KEY, secret TEXT NOT NULL) STRICT;

CREATE TABLE service_tokens (
    name TEXT PRIMARY KEY,
    -- SHA-256.
    hash BLOB NOT NULL,
    -- A JSON array.
    scopes TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
