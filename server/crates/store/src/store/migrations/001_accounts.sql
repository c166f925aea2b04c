-- Times are Unix seconds.

CREATE TABLE accounts (
    -- AUTOINCREMENT, because an id must not come back after its account is deleted.
    id INTEGER PRIMARY KEY AUTOINCREMENT CHECK (id <= 4294967295),
    name TEXT NOT NULL,
    -- The name without case or Unicode form. Guests have neither this nor a password.
    name_key TEXT UNIQUE,
    password_hash TEXT,
    session INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    signed_in_at INTEGER NOT NULL,
    CHECK ((name_key IS NULL) = (password_hash IS NULL))
) STRICT;

CREATE TABLE tokens (
    hash BLOB PRIMARY KEY,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    -- The latest session that began with this token.
    session INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX tokens_by_account ON tokens (account, session);
CREATE INDEX tokens_by_expiry ON tokens (expires_at);
