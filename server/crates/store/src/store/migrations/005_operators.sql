CREATE TABLE sanctions (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('ban', 'mute')),
    reason TEXT NOT NULL,
    -- NULL for one that lasts until it is lifted.
    ends_at INTEGER,
    PRIMARY KEY (account, kind)
) STRICT, WITHOUT ROWID;

CREATE TABLE audit (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    actor TEXT NOT NULL,
    address TEXT,
    action TEXT NOT NULL,
    -- No foreign key: an entry outlives the account that it is about.
    account INTEGER,
    -- JSON.
    details TEXT NOT NULL,
    -- NULL until the action has ended, and so for good if the server stopped during it.
    outcome TEXT
) STRICT;
CREATE INDEX audit_by_account ON audit (account, id) WHERE account IS NOT NULL;
CREATE INDEX audit_by_age ON audit (at);
