ALTER TABLE sanctions RENAME TO old_sanctions;
CREATE TABLE sanctions (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('ban', 'mute', 'probation')),
    reason TEXT NOT NULL,
    -- Both NULL for one that lasts until it is lifted.
    ends_run INTEGER,
    ends_at INTEGER,
    -- For a probation: whose ban or mute has brought it about.
    cause INTEGER,
    PRIMARY KEY (account, kind)
) STRICT, WITHOUT ROWID;
INSERT INTO sanctions SELECT account, kind, reason, ends_at, ends_at, NULL FROM old_sanctions;
DROP TABLE old_sanctions;
CREATE INDEX sanctions_by_end ON sanctions (ends_run);

-- Addresses are kept only as hashes under this key.
CREATE TABLE address_key (key BLOB NOT NULL) STRICT;
INSERT INTO address_key VALUES (randomblob(32));

-- Where each account has lately signed in from.
CREATE TABLE sightings (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    address INTEGER NOT NULL,
    seen_run INTEGER NOT NULL,
    PRIMARY KEY (account, address)
) STRICT, WITHOUT ROWID;
CREATE INDEX sightings_by_address ON sightings (address);
CREATE INDEX sightings_by_age ON sightings (seen_run);

-- The addresses of players who have just been banned or muted.
CREATE TABLE watched_addresses (
    address INTEGER NOT NULL,
    -- No foreign key: deleting the account must be no way out.
    cause INTEGER NOT NULL,
    kind TEXT NOT NULL,
    -- The newest account at the time. Later ones go on probation here.
    last_account INTEGER NOT NULL,
    ends_run INTEGER NOT NULL,
    ends_at INTEGER NOT NULL,
    PRIMARY KEY (address, cause, kind)
) STRICT, WITHOUT ROWID;
